/* A plan's cables against one generation of a fabric. */
#pragma once

#include "rewiring.h"

/* In the order that they are listed: what one pair of hands can mend comes first. */
enum cabling_kind {
	CABLING_SWAPPED,
	CABLING_WRONG_PORT,
	CABLING_WRONG_NODE,
	CABLING_MISSING,
	CABLING_UNEXPECTED,
	CABLING_WRONG_RATE,
	CABLING_BAD_PLAN,
	CABLING_UNKNOWN, /* it is beyond a port where nothing answers */
	CABLING_KIND_COUNT
};

struct cabling_finding {
	enum cabling_kind kind;
	uint32_t link;	/* in the plan; INDEX_NONE for an unexpected cable */
	uint32_t other; /* the one it is swapped with or clashes with, or INDEX_NONE */
	port_id port;	/* where to go; NO_PORT if neither end is in the fabric */
};

/* It borrows the plan and the fabric. */
struct cabling {
	const struct plan *plan;
	const struct fabric *fabric;
	struct wanted_cable *cables; /* beside the plan's links */
	struct rewiring rewiring;
	LIST(struct cabling_finding) findings;
	size_t right;
};

struct cabling *cabling_check(const struct plan *plan, const struct fabric *fabric);
void cabling_free(struct cabling *cabling);

/* "move C0417 from leaf02 port 7 to port 6". Outside text. Returns `buffer`. */
const char *cabling_advice(const struct cabling *cabling, const struct cabling_finding *finding,
			   char buffer[CELL_SIZE]);
