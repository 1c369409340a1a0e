/* Shorthand for the rows of the table in schema.h. */
#pragma once

#include "fabscope/base/alloc.h"
#include "schema.h"

/* Where a value is. */
#define AT(member)                                                                                 \
	.offset = offsetof(struct draft, member), .size = sizeof(((struct draft *)NULL)->member)
#define IN(member, bits) AT(member), .place = (bits)
#define FLAG(member) IN(member, BITS(7, 1))

/* How it is written. */
#define DECIMAL .form = FORM_DECIMAL
#define HEX(count) .form = FORM_HEX, .digits = (count)
#define WORDS(list) .words = (&(const struct words){ list, COUNT_OF(list) })
#define SERIES(...) .series = (&(const struct series){ __VA_ARGS__ })

#define CHILDREN(...) .children = ((const struct element[]){ __VA_ARGS__, { 0 } })

/* The one element that holds what we add to a node, a port, a manager or the whole. */
#define ADDITIONS "Fabscope", .flags = OMIT_ZERO
