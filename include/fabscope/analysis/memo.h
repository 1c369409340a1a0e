/*
 * Keeps the results of slow analyses until the topology or the tables change, so that sorting or
 * searching a sheet does not run its analysis again. Any thread.
 */
#pragma once

#include "fabscope/analysis/query.h"

enum memo_kind {
	MEMO_PATH_USAGE,
	MEMO_LID_USAGE,
	MEMO_ROUTE_FAULTS,
	MEMO_CREDIT_LOOPS,
	MEMO_FLOOD_FAULTS,
	MEMO_GROUP_FAULTS,
	MEMO_TIERS,
	MEMO_KIND_COUNT
};

struct memo *memo_new(void);
void memo_free(struct memo *memo);

/* A copy of what was kept for the query's view, for the caller to free; or NULL. */
void *memo_recall(const struct query *query, enum memo_kind kind);
/* Stores a copy, if the query has a memo. */
void memo_keep(const struct query *query, enum memo_kind kind, const void *result, size_t size);
