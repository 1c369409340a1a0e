/* How many of each counter are too many. */
#pragma once

#include "fabscope/model/counters.h"

struct thresholds {
	uint64_t limits[COUNTER_COUNT]; /* 0: not checked. Data is in the dialect's words */
	unsigned link_quality;		/* a quality below this is flagged; 0: not checked */
	unsigned lanes_down;
	bool or_equal; /* a count that equals its limit is over it */
};

/* Omni-Path's are those that its tools install. */
struct thresholds thresholds_default(enum dialect dialect);

static inline bool thresholds_exceeded(const struct thresholds *thresholds, uint64_t limit,
				       uint64_t value)
{
	return limit && (value > limit || (thresholds->or_equal && value == limit));
}
