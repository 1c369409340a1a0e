/* What is particular to discovery on Omni-Path: batches, polling, the full key and wide switches.
 */
#include "../support/rig.h"
#include "../support/unit.h"
#include "fabscope/mad/opa_wire.h"
#include "fabscope/model/sa_records.h"

/* Counts the requests for the attribute in rig->mark's high half. */
static void count_attribute(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	(void)number;
	rig->mark += bits_get(mad, MAD_ATTRIBUTE) == rig->mark >> 32;
}

static void assert_same_node(const struct rig *a, const struct rig *b, const char *name)
{
	const struct node *one = rig_node(a, name), *other = rig_node(b, name);

	for (enum table_kind kind = 0; kind < TABLE_KIND_COUNT; kind++)
		assert_same_bytes(tables_get(a->view->tables, rig_port(a, name, 0)->node, kind),
				  tables_get(b->view->tables, rig_port(b, name, 0)->node, kind));
	for (unsigned number = 0; number <= one->port_count; number++) {
		port_id here = node_port(one, number), there = node_port(other, number);

		for (enum port_record kind = PORT_INFO + 1; kind < PORT_RECORD_COUNT; kind++)
			assert_same_bytes(fabric_port_record(a->fabric, here, kind),
					  fabric_port_record(b->fabric, there, kind));
		assert_int_equal(
			counters_total(a->view->counters, here, COUNTER_RCV_ERRORS).amount,
			counters_total(b->view->counters, there, COUNTER_RCV_ERRORS).amount);
	}
}

static void an_agent_that_refuses_batches_tells_the_same(void **state)
{
	struct rig rigs[2] = { 0 };

	(void)state;
	for (struct rig *rig = rigs; rig < rigs + 2; rig++) {
		rig_open(rig, "opa,12");
		sim_set_quirks(rig->sim, NODE("leaf02"), rig == rigs ? 0 : QUIRK_NO_BATCHES);
		sim_set_counter(rig->sim, PORT("leaf02", 9), COUNTER_RCV_ERRORS, 5);
		rig_fetch(rig, DATA_ALL);
		assert_matches(rig);
		assert_false(view_is_incomplete(rig->view));
		assert_int_equal(counters_total(rig->view->counters, rig_port_id(rig, "leaf02", 9),
						COUNTER_RCV_ERRORS)
					 .amount,
				 5);
		assert_non_null(fabric_port_record(rig->fabric, rig_port_id(rig, "leaf02", 9),
						   PORT_CABLE_MONITORS)
					.data);
	}
	assert_same_node(&rigs[0], &rigs[1], "leaf02");
	assert_true(sim_stats(rigs[1].sim).mads > sim_stats(rigs[0].sim).mads + 100);
	rig_close(&rigs[0]);
	rig_close(&rigs[1]);
}

static void each_node_is_asked_who_it_is_once(void **state)
{
	enum { HOSTS = 72, SWITCHES = 18, DIALECT_PROBE = 1 };
	struct rig *rig = &(struct rig){ .before_send = count_attribute,
					 .mark = (uint64_t)OPA_ATTR_NODE_INFO << 32,
					 .options.timeout_ms = 10000 };

	(void)state;
	rig_open(rig, "opa,12");
	rig_fetch(rig, 0);
	assert_int_equal((uint32_t)rig->mark, HOSTS + SWITCHES + DIALECT_PROBE);
	assert_in_range(sim_stats(rig->sim).peak_at_agent, 1, 2);
	rig_close(rig);
}

static void errors_are_asked_for_only_where_there_are_some(void **state)
{
	struct rig *rig = &(struct rig){ .before_send = count_attribute,
					 .mark = (uint64_t)OPA_PMA_ERROR_COUNTERS << 32,
					 .options.timeout_ms = 10000 };

	(void)state;
	rig_open(rig, "opa,12");
	sim_set_counter(rig->sim, PORT("spine03", 4), COUNTER_UNCORRECTABLE, 1000);
	rig_fetch(rig, DATA_COUNTERS);
	assert_int_equal((uint32_t)rig->mark, 1);
	assert_int_equal(counters_total(rig->view->counters, rig_port_id(rig, "spine03", 4),
					COUNTER_UNCORRECTABLE)
				 .status,
			 COUNTER_SATURATED);
	rig_close(rig);
}

static void ports_above_64_are_in_every_mask(void **state)
{
	struct rig *rig = &(struct rig){ 0 };
	const struct port_mask *groups;

	(void)state;
	rig_open(rig, "opa,4");

	node_id wide = rig_add_switch(rig, "wide", 200);

	sim_plug(rig->sim, PORT("leaf04", 3), rig_true_port(rig, wide, 64));
	sim_plug(rig->sim, PORT("leaf04", 4), rig_true_port(rig, wide, 129));
	sim_plug(rig->sim, PORT("spine01", 4), rig_true_port(rig, wide, 200));
	sim_set_counter(rig->sim, PORT("wide", 200), COUNTER_LOCAL_INTEGRITY, 7);
	sim_sweep_now(rig->sim);
	rig_fetch(rig, DATA_COUNTERS | DATA_ROUTES);
	assert_matches(rig);
	assert_int_equal(counters_total(rig->view->counters, rig_port_id(rig, "wide", 200),
					COUNTER_LOCAL_INTEGRITY)
				 .amount,
			 7);

	const struct view *truth = sim_truth(rig->sim);

	for (enum table_kind kind = TABLE_MULTICAST; kind < TABLE_KIND_COUNT; kind++)
		assert_same_bytes(
			tables_get(rig->view->tables, rig_port(rig, "wide", 0)->node, kind),
			tables_get(truth->tables, wide, kind));
	groups = tables_get(truth->tables, wide, TABLE_PORT_GROUPS).data;
	assert_non_null(groups);
	assert_true(port_mask_has(&groups[0], 200) || port_mask_has(&groups[0], 129));
	view_release(truth);
	rig_close(rig);
}

static void polling_sees_a_lane_go(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "opa");
	rig_watch(rig, 0);
	assert_int_equal(rig_port(rig, "leaf03", 28)->lanes_in, 4);
	sim_skip_time(rig->sim, 46000);
	AWAIT(rig, rig_port(rig, "leaf03", 28)->lanes_in == 3 &&
			   rig_port(rig, "spine02", 7)->lanes_out == 3);
	assert_int_equal(rig_count_entries(rig, JOURNAL_LINK_RATE), 1);
	assert_int_equal(sim_stats(rig->sim).sets, 0);
	rig_close(rig);
}

static void the_fabric_appears_once_the_full_key_is_granted(void **state)
{
	struct rig *rig = &(struct rig){ .options.timeout_ms = 10000 };

	(void)state;
	rig_open(rig, "opa,4");
	sim_limit_membership(rig->sim, true);
	rig_watch(rig, DATA_ALL);
	AWAIT(rig, strstr(rig->view->status.problem, "P_Key"));
	assert_int_equal(sim_stats(rig->sim).unanswered, 0);
	sim_limit_membership(rig->sim, false);
	AWAIT(rig, rig_matches(rig) && !*rig->view->status.problem);
	rig_close(rig);
}

static void an_agent_without_counters_is_not_silent(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "opa,8");
	sim_set_quirks(rig->sim, NODE("leaf02"), QUIRK_NO_COUNTERS);
	rig_fetch(rig, DATA_COUNTERS);
	assert_int_equal(counters_total(rig->view->counters, rig_port_id(rig, "leaf02", 3),
					COUNTER_RCV_ERRORS)
				 .status,
			 COUNTER_UNSUPPORTED);
	rig_close(rig);
}

static struct counter_amount integrity_errors(const struct rig *rig, const char *name,
					      unsigned number)
{
	return counters_total(rig->view->counters, rig_port_id(rig, name, number),
			      COUNTER_LOCAL_INTEGRITY);
}

static void a_link_that_comes_up_is_not_someone_clearing_counters(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "opa,4");
	sim_set_counter(rig->sim, PORT("leaf02", 1), COUNTER_LOCAL_INTEGRITY, 900);
	rig_watch(rig, DATA_COUNTERS);
	AWAIT(rig, integrity_errors(rig, "leaf02", 1).amount == 900);
	sim_plug(rig->sim, PORT("leaf02", 1), PORT("n00003", 1));
	AWAIT(rig, integrity_errors(rig, "leaf02", 1).amount == 0);
	assert_int_equal(rig_count_entries(rig, JOURNAL_COUNTERS_CLEARED), 0);
	rig_close(rig);
}

static void only_the_chosen_ports_and_counters_are_cleared(void **state)
{
	static const struct {
		const char *name;
		unsigned number;
	} ends[] = { { "leaf02", 1 }, { "leaf02", 4 }, { "n00003", 1 }, { "leaf02", 2 } };
	struct rig *rig = &(struct rig){ 0 };
	port_id ports[COUNT_OF(ends)];
	struct error err;

	(void)state;
	rig_open(rig, "opa,4");
	rig_fetch(rig, DATA_COUNTERS);
	for (size_t i = 0; i < COUNT_OF(ends); i++) {
		ports[i] = rig_port_id(rig, ends[i].name, ends[i].number);
		sim_set_counter(rig->sim, PORT(ends[i].name, ends[i].number),
				COUNTER_LOCAL_INTEGRITY, 9);
	}
	assert_int_equal(discover_clear_counters(rig->discovery, ports, 3,
						 COUNTER_BIT(COUNTER_LOCAL_INTEGRITY), &err),
			 0);
	rig_fetch(rig, DATA_COUNTERS);
	for (size_t i = 0; i < COUNT_OF(ends); i++) {
		assert_int_equal(integrity_errors(rig, ends[i].name, ends[i].number).amount,
				 i < 3 ? 0 : 9);
		assert_true(
			counters_total(rig->view->counters, ports[i], COUNTER_XMIT_DATA).amount >
			10000000000);
	}
	rig_close(rig);
}

static void a_group_is_listed_even_if_its_members_are_secret(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "opa,4");
	sim_set_sa_key(rig->sim, 0x5a);
	rig_fetch(rig, DATA_GROUPS);

	struct bytes members = fabric_record(rig->fabric, FABRIC_GROUP_MEMBERS);

	assert_non_null(members.data);
	assert_int_equal(members.size, MCMEMBER_SIZE);
	assert_int_equal(bits_get(members.data, MCMEMBER_PORT_GUID), 0);
	rig_close(rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_agent_that_refuses_batches_tells_the_same),
		cmocka_unit_test(each_node_is_asked_who_it_is_once),
		cmocka_unit_test(errors_are_asked_for_only_where_there_are_some),
		cmocka_unit_test(ports_above_64_are_in_every_mask),
		cmocka_unit_test(polling_sees_a_lane_go),
		cmocka_unit_test(the_fabric_appears_once_the_full_key_is_granted),
		cmocka_unit_test(a_link_that_comes_up_is_not_someone_clearing_counters),
		cmocka_unit_test(only_the_chosen_ports_and_counters_are_cleared),
		cmocka_unit_test(a_group_is_listed_even_if_its_members_are_secret),
		cmocka_unit_test(an_agent_without_counters_is_not_silent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
