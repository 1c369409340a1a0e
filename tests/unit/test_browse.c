/* What the browser shows: tiers, conditions, search, and the fit of columns. */
#include <stdlib.h>

#include "../../ui/columns.h"
#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/analysis/browse.h"
#include "fabscope/analysis/search.h"
#include "fabscope/analysis/tiers.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/random.h"

struct scene {
	struct dataset dataset;
	struct thresholds thresholds;
	struct query query;
};

static int set_up(void **state)
{
	struct scene *scene = *state = xcalloc(1, sizeof(*scene));

	dataset_init(&scene->dataset, DIALECT_IB);
	scene->dataset.status.live = true;
	scene->thresholds = thresholds_default(DIALECT_IB);
	build_tree(scene->dataset.fabric, 2, 3, 6);
	return 0;
}

static int tear_down(void **state)
{
	struct scene *scene = *state;

	view_release(scene->query.view);
	dataset_free(&scene->dataset);
	free(scene);
	return 0;
}

static const struct query *look(struct scene *scene)
{
	view_release(scene->query.view);
	scene->query = (struct query){ view_of(&scene->dataset), &scene->thresholds,
				       .node = NO_NODE, .port = NO_PORT };
	return &scene->query;
}

static port_id port_of(const struct scene *scene, const char *name, unsigned number)
{
	return built_port(scene->dataset.fabric, name, number);
}

static node_id node_of(const struct scene *scene, const char *name)
{
	return fabric_port(scene->dataset.fabric, port_of(scene, name, 1))->node;
}

static void set_rate(struct scene *scene, port_id port, struct rate rate)
{
	struct fabric *fabric = scene->dataset.fabric;

	fabric_edit_port(fabric, fabric_port(fabric, port)->peer)->rate = rate;
	fabric_edit_port(fabric, port)->rate = rate;
}

/* Two readings a second apart, between which each counter gains its amount. */
static void count(struct scene *scene, port_id port, uint64_t words, uint64_t errors)
{
	struct reading reading = { .at_ms = clock_ms() - 1000,
				   .present = COUNTER_BIT(COUNTER_XMIT_DATA) |
					      COUNTER_BIT(COUNTER_RCV_DATA) |
					      COUNTER_BIT(COUNTER_SYMBOL_ERRORS) };

	counters_record(scene->dataset.counters, port, &reading, false);
	reading.at_ms += 1000;
	reading.values[COUNTER_XMIT_DATA] = words;
	reading.values[COUNTER_SYMBOL_ERRORS] = errors;
	counters_record(scene->dataset.counters, port, &reading, false);
}

static struct sheet *build(struct scene *scene, const struct sheet_type *type)
{
	struct error err;
	struct sheet *sheet = sheet_build(type, look(scene), &err);

	assert_non_null(sheet);
	return sheet;
}

static void pulled_cables_do_not_reshape_the_tiers(void **state)
{
	struct scene *scene = *state;

	for (unsigned number = 1; number <= 6; number++)
		fabric_disconnect(scene->dataset.fabric, port_of(scene, "leaf2", number));

	struct tier_summary *summary = tiers_summarize(look(scene));

	assert_int_equal(summary->count, 3);
	assert_int_equal(summary->tiers[TIER_HOSTS].members.count, 18);
	assert_int_equal(summary->tiers[TIER_LEAVES].members.count, 3);
	assert_int_equal(summary->tiers[TIER_LEAVES].below.conditions[CONDITION_DOWN], 6);
	assert_int_equal(summary->tiers[TIER_LEAVES].members.items[1].condition, CONDITION_DOWN);
	assert_int_equal(summary->tiers[TIER_LEAVES + 1].below.cables, 6);
	tier_summary_free(summary);
}

static void a_stray_host_leaves_a_spine_a_spine(void **state)
{
	struct scene *scene = *state;
	struct fabric *fabric = scene->dataset.fabric;

	build_cable(fabric, node_of(scene, "spine1"), 3, build_host(fabric, "admin"), 1);

	uint8_t *tiers = tiers_of(look(scene));

	assert_string_equal(tier_name(tiers[node_of(scene, "spine1")]), "spine");
	free(tiers);
}

static void each_fault_has_its_condition(void **state)
{
	struct scene *scene = *state;
	static const enum condition expected[] = { CONDITION_DEGRADED, CONDITION_ERRING,
						   CONDITION_DOWN, CONDITION_FINE };

	set_rate(scene, port_of(scene, "leaf1", 1), (struct rate){ 1, SPEED_EDR, 0 });
	count(scene, port_of(scene, "n2 mlx5_0", 1), 0, 5);
	fabric_disconnect(scene->dataset.fabric, port_of(scene, "leaf1", 3));
	/* A leaf that allows all its hosts no more is meant that way. */
	for (unsigned number = 1; number <= 6; number++) {
		port_id port = port_of(scene, "leaf2", number);

		set_rate(scene, port, (struct rate){ 4, SPEED_FDR, 0 });
		fabric_edit_port(scene->dataset.fabric, port)->enabled.speeds = 1 << SPEED_FDR;
	}

	struct assessor *assessor = assessor_new(look(scene));

	for (unsigned i = 0; i < COUNT_OF(expected); i++)
		assert_int_equal(assess_cable(assessor, port_of(scene, "leaf1", i + 1)),
				 expected[i]);
	assert_int_equal(assess_node(assessor, node_of(scene, "leaf1")), CONDITION_ERRING);
	assert_int_equal(assess_node(assessor, node_of(scene, "leaf2")), CONDITION_FINE);
	assessor_free(assessor);
}

static void a_node_sums_its_traffic_and_sorts_by_it(void **state)
{
	struct scene *scene = *state;
	char text[CELL_SIZE];
	struct row row;

	count(scene, port_of(scene, "leaf3", 1), 250000000, 0);
	count(scene, port_of(scene, "leaf3", 2), 1562500000, 7);

	struct sheet *sheet = build(scene, &node_sheet);
	const char *const cells[][2] = { { "name", "leaf3" },
					 { "out", "7.25 GB/s" },
					 { "load", "50%" },
					 { "new_errors", "+7" } };

	sheet_sort(sheet, sheet_field(sheet, "out"), true);
	sheet_row(sheet, 0, &row);
	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		const struct field *field = sheet_field(sheet, cells[i][0]);

		assert_string_equal(value_format(field_value(field, &row), field->show, text),
				    cells[i][1]);
	}
	sheet_free(sheet);
}

static void search_prefers_the_exact_name_and_looks_at_both_ends(void **state)
{
	struct scene *scene = *state;
	struct index best = { 0 };

	fabric_describe_node(scene->dataset.fabric, node_of(scene, "spine1"), "n1-spine");
	fabric_set_port_text(scene->dataset.fabric, port_of(scene, "leaf2", 4), PORT_CABLE_LABEL,
			     "C0417");

	struct sheet *nodes = build(scene, &node_sheet), *links = build(scene, &link_sheet);

	search_sheet(nodes, "N1", NULL, 0, &best);
	assert_int_equal(nodes->rows.count, 11);
	assert_int_equal(best.count, 1);
	assert_int_not_equal(index_get(&best, node_of(scene, "n1 mlx5_0")), INDEX_NONE);
	index_free(&best);
	search_sheet(links, "n10", NULL, 0, &best);
	index_free(&best);
	search_sheet(links, "c04", NULL, 0, &best);
	assert_int_equal(links->rows.count, 1);
	assert_int_equal(links->rows.items[0], port_of(scene, "leaf2", 4));
	index_free(&best);
	sheet_free(nodes);
	sheet_free(links);
}

static void columns_never_overlap_or_lose_the_sorted_one(void **state)
{
	static const struct field fields[] = { { .show = SHOW_TEXT },
					       { .show = SHOW_COUNT },
					       { .show = SHOW_PERCENT } };
	uint64_t seed = 7;

	(void)state;
	for (int round = 0; round < 2000; round++) {
		struct columns columns = { .count = 1 + (int)random_below(&seed, 20) };
		int width = 40 + (int)random_below(&seed, 200), end = -1;
		int kept = (int)random_below(&seed, (uint32_t)columns.count);

		for (int i = 0; i < columns.count; i++) {
			uint32_t kind = random_below(&seed, COUNT_OF(fields));

			columns.items[i] =
				(struct column){ &fields[kind], (int)random_below(&seed, 10),
						 1 + (int)random_below(&seed, kind ? 12 : 70),
						 .used = true };
		}
		columns_fit(&columns, width, (int)random_below(&seed, 3), kept);
		assert_true(columns.items[0].width && columns.items[kept].width);
		for (int i = 0; i < columns.count; i++) {
			const struct column *column = &columns.items[i];

			if (!column->width)
				continue;
			assert_true(column->left > end);
			assert_true(column->field->show == SHOW_TEXT ||
				    column->width >= column->wanted);
			end = column->left + column->width;
		}
		assert_true(end <= width);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(pulled_cables_do_not_reshape_the_tiers, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(a_stray_host_leaves_a_spine_a_spine, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(each_fault_has_its_condition, set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_node_sums_its_traffic_and_sorts_by_it, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(
			search_prefers_the_exact_name_and_looks_at_both_ends, set_up, tear_down),
		cmocka_unit_test(columns_never_overlap_or_lose_the_sorted_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
