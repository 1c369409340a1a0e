/*
 * opareport reads only Omni-Path, so it gets the nearest Omni-Path has to say of an InfiniBand
 * fabric. Our own reader passes over all of this.
 */
#include "fabscope/model/ib.h"
#include "fabscope/model/nominal_rate.h"
#include "writer.h"

enum {
	LINK_MODES = 4 << 10 | 4 << 5 | 4,
	SHARED_CAPABILITIES = IB_CAN_SM | IB_CAN_DEVICE_MANAGEMENT,
	RATE_CODE_LIMIT = 18, /* opareport refuses the codes that came later */
};

struct counterpart {
	unsigned ib, opa;
};

static void copy_fields(const struct counterpart *fields, size_t count, const void *from, void *to)
{
	for (size_t i = 0; i < count; i++)
		bits_set(to, fields[i].opa, bits_get(from, fields[i].ib));
}

/* opareport knows two lane speeds, and shows any other as the slower. */
static uint8_t nearest_speed(unsigned speed)
{
	if (speed == SPEED_NONE || speed >= SPEED_OPA_12G)
		return (uint8_t)speed;
	return speed < SPEED_EDR ? SPEED_OPA_12G : SPEED_OPA_25G;
}

/* A set that the source does not give is taken to hold just what the port runs at. */
static struct rate_set nearest_set(struct rate_set set, struct rate rate)
{
	uint16_t speeds = set.speeds ? set.speeds : (uint16_t)(1U << rate.speed);
	struct rate_set nearest = { set.widths ? set.widths : (uint16_t)(1U << rate.width), 0 };

	for (unsigned speed = SPEED_SDR; speed < SPEED_UNNAMED; speed++)
		if (speeds >> speed & 1)
			nearest.speeds |= (uint16_t)(1U << nearest_speed(speed));
	return nearest;
}

static void translate_port_info(const void *ib_info, void *info)
{
	static const struct counterpart fields[] = {
		{ IB_PORT_SM_LID, OPA_PORT_SM_LID },
		{ IB_PORT_SM_SL, OPA_PORT_SM_SL },
		{ IB_PORT_DIAG_CODE, OPA_PORT_DIAG_CODE },
		{ IB_PORT_M_KEY_LEASE, OPA_PORT_M_KEY_LEASE },
		{ IB_PORT_M_KEY_PROTECTION, OPA_PORT_M_KEY_PROTECTION },
		{ IB_PORT_MTU_CAP, OPA_PORT_MTU_CAP },
		{ IB_PORT_NEIGHBOR_MTU, BITS_IN(128, 1, 7, 4) },
		{ IB_PORT_VL_STALL_COUNT, BITS_IN(144, 1, 7, 5) },
		{ IB_PORT_HOQ_LIFE, BITS_IN(144, 1, 4, 0) },
		{ IB_PORT_VL_HIGH_LIMIT, OPA_PORT_VL_HIGH_LIMIT },
		{ IB_PORT_ARBITRATION_HIGH_CAP, OPA_PORT_VL_ARBITRATION_HIGH_CAP },
		{ IB_PORT_ARBITRATION_LOW_CAP, OPA_PORT_VL_ARBITRATION_LOW_CAP },
	};

	copy_fields(fields, COUNT_OF(fields), ib_info, info);
	bits_set(info, OPA_PORT_CAPABILITIES,
		 bits_get(ib_info, IB_PORT_CAPABILITIES) & SHARED_CAPABILITIES);
	bits_set(info, OPA_PORT_VL_CAP, ib_vl_count((unsigned)bits_get(ib_info, IB_PORT_VL_CAP)));
	bits_set(info, OPA_PORT_OPERATIONAL_VLS,
		 ib_vl_count((unsigned)bits_get(ib_info, IB_PORT_OPERATIONAL_VLS)));
}

void stand_in_port_info(const struct fabric *fabric, port_id id, void *info)
{
	const void *ib_info = fabric_port_record(fabric, id, PORT_INFO).data;
	struct port port = *fabric_port(fabric, id);

	port.enabled = nearest_set(port.enabled, port.rate);
	port.supported = nearest_set(port.supported, port.rate);
	port.rate.speed = nearest_speed(port.rate.speed);
	opa_port_encode(&port, info, fabric_end_port(fabric, id) != id);
	bits_set(info, OPA_PORT_DOWNGRADE_ENABLED, bits_get(info, OPA_PORT_WIDTH_ENABLED));
	bits_set(info, OPA_PORT_DOWNGRADE_SUPPORTED, bits_get(info, OPA_PORT_WIDTH_SUPPORTED));
	bits_set(info, OPA_PORT_SUBNET_PREFIX, fabric->subnet_prefix);
	bits_set(info, OPA_PORT_LINK_MODE, LINK_MODES);
	bits_set(info, OPA_PORT_TYPE, port.number ? OPA_TYPE_STANDARD : OPA_TYPE_FIXED);
	if (ib_info && fabric->dialect == DIALECT_IB)
		translate_port_info(ib_info, info);
}

void stand_in_switch_info(const void *ib_info, void *info)
{
	static const struct counterpart fields[] = {
		{ IB_SWITCH_LINEAR_CAP, OPA_SWITCH_LINEAR_CAP },
		{ IB_SWITCH_MULTICAST_CAP, OPA_SWITCH_MULTICAST_CAP },
		{ IB_SWITCH_LINEAR_TOP, OPA_SWITCH_LINEAR_TOP },
		{ IB_SWITCH_LIFE_TIME, OPA_SWITCH_LIFETIME },
		{ IB_SWITCH_PORT_STATE_CHANGE, OPA_SWITCH_PORT_STATE_CHANGE },
		{ IB_SWITCH_ENFORCEMENT_CAP, OPA_SWITCH_PARTITION_CAP },
		{ IB_SWITCH_ENHANCED_PORT0, OPA_SWITCH_ENHANCED_PORT_0 },
	};

	if (ib_info)
		copy_fields(fields, COUNT_OF(fields), ib_info, info);
	bits_set(info, OPA_SWITCH_ROUTING_SUPPORTED, 1);
	bits_set(info, OPA_SWITCH_ROUTING_ENABLED, 1);
}

void stand_in_member(void *record)
{
	unsigned mbps = nominal_rate_of_code(DIALECT_IB, (unsigned)bits_get(record, MCMEMBER_RATE));
	unsigned code = nominal_rate_code(DIALECT_OPA, mbps);

	bits_set(record, MCMEMBER_RATE, code <= RATE_CODE_LIMIT ? code : 0);
}
