#include "fabscope/analysis/tiers.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/cable_counters.h"
#include "fabscope/analysis/link_rates.h"
#include "fabscope/analysis/memo.h"

/* A switch with under a quarter of the usual number of hosts may be a spine with a stray one. */
enum { STRAY_HOST_SHARE = 4 };

static node_id far_node(const struct fabric *fabric, port_id port)
{
	port_id far = fabric_far_end(fabric, port);

	return far == NO_PORT ? NO_NODE : fabric_port(fabric, far)->node;
}

/* A switch that is gone keeps its place until another takes its cables. */
static bool is_placed_switch(const struct fabric *fabric, node_id id)
{
	if (id == NO_NODE || fabric_node(fabric, id)->type != NODE_SWITCH)
		return false;
	if (!fabric_node(fabric, id)->gone)
		return true;
	FOR_EACH_PORT_OF(fabric_node(fabric, id), port)
		if (fabric_far_end(fabric, port) != NO_PORT)
			return true;
	return false;
}

static bool is_lost_switch(const struct fabric *fabric, node_id id)
{
	return fabric_node(fabric, id)->gone && fabric_node(fabric, id)->type == NODE_SWITCH;
}

/* Marks the hosts, and returns how many of them each switch has. */
static uint8_t *count_hosts(const struct fabric *fabric, uint8_t *tiers)
{
	uint8_t *hosts = xcalloc(fabric->node_count, 1);

	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);

		if (node->type == NODE_SWITCH || node_is_aggregation(node))
			continue;
		tiers[id] = TIER_HOSTS;
		FOR_EACH_PORT_OF(node, port)
			if (is_placed_switch(fabric, far_node(fabric, port)))
				hosts[far_node(fabric, port)]++;
	}
	return hosts;
}

static bool is_leaf(const struct fabric *fabric, const uint8_t *hosts, node_id id)
{
	if (!hosts[id])
		return false;
	FOR_EACH_PORT_OF(fabric_node(fabric, id), port) {
		node_id neighbour = far_node(fabric, port);

		if (neighbour != NO_NODE && hosts[neighbour] > hosts[id] * STRAY_HOST_SHARE)
			return false;
	}
	return true;
}

static uint8_t *tiers_compute(const struct fabric *fabric)
{
	uint8_t *tiers = memset(xmalloc(fabric->node_count), TIER_NONE, fabric->node_count);
	uint8_t *hosts = count_hosts(fabric, tiers);
	LIST(node_id) queue = { 0 };

	FOR_EACH_NODE(fabric, id) {
		if (is_leaf(fabric, hosts, id)) {
			tiers[id] = TIER_LEAVES;
			LIST_ADD(&queue, id);
		}
	}
	for (size_t next = 0; next < queue.count; next++) {
		node_id id = queue.items[next];

		FOR_EACH_PORT_OF(fabric_node(fabric, id), port) {
			node_id neighbour = far_node(fabric, port);

			if (is_placed_switch(fabric, neighbour) && tiers[neighbour] == TIER_NONE) {
				tiers[neighbour] = (uint8_t)MIN(tiers[id] + 1, TIER_LIMIT - 1);
				LIST_ADD(&queue, neighbour);
			}
		}
	}
	/* Switches with no host in reach. */
	FOR_EACH_NODE(fabric, id)
		if (tiers[id] == TIER_NONE && is_placed_switch(fabric, id))
			tiers[id] = TIER_LEAVES;
	free(queue.items);
	free(hosts);
	return tiers;
}

uint8_t *tiers_of(const struct query *query)
{
	uint8_t *tiers = memo_recall(query, MEMO_TIERS);

	if (!tiers) {
		tiers = tiers_compute(query->view->fabric);
		memo_keep(query, MEMO_TIERS, tiers, query->view->fabric->node_count);
	}
	return tiers;
}

const char *tier_name(unsigned tier)
{
	static const char *const names[TIER_LIMIT] = { "host",	 "leaf",   "spine",  "core",
						       "tier 4", "tier 5", "tier 6", "tier 7+" };

	return tier < TIER_LIMIT ? names[tier] : "";
}

/* Rates past the limit are not counted. */
static void count_rate(struct bundle *bundle, struct rate rate)
{
	unsigned at = 0;

	while (at < BUNDLE_RATE_LIMIT && bundle->rate_counts[at] &&
	       !rate_equal(bundle->rates[at], rate))
		at++;
	if (at == BUNDLE_RATE_LIMIT || !rate.width)
		return;

	uint32_t count = bundle->rate_counts[at] + 1;

	for (; at > 0 && bundle->rate_counts[at - 1] < count; at--) {
		bundle->rates[at] = bundle->rates[at - 1];
		bundle->rate_counts[at] = bundle->rate_counts[at - 1];
	}
	bundle->rates[at] = rate;
	bundle->rate_counts[at] = count;
}

struct cable_look {
	enum condition condition;
	struct rate rate;
	double load; /* negative if unknown */
};

static struct cable_look look_at(const struct view *view, const struct assessor *assessor,
				 port_id port)
{
	struct counter_rate load = cable_load(view, port);
	bool linked = fabric_port(view->fabric, port)->peer != NO_PORT;

	return (struct cable_look){ assess_cable(assessor, port),
				    linked ? link_rate(view->fabric, port) : (struct rate){ 0 },
				    load.status == COUNTER_KNOWN ? load.per_second : -1 };
}

static void bundle_add(struct bundle *bundle, const struct cable_look *look)
{
	bundle->cables++;
	bundle->conditions[look->condition]++;
	bundle->capacity += rate_bytes_per_second(look->rate);
	count_rate(bundle, look->rate);
	if (look->load < 0)
		return;
	bundle->measured++;
	bundle->load_sum += look->load;
	bundle->peak_load = MAX(bundle->peak_load, look->load);
}

static void member_add(struct tier_member *member, const struct cable_look *look)
{
	member->condition = MAX(member->condition, look->condition);
	member->load = MAX(member->load, (float)look->load);
}

static void rank_busiest(struct busy_cable *busiest, struct busy_cable cable)
{
	for (size_t at = BUSIEST_LIMIT; at > 0 && busiest[at - 1].load < cable.load; at--) {
		if (at < BUSIEST_LIMIT)
			busiest[at] = busiest[at - 1];
		busiest[at - 1] = cable;
	}
}

static void add_cables(struct tier_summary *summary, const struct query *query,
		       const uint8_t *tiers, struct tier_member *members)
{
	const struct fabric *fabric = query->view->fabric;
	struct assessor *assessor = assessor_new(query);

	FOR_EACH_PORT(fabric, port) {
		port_id far = fabric_far_end(fabric, port);
		node_id here = fabric_port(fabric, port)->node;

		if (fabric_port(fabric, port)->mute_peer && selection_has_port(query->focus, port))
			member_add(&members[here],
				   &(struct cable_look){ CONDITION_SILENT, .load = -1 });
		if (far == NO_PORT || !selection_has_link(query->focus, port, far))
			continue;

		node_id there = fabric_port(fabric, far)->node;

		/* Each cable once, from its upper end. */
		if (tiers[here] == TIER_NONE || tiers[there] == TIER_NONE ||
		    tiers[here] < tiers[there] || (tiers[here] == tiers[there] && far < port))
			continue;

		struct tier *upper = &summary->tiers[tiers[here]];
		struct cable_look look = look_at(query->view, assessor, port);

		bundle_add(tiers[here] == tiers[there] ? &upper->within : &upper->below, &look);
		/* A lost switch stands out only if its neighbours are not marked too. */
		if (!is_lost_switch(fabric, there))
			member_add(&members[here], &look);
		if (!is_lost_switch(fabric, here))
			member_add(&members[there], &look);
		if (fabric_port(fabric, port)->state == STATE_ACTIVE) {
			summary->active++;
			summary->asked += counters_reading(query->view->counters, port) != NULL;
		}
		rank_busiest(summary->busiest, (struct busy_cable){ port, look.load });
		if (tiers[there] == TIER_HOSTS && look.load > 0)
			summary->host_traffic += cable_traffic_in(query->view, port).per_second;
	}
	assessor_free(assessor);
}

static int compare_members(const void *a, const void *b, void *fabric)
{
	node_id first = ((const struct tier_member *)a)->node;
	node_id second = ((const struct tier_member *)b)->node;
	int order = text_compare_natural(fabric_node_name(fabric, first),
					 fabric_node_name(fabric, second));

	return order ? order : COMPARE(first, second);
}

struct tier_summary *tiers_summarize(const struct query *query)
{
	const struct fabric *fabric = query->view->fabric;
	struct tier_summary *summary = xcalloc(1, sizeof(*summary));
	struct tier_member *members = xcalloc(fabric->node_count, sizeof(*members));
	uint8_t *tiers = tiers_of(query);

	FOR_EACH_NODE(fabric, id)
		members[id] = (struct tier_member){ id, CONDITION_FREE, -1 };
	add_cables(summary, query, tiers, members);
	/* A focus shows its nodes' neighbours too, since it shows the cables to them. */
	FOR_EACH_NODE(fabric, id) {
		enum condition own = node_own_condition(fabric_node(fabric, id));

		if (tiers[id] == TIER_NONE ||
		    !(selection_has_node(query->focus, id) || members[id].condition))
			continue;
		members[id].condition = own ? own : members[id].condition;
		LIST_ADD(&summary->tiers[tiers[id]].members, members[id]);
		summary->tiers[tiers[id]].routers += fabric_node(fabric, id)->type == NODE_ROUTER;
		summary->count = MAX(summary->count, tiers[id] + 1U);
	}
	for (struct tier *tier = summary->tiers; tier < summary->tiers + summary->count; tier++)
		sort_items(tier->members.items, tier->members.count, sizeof(*members),
			   compare_members, (void *)fabric);
	free(tiers);
	free(members);
	return summary;
}

void tier_summary_free(struct tier_summary *summary)
{
	for (unsigned tier = 0; tier < TIER_LIMIT; tier++)
		free(summary->tiers[tier].members.items);
	free(summary);
}
