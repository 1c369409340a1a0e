/*
 * Sends every MAD. It keeps its windows full by taking turns among agents, serves the most urgent
 * first, and hides losses, BUSY, and late, duplicate and short replies. One thread at a time.
 */
#pragma once

#include "fabscope/base/blob.h"
#include "fabscope/mad/mad.h"
#include "fabscope/mad/transport.h"

enum {
	ENGINE_SMP_WINDOW = 8,
	ENGINE_SMP_WINDOW_LIMIT = 512,
	ENGINE_OTHER_WINDOW = 64,
	ENGINE_AGENT_WINDOW = 2,
	ENGINE_TIMEOUT_MS = 200,
	ENGINE_TRIES = 6,
	ENGINE_BRIEF_TRIES = 2,
	ENGINE_LOSSY_TRIES = 24, /* these two for a while after a retry has helped */
	ENGINE_LOSSY_BRIEF_TRIES = 10,
};

/* Most urgent first. The last ones still get a turn now and then. */
enum priority {
	PRIORITY_PATH,
	PRIORITY_WATCHED,
	PRIORITY_LINK,
	PRIORITY_VISIBLE,
	PRIORITY_ASKED, /* this and the rest leave part of the pace to those above */
	PRIORITY_SWEEP,
	PRIORITY_BULK,
	PRIORITY_COUNT
};

enum patience {
	PATIENCE_NORMAL, /* given up with all the others once its agent seems dead */
	PATIENCE_FULL,	 /* is not given up with the others; its tries are cut if many miss all */
	PATIENCE_BRIEF,	 /* silence is likely, and is not held against the agent */
};

enum outcome {
	OUTCOME_ANSWERED, /* with any status but BUSY */
	OUTCOME_UNANSWERED,
	OUTCOME_WITHDRAWN, /* by build(), or because the engine was freed */
};

/* The caller's memory, usually the start of something larger, until finish() is called. */
struct request {
	uint32_t agent; /* small numbers of the caller's choice; one agent takes SMPs or the rest */
	bool smp;
	uint8_t priority, patience;
	uint8_t slowness; /* the timeout is multiplied by 1 + this */

	uint8_t losses, busy_replies; /* the engine's, zero at first */
	struct request *next;
};

struct packet {
	struct mad_address to;
	size_t size;
	uint8_t mad[MAD_SIZE_LIMIT];
};

/* Each may submit more requests. */
struct engine_client {
	/* Writes all but the TID, anew for each try. False withdraws the request. */
	bool (*build)(struct request *request, struct packet *packet);
	/* `mad` has at least a header. False says that it is nonsense, which counts as a loss. */
	bool (*accept)(struct request *request, struct bytes mad);
	void (*finish)(struct request *request, enum outcome outcome);
};

struct engine_totals {
	uint64_t sent, lost, sets;
};

struct engine;

/* Borrows the transport. Zero means the default window or timeout. */
struct engine *engine_new(const struct transport *transport, const struct engine_client *client,
			  unsigned smp_window, unsigned timeout_ms);
/* Withdraws whatever is left. */
void engine_free(struct engine *engine);

/* From now on, no second holds more MADs than these, in all and at one agent. */
void engine_set_pace(struct engine *engine, unsigned in_all, unsigned at_one_agent);
void engine_submit(struct engine *engine, struct request *request);

/*
 * Sends what may be sent, waits up to `timeout_us` for a reply if any is due, and handles
 * it. Returns -1 if the transport failed; requests then time out as usual.
 */
int engine_run(struct engine *engine, int64_t timeout_us, struct error *err);
/* How long the caller may sleep before engine_run() has work: 0 with MADs in flight. */
int64_t engine_rest_us(const struct engine *engine);

/* Requests that are not finished. */
size_t engine_backlog(const struct engine *engine);
struct engine_totals engine_totals(const struct engine *engine);
