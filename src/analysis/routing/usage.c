#include "fabscope/analysis/route_usage.h"

#include <math.h>
#include <stdlib.h>

#include "fabscope/analysis/memo.h"
#include "map.h"

/* The others are those of enum node_type. */
enum { OWNER_NONE, OWNER_ADAPTER_RANGE = NODE_ROUTER + 1, OWNER_KINDS };

struct lid_owners lid_owners_of(const struct fabric *fabric)
{
	struct lid_owners owners = { xcalloc(LINEAR_LID_LIMIT, 1), 0 };
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		const struct port *port = fabric_port(fabric, ports[i]);
		uint8_t type = fabric_node(fabric, port->node)->type;

		for (size_t lid = MAX(owners.count, port->lid);
		     lid < LINEAR_LID_LIMIT && port_has_lid(port, lid); lid++) {
			owners.kinds[lid] = type == NODE_ADAPTER && lid > port->lid
						    ? OWNER_ADAPTER_RANGE
						    : type;
			owners.count = lid + 1;
		}
	}
	return owners;
}

void lid_usage_count(const struct view *view, const struct lid_owners *owners, node_id node,
		     struct lid_usage usage[EXIT_NONE])
{
	struct bytes table = tables_get(view->tables, node, TABLE_LINEAR);
	const uint8_t *exits = table.data;
	uint32_t counts[EXIT_NONE + 1][OWNER_KINDS] = { 0 };

	for (size_t lid = 0; lid < MIN(table.size, owners->count); lid++)
		counts[exits[lid]][owners->kinds[lid]]++;
	for (size_t exit = 0; exit < EXIT_NONE; exit++) {
		const uint32_t *of = counts[exit];
		uint32_t adapters = of[NODE_ADAPTER] + of[OWNER_ADAPTER_RANGE];

		usage[exit] =
			(struct lid_usage){ adapters + of[NODE_SWITCH] + of[NODE_ROUTER], adapters,
					    of[NODE_ADAPTER], of[NODE_SWITCH], of[NODE_ROUTER] };
	}
}

/* Where the counts by port start: those to base LIDs, or to the `other` LIDs of a range. */
static size_t first_count(const struct path_usage *usage, enum path_way way, bool other)
{
	return (size_t)(2 * way + other) * usage->port_count;
}

static uint64_t *counts_of(struct path_usage *usage, enum path_way way, bool other)
{
	return usage->counts + first_count(usage, way, other);
}

struct tally {
	struct route_map map;
	struct path_usage *usage;
	uint32_t *flow;
	/* By port: paths that leave by it, and get no further than the far end. */
	uint64_t *stranded[2];
};

/* A packet that joins a loop is followed until it would cross a link for the second time. */
static void count_loops(struct tally *tally, const struct route_tree *tree, bool other)
{
	uint64_t *sent = counts_of(tally->usage, PATHS_OUT, other);
	struct bitset done = bitset_new(tally->map.nowhere);

	for (uint32_t first = 0; first < tally->map.nowhere; first++) {
		uint64_t circling = 0;

		if (!tree->waiting[first] || bitset_has(&done, first))
			continue;
		for (uint32_t at = first; !bitset_has(&done, at); at = tree->next[at]) {
			bitset_add(&done, at);
			circling += tally->flow[at];
			tally->stranded[other][tree->exit[at]] += tally->flow[at];
		}
		sent[tree->exit[first]] += circling;
		for (uint32_t at = tree->next[first]; at != first; at = tree->next[at])
			sent[tree->exit[at]] += circling;
	}
	free(done.words);
}

static void count_losses(struct tally *tally, const struct route_tree *tree, bool other)
{
	const struct route_map *map = &tally->map;

	for (uint32_t at = 0; at < map->nowhere; at++) {
		uint32_t next = tree->next[at];

		if (!tree->arrives[at])
			tally->usage->incomplete += map->senders[at] - (at == tree->to->entry);
		if (next != map->nowhere && tree->exit[next] == NO_PORT)
			tally->stranded[other][tree->exit[at]] += tally->flow[at];
	}
	if (tree->ordered < map->nowhere)
		count_loops(tally, tree, other);
}

/* Hosts that no switch hears: only one that is cabled straight to the destination reaches it. */
static uint32_t unheard_senders(const struct route_map *map, const struct endpoint *to)
{
	const struct fabric *fabric = map->fabric;

	return map->senders[map->nowhere] - (to->entry == map->nowhere) -
	       (node_is_host(fabric_node_of(fabric, to->last_exit)) &&
		fabric_port(fabric, to->last_exit)->lid &&
		route_link_forwards(fabric, to->last_exit));
}

static void count_tree(void *context, const struct route_tree *tree)
{
	struct tally *tally = context;
	const struct route_map *map = &tally->map;
	bool other = tree->dlid != tree->to->lid;
	uint64_t *sent = counts_of(tally->usage, PATHS_OUT, other);
	const uint32_t *flow = tally->flow;

	route_tree_flow(map, tree, tally->flow);
	for (uint32_t at = 0; at < map->nowhere; at++)
		if (flow[at] && tree->exit[at] != NO_PORT)
			sent[tree->exit[at]] += flow[at];
	tally->usage->total += map->endpoints.count - 1;
	tally->usage->incomplete += unheard_senders(map, tree->to);
	if (!tree->all_arrive)
		count_losses(tally, tree, other);
}

/* What a switch port receives is what its peer sends: a host, one path to every other LID. */
static void count_receipts(struct tally *tally)
{
	const struct route_map *map = &tally->map;
	struct path_usage *usage = tally->usage;
	uint64_t bases = map->endpoints.count;

	FOR_EACH_PORT(map->fabric, id) {
		port_id peer = fabric_port(map->fabric, id)->peer;

		for (int other = 0; other < 2 && peer != NO_PORT; other++)
			counts_of(usage, PATHS_IN, other)[peer] =
				counts_of(usage, PATHS_OUT, other)[id] - tally->stranded[other][id];
	}
	for (size_t i = 0; i < map->endpoints.count; i++) {
		const struct endpoint *host = &map->endpoints.items[i];

		if (host->entry == map->nowhere)
			continue;
		counts_of(usage, PATHS_IN, false)[host->last_exit] = bases - 1;
		counts_of(usage, PATHS_IN, true)[host->last_exit] =
			map->target_count - bases - (host->lid_count - 1);
	}
}

static int count_all(struct path_usage *usage, const struct query *query, struct error *err)
{
	struct tally tally = { .usage = usage };
	int status;

	tally.stranded[0] = xcalloc(usage->port_count, sizeof(uint64_t));
	tally.stranded[1] = xcalloc(usage->port_count, sizeof(uint64_t));
	route_map_init(&tally.map, query->view, ENDPOINTS_HOSTS);
	tally.flow = xcalloc(tally.map.nowhere + 1, sizeof(*tally.flow));
	status = route_map_sweep(&tally.map, query->progress, count_tree, &tally, err);
	count_receipts(&tally);
	free(tally.flow);
	free(tally.stranded[0]);
	free(tally.stranded[1]);
	route_map_free(&tally.map);
	return status;
}

struct path_usage *path_usage_count(const struct query *query, struct error *err)
{
	uint32_t port_count = query->view->fabric->port_count;
	struct path_usage *usage = memo_recall(query, MEMO_PATH_USAGE);
	size_t size = sizeof(*usage) + 4 * sizeof(uint64_t) * port_count;

	if (usage)
		return usage;
	usage = xcalloc(1, size);
	usage->port_count = port_count;
	if (count_all(usage, query, err) < 0) {
		free(usage);
		return NULL;
	}
	memo_keep(query, MEMO_PATH_USAGE, usage, size);
	return usage;
}

uint64_t path_usage_at(const struct path_usage *usage, port_id port, enum path_way way,
		       enum path_kind kind)
{
	return (kind == PATHS_OTHER ? 0 : usage->counts[first_count(usage, way, false) + port]) +
	       (kind == PATHS_BASE ? 0 : usage->counts[first_count(usage, way, true) + port]);
}

uint32_t *path_usage_tiers(const struct fabric *fabric)
{
	uint32_t *tiers = xcalloc(fabric->node_count, sizeof(*tiers));
	node_id *queue = xcalloc(fabric->node_count, sizeof(*queue));
	size_t count = 0;

	FOR_EACH_NODE(fabric, id)
		if (node_is_host(fabric_node(fabric, id)))
			queue[count++] = id;
	for (size_t i = 0; i < count; i++) {
		const struct node *node = fabric_node(fabric, queue[i]);

		FOR_EACH_PORT_OF(node, id) {
			port_id peer = fabric_port(fabric, id)->peer;
			node_id next = peer == NO_PORT ? NO_NODE : fabric_port(fabric, peer)->node;

			if (next == NO_NODE || tiers[next] ||
			    fabric_node(fabric, next)->type != NODE_SWITCH)
				continue;
			tiers[next] = tiers[queue[i]] + 1;
			queue[count++] = next;
		}
	}
	free(queue);
	return tiers;
}

void spread_add(struct spread *spread, uint64_t value)
{
	spread->min = spread->count++ ? MIN(spread->min, value) : value;
	spread->max = MAX(spread->max, value);
	spread->total += value;
	spread->squares += (long double)value * value;
}

uint64_t spread_mean(const struct spread *spread, uint64_t count)
{
	return count ? spread->total / count : 0;
}

uint64_t spread_deviation(const struct spread *spread, uint64_t count)
{
	long double total = spread->total;

	return count ? (uint64_t)(sqrtl(fmaxl(spread->squares * count - total * total, 0)) / count)
		     : 0;
}
