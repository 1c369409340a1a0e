/* Pieces for a layout field's explain(). Each takes names by index, where NULL is no name. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* "1x, 4x, 0x100": the names of the bits that are set, by bit number, then what has no name. */
void explain_bits(uint64_t value, const char *const *names, size_t count, char *buffer,
		  size_t size);
/* The value's name, or "". */
void explain_choice(uint64_t value, const char *const *names, size_t count, char *buffer,
		    size_t size);
/* A time of 4.096 us x 2^value. */
void explain_timeout(uint64_t value, char *buffer, size_t size);
