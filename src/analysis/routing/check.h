/* What the check of every route shares with the search for credit loops, which watches it. */
#pragma once

#include "fabscope/analysis/lanes.h"
#include "fabscope/analysis/route_check.h"
#include "map.h"

/* Endpoints whose packets fare alike, so that one of them can stand for all. */
struct sender_group {
	const struct endpoint *sample;
	port_id entry_port; /* of the sample, on its switch */
	uint32_t size;
	uint32_t next_on_switch;
};

/* A switch's exit on a route. */
struct leg {
	uint32_t at;
	port_id out;
	struct lane lane;
};

/* A group's complete route, up to the first switch that is known to lead on in the same way. */
struct passage {
	const struct route_tree *tree;
	uint32_t group, level;
	struct lane first;
	LIST(struct leg) legs;
};

struct route_verdicts {
	struct route_map map;
	LIST(struct sender_group) groups;
	uint32_t *group_of;    /* by endpoint */
	uint32_t *endpoint_of; /* by target */
	uint8_t levels[LEVEL_LIMIT];
	size_t level_count;
	struct bitset *broken; /* by group, then level: the targets that it does not reach */
};

struct check_plan {
	bool by_lane;
	/* Only hosts; matching LIDs; and a route is judged on the first level alone. */
	bool as_path_records;
	void (*passed)(void *context, const struct passage *passage); /* optional */
	void *context;
};

struct route_check *route_check_new(const struct view *view, const struct check_plan *plan);
int route_check_sweep(struct route_check *check, const struct check_plan *plan,
		      struct progress *progress, struct error *err);
