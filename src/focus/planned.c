/* A point against a plan, which also holds what the fabric lacks. */
#include <fnmatch.h>

#include "fabscope/model/plan.h"
#include "point.h"

static bool is_listed(const struct point *point, const char *name)
{
	for (size_t i = 0; i < point->lines.count; i++)
		if (fnmatch(point->lines.items[i], name, 0) == 0)
			return true;
	return false;
}

static bool names_port(const struct point *point, const struct plan_port *port)
{
	switch (point->kind->planned) {
	case PLANNED_NAME:
		return port->name && point_text_matches(point, port->name);
	case PLANNED_NAME_IN_LIST:
		return port->name && name_list_holds_name(point->list, port->name,
							  port->type == NODE_SWITCH, false);
	case PLANNED_NAME_IN_FILE:
		return port->name && is_listed(point, port->name);
	case PLANNED_NODE_GUID:
		return port->node_guid == point->number;
	case PLANNED_PORT_GUID:
		return port->port_guid == point->number;
	case PLANNED_TYPE:
		return port->type == point->number;
	default:
		return false;
	}
}

static bool picks_port(const struct point *point, const struct plan_port *port)
{
	return names_port(point, port) &&
	       (point->port == ANY_PORT || (port->has_number && port->number == point->port));
}

static bool has_text(const struct point *point, enum port_record record, const char *text)
{
	return point->kind->planned == PLANNED_TEXT && point->kind->variant == (int)record &&
	       point_glob_matches(point, text);
}

static bool picks_node(const struct point *point, const struct plan_node *node)
{
	struct plan_port port = plan_node_as_port(node);

	if (point->kind->planned == PLANNED_NODE_DETAILS)
		return point_glob_matches(point, node->details);
	port.port_guid = node->guid;
	return names_port(point, &port);
}

static bool picks_link(const struct point *point, const struct plan_link *link,
		       enum dialect dialect)
{
	if (point->kind->planned == PLANNED_RATE)
		return plan_link_rate(link, dialect) == point->number;
	if (point->kind->planned == PLANNED_MTU)
		return link->mtu == point_mtu(point);
	for (const struct plan_port *end = link->ends; end < link->ends + link->end_count; end++)
		if (picks_port(point, end) || has_text(point, PORT_DETAILS, end->details))
			return true;
	return has_text(point, PORT_LINK_DETAILS, link->details) ||
	       has_text(point, PORT_CABLE_LABEL, link->cable_label) ||
	       has_text(point, PORT_CABLE_LENGTH, link->cable_length) ||
	       has_text(point, PORT_CABLE_DETAILS, link->cable_details);
}

size_t point_match_plan(const struct point *point, const struct plan *plan, enum dialect dialect,
			struct selection *selection)
{
	const size_t counts[PLAN_PART_COUNT] = { [PLAN_NODES] = plan->nodes.count,
						 [PLAN_MANAGERS] = plan->managers.count,
						 [PLAN_LINKS] = plan->links.count };
	size_t found = 0;

	for (enum plan_part part = 0; part < PLAN_PART_COUNT; part++) {
		selection->planned[part] = bitset_new(counts[part]);
		for (size_t i = 0; i < counts[part]; i++) {
			bool picked;

			if (part == PLAN_NODES)
				picked = picks_node(point, &plan->nodes.items[i]);
			else if (part == PLAN_LINKS)
				picked = picks_link(point, &plan->links.items[i], dialect);
			else
				picked = picks_port(point, &plan->managers.items[i]) ||
					 has_text(point, PORT_MANAGER_DETAILS,
						  plan->managers.items[i].details);
			if (picked)
				bitset_add(&selection->planned[part], i);
			found += picked;
		}
	}
	return found;
}
