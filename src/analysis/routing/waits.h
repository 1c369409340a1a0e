/* The channel dependency graph: which channel a packet may hold while it waits for which other. */
#pragma once

#include "check.h"

/* Zero, with `fabric` and `stride` set, is empty. */
struct waits {
	const struct fabric *fabric;
	uint32_t stride; /* above every port number */
	uint32_t lanes;	 /* a bit for each that is in use */
	/* By the lanes held and wanted: bit port * stride + the next switch's exit number. */
	struct bitset arcs[LANE_LIMIT][LANE_LIMIT];
	/* By lane, then port: when the channel is first used, in any fixed order; or 0. */
	uint64_t *first_uses[LANE_LIMIT];
};

static inline void waits_use(struct waits *waits, struct channel channel, uint64_t when)
{
	uint64_t *first;

	if (!waits->first_uses[channel.vl]) {
		waits->first_uses[channel.vl] =
			xcalloc(waits->fabric->port_count, sizeof(uint64_t));
		waits->lanes |= 1U << channel.vl;
	}
	first = &waits->first_uses[channel.vl][channel.out];
	if (!*first || when < *first)
		*first = when;
}

static inline void waits_add(struct waits *waits, struct channel held, unsigned exit, unsigned vl)
{
	struct bitset *arcs = &waits->arcs[held.vl][vl];

	if (!arcs->words)
		*arcs = bitset_new((size_t)waits->fabric->port_count * waits->stride);
	bitset_add(arcs, (size_t)held.out * waits->stride + exit);
}

/* Steps *cursor, which starts as 0, through what `held` waits for. False after the last. */
bool waits_next(const struct waits *waits, struct channel held, uint32_t *cursor,
		struct channel *wanted);
/* Fills in the check's loops and core. */
void waits_find_loops(const struct waits *waits, struct credit_check *check);
void waits_free(struct waits *waits);
