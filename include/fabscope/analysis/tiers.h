/* The levels of a fabric, counted from its hosts. Any thread. */
#pragma once

#include "fabscope/analysis/condition.h"

enum { TIER_HOSTS, TIER_LEAVES, TIER_LIMIT = 8, TIER_NONE = 0xff };

/*
 * A byte a node, for the caller to free: TIER_HOSTS for what is not a switch, and for a switch one
 * more than the tier below it, but under TIER_LIMIT. Aggregation nodes, and replaced switches,
 * are TIER_NONE. Pulled cables still count, so that a fault does not reshape the fabric.
 */
uint8_t *tiers_of(const struct query *query);
/* "host", "leaf", "spine", "core", "tier 4"; "" for TIER_NONE. */
const char *tier_name(unsigned tier);

enum { BUNDLE_RATE_LIMIT = 4 };

/* The cables between two tiers, or within one. */
struct bundle {
	uint32_t cables, conditions[CONDITION_COUNT];
	struct rate rates[BUNDLE_RATE_LIMIT]; /* the commonest first */
	uint32_t rate_counts[BUNDLE_RATE_LIMIT];
	double capacity;	    /* bytes a second, one way */
	uint32_t measured;	    /* cables whose load is known */
	double load_sum, peak_load; /* percent */
};

/* A node in the picture. */
struct tier_member {
	node_id node;
	enum condition condition;
	float load; /* of its busiest cable, in percent; negative if unknown */
};

struct tier {
	LIST(struct tier_member) members; /* by name */
	size_t routers;			  /* among them */
	struct bundle below, within;
};

enum { BUSIEST_LIMIT = 12 };

struct busy_cable {
	port_id port;
	double load;
};

/* What the focus holds of each tier. */
struct tier_summary {
	struct tier tiers[TIER_LIMIT];
	unsigned count;
	struct busy_cable busiest[BUSIEST_LIMIT]; /* ended by a load of 0, if there are fewer */
	uint32_t active, asked; /* links that carry data, and those whose counters were asked for */
	double host_traffic;	/* bytes a second that the hosts send */
};

struct tier_summary *tiers_summarize(const struct query *query);
void tier_summary_free(struct tier_summary *summary);
