/* A growing hash table from 64-bit keys to ids. One thread edits it; copies go to any thread. */
#pragma once

#include "fabscope/base/blob.h"

#define INDEX_NONE UINT32_MAX

/* Zero is an empty index. */
struct index {
	struct blob *slots;
	uint32_t count;
};

/* The id stored under `key`, or INDEX_NONE. */
uint32_t index_get(const struct index *index, uint64_t key);
/* Adds or replaces. `id` must not be INDEX_NONE. */
void index_put(struct index *index, uint64_t key, uint32_t id);
/* Constant time: the two share their slots until either is written to. */
struct index index_copy(const struct index *index);
void index_free(struct index *index);

/* For keys that are small: `count` ids, all INDEX_NONE, for the caller to free. */
uint32_t *index_array(size_t count);

/* A key for bytes. Different bytes can share one, so compare what the id stands for. */
uint64_t index_hash(const void *bytes, size_t size);

/* Numbers distinct strings from 0, in the order they are first added. Zero is an empty set. */
struct names {
	struct index index;
	char **texts; /* by number; each is a NUL-terminated copy that never moves */
	size_t count, capacity;
};

uint32_t names_add(struct names *names, const char *text, size_t length);
/* The string's number, or INDEX_NONE. */
uint32_t names_find(const struct names *names, const char *text, size_t length);
void names_free(struct names *names);
