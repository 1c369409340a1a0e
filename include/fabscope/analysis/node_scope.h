/* Which nodes and ports a report is about, in the order that opareport lists them. Any thread. */
#pragma once

#include "fabscope/analysis/query.h"

/* Free nodes.items. */
struct node_list {
	LIST(node_id) nodes; /* those that the focus holds, by GUID */
	size_t total;	     /* whatever the focus */
};

/* `focus` may be NULL. */
struct node_list nodes_of_type(const struct fabric *fabric, enum node_type type,
			       const struct selection *focus);
struct node_list nodes_with_io_units(const struct fabric *fabric, const struct selection *focus);

/* The nodes of one system image GUID, such as a chassis or a host with several adapters. */
struct system {
	uint64_t guid;
	const node_id *nodes; /* all of them, by GUID */
	size_t count;
};

struct system_list {
	LIST(struct system) systems; /* those of which the focus holds any node, by GUID */
	size_t total;
	node_id *nodes;
};

struct system_list systems_in_scope(const struct fabric *fabric, const struct selection *focus);
void system_list_free(struct system_list *list);

/* Whether a subnet manager has brought the port up. */
static inline bool port_is_configured(const struct port *port)
{
	return port->state == STATE_ARMED || port->state == STATE_ACTIVE;
}

/* With a switch's port 0. */
unsigned node_configured_ports(const struct fabric *fabric, node_id node);
