/* From two picked points to the routes between them, and how those routes are doing. Any thread. */
#pragma once

#include "fabscope/analysis/query.h"
#include "fabscope/model/route.h"

/* Fails unless there is a destination, and a source or a local port to stand for it. */
int trip_check_ends(const struct query *query, struct error *err);

/* The ports with a LID that a selection stands for, each once. The caller frees the items. */
struct trip_ends {
	port_id *items;
	size_t count, capacity;
	bool rails; /* they are all one host's */
};

/* A NULL selection is the local port. */
struct trip_ends trip_ends_of(const struct fabric *fabric, const struct selection *selection);
/* If the ends are all on one adapter, appends its other ports and its host's other adapters. */
void trip_add_rails(struct trip_ends *ends, const struct fabric *fabric);

struct trip_path {
	struct trip_address {
		uint64_t prefix, guid;
		uint32_t lid;
	} source, destination;
	const void *record; /* the SA's PathRecord, in the view; NULL without one */
};

struct trip_paths {
	LIST(struct trip_path) list;
};

/*
 * The SA's paths between two ports, which are added to *wants if they are missing. Without
 * those, each LID of one is paired with the LID in the same place in the other's range.
 */
struct trip_paths trip_paths_between(const struct view *view, port_id from, port_id to,
				     struct interest *wants);

#define STATIC_PATH_NOTE "This is the static path: adaptive routing, if it is on, may take others"

/* Whether a switch on the route may pick another exit than its table's. */
bool route_may_adapt(const struct route *route, const struct fabric *fabric);

/* What is wrong with a hop, least serious first. */
enum hop_trouble { HOP_FINE, HOP_BUSY, HOP_OLD_ERRORS, HOP_SLOW, HOP_NEW_ERRORS };

const char *hop_trouble_name(enum hop_trouble trouble);
/* The traffic in the hop's own direction, in percent of what the link can carry. */
struct counter_rate hop_load(const struct view *view, struct hop hop);
/* Whether the route crosses this hop's cable, in either direction. */
bool route_uses_cable(const struct route *route, struct hop hop);

enum trip_way { TRIP_OUT, TRIP_BACK, TRIP_WAYS };

/* Both ways between two end ports. Zero is ready for trip_trace(), which reuses it. */
struct trip {
	port_id senders[TRIP_WAYS];
	struct route ways[TRIP_WAYS];
	bool arrives; /* both ways */
	/* Links that the other way does not cross; 0 unless it arrives. */
	size_t unshared[TRIP_WAYS];
	struct trip_hop {
		enum trip_way way;
		size_t position;
		enum hop_trouble trouble;
		double amount; /* orders hops with the same trouble; 0 if nothing stands out */
	} worst;
};

/* How many steps it takes to go through both ports' LMC ranges. */
uint32_t trip_lid_count(const struct fabric *fabric, port_id from, port_id to);
/* Each way goes to the LID `step` places into its range, going round. Costs only its hops. */
void trip_trace(struct trip *trip, const struct view *view, port_id from, port_id to,
		uint32_t step);
void trip_free(struct trip *trip);
