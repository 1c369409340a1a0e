/* What the counters at both ends say about one cable. Any thread. */
#pragma once

#include "fabscope/model/store.h"

/* Bytes a second that leave by `port`, from its own counter or else from the far end's. */
struct counter_rate cable_traffic_out(const struct view *view, port_id port);
struct counter_rate cable_traffic_in(const struct view *view, port_id port);
/* The busier direction, in percent of what the link can carry. */
struct counter_rate cable_load(const struct view *view, port_id port);

/*
 * Sums over the COUNTER_BITs in `mask` at both ends. The status is COUNTER_KNOWN if either end
 * gave a number and none of them is a lower bound.
 */
struct counter_amount cable_total(const struct view *view, port_id port, uint64_t mask);
struct counter_amount cable_gained(const struct view *view, port_id port, uint64_t mask);

/*
 * Starts loading what the functions above read, for errors or else for traffic. A walk over a full
 * subnet's cables otherwise spends most of its time waiting for memory.
 */
void cable_prefetch(const struct view *view, port_id port, bool for_errors);
