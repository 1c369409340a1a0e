#include "routes.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

#define NO_SWITCH UINT32_MAX

/* A cost is the links still to cross, with this bit if the first of them leads up. */
enum { COST_CLIMBS = 0x8000, COST_NONE = 0xffff };

/* A link to another switch. */
struct edge {
	uint32_t to;
	uint8_t exit;
	bool up;
};

struct vertex {
	uint32_t first_edge, edge_count;
	uint32_t hosts;
	uint32_t stride; /* of the LIDs that reach this tier, after the tiers below have chosen */
	uint16_t *costs; /* from every switch to this one; NULL until needed */
};

struct destination {
	uint32_t last_switch;
	uint32_t key; /* chooses among equal exits */
	uint8_t exit;
};

struct sim_routes {
	LIST(struct vertex) vertices;
	LIST(struct edge) edges;
	uint32_t *vertex_of; /* by node id */
	uint32_t node_count;
	uint32_t *order; /* of the switches, from the root down */
	uint32_t *queue;
	struct destination *destinations; /* by LID */
	uint32_t top;
};

static struct edge *edges_of(const struct sim_routes *routes, uint32_t at, struct edge **end)
{
	const struct vertex *vertex = &routes->vertices.items[at];
	struct edge *first = routes->edges.items + vertex->first_edge;

	*end = first + vertex->edge_count;
	return first;
}

static void add_edges(struct sim_routes *routes, const struct fabric *fabric, node_id id)
{
	struct vertex *vertex = &routes->vertices.items[routes->vertex_of[id]];

	vertex->first_edge = (uint32_t)routes->edges.count;
	FOR_EACH_PORT_OF(fabric_node(fabric, id), near) {
		const struct port *port = fabric_port(fabric, near);

		if (port->peer == NO_PORT)
			continue;

		node_id far = fabric_port(fabric, port->peer)->node;

		if (routes->vertex_of[far] == NO_SWITCH)
			vertex->hosts += !node_is_aggregation(fabric_node(fabric, far));
		else if (far != id)
			LIST_ADD(&routes->edges, (struct edge){ .to = routes->vertex_of[far],
								.exit = port->number });
	}
	vertex->edge_count = (uint32_t)routes->edges.count - vertex->first_edge;
}

static void add_destination(struct sim_routes *routes, const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);
	port_id last = port->number ? port->peer : id;

	if (!port->lid || last == NO_PORT || fabric_end_port(fabric, id) != id)
		return;
	for (uint32_t i = 0; i < 1U << port->lmc && port->lid + i < LINEAR_LID_LIMIT; i++) {
		routes->destinations[port->lid + i] = (struct destination){
			.last_switch = routes->vertex_of[fabric_port(fabric, last)->node],
			.key = (port->lid >> port->lmc) + i,
			.exit = fabric_port(fabric, last)->number,
		};
		routes->top = MAX(routes->top, port->lid + i);
	}
}

/*
 * With a leaf as the root, every shortest path between the hosts of a fat tree goes up and then
 * down, and any other cabling still has a path between any two switches.
 */
static uint32_t choose_root(const struct sim_routes *routes)
{
	const struct vertex *vertices = routes->vertices.items;
	uint32_t most_hosts = 0, root = NO_SWITCH;

	for (uint32_t i = 0; i < routes->vertices.count; i++)
		most_hosts = MAX(most_hosts, vertices[i].hosts);
	for (uint32_t i = 0; i < routes->vertices.count; i++)
		if (vertices[i].hosts * 2 >= most_hosts &&
		    (root == NO_SWITCH || vertices[i].edge_count > vertices[root].edge_count))
			root = i;
	return root;
}

/* Orders the switches breadth first from the root, and points each edge up or down. */
static void orient(struct sim_routes *routes)
{
	uint32_t count = (uint32_t)routes->vertices.count, root = choose_root(routes);
	uint32_t *place = xmalloc(count * sizeof(*place));
	uint32_t placed = 0, visited = 0;
	struct edge *end;

	memset(place, 0xff, count * sizeof(*place));
	for (uint32_t i = 0; i < count; i++) {
		uint32_t start = (root + i) % count;

		if (place[start] != NO_SWITCH)
			continue;
		place[start] = placed;
		routes->order[placed++] = start;
		for (; visited < placed; visited++) {
			uint32_t at = routes->order[visited];

			for (struct edge *edge = edges_of(routes, at, &end); edge < end; edge++) {
				if (place[edge->to] == NO_SWITCH) {
					place[edge->to] = placed;
					routes->order[placed++] = edge->to;
				}
				edge->up = place[edge->to] < visited;
			}
		}
	}
	free(place);
}

/* A leaf with n uplinks sends every nth LID to one spine, which must not choose by n again. */
static void find_strides(struct sim_routes *routes)
{
	struct vertex *vertices = routes->vertices.items;
	uint32_t *tier = xcalloc(routes->vertices.count, sizeof(*tier));
	uint32_t queued = 0;
	struct edge *end;

	for (uint32_t i = 0; i < routes->vertices.count; i++) {
		vertices[i].stride = 1;
		tier[i] = vertices[i].hosts > 0;
		if (tier[i])
			routes->queue[queued++] = i;
	}
	for (uint32_t i = 0; i < queued; i++) {
		uint32_t at = routes->queue[i];
		uint64_t stride = 0;

		for (struct edge *edge = edges_of(routes, at, &end); edge < end; edge++) {
			if (!tier[edge->to]) {
				tier[edge->to] = tier[at] + 1;
				routes->queue[queued++] = edge->to;
			}
			stride += tier[edge->to] > tier[at] ? vertices[at].stride : 0;
		}
		for (struct edge *edge = edges_of(routes, at, &end); edge < end; edge++)
			if (tier[edge->to] > tier[at] && stride > vertices[edge->to].stride)
				vertices[edge->to].stride = (uint32_t)MIN(stride, LINEAR_LID_LIMIT);
	}
	free(tier);
}

struct sim_routes *sim_routes_new(const struct fabric *fabric)
{
	struct sim_routes *routes = xcalloc(1, sizeof(*routes));

	routes->node_count = fabric->node_count;
	routes->vertex_of = xmalloc(fabric->node_count * sizeof(uint32_t));
	routes->edges.items = xmalloc(0);
	FOR_EACH_NODE(fabric, id) {
		bool is_switch = fabric_node(fabric, id)->type == NODE_SWITCH;

		routes->vertex_of[id] = is_switch ? (uint32_t)routes->vertices.count : NO_SWITCH;
		if (is_switch)
			LIST_ADD(&routes->vertices, (struct vertex){ 0 });
	}
	FOR_EACH_NODE(fabric, id)
		if (routes->vertex_of[id] != NO_SWITCH)
			add_edges(routes, fabric, id);
	routes->destinations = xmalloc(LINEAR_LID_LIMIT * sizeof(struct destination));
	memset(routes->destinations, 0xff, LINEAR_LID_LIMIT * sizeof(struct destination));
	FOR_EACH_PORT(fabric, id)
		add_destination(routes, fabric, id);
	routes->order = xcalloc(routes->vertices.count, sizeof(uint32_t));
	routes->queue = xcalloc(routes->vertices.count, sizeof(uint32_t));
	orient(routes);
	find_strides(routes);
	return routes;
}

void sim_routes_free(struct sim_routes *routes)
{
	if (!routes)
		return;
	for (size_t i = 0; i < routes->vertices.count; i++)
		free(routes->vertices.items[i].costs);
	free(routes->vertices.items);
	free(routes->edges.items);
	free(routes->vertex_of);
	free(routes->order);
	free(routes->queue);
	free(routes->destinations);
	free(routes);
}

/* The switches above the target go straight down to it. The rest climb until they meet one. */
static uint16_t *find_costs(struct sim_routes *routes, uint32_t target)
{
	uint16_t *costs = xmalloc(routes->vertices.count * sizeof(*costs));
	uint32_t queued = 0;
	struct edge *end;

	memset(costs, 0xff, routes->vertices.count * sizeof(*costs));
	costs[target] = 0;
	routes->queue[queued++] = target;
	for (uint32_t i = 0; i < queued; i++) {
		uint32_t at = routes->queue[i];

		for (struct edge *edge = edges_of(routes, at, &end); edge < end; edge++) {
			if (edge->up && costs[edge->to] == COST_NONE) {
				costs[edge->to] = (costs[at] + 1) & ~COST_CLIMBS;
				routes->queue[queued++] = edge->to;
			}
		}
	}
	for (size_t i = 0; i < routes->vertices.count; i++) {
		uint32_t at = routes->order[i];
		unsigned best = COST_NONE;

		if (costs[at] != COST_NONE)
			continue;
		for (struct edge *edge = edges_of(routes, at, &end); edge < end; edge++)
			if (edge->up)
				best = MIN(best, costs[edge->to] | (unsigned)COST_CLIMBS);
		costs[at] = (uint16_t)MIN(best + 1, COST_NONE);
	}
	return costs;
}

/* Lists the exits of `at` that are equally good for `target`, and returns how many. */
static unsigned best_exits(struct sim_routes *routes, uint32_t at, uint32_t target, uint8_t *exits)
{
	struct vertex *vertex = &routes->vertices.items[target];
	unsigned count = 0;
	struct edge *end;

	if (!vertex->costs)
		vertex->costs = find_costs(routes, target);

	const uint16_t *costs = vertex->costs;
	unsigned climbs = costs[at] & COST_CLIMBS, next = costs[at] - 1U;

	if (costs[at] == COST_NONE)
		return 0;
	for (struct edge *edge = edges_of(routes, at, &end); edge < end; edge++) {
		exits[count] = edge->exit;
		count += (edge->up == (climbs != 0)) & ((costs[edge->to] | climbs) == next);
	}
	return count;
}

void sim_routes_entries(struct sim_routes *routes, node_id node, uint32_t first, unsigned count,
			uint8_t *exits)
{
	uint32_t at = node < routes->node_count ? routes->vertex_of[node] : NO_SWITCH;
	uint32_t listed_for = NO_SWITCH;
	uint8_t choices[PORT_NUMBER_LIMIT + 1];
	unsigned choice_count = 0;

	memset(exits, EXIT_NONE, count);
	if (at == NO_SWITCH || first > routes->top)
		return;

	uint32_t stride = routes->vertices.items[at].stride;

	for (unsigned i = 0; i < MIN(count, routes->top - first + 1); i++) {
		const struct destination *to = &routes->destinations[first + i];

		if (to->last_switch == at) {
			exits[i] = to->exit;
		} else if (to->last_switch != NO_SWITCH) {
			if (to->last_switch != listed_for)
				choice_count = best_exits(routes, at, to->last_switch, choices);
			listed_for = to->last_switch;
			if (choice_count)
				exits[i] = choices[to->key / stride % choice_count];
		}
	}
}
