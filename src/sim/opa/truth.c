/* The attributes of simulated Omni-Path equipment, from the truth or from a factory's settings. */
#include <string.h>

#include "agents.h"
#include "fabscope/model/io_unit.h"

struct setting {
	unsigned place;
	uint64_t value;
};

static const struct setting port_settings[] = {
	{ OPA_PORT_VL_CAP, 8 },
	{ OPA_PORT_OPERATIONAL_VLS, 8 },
	{ OPA_PORT_VL_ARBITRATION_HIGH_CAP, 16 },
	{ OPA_PORT_VL_ARBITRATION_LOW_CAP, 16 },
	{ OPA_PORT_COLLECTIVE_MASK, 1 },
	{ OPA_PORT_MULTICAST_MASK, 4 },
	{ OPA_PORT_SA_QP, 1 },
	{ OPA_PORT_SUBNET_TIMEOUT, 17 },
	{ OPA_PORT_DOWNGRADE_SUPPORTED, 0xf },
	{ OPA_PORT_DOWNGRADE_ENABLED, 0xc },
	{ OPA_PORT_LINK_MODE_SUPPORTED, 4 },
	{ OPA_PORT_LINK_MODE_ENABLED, 4 },
	{ OPA_PORT_LINK_MODE_ACTIVE, 4 },
	{ OPA_PORT_CRC_MODE_SUPPORTED, 3 },
	{ OPA_PORT_CRC_MODE_ENABLED, 3 },
	{ OPA_PORT_CRC_MODE_ACTIVE, 1 },
	{ OPA_PORT_FORMATS_SUPPORTED, 0xa },
	{ OPA_PORT_FORMATS_ENABLED, 2 },
	{ OPA_PORT_FLIT_DISTANCE_SUPPORTED, 1 },
	{ OPA_PORT_FLIT_DISTANCE_ENABLED, 1 },
	{ OPA_PORT_VL15_INIT, 0x110 },
	{ OPA_PORT_BUFFER_ALLOC, 3 },
	{ OPA_PORT_CAPABILITIES, 0x410020 },
	{ OPA_PORT_CAPABILITIES_3, 0x68 },
	{ OPA_PORT_OVERALL_BUFFER_SPACE, 2176 },
	{ OPA_PORT_REPLAY_BUFFER_LOW, 128 },
	{ OPA_PORT_REPLAY_WIRE_LOW, 10 },
	{ OPA_PORT_MANAGEMENT_ALLOWED, 1 },
	{ OPA_PORT_MTU_CAP, 7 },
	{ OPA_PORT_RESPONSE_TIME, 3 },
};

static const struct setting switch_settings[] = {
	{ OPA_SWITCH_LINEAR_CAP, 49152 },
	{ OPA_SWITCH_MULTICAST_CAP, 8192 },
	{ OPA_SWITCH_GROUP_FORWARDING_CAP, OPA_DEFAULT_GROUP_FORWARDING_CAP },
	{ OPA_SWITCH_LIFETIME, 19 },
	{ OPA_SWITCH_PARTITION_CAP, OPA_PKEYS_A_BLOCK },
	{ OPA_SWITCH_PORT_GROUP_CAP, 255 },
	{ OPA_SWITCH_ROUTING_SUPPORTED, 1 },
	{ OPA_SWITCH_ROUTING_ENABLED, 1 },
	{ OPA_SWITCH_ENHANCED_PORT_0, 1 },
	{ OPA_SWITCH_COLLECTIVE_MASK, 1 },
	{ OPA_SWITCH_MULTICAST_MASK, 4 },
	{ OPA_SWITCH_CAPABILITIES, 5 },
};

static void apply(uint8_t *info, size_t size, const struct setting *settings, size_t count)
{
	memset(info, 0, size);
	for (size_t i = 0; i < count; i++)
		bits_set(info, settings[i].place, settings[i].value);
}

static void factory_port_info(const struct fabric *fabric, port_id id, uint8_t *info)
{
	const struct port *port = fabric_port(fabric, id);

	apply(info, OPA_PORT_INFO_SIZE, port_settings, COUNT_OF(port_settings));
	bits_set(info, OPA_PORT_TYPE, port->number ? OPA_TYPE_STANDARD : OPA_TYPE_FIXED);
	bits_set(info, opa_port_vl_mtu(0), opa_mtu_code(10240));
	bits_set(info, opa_port_vl_mtu(15), opa_mtu_code(2048));
	if (fabric_end_port(fabric, id) == id) {
		bits_set(info, OPA_PORT_SUBNET_PREFIX, fabric->subnet_prefix);
	} else {
		bits_set(info, OPA_PORT_CAPABILITIES, 0);
		bits_set(info, opa_port_vl_stall(0), 7);
		bits_set(info, opa_port_vl_hoq_life(0), 11);
	}
}

/* False if the truth has no record of the port. */
static bool stored_port_info(const struct fabric *fabric, port_id id, uint8_t *info)
{
	if (sim_copy_part(info, fabric_port_record(fabric, id, PORT_INFO), 0, OPA_PORT_INFO_SIZE))
		return true;
	factory_port_info(fabric, id, info);
	return false;
}

/* Whether the record still tells the port's state, so that it can be served untouched. */
static bool describes_link(const struct fabric *fabric, port_id id, const uint8_t *info)
{
	const struct port *port = fabric_port(fabric, id);
	struct port stored = *port;

	opa_port_decode(&stored, info, fabric_end_port(fabric, id) != id);
	return stored.state == port->state && stored.physical == port->physical &&
	       rate_equal(stored.rate, port->rate) && stored.lanes_out == port->lanes_out &&
	       stored.lanes_in == port->lanes_in && stored.lid == port->lid &&
	       stored.lmc == port->lmc;
}

static void name_neighbor(const struct fabric *fabric, port_id id, uint8_t *info)
{
	port_id peer = fabric_port(fabric, id)->peer;
	const struct node *node = peer == NO_PORT ? NULL : fabric_node_of(fabric, peer);
	unsigned number = node ? fabric_port(fabric, peer)->number : 0;

	if (node && bits_get(info, OPA_PORT_NEIGHBOR_GUID) == node->guid &&
	    bits_get(info, OPA_PORT_NEIGHBOR_PORT) == number)
		return;
	bits_set(info, OPA_PORT_NEIGHBOR_GUID, node ? node->guid : 0);
	bits_set(info, OPA_PORT_NEIGHBOR_PORT, number);
	bits_set(info, OPA_PORT_NEIGHBOR_TYPE, node && node->type == NODE_SWITCH);
	if (fabric_end_port(fabric, id) != id)
		bits_set(info, OPA_PORT_LID, node ? fabric_port_lid(fabric, peer) : 0);
}

static void describe_link(const struct fabric *fabric, port_id id, uint8_t *info)
{
	const struct port *port = fabric_port(fabric, id);
	bool active = port->state == STATE_ACTIVE;

	opa_port_encode(port, info, fabric_end_port(fabric, id) != id);
	bits_set(info, OPA_PORT_SM_CONFIGURATION_STARTED, active);
	bits_set(info, OPA_PORT_NEIGHBOR_NORMAL, active);
	if (port->state == STATE_DOWN && port->last_peer == NO_PORT) {
		bits_set(info, OPA_PORT_PHYSICAL_STATE, PHYSICAL_OFFLINE);
		bits_set(info, OPA_PORT_OFFLINE_REASON, OPA_OFFLINE_NO_MODULE);
	} else {
		bits_set(info, OPA_PORT_OFFLINE_REASON, 0);
	}
}

void sim_opa_port_info(struct sim *sim, port_id port, port_id arrival, uint8_t *info)
{
	const struct fabric *fabric = sim_fabric(sim);
	bool stored = stored_port_info(fabric, port, info);
	bool changed = !stored || !describes_link(fabric, port, info);
	bool is_end_port = fabric_end_port(fabric, port) == port;

	if (changed)
		describe_link(fabric, port, info);
	if (changed || fabric_port(fabric, port)->peer != NO_PORT)
		name_neighbor(fabric, port, info);
	if (is_end_port) {
		bits_set(info, OPA_PORT_SM_LID, sim->sm_lid);
		if (fabric_manager_at(sim->truth.fabric, port))
			bits_set(info, OPA_PORT_IS_SM, 1);
		if (fabric_io_unit(fabric, fabric_port(fabric, port)->node))
			bits_set(info, OPA_PORT_HAS_DEVICE_MANAGEMENT, 1);
	}
	if (is_end_port && sim_node_at(sim, port)->m_key)
		bits_set(info, OPA_PORT_M_KEY, sim_node_at(sim, port)->m_key);
	if (port == fabric->local_port && sim->limited_member)
		bits_set(info, OPA_PORT_MANAGEMENT_ALLOWED, 0);
	bits_set(info, OPA_PORT_LOCAL_PORT, fabric_port(fabric, arrival)->number);
}

void sim_opa_set_field(struct sim *sim, port_id port, unsigned place, uint64_t value)
{
	uint8_t info[OPA_PORT_INFO_SIZE];

	stored_port_info(sim->truth.fabric, port, info);
	bits_set(info, place, value);
	fabric_set_port_record(sim->truth.fabric, port, PORT_INFO, info, sizeof(info));
}

void sim_opa_log_down(struct sim *sim, port_id port, unsigned reason, unsigned neighbor_reason,
		      int64_t at_ms)
{
	uint8_t *log =
		fabric_edit_port_record(sim->truth.fabric, port, PORT_DOWN_LOG, OPA_DOWN_LOG_SIZE);
	uint8_t *oldest = log;

	for (uint8_t *entry = log; entry < log + OPA_DOWN_LOG_SIZE; entry += OPA_DOWN_ENTRY_SIZE)
		if (bits_get(entry, OPA_DOWN_TIME) < bits_get(oldest, OPA_DOWN_TIME))
			oldest = entry;
	bits_set(oldest, OPA_DOWN_TIME, (uint64_t)at_ms / 1000);
	bits_set(oldest, OPA_DOWN_REASON, reason);
	bits_set(oldest, OPA_DOWN_NEIGHBOR_REASON, neighbor_reason);
	sim_opa_set_field(sim, port, OPA_PORT_DOWN_REASON, reason);
	sim_opa_set_field(sim, port, OPA_PORT_NEIGHBOR_DOWN_REASON, neighbor_reason);
}

void sim_opa_switch_info(struct sim *sim, node_id node, uint8_t *info)
{
	struct bytes stored = fabric_node_record(sim->truth.fabric, node, NODE_SWITCH_INFO);
	size_t groups = sim_opa_group_table(sim, node, TABLE_PORT_GROUPS).size;
	size_t masks = sim_multicast_count(sim, node);

	if (!sim_copy_part(info, stored, 0, OPA_SWITCH_INFO_SIZE)) {
		apply(info, OPA_SWITCH_INFO_SIZE, switch_settings, COUNT_OF(switch_settings));
		bits_set(info, OPA_SWITCH_PORT_GROUP_TOP, groups / sizeof(struct port_mask));
		bits_set(info, OPA_SWITCH_ADAPTIVE_ON, groups > 0);
	}
	if (!stored.data || sim_linear_top(sim, node) > bits_get(info, OPA_SWITCH_LINEAR_TOP))
		bits_set(info, OPA_SWITCH_LINEAR_TOP, sim_linear_top(sim, node));
	if (masks && bits_get(info, OPA_SWITCH_MULTICAST_TOP) < multicast_first_lid(DIALECT_OPA))
		bits_set(info, OPA_SWITCH_MULTICAST_TOP,
			 multicast_first_lid(DIALECT_OPA) + masks - 1);
	if (sim->nodes.items[node].port_state_changed)
		bits_set(info, OPA_SWITCH_PORT_STATE_CHANGE, 1);
}

void sim_opa_manager_info(struct sim *sim, const struct manager *manager, uint8_t *info)
{
	opa_manager_encode(sim->truth.fabric, manager, info);
	bits_set(info, OPA_SM_ACTIVITY, sim_manager_activity(sim, manager));
}

unsigned sim_opa_quality(struct sim *sim, port_id port)
{
	const struct reading *reading = counters_reading(sim->truth.counters, port);

	if (fabric_port(sim->truth.fabric, port)->state == STATE_DOWN)
		return 0;
	return reading && reading->has_quality ? reading->quality : OPA_QUALITY_BEST;
}

void sim_opa_set_quality(struct sim *sim, port_id port, unsigned quality)
{
	const struct reading *before = counters_reading(sim->truth.counters, port);
	struct reading reading = before ? *before : (struct reading){ 0 };

	reading.at_ms = sim->now_ms;
	reading.has_quality = true;
	reading.quality = (uint8_t)quality;
	counters_record(sim->truth.counters, port, &reading, false);
}
