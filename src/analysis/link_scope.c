#include "fabscope/analysis/link_scope.h"

bool link_is_internal(const struct fabric *fabric, port_id a, port_id b)
{
	const struct node *near = fabric_node_of(fabric, a), *far = fabric_node_of(fabric, b);

	return near->system_guid && near->system_guid == far->system_guid;
}

static bool scope_holds(enum link_scope scope, bool internal, bool between_switches)
{
	switch (scope) {
	case LINKS_EXTERNAL:
		return !internal;
	case LINKS_TO_ADAPTERS:
		return !between_switches;
	case LINKS_BETWEEN_SWITCHES:
		return between_switches;
	case LINKS_EXTERNAL_BETWEEN_SWITCHES:
		return between_switches && !internal;
	default:
		return true;
	}
}

bool link_is_in_scope(const struct fabric *fabric, enum link_scope scope, port_id port)
{
	port_id peer = fabric_port(fabric, port)->peer;

	return scope == LINKS_ALL ||
	       scope_holds(scope, link_is_internal(fabric, port, peer),
			   fabric_node_of(fabric, port)->type == NODE_SWITCH &&
				   fabric_node_of(fabric, peer)->type == NODE_SWITCH);
}

struct link_list links_in_scope(const struct fabric *fabric, enum link_scope scope,
				const struct selection *focus)
{
	struct link_list list = { 0 };
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		const struct node *node = fabric_node(fabric, nodes[i]);

		FOR_EACH_PORT_OF(node, port) {
			if (!fabric_leads_link(fabric, port) ||
			    !link_is_in_scope(fabric, scope, port))
				continue;
			list.total++;
			if (selection_has_link(focus, port, fabric_port(fabric, port)->peer))
				LIST_ADD(&list.ports, port);
		}
	}
	return list;
}
