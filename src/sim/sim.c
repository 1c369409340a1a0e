/* A simulator's life: how it is made, locked, moved through time and freed. */
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"
#include "ib/agents.h"

enum {
	DEFAULT_SWEEP_DELAY_MS = 200,
	FLAPPING_LIMIT = 1000,
	CATCH_UP_LIMIT_MS = 10 * 60 * 1000, /* of a scenario, after the process was suspended */
};

struct sim *sim_new(enum dialect dialect)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
	pthread_mutex_init(&sim->lock, &attributes);
	pthread_mutexattr_destroy(&attributes);
	sim->dialect = dialect == DIALECT_OPA ? &sim_opa_dialect : &sim_ib_dialect;
	dataset_init(&sim->truth, dialect);
	sim->truth.fabric->subnet_prefix = UINT64_C(0xfe80000000000000);
	sim->sweep_delay_ms = DEFAULT_SWEEP_DELAY_MS;
	sim->next_lid = 1;
	sim->now_ms = clock_ms();
	return sim;
}

void sim_start(struct sim *sim)
{
	const struct fabric *fabric = sim->truth.fabric;

	sim_sweep_now(sim);
	sim->dialect->prepare(sim);
	sim_reroute(sim);
	sim->now_ms = sim->started_ms = sim->scenario.next_ms = clock_ms();
	VERBOSE(SUBSYSTEM_SIM, LEVEL_INFO, "serving %u nodes, attached at %s", fabric->node_count,
		fabric_node_of(fabric, fabric->local_port)->description);
}

void sim_free(struct sim *sim)
{
	sim_wire_free(sim->wire);
	sim_forget_routes(sim);
	dataset_free(&sim->truth);
	paged_free(&sim->meters);
	free(sim->reachable.words);
	free(sim->nodes.items);
	free(sim->members.items);
	free(sim->scenario.context);
	free(sim->dialect_state);
	pthread_mutex_destroy(&sim->lock);
	free(sim);
}

static void run_until(struct sim *sim, int64_t at_ms)
{
	sim->now_ms = MAX(sim->now_ms, at_ms);
	if (sim->sweep_due_ms && sim->sweep_due_ms <= at_ms)
		sim_sweep_now(sim);
}

static void catch_up(struct sim *sim)
{
	struct sim_scenario *scenario = &sim->scenario;
	int64_t now_ms = clock_ms() + sim->skipped_ms;
	int64_t excess_ms = now_ms - scenario->next_ms - CATCH_UP_LIMIT_MS;

	if (excess_ms > 0)
		scenario->next_ms += excess_ms / SIM_TICK_MS * SIM_TICK_MS;
	for (; scenario->tick && scenario->next_ms <= now_ms; scenario->next_ms += SIM_TICK_MS) {
		run_until(sim, scenario->next_ms);
		scenario->tick(sim, scenario->next_ms - sim->started_ms, scenario->context);
	}
	run_until(sim, now_ms);
}

void sim_enter(struct sim *sim)
{
	pthread_mutex_lock(&sim->lock);
	if (sim->depth++)
		return;
	if (sim->unbuilt.radix) {
		if (sim->dialect == &sim_opa_dialect)
			sim_opa_build_fat_tree(sim, sim->unbuilt);
		else
			sim_ib_build_fat_tree(sim, sim->unbuilt);
		sim->unbuilt.radix = 0;
	}
	if (sim->started_ms)
		catch_up(sim);
}

void sim_leave(struct sim *sim)
{
	sim->depth--;
	pthread_mutex_unlock(&sim->lock);
}

void sim_skip_time(struct sim *sim, int64_t ms)
{
	sim_enter(sim);
	sim->skipped_ms += ms;
	sim_leave(sim);
}

const struct view *sim_truth(struct sim *sim)
{
	sim_enter(sim);
	sim_fabric(sim);
	const struct view *view = view_of(&sim->truth);

	sim_leave(sim);
	return view;
}

/* The numbers of a fat tree, which follow "opa," on Omni-Path. */
static const char *shape_in(const char *what)
{
	return text_starts_with(what, "opa,") ? what + strlen("opa,") : what;
}

bool sim_is_builtin(const char *what)
{
	const char *shape = shape_in(what);

	return !strcasecmp(what, "ib") || !strcasecmp(what, "opa") ||
	       (*shape && !shape[strspn(shape, "0123456789,")]);
}

static int parse_shape(const char *what, struct sim_shape *shape, struct error *err)
{
	char text[64], *rest = text;
	uint64_t radix, pods = 0, flapping = 0;

	text_copy(text, sizeof(text), shape_in(what));
	if (!text_to_uint(strsep(&rest, ","), PORT_NUMBER_LIMIT, &radix) || radix < 2 || radix % 2)
		return error_usage(err, "--demo=%s: RADIX must be an even number from 2 to %d",
				   what, PORT_NUMBER_LIMIT);
	if (rest && !text_to_uint(strsep(&rest, ","), radix, &pods))
		return error_usage(err, "--demo=%s: PODS must be a number, at most RADIX", what);
	if (rest && !text_to_uint(rest, FLAPPING_LIMIT, &flapping))
		return error_usage(err, "--demo=%s: FLAPPING must be a number, at most %d", what,
				   FLAPPING_LIMIT);

	uint64_t half = radix / 2;
	uint64_t lids =
		pods ? pods * (half * half + radix) + half * half : radix * half + radix + half;

	if (lids > sim_ib_dialect.last_lid)
		return error_usage(err, "--demo=%s needs %s LIDs, and a subnet has %s; try 56,56",
				   what, text_count(lids).text,
				   text_count(sim_ib_dialect.last_lid).text);
	*shape = (struct sim_shape){ (unsigned)radix, (unsigned)pods, (unsigned)flapping };
	return 0;
}

struct sim *sim_builtin(const char *what, struct error *err)
{
	struct sim_shape shape;

	if (!strcasecmp(what, "ib"))
		return sim_ib_demo();
	if (!strcasecmp(what, "opa"))
		return sim_opa_demo();
	if (parse_shape(what, &shape, err))
		return NULL;

	struct sim *sim = sim_new(shape_in(what) == what ? DIALECT_IB : DIALECT_OPA);

	sim->unbuilt = shape;
	return sim;
}
