/* Whether every route arrives, and whether the routes can deadlock. Any thread. */
#pragma once

#include "fabscope/analysis/query.h"
#include "fabscope/model/route.h"

/* One place where routes end that should go on. */
struct route_fault {
	enum route_end end;
	node_id node;
	port_id port; /* as in struct route; on a loop, the exit */
	uint32_t first_dlid, dlid_count;
	uint64_t routes;
};

/* It borrows the query's view. */
struct route_check {
	uint64_t routes, incomplete;
	uint32_t endpoints;		 /* ports with a LID */
	LIST(struct route_fault) faults; /* without the packets that a lane drops */
	struct route_verdicts *verdicts;
};

/*
 * Follows every port's packets to every other port's LIDs, and with `by_lane` on each service
 * level. Returns NULL with *err set if it is cancelled.
 */
struct route_check *route_check_run(const struct query *query, bool by_lane, struct error *err);
void route_check_free(struct route_check *check); /* accepts NULL */

struct broken_route {
	port_id from, to;
	uint32_t dlid;
	unsigned level;
};

/* Lists the incomplete routes by source, then by destination, each in the order of node GUIDs. */
void route_check_list(const struct route_check *check,
		      void (*visit)(void *context, const struct broken_route *route),
		      void *context);

struct trail_port {
	port_id port;
	unsigned vl;
};

/* Zero is ready for route_check_trail(), which reuses it. */
struct route_trail {
	LIST(struct trail_port) ports;
	struct route route;
};

/*
 * The ports that a broken route gets through: its source, and the entry and exit of each switch
 * that passes it on. A loop is followed until it would cross a link for the second time.
 */
void route_check_trail(struct route_trail *trail, const struct view *view,
		       const struct broken_route *broken, bool by_lane);
void route_trail_free(struct route_trail *trail);

/* One direction of a link, on one virtual lane: what a packet needs credits for. */
struct channel {
	port_id out;
	unsigned vl;
};

/* Each channel waits for the next, and the last for the first. */
struct credit_loop {
	LIST(struct channel) channels;
	uint32_t tangled,
		tangled_arcs; /* all that wait on each other with these, and their waits */
};

struct credit_check {
	/* From host to host, each LID of one to the LID in the same place in the other's range. */
	struct route_check *routes;
	/* What the complete routes use. */
	uint32_t hosts, switches, links, lanes;
	uint64_t decisions; /* table entries, and a choice of port at each route's source */
	uint64_t channels, arcs;
	uint64_t core_channels, core_arcs; /* on a loop, or between two */
	LIST(struct credit_loop) loops;	   /* the shortest through one channel of each tangle */
};

/* Without `by_lane`, every packet is on lane 0. Returns NULL with *err set if it is cancelled. */
struct credit_check *credit_check_run(const struct query *query, bool by_lane, struct error *err);
void credit_check_free(struct credit_check *check); /* accepts NULL */
