/* On random fabrics with random faults, each analysis must equal a plain walk of every pair. */
#include <stdlib.h>

#include "../support/build_fabric.h"
#include "../support/build_routes.h"
#include "../support/unit.h"
#include "fabscope/analysis/cable_users.h"
#include "fabscope/analysis/route_check.h"
#include "fabscope/analysis/route_usage.h"
#include "fabscope/base/random.h"

enum { SEEDS = 300, RADIX = 6, SWITCH_LIMIT = 9, PORT_LIMIT = 128, LID_SPACING = 4 };

static port_id free_port(const struct fabric *fabric, node_id node)
{
	for (unsigned number = 1; number <= RADIX; number++)
		if (fabric_port(fabric, node_port(fabric_node(fabric, node), number))->peer ==
		    NO_PORT)
			return node_port(fabric_node(fabric, node), number);
	return NO_PORT;
}

static void join_switches(struct fabric *fabric, node_id a, node_id b)
{
	port_id one = free_port(fabric, a), other = free_port(fabric, b);

	if (a != b && one != NO_PORT && other != NO_PORT)
		build_cable(fabric, a, fabric_port(fabric, one)->number, b,
			    fabric_port(fabric, other)->number);
}

static void wire(struct fabric *fabric, unsigned switches, uint64_t *seed)
{
	unsigned lmc = random_below(seed, 3);
	bool ring = random_below(seed, 2);

	for (node_id id = 0; id < switches; id++)
		build_switch(fabric, "switch", RADIX);
	for (node_id id = 0; id < switches; id++)
		join_switches(fabric, id,
			      ring ? (id + 1) % switches : random_below(seed, MAX(id, 1)));
	for (unsigned extra = random_below(seed, 3); extra > 0; extra--)
		join_switches(fabric, random_below(seed, switches), random_below(seed, switches));
	for (unsigned host = 0; host < 2 * switches; host++) {
		node_id home = random_below(seed, switches);
		port_id port = free_port(fabric, home);

		if (port != NO_PORT)
			build_cable(fabric, home, fabric_port(fabric, port)->number,
				    build_host(fabric, "host"), 1);
	}
	FOR_EACH_NODE(fabric, id) {
		struct port *port = fabric_edit_port(fabric, fabric_node(fabric, id)->first_port);

		port->lid *= LID_SPACING;
		port->lmc = id < switches ? 0 : lmc;
	}
}

static void spoil(struct dataset *dataset, unsigned switches, uint64_t *seed)
{
	struct fabric *fabric = dataset->fabric;
	port_id port = random_below(seed, fabric->port_count),
		peer = fabric_port(fabric, port)->peer;
	uint32_t lid = LID_SPACING * (1 + random_below(seed, fabric->node_count));
	unsigned fault = random_below(seed, 12);

	if (fault == 0 && peer != NO_PORT)
		fabric_disconnect(fabric, port);
	else if (fault == 1 && peer != NO_PORT)
		fabric_edit_port(fabric, port)->state = fabric_edit_port(fabric, peer)->state =
			STATE_INIT;
	else
		build_exit(dataset, random_below(seed, switches), lid,
			   fault == 2 ? EXIT_NONE : random_below(seed, RADIX + 2));
}

static const struct view *random_view(uint64_t seed)
{
	unsigned switches = 1 + random_below(&seed, SWITCH_LIMIT);
	struct dataset dataset;
	const struct view *view;

	dataset_init(&dataset, DIALECT_IB);
	wire(dataset.fabric, switches, &seed);
	build_routes(&dataset);
	for (unsigned faults = random_below(&seed, 3) * 8; faults > 0; faults--)
		spoil(&dataset, switches, &seed);
	view = view_of(&dataset);
	dataset_free(&dataset);
	assert_in_range(view->fabric->port_count, 1, PORT_LIMIT);
	return view;
}

/* What the walks add up to. Arrays are by port. */
struct walked {
	uint64_t routes, broken, paths, broken_paths;
	uint64_t crossed[PORT_LIMIT];			 /* paths that leave by it, each once */
	uint64_t sent[PORT_LIMIT], received[PORT_LIMIT]; /* as opareport counts them */
	bool waits[PORT_LIMIT][PORT_LIMIT];
};

static bool is_host_port(const struct fabric *fabric, port_id id)
{
	return fabric_node_of(fabric, id)->type != NODE_SWITCH;
}

static bool is_endpoint(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);

	return port->lid && (!port->number || port->peer != NO_PORT);
}

static void add_path(struct walked *walked, const struct view *view, const struct route *route,
		     struct broken_route path)
{
	struct route_trail trail = { 0 };

	walked->paths++;
	walked->broken_paths += route->end != ROUTE_ARRIVED;
	for (size_t i = 0; i < route->hops.count; i++) {
		walked->crossed[route->hops.items[i].out]++;
		if (i && route->end == ROUTE_ARRIVED)
			walked->waits[route->hops.items[i - 1].out][route->hops.items[i].out] =
				true;
	}
	route_check_trail(&trail, view, &path, false);
	for (size_t i = 1; i + 1 < trail.ports.count; i += 2) {
		walked->received[trail.ports.items[i].port]++;
		walked->sent[trail.ports.items[i + 1].port]++;
	}
	route_trail_free(&trail);
}

static struct walked *walk_every_pair(const struct view *view)
{
	const struct fabric *fabric = view->fabric;
	struct walked *walked = xcalloc(1, sizeof(*walked));
	struct route route = { 0 };

	FOR_EACH_PORT(fabric, from) {
		FOR_EACH_PORT(fabric, to) {
			const struct port *target = fabric_port(fabric, to);

			if (from == to || !is_endpoint(fabric, from) || !is_endpoint(fabric, to))
				continue;
			for (uint32_t dlid = target->lid; port_has_lid(target, dlid); dlid++) {
				walked->routes++;
				walked->broken += route_trace(&route, view, from, dlid, NULL) !=
						  ROUTE_ARRIVED;
				if (is_host_port(fabric, from) && is_host_port(fabric, to))
					add_path(walked, view, &route,
						 (struct broken_route){ from, to, dlid, 0 });
			}
		}
	}
	route_free(&route);
	return walked;
}

static void for_every_seed(void (*check)(const struct query *query, struct walked *walked))
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct query query = { .view = random_view(seed) };
		struct walked *walked = walk_every_pair(query.view);

		check(&query, walked);
		free(walked);
		view_release(query.view);
	}
}

static void check_usage(const struct query *query, struct walked *walked)
{
	const struct fabric *fabric = query->view->fabric;
	struct path_usage *usage = path_usage_count(query, NULL);

	assert_int_equal(usage->total, walked->paths);
	assert_int_equal(usage->incomplete, walked->broken_paths);
	FOR_EACH_PORT(fabric, id) {
		port_id peer = fabric_port(fabric, id)->peer;

		if (peer == NO_PORT || is_host_port(fabric, id))
			continue;
		assert_int_equal(path_usage_at(usage, id, PATHS_OUT, PATHS_ALL), walked->sent[id]);
		assert_int_equal(path_usage_at(usage, id, PATHS_IN, PATHS_ALL),
				 is_host_port(fabric, peer) ? walked->crossed[peer]
							    : walked->received[id]);
	}
	free(usage);
}

static void path_usage_equals_the_walks(void **state)
{
	(void)state;
	for_every_seed(check_usage);
}

struct listed {
	const struct view *view;
	uint64_t count;
};

static void check_listed(void *context, const struct broken_route *broken)
{
	struct listed *listed = context;
	struct route route = { 0 };

	assert_int_not_equal(route_trace(&route, listed->view, broken->from, broken->dlid, NULL),
			     ROUTE_ARRIVED);
	listed->count++;
	route_free(&route);
}

static void check_routes(const struct query *query, struct walked *walked)
{
	struct route_check *check = route_check_run(query, false, NULL);
	struct listed listed = { query->view, 0 };
	uint64_t placed = 0;

	assert_int_equal(check->routes, walked->routes);
	assert_int_equal(check->incomplete, walked->broken);
	route_check_list(check, check_listed, &listed);
	assert_int_equal(listed.count, walked->broken);
	for (size_t i = 0; i < check->faults.count; i++)
		placed += check->faults.items[i].routes;
	assert_int_equal(placed, walked->broken);
	route_check_free(check);
}

static void broken_routes_equal_the_walks(void **state)
{
	(void)state;
	for_every_seed(check_routes);
}

static void check_users(const struct query *query, struct walked *walked)
{
	FOR_EACH_PORT(query->view->fabric, id) {
		struct cable_users users = { .path_limit = SIZE_MAX };

		if (!route_link_forwards(query->view->fabric, id))
			continue;
		assert_int_equal(cable_users_find(&users, query->view, id, NULL, NULL), 0);
		assert_int_equal(users.paths.count, walked->crossed[id]);
		assert_int_equal(cable_users_tally(&users, id).paths, walked->crossed[id]);
		cable_users_free(&users);
	}
}

static void cable_users_equal_the_walks(void **state)
{
	(void)state;
	for_every_seed(check_users);
}

/* Warshall's closure: afterwards a port waits for itself exactly if it is on a loop. */
static void close_waits(struct walked *walked, uint32_t count)
{
	for (port_id via = 0; via < count; via++)
		for (port_id from = 0; from < count; from++)
			for (port_id to = 0; walked->waits[from][via] && to < count; to++)
				walked->waits[from][to] |= walked->waits[via][to];
}

static unsigned fabrics_with_loops;

static void check_credits(const struct query *query, struct walked *walked)
{
	struct credit_check *check = credit_check_run(query, false, NULL);
	uint32_t tangled = 0, on_loops = 0;

	for (size_t i = 0; i < check->loops.count; i++) {
		const struct credit_loop *loop = &check->loops.items[i];
		const struct channel *channels = loop->channels.items;

		for (size_t step = 0; step < loop->channels.count; step++)
			assert_true(walked->waits[channels[step].out]
						 [channels[(step + 1) % loop->channels.count].out]);
		tangled += loop->tangled;
	}
	close_waits(walked, query->view->fabric->port_count);
	FOR_EACH_PORT(query->view->fabric, id)
		on_loops += walked->waits[id][id];
	assert_int_equal(tangled, on_loops);
	fabrics_with_loops += on_loops > 0;
	credit_check_free(check);
}

static void credit_loops_equal_the_walks(void **state)
{
	(void)state;
	for_every_seed(check_credits);
	assert_in_range(fabrics_with_loops, SEEDS / 20, SEEDS - SEEDS / 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(path_usage_equals_the_walks),
		cmocka_unit_test(broken_routes_equal_the_walks),
		cmocka_unit_test(cable_users_equal_the_walks),
		cmocka_unit_test(credit_loops_equal_the_walks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
