#include "fabscope/model/logbook.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/short_name.h"

enum { TEXT_LIMIT = 250000 };

static const char *const kind_names[LOG_KIND_COUNT] = {
	[LOG_MANAGER] = "sm",
	[LOG_HANDOVER] = "sm-handover",
	[LOG_SWEEP] = "sweep",
	[LOG_PORT_NEW] = "port-new",
	[LOG_PORT_GONE] = "port-gone",
	[LOG_LINK_DOWN] = "link-down",
	[LOG_LINK_CHANGE] = "link-change",
	[LOG_LINK_ERRORS] = "link-errors",
	[LOG_BAD_KEY] = "bad-key",
	[LOG_TRAP] = "trap",
	[LOG_TIMEOUT] = "timeout",
	[LOG_DUPLICATE_GUID] = "duplicate-guid",
	[LOG_ERROR] = "error",
	[LOG_GROUP_CREATED] = "group-created",
	[LOG_GROUP_DELETED] = "group-deleted",
	[LOG_JOIN] = "join",
	[LOG_LEAVE] = "leave",
	[LOG_REFUSED] = "join-refused",
	[LOG_ADAPTER_FAILED] = "adapter-failed",
};

const char *log_kind_name(enum log_kind kind)
{
	return kind_names[kind];
}

struct logbook *logbook_new(void)
{
	struct logbook *book = xcalloc(1, sizeof(*book));

	atomic_init(&book->references, 1);
	logbook_add_text(book, "", 0);
	return book;
}

static struct log_table table_copy(const struct log_table *table)
{
	return (struct log_table){ paged_copy(&table->items), index_copy(&table->keys),
				   table->count };
}

static void table_release(struct log_table *table)
{
	paged_free(&table->items);
	index_free(&table->keys);
}

struct logbook *logbook_copy(const struct logbook *book)
{
	struct logbook *copy = xmemdup(book, sizeof(*book));

	atomic_init(&copy->references, 1);
	/* Readers never look these two up, and a shared index is copied whole at the next write. */
	copy->events =
		(struct log_table){ paged_copy(&book->events.items), { 0 }, book->events.count };
	copy->text_keys = (struct index){ 0 };
	copy->facts = table_copy(&book->facts);
	copy->links = table_copy(&book->links);
	copy->hosts = table_copy(&book->hosts);
	copy->pairs = table_copy(&book->pairs);
	copy->guid_facts_by_lid = index_copy(&book->guid_facts_by_lid);
	copy->texts = paged_blobs_copy(&book->texts);
	copy->raw_lines = paged_blobs_copy(&book->raw_lines);
	copy->recent = paged_copy(&book->recent);
	return copy;
}

const struct logbook *logbook_retain(const struct logbook *book)
{
	if (book)
		atomic_fetch_add_explicit(&((struct logbook *)book)->references, 1,
					  memory_order_relaxed);
	return book;
}

static void logbook_free(struct logbook *book)
{
	table_release(&book->events);
	table_release(&book->facts);
	table_release(&book->links);
	table_release(&book->hosts);
	table_release(&book->pairs);
	index_free(&book->guid_facts_by_lid);
	index_free(&book->text_keys);
	paged_blobs_free(&book->texts);
	paged_blobs_free(&book->raw_lines);
	paged_free(&book->recent);
	free(book);
}

void logbook_release(const struct logbook *book)
{
	struct logbook *owned = (struct logbook *)book;

	if (book && atomic_fetch_sub_explicit(&owned->references, 1, memory_order_acq_rel) == 1)
		logbook_free(owned);
}

uint64_t log_host_key(const char *name, size_t length)
{
	char lower[HOST_NAME_MAX];

	length = MIN(length, sizeof(lower));
	for (size_t i = 0; i < length; i++)
		lower[i] = (char)tolower((unsigned char)name[i]);
	return index_hash(lower, length);
}

uint32_t logbook_find_host(const struct logbook *book, const char *node_name)
{
	size_t length;
	const char *host = short_name(node_name, false, &length);

	return index_get(&book->hosts.keys, log_host_key(host, length));
}

static const struct log_fact *fact_in(const struct logbook *book, const struct index *index,
				      uint64_t key)
{
	uint32_t id = index_get(index, key);

	return id == INDEX_NONE ? NULL : logbook_fact(book, id);
}

const struct log_fact *logbook_find_guid(const struct logbook *book, uint64_t guid)
{
	return fact_in(book, &book->facts.keys, guid);
}

const struct log_fact *logbook_find_lid(const struct logbook *book, uint32_t lid)
{
	return fact_in(book, &book->guid_facts_by_lid, lid);
}

uint64_t logbook_node_guid(const struct logbook *book, uint64_t guid)
{
	const struct log_fact *fact = logbook_find_guid(book, guid);

	return fact && fact->node_guid ? fact->node_guid : guid;
}

const char *logbook_name_of(const struct logbook *book, uint64_t guid)
{
	const struct log_fact *fact = logbook_find_guid(book, guid);

	if (fact && !fact->name)
		fact = logbook_find_guid(book, fact->node_guid);
	return fact && fact->name ? logbook_text(book, fact->name) : NULL;
}

text_id logbook_add_text(struct logbook *book, const char *text, size_t length)
{
	uint64_t key = index_hash(text, length);

	for (text_id id; (id = index_get(&book->text_keys, key)) != INDEX_NONE; key++) {
		const char *held = logbook_text(book, id);

		if (strncmp(held, text, length) == 0 && !held[length])
			return id;
	}
	if (book->text_count == TEXT_LIMIT) {
		book->past_limit = true;
		return 0;
	}
	paged_blobs_set(&book->texts, book->text_count, text, length);
	index_put(&book->text_keys, key, book->text_count);
	return book->text_count++;
}

void *logbook_edit(struct logbook *book, struct log_table *table, uint64_t key, size_t item_size,
		   uint32_t limit, uint32_t *id)
{
	uint32_t found = index_get(&table->keys, key);

	if (found == INDEX_NONE && table->count >= limit) {
		book->past_limit = true;
		return NULL;
	}
	if (found == INDEX_NONE) {
		found = table->count++;
		index_put(&table->keys, key, found);
	}
	if (id)
		*id = found;
	book->edits++;
	return paged_edit(&table->items, found, item_size);
}
