#include <stdlib.h>

#include "../support/build_fabric.h"
#include "../support/build_routes.h"
#include "../support/unit.h"
#include "fabscope/analysis/lanes.h"
#include "fabscope/analysis/memo.h"
#include "fabscope/analysis/multicast_check.h"
#include "fabscope/analysis/route_check.h"
#include "fabscope/analysis/route_usage.h"
#include "fabscope/analysis/trip.h"
#include "fabscope/model/sa_records.h"

/* n1 and n2 are on leaf1, n3 and n4 on leaf2. A leaf's ports 3 and 4 lead to the spines. */
struct lab {
	struct dataset data;
	struct query query;
	struct trip trip;
};

static int set_up(void **state)
{
	struct lab *lab = *state = xcalloc(1, sizeof(*lab));

	dataset_init(&lab->data, DIALECT_IB);
	build_tree(lab->data.fabric, 2, 2, 2);
	build_routes(&lab->data);
	return 0;
}

static int tear_down(void **state)
{
	struct lab *lab = *state;

	trip_free(&lab->trip);
	view_release(lab->query.view);
	dataset_free(&lab->data);
	free(lab);
	return 0;
}

static const struct query *query_now(struct lab *lab)
{
	view_release(lab->query.view);
	lab->query.view = view_of(&lab->data);
	return &lab->query;
}

static port_id port_of(const struct lab *lab, const char *name, unsigned number)
{
	return built_port(lab->data.fabric, name, number);
}

static node_id node_of(const struct lab *lab, const char *name)
{
	return fabric_port(lab->data.fabric, port_of(lab, name, 1))->node;
}

static void send_by(struct lab *lab, const char *name, const char *host, unsigned exit)
{
	build_exit(&lab->data, node_of(lab, name),
		   fabric_port_lid(lab->data.fabric, port_of(lab, host, 1)), exit);
}

static const struct trip *trace(struct lab *lab)
{
	trip_trace(&lab->trip, query_now(lab)->view, port_of(lab, "n1 mlx5_0", 1),
		   port_of(lab, "n3 mlx5_0", 1), 0);
	return &lab->trip;
}

static void assert_way_out_ends(struct lab *lab, enum route_end end, size_t hops, const char *why)
{
	const struct route *route = &trace(lab)->ways[TRIP_OUT];
	char text[200];

	assert_int_equal(route->end, end);
	assert_int_equal(route->hops.count, hops);
	assert_contains(route_describe_end(route, lab->data.fabric, text, sizeof(text)), why);
}

static void a_broken_route_says_where_and_why(void **state)
{
	struct lab *lab = *state;

	send_by(lab, "leaf1", "n3 mlx5_0", 3);
	assert_way_out_ends(lab, ROUTE_ARRIVED, 4, "reaches n3 mlx5_0 port 1");
	send_by(lab, "leaf2", "n3 mlx5_0", 2);
	assert_way_out_ends(lab, ROUTE_WRONG_END, 4, "delivered to n4 mlx5_0 port 1");
	send_by(lab, "leaf2", "n3 mlx5_0", 3);
	assert_way_out_ends(lab, ROUTE_LOOP, 4, "loops back to spine1");
	send_by(lab, "spine1", "n3 mlx5_0", EXIT_NONE);
	assert_way_out_ends(lab, ROUTE_NO_ENTRY, 2, "spine1 has no entry for LID 7");
	send_by(lab, "spine1", "n3 mlx5_0", 9);
	assert_way_out_ends(lab, ROUTE_NO_ENTRY, 2, "spine1 has no entry");
	fabric_disconnect(lab->data.fabric, port_of(lab, "leaf1", 3));
	assert_way_out_ends(lab, ROUTE_PORT_DOWN, 1, "leaf1 port 3 is down");
	fabric_edit_port(lab->data.fabric, port_of(lab, "leaf1", 3))->mute_peer = true;
	assert_way_out_ends(lab, ROUTE_MUTE, 1, "unknown beyond leaf1 port 3");
}

static void an_unread_block_is_asked_for(void **state)
{
	struct lab *lab = *state;
	port_id from = port_of(lab, "n1 mlx5_0", 1);
	struct interest wants = { 0 };
	struct route route = { 0 };

	tables_set(lab->data.tables, node_of(lab, "leaf2"), TABLE_LINEAR, NULL, 0);
	assert_int_equal(route_trace(&route, query_now(lab)->view, from, 7, &wants), ROUTE_UNREAD);
	assert_int_equal(route.node, node_of(lab, "leaf2"));
	assert_int_equal(wants.paths.count, 1);
	assert_int_equal(wants.paths.items[0].from, from);
	route_free(&route);
	interest_free(&wants);
}

static void the_two_ways_are_compared(void **state)
{
	struct lab *lab = *state;

	send_by(lab, "leaf1", "n3 mlx5_0", 3);
	send_by(lab, "leaf2", "n1 mlx5_0", 3);
	assert_int_equal(trace(lab)->unshared[TRIP_OUT], 0);
	send_by(lab, "leaf2", "n1 mlx5_0", 4);
	assert_int_equal(trace(lab)->unshared[TRIP_OUT], 2);
	assert_int_equal(lab->trip.unshared[TRIP_BACK], 2);
}

static void record_errors(struct lab *lab, port_id port, int64_t at_ms, uint64_t errors)
{
	struct reading reading = { .at_ms = at_ms, .present = COUNTER_BIT(COUNTER_SYMBOL_ERRORS) };

	reading.values[COUNTER_SYMBOL_ERRORS] = errors;
	counters_record(lab->data.counters, port, &reading, false);
}

static void assert_worst(struct lab *lab, enum hop_trouble trouble, size_t position)
{
	assert_int_equal(trace(lab)->worst.trouble, trouble);
	assert_int_equal(lab->trip.worst.way, TRIP_OUT);
	assert_int_equal(lab->trip.worst.position, position);
}

static void growing_errors_outrank_a_slow_link_and_old_errors(void **state)
{
	struct lab *lab = *state;

	send_by(lab, "leaf1", "n3 mlx5_0", 3);
	assert_true(trace(lab)->worst.amount == 0);
	record_errors(lab, port_of(lab, "leaf2", 1), 1000, 5000);
	assert_worst(lab, HOP_OLD_ERRORS, 3);
	fabric_edit_port(lab->data.fabric, port_of(lab, "leaf1", 3))->rate.width = 1;
	assert_worst(lab, HOP_SLOW, 1);
	record_errors(lab, port_of(lab, "leaf1", 1), 1000, 0);
	record_errors(lab, port_of(lab, "leaf1", 1), 2000, 1);
	assert_worst(lab, HOP_NEW_ERRORS, 0);
}

static void a_host_offers_its_other_adapters_as_rails(void **state)
{
	struct lab *lab = *state;
	struct trip_ends ends = { 0 };

	LIST_ADD(&ends, port_of(lab, "n1 mlx5_0", 1));
	fabric_describe_node(lab->data.fabric, node_of(lab, "n2 mlx5_0"), "n10 mlx5_1");
	fabric_describe_node(lab->data.fabric, node_of(lab, "n4 mlx5_0"), "n1 mlx5_1");
	trip_add_rails(&ends, lab->data.fabric);
	assert_int_equal(ends.count, 2);
	assert_int_equal(ends.items[1], port_of(lab, "n1 mlx5_1", 1));
	free(ends.items);
}

static void a_lane_that_drops_breaks_only_the_check_by_lane(void **state)
{
	struct lab *lab = *state;
	uint8_t maps[5][8] = { [1] = { LANE_DROPS << 4 } };
	struct route_check *check;

	/* Level 0 from leaf1's port 1 to its port 2: the one route from n1 to n2. */
	fabric_set_port_record(lab->data.fabric, port_of(lab, "leaf1", 2), PORT_SL_TO_VL, maps,
			       sizeof(maps));
	for (unsigned by_lane = 0; by_lane < 2; by_lane++) {
		check = route_check_run(query_now(lab), by_lane, NULL);
		assert_int_equal(check->incomplete, by_lane);
		route_check_free(check);
	}
}

static void flood_by(struct lab *lab, const char *name, uint64_t ports)
{
	tables_set(lab->data.tables, node_of(lab, name), TABLE_MULTICAST,
		   &(struct port_mask){ { ports } }, sizeof(struct port_mask));
}

static void assert_flood_fault(struct lab *lab, enum flood_fault_kind expected)
{
	struct multicast_check *check = multicast_check_run(query_now(lab), NULL);

	for (enum flood_fault_kind kind = 0; kind < FLOOD_FAULT_KINDS; kind++)
		assert_int_equal(check->counts[kind] > 0, kind == expected);
	multicast_check_free(check);
}

static void multicast_faults_are_told_apart(void **state)
{
	struct lab *lab = *state;
	const char *members[] = { "n1 mlx5_0", "n3 mlx5_0" };
	uint8_t records[2][MCMEMBER_SIZE] = { 0 };

	for (size_t i = 0; i < COUNT_OF(members); i++) {
		mcmember_set_mlid(records[i], 0xc000);
		bits_set(records[i], MCMEMBER_PORT_GUID,
			 fabric_port(lab->data.fabric, port_of(lab, members[i], 1))->guid);
	}
	fabric_set_record(lab->data.fabric, FABRIC_GROUP_MEMBERS, records, sizeof(records));
	flood_by(lab, "leaf1", 1 << 1 | 1 << 3);
	flood_by(lab, "spine1", 1 << 1 | 1 << 2);
	assert_flood_fault(lab, FLOOD_MISSED);
	flood_by(lab, "leaf2", 1 << 1 | 1 << 3);
	assert_flood_fault(lab, FLOOD_FAULT_KINDS);
	flood_by(lab, "leaf2", 1 << 1 | 1 << 2 | 1 << 3);
	assert_flood_fault(lab, FLOOD_STRANGER);
	flood_by(lab, "leaf2", 1 << 1 | 1 << 3 | 1 << 4);
	flood_by(lab, "spine2", 1 << 1 | 1 << 2);
	assert_flood_fault(lab, FLOOD_LOOP);
	fabric_disconnect(lab->data.fabric, port_of(lab, "leaf2", 4));
	assert_flood_fault(lab, FLOOD_DEAD_PORT);
}

static void every_analysis_can_be_cancelled(void **state)
{
	struct lab *lab = *state;
	struct progress progress = { .cancelled = true };
	struct error err;

	lab->query.progress = &progress;
	assert_null(path_usage_count(query_now(lab), &err));
	assert_null(route_check_run(&lab->query, false, &err));
	assert_null(credit_check_run(&lab->query, false, &err));
	assert_null(multicast_check_run(&lab->query, &err));
	assert_int_equal(err.kind, ERROR_CANCELLED);
}

static void a_count_is_kept_until_a_table_changes(void **state)
{
	struct lab *lab = *state;
	struct progress progress = { 0 };
	struct path_usage *usage;
	struct error err;

	lab->query = (struct query){ .progress = &progress, .memo = memo_new() };
	free(path_usage_count(query_now(lab), &err));
	progress.cancelled = true;
	usage = path_usage_count(query_now(lab), &err);
	assert_non_null(usage);
	assert_int_equal(usage->total, 12);
	free(usage);
	send_by(lab, "leaf1", "n3 mlx5_0", EXIT_NONE);
	assert_null(path_usage_count(query_now(lab), &err));
	memo_free(lab->query.memo);
}

#define LAB_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		LAB_TEST(a_broken_route_says_where_and_why),
		LAB_TEST(an_unread_block_is_asked_for),
		LAB_TEST(the_two_ways_are_compared),
		LAB_TEST(growing_errors_outrank_a_slow_link_and_old_errors),
		LAB_TEST(a_host_offers_its_other_adapters_as_rails),
		LAB_TEST(a_lane_that_drops_breaks_only_the_check_by_lane),
		LAB_TEST(multicast_faults_are_told_apart),
		LAB_TEST(every_analysis_can_be_cancelled),
		LAB_TEST(a_count_is_kept_until_a_table_changes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
