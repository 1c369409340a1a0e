/* A wire record's fields as data, for whatever lists, reads or writes all of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "fabscope/base/bits.h"

enum layout_show {
	LAYOUT_DECIMAL,
	LAYOUT_HEX,
	LAYOUT_TEXT,
	LAYOUT_BYTES,  /* wider than 64 bits, in hex */
	LAYOUT_SECRET, /* a management key: never shown */
};

struct layout_field {
	const char *name; /* the specification's */
	unsigned place;	  /* from BITS() */
	enum layout_show show;
	/* Optional: writes what the value means, such as "1x, 4x". */
	void (*explain)(uint64_t value, char *buffer, size_t size);
};

struct layout {
	const char *name;
	size_t size; /* bytes */
	const struct layout_field *fields;
	size_t field_count;
};

/* The field's value for a person, with its meaning. Outside text. Returns `buffer`. */
char *layout_format(const struct layout_field *field, const void *record, char *buffer,
		    size_t size);
