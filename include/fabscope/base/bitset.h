/* A set of small integers with a fixed bound. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fabscope/base/alloc.h"

/* Zero is an empty set with no room; free(set.words) releases one. */
struct bitset {
	uint64_t *words;
	size_t bound;
};

static inline struct bitset bitset_new(size_t bound)
{
	return (struct bitset){ xcalloc((bound + 63) / 64, sizeof(uint64_t)), bound };
}

/* False past the bound, so that a set made for one generation is safe to ask about a later one. */
static inline bool bitset_has(const struct bitset *set, size_t member)
{
	return member < set->bound && set->words[member / 64] >> member % 64 & 1;
}

static inline void bitset_add(struct bitset *set, size_t member)
{
	set->words[member / 64] |= UINT64_C(1) << member % 64;
}
