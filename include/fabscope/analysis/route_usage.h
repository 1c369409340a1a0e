/* How the unicast tables spread LIDs and host-to-host paths over the ports. Any thread. */
#pragma once

#include "fabscope/analysis/query.h"

/* The LIDs that a switch sends out of one port, by what they belong to. */
struct lid_usage {
	uint32_t total, adapters, adapter_bases, switches, routers;
};

/* What each LID belongs to. The caller frees `kinds`. */
struct lid_owners {
	uint8_t *kinds;
	size_t count;
};

struct lid_owners lid_owners_of(const struct fabric *fabric);
/* Fills in an entry for each port number. */
void lid_usage_count(const struct view *view, const struct lid_owners *owners, node_id node,
		     struct lid_usage usage[EXIT_NONE]);

/* A path is a source host's port and one LID of another host's port. */
enum path_kind { PATHS_ALL, PATHS_BASE, PATHS_OTHER, PATH_KIND_COUNT };
enum path_way { PATHS_IN, PATHS_OUT };

/* A broken path counts on the ports that it gets through. */
struct path_usage {
	uint64_t total, incomplete;
	uint32_t port_count;
	uint64_t counts[]; /* see path_usage_at() */
};

/* The caller frees it. Returns NULL with *err set if it is cancelled. */
struct path_usage *path_usage_count(const struct query *query, struct error *err);
uint64_t path_usage_at(const struct path_usage *usage, port_id port, enum path_way way,
		       enum path_kind kind);

/* For each node, the links from it to the nearest adapter, or 0. The caller frees it. */
uint32_t *path_usage_tiers(const struct fabric *fabric);

/* Summary statistics. Zero is an empty one. */
struct spread {
	uint64_t count, total, min, max;
	long double squares;
};

void spread_add(struct spread *spread, uint64_t value);
/* Both round down, and leave out the values of 0 if `nonzero` is the number of the others. */
uint64_t spread_mean(const struct spread *spread, uint64_t count);
uint64_t spread_deviation(const struct spread *spread, uint64_t count);
