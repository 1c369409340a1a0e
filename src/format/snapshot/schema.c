/* <Snapshot>, with all but its ports. */
#include "rows.h"

#define SWITCH(bits) IN(node.switch_info, bits)
#define MEMBER(bits) IN(member, bits)
#define VF(bits) IN(virtual_fabric, bits)
#define ENTRIES(which) CHILDREN({ "Value", .form = FORM_OWN, .part = (which) })
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): `end` names a member */
#define REFERENCE(end) \
	{ "NodeGUID", AT(end.node_guid), HEX(16), .flags = REQUIRED }, \
	{ "PortNum", AT(end.number), DECIMAL, .flags = REQUIRED }, \
	{ "AddedNode", AT(end.added_node), DECIMAL, .flags = OMIT_ZERO }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Saved files hold these words: add to them, but change none. They follow the bits' order. */
static const char *const data_kinds[] = {
	"PortInfo",   "LIDs",	    "SMs",	     "Counters",  "Linear",	 "Multicast",
	"PortGroups", "QoS",	    "BufferControl", "CableInfo", "IOUnits",	 "Groups",
	"VFs",	      "Quarantine", "LinkDownLog",   "DownPorts", "PathRecords", "Links",
};
static const char *const table_kinds[] = {
	[TABLE_LINEAR] = "Linear",
	[TABLE_LINEAR_READ] = "LinearInPart",
	[TABLE_MULTICAST] = "Multicast",
	[TABLE_PORT_GROUPS] = "PortGroups",
	[TABLE_GROUP_FORWARDING] = "PortGroupFDB",
};

_Static_assert((1 << COUNT_OF(data_kinds)) - 1 == (DATA_ALL | DATA_LINKS),
	       "every kind of data needs a word");

const struct root_flag root_flags[] = {
	{ "stats", DATA_COUNTERS },	  { "routes", DATA_ROUTES },
	{ "qosdata", DATA_QOS },	  { "bfrctrl", DATA_BUFFER_CONTROL },
	{ "downports", DATA_DOWN_PORTS }, { 0 },
};

/* clang-format off */
static const struct element controller[] = {
	{ "IocSlot", AT(controller.slot), DECIMAL },
	{ "IocGUID", AT(controller.guid), HEX(16) },
	{ "VendorId", AT(controller.vendor_id), HEX(1) },
	{ "DeviceId", AT(controller.device_id), HEX(1) },
	{ "DeviceVersion", AT(controller.device_version), HEX(1) },
	{ "SubSystemVendorID", AT(controller.subsystem_vendor_id), HEX(1) },
	{ "SubSystemID", AT(controller.subsystem_id), HEX(1) },
	{ "IOClass", AT(controller.io_class), HEX(1) },
	{ "IOSubClass", AT(controller.io_subclass), HEX(1) },
	{ "Protocol", AT(controller.protocol), HEX(1) },
	{ "ProtocolVer", AT(controller.protocol_version), HEX(1) },
	{ "SendMsgDepth", AT(controller.send_depth), DECIMAL },
	{ "SendMsgSize", AT(controller.send_size), DECIMAL },
	{ "RDMAReadDepth", AT(controller.rdma_read_depth), DECIMAL },
	{ "RDMASize", AT(controller.rdma_size), DECIMAL },
	{ "CapabilityMask", AT(controller.capabilities), HEX(1) },
	{ "ServicesCount", AT(controller.service_count), DECIMAL },
	{ "IDString", IN(controller.name, BYTES(0, IO_CONTROLLER_NAME_SIZE)), .form = FORM_TEXT },
	{ "Services", CHILDREN(
		{ "Service", .part = PART_SERVICE, AT(service), CHILDREN(
			{ "Name", IN(service.name, BYTES(0, IO_SERVICE_NAME_SIZE)), .form = FORM_TEXT },
			{ "Id", AT(service.id), HEX(16) }) }) },
	{ 0 },
};

static const struct element switch_info[] = {
	{ "LID", AT(node.switch_lid), HEX(8) },
	{ "LinearFDBCap", SWITCH(OPA_SWITCH_LINEAR_CAP), DECIMAL },
	{ "MulticastFDBCap", SWITCH(OPA_SWITCH_MULTICAST_CAP), DECIMAL },
	{ "LinearFDBTop", SWITCH(OPA_SWITCH_LINEAR_TOP), DECIMAL },
	{ "MulticastFDBTop", SWITCH(OPA_SWITCH_MULTICAST_TOP), DECIMAL },
	{ "IPAddrIPV6", SWITCH(OPA_SWITCH_IPV6), .form = FORM_BYTES, .flags = OPA_ONLY },
	{ "IPAddrIPV4", SWITCH(OPA_SWITCH_IPV4), .form = FORM_BYTES, .flags = OPA_ONLY },
	{ "LifeTimeValue_Int", SWITCH(OPA_SWITCH_LIFETIME), DECIMAL },
	{ "PortStateChange", SWITCH(OPA_SWITCH_PORT_STATE_CHANGE), DECIMAL },
	{ "PartitionEnforcementCap", SWITCH(OPA_SWITCH_PARTITION_CAP), DECIMAL },
	{ "U2", SWITCH(OPA_SWITCH_FLAGS), HEX(1) },
	{ "CapabilityMask", SWITCH(OPA_SWITCH_CAPABILITIES), HEX(1) },
	{ "MulticastMask", SWITCH(OPA_SWITCH_MULTICAST_MASK), HEX(1) },
	{ "CollectiveMask", SWITCH(OPA_SWITCH_COLLECTIVE_MASK), HEX(1) },
	{ "RoutingModeSupported", SWITCH(OPA_SWITCH_ROUTING_SUPPORTED), HEX(1) },
	{ "RoutingModeEnabled", SWITCH(OPA_SWITCH_ROUTING_ENABLED), HEX(1) },
	{ "PortGroupFDBCap", SWITCH(OPA_SWITCH_GROUP_FORWARDING_CAP), DECIMAL, .flags = OMIT_ZERO },
	{ "PortGroupCap", SWITCH(OPA_SWITCH_PORT_GROUP_CAP), DECIMAL },
	{ "PortGroupTop", SWITCH(OPA_SWITCH_PORT_GROUP_TOP), DECIMAL },
	{ "AdaptiveRouting", SWITCH(OPA_SWITCH_ADAPTIVE), HEX(1), .flags = OMIT_ZERO },
	{ 0 },
};

static const struct element switch_data[] = {
	{ "LinearFDBSize", AT(node.linear_size), DECIMAL },
	{ "MulticastFDBSize", AT(node.multicast_size), DECIMAL },
	{ "PortGroupFDBSize", AT(node.group_forwarding_size), DECIMAL },
	{ "PortGroupSize", AT(node.group_size), DECIMAL },
	{ "LinearFDB", .data = DATA_LINEAR, ENTRIES(PART_LINEAR_ENTRY) },
	{ "MulticastFDB", .part = PART_MULTICAST, .data = DATA_MULTICAST, ENTRIES(PART_MULTICAST_ENTRY) },
	{ "PortGroupElements", .data = DATA_PORT_GROUPS, ENTRIES(PART_GROUP_ENTRY) },
	{ "PortGroupFDB", .data = DATA_PORT_GROUPS, ENTRIES(PART_GROUP_FORWARDING_ENTRY) },
	{ 0 },
};

static const struct element node[] = {
	{ "NodeDesc", IN(node.node.description, BYTES(0, DESCRIPTION_SIZE)), .form = FORM_TEXT },
	{ "NodeGUID", AT(node.node.guid), HEX(16), .flags = REQUIRED },
	{ "NodeType_Int", AT(node.node.type), DECIMAL, .flags = REQUIRED },
	{ "BaseVersion", AT(node.node.base_version), DECIMAL },
	{ "ClassVersion", AT(node.node.class_version), DECIMAL },
	{ "NumPorts", AT(node.node.port_count), DECIMAL, .flags = REQUIRED },
	{ "SystemImageGUID", AT(node.node.system_guid), HEX(16) },
	{ "PartitionCap", AT(node.node.partition_cap), DECIMAL },
	{ "DeviceID", AT(node.node.device_id), HEX(4) },
	{ "Revision", AT(node.node.revision), HEX(8) },
	{ "VendorID", AT(node.node.vendor_id), DECIMAL },
	{ "PortInfo", .part = PART_PORT, AT(port), .children = port_elements },
	{ "Iou", .part = PART_IO_UNIT, CHILDREN(
		{ "ChangeID", AT(node.io_unit.change_id), DECIMAL },
		{ "MaxControllers", AT(node.io_unit.max_controllers), DECIMAL },
		{ "DiagDeviceId", FLAG(node.io_unit.diag_device_id), DECIMAL },
		{ "OptionRom", FLAG(node.io_unit.option_rom), DECIMAL },
		{ "Ioc", .part = PART_CONTROLLER, AT(controller), .children = controller }) },
	{ "SwitchInfo", .part = PART_SWITCH_INFO, .children = switch_info, .flags = STAND_IN },
	{ "SwitchData", .part = PART_SWITCH_DATA, .children = switch_data },
	{ "CongestionInfo", .flags = OPA_ONLY, CHILDREN(
		{ "IBACongestionInfo", IN(node.congestion, OPA_CONGESTION_FLAGS), HEX(1) },
		{ "ControlTableCap", IN(node.congestion, OPA_CONGESTION_TABLE_CAP), DECIMAL },
		{ "CongestionLogLength", IN(node.congestion, OPA_CONGESTION_LOG_LENGTH), DECIMAL }) },
	{ ADDITIONS, CHILDREN(
		{ "Gone", FLAG(node.node.gone), DECIMAL, .flags = OMIT_ZERO },
		{ "SilentSince", AT(node.node.silent_since_ms), DECIMAL, .flags = OMIT_ZERO },
		{ "Tables", .part = PART_TABLES, AT(node.tables), .form = FORM_SET, WORDS(table_kinds) },
		{ "LinearBlocksRead", .form = FORM_OWN, .part = PART_BLOCKS_READ, .data = DATA_LINEAR },
		{ "Record", .form = FORM_OWN, .part = PART_NODE_RECORD }) },
	{ 0 },
};

static const struct element manager[] = {
	{ "LID", AT(manager.lid), HEX(8), .flags = REQUIRED },
	{ "PortGUID", AT(manager.port_guid), HEX(16) },
	{ "State_Int", IN(manager.manager.state, BITS(4, 4)), DECIMAL },
	{ "Priority", IN(manager.manager.priority, BITS(4, 4)), DECIMAL },
	{ "SM_Key", AT(manager.manager.key), HEX(16) },
	{ "ActCount", AT(manager.manager.activity), HEX(1) },
	{ ADDITIONS, CHILDREN(
		{ "Port", .part = PART_MANAGER_PORT, CHILDREN(REFERENCE(manager.port)) },
		{ "Elapsed", AT(manager.manager.elapsed_seconds), DECIMAL, .flags = OMIT_ZERO },
		{ "ElevatedPriority", AT(manager.manager.elevated_priority), DECIMAL, .flags = OMIT_ZERO },
		{ "InitialPriority", AT(manager.manager.initial_priority), DECIMAL, .flags = OMIT_ZERO }) },
	{ 0 },
};

static const struct element link[] = {
	{ "From", AT(from), .flags = REQUIRED, CHILDREN(REFERENCE(from)) },
	{ "To", AT(to), .flags = REQUIRED, CHILDREN(REFERENCE(to)) },
	{ 0 },
};

static const struct element group[] = {
	{ "MGID", MEMBER(MCMEMBER_MGID), .form = FORM_GID },
	{ "MLID", AT(mlid), HEX(8) },
	{ "P_Key", MEMBER(MCMEMBER_PKEY), HEX(4) },
	{ "Mtu", MEMBER(MCMEMBER_MTU), .form = FORM_MTU },
	{ "Rate_Int", MEMBER(MCMEMBER_RATE), DECIMAL },
	{ "PktLifeTime_Int", MEMBER(MCMEMBER_LIFETIME), DECIMAL },
	{ "Q_Key", MEMBER(MCMEMBER_QKEY), HEX(8) },
	{ "SL", MEMBER(MCMEMBER_SL), HEX(1) },
	{ "HopLimit", MEMBER(MCMEMBER_HOP_LIMIT), HEX(1) },
	{ "FlowLabel", MEMBER(MCMEMBER_FLOW_LABEL), HEX(1) },
	{ "TClass", MEMBER(MCMEMBER_TRAFFIC_CLASS), HEX(2) },
	{ "PortGID", .part = PART_MEMBER, CHILDREN(
		{ "GID", MEMBER(BYTES(16, GID_SIZE)), .form = FORM_GID, .flags = REQUIRED },
		{ "Membership_Int", MEMBER(MCMEMBER_JOIN_STATE), DECIMAL }) },
	{ 0 },
};

static const struct element virtual_fabric[] = {
	{ "Index", VF(VFINFO_INDEX), DECIMAL },
	{ "PKey", VF(VFINFO_PKEY), DECIMAL, .flags = OMIT_ZERO },
	{ "Name", VF(VFINFO_NAME), .form = FORM_TEXT },
	{ "ServiceID", VF(VFINFO_SERVICE_ID), HEX(16), .flags = OMIT_ZERO },
	{ "MGIDHigh", VF(BYTES(80, 8)), HEX(16), .flags = OMIT_ZERO },
	{ "MGIDLow", VF(BYTES(88, 8)), HEX(16), .flags = OMIT_ZERO },
	{ "SelectFlags", VF(VFINFO_SELECT_FLAGS), DECIMAL },
	{ "SL", VF(VFINFO_SL), DECIMAL },
	{ "RespSL", VF(VFINFO_RESPONSE_SL), DECIMAL, .gate = VFINFO_RESPONSE_SL_SPECIFIED },
	{ "MulticastSL", VF(VFINFO_MULTICAST_SL), DECIMAL, .gate = VFINFO_MULTICAST_SL_SPECIFIED },
	{ "MTUSpecified", VF(VFINFO_MTU_SPECIFIED), DECIMAL },
	{ "MTU", VF(VFINFO_MTU), DECIMAL },
	{ "RateSpecified", VF(VFINFO_RATE_SPECIFIED), DECIMAL },
	{ "Rate", VF(VFINFO_RATE), DECIMAL },
	{ "PacketLifeSpecified", VF(VFINFO_LIFETIME_SPECIFIED), DECIMAL },
	{ "PacketLifeTimeInc", VF(VFINFO_LIFETIME_INCREMENT), DECIMAL },
	{ "OptionFlags", VF(VFINFO_OPTIONS), HEX(2), .flags = OMIT_ZERO },
	{ "BandwidthPercent", VF(VFINFO_BANDWIDTH_PERCENT), DECIMAL, .flags = OMIT_ZERO },
	{ "SLResponse", VF(VFINFO_RESPONSE_SL), DECIMAL },
	{ "Priority", VF(VFINFO_PRIORITY), DECIMAL },
	{ "PreemptionRank", VF(VFINFO_PREEMPTION_RANK), DECIMAL },
	{ "HOQLife", VF(VFINFO_HOQ_LIFE), DECIMAL },
	{ 0 },
};

static const struct element nodes[] = { { "Node", .part = PART_NODE, AT(node), .children = node }, { 0 } };
static const struct element managers[] = { { "SM", .part = PART_MANAGER, AT(manager), .children = manager }, { 0 } };
static const struct element links[] = { { "Link", .part = PART_LINK, .children = link }, { 0 } };

/* Among them is all that opareport would refuse, or take for part of the working fabric. */
static const struct element additions[] = {
	{ "Data", .part = PART_DATA, AT(has), .form = FORM_SET, WORDS(data_kinds) },
	{ "CutShort", AT(cut_short), .form = FORM_SET, WORDS(data_kinds), .flags = OMIT_ZERO },
	{ "SubnetPrefix", .part = PART_PREFIX, AT(subnet_prefix), HEX(16) },
	{ "Nodes", .part = PART_ADDED_NODES, .children = nodes },
	{ "SMs", .part = PART_ADDED_MANAGERS, .children = managers },
	{ "Links", .part = PART_ADDED_LINKS, .children = links },
	{ "LastPeers", .part = PART_LAST_PEERS, .children = links },
	{ "LocalPort", .part = PART_LOCAL_PORT, AT(from), CHILDREN(REFERENCE(from)) },
	{ "Record", .form = FORM_OWN, .part = PART_FABRIC_RECORD },
	{ 0 },
};

const struct element snapshot_root = { "Snapshot", .part = PART_SNAPSHOT, CHILDREN(
	{ "Nodes", .children = nodes, .flags = REQUIRED },
	{ "SMs", .children = managers },
	{ "Links", .children = links },
	{ "McMembers", .flags = STAND_IN, CHILDREN(
		{ "MulticastGroup", .part = PART_GROUP, AT(member), .children = group }) },
	{ "VirtualFabrics", .part = PART_VIRTUAL_FABRICS, .flags = OPA_ONLY, CHILDREN(
		{ "VF", .part = PART_VIRTUAL_FABRIC, AT(virtual_fabric), .children = virtual_fabric }) },
	{ ADDITIONS, .children = additions }) };
/* clang-format on */

unsigned usual_tables(enum dialect dialect, const struct node_draft *draft)
{
	unsigned kinds = 1U << TABLE_LINEAR | (draft->multicast_size ? 1U << TABLE_MULTICAST : 0);

	if (dialect == DIALECT_OPA)
		kinds |= 1U << TABLE_PORT_GROUPS | 1U << TABLE_GROUP_FORWARDING;
	return kinds;
}

enum table_kind table_of_part(enum part part)
{
	switch (part) {
	case PART_LINEAR_ENTRY:
		return TABLE_LINEAR;
	case PART_MULTICAST_ENTRY:
		return TABLE_MULTICAST;
	case PART_GROUP_ENTRY:
		return TABLE_PORT_GROUPS;
	default:
		return TABLE_GROUP_FORWARDING;
	}
}
