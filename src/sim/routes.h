/*
 * Up/down routes for any cabling, spread evenly over equal paths. Entries are worked out when they
 * are asked for, from a row of costs for each destination switch, so no table is ever stored.
 */
#pragma once

#include "fabscope/model/tables.h"

struct sim_routes;

/* Keeps nothing of the fabric. */
struct sim_routes *sim_routes_new(const struct fabric *fabric);
void sim_routes_free(struct sim_routes *routes); /* accepts NULL */

void sim_routes_entries(struct sim_routes *routes, node_id node, uint32_t first, unsigned count,
			uint8_t *exits);
