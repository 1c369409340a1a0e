/*
 * Port counters as functions of time. A port has storage only once something sets its counters or
 * changes its link; until then it shows its file's reading, or the traffic that its id implies.
 */
#include <math.h>
#include <string.h>

#include "core.h"
#include "fabscope/base/random.h"

enum {
	UPTIME_MS = 3 * 3600 * 1000, /* for which traffic had been flowing at the start */
	PACKET_BYTES = 2048,
	MULTICAST_EVERY = 4096, /* packets */
};

struct meter {
	int64_t since_ms;		/* 0 if this port has no storage */
	uint64_t banked[COUNTER_COUNT]; /* as of since_ms */
	float growth[COUNTER_COUNT];
	float load;
	bool has_load;
};

static const struct meter *find_meter(const struct sim *sim, port_id port)
{
	const struct meter *meter = paged_get(&sim->meters, port, sizeof(*meter));

	return meter && meter->since_ms ? meter : NULL;
}

static double seconds_at(const struct sim *sim, int64_t at_ms)
{
	return (double)(at_ms - sim->started_ms + UPTIME_MS) / 1000;
}

/* The seconds at full rate that the port's traffic up to time `t` amounts to. */
static double busy_seconds(const struct sim *sim, port_id port, double t)
{
	const struct meter *meter = find_meter(sim, port);

	if (meter && meter->has_load)
		return meter->load * t;
	if (!sim->invented)
		return 0;

	/* A mean load of 5% to 55%, which swells and ebbs by a third every minute or so. */
	uint64_t state = port, bits = random_next(&state);
	double mean = 0.05 + 0.5 * (double)(bits & 0xff) / 255;
	double pace = 0.06 + 0.1 * (double)(bits >> 8 & 0xff) / 255;

	return mean * (t + sin(pace * t) / (3 * pace));
}

enum { DATA, PACKETS, UNICAST, MULTICAST, TRAFFIC_KINDS };

static const enum counter sent[TRAFFIC_KINDS] = { COUNTER_XMIT_DATA, COUNTER_XMIT_PACKETS,
						  COUNTER_UNICAST_XMIT_PACKETS,
						  COUNTER_MULTICAST_XMIT_PACKETS };
static const enum counter received[TRAFFIC_KINDS] = { COUNTER_RCV_DATA, COUNTER_RCV_PACKETS,
						      COUNTER_UNICAST_RCV_PACKETS,
						      COUNTER_MULTICAST_RCV_PACKETS };

static void add_traffic(const struct sim *sim, port_id sender, double since, double now,
			const enum counter *counters, uint64_t *values)
{
	const struct fabric *fabric = sim->truth.fabric;
	double busy = busy_seconds(sim, sender, now) - busy_seconds(sim, sender, since);
	double rate = fabric_port_capacity(fabric, sender);
	uint64_t bytes = (uint64_t)(MAX(busy, 0) * rate);
	uint64_t packets = bytes / PACKET_BYTES;

	values[counters[DATA]] += bytes / counter_word_bytes(fabric->dialect);
	values[counters[PACKETS]] += packets;
	values[counters[UNICAST]] += packets - packets / MULTICAST_EVERY;
	values[counters[MULTICAST]] += packets / MULTICAST_EVERY;
}

void sim_read_counters(struct sim *sim, port_id port, uint64_t values[COUNTER_COUNT])
{
	const struct meter *meter = find_meter(sim, port);
	const struct reading *saved = counters_reading(sim->truth.counters, port);
	port_id peer = fabric_port(sim->truth.fabric, port)->peer;

	memset(values, 0, COUNTER_COUNT * sizeof(*values));
	if (meter || saved)
		memcpy(values, meter ? meter->banked : saved->values,
		       COUNTER_COUNT * sizeof(*values));
	if (peer == NO_PORT || !sim->started_ms)
		return;

	double now = seconds_at(sim, sim->now_ms);
	double since = meter && meter->since_ms > 0 ? seconds_at(sim, meter->since_ms) : 0;

	add_traffic(sim, port, since, now, sent, values);
	add_traffic(sim, peer, since, now, received, values);
	for (unsigned i = 0; meter && i < COUNTER_COUNT; i++)
		if (meter->growth[i] > 0)
			values[i] += (uint64_t)(meter->growth[i] * now) -
				     (uint64_t)(meter->growth[i] * since);
}

static struct meter *settle(struct sim *sim, port_id port)
{
	uint64_t values[COUNTER_COUNT];

	sim_read_counters(sim, port, values);
	struct meter *meter = paged_edit(&sim->meters, port, sizeof(*meter));

	memcpy(meter->banked, values, sizeof(values));
	/* What is set before the start has held for the whole uptime. */
	meter->since_ms = sim->started_ms ? sim->now_ms : -1;
	return meter;
}

void sim_settle_link(struct sim *sim, port_id port)
{
	port_id peer = fabric_port(sim->truth.fabric, port)->peer;

	if (!sim->started_ms)
		return;
	settle(sim, port);
	if (peer != NO_PORT)
		settle(sim, peer);
}

uint64_t sim_counter(struct sim *sim, port_id port, enum counter counter)
{
	uint64_t values[COUNTER_COUNT];

	sim_enter(sim);
	sim_read_counters(sim, port, values);
	sim_leave(sim);
	return values[counter];
}

void sim_set_counter(struct sim *sim, port_id port, enum counter counter, uint64_t value)
{
	sim_enter(sim);
	settle(sim, port)->banked[counter] = value;
	sim_leave(sim);
}

void sim_clear_counters(struct sim *sim, port_id port, uint64_t counters)
{
	sim_enter(sim);
	struct meter *meter = settle(sim, port);

	for (unsigned i = 0; i < COUNTER_COUNT; i++)
		if (counters & COUNTER_BIT(i))
			meter->banked[i] = 0;
	sim_leave(sim);
}

void sim_set_growth(struct sim *sim, port_id port, enum counter counter, double per_second)
{
	sim_enter(sim);
	settle(sim, port)->growth[counter] = (float)per_second;
	sim_leave(sim);
}

void sim_set_load(struct sim *sim, port_id port, double share)
{
	sim_enter(sim);
	sim_settle_link(sim, port);
	struct meter *meter = settle(sim, port);

	meter->load = (float)share;
	meter->has_load = true;
	sim_leave(sim);
}
