/* The subnet manager: LIDs, port states, and when the tables are made again. */
#include <stdlib.h>

#include "core.h"

uint32_t sim_manager_activity(const struct sim *sim, const struct manager *manager)
{
	uint32_t seconds = (uint32_t)((sim->now_ms - sim->started_ms) / 1000);

	return manager->activity + (sim->invented ? seconds : 0);
}

void sim_note_change(struct sim *sim)
{
	sim_forget_reach(sim);
	sim->tables_stale = true;
	if (!sim->sweep_due_ms)
		sim->sweep_due_ms = sim->now_ms + sim->sweep_delay_ms;
}

static void give_lid(struct sim *sim, port_id id)
{
	unsigned lmc = fabric_port(sim->truth.fabric, id)->number ? sim->lmc : 0;
	uint32_t span = 1U << lmc;
	uint32_t lid = (sim->next_lid + span - 1) / span * span;

	if (lid + span - 1 > sim->dialect->last_lid)
		return;

	struct port *port = fabric_edit_port(sim->truth.fabric, id);

	port->lid = lid;
	port->lmc = (uint8_t)lmc;
	sim->next_lid = lid + span;
}

void sim_give_lids(struct sim *sim, const struct bitset *ports)
{
	const struct fabric *fabric = sim->truth.fabric;

	/* Adapters first: routes spread best over consecutive LIDs. */
	for (int switches = 0; switches < 2; switches++) {
		FOR_EACH_PORT(fabric, id) {
			const struct port *port = fabric_port(fabric, id);

			if (!port->lid && port->state == STATE_ACTIVE &&
			    switches == (port->number == 0) && fabric_end_port(fabric, id) == id &&
			    (!ports || bitset_has(ports, id)))
				give_lid(sim, id);
		}
	}
}

static bool is_held_back(struct sim *sim, port_id id)
{
	port_id peer = fabric_port(sim->truth.fabric, id)->peer;

	return sim_node_at(sim, id)->quarantined ||
	       (peer != NO_PORT && sim_node_at(sim, peer)->quarantined);
}

static void sweep(struct sim *sim, port_id master)
{
	struct fabric *fabric = sim->truth.fabric;
	struct bitset subnet = sim_joined_ports(fabric, master);

	FOR_EACH_PORT(fabric, id) {
		if (!bitset_has(&subnet, fabric_end_port(fabric, id)))
			continue;
		if (fabric_port(fabric, id)->state == STATE_INIT && !is_held_back(sim, id))
			fabric_edit_port(fabric, id)->state = STATE_ACTIVE;
		sim_node_at(sim, id)->port_state_changed = false;
	}
	sim_give_lids(sim, &subnet);
	sim->sm_lid = fabric_port(fabric, master)->lid;
	tables_free(sim->truth.tables);
	sim->truth.tables = tables_new();
	sim_reroute(sim);
	sim->tables_stale = false;
	free(subnet.words);
}

void sim_sweep_now(struct sim *sim)
{
	sim_enter(sim);
	const struct manager *master = fabric_master(sim->truth.fabric);

	sim->sweep_due_ms = 0;
	if (master && sim->tables_stale)
		sweep(sim, master->port);
	sim_leave(sim);
}

void sim_set_sweep_delay(struct sim *sim, unsigned ms)
{
	sim_enter(sim);
	sim->sweep_delay_ms = ms;
	sim_leave(sim);
}

/* Removes the manager on `port`, and adds `added` if that is not NULL. */
static void replace_manager(struct sim *sim, port_id port, const struct manager *added)
{
	LIST(struct manager) kept = { 0 };
	size_t count;

	sim_enter(sim);
	const struct manager *managers = fabric_managers(sim->truth.fabric, &count);

	for (size_t i = 0; i < count; i++)
		if (managers[i].port != port)
			LIST_ADD(&kept, managers[i]);
	if (added)
		LIST_ADD(&kept, *added);
	fabric_set_record(sim->truth.fabric, FABRIC_MANAGERS, kept.items,
			  kept.count * sizeof(*kept.items));
	sim_note_change(sim);
	sim_leave(sim);
	free(kept.items);
}

void sim_set_manager(struct sim *sim, port_id port, enum manager_state state, unsigned priority)
{
	struct manager manager = {
		.port = port,
		.state = (uint8_t)state,
		.priority = (uint8_t)priority,
		.initial_priority = (uint8_t)priority,
	};

	replace_manager(sim, port, &manager);
}

void sim_remove_manager(struct sim *sim, port_id port)
{
	replace_manager(sim, port, NULL);
}

static void take_lids_away(struct sim *sim)
{
	FOR_EACH_PORT(sim->truth.fabric, id) {
		struct port *port = fabric_edit_port(sim->truth.fabric, id);

		port->lid = 0;
		port->lmc = 0;
	}
	sim_note_change(sim);
}

void sim_unconfigure(struct sim *sim)
{
	sim_enter(sim);
	take_lids_away(sim);
	FOR_EACH_PORT(sim->truth.fabric, id)
		if (fabric_port(sim->truth.fabric, id)->state > STATE_INIT)
			fabric_edit_port(sim->truth.fabric, id)->state = STATE_INIT;
	fabric_set_record(sim->truth.fabric, FABRIC_MANAGERS, NULL, 0);
	sim->sm_lid = 0;
	sim->next_lid = 1;
	tables_free(sim->truth.tables);
	sim->truth.tables = tables_new();
	sim_reroute(sim);
	sim_leave(sim);
}

void sim_reassign_lids(struct sim *sim, uint32_t first, unsigned lmc)
{
	sim_enter(sim);
	take_lids_away(sim);
	sim->next_lid = first;
	sim->lmc = lmc;
	sim_sweep_now(sim);
	sim_leave(sim);
}
