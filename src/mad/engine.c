#include "fabscope/mad/engine.h"

#include <stdlib.h>

#include "fabscope/base/clock.h"
#include "fabscope/base/queue.h"
#include "fabscope/base/verbose.h"

enum {
	SLOT_BITS = 10, /* the low bits of a TID name its flight */
	FLIGHT_LIMIT = ENGINE_SMP_WINDOW_LIMIT + ENGINE_OTHER_WINDOW,
	SECOND_US = 1000000,
	GRACE_US = 100000, /* the kernel reports most timeouts itself */
	FAREWELL_US = 30000,
	LOSSY_US = 30 * SECOND_US,
	BUSY_LIMIT = 24,
	BUSY_PAUSE_US = 500, /* doubles with each BUSY */
	BUSY_DOUBLINGS = 8,
	FUTILE_STREAK = 8, /* so many that missed every try, and the next get only a few */
	FUTILE_US = 5 * SECOND_US,
	LONG_TRY = 2, /* after so many losses, in case the agent is only slow */
	LONG_TIMEOUTS = 4,
	FAIR_TURN = 3, /* one pick in so many goes to the last two priorities */
};

#define NEVER INT64_MAX

/* A leaky bucket, whose level is the time at which it will be empty. */
struct pace {
	int64_t interval_us, burst_us;
};

struct agent {
	struct request *lasts[PRIORITY_COUNT]; /* of circular queues */
	int64_t level_us, busy_until_us;
	uint8_t in_flight;
	uint8_t listed; /* a bit for each ring that it is in */
	uint8_t losses; /* since its last answer */
	bool smp, held;
	bool slow; /* its last answer came close to the usual timeout, or after it */
};

struct flight {
	struct request *request; /* NULL if the slot is free */
	int64_t sent_us, deadline_us;
	uint32_t tid;
	uint16_t attribute;
	uint8_t class, method;
	bool doubtful;
};

struct window {
	struct queue rings[PRIORITY_COUNT]; /* agents that have something to send */
	unsigned size, in_flight;
	unsigned doubtful; /* in flight and likely to time out: they get half the window */
};

struct engine {
	const struct transport *transport;
	const struct engine_client *client;
	unsigned timeout_ms;

	LIST(struct agent) agents;
	struct window windows[2]; /* by whether they are for SMPs */
	LIST(uint32_t) held;	  /* agents that are out of the rings until `recheck_us` */
	int64_t recheck_us;

	struct flight flights[FLIGHT_LIMIT];
	uint16_t free_slots[FLIGHT_LIMIT];
	unsigned free_count;
	int64_t first_deadline_us; /* may be too early */

	struct pace in_all, at_one_agent;
	int64_t level_us, lossy_until_us;
	int64_t futile_until_us;
	unsigned futile; /* requests of full patience that went unanswered in close succession */
	uint32_t serial;
	size_t backlog;
	struct engine_totals totals;
};

struct engine *engine_new(const struct transport *transport, const struct engine_client *client,
			  unsigned smp_window, unsigned timeout_ms)
{
	struct engine *engine = xcalloc(1, sizeof(*engine));

	engine->transport = transport;
	engine->client = client;
	engine->timeout_ms = timeout_ms ? timeout_ms : ENGINE_TIMEOUT_MS;
	engine->windows[false].size = ENGINE_OTHER_WINDOW;
	engine->windows[true].size =
		smp_window ? MIN(smp_window, ENGINE_SMP_WINDOW_LIMIT) : ENGINE_SMP_WINDOW;
	engine->recheck_us = engine->first_deadline_us = NEVER;
	for (unsigned slot = FLIGHT_LIMIT; slot-- > 0;)
		engine->free_slots[engine->free_count++] = (uint16_t)slot;
	VERBOSE(SUBSYSTEM_MAD, LEVEL_CHOICE,
		"at most %u SMPs and %u other MADs in flight, %u at one agent; timeout %u ms",
		engine->windows[true].size, ENGINE_OTHER_WINDOW, ENGINE_AGENT_WINDOW,
		engine->timeout_ms);
	return engine;
}

/* The burst is part of the limit, so that no second holds more. */
static struct pace pace_of(unsigned per_second, unsigned burst_share)
{
	unsigned burst = per_second / burst_share, steady = MAX(per_second - burst, 1);
	int64_t interval_us = SECOND_US / steady + 1;

	return (struct pace){ interval_us, burst * interval_us };
}

void engine_set_pace(struct engine *engine, unsigned in_all, unsigned at_one_agent)
{
	engine->in_all = pace_of(in_all, 12);
	engine->at_one_agent = pace_of(at_one_agent, 8);
}

/* Each tier may fill the bucket further than the next, so a free window gives no head start. */
static int64_t pace_opens_us(const struct pace *pace, int64_t level_us, unsigned priority)
{
	int quarters = priority < PRIORITY_ASKED ? 4 : priority == PRIORITY_ASKED ? 3 : 1;

	return level_us - pace->burst_us * quarters / 4;
}

static void pace_spend(const struct pace *pace, int64_t *level_us, int64_t now_us)
{
	*level_us = MAX(*level_us, now_us) + pace->interval_us;
}

static void enlist(struct engine *engine, uint32_t id)
{
	struct agent *agent = &engine->agents.items[id];

	if (agent->in_flight >= ENGINE_AGENT_WINDOW)
		return;
	for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++) {
		if (agent->lasts[priority] && !(agent->listed & 1U << priority)) {
			agent->listed |= 1U << priority;
			queue_push(&engine->windows[agent->smp].rings[priority], id);
		}
	}
}

static void enqueue(struct engine *engine, struct request *request, bool in_front)
{
	struct request **last = &engine->agents.items[request->agent].lasts[request->priority];

	request->next = *last ? (*last)->next : request;
	if (*last)
		(*last)->next = request;
	if (!*last || !in_front)
		*last = request;
	enlist(engine, request->agent);
}

static struct request *dequeue(struct request **last)
{
	struct request *first = (*last)->next;

	(*last)->next = first->next;
	if (first == *last)
		*last = NULL;
	return first;
}

void engine_submit(struct engine *engine, struct request *request)
{
	while (engine->agents.count <= request->agent)
		LIST_ADD(&engine->agents, (struct agent){ 0 });
	engine->agents.items[request->agent].smp = request->smp;
	engine->backlog++;
	enqueue(engine, request, false);
}

static void finish(struct engine *engine, struct request *request, enum outcome outcome)
{
	engine->backlog--;
	engine->client->finish(request, outcome);
}

static void hold(struct engine *engine, uint32_t id, int64_t until_us)
{
	struct agent *agent = &engine->agents.items[id];

	if (!agent->held)
		LIST_ADD(&engine->held, id);
	agent->held = true;
	engine->recheck_us = MIN(engine->recheck_us, until_us);
}

static void release_held(struct engine *engine)
{
	for (size_t i = 0; i < engine->held.count; i++) {
		engine->agents.items[engine->held.items[i]].held = false;
		enlist(engine, engine->held.items[i]);
	}
	engine->held.count = 0;
	engine->recheck_us = NEVER;
}

static bool is_doubtful(const struct request *request)
{
	return request->losses || request->patience == PATIENCE_BRIEF;
}

/* The next request of the first agent in the ring that may be sent one. */
static struct request *take_turn(struct engine *engine, struct window *window, unsigned priority,
				 int64_t now_us)
{
	while (window->in_flight < window->size && queue_length(&window->rings[priority])) {
		uint32_t id = queue_pop(&window->rings[priority]);
		struct agent *agent = &engine->agents.items[id];
		int64_t opens_us = MAX(agent->busy_until_us,
				       pace_opens_us(&engine->at_one_agent, agent->level_us,
						     MIN(priority, PRIORITY_ASKED)));

		agent->listed &= ~(1U << priority);
		if (!agent->lasts[priority] || agent->in_flight >= ENGINE_AGENT_WINDOW)
			continue;
		if (opens_us > now_us)
			hold(engine, id, opens_us + engine->at_one_agent.burst_us / 4);
		else if (is_doubtful(agent->lasts[priority]->next) &&
			 window->doubtful * 2 >= window->size)
			hold(engine, id, NEVER);
		else
			return dequeue(&agent->lasts[priority]);
	}
	return NULL;
}

static struct request *pick_at(struct engine *engine, unsigned priority, unsigned paced_as,
			       int64_t now_us)
{
	struct request *request = NULL;

	if (pace_opens_us(&engine->in_all, engine->level_us, paced_as) > now_us)
		return NULL;
	for (unsigned i = 0; i < 2 && !request; i++)
		request = take_turn(engine, &engine->windows[(engine->serial + i) % 2], priority,
				    now_us);
	return request;
}

static struct request *pick(struct engine *engine, int64_t now_us)
{
	struct request *request = NULL;
	uint32_t turn = engine->serial / 2; /* the two windows alternate within a turn */

	if (turn % FAIR_TURN == 0)
		request = pick_at(engine, PRIORITY_SWEEP + turn / FAIR_TURN % 2, PRIORITY_ASKED,
				  now_us);
	for (unsigned priority = 0; priority < PRIORITY_COUNT && !request; priority++)
		request = pick_at(engine, priority, priority, now_us);
	return request;
}

static struct flight *board(struct engine *engine, struct request *request, const void *mad,
			    int64_t now_us, int timeout_ms)
{
	int64_t deadline_us = now_us + timeout_ms * INT64_C(1000) + GRACE_US;
	unsigned slot = engine->free_slots[--engine->free_count];
	struct flight *flight = &engine->flights[slot];

	*flight = (struct flight){ .request = request,
				   .sent_us = now_us,
				   .deadline_us = deadline_us,
				   .tid = ++engine->serial << SLOT_BITS | slot,
				   .attribute = (uint16_t)bits_get(mad, MAD_ATTRIBUTE),
				   .class = (uint8_t)bits_get(mad, MAD_CLASS),
				   .method = (uint8_t)bits_get(mad, MAD_METHOD),
				   .doubtful = is_doubtful(request) };
	engine->first_deadline_us = MIN(engine->first_deadline_us, deadline_us);
	engine->windows[request->smp].in_flight++;
	engine->windows[request->smp].doubtful += flight->doubtful;
	engine->agents.items[request->agent].in_flight++;
	engine->totals.sent++;
	engine->totals.sets += flight->method == MAD_SET;
	return flight;
}

static struct request *land(struct engine *engine, struct flight *flight)
{
	struct request *request = flight->request;

	flight->request = NULL;
	engine->free_slots[engine->free_count++] = (uint16_t)(flight - engine->flights);
	engine->windows[request->smp].in_flight--;
	engine->windows[request->smp].doubtful -= flight->doubtful;
	engine->agents.items[request->agent].in_flight--;
	enlist(engine, request->agent);
	if (flight->doubtful)
		release_held(engine);
	return request;
}

/* A MAD that could not be sent keeps its slot, and times out like any other. */
static int launch(struct engine *engine, struct request *request, int64_t now_us, struct error *err)
{
	uint32_t id = request->agent;
	bool is_long = request->losses == LONG_TRY || engine->agents.items[id].slow;
	int timeout_ms =
		(int)engine->timeout_ms * MAX(1 + request->slowness, is_long ? LONG_TIMEOUTS : 1);
	struct packet packet;

	if (!engine->client->build(request, &packet)) {
		enlist(engine, id);
		finish(engine, request, OUTCOME_WITHDRAWN);
		return 0;
	}

	const struct flight *flight = board(engine, request, packet.mad, now_us, timeout_ms);

	pace_spend(&engine->in_all, &engine->level_us, now_us);
	/* What nobody is waiting for makes do with two thirds of the pace. */
	if (request->priority >= PRIORITY_SWEEP)
		engine->level_us += engine->in_all.interval_us / 2;
	pace_spend(&engine->at_one_agent, &engine->agents.items[id].level_us, now_us);
	enlist(engine, id);
	bits_set(packet.mad, MAD_TID, flight->tid);
	VERBOSE(SUBSYSTEM_MAD, LEVEL_TRACE,
		"send %08x: class 0x%02x method %u attribute 0x%x modifier 0x%x LID %u, try %u",
		flight->tid, flight->class, flight->method, flight->attribute,
		(unsigned)bits_get(packet.mad, MAD_MODIFIER), packet.to.lid, request->losses + 1U);
	return engine->transport->send(engine->transport->context, &packet.to, packet.mad,
				       packet.size, timeout_ms, err);
}

/* Empties the agent's queues of the requests that `all` or their patience lets go. */
static void abandon(struct engine *engine, uint32_t id, bool all, enum outcome outcome)
{
	for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++) {
		struct request *last = engine->agents.items[id].lasts[priority];

		engine->agents.items[id].lasts[priority] = NULL;
		while (last) {
			struct request *request = dequeue(&last);

			if (all || request->patience == PATIENCE_NORMAL)
				finish(engine, request, outcome);
			else
				enqueue(engine, request, false);
		}
	}
}

static unsigned tries_for(const struct engine *engine, const struct request *request)
{
	int64_t now_us = clock_us();
	bool lossy = now_us < engine->lossy_until_us;

	if (request->patience == PATIENCE_FULL && !lossy && engine->futile >= FUTILE_STREAK &&
	    now_us < engine->futile_until_us)
		return ENGINE_BRIEF_TRIES;
	if (request->patience == PATIENCE_BRIEF)
		return lossy ? ENGINE_LOSSY_BRIEF_TRIES : ENGINE_BRIEF_TRIES;
	return lossy ? ENGINE_LOSSY_TRIES : ENGINE_TRIES;
}

static void lose(struct engine *engine, struct flight *flight, const char *how)
{
	struct request *request = land(engine, flight);
	struct agent *agent = &engine->agents.items[request->agent];
	bool counts = request->patience == PATIENCE_NORMAL;
	unsigned tries = tries_for(engine, request);

	VERBOSE(SUBSYSTEM_MAD, LEVEL_DEBUG, "%08x, attribute 0x%x: %s", flight->tid,
		flight->attribute, how);
	engine->totals.lost++;
	agent->losses += counts && agent->losses < UINT8_MAX;
	if (++request->losses < tries) {
		enqueue(engine, request, counts);
		return;
	}
	if (request->patience == PATIENCE_FULL) {
		engine->futile = clock_us() < engine->futile_until_us ? engine->futile + 1 : 1;
		engine->futile_until_us = clock_us() + FUTILE_US;
	}
	if (counts && agent->losses >= tries)
		abandon(engine, request->agent, false, OUTCOME_UNANSWERED);
	finish(engine, request, OUTCOME_UNANSWERED);
}

static void succeed(struct engine *engine, struct flight *flight)
{
	struct request *request = land(engine, flight);
	struct agent *agent = &engine->agents.items[request->agent];
	int64_t now_us = clock_us();

	agent->losses = 0;
	agent->slow = now_us - flight->sent_us > engine->timeout_ms * INT64_C(1000) / 2;
	if (request->losses)
		engine->lossy_until_us = now_us + LOSSY_US;
	finish(engine, request, OUTCOME_ANSWERED);
}

static void back_off(struct engine *engine, struct flight *flight)
{
	struct request *request = land(engine, flight);

	if (++request->busy_replies >= BUSY_LIMIT) {
		abandon(engine, request->agent, false, OUTCOME_UNANSWERED);
		finish(engine, request, OUTCOME_UNANSWERED);
		return;
	}
	engine->agents.items[request->agent].busy_until_us =
		clock_us() + (BUSY_PAUSE_US << MIN(request->busy_replies, BUSY_DOUBLINGS));
	enqueue(engine, request, true);
}

static bool answers(const struct flight *flight, const uint8_t *mad)
{
	uint64_t method = bits_get(mad, MAD_METHOD);

	return bits_get(mad, MAD_CLASS) == flight->class &&
	       bits_get(mad, MAD_ATTRIBUTE) == flight->attribute &&
	       (method == (MAD_GET | MAD_RESPONSE) || method == (flight->method | MAD_RESPONSE));
}

/* NULL for a reply that is late, repeated or meant for something else. */
static struct flight *flight_of(struct engine *engine, const struct mad_reply *reply)
{
	if (reply->size < MAD_HEADER_SIZE)
		return NULL;

	uint32_t tid = (uint32_t)bits_get(reply->mad, MAD_TID_LOW);
	struct flight *flight = &engine->flights[(tid & bits_max(SLOT_BITS)) % FLIGHT_LIMIT];

	if (flight->request && flight->tid == tid &&
	    (reply->timed_out || answers(flight, reply->mad)))
		return flight;
	VERBOSE(SUBSYSTEM_MAD, LEVEL_DEBUG, "%08x: ignored a reply that nothing waits for", tid);
	return NULL;
}

static void handle(struct engine *engine, const struct mad_reply *reply)
{
	struct flight *flight = flight_of(engine, reply);

	if (!flight)
		return;
	if (reply->timed_out) {
		lose(engine, flight, "timed out");
	} else if (mad_status_of(reply->mad) & MAD_STATUS_BUSY) {
		back_off(engine, flight);
	} else if (!engine->client->accept(flight->request,
					   (struct bytes){ reply->mad, reply->size })) {
		lose(engine, flight, "the reply makes no sense");
	} else {
		succeed(engine, flight);
	}
}

static void expire(struct engine *engine, int64_t now_us)
{
	engine->first_deadline_us = NEVER;
	for (struct flight *flight = engine->flights; flight < engine->flights + FLIGHT_LIMIT;
	     flight++) {
		if (flight->request && flight->deadline_us <= now_us)
			lose(engine, flight, "nothing came back");
		else if (flight->request)
			engine->first_deadline_us =
				MIN(engine->first_deadline_us, flight->deadline_us);
	}
}

static bool has_flights(const struct engine *engine)
{
	return engine->free_count < FLIGHT_LIMIT;
}

/* Background work waits until its whole burst is back, which saves waking for each MAD. */
static int64_t next_send_us(const struct engine *engine)
{
	for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++)
		for (const struct window *window = engine->windows; window < engine->windows + 2;
		     window++)
			if (window->in_flight < window->size &&
			    queue_length(&window->rings[priority]))
				return MIN(engine->recheck_us,
					   priority >= PRIORITY_ASKED
						   ? engine->level_us
						   : pace_opens_us(&engine->in_all,
								   engine->level_us, priority));
	return engine->recheck_us;
}

int engine_run(struct engine *engine, int64_t timeout_us, struct error *err)
{
	int64_t now_us = clock_us();
	struct request *request;
	struct mad_reply reply;
	int result = 0;

	if (now_us >= engine->recheck_us)
		release_held(engine);
	while ((request = pick(engine, now_us)))
		result |= launch(engine, request, now_us, err);
	if (!has_flights(engine))
		return result;

	int64_t until_us = MIN(next_send_us(engine), engine->first_deadline_us);
	int64_t wait_us = MAX(MIN(until_us - now_us, timeout_us), 0);
	int count = engine->transport->receive(engine->transport->context, &reply, wait_us, err);

	if (count > 0)
		handle(engine, &reply);
	else if (count < 0)
		clock_sleep_us(wait_us);
	/* After a stall of our own, the replies that waited meanwhile come first. */
	if (now_us - (count > 0 ? GRACE_US : 0) >= engine->first_deadline_us)
		expire(engine, now_us - (count > 0 ? GRACE_US : 0));
	return count < 0 ? -1 : result;
}

int64_t engine_rest_us(const struct engine *engine)
{
	return has_flights(engine) ? 0 : MAX(next_send_us(engine) - clock_us(), 0);
}

size_t engine_backlog(const struct engine *engine)
{
	return engine->backlog;
}

struct engine_totals engine_totals(const struct engine *engine)
{
	return engine->totals;
}

/* Gives the replies that are on their way a moment, so that none meets a closed port. */
static void drain(struct engine *engine)
{
	int64_t until_us = clock_us() + FAREWELL_US;
	struct mad_reply reply;
	struct error ignored;

	while (has_flights(engine) && clock_us() < until_us &&
	       engine->transport->receive(engine->transport->context, &reply,
					  MAX(until_us - clock_us(), 0), &ignored) > 0) {
		struct flight *flight = flight_of(engine, &reply);

		if (flight)
			finish(engine, land(engine, flight), OUTCOME_WITHDRAWN);
	}
}

void engine_free(struct engine *engine)
{
	drain(engine);
	for (unsigned slot = 0; slot < FLIGHT_LIMIT; slot++)
		if (engine->flights[slot].request)
			finish(engine, land(engine, &engine->flights[slot]), OUTCOME_WITHDRAWN);
	while (engine->backlog)
		for (uint32_t id = 0; id < engine->agents.count; id++)
			abandon(engine, id, true, OUTCOME_WITHDRAWN);
	for (unsigned i = 0; i < 2; i++)
		for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++)
			free(engine->windows[i].rings[priority].ids.items);
	free(engine->agents.items);
	free(engine->held.items);
	free(engine);
}
