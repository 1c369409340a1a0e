/* Ports whose counters are past their thresholds, as -o errors finds them. Any thread. */
#pragma once

#include "fabscope/analysis/link_scope.h"

/* What can have a threshold: any enum counter, or one of these. */
enum { GAUGE_QUALITY = COUNTER_COUNT, GAUGE_LANES_DOWN, GAUGE_COUNT };

/* Every gauge, in the order that thresholds are listed. */
extern const uint8_t gauge_order[];
extern const size_t gauge_count;

struct breach {
	unsigned gauge;
	uint64_t value, limit; /* data in megabytes */
};

struct link_errors {
	struct link_list links; /* those with a breach; free links.ports.items */
	size_t checked;		/* links with counters at an end that was to be checked */
};

/* NULL if the dialect has no such gauge. */
const char *gauge_name(enum dialect dialect, unsigned gauge);
/* As a breach gives it. 0 if the gauge is not checked. */
uint64_t gauge_limit(const struct query *query, unsigned gauge);

/* Returns how many breaches the port has. */
size_t port_breaches(const struct query *query, port_id port, struct breach breaches[GAUGE_COUNT]);
struct link_errors link_errors_find(const struct query *query);
