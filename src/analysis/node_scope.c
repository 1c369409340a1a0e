#include "fabscope/analysis/node_scope.h"

#include <stdlib.h>

#include "fabscope/base/sort.h"
#include "fabscope/model/io_unit.h"

static void count_node(struct node_list *list, node_id node, const struct selection *focus)
{
	list->total++;
	if (selection_has_node(focus, node))
		LIST_ADD(&list->nodes, node);
}

struct node_list nodes_of_type(const struct fabric *fabric, enum node_type type,
			       const struct selection *focus)
{
	struct node_list list = { 0 };
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++)
		if (fabric_node(fabric, nodes[i])->type == type)
			count_node(&list, nodes[i], focus);
	return list;
}

struct node_list nodes_with_io_units(const struct fabric *fabric, const struct selection *focus)
{
	struct node_list list = { 0 };
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++)
		if (fabric_io_unit(fabric, nodes[i]))
			count_node(&list, nodes[i], focus);
	return list;
}

struct system_list systems_in_scope(const struct fabric *fabric, const struct selection *focus)
{
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);
	struct keyed_id *sorted = xcalloc(count, sizeof(*sorted));
	struct system_list list = { .nodes = xcalloc(count, sizeof(*list.nodes)) };

	for (size_t i = 0; i < count; i++) {
		const struct node *node = fabric_node(fabric, nodes[i]);

		sorted[i] = (struct keyed_id){ node->system_guid ?: node->guid, nodes[i] };
	}
	sort_by_key(sorted, count);
	for (size_t first = 0, end = 0; first < count; first = end, list.total++) {
		bool focused = false;

		for (; end < count && sorted[end].key == sorted[first].key; end++) {
			list.nodes[end] = sorted[end].id;
			focused |= selection_has_node(focus, sorted[end].id);
		}
		if (focused)
			LIST_ADD(&list.systems, (struct system){ sorted[first].key,
								 list.nodes + first, end - first });
	}
	free(sorted);
	return list;
}

void system_list_free(struct system_list *list)
{
	free(list->systems.items);
	free(list->nodes);
}

unsigned node_configured_ports(const struct fabric *fabric, node_id node)
{
	unsigned count = 0;

	FOR_EACH_PORT_OF(fabric_node(fabric, node), id)
		count += port_is_configured(fabric_port(fabric, id));
	return count;
}
