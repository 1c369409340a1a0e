/* The sections of ibdiagnet2.db_csv that we read. Columns vary by version, so go by their names. */
#pragma once

#include "csv.h"
#include "draft.h"

/* One row, under its section's header. */
struct db_row {
	struct draft *draft;
	const struct csv_row *header, *cells;
	const int *columns;		   /* where each of the section's named columns is, or -1 */
	const struct db_counter *counters; /* beside the header */
	struct error *err;
};

/* What a column counts, if anything. */
struct db_counter {
	enum counter counter; /* or COUNTER_COUNT */
	bool extended;
};

struct db_column {
	const char *name;
	unsigned place; /* in the attribute that the section holds, or 0 */
};

enum { DB_COLUMN_LIMIT = 64 };

struct db_section {
	const char *name;
	const struct db_column *columns; /* ended by a NULL name */
	unsigned required;		 /* this many of the first columns */
	int (*read)(const struct db_row *row);
	bool is_extra; /* what cannot be read of it is skipped, and the file still opens */
};

/* Ended by a NULL name. */
extern const struct db_section db_sections[];
