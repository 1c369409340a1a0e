/* Whether the multicast tables carry each group's packets to its members alone. Any thread. */
#pragma once

#include "fabscope/analysis/query.h"

enum flood_fault_kind {
	FLOOD_DEAD_PORT, /* it is sent out of a port without a link */
	FLOOD_LOOP,	 /* it comes to a switch for the second time */
	FLOOD_STRANGER,	 /* it is delivered to a port that has not joined */
	FLOOD_MISSED,	 /* a member does not get it; opareport does not look for this */
	FLOOD_FAULT_KINDS
};

enum { FLOOD_ENDS = -1 };

struct flood_step {
	port_id in;
	int exit; /* a port number, or FLOOD_ENDS */
};

/* One branch of the flood from one switch. A missed member is a single step, and is listed once. */
struct flood_fault {
	enum flood_fault_kind kind;
	uint32_t mlid, members;
	size_t first_step, step_count;
};

struct multicast_check {
	uint32_t groups;   /* with members */
	uint64_t branches; /* followed from a switch with members to their end */
	uint64_t counts[FLOOD_FAULT_KINDS];
	LIST(struct flood_fault) faults; /* the first FLOOD_FAULT_LIMIT */
	LIST(struct flood_step) steps;
};

enum { FLOOD_FAULT_LIMIT = 500000 };

/* Returns NULL with *err set if it is cancelled. */
struct multicast_check *multicast_check_run(const struct query *query, struct error *err);
void multicast_check_free(struct multicast_check *check); /* accepts NULL */
