/* Given the cables that should be there, finds which are, and where the others went. */
#pragma once

#include "fabscope/analysis/sheet.h"
#include "fabscope/model/plan.h"

enum fate { FATE_ABSENT, FATE_IN_PLACE, FATE_MOVED, FATE_IGNORED };

struct wanted_cable {
	struct plan_place ends[2];
	enum fate fate;	  /* the caller sets FATE_ABSENT or FATE_IGNORED */
	port_id found[2]; /* where each end is, unless it is absent or ignored */
};

/* By port: the first cable that should be there, and the one that is; or INDEX_NONE. */
struct rewiring {
	uint32_t *wanted_at, *found_at;
};

/* A cable that wants a port which an earlier one wants, or one in place has, is left absent. */
struct rewiring rewiring_solve(const struct fabric *fabric, struct wanted_cable *cables,
			       size_t count);
void rewiring_free(struct rewiring *rewiring);

/* The end that is not where it should be: 0 or 1, or -1 if both are. For a moved cable. */
int moved_end(const struct wanted_cable *cable);

/* Returned by value, so that `.text` can be a printf argument. Outside text. */
struct place_text {
	char text[176];
};

struct place_text port_text(const struct fabric *fabric, port_id port);	 /* "port 13 (1/7/1)" */
struct place_text place_text(const struct fabric *fabric, port_id port); /* "leaf02 port 7" */
