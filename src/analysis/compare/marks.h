/* Puts marks on a fabric. None of this moves anything that the fabric's lookups hold. */
#pragma once

#include "fabscope/analysis/marks.h"

struct mark_content {
	enum tone tone;
	port_id labelled;
	const char *word, *text;
};

/*
 * A second mark adds its text to the first, and the graver one gives the word.
 * NO_PORT is skipped.
 */
void mark_port(struct fabric *fabric, port_id port, enum port_record kind,
	       struct mark_content mark);
/* For setting the flags of a mark that is there. */
struct mark *mark_edit(struct fabric *fabric, port_id port, enum port_record kind);
void mark_node(struct fabric *fabric, node_id node, struct mark_content mark);
void mark_fabric(struct fabric *fabric, enum fabric_record kind, struct mark_content mark);

/* The counters whose growth is a change. Traffic and waiting always grow. */
static inline uint64_t compared_counters(void)
{
	return counter_class_mask(CLASS_DAMAGE) | counter_class_mask(CLASS_DROP) |
	       COUNTER_BIT(COUNTER_XMIT_DISCARDS);
}

/*
 * FABRIC_EARLIER_ERRORS holds one of these a port. Counters are published apart from the fabric,
 * so their growth cannot be a mark, and is worked out when it is shown.
 */
struct earlier_errors {
	uint64_t present; /* COUNTER_BITs */
	uint64_t sum;
};

uint64_t sum_of_counters(const struct reading *reading, uint64_t mask);
