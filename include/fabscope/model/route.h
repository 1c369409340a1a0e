/* The way that one packet takes through the unicast tables. Any thread. */
#pragma once

#include "fabscope/model/store.h"

/* How a route ends. `node` and `port` are those of the struct route. */
enum route_end {
	ROUTE_ARRIVED,	 /* at `port`, whose LMC range holds the LID */
	ROUTE_NO_ENTRY,	 /* the switch `node` has no entry, or one for a port that it lacks */
	ROUTE_PORT_DOWN, /* it would leave by `port`, whose link is down or carries no data yet */
	ROUTE_MUTE,	 /* it leaves by `port`, and nothing answers beyond that */
	ROUTE_LOOP,	 /* the last hop came back to the switch `node` */
	ROUTE_WRONG_END, /* it was delivered to `port`, which has another LID */
	ROUTE_UNREAD,	 /* block dlid / LINEAR_BLOCK of the switch `node` has not been fetched */
	ROUTE_GOES_ON,	 /* only from route_step() */
};

/* A link crossed. */
struct hop {
	port_id out, in;
};

/* Zero is ready for route_walk(), which reuses the list; route_free() releases it. */
struct route {
	uint32_t dlid;
	LIST(struct hop) hops; /* sender first */
	enum route_end end;
	node_id node; /* where it ends */
	port_id port; /* NO_PORT where the end names none */
};

/* Whether the end port's LMC range holds `lid`. */
static inline bool port_has_lid(const struct port *port, uint32_t lid)
{
	return port->lid && lid >= port->lid && lid - port->lid < 1U << port->lmc;
}

/* Whether packets that leave by the port get across: a link in Init carries only SMPs. */
bool route_link_forwards(const struct fabric *fabric, port_id id);

/* What one switch does with a packet. Sets *port to its exit, or as struct route would have it. */
enum route_end route_step(const struct fabric *fabric, const struct tables *tables, node_id node,
			  uint32_t dlid, port_id *port);

/* Follows a packet from an adapter's port, or from any port of a switch. Returns route->end. */
enum route_end route_walk(struct route *route, const struct fabric *fabric,
			  const struct tables *tables, port_id from, uint32_t dlid);
/* The same, and a path that meets an unread block is added to *wants, if that is not NULL. */
enum route_end route_trace(struct route *route, const struct view *view, port_id from,
			   uint32_t dlid, struct interest *wants);
void route_free(struct route *route); /* leaves it zero */

/* Where and why it ends: "leaf03 has no entry for LID 17". Outside text. Returns `buffer`. */
char *route_describe_end(const struct route *route, const struct fabric *fabric, char *buffer,
			 size_t size);
