#include "map.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/verbose.h"

/* What a sweep keeps from one destination to the next. */
struct sweep {
	const struct route_map *map;
	struct route_tree tree;
	struct {
		port_id first;
		uint32_t count;
	} * ports;		  /* by switch */
	struct bitset forwarding; /* the ports that can be an exit */
	uint32_t block;
	/* That block of every table, turned so that one LID's entries are adjacent. */
	uint8_t *exits;
};

static void add_endpoints(struct route_map *map, const struct node *node)
{
	bool is_switch = node->type == NODE_SWITCH;
	port_id end = is_switch ? node->first_port + 1 : node_end_port(node);

	for (port_id id = node->first_port; id < end; id++) {
		const struct port *port = fabric_port(map->fabric, id);
		struct endpoint endpoint = {
			.port = id,
			.last_exit = is_switch ? id : port->peer,
			.lid = port->lid,
			.lid_count = 1U << port->lmc,
			.first_target = map->target_count,
			.entry = is_switch ? map->switch_of[port->node] : map->beyond[id],
		};

		if (!port->lid || endpoint.last_exit == NO_PORT)
			continue;
		map->target_count += endpoint.lid_count;
		map->senders[endpoint.entry]++;
		LIST_ADD(&map->endpoints, endpoint);
	}
}

static void number_switches(struct route_map *map, const node_id *nodes, size_t count)
{
	const struct fabric *fabric = map->fabric;

	for (size_t i = 0; i < count; i++)
		if (fabric_node(fabric, nodes[i])->type == NODE_SWITCH)
			LIST_ADD(&map->switches, nodes[i]);
	map->nowhere = map->switches.count;
	map->switch_of = xcalloc(fabric->node_count, sizeof(*map->switch_of));
	FOR_EACH_NODE(fabric, id)
		map->switch_of[id] = map->nowhere;
	for (uint32_t at = 0; at < map->nowhere; at++)
		map->switch_of[map->switches.items[at]] = at;
}

void route_map_init(struct route_map *map, const struct view *view, enum endpoint_set set)
{
	const struct fabric *fabric = view->fabric;
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	*map = (struct route_map){ .fabric = fabric, .tables = view->tables };
	number_switches(map, nodes, count);
	map->beyond = xcalloc(fabric->port_count, sizeof(*map->beyond));
	FOR_EACH_PORT(fabric, id) {
		map->beyond[id] = map->nowhere;
		if (route_link_forwards(fabric, id))
			map->beyond[id] =
				map->switch_of[fabric_port(fabric, fabric_port(fabric, id)->peer)
						       ->node];
	}
	map->senders = xcalloc(map->nowhere + 1, sizeof(*map->senders));
	for (size_t i = 0; i < count; i++) {
		const struct node *node = fabric_node(fabric, nodes[i]);

		if (set == ENDPOINTS_ALL || node_is_host(node))
			add_endpoints(map, node);
	}
}

void route_map_free(struct route_map *map)
{
	free(map->switches.items);
	free(map->endpoints.items);
	free(map->switch_of);
	free(map->beyond);
	free(map->senders);
}

static void load_block(struct sweep *sweep, uint32_t block)
{
	const struct route_map *map = sweep->map;
	size_t first = (size_t)block * LINEAR_BLOCK;

	sweep->block = block;
	memset(sweep->exits, EXIT_NONE, (size_t)LINEAR_BLOCK * map->nowhere);
	/* A block that was not fetched holds EXIT_NONE, like the part past the table's end. */
	for (uint32_t at = 0; at < map->nowhere; at++) {
		struct bytes table = tables_get(map->tables, map->switches.items[at], TABLE_LINEAR);
		const uint8_t *exits = table.data;

		for (size_t i = 0; i < LINEAR_BLOCK && first + i < table.size; i++)
			sweep->exits[i * map->nowhere + at] = exits[first + i];
	}
}

static void link_switches(struct sweep *sweep)
{
	const struct route_map *map = sweep->map;
	const struct route_tree tree = sweep->tree;
	const uint32_t nowhere = map->nowhere;
	const uint8_t *exits = sweep->exits + (size_t)(tree.dlid % LINEAR_BLOCK) * nowhere;

	memset(tree.waiting, 0, (nowhere + 1) * sizeof(*tree.waiting));
	for (uint32_t at = 0; at < nowhere; at++) {
		port_id exit = sweep->ports[at].first + exits[at];
		bool usable =
			exits[at] <= sweep->ports[at].count && bitset_has(&sweep->forwarding, exit);
		uint32_t next = usable ? map->beyond[exit] : nowhere;

		tree.exit[at] = usable ? exit : NO_PORT;
		tree.next[at] = next;
		tree.waiting[next]++;
	}
}

/* Kahn's method: a switch is taken once all that send to it are, so a loop is never taken. */
static void order_switches(struct route_tree *tree, uint32_t nowhere)
{
	uint32_t *order = tree->order, *waiting = tree->waiting, count = 0;

	waiting[nowhere]++;
	for (uint32_t at = 0; at < nowhere; at++) {
		order[count] = at;
		count += !waiting[at];
	}
	for (uint32_t i = 0; i < count; i++) {
		uint32_t next = tree->next[order[i]];

		if (!--waiting[next])
			order[count++] = next;
	}
	tree->ordered = count;
}

static void mark_arrivals(struct route_tree *tree, uint32_t nowhere)
{
	const port_id last_exit = tree->to->last_exit;
	const struct route_tree same = *tree;
	uint32_t arriving = 0;

	memset(same.arrives, 0, nowhere + 1);
	for (uint32_t i = same.ordered; i-- > 0;) {
		uint32_t at = same.order[i];
		bool arrives = same.exit[at] == last_exit || same.arrives[same.next[at]];

		same.arrives[at] = arrives;
		arriving += arrives;
	}
	tree->all_arrive = arriving == nowhere;
}

static void sweep_init(struct sweep *sweep, const struct route_map *map)
{
	size_t room = map->nowhere + 1, unread = 0;

	*sweep = (struct sweep){
		.map = map,
		.tree = { .exit = xcalloc(room, sizeof(port_id)),
			  .next = xcalloc(room, sizeof(uint32_t)),
			  .order = xcalloc(room, sizeof(uint32_t)),
			  .waiting = xcalloc(room, sizeof(uint32_t)),
			  .arrives = xcalloc(room, sizeof(bool)) },
		.ports = xcalloc(room, sizeof(*sweep->ports)),
		.forwarding = bitset_new(map->fabric->port_count),
		.block = UINT32_MAX,
		.exits = xcalloc(room, LINEAR_BLOCK),
	};
	for (uint32_t at = 0; at < map->nowhere; at++) {
		const struct node *node = fabric_node(map->fabric, map->switches.items[at]);

		sweep->ports[at].first = node->first_port;
		sweep->ports[at].count = node->port_count;
		FOR_EACH_PORT_OF(node, id)
			if (id == node->first_port || route_link_forwards(map->fabric, id))
				bitset_add(&sweep->forwarding, id);
		unread += !tables_get(map->tables, map->switches.items[at], TABLE_LINEAR).data;
	}
	if (unread)
		VERBOSE(SUBSYSTEM_ROUTES, LEVEL_WARN,
			"the tables of %zu of %u switches are missing: routes through those count as incomplete",
			unread, map->nowhere);
}

static void sweep_free(struct sweep *sweep)
{
	free(sweep->tree.exit);
	free(sweep->tree.next);
	free(sweep->tree.order);
	free(sweep->tree.waiting);
	free(sweep->tree.arrives);
	free(sweep->ports);
	free(sweep->forwarding.words);
	free(sweep->exits);
}

static void grow_tree(struct sweep *sweep, const struct endpoint *to, uint32_t offset)
{
	struct route_tree *tree = &sweep->tree;

	tree->to = to;
	tree->dlid = to->lid + offset;
	tree->target = to->first_target + offset;
	if (tree->dlid / LINEAR_BLOCK != sweep->block)
		load_block(sweep, tree->dlid / LINEAR_BLOCK);
	link_switches(sweep);
	order_switches(tree, sweep->map->nowhere);
	mark_arrivals(tree, sweep->map->nowhere);
}

static int compare_lids(const void *a, const void *b, void *context)
{
	const struct endpoint *endpoints = context;

	return COMPARE(endpoints[*(const uint32_t *)a].lid, endpoints[*(const uint32_t *)b].lid);
}

int route_map_sweep(const struct route_map *map, struct progress *progress,
		    void (*visit)(void *context, const struct route_tree *tree), void *context,
		    struct error *err)
{
	size_t count = map->endpoints.count, done;
	uint32_t *by_lid = xcalloc(count, sizeof(*by_lid));
	struct sweep sweep;

	for (size_t i = 0; i < count; i++)
		by_lid[i] = i;
	sort_items(by_lid, count, sizeof(*by_lid), compare_lids, map->endpoints.items);
	sweep_init(&sweep, map);
	for (done = 0; done < count && progress_step(progress, done, count); done++) {
		const struct endpoint *to = &map->endpoints.items[by_lid[done]];

		for (uint32_t offset = 0; offset < to->lid_count; offset++) {
			grow_tree(&sweep, to, offset);
			visit(context, &sweep.tree);
		}
	}
	sweep_free(&sweep);
	free(by_lid);
	return done < count ? error_cancelled(err) : 0;
}

void route_tree_flow(const struct route_map *map, const struct route_tree *tree, uint32_t *flow)
{
	const struct route_tree same = *tree;

	memcpy(flow, map->senders, (map->nowhere + 1) * sizeof(*flow));
	flow[same.to->entry]--; /* it does not send to itself */
	for (uint32_t i = 0; i < same.ordered; i++)
		flow[same.next[same.order[i]]] += flow[same.order[i]];
}
