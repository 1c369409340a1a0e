#include "plan_ends.h"

/* As in a snapshot, which lists a port without a link only on request. */
static bool is_listed(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);

	return port->known &&
	       (fabric->dialect == DIALECT_OPA || !port->number || port->last_peer != NO_PORT);
}

port_id plan_lenient_port(const struct fabric *fabric, node_id id, const struct plan_port *wanted)
{
	if (id == NO_NODE)
		return NO_PORT;

	const struct node *node = fabric_node(fabric, id);
	port_id found = wanted->has_number ? node_port(node, wanted->number) : NO_PORT;
	unsigned listed = 0;

	if (found != NO_PORT && is_listed(fabric, found))
		return found;
	FOR_EACH_PORT_OF(node, port) {
		if (!is_listed(fabric, port))
			continue;
		if (wanted->port_guid && fabric_port(fabric, port)->guid == wanted->port_guid)
			return port;
		found = port;
		listed++;
	}
	return listed == 1 && node->type != NODE_SWITCH ? found : NO_PORT;
}

static bool is_fully_named(const struct plan_port *port)
{
	return port->port_guid || (port->has_number && (port->node_guid || port->name));
}

/* An end that was not found is the other's far end, if nothing that the plan says is against it. */
static void judge_leniently(const struct fabric *fabric, const struct plan_link *link,
			    const struct plan_place places[2], port_id ports[2])
{
	for (unsigned end = 0; end < 2; end++)
		if (is_fully_named(&link->ends[end]))
			ports[end] = plan_lenient_port(fabric, places[end].node, &link->ends[end]);
	for (unsigned end = 0; end < 2; end++)
		if (ports[0] == NO_PORT && ports[1] == NO_PORT)
			ports[end] = plan_lenient_port(fabric, places[end].node, &link->ends[end]);
	for (unsigned end = 0; end < 2; end++) {
		port_id far =
			ports[!end] == NO_PORT ? NO_PORT : fabric_far_end(fabric, ports[!end]);

		if (ports[end] == NO_PORT && far != NO_PORT &&
		    (!is_fully_named(&link->ends[end]) ||
		     places[end].node == fabric_port(fabric, far)->node))
			ports[end] = far;
	}
}

/* 2 if the plan names the very port, 1 if only a node that was found. */
static unsigned end_merit(const struct fabric *fabric, const struct plan_port *wanted, node_id node,
			  port_id id)
{
	const struct port *port = fabric_port(fabric, id);

	if (node != port->node)
		return node != NO_NODE;
	return 1 + ((wanted->has_number && wanted->number == port->number) ||
		    (wanted->port_guid && wanted->port_guid == port->guid));
}

/* How well a link that is met was named, the worse end first. 0 if it is not met. */
static unsigned link_merit(const struct plan *plan, const struct fabric *fabric,
			   const struct plan_match *match, uint32_t link)
{
	const port_id *ports = match->judged[link];
	unsigned merits[2];

	if (ports[0] == NO_PORT || ports[1] == NO_PORT ||
	    fabric_far_end(fabric, ports[0]) != ports[1])
		return 0;
	if (plan->typed_by_hand)
		return 1;
	for (unsigned end = 0; end < 2; end++)
		merits[end] = end_merit(fabric, &plan->links.items[link].ends[end],
					match->links[link][end].node, ports[end]);
	return 3 * MIN(merits[0], merits[1]) + MAX(merits[0], merits[1]);
}

static unsigned owner_merit(const struct plan *plan, const struct fabric *fabric,
			    const struct plan_match *match, port_id port)
{
	uint32_t owner = port == NO_PORT ? INDEX_NONE : match->met_at_port[port];

	return owner == INDEX_NONE ? 0 : link_merit(plan, fabric, match, owner);
}

void plan_judge_ends(const struct plan *plan, const struct fabric *fabric, struct plan_match *match)
{
	for (uint32_t link = 0; link < plan->links.count; link++) {
		port_id *ports = match->judged[link];

		for (unsigned end = 0; end < 2 && plan->typed_by_hand; end++)
			ports[end] = match->links[link][end].port;
		if (!plan->typed_by_hand)
			judge_leniently(fabric, &plan->links.items[link], match->links[link],
					ports);
		if (link_merit(plan, fabric, match, link) >
		    owner_merit(plan, fabric, match, ports[0]))
			match->met_at_port[ports[0]] = match->met_at_port[ports[1]] = link;
	}
	/* A link that lost its cable to a better named one must have meant another. */
	for (uint32_t link = 0; link < plan->links.count; link++) {
		port_id *ports = match->judged[link];
		unsigned merit = link_merit(plan, fabric, match, link);

		if (merit && merit < owner_merit(plan, fabric, match, ports[0]))
			ports[0] = ports[1] = NO_PORT;
	}
}
