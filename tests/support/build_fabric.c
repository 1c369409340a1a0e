#include "build_fabric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static node_id build_node(struct fabric *fabric, const char *name, enum node_type type,
			  unsigned port_count)
{
	uint64_t guid = 0x1000 + UINT64_C(16) * fabric->node_count;
	node_id id = fabric_add_node(fabric, guid, type, port_count);
	const struct node *node = fabric_node(fabric, id);

	fabric_describe_node(fabric, id, name);
	fabric_edit_node(fabric, id)->system_guid = guid;
	FOR_EACH_PORT_OF(node, each) {
		struct port *port = fabric_edit_port(fabric, each);

		port->known = true;
		port->state = port->number ? STATE_DOWN : STATE_ACTIVE;
		port->physical = port->number ? PHYSICAL_POLLING : PHYSICAL_LINK_UP;
	}
	struct port *end = fabric_edit_port(fabric, node->first_port);

	end->guid = guid;
	end->lid = id + 1;
	fabric->has |= DATA_LIDS;
	return id;
}

node_id build_switch(struct fabric *fabric, const char *name, unsigned port_count)
{
	return build_node(fabric, name, NODE_SWITCH, port_count);
}

node_id build_host(struct fabric *fabric, const char *name)
{
	return build_node(fabric, name, NODE_ADAPTER, 1);
}

port_id build_cable(struct fabric *fabric, node_id a, unsigned a_port, node_id b, unsigned b_port)
{
	port_id ends[] = { node_port(fabric_node(fabric, a), a_port),
			   node_port(fabric_node(fabric, b), b_port) };
	enum speed speed = fabric->dialect == DIALECT_OPA ? SPEED_OPA_25G : SPEED_EDR;

	fabric_connect(fabric, ends[0], ends[1]);
	for (size_t i = 0; i < COUNT_OF(ends); i++) {
		struct port *port = fabric_edit_port(fabric, ends[i]);

		port->state = STATE_ACTIVE;
		port->physical = PHYSICAL_LINK_UP;
		port->rate = (struct rate){ .width = 4, .speed = speed };
		port->enabled = (struct rate_set){ 1 << 1 | 1 << 4, 1 << speed };
		port->supported = port->enabled;
	}
	return ends[0];
}

void build_tree(struct fabric *fabric, unsigned spines, unsigned leaves, unsigned hosts_per_leaf)
{
	node_id first_spine = fabric->node_count;
	char name[32];

	for (unsigned spine = 0; spine < spines; spine++) {
		snprintf(name, sizeof(name), "spine%u", spine + 1);
		build_switch(fabric, name, leaves);
	}
	for (unsigned i = 0; i < leaves; i++) {
		snprintf(name, sizeof(name), "leaf%u", i + 1);
		node_id leaf = build_switch(fabric, name, hosts_per_leaf + spines);

		for (unsigned host = 1; host <= hosts_per_leaf; host++) {
			snprintf(name, sizeof(name), "n%u mlx5_0", i * hosts_per_leaf + host);
			build_cable(fabric, leaf, host, build_host(fabric, name), 1);
		}
		for (unsigned spine = 0; spine < spines; spine++)
			build_cable(fabric, leaf, hosts_per_leaf + 1 + spine, first_spine + spine,
				    i + 1);
	}
}

port_id built_port(const struct fabric *fabric, const char *name, unsigned number)
{
	FOR_EACH_NODE(fabric, id)
		if (strcmp(fabric_node_name(fabric, id), name) == 0)
			return node_port(fabric_node(fabric, id), number);
	abort();
}
