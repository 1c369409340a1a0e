/* The job behind a table: its sheet, built, searched and sorted. */
#pragma once

#include "columns.h"
#include "job.h"
#include "table.h"

struct listing_request {
	const struct table_spec *spec;
	const char *columns; /* the spec's, or the user's */
	struct subject subject;
	char sort[64]; /* a key, or "" */
	char search[248];
	uint64_t descending; /* wide, so that the whole can be compared as bytes */
};

struct listing {
	struct listing_request request;
	struct sheet *sheet;
	struct columns columns;
	uint64_t *identities; /* by position */
	size_t unsearched_count;
	size_t tones[TONE_BAD + 1];
	size_t best_match; /* a position */
};

const struct job_type *listing_job(const struct table_spec *spec);
/* The position of the row with this identity, or SIZE_MAX. */
size_t listing_find(const struct listing *listing, uint64_t identity);

/* table.c */
const struct listing_request *table_request(const struct table *table);
const struct columns *table_columns(const struct table *table);
