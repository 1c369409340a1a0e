#include "fabscope/model/selection.h"

#include <stdlib.h>

struct selection *selection_new(const struct fabric *fabric, enum selection_kind kind)
{
	struct selection *selection = xcalloc(1, sizeof(*selection));

	selection->kind = kind;
	selection->nodes = bitset_new(fabric->node_count);
	selection->ports = bitset_new(fabric->port_count);
	return selection;
}

void selection_free(struct selection *selection)
{
	if (!selection)
		return;
	free(selection->picks.items);
	free(selection->nodes.words);
	free(selection->ports.words);
	for (enum plan_part part = 0; part < PLAN_PART_COUNT; part++)
		free(selection->planned[part].words);
	free(selection);
}

void selection_add(struct selection *selection, const struct fabric *fabric, struct pick pick)
{
	const struct node *node = fabric_node(fabric, pick.node);

	LIST_ADD(&selection->picks, pick);
	bitset_add(&selection->nodes, pick.node);
	if (pick.port != NO_PORT) {
		bitset_add(&selection->ports, pick.port);
		return;
	}
	FOR_EACH_PORT_OF(node, port)
		bitset_add(&selection->ports, port);
}
