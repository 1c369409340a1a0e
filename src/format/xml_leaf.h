/*
 * Nineteen in twenty elements of a snapshot are a short word or number between two tags, and
 * libxml2 alone would spend three quarters of a report's time on them. This takes those, and only
 * when they are well-formed beyond doubt. Everything else is libxml2's.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* <name>text</name> or <name key="value">text</name>, in printable ASCII without entities. */
struct xml_leaf {
	char *name, *text;
	char *key, *value, *value_end; /* `key` is NULL without an attribute */
	char *end;
	unsigned lines_before; /* in the white space that precedes it */
};

/* If `text` starts with such a leaf, terminates its name, key and text in place. */
bool xml_take_leaf(char *text, struct xml_leaf *leaf);
