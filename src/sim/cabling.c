/* The controls for nodes, cables and agents. */
#include <string.h>

#include "core.h"

node_id sim_find_node(struct sim *sim, const char *name)
{
	size_t length = strlen(name);
	node_id found = NO_NODE;

	sim_enter(sim);
	for (node_id id = 0; id < sim->truth.fabric->node_count && found == NO_NODE; id++) {
		const char *text = fabric_node(sim->truth.fabric, id)->description;

		if (!strncmp(text, name, length) && (!text[length] || text[length] == ' '))
			found = id;
	}
	sim_leave(sim);
	return found;
}

port_id sim_find_port(struct sim *sim, const char *name, unsigned number)
{
	sim_enter(sim);
	node_id id = sim_find_node(sim, name);
	port_id port =
		id == NO_NODE ? NO_PORT : node_port(fabric_node(sim->truth.fabric, id), number);

	sim_leave(sim);
	return port;
}

void sim_attach(struct sim *sim, port_id port)
{
	sim_enter(sim);
	sim->truth.fabric->local_port = port;
	sim_forget_reach(sim);
	sim_leave(sim);
}

/* The usual widths up to the best, and each speed of its dialect up to the best but FDR10. */
static struct rate_set rates_up_to(struct rate best)
{
	unsigned slowest = best.speed >= SPEED_OPA_12G ? SPEED_OPA_25G : SPEED_SDR;
	unsigned widths = best.speed >= SPEED_OPA_12G ? 0x1e
			  : best.speed >= SPEED_HDR   ? 0x16
						      : 0x12;
	unsigned speeds = ((1U << best.speed) - 1) & -(1U << slowest) & ~(1U << SPEED_FDR10);

	return (struct rate_set){
		.widths = (uint16_t)((widths & ((1U << best.width) - 1)) | 1U << best.width),
		.speeds = (uint16_t)(speeds | 1U << best.speed),
	};
}

static void fit_port(struct port *port, const struct node *node, struct rate best)
{
	port->known = true;
	port->enabled = port->supported = rates_up_to(best);
	port->state = port->number ? STATE_DOWN : STATE_INIT;
	port->physical = port->number ? PHYSICAL_POLLING : PHYSICAL_LINK_UP;
	if (!port->number)
		port->rate = best;
	if (node->type != NODE_SWITCH || !port->number)
		port->guid = node->guid + port->number;
}

node_id sim_add_node(struct sim *sim, enum node_type type, uint64_t guid, unsigned port_count,
		     struct rate best, const char *description)
{
	sim_enter(sim);
	struct fabric *fabric = sim->truth.fabric;
	node_id id = fabric_add_node(fabric, guid, type, port_count);

	if (id != NO_NODE) {
		fabric_describe_node(fabric, id, description);
		struct node *node = fabric_edit_node(fabric, id);

		node->system_guid = guid;
		node->vendor_id = sim->dialect->vendor_id;
		FOR_EACH_PORT_OF(node, port)
			fit_port(fabric_edit_port(fabric, port), node, best);
		LIST_ADD(&sim->nodes, (struct sim_node){ 0 });
	}
	sim_leave(sim);
	return id;
}

void sim_rename(struct sim *sim, node_id node, const char *description)
{
	sim_enter(sim);
	fabric_describe_node(sim->truth.fabric, node, description);
	sim_leave(sim);
}

/* A rate of zero takes the port down. */
static void train(struct sim *sim, port_id id, struct rate rate)
{
	struct port *port = fabric_edit_port(sim->truth.fabric, id);

	port->rate = rate;
	port->lanes_in = port->lanes_out =
		sim->truth.fabric->dialect == DIALECT_OPA ? rate.width : 0;
	port->state = rate.width ? STATE_INIT : STATE_DOWN;
	port->physical = rate.width ? PHYSICAL_LINK_UP : PHYSICAL_POLLING;
	port->changed_ms = sim->started_ms ? sim->now_ms : 0;
	sim_node_at(sim, id)->port_state_changed = true;
	if (rate.width && sim->started_ms && sim->dialect->zeroed_at_link_up)
		sim_clear_counters(sim, id, sim->dialect->zeroed_at_link_up);
}

void sim_pull(struct sim *sim, port_id port)
{
	sim_enter(sim);
	port_id ends[] = { port, fabric_port(sim->truth.fabric, port)->peer };

	if (ends[1] != NO_PORT) {
		sim_settle_link(sim, port);
		fabric_disconnect(sim->truth.fabric, port);
		for (size_t i = 0; i < COUNT_OF(ends); i++) {
			train(sim, ends[i], (struct rate){ 0 });
			sim_set_counter(sim, ends[i], COUNTER_LINK_DOWNS,
					sim_counter(sim, ends[i], COUNTER_LINK_DOWNS) + 1);
		}
		sim_note_change(sim);
	}
	sim_leave(sim);
}

static void plug_at(struct sim *sim, port_id a, port_id b, struct rate rate)
{
	sim_pull(sim, a);
	sim_pull(sim, b);
	sim_settle_link(sim, a);
	sim_settle_link(sim, b);
	fabric_connect(sim->truth.fabric, a, b);
	train(sim, a, rate);
	train(sim, b, rate);
	sim_note_change(sim);
}

void sim_replug(struct sim *sim, port_id port)
{
	sim_enter(sim);
	struct port was = *fabric_port(sim->truth.fabric, port);

	if (was.peer == NO_PORT && was.last_peer != NO_PORT)
		plug_at(sim, port, was.last_peer, was.last_rate);
	sim_leave(sim);
}

void sim_plug(struct sim *sim, port_id a, port_id b)
{
	sim_enter(sim);
	struct rate rate = rate_best_common(fabric_port(sim->truth.fabric, a)->enabled,
					    fabric_port(sim->truth.fabric, b)->enabled);

	plug_at(sim, a, b, rate.width && rate.speed ? rate : sim->dialect->usual_rate);
	sim_leave(sim);
}

void sim_set_rate(struct sim *sim, port_id port, struct rate rate)
{
	sim_enter(sim);
	port_id ends[] = { port, fabric_port(sim->truth.fabric, port)->peer };

	sim_settle_link(sim, port);
	for (size_t i = 0; i < COUNT_OF(ends) && ends[1] != NO_PORT; i++) {
		struct port *end = fabric_edit_port(sim->truth.fabric, ends[i]);

		end->rate = rate;
		if (end->lanes_out)
			end->lanes_in = end->lanes_out = rate.width;
	}
	sim_leave(sim);
}

void sim_limit_membership(struct sim *sim, bool limited)
{
	sim_enter(sim);
	sim->limited_member = limited;
	sim_leave(sim);
}

struct agents {
	struct sim_node *at, *end;
};

/* Locks, and returns the one node or all of them. */
static struct agents enter_agents(struct sim *sim, node_id node)
{
	sim_enter(sim);
	struct sim_node *nodes = sim->nodes.items;

	if (node == NO_NODE)
		return (struct agents){ nodes, nodes + sim->nodes.count };
	return (struct agents){ nodes + node, nodes + node + 1 };
}

void sim_set_quirks(struct sim *sim, node_id node, unsigned quirks)
{
	for (struct agents agents = enter_agents(sim, node); agents.at < agents.end; agents.at++)
		agents.at->quirks = quirks;
	sim_leave(sim);
}

void sim_set_faults(struct sim *sim, node_id node, struct sim_faults faults)
{
	for (struct agents agents = enter_agents(sim, node); agents.at < agents.end; agents.at++)
		agents.at->faults = faults;
	sim_leave(sim);
}

void sim_mute(struct sim *sim, node_id node, bool mute)
{
	for (struct agents agents = enter_agents(sim, node); agents.at < agents.end; agents.at++)
		agents.at->mute = mute;
	sim_leave(sim);
}

void sim_set_m_key(struct sim *sim, node_id node, uint64_t key)
{
	for (struct agents agents = enter_agents(sim, node); agents.at < agents.end; agents.at++)
		agents.at->m_key = key;
	sim_leave(sim);
}
