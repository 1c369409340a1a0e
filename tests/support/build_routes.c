#include "build_routes.h"

#include <stdlib.h>

#include "fabscope/model/route.h"

void build_exit(struct dataset *dataset, node_id node, uint32_t lid, unsigned exit)
{
	size_t size = MAX(tables_get(dataset->tables, node, TABLE_LINEAR).size, lid + 1);

	((uint8_t *)tables_edit(dataset->tables, node, TABLE_LINEAR, size))[lid] = (uint8_t)exit;
}

static void route_lid(struct dataset *dataset, port_id to, uint32_t lid)
{
	const struct fabric *fabric = dataset->fabric;
	bool *routed = xcalloc(fabric->node_count, sizeof(*routed));
	LIST(port_id) exits = { 0 };
	port_id last = fabric_port(fabric, to)->number ? fabric_port(fabric, to)->peer : to;

	if (last != NO_PORT)
		LIST_ADD(&exits, last);
	for (size_t i = 0; i < exits.count; i++) {
		const struct port *exit = fabric_port(fabric, exits.items[i]);
		const struct node *node = fabric_node(fabric, exit->node);

		if (node->type != NODE_SWITCH || routed[exit->node])
			continue;
		routed[exit->node] = true;
		build_exit(dataset, exit->node, lid, exit->number);
		for (unsigned turn = 0; turn < node->port_count; turn++) {
			port_id in = node_port(node, 1 + (lid + turn) % node->port_count);

			if (fabric_port(fabric, in)->peer != NO_PORT)
				LIST_ADD(&exits, fabric_port(fabric, in)->peer);
		}
	}
	free(exits.items);
	free(routed);
}

void build_routes(struct dataset *dataset)
{
	struct fabric *fabric = dataset->fabric;

	FOR_EACH_NODE(fabric, id)
		if (fabric_node(fabric, id)->type == NODE_SWITCH)
			build_exit(dataset, id, 0, EXIT_NONE);
	FOR_EACH_PORT(fabric, id)
		for (uint32_t lid = fabric_port(fabric, id)->lid;
		     port_has_lid(fabric_port(fabric, id), lid); lid++)
			route_lid(dataset, id, lid);
	fabric->has |= DATA_ROUTES;
}
