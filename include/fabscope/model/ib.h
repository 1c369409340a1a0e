/*
 * InfiniBand's attributes: where each field is, and how they map to the common model. Any thread.
 * Places are for bits_get(), after the InfiniBand Architecture Specification, volume 1, chapters
 * 14 to 16. The unit tests compare them with libibmad's.
 */
#pragma once

#include "fabscope/model/counters.h"
#include "fabscope/model/layout.h"

/* Bytes, as stored in a record. */
enum {
	IB_NODE_INFO_SIZE = 40,
	IB_PORT_INFO_SIZE = 64,
	IB_SWITCH_INFO_SIZE = 20,
	IB_SM_INFO_SIZE = 21,
	IB_VENDOR_INFO_SIZE = 16,
	IB_LED_INFO_SIZE = 4,
	/* A nibble an SL, SL 0 first. A switch's exit has one for each input port from 0. */
	IB_SL_TO_VL_SIZE = 8,
	/* 64 low-priority entries, then 64 high. PortInfo says how many of each are real. */
	IB_VL_ARBITRATION_SIZE = 256,
	IB_ARBITRATION_ENTRY_SIZE = 2,
};

enum { IB_STATE_ACTIVE_DEFER = 5 }; /* an active link that is retraining */
enum { IB_UNICAST_LID_LIMIT = 0xc000, IB_PERMISSIVE_LID = 0xffff };

enum ib_node_info {
	IB_NODE_BASE_VERSION = BITS(0, 8),
	IB_NODE_CLASS_VERSION = BITS(8, 8),
	IB_NODE_TYPE = BITS(16, 8),
	IB_NODE_PORT_COUNT = BITS(24, 8),
	IB_NODE_SYSTEM_GUID = BITS(32, 64),
	IB_NODE_GUID = BITS(96, 64),
	IB_NODE_PORT_GUID = BITS(160, 64),
	IB_NODE_PARTITION_CAP = BITS(224, 16),
	IB_NODE_DEVICE_ID = BITS(240, 16),
	IB_NODE_REVISION = BITS(256, 32),
	IB_NODE_LOCAL_PORT = BITS(288, 8),
	IB_NODE_VENDOR_ID = BITS(296, 24),
};

enum ib_port_info {
	IB_PORT_M_KEY = BITS(0, 64),
	IB_PORT_GID_PREFIX = BITS(64, 64),
	IB_PORT_LID = BITS(128, 16),
	IB_PORT_SM_LID = BITS(144, 16),
	IB_PORT_CAPABILITIES = BITS(160, 32),
	IB_PORT_DIAG_CODE = BITS(192, 16),
	IB_PORT_M_KEY_LEASE = BITS(208, 16),
	IB_PORT_LOCAL_PORT = BITS(224, 8), /* where the request arrived, not the port described */
	IB_PORT_WIDTH_ENABLED = BITS(232, 8),
	IB_PORT_WIDTH_SUPPORTED = BITS(240, 8),
	IB_PORT_WIDTH_ACTIVE = BITS(248, 8),
	IB_PORT_SPEED_SUPPORTED = BITS(256, 4),
	IB_PORT_STATE = BITS(260, 4),
	IB_PORT_PHYSICAL_STATE = BITS(264, 4),
	IB_PORT_DOWN_DEFAULT_STATE = BITS(268, 4),
	IB_PORT_M_KEY_PROTECTION = BITS(272, 2),
	IB_PORT_LMC = BITS(277, 3),
	IB_PORT_SPEED_ACTIVE = BITS(280, 4),
	IB_PORT_SPEED_ENABLED = BITS(284, 4),
	IB_PORT_NEIGHBOR_MTU = BITS(288, 4),
	IB_PORT_SM_SL = BITS(292, 4),
	IB_PORT_VL_CAP = BITS(296, 4),
	IB_PORT_INIT_TYPE = BITS(300, 4),
	IB_PORT_VL_HIGH_LIMIT = BITS(304, 8),
	IB_PORT_ARBITRATION_HIGH_CAP = BITS(312, 8),
	IB_PORT_ARBITRATION_LOW_CAP = BITS(320, 8),
	IB_PORT_INIT_TYPE_REPLY = BITS(328, 4),
	IB_PORT_MTU_CAP = BITS(332, 4),
	IB_PORT_VL_STALL_COUNT = BITS(336, 3),
	IB_PORT_HOQ_LIFE = BITS(339, 5),
	IB_PORT_OPERATIONAL_VLS = BITS(344, 4),
	IB_PORT_ENFORCE_INBOUND = BITS(348, 1),
	IB_PORT_ENFORCE_OUTBOUND = BITS(349, 1),
	IB_PORT_FILTER_RAW_INBOUND = BITS(350, 1),
	IB_PORT_FILTER_RAW_OUTBOUND = BITS(351, 1),
	IB_PORT_M_KEY_VIOLATIONS = BITS(352, 16),
	IB_PORT_P_KEY_VIOLATIONS = BITS(368, 16),
	IB_PORT_Q_KEY_VIOLATIONS = BITS(384, 16),
	IB_PORT_GUID_CAP = BITS(400, 8),
	IB_PORT_CLIENT_REREGISTER = BITS(408, 1),
	IB_PORT_TRAP_SUPPRESSION = BITS(409, 2),
	IB_PORT_SUBNET_TIMEOUT = BITS(411, 5),
	IB_PORT_RESPONSE_TIME = BITS(419, 5),
	IB_PORT_LOCAL_PHY_ERRORS = BITS(424, 4),
	IB_PORT_OVERRUN_ERRORS = BITS(428, 4),
	IB_PORT_MAX_CREDIT_HINT = BITS(432, 16),
	IB_PORT_SPEED_EXT2_ACTIVE = BITS(449, 2),
	IB_PORT_SPEED_EXT2_SUPPORTED = BITS(451, 2),
	IB_PORT_SPEED_EXT2_ENABLED = BITS(453, 3),
	IB_PORT_ROUND_TRIP = BITS(456, 24),
	IB_PORT_CAPABILITIES2 = BITS(480, 16),
	IB_PORT_SPEED_EXT_ACTIVE = BITS(496, 4),
	IB_PORT_SPEED_EXT_SUPPORTED = BITS(500, 4),
	IB_PORT_SPEED_EXT_ENABLED = BITS(507, 5),
};

/* In IB_PORT_CAPABILITIES and IB_PORT_CAPABILITIES2. On a switch, port 0's stand for all ports. */
enum ib_capability {
	IB_CAN_SM = 1 << 1,
	IB_CAN_SL_MAPPING = 1 << 6,
	IB_CAN_LED = 1 << 9,
	IB_CAN_CABLE_INFO = 1 << 13,
	IB_CAN_EXTENDED_SPEEDS = 1 << 14,
	IB_CAN_CAPABILITIES2 = 1 << 15,
	IB_CAN_DEVICE_MANAGEMENT = 1 << 19,
	IB_CAN_MULTICAST_TOP = 1 << 30,

	IB_CAN2_PORT_INFO_EXTENDED = 1 << 1,
	IB_CAN2_WIDTH_2X = 1 << 4,
	IB_CAN2_HDR = 1 << 5,
	IB_CAN2_NDR = 1 << 10,
	IB_CAN2_EXTENDED_SPEEDS2 = 1 << 11,
	IB_CAN2_XDR = 1 << 12,
};

enum ib_switch_info {
	IB_SWITCH_LINEAR_CAP = BITS(0, 16),
	IB_SWITCH_RANDOM_CAP = BITS(16, 16),
	IB_SWITCH_MULTICAST_CAP = BITS(32, 16),
	IB_SWITCH_LINEAR_TOP = BITS(48, 16),
	IB_SWITCH_DEFAULT_PORT = BITS(64, 8),
	IB_SWITCH_MULTICAST_PRIMARY = BITS(72, 8),
	IB_SWITCH_MULTICAST_NOT_PRIMARY = BITS(80, 8),
	IB_SWITCH_LIFE_TIME = BITS(88, 5),
	IB_SWITCH_PORT_STATE_CHANGE = BITS(93, 1),
	IB_SWITCH_OPTIMIZED_SL_TO_VL = BITS(94, 2),
	IB_SWITCH_LIDS_PER_PORT = BITS(96, 16),
	IB_SWITCH_ENFORCEMENT_CAP = BITS(112, 16),
	IB_SWITCH_ENFORCE_INBOUND_CAP = BITS(128, 1),
	IB_SWITCH_ENFORCE_OUTBOUND_CAP = BITS(129, 1),
	IB_SWITCH_FILTER_INBOUND_CAP = BITS(130, 1),
	IB_SWITCH_FILTER_OUTBOUND_CAP = BITS(131, 1),
	IB_SWITCH_ENHANCED_PORT0 = BITS(132, 1),
	IB_SWITCH_MULTICAST_TOP = BITS(144, 16),
};

enum ib_sm_info {
	IB_SM_GUID = BITS(0, 64),
	IB_SM_KEY = BITS(64, 64),
	IB_SM_ACTIVITY = BITS(128, 32),
	IB_SM_PRIORITY = BITS(160, 4),
	IB_SM_STATE = BITS(164, 4),
};

/* Mellanox's ExtendedPortInfo, the only place where FDR10 shows: bit 0 of each speed. */
enum ib_vendor_info {
	IB_VENDOR_STATE_CHANGE_ENABLE = BITS(24, 8),
	IB_VENDOR_SPEED_SUPPORTED = BITS(56, 8),
	IB_VENDOR_SPEED_ENABLED = BITS(88, 8),
	IB_VENDOR_SPEED_ACTIVE = BITS(120, 8),
};

enum ib_small_attributes {
	IB_LED_ON = BITS(0, 1),
	IB_ARBITRATION_VL = BITS(4, 4),
	IB_ARBITRATION_WEIGHT = BITS(8, 8),
	/* PortInfoExtended */
	IB_EXTENDED_CAPABILITIES = BITS(0, 32), /* bit 0: the FEC mode is reported */
	IB_EXTENDED_FEC_MODE = BITS(32, 16),	/* enum ib_fec_mode */
	/* CableInfo: the request names the place, and the reply adds up to 48 bytes of it. */
	IB_CABLE_ADDRESS = BITS(0, 16),
	IB_CABLE_PAGE = BITS(16, 8),
	IB_CABLE_DEVICE = BITS(24, 8), /* 0x50 */
	IB_CABLE_LENGTH = BITS(48, 16),
	IB_CABLE_DATA = BYTES(16, 48),
};

enum ib_fec_mode { IB_FEC_NONE, IB_FEC_FIRE_CODE, IB_FEC_RS, IB_FEC_RS_LOW_LATENCY, IB_FEC_RS_544 };

extern const struct layout ib_port_info_layout, ib_switch_info_layout, ib_vendor_info_layout;

/* 0 for a code that is not defined. */
unsigned ib_mtu_bytes(unsigned code);
unsigned ib_vl_count(unsigned code);

/* Fills in what NodeInfo adds to a node's GUID, type and port count. */
void ib_decode_node(struct node *node, const void *info);
/* Writes all of NodeInfo, as the node gives it to a request that came in by port `arrival`. */
void ib_encode_node(void *info, const struct fabric *fabric, port_id arrival);

/* The attributes that together tell a port's rate. */
struct ib_port_source {
	const void *info;	 /* its PortInfo */
	const void *switch_info; /* on a switch's external port, port 0's PortInfo; else NULL */
	const void *vendor_info; /* or NULL */
};

/* Sets state, physical, rate, enabled and supported, and on an end port lid and lmc. */
void ib_decode_port(struct port *port, struct ib_port_source source);
/* Whether the port trained to what PortInfo calls QDR, and so may really be at FDR10. */
bool ib_may_be_fdr10(struct ib_port_source source);

/* Writes a PortInfo with plausible values in the fields that `struct port` does not hold. */
void ib_default_port_info(void *info);
/*
 * The reverse of ib_decode_port(), over an existing PortInfo, whose other fields are kept. Empty
 * rate sets are taken from the rate. It adds the capability bits that the rates need: give a
 * switch's port 0 those of all its ports with ib_announce_rates(). `vendor_info` may be NULL.
 */
void ib_encode_port(void *info, void *vendor_info, const struct port *port);
void ib_announce_rates(void *info, const struct port *port);

/* The performance agent. */

/* ClassPortInfo's CapabilityMask, with CapabilityMask2 above it from bit 16. */
enum ib_counter_capability {
	IB_COUNTS_ALL_PORTS = 1 << 8,
	IB_COUNTS_EXTENDED = 1 << 9,
	IB_COUNTS_EXTENDED_DATA = 1 << 10, /* the same without unicast and multicast packets */
	IB_COUNTS_XMIT_WAIT = 1 << 12,
	IB_COUNTS_RS_FEC = 1 << 14,
	IB_COUNTS_QP1_DROPS = 1 << 15,
	IB_COUNTS_EXTENDED_ERRORS = 1 << 17,
};

enum ib_counter_attribute {
	IB_COUNTERS_BASIC,     /* PortCounters */
	IB_COUNTERS_EXTENDED,  /* PortCountersExtended */
	IB_COUNTERS_FIRE_CODE, /* PortExtendedSpeedsCounters, a counter a lane */
	IB_COUNTERS_RS,	       /* the same attribute while Reed-Solomon FEC is active */
	IB_COUNTER_ATTRIBUTE_COUNT
};

enum { IB_COUNTERS_PORT = BITS(8, 8), IB_COUNTERS_SIZE = 192, IB_FEC_LANES = 12 };

struct ib_counter_place {
	unsigned place;	 /* 0 if the attribute does not hold the counter; else lane 0's */
	unsigned needs;	 /* enum ib_counter_capability: any one of these, or 0 */
	unsigned select; /* the place of the bit or bits that a Set clears it by */
};

extern const struct ib_counter_place ib_counter_places[IB_COUNTER_ATTRIBUTE_COUNT][COUNTER_COUNT];

/* The COUNTER_BITs that an agent with these capabilities gives in the attribute. */
uint64_t ib_counters_offered(enum ib_counter_attribute attribute, uint32_t capabilities);
/* Puts the counters in `wanted`, which must be offered, into the reading over what it held. */
void ib_decode_counters(struct reading *reading, enum ib_counter_attribute attribute,
			uint64_t wanted, const void *data);
/* Writes the counters in `wanted`, each stopping at its maximum. Lanes other than 0 stay zero. */
void ib_encode_counters(void *data, enum ib_counter_attribute attribute, uint64_t wanted,
			const uint64_t values[COUNTER_COUNT]);
/* Writes and reads which COUNTER_BITs a Set of the attribute clears. */
void ib_select_counters(void *data, enum ib_counter_attribute attribute, uint64_t counters);
uint64_t ib_selected_counters(const void *data, enum ib_counter_attribute attribute);
