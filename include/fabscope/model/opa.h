/*
 * Omni-Path's attributes as the model keeps them: what is where, and what the values mean.
 * Places are for bits_get() and bits_set(). Any thread.
 */
#pragma once

#include "fabscope/model/fabric.h"
#include "fabscope/model/layout.h"

enum {
	OPA_VL_COUNT = 32, /* likewise service levels and service channels */
};

#define OPA_PERMISSIVE_LID UINT32_MAX

enum opa_node_info {
	OPA_NODE_INFO_SIZE = 44,
	OPA_NODE_BASE_VERSION = BYTES(0, 1),
	OPA_NODE_CLASS_VERSION = BYTES(1, 1),
	OPA_NODE_TYPE = BYTES(2, 1),
	OPA_NODE_PORT_COUNT = BYTES(3, 1),
	OPA_NODE_SYSTEM_GUID = BYTES(8, 8),
	OPA_NODE_GUID = BYTES(16, 8),
	OPA_NODE_PORT_GUID = BYTES(24, 8),
	OPA_NODE_PARTITION_CAP = BYTES(32, 2),
	OPA_NODE_DEVICE_ID = BYTES(34, 2),
	OPA_NODE_REVISION = BYTES(36, 4),
	OPA_NODE_LOCAL_PORT = BYTES(40, 1),
	OPA_NODE_VENDOR_ID = BYTES(41, 3),
};

/* PORT_INFO. */
enum opa_port_info {
	OPA_PORT_INFO_SIZE = 242,
	OPA_PORT_LID = BYTES(0, 4), /* on a switch's external port, the neighbour's */
	OPA_PORT_FLOW_CONTROL_DISABLED = BYTES(4, 4),
	OPA_PORT_VL_PREEMPT_CAP = BYTES(8, 1),
	OPA_PORT_VL_CAP = BITS_IN(9, 1, 4, 0),
	OPA_PORT_VL_HIGH_LIMIT = BYTES(10, 2),
	OPA_PORT_VL_PREEMPTING_LIMIT = BYTES(12, 2),
	OPA_PORT_VL_ARBITRATION_HIGH_CAP = BYTES(14, 1),
	OPA_PORT_VL_ARBITRATION_LOW_CAP = BYTES(15, 1),
	OPA_PORT_STATES = BYTES(16, 4), /* the next six together */
	OPA_PORT_LED_ON = BITS_IN(17, 1, 6, 6),
	OPA_PORT_SM_CONFIGURATION_STARTED = BITS_IN(17, 1, 5, 5),
	OPA_PORT_NEIGHBOR_NORMAL = BITS_IN(17, 1, 4, 4),
	OPA_PORT_OFFLINE_REASON = BITS_IN(17, 1, 3, 0),
	OPA_PORT_PHYSICAL_STATE = BITS_IN(19, 1, 7, 4),
	OPA_PORT_STATE = BITS_IN(19, 1, 3, 0),
	OPA_PORT_TYPE = BITS_IN(20, 1, 3, 0),
	OPA_PORT_COLLECTIVE_MASK = BITS_IN(21, 1, 5, 3),
	OPA_PORT_MULTICAST_MASK = BITS_IN(21, 1, 2, 0),
	OPA_PORT_M_KEY_PROTECTION = BITS_IN(22, 1, 7, 6),
	OPA_PORT_LMC = BITS_IN(22, 1, 3, 0),
	OPA_PORT_SM_SL = BITS_IN(23, 1, 4, 0),
	OPA_PORT_INIT_REASON = BITS_IN(24, 1, 7, 4),
	OPA_PORT_PKEY_ENFORCE_IN = BITS_IN(24, 1, 3, 3),
	OPA_PORT_PKEY_ENFORCE_OUT = BITS_IN(24, 1, 2, 2),
	OPA_PORT_OPERATIONAL_VLS = BITS_IN(25, 1, 4, 0),
	OPA_PORT_PKEY_8B = BYTES(26, 2),
	OPA_PORT_PKEY_10B = BYTES(28, 2),
	OPA_PORT_M_KEY_VIOLATIONS = BYTES(30, 2),
	OPA_PORT_PKEY_VIOLATIONS = BYTES(32, 2),
	OPA_PORT_QKEY_VIOLATIONS = BYTES(34, 2),
	OPA_PORT_SM_TRAP_QP = BYTES(37, 3),
	OPA_PORT_SA_QP = BYTES(41, 3),
	OPA_PORT_NEIGHBOR_PORT = BYTES(44, 1),
	OPA_PORT_DOWN_REASON = BYTES(45, 1),
	OPA_PORT_NEIGHBOR_DOWN_REASON = BYTES(46, 1),
	OPA_PORT_CLIENT_REREGISTER = BITS_IN(47, 1, 7, 7),
	OPA_PORT_MULTICAST_TRAP_SUPPRESSION = BITS_IN(47, 1, 6, 5),
	OPA_PORT_SUBNET_TIMEOUT = BITS_IN(47, 1, 4, 0),
	OPA_PORT_SPEED_SUPPORTED = BYTES(48, 2),
	OPA_PORT_SPEED_ENABLED = BYTES(50, 2),
	OPA_PORT_SPEED_ACTIVE = BYTES(52, 2),
	OPA_PORT_WIDTH_SUPPORTED = BYTES(54, 2),
	OPA_PORT_WIDTH_ENABLED = BYTES(56, 2),
	OPA_PORT_WIDTH_ACTIVE = BYTES(58, 2),
	OPA_PORT_DOWNGRADE_SUPPORTED = BYTES(60, 2),
	OPA_PORT_DOWNGRADE_ENABLED = BYTES(62, 2),
	OPA_PORT_DOWNGRADE_TX_ACTIVE = BYTES(64, 2),
	OPA_PORT_DOWNGRADE_RX_ACTIVE = BYTES(66, 2),
	OPA_PORT_LINK_MODE = BYTES(68, 2), /* the next three together */
	OPA_PORT_LINK_MODE_SUPPORTED = BITS_IN(68, 2, 14, 10),
	OPA_PORT_LINK_MODE_ENABLED = BITS_IN(68, 2, 9, 5),
	OPA_PORT_LINK_MODE_ACTIVE = BITS_IN(68, 2, 4, 0),
	OPA_PORT_CRC_MODE = BYTES(70, 2), /* the next three together */
	OPA_PORT_CRC_MODE_SUPPORTED = BITS_IN(70, 2, 11, 8),
	OPA_PORT_CRC_MODE_ENABLED = BITS_IN(70, 2, 7, 4),
	OPA_PORT_CRC_MODE_ACTIVE = BITS_IN(70, 2, 3, 0),
	OPA_PORT_MODE = BYTES(72, 2), /* the next four together */
	OPA_PORT_MODE_ACTIVE_OPTIMIZE = BITS_IN(72, 2, 6, 6),
	OPA_PORT_MODE_PASS_THROUGH = BITS_IN(72, 2, 5, 5),
	OPA_PORT_MODE_VL_MARKER = BITS_IN(72, 2, 4, 4),
	OPA_PORT_MODE_16B_TRAP_QUERY = BITS_IN(72, 2, 1, 1),
	OPA_PORT_FORMATS_SUPPORTED = BYTES(74, 2),
	OPA_PORT_FORMATS_ENABLED = BYTES(76, 2),
	OPA_PORT_INTERLEAVE = BYTES(78, 2), /* the next four together */
	OPA_PORT_FLIT_DISTANCE_SUPPORTED = BITS_IN(78, 2, 13, 12),
	OPA_PORT_FLIT_DISTANCE_ENABLED = BITS_IN(78, 2, 11, 10),
	OPA_PORT_NEST_LEVEL_TX_ENABLED = BITS_IN(78, 2, 9, 5),
	OPA_PORT_NEST_LEVEL_RX_SUPPORTED = BITS_IN(78, 2, 4, 0),
	OPA_PORT_PREEMPT_MIN_INITIAL = BYTES(80, 2),
	OPA_PORT_PREEMPT_MIN_TAIL = BYTES(82, 2),
	OPA_PORT_LARGE_PACKET_LIMIT = BYTES(84, 1),
	OPA_PORT_SMALL_PACKET_LIMIT = BYTES(85, 1),
	OPA_PORT_MAX_SMALL_PACKET_LIMIT = BYTES(86, 1),
	OPA_PORT_PREEMPTION_LIMIT = BYTES(87, 1),
	OPA_PORT_MAX_LID = BYTES(88, 4),
	OPA_PORT_ERROR_ACTION = BYTES(92, 4), /* bit n: link-down reason n + 1 */
	OPA_PORT_PASS_THROUGH_EGRESS = BYTES(96, 1),
	OPA_PORT_PASS_THROUGH_DR_CONTROL = BITS_IN(97, 1, 0, 0),
	OPA_PORT_M_KEY_LEASE = BYTES(98, 2),
	OPA_PORT_BUFFER_UNITS = BYTES(100, 4), /* the next four together */
	OPA_PORT_VL15_INIT = BITS_IN(100, 4, 22, 11),
	OPA_PORT_VL15_CREDIT_RATE = BITS_IN(100, 4, 10, 6),
	OPA_PORT_CREDIT_ACK = BITS_IN(100, 4, 5, 3),
	OPA_PORT_BUFFER_ALLOC = BITS_IN(100, 4, 2, 0),
	OPA_PORT_BUNDLE_NEXT_PORT = BYTES(106, 1),
	OPA_PORT_BUNDLE_LANE = BYTES(107, 1),
	OPA_PORT_SM_LID = BYTES(108, 4),
	OPA_PORT_M_KEY = BYTES(112, 8),
	OPA_PORT_SUBNET_PREFIX = BYTES(120, 8),
	OPA_PORT_VL_MTUS = BYTES(128, 16),   /* see opa_port_vl_mtu() */
	OPA_PORT_VL_QUEUES = BYTES(144, 32), /* see opa_port_vl_stall(), opa_port_vl_hoq_life() */
	OPA_PORT_IPV6 = BYTES(176, 16),
	OPA_PORT_IPV4 = BYTES(192, 4),
	OPA_PORT_NEIGHBOR_GUID = BYTES(208, 8),
	OPA_PORT_CAPABILITIES = BYTES(216, 4),
	OPA_PORT_HAS_DEVICE_MANAGEMENT = BITS_IN(216, 4, 19, 19),
	OPA_PORT_IS_SM = BITS_IN(216, 4, 1, 1),
	OPA_PORT_CAPABILITIES_3 = BYTES(222, 2),
	OPA_PORT_VL_SCHEDULING = BITS_IN(222, 2, 9, 8), /* 0: by arbitration tables */
	OPA_PORT_HAS_VLR = BITS_IN(222, 2, 0, 0),
	OPA_PORT_OVERALL_BUFFER_SPACE = BYTES(228, 2),
	OPA_PORT_REPLAY_BUFFER_HIGH = BYTES(230, 1),
	OPA_PORT_REPLAY_WIRE_HIGH = BYTES(231, 1),
	OPA_PORT_DIAG_CODE = BYTES(232, 2),
	OPA_PORT_REPLAY_BUFFER_LOW = BYTES(234, 1),
	OPA_PORT_REPLAY_WIRE_LOW = BYTES(235, 1),
	OPA_PORT_NEIGHBOR_MODE = BYTES(236, 1), /* the next three together */
	OPA_PORT_MANAGEMENT_ALLOWED = BITS_IN(236, 1, 3, 3),
	OPA_PORT_NEIGHBOR_AUTH_BYPASSED = BITS_IN(236, 1, 2, 2),
	OPA_PORT_NEIGHBOR_TYPE = BITS_IN(236, 1, 1, 0), /* 0 adapter, 1 switch */
	OPA_PORT_MTU_CAP = BITS_IN(237, 1, 3, 0),
	OPA_PORT_RESPONSE_TIME = BITS_IN(238, 1, 4, 0),
	OPA_PORT_LOCAL_PORT = BYTES(239, 1), /* where the query came in, not the port described */
};

/* Places in PortInfo, for a VL below OPA_VL_COUNT. */

static inline unsigned opa_port_vl_mtu(unsigned vl)
{
	return BITS(128 * 8 + vl * 4, 4);
}

static inline unsigned opa_port_vl_stall(unsigned vl)
{
	return BITS_IN(144 + vl, 1, 7, 5);
}

static inline unsigned opa_port_vl_hoq_life(unsigned vl)
{
	return BITS_IN(144 + vl, 1, 4, 0);
}

enum opa_port_type {
	OPA_TYPE_UNKNOWN,
	OPA_TYPE_DISCONNECTED,
	OPA_TYPE_FIXED,
	OPA_TYPE_VARIABLE,
	OPA_TYPE_STANDARD, /* a QSFP cage */
	OPA_TYPE_PHOTONICS,
};

enum {
	OPA_OFFLINE_NO_MODULE = 2,
	OPA_INIT_JUST_UP = 1, /* the higher reasons are the manager's */
	OPA_INIT_QUARANTINED = 9,
	OPA_DOWN_REBOOT = 35,
	OPA_DOWN_OFFLINE = 48, /* plus an offline reason */
	OPA_QUALITY_BEST = 5,
};

/* NODE_SWITCH_INFO */
enum opa_switch_info {
	OPA_SWITCH_INFO_SIZE = 84,
	OPA_SWITCH_LINEAR_CAP = BYTES(0, 4),
	OPA_SWITCH_GROUP_FORWARDING_CAP = BYTES(4, 4), /* 0 means 8192 */
	OPA_SWITCH_MULTICAST_CAP = BYTES(8, 4),
	OPA_SWITCH_LINEAR_TOP = BYTES(12, 4),
	OPA_SWITCH_MULTICAST_TOP = BYTES(16, 4), /* a 32-bit MLID; below the first, none */
	OPA_SWITCH_COLLECTIVE_CAP = BYTES(20, 4),
	OPA_SWITCH_COLLECTIVE_TOP = BYTES(24, 4),
	OPA_SWITCH_IPV6 = BYTES(32, 16),
	OPA_SWITCH_IPV4 = BYTES(48, 4),
	OPA_SWITCH_LIFETIME = BITS_IN(67, 1, 7, 3),
	OPA_SWITCH_PORT_STATE_CHANGE = BITS_IN(67, 1, 2, 2),
	OPA_SWITCH_PARTITION_CAP = BYTES(70, 2),
	OPA_SWITCH_PORT_GROUP_CAP = BYTES(72, 1),
	OPA_SWITCH_PORT_GROUP_TOP = BYTES(73, 1), /* groups in use */
	OPA_SWITCH_ROUTING_SUPPORTED = BYTES(74, 1),
	OPA_SWITCH_ROUTING_ENABLED = BYTES(75, 1),
	OPA_SWITCH_FLAGS = BYTES(76, 1), /* holds the next */
	OPA_SWITCH_ENHANCED_PORT_0 = BITS_IN(76, 1, 3, 3),
	OPA_SWITCH_COLLECTIVE_MASK = BITS_IN(77, 1, 5, 3),
	OPA_SWITCH_MULTICAST_MASK = BITS_IN(77, 1, 2, 0),
	OPA_SWITCH_ADAPTIVE = BYTES(78, 2), /* the next six together */
	OPA_SWITCH_ADAPTIVE_ON = BITS_IN(78, 2, 15, 15),
	OPA_SWITCH_ADAPTIVE_PAUSED = BITS_IN(78, 2, 14, 14),
	OPA_SWITCH_ADAPTIVE_ALGORITHM = BITS_IN(78, 2, 13, 11),
	OPA_SWITCH_ADAPTIVE_FREQUENCY = BITS_IN(78, 2, 10, 8),
	OPA_SWITCH_ADAPTIVE_LOST_ONLY = BITS_IN(78, 2, 7, 7),
	OPA_SWITCH_ADAPTIVE_THRESHOLD = BITS_IN(78, 2, 6, 4),
	OPA_SWITCH_CAPABILITIES = BYTES(80, 2),
	OPA_SWITCH_HAS_ADAPTIVE = BITS_IN(80, 2, 0, 0),
	OPA_SWITCH_COLLECTIVE_CAPABILITIES = BYTES(82, 2),
};

enum opa_sm_info {
	OPA_SM_INFO_SIZE = 26,
	OPA_SM_PORT_GUID = BYTES(0, 8),
	OPA_SM_KEY = BYTES(8, 8),
	OPA_SM_ACTIVITY = BYTES(16, 4),
	OPA_SM_ELAPSED = BYTES(20, 4),
	OPA_SM_PRIORITY = BITS_IN(24, 2, 15, 12),
	OPA_SM_ELEVATED_PRIORITY = BITS_IN(24, 2, 11, 8),
	OPA_SM_INITIAL_PRIORITY = BITS_IN(24, 2, 7, 4),
	OPA_SM_STATE = BITS_IN(24, 2, 3, 0),
};

/* NODE_CONGESTION_INFO */
enum opa_congestion_info {
	OPA_CONGESTION_INFO_SIZE = 4,
	OPA_CONGESTION_FLAGS = BYTES(0, 2),
	OPA_CONGESTION_TABLE_CAP = BYTES(2, 1),
	OPA_CONGESTION_LOG_LENGTH = BYTES(3, 1),
};

/* PORT_BEACON */
enum opa_led_info { OPA_LED_INFO_SIZE = 8, OPA_LED_ON = BITS(0, 1) };

/* PORT_DOWN_LOG: entries in no order. The places count from the start of an entry. */
enum opa_down_log {
	OPA_DOWN_LOG_ENTRIES = 8,
	OPA_DOWN_ENTRY_SIZE = 16,
	OPA_DOWN_LOG_SIZE = OPA_DOWN_LOG_ENTRIES * OPA_DOWN_ENTRY_SIZE,
	OPA_DOWN_NEIGHBOR_REASON = BYTES(6, 1),
	OPA_DOWN_REASON = BYTES(7, 1),
	OPA_DOWN_TIME = BYTES(8, 8), /* seconds since the epoch; 0 in an unused entry */
};

enum opa_qos {
	/* PORT_SL_TO_SC, PORT_SC_TO_SL, PORT_SC_TO_VL_*: a byte an entry, of which 5 bits count. */
	OPA_MAP_SIZE = 32,
	/* PORT_SC_TO_SC is on the entry port: a map for each exit port, from port 1 on. */

	/* PORT_VL_ARBITRATION: the sections in this order. An element is a VL and a weight byte. */
	OPA_ARBITRATION_LOW = 0,
	OPA_ARBITRATION_HIGH = 1,
	OPA_ARBITRATION_PREEMPT = 2,
	OPA_ARBITRATION_MATRIX = 3, /* 4 bytes a VL */
	OPA_ARBITRATION_SECTIONS = 4,
	OPA_ARBITRATION_SECTION_SIZE = 256,
	OPA_ARBITRATION_SIZE = OPA_ARBITRATION_SECTIONS * OPA_ARBITRATION_SECTION_SIZE,

	/* PORT_BUFFER_CONTROL */
	OPA_BUFFER_CONTROL_SIZE = 132,
	OPA_BUFFER_OVERALL_SHARED = BYTES(2, 2),
};

static inline unsigned opa_buffer_dedicated(unsigned vl)
{
	return BYTES(4 + vl * 4, 2);
}

static inline unsigned opa_buffer_shared(unsigned vl)
{
	return BYTES(6 + vl * 4, 2);
}

extern const struct layout opa_port_info_layout, opa_switch_info_layout;

/* Between the wire and the model. */

/*
 * Sets known, state, physical, rate, enabled, supported, lanes_out, lanes_in, lmc and lid. The
 * last two are 0 if `external`, which says that this is a switch's port other than 0.
 */
void opa_port_decode(struct port *port, const void *info, bool external);
/* Writes the same fields back and leaves the rest of `info`, as it does the LID if `external`. */
void opa_port_encode(const struct port *port, void *info, bool external);
/* Sets all but guid, type and port_count, which fabric_add_node() takes. */
void opa_node_decode(struct node *node, const void *info);
/* The whole NodeInfo, as it reads to a query that came in by `arrival`. */
void opa_node_encode(const struct fabric *fabric, port_id arrival, void *info);
/* Sets all but `port` and `key`. */
void opa_manager_decode(struct manager *manager, const void *info);
void opa_manager_encode(const struct fabric *fabric, const struct manager *manager, void *info);

unsigned opa_mtu_bytes(unsigned code); /* 0 for an unused VL or an unknown code */
unsigned opa_mtu_code(unsigned bytes);
/* Whether this PortInfo's port has a cage with a module that can be asked for CableInfo. */
bool opa_port_has_module(const void *info);

struct opa_link_down {
	int64_t at_ms;
	uint8_t reason, neighbor_reason;
};

/* The used entries of a PORT_DOWN_LOG, which may be absent, newest first. Returns how many. */
size_t opa_down_log_read(struct bytes log, struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES]);

/* Our words for the wire's values, in lower case. NULL for a value that has no name. */
const char *opa_down_reason_name(unsigned reason);
const char *opa_offline_reason_name(unsigned reason);
const char *opa_init_reason_name(unsigned reason);
const char *opa_port_type_name(unsigned type);
/* Why the port is offline, or held back by the manager. NULL if it does not say. */
const char *opa_inactive_reason(const struct fabric *fabric, port_id port);
/*
 * Why a link went down, from both ends' reasons: "reboot", "neighbour: reboot".
 * Returns `buffer`.
 */
char *opa_down_describe(unsigned reason, unsigned neighbor_reason, char *buffer, size_t size);
