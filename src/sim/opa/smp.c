/* The subnet management agent of a simulated Omni-Path node. */
#include <string.h>

#include "agents.h"
#include "fabscope/model/cable.h"

enum { VL15 = 15, DATA_VLS = 8 };

/* One attribute that is asked for, alone or as a segment of an Aggregate. */
struct query {
	struct sim *sim;
	const struct fabric *fabric;
	port_id arrival;
	node_id node;
	bool is_switch;
	uint32_t modifier;
	enum port_record record; /* for attributes that are served from one */
};

enum attribute_scope { ANY_NODE, SWITCHES };

struct attribute {
	enum opa_attribute id;
	enum attribute_scope scope;
	unsigned size;	     /* of an item */
	uint32_t first_mask; /* the modifier's bits that number the first item; 0 if there is one */
	/* Writes item `index` over zeros. False if there is no such item. */
	bool (*get)(const struct query *query, unsigned index, uint8_t *item);
	enum port_record record;
};

/* An adapter ignores the number, and answers for the port by which it was asked. */
static port_id port_numbered(const struct query *query, unsigned number)
{
	return query->is_switch ? node_port(fabric_node(query->fabric, query->node), number)
				: query->arrival;
}

static bool get_description(const struct query *query, unsigned index, uint8_t *item)
{
	const char *description = fabric_node(query->fabric, query->node)->description;

	(void)index;
	memcpy(item, description, strnlen(description, DESCRIPTION_SIZE));
	return true;
}

static bool get_node_info(const struct query *query, unsigned index, uint8_t *item)
{
	(void)index;
	opa_node_encode(query->fabric, query->arrival, item);
	return true;
}

static bool get_switch_info(const struct query *query, unsigned index, uint8_t *item)
{
	(void)index;
	sim_opa_switch_info(query->sim, query->node, item);
	return true;
}

static bool get_congestion_info(const struct query *query, unsigned index, uint8_t *item)
{
	(void)index;
	sim_copy_part(item, fabric_node_record(query->fabric, query->node, NODE_CONGESTION_INFO), 0,
		      OPA_CONGESTION_INFO_SIZE);
	return true;
}

static bool get_manager_info(const struct query *query, unsigned index, uint8_t *item)
{
	const struct manager *manager = fabric_manager_at(
		query->sim->truth.fabric, fabric_end_port(query->fabric, query->arrival));

	(void)index;
	if (manager)
		sim_opa_manager_info(query->sim, manager, item);
	return manager != NULL;
}

static bool get_port_info(const struct query *query, unsigned index, uint8_t *item)
{
	port_id port = port_numbered(query, index);

	if (port == NO_PORT)
		return false;
	if (query->modifier & OPA_START_CONFIGURATION) {
		sim_opa_set_field(query->sim, port, OPA_PORT_SM_CONFIGURATION_STARTED, 1);
		query->sim->stats.sets++;
	}
	sim_opa_port_info(query->sim, port, query->arrival, item);
	return true;
}

static bool get_port_state(const struct query *query, unsigned index, uint8_t *item)
{
	uint8_t info[OPA_PORT_INFO_SIZE];

	if (!get_port_info(query, index, info))
		return false;
	if (!query->is_switch)
		bits_set(info, OPA_PORT_LED_ON, 0); /* the driver leaves it out here */
	opa_state_info_from_port(item, info);
	return true;
}

static bool get_beacon(const struct query *query, unsigned index, uint8_t *item)
{
	uint8_t info[OPA_PORT_INFO_SIZE];

	if (!get_port_info(query, index, info))
		return false;
	bits_set(item, OPA_LED_ON, bits_get(info, OPA_PORT_LED_ON));
	return true;
}

static bool get_pkeys(const struct query *query, unsigned block, uint8_t *item)
{
	port_id port = port_numbered(query, query->modifier >> OPA_PKEY_PORT_SHIFT & 0xff);
	struct bytes keys;

	if (port == NO_PORT)
		return false;
	keys = fabric_port_record(query->fabric, port, PORT_PKEYS);
	if (keys.size > block * OPA_BLOCK_SIZE) {
		sim_copy_part(item, keys, block * OPA_BLOCK_SIZE,
			      MIN(keys.size - block * OPA_BLOCK_SIZE, OPA_BLOCK_SIZE));
	} else if (!keys.data && !block) {
		bits_set(item, BYTES(0, 2), query->sim->dialect->default_pkey);
		bits_set(item, BYTES(2, 2), PKEY_LIMITED);
		if (port != query->fabric->local_port || !query->sim->limited_member)
			bits_set(item, BYTES(4, 2), PKEY_FULL);
	}
	return true;
}

static void copy_map(const struct query *query, port_id port, size_t offset, uint8_t *item)
{
	bool to_vl = query->record == PORT_SC_TO_VL_SEND ||
		     query->record == PORT_SC_TO_VL_NEIGHBOR ||
		     query->record == PORT_SC_TO_VL_RECEIVE;

	if (sim_copy_part(item, fabric_port_record(query->fabric, port, query->record), offset,
			  OPA_MAP_SIZE))
		return;
	for (unsigned i = 0; i < OPA_MAP_SIZE; i++)
		item[i] = (uint8_t)(to_vl && i >= DATA_VLS ? VL15 : i);
}

static bool get_end_port_map(const struct query *query, unsigned index, uint8_t *item)
{
	(void)index;
	copy_map(query, fabric_end_port(query->fabric, query->arrival), 0, item);
	return true;
}

static bool get_port_map(const struct query *query, unsigned index, uint8_t *item)
{
	port_id port = port_numbered(query, index);

	if (port != NO_PORT)
		copy_map(query, port, 0, item);
	return port != NO_PORT;
}

static bool get_channel_map(const struct query *query, unsigned exit, uint8_t *item)
{
	unsigned entry = query->modifier >> OPA_ENTRY_PORT_SHIFT & 0xff;
	port_id port = port_numbered(query, entry);

	if (!entry || !exit || port == NO_PORT || port_numbered(query, exit) == NO_PORT)
		return false;
	copy_map(query, port, (exit - 1) * OPA_MAP_SIZE, item);
	return true;
}

static bool get_arbitration(const struct query *query, unsigned index, uint8_t *item)
{
	unsigned section = query->modifier >> OPA_SECTION_SHIFT & 0xff;
	port_id port = port_numbered(query, index);

	if (port == NO_PORT || section >= OPA_ARBITRATION_SECTIONS)
		return false;
	if (!sim_copy_part(item, fabric_port_record(query->fabric, port, PORT_VL_ARBITRATION),
			   section * OPA_ARBITRATION_SECTION_SIZE, OPA_ARBITRATION_SECTION_SIZE) &&
	    section == OPA_ARBITRATION_LOW && fabric_port(query->fabric, port)->number)
		item[1] = UINT8_MAX; /* all the weight on VL 0 */
	return true;
}

static bool get_buffer_control(const struct query *query, unsigned index, uint8_t *item)
{
	port_id port = port_numbered(query, index);

	if (port == NO_PORT)
		return false;
	if (!sim_copy_part(item, fabric_port_record(query->fabric, port, PORT_BUFFER_CONTROL), 0,
			   OPA_BUFFER_CONTROL_SIZE)) {
		bits_set(item, OPA_BUFFER_OVERALL_SHARED, 1744);
		bits_set(item, opa_buffer_dedicated(0), 160);
		bits_set(item, opa_buffer_shared(0), 1744);
		bits_set(item, opa_buffer_dedicated(VL15), 272);
	}
	return true;
}

static bool get_cable(const struct query *query, unsigned index, uint8_t *item)
{
	unsigned address = query->modifier >> OPA_CABLE_ADDRESS_SHIFT & 0xfff;
	unsigned size = (query->modifier >> OPA_CABLE_LENGTH_SHIFT & 0x3f) + 1;
	port_id port = port_numbered(query, query->modifier & 0xff);
	uint8_t info[OPA_PORT_INFO_SIZE], memory[SIM_MODULE_SIZE];

	(void)index;
	if (port == NO_PORT || address % CABLE_PAGE_SIZE + size > CABLE_PAGE_SIZE)
		return false;
	sim_opa_port_info(query->sim, port, query->arrival, info);
	sim_module_memory(query->sim, port, memory);
	sim_copy_part(item, (struct bytes){ memory, sizeof(memory) }, address, size);
	return opa_port_has_module(info);
}

static bool get_linear(const struct query *query, unsigned block, uint8_t *item)
{
	if (block >= LINEAR_LID_LIMIT / LINEAR_BLOCK)
		return false;
	sim_linear_entries(query->sim, query->node, block * LINEAR_BLOCK, LINEAR_BLOCK, item);
	return true;
}

static bool get_group_forwarding(const struct query *query, unsigned block, uint8_t *item)
{
	struct bytes table = sim_opa_group_table(query->sim, query->node, TABLE_GROUP_FORWARDING);
	size_t first = (size_t)block * LINEAR_BLOCK;

	memset(item, EXIT_NONE, LINEAR_BLOCK);
	if (first < table.size)
		sim_copy_part(item, table, first, MIN(table.size - first, LINEAR_BLOCK));
	return true;
}

static unsigned position_of(const struct query *query)
{
	return query->modifier >> OPA_POSITION_SHIFT & 3;
}

static bool get_multicast(const struct query *query, unsigned block, uint8_t *item)
{
	size_t count, first = (size_t)block * OPA_MASKS_A_BLOCK;
	const struct port_mask *masks = sim_multicast_table(query->sim, query->node, &count);

	for (unsigned i = 0; i < OPA_MASKS_A_BLOCK && first + i < count; i++)
		bits_set(item, BYTES(8 * i, 8), masks[first + i].words[position_of(query)]);
	return first < MULTICAST_ENTRY_LIMIT;
}

static bool get_port_groups(const struct query *query, unsigned block, uint8_t *item)
{
	struct bytes table = sim_opa_group_table(query->sim, query->node, TABLE_PORT_GROUPS);
	const struct port_mask *masks = table.data;
	size_t first = (size_t)block * OPA_MASKS_A_BLOCK;

	for (unsigned i = 0; i < OPA_MASKS_A_BLOCK && first + i < table.size / sizeof(*masks); i++)
		bits_set(item, BYTES(8 * i, 8),
			 opa_group_bits(&masks[first + i], position_of(query)));
	return first < 256;
}

enum { PORTS = 0xff };

static const struct attribute attributes[] = {
	{ OPA_ATTR_PORT_INFO, ANY_NODE, OPA_PORT_INFO_SIZE, PORTS, get_port_info, 0 },
	{ OPA_ATTR_PORT_STATE, ANY_NODE, OPA_STATE_INFO_SIZE, PORTS, get_port_state, 0 },
	{ OPA_ATTR_NODE_DESCRIPTION, ANY_NODE, DESCRIPTION_SIZE, 0, get_description, 0 },
	{ OPA_ATTR_NODE_INFO, ANY_NODE, OPA_NODE_INFO_SIZE, 0, get_node_info, 0 },
	{ OPA_ATTR_SWITCH_INFO, SWITCHES, OPA_SWITCH_INFO_SIZE, 0, get_switch_info, 0 },
	{ OPA_ATTR_CONGESTION_INFO, ANY_NODE, OPA_CONGESTION_INFO_SIZE, 0, get_congestion_info, 0 },
	{ OPA_ATTR_SM_INFO, ANY_NODE, OPA_SM_INFO_SIZE, 0, get_manager_info, 0 },
	{ OPA_ATTR_CABLE_INFO, ANY_NODE, OPA_BLOCK_SIZE, 0, get_cable, 0 },
	{ OPA_ATTR_LED_INFO, ANY_NODE, OPA_LED_INFO_SIZE, PORTS, get_beacon, 0 },
	{ OPA_ATTR_LINEAR, SWITCHES, OPA_BLOCK_SIZE, 0x3ffff, get_linear, 0 },
	{ OPA_ATTR_MULTICAST, SWITCHES, OPA_BLOCK_SIZE, 0xfffff, get_multicast, 0 },
	{ OPA_ATTR_GROUP_FORWARDING, SWITCHES, OPA_BLOCK_SIZE, 0x3ffff, get_group_forwarding, 0 },
	{ OPA_ATTR_PORT_GROUPS, SWITCHES, OPA_BLOCK_SIZE, 0x1f, get_port_groups, 0 },
	{ OPA_ATTR_PKEYS, ANY_NODE, OPA_BLOCK_SIZE, 0x7ff, get_pkeys, 0 },
	{ OPA_ATTR_SL_TO_SC, ANY_NODE, OPA_MAP_SIZE, 0, get_end_port_map, PORT_SL_TO_SC },
	{ OPA_ATTR_SC_TO_SL, ANY_NODE, OPA_MAP_SIZE, 0, get_end_port_map, PORT_SC_TO_SL },
	{ OPA_ATTR_SC_TO_SC, SWITCHES, OPA_MAP_SIZE, PORTS, get_channel_map, PORT_SC_TO_SC },
	{ OPA_ATTR_SC_TO_VL_SEND, ANY_NODE, OPA_MAP_SIZE, PORTS, get_port_map, PORT_SC_TO_VL_SEND },
	{ OPA_ATTR_SC_TO_VL_NEIGHBOR, ANY_NODE, OPA_MAP_SIZE, PORTS, get_port_map,
	  PORT_SC_TO_VL_NEIGHBOR },
	{ OPA_ATTR_SC_TO_VL_RECEIVE, ANY_NODE, OPA_MAP_SIZE, PORTS, get_port_map,
	  PORT_SC_TO_VL_RECEIVE },
	{ OPA_ATTR_VL_ARBITRATION, ANY_NODE, OPA_ARBITRATION_SECTION_SIZE, PORTS, get_arbitration,
	  0 },
	{ OPA_ATTR_BUFFER_CONTROL, ANY_NODE, OPA_BUFFER_CONTROL_SIZE, PORTS, get_buffer_control,
	  0 },
};

static bool refuses_batches(const struct query *query)
{
	return query->sim->nodes.items[query->node].quirks & QUIRK_NO_BATCHES;
}

/* Writes the attribute into `payload`, and the bytes that it takes into *used. */
static unsigned get(struct query *query, unsigned id, uint8_t *payload, size_t room, size_t *used)
{
	const struct attribute *attribute = attributes;
	unsigned count, first, stride;

	while (attribute->id != id)
		if (++attribute == attributes + COUNT_OF(attributes))
			return MAD_STATUS_BAD_ATTRIBUTE;
	if (attribute->scope == SWITCHES && !query->is_switch)
		return MAD_STATUS_BAD_ATTRIBUTE;
	count = attribute->first_mask ? query->modifier >> OPA_COUNT_SHIFT : 1;
	first = query->modifier & attribute->first_mask;
	stride = opa_stride(attribute->size);
	if (!count || (size_t)count * stride > room ||
	    (!attribute->first_mask && id != OPA_ATTR_CABLE_INFO && query->modifier))
		return MAD_STATUS_BAD_VALUE;
	if (count > 1 &&
	    (refuses_batches(query) || (!query->is_switch && attribute->first_mask == PORTS)))
		return MAD_STATUS_BAD_VALUE;

	query->record = attribute->record;
	*used = (size_t)count * stride;
	memset(payload, 0, *used);
	for (unsigned i = 0; i < count; i++)
		if (!attribute->get(query, first + i, payload + i * stride))
			return MAD_STATUS_BAD_VALUE;
	return 0;
}

/* A segment that fails is marked, and ends the work. `room` is what the request reserved. */
static unsigned get_aggregate(struct query *query, uint8_t *payload, size_t room, size_t *used)
{
	unsigned count = query->modifier & 0xff;

	if (refuses_batches(query))
		return MAD_STATUS_BAD_ATTRIBUTE;
	if (!count)
		return MAD_STATUS_BAD_VALUE;
	while (count--) {
		uint8_t *segment = payload + *used;
		size_t size, taken;
		unsigned status;

		if (*used + OPA_SEGMENT_PAYLOAD > room)
			return MAD_STATUS_BAD_VALUE;
		size = 8 * bits_get(segment, OPA_SEGMENT_WORDS);
		if (*used + OPA_SEGMENT_PAYLOAD + size > room)
			return MAD_STATUS_BAD_VALUE;
		*used += OPA_SEGMENT_PAYLOAD + size;
		query->modifier = (uint32_t)bits_get(segment, OPA_SEGMENT_MODIFIER);
		status = get(query, (unsigned)bits_get(segment, OPA_SEGMENT_ATTRIBUTE),
			     segment + OPA_SEGMENT_PAYLOAD, size, &taken);
		if (status) {
			bits_set(segment, OPA_SEGMENT_FAILED, 1);
			return status;
		}
	}
	return 0;
}

/* The beacon is all that can be written. */
static unsigned set(const struct query *query, unsigned id, const uint8_t *payload)
{
	port_id port = port_numbered(query, query->modifier & PORTS);

	if (id != OPA_ATTR_LED_INFO)
		return MAD_STATUS_BAD_ATTRIBUTE;
	if (query->modifier >> OPA_COUNT_SHIFT != 1 || port == NO_PORT)
		return MAD_STATUS_BAD_VALUE;
	sim_opa_set_field(query->sim, port, OPA_PORT_LED_ON, bits_get(payload, OPA_LED_ON));
	return 0;
}

unsigned sim_opa_answer_smp(struct sim *sim, const struct sim_request *request,
			    struct sim_reply *reply)
{
	const struct fabric *fabric = sim_fabric(sim);
	size_t start = opa_smp_payload(reply->mad), used = 0;
	unsigned id = (unsigned)bits_get(reply->mad, MAD_ATTRIBUTE), status = 0;
	uint8_t *payload = reply->mad + start;
	struct query query = {
		.sim = sim,
		.fabric = fabric,
		.arrival = request->arrival,
		.node = fabric_port(fabric, request->arrival)->node,
		.is_switch = fabric_node_of(fabric, request->arrival)->type == NODE_SWITCH,
		.modifier = (uint32_t)bits_get(reply->mad, MAD_MODIFIER),
	};

	if (bits_get(request->mad, MAD_METHOD) == MAD_SET)
		status = set(&query, id, payload);
	if (!status && id == OPA_ATTR_AGGREGATE)
		status = get_aggregate(&query, payload, MAX(request->size, start) - start, &used);
	else if (!status)
		status = get(&query, id, payload, MAD_SIZE_LIMIT - start, &used);
	sim_reply_resize(reply, start + used);
	return status;
}
