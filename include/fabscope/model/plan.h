/*
 * A plan: the cables, nodes and subnet managers that a fabric should have. It never changes once
 * it is read, and may then be used from any thread. Whatever it leaves out is 0 or NULL.
 */
#pragma once

#include "fabscope/base/alloc.h"
#include "fabscope/model/fabric.h"

enum { PLAN_ITEM_LIMIT = 1000000 }; /* of links, nodes and managers together */

/* Every text is outside text, and is owned by the plan. */
struct plan_port {
	uint64_t node_guid, port_guid;
	const char *name;
	const char *details;
	const char *cage_label; /* a sheet may give 1/7/2 instead of a number */
	const char *adapter;	/* a sheet may say which of a host's is meant: mlx5_0 */
	bool has_number;
	uint8_t number;
	uint8_t type; /* enum node_type */
};

struct plan_link {
	struct plan_port ends[2];
	unsigned end_count; /* the XML may give fewer than two */
	const char *details, *cable_label, *cable_length, *cable_details;
	unsigned rate_mbps, rate_code; /* at most one is set: see plan_link_rate() */
	struct rate rate;	       /* a sheet may give a width, a speed or both instead */
	unsigned mtu;		       /* bytes */
	bool internal;		       /* inside a chassis */
	uint32_t line;
};

struct plan_node {
	uint64_t guid;
	const char *name, *details;
	uint8_t type; /* enum node_type, from the list that it is in */
	uint32_t line;
};

static inline struct plan_port plan_node_as_port(const struct plan_node *node)
{
	return (struct plan_port){ .node_guid = node->guid,
				   .name = node->name,
				   .details = node->details,
				   .type = node->type };
}

struct plan {
	const char *file;
	bool external_only; /* it has an <ExternalLinkSummary> */
	/* A sheet: names may be in any case, and be just a host's or a switch's. */
	bool typed_by_hand;
	LIST(struct plan_link) links;
	LIST(struct plan_node) nodes;
	LIST(struct plan_port) managers;
	struct names texts;
};

struct plan *plan_new(const char *file);
void plan_free(struct plan *plan); /* accepts NULL */
/* For readers: a copy that lasts as long as the plan, or NULL for an empty text. */
const char *plan_text(struct plan *plan, const char *text);

/* The nominal rate that the link should have in Mb/s, or 0. */
unsigned plan_link_rate(const struct plan_link *link, enum dialect dialect);

/* What one of the plan's ports is in a fabric. The node may be found though the port is not. */
struct plan_place {
	node_id node;
	port_id port;
};

/*
 * A plan resolved against one generation. Arrays run beside the plan's; they hold NO_NODE and
 * NO_PORT for what was not found.
 */
struct plan_match {
	struct plan_place (*links)[2];
	node_id *nodes;
	struct plan_place *managers; /* found only where a manager runs */
	/* By id, the first of the plan's links or nodes that resolved to it, or INDEX_NONE. */
	uint32_t *link_at_port, *node_at_node;
	/* The links' ports as opareport takes them, which forgives a wrong or missing number. */
	port_id (*judged)[2];
	/* By id, the best named link whose judged ports are, or just were, cabled together. */
	uint32_t *met_at_port;
};

/*
 * Finds a node by its GUID, failing that by its name, and failing that by the port's GUID; and the
 * port by its number, else by its GUID, else as an adapter's only one. Where several nodes share a
 * name, the lowest GUID is meant. A name may also be an alias. The fabric must be indexed.
 */
struct plan_match *plan_resolve(const struct plan *plan, const struct fabric *fabric);
void plan_match_free(struct plan_match *match); /* accepts NULL */

/*
 * Puts the plan's labels, lengths and details on the fabric as records, and reindexes it. Apply a
 * name map first. Linear in the plan and the fabric.
 */
void plan_annotate(const struct plan *plan, struct fabric *fabric);
