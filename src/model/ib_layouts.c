/* Every field of InfiniBand's attributes, with what its values mean. */
#include <stdio.h>

#include "explain.h"
#include "fabscope/base/alloc.h"
#include "fabscope/model/ib.h"
#include "ib_rates.h"

/* A bit without a name is left to the raw value, which is always shown beside this. */
static void list_bits(uint64_t value, const char *const *names, size_t count, char *buffer,
		      size_t size)
{
	buffer[0] = '\0';
	for (size_t bit = 0; bit < count; bit++)
		if (value >> bit & 1 && names[bit])
			text_append(buffer, size, ", ", "%s", names[bit]);
}

static void explain_widths(uint64_t value, char *buffer, size_t size)
{
	buffer[0] = '\0';
	for (unsigned bit = 0; bit < IB_WIDTH_BITS; bit++)
		if (value >> bit & 1)
			text_append(buffer, size, ", ", "%s",
				    rate_width_text((struct rate){ .width = ib_width_lanes[bit] })
					    .text);
}

static void list_speeds(uint64_t value, const struct ib_speed_field *field, char *buffer,
			size_t size)
{
	buffer[0] = '\0';
	for (unsigned bit = 0; bit < field->count; bit++)
		if (value >> bit & 1)
			text_append(buffer, size, ", ", "%s", speed_name(field->slowest + bit));
}

static void explain_speeds(uint64_t value, char *buffer, size_t size)
{
	list_speeds(value, &ib_speed_fields[0], buffer, size);
}

static void explain_extended_speeds(uint64_t value, char *buffer, size_t size)
{
	if (value == 30)
		text_copy(buffer, size, "disabled");
	else
		list_speeds(value, &ib_speed_fields[1], buffer, size);
}

static void explain_extended_speeds2(uint64_t value, char *buffer, size_t size)
{
	list_speeds(value, &ib_speed_fields[2], buffer, size);
}

static void explain_vendor_speeds(uint64_t value, char *buffer, size_t size)
{
	text_copy(buffer, size, value & 1 ? speed_name(SPEED_FDR10) : "");
}

static void explain_state(uint64_t value, char *buffer, size_t size)
{
	text_copy(buffer, size, value <= STATE_ACTIVE ? port_state_name(value) : "");
}

static void explain_physical_state(uint64_t value, char *buffer, size_t size)
{
	text_copy(buffer, size, value <= PHYSICAL_IB_TEST ? physical_state_name(value) : "");
}

static void explain_mtu(uint64_t value, char *buffer, size_t size)
{
	buffer[0] = '\0';
	if (ib_mtu_bytes((unsigned)value))
		snprintf(buffer, size, "%u bytes", ib_mtu_bytes((unsigned)value));
}

static void explain_vls(uint64_t value, char *buffer, size_t size)
{
	unsigned count = ib_vl_count((unsigned)value);

	text_copy(buffer, size, count ? "VL0" : "");
	if (count > 1)
		snprintf(buffer, size, "VL0-%u", count - 1);
}

static void explain_life(uint64_t value, char *buffer, size_t size)
{
	if (value > 19)
		text_copy(buffer, size, "infinite");
	else
		explain_timeout(value, buffer, size);
}

static void explain_capabilities(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		[1] = "SM",
		"Notice",
		"Trap",
		"OptionalIPD",
		"AutomaticMigration",
		"SLMapping",
		"MKeyNVRAM",
		"PKeyNVRAM",
		"LEDInfo",
		"SMDisabled",
		"SystemImageGUID",
		"PKeySwitchExternalPortTrap",
		"CableInfo",
		"ExtendedSpeeds",
		"CapabilityMask2",
		"CommunicationManagement",
		"SNMPTunneling",
		"Reinit",
		"DeviceManagement",
		"VendorClass",
		"DRNotice",
		"CapabilityMaskNotice",
		"BootManagement",
		"LinkRoundTripLatency",
		"ClientReregistration",
		"OtherLocalChangesNotice",
		"LinkSpeedWidthPairsTable",
		"VendorSpecificMADsTable",
		"MulticastPKeyTrapSuppression",
		"MulticastFDBTop",
		"HierarchyInfo",
	};

	list_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_capabilities2(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		"SetNodeDescription",
		"PortInfoExtended",
		"Virtualization",
		"SwitchPortStateTable",
		"2x",
		"HDR",
		[10] = "NDR",
		"ExtendedSpeeds2",
		"XDR",
	};

	list_bits(value, names, COUNT_OF(names), buffer, size);
}

static const struct layout_field port_fields[] = {
	{ "M_Key", IB_PORT_M_KEY, LAYOUT_SECRET, NULL },
	{ "GidPrefix", IB_PORT_GID_PREFIX, LAYOUT_HEX, NULL },
	{ "LID", IB_PORT_LID, LAYOUT_DECIMAL, NULL },
	{ "MasterSMLID", IB_PORT_SM_LID, LAYOUT_DECIMAL, NULL },
	{ "CapabilityMask", IB_PORT_CAPABILITIES, LAYOUT_HEX, explain_capabilities },
	{ "DiagCode", IB_PORT_DIAG_CODE, LAYOUT_HEX, NULL },
	{ "M_KeyLeasePeriod", IB_PORT_M_KEY_LEASE, LAYOUT_DECIMAL, NULL },
	{ "LocalPortNum", IB_PORT_LOCAL_PORT, LAYOUT_DECIMAL, NULL },
	{ "LinkWidthEnabled", IB_PORT_WIDTH_ENABLED, LAYOUT_HEX, explain_widths },
	{ "LinkWidthSupported", IB_PORT_WIDTH_SUPPORTED, LAYOUT_HEX, explain_widths },
	{ "LinkWidthActive", IB_PORT_WIDTH_ACTIVE, LAYOUT_HEX, explain_widths },
	{ "LinkSpeedSupported", IB_PORT_SPEED_SUPPORTED, LAYOUT_HEX, explain_speeds },
	{ "PortState", IB_PORT_STATE, LAYOUT_DECIMAL, explain_state },
	{ "PortPhysicalState", IB_PORT_PHYSICAL_STATE, LAYOUT_DECIMAL, explain_physical_state },
	{ "LinkDownDefaultState", IB_PORT_DOWN_DEFAULT_STATE, LAYOUT_DECIMAL,
	  explain_physical_state },
	{ "M_KeyProtectBits", IB_PORT_M_KEY_PROTECTION, LAYOUT_DECIMAL, NULL },
	{ "LMC", IB_PORT_LMC, LAYOUT_DECIMAL, NULL },
	{ "LinkSpeedActive", IB_PORT_SPEED_ACTIVE, LAYOUT_HEX, explain_speeds },
	{ "LinkSpeedEnabled", IB_PORT_SPEED_ENABLED, LAYOUT_HEX, explain_speeds },
	{ "NeighborMTU", IB_PORT_NEIGHBOR_MTU, LAYOUT_DECIMAL, explain_mtu },
	{ "MasterSMSL", IB_PORT_SM_SL, LAYOUT_DECIMAL, NULL },
	{ "VLCap", IB_PORT_VL_CAP, LAYOUT_DECIMAL, explain_vls },
	{ "InitType", IB_PORT_INIT_TYPE, LAYOUT_HEX, NULL },
	{ "VLHighLimit", IB_PORT_VL_HIGH_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "VLArbitrationHighCap", IB_PORT_ARBITRATION_HIGH_CAP, LAYOUT_DECIMAL, NULL },
	{ "VLArbitrationLowCap", IB_PORT_ARBITRATION_LOW_CAP, LAYOUT_DECIMAL, NULL },
	{ "InitTypeReply", IB_PORT_INIT_TYPE_REPLY, LAYOUT_HEX, NULL },
	{ "MTUCap", IB_PORT_MTU_CAP, LAYOUT_DECIMAL, explain_mtu },
	{ "VLStallCount", IB_PORT_VL_STALL_COUNT, LAYOUT_DECIMAL, NULL },
	{ "HOQLife", IB_PORT_HOQ_LIFE, LAYOUT_DECIMAL, explain_life },
	{ "OperationalVLs", IB_PORT_OPERATIONAL_VLS, LAYOUT_DECIMAL, explain_vls },
	{ "PartitionEnforcementInbound", IB_PORT_ENFORCE_INBOUND, LAYOUT_DECIMAL, NULL },
	{ "PartitionEnforcementOutbound", IB_PORT_ENFORCE_OUTBOUND, LAYOUT_DECIMAL, NULL },
	{ "FilterRawInbound", IB_PORT_FILTER_RAW_INBOUND, LAYOUT_DECIMAL, NULL },
	{ "FilterRawOutbound", IB_PORT_FILTER_RAW_OUTBOUND, LAYOUT_DECIMAL, NULL },
	{ "M_KeyViolations", IB_PORT_M_KEY_VIOLATIONS, LAYOUT_DECIMAL, NULL },
	{ "P_KeyViolations", IB_PORT_P_KEY_VIOLATIONS, LAYOUT_DECIMAL, NULL },
	{ "Q_KeyViolations", IB_PORT_Q_KEY_VIOLATIONS, LAYOUT_DECIMAL, NULL },
	{ "GUIDCap", IB_PORT_GUID_CAP, LAYOUT_DECIMAL, NULL },
	{ "ClientReregister", IB_PORT_CLIENT_REREGISTER, LAYOUT_DECIMAL, NULL },
	{ "MulticastPKeyTrapSuppression", IB_PORT_TRAP_SUPPRESSION, LAYOUT_DECIMAL, NULL },
	{ "SubnetTimeOut", IB_PORT_SUBNET_TIMEOUT, LAYOUT_DECIMAL, explain_timeout },
	{ "RespTimeValue", IB_PORT_RESPONSE_TIME, LAYOUT_DECIMAL, explain_timeout },
	{ "LocalPhyErrors", IB_PORT_LOCAL_PHY_ERRORS, LAYOUT_DECIMAL, NULL },
	{ "OverrunErrors", IB_PORT_OVERRUN_ERRORS, LAYOUT_DECIMAL, NULL },
	{ "MaxCreditHint", IB_PORT_MAX_CREDIT_HINT, LAYOUT_DECIMAL, NULL },
	{ "LinkSpeedExtActive2", IB_PORT_SPEED_EXT2_ACTIVE, LAYOUT_HEX, explain_extended_speeds2 },
	{ "LinkSpeedExtSupported2", IB_PORT_SPEED_EXT2_SUPPORTED, LAYOUT_HEX,
	  explain_extended_speeds2 },
	{ "LinkSpeedExtEnabled2", IB_PORT_SPEED_EXT2_ENABLED, LAYOUT_HEX,
	  explain_extended_speeds2 },
	{ "LinkRoundTripLatency", IB_PORT_ROUND_TRIP, LAYOUT_DECIMAL, NULL },
	{ "CapabilityMask2", IB_PORT_CAPABILITIES2, LAYOUT_HEX, explain_capabilities2 },
	{ "LinkSpeedExtActive", IB_PORT_SPEED_EXT_ACTIVE, LAYOUT_HEX, explain_extended_speeds },
	{ "LinkSpeedExtSupported", IB_PORT_SPEED_EXT_SUPPORTED, LAYOUT_HEX,
	  explain_extended_speeds },
	{ "LinkSpeedExtEnabled", IB_PORT_SPEED_EXT_ENABLED, LAYOUT_HEX, explain_extended_speeds },
};

static const struct layout_field switch_fields[] = {
	{ "LinearFDBCap", IB_SWITCH_LINEAR_CAP, LAYOUT_DECIMAL, NULL },
	{ "RandomFDBCap", IB_SWITCH_RANDOM_CAP, LAYOUT_DECIMAL, NULL },
	{ "MulticastFDBCap", IB_SWITCH_MULTICAST_CAP, LAYOUT_DECIMAL, NULL },
	{ "LinearFDBTop", IB_SWITCH_LINEAR_TOP, LAYOUT_DECIMAL, NULL },
	{ "DefaultPort", IB_SWITCH_DEFAULT_PORT, LAYOUT_DECIMAL, NULL },
	{ "DefaultMulticastPrimaryPort", IB_SWITCH_MULTICAST_PRIMARY, LAYOUT_DECIMAL, NULL },
	{ "DefaultMulticastNotPrimaryPort", IB_SWITCH_MULTICAST_NOT_PRIMARY, LAYOUT_DECIMAL, NULL },
	{ "LifeTimeValue", IB_SWITCH_LIFE_TIME, LAYOUT_DECIMAL, explain_life },
	{ "PortStateChange", IB_SWITCH_PORT_STATE_CHANGE, LAYOUT_DECIMAL, NULL },
	{ "OptimizedSLtoVLMapping", IB_SWITCH_OPTIMIZED_SL_TO_VL, LAYOUT_DECIMAL, NULL },
	{ "LIDsPerPort", IB_SWITCH_LIDS_PER_PORT, LAYOUT_DECIMAL, NULL },
	{ "PartitionEnforcementCap", IB_SWITCH_ENFORCEMENT_CAP, LAYOUT_DECIMAL, NULL },
	{ "InboundEnforcementCap", IB_SWITCH_ENFORCE_INBOUND_CAP, LAYOUT_DECIMAL, NULL },
	{ "OutboundEnforcementCap", IB_SWITCH_ENFORCE_OUTBOUND_CAP, LAYOUT_DECIMAL, NULL },
	{ "FilterRawInboundCap", IB_SWITCH_FILTER_INBOUND_CAP, LAYOUT_DECIMAL, NULL },
	{ "FilterRawOutboundCap", IB_SWITCH_FILTER_OUTBOUND_CAP, LAYOUT_DECIMAL, NULL },
	{ "EnhancedPort0", IB_SWITCH_ENHANCED_PORT0, LAYOUT_DECIMAL, NULL },
	{ "MulticastFDBTop", IB_SWITCH_MULTICAST_TOP, LAYOUT_HEX, NULL },
};

static const struct layout_field vendor_fields[] = {
	{ "StateChangeEnable", IB_VENDOR_STATE_CHANGE_ENABLE, LAYOUT_HEX, NULL },
	{ "LinkSpeedSupported", IB_VENDOR_SPEED_SUPPORTED, LAYOUT_HEX, explain_vendor_speeds },
	{ "LinkSpeedEnabled", IB_VENDOR_SPEED_ENABLED, LAYOUT_HEX, explain_vendor_speeds },
	{ "LinkSpeedActive", IB_VENDOR_SPEED_ACTIVE, LAYOUT_HEX, explain_vendor_speeds },
};

const struct layout ib_port_info_layout = { "PortInfo", IB_PORT_INFO_SIZE, port_fields,
					    COUNT_OF(port_fields) };
const struct layout ib_switch_info_layout = { "SwitchInfo", IB_SWITCH_INFO_SIZE, switch_fields,
					      COUNT_OF(switch_fields) };
const struct layout ib_vendor_info_layout = { "ExtendedPortInfo", IB_VENDOR_INFO_SIZE,
					      vendor_fields, COUNT_OF(vendor_fields) };
