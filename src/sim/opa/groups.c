/* Adaptive routing's tables: which ports of a switch are as good as the one that a LID takes. */
#include <string.h>

#include "agents.h"

struct opa_state {
	bool adaptive;
};

void sim_opa_route_adaptively(struct sim *sim)
{
	sim->dialect_state = xmemdup(&(struct opa_state){ true }, sizeof(struct opa_state));
}

static bool is_leaf(const struct fabric *fabric, const struct node *node)
{
	FOR_EACH_PORT_OF(node, id)
		if (fabric_port(fabric, id)->peer != NO_PORT &&
		    fabric_switch_beyond(fabric, id) == NO_NODE)
			return true;
	return false;
}

/* From a leaf to a host any spine will do; otherwise only a parallel cable. */
static struct port_mask alternatives(const struct fabric *fabric, const struct node *node,
				     node_id next, bool any_switch)
{
	struct port_mask mask = { 0 };

	FOR_EACH_PORT_OF(node, id) {
		node_id beyond = fabric_switch_beyond(fabric, id);

		if (beyond == next || (any_switch && beyond != NO_NODE))
			port_mask_add(&mask, fabric_port(fabric, id)->number);
	}
	return mask;
}

static void make_groups(struct sim *sim, node_id id)
{
	const struct fabric *fabric = sim_fabric(sim);
	const struct node *node = fabric_node(fabric, id);
	uint32_t lids = sim_linear_top(sim, id) + 1;
	uint8_t *table = tables_edit(sim->truth.tables, id, TABLE_GROUP_FORWARDING, lids);
	struct port_mask groups[EXIT_NONE];
	bool leaf = is_leaf(fabric, node);
	unsigned count = 0;

	sim_linear_entries(sim, id, 0, lids, table);
	for (uint32_t lid = 0; lid < lids; lid++) {
		node_id next = fabric_switch_beyond(fabric, node_port(node, table[lid]));
		port_id target = fabric_find_lid(fabric, lid);
		unsigned group = 0;

		table[lid] = EXIT_NONE;
		if (next == NO_NODE || target == NO_PORT || count == COUNT_OF(groups))
			continue;
		groups[count] = alternatives(fabric, node, next,
					     leaf && fabric_port(fabric, target)->number != 0);
		while (memcmp(&groups[group], &groups[count], sizeof(*groups)) != 0)
			group++;
		count += group == count;
		table[lid] = (uint8_t)group;
	}
	tables_set(sim->truth.tables, id, TABLE_PORT_GROUPS, groups, count * sizeof(*groups));
}

struct bytes sim_opa_group_table(struct sim *sim, node_id node, enum table_kind kind)
{
	const struct opa_state *state = sim->dialect_state;

	if (state && state->adaptive && !tables_get(sim->truth.tables, node, kind).data)
		make_groups(sim, node);
	return tables_get(sim->truth.tables, node, kind);
}
