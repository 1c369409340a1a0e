/* What is found wrong with a fabric, in which order, and the verdict on a watched cable. */
#include <stdlib.h>

#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/analysis/health.h"
#include "fabscope/analysis/watch.h"
#include "fabscope/base/out.h"

static const int64_t start_ms = INT64_C(1700000000000);

static int set_up(void **state)
{
	struct dataset *dataset = *state = xmalloc(sizeof(*dataset));

	dataset_init(dataset, DIALECT_IB);
	build_tree(dataset->fabric, 2, 2, 6);
	dataset->status.live = true;
	return 0;
}

static int tear_down(void **state)
{
	dataset_free(*state);
	free(*state);
	return 0;
}

static port_id leaf_port(const struct dataset *dataset, unsigned number)
{
	return built_port(dataset->fabric, "leaf1", number);
}

static void read_port(struct dataset *dataset, port_id port, int second, enum counter counter,
		      uint64_t value)
{
	struct reading reading = { .at_ms = start_ms + second * 1000,
				   .present = COUNTER_BIT(COUNTER_SYMBOL_ERRORS) |
					      COUNTER_BIT(counter),
				   .saturated = value == UINT16_MAX ? COUNTER_BIT(counter) : 0 };

	reading.values[counter] = value;
	counters_record(dataset->counters, port, &reading, true);
}

static void set_rate(struct dataset *dataset, port_id port, uint8_t width, enum speed speed)
{
	port_id peer = fabric_port(dataset->fabric, port)->peer;

	fabric_edit_port(dataset->fabric, port)->rate = (struct rate){ width, speed, 0 };
	fabric_edit_port(dataset->fabric, peer)->rate = (struct rate){ width, speed, 0 };
}

/* Each finding as "KIND:PORT ", in order. */
static void assert_findings(struct dataset *dataset, const char *expected)
{
	struct thresholds thresholds = thresholds_default(DIALECT_IB);
	struct query query = { .view = view_of(dataset), .thresholds = &thresholds };
	struct error err;
	struct sheet *sheet = sheet_build(&health_sheet, &query, &err);
	struct out out = { 0 };
	struct row row;

	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		out_printf(&out, "%s:%u ", field_value(sheet_field(sheet, "kind"), &row).text,
			   (unsigned)field_value(sheet_field(sheet, "port"), &row).uint);
	}
	char *found = out_take(&out);

	assert_string_equal(found, expected);
	free(found);
	sheet_free(sheet);
	view_release(query.view);
}

static void a_sound_fabric_has_no_findings(void **state)
{
	assert_findings(*state, "");
}

static void a_few_new_errors_rank_above_many_old_ones_and_congestion(void **state)
{
	struct dataset *dataset = *state;

	for (int second = 0; second < 2; second++) {
		read_port(dataset, leaf_port(dataset, 1), second, COUNTER_XMIT_WAIT,
			  900000000 << second);
		read_port(dataset, leaf_port(dataset, 2), second, COUNTER_SYMBOL_ERRORS,
			  UINT16_MAX);
		read_port(dataset, leaf_port(dataset, 3), second, COUNTER_SYMBOL_ERRORS, 60000);
		read_port(dataset, leaf_port(dataset, 4), second, COUNTER_SYMBOL_ERRORS,
			  2 * second);
		read_port(dataset, leaf_port(dataset, 5), second, COUNTER_SYMBOL_ERRORS, 7);
	}
	assert_findings(dataset, "errors-growing:4 over-threshold:3 saturated:2 congestion:1 ");
}

static void what_holds_for_most_links_is_one_finding(void **state)
{
	struct dataset *dataset = *state;

	FOR_EACH_PORT(dataset->fabric, port)
		if (fabric_port(dataset->fabric, port)->peer != NO_PORT)
			read_port(dataset, port, 0, COUNTER_SYMBOL_ERRORS,
				  port == leaf_port(dataset, 2) ? 900 : 500);
	assert_findings(dataset, "over-threshold:2 ");
}

static void a_link_is_judged_by_its_siblings_but_a_split_is_no_fault(void **state)
{
	struct dataset *dataset = *state;

	for (unsigned number = 1; number <= 6; number++)
		set_rate(dataset, leaf_port(dataset, number), 4, SPEED_HDR);
	FOR_EACH_PORT(dataset->fabric, port)
		fabric_edit_port(dataset->fabric, port)->enabled =
			fabric_edit_port(dataset->fabric, port)->supported = (struct rate_set){ 0 };
	set_rate(dataset, leaf_port(dataset, 1), 1, SPEED_HDR);
	set_rate(dataset, leaf_port(dataset, 2), 2, SPEED_HDR);
	set_rate(dataset, leaf_port(dataset, 3), 4, SPEED_QDR);
	assert_findings(dataset, "narrow:1 slow:3 ");
}

static void managers_and_addresses_are_checked(void **state)
{
	struct dataset *dataset = *state;
	struct fabric *fabric = dataset->fabric;
	port_id first = built_port(fabric, "n1 mlx5_0", 1),
		second = built_port(fabric, "n2 mlx5_0", 1);
	struct manager masters[] = { { .port = first, .state = MANAGER_MASTER },
				     { .port = second, .state = MANAGER_MASTER } };

	fabric->has |= DATA_MANAGERS;
	assert_findings(dataset, "no-sm:0 ");
	fabric_set_record(fabric, FABRIC_MANAGERS, masters, sizeof(masters));
	assert_findings(dataset, "several-masters:1 ");
	fabric_set_record(fabric, FABRIC_MANAGERS, masters, sizeof(masters[0]));
	fabric_edit_port(fabric, second)->lid = fabric_port(fabric, first)->lid;
	fabric_describe_node(fabric, fabric_port(fabric, second)->node, "n1 mlx5_0");
	assert_findings(dataset, "duplicate-lid:1 duplicate-name:0 ");
}

static void a_link_that_is_not_active_is_not_blamed_for_its_counters(void **state)
{
	struct dataset *dataset = *state;
	port_id port = leaf_port(dataset, 1);

	counters_record(dataset->counters, port, &(struct reading){ .unanswered = true }, true);
	assert_findings(dataset, "no-counters:1 ");
	fabric_edit_port(dataset->fabric, port)->state = STATE_INIT;
	assert_findings(dataset, "not-active:1 ");
}

static void set_gone(struct fabric *fabric, node_id id)
{
	fabric_edit_node(fabric, id)->gone = true;
	FOR_EACH_PORT_OF(fabric_node(fabric, id), port)
		if (fabric_port(fabric, port)->peer != NO_PORT)
			fabric_disconnect(fabric, port);
}

static node_id host_on(const struct dataset *dataset, unsigned number)
{
	return fabric_port(dataset->fabric,
			   fabric_far_end(dataset->fabric, leaf_port(dataset, number)))
		->node;
}

static void a_lost_switch_is_one_finding(void **state)
{
	struct dataset *dataset = *state;

	for (unsigned number = 1; number <= 6; number++)
		set_gone(dataset->fabric, host_on(dataset, number));
	set_gone(dataset->fabric, fabric_port(dataset->fabric, leaf_port(dataset, 1))->node);
	assert_findings(dataset, "switch-gone:0 ");
}

static void a_restarted_switch_is_one_finding(void **state)
{
	struct dataset *dataset = *state;

	for (unsigned number = 1; number <= 6; number++) {
		struct port *port = fabric_edit_port(dataset->fabric, leaf_port(dataset, number));

		port->drops = 1;
		port->changed_ms = dataset->counters->baseline_ms + 1;
		if (number == 2)
			assert_findings(dataset, "link-bounced:1 link-bounced:2 ");
	}
	assert_findings(dataset, "switch-bounced:0 ");
}

static void a_host_that_lost_its_port_to_another_is_found(void **state)
{
	struct dataset *dataset = *state;
	port_id moved = fabric_port(dataset->fabric, leaf_port(dataset, 1))->peer;

	set_gone(dataset->fabric, host_on(dataset, 2));
	assert_findings(dataset, "link-down:2 ");
	fabric_connect(dataset->fabric, leaf_port(dataset, 2), moved);
	assert_findings(dataset, "displaced:0 ");
}

static void a_mute_switch_answers_for_its_hosts(void **state)
{
	struct dataset *dataset = *state;
	node_id leaf = fabric_port(dataset->fabric, leaf_port(dataset, 1))->node;

	fabric_edit_node(dataset->fabric, host_on(dataset, 1))->silent_since_ms = start_ms;
	fabric_edit_node(dataset->fabric, host_on(dataset, 2))->silent_since_ms = start_ms;
	assert_findings(dataset, "no-answer:0 no-answer:0 ");
	fabric_edit_node(dataset->fabric, leaf)->silent_since_ms = start_ms;
	assert_findings(dataset, "no-answer:0 ");
}

static void an_uplink_that_was_never_seen_is_missed(void **state)
{
	struct dataset dataset;

	(void)state;
	dataset_init(&dataset, DIALECT_IB);
	build_tree(dataset.fabric, 4, 4, 2);
	assert_findings(&dataset, "");

	port_id uplink = leaf_port(&dataset, 3), far = fabric_port(dataset.fabric, uplink)->peer;

	fabric_disconnect(dataset.fabric, uplink);
	assert_findings(&dataset, "link-down:1 ");
	fabric_edit_port(dataset.fabric, uplink)->last_peer = NO_PORT;
	fabric_edit_port(dataset.fabric, far)->last_peer = NO_PORT;
	assert_findings(&dataset, "few-uplinks:0 ");
	dataset_free(&dataset);
}

static void nothing_is_blamed_on_a_fabric_that_we_cannot_reach(void **state)
{
	struct dataset *dataset = *state;

	dataset->fabric->has |= DATA_MANAGERS;
	FOR_EACH_NODE(dataset->fabric, id)
		fabric_edit_node(dataset->fabric, id)->silent_since_ms = start_ms;
	dataset->status.phase = PHASE_STALLED;
	assert_findings(dataset, "cut-off:0 ");
}

static void assert_verdict(struct watch *watch, struct dataset *dataset, int second,
			   enum verdict verdict, const char *words)
{
	const struct view *view = view_of(dataset);
	char text[256];

	watch_update(watch, view, start_ms + second * 1000);
	assert_string_equal(verdict_word(watch->verdict), verdict_word(verdict));
	assert_contains(watch_explain(watch, view, start_ms + second * 1000, text, sizeof(text)),
			words);
	view_release(view);
}

static void read_cable(struct dataset *dataset, port_id port, int second, uint64_t errors)
{
	read_port(dataset, port, second, COUNTER_SYMBOL_ERRORS, errors);
	read_port(dataset, fabric_port(dataset->fabric, port)->peer, second, COUNTER_SYMBOL_ERRORS,
		  0);
}

static void a_watch_follows_a_cable_through_a_reseat(void **state)
{
	struct dataset *dataset = *state;
	port_id port = leaf_port(dataset, 1), host = fabric_port(dataset->fabric, port)->peer;
	const struct view *view = view_of(dataset);
	struct watch watch;

	watch_begin(&watch, view, host, start_ms);
	view_release(view);
	assert_verdict(&watch, dataset, 0, VERDICT_WAIT, "4x EDR");
	read_cable(dataset, port, 0, 100);
	read_cable(dataset, port, 1, 142);
	assert_verdict(&watch, dataset, 1, VERDICT_ERRORS, "+42");
	read_cable(dataset, port, 31, 142);
	assert_verdict(&watch, dataset, 31, VERDICT_CLEAN, "for 30 s");
	fabric_disconnect(dataset->fabric, port);
	fabric_edit_port(dataset->fabric, port)->changed_ms = start_ms + 32000;
	assert_verdict(&watch, dataset, 40, VERDICT_DOWN, "for 8 s, was 4x EDR");
	assert_int_equal(watch.ends[1], host);
	fabric_connect(dataset->fabric, port, host);
	set_rate(dataset, port, 1, SPEED_EDR);
	assert_verdict(&watch, dataset, 41, VERDICT_NARROW, "at 1x EDR, should be 4x EDR");
	set_rate(dataset, port, 4, SPEED_FDR);
	assert_verdict(&watch, dataset, 42, VERDICT_SLOW, "at 4x FDR");
	fabric_connect(dataset->fabric, leaf_port(dataset, 2), host);
	assert_verdict(&watch, dataset, 43, VERDICT_MOVED, "to leaf1 port 2, from port 1");
	watch_free(&watch);
}

static void a_saturated_counter_is_never_called_clean(void **state)
{
	struct dataset *dataset = *state;
	const struct view *view = view_of(dataset);
	struct watch watch;

	watch_begin(&watch, view, leaf_port(dataset, 1), start_ms);
	view_release(view);
	read_cable(dataset, leaf_port(dataset, 1), 0, UINT16_MAX);
	read_cable(dataset, leaf_port(dataset, 1), 1, UINT16_MAX);
	assert_verdict(&watch, dataset, 1, VERDICT_BLIND, "saturated");
	watch_free(&watch);
}

#define ON_TREE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_TREE(a_sound_fabric_has_no_findings),
		ON_TREE(a_few_new_errors_rank_above_many_old_ones_and_congestion),
		ON_TREE(what_holds_for_most_links_is_one_finding),
		ON_TREE(a_link_is_judged_by_its_siblings_but_a_split_is_no_fault),
		ON_TREE(managers_and_addresses_are_checked),
		ON_TREE(a_link_that_is_not_active_is_not_blamed_for_its_counters),
		ON_TREE(a_lost_switch_is_one_finding),
		ON_TREE(a_restarted_switch_is_one_finding),
		ON_TREE(a_host_that_lost_its_port_to_another_is_found),
		ON_TREE(a_mute_switch_answers_for_its_hosts),
		cmocka_unit_test(an_uplink_that_was_never_seen_is_missed),
		ON_TREE(nothing_is_blamed_on_a_fabric_that_we_cannot_reach),
		ON_TREE(a_watch_follows_a_cable_through_a_reseat),
		ON_TREE(a_saturated_counter_is_never_called_clean),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
