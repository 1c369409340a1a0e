/* Reads a live fabric through a transport, once or for as long as it is watched. */
#pragma once

#include "fabscope/base/progress.h"
#include "fabscope/mad/transport.h"
#include "fabscope/model/selection.h"
#include "fabscope/model/store.h"

/* Zero means the default, for each. */
struct discover_options {
	unsigned smp_window;	      /* --window: 8 */
	unsigned timeout_ms;	      /* --timeout */
	unsigned mads_per_second;     /* after the first sweep: 2,000 */
	unsigned watched_interval_ms; /* 250 */
	unsigned visible_interval_ms; /* 1,000 */
	const char *m_key_path;	      /* one key, or OpenSM's guid2mkey */
	const char *sa_key_path;      /* one key, without which the SA names no member of a group */
};

struct discovery;

/* Takes over the transport, even on failure; borrows the store. Sends nothing yet. */
struct discovery *discover_new(struct transport transport, struct store *store,
			       const struct discover_options *options, struct error *err);
/* Stops the thread at once, if there is one, and closes the transport. */
void discover_free(struct discovery *discovery);

/* Starts the background thread, which sweeps, polls and serves the store's requests. */
int discover_start(struct discovery *discovery, struct error *err);

/*
 * Instead of the thread: these work on the caller's, at full speed within the windows, and
 * publish when they are done. Nodes that do not answer are marked, and are no failure.
 */

/*
 * The first call also finds the topology. Counters are read anew at every call that wants them,
 * and only on the ports in `scope` and their neighbours if that is not NULL.
 */
int discover_fetch(struct discovery *discovery, const struct interest *wanted,
		   const struct selection *scope, struct progress *progress, struct error *err);
/* The only call that resets counters: those in `counters`, a mask of COUNTER_BITs, on `ports`. */
int discover_clear_counters(struct discovery *discovery, const port_id *ports, size_t count,
			    uint64_t counters, struct error *err);
