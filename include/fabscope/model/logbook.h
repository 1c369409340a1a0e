/*
 * What logs say: folded events, what they tell of names and links, and an MPI job's transports.
 * It holds GUIDs, LIDs and routes as the logs gave them, so that any fabric can give them names.
 * Edited on one thread and published as copies, which never change.
 */
#pragma once

#include "fabscope/base/index.h"
#include "fabscope/base/paged.h"
#include "fabscope/model/sa_records.h"

/* A text in the logbook. 0 is the empty one. */
typedef uint32_t text_id;

enum log_kind {
	LOG_MANAGER,
	LOG_HANDOVER,
	LOG_SWEEP,
	LOG_PORT_NEW,
	LOG_PORT_GONE,
	LOG_LINK_DOWN,
	LOG_LINK_CHANGE,
	LOG_LINK_ERRORS,
	LOG_BAD_KEY,
	LOG_TRAP,
	LOG_TIMEOUT,
	LOG_DUPLICATE_GUID,
	LOG_ERROR,
	LOG_GROUP_CREATED,
	LOG_GROUP_DELETED,
	LOG_JOIN,
	LOG_LEAVE,
	LOG_REFUSED,
	LOG_ADAPTER_FAILED,
	LOG_KIND_COUNT
};

/* Whom a line is about. A part that it does not give is 0. */
struct log_subject {
	uint64_t guid; /* of a node or a port; with a path, the port where that starts */
	uint64_t peer_guid;
	uint32_t lid;
	text_id path; /* a directed route: "0,1,4" */
	text_id host;
	uint16_t port, peer_port;
};

struct log_event {
	int64_t first_ms, last_ms; /* 0 if the lines carry no time */
	uint64_t count;
	struct log_subject subject;
	uint8_t mgid[GID_SIZE]; /* zero unless it is about a multicast group that the log names */
	const char *advice;	/* static, or NULL */
	text_id text;
	uint16_t mlid;
	uint8_t kind; /* enum log_kind */
};

struct log_occurrence {
	int64_t at_ms;
	uint32_t event;
};

/* What is known of one GUID, which may be a node's, a port's or both. */
struct log_fact {
	uint64_t guid, node_guid;
	text_id name;
	uint32_t lid;
	uint8_t number; /* of the port that has the GUID */
	uint8_t highest_port;
	bool is_switch;
};

struct log_link {
	uint64_t guids[2];
	uint8_t ports[2];
};

struct mpi_host {
	text_id name, pml, mtl;
	text_id carrier;	   /* what UCX or libfabric said that it uses: "rc_mlx5", "tcp" */
	text_id failure;	   /* why its adapter was not used */
	bool failure_is_explained; /* by a help message, which says more than a selection line */
};

struct mpi_pair {
	uint32_t hosts[2];
	text_id used;	/* btls, separated by commas; "none" if the two cannot reach each other */
	text_id reason; /* why another was not used */
};

/* Items with an index over them. */
struct log_table {
	struct paged items;
	struct index keys;
	uint32_t count;
};

enum { LOG_RECENT_LIMIT = 4096 };

struct logbook {
	atomic_uint references;
	uint64_t edits;
	struct log_table events, facts, links, hosts, pairs;
	struct index guid_facts_by_lid;
	struct paged_blobs texts, raw_lines; /* raw lines are by event: the first, and the latest */
	struct index text_keys;
	uint32_t text_count;
	struct paged recent;
	uint64_t occurrences; /* the last LOG_RECENT_LIMIT of them are in `recent` */

	uint64_t manager_guid; /* the port of the last subnet manager that said */
	uint64_t opensm_lines, mpi_lines;
	bool is_verbose;	  /* at the level that tells joins, and the ports of links */
	bool past_limit;	  /* some events were counted without their subject */
	bool has_hidden_failures; /* Open MPI showed one host's message for several */

	uint64_t bytes_read, bytes_total; /* they differ while it is still being read */
	char problem[256];		  /* why a log can no longer be followed, or "" */
};

struct logbook *logbook_new(void);
struct logbook *logbook_copy(const struct logbook *book);
const struct logbook *logbook_retain(const struct logbook *book); /* both accept NULL */
void logbook_release(const struct logbook *book);

const char *log_kind_name(enum log_kind kind); /* "link-down" */

/* Outside text. */
static inline const char *logbook_text(const struct logbook *book, text_id id)
{
	struct blob *const *text = paged_at(&book->texts.slots, id, sizeof(struct blob *));

	return (const char *)(*text)->data;
}

static inline const struct log_event *logbook_event(const struct logbook *book, uint32_t id)
{
	return paged_at(&book->events.items, id, sizeof(struct log_event));
}

static inline const struct log_fact *logbook_fact(const struct logbook *book, uint32_t id)
{
	return paged_at(&book->facts.items, id, sizeof(struct log_fact));
}

static inline const struct log_link *logbook_link(const struct logbook *book, uint32_t id)
{
	return paged_at(&book->links.items, id, sizeof(struct log_link));
}

static inline const struct mpi_host *logbook_host(const struct logbook *book, uint32_t id)
{
	return paged_at(&book->hosts.items, id, sizeof(struct mpi_host));
}

static inline const struct mpi_pair *logbook_pair(const struct logbook *book, uint32_t id)
{
	return paged_at(&book->pairs.items, id, sizeof(struct mpi_pair));
}

static inline const struct log_occurrence *logbook_occurrence(const struct logbook *book,
							      uint64_t number)
{
	return paged_at(&book->recent, number % LOG_RECENT_LIMIT, sizeof(struct log_occurrence));
}

/* The key of a host in `hosts`, from its short name in any case. */
uint64_t log_host_key(const char *name, size_t length);

/* The key of two hosts in `pairs`, in either order. */
static inline uint64_t mpi_pair_key(uint32_t a, uint32_t b)
{
	return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* These return NULL if the logs say nothing of it. */
const struct log_fact *logbook_find_guid(const struct logbook *book, uint64_t guid);
const struct log_fact *logbook_find_lid(const struct logbook *book, uint32_t lid);
const char *logbook_name_of(const struct logbook *book, uint64_t guid);
/* The job's host that a node of this name belongs to, or INDEX_NONE. */
uint32_t logbook_find_host(const struct logbook *book, const char *node_name);
/* The node's GUID if the logs tell whose port this is, else `guid` itself. */
uint64_t logbook_node_guid(const struct logbook *book, uint64_t guid);

/* Editing. Past its limit, a text is the empty one. */
text_id logbook_add_text(struct logbook *book, const char *text, size_t length);
/*
 * The item under `key`, for writing; a new one is zero. NULL if it is new and the table already
 * holds `limit`. Sets *id unless that is NULL.
 */
void *logbook_edit(struct logbook *book, struct log_table *table, uint64_t key, size_t item_size,
		   uint32_t limit, uint32_t *id);
