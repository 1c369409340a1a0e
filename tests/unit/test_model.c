/* The fabric, its counters, and the store between threads. */
#include <pthread.h>
#include <stdlib.h>

#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/base/random.h"
#include "fabscope/model/logbook.h"

enum { PUBLICATIONS = 300 };

static void a_pulled_cable_remembers_its_far_end_until_that_is_used(void **state)
{
	struct fabric *fabric = fabric_new(DIALECT_IB);

	(void)state;
	build_tree(fabric, 1, 2, 2);

	port_id leaf = built_port(fabric, "leaf1", 1), host = built_port(fabric, "n1 mlx5_0", 1);
	port_id other = built_port(fabric, "leaf2", 1);

	fabric_disconnect(fabric, host);
	fabric_reindex(fabric);
	assert_int_equal(fabric_far_end(fabric, leaf), host);
	assert_int_equal(fabric_port(fabric, leaf)->last_rate.speed, SPEED_EDR);
	assert_int_equal(fabric->totals.pulled_links, 1);
	fabric_connect(fabric, host, other);
	assert_int_equal(fabric_far_end(fabric, leaf), NO_PORT);
	assert_int_equal(fabric_port(fabric, built_port(fabric, "n3 mlx5_0", 1))->peer, NO_PORT);
	fabric_free(fabric);
}

static void every_lid_of_a_range_finds_its_port(void **state)
{
	struct fabric *fabric = fabric_new(DIALECT_IB);
	node_id leaf = build_switch(fabric, "leaf1", 2);
	port_id port = build_cable(fabric, build_host(fabric, "n1"), 1, leaf, 1);

	(void)state;
	fabric_edit_port(fabric, port)->lid = 8;
	fabric_edit_port(fabric, port)->lmc = 2;
	fabric_reindex(fabric);
	for (uint32_t lid = 4; lid < 16; lid++)
		assert_int_equal(fabric_find_lid(fabric, lid),
				 lid >= 8 && lid < 12 ? port : NO_PORT);
	fabric_free(fabric);
}

static uint64_t record(struct counters *counters, int64_t at_ms, uint64_t value, bool saturated)
{
	uint64_t bit = COUNTER_BIT(COUNTER_SYMBOL_ERRORS);
	struct reading reading = { .at_ms = at_ms,
				   .present = bit,
				   .saturated = saturated ? bit : 0,
				   .values[COUNTER_SYMBOL_ERRORS] = value };

	return counters_record(counters, 0, &reading, false);
}

static enum counter_status gain_status(const struct counters *counters, enum counter counter)
{
	return counters_gained(counters, 0, counter).status;
}

static void nothing_known_differs_from_zero_in_five_ways(void **state)
{
	struct counters *counters = counters_new();

	(void)state;
	assert_int_equal(counters_total(counters, 0, COUNTER_SYMBOL_ERRORS).status, COUNTER_UNREAD);
	record(counters, 1000, 5, false);
	assert_int_equal(gain_status(counters, COUNTER_SYMBOL_ERRORS), COUNTER_UNREAD);
	record(counters, 2000, 5, false);
	assert_int_equal(gain_status(counters, COUNTER_SYMBOL_ERRORS), COUNTER_KNOWN);
	assert_int_equal(gain_status(counters, COUNTER_FEC_CORRECTABLE), COUNTER_UNSUPPORTED);
	assert_int_not_equal(record(counters, 3000, 1, false), 0);
	assert_int_equal(gain_status(counters, COUNTER_SYMBOL_ERRORS), COUNTER_CLEARED);
	record(counters, 4000, 0xffff, true);
	record(counters, 5000, 0xffff, true);
	assert_int_equal(counters_rate(counters, 0, COUNTER_SYMBOL_ERRORS).status,
			 COUNTER_SATURATED);
	counters_record_silence(counters, 0);
	assert_int_equal(counters_rate(counters, 0, COUNTER_SYMBOL_ERRORS).status,
			 COUNTER_UNANSWERED);
	counters_free(counters);
}

static void gains_add_up_across_clears_and_baselines(void **state)
{
	struct counters *counters = counters_new();
	uint64_t seed = 5, value = 100, gained = 0;

	(void)state;
	record(counters, 1000, value, false);
	for (int64_t at_ms = 2000; at_ms < 2000000; at_ms += 1000) {
		uint64_t step = random_next(&seed) % 10, chance = random_next(&seed) % 40;

		if (chance == 0) {
			counters_set_baseline(counters, at_ms - 1);
			gained = 0;
		}
		value = (chance == 1 && value > step ? 0 : value) + step;
		gained += step;
		record(counters, at_ms, value, false);
		assert_int_equal(counters_gained(counters, 0, COUNTER_SYMBOL_ERRORS).amount,
				 gained);
		assert_true(counters_rate(counters, 0, COUNTER_SYMBOL_ERRORS).per_second >= 0);
	}
	counters_free(counters);
}

static void *publish_hosts(void *store)
{
	struct dataset dataset;

	dataset_init(&dataset, DIALECT_IB);
	for (int i = 0; i < PUBLICATIONS; i++) {
		build_host(dataset.fabric, "host");
		fabric_edit_node(dataset.fabric, 0)->revision = dataset.fabric->node_count;
		store_publish(store, &dataset);
	}
	dataset_free(&dataset);
	return NULL;
}

static void *publish_logs(void *store)
{
	struct logbook *book = logbook_new();

	while (book->occurrences++ < PUBLICATIONS)
		store_publish_logs(store, logbook_copy(book));
	logbook_release(book);
	return NULL;
}

static void readers_see_whole_generations_from_two_publishers(void **state)
{
	struct store *store = store_new();
	pthread_t source, logs;
	uint64_t seen = 0;

	(void)state;
	pthread_create(&source, NULL, publish_hosts, store);
	pthread_create(&logs, NULL, publish_logs, store);
	while (seen < 2 * PUBLICATIONS) {
		const struct view *view = store_pin(store);
		uint32_t hosts = view->fabric->node_count;

		assert_true(view->generation >= seen);
		assert_int_equal(view->generation,
				 hosts + (view->logs ? view->logs->occurrences : 0));
		assert_int_equal(hosts ? fabric_node(view->fabric, 0)->revision : 0, hosts);
		seen = view->generation;
		view_release(view);
	}
	pthread_join(source, NULL);
	pthread_join(logs, NULL);
	store_free(store);
}

static void the_journal_keeps_its_latest_entries(void **state)
{
	struct journal *journal = journal_new();

	(void)state;
	for (int64_t at_ms = 0; at_ms < JOURNAL_LIMIT + 5; at_ms++)
		journal_add(journal, &(struct journal_entry){ .at_ms = at_ms });
	assert_int_equal(journal_entry(journal, journal->first)->at_ms, 5);
	assert_int_equal(journal_entry(journal, journal->end - 1)->at_ms, JOURNAL_LIMIT + 4);
	journal_free(journal);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_pulled_cable_remembers_its_far_end_until_that_is_used),
		cmocka_unit_test(every_lid_of_a_range_finds_its_port),
		cmocka_unit_test(nothing_known_differs_from_zero_in_five_ways),
		cmocka_unit_test(gains_add_up_across_clears_and_baselines),
		cmocka_unit_test(readers_see_whole_generations_from_two_publishers),
		cmocka_unit_test(the_journal_keeps_its_latest_entries),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
