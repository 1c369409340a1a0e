#include "fabscope/analysis/memo.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct entry {
	uint64_t key;
	void *result;
	size_t size;
};

struct memo {
	pthread_mutex_t lock;
	struct entry entries[MEMO_KIND_COUNT];
};

struct memo *memo_new(void)
{
	struct memo *memo = xcalloc(1, sizeof(*memo));

	pthread_mutex_init(&memo->lock, NULL);
	return memo;
}

void memo_free(struct memo *memo)
{
	for (size_t kind = 0; kind < MEMO_KIND_COUNT; kind++)
		free(memo->entries[kind].result);
	pthread_mutex_destroy(&memo->lock);
	free(memo);
}

static uint64_t key_of(const struct view *view)
{
	const uint64_t parts[] = { index_hash(view->status.name, strlen(view->status.name)),
				   view->fabric->edits, view->fabric->has, view->tables->edits };

	return index_hash(parts, sizeof(parts));
}

void *memo_recall(const struct query *query, enum memo_kind kind)
{
	struct memo *memo = query->memo;
	void *result = NULL;

	if (!memo)
		return NULL;
	pthread_mutex_lock(&memo->lock);
	if (memo->entries[kind].result && memo->entries[kind].key == key_of(query->view))
		result = xmemdup(memo->entries[kind].result, memo->entries[kind].size);
	pthread_mutex_unlock(&memo->lock);
	return result;
}

void memo_keep(const struct query *query, enum memo_kind kind, const void *result, size_t size)
{
	struct memo *memo = query->memo;

	if (!memo)
		return;
	pthread_mutex_lock(&memo->lock);
	free(memo->entries[kind].result);
	memo->entries[kind] = (struct entry){ key_of(query->view), xmemdup(result, size), size };
	pthread_mutex_unlock(&memo->lock);
}
