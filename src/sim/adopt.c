/* Makes a loaded file fit to be served: keeps what it says, and fills in what it does not. */
#include "core.h"
#include "fabscope/base/verbose.h"

static bool is_linked_adapter(const struct fabric *fabric, port_id id)
{
	const struct node *node = fabric_node_of(fabric, id);

	return fabric_port(fabric, id)->peer != NO_PORT && node->type == NODE_ADAPTER &&
	       !node_is_aggregation(node);
}

static port_id choose_local_port(const struct fabric *fabric)
{
	const struct manager *master = fabric_master(fabric);
	port_id fallback = NO_PORT;

	if (fabric->local_port != NO_PORT)
		return fabric_end_port(fabric, fabric->local_port);
	if (master)
		return master->port;
	FOR_EACH_PORT(fabric, id) {
		if (is_linked_adapter(fabric, id))
			return id;
		if (fallback == NO_PORT || (fabric_port(fabric, id)->peer != NO_PORT &&
					    fabric_port(fabric, fallback)->peer == NO_PORT))
			fallback = id;
	}
	return fallback == NO_PORT ? NO_PORT : fabric_end_port(fabric, fallback);
}

static void complete_rate(struct sim *sim, struct port *port)
{
	if (port->peer != NO_PORT) {
		struct rate far = fabric_port(sim->truth.fabric, port->peer)->rate;

		if (!port->rate.width)
			port->rate.width = far.width ? far.width : sim->dialect->usual_rate.width;
		if (!port->rate.speed) {
			port->rate.speed = far.speed ? far.speed : sim->dialect->usual_rate.speed;
			port->rate.raw_speed = far.raw_speed;
		}
	}

	/* Claiming more than the link runs at would make it look slow. */
	struct rate rate = port->rate.width ? port->rate : sim->dialect->usual_rate;

	if (!port->enabled.widths)
		port->enabled.widths = (uint16_t)(1U << rate.width);
	if (!port->enabled.speeds)
		port->enabled.speeds = (uint16_t)(1U << rate.speed);
	if (!port->supported.widths)
		port->supported.widths = port->enabled.widths;
	if (!port->supported.speeds)
		port->supported.speeds = port->enabled.speeds;
}

static void complete_port(struct sim *sim, port_id id)
{
	const struct node node = *fabric_node_of(sim->truth.fabric, id);
	struct port *port = fabric_edit_port(sim->truth.fabric, id);
	bool up = port->peer != NO_PORT || port->number == 0;

	if (!port->state)
		port->state = up ? STATE_ACTIVE : STATE_DOWN;
	if (!port->physical)
		port->physical = port->state > STATE_DOWN ? PHYSICAL_LINK_UP : PHYSICAL_POLLING;
	if (!port->guid && port->number == 0)
		port->guid = node.guid;
	else if (!port->guid && node.type != NODE_SWITCH)
		port->guid = node.guid + port->number;
	complete_rate(sim, port);
}

static uint32_t first_free_lid(const struct fabric *fabric)
{
	uint32_t next = 1;

	FOR_EACH_PORT(fabric, id) {
		const struct port *port = fabric_port(fabric, id);

		if (port->lid)
			next = MAX(next, port->lid + (1U << port->lmc));
	}
	return next;
}

static void complete_managers(struct sim *sim)
{
	struct fabric *fabric = sim->truth.fabric;
	size_t count;

	fabric_managers(fabric, &count);
	if (!count && !(fabric->has & DATA_MANAGERS)) {
		struct manager manager = { .port = fabric->local_port, .state = MANAGER_MASTER };

		VERBOSE(SUBSYSTEM_SIM, LEVEL_CHOICE,
			"the file names no subnet manager: running one on the local port");
		fabric_set_record(fabric, FABRIC_MANAGERS, &manager, sizeof(manager));
	}

	const struct manager *master = fabric_master(fabric);

	if (!master)
		return;
	sim->next_lid = first_free_lid(fabric);
	sim_give_lids(sim, NULL);
	sim->sm_lid = fabric_port_lid(fabric, master->port);
}

struct sim *sim_from_dataset(struct dataset *dataset, struct error *err)
{
	struct fabric *fabric = dataset->fabric;
	struct sim *sim = sim_new(fabric->dialect);

	if (!fabric->subnet_prefix)
		fabric->subnet_prefix = sim->truth.fabric->subnet_prefix;
	dataset_free(&sim->truth);
	sim->truth = *dataset;
	*dataset = (struct dataset){ 0 };
	fabric->local_port = choose_local_port(fabric);
	if (fabric->local_port == NO_PORT) {
		sim_free(sim);
		error_format(err, ERROR_FAILED, "there are no nodes to simulate");
		return NULL;
	}
	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);

		LIST_ADD(&sim->nodes, (struct sim_node){ .mute = node->silent_since_ms != 0 });
	}
	FOR_EACH_PORT(fabric, id)
		complete_port(sim, id);
	complete_managers(sim);
	sim_start(sim);
	return sim;
}
