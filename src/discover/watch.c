/* The background thread: what is read how often, and when it is published. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"

#define ALWAYS_WANTED (DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS | DATA_COUNTERS)
#define CHANGING_DATA (DATA_CABLE_INFO | DATA_DOWN_LOG)

enum {
	AGENT_SHARE = 20, /* one agent gets at most this part of the budget */
	CHORES_US = 2000,
	QUICK_PUBLICATION_US = 20000,
	FIRST_SWEEP_PUBLICATION_US = 100000,
	PUBLICATION_SHARE = 10,		    /* of the thread's time, at most */
	PUBLICATION_COST_LIMIT_US = 200000, /* any longer, and the process was stopped */
	SETTLE_MS = 2000,		    /* for a subnet manager to route around a change */
	BEACON_OFF_US = 500000,
};

struct watch;

/* Something done again and again. */
struct round {
	void (*start)(struct watch *watch);
	int64_t interval_ms;
	enum lane_id lane; /* it waits while nodes wait there; LANE_COUNT for none */
	bool from_the_start;
	int64_t due_ms;
};

enum round_id {
	ROUND_WATCHED,
	ROUND_VISIBLE_LINKS,
	ROUND_VISIBLE,
	ROUND_LINKS,
	ROUND_COUNTERS,
	ROUND_OPENED,
	ROUND_REVIEW,
	ROUND_COUNT
};

struct watch {
	struct discovery *discovery;
	struct interest interest;
	struct round rounds[ROUND_COUNT];
	LIST(port_id) marked; /* watched or visible */
	LIST(node_id) opened;
	int64_t tables_ms; /* `rerouted_ms` as of the last time that whole tables were dropped */
	bool sweeping;

	int64_t published_us, publication_cost_us;
	uint64_t published_edits, published_readings;
	bool hurry;
};

/* What is on screen. */

static void queue_link(struct discovery *discovery, enum lane_id lane, port_id port)
{
	port_id near = reach_near_end(discovery, port);

	if (near != NO_PORT || !fabric_port(discovery->data.fabric, port)->number)
		lane_add_port(discovery, lane, near == NO_PORT ? port : near);
}

static void queue_reading(struct discovery *discovery, enum lane_id lane, port_id port)
{
	if (has_counters(discovery, port))
		lane_add_port(discovery, lane, port);
}

static void poll_watched(struct watch *watch)
{
	for (size_t i = 0; i < watch->marked.count; i++) {
		if (!jack_of(watch->discovery, watch->marked.items[i])->watched)
			continue;
		queue_link(watch->discovery, LANE_WATCHED_LINKS, watch->marked.items[i]);
		queue_reading(watch->discovery, LANE_WATCHED_COUNTERS, watch->marked.items[i]);
	}
}

static void poll_visible_links(struct watch *watch)
{
	struct discovery *discovery = watch->discovery;
	port_id local = discovery->data.fabric->local_port;

	if (local != NO_PORT)
		queue_link(discovery, LANE_VISIBLE_LINKS, local);
	else if (!discovery->jobs)
		work_start(work_new(discovery, &attach_task, NO_NODE));
	for (size_t i = 0; i < watch->marked.count; i++)
		if (!jack_of(discovery, watch->marked.items[i])->watched)
			queue_link(discovery, LANE_VISIBLE_LINKS, watch->marked.items[i]);
}

static void mark(struct watch *watch, port_id port, bool watched)
{
	struct jack *jack = port == NO_PORT ? NULL : jack_of(watch->discovery, port);

	if (!jack || jack->watched || jack->visible)
		return;
	jack->watched = watched;
	jack->visible = !watched;
	LIST_ADD(&watch->marked, port);
}

static void mark_cables(struct watch *watch, const port_id *ports, size_t count, bool watched)
{
	const struct fabric *fabric = watch->discovery->data.fabric;

	for (size_t i = 0; i < count; i++) {
		if (ports[i] >= fabric->port_count)
			continue;
		mark(watch, ports[i], watched);
		mark(watch, fabric_far_end(fabric, ports[i]), watched);
	}
}

static void mark_interest(struct watch *watch)
{
	const struct interest *interest = &watch->interest;

	for (size_t i = 0; i < watch->marked.count; i++) {
		struct jack *jack = jack_of(watch->discovery, watch->marked.items[i]);

		jack->watched = jack->visible = false;
	}
	watch->marked.count = 0;
	mark_cables(watch, interest->watched.items, interest->watched.count, true);
	mark_cables(watch, interest->visible.items, interest->visible.count, false);
}

/* `older_ms` spares ports that were read just now: a rate over a moment would be noise. */
static void count_visible(struct watch *watch, int64_t older_ms)
{
	struct discovery *discovery = watch->discovery;
	int64_t before_ms = clock_ms() - older_ms;

	for (size_t i = 0; i < watch->marked.count; i++) {
		port_id port = watch->marked.items[i];
		const struct reading *reading = counters_reading(discovery->data.counters, port);
		const struct jack *jack = jack_of(discovery, port);

		if (!jack->watched && (!reading || reading->at_ms <= before_ms))
			queue_reading(discovery, LANE_VISIBLE_COUNTERS, port);
	}
}

static void refresh_visible(struct watch *watch)
{
	mark_interest(watch);
	count_visible(watch, watch->discovery->options.visible_interval_ms / 4);
	if (paths_are_done(watch->discovery))
		paths_renew(watch->discovery, &watch->interest);
}

/* Records and tables. */

static void fetch_again(struct discovery *discovery, node_id node, unsigned data)
{
	site_of(discovery, node)->fetched &= ~data;
	queue_fetches(discovery, node);
}

static void fetch_all_again(struct discovery *discovery, unsigned data)
{
	FOR_EACH_NODE(discovery->data.fabric, node)
		fetch_again(discovery, node, data);
	discovery->fabric_fetched &= ~data;
	if (discovery->swept)
		fetch_fabric_data(discovery);
}

static void open_nodes(struct watch *watch, const node_id *nodes, size_t count, unsigned data)
{
	for (size_t i = 0; i < count; i++) {
		if (nodes[i] >= watch->discovery->data.fabric->node_count)
			continue;
		site_of(watch->discovery, nodes[i])->wanted |= data;
		LIST_ADD(&watch->opened, nodes[i]);
		fetch_again(watch->discovery, nodes[i], 0);
	}
}

/* Whole tables are read again once the subnet manager has had time to act on a change. */
static void refresh_opened(struct watch *watch)
{
	struct discovery *discovery = watch->discovery;

	for (size_t i = 0; i < watch->opened.count; i++)
		fetch_again(discovery, watch->opened.items[i],
			    site_of(discovery, watch->opened.items[i])->wanted & CHANGING_DATA);
	if (watch->tables_ms == discovery->rerouted_ms ||
	    clock_ms() - discovery->rerouted_ms < SETTLE_MS)
		return;
	watch->tables_ms = discovery->rerouted_ms;
	discovery->data.fabric->has &= discovery->wants | ~DATA_ROUTES;
	fetch_all_again(discovery, DATA_ROUTES | DATA_GROUPS | DATA_QUARANTINE);
}

static bool has_same_paths(const struct discovery *discovery, const struct interest *interest)
{
	return discovery->paths.count == interest->paths.count &&
	       (!interest->paths.count ||
		memcmp(discovery->paths.items, interest->paths.items,
		       interest->paths.count * sizeof(*interest->paths.items)) == 0);
}

static void apply_interest(struct watch *watch)
{
	struct discovery *discovery = watch->discovery;
	const struct interest *interest = &watch->interest;
	unsigned added = interest->data & ~discovery->wants;

	discovery->wants = interest->data | ALWAYS_WANTED;
	mark_interest(watch);
	count_visible(watch, 2 * (int64_t)discovery->options.visible_interval_ms);
	for (size_t i = 0; i < watch->opened.count; i++)
		site_of(discovery, watch->opened.items[i])->wanted = 0;
	watch->opened.count = 0;
	open_nodes(watch, interest->opened.items, interest->opened.count,
		   DATA_ALL & ~(DATA_ROUTES | ALWAYS_WANTED));
	open_nodes(watch, interest->switches.items, interest->switches.count, DATA_ROUTES);
	if (added) {
		fetch_all_again(discovery, 0);
		watch->hurry = true;
	}
	if (added & DATA_PATH_RECORDS || !has_same_paths(discovery, interest))
		paths_set(discovery, interest);
}

/* The whole fabric. */

static void sweep_links(struct watch *watch)
{
	struct discovery *discovery = watch->discovery;
	size_t count;
	const struct manager *managers = fabric_managers(discovery->data.fabric, &count);

	if (watch->sweeping)
		discovery->data.status.swept_ms = clock_ms();
	watch->sweeping = !reach_is_cut_off(discovery) && !discovery->local_silent;
	FOR_EACH_NODE(discovery->data.fabric, node)
		queue_links(discovery, LANE_LINKS, node);
	for (size_t i = 0; i < count; i++)
		lane_add_port(discovery, LANE_LINKS, managers[i].port);
}

static void sweep_counters(struct watch *watch)
{
	FOR_EACH_NODE(watch->discovery->data.fabric, node)
		queue_counters(watch->discovery, node, false);
}

static void review(struct watch *watch)
{
	struct discovery *discovery = watch->discovery;

	discovery->review_due = false;
	refresh_local_state(discovery);
	FOR_EACH_NODE(discovery->data.fabric, node) {
		if (site_of(discovery, node)->reached)
			lane_add_node(discovery, LANE_REVIEW, node);
		fetch_again(discovery, node,
			    site_of(discovery, node)->partial |
				    (site_of(discovery, node)->wanted & DATA_ROUTES));
	}
	discovery->fabric_fetched &= ~discovery->fabric_partial;
	fetch_fabric_data(discovery);
}

/* These are the shortest intervals. On a large fabric the budget makes the rounds longer. */
static void plan_rounds(struct watch *watch)
{
	const struct discover_options *options = &watch->discovery->options;
	int64_t unit = options->visible_interval_ms;
	const struct round rounds[ROUND_COUNT] = {
		[ROUND_WATCHED] = { poll_watched, options->watched_interval_ms, LANE_COUNT, true,
				    0 },
		[ROUND_VISIBLE_LINKS] = { poll_visible_links, unit / 2, LANE_COUNT, true, 0 },
		[ROUND_VISIBLE] = { refresh_visible, unit, LANE_COUNT, true, 0 },
		[ROUND_LINKS] = { sweep_links, unit * 2, LANE_LINKS, false, 0 },
		[ROUND_COUNTERS] = { sweep_counters, unit * 5, LANE_COUNTERS, false, 0 },
		[ROUND_OPENED] = { refresh_opened, unit * 10, LANE_FETCH, false, 0 },
		[ROUND_REVIEW] = { review, unit * 20, LANE_REVIEW, false, 0 },
	};

	memcpy(watch->rounds, rounds, sizeof(rounds));
}

/* Returns when the next is due. */
static int64_t run_rounds(struct watch *watch, int64_t now_ms)
{
	struct discovery *discovery = watch->discovery;
	int64_t next_ms = INT64_MAX;

	if (discovery->review_due)
		watch->rounds[ROUND_REVIEW].due_ms =
			MIN(watch->rounds[ROUND_REVIEW].due_ms,
			    now_ms + discovery->options.visible_interval_ms / 2);
	for (struct round *round = watch->rounds; round < watch->rounds + ROUND_COUNT; round++) {
		if (!(round->from_the_start || discovery->swept) ||
		    (round->lane != LANE_COUNT &&
		     queue_length(&discovery->lanes[round->lane].nodes)))
			continue;
		if (round->due_ms <= now_ms) {
			round->due_ms = now_ms + MAX(round->interval_ms, 1);
			round->start(watch);
		}
		next_ms = MIN(next_ms, round->due_ms);
	}
	return next_ms;
}

static void end_first_sweep(struct watch *watch, int64_t now_ms)
{
	struct discovery *discovery = watch->discovery;
	unsigned budget = discovery->options.mads_per_second;

	discovery->swept = watch->hurry = true;
	discovery->data.status.swept_ms = now_ms;
	watch->tables_ms = discovery->rerouted_ms;
	engine_set_pace(discovery->engine, budget, MAX(budget / AGENT_SHARE, 1));
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE,
		"first sweep done; from now on at most %u MADs a second, and %u at one agent",
		budget, MAX(budget / AGENT_SHARE, 1));
	for (enum round_id id = ROUND_LINKS; id < ROUND_COUNT; id++)
		watch->rounds[id].due_ms = now_ms + watch->rounds[id].interval_ms;
	/* Rates need a second reading, so that one comes soon. */
	watch->rounds[ROUND_COUNTERS].due_ms = now_ms + discovery->options.visible_interval_ms;
	fetch_all_again(discovery, 0);
}

/* The beacon. One is lit at a time. */

static void switch_beacon(struct job *job)
{
	struct discovery *discovery = discovery_of(job);

	discovery->ops->set_beacon(job, work_of(job)->port, work_of(job)->step);
}

/* One that did not answer may be lit all the same, and is switched off like any other. */
static void end_beacon(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	const struct work *work = work_of(job);

	discovery->beacon_busy = false;
	discovery->data.status.beacon = work->step ? work->port : NO_PORT;
	if (!job->failed)
		return;
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN, "%s did not switch the beacon of port %u %s",
		fabric_node_name(job->fabric, job->node),
		fabric_port(job->fabric, work->port)->number, work->step ? "on" : "off");
	if (discovery->beacon_wanted == work->port)
		discovery->beacon_wanted = NO_PORT;
}

/* Returns whether the beacon is as wanted. */
static bool tend_beacon(struct discovery *discovery)
{
	static const struct task task = { switch_beacon, end_beacon, PRIORITY_PATH, true };
	port_id lit = discovery->data.status.beacon;
	port_id port = lit == NO_PORT ? discovery->beacon_wanted : lit;

	if (discovery->beacon_busy || lit == discovery->beacon_wanted)
		return !discovery->beacon_busy;

	struct work *work =
		work_new(discovery, &task, fabric_port(discovery->data.fabric, port)->node);

	discovery->beacon_busy = true;
	work->port = port;
	work->step = lit == NO_PORT;
	work_start(work);
	return false;
}

static void put_beacon_out(struct discovery *discovery)
{
	int64_t until_us = clock_us() + BEACON_OFF_US;

	discovery->beacon_wanted = NO_PORT;
	while (!tend_beacon(discovery) && clock_us() < until_us)
		if (discovery_turn(discovery))
			clock_sleep_us(CHORES_US);
}

static void obey(struct watch *watch, struct command command)
{
	struct discovery *discovery = watch->discovery;

	watch->hurry = true;
	switch (command.kind) {
	case COMMAND_BASELINE:
		counters_set_baseline(discovery->data.counters, clock_ms());
		break;
	case COMMAND_REFRESH:
		for (enum round_id id = 0; id < ROUND_COUNT; id++)
			watch->rounds[id].due_ms = 0;
		fetch_all_again(discovery, DATA_ALL);
		break;
	case COMMAND_BEACON_ON:
		if (command.port < discovery->data.fabric->port_count && discovery->ops->set_beacon)
			discovery->beacon_wanted = command.port;
		break;
	case COMMAND_BEACON_OFF:
		discovery->beacon_wanted = NO_PORT;
		break;
	}
}

/* Publishing. A change of topology or route is shown at once, and readings a few at a time. */

static uint64_t edits_of(const struct dataset *data)
{
	return data->fabric->edits + data->tables->edits + data->status.beacon;
}

static int64_t publication_due_us(const struct watch *watch)
{
	const struct discovery *discovery = watch->discovery;
	int64_t pause_us = discovery->options.visible_interval_ms * INT64_C(1000);

	if (watch->hurry || watch->published_edits != edits_of(&discovery->data))
		pause_us = discovery->swept && lane_is_idle(discovery, LANE_FETCH)
				   ? QUICK_PUBLICATION_US
				   : FIRST_SWEEP_PUBLICATION_US;
	else if (watch->interest.watched.count)
		pause_us = discovery->options.watched_interval_ms * INT64_C(1000);
	else if (watch->published_readings != discovery->data.counters->edits)
		pause_us /= 2;
	return watch->published_us + MAX(pause_us, watch->publication_cost_us * PUBLICATION_SHARE);
}

static void publish(struct watch *watch, int64_t now_us)
{
	discovery_publish(watch->discovery);
	watch->published_us = now_us;
	watch->publication_cost_us = MIN(clock_us() - now_us, PUBLICATION_COST_LIMIT_US);
	watch->published_edits = edits_of(&watch->discovery->data);
	watch->published_readings = watch->discovery->data.counters->edits;
	watch->hurry = false;
}

/* Returns when there will be more. */
static int64_t do_chores(struct watch *watch, int64_t now_us)
{
	struct discovery *discovery = watch->discovery;
	struct command command;

	if (store_take_interest(discovery->store, &watch->interest))
		apply_interest(watch);
	while (store_take_command(discovery->store, &command))
		obey(watch, command);
	tend_beacon(discovery);
	if (!discovery->swept && discovery->data.fabric->local_port != NO_PORT &&
	    !is_exploring(discovery) && lane_is_idle(discovery, LANE_COUNTERS))
		end_first_sweep(watch, now_us / 1000);
	if (watch->sweeping && lane_is_idle(discovery, LANE_LINKS)) {
		watch->sweeping = false;
		discovery->data.status.swept_ms = now_us / 1000;
	}

	int64_t round_us = run_rounds(watch, now_us / 1000) * 1000;

	if (publication_due_us(watch) <= now_us)
		publish(watch, now_us);
	paths_admit(discovery);
	lanes_admit(discovery);
	return MIN(round_us, publication_due_us(watch));
}

static void *keep_watch(void *context)
{
	struct discovery *discovery = context;
	struct watch watch = { .discovery = discovery };
	int64_t chores_us = 0;

	plan_rounds(&watch);
	discovery->wants = ALWAYS_WANTED;
	while (!atomic_load(&discovery->stop_requested)) {
		int64_t rest_us = discovery_turn(discovery), now_us = clock_us();

		if (!rest_us && now_us < chores_us)
			continue;

		int64_t due_us = do_chores(&watch, now_us);

		chores_us = now_us + CHORES_US;
		rest_us = MIN(engine_rest_us(discovery->engine), due_us - clock_us());
		if (rest_us > 0)
			store_wait(discovery->store, rest_us);
	}
	put_beacon_out(discovery);
	interest_free(&watch.interest);
	free(watch.marked.items);
	free(watch.opened.items);
	return NULL;
}

int discover_start(struct discovery *discovery, struct error *err)
{
	sigset_t all, before;

	discovery->continuous = true;
	discovery_publish(discovery);
	/* Signals are for the thread that owns the terminal. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	int error = pthread_create(&discovery->thread, NULL, keep_watch, discovery);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!error)
		return 0;
	discovery->continuous = false;
	return error_set(err, "cannot start discovery: %s", strerror(error));
}
