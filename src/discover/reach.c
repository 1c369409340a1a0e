/*
 * Which nodes can be reached, and by what directed route. The routes form a tree over the
 * switches. A node that only silent cables lead to is silent; one that none leads to is gone.
 */
#include <stdlib.h>

#include "core.h"
#include "fabscope/base/bitset.h"
#include "fabscope/base/clock.h"

static bool is_local(const struct fabric *fabric, node_id node)
{
	return fabric_port(fabric, fabric->local_port)->node == node;
}

bool reach_can_leave_by(const struct discovery *discovery, port_id id)
{
	const struct fabric *fabric = discovery->data.fabric;
	const struct port *port = fabric_port(fabric, id);

	if (fabric_node(fabric, port->node)->type != NODE_SWITCH)
		return id == fabric->local_port;
	return port->number && site_of(discovery, port->node)->reached;
}

static unsigned hops_to(const struct discovery *discovery, port_id port)
{
	return site_of(discovery, fabric_port(discovery->data.fabric, port)->node)->hops;
}

static bool can_cross(const struct discovery *discovery, port_id exit)
{
	return exit != NO_PORT && reach_can_leave_by(discovery, exit) &&
	       !jack_of(discovery, exit)->blocked && hops_to(discovery, exit) < MAD_HOP_LIMIT;
}

static bool enter_adapter(const struct discovery *discovery, port_id port, port_id *exit)
{
	const struct fabric *fabric = discovery->data.fabric;

	*exit = port == fabric->local_port ? NO_PORT : fabric_port(fabric, port)->peer;
	return port == fabric->local_port || can_cross(discovery, *exit);
}

bool reach_entry(const struct discovery *discovery, port_id port, port_id *exit)
{
	const struct fabric *fabric = discovery->data.fabric;
	const struct node *node = fabric_node_of(fabric, port);

	if (node->type == NODE_SWITCH) {
		const struct site *site = site_of(discovery, fabric_port(fabric, port)->node);

		*exit = site->via;
		return site->reached;
	}
	if (enter_adapter(discovery, port, exit))
		return true;
	FOR_EACH_PORT_OF(node, other)
		if (enter_adapter(discovery, other, exit))
			return true;
	return false;
}

port_id reach_previous(const struct discovery *discovery, port_id exit)
{
	return site_of(discovery, fabric_port(discovery->data.fabric, exit)->node)->via;
}

port_id reach_near_end(const struct discovery *discovery, port_id port)
{
	port_id peer = fabric_port(discovery->data.fabric, port)->peer;
	bool here = reach_can_leave_by(discovery, port);

	if (peer == NO_PORT || !reach_can_leave_by(discovery, peer))
		return here ? port : NO_PORT;
	if (!here)
		return peer;
	if (hops_to(discovery, port) == hops_to(discovery, peer))
		return MIN(port, peer);
	return hops_to(discovery, port) < hops_to(discovery, peer) ? port : peer;
}

bool reach_is_cut_off(const struct discovery *discovery)
{
	const struct fabric *fabric = discovery->data.fabric;
	const struct port *local = fabric_port(fabric, fabric->local_port);

	return local->number && local->peer == NO_PORT;
}

/* `at_fault`: it is not merely behind something else that is silent. */
static void set_silence(struct discovery *discovery, node_id id, bool at_fault)
{
	struct fabric *fabric = discovery->data.fabric;
	struct site *site = site_of(discovery, id);
	port_id first = fabric_node(fabric, id)->first_port;

	if (site->reached == !fabric_node(fabric, id)->silent_since_ms)
		return;
	fabric_edit_node(fabric, id)->silent_since_ms = site->reached ? 0 : clock_ms();
	if (site->reached ? site->told_silent : at_fault)
		link_tell(discovery, site->reached ? JOURNAL_NODE_ANSWERS : JOURNAL_NODE_SILENT,
			  first, 0, 0);
	/* What was only cut off, which may be the whole fabric, waits for the next review. */
	if (site->reached && (site->told_silent || !site->described))
		explore_whole_node(discovery, id);
	discovery->review_due |= site->reached && !site->told_silent;
	site->told_silent = !site->reached && at_fault;
}

static void settle_adapter(struct discovery *discovery, node_id id)
{
	const struct fabric *fabric = discovery->data.fabric;
	bool cabled = reach_is_cut_off(discovery), at_fault = false;
	port_id exit;

	FOR_EACH_PORT_OF(fabric_node(fabric, id), each) {
		port_id peer = fabric_port(fabric, each)->peer;

		cabled |= peer != NO_PORT;
		at_fault |= peer != NO_PORT && jack_of(discovery, peer)->blocked;
	}
	site_of(discovery, id)->reached =
		reach_entry(discovery, fabric_node(fabric, id)->first_port, &exit);
	if (cabled || is_local(fabric, id))
		set_silence(discovery, id, at_fault);
	else
		link_forget_node(discovery, id);
}

static void route_through(struct discovery *discovery, port_id exit, node_id node)
{
	struct site *site = site_of(discovery, node);

	site->reached = true;
	site->via = exit;
	site->hops = (uint8_t)(hops_to(discovery, exit) + 1);
}

/* Breadth first. With `cabled` it goes through silence too, and only notes what it meets. */
static void spread(struct discovery *discovery, struct bitset *cabled)
{
	const struct fabric *fabric = discovery->data.fabric;
	struct queue waiting = { 0 };

	queue_push(&waiting, fabric_port(fabric, fabric->local_port)->node);
	while (queue_length(&waiting)) {
		const struct node *node = fabric_node(fabric, queue_pop(&waiting));

		FOR_EACH_PORT_OF(node, exit) {
			node_id next = fabric_switch_beyond(fabric, exit);

			if (next == NO_NODE ||
			    (node->type != NODE_SWITCH && exit != fabric->local_port))
				continue;
			if (cabled && !bitset_has(cabled, next))
				bitset_add(cabled, next);
			else if (!cabled && !site_of(discovery, next)->reached &&
				 !site_of(discovery, next)->mute && can_cross(discovery, exit))
				route_through(discovery, exit, next);
			else
				continue;
			queue_push(&waiting, next);
		}
	}
	free(waiting.ids.items);
}

void reach_recompute(struct discovery *discovery)
{
	const struct fabric *fabric = discovery->data.fabric;
	struct bitset cabled = bitset_new(fabric->node_count);

	discovery->route_edits++;
	FOR_EACH_NODE(fabric, id)
		site_of(discovery, id)->reached = is_local(fabric, id);
	spread(discovery, NULL);
	spread(discovery, &cabled);
	FOR_EACH_NODE(fabric, id) {
		if (fabric_node(fabric, id)->type != NODE_SWITCH || fabric_node(fabric, id)->gone)
			continue;
		if (bitset_has(&cabled, id) || is_local(fabric, id) || reach_is_cut_off(discovery))
			set_silence(discovery, id, site_of(discovery, id)->mute);
		else
			link_forget_node(discovery, id);
	}
	FOR_EACH_NODE(fabric, id)
		if (fabric_node(fabric, id)->type != NODE_SWITCH && !fabric_node(fabric, id)->gone)
			settle_adapter(discovery, id);
	free(cabled.words);
}

void reach_gain(struct discovery *discovery, port_id near)
{
	const struct fabric *fabric = discovery->data.fabric;
	node_id id = fabric_port(fabric, fabric_port(fabric, near)->peer)->node;
	const struct node *node = fabric_node(fabric, id);
	const struct site *site = site_of(discovery, id);

	if (near == fabric->local_port || !can_cross(discovery, near) ||
	    (node->type == NODE_SWITCH && node->silent_since_ms))
		reach_recompute(discovery);
	else if (node->type != NODE_SWITCH)
		settle_adapter(discovery, id);
	else if (!site->reached || hops_to(discovery, near) + 1 < site->hops)
		route_through(discovery, near, id);
}

static bool shapes_routes(const struct discovery *discovery, port_id end, port_id other)
{
	const struct fabric *fabric = discovery->data.fabric;
	const struct site *site = site_of(discovery, fabric_port(fabric, end)->node);

	return end == fabric->local_port || (fabric_node_of(fabric, end)->type == NODE_SWITCH &&
					     (site->via == other || !site->reached));
}

void reach_lose(struct discovery *discovery, port_id a, port_id b)
{
	const struct fabric *fabric = discovery->data.fabric;

	if (shapes_routes(discovery, a, b) || shapes_routes(discovery, b, a)) {
		reach_recompute(discovery);
		return;
	}
	for (int i = 0; i < 2; i++) {
		node_id node = fabric_port(fabric, i ? a : b)->node;

		if (fabric_node(fabric, node)->type != NODE_SWITCH) {
			settle_adapter(discovery, node);
			discovery->route_edits += site_of(discovery, node)->reached;
		}
	}
}
