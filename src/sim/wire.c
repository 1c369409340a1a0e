/* The transport: each request is answered at once, and its reply waits until it is due. */
#include <stdlib.h>
#include <string.h>

#include "core.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/random.h"

/* What the receiver will get. */
struct delivery {
	int64_t due_us;
	uint64_t serial; /* keeps the order of those that are due together */
	struct sim_reply reply;
	node_id agent; /* or NO_NODE */
	bool is_smp, timed_out;
	bool stray; /* the request is ended by another delivery */
};

/* For the transport's thread alone. */
struct sim_wire {
	LIST(struct delivery) heap;
	uint64_t serial;
	uint8_t *lent;	       /* the last reply received */
	unsigned in_flight[2]; /* by whether the request is an SMP */
};

void sim_wire_free(struct sim_wire *wire)
{
	if (!wire)
		return;
	for (size_t i = 0; i < wire->heap.count; i++)
		free(wire->heap.items[i].reply.mad);
	free(wire->heap.items);
	free(wire->lent);
	free(wire);
}

static bool comes_first(const struct delivery *a, const struct delivery *b)
{
	return a->due_us != b->due_us ? a->due_us < b->due_us : a->serial < b->serial;
}

static void push(struct sim_wire *wire, struct delivery delivery)
{
	size_t at = wire->heap.count;

	delivery.serial = wire->serial++;
	LIST_ADD(&wire->heap, delivery);
	for (; at && comes_first(&delivery, &wire->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		wire->heap.items[at] = wire->heap.items[(at - 1) / 2];
	wire->heap.items[at] = delivery;
}

static struct delivery pop(struct sim_wire *wire)
{
	struct delivery *items = wire->heap.items;
	size_t count = --wire->heap.count, at = 0;
	struct delivery first = items[0], last = items[count];

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && comes_first(&items[child + 1], &items[child]);
		if (!comes_first(&items[child], &last))
			break;
		items[at] = items[child];
	}
	items[at] = last;
	return first;
}

static bool happens(struct sim *sim, unsigned percent)
{
	return percent && random_below(&sim->random, 100) < percent;
}

static struct sim_reply copy_of(const uint8_t *mad, size_t size)
{
	return (struct sim_reply){ xmemdup(mad, size), size };
}

/* Returns whether the reply no longer answers its request. */
static bool spoil(struct sim *sim, const struct sim_faults *faults, struct sim_reply *reply)
{
	static const unsigned addressing[] = { MAD_METHOD, MAD_CLASS, MAD_ATTRIBUTE, MAD_TID };

	if (happens(sim, faults->garbled))
		for (size_t i = MAD_HEADER_SIZE; i < reply->size; i++)
			reply->mad[i] = (uint8_t)random_next(&sim->random);
	if (happens(sim, faults->misaddressed)) {
		unsigned field = addressing[random_below(&sim->random, COUNT_OF(addressing))];

		bits_set(reply->mad, field, ~bits_get(reply->mad, field));
		return true;
	}
	if (happens(sim, faults->cut))
		sim_reply_resize(reply, MAD_HEADER_SIZE + random_below(&sim->random, 16));
	return false;
}

/* Queues what the agent sends. Returns whether that ends the request before its deadline. */
static bool serve(struct sim *sim, const struct sim_request *request, struct delivery delivery,
		  int64_t deadline_us)
{
	struct sim_node *node = &sim->nodes.items[delivery.agent];
	const struct sim_faults faults = node->faults;
	int64_t *free_at_us = &node->free_at_us[delivery.is_smp];

	if (node->mute || happens(sim, faults.lost))
		return false;
	*free_at_us = delivery.due_us = MAX(*free_at_us, delivery.due_us) + sim->service_us;
	if (happens(sim, faults.busy)) {
		sim_reply_start(request, &delivery.reply, MAX(request->size, MAD_IB_SIZE));
		sim_reply_status(&delivery.reply, MAD_STATUS_BUSY);
	} else if (!sim->dialect->answer(sim, request, &delivery.reply)) {
		free(delivery.reply.mad);
		return false;
	}
	if (happens(sim, faults.late))
		delivery.due_us = deadline_us + 1 + random_below(&sim->random, 20000);
	delivery.stray = spoil(sim, &faults, &delivery.reply) || delivery.due_us > deadline_us;
	push(sim->wire, delivery);
	if (happens(sim, faults.duplicated)) {
		struct delivery again = delivery;

		again.reply = copy_of(delivery.reply.mad, delivery.reply.size);
		again.due_us += random_below(&sim->random, 2000);
		again.stray = true;
		push(sim->wire, again);
	}
	return !delivery.stray;
}

static void count_request(struct sim *sim, const uint8_t *mad, const struct delivery *delivery)
{
	struct sim_stats *stats = &sim->stats;
	unsigned *peak = delivery->is_smp ? &stats->peak_smps : &stats->peak_others;
	unsigned in_flight = ++sim->wire->in_flight[delivery->is_smp];

	stats->mads++;
	stats->smps += delivery->is_smp;
	stats->sets += bits_get(mad, MAD_METHOD) == MAD_SET;
	*peak = MAX(*peak, in_flight);
	if (delivery->agent != NO_NODE) {
		in_flight = ++sim->nodes.items[delivery->agent].in_flight[delivery->is_smp];
		stats->peak_at_agent = MAX(stats->peak_at_agent, in_flight);
	}
}

static int wire_send(void *context, const struct mad_address *to, const void *mad, size_t size,
		     int timeout_ms, struct error *err)
{
	struct sim *sim = context;
	struct sim_request request = { .mad = mad, .size = size, .to = *to };

	if (size < MAD_HEADER_SIZE)
		return error_set(err, "a MAD of %zu bytes is shorter than its header", size);

	sim_enter(sim);
	request.arrival = sim->dialect->deliver(sim, &request);

	struct delivery delivery = {
		.due_us = clock_us(),
		.agent = request.arrival == NO_PORT
				 ? NO_NODE
				 : fabric_port(sim->truth.fabric, request.arrival)->node,
		.is_smp = mad_is_smp(mad),
	};
	int64_t deadline_us = delivery.due_us + timeout_ms * INT64_C(1000);

	count_request(sim, mad, &delivery);
	if (delivery.agent == NO_NODE || !serve(sim, &request, delivery, deadline_us)) {
		delivery.due_us = deadline_us;
		delivery.timed_out = true;
		delivery.reply = copy_of(mad, MAD_HEADER_SIZE);
		push(sim->wire, delivery);
		sim->stats.unanswered++;
	}
	sim_leave(sim);
	return 0;
}

int64_t sim_next_reply_us(const struct sim *sim)
{
	return sim->wire->heap.count ? sim->wire->heap.items[0].due_us : INT64_MAX;
}

static int wire_receive(void *context, struct mad_reply *reply, int64_t timeout_us,
			struct error *err)
{
	struct sim *sim = context;
	struct sim_wire *wire = sim->wire;
	int64_t wait_us = wire->heap.count ? wire->heap.items[0].due_us - clock_us() : INT64_MAX;

	(void)err;
	if (MIN(wait_us, timeout_us) > 0)
		clock_sleep_us(MIN(wait_us, timeout_us));
	if (wait_us > MAX(timeout_us, 0))
		return 0;

	struct delivery delivery = pop(wire);

	if (!delivery.stray) {
		wire->in_flight[delivery.is_smp]--;
		pthread_mutex_lock(&sim->lock);
		if (delivery.agent != NO_NODE)
			sim->nodes.items[delivery.agent].in_flight[delivery.is_smp]--;
		pthread_mutex_unlock(&sim->lock);
	}
	free(wire->lent);
	wire->lent = delivery.reply.mad;
	*reply = (struct mad_reply){ wire->lent, delivery.reply.size, delivery.timed_out };
	return 1;
}

static int wire_local_state(void *context, struct local_state *state, struct error *err)
{
	struct sim *sim = context;

	(void)err;
	/* A fat tree's first host, so that asking does not build the tree. */
	*state = (struct local_state){
		.name = "demo",
		.number = 1,
		.state = STATE_ACTIVE,
		.lid = 1,
		.sm_lid = 1,
		.has_full_pkey = true,
		.has_limited_pkey = true,
		.simulated = true,
	};
	pthread_mutex_lock(&sim->lock);
	if (!sim->unbuilt.radix) {
		sim_enter(sim);
		const struct fabric *fabric = sim->truth.fabric;
		const struct port *port = fabric_port(fabric, fabric->local_port);

		state->number = port->number;
		state->state = port->state;
		state->guid = port->guid;
		state->lid = port->lid;
		state->sm_lid = sim->sm_lid;
		state->has_full_pkey = !sim->limited_member;
		sim_leave(sim);
	}
	pthread_mutex_unlock(&sim->lock);
	return 0;
}

static void wire_close(void *context)
{
	sim_free(context);
}

struct transport sim_transport(struct sim *sim)
{
	if (!sim->wire)
		sim->wire = xcalloc(1, sizeof(*sim->wire));
	return (struct transport){ sim, wire_send, wire_receive, wire_local_state, wire_close };
}

void sim_set_service_time(struct sim *sim, unsigned microseconds)
{
	sim_enter(sim);
	sim->service_us = microseconds;
	sim_leave(sim);
}

void sim_seed(struct sim *sim, uint64_t seed)
{
	sim_enter(sim);
	sim->random = seed;
	sim_leave(sim);
}

struct sim_stats sim_stats(struct sim *sim)
{
	sim_enter(sim);
	struct sim_stats stats = sim->stats;

	sim_leave(sim);
	return stats;
}
