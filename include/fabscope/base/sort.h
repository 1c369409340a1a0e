/* Sorts ids by a number in linear time. Any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct keyed_id {
	uint64_t key;
	uint32_t id;
};

/* Ascending and stable. */
void sort_by_key(struct keyed_id *items, size_t count);
