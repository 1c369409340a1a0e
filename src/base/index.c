#include "fabscope/base/index.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/random.h"

struct slot {
	uint64_t key;
	uint32_t id; /* INDEX_NONE while free */
} __attribute__((packed, aligned(4)));

/* The slot that holds `key`, or the free one where it belongs. */
static struct slot *probe(const struct blob *blob, uint64_t key)
{
	struct slot *slots = (struct slot *)blob->data;
	size_t mask = blob->size / sizeof(struct slot) - 1;
	uint64_t state = key;
	size_t at = random_next(&state) & mask;

	while (slots[at].id != INDEX_NONE && slots[at].key != key)
		at = (at + 1) & mask;
	return &slots[at];
}

uint32_t index_get(const struct index *index, uint64_t key)
{
	return index->slots ? probe(index->slots, key)->id : INDEX_NONE;
}

static void grow(struct index *index, size_t old_capacity)
{
	struct blob *grown = NULL;

	blob_edit(&grown, MAX(old_capacity * 2, 16) * sizeof(struct slot), 0xff);
	for (size_t i = 0; i < old_capacity; i++) {
		struct slot slot = ((const struct slot *)index->slots->data)[i];

		if (slot.id != INDEX_NONE)
			*probe(grown, slot.key) = slot;
	}
	blob_release(index->slots);
	index->slots = grown;
}

void index_put(struct index *index, uint64_t key, uint32_t id)
{
	size_t capacity = blob_bytes(index->slots).size / sizeof(struct slot);

	if (!index->slots || index->count >= capacity / 2)
		grow(index, capacity);
	else
		blob_edit(&index->slots, index->slots->size, 0);

	struct slot *slot = probe(index->slots, key);

	index->count += slot->id == INDEX_NONE;
	*slot = (struct slot){ key, id };
}

struct index index_copy(const struct index *index)
{
	return (struct index){ blob_retain(index->slots), index->count };
}

void index_free(struct index *index)
{
	blob_release(index->slots);
	*index = (struct index){ 0 };
}

uint32_t *index_array(size_t count)
{
	return memset(xreallocarray(NULL, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

uint64_t index_hash(const void *bytes, size_t size)
{
	uint64_t hash = size;

	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		memcpy(&word, (const char *)bytes + at, MIN(sizeof(word), size - at));
		word ^= hash;
		hash = random_next(&word);
	}
	return hash;
}

/* Strings whose hashes collide take the following keys. Leaves *key where the search ended. */
static uint32_t find_name(const struct names *names, const char *text, size_t length, uint64_t *key)
{
	for (*key = index_hash(text, length);; ++*key) {
		uint32_t number = index_get(&names->index, *key);

		if (number == INDEX_NONE || (strncmp(names->texts[number], text, length) == 0 &&
					     strlen(names->texts[number]) == strnlen(text, length)))
			return number;
	}
}

uint32_t names_find(const struct names *names, const char *text, size_t length)
{
	uint64_t key;

	return find_name(names, text, length, &key);
}

uint32_t names_add(struct names *names, const char *text, size_t length)
{
	uint64_t key;
	uint32_t number = find_name(names, text, length, &key);

	if (number != INDEX_NONE)
		return number;
	names->texts = list_make_room(names->texts, names->count, &names->capacity, sizeof(char *));
	names->texts[names->count] = xstrndup(text, length);
	index_put(&names->index, key, names->count);
	return names->count++;
}

void names_free(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->texts[i]);
	free(names->texts);
	index_free(&names->index);
	*names = (struct names){ 0 };
}
