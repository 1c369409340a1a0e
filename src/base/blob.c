#include "fabscope/base/blob.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

struct blob *blob_retain(struct blob *blob)
{
	if (blob)
		atomic_fetch_add_explicit(&blob->references, 1, memory_order_relaxed);
	return blob;
}

void blob_release(struct blob *blob)
{
	if (blob && atomic_fetch_sub_explicit(&blob->references, 1, memory_order_acq_rel) == 1)
		free(blob);
}

void *blob_edit(struct blob **slot, size_t size, uint8_t fill)
{
	struct blob *old = *slot, *blob;
	size_t kept = old ? MIN(old->size, size) : 0;

	if (old && !blob_is_shared(old)) {
		if (old->size == size)
			return old->data;
		blob = xreallocarray(old, 1, sizeof(*blob) + size + 1);
	} else {
		blob = xmalloc(sizeof(*blob) + size + 1);
		atomic_init(&blob->references, 1);
		if (old)
			memcpy(blob->data, old->data, kept);
		blob_release(old);
	}
	memset(blob->data + kept, fill, size - kept);
	blob->data[size] = '\0';
	blob->size = size;
	*slot = blob;
	return blob->data;
}
