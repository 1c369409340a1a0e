/* The differences between two fabrics. */
#pragma once

#include "pairing.h"
#include "rewiring.h"

/* In the order that they are listed. */
enum change_kind {
	CHANGE_NODE_GONE,
	CHANGE_UNANSWERED, /* it is not seen, but its link is up */
	CHANGE_CABLE_GONE,
	CHANGE_MOVED,
	CHANGE_WIDTH,
	CHANGE_SPEED,
	CHANGE_RATE, /* both of those */
	CHANGE_STATE,
	CHANGE_COUNTERS,
	CHANGE_MANAGER,
	CHANGE_REPLACED,
	CHANGE_NODE_NEW,
	CHANGE_CABLE_NEW,
	CHANGE_NAME,
	CHANGE_LID,
	CHANGE_KIND_COUNT
};

/* What it is about, then and now. Any part may be NO_NODE or NO_PORT. */
struct change {
	enum change_kind kind;
	struct plan_place then, now;
};

/* It borrows the fabrics and the counters. */
struct changes {
	struct pairing pairing;
	const struct counters *counters_then, *counters_now;
	LIST(struct change) all;
};

/* Without counters_now, counters are not compared. */
struct changes *changes_find(const struct view *earlier, const struct fabric *fabric,
			     const struct counters *counters_now);
void changes_free(struct changes *changes);

/* The COUNTER_BITs that grew at a port of the present fabric. */
uint64_t changes_grown(const struct changes *changes, port_id now);

/* What it was, or what it is; NULL for nothing. Outside text, in `buffer`. */
const char *change_describe(const struct changes *changes, const struct change *change, bool now,
			    char buffer[CELL_SIZE]);
