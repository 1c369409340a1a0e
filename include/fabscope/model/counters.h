/*
 * Port counters: the latest reading, what changed since the baseline, and recent history.
 * Edited on one thread and published as copies, like the fabric whose port ids it uses.
 */
#pragma once

#include "fabscope/base/alloc.h"
#include "fabscope/model/fabric.h"

enum counter {
	COUNTER_SYMBOL_ERRORS,
	COUNTER_LINK_RECOVERIES,
	COUNTER_LINK_DOWNS,
	COUNTER_RCV_ERRORS,
	COUNTER_LOCAL_INTEGRITY,
	COUNTER_BUFFER_OVERRUNS,
	COUNTER_UNCORRECTABLE,
	COUNTER_FM_CONFIG_ERRORS,
	COUNTER_FEC_UNCORRECTABLE,
	COUNTER_FEC_CORRECTABLE,
	COUNTER_FEC_CORRECTED_SYMBOLS,
	COUNTER_RCV_REMOTE_PHYSICAL,
	COUNTER_RCV_SWITCH_RELAY,
	COUNTER_XMIT_CONSTRAINT,
	COUNTER_RCV_CONSTRAINT,
	COUNTER_VL15_DROPPED,
	COUNTER_QP1_DROPPED,
	COUNTER_XMIT_DISCARDS,
	COUNTER_XMIT_WAIT,
	COUNTER_CONGESTION_DISCARDS,
	COUNTER_RCV_FECN,
	COUNTER_RCV_BECN,
	COUNTER_MARK_FECN,
	COUNTER_XMIT_TIME_CONGESTED,
	COUNTER_XMIT_WASTED_BANDWIDTH,
	COUNTER_XMIT_WAIT_DATA,
	COUNTER_RCV_BUBBLE,
	COUNTER_XMIT_DATA, /* in the dialect's words: see counter_word_bytes() */
	COUNTER_RCV_DATA,
	COUNTER_XMIT_PACKETS,
	COUNTER_RCV_PACKETS,
	COUNTER_UNICAST_XMIT_PACKETS,
	COUNTER_UNICAST_RCV_PACKETS,
	COUNTER_MULTICAST_XMIT_PACKETS,
	COUNTER_MULTICAST_RCV_PACKETS,
	COUNTER_COUNT
};

#define COUNTER_BIT(counter) (UINT64_C(1) << (counter))

enum counter_class {
	CLASS_DAMAGE,	 /* this cable, or a port at its ends, is at fault */
	CLASS_CORRECTED, /* damage that FEC repaired: normal on fast links */
	CLASS_DROP, /* packets dropped for a cause elsewhere: routing, partitions, another cable */
	CLASS_CONGESTION,
	CLASS_TRAFFIC,
};

struct counter_info {
	const char *names[2]; /* by dialect: perfquery's and opareport's; NULL if it has none */
	const char *title;    /* "Symbol errors" */
	enum counter_class class;
	const char *help;
};

extern const struct counter_info counter_infos[COUNTER_COUNT];

/* By either dialect's name, in any case. COUNTER_COUNT if there is none. */
enum counter counter_from_name(const char *name);
/* The COUNTER_BIT of every counter in the class. */
uint64_t counter_class_mask(enum counter_class class);

static inline unsigned counter_word_bytes(enum dialect dialect)
{
	return dialect == DIALECT_OPA ? 8 : 4;
}

static inline bool counter_is_data(unsigned counter)
{
	return counter == COUNTER_XMIT_DATA || counter == COUNTER_RCV_DATA;
}

/* People give and read data in megabytes, and other counters as they are. */
static inline uint64_t counter_unit(enum dialect dialect, unsigned counter)
{
	return counter_is_data(counter) ? 1000000 / counter_word_bytes(dialect) : 1;
}

static inline uint64_t counter_megabytes(enum dialect dialect, uint64_t words)
{
	return words / counter_unit(dialect, COUNTER_XMIT_DATA);
}

struct reading {
	int64_t at_ms;	    /* 0 if the port was never read; a file's readings use any other time */
	uint64_t present;   /* COUNTER_BITs that the agent offers and gave */
	uint64_t saturated; /* those that stand at their maximum */
	bool unanswered;    /* the last attempt failed: the values are as of at_ms */
	bool has_quality;
	uint8_t quality, lanes_down; /* Omni-Path's link quality, 0 to 5 */
	uint64_t values[COUNTER_COUNT];
};

/* Exists from a port's second reading. */
struct trend {
	int64_t damaged_ms; /* when a CLASS_DAMAGE counter last grew, or 0 */
	int64_t since_ms;   /* of the reading that `gained` counts from */
	uint64_t grown;	    /* COUNTER_BITs whose `gained` is not 0 */
	uint64_t cleared;   /* COUNTER_BITs that someone cleared since the baseline */
	uint64_t compared;  /* COUNTER_BITs that were in two readings running */
	uint32_t baseline;  /* `gained`, `grown` and `cleared` hold only for this baseline */
	uint64_t gained[COUNTER_COUNT]; /* summed across clears, so never negative */
	float rates[COUNTER_COUNT]; /* a second, between the last two readings; -1 across a clear */
};

/* What one counter gained in one second. */
struct counter_step {
	uint32_t second; /* since the epoch */
	uint32_t counter;
	uint64_t amount;
};

struct counters {
	int64_t baseline_ms; /* 0 until the first reading */
	uint32_t baseline;
	uint64_t edits;
	size_t history_bytes;
	struct paged readings, trends;
	struct paged_blobs histories;
};

/* These are all different from a value of zero. */
enum counter_status {
	COUNTER_KNOWN,
	COUNTER_UNREAD, /* not asked yet, or not twice where a change is wanted */
	COUNTER_UNSUPPORTED,
	COUNTER_UNANSWERED,
	COUNTER_SATURATED, /* the amount is a lower bound */
	COUNTER_CLEARED,   /* of a change: likewise, since someone reset the counter meanwhile */
};

struct counter_amount {
	enum counter_status status;
	uint64_t amount;
};

struct counter_rate {
	enum counter_status status;
	double per_second;
};

/* NULL if the port was never asked. */
const struct reading *counters_reading(const struct counters *counters, port_id port);
/* NULL before the second reading. */
const struct trend *counters_trend(const struct counters *counters, port_id port);
/* Starts loading from memory what is held about this counter and its neighbours. */
void counters_prefetch(const struct counters *counters, port_id port, enum counter counter);
/* COUNTER_BITs that grew since the baseline. */
uint64_t counters_grown(const struct counters *counters, port_id port);

struct counter_amount counters_total(const struct counters *counters, port_id port,
				     enum counter counter);
struct counter_amount counters_gained(const struct counters *counters, port_id port,
				      enum counter counter);
struct counter_rate counters_rate(const struct counters *counters, port_id port,
				  enum counter counter);
/* Oldest first. Kept for damage on any port, and for every counter of a watched one. */
const struct counter_step *counters_history(const struct counters *counters, port_id port,
					    size_t *count);

struct counters *counters_new(void);
struct counters *counters_copy(const struct counters *counters);
void counters_free(struct counters *counters);

/* Takes a whole new reading. Returns the COUNTER_BITs that fell: someone cleared them. */
uint64_t counters_record(struct counters *counters, port_id port, const struct reading *reading,
			 bool watched);
/* Takes the memory that the port's second reading will need. */
void counters_reserve_trend(struct counters *counters, port_id port);
void counters_record_silence(struct counters *counters, port_id port);
/* Changes count from each port's latest reading on. */
void counters_set_baseline(struct counters *counters, int64_t now_ms);
/* Replaces every total by what it gained since the baseline, as if it had been cleared then. */
void counters_subtract_baseline(struct counters *counters, uint32_t port_count);
