/* Allocation that does not return on failure, and growing arrays. Any thread. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Runs when memory runs out, and must not return. Without one, the program aborts. */
void alloc_on_failure(void (*handler)(void));

/* None of these returns NULL, even for a size of 0. Release with free(). */
__attribute__((malloc, returns_nonnull)) void *xmalloc(size_t size);
__attribute__((malloc, returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xreallocarray(void *old, size_t count, size_t size);
__attribute__((returns_nonnull)) void *xmemdup(const void *bytes, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xstrndup(const char *text, size_t length);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *xasprintf(const char *format, ...);

/* A growing array. Zero is an empty one; free(list.items) releases it. */
#define LIST(type)                                                                                 \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}

/* Appends one item, as in LIST_ADD(&hops, (struct hop){ .port = port }). Items may move. */
#define LIST_ADD(list, ...)                                                                        \
	((list)->items = list_make_room((list)->items, (list)->count, &(list)->capacity,           \
					sizeof(__typeof__(*(list)->items))),                       \
	 (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

__attribute__((returns_nonnull)) static inline void *
list_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
	if (items && count < *capacity)
		return items;
	*capacity = count ? count * 2 : 8;
	return xreallocarray(items, *capacity, item_size);
}

/* qsort, but an empty list may be NULL. `context` is the comparison's third argument. */
void sort_items(void *items, size_t count, size_t item_size,
		int (*compare)(const void *, const void *, void *), void *context);

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
