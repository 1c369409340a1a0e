/*
 * What the text files say, gathered before it becomes a fabric. Files mention a node before they
 * describe it, tell of a cable twice, and leave things out; a fabric needs each node whole.
 */
#pragma once

#include "fabscope/base/error.h"
#include "fabscope/model/store.h"

enum { UNICAST_LID_LIMIT = 0xbfff, LMC_LIMIT = 7 };

struct origin {
	const char *file;
	uint64_t line;
};

/* Zero in any field is "not told". */
struct draft_port {
	uint64_t guid;
	struct origin cabled_at;
	struct draft_node *peer;
	char *cage_label;
	struct blob *info, *module; /* PORT_INFO and PORT_CABLE_IDENTITY */
	struct reading *reading;
	uint32_t lid;
	struct rate rate;
	struct rate_set enabled, supported;
	uint8_t peer_number, lmc, state, physical;
	bool known;
	bool has_untold_peer; /* it is up, and the files do not say what it is cabled to */
	bool has_own_line, is_listed_as_far; /* in a listing that has a line for each port */
	bool told_lid;			     /* by the port's own line, even if it is 0 */
};

struct draft_node {
	uint64_t guid;
	struct origin mentioned_at;
	struct draft_node *original; /* of a second node that claims the same GUID */
	struct draft_port *ports;    /* by number */
	unsigned port_room;
	unsigned port_count; /* as stated, or else the highest number met */
	node_id built;
	struct node facts; /* only what NodeInfo adds to GUID, type and port count */
	struct blob *switch_info;
	uint8_t type;
	bool described;	      /* it has a record of its own, and is not just somebody's far end */
	bool lists_all_links; /* so that a port without one is down */
	char description[DESCRIPTION_SIZE + 1];
};

struct draft_end {
	struct draft_node *node;
	unsigned number;
};

/* A port in a listing that lacks node GUIDs. Zero is "not told". */
struct sighted_end {
	uint64_t port_guid;
	const char *name, *label; /* the label is its cage's */
	uint32_t lid;
	uint8_t type, number;
};

/* One line of such a listing. Who is meant is settled once every file has been read. */
struct sighting {
	struct origin origin;
	struct sighted_end near, far;
	struct rate rate;
	uint8_t state, physical;
	bool has_far;
};

struct draft_table {
	struct origin origin;
	uint64_t switch_guid;
	const char *name;
	uint32_t lid;
	struct blob *linear, *multicast; /* as TABLE_LINEAR and TABLE_MULTICAST */
	unsigned highest_port;
	uint32_t unknown_from; /* the first LID past the end of a table that was cut; else 0 */
};

/* Who has a LID, as the notes in a forwarding table tell. */
struct destination {
	uint64_t port_guid;
	const char *name;
	uint8_t type;
};

struct draft_manager {
	struct draft_end end;
	struct manager manager;
};

/* Zero is an empty draft. */
struct draft {
	struct origin at; /* the line being read */
	LIST(struct draft_node *) nodes;
	LIST(struct sighting) sightings;
	LIST(struct draft_table) tables;
	LIST(struct draft_manager) managers;
	struct destination *destinations; /* by LID, or NULL */
	struct index node_guids, table_guids;
	struct names texts;
	size_t file_count; /* that are being merged */
	size_t port_room, table_bytes, twins;
	bool multicast_is_whole; /* a switch without a table has an empty one */
	uint64_t local_port_guid, subnet_prefix;
	int64_t taken_ms;
	unsigned wanted, has, cut_short; /* enum data */
};

void draft_free(struct draft *draft);

/* "FILE:LINE: message". Returns -1. */
__attribute__((format(printf, 3, 4))) int error_at(struct origin origin, struct error *err,
						   const char *format, ...);

/* A copy that lasts as long as the draft. */
const char *draft_text(struct draft *draft, const char *text);

struct draft_node *draft_find_node(const struct draft *draft, uint64_t guid);
/* Finds or adds it. `type` may be 0. NULL, with *err set, past the limit or for another type. */
struct draft_node *draft_node(struct draft *draft, uint64_t guid, enum node_type type,
			      struct error *err);
/* Takes what the node's own record says, which outranks a mention. */
int draft_describe(struct draft *draft, struct draft_node *node, const char *description,
		   unsigned port_count, struct error *err);
void draft_mention_name(struct draft_node *node, const char *description);

/* Makes room for the port, which may move the node's others. NULL if it cannot exist. */
struct draft_port *draft_port(struct draft *draft, struct draft_end end, struct error *err);

/* The rest are for ports that draft_port() has accepted. */

static inline struct draft_port *draft_port_at(struct draft_end end)
{
	return &end.node->ports[end.number];
}

/* The port that holds this one's LID and GUID. */
static inline struct draft_port *draft_end_port(struct draft_end end)
{
	return &end.node->ports[end.node->type == NODE_SWITCH ? 0 : end.number];
}

void draft_own_lid(struct draft_end end, uint32_t lid);
void draft_mention_lid(struct draft_end end, uint32_t lid);
/* Fails if either port is already cabled to another. */
int draft_link(struct draft *draft, struct draft_end a, struct draft_end b, struct rate rate,
	       struct error *err);

/* A switch's port that a listing names as a far end and has no line for, or zero. */
struct draft_end draft_find_unlisted(const struct draft *draft);
/* The file lacks what it should say of the node. Fails unless excerpts are wanted. */
int draft_take_as_excerpt(struct draft *draft, const struct draft_node *node, struct error *err);

int draft_add_sighting(struct draft *draft, const struct sighting *sighting, struct error *err);
/* For a listing that ends at a node's heading. Returns -1. */
int draft_refuse_portless(const struct draft *draft, const char *name, struct error *err);

/* Starts a table of the switch. Its entry in draft->tables lasts until the next call. */
struct draft_table *draft_table(struct draft *draft, uint64_t switch_guid, bool multicast,
				struct error *err);
/* Adds an exit port for the LID to the table of its kind, which must have been started. */
int draft_route(struct draft *draft, struct draft_table *table, uint64_t lid, unsigned port,
		struct error *err);

/* The steps from a whole draft to a dataset, in order. The dataset may hold a snapshot. */
int draft_settle_sightings(struct draft *draft, const struct fabric *snapshot, struct error *err);
int draft_settle_tables(struct draft *draft, const struct fabric *snapshot, struct error *err);
int draft_build(struct draft *draft, struct dataset *dataset, struct error *err);
int draft_build_tables(struct draft *draft, struct dataset *dataset, struct error *err);
