/* Setting up, and reading a fabric once on the caller's thread. */
#include <inttypes.h>
#include <stdlib.h>

#include "core.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"

enum {
	MADS_A_SECOND = 2000,
	WATCHED_INTERVAL_MS = 250,
	VISIBLE_INTERVAL_MS = 1000,
	LONGEST_WAIT_US = 10000, /* for a reply: nothing else can wake the thread meanwhile */
	RESWEEP_LIMIT = 2,
};

static int load_keys(struct discovery *discovery, struct error *err)
{
	const char *m_keys = discovery->options.m_key_path,
		   *sa_key = discovery->options.sa_key_path;

	if (sa_key && *sa_key && m_keys_load_one(sa_key, &discovery->sa_key, err) < 0)
		return -1;
	if (!m_keys || !*m_keys)
		return 0;
	discovery->m_keys = m_keys_load(m_keys, err);
	return discovery->m_keys ? 0 : -1;
}

struct discovery *discover_new(struct transport transport, struct store *store,
			       const struct discover_options *options, struct error *err)
{
	static const struct engine_client client = { packet_build, packet_accept,
						     job_finish_request };
	struct discovery *discovery = xcalloc(1, sizeof(*discovery));
	struct discover_options *chosen = &discovery->options;
	struct source_status *status = &discovery->data.status;

	discovery->transport = transport;
	discovery->store = store;
	discovery->beacon_wanted = NO_PORT;
	*chosen = *options;
	chosen->mads_per_second = options->mads_per_second ?: MADS_A_SECOND;
	chosen->watched_interval_ms = options->watched_interval_ms ?: WATCHED_INTERVAL_MS;
	chosen->visible_interval_ms = options->visible_interval_ms ?: VISIBLE_INTERVAL_MS;
	discovery->engine = engine_new(&discovery->transport, &client, options->smp_window,
				       options->timeout_ms);
	dataset_init(&discovery->data, DIALECT_IB);
	if (transport.local_state(transport.context, &discovery->local, err) < 0 ||
	    load_keys(discovery, err) < 0) {
		discover_free(discovery);
		return NULL;
	}
	text_copy(status->name, sizeof(status->name), discovery->local.name);
	status->live = true;
	status->simulated = discovery->local.simulated;
	return discovery;
}

void discover_free(struct discovery *discovery)
{
	if (discovery->continuous) {
		atomic_store(&discovery->stop_requested, true);
		store_wake_source(discovery->store);
		pthread_join(discovery->thread, NULL);
	}
	discovery->stopping = true;
	engine_free(discovery->engine);
	discovery->transport.close(discovery->transport.context);
	for (enum lane_id lane = 0; lane < LANE_COUNT; lane++)
		free(discovery->lanes[lane].nodes.ids.items);
	free(discovery->sites.items);
	free(discovery->jacks.items);
	free(discovery->paths.items);
	paths_forget(discovery);
	index_free(&discovery->first_looks);
	blob_release(discovery->members);
	m_keys_free(discovery->m_keys);
	dataset_free(&discovery->data);
	free(discovery);
}

int64_t discovery_turn(struct discovery *discovery)
{
	size_t backlog = engine_backlog(discovery->engine);
	uint64_t lost = engine_totals(discovery->engine).lost;

	if (engine_run(discovery->engine, LONGEST_WAIT_US, &discovery->transport_error) < 0)
		discovery->transport_failed = true;
	else if (engine_backlog(discovery->engine) < backlog &&
		 engine_totals(discovery->engine).lost == lost)
		discovery->transport_failed = false;
	paths_admit(discovery);
	lanes_admit(discovery);
	return engine_rest_us(discovery->engine);
}

static int run_out(struct discovery *discovery, struct progress *progress, struct error *err)
{
	do {
		int64_t rest_us = discovery_turn(discovery);
		uint64_t done = 0, total = 0;

		for (enum lane_id lane = 0; progress && lane < LANE_COUNT; lane++) {
			done += discovery->lanes[lane].done;
			total += discovery->lanes[lane].added;
		}
		if (!progress_step(progress, done, total))
			return error_cancelled(err);
		if (rest_us && discovery->jobs)
			clock_sleep_us(MIN(rest_us, LONGEST_WAIT_US));
	} while (discovery->jobs);
	return 0;
}

/* A cable that was moved in mid-sweep may have gone to a port that had been read already. */
static int sweep(struct discovery *discovery, struct progress *progress, struct error *err)
{
	const struct fabric *fabric = discovery->data.fabric;
	uint64_t losses = 0;

	work_start(work_new(discovery, &attach_task, NO_NODE));
	for (int round = 0; run_out(discovery, progress, err) == 0; round++) {
		if (losses == discovery->link_losses || round == RESWEEP_LIMIT) {
			discovery->swept = fabric->local_port != NO_PORT;
			discovery->data.status.swept_ms = clock_ms();
			return 0;
		}
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE, "sweeping again, as links have changed");
		losses = discovery->link_losses;
		FOR_EACH_NODE(fabric, node)
			lane_add_node(discovery, LANE_REVIEW, node);
	}
	return -1;
}

static unsigned with_prerequisites(unsigned data)
{
	if (data & (DATA_QOS | DATA_BUFFER_CONTROL | DATA_CABLE_INFO | DATA_DOWN_PORTS))
		data |= DATA_PORT_INFO;
	return data ? data | DATA_LIDS : 0;
}

static void queue_rest(struct discovery *discovery, unsigned added, bool recount)
{
	const struct fabric *fabric = discovery->data.fabric;

	FOR_EACH_NODE(fabric, node) {
		FOR_EACH_PORT_OF(fabric_node(fabric, node), port) {
			bool is_end = fabric_end_port(fabric, port) == port;
			bool is_read = fabric_port_record(fabric, port, PORT_INFO).data;

			if (added & (is_end ? DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS
					    : DATA_PORT_INFO) &&
			    (is_end || !is_read))
				lane_add_port(discovery, LANE_EXPLORE, port);
		}
		if (site_of(discovery, node)->queued & 1U << LANE_EXPLORE)
			continue;
		if (recount)
			queue_counters(discovery, node, false);
		follow_up(discovery, node);
	}
}

static void want_switches(struct discovery *discovery, const struct interest *wanted)
{
	for (size_t i = 0; i < wanted->switches.count; i++) {
		site_of(discovery, wanted->switches.items[i])->wanted |= DATA_ROUTES;
		queue_fetches(discovery, wanted->switches.items[i]);
	}
}

static int fetch_wanted(struct discovery *discovery, const struct interest *wanted,
			struct progress *progress, struct error *err)
{
	unsigned data = with_prerequisites(wanted->data | (wanted->paths.count ? DATA_LIDS : 0));
	unsigned added = data & ~discovery->wants;

	discovery->wants = (discovery->wants & ~DATA_COUNTERS) | data;
	if (discovery->swept)
		queue_rest(discovery, added, data & DATA_COUNTERS);
	if ((discovery->swept ? run_out : sweep)(discovery, progress, err) < 0)
		return -1;
	if (!discovery->swept)
		return 0;
	want_switches(discovery, wanted);
	fetch_fabric_data(discovery);
	paths_renew(discovery, wanted);
	return run_out(discovery, progress, err);
}

int discover_fetch(struct discovery *discovery, const struct interest *wanted,
		   const struct selection *scope, struct progress *progress, struct error *err)
{
	const struct source_status *status = &discovery->data.status;
	int64_t started_ms = clock_ms();

	discovery->scope = scope;

	int result = fetch_wanted(discovery, wanted, progress, err);

	discovery->scope = NULL;
	discovery_publish(discovery);
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_INFO,
		"read for %" PRId64 " ms: %u nodes; %" PRIu64 " MADs so far, %" PRIu64 " lost",
		clock_ms() - started_ms, discovery->data.fabric->node_count, status->mads_sent,
		status->mads_lost);
	if (result == 0 && (!discovery->swept ||
			    (discovery->ops->needs_full_pkey && !discovery->local.has_full_pkey)))
		return error_set(err, "%s", status->problem);
	return result;
}

int discover_clear_counters(struct discovery *discovery, const port_id *ports, size_t count,
			    uint64_t counters, struct error *err)
{
	discovery->clearing = counters;
	discovery->clear_failures = 0;
	for (size_t i = 0; counters && i < count; i++)
		lane_add_port(discovery, LANE_CLEAR, ports[i]);
	run_out(discovery, NULL, err);
	discovery_publish(discovery);
	if (discovery->clear_failures)
		return error_set(err, "%u nodes did not clear their counters",
				 discovery->clear_failures);
	return 0;
}
