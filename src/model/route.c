#include "fabscope/model/route.h"

#include <stdio.h>
#include <stdlib.h>

bool route_link_forwards(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);

	return port->peer != NO_PORT && port->state != STATE_DOWN && port->state != STATE_INIT;
}

static enum route_end leave_by(const struct fabric *fabric, port_id id)
{
	if (route_link_forwards(fabric, id))
		return ROUTE_GOES_ON;
	return fabric_port(fabric, id)->mute_peer ? ROUTE_MUTE : ROUTE_PORT_DOWN;
}

static enum route_end deliver_to(const struct port *port, uint32_t dlid)
{
	return port_has_lid(port, dlid) ? ROUTE_ARRIVED : ROUTE_WRONG_END;
}

enum route_end route_step(const struct fabric *fabric, const struct tables *tables, node_id node,
			  uint32_t dlid, port_id *port)
{
	int number = tables_exit(tables, node, dlid);

	*port = NO_PORT;
	if (number == EXIT_UNREAD)
		return ROUTE_UNREAD;
	*port = node_port(fabric_node(fabric, node), (unsigned)number);
	if (*port == NO_PORT)
		return ROUTE_NO_ENTRY;
	if (number == 0)
		return deliver_to(fabric_port(fabric, *port), dlid);
	return leave_by(fabric, *port);
}

static node_id node_before_hop(const struct route *route, const struct fabric *fabric, size_t hop)
{
	return hop < route->hops.count ? fabric_port(fabric, route->hops.items[hop].out)->node
				       : route->node;
}

/* The walk may have gone round several times before it noticed: keep the first lap. */
static enum route_end cut_loop(struct route *route, const struct fabric *fabric, size_t lap)
{
	size_t first = 0;

	while (node_before_hop(route, fabric, first) != node_before_hop(route, fabric, first + lap))
		first++;
	route->node = node_before_hop(route, fabric, first);
	route->port = NO_PORT;
	route->hops.count = first + lap;
	return ROUTE_LOOP;
}

/* Leaves by route->port. Loops are found by Brent's method, which needs no set of switches. */
static enum route_end follow(struct route *route, const struct fabric *fabric,
			     const struct tables *tables)
{
	node_id marker = NO_NODE;
	size_t marked_at = 0;

	for (;;) {
		port_id in = fabric_port(fabric, route->port)->peer;
		enum route_end end;

		LIST_ADD(&route->hops, (struct hop){ route->port, in });
		route->node = fabric_port(fabric, in)->node;
		route->port = in;
		if (fabric_node(fabric, route->node)->type != NODE_SWITCH)
			return deliver_to(fabric_port(fabric, in), route->dlid);
		if (route->node == marker)
			return cut_loop(route, fabric, route->hops.count - marked_at);
		if (route->hops.count >= 2 * marked_at) {
			marker = route->node;
			marked_at = route->hops.count;
		}
		end = route_step(fabric, tables, route->node, route->dlid, &route->port);
		if (end != ROUTE_GOES_ON)
			return end;
	}
}

enum route_end route_walk(struct route *route, const struct fabric *fabric,
			  const struct tables *tables, port_id from, uint32_t dlid)
{
	route->dlid = dlid;
	route->hops.count = 0;
	route->port = fabric_end_port(fabric, from);
	route->node = fabric_port(fabric, from)->node;
	if (port_has_lid(fabric_port(fabric, route->port), dlid))
		route->end = ROUTE_ARRIVED;
	else if (fabric_node(fabric, route->node)->type == NODE_SWITCH)
		route->end = route_step(fabric, tables, route->node, dlid, &route->port);
	else
		route->end = leave_by(fabric, from);
	if (route->end == ROUTE_GOES_ON)
		route->end = follow(route, fabric, tables);
	return route->end;
}

enum route_end route_trace(struct route *route, const struct view *view, port_id from,
			   uint32_t dlid, struct interest *wants)
{
	if (route_walk(route, view->fabric, view->tables, from, dlid) == ROUTE_UNREAD && wants)
		LIST_ADD(&wants->paths, (struct path_want){ from, dlid });
	return route->end;
}

void route_free(struct route *route)
{
	free(route->hops.items);
	*route = (struct route){ 0 };
}

char *route_describe_end(const struct route *route, const struct fabric *fabric, char *buffer,
			 size_t size)
{
	const char *name = fabric_node_name(fabric, route->node);
	unsigned number = route->port == NO_PORT ? 0 : fabric_port(fabric, route->port)->number;

	switch (route->end) {
	case ROUTE_ARRIVED:
	case ROUTE_GOES_ON:
		snprintf(buffer, size, "reaches %s port %u", name, number);
		break;
	case ROUTE_NO_ENTRY:
		snprintf(buffer, size, "%s has no entry for LID %u", name, route->dlid);
		break;
	case ROUTE_PORT_DOWN:
		snprintf(buffer, size, "%s port %u is %s", name, number,
			 fabric_port(fabric, route->port)->state == STATE_INIT ? "not active yet"
									       : "down");
		break;
	case ROUTE_MUTE:
		snprintf(buffer, size, "unknown beyond %s port %u", name, number);
		break;
	case ROUTE_LOOP:
		snprintf(buffer, size, "loops back to %s", name);
		break;
	case ROUTE_WRONG_END:
		snprintf(buffer, size, "delivered to %s port %u, which does not have LID %u", name,
			 number, route->dlid);
		break;
	case ROUTE_UNREAD:
		snprintf(buffer, size, "the entry of %s for LID %u has not been read", name,
			 route->dlid);
		break;
	}
	return buffer;
}
