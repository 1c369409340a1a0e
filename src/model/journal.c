#include "fabscope/model/journal.h"

#include <stdio.h>
#include <stdlib.h>

#include "fabscope/base/alloc.h"

static const struct {
	const char *name, *words;
} kinds[JOURNAL_KIND_COUNT] = {
	[JOURNAL_LINK_DOWN] = { "link-down", "down" },
	[JOURNAL_LINK_UP] = { "link-up", "up" },
	[JOURNAL_LINK_RATE] = { "link-rate", "now" },
	[JOURNAL_LINK_STATE] = { "link-state", NULL },
	[JOURNAL_NODE_NEW] = { "node-new", "joined the fabric" },
	[JOURNAL_NODE_GONE] = { "node-gone", "left the fabric" },
	[JOURNAL_NODE_BACK] = { "node-back", "is back" },
	[JOURNAL_NODE_SILENT] = { "node-silent", "stopped answering" },
	[JOURNAL_NODE_ANSWERS] = { "node-answers", "answers again" },
	[JOURNAL_NODE_RENAMED] = { "node-renamed", "changed its name" },
	[JOURNAL_LID] = { "lid", NULL },
	[JOURNAL_MANAGER] = { "sm", NULL },
	[JOURNAL_COUNTERS_CLEARED] = { "counters-cleared", "counters cleared by someone else" },
};

const char *journal_kind_name(enum journal_kind kind)
{
	return kinds[kind].name;
}

static void describe_link(const struct fabric *fabric, const struct journal_entry *entry,
			  char *buffer, size_t size)
{
	struct rate rate = entry->rate, old = entry->old_rate;
	const char *worse = NULL;
	char comparison[64] = "", move[192] = "";

	if (rate.width && rate.width < old.width)
		worse = "narrower";
	else if (rate.speed && rate.speed < old.speed)
		worse = "slower";
	if (worse)
		snprintf(comparison, sizeof(comparison), " (%s than %s)", worse,
			 rate_text(old).text);
	if (entry->kind == JOURNAL_LINK_UP && entry->old_peer != NO_PORT &&
	    entry->peer != NO_PORT && entry->old_peer != entry->peer)
		snprintf(move, sizeof(move), ", no longer to %s",
			 fabric_port_name(fabric, entry->old_peer).text);
	snprintf(buffer, size, "%s %s%s%s", kinds[entry->kind].words, rate_text(rate).text,
		 comparison, move);
}

char *journal_describe(const struct fabric *fabric, const struct journal_entry *entry, char *buffer,
		       size_t size)
{
	switch (entry->kind) {
	case JOURNAL_LINK_UP:
	case JOURNAL_LINK_RATE:
		describe_link(fabric, entry, buffer, size);
		break;
	case JOURNAL_LINK_STATE:
		snprintf(buffer, size, "%s", port_state_name(entry->after));
		break;
	case JOURNAL_LID:
		snprintf(buffer, size, "LID %u, was %u", entry->after, entry->before);
		break;
	case JOURNAL_MANAGER:
		snprintf(buffer, size, "subnet manager is %s, was %s",
			 manager_state_name(entry->after), manager_state_name(entry->before));
		break;
	default:
		snprintf(buffer, size, "%s", kinds[entry->kind].words);
	}
	return buffer;
}

struct journal *journal_new(void)
{
	return xcalloc(1, sizeof(struct journal));
}

struct journal *journal_copy(const struct journal *journal)
{
	struct journal *copy = xmemdup(journal, sizeof(*journal));

	copy->entries = paged_copy(&journal->entries);
	return copy;
}

void journal_free(struct journal *journal)
{
	if (journal)
		paged_free(&journal->entries);
	free(journal);
}

void journal_add(struct journal *journal, const struct journal_entry *entry)
{
	struct journal_entry *slot =
		paged_edit(&journal->entries, journal->end++ % JOURNAL_LIMIT, sizeof(*slot));

	*slot = *entry;
	if (journal->end - journal->first > JOURNAL_LIMIT)
		journal->first++;
}
