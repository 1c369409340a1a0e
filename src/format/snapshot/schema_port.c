/* <PortInfo> */
#include "fabscope/model/ib.h"
#include "rows.h"

#define INFO(bits) IN(port.info, bits)
#define COUNTER(name) AT(port.reading.values[COUNTER_##name]), .form = FORM_COUNTER
#define MAP(member) IN(member, BITS(3, 5)), DECIMAL
#define QOS(which, member) .part = (which), AT(member), .data = DATA_QOS, .flags = OPA_ONLY
#define WEIGHTS(which)                                                                             \
	.part = PART_ARBITRATION, .data = DATA_QOS, .flags = OPA_ONLY,                             \
	CHILDREN({ "Weight", .form = FORM_OWN, .part = PART_WEIGHT, .section = (which) })

enum { OPA_EXTRA = OPA_ONLY | OMIT_ZERO };

/* Saved files hold these words: add to them, but change none. */
static const char *const port_types[] = { "Unknown",  "Disconnected", "Fixed",
					  "Variable", "Standard",     "Silicon Photonics" };
static const char *const speeds[] = {
	[SPEED_NONE] = "None",	 [SPEED_SDR] = "SDR",	    [SPEED_DDR] = "DDR",
	[SPEED_QDR] = "QDR",	 [SPEED_FDR10] = "FDR10",   [SPEED_FDR] = "FDR",
	[SPEED_EDR] = "EDR",	 [SPEED_HDR] = "HDR",	    [SPEED_NDR] = "NDR",
	[SPEED_XDR] = "XDR",	 [SPEED_OPA_12G] = "12.5G", [SPEED_OPA_25G] = "25G",
	[SPEED_OPA_50G] = "50G", [SPEED_OPA_100G] = "100G", [SPEED_UNNAMED] = "Unnamed",
};
static const char *const widths[] = { "0x", "1x", "2x", "3x",  "4x",  "5x", "6x",
				      "7x", "8x", "9x", "10x", "11x", "12x" };
static const char *const states[] = { "Unknown", "Down", "Init", "Armed", "Active" };

/* clang-format off */
static const struct element counters[] = {
	{ "XmitData", COUNTER(XMIT_DATA) },
	{ "RcvData", COUNTER(RCV_DATA) },
	{ "XmitPkts", COUNTER(XMIT_PACKETS) },
	{ "RcvPkts", COUNTER(RCV_PACKETS) },
	{ "MulticastXmitPkts", COUNTER(MULTICAST_XMIT_PACKETS) },
	{ "MulticastRcvPkts", COUNTER(MULTICAST_RCV_PACKETS) },
	{ "XmitWait", COUNTER(XMIT_WAIT) },
	{ "CongDiscards", COUNTER(CONGESTION_DISCARDS) },
	{ "RcvFECN", COUNTER(RCV_FECN) },
	{ "RcvBECN", COUNTER(RCV_BECN) },
	{ "XmitTimeCong", COUNTER(XMIT_TIME_CONGESTED) },
	{ "XmitWastedBW", COUNTER(XMIT_WASTED_BANDWIDTH) },
	{ "XmitWaitData", COUNTER(XMIT_WAIT_DATA) },
	{ "RcvBubble", COUNTER(RCV_BUBBLE) },
	{ "MarkFECN", COUNTER(MARK_FECN) },
	{ "RcvConstraintErrors", COUNTER(RCV_CONSTRAINT) },
	{ "RcvSwitchRelayErrors", COUNTER(RCV_SWITCH_RELAY) },
	{ "XmitDiscards", COUNTER(XMIT_DISCARDS) },
	{ "XmitConstraintErrors", COUNTER(XMIT_CONSTRAINT) },
	{ "RcvRemotePhysicalErrors", COUNTER(RCV_REMOTE_PHYSICAL) },
	{ "LocalLinkIntegrityErrors", COUNTER(LOCAL_INTEGRITY) },
	{ "RcvErrors", COUNTER(RCV_ERRORS) },
	{ "ExcessiveBufferOverruns", COUNTER(BUFFER_OVERRUNS) },
	{ "FMConfigErrors", COUNTER(FM_CONFIG_ERRORS) },
	{ "LinkErrorRecovery", COUNTER(LINK_RECOVERIES) },
	{ "LinkDowned", COUNTER(LINK_DOWNS) },
	{ "UncorrectableErrors", COUNTER(UNCORRECTABLE) },
	{ "LinkQualityIndicator", IN(port.reading.quality, BITS(5, 3)), .form = FORM_QUALITY },
	{ "SymbolErrors", COUNTER(SYMBOL_ERRORS), .flags = ADDED },
	{ "FECUncorrectableBlocks", COUNTER(FEC_UNCORRECTABLE), .flags = ADDED },
	{ "FECCorrectableBlocks", COUNTER(FEC_CORRECTABLE), .flags = ADDED },
	{ "FECCorrectedSymbols", COUNTER(FEC_CORRECTED_SYMBOLS), .flags = ADDED },
	{ "VL15Dropped", COUNTER(VL15_DROPPED), .flags = ADDED },
	{ "QP1Dropped", COUNTER(QP1_DROPPED), .flags = ADDED },
	{ "UnicastXmitPkts", COUNTER(UNICAST_XMIT_PACKETS), .flags = ADDED },
	{ "UnicastRcvPkts", COUNTER(UNICAST_RCV_PACKETS), .flags = ADDED },
	{ 0 },
};

_Static_assert(COUNT_OF(counters) == COUNTER_COUNT + 2, "every counter needs an element");

static const struct element flit_control[] = {
	{ "Interleave", INFO(OPA_PORT_INTERLEAVE), HEX(4) },
	{ "Preemption", CHILDREN(
		{ "MinInitial", INFO(OPA_PORT_PREEMPT_MIN_INITIAL), DECIMAL },
		{ "MinTail", INFO(OPA_PORT_PREEMPT_MIN_TAIL), DECIMAL },
		{ "LargePktLimit", INFO(OPA_PORT_LARGE_PACKET_LIMIT), DECIMAL },
		{ "SmallPktLimit", INFO(OPA_PORT_SMALL_PACKET_LIMIT), DECIMAL },
		{ "MaxSmallPktLimit", INFO(OPA_PORT_MAX_SMALL_PACKET_LIMIT), DECIMAL },
		{ "PreemptionLimit", INFO(OPA_PORT_PREEMPTION_LIMIT), DECIMAL }) },
	{ 0 },
};

/* The truth about a port whose standard elements only stand in for it. */
static const struct element core[] = {
	{ "Known", FLAG(port.core.known), DECIMAL },
	{ "GUID", AT(port.core.guid), HEX(16), .flags = OMIT_ZERO },
	{ "LID", AT(port.core.lid), DECIMAL, .flags = OMIT_ZERO },
	{ "LMC", IN(port.core.lmc, BITS(4, 4)), DECIMAL, .flags = OMIT_ZERO },
	{ "State", AT(port.core.state), .form = FORM_CHOICE, WORDS(states) },
	{ "PhysState_Int", IN(port.core.physical, BITS(4, 4)), DECIMAL },
	{ "Width", AT(port.core.rate.width), .form = FORM_CHOICE, WORDS(widths), .flags = OMIT_ZERO },
	{ "Speed", AT(port.core.rate.speed), .form = FORM_CHOICE, WORDS(speeds), .flags = OMIT_ZERO },
	{ "SpeedBits", AT(port.core.rate.raw_speed), HEX(4), .flags = OMIT_ZERO },
	{ "WidthsEnabled", AT(port.core.enabled.widths), .form = FORM_SET, WORDS(widths), .flags = OMIT_ZERO },
	{ "WidthsSupported", AT(port.core.supported.widths), .form = FORM_SET, WORDS(widths), .flags = OMIT_ZERO },
	{ "SpeedsEnabled", AT(port.core.enabled.speeds), .form = FORM_SET, WORDS(speeds), .flags = OMIT_ZERO },
	{ "SpeedsSupported", AT(port.core.supported.speeds), .form = FORM_SET, WORDS(speeds), .flags = OMIT_ZERO },
	{ "LanesOut", IN(port.core.lanes_out, BITS(4, 4)), DECIMAL, .flags = OMIT_ZERO },
	{ "LanesIn", IN(port.core.lanes_in, BITS(4, 4)), DECIMAL, .flags = OMIT_ZERO },
	{ 0 },
};

static const struct element additions[] = {
	{ "Port", .part = PART_CORE, .children = core },
	{ "MaxLID", INFO(OPA_PORT_MAX_LID), HEX(8), .flags = OPA_EXTRA },
	{ "MutePeer", FLAG(port.core.mute_peer), DECIMAL, .flags = OMIT_ZERO },
	{ "Drops", AT(port.core.drops), DECIMAL, .flags = OMIT_ZERO },
	{ "ChangedAt", AT(port.core.changed_ms), DECIMAL, .flags = OMIT_ZERO },
	{ "LastWidth", AT(port.core.last_rate.width), .form = FORM_CHOICE, WORDS(widths), .flags = OMIT_ZERO },
	{ "LastSpeed", AT(port.core.last_rate.speed), .form = FORM_CHOICE, WORDS(speeds), .flags = OMIT_ZERO },
	{ "LastSpeedBits", AT(port.core.last_rate.raw_speed), HEX(4), .flags = OMIT_ZERO },
	{ "CountersAt", AT(port.reading.at_ms), DECIMAL, .flags = OMIT_ZERO, .data = DATA_COUNTERS },
	{ "CountersUnanswered", FLAG(port.reading.unanswered), DECIMAL, .flags = OMIT_ZERO, .data = DATA_COUNTERS },
	{ "LanesDown", IN(port.reading.lanes_down, BITS(4, 4)), DECIMAL, .flags = OMIT_ZERO },
	{ "Record", .form = FORM_OWN, .part = PART_PORT_RECORD },
	{ 0 },
};

/* Where two rows share bits, as PortState_Int and PortStates do, the later in the file counts. */
const struct element port_elements[] = {
	{ "PortNum", AT(port.number), DECIMAL, .flags = REQUIRED },
	{ "GUID", AT(port.guid), HEX(16) },
	{ "EndPortLID", AT(port.end_lid), HEX(8) },
	{ "M_Key", INFO(OPA_PORT_M_KEY), HEX(16) },
	{ "SubnetPrefix", INFO(OPA_PORT_SUBNET_PREFIX), HEX(16) },
	{ "LID", INFO(OPA_PORT_LID), HEX(8) },
	{ "SMLID", INFO(OPA_PORT_SM_LID), HEX(8) },
	{ "IPAddrIPV6", INFO(OPA_PORT_IPV6), .form = FORM_BYTES, .flags = OPA_ONLY },
	{ "IPAddrIPV4", INFO(OPA_PORT_IPV4), .form = FORM_BYTES, .flags = OPA_ONLY },
	{ "CapabilityMask", INFO(OPA_PORT_CAPABILITIES), HEX(8) },
	{ "CapabilityMask3", INFO(OPA_PORT_CAPABILITIES_3), HEX(4) },
	{ "DiagCode", INFO(OPA_PORT_DIAG_CODE), HEX(4) },
	{ "Lease", INFO(OPA_PORT_M_KEY_LEASE), DECIMAL },
	{ "PortState_Int", INFO(OPA_PORT_STATE), DECIMAL },
	{ "InitReason_Int", INFO(OPA_PORT_INIT_REASON), DECIMAL },
	{ "PhysState_Int", INFO(OPA_PORT_PHYSICAL_STATE), DECIMAL },
	{ "PortType", INFO(BYTES(20, 1)), .form = FORM_REMARK, WORDS(port_types), .flags = OPA_ONLY },
	{ "PortType_Int", INFO(BYTES(20, 1)), HEX(2) },
	{ "LMC", INFO(OPA_PORT_LMC), DECIMAL },
	{ "Protect_Int", INFO(OPA_PORT_M_KEY_PROTECTION), DECIMAL },
	{ "LinkWidthEnabled_Int", INFO(OPA_PORT_WIDTH_ENABLED), DECIMAL },
	{ "LinkWidthSupported_Int", INFO(OPA_PORT_WIDTH_SUPPORTED), DECIMAL },
	{ "LinkWidthActive_Int", INFO(OPA_PORT_WIDTH_ACTIVE), DECIMAL },
	{ "LinkWidthDowngradeEnabled_Int", INFO(OPA_PORT_DOWNGRADE_ENABLED), DECIMAL },
	{ "LinkWidthDowngradeSupported_Int", INFO(OPA_PORT_DOWNGRADE_SUPPORTED), DECIMAL },
	{ "LinkWidthDowngradeTxActive_Int", INFO(OPA_PORT_DOWNGRADE_TX_ACTIVE), DECIMAL },
	{ "LinkWidthDowngradeRxActive_Int", INFO(OPA_PORT_DOWNGRADE_RX_ACTIVE), DECIMAL },
	{ "PortPacketFormatsSupported", INFO(OPA_PORT_FORMATS_SUPPORTED), DECIMAL, .flags = OPA_EXTRA },
	{ "PortPacketFormatsEnabled", INFO(OPA_PORT_FORMATS_ENABLED), DECIMAL, .flags = OPA_EXTRA },
	{ "PortLinkMode_Int", INFO(OPA_PORT_LINK_MODE), DECIMAL },
	{ "LinkSpeedEnabled_Int", INFO(OPA_PORT_SPEED_ENABLED), DECIMAL },
	{ "LinkSpeedSupported_Int", INFO(OPA_PORT_SPEED_SUPPORTED), DECIMAL },
	{ "LinkSpeedActive_Int", INFO(OPA_PORT_SPEED_ACTIVE), DECIMAL },
	{ "MTUs", CHILDREN(
		{ "MTUActive", INFO(BITS_IN(128, 1, 7, 4)), .form = FORM_MTU, .digits = 4,
		  SERIES("VL", OPA_VL_COUNT, 4, 2), .flags = STAND_IN }) },
	{ "MTUSupported", INFO(OPA_PORT_MTU_CAP), .form = FORM_MTU },
	{ "SMSL", INFO(OPA_PORT_SM_SL), DECIMAL },
	{ "VLsActive_Int", INFO(OPA_PORT_OPERATIONAL_VLS), DECIMAL },
	{ "VLsSupported_Int", INFO(OPA_PORT_VL_CAP), DECIMAL },
	{ "VLArbHighLimit", INFO(OPA_PORT_VL_HIGH_LIMIT), DECIMAL },
	{ "VLArbHighCap", INFO(OPA_PORT_VL_ARBITRATION_HIGH_CAP), DECIMAL },
	{ "VLArbLowCap", INFO(OPA_PORT_VL_ARBITRATION_LOW_CAP), DECIMAL },
	{ "VLPreemptingLimit", INFO(OPA_PORT_VL_PREEMPTING_LIMIT), DECIMAL, .flags = OPA_EXTRA },
	{ "VLPreemptCap", INFO(OPA_PORT_VL_PREEMPT_CAP), DECIMAL, .flags = OPA_EXTRA },
	{ "VLStalls", CHILDREN(
		{ "VLStall", INFO(BITS_IN(144, 1, 7, 5)), DECIMAL, SERIES("VL", OPA_VL_COUNT, 8, 2),
		  .flags = STAND_IN }) },
	{ "VLFlowControlDisabledMask", INFO(OPA_PORT_FLOW_CONTROL_DISABLED), HEX(8) },
	{ "MulticastMask", INFO(OPA_PORT_MULTICAST_MASK), HEX(1), .flags = OPA_ONLY },
	{ "CollectiveMask", INFO(OPA_PORT_COLLECTIVE_MASK), HEX(1), .flags = OPA_ONLY },
	{ "HoQLifes", CHILDREN(
		{ "HoQLife_Int", INFO(BITS_IN(144, 1, 4, 0)), DECIMAL, SERIES("VL", OPA_VL_COUNT, 8, 2),
		  .flags = STAND_IN }) },
	{ "P_KeyEnforcementInbound_Int", INFO(OPA_PORT_PKEY_ENFORCE_IN), DECIMAL, .flags = OPA_ONLY },
	{ "P_KeyEnforcementOutbound_Int", INFO(OPA_PORT_PKEY_ENFORCE_OUT), DECIMAL, .flags = OPA_ONLY },
	{ "ViolationsM_Key", INFO(OPA_PORT_M_KEY_VIOLATIONS), DECIMAL, .flags = OPA_ONLY },
	{ "ViolationsP_Key", INFO(OPA_PORT_PKEY_VIOLATIONS), DECIMAL, .flags = OPA_ONLY },
	{ "ViolationsQ_Key", INFO(OPA_PORT_QKEY_VIOLATIONS), DECIMAL, .flags = OPA_ONLY },
	{ "BufferUnits", INFO(OPA_PORT_BUFFER_UNITS), HEX(1), .flags = OPA_EXTRA },
	{ "OverallBufferSpace", INFO(OPA_PORT_OVERALL_BUFFER_SPACE), DECIMAL, .flags = OPA_ONLY },
	{ "ReplayDepthBufferH", INFO(OPA_PORT_REPLAY_BUFFER_HIGH), DECIMAL, .flags = OPA_EXTRA },
	{ "ReplayDepthWireH", INFO(OPA_PORT_REPLAY_WIRE_HIGH), DECIMAL, .flags = OPA_EXTRA },
	{ "ReplayDepthBuffer", INFO(OPA_PORT_REPLAY_BUFFER_LOW), DECIMAL, .flags = OPA_ONLY },
	{ "ReplayDepthWire", INFO(OPA_PORT_REPLAY_WIRE_LOW), DECIMAL, .flags = OPA_ONLY },
	{ "SubnetTimeout_Int", INFO(OPA_PORT_SUBNET_TIMEOUT), DECIMAL, .flags = OPA_ONLY },
	{ "RespTimeout_Int", INFO(OPA_PORT_RESPONSE_TIME), DECIMAL, .flags = OPA_ONLY },
	{ "SLtoSCMap", QOS(PART_SL_TO_SC, sl_to_sc), .fill = 31, CHILDREN(
		{ "SC", MAP(sl_to_sc), SERIES("SL", OPA_MAP_SIZE, 8, 1) }) },
	{ "SCtoSLMap", QOS(PART_SC_TO_SL, sc_to_sl), CHILDREN(
		{ "SL", MAP(sc_to_sl), SERIES("SC", OPA_MAP_SIZE, 8, 1) }) },
	{ "SCtoSCMap", .part = PART_SC_TO_SC, .data = DATA_QOS, .flags = OPA_ONLY, CHILDREN(
		{ "OutputPort", .part = PART_EXIT_PORTS, AT(exit_map), .fill = SC_DROP, CHILDREN(
			{ "SC", MAP(exit_map), .part = PART_EXIT_SC, SERIES("SC", OPA_MAP_SIZE, 8, 1) }) }) },
	{ "SCtoVLrMap", QOS(PART_SC_TO_VL_RECEIVE, vl_receive), CHILDREN(
		{ "VLr", MAP(vl_receive), SERIES("SC", OPA_MAP_SIZE, 8, 1) }) },
	{ "SCtoVLtMap", QOS(PART_SC_TO_VL_SEND, vl_send), CHILDREN(
		{ "VLt", MAP(vl_send), SERIES("SC", OPA_MAP_SIZE, 8, 1) }) },
	{ "SCtoVLntMap", QOS(PART_SC_TO_VL_NEIGHBOR, vl_neighbor), CHILDREN(
		{ "VLnt", MAP(vl_neighbor), SERIES("SC", OPA_MAP_SIZE, 8, 1) }) },
	{ "BufferControlTable", .part = PART_BUFFER_CONTROL, AT(buffer_control),
	  .data = DATA_BUFFER_CONTROL, .flags = OPA_ONLY, CHILDREN(
		{ "TxOverallSharedLimit", IN(buffer_control, OPA_BUFFER_OVERALL_SHARED), DECIMAL },
		{ "VLLimit", SERIES("VL", OPA_VL_COUNT, 32, 1), CHILDREN(
			{ "TxDedicatedLimit", IN(buffer_control, BYTES(4, 2)), DECIMAL },
			{ "TxSharedLimit", IN(buffer_control, BYTES(6, 2)), DECIMAL }) }) },
	{ "VLArbitrationLow", WEIGHTS(OPA_ARBITRATION_LOW) },
	{ "VLArbitrationHigh", WEIGHTS(OPA_ARBITRATION_HIGH) },
	{ "VLArbitrationPreemptElements", WEIGHTS(OPA_ARBITRATION_PREEMPT) },
	{ "VLArbitrationPreemptMatrix", .part = PART_ARBITRATION, .data = DATA_QOS, .flags = OPA_ONLY, CHILDREN(
		{ "MatrixEntry", IN(arbitration, BYTES(OPA_ARBITRATION_MATRIX * OPA_ARBITRATION_SECTION_SIZE, 4)),
		  DECIMAL, SERIES("VL", OPA_VL_COUNT, 32, 1) }) },
	{ "PKeyTable", .part = PART_PKEYS, .data = DATA_QOS, .flags = OPA_ONLY, CHILDREN(
		{ "PKey", .form = FORM_OWN, .part = PART_PKEY }) },
	{ "PortStatus", .part = PART_COUNTERS, .data = DATA_COUNTERS, .children = counters },
	{ "CableInfo", .part = PART_CABLE, AT(cable), .data = DATA_CABLE_INFO, CHILDREN(
		{ "Value", IN(cable, BYTES(0, 8)), HEX(16), SERIES("Seg", CABLE_IDENTITY_SIZE / 8, 64, 0) }) },
	{ "LocalPortNum", INFO(OPA_PORT_LOCAL_PORT), DECIMAL, .flags = OPA_EXTRA },
	{ "PortStates", INFO(OPA_PORT_STATES), HEX(8), .flags = OPA_EXTRA },
	{ "SMTrapQP", INFO(BYTES(36, 4)), HEX(8), .flags = OPA_EXTRA },
	{ "SAQP", INFO(BYTES(40, 4)), HEX(8), .flags = OPA_EXTRA },
	{ "PortNeighborMode", INFO(OPA_PORT_NEIGHBOR_MODE), HEX(2), .flags = OPA_EXTRA },
	{ "PortMode", INFO(OPA_PORT_MODE), HEX(4), .flags = OPA_EXTRA },
	{ "PortErrorAction", INFO(OPA_PORT_ERROR_ACTION), HEX(8), .flags = OPA_EXTRA },
	{ "FlitControl", .children = flit_control, .flags = OPA_ONLY },
	{ "NeighborNodeGUID", INFO(OPA_PORT_NEIGHBOR_GUID), HEX(16), .flags = OPA_EXTRA },
	{ "NeighborMTU", INFO(BYTES(128, 1)), HEX(2), SERIES("VL", OPA_VL_COUNT / 2, 8, 1), .flags = OPA_ONLY },
	{ "PKey_8B", INFO(OPA_PORT_PKEY_8B), HEX(4), .flags = OPA_EXTRA },
	{ "PKey_10B", INFO(OPA_PORT_PKEY_10B), HEX(4), .flags = OPA_EXTRA },
	{ "PortLTPCRCMode_Int", INFO(OPA_PORT_CRC_MODE), DECIMAL, .flags = OPA_EXTRA },
	{ "VLArbCap_Int", INFO(OPA_PORT_VL_ARBITRATION_HIGH_CAP), DECIMAL, .flags = OPA_EXTRA },
	{ "NeighborPortNum", INFO(OPA_PORT_NEIGHBOR_PORT), DECIMAL, .flags = OPA_EXTRA },
	{ "LinkDownReason_Int", INFO(OPA_PORT_DOWN_REASON), DECIMAL, .flags = OPA_EXTRA },
	{ "NeighborLinkDownReason_Int", INFO(OPA_PORT_NEIGHBOR_DOWN_REASON), DECIMAL, .flags = OPA_EXTRA },
	{ "PassThroughControlEgressPort", INFO(OPA_PORT_PASS_THROUGH_EGRESS), DECIMAL, .flags = OPA_EXTRA },
	{ "SubnetClientReregister_Int", INFO(OPA_PORT_CLIENT_REREGISTER), DECIMAL, .flags = OPA_ONLY },
	{ "SubnetMulticastPKeyTrapSuppressionEnabled_Int", INFO(OPA_PORT_MULTICAST_TRAP_SUPPRESSION), DECIMAL,
	  .flags = OPA_ONLY },
	{ "PassThroughControlDRControl_Int", INFO(OPA_PORT_PASS_THROUGH_DR_CONTROL), DECIMAL, .flags = OPA_ONLY },
	{ "HFICongestionControlTableIndexLimit", AT(port.congestion_limit), HEX(4), .flags = OPA_EXTRA },
	{ "HFICongestionControlTable", .part = PART_CONGESTION_TABLE, AT(congestion_table), .flags = OPA_ONLY, CHILDREN(
		{ "Value", IN(congestion_table, BYTES(0, 8)), HEX(16), .part = PART_CONGESTION_SEGMENT,
		  SERIES("Seg", CONGESTION_TABLE_SIZE / 8, 64, 0) }) },
	{ "BundleNextPort", INFO(OPA_PORT_BUNDLE_NEXT_PORT), DECIMAL, .flags = OPA_EXTRA },
	{ "BundleLane", INFO(OPA_PORT_BUNDLE_LANE), DECIMAL, .flags = OPA_EXTRA },
	{ "LinkDownReasonLog", .part = PART_DOWN_LOG, .flags = OPA_ONLY,
	  SERIES("idx", OPA_DOWN_LOG_ENTRIES, OPA_DOWN_ENTRY_SIZE * 8, 1), CHILDREN(
		{ "LinkDownReason_Int", IN(port.down_log, OPA_DOWN_REASON), DECIMAL },
		{ "NeighborLinkDownReason_Int", IN(port.down_log, OPA_DOWN_NEIGHBOR_REASON), DECIMAL },
		{ "Timestamp", IN(port.down_log, OPA_DOWN_TIME), DECIMAL }) },
	{ ADDITIONS, .children = additions },
	{ 0 },
};

const struct drafted_record drafted_records[] = {
	{ PART_SL_TO_SC, PORT_SL_TO_SC, AT(sl_to_sc) },
	{ PART_SC_TO_SL, PORT_SC_TO_SL, AT(sc_to_sl) },
	{ PART_SC_TO_VL_RECEIVE, PORT_SC_TO_VL_RECEIVE, AT(vl_receive) },
	{ PART_SC_TO_VL_SEND, PORT_SC_TO_VL_SEND, AT(vl_send) },
	{ PART_SC_TO_VL_NEIGHBOR, PORT_SC_TO_VL_NEIGHBOR, AT(vl_neighbor) },
	{ PART_BUFFER_CONTROL, PORT_BUFFER_CONTROL, AT(buffer_control) },
	{ PART_ARBITRATION, PORT_VL_ARBITRATION, AT(arbitration) },
	{ PART_CABLE, PORT_CABLE_IDENTITY, AT(cable) },
	{ PART_DOWN_LOG, PORT_DOWN_LOG, AT(port.down_log) },
	{ 0 },
};

#define TEXT .sizes = { 1, 1 }, .is_array = true, .is_text = true

/* On Omni-Path, PortInfo is saved in this way only beside a <Port>. */
const struct saved_record saved_port_records[] = {
	{ "PortInfo", PORT_INFO, .sizes = { IB_PORT_INFO_SIZE, OPA_PORT_INFO_SIZE } },
	{ "ExtendedPortInfo", PORT_VENDOR_INFO, .sizes = { IB_VENDOR_INFO_SIZE } },
	{ "CableMonitors", PORT_CABLE_MONITORS, .sizes = { CABLE_IDENTITY_SIZE, CABLE_IDENTITY_SIZE },
	  .data = DATA_CABLE_INFO },
	{ "LedInfo", PORT_BEACON, .sizes = { IB_LED_INFO_SIZE, OPA_LED_INFO_SIZE } },
	{ "P_KeyTable", PORT_PKEYS, .sizes = { 2 }, .is_array = true, .data = DATA_QOS },
	{ "SLtoVLMappingTable", PORT_SL_TO_VL, .sizes = { IB_SL_TO_VL_SIZE }, .is_array = true, .data = DATA_QOS },
	{ "VLArbitrationTable", PORT_VL_ARBITRATION, .sizes = { IB_VL_ARBITRATION_SIZE }, .data = DATA_QOS },
	{ "CageLabel", PORT_CAGE_LABEL, TEXT },
	{ "PortDetails", PORT_DETAILS, TEXT },
	{ "SMDetails", PORT_MANAGER_DETAILS, TEXT },
	{ "LinkDetails", PORT_LINK_DETAILS, TEXT },
	{ "CableLabel", PORT_CABLE_LABEL, TEXT },
	{ "CableLength", PORT_CABLE_LENGTH, TEXT },
	{ "CableDetails", PORT_CABLE_DETAILS, TEXT },
	{ 0 },
};

const struct saved_record saved_node_records[] = {
	{ "SwitchInfo", NODE_SWITCH_INFO, .sizes = { IB_SWITCH_INFO_SIZE } },
	{ "Alias", NODE_ALIAS, TEXT },
	{ "NodeDetails", NODE_DETAILS, TEXT },
	{ 0 },
};

const struct saved_record saved_fabric_records[] = {
	{ "MCMemberRecords", FABRIC_GROUP_MEMBERS, .sizes = { MCMEMBER_SIZE }, .is_array = true },
	{ "QuarantinedNodeRecords", FABRIC_QUARANTINED, .sizes = { 0, QUARANTINE_SIZE }, .is_array = true },
	{ "PathRecords", FABRIC_PATHS, .sizes = { PATH_RECORD_SIZE, PATH_RECORD_SIZE }, .is_array = true },
	{ 0 },
};
/* clang-format on */

_Static_assert(COUNT_OF(saved_port_records) <= SAVED_RECORD_LIMIT, "the reader needs more room");

uint64_t counter_ceiling(enum counter counter)
{
	if (counter == COUNTER_UNCORRECTABLE)
		return UINT8_MAX;
	return counter == COUNTER_LINK_RECOVERIES || counter == COUNTER_LINK_DOWNS ? UINT32_MAX
										   : UINT64_MAX;
}
