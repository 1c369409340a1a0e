#include "fabscope/base/paged.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

static struct blob **page_slot(struct paged *array, size_t index)
{
	size_t page = index / PAGE_ITEMS;

	if (page >= array->page_count) {
		size_t count = page + 1 + page / 4;

		array->pages = xreallocarray(array->pages, count, sizeof(struct blob *));
		while (array->page_count < count)
			array->pages[array->page_count++] = NULL;
	}
	return &array->pages[page];
}

void *paged_edit(struct paged *array, size_t index, size_t item_size)
{
	uint8_t *page = blob_edit(page_slot(array, index), PAGE_ITEMS * item_size, 0);

	return page + index % PAGE_ITEMS * item_size;
}

struct paged paged_copy(const struct paged *array)
{
	struct paged copy = { .page_count = array->page_count };

	if (copy.page_count)
		copy.pages = xcalloc(copy.page_count, sizeof(struct blob *));
	for (size_t i = 0; i < copy.page_count; i++)
		copy.pages[i] = blob_retain(array->pages[i]);
	return copy;
}

static void free_pages(struct paged *array, void (*release)(struct blob *page))
{
	for (size_t i = 0; i < array->page_count; i++)
		release(array->pages[i]);
	free(array->pages);
	*array = (struct paged){ 0 };
}

void paged_free(struct paged *array)
{
	free_pages(array, blob_release);
}

static struct blob **blobs_on(struct blob *page)
{
	return (struct blob **)(void *)page->data;
}

/* A page holds one reference to each of its blobs, however many arrays share the page. */
static void release_page_of_blobs(struct blob *page)
{
	if (!page || atomic_fetch_sub_explicit(&page->references, 1, memory_order_acq_rel) > 1)
		return;
	for (size_t i = 0; i < PAGE_ITEMS; i++)
		blob_release(blobs_on(page)[i]);
	free(page);
}

struct blob **paged_blobs_edit(struct paged_blobs *array, size_t index)
{
	struct blob **slot = page_slot(&array->slots, index), *old = *slot;

	if (!old || blob_is_shared(old)) {
		*slot = NULL;
		struct blob **blobs = blob_edit(slot, PAGE_ITEMS * sizeof(struct blob *), 0);

		for (size_t i = 0; old && i < PAGE_ITEMS; i++)
			blobs[i] = blob_retain(blobs_on(old)[i]);
		release_page_of_blobs(old);
		return &blobs[index % PAGE_ITEMS];
	}
	return &blobs_on(old)[index % PAGE_ITEMS];
}

bool paged_blobs_set(struct paged_blobs *array, size_t index, const void *data, size_t size)
{
	const struct blob *old = paged_blobs_get(array, index);
	struct blob *fresh = NULL;

	if (data ? old && old->size == size && memcmp(old->data, data, size) == 0 : !old)
		return false;
	if (data)
		memcpy(blob_edit(&fresh, size, 0), data, size);

	struct blob **slot = paged_blobs_edit(array, index);

	blob_release(*slot);
	*slot = fresh;
	return true;
}

struct paged_blobs paged_blobs_copy(const struct paged_blobs *array)
{
	return (struct paged_blobs){ paged_copy(&array->slots) };
}

void paged_blobs_free(struct paged_blobs *array)
{
	free_pages(&array->slots, release_page_of_blobs);
}
