/* Omni-Path's MADs: headers, modifiers, performance attributes and SA records. Any thread. */
#pragma once

#include "fabscope/mad/mad.h"
#include "fabscope/model/counters.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/tables.h"

/* A MAD may have any multiple of 8 bytes, up to MAD_SIZE_LIMIT. */
enum {
	OPA_DIRECTED_PAYLOAD = 176,
	OPA_ROUTED_PAYLOAD = 32,
	OPA_PMA_PAYLOAD = 24,
	OPA_DR_SLID = BYTES(32, 4),
	OPA_DR_LIDS = BYTES(32, 8), /* source and destination together */
	OPA_DR_PATH = 40,	    /* byte i is the exit port of hop i */
};

static inline unsigned opa_smp_payload(const void *smp)
{
	return bits_get(smp, MAD_CLASS) == MAD_CLASS_DIRECTED ? OPA_DIRECTED_PAYLOAD
							      : OPA_ROUTED_PAYLOAD;
}

/* Items follow each other, each padded to 8 bytes. */
static inline unsigned opa_stride(unsigned size)
{
	return (size + 7) & ~7U;
}

enum opa_attribute {
	OPA_ATTR_NODE_DESCRIPTION = 0x10,
	OPA_ATTR_NODE_INFO = 0x11,
	OPA_ATTR_SWITCH_INFO = 0x12,
	OPA_ATTR_PORT_INFO = 0x15,
	OPA_ATTR_PKEYS = 0x16,
	OPA_ATTR_SL_TO_SC = 0x17,
	OPA_ATTR_VL_ARBITRATION = 0x18,
	OPA_ATTR_LINEAR = 0x19,
	OPA_ATTR_MULTICAST = 0x1b,
	OPA_ATTR_SM_INFO = 0x20,
	OPA_ATTR_LED_INFO = 0x31,
	OPA_ATTR_CABLE_INFO = 0x32,
	OPA_ATTR_AGGREGATE = 0x80,
	OPA_ATTR_SC_TO_SC = 0x81,
	OPA_ATTR_SC_TO_SL = 0x82,
	OPA_ATTR_SC_TO_VL_RECEIVE = 0x83,
	OPA_ATTR_SC_TO_VL_SEND = 0x84,
	OPA_ATTR_SC_TO_VL_NEIGHBOR = 0x85,
	OPA_ATTR_PORT_STATE = 0x87,
	OPA_ATTR_GROUP_FORWARDING = 0x88,
	OPA_ATTR_PORT_GROUPS = 0x89,
	OPA_ATTR_BUFFER_CONTROL = 0x8a,
	OPA_ATTR_CONGESTION_INFO = 0x8b,
};

/* Where the parts of a modifier start. The first port or block is in the low bits. */
enum {
	OPA_COUNT_SHIFT = 24,	 /* ports or blocks: at least 1 */
	OPA_POSITION_SHIFT = 22, /* which 64 ports of a mask */
	OPA_CABLE_ADDRESS_SHIFT = 19,
	OPA_PKEY_PORT_SHIFT = 16,
	OPA_SECTION_SHIFT = 16,		  /* of VL arbitration */
	OPA_CABLE_LENGTH_SHIFT = 13,	  /* less 1 */
	OPA_ENTRY_PORT_SHIFT = 8,	  /* of SC to SC */
	OPA_START_CONFIGURATION = 1 << 9, /* changes the port even on a Get: never send it */
};

enum {
	OPA_BLOCK_SIZE = 64, /* of every table, and the most of a cable's memory in one read */
	OPA_MASKS_A_BLOCK = 8,
	OPA_PKEYS_A_BLOCK = 32,
	OPA_DEFAULT_GROUP_FORWARDING_CAP = 8192,
};

enum opa_port_state_info {
	OPA_STATE_INFO_SIZE = 8,
	OPA_STATE_INFO_STATES = BYTES(0, 4), /* as OPA_PORT_STATES */
	OPA_STATE_INFO_TX_ACTIVE = BYTES(4, 2),
	OPA_STATE_INFO_RX_ACTIVE = BYTES(6, 2),
};

/* A PortStateInfo is this part of a PortInfo. */
void opa_state_info_from_port(void *state_info, const void *port_info);

/* A segment of an Aggregate. */
enum opa_segment {
	OPA_SEGMENT_ATTRIBUTE = BYTES(0, 2),
	OPA_SEGMENT_FAILED = BITS_IN(2, 2, 15, 15),
	OPA_SEGMENT_WORDS = BITS_IN(2, 2, 6, 0), /* of payload, 8 bytes each */
	OPA_SEGMENT_MODIFIER = BYTES(4, 4),
	OPA_SEGMENT_PAYLOAD = 8,
};

/* The performance agent. Places count from the payload. */

enum opa_pma_attribute {
	OPA_PMA_PORT_STATUS = 0x40,
	OPA_PMA_CLEAR = 0x41,
	OPA_PMA_DATA_COUNTERS = 0x42,
	OPA_PMA_ERROR_COUNTERS = 0x43,
};

enum {
	OPA_PMA_REPLY_TOO_LARGE = 0x100, /* statuses */
	OPA_PMA_WRONG_COUNT = 0x200,
	OPA_PMA_FAILED = 0x300,

	OPA_STATUS_PORT = BYTES(0, 1), /* also starts a port's record in the other two replies */
	OPA_STATUS_VL_MASK = BYTES(4, 4),
	OPA_STATUS_QUALITY = BITS_IN(209, 1, 2, 0),
	OPA_STATUS_SIZE = 216,
	OPA_STATUS_VL_SIZE = 112,

	/* The other three requests start with a port mask. */
	OPA_PORT_MASK_SIZE = 32,
	OPA_CLEAR_COUNTERS = BYTES(32, 4),
	OPA_COUNTERS_VL_MASK = BYTES(32, 4),
	OPA_COUNTERS_INTEGRITY_RESOLUTION = BITS_IN(39, 1, 7, 4),
	OPA_COUNTERS_RECOVERY_RESOLUTION = BITS_IN(39, 1, 3, 0),
	OPA_COUNTERS_HEADER = 40,

	OPA_DATA_QUALITY = BITS_IN(7, 1, 2, 0),
	OPA_DATA_ERROR_SUM = BYTES(128, 8),
	OPA_DATA_SIZE = 136,
	OPA_DATA_VL_SIZE = 104,
	OPA_ERRORS_SIZE = 96,
	OPA_ERRORS_VL_SIZE = 8,
};

/* The three replies that carry counters. */
enum opa_counter_view { OPA_IN_STATUS, OPA_IN_DATA, OPA_IN_ERRORS, OPA_VIEW_COUNT };

struct opa_counter {
	enum counter counter;
	unsigned places[OPA_VIEW_COUNT]; /* in a port's record; 0 where it is not there */
};

enum { OPA_COUNTER_COUNT = 27 };

/* In the wire's order: the first is cleared by the mask's top bit, and so on down. */
extern const struct opa_counter opa_counters[OPA_COUNTER_COUNT];

/* The COUNTER_BITs that a port zeroes by itself when its link comes up. */
#define OPA_ZEROED_AT_LINK_UP                                                                      \
	(COUNTER_BIT(COUNTER_RCV_ERRORS) | COUNTER_BIT(COUNTER_LINK_RECOVERIES) |                  \
	 COUNTER_BIT(COUNTER_LOCAL_INTEGRITY) | COUNTER_BIT(COUNTER_BUFFER_OVERRUNS))

/* Between COUNTER_BITs and a ClearPortStatus mask. */
uint32_t opa_clear_mask(uint64_t counters);
uint64_t opa_cleared_counters(uint32_t mask);
/* What an agent reports as the sum of a port's errors, at the finest resolutions. */
uint64_t opa_error_sum(const uint64_t values[COUNTER_COUNT]);

struct port_mask opa_port_mask_get(const uint8_t bytes[OPA_PORT_MASK_SIZE]);
void opa_port_mask_set(uint8_t bytes[OPA_PORT_MASK_SIZE], const struct port_mask *mask);

/* A port group's mask has no bit for port 0: these convert one position of it. */
uint64_t opa_group_bits(const struct port_mask *mask, unsigned position);
void opa_group_add_bits(struct port_mask *mask, unsigned position, uint64_t bits);

/* The SA's Omni-Path records. Most start with a LID, and hold an SMP attribute at byte 8. */

enum opa_sa_attribute {
	OPA_SA_NODE = 0x11,
	OPA_SA_PORT_INFO = 0x12,
	OPA_SA_SWITCH_INFO = 0x14,
	OPA_SA_SM_INFO = 0x18,
	OPA_SA_LINK = 0x20,
	OPA_SA_SERVICE = 0x31, /* in InfiniBand's format */
	OPA_SA_CABLE_INFO = 0x88,
	OPA_SA_VIRTUAL_FABRIC = 0x89,
	OPA_SA_QUARANTINED = 0x90,
	OPA_SA_CONGESTION_INFO = 0x91,
};

enum {
	OPA_RECORD_LID = BYTES(0, 4),
	OPA_RECORD_PORT = BYTES(4, 1),
	OPA_RECORD_BODY = 8,
	OPA_RECORD_BY_LID = 1 << 0, /* in the component mask */

	OPA_PORT_RECORD_LOG = OPA_RECORD_BODY + OPA_PORT_INFO_SIZE,
	OPA_PORT_RECORD_SIZE = OPA_PORT_RECORD_LOG + OPA_DOWN_LOG_SIZE,
};
