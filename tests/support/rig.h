/* Discovery on a simulated fabric, and a comparison of what it found with the truth. */
#pragma once

#include "fabscope/discover/discover.h"
#include "fabscope/report/report.h"
#include "fabscope/sim/control.h"

/* Of the fat trees that rig_open() makes from now on. InfiniBand unless set. */
extern enum dialect rig_dialect;
struct rate rig_usual_rate(void);

/* The truth's ids, for control.h, where `rig` is in scope. */
#define PORT(name, number) sim_find_port(rig->sim, name, number)
#define NODE(name) sim_find_node(rig->sim, name)

/* Zero, apart from what a test sets before rig_open(). */
struct rig {
	struct discover_options options; /* what is left 0 is made quick */
	/* Runs on discovery's thread before the MAD of that number, from 1, is sent. */
	void (*before_send)(struct rig *rig, uint64_t number, const uint8_t *mad);
	uint64_t mark;		/* for before_send */
	bool compares_counters; /* in rig_matches() */

	struct sim *sim;
	struct store *store;
	struct discovery *discovery;
	const struct view *view; /* as of the last call here */
	const struct fabric *fabric;
	uint64_t sent;
	int64_t give_up_ms;
	char difference[512];
};

/* Makes the built-in fabric, which a test may change before it is first read. */
void rig_open(struct rig *rig, const char *what);
void rig_close(struct rig *rig);

/* Reads the fabric once, as a report does. `data` is an enum data. */
void rig_fetch(struct rig *rig, unsigned data);
/* Starts the background thread, as the browser does, and waits for its first sweep to end. */
void rig_watch(struct rig *rig, unsigned data);
/* Puts the cable on this port on the watch list. */
void rig_watch_port(struct rig *rig, port_id port);

/* Takes new views until the condition holds. Fails if that takes far too long. */
#define AWAIT(rig, condition)                                                                      \
	for (rig_start_waiting(rig); !(condition);)                                                \
	rig_wait(rig, #condition)
void rig_start_waiting(struct rig *rig);
void rig_wait(struct rig *rig, const char *condition);
/* Waits until a sweep that began after this call has ended. */
void rig_await_sweep(struct rig *rig);

/*
 * Whether the view has all that can be reached in the truth, with its names, links, rates and
 * LIDs, and nothing else. If not, rig->difference says why.
 */
bool rig_matches(struct rig *rig);
#define assert_matches(rig)                                                                        \
	do {                                                                                       \
		if (!rig_matches(rig))                                                             \
			fail_msg("%s", (rig)->difference);                                         \
	} while (0)

/* In the view, by the first word of a description. The node must be there and not gone. */
port_id rig_port_id(const struct rig *rig, const char *name, unsigned number);
const struct port *rig_port(const struct rig *rig, const char *name, unsigned number);
const struct node *rig_node(const struct rig *rig, const char *name);
size_t rig_count_entries(const struct rig *rig, enum journal_kind kind);
/* The view's report, for the caller to free. NULL if it cannot be printed so. */
char *rig_report(const struct rig *rig, const struct report *report, enum report_form form);

/* In the truth. Returns the new node. */
node_id rig_add_switch(struct rig *rig, const char *name, unsigned port_count);
/* A host with this GUID, or a new one for 0, takes the place of whatever was on the port. */
node_id rig_add_host(struct rig *rig, const char *name, uint64_t guid, port_id switch_port);
/* The truth's port `number` of a node. */
port_id rig_true_port(struct rig *rig, node_id node, unsigned number);
