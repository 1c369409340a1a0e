#include "fabscope/analysis/route_usage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "map.h"

void lid_usage_count(const struct view *view, node_id node, struct lid_usage usage[EXIT_NONE])
{
	const struct fabric *fabric = view->fabric;
	struct bytes table = tables_get(view->tables, node, TABLE_LINEAR);
	const uint8_t *exits = table.data;
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);
	uint32_t lid = 0;

	memset(usage, 0, EXIT_NONE * sizeof(*usage));
	for (size_t i = 0; i < count; i++) {
		const struct port *port = fabric_port(fabric, ports[i]);
		enum node_type type = fabric_node(fabric, port->node)->type;

		for (lid = MAX(lid, port->lid); lid < table.size && port_has_lid(port, lid);
		     lid++) {
			struct lid_usage *used;

			if (exits[lid] == EXIT_NONE)
				continue;
			used = &usage[exits[lid]];
			used->total++;
			used->adapters += type == NODE_ADAPTER;
			used->adapter_bases += type == NODE_ADAPTER && lid == port->lid;
			used->switches += type == NODE_SWITCH;
			used->routers += type == NODE_ROUTER;
		}
	}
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
	uint64_t *sent = tally->usage->counts[PATHS_OUT][other];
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
	uint64_t *sent = tally->usage->counts[PATHS_OUT][other];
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
			usage->counts[PATHS_IN][other][peer] =
				usage->counts[PATHS_OUT][other][id] - tally->stranded[other][id];
	}
	for (size_t i = 0; i < map->endpoints.count; i++) {
		const struct endpoint *host = &map->endpoints.items[i];

		if (host->entry == map->nowhere)
			continue;
		usage->counts[PATHS_IN][0][host->last_exit] = bases - 1;
		usage->counts[PATHS_IN][1][host->last_exit] =
			map->target_count - bases - (host->lid_count - 1);
	}
}

struct path_usage *path_usage_count(const struct query *query, struct error *err)
{
	struct path_usage *usage = xcalloc(1, sizeof(*usage));
	struct tally tally = { .usage = usage };

	usage->port_count = query->view->fabric->port_count;
	for (int other = 0; other < 2; other++) {
		usage->counts[PATHS_IN][other] = xcalloc(usage->port_count, sizeof(uint64_t));
		usage->counts[PATHS_OUT][other] = xcalloc(usage->port_count, sizeof(uint64_t));
		tally.stranded[other] = xcalloc(usage->port_count, sizeof(uint64_t));
	}
	route_map_init(&tally.map, query->view, ENDPOINTS_HOSTS);
	tally.flow = xcalloc(tally.map.nowhere + 1, sizeof(*tally.flow));
	if (route_map_sweep(&tally.map, query->progress, count_tree, &tally, err) == 0) {
		count_receipts(&tally);
	} else {
		path_usage_free(usage);
		usage = NULL;
	}
	free(tally.flow);
	free(tally.stranded[0]);
	free(tally.stranded[1]);
	route_map_free(&tally.map);
	return usage;
}

void path_usage_free(struct path_usage *usage)
{
	for (int other = 0; usage && other < 2; other++) {
		free(usage->counts[PATHS_IN][other]);
		free(usage->counts[PATHS_OUT][other]);
	}
	free(usage);
}

uint64_t path_usage_at(const struct path_usage *usage, port_id port, enum path_way way,
		       enum path_kind kind)
{
	if (port >= usage->port_count)
		return 0;
	return (kind == PATHS_OTHER ? 0 : usage->counts[way][0][port]) +
	       (kind == PATHS_BASE ? 0 : usage->counts[way][1][port]);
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
