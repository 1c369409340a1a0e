/* Discovery on fabrics that are broken, or that change under it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../support/rig.h"
#include "../support/unit.h"
#include "fabscope/base/clock.h"
#include "fabscope/mad/mad.h"
#include "fabscope/model/ib.h"

/* Tree 4 has 2 spines, 4 leaves and 8 hosts; a leaf's ports 3 and 4 lead up. */
enum { USUAL = DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS, SWEEP_MADS = 80 };

static void assert_no_link_dropped(const struct rig *rig)
{
	assert_int_equal(rig_count_entries(rig, JOURNAL_LINK_DOWN), 0);
	assert_int_equal(rig_count_entries(rig, JOURNAL_NODE_GONE), 0);
	assert_int_equal(rig->fabric->totals.pulled_links, 0);
}

static void the_demos_are_found_as_they_are(void **state)
{
	static const char *const demos[] = { "2", "8", "6,3" };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(demos); i++) {
		struct rig *rig = &(struct rig){ 0 };

		rig_open(rig, demos[i]);
		rig_fetch(rig, DATA_ALL);
		assert_matches(rig);
		assert_false(view_is_incomplete(rig->view));
		assert_int_equal(sim_stats(rig->sim).unanswered, 0);
		rig_close(rig);
	}
}

static void without_a_manager_the_cabling_is_found(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_unconfigure(rig->sim);
	rig_fetch(rig, USUAL | DATA_COUNTERS | DATA_LINEAR | DATA_GROUPS);
	assert_matches(rig);
	assert_null(fabric_master(rig->fabric));
	assert_int_equal(rig_port(rig, "n00005", 1)->state, STATE_INIT);
	assert_int_not_equal(counters_total(rig->view->counters, rig_port_id(rig, "n00005", 1),
					    COUNTER_RCV_ERRORS)
				     .status,
			     COUNTER_KNOWN);
	rig_close(rig);
}

static bool master_is(const struct rig *rig, const char *name)
{
	const struct manager *master = fabric_master(rig->fabric);

	return master && master->port == rig_port_id(rig, name, 1);
}

static bool is_counted(const struct rig *rig, const char *name, unsigned number, uint64_t errors)
{
	struct counter_amount total = counters_total(
		rig->view->counters, rig_port_id(rig, name, number), COUNTER_RCV_ERRORS);

	return total.status == COUNTER_KNOWN && total.amount == errors;
}

static void a_manager_that_starts_late_is_noticed(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_unconfigure(rig->sim);
	sim_set_counter(rig->sim, PORT("leaf03", 2), COUNTER_RCV_ERRORS, 5);
	rig_watch(rig, USUAL | DATA_COUNTERS);
	sim_set_manager(rig->sim, PORT("n00006", 1), MANAGER_MASTER, 1);
	sim_sweep_now(rig->sim);
	AWAIT(rig, rig_matches(rig) && master_is(rig, "n00006") && is_counted(rig, "leaf03", 2, 5));
	assert_no_link_dropped(rig);
	rig_close(rig);
}

static void hand_over(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	(void)mad;
	if (number != rig->mark)
		return;
	sim_remove_manager(rig->sim, PORT("n00001", 1));
	sim_set_manager(rig->sim, PORT("n00008", 1), MANAGER_MASTER, 9);
	sim_reassign_lids(rig->sim, 100, 0);
}

static void a_handover_in_mid_sweep_ends_with_the_new_master(void **state)
{
	struct rig *rig = &(struct rig){ .before_send = hand_over, .mark = SWEEP_MADS / 2 };

	(void)state;
	rig_open(rig, "4");
	sim_set_manager(rig->sim, PORT("n00008", 1), MANAGER_STANDBY, 9);
	rig_watch(rig, USUAL);
	AWAIT(rig, master_is(rig, "n00008") && rig_matches(rig));
	assert_no_link_dropped(rig);
	rig_close(rig);
}

static void counters_stay_with_their_port_when_lids_are_reassigned(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_set_counter(rig->sim, PORT("n00004", 1), COUNTER_RCV_ERRORS, 4000);
	sim_set_counter(rig->sim, PORT("leaf02", 1), COUNTER_RCV_ERRORS, 2000);
	rig_watch(rig, USUAL | DATA_COUNTERS);
	AWAIT(rig, is_counted(rig, "n00004", 1, 4000) && is_counted(rig, "leaf02", 1, 2000));
	rig_watch_port(rig, rig_port_id(rig, "n00003", 1));

	/* Each old LID now belongs to a neighbour. */
	sim_reassign_lids(rig->sim, 2, 0);
	AWAIT(rig, rig_matches(rig));
	sim_reassign_lids(rig->sim, 16, 2);
	AWAIT(rig, rig_matches(rig));
	sim_set_counter(rig->sim, PORT("n00004", 1), COUNTER_RCV_ERRORS, 4001);
	AWAIT(rig, is_counted(rig, "n00004", 1, 4001));
	FOR_EACH_PORT(rig->fabric, id)
		assert_int_equal(
			counters_gained(rig->view->counters, id, COUNTER_RCV_ERRORS).amount,
			id == rig_port_id(rig, "n00004", 1));
	assert_int_equal(rig_count_entries(rig, JOURNAL_COUNTERS_CLEARED), 0);
	assert_no_link_dropped(rig);
	rig_close(rig);
}

static void reassign_before_a_reading(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	(void)number;
	if (!rig->mark || bits_get(mad, MAD_CLASS) != MAD_CLASS_PERFORMANCE)
		return;
	rig->mark = 0;
	sim_reassign_lids(rig->sim, 2, 0);
}

static void a_reading_from_a_lid_that_has_just_moved_is_taken_again(void **state)
{
	struct rig *rig = &(struct rig){ .before_send = reassign_before_a_reading };

	(void)state;
	rig_open(rig, "4");
	sim_set_counter(rig->sim, PORT("leaf02", 1), COUNTER_RCV_ERRORS, 2000);
	rig_fetch(rig, DATA_COUNTERS);
	rig->mark = 1;
	rig_fetch(rig, DATA_COUNTERS);
	FOR_EACH_PORT(rig->fabric, id) {
		struct counter_amount gained =
			counters_gained(rig->view->counters, id, COUNTER_RCV_ERRORS);

		assert_true(gained.status == COUNTER_KNOWN ||
			    !fabric_port(rig->fabric, id)->number);
		assert_int_equal(gained.amount, 0);
	}
	rig_close(rig);
}

static void read_whole_despite(struct sim_faults faults)
{
	for (uint64_t seed = 1; seed <= 3; seed++) {
		struct rig *rig = &(struct rig){ 0 };

		rig_open(rig, "4");
		sim_seed(rig->sim, seed);
		sim_set_faults(rig->sim, NO_NODE, faults);
		sim_set_counter(rig->sim, PORT("leaf04", 3), COUNTER_RCV_ERRORS, 4200);
		rig_fetch(rig, USUAL | DATA_COUNTERS | DATA_LINEAR);
		assert_matches(rig);
		assert_false(view_is_incomplete(rig->view));
		assert_true(is_counted(rig, "leaf04", 3, 4200));
		assert_true(is_counted(rig, "leaf04", 4, 0));
		rig_close(rig);
	}
}

static void lost_packets_are_sent_again(void **state)
{
	(void)state;
	read_whole_despite((struct sim_faults){ .lost = 30 });
}

static void busy_agents_are_asked_again(void **state)
{
	(void)state;
	read_whole_despite((struct sim_faults){ .busy = 30 });
}

static void late_and_duplicate_replies_change_nothing(void **state)
{
	(void)state;
	read_whole_despite((struct sim_faults){ .late = 20, .duplicated = 50 });
}

static void short_and_misaddressed_replies_are_ignored(void **state)
{
	(void)state;
	read_whole_despite((struct sim_faults){ .cut = 15, .misaddressed = 15 });
}

static void garbage_from_one_switch_passes(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_set_faults(rig->sim, NODE("leaf03"), (struct sim_faults){ .garbled = 40 });
	rig_watch(rig, DATA_ALL);
	rig_await_sweep(rig);
	sim_set_faults(rig->sim, NO_NODE, (struct sim_faults){ 0 });
	AWAIT(rig, rig_matches(rig));
	rig_close(rig);
}

static void a_lost_packet_never_makes_a_link_look_down(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	rig_watch(rig, USUAL | DATA_COUNTERS);
	sim_set_faults(rig->sim, NO_NODE, (struct sim_faults){ .lost = 30 });
	rig_await_sweep(rig);
	sim_set_faults(rig->sim, NO_NODE, (struct sim_faults){ .lost = 85 });
	AWAIT(rig, sim_stats(rig->sim).unanswered > 1000);
	sim_set_faults(rig->sim, NO_NODE, (struct sim_faults){ 0 });
	AWAIT(rig, rig_matches(rig));
	assert_no_link_dropped(rig);
	rig_close(rig);
}

static void a_mute_host_leaves_only_its_port_unknown(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_mute(rig->sim, NODE("n00005"), true);
	rig_fetch(rig, USUAL | DATA_COUNTERS);
	assert_true(rig_port(rig, "leaf03", 1)->mute_peer);
	assert_int_equal(rig_port(rig, "leaf03", 1)->state, STATE_ACTIVE);
	assert_true(is_counted(rig, "leaf03", 1, 0));
	assert_int_equal(rig->fabric->totals.mute_ports, 1);
	assert_int_equal(rig->fabric->totals.adapters, 7);
	assert_int_equal(rig->fabric->totals.links, 15);
	assert_true(view_is_incomplete(rig->view));
	rig_close(rig);
}

static void a_mute_switch_hides_only_what_lies_behind_it(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_mute(rig->sim, NODE("spine01"), true);
	sim_mute(rig->sim, NODE("leaf04"), true);
	rig_fetch(rig, USUAL);
	assert_true(rig_port(rig, "leaf03", 3)->mute_peer);
	assert_true(rig_port(rig, "spine02", 4)->mute_peer);
	assert_int_equal(rig->fabric->totals.mute_ports, 4);
	assert_int_equal(rig->fabric->totals.adapters, 6);
	assert_int_equal(rig->fabric->totals.switches, 4);
	rig_close(rig);
}

/* The timeout outlasts the test, so whatever is found did not wait for it. */
static void a_dead_agent_stalls_nothing_else(void **state)
{
	struct rig *rig = &(struct rig){ .options.timeout_ms = 600000 };
	struct error err;

	(void)state;
	rig_open(rig, "8");
	sim_mute(rig->sim, NODE("n00002"), true);
	assert_int_equal(discover_start(rig->discovery, &err), 0);
	AWAIT(rig, rig->fabric->totals.adapters == 31 && rig->fabric->totals.links == 63);
	rig_close(rig);
}

static void a_switch_that_falls_silent_is_stale_and_not_gone(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	rig_watch(rig, USUAL | DATA_COUNTERS);
	AWAIT(rig, is_counted(rig, "leaf03", 1, 0));
	sim_mute(rig->sim, NODE("leaf03"), true);
	AWAIT(rig, rig_node(rig, "leaf03")->silent_since_ms);
	assert_true(rig_node(rig, "leaf03")->silent_since_ms <= clock_ms());
	assert_true(view_is_incomplete(rig->view));
	AWAIT(rig,
	      counters_total(rig->view->counters, rig_port_id(rig, "leaf03", 1), COUNTER_RCV_ERRORS)
			      .status == COUNTER_UNANSWERED);

	sim_mute(rig->sim, NODE("leaf03"), false);
	AWAIT(rig, rig_matches(rig) && is_counted(rig, "leaf03", 1, 0) &&
			   !view_is_incomplete(rig->view));
	assert_no_link_dropped(rig);
	rig_close(rig);
}

static void routes_go_around_a_spine_that_falls_silent(void **state)
{
	(void)state;
	for (int spine = 0; spine < 2; spine++) {
		struct rig *rig = &(struct rig){ 0 };

		rig_open(rig, "4");
		rig_watch(rig, USUAL);
		sim_mute(rig->sim, NODE(spine ? "spine02" : "spine01"), true);
		sim_pull(rig->sim, PORT("leaf04", 2));
		AWAIT(rig, rig_port(rig, "leaf04", 2)->state == STATE_DOWN &&
				   rig->fabric->totals.silent_nodes == 1);
		assert_true(rig_node(rig, spine ? "spine02" : "spine01")->silent_since_ms);
		assert_int_equal(rig_count_entries(rig, JOURNAL_LINK_DOWN), 1);
		rig_close(rig);
	}
}

static uint64_t true_guid(struct rig *rig, const char *name)
{
	const struct view *truth = sim_truth(rig->sim);
	uint64_t guid = fabric_node(truth->fabric, NODE(name))->guid;

	view_release(truth);
	return guid;
}

static void hosts_with_one_guid_show_in_both_places(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	rig_add_host(rig, "clone", true_guid(rig, "n00003"), PORT("leaf04", 2));
	sim_sweep_now(rig->sim);
	rig_watch(rig, USUAL);
	assert_matches(rig);
	assert_int_equal(rig_node(rig, "clone")->guid, rig_node(rig, "n00003")->guid);
	rig_await_sweep(rig);
	assert_matches(rig);
	assert_no_link_dropped(rig);
	rig_close(rig);
}

static void switches_with_one_guid_show_in_both_places(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	/* The GUID of leaf02, and cabled as that is. */
	sim_add_node(rig->sim, NODE_SWITCH, true_guid(rig, "leaf02"), 4, rig_usual_rate(), "clone");
	sim_plug(rig->sim, PORT("clone", 3), PORT("spine01", 4));
	sim_plug(rig->sim, PORT("clone", 4), PORT("spine02", 4));
	sim_plug(rig->sim, PORT("clone", 1), PORT("n00007", 1));
	sim_sweep_now(rig->sim);
	rig_fetch(rig, USUAL);
	assert_matches(rig);
	assert_int_equal(rig_node(rig, "clone")->guid, rig_node(rig, "leaf02")->guid);
	rig_close(rig);
}

static void a_host_that_moves_is_no_duplicate(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	rig_watch(rig, USUAL);
	port_id id = rig_port_id(rig, "n00003", 1);

	sim_plug(rig->sim, PORT("n00003", 1), PORT("leaf04", 1));
	sim_plug(rig->sim, PORT("n00007", 1), PORT("leaf02", 1));
	sim_sweep_now(rig->sim);
	AWAIT(rig, rig_matches(rig));
	assert_int_equal(rig_port_id(rig, "n00003", 1), id);
	assert_int_equal(rig->fabric->node_count, 14);
	rig_close(rig);
}

static void swap_cables(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	(void)mad;
	if (number != rig->mark)
		return;
	sim_plug(rig->sim, PORT("spine01", 2), PORT("leaf03", 3));
	sim_plug(rig->sim, PORT("spine01", 3), PORT("leaf02", 3));
	sim_plug(rig->sim, PORT("leaf01", 2), PORT("n00008", 1));
	sim_plug(rig->sim, PORT("leaf04", 2), PORT("n00002", 1));
	sim_sweep_now(rig->sim);
}

static void cables_moved_in_mid_sweep_are_followed(void **state)
{
	struct rig rigs[SWEEP_MADS / 5] = { 0 };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(rigs); i++) {
		rigs[i] = (struct rig){ .before_send = swap_cables, .mark = 5 * (i + 1) };
		rig_open(&rigs[i], "4");
		rig_watch(&rigs[i], USUAL);
	}
	for (struct rig *rig = rigs; rig < rigs + COUNT_OF(rigs); rig++) {
		AWAIT(rig, sim_stats(rig->sim).mads > rig->mark && rig_matches(rig));
		rig_close(rig);
	}
}

static void a_switch_may_be_cabled_to_itself(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_plug(rig->sim, PORT("leaf02", 1), PORT("leaf02", 2));
	sim_sweep_now(rig->sim);
	rig_watch(rig, USUAL | DATA_LINEAR);
	assert_matches(rig);
	assert_int_equal(rig_port(rig, "leaf02", 1)->peer, rig_port_id(rig, "leaf02", 2));
	sim_pull(rig->sim, PORT("leaf02", 2));
	AWAIT(rig, rig_matches(rig));
	rig_close(rig);
}

static void a_chain_is_followed_for_63_hops(void **state)
{
	struct rig *rig = &(struct rig){ 0 };
	char name[16];

	(void)state;
	rig_open(rig, "2");
	port_id last = PORT("leaf02", 1);

	/* leaf02 is three hops away. */
	for (unsigned hops = 4; hops <= 70; hops++) {
		snprintf(name, sizeof(name), "hop%u", hops);
		rig_add_switch(rig, name, 2);
		sim_plug(rig->sim, last, PORT(name, 1));
		last = PORT(name, 2);
	}
	sim_sweep_now(rig->sim);
	rig_fetch(rig, USUAL);
	assert_int_equal(rig->fabric->totals.switches, 63);
	assert_int_equal(rig_port(rig, "hop63", 2)->state, STATE_ACTIVE);
	assert_true(rig_port(rig, "hop63", 2)->mute_peer);
	assert_true(view_is_incomplete(rig->view));
	assert_int_equal(sim_stats(rig->sim).unanswered, 0);
	rig_close(rig);
}

static void our_own_port_goes_down_and_comes_back(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	rig_watch(rig, USUAL | DATA_COUNTERS);
	sim_pull(rig->sim, PORT("n00001", 1));
	AWAIT(rig, rig->view->status.phase == PHASE_STALLED);
	assert_contains(rig->view->status.problem, "down");
	assert_int_equal(rig->fabric->totals.adapters, 8);
	assert_int_equal(rig_port(rig, "leaf04", 1)->state, STATE_ACTIVE);

	sim_pull(rig->sim, PORT("leaf04", 1));
	sim_plug(rig->sim, PORT("n00001", 1), PORT("leaf02", 2));
	sim_sweep_now(rig->sim);
	AWAIT(rig, rig->view->status.phase == PHASE_WATCHING && rig_matches(rig));
	assert_string_equal(rig->view->status.problem, "");
	rig_close(rig);
}

static void the_local_port_may_be_a_switch(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_attach(rig->sim, PORT("spine02", 0));
	rig_watch(rig, USUAL | DATA_COUNTERS);
	assert_matches(rig);
	AWAIT(rig, is_counted(rig, "spine02", 1, 0) && is_counted(rig, "n00008", 1, 0));
	sim_pull(rig->sim, PORT("spine02", 3));
	AWAIT(rig, rig_matches(rig));
	rig_close(rig);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_demos_are_found_as_they_are),
		cmocka_unit_test(without_a_manager_the_cabling_is_found),
		cmocka_unit_test(a_manager_that_starts_late_is_noticed),
		cmocka_unit_test(a_handover_in_mid_sweep_ends_with_the_new_master),
		cmocka_unit_test(counters_stay_with_their_port_when_lids_are_reassigned),
		cmocka_unit_test(a_reading_from_a_lid_that_has_just_moved_is_taken_again),
		cmocka_unit_test(lost_packets_are_sent_again),
		cmocka_unit_test(busy_agents_are_asked_again),
		cmocka_unit_test(late_and_duplicate_replies_change_nothing),
		cmocka_unit_test(short_and_misaddressed_replies_are_ignored),
		cmocka_unit_test(garbage_from_one_switch_passes),
		cmocka_unit_test(a_lost_packet_never_makes_a_link_look_down),
		cmocka_unit_test(a_mute_host_leaves_only_its_port_unknown),
		cmocka_unit_test(a_mute_switch_hides_only_what_lies_behind_it),
		cmocka_unit_test(a_dead_agent_stalls_nothing_else),
		cmocka_unit_test(a_switch_that_falls_silent_is_stale_and_not_gone),
		cmocka_unit_test(routes_go_around_a_spine_that_falls_silent),
		cmocka_unit_test(hosts_with_one_guid_show_in_both_places),
		cmocka_unit_test(switches_with_one_guid_show_in_both_places),
		cmocka_unit_test(a_host_that_moves_is_no_duplicate),
		cmocka_unit_test(cables_moved_in_mid_sweep_are_followed),
		cmocka_unit_test(a_switch_may_be_cabled_to_itself),
		cmocka_unit_test(a_chain_is_followed_for_63_hops),
		cmocka_unit_test(our_own_port_goes_down_and_comes_back),
		cmocka_unit_test(the_local_port_may_be_a_switch),
	};

	cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);

	int failed = cmocka_run_group_tests_name("InfiniBand", tests, NULL, NULL);

	rig_dialect = DIALECT_OPA;
	return failed + cmocka_run_group_tests_name("Omni-Path", tests, NULL, NULL);
}
