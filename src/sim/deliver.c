/* How far a packet gets. */
#include <stdlib.h>

#include "core.h"

port_id sim_follow_path(struct sim *sim, port_id from, const uint8_t *exits, unsigned hops)
{
	const struct fabric *fabric = sim->truth.fabric;
	port_id at = from;

	if (hops > SIM_HOP_LIMIT)
		return NO_PORT;
	for (unsigned hop = 0; hop < hops; hop++) {
		const struct node *node = fabric_node_of(fabric, at);
		port_id out = node_port(node, exits[hop]);

		/* An adapter relays nothing, and sends only by the port that was opened. */
		if (out == NO_PORT || (node->type != NODE_SWITCH && (hop || out != from)))
			return NO_PORT;
		if (hop && sim_node_at(sim, at)->mute)
			return NO_PORT;
		at = fabric_port(fabric, out)->peer;
		if (at == NO_PORT)
			return NO_PORT;
	}
	return at;
}

struct bitset sim_joined_ports(const struct fabric *fabric, port_id from)
{
	struct bitset joined = bitset_new(fabric->port_count);
	LIST(port_id) queue = { 0 };

	bitset_add(&joined, from);
	LIST_ADD(&queue, from);
	for (size_t i = 0; i < queue.count; i++) {
		port_id first = queue.items[i];
		const struct node *node = fabric_node_of(fabric, first);
		port_id end = node->type == NODE_SWITCH ? node_end_port(node) : first + 1;

		for (port_id id = first; id < end; id++) {
			port_id peer = fabric_port(fabric, id)->peer;

			if (peer == NO_PORT)
				continue;
			peer = fabric_end_port(fabric, peer);
			if (!bitset_has(&joined, peer)) {
				bitset_add(&joined, peer);
				LIST_ADD(&queue, peer);
			}
		}
	}
	free(queue.items);
	return joined;
}

void sim_forget_reach(struct sim *sim)
{
	free(sim->reachable.words);
	sim->reachable = (struct bitset){ 0 };
}

int sim_trace(struct sim *sim, port_id from, uint32_t lid, port_id *senders)
{
	const struct fabric *fabric = sim->truth.fabric;
	port_id at = from;

	for (int hops = 0; hops <= SIM_HOP_LIMIT; hops++) {
		const struct port *port = fabric_port(fabric, at);
		const struct node *node = fabric_node(fabric, port->node);
		const struct port *end = fabric_port(fabric, fabric_end_port(fabric, at));
		port_id out = at;

		if (end->lid && lid - end->lid < 1U << end->lmc)
			return hops;
		if (node->type == NODE_SWITCH) {
			uint8_t exit;

			sim_linear_entries(sim, port->node, lid, 1, &exit);
			out = node_port(node, exit);
		} else if (hops) {
			return -1;
		}
		if (out == NO_PORT || fabric_port(fabric, out)->peer == NO_PORT)
			return -1;
		senders[hops] = out;
		at = fabric_port(fabric, out)->peer;
	}
	return -1;
}

port_id sim_reach_lid(struct sim *sim, uint32_t lid)
{
	const struct fabric *fabric = sim_fabric(sim);
	uint32_t own_lid = fabric_port(fabric, fabric->local_port)->lid;
	port_id target = fabric_find_lid(fabric, lid);

	if (target == NO_PORT || !own_lid)
		return NO_PORT;
	if (sim->tables_stale) {
		port_id senders[SIM_HOP_LIMIT + 1];
		bool arrives = sim_trace(sim, fabric->local_port, lid, senders) >= 0 &&
			       sim_trace(sim, target, own_lid, senders) >= 0;

		return arrives ? target : NO_PORT;
	}

	/* Tables that fit the cabling reach whatever is cabled, so they need not be made. */
	if (!sim->reachable.words)
		sim->reachable = sim_joined_ports(fabric, fabric->local_port);
	return bitset_has(&sim->reachable, target) ? target : NO_PORT;
}

port_id sim_reach_service(struct sim *sim, uint32_t lid)
{
	const struct fabric *fabric = sim->truth.fabric;
	port_id target = sim_reach_lid(sim, lid);

	if (target == NO_PORT || fabric_port(fabric, target)->state != STATE_ACTIVE ||
	    fabric_port(fabric, fabric->local_port)->state != STATE_ACTIVE)
		return NO_PORT;
	return target;
}
