/* What a point picked out of one generation. Built on one thread, then read from any. */
#pragma once

#include "fabscope/base/bitset.h"
#include "fabscope/model/fabric.h"

/* What the point named. opareport describes and treats each kind in its own way. */
enum selection_kind {
	SELECTED_PORTS,
	SELECTED_NODES,
	SELECTED_SYSTEMS,
	SELECTED_CONTROLLERS,
	SELECTED_NODE_PAIRS, /* picks come two by two */
};

struct pick {
	node_id node;  /* for a system, each of its nodes is a pick */
	port_id port;  /* NO_PORT unless ports are selected */
	unsigned slot; /* of an I/O controller */
};

enum plan_part { PLAN_NODES, PLAN_MANAGERS, PLAN_LINKS, PLAN_PART_COUNT };

struct selection {
	enum selection_kind kind;
	LIST(struct pick) picks;		/* in the order found */
	struct bitset nodes;			/* picked, or holding a picked port */
	struct bitset ports;			/* picked, or on a picked node */
	struct bitset planned[PLAN_PART_COUNT]; /* empty until point_match_plan() */
};

struct selection *selection_new(const struct fabric *fabric, enum selection_kind kind);
void selection_free(struct selection *selection); /* accepts NULL */
void selection_add(struct selection *selection, const struct fabric *fabric, struct pick pick);

/* A NULL selection is no focus, and holds everything. */
static inline bool selection_has_node(const struct selection *selection, node_id node)
{
	return !selection || bitset_has(&selection->nodes, node);
}

static inline bool selection_has_port(const struct selection *selection, port_id port)
{
	return !selection || bitset_has(&selection->ports, port);
}

/* Whether it holds either end. */
static inline bool selection_has_link(const struct selection *selection, port_id a, port_id b)
{
	return selection_has_port(selection, a) || selection_has_port(selection, b);
}
