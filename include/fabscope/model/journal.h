/*
 * What discovery saw change, oldest first, after the first sweep.
 * Edited on one thread and published as copies, like the fabric whose ids it uses.
 */
#pragma once

#include "fabscope/model/fabric.h"

enum { JOURNAL_LIMIT = 64 * 1024 }; /* older entries are dropped */

/* A link's change is one entry, at either end. */
enum journal_kind {
	JOURNAL_LINK_DOWN,  /* `peer` and `old_rate` are what it had */
	JOURNAL_LINK_UP,    /* `old_peer` and `old_rate` are what it had last, if anything */
	JOURNAL_LINK_RATE,  /* width or speed changed with no drop seen */
	JOURNAL_LINK_STATE, /* between init, armed and active: `before`, `after` */
	JOURNAL_NODE_NEW,
	JOURNAL_NODE_GONE,
	JOURNAL_NODE_BACK,
	JOURNAL_NODE_SILENT,
	JOURNAL_NODE_ANSWERS,
	JOURNAL_NODE_RENAMED,
	JOURNAL_LID,	 /* `before`, `after` */
	JOURNAL_MANAGER, /* `before`, `after`: enum manager_state */
	JOURNAL_COUNTERS_CLEARED,
	JOURNAL_KIND_COUNT
};

struct journal_entry {
	int64_t at_ms;
	enum journal_kind kind;
	node_id node;
	port_id port, peer, old_peer; /* NO_PORT where they do not apply */
	struct rate rate, old_rate;
	uint32_t before, after;
};

struct journal {
	uint64_t first, end; /* entries are numbered for good; these bound the ones kept */
	struct paged entries;
};

static inline const struct journal_entry *journal_entry(const struct journal *journal,
							uint64_t number)
{
	return paged_at(&journal->entries, number % JOURNAL_LIMIT, sizeof(struct journal_entry));
}

const char *journal_kind_name(enum journal_kind kind); /* "link-down" */
/* What happened, without the subject's name: "up 1x EDR (narrower than 4x)". Outside text. */
char *journal_describe(const struct fabric *fabric, const struct journal_entry *entry, char *buffer,
		       size_t size);

struct journal *journal_new(void);
struct journal *journal_copy(const struct journal *journal);
void journal_free(struct journal *journal);
void journal_add(struct journal *journal, const struct journal_entry *entry);
