#include "fabscope/base/sort.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

/* A radix sort from the lowest byte up, which skips the bytes that all keys share. */
void sort_by_key(struct keyed_id *items, size_t count)
{
	uint64_t varying = 0;

	for (size_t i = 1; i < count; i++)
		varying |= items[i].key ^ items[0].key;
	if (!varying)
		return;

	struct keyed_id *spare = xreallocarray(NULL, count, sizeof(*spare));
	struct keyed_id *from = items, *to = spare;

	for (unsigned shift = 0; shift < 64; shift += 8) {
		size_t starts[256 + 1] = { 0 };

		if (!(varying >> shift & 0xff))
			continue;
		for (size_t i = 0; i < count; i++)
			starts[(from[i].key >> shift & 0xff) + 1]++;
		for (size_t digit = 1; digit < 256; digit++)
			starts[digit] += starts[digit - 1];
		for (size_t i = 0; i < count; i++)
			to[starts[from[i].key >> shift & 0xff]++] = from[i];
		from = to;
		to = from == items ? spare : items;
	}
	if (from != items)
		memcpy(items, from, count * sizeof(*items));
	free(spare);
}
