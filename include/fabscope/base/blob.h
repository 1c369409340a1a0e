/* Reference-counted bytes that are copied on write. Counting is safe from any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct blob {
	atomic_uint references;
	uint32_t size;
	_Alignas(8) uint8_t data[]; /* followed by a NUL, so that text is a C string */
};

/* A borrowed range. `data` is NULL when there is nothing, which differs from an empty range. */
struct bytes {
	const void *data;
	size_t size;
};

static inline bool bytes_are_zero(struct bytes bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		if (((const uint8_t *)bytes.data)[i])
			return false;
	return true;
}

/* Both accept NULL. */
struct blob *blob_retain(struct blob *blob);
void blob_release(struct blob *blob);

/*
 * Makes *slot an unshared blob of `size` bytes and returns its data. Old content is kept, and
 * new bytes hold `fill`.
 */
__attribute__((returns_nonnull)) void *blob_edit(struct blob **slot, size_t size, uint8_t fill);

static inline bool blob_is_shared(const struct blob *blob)
{
	return atomic_load_explicit(&blob->references, memory_order_acquire) > 1;
}

static inline struct bytes blob_bytes(const struct blob *blob)
{
	return blob ? (struct bytes){ blob->data, blob->size } : (struct bytes){ 0 };
}
