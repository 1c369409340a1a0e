/* NodeInfo and PortInfo to and from the common model. */
#include "fabscope/model/ib.h"

#include <string.h>

#include "fabscope/base/alloc.h"
#include "ib_rates.h"

enum { EXTENDED_SPEEDS_OFF = 30, FDR10_BIT = 1, QDR_BIT = 4 };

const uint8_t ib_width_lanes[IB_WIDTH_BITS] = { 1, 4, 8, 12, 2 };

const struct ib_speed_field ib_speed_fields[IB_SPEED_FIELD_COUNT] = {
	{ IB_PORT_SPEED_ACTIVE, IB_PORT_SPEED_ENABLED, IB_PORT_SPEED_SUPPORTED, SPEED_SDR, 3 },
	{ IB_PORT_SPEED_EXT_ACTIVE, IB_PORT_SPEED_EXT_ENABLED, IB_PORT_SPEED_EXT_SUPPORTED,
	  SPEED_FDR, 4 },
	{ IB_PORT_SPEED_EXT2_ACTIVE, IB_PORT_SPEED_EXT2_ENABLED, IB_PORT_SPEED_EXT2_SUPPORTED,
	  SPEED_XDR, 1 },
};

unsigned ib_mtu_bytes(unsigned code)
{
	return code >= 1 && code <= 5 ? 128U << code : 0;
}

unsigned ib_vl_count(unsigned code)
{
	static const uint8_t counts[] = { 0, 1, 2, 4, 8, 15 };

	return code < COUNT_OF(counts) ? counts[code] : 0;
}

void ib_decode_node(struct node *node, const void *info)
{
	node->system_guid = bits_get(info, IB_NODE_SYSTEM_GUID);
	node->vendor_id = (uint32_t)bits_get(info, IB_NODE_VENDOR_ID);
	node->revision = (uint32_t)bits_get(info, IB_NODE_REVISION);
	node->device_id = (uint16_t)bits_get(info, IB_NODE_DEVICE_ID);
	node->partition_cap = (uint16_t)bits_get(info, IB_NODE_PARTITION_CAP);
	node->base_version = (uint8_t)bits_get(info, IB_NODE_BASE_VERSION);
	node->class_version = (uint8_t)bits_get(info, IB_NODE_CLASS_VERSION);
}

void ib_encode_node(void *info, const struct fabric *fabric, port_id arrival)
{
	const struct node *node = fabric_node_of(fabric, arrival);

	bits_set(info, IB_NODE_BASE_VERSION, node->base_version ? node->base_version : 1);
	bits_set(info, IB_NODE_CLASS_VERSION, node->class_version ? node->class_version : 1);
	bits_set(info, IB_NODE_TYPE, node->type);
	bits_set(info, IB_NODE_PORT_COUNT, node->port_count);
	bits_set(info, IB_NODE_SYSTEM_GUID, node->system_guid);
	bits_set(info, IB_NODE_GUID, node->guid);
	bits_set(info, IB_NODE_PORT_GUID,
		 fabric_port(fabric, fabric_end_port(fabric, arrival))->guid);
	bits_set(info, IB_NODE_PARTITION_CAP, node->partition_cap);
	bits_set(info, IB_NODE_DEVICE_ID, node->device_id);
	bits_set(info, IB_NODE_REVISION, node->revision);
	bits_set(info, IB_NODE_LOCAL_PORT, fabric_port(fabric, arrival)->number);
	bits_set(info, IB_NODE_VENDOR_ID, node->vendor_id);
}

/* The later speed fields may hold anything, unless a capability announces them. */
static unsigned valid_speed_fields(struct ib_port_source source)
{
	const void *owner = source.switch_info ? source.switch_info : source.info;
	uint64_t capabilities = bits_get(owner, IB_PORT_CAPABILITIES);

	if (!(capabilities & IB_CAN_EXTENDED_SPEEDS))
		return 1;
	if (capabilities & IB_CAN_CAPABILITIES2 &&
	    bits_get(owner, IB_PORT_CAPABILITIES2) & IB_CAN2_EXTENDED_SPEEDS2)
		return 3;
	return 2;
}

static uint16_t widths_from_wire(uint64_t bits)
{
	unsigned widths = 0;

	for (unsigned bit = 0; bit < IB_WIDTH_BITS; bit++)
		widths |= (unsigned)(bits >> bit & 1) << ib_width_lanes[bit];
	return (uint16_t)widths;
}

static unsigned widths_to_wire(unsigned widths)
{
	unsigned bits = 0;

	for (unsigned bit = 0; bit < IB_WIDTH_BITS; bit++)
		bits |= (widths >> ib_width_lanes[bit] & 1) << bit;
	return bits;
}

static uint16_t speeds_from_wire(const struct ib_speed_field *field, uint64_t bits)
{
	return (uint16_t)((bits & bits_max(field->count)) << field->slowest);
}

static uint64_t speeds_to_wire(const struct ib_speed_field *field, unsigned speeds)
{
	return speeds >> field->slowest & bits_max(field->count);
}

static bool has_one_bit(uint64_t bits)
{
	return bits && !(bits & (bits - 1));
}

/* The newest field that is not zero decides. An unnamed speed keeps each field in a nibble. */
static struct rate active_rate(struct ib_port_source source)
{
	unsigned widths = widths_from_wire(bits_get(source.info, IB_PORT_WIDTH_ACTIVE));
	struct rate rate = { .width = has_one_bit(widths) ? (uint8_t)__builtin_ctz(widths) : 0 };

	for (unsigned i = valid_speed_fields(source); i-- > 0 && !rate.speed;) {
		uint64_t bits = bits_get(source.info, ib_speed_fields[i].active);
		unsigned speeds = speeds_from_wire(&ib_speed_fields[i], bits);

		if (has_one_bit(bits) && speeds) {
			rate.speed = (uint8_t)__builtin_ctz(speeds);
		} else if (bits) {
			rate.speed = SPEED_UNNAMED;
			rate.raw_speed = (uint16_t)(bits << 4 * i);
		}
	}
	if (rate.speed == SPEED_QDR && source.vendor_info &&
	    bits_get(source.vendor_info, IB_VENDOR_SPEED_ACTIVE) & FDR10_BIT)
		rate.speed = SPEED_FDR10;
	return rate;
}

static void decode_rate_sets(struct port *port, struct ib_port_source source)
{
	const void *info = source.info;
	struct rate_set enabled = { widths_from_wire(bits_get(info, IB_PORT_WIDTH_ENABLED)), 0 };
	struct rate_set supported = { widths_from_wire(bits_get(info, IB_PORT_WIDTH_SUPPORTED)),
				      0 };

	for (unsigned i = valid_speed_fields(source); i-- > 0;) {
		const struct ib_speed_field *field = &ib_speed_fields[i];
		uint64_t allowed = bits_get(info, field->enabled);

		if (allowed != EXTENDED_SPEEDS_OFF)
			enabled.speeds |= speeds_from_wire(field, allowed);
		supported.speeds |= speeds_from_wire(field, bits_get(info, field->supported));
	}
	if (source.vendor_info) {
		if (bits_get(source.vendor_info, IB_VENDOR_SPEED_ENABLED) & FDR10_BIT)
			enabled.speeds |= 1 << SPEED_FDR10;
		if (bits_get(source.vendor_info, IB_VENDOR_SPEED_SUPPORTED) & FDR10_BIT)
			supported.speeds |= 1 << SPEED_FDR10;
	}
	port->enabled = enabled;
	port->supported = supported;
}

void ib_decode_port(struct port *port, struct ib_port_source source)
{
	uint64_t state = bits_get(source.info, IB_PORT_STATE);

	port->state = state > IB_STATE_ACTIVE_DEFER ? STATE_UNKNOWN : MIN(state, STATE_ACTIVE);
	port->physical = (uint8_t)bits_get(source.info, IB_PORT_PHYSICAL_STATE);
	port->rate = port->state >= STATE_INIT ? active_rate(source) : (struct rate){ 0 };
	decode_rate_sets(port, source);
	if (!source.switch_info) {
		uint32_t lid = (uint32_t)bits_get(source.info, IB_PORT_LID);

		/* Some devices hold the permissive LID until a subnet manager gives them one. */
		port->lid = lid < IB_UNICAST_LID_LIMIT ? lid : 0;
		port->lmc = (uint8_t)bits_get(source.info, IB_PORT_LMC);
	}
}

bool ib_may_be_fdr10(struct ib_port_source source)
{
	source.vendor_info = NULL;
	return bits_get(source.info, IB_PORT_STATE) >= STATE_INIT &&
	       active_rate(source).speed == SPEED_QDR;
}

void ib_default_port_info(void *info)
{
	enum { MTU_4096 = 5, EIGHT_VLS = 4, FOUR_VLS = 3 };

	memset(info, 0, IB_PORT_INFO_SIZE);
	bits_set(info, IB_PORT_GID_PREFIX, UINT64_C(0xfe80000000000000));
	bits_set(info, IB_PORT_DOWN_DEFAULT_STATE, PHYSICAL_POLLING);
	bits_set(info, IB_PORT_NEIGHBOR_MTU, MTU_4096);
	bits_set(info, IB_PORT_MTU_CAP, MTU_4096);
	bits_set(info, IB_PORT_VL_CAP, EIGHT_VLS);
	bits_set(info, IB_PORT_OPERATIONAL_VLS, FOUR_VLS);
	bits_set(info, IB_PORT_ARBITRATION_HIGH_CAP, 8);
	bits_set(info, IB_PORT_ARBITRATION_LOW_CAP, 8);
	bits_set(info, IB_PORT_GUID_CAP, 1);
	bits_set(info, IB_PORT_SUBNET_TIMEOUT, 18);
	bits_set(info, IB_PORT_RESPONSE_TIME, 16);
	bits_set(info, IB_PORT_LOCAL_PHY_ERRORS, 8);
	bits_set(info, IB_PORT_OVERRUN_ERRORS, 8);
}

static struct rate_set set_or_rate(struct rate_set set, const struct port *port)
{
	struct rate rate = port->rate.width ? port->rate : port->last_rate;

	if (!set.widths)
		set.widths = (uint16_t)(1U << (rate.width & 15) & ~1U);
	if (!set.speeds && rate.speed != SPEED_NONE && rate.speed <= SPEED_XDR)
		set.speeds = (uint16_t)(1U << rate.speed);
	return set;
}

void ib_announce_rates(void *info, const struct port *port)
{
	struct rate_set enabled = set_or_rate(port->enabled, port);
	struct rate_set supported = set_or_rate(port->supported, port);
	unsigned speeds = enabled.speeds | supported.speeds;
	uint64_t first = bits_get(info, IB_PORT_CAPABILITIES);
	uint64_t second = bits_get(info, IB_PORT_CAPABILITIES2);

	if (port->rate.speed <= SPEED_XDR)
		speeds |= 1U << port->rate.speed;
	if (speeds >> SPEED_FDR || port->rate.raw_speed >> 4)
		first |= IB_CAN_EXTENDED_SPEEDS;
	if ((enabled.widths | supported.widths) & 1 << 2 || port->rate.width == 2)
		second |= IB_CAN2_WIDTH_2X;
	if (speeds & 1 << SPEED_HDR)
		second |= IB_CAN2_HDR;
	if (speeds & 1 << SPEED_NDR)
		second |= IB_CAN2_NDR;
	if (speeds & 1 << SPEED_XDR)
		second |= IB_CAN2_XDR | IB_CAN2_EXTENDED_SPEEDS2;
	if (port->rate.raw_speed >> 8)
		second |= IB_CAN2_EXTENDED_SPEEDS2;
	bits_set(info, IB_PORT_CAPABILITIES, second ? first | IB_CAN_CAPABILITIES2 : first);
	bits_set(info, IB_PORT_CAPABILITIES2, second);
}

static void encode_active_speed(void *info, struct rate rate)
{
	for (unsigned i = 0; i < IB_SPEED_FIELD_COUNT; i++) {
		const struct ib_speed_field *field = &ib_speed_fields[i];

		bits_set(info, field->active,
			 rate.speed == SPEED_UNNAMED ? rate.raw_speed >> 4 * i & 15U
						     : speeds_to_wire(field, 1U << rate.speed));
	}
	/* Faster links say QDR in the oldest field. */
	if (rate.speed != SPEED_NONE && !bits_get(info, IB_PORT_SPEED_ACTIVE))
		bits_set(info, IB_PORT_SPEED_ACTIVE, QDR_BIT);
}

void ib_encode_port(void *info, void *vendor_info, const struct port *port)
{
	struct rate_set enabled = set_or_rate(port->enabled, port);
	struct rate_set supported = set_or_rate(port->supported, port);

	bits_set(info, IB_PORT_LID, port->lid);
	bits_set(info, IB_PORT_LMC, port->lmc);
	bits_set(info, IB_PORT_STATE, port->state);
	bits_set(info, IB_PORT_PHYSICAL_STATE, port->physical);
	bits_set(info, IB_PORT_WIDTH_ACTIVE, widths_to_wire(1U << (port->rate.width & 15)));
	bits_set(info, IB_PORT_WIDTH_ENABLED, widths_to_wire(enabled.widths));
	bits_set(info, IB_PORT_WIDTH_SUPPORTED, widths_to_wire(supported.widths));
	for (unsigned i = 0; i < IB_SPEED_FIELD_COUNT; i++) {
		const struct ib_speed_field *field = &ib_speed_fields[i];

		bits_set(info, field->enabled, speeds_to_wire(field, enabled.speeds));
		bits_set(info, field->supported, speeds_to_wire(field, supported.speeds));
	}
	encode_active_speed(info, port->rate);
	ib_announce_rates(info, port);
	if (vendor_info) {
		bits_set(vendor_info, IB_VENDOR_SPEED_ACTIVE, port->rate.speed == SPEED_FDR10);
		bits_set(vendor_info, IB_VENDOR_SPEED_ENABLED, enabled.speeds >> SPEED_FDR10 & 1);
		bits_set(vendor_info, IB_VENDOR_SPEED_SUPPORTED,
			 supported.speeds >> SPEED_FDR10 & 1);
	}
}
