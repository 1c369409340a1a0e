/* What discovery reads when, and what it leaves alone. */
#include <stdlib.h>

#include "../support/rig.h"
#include "../support/unit.h"
#include "fabscope/base/clock.h"
#include "fabscope/mad/mad.h"
#include "fabscope/model/cable.h"
#include "fabscope/model/groups.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/io_unit.h"
#include "fabscope/model/route.h"
#include "fabscope/model/sa_records.h"

/* By attribute, for SMPs and for the performance agent. */
static atomic_uint smps[UINT8_MAX + 1], readings[UINT8_MAX + 1];

static void count(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	(void)rig;
	(void)number;
	if (mad_is_smp(mad))
		smps[bits_get(mad, MAD_ATTRIBUTE) & UINT8_MAX]++;
	else if (bits_get(mad, MAD_CLASS) == MAD_CLASS_PERFORMANCE)
		readings[bits_get(mad, MAD_ATTRIBUTE) & UINT8_MAX]++;
}

static int set_up(void **state)
{
	struct rig *rig = *state = xcalloc(1, sizeof(*rig));

	for (size_t i = 0; i < COUNT_OF(smps); i++)
		smps[i] = readings[i] = 0;
	rig->before_send = count;
	return 0;
}

static int tear_down(void **state)
{
	rig_close(*state);
	free(*state);
	return 0;
}

static void fetch(struct rig *rig, const struct interest *wanted, const struct selection *scope)
{
	struct error err;

	assert_int_equal(discover_fetch(rig->discovery, wanted, scope, NULL, &err), 0);
	rig_fetch(rig, 0);
}

static uint32_t lid_of(const struct rig *rig, const char *host)
{
	return rig_port(rig, host, 1)->lid;
}

static void cabling_alone_reads_one_end_of_each_link(void **state)
{
	enum { SWITCHES = 12, HOSTS = 32, LINKS = 64 };
	struct rig *rig = *state;

	rig_open(rig, "8");
	rig_fetch(rig, 0);
	assert_int_equal(rig->fabric->totals.links, LINKS);
	assert_int_equal(smps[SMP_NODE_DESCRIPTION], SWITCHES + HOSTS);
	assert_in_range(smps[SMP_PORT_INFO], LINKS + SWITCHES, LINKS + SWITCHES + LINKS / 4);
	assert_int_equal(smps[SMP_SWITCH_INFO], 0);
	assert_int_equal(sim_stats(rig->sim).mads, sim_stats(rig->sim).smps);

	rig_fetch(rig, DATA_PORT_INFO | DATA_MANAGERS);
	assert_matches(rig);
	assert_non_null(fabric_master(rig->fabric));
	assert_int_equal(smps[SMP_NODE_DESCRIPTION], SWITCHES + HOSTS);
	FOR_EACH_PORT(rig->fabric, port)
		assert_non_null(fabric_port_record(rig->fabric, port, PORT_INFO).data);
}

static void counters_are_read_only_around_the_focus(void **state)
{
	struct rig *rig = *state;

	rig_open(rig, "8");
	rig_fetch(rig, DATA_LIDS);

	port_id host = rig_port_id(rig, "n00009", 1);
	struct selection *focus = selection_new(rig->fabric, SELECTED_PORTS);

	selection_add(focus, rig->fabric,
		      (struct pick){ fabric_port(rig->fabric, host)->node, host, 0 });
	fetch(rig, &(struct interest){ .data = DATA_COUNTERS }, focus);
	FOR_EACH_PORT(rig->fabric, port)
		assert_int_equal(counters_reading(rig->view->counters, port) != NULL,
				 port == host || fabric_port(rig->fabric, port)->peer == host);
	assert_int_equal(readings[PMA_PORT_COUNTERS_EXTENDED], 2);
	selection_free(focus);
}

static void a_path_costs_one_block_a_switch(void **state)
{
	struct rig *rig = *state;
	struct interest wanted = { .data = DATA_PATH_RECORDS };
	struct route route = { 0 };

	rig_open(rig, "12,3");
	rig_fetch(rig, DATA_LIDS);

	port_id from = rig_port_id(rig, "n00002", 1);
	uint32_t dlid = lid_of(rig, "n00100");

	assert_int_equal(route_trace(&route, rig->view, from, dlid, &wanted), ROUTE_UNREAD);
	fetch(rig, &wanted, NULL);
	fetch(rig, &wanted, NULL);
	assert_int_equal(route_trace(&route, rig->view, from, dlid, NULL), ROUTE_ARRIVED);
	assert_int_equal(route.hops.count, 6);
	assert_int_equal(smps[SMP_LINEAR_TABLE], 5);

	struct bytes records = fabric_record(rig->fabric, FABRIC_PATHS);

	assert_int_equal(records.size, PATH_RECORD_SIZE);
	assert_int_equal(bits_get(records.data, PATH_DLID), dlid);
	route_free(&route);
	interest_free(&wanted);
}

static void whole_tables_reach_every_port_and_member(void **state)
{
	struct rig *rig = *state;
	struct route route = { 0 };
	size_t port_count;

	rig_open(rig, "ib");
	rig_fetch(rig, DATA_ROUTES | DATA_GROUPS);

	const struct fabric *fabric = rig->fabric;
	const port_id *ports = fabric_ports_by_lid(fabric, &port_count);
	struct member_groups groups = member_groups_of(fabric);

	assert_false(view_is_incomplete(rig->view));
	for (size_t i = 0; i < port_count; i++)
		assert_int_equal(route_trace(&route, rig->view, ports[port_count - 1 - i],
					     fabric_port(fabric, ports[i])->lid, NULL),
				 ROUTE_ARRIVED);
	assert_true(groups.count > 1);
	for (const struct member_group *group = groups.items; group < groups.items + groups.count;
	     group++) {
		for (size_t i = 0; i < group->count; i++) {
			port_id member = fabric_find_port_guid(
				fabric, bits_get(group->members[i], MCMEMBER_PORT_GUID));
			const struct port *exit =
				fabric_port(fabric, fabric_port(fabric, member)->peer);
			struct bytes table =
				tables_get(rig->view->tables, exit->node, TABLE_MULTICAST);
			size_t entry = mcmember_mlid(group->members[i], DIALECT_IB) -
				       multicast_first_lid(DIALECT_IB);

			assert_true(entry < table.size / sizeof(struct port_mask));
			assert_true(port_mask_has((const struct port_mask *)table.data + entry,
						  exit->number));
		}
	}
	member_groups_free(&groups);
	route_free(&route);
}

static void io_units_come_with_their_controllers_and_services(void **state)
{
	struct rig *rig = *state;
	size_t units = 0;

	rig_open(rig, "ib");
	rig_fetch(rig, DATA_IO_UNITS);

	const struct view *truth = sim_truth(rig->sim);

	FOR_EACH_NODE(truth->fabric, real) {
		node_id node =
			fabric_find_node(rig->fabric, fabric_node(truth->fabric, real)->guid);
		size_t count, real_count;

		if (!fabric_io_unit(truth->fabric, real))
			continue;
		units++;
		assert_int_equal(fabric_io_unit(rig->fabric, node)->max_controllers,
				 fabric_io_unit(truth->fabric, real)->max_controllers);
		assert_string_equal(fabric_io_controllers(rig->fabric, node, &count)->name,
				    fabric_io_controllers(truth->fabric, real, &real_count)->name);
		assert_int_equal(count, real_count);

		const struct io_service *found = fabric_io_services(rig->fabric, node, &count);
		const struct io_service *served =
			fabric_io_services(truth->fabric, real, &real_count);

		assert_int_equal(count, real_count);
		for (size_t i = 0; i < count; i++) {
			assert_int_equal(found[i].id, served[i].id);
			assert_int_equal(found[i].slot, served[i].slot);
			assert_string_equal(found[i].name, served[i].name);
		}
	}
	assert_true(units > 0);
	view_release(truth);
}

static void an_opened_node_gets_its_records_and_no_other_does(void **state)
{
	struct rig *rig = *state;
	struct interest interest = { 0 };
	struct cable cable;

	rig_open(rig, "8");
	rig_watch(rig, 0);

	port_id last = rig_port_id(rig, "leaf03", 8), other = rig_port_id(rig, "leaf04", 8);
	node_id leaf = fabric_port(rig->fabric, last)->node;

	LIST_ADD(&interest.opened, leaf);
	store_set_interest(rig->store, &interest);
	AWAIT(rig, fabric_port_record(rig->fabric, last, PORT_SL_TO_VL).size ==
				   (size_t)9 * IB_SL_TO_VL_SIZE &&
			   fabric_port_record(rig->fabric, last, PORT_CABLE_MONITORS).data);
	assert_true(cable_of_port(rig->fabric, last, &cable));
	assert_string_equal(cable.vendor, "Demo Cables");
	assert_non_null(fabric_port_record(rig->fabric, last, PORT_VL_ARBITRATION).data);
	assert_non_null(fabric_port_record(rig->fabric, last, PORT_PKEYS).data);
	assert_null(fabric_port_record(rig->fabric, other, PORT_PKEYS).data);
	assert_int_equal(smps[SMP_LINEAR_TABLE], 0);

	LIST_ADD(&interest.switches, leaf);
	store_set_interest(rig->store, &interest);
	AWAIT(rig, tables_exit(rig->view->tables, leaf, lid_of(rig, "n00010")) == 2);
	interest_free(&interest);
}

static void whole_tables_follow_a_reroute(void **state)
{
	struct rig *rig = *state;
	struct route route = { 0 };

	rig_open(rig, "4");
	rig_watch(rig, DATA_LINEAR);
	AWAIT(rig, rig->fabric->has & DATA_LINEAR);

	port_id from = rig_port_id(rig, "n00003", 1);
	uint32_t dlid = lid_of(rig, "n00008");

	assert_int_equal(route_trace(&route, rig->view, from, dlid, NULL), ROUTE_ARRIVED);

	port_id uplink = route.hops.items[1].out;

	sim_pull(rig->sim, PORT("leaf02", fabric_port(rig->fabric, uplink)->number));
	sim_sweep_now(rig->sim);
	AWAIT(rig, route_trace(&route, rig->view, from, dlid, NULL) == ROUTE_ARRIVED &&
			   route.hops.items[1].out != uplink);
	route_free(&route);
}

static void swap_hosts(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	(void)number;
	if (!rig->mark || bits_get(mad, MAD_CLASS) != MAD_CLASS_PERFORMANCE)
		return;
	rig->mark = 0;
	sim_plug(rig->sim, PORT("n00003", 1), PORT("leaf04", 1));
	sim_plug(rig->sim, PORT("n00007", 1), PORT("leaf02", 1));
	sim_sweep_now(rig->sim);
}

static void a_host_never_gets_the_lid_of_one_that_took_its_place(void **state)
{
	struct rig *rig = *state;

	rig->before_send = swap_hosts;
	rig_open(rig, "4");
	rig_fetch(rig, DATA_COUNTERS);

	port_id port = rig_port_id(rig, "n00003", 1);
	uint32_t lid = lid_of(rig, "n00003");

	rig->mark = 1;
	rig_fetch(rig, DATA_COUNTERS);
	assert_int_equal(fabric_port(rig->fabric, port)->lid, lid);
	assert_int_equal(fabric_port(rig->fabric, port)->peer, rig_port_id(rig, "leaf04", 1));
}

/* The fabric is far too large for the budget, so only what is watched can be read often. */
static void the_budget_holds_and_watched_ports_come_first(void **state)
{
	struct rig *rig = *state;
	int64_t read_ms = 0;

	rig->options.mads_per_second = 2000;
	rig_open(rig, "24");
	rig_watch(rig, 0);

	int64_t started_ms = clock_ms();
	uint64_t before = sim_stats(rig->sim).mads;
	port_id watched = rig_port_id(rig, "leaf20", 3);

	rig_watch_port(rig, watched);
	for (int i = 0; i < 6; i++) {
		AWAIT(rig, counters_reading(rig->view->counters, watched)->at_ms > read_ms);
		read_ms = counters_reading(rig->view->counters, watched)->at_ms;
	}
	AWAIT(rig, clock_ms() - started_ms > 500);

	uint64_t sent = sim_stats(rig->sim).mads - before;

	assert_in_range(sent, 1, 2 * (clock_ms() - started_ms) + 2000 / 8);
	assert_int_equal(sim_stats(rig->sim).sets, 0);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		TEST(cabling_alone_reads_one_end_of_each_link),
		TEST(counters_are_read_only_around_the_focus),
		TEST(a_path_costs_one_block_a_switch),
		TEST(whole_tables_reach_every_port_and_member),
		TEST(io_units_come_with_their_controllers_and_services),
		TEST(an_opened_node_gets_its_records_and_no_other_does),
		TEST(whole_tables_follow_a_reroute),
		TEST(a_host_never_gets_the_lid_of_one_that_took_its_place),
		TEST(the_budget_holds_and_watched_ports_come_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
