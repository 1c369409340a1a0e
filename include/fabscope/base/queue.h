/* A growing first-in, first-out queue of ids. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "fabscope/base/alloc.h"

/* Zero is an empty queue; free(queue.ids.items) releases one. */
struct queue {
	LIST(uint32_t) ids;
	size_t first;
};

static inline size_t queue_length(const struct queue *queue)
{
	return queue->ids.count - queue->first;
}

static inline void queue_push(struct queue *queue, uint32_t id)
{
	LIST_ADD(&queue->ids, id);
}

/* The queue must not be empty. */
static inline uint32_t queue_pop(struct queue *queue)
{
	uint32_t id = queue->ids.items[queue->first++];
	size_t left = queue_length(queue);

	if (queue->first >= left) {
		memcpy(queue->ids.items, queue->ids.items + queue->first, left * sizeof(id));
		queue->ids.count = left;
		queue->first = 0;
	}
	return id;
}
