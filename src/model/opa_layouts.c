/* Every field of Omni-Path's attributes, for whatever lists them. */
#include <stdio.h>

#include "explain.h"
#include "fabscope/base/alloc.h"
#include "fabscope/model/opa.h"

static void write_name(const char *name, char *buffer, size_t size)
{
	text_copy(buffer, size, name ? name : "");
}

static void explain_state(uint64_t value, char *buffer, size_t size)
{
	write_name(port_state_name((unsigned)value), buffer, size);
}

static void explain_physical(uint64_t value, char *buffer, size_t size)
{
	write_name(physical_state_name((unsigned)value), buffer, size);
}

static void explain_down_reason(uint64_t value, char *buffer, size_t size)
{
	write_name(opa_down_reason_name((unsigned)value), buffer, size);
}

static void explain_offline_reason(uint64_t value, char *buffer, size_t size)
{
	write_name(opa_offline_reason_name((unsigned)value), buffer, size);
}

static void explain_init_reason(uint64_t value, char *buffer, size_t size)
{
	write_name(opa_init_reason_name((unsigned)value), buffer, size);
}

static void explain_port_type(uint64_t value, char *buffer, size_t size)
{
	write_name(opa_port_type_name((unsigned)value), buffer, size);
}

static void explain_mtu(uint64_t value, char *buffer, size_t size)
{
	unsigned bytes = opa_mtu_bytes((unsigned)value);

	if (bytes)
		snprintf(buffer, size, "%u bytes", bytes);
	else
		write_name(NULL, buffer, size);
}

static void explain_ipv4(uint64_t value, char *buffer, size_t size)
{
	snprintf(buffer, size, "%u.%u.%u.%u", (uint8_t)(value >> 24), (uint8_t)(value >> 16),
		 (uint8_t)(value >> 8), (uint8_t)value);
}

static void explain_widths(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "1x", "2x", "3x", "4x" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_speeds(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "12.5 Gb/s", "25 Gb/s", "50 Gb/s", "100 Gb/s" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_link_modes(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { [2] = "Omni-Path" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_crc_modes(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "14-bit", "16-bit", "48-bit", "per lane" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_formats(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "8B", "9B", "10B", "16B" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_port_mode(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		[1] = "16B trap and query",
		[4] = "VL marker",
		[5] = "pass-through",
		[6] = "active optimize",
	};

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_capabilities(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		[1] = "subnet manager",	    [5] = "path migration", [16] = "connection management",
		[19] = "device management", [20] = "vendor class",  [22] = "notice",
	};

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_capabilities_3(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		[0] = "VLr",
		[1] = "VL marker",
		[2] = "shared group space",
		[3] = "shared space",
		[4] = "pass-through",
		[5] = "address range",
		[6] = "async SC to VL",
		[7] = "snoop",
		[9] = "automatic VL scheduling",
		[12] = "MaxLID",
	};

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_switch_capabilities(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		[0] = "adaptive routing",
		[2] = "address range",
		[3] = "extended SC to SC",
	};

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_routing(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "linear" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_algorithm(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "random", "greedy", "greedy and random" };

	explain_choice(value, names, COUNT_OF(names), buffer, size);
}

static void explain_neighbor_type(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "adapter", "switch" };

	explain_choice(value, names, COUNT_OF(names), buffer, size);
}

static const struct layout_field port_info_fields[] = {
	{ "LID", OPA_PORT_LID, LAYOUT_DECIMAL, NULL },
	{ "LMC", OPA_PORT_LMC, LAYOUT_DECIMAL, NULL },
	{ "PortState", OPA_PORT_STATE, LAYOUT_DECIMAL, explain_state },
	{ "PortPhysicalState", OPA_PORT_PHYSICAL_STATE, LAYOUT_DECIMAL, explain_physical },
	{ "PortType", OPA_PORT_TYPE, LAYOUT_DECIMAL, explain_port_type },
	{ "OfflineDisabledReason", OPA_PORT_OFFLINE_REASON, LAYOUT_DECIMAL,
	  explain_offline_reason },
	{ "LinkInitReason", OPA_PORT_INIT_REASON, LAYOUT_DECIMAL, explain_init_reason },
	{ "LinkDownReason", OPA_PORT_DOWN_REASON, LAYOUT_DECIMAL, explain_down_reason },
	{ "NeighborLinkDownReason", OPA_PORT_NEIGHBOR_DOWN_REASON, LAYOUT_DECIMAL,
	  explain_down_reason },
	{ "LEDEnabled", OPA_PORT_LED_ON, LAYOUT_DECIMAL, NULL },
	{ "IsSMConfigurationStarted", OPA_PORT_SM_CONFIGURATION_STARTED, LAYOUT_DECIMAL, NULL },
	{ "NeighborNormal", OPA_PORT_NEIGHBOR_NORMAL, LAYOUT_DECIMAL, NULL },
	{ "NeighborNodeGUID", OPA_PORT_NEIGHBOR_GUID, LAYOUT_HEX, NULL },
	{ "NeighborPortNum", OPA_PORT_NEIGHBOR_PORT, LAYOUT_DECIMAL, NULL },
	{ "NeighborNodeType", OPA_PORT_NEIGHBOR_TYPE, LAYOUT_DECIMAL, explain_neighbor_type },
	{ "MgmtAllowed", OPA_PORT_MANAGEMENT_ALLOWED, LAYOUT_DECIMAL, NULL },
	{ "NeighborFWAuthenBypass", OPA_PORT_NEIGHBOR_AUTH_BYPASSED, LAYOUT_DECIMAL, NULL },
	{ "LinkSpeedSupported", OPA_PORT_SPEED_SUPPORTED, LAYOUT_HEX, explain_speeds },
	{ "LinkSpeedEnabled", OPA_PORT_SPEED_ENABLED, LAYOUT_HEX, explain_speeds },
	{ "LinkSpeedActive", OPA_PORT_SPEED_ACTIVE, LAYOUT_HEX, explain_speeds },
	{ "LinkWidthSupported", OPA_PORT_WIDTH_SUPPORTED, LAYOUT_HEX, explain_widths },
	{ "LinkWidthEnabled", OPA_PORT_WIDTH_ENABLED, LAYOUT_HEX, explain_widths },
	{ "LinkWidthActive", OPA_PORT_WIDTH_ACTIVE, LAYOUT_HEX, explain_widths },
	{ "LinkWidthDowngradeSupported", OPA_PORT_DOWNGRADE_SUPPORTED, LAYOUT_HEX, explain_widths },
	{ "LinkWidthDowngradeEnabled", OPA_PORT_DOWNGRADE_ENABLED, LAYOUT_HEX, explain_widths },
	{ "LinkWidthDowngradeTxActive", OPA_PORT_DOWNGRADE_TX_ACTIVE, LAYOUT_HEX, explain_widths },
	{ "LinkWidthDowngradeRxActive", OPA_PORT_DOWNGRADE_RX_ACTIVE, LAYOUT_HEX, explain_widths },
	{ "LinkModeSupported", OPA_PORT_LINK_MODE_SUPPORTED, LAYOUT_HEX, explain_link_modes },
	{ "LinkModeEnabled", OPA_PORT_LINK_MODE_ENABLED, LAYOUT_HEX, explain_link_modes },
	{ "LinkModeActive", OPA_PORT_LINK_MODE_ACTIVE, LAYOUT_HEX, explain_link_modes },
	{ "LTPCRCModeSupported", OPA_PORT_CRC_MODE_SUPPORTED, LAYOUT_HEX, explain_crc_modes },
	{ "LTPCRCModeEnabled", OPA_PORT_CRC_MODE_ENABLED, LAYOUT_HEX, explain_crc_modes },
	{ "LTPCRCModeActive", OPA_PORT_CRC_MODE_ACTIVE, LAYOUT_HEX, explain_crc_modes },
	{ "PortMode", OPA_PORT_MODE, LAYOUT_HEX, explain_port_mode },
	{ "PacketFormatsSupported", OPA_PORT_FORMATS_SUPPORTED, LAYOUT_HEX, explain_formats },
	{ "PacketFormatsEnabled", OPA_PORT_FORMATS_ENABLED, LAYOUT_HEX, explain_formats },
	{ "MTUCap", OPA_PORT_MTU_CAP, LAYOUT_DECIMAL, explain_mtu },
	{ "NeighborMTU", OPA_PORT_VL_MTUS, LAYOUT_BYTES, NULL },
	{ "XmitQ", OPA_PORT_VL_QUEUES, LAYOUT_BYTES, NULL },
	{ "VLCap", OPA_PORT_VL_CAP, LAYOUT_DECIMAL, NULL },
	{ "OperationalVLs", OPA_PORT_OPERATIONAL_VLS, LAYOUT_DECIMAL, NULL },
	{ "VLPreemptCap", OPA_PORT_VL_PREEMPT_CAP, LAYOUT_DECIMAL, NULL },
	{ "VLHighLimit", OPA_PORT_VL_HIGH_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "VLPreemptingLimit", OPA_PORT_VL_PREEMPTING_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "VLArbitrationHighCap", OPA_PORT_VL_ARBITRATION_HIGH_CAP, LAYOUT_DECIMAL, NULL },
	{ "VLArbitrationLowCap", OPA_PORT_VL_ARBITRATION_LOW_CAP, LAYOUT_DECIMAL, NULL },
	{ "FlowControlDisabledMask", OPA_PORT_FLOW_CONTROL_DISABLED, LAYOUT_HEX, NULL },
	{ "MasterSMLID", OPA_PORT_SM_LID, LAYOUT_DECIMAL, NULL },
	{ "MasterSMSL", OPA_PORT_SM_SL, LAYOUT_DECIMAL, NULL },
	{ "SubnetPrefix", OPA_PORT_SUBNET_PREFIX, LAYOUT_HEX, NULL },
	{ "SubnetTimeout", OPA_PORT_SUBNET_TIMEOUT, LAYOUT_DECIMAL, explain_timeout },
	{ "RespTimeValue", OPA_PORT_RESPONSE_TIME, LAYOUT_DECIMAL, explain_timeout },
	{ "ClientReregister", OPA_PORT_CLIENT_REREGISTER, LAYOUT_DECIMAL, NULL },
	{ "MulticastPKeyTrapSuppression", OPA_PORT_MULTICAST_TRAP_SUPPRESSION, LAYOUT_DECIMAL,
	  NULL },
	{ "SMTrapQP", OPA_PORT_SM_TRAP_QP, LAYOUT_DECIMAL, NULL },
	{ "SAQP", OPA_PORT_SA_QP, LAYOUT_DECIMAL, NULL },
	{ "MaxLID", OPA_PORT_MAX_LID, LAYOUT_DECIMAL, NULL },
	{ "MulticastMask", OPA_PORT_MULTICAST_MASK, LAYOUT_DECIMAL, NULL },
	{ "CollectiveMask", OPA_PORT_COLLECTIVE_MASK, LAYOUT_DECIMAL, NULL },
	{ "M_Key", OPA_PORT_M_KEY, LAYOUT_SECRET, NULL },
	{ "M_KeyProtectBits", OPA_PORT_M_KEY_PROTECTION, LAYOUT_DECIMAL, NULL },
	{ "M_KeyLeasePeriod", OPA_PORT_M_KEY_LEASE, LAYOUT_DECIMAL, NULL },
	{ "M_KeyViolations", OPA_PORT_M_KEY_VIOLATIONS, LAYOUT_DECIMAL, NULL },
	{ "P_KeyViolations", OPA_PORT_PKEY_VIOLATIONS, LAYOUT_DECIMAL, NULL },
	{ "Q_KeyViolations", OPA_PORT_QKEY_VIOLATIONS, LAYOUT_DECIMAL, NULL },
	{ "PartitionEnforcementInbound", OPA_PORT_PKEY_ENFORCE_IN, LAYOUT_DECIMAL, NULL },
	{ "PartitionEnforcementOutbound", OPA_PORT_PKEY_ENFORCE_OUT, LAYOUT_DECIMAL, NULL },
	{ "P_Key8B", OPA_PORT_PKEY_8B, LAYOUT_HEX, NULL },
	{ "P_Key10B", OPA_PORT_PKEY_10B, LAYOUT_HEX, NULL },
	{ "FlitDistanceSupported", OPA_PORT_FLIT_DISTANCE_SUPPORTED, LAYOUT_DECIMAL, NULL },
	{ "FlitDistanceEnabled", OPA_PORT_FLIT_DISTANCE_ENABLED, LAYOUT_DECIMAL, NULL },
	{ "MaxNestLevelTxEnabled", OPA_PORT_NEST_LEVEL_TX_ENABLED, LAYOUT_DECIMAL, NULL },
	{ "MaxNestLevelRxSupported", OPA_PORT_NEST_LEVEL_RX_SUPPORTED, LAYOUT_DECIMAL, NULL },
	{ "PreemptionMinInitial", OPA_PORT_PREEMPT_MIN_INITIAL, LAYOUT_DECIMAL, NULL },
	{ "PreemptionMinTail", OPA_PORT_PREEMPT_MIN_TAIL, LAYOUT_DECIMAL, NULL },
	{ "LargePktLimit", OPA_PORT_LARGE_PACKET_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "SmallPktLimit", OPA_PORT_SMALL_PACKET_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "MaxSmallPktLimit", OPA_PORT_MAX_SMALL_PACKET_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "PreemptionLimit", OPA_PORT_PREEMPTION_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "PortErrorAction", OPA_PORT_ERROR_ACTION, LAYOUT_HEX, NULL },
	{ "PassThroughEgressPort", OPA_PORT_PASS_THROUGH_EGRESS, LAYOUT_DECIMAL, NULL },
	{ "PassThroughDRControl", OPA_PORT_PASS_THROUGH_DR_CONTROL, LAYOUT_DECIMAL, NULL },
	{ "VL15Init", OPA_PORT_VL15_INIT, LAYOUT_DECIMAL, NULL },
	{ "VL15CreditRate", OPA_PORT_VL15_CREDIT_RATE, LAYOUT_DECIMAL, NULL },
	{ "CreditAck", OPA_PORT_CREDIT_ACK, LAYOUT_DECIMAL, NULL },
	{ "BufferAlloc", OPA_PORT_BUFFER_ALLOC, LAYOUT_DECIMAL, NULL },
	{ "OverallBufferSpace", OPA_PORT_OVERALL_BUFFER_SPACE, LAYOUT_DECIMAL, NULL },
	{ "ReplayBufferDepthH", OPA_PORT_REPLAY_BUFFER_HIGH, LAYOUT_DECIMAL, NULL },
	{ "ReplayBufferDepth", OPA_PORT_REPLAY_BUFFER_LOW, LAYOUT_DECIMAL, NULL },
	{ "ReplayWireDepthH", OPA_PORT_REPLAY_WIRE_HIGH, LAYOUT_DECIMAL, NULL },
	{ "ReplayWireDepth", OPA_PORT_REPLAY_WIRE_LOW, LAYOUT_DECIMAL, NULL },
	{ "BundleNextPort", OPA_PORT_BUNDLE_NEXT_PORT, LAYOUT_DECIMAL, NULL },
	{ "BundleLane", OPA_PORT_BUNDLE_LANE, LAYOUT_DECIMAL, NULL },
	{ "IPAddrIPV6", OPA_PORT_IPV6, LAYOUT_BYTES, NULL },
	{ "IPAddrIPV4", OPA_PORT_IPV4, LAYOUT_HEX, explain_ipv4 },
	{ "CapabilityMask", OPA_PORT_CAPABILITIES, LAYOUT_HEX, explain_capabilities },
	{ "CapabilityMask3", OPA_PORT_CAPABILITIES_3, LAYOUT_HEX, explain_capabilities_3 },
	{ "DiagCode", OPA_PORT_DIAG_CODE, LAYOUT_HEX, NULL },
	{ "LocalPortNum", OPA_PORT_LOCAL_PORT, LAYOUT_DECIMAL, NULL },
};

const struct layout opa_port_info_layout = { "PortInfo", OPA_PORT_INFO_SIZE, port_info_fields,
					     COUNT_OF(port_info_fields) };

static const struct layout_field switch_info_fields[] = {
	{ "LinearFDBCap", OPA_SWITCH_LINEAR_CAP, LAYOUT_DECIMAL, NULL },
	{ "LinearFDBTop", OPA_SWITCH_LINEAR_TOP, LAYOUT_DECIMAL, NULL },
	{ "MulticastFDBCap", OPA_SWITCH_MULTICAST_CAP, LAYOUT_DECIMAL, NULL },
	{ "MulticastFDBTop", OPA_SWITCH_MULTICAST_TOP, LAYOUT_HEX, NULL },
	{ "MulticastMask", OPA_SWITCH_MULTICAST_MASK, LAYOUT_DECIMAL, NULL },
	{ "CollectiveCap", OPA_SWITCH_COLLECTIVE_CAP, LAYOUT_DECIMAL, NULL },
	{ "CollectiveTop", OPA_SWITCH_COLLECTIVE_TOP, LAYOUT_HEX, NULL },
	{ "CollectiveMask", OPA_SWITCH_COLLECTIVE_MASK, LAYOUT_DECIMAL, NULL },
	{ "PortGroupFDBCap", OPA_SWITCH_GROUP_FORWARDING_CAP, LAYOUT_DECIMAL, NULL },
	{ "PortGroupCap", OPA_SWITCH_PORT_GROUP_CAP, LAYOUT_DECIMAL, NULL },
	{ "PortGroupTop", OPA_SWITCH_PORT_GROUP_TOP, LAYOUT_DECIMAL, NULL },
	{ "RoutingModeSupported", OPA_SWITCH_ROUTING_SUPPORTED, LAYOUT_HEX, explain_routing },
	{ "RoutingModeEnabled", OPA_SWITCH_ROUTING_ENABLED, LAYOUT_HEX, explain_routing },
	{ "AdaptiveRoutingEnable", OPA_SWITCH_ADAPTIVE_ON, LAYOUT_DECIMAL, NULL },
	{ "AdaptiveRoutingPause", OPA_SWITCH_ADAPTIVE_PAUSED, LAYOUT_DECIMAL, NULL },
	{ "AdaptiveRoutingAlgorithm", OPA_SWITCH_ADAPTIVE_ALGORITHM, LAYOUT_DECIMAL,
	  explain_algorithm },
	{ "AdaptiveRoutingFrequency", OPA_SWITCH_ADAPTIVE_FREQUENCY, LAYOUT_DECIMAL, NULL },
	{ "AdaptiveRoutingLostRoutesOnly", OPA_SWITCH_ADAPTIVE_LOST_ONLY, LAYOUT_DECIMAL, NULL },
	{ "AdaptiveRoutingThreshold", OPA_SWITCH_ADAPTIVE_THRESHOLD, LAYOUT_DECIMAL, NULL },
	{ "LifeTimeValue", OPA_SWITCH_LIFETIME, LAYOUT_DECIMAL, explain_timeout },
	{ "PortStateChange", OPA_SWITCH_PORT_STATE_CHANGE, LAYOUT_DECIMAL, NULL },
	{ "PartitionEnforcementCap", OPA_SWITCH_PARTITION_CAP, LAYOUT_DECIMAL, NULL },
	{ "EnhancedPort0", OPA_SWITCH_ENHANCED_PORT_0, LAYOUT_DECIMAL, NULL },
	{ "IPAddrIPV6", OPA_SWITCH_IPV6, LAYOUT_BYTES, NULL },
	{ "IPAddrIPV4", OPA_SWITCH_IPV4, LAYOUT_HEX, explain_ipv4 },
	{ "CapabilityMask", OPA_SWITCH_CAPABILITIES, LAYOUT_HEX, explain_switch_capabilities },
	{ "CapabilityMaskCollectives", OPA_SWITCH_COLLECTIVE_CAPABILITIES, LAYOUT_HEX, NULL },
};

const struct layout opa_switch_info_layout = { "SwitchInfo", OPA_SWITCH_INFO_SIZE,
					       switch_info_fields, COUNT_OF(switch_info_fields) };
