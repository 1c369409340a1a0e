/* Forwarding tables for the fabrics of build_fabric.h. */
#pragma once

#include "fabscope/model/store.h"

/* Gives every switch a whole table of shortest paths, and spreads the LIDs over equal exits. */
void build_routes(struct dataset *dataset);
/* Changes one entry of a table that is there. */
void build_exit(struct dataset *dataset, node_id node, uint32_t lid, unsigned exit);
