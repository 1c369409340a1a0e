/* A point to the nodes and ports that it picks. */
#include <stdlib.h>
#include <string.h>

#include "fabscope/model/port_details.h"
#include "point.h"

node_id *nodes_in_order(const struct fabric *fabric, bool with_gone, size_t *count)
{
	const node_id *present = fabric_nodes_by_guid(fabric, count);
	node_id *nodes = xcalloc(fabric->node_count, sizeof(*nodes));

	for (size_t i = 0; i < *count; i++)
		nodes[i] = present[i];
	for (node_id id = 0; with_gone && id < fabric->node_count && *count < fabric->node_count;
	     id++)
		if (fabric_node(fabric, id)->gone)
			nodes[(*count)++] = id;
	return nodes;
}

void pick_node(struct selection *selection, const struct fabric *fabric, node_id node)
{
	selection_add(selection, fabric, (struct pick){ .node = node, .port = NO_PORT });
}

void pick_port(struct selection *selection, const struct fabric *fabric, port_id port)
{
	selection_add(selection, fabric,
		      (struct pick){ .node = fabric_port(fabric, port)->node, .port = port });
}

static void test_controllers(struct selection *selection, const struct point *point,
			     const struct fabric *fabric, node_id node)
{
	size_t count;
	const struct io_controller *controllers = fabric_io_controllers(fabric, node, &count);

	for (size_t i = 0; i < count; i++)
		if (point->kind->controller_test(point, &controllers[i]))
			selection_add(selection, fabric,
				      (struct pick){ node, NO_PORT, controllers[i].slot });
}

static void test_ports(struct selection *selection, const struct point *point,
		       const struct view *view, node_id id)
{
	const struct node *node = fabric_node(view->fabric, id);

	FOR_EACH_PORT_OF(node, port)
		if (fabric_port(view->fabric, port)->known &&
		    point->kind->port_test(point, view, port))
			pick_port(selection, view->fabric, port);
}

static enum selection_kind kind_picked_by(const struct point_kind *kind)
{
	if (kind->node_test)
		return kind->variant == SELECTED_SYSTEMS ? SELECTED_SYSTEMS : SELECTED_NODES;
	return kind->port_test ? SELECTED_PORTS : SELECTED_CONTROLLERS;
}

static struct selection *select_by_test(const struct point *point, const struct view *view)
{
	const struct point_kind *kind = point->kind;
	struct selection *selection = selection_new(view->fabric, kind_picked_by(kind));
	size_t count;
	node_id *nodes = nodes_in_order(view->fabric, kind->identifies, &count);

	for (size_t i = 0; i < count; i++) {
		if (kind->port_test)
			test_ports(selection, point, view, nodes[i]);
		else if (kind->controller_test)
			test_controllers(selection, point, view->fabric, nodes[i]);
		else if (kind->node_test(point, view, nodes[i]))
			pick_node(selection, view->fabric, nodes[i]);
	}
	free(nodes);
	return selection;
}

/* How many known ports, or I/O controllers, the node has. */
static size_t part_count(const struct fabric *fabric, node_id id, enum selection_kind kind)
{
	const struct node *node = fabric_node(fabric, id);
	size_t count = 0;

	if (kind == SELECTED_CONTROLLERS)
		fabric_io_controllers(fabric, id, &count);
	else
		FOR_EACH_PORT_OF(node, port)
			count += fabric_port(fabric, port)->known;
	return count;
}

static void merge_into_node(struct selection *selection, const struct fabric *fabric)
{
	const struct pick *picks = selection->picks.items;
	node_id node = picks->node;

	if (picks[selection->picks.count - 1].node != node ||
	    part_count(fabric, node, selection->kind) != selection->picks.count)
		return;
	selection->kind = SELECTED_NODES;
	selection->picks.count = 0;
	pick_node(selection, fabric, node);
}

static void merge_into_system(struct selection *selection, const struct fabric *fabric)
{
	uint64_t system = fabric_node(fabric, selection->picks.items->node)->system_guid;
	size_t count, members = 0;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		bool is_member = system && fabric_node(fabric, nodes[i])->system_guid == system;

		if (is_member != selection_has_node(selection, nodes[i]))
			return;
		members += is_member;
	}
	if (members != selection->picks.count)
		return;
	selection->kind = SELECTED_SYSTEMS;
	for (size_t i = 0, at = 0; i < count; i++)
		if (selection_has_node(selection, nodes[i]))
			selection->picks.items[at++].node = nodes[i];
}

/* opareport calls all the parts of one node by that node, and all its nodes by their system. */
static void merge_picks(struct selection *selection, const struct fabric *fabric)
{
	if (selection->picks.count < 2)
		return;
	if (selection->kind == SELECTED_PORTS || selection->kind == SELECTED_CONTROLLERS)
		merge_into_node(selection, fabric);
	else if (selection->kind == SELECTED_NODES)
		merge_into_system(selection, fabric);
}

struct selection *apply_suffix(struct selection *whole, const struct point *point,
			       const struct fabric *fabric)
{
	if (point->port == ANY_PORT && !point->cage && !point->whole_node)
		return whole;

	struct selection *selection =
		selection_new(fabric, point->whole_node ? SELECTED_NODES : SELECTED_PORTS);

	for (size_t i = 0; i < whole->picks.count; i++) {
		node_id node = whole->picks.items[i].node;
		port_id port =
			point->cage ? node_port_labelled(fabric, node, point->cage)
				    : node_port(fabric_node(fabric, node), (unsigned)point->port);

		if (point->whole_node)
			pick_node(selection, fabric, node);
		else if (port != NO_PORT && fabric_port(fabric, port)->known)
			pick_port(selection, fabric, port);
	}
	selection_free(whole);
	return selection;
}

struct selection *point_match(const struct point *point, const struct view *view,
			      struct interest *wants, struct error *err)
{
	struct selection *selection = point->kind->select
					      ? point->kind->select(point, view, wants, err)
					      : select_by_test(point, view);

	if (!selection || point->kind->type == VALUE_ROUTE)
		return selection;
	merge_picks(selection, view->fabric);
	return apply_suffix(selection, point, view->fabric);
}
