/* One route of a route check, hop by hop. */
#include <stdlib.h>

#include "check.h"

/* False if the lane drops the packet at this switch. */
static bool pass_switch(struct route_trail *trail, const struct fabric *fabric, struct lane *lane,
			struct hop through)
{
	if (lane) {
		*lane = lane_next(fabric, *lane, through.in, through.out);
		if (lane->vl == LANE_DROPS)
			return false;
	}
	LIST_ADD(&trail->ports, (struct trail_port){ through.in, lane ? lane->vl : 0 });
	LIST_ADD(&trail->ports, (struct trail_port){ through.out, lane ? lane->vl : 0 });
	return true;
}

void route_check_trail(struct route_trail *trail, const struct view *view,
		       const struct broken_route *broken, bool by_lane)
{
	const struct fabric *fabric = view->fabric;
	struct route *route = &trail->route;
	/* opareport shows the way of level 0, whichever level is broken. */
	unsigned level = fabric->dialect == DIALECT_OPA ? 0 : broken->level;
	struct lane first = by_lane ? lane_first(fabric, broken->from, level) : (struct lane){ 0 };
	struct lane *lane = by_lane ? &first : NULL;
	port_id in = broken->from, exit;
	size_t hop = 0;

	trail->ports.count = 0;
	route_walk(route, fabric, view->tables, broken->from, broken->dlid);
	if (first.vl == LANE_DROPS)
		return;
	if (fabric_node_of(fabric, in)->type != NODE_SWITCH) {
		LIST_ADD(&trail->ports, (struct trail_port){ in, first.vl });
		if (!route->hops.count)
			return;
		in = route->hops.items[hop++].in;
	}
	for (; hop < route->hops.count; in = route->hops.items[hop++].in)
		if (!pass_switch(trail, fabric, lane,
				 (struct hop){ route->hops.items[hop].out, in }))
			return;
	if (fabric_node_of(fabric, in)->type != NODE_SWITCH) {
		if (route->end == ROUTE_ARRIVED)
			LIST_ADD(&trail->ports, (struct trail_port){ in, first.vl });
		return;
	}
	if (route_step(fabric, view->tables, route->node, broken->dlid, &exit) == ROUTE_GOES_ON ||
	    exit == fabric_end_port(fabric, in))
		pass_switch(trail, fabric, lane, (struct hop){ exit, in });
}

void route_trail_free(struct route_trail *trail)
{
	free(trail->ports.items);
	route_free(&trail->route);
}
