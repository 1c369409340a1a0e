/* Buffered output to a descriptor or to memory. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "fabscope/base/error.h"

/* Zero collects everything in `data`, which is not terminated until out_take(). */
struct out {
	char *data;
	size_t size, capacity;
	bool has_descriptor;
	int descriptor;
	int failure; /* errno of the first failed write; later output is dropped */
};

struct out out_to_descriptor(int descriptor);
/* Flushes and frees. Fails, naming `name`, if any write did. The descriptor stays open. */
int out_finish(struct out *out, const char *name, struct error *err);
/* What a memory output holds, as a string for the caller to free. Leaves `out` empty. */
char *out_take(struct out *out);

void out_make_room(struct out *out, size_t size);

/* Room for `size` bytes; add what was used of it to out->size. */
static inline char *out_reserve(struct out *out, size_t size)
{
	if (out->capacity - out->size <= size)
		out_make_room(out, size);
	return out->data + out->size;
}

static inline void out_bytes(struct out *out, const void *bytes, size_t size)
{
	memcpy(out_reserve(out, size), bytes, size);
	out->size += size;
}

/* For our own words. Text from the fabric or a file goes through out_text() or its kin. */
static inline void out_str(struct out *out, const char *text)
{
	out_bytes(out, text, strlen(text));
}

static inline void out_char(struct out *out, char character)
{
	out_bytes(out, &character, 1);
}

static inline void out_spaces(struct out *out, size_t count)
{
	memset(out_reserve(out, count), ' ', count);
	out->size += count;
}

__attribute__((format(printf, 2, 3))) void out_printf(struct out *out, const char *format, ...);
/* As %*llu and 0x%0*llx, several times faster. */
void out_uint(struct out *out, uint64_t value, unsigned width);
void out_hex(struct out *out, uint64_t value, unsigned digits);

/* Outside text, made harmless for each destination. Unsafe bytes read \xNN, except as noted. */
void out_text(struct out *out, const char *text);
/* Element content, or an attribute value in double quotes. */
void out_xml_text(struct out *out, const char *text);
/* With its quotes. Control characters are kept, as \u escapes. */
void out_json_string(struct out *out, const char *text);
/* Quoted where needed, and with ' before what a spreadsheet would run as a formula. */
void out_csv_text(struct out *out, const char *text);
