/*
 * Results as rows and fields. One field serves a pane's column, its sort order and its help, and
 * the text, CSV and JSON reports. A sheet is built on any one thread, and then read from any.
 */
#pragma once

#include "fabscope/analysis/query.h"

/* The kinds without a number are all different from zero. */
enum value_kind {
	VALUE_NONE, /* does not apply, or is not known */
	VALUE_UINT,
	VALUE_REAL,
	VALUE_TEXT,
	VALUE_UNSUPPORTED,
	VALUE_UNANSWERED,
	VALUE_SATURATED, /* `uint` is a lower bound */
	VALUE_CLEARED,	 /* likewise */
};

/* How a cell or row should strike the eye. The text always says it too. */
enum tone { TONE_PLAIN, TONE_QUIET, TONE_GOOD, TONE_NOTICE, TONE_WARNING, TONE_BAD };

struct value {
	enum value_kind kind;
	enum tone tone;
	uint64_t uint; /* for text, an optional rank to sort by first */
	double real;
	const char *text; /* outside text: in the view, the result or the row's scratch space */
};

/* How a number reads to a person. CSV and JSON give it bare, except for GUIDs and times. */
enum show {
	SHOW_TEXT,
	SHOW_NUMBER, /* 1944 */
	SHOW_COUNT,  /* 1,944 */
	SHOW_CHANGE, /* +1,944 */
	SHOW_GUID,
	SHOW_BYTE_RATE, /* a real, bytes a second: 12.1 GB/s */
	SHOW_RATE,	/* a real, a second: 4.2k/s */
	SHOW_PERCENT,	/* a real, 0 to 100 */
	SHOW_TIME,	/* ms since the epoch */
};

enum { CELL_SIZE = 512 };

/* One row, while its fields are read. */
struct row {
	const struct view *view;
	const void *result; /* the sheet's */
	uint32_t id; /* what the sheet type makes of it: a port, a node, an index into the result */
	/* What the row is about, or NO_NODE and NO_PORT: for shared fields, search, Enter and w. */
	node_id node;
	port_id port, peer;
	uint64_t identity; /* the same in the next generation, so that a cursor can follow it */
	enum tone tone;
	char scratch[CELL_SIZE]; /* a getter's text; lasts until the next getter is called */
};

struct field {
	const char *key; /* in CSV, JSON and settings */
	const char *title;
	const char *help;
	enum show show;
	unsigned width; /* columns that usually suffice in a pane; text may get more */
	int argument;	/* lets one getter serve many fields */
	struct value (*get)(struct row *row, const struct field *field);
	/* Optional: false where the field means nothing, as without a plan or in one dialect. */
	bool (*applies)(const struct query *query, const struct field *field);
};

struct sheet;

struct sheet_type {
	const char *name;
	const struct field *const *fields; /* ended by NULL */
	/* Adds the rows that the query's focus holds, in their natural order. */
	int (*build)(struct sheet *sheet, const struct query *query, struct error *err);
	/* Fills in what the row is about. `identity` starts as the id, the rest as nothing. */
	void (*locate)(struct row *row);
	void (*free_result)(void *result); /* optional */
};

struct sheet {
	const struct sheet_type *type;
	const struct view *view; /* retained */
	void *result;
	LIST(uint32_t) rows;
	LIST(const struct field *) fields; /* those of the type that apply */
	char note[256]; /* optional: why there are no rows, or what they leave out */
};

/* Returns NULL with *err set. The sheet does not point into the query. */
struct sheet *sheet_build(const struct sheet_type *type, const struct query *query,
			  struct error *err);
void sheet_free(struct sheet *sheet); /* accepts NULL */
/* Readies *row for the row at `position`. */
void sheet_row(const struct sheet *sheet, size_t position, struct row *row);
/* NULL if the sheet has no such field. */
const struct field *sheet_field(const struct sheet *sheet, const char *key);

/* Stable. Rows without a value come last in either direction. */
void sheet_sort(struct sheet *sheet, const struct field *field, bool descending);

static inline struct value field_value(const struct field *field, struct row *row)
{
	return field->get(row, field);
}

/* The value as a person reads it. Outside text: either value.text, or written into `buffer`. */
const char *value_format(struct value value, enum show show, char buffer[CELL_SIZE]);

static inline struct value value_none(void)
{
	return (struct value){ .kind = VALUE_NONE };
}

static inline struct value value_uint(uint64_t uint)
{
	return (struct value){ .kind = VALUE_UINT, .uint = uint };
}

static inline struct value value_real(double real)
{
	return (struct value){ .kind = VALUE_REAL, .real = real };
}

/* NULL is no value. */
static inline struct value value_text(const char *text)
{
	return (struct value){ .kind = text ? VALUE_TEXT : VALUE_NONE, .text = text };
}

static inline struct value value_toned(struct value value, enum tone tone)
{
	value.tone = tone;
	return value;
}

__attribute__((format(printf, 2, 3))) struct value value_printf(struct row *row, const char *format,
								...);
struct value value_of_amount(struct counter_amount amount);
struct value value_of_rate(struct counter_rate rate, double scale);
