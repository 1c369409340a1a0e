/*
 * Where a source and its readers meet. Generations go one way and requests the other; the lock is
 * held only to swap a pointer. Every call is safe from any thread unless it says otherwise.
 */
#pragma once

#include "fabscope/base/alloc.h"
#include "fabscope/model/counters.h"
#include "fabscope/model/journal.h"
#include "fabscope/model/tables.h"

enum source_phase {
	PHASE_AT_REST, /* a file, or a live fabric that was read once */
	PHASE_FIRST_SWEEP,
	PHASE_WATCHING,
	PHASE_STALLED, /* see `problem`: our own port is down, say */
};

struct source_status {
	char name[128];	   /* "mlx5_0/1", "demo", a file's name */
	char problem[256]; /* for the user, or "" */
	bool live, simulated;
	enum source_phase phase;
	uint64_t sweep_done, sweep_total; /* of the sweep under way; the total may still grow */
	int64_t swept_ms;		  /* when the last whole sweep ended, or 0 */
	unsigned fetching;		  /* enum data that is on its way */
	uint64_t fetch_done, fetch_total;
	uint64_t mads_sent, mads_lost, sets_sent;
	port_id beacon; /* the port whose LED we have lit, or NO_PORT */
};

/* A source's working copy, for its own thread alone. No part is ever NULL. */
struct dataset {
	struct fabric *fabric;
	struct counters *counters;
	struct tables *tables;
	struct journal *journal;
	struct source_status status;
};

void dataset_init(struct dataset *dataset, enum dialect dialect);
void dataset_free(struct dataset *dataset);

struct logbook;

/* One generation. It never changes; a part whose `edits` is as before holds the same as before. */
struct view {
	const struct fabric *fabric;
	const struct counters *counters;
	const struct tables *tables;
	const struct journal *journal;
	struct source_status status;
	uint64_t generation;
	const struct logbook *logs; /* NULL unless logs are read */
};

/* A view of the dataset as it is now, outside any store. Called by the dataset's thread. */
const struct view *view_of(struct dataset *dataset);
/* The same view, with every counter replaced by what it gained since the baseline. */
const struct view *view_since_baseline(const struct view *view);
const struct view *view_retain(const struct view *view);
void view_release(const struct view *view); /* accepts NULL */
/* Whether part of the fabric did not answer, or a table came short. */
bool view_is_incomplete(const struct view *view);

/* Where opareport could be given the same input, its habits are kept. */
static inline bool view_is_opa_snapshot(const struct view *view)
{
	return view->fabric->dialect == DIALECT_OPA && !view->status.live;
}

/* The table entries that a packet from `from` to `dlid` meets on its way. */
struct path_want {
	port_id from;
	uint32_t dlid;
};

/* What readers want to have, and to have fresh. Zero wants nothing special. */
struct interest {
	unsigned data;		/* enum data, for the whole fabric */
	LIST(port_id) watched;	/* both ends of each cable are meant */
	LIST(port_id) visible;	/* likewise */
	LIST(node_id) opened;	/* every record of these nodes and their ports, but no table */
	LIST(node_id) switches; /* their whole forwarding tables */
	LIST(struct path_want) paths;
};

struct interest interest_copy(const struct interest *interest);
void interest_free(struct interest *interest); /* leaves it zero */

enum command_kind {
	COMMAND_BASELINE,  /* writes nothing to the fabric */
	COMMAND_REFRESH,   /* sweep now, and read again what interest.data asks for */
	COMMAND_BEACON_ON, /* a Set, which the user has confirmed */
	COMMAND_BEACON_OFF,
};

struct command {
	enum command_kind kind;
	port_id port;
};

struct store;

/* Starts with an empty generation. */
struct store *store_new(void);
/* Views that are still pinned stay valid. */
void store_free(struct store *store);

/*
 * `annotate` adds what the source cannot know (aliases, a plan's labels) to a private copy of each
 * new topology, on the publishing thread. Set it before the first publication.
 */
void store_set_annotator(struct store *store, void (*annotate)(struct fabric *, void *context),
			 void *context);

/* For the source, from one thread at a time. */
void store_publish(struct store *store, struct dataset *dataset);
/* If the interest changed since the last call, replaces *interest and returns true. */
bool store_take_interest(struct store *store, struct interest *interest);
bool store_take_command(struct store *store, struct command *command);
/* Sleeps until there is something to take, store_wake_source() is called, or the time is up. */
void store_wait(struct store *store, int64_t timeout_us);

/* For the reader of logs, beside the source. Takes over a reference to `logs`. */
void store_publish_logs(struct store *store, const struct logbook *logs);

/* For readers. Release what store_pin() returns. */
const struct view *store_pin(struct store *store);
/* For poll(): readable from a publication until store_acknowledge(). */
int store_descriptor(const struct store *store);
void store_acknowledge(struct store *store);
/* Replaces the interest with a copy of this one. Cheap, and wakes nobody, if it is the same. */
void store_set_interest(struct store *store, const struct interest *interest);
void store_command(struct store *store, struct command command);
void store_wake_source(struct store *store);
