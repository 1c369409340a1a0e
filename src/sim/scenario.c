/* What happens in the built-in fabrics: jobs' traffic, a failing cable and flapping links. */
#include <math.h>
#include <stdlib.h>

#include "cluster.h"
#include "fabscope/base/random.h"

enum {
	TRAFFIC_EVERY_MS = 1000,
	FLAP_EVERY_MS = 20000,
	FLAP_DOWN_MS = 3000,
	/* The demo's link is up at the ends of the usual intervals of -i: 1, 2, 3, 5, 10, 60 s. */
	FIRST_DROP_MS = 2250,
	FIRST_RETURN_MS = 2750,
	SECOND_DROP_MS = 6250,
	CHECKPOINT_WRITERS = 12,
};

#define IDLE_SHARE 0.0002
#define FULL_SHARE 0.97
#define WAIT_TICKS_PER_SECOND 2.5e8

struct flow {
	double bytes_per_second;
	int hops;
	port_id senders[SIM_HOP_LIMIT + 1];
};

struct traffic {
	struct sim *sim;
	double seconds;
	LIST(struct flow) flows;
};

/* Between 0 and 1, and back, every `period` seconds. */
static double swell(const struct traffic *traffic, double period, double phase)
{
	return 0.5 + 0.5 * sin(2 * M_PI * (traffic->seconds / period + phase));
}

static void add_flow(struct traffic *traffic, port_id from, port_id to, double share)
{
	struct sim *sim = traffic->sim;
	struct flow flow = { .bytes_per_second =
				     share * MIN(fabric_port_capacity(sim->truth.fabric, from),
						 fabric_port_capacity(sim->truth.fabric, to)) };

	flow.hops = sim_trace(sim, from, fabric_port(sim->truth.fabric, to)->lid, flow.senders);
	if (flow.hops > 0)
		LIST_ADD(&traffic->flows, flow);
}

/* A job in which each host sends to the one `shift` places on. */
static void add_job(struct traffic *traffic, const port_id *hosts, unsigned count, unsigned shift,
		    double share, double period)
{
	for (unsigned i = 0; i < count; i++)
		add_flow(traffic, hosts[i], hosts[(i + shift) % count],
			 share * (0.4 + 0.5 * swell(traffic, period, 0) +
				  0.1 * swell(traffic, 7, i * 0.37)));
}

static void add_jobs(struct traffic *traffic, const struct sim_cluster *cluster)
{
	add_job(traffic, cluster->compute, 64, 23, 0.34, 47);
	add_job(traffic, cluster->compute + 64, 48, 17, 0.22, 31);
	add_job(traffic, cluster->compute + 112, 24, 9, 0.12, 73);
	for (unsigned rail = 0; rail < CLUSTER_RAILS; rail++)
		add_job(traffic, cluster->gpu[rail], CLUSTER_GPU, 1, 0.85, 19);
	for (unsigned i = 0; i < CLUSTER_GPU; i++)
		add_flow(traffic, cluster->storage[i % CLUSTER_STORAGE], cluster->gpu[0][i],
			 0.03 + 0.1 * swell(traffic, 23, i * 0.21));

	/* A checkpoint written to one server, which is more than its link can take. */
	for (unsigned i = 0; i < CHECKPOINT_WRITERS; i++)
		add_flow(traffic, cluster->compute[140 + i], cluster->storage[0],
			 (1.3 + 0.6 * swell(traffic, 37, 0)) / CHECKPOINT_WRITERS);
}

/* Fills shares[] with what the flows ask of each port, as a share of its rate. */
static void sum_flows(const struct traffic *traffic, double *shares)
{
	for (size_t i = 0; i < traffic->flows.count; i++) {
		const struct flow *flow = &traffic->flows.items[i];

		for (int hop = 0; hop < flow->hops; hop++)
			shares[flow->senders[hop]] +=
				flow->bytes_per_second /
				fabric_port_capacity(traffic->sim->truth.fabric,
						     flow->senders[hop]);
	}
}

static void run_jobs(struct sim *sim, const struct sim_cluster *cluster, int64_t elapsed_ms)
{
	const struct fabric *fabric = sim->truth.fabric;
	struct traffic traffic = { .sim = sim, .seconds = (double)elapsed_ms / 1000 };
	double *wanted = xcalloc(fabric->port_count, sizeof(double));
	double *carried = xcalloc(fabric->port_count, sizeof(double));

	add_jobs(&traffic, cluster);
	sum_flows(&traffic, wanted);
	/* Credits slow a flow down, all along its path, to what its fullest link can take. */
	for (size_t i = 0; i < traffic.flows.count; i++) {
		struct flow *flow = &traffic.flows.items[i];
		double fullest = FULL_SHARE;

		for (int hop = 0; hop < flow->hops; hop++)
			fullest = MAX(fullest, wanted[flow->senders[hop]]);
		flow->bytes_per_second *= FULL_SHARE / fullest;
	}
	sum_flows(&traffic, carried);
	FOR_EACH_PORT(fabric, id) {
		double held_up = wanted[id] > 0 ? 1 - carried[id] / wanted[id] : 0;

		if (fabric_port(fabric, id)->peer == NO_PORT)
			continue;
		sim_set_load(sim, id, carried[id] + IDLE_SHARE);
		sim_set_growth(sim, id, COUNTER_XMIT_WAIT,
			       held_up * carried[id] * WAIT_TICKS_PER_SECOND);
	}
	free(carried);
	free(wanted);
	free(traffic.flows.items);
}

/* Errors come in bursts, and the cable gets worse over its first ten minutes. */
static void wear_cable(struct sim *sim, const struct sim_cluster *cluster, int64_t elapsed_ms)
{
	uint64_t random = (uint64_t)elapsed_ms / 1000;
	double wear = 1 + MIN((double)elapsed_ms / 200000, 3);
	bool burst = random_below(&random, 4) == 0;
	double errors = wear * (8 + random_below(&random, burst ? 160 : 24));
	port_id port = cluster->failing;

	sim_set_growth(sim, port, cluster->style->damage, errors);
	sim_set_growth(sim, port, COUNTER_RCV_ERRORS, errors / 12);
	sim_set_growth(sim, port, COUNTER_FEC_CORRECTABLE, errors * 9000);
	sim_set_growth(sim, port, COUNTER_FEC_UNCORRECTABLE, errors / 10);
	sim_set_growth(sim, port, COUNTER_LINK_RECOVERIES, burst ? 0.2 : 0);
}

static bool is_flap_down(int64_t elapsed_ms, int64_t first_ms)
{
	return elapsed_ms >= first_ms && (elapsed_ms - first_ms) % FLAP_EVERY_MS < FLAP_DOWN_MS;
}

static void set_plugged(struct sim *sim, port_id port, bool plugged)
{
	if (plugged)
		sim_replug(sim, port);
	else
		sim_pull(sim, port);
}

void sim_cluster_tick(struct sim *sim, int64_t elapsed_ms, void *context)
{
	const struct sim_cluster *cluster = context;
	bool down = is_flap_down(elapsed_ms, SECOND_DROP_MS) ||
		    (elapsed_ms >= FIRST_DROP_MS && elapsed_ms < FIRST_RETURN_MS);

	set_plugged(sim, cluster->flapping, !down);
	if (elapsed_ms % TRAFFIC_EVERY_MS == 0) {
		run_jobs(sim, cluster, elapsed_ms);
		wear_cable(sim, cluster, elapsed_ms);
	}
}

struct flappers {
	size_t count;
	port_id ports[];
};

static void flap_tick(struct sim *sim, int64_t elapsed_ms, void *context)
{
	const struct flappers *flappers = context;

	for (size_t i = 0; i < flappers->count; i++) {
		int64_t delay_ms = (int64_t)(i * FLAP_EVERY_MS / flappers->count);

		set_plugged(sim, flappers->ports[i],
			    !is_flap_down(elapsed_ms, FIRST_DROP_MS + delay_ms));
	}
}

void sim_flap_cables(struct sim *sim, unsigned count)
{
	const struct fabric *fabric = sim->truth.fabric;
	LIST(port_id) cables = { 0 };
	uint64_t random = 0;

	if (!count)
		return;
	FOR_EACH_PORT(fabric, id) {
		port_id peer = fabric_port(fabric, id)->peer;

		if (peer != NO_PORT && id < peer && id != fabric->local_port &&
		    peer != fabric->local_port)
			LIST_ADD(&cables, id);
	}

	struct flappers *flappers = xcalloc(1, sizeof(*flappers) + cables.count * sizeof(port_id));

	while (flappers->count < count && cables.count) {
		port_id *chosen = &cables.items[random_below(&random, (uint32_t)cables.count)];

		flappers->ports[flappers->count++] = *chosen;
		*chosen = cables.items[--cables.count];
	}
	free(cables.items);
	sim->scenario = (struct sim_scenario){ .tick = flap_tick, .context = flappers };
}
