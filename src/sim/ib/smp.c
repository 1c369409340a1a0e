/* The subnet management agent of a simulated InfiniBand node. */
#include <string.h>

#include "agents.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/io_unit.h"

enum {
	PKEYS_A_BLOCK = 32,
	MASKS_A_BLOCK = 32,
	PORTS_A_MASK = 16,
	MULTICAST_CAP = 16384,
	DATA_VLS = 4,
	/* Traps, automatic migration, system image GUID, connections, vendor classes, rejoining. */
	USUAL_CAPABILITIES = 0x02510828,
};

struct query {
	struct sim *sim;
	const struct fabric *fabric;
	port_id arrival;
	node_id node;
	bool is_switch;
	uint32_t modifier;
	uint8_t asked[SMP_IB_DATA_SIZE];
	uint8_t *data; /* zero at first */
};

/* To an adapter, 0 means the port by which it is asked. */
static port_id port_numbered(const struct query *query, unsigned number)
{
	if (!query->is_switch && !number)
		return query->arrival;
	return node_port(fabric_node(query->fabric, query->node), number);
}

static unsigned get_description(const struct query *query)
{
	const char *description = fabric_node(query->fabric, query->node)->description;

	memcpy(query->data, description, strnlen(description, DESCRIPTION_SIZE));
	return 0;
}

static unsigned get_node_info(const struct query *query)
{
	ib_encode_node(query->data, query->fabric, query->arrival);
	return 0;
}

static unsigned get_switch_info(const struct query *query)
{
	uint8_t *info = query->data;
	size_t masks;

	if (!sim_copy_part(info, fabric_node_record(query->fabric, query->node, NODE_SWITCH_INFO),
			   0, IB_SWITCH_INFO_SIZE)) {
		bits_set(info, IB_SWITCH_LINEAR_CAP, IB_UNICAST_LID_LIMIT);
		bits_set(info, IB_SWITCH_MULTICAST_CAP, MULTICAST_CAP);
		bits_set(info, IB_SWITCH_LIFE_TIME, 18);
		bits_set(info, IB_SWITCH_ENFORCEMENT_CAP, PKEYS_A_BLOCK);
		bits_set(info, IB_SWITCH_ENFORCE_INBOUND_CAP, 1);
		bits_set(info, IB_SWITCH_ENFORCE_OUTBOUND_CAP, 1);
		bits_set(info, IB_SWITCH_ENHANCED_PORT0, 1);
	}
	masks = sim_multicast_count(query->sim, query->node);
	bits_set(info, IB_SWITCH_MULTICAST_TOP, multicast_first_lid(DIALECT_IB) + masks - 1);
	bits_set(info, IB_SWITCH_LINEAR_TOP, sim_linear_top(query->sim, query->node));
	bits_set(info, IB_SWITCH_PORT_STATE_CHANGE,
		 query->sim->nodes.items[query->node].port_state_changed);
	return 0;
}

static void add_bits(uint8_t *info, unsigned place, uint64_t bits)
{
	bits_set(info, place, bits_get(info, place) | bits);
}

static void describe_end_port(const struct query *query, port_id id)
{
	struct sim *sim = query->sim;
	const struct sim_node *agent = &sim->nodes.items[query->node];
	const struct node *node = fabric_node(query->fabric, query->node);
	uint64_t has = IB_CAN_SL_MAPPING | IB_CAN_LED;
	uint8_t *info = query->data;

	if (fabric_manager_at(sim->truth.fabric, id))
		has |= IB_CAN_SM;
	if (sim->invented || query->fabric->has & DATA_CABLE_INFO)
		has |= IB_CAN_CABLE_INFO;
	if (fabric_io_unit(query->fabric, query->node))
		has |= IB_CAN_DEVICE_MANAGEMENT;
	if (query->is_switch) {
		has |= IB_CAN_MULTICAST_TOP;
		FOR_EACH_PORT_OF(node, each)
			ib_announce_rates(info, fabric_port(query->fabric, each));
	}
	if (!(agent->quirks & QUIRK_NO_FEC_COUNTERS)) {
		has |= IB_CAN_CAPABILITIES2;
		add_bits(info, IB_PORT_CAPABILITIES2, IB_CAN2_PORT_INFO_EXTENDED);
	}
	bits_set(info, IB_PORT_CAPABILITIES,
		 (bits_get(info, IB_PORT_CAPABILITIES) & ~(uint64_t)IB_CAN_SM) | has);
	bits_set(info, IB_PORT_GID_PREFIX, query->fabric->subnet_prefix);
	bits_set(info, IB_PORT_SM_LID, fabric_port(query->fabric, id)->lid ? sim->sm_lid : 0);
	bits_set(info, IB_PORT_M_KEY, agent->m_key);
	bits_set(info, IB_PORT_M_KEY_PROTECTION, agent->m_key ? 2 : 0);
}

static unsigned get_port_info(const struct query *query)
{
	/* The top bit only says that the asker knows of extended speeds. */
	port_id id = port_numbered(query, query->modifier & INT32_MAX);
	uint8_t *info = query->data;

	if (id == NO_PORT)
		return MAD_STATUS_BAD_VALUE;

	struct port port = *fabric_port(query->fabric, id);

	if (!sim_copy_part(info, fabric_port_record(query->fabric, id, PORT_INFO), 0,
			   IB_PORT_INFO_SIZE)) {
		ib_default_port_info(info);
		bits_set(info, IB_PORT_CAPABILITIES, USUAL_CAPABILITIES);
	}
	/* A real port that is down still names a rate. */
	if (port.state == STATE_DOWN)
		port.rate = (struct rate){ .width = 4, .speed = SPEED_SDR };
	ib_encode_port(info, NULL, &port);
	bits_set(info, IB_PORT_LOCAL_PORT, fabric_port(query->fabric, query->arrival)->number);
	if (fabric_end_port(query->fabric, id) == id) {
		describe_end_port(query, id);
	} else {
		bits_set(info, IB_PORT_GID_PREFIX, 0);
		bits_set(info, IB_PORT_CAPABILITIES, 0);
		bits_set(info, IB_PORT_CAPABILITIES2, 0);
	}
	return 0;
}

static unsigned get_vendor_info(const struct query *query)
{
	port_id id = port_numbered(query, query->modifier);
	uint8_t ignored[IB_PORT_INFO_SIZE] = { 0 };

	if (id == NO_PORT)
		return MAD_STATUS_BAD_VALUE;
	ib_encode_port(ignored, query->data, fabric_port(query->fabric, id));
	return 0;
}

static unsigned get_extended_info(const struct query *query)
{
	port_id id = port_numbered(query, query->modifier);

	if (query->sim->nodes.items[query->node].quirks & QUIRK_NO_FEC_COUNTERS)
		return MAD_STATUS_BAD_ATTRIBUTE;
	if (id == NO_PORT)
		return MAD_STATUS_BAD_VALUE;
	bits_set(query->data, IB_EXTENDED_CAPABILITIES, 1);
	bits_set(query->data, IB_EXTENDED_FEC_MODE,
		 sim_ib_fec_mode(fabric_port(query->fabric, id)));
	return 0;
}

/* An adapter ignores the number in the modifiers of its tables. */
static port_id table_port(const struct query *query, unsigned number)
{
	return port_numbered(query, query->is_switch ? number : 0);
}

static unsigned get_pkeys(const struct query *query)
{
	port_id id = table_port(query, query->modifier >> 16);
	size_t offset = (size_t)(query->modifier & 0xffff) * SMP_IB_DATA_SIZE;

	if (id == NO_PORT)
		return MAD_STATUS_BAD_VALUE;

	struct bytes keys = fabric_port_record(query->fabric, id, PORT_PKEYS);

	if (offset < keys.size)
		sim_copy_part(query->data, keys, offset, MIN(SMP_IB_DATA_SIZE, keys.size - offset));
	else if (!offset)
		bits_set(query->data, BYTES(0, 2), PKEY_FULL);
	return 0;
}

static unsigned get_sl_to_vl(const struct query *query)
{
	port_id id = table_port(query, query->modifier & 0xff);
	unsigned input = query->is_switch ? query->modifier >> 8 & 0xff : 0;

	if (id == NO_PORT || table_port(query, input) == NO_PORT)
		return MAD_STATUS_BAD_VALUE;
	if (!sim_copy_part(query->data, fabric_port_record(query->fabric, id, PORT_SL_TO_VL),
			   input * IB_SL_TO_VL_SIZE, IB_SL_TO_VL_SIZE))
		for (unsigned sl = 0; sl < 2 * IB_SL_TO_VL_SIZE; sl++)
			bits_set(query->data, BITS(4 * sl, 4), sl % DATA_VLS);
	return 0;
}

static unsigned get_arbitration(const struct query *query)
{
	port_id id = table_port(query, query->modifier & 0xffff);
	unsigned block = query->modifier >> 16;

	if (id == NO_PORT || block < 1 || block > IB_VL_ARBITRATION_SIZE / SMP_IB_DATA_SIZE)
		return MAD_STATUS_BAD_VALUE;
	if (sim_copy_part(query->data, fabric_port_record(query->fabric, id, PORT_VL_ARBITRATION),
			  (block - 1) * SMP_IB_DATA_SIZE, SMP_IB_DATA_SIZE))
		return 0;
	for (unsigned vl = 0; vl < DATA_VLS && block == 1; vl++) {
		uint8_t *entry = query->data + vl * IB_ARBITRATION_ENTRY_SIZE;

		bits_set(entry, IB_ARBITRATION_VL, vl);
		bits_set(entry, IB_ARBITRATION_WEIGHT, 64);
	}
	return 0;
}

static unsigned get_linear_block(const struct query *query)
{
	if (query->modifier >= IB_UNICAST_LID_LIMIT / LINEAR_BLOCK)
		return MAD_STATUS_BAD_VALUE;
	sim_linear_entries(query->sim, query->node, query->modifier * LINEAR_BLOCK, LINEAR_BLOCK,
			   query->data);
	return 0;
}

static unsigned get_multicast_block(const struct query *query)
{
	unsigned first_port = (query->modifier >> 28) * PORTS_A_MASK;
	size_t first = (size_t)(query->modifier & 0x1ff) * MASKS_A_BLOCK, count;
	const struct port_mask *masks = sim_multicast_table(query->sim, query->node, &count);

	if (first_port > fabric_node(query->fabric, query->node)->port_count)
		return MAD_STATUS_BAD_VALUE;
	for (unsigned i = 0; i < MASKS_A_BLOCK && first + i < count; i++)
		bits_set(query->data, BYTES(2 * i, 2),
			 masks[first + i].words[first_port / 64] >> first_port % 64);
	return 0;
}

static unsigned get_manager(const struct query *query)
{
	port_id id = fabric_end_port(query->fabric, query->arrival);
	const struct manager *manager = fabric_manager_at(query->sim->truth.fabric, id);

	if (!manager)
		return MAD_STATUS_BAD_ATTRIBUTE;
	bits_set(query->data, IB_SM_GUID, fabric_port(query->fabric, id)->guid);
	bits_set(query->data, IB_SM_ACTIVITY, sim_manager_activity(query->sim, manager));
	bits_set(query->data, IB_SM_PRIORITY, manager->priority);
	bits_set(query->data, IB_SM_STATE, manager->state);
	return 0;
}

static unsigned get_led(const struct query *query)
{
	port_id id = port_numbered(query, query->modifier);

	if (id == NO_PORT)
		return MAD_STATUS_BAD_VALUE;
	sim_copy_part(query->data, fabric_port_record(query->fabric, id, PORT_BEACON), 0,
		      IB_LED_INFO_SIZE);
	return 0;
}

static unsigned set_led(const struct query *query)
{
	port_id id = port_numbered(query, query->modifier);

	if (id != NO_PORT)
		fabric_set_port_record(query->sim->truth.fabric, id, PORT_BEACON, query->asked,
				       IB_LED_INFO_SIZE);
	return get_led(query);
}

static unsigned get_cable(const struct query *query)
{
	port_id id = port_numbered(query, query->modifier);
	size_t address = bits_get(query->asked, IB_CABLE_ADDRESS);
	size_t length = bits_get(query->asked, IB_CABLE_LENGTH);
	uint8_t memory[SIM_MODULE_SIZE];

	memcpy(query->data, query->asked, bits_byte(IB_CABLE_DATA));
	if (id == NO_PORT || bits_get(query->asked, IB_CABLE_PAGE) ||
	    length > bits_width(IB_CABLE_DATA) / 8 || address + length > sizeof(memory) ||
	    !sim_module_memory(query->sim, id, memory))
		return MAD_STATUS_BAD_VALUE;
	memcpy(query->data + bits_byte(IB_CABLE_DATA), memory + address, length);
	return 0;
}

static const struct attribute {
	enum mad_attribute id;
	bool switches_only;
	unsigned (*get)(const struct query *query);
	unsigned (*set)(const struct query *query);
} attributes[] = {
	{ SMP_PORT_INFO, false, get_port_info, NULL },
	{ SMP_LINEAR_TABLE, true, get_linear_block, NULL },
	{ SMP_NODE_INFO, false, get_node_info, NULL },
	{ SMP_NODE_DESCRIPTION, false, get_description, NULL },
	{ SMP_SWITCH_INFO, true, get_switch_info, NULL },
	{ SMP_PKEY_TABLE, false, get_pkeys, NULL },
	{ SMP_SL_TO_VL, false, get_sl_to_vl, NULL },
	{ SMP_VL_ARBITRATION, false, get_arbitration, NULL },
	{ SMP_MULTICAST_TABLE, true, get_multicast_block, NULL },
	{ SMP_SM_INFO, false, get_manager, NULL },
	{ SMP_LED_INFO, false, get_led, set_led },
	{ SMP_PORT_INFO_EXTENDED, false, get_extended_info, NULL },
	{ SMP_CABLE_INFO, false, get_cable, NULL },
	{ SMP_VENDOR_PORT_INFO, false, get_vendor_info, NULL },
};

unsigned sim_ib_answer_smp(struct sim *sim, const struct sim_request *request, uint8_t *mad)
{
	const struct fabric *fabric = sim->truth.fabric;
	uint64_t id = bits_get(mad, MAD_ATTRIBUTE);
	struct query query = {
		.sim = sim,
		.fabric = fabric,
		.arrival = request->arrival,
		.node = fabric_port(fabric, request->arrival)->node,
		.is_switch = fabric_node_of(fabric, request->arrival)->type == NODE_SWITCH,
		.modifier = (uint32_t)bits_get(mad, MAD_MODIFIER),
		.data = mad + SMP_IB_DATA,
	};

	memcpy(query.asked, query.data, SMP_IB_DATA_SIZE);
	memset(query.data, 0, SMP_IB_DATA_SIZE);
	for (const struct attribute *at = attributes; at < attributes + COUNT_OF(attributes);
	     at++) {
		if (at->id != id || (at->switches_only && !query.is_switch))
			continue;
		if (bits_get(request->mad, MAD_METHOD) == MAD_GET)
			return at->get(&query);
		if (at->set)
			return at->set(&query);
	}
	return MAD_STATUS_BAD_ATTRIBUTE;
}
