/* Small fabrics for tests, made in a few lines. */
#pragma once

#include "fabscope/model/store.h"

/* Each gets the next free GUID and LID. A host has one port. */
node_id build_switch(struct fabric *fabric, const char *name, unsigned port_count);
node_id build_host(struct fabric *fabric, const char *name);

/* An active 4x link at the dialect's 25 Gb/s speed. Returns the port on `a`. */
port_id build_cable(struct fabric *fabric, node_id a, unsigned a_port, node_id b, unsigned b_port);

/*
 * Two tiers: spine1.., leaf1.. and n1 mlx5_0... A leaf's first ports lead to its hosts, and the
 * rest to each spine in turn.
 */
void build_tree(struct fabric *fabric, unsigned spines, unsigned leaves, unsigned hosts_per_leaf);

/* Port `number` of the node called `name`, which must exist. */
port_id built_port(const struct fabric *fabric, const char *name, unsigned number);
