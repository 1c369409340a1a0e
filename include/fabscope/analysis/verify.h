/* A fabric against its plan, as opareport's verify reports judge it. Any thread. */
#pragma once

#include "fabscope/analysis/link_scope.h"
#include "fabscope/model/plan.h"

enum problem {
	PROBLEM_MISSING,
	PROBLEM_UNEXPECTED,
	PROBLEM_MISCONNECTED, /* only one end of a planned link was found */
	PROBLEM_DUPLICATE,    /* it was found, but is taken, or its ends are not cabled together */
	PROBLEM_DIFFERENT,
	PROBLEM_COUNT
};

enum mismatch {
	MISMATCH_NODE_GUID = 1 << 0,
	MISMATCH_NAME = 1 << 1,
	MISMATCH_PORT_NUMBER = 1 << 2,
	MISMATCH_PORT_GUID = 1 << 3,
	MISMATCH_TYPE = 1 << 4,
	MISMATCH_STATE = 1 << 5, /* it is not active */
};

/* A node, a manager or one end of a link. */
struct verdict_end {
	struct plan_place place; /* NO_NODE and NO_PORT for what was not found */
	struct plan_port wanted; /* zero if the plan does not have it */
	unsigned mismatches;	 /* enum mismatch */
	bool taken;		 /* found, but not as part of this planned link */
};

struct verdict {
	enum problem problem;
	uint32_t item; /* in the plan's nodes, managers or links; INDEX_NONE if unexpected */
	struct verdict_end ends[2]; /* the second only for a link */
	unsigned wanted_rate;	    /* Mb/s, if the link has another; else 0 */
	bool wrong_mtu;
};

struct verdicts {
	LIST(struct verdict) faults;
	size_t checked, total;
};

struct verification {
	struct verdicts of_fabric; /* what is unexpected or different */
	struct verdicts of_plan;   /* what is missing, misconnected or duplicate */
	size_t counts[PROBLEM_COUNT];
};

/* `match` is the query's plan, resolved against its fabric. */
struct verification verify_nodes(const struct query *query, const struct plan_match *match,
				 enum node_type type);
struct verification verify_managers(const struct query *query, const struct plan_match *match);
struct verification verify_links(const struct query *query, const struct plan_match *match,
				 enum link_scope scope);
void verification_free(struct verification *verification);
