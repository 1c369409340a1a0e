/*
 * A random fabric, random faults and changes, and then quiet: the model must become the truth.
 * `test_convergence FIRST COUNT` tries other seeds.
 */
#include <stdio.h>
#include <stdlib.h>

#include "../support/rig.h"
#include "../support/unit.h"
#include "fabscope/base/random.h"
#include "fabscope/mad/mad.h"

enum { SIDE_BY_SIDE = 12, STORM_MADS = 500, MADS_A_CHANGE = 20, SHARED_GUID = 0x100 };

static uint64_t first_seed = 1, seed_count = SIDE_BY_SIDE;

struct trial {
	struct rig rig;
	uint64_t seed, random;
	unsigned names;
};

static uint32_t below(struct trial *trial, uint32_t bound)
{
	return random_below(&trial->random, bound);
}

static struct rate any_rate(struct trial *trial)
{
	static const uint8_t widths[] = { 1, 2, 4, 4, 8, 12 };
	uint8_t width = widths[below(trial, COUNT_OF(widths))];

	if (rig_dialect == DIALECT_OPA)
		return (struct rate){ MIN(width, 4), (uint8_t)(SPEED_OPA_12G + below(trial, 4)),
				      0 };
	return (struct rate){ width, (uint8_t)(SPEED_SDR + below(trial, SPEED_XDR)), 0 };
}

static struct short_text new_name(struct trial *trial)
{
	struct short_text name;

	snprintf(name.text, sizeof(name.text), "name%u", ++trial->names);
	return name;
}

/* A port that can take a cable and is not ours. With `free`, usually one that has none. */
static port_id any_port(struct trial *trial, const struct fabric *truth, bool free)
{
	for (unsigned tries = 0;; tries++) {
		port_id id = below(trial, truth->port_count);
		const struct port *port = fabric_port(truth, id);

		if (port->number && id != truth->local_port && port->peer != truth->local_port &&
		    (!free || port->peer == NO_PORT || tries > 20))
			return id;
	}
}

static void plug_anywhere(struct trial *trial, port_id port, bool free)
{
	const struct view *truth = sim_truth(trial->rig.sim);
	port_id other = any_port(trial, truth->fabric, free);

	/* A cable between two nodes of one GUID looks like a cable from either to itself. */
	if (other != port && (fabric_node_of(truth->fabric, port)->guid != SHARED_GUID ||
			      fabric_node_of(truth->fabric, other)->guid != SHARED_GUID))
		sim_plug(trial->rig.sim, port, other);
	sim_set_counter(trial->rig.sim, other, COUNTER_RCV_ERRORS, below(trial, 1000000));
	view_release(truth);
}

static void add_node(struct trial *trial)
{
	static const enum node_type types[] = { NODE_SWITCH, NODE_SWITCH, NODE_ADAPTER,
						NODE_ADAPTER, NODE_ROUTER };
	enum node_type type = types[below(trial, COUNT_OF(types))];
	unsigned ports = type == NODE_SWITCH ? 3 + below(trial, 6) : 1 + below(trial, 2);
	struct short_text name = new_name(trial);
	/* Two adapters of one GUID, cabled by different ports, would look like one. */
	bool may_share = type == NODE_SWITCH || ports == 1;
	uint64_t guid =
		may_share && !below(trial, 3) ? SHARED_GUID : UINT64_C(0x1000) * trial->names;
	node_id node = sim_add_node(trial->rig.sim, type, guid, ports, rig_usual_rate(), name.text);

	for (unsigned number = 1; number <= MIN(ports, 3); number++)
		plug_anywhere(trial, rig_true_port(&trial->rig, node, number), true);
}

static struct sim_faults any_faults(struct trial *trial)
{
	struct sim_faults faults = { 0 };
	unsigned *kinds[] = { &faults.lost,	  &faults.busy, &faults.late,
			      &faults.duplicated, &faults.cut,	&faults.misaddressed,
			      &faults.garbled };

	for (int i = 0; i < 2; i++) {
		unsigned *kind = kinds[below(trial, COUNT_OF(kinds))];

		*kind = below(trial, 50);
	}
	return faults;
}

static void change_something(struct trial *trial)
{
	struct sim *sim = trial->rig.sim;
	const struct view *truth = sim_truth(sim);
	port_id port = any_port(trial, truth->fabric, false);
	node_id node = fabric_port(truth->fabric, port)->node;
	unsigned choice = below(trial, 21);

	if (choice < 3)
		sim_pull(sim, port);
	else if (choice < 6)
		sim_replug(sim, any_port(trial, truth->fabric, true));
	else if (choice < 10)
		plug_anywhere(trial, port, choice < 8);
	else if (choice < 12)
		sim_set_rate(sim, port, any_rate(trial));
	else if (choice < 14)
		add_node(trial);
	else if (choice < 16)
		sim_set_faults(sim, choice == 14 ? node : NO_NODE, any_faults(trial));
	else if (choice == 16)
		sim_rename(sim, node, new_name(trial).text);
	else if (choice == 17)
		sim_mute(sim, node, true);
	else if (choice < 20)
		sim_reassign_lids(sim, 1 + below(trial, 8), choice % 2);
	else
		sim_mute(sim, NO_NODE, false);
	view_release(truth);
}

/* Changes are tied to MADs, not to time, so that they fall in the middle of discovery's work. */
static void storm(struct rig *rig, uint64_t number, const uint8_t *mad)
{
	struct trial *trial = (struct trial *)rig;

	(void)mad;
	if (number < STORM_MADS && below(trial, MADS_A_CHANGE) == 0) {
		change_something(trial);
	} else if (number == STORM_MADS) {
		sim_mute(rig->sim, NO_NODE, false);
		sim_set_faults(rig->sim, NO_NODE, (struct sim_faults){ 0 });
		sim_sweep_now(rig->sim);
	}
}

static void start_trial(struct trial *trial, uint64_t seed)
{
	static const char *const shapes[] = { "4", "6", "4,2", "4,3" };
	struct error err;

	*trial = (struct trial){ .rig = { .before_send = storm, .compares_counters = true },
				 .seed = seed,
				 .random = seed };
	rig_open(&trial->rig, shapes[below(trial, COUNT_OF(shapes))]);
	sim_seed(trial->rig.sim, seed);
	for (unsigned extra = below(trial, 8); extra > 0; extra--)
		add_node(trial);
	store_set_interest(trial->rig.store,
			   &(struct interest){ .data = DATA_PORT_INFO | DATA_LIDS | DATA_COUNTERS |
						       (seed % 2 ? DATA_LINEAR : 0) });
	assert_int_equal(discover_start(trial->rig.discovery, &err), 0);
}

static void finish_trial(struct trial *trial)
{
	struct rig *rig = &trial->rig;
	char what[64];

	snprintf(what, sizeof(what), "seed %llu converges", (unsigned long long)trial->seed);
	AWAIT(rig, sim_stats(rig->sim).mads > STORM_MADS);
	for (rig_start_waiting(rig); !rig_matches(rig);)
		rig_wait(rig, what);
	assert_int_equal(sim_stats(rig->sim).sets, 0);
	rig_close(rig);
}

static void the_model_converges_to_the_truth(void **state)
{
	static struct trial trials[SIDE_BY_SIDE];

	(void)state;
	for (uint64_t done = 0; done < seed_count; done += SIDE_BY_SIDE) {
		size_t count = MIN(seed_count - done, SIDE_BY_SIDE);

		for (size_t i = 0; i < count; i++)
			start_trial(&trials[i], first_seed + done + i);
		for (size_t i = 0; i < count; i++)
			finish_trial(&trials[i]);
	}
}

/* These move cables so that one node looks like twins, or a reply outlives its cable. */
static void it_does_so_where_that_is_hardest(void **state)
{
	static const uint64_t seeds[] = { 178, 480, 2781, 2944, 4219, 5423 };
	static struct trial trials[COUNT_OF(seeds)];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(seeds); i++)
		start_trial(&trials[i], seeds[i]);
	for (size_t i = 0; i < COUNT_OF(seeds); i++)
		finish_trial(&trials[i]);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_model_converges_to_the_truth),
		cmocka_unit_test(it_does_so_where_that_is_hardest),
	};

	if (argc == 3 && !(text_to_uint(argv[1], UINT32_MAX, &first_seed) &&
			   text_to_uint(argv[2], UINT32_MAX, &seed_count)))
		return EXIT_FAILURE;

	int failed = cmocka_run_group_tests_name("InfiniBand", tests, NULL, NULL);

	rig_dialect = DIALECT_OPA;
	return failed + cmocka_run_group_tests_name("Omni-Path", tests, NULL, NULL);
}
