/* The simulator by itself, through its transport. */
#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/mad/mad.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/route.h"
#include "fabscope/sim/control.h"

static struct sim *builtin(const char *what)
{
	struct error err;
	struct sim *sim = sim_builtin(what, &err);

	assert_non_null(sim);
	return sim;
}

static void finish(struct sim *sim)
{
	sim_transport(sim).close(sim);
}

static void start_mad(uint8_t *mad, unsigned class, unsigned attribute, uint32_t modifier)
{
	memset(mad, 0, MAD_IB_SIZE);
	bits_set(mad, MAD_BASE_VERSION, MAD_IB_VERSION);
	bits_set(mad, MAD_CLASS, class);
	bits_set(mad, MAD_CLASS_VERSION, MAD_IB_VERSION);
	bits_set(mad, MAD_METHOD, MAD_GET);
	bits_set(mad, MAD_ATTRIBUTE, attribute);
	bits_set(mad, MAD_MODIFIER, modifier);
}

/* The reply's payload, or NULL if there was no reply. */
static const uint8_t *exchange(struct sim *sim, uint32_t lid, const uint8_t *mad)
{
	struct transport wire = sim_transport(sim);
	struct mad_reply reply;
	struct error err;

	assert_int_equal(
		wire.send(sim, &(struct mad_address){ .lid = lid }, mad, MAD_IB_SIZE, 1, &err), 0);
	assert_int_equal(wire.receive(sim, &reply, 1000000, &err), 1);
	if (reply.timed_out)
		return NULL;
	assert_int_equal(mad_status_of(reply.mad), 0);
	return reply.mad + SMP_IB_DATA;
}

/* Each byte of `exits` is the port by which one hop leaves. */
static const uint8_t *get_along(struct sim *sim, const char *exits, unsigned attribute,
				uint32_t modifier)
{
	uint8_t mad[MAD_IB_SIZE];

	start_mad(mad, MAD_CLASS_DIRECTED, attribute, modifier);
	bits_set(mad, SMP_HOP_COUNT, strlen(exits));
	bits_set(mad, SMP_IB_DR_SLID, IB_PERMISSIVE_LID);
	bits_set(mad, SMP_IB_DR_DLID, IB_PERMISSIVE_LID);
	memcpy(mad + SMP_IB_PATH + 1, exits, strlen(exits) + 1);
	return exchange(sim, 0, mad);
}

static struct port true_port(struct sim *sim, port_id id)
{
	const struct view *truth = sim_truth(sim);
	struct port port = *fabric_port(truth->fabric, id);

	view_release(truth);
	return port;
}

static void fat_trees_have_their_shape(void **state)
{
	static const struct {
		const char *what;
		uint32_t hosts, switches, links;
	} shapes[] = {
		{ "2", 2, 3, 4 }, { "8", 32, 12, 64 }, { "8,0", 32, 12, 64 }, { "8,3", 48, 40, 144 }
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(shapes); i++) {
		struct sim *sim = builtin(shapes[i].what);
		const struct view *truth = sim_truth(sim);

		assert_int_equal(truth->fabric->totals.adapters, shapes[i].hosts);
		assert_int_equal(truth->fabric->totals.switches, shapes[i].switches);
		assert_int_equal(truth->fabric->totals.links, shapes[i].links);
		view_release(truth);
		finish(sim);
	}
}

static void impossible_shapes_are_refused(void **state)
{
	static const char *const refusals[][2] = {
		{ "7", "RADIX must be an even" },
		{ "0", "RADIX must be an even" },
		{ ",4", "RADIX must be an even" },
		{ "256", "RADIX must be an even" },
		{ "8,9", "PODS" },
		{ "8,", "PODS" },
		{ "8,2,1,1", "FLAPPING" },
		{ "64,64", "needs 70,656 LIDs" },
	};
	struct error err;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(refusals); i++) {
		assert_true(sim_is_builtin(refusals[i][0]));
		assert_null(sim_builtin(refusals[i][0], &err));
		assert_int_equal(err.kind, ERROR_USAGE);
		assert_contains(err.message, refusals[i][1]);
	}
	assert_false(sim_is_builtin("8.net"));
}

static void directed_routes_follow_the_cables(void **state)
{
	struct sim *sim = builtin("4");

	(void)state;
	assert_string_equal(get_along(sim, "", SMP_NODE_DESCRIPTION, 0), "n00001 mlx5_0");
	assert_string_equal(get_along(sim, "\1\4\2\1", SMP_NODE_DESCRIPTION, 0), "n00003 mlx5_0");
	assert_int_equal(bits_get(get_along(sim, "\1\4\2", SMP_NODE_INFO, 0), IB_NODE_LOCAL_PORT),
			 4);
	assert_null(get_along(sim, "\1\2\1", SMP_NODE_INFO, 0)); /* a host relays nothing */
	assert_null(get_along(sim, "\1\5", SMP_NODE_INFO, 0));

	sim_mute(sim, sim_find_node(sim, "spine02"), true);
	assert_null(get_along(sim, "\1\4\2", SMP_NODE_INFO, 0));
	assert_non_null(get_along(sim, "\1\3\2", SMP_NODE_INFO, 0));
	sim_pull(sim, sim_find_port(sim, "leaf01", 3));
	assert_null(get_along(sim, "\1\3", SMP_NODE_INFO, 0));
	assert_int_equal(bits_get(get_along(sim, "\1", SMP_PORT_INFO, 3), IB_PORT_STATE),
			 STATE_DOWN);
	finish(sim);
}

static void a_new_link_waits_for_the_manager(void **state)
{
	struct sim *sim = builtin("4");
	node_id host =
		sim_add_node(sim, NODE_ADAPTER, 0x99, 1, (struct rate){ 4, SPEED_FDR, 0 }, "new");
	port_id port = sim_find_port(sim, "new", 1);

	(void)state;
	assert_int_not_equal(host, NO_NODE);
	sim_set_sweep_delay(sim, 3600000);
	sim_plug(sim, port, sim_find_port(sim, "leaf02", 1));
	assert_int_equal(true_port(sim, port).state, STATE_INIT);
	assert_int_equal(true_port(sim, port).rate.speed, SPEED_FDR);
	assert_int_equal(true_port(sim, port).lid, 0);
	sim_skip_time(sim, 3600000);
	assert_int_equal(true_port(sim, port).state, STATE_ACTIVE);
	assert_int_equal(true_port(sim, port).lid, 15);
	finish(sim);
}

static struct tables *read_tables(struct sim *sim, const struct fabric *fabric)
{
	struct tables *tables = tables_new();
	uint8_t mad[MAD_IB_SIZE];

	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);

		for (uint32_t block = 0; block < 4 && node->type == NODE_SWITCH; block++) {
			start_mad(mad, MAD_CLASS_SMP, SMP_LINEAR_TABLE, block);
			tables_set_linear_block(
				tables, id, block,
				exchange(sim, fabric_port_lid(fabric, node->first_port), mad));
		}
	}
	return tables;
}

static void assert_all_routes_arrive(struct sim *sim)
{
	const struct view *truth = sim_truth(sim);
	struct tables *tables = read_tables(sim, truth->fabric);
	struct route route = { 0 };
	size_t count;
	const port_id *ends = fabric_ports_by_lid(truth->fabric, &count);

	assert_true(count > 0);
	for (size_t i = 0; i < count * count; i++)
		assert_int_equal(route_walk(&route, truth->fabric, tables, ends[i / count],
					    fabric_port_lid(truth->fabric, ends[i % count])),
				 ROUTE_ARRIVED);
	route_free(&route);
	tables_free(tables);
	view_release(truth);
}

static void routes_arrive_and_avoid_a_pulled_cable(void **state)
{
	struct sim *sim = builtin("6,3");

	(void)state;
	assert_all_routes_arrive(sim);
	sim_pull(sim, sim_find_port(sim, "p01-leaf01", 4));
	sim_pull(sim, sim_find_port(sim, "core005", 2));
	sim_sweep_now(sim);
	assert_all_routes_arrive(sim);
	finish(sim);
}

static void the_demo_shows_its_troubles_within_seconds(void **state)
{
	struct sim *sim = builtin("ib");
	port_id failing = sim_find_port(sim, "leaf03", 28),
		flapping = sim_find_port(sim, "leaf05", 7);
	port_id busy = sim_find_port(sim, "gpu01", 1);
	uint64_t errors = sim_counter(sim, failing, COUNTER_SYMBOL_ERRORS);
	uint64_t sent = sim_counter(sim, busy, COUNTER_XMIT_DATA);

	(void)state;
	sim_skip_time(sim, 3000);
	assert_true(sim_counter(sim, failing, COUNTER_SYMBOL_ERRORS) > errors);
	assert_true(sim_counter(sim, flapping, COUNTER_LINK_DOWNS) > 23);
	assert_true(sim_counter(sim, busy, COUNTER_XMIT_DATA) > sent + 1000000000);
	assert_int_equal(true_port(sim, sim_find_port(sim, "leaf06", 12)).rate.width, 1);
	finish(sim);
}

static size_t ports_that_dropped(struct sim *sim)
{
	const struct view *truth = sim_truth(sim);
	size_t dropped = 0;

	FOR_EACH_PORT(truth->fabric, id)
		dropped += sim_counter(sim, id, COUNTER_LINK_DOWNS) > 0;
	view_release(truth);
	return dropped;
}

static void only_the_cables_asked_for_flap(void **state)
{
	struct sim *healthy = builtin("8"), *flapping = builtin("8,0,5");

	(void)state;
	sim_skip_time(healthy, 60000);
	sim_skip_time(flapping, 60000);
	assert_int_equal(ports_that_dropped(healthy), 0);
	assert_int_equal(ports_that_dropped(flapping), 10);
	finish(healthy);
	finish(flapping);
}

static void a_file_keeps_its_counters_and_gets_no_traffic(void **state)
{
	struct reading saved = { .at_ms = 1, .present = COUNTER_BIT(COUNTER_XMIT_DATA) };
	struct dataset dataset;
	struct error err;

	(void)state;
	dataset_init(&dataset, DIALECT_IB);
	build_tree(dataset.fabric, 1, 2, 2);
	port_id port = built_port(dataset.fabric, "leaf2", 1);

	saved.values[COUNTER_XMIT_DATA] = 777;
	counters_record(dataset.counters, port, &saved, false);
	struct sim *sim = sim_from_dataset(&dataset, &err);

	sim_skip_time(sim, 60000);
	assert_int_equal(sim_counter(sim, port, COUNTER_XMIT_DATA), 777);
	assert_int_equal(sim_counter(sim, port + 1, COUNTER_XMIT_DATA), 0);
	assert_int_equal(ports_that_dropped(sim), 0);
	finish(sim);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fat_trees_have_their_shape),
		cmocka_unit_test(impossible_shapes_are_refused),
		cmocka_unit_test(directed_routes_follow_the_cables),
		cmocka_unit_test(a_new_link_waits_for_the_manager),
		cmocka_unit_test(routes_arrive_and_avoid_a_pulled_cable),
		cmocka_unit_test(the_demo_shows_its_troubles_within_seconds),
		cmocka_unit_test(only_the_cables_asked_for_flap),
		cmocka_unit_test(a_file_keeps_its_counters_and_gets_no_traffic),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
