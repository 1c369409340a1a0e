/*
 * Sparse arrays whose copies share pages until one is written to. They make a generation of the
 * model cost only what changed. One thread edits an array; its copies go to any thread.
 */
#pragma once

#include <stdbool.h>

#include "fabscope/base/blob.h"

enum { PAGE_ITEMS = 64 };

/* Zero is an empty array. Every call on one array passes the same item size. */
struct paged {
	struct blob **pages;
	size_t page_count;
};

/* NULL if nothing on the item's page was ever written; otherwise unwritten items are zero. */
static inline const void *paged_get(const struct paged *array, size_t index, size_t item_size)
{
	const struct blob *page =
		index / PAGE_ITEMS < array->page_count ? array->pages[index / PAGE_ITEMS] : NULL;

	return page ? page->data + index % PAGE_ITEMS * item_size : NULL;
}

/* For an item that is known to have been written. */
static inline const void *paged_at(const struct paged *array, size_t index, size_t item_size)
{
	return array->pages[index / PAGE_ITEMS]->data + index % PAGE_ITEMS * item_size;
}

/* The pointer may be written through until the array is next copied. */
__attribute__((returns_nonnull)) void *paged_edit(struct paged *array, size_t index,
						  size_t item_size);
struct paged paged_copy(const struct paged *array);
void paged_free(struct paged *array);

/* The same for items that are blobs, each of which is shared until it is itself written to. */
struct paged_blobs {
	struct paged slots;
};

static inline struct blob *paged_blobs_get(const struct paged_blobs *array, size_t index)
{
	struct blob *const *slot = paged_get(&array->slots, index, sizeof(struct blob *));

	return slot ? *slot : NULL;
}

/* The item's slot, for blob_edit() or to replace. The array owns one reference to its content. */
__attribute__((returns_nonnull)) struct blob **paged_blobs_edit(struct paged_blobs *array,
								size_t index);
/* Stores a copy of the bytes, or removes the item if `data` is NULL. True if that changed it. */
bool paged_blobs_set(struct paged_blobs *array, size_t index, const void *data, size_t size);
struct paged_blobs paged_blobs_copy(const struct paged_blobs *array);
void paged_blobs_free(struct paged_blobs *array);
