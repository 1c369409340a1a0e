/*
 * The fabric boiled down for analyses of every route. All routes to one LID form a tree, so an
 * analysis visits each switch once a destination, however many hosts send. One thread at a time.
 */
#pragma once

#include "fabscope/analysis/query.h"
#include "fabscope/model/route.h"

/* A port with a LID that can send and receive: a cabled adapter's or router's, or a switch's 0. */
struct endpoint {
	port_id port;
	port_id last_exit; /* the switch port by which packets reach it */
	uint32_t lid, lid_count;
	uint32_t first_target; /* LIDs are numbered in the order of their endpoints */
	uint32_t entry;	       /* the switch that its packets meet first, or `nowhere` */
};

enum endpoint_set { ENDPOINTS_ALL, ENDPOINTS_HOSTS };

/* Switches are numbered from 0, and endpoints listed, in the order of their node GUIDs. */
struct route_map {
	const struct fabric *fabric;
	const struct tables *tables;
	LIST(node_id) switches;
	LIST(struct endpoint) endpoints;
	uint32_t target_count;
	uint32_t nowhere;    /* one past the last switch; arrays by switch have room for it */
	uint32_t *switch_of; /* by node */
	uint32_t *beyond;    /* by port: the switch that it leads to, or `nowhere` */
	uint32_t *senders;   /* by switch: the endpoints whose entry it is */
};

/* Where every switch sends one LID. The arrays are by switch. */
struct route_tree {
	const struct endpoint *to;
	uint32_t dlid, target;
	port_id *exit; /* NO_PORT without an entry, or if the link does not forward */
	uint32_t *next;
	uint32_t *order; /* each switch before its next; those on a loop are left out */
	uint32_t ordered;
	uint32_t *waiting; /* not 0 for the switches on a loop */
	bool *arrives;
	bool all_arrive;
};

/* Borrows the view. */
void route_map_init(struct route_map *map, const struct view *view, enum endpoint_set set);
void route_map_free(struct route_map *map);

/* Calls `visit` for every LID of every endpoint. Fails only if `progress` is cancelled. */
int route_map_sweep(const struct route_map *map, struct progress *progress,
		    void (*visit)(void *context, const struct route_tree *tree), void *context,
		    struct error *err);

/* Sets flow[s] to the routes that pass each switch. On a loop, to those that join it there. */
void route_tree_flow(const struct route_map *map, const struct route_tree *tree, uint32_t *flow);

/* Whether the node's ports count as hosts: a SHARP adapter and a switch do not. */
static inline bool node_is_host(const struct node *node)
{
	return node->type != NODE_SWITCH && !node_is_aggregation(node);
}
