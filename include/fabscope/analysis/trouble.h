/* What the counters and history of one cable say is wrong with it. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* Worst first: what happens now comes before old totals, and congestion after all damage. */
enum trouble_kind {
	TROUBLE_GROWING,
	TROUBLE_FLAPPING,
	TROUBLE_PULLED,
	TROUBLE_EARLIER, /* errors since the baseline, but none lately */
	TROUBLE_BOUNCED, /* went down once, and came back */
	TROUBLE_POOR_QUALITY,
	TROUBLE_OVER_THRESHOLD,
	TROUBLE_SATURATED,
	TROUBLE_UNANSWERED,
	TROUBLE_DROPS,
	TROUBLE_OLD_ERRORS, /* within their threshold */
	TROUBLE_DISCARDS,
	TROUBLE_CONGESTED,
	TROUBLE_TRAFFIC_SATURATED,
	TROUBLE_NONE,
};

struct trouble {
	enum trouble_kind kind;
	port_id port;	      /* the end that shows it */
	enum counter counter; /* COUNTER_COUNT if no counter does */
	bool growing;	      /* `amount` is since the baseline, not a total */
	uint64_t amount;
};

/* The worst of each sort, from both ends. */
struct troubles {
	struct trouble damage, congestion;
};

struct trouble_info {
	const char *name;  /* as a finding's kind */
	const char *label; /* one word, for a column */
	enum tone tone;
	const char *advice;
};

extern const struct trouble_info trouble_infos[TROUBLE_NONE];

struct troubles cable_troubles(const struct view *view, const struct thresholds *thresholds,
			       port_id id);
/* "+4,210 symbol errors, 35/s". Returns `buffer`. */
char *trouble_describe(const struct view *view, struct trouble trouble, char *buffer, size_t size);

/* A row a cable with any trouble, worst first. */
extern const struct sheet_type error_sheet;
