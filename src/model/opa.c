/* Omni-Path's attributes, to and from the model's common core. */
#include "fabscope/model/opa.h"

#include <string.h>

#include "fabscope/base/alloc.h"

/* Bit n of the wire stands for n + 1 lanes, and for the nth of our Omni-Path speeds. */
enum { KNOWN_BITS = 0xf, KNOWN_BIT_COUNT = 4 };

static const unsigned mtu_sizes[] = { 0, 256, 512, 1024, 2048, 4096, 8192, 10240 };

/* The lanes of the widest bit, or 0. */
static unsigned widest_lanes(unsigned bits)
{
	unsigned lanes = KNOWN_BIT_COUNT;

	while (lanes && !(bits >> (lanes - 1) & 1))
		lanes--;
	return lanes;
}

static unsigned width_bits(unsigned lanes)
{
	return lanes ? 1U << (MIN(lanes, KNOWN_BIT_COUNT) - 1) : 0;
}

unsigned opa_mtu_bytes(unsigned code)
{
	return code < COUNT_OF(mtu_sizes) ? mtu_sizes[code] : 0;
}

unsigned opa_mtu_code(unsigned bytes)
{
	for (unsigned code = 0; code < COUNT_OF(mtu_sizes); code++)
		if (mtu_sizes[code] == bytes)
			return code;
	return 0;
}

static uint8_t get_lanes(const void *info, unsigned place)
{
	return (uint8_t)widest_lanes((unsigned)bits_get(info, place));
}

static struct rate get_rate(const void *info)
{
	unsigned bits = (unsigned)bits_get(info, OPA_PORT_SPEED_ACTIVE);
	struct rate rate = { .width = get_lanes(info, OPA_PORT_WIDTH_ACTIVE) };

	for (unsigned bit = 0; bit < KNOWN_BIT_COUNT; bit++)
		if (bits == 1U << bit)
			rate.speed = (uint8_t)(SPEED_OPA_12G + bit);
	if (bits && !rate.speed) {
		rate.speed = SPEED_UNNAMED;
		rate.raw_speed = (uint16_t)bits;
	}
	return rate;
}

static unsigned speed_bits(struct rate rate)
{
	if (rate.speed == SPEED_UNNAMED)
		return rate.raw_speed;
	return rate.speed >= SPEED_OPA_12G ? 1U << (rate.speed - SPEED_OPA_12G) : 0;
}

static struct rate_set get_rate_set(const void *info, unsigned widths, unsigned speeds)
{
	return (struct rate_set){
		.widths = (uint16_t)((bits_get(info, widths) & KNOWN_BITS) << 1),
		.speeds = (uint16_t)((bits_get(info, speeds) & KNOWN_BITS) << SPEED_OPA_12G),
	};
}

static void set_known_bits(void *info, unsigned place, unsigned bits)
{
	bits_set(info, place, (bits_get(info, place) & ~KNOWN_BITS) | (bits & KNOWN_BITS));
}

void opa_port_decode(struct port *port, const void *info, bool external)
{
	unsigned state = (unsigned)bits_get(info, OPA_PORT_STATE);
	bool down = state == STATE_DOWN;

	port->known = true;
	port->state = state <= STATE_ACTIVE ? (uint8_t)state : STATE_UNKNOWN;
	port->physical = (uint8_t)bits_get(info, OPA_PORT_PHYSICAL_STATE);
	port->rate = down ? (struct rate){ 0 } : get_rate(info);
	port->lanes_out = down ? 0 : get_lanes(info, OPA_PORT_DOWNGRADE_TX_ACTIVE);
	port->lanes_in = down ? 0 : get_lanes(info, OPA_PORT_DOWNGRADE_RX_ACTIVE);
	port->enabled = get_rate_set(info, OPA_PORT_WIDTH_ENABLED, OPA_PORT_SPEED_ENABLED);
	port->supported = get_rate_set(info, OPA_PORT_WIDTH_SUPPORTED, OPA_PORT_SPEED_SUPPORTED);
	port->lid = external ? 0 : (uint32_t)bits_get(info, OPA_PORT_LID);
	port->lmc = external ? 0 : (uint8_t)bits_get(info, OPA_PORT_LMC);
}

static unsigned lanes_in_use(const struct port *port, unsigned lanes)
{
	return width_bits(lanes ? MIN(lanes, port->rate.width) : port->rate.width);
}

void opa_port_encode(const struct port *port, void *info, bool external)
{
	bits_set(info, OPA_PORT_STATE, port->state);
	bits_set(info, OPA_PORT_PHYSICAL_STATE, port->physical);
	bits_set(info, OPA_PORT_WIDTH_ACTIVE, width_bits(port->rate.width));
	bits_set(info, OPA_PORT_SPEED_ACTIVE, speed_bits(port->rate));
	bits_set(info, OPA_PORT_DOWNGRADE_TX_ACTIVE, lanes_in_use(port, port->lanes_out));
	bits_set(info, OPA_PORT_DOWNGRADE_RX_ACTIVE, lanes_in_use(port, port->lanes_in));
	set_known_bits(info, OPA_PORT_WIDTH_ENABLED, port->enabled.widths >> 1);
	set_known_bits(info, OPA_PORT_WIDTH_SUPPORTED, port->supported.widths >> 1);
	set_known_bits(info, OPA_PORT_SPEED_ENABLED, port->enabled.speeds >> SPEED_OPA_12G);
	set_known_bits(info, OPA_PORT_SPEED_SUPPORTED, port->supported.speeds >> SPEED_OPA_12G);
	if (external)
		return;
	bits_set(info, OPA_PORT_LID, port->lid);
	bits_set(info, OPA_PORT_LMC, port->lmc);
}

bool opa_port_has_module(const void *info)
{
	uint64_t physical = bits_get(info, OPA_PORT_PHYSICAL_STATE);

	if (bits_get(info, OPA_PORT_TYPE) != OPA_TYPE_STANDARD)
		return false;
	return (physical != PHYSICAL_OFFLINE && physical != PHYSICAL_DISABLED) ||
	       bits_get(info, OPA_PORT_OFFLINE_REASON) != OPA_OFFLINE_NO_MODULE;
}

void opa_node_decode(struct node *node, const void *info)
{
	node->base_version = (uint8_t)bits_get(info, OPA_NODE_BASE_VERSION);
	node->class_version = (uint8_t)bits_get(info, OPA_NODE_CLASS_VERSION);
	node->system_guid = bits_get(info, OPA_NODE_SYSTEM_GUID);
	node->partition_cap = (uint16_t)bits_get(info, OPA_NODE_PARTITION_CAP);
	node->device_id = (uint16_t)bits_get(info, OPA_NODE_DEVICE_ID);
	node->revision = (uint32_t)bits_get(info, OPA_NODE_REVISION);
	node->vendor_id = (uint32_t)bits_get(info, OPA_NODE_VENDOR_ID);
}

void opa_node_encode(const struct fabric *fabric, port_id arrival, void *info)
{
	const struct node *node = fabric_node_of(fabric, arrival);
	const struct port *end_port = fabric_port(fabric, fabric_end_port(fabric, arrival));

	memset(info, 0, OPA_NODE_INFO_SIZE);
	bits_set(info, OPA_NODE_BASE_VERSION, node->base_version);
	bits_set(info, OPA_NODE_CLASS_VERSION, node->class_version);
	bits_set(info, OPA_NODE_TYPE, node->type);
	bits_set(info, OPA_NODE_PORT_COUNT, node->port_count);
	bits_set(info, OPA_NODE_SYSTEM_GUID, node->system_guid);
	bits_set(info, OPA_NODE_GUID, node->guid);
	bits_set(info, OPA_NODE_PORT_GUID, end_port->guid);
	bits_set(info, OPA_NODE_PARTITION_CAP, node->partition_cap);
	bits_set(info, OPA_NODE_DEVICE_ID, node->device_id);
	bits_set(info, OPA_NODE_REVISION, node->revision);
	bits_set(info, OPA_NODE_LOCAL_PORT, fabric_port(fabric, arrival)->number);
	bits_set(info, OPA_NODE_VENDOR_ID, node->vendor_id);
}

void opa_manager_decode(struct manager *manager, const void *info)
{
	manager->activity = (uint32_t)bits_get(info, OPA_SM_ACTIVITY);
	manager->elapsed_seconds = (uint32_t)bits_get(info, OPA_SM_ELAPSED);
	manager->state = (uint8_t)bits_get(info, OPA_SM_STATE);
	manager->priority = (uint8_t)bits_get(info, OPA_SM_PRIORITY);
	manager->elevated_priority = (uint8_t)bits_get(info, OPA_SM_ELEVATED_PRIORITY);
	manager->initial_priority = (uint8_t)bits_get(info, OPA_SM_INITIAL_PRIORITY);
}

void opa_manager_encode(const struct fabric *fabric, const struct manager *manager, void *info)
{
	bits_set(info, OPA_SM_PORT_GUID, fabric_port(fabric, manager->port)->guid);
	bits_set(info, OPA_SM_KEY, manager->key);
	bits_set(info, OPA_SM_ACTIVITY, manager->activity);
	bits_set(info, OPA_SM_ELAPSED, manager->elapsed_seconds);
	bits_set(info, OPA_SM_STATE, manager->state);
	bits_set(info, OPA_SM_PRIORITY, manager->priority);
	bits_set(info, OPA_SM_ELEVATED_PRIORITY, manager->elevated_priority);
	bits_set(info, OPA_SM_INITIAL_PRIORITY, manager->initial_priority);
}

static int newest_first(const void *a, const void *b, void *context)
{
	const struct opa_link_down *first = a, *second = b;

	(void)context;
	return COMPARE(second->at_ms, first->at_ms);
}

size_t opa_down_log_read(struct bytes log, struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES])
{
	size_t count = 0;

	for (size_t i = 0; i < MIN(log.size / OPA_DOWN_ENTRY_SIZE, OPA_DOWN_LOG_ENTRIES); i++) {
		const uint8_t *entry = (const uint8_t *)log.data + i * OPA_DOWN_ENTRY_SIZE;
		uint64_t seconds = bits_get(entry, OPA_DOWN_TIME);

		if (seconds)
			downs[count++] = (struct opa_link_down){
				.at_ms = (int64_t)MIN(seconds, INT64_MAX / 1000) * 1000,
				.reason = (uint8_t)bits_get(entry, OPA_DOWN_REASON),
				.neighbor_reason =
					(uint8_t)bits_get(entry, OPA_DOWN_NEIGHBOR_REASON),
			};
	}
	sort_items(downs, count, sizeof(*downs), newest_first, NULL);
	return count;
}
