/* How far a long job has come, and whether it should stop. Shared between two threads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
	atomic_bool cancelled;
	atomic_uint_fast64_t done, total;
};

/* Records the position, and returns false once the job should stop. `progress` may be NULL. */
static inline bool progress_step(struct progress *progress, uint64_t done, uint64_t total)
{
	if (!progress)
		return true;
	atomic_store_explicit(&progress->done, done, memory_order_relaxed);
	atomic_store_explicit(&progress->total, total, memory_order_relaxed);
	return !atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}
