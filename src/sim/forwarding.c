/* The switches' tables: a file's own, or else the subnet manager's, made when first needed. */
#include <string.h>

#include "core.h"
#include "routes.h"

void sim_forget_routes(struct sim *sim)
{
	sim_routes_free(sim->routes);
	if (sim->swept)
		fabric_free(sim->swept);
	sim->routes = NULL;
	sim->swept = NULL;
	sim->has_trees = false;
}

void sim_reroute(struct sim *sim)
{
	sim_forget_routes(sim);
	sim->swept = fabric_copy(sim->truth.fabric);
	sim->top_lid = 0;
	FOR_EACH_PORT(sim->swept, id) {
		const struct port *port = fabric_port(sim->swept, id);

		if (port->lid)
			sim->top_lid = MAX(sim->top_lid, port->lid + (1U << port->lmc) - 1);
	}
}

static struct sim_routes *routes_of(struct sim *sim)
{
	if (!sim->routes)
		sim->routes = sim_routes_new(sim->swept);
	return sim->routes;
}

/* A table of which the file has only some blocks cannot be served as it is. */
static struct bytes own_table(const struct sim *sim, node_id node)
{
	if (tables_get(sim->truth.tables, node, TABLE_LINEAR_READ).data)
		return (struct bytes){ 0 };
	return tables_get(sim->truth.tables, node, TABLE_LINEAR);
}

uint32_t sim_linear_top(struct sim *sim, node_id node)
{
	struct bytes own = own_table(sim, node);

	return own.size ? (uint32_t)own.size - 1 : sim->top_lid;
}

void sim_linear_entries(struct sim *sim, node_id node, uint32_t first, unsigned count,
			uint8_t *exits)
{
	struct bytes own = own_table(sim, node);

	if (!own.size) {
		sim_routes_entries(routes_of(sim), node, first, count, exits);
		return;
	}
	memset(exits, EXIT_NONE, count);
	if (first < own.size)
		memcpy(exits, (const uint8_t *)own.data + first, MIN(count, own.size - first));
}

/* Adds a switch's port to the group. False if the switch was in the group already. */
static bool join(struct sim *sim, port_id id, uint32_t group)
{
	const struct port *port = fabric_port(sim->swept, id);
	size_t size = MAX(tables_get(sim->truth.tables, port->node, TABLE_MULTICAST).size,
			  (group + 1) * sizeof(struct port_mask));
	struct port_mask *masks = tables_edit(sim->truth.tables, port->node, TABLE_MULTICAST, size);
	bool first = !memcmp(&masks[group], &(struct port_mask){ 0 }, sizeof(*masks));

	port_mask_add(&masks[group], port->number);
	return first;
}

/* The routes to one LID form a tree, so each member follows them until it meets the group. */
static void graft(struct sim *sim, struct sim_member member, uint32_t root_lid)
{
	const struct fabric *fabric = sim->swept;
	const struct port *port = fabric_port(fabric, member.port);
	port_id at = port->number ? port->peer : member.port;

	while (at != NO_PORT && fabric_node_of(fabric, at)->type == NODE_SWITCH &&
	       join(sim, at, member.group)) {
		uint8_t exit;

		sim_routes_entries(routes_of(sim), fabric_port(fabric, at)->node, root_lid, 1,
				   &exit);
		port_id out = node_port(fabric_node_of(fabric, at), exit);

		if (out == NO_PORT)
			return;
		join(sim, out, member.group);
		at = fabric_port(fabric, out)->peer;
	}
}

static void grow_trees(struct sim *sim)
{
	struct index root_lids = { 0 };

	FOR_EACH_NODE(sim->swept, id)
		if (tables_get(sim->truth.tables, id, TABLE_MULTICAST).data)
			return;
	for (size_t i = 0; i < sim->members.count; i++) {
		struct sim_member member = sim->members.items[i];
		const struct port *port = fabric_port(sim->swept, member.port);

		if (!port->lid || port->state != STATE_ACTIVE)
			continue;
		if (index_get(&root_lids, member.group) == INDEX_NONE)
			index_put(&root_lids, member.group, port->lid);
		graft(sim, member, index_get(&root_lids, member.group));
	}
	index_free(&root_lids);
}

size_t sim_multicast_count(struct sim *sim, node_id node)
{
	size_t size = tables_get(sim->truth.tables, node, TABLE_MULTICAST).size;

	return MAX(size / sizeof(struct port_mask), sim->group_count);
}

const struct port_mask *sim_multicast_table(struct sim *sim, node_id node, size_t *count)
{
	if (!sim->has_trees)
		grow_trees(sim);
	sim->has_trees = true;

	struct bytes table = tables_get(sim->truth.tables, node, TABLE_MULTICAST);

	*count = table.size / sizeof(struct port_mask);
	return table.data;
}
