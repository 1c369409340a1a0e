/* The subnet administrator's records that the model keeps, as raw bytes. Any thread. */
#pragma once

#include "fabscope/model/layout.h"
#include "fabscope/model/link.h"

enum { GID_SIZE = 16 };

/* FABRIC_GROUP_MEMBERS: an array of these, MCMEMBER_SIZE apart. The same in both dialects. */
enum mcmember_record {
	MCMEMBER_SIZE = 52,
	MCMEMBER_MGID = BYTES(0, 16),
	MCMEMBER_MGID_HIGH = BYTES(0, 8),
	MCMEMBER_MGID_LOW = BYTES(8, 8),
	MCMEMBER_PORT_PREFIX = BYTES(16, 8),
	MCMEMBER_PORT_GUID = BYTES(24, 8),
	MCMEMBER_QKEY = BYTES(32, 4),
	MCMEMBER_MLID = BYTES(36, 2), /* see mcmember_mlid() */
	MCMEMBER_MTU_SELECTOR = BITS_IN(38, 1, 7, 6),
	MCMEMBER_MTU = BITS_IN(38, 1, 5, 0),
	MCMEMBER_TRAFFIC_CLASS = BYTES(39, 1),
	MCMEMBER_PKEY = BYTES(40, 2),
	MCMEMBER_RATE_SELECTOR = BITS_IN(42, 1, 7, 6),
	MCMEMBER_RATE = BITS_IN(42, 1, 5, 0),
	MCMEMBER_LIFETIME_SELECTOR = BITS_IN(43, 1, 7, 6),
	MCMEMBER_LIFETIME = BITS_IN(43, 1, 5, 0),
	MCMEMBER_SL = BITS_IN(44, 4, 31, 28),
	MCMEMBER_FLOW_LABEL = BITS_IN(44, 4, 27, 8),
	MCMEMBER_HOP_LIMIT = BYTES(47, 1),
	MCMEMBER_SCOPE = BITS_IN(48, 1, 7, 4),
	MCMEMBER_JOIN_STATE = BITS_IN(48, 1, 3, 0),
	MCMEMBER_PROXY = BITS_IN(49, 1, 7, 7),
};

/* The MLID as the dialect's forwarding tables number it: 32 bits wide on Omni-Path. */
static inline uint32_t mcmember_mlid(const void *record, enum dialect dialect)
{
	uint32_t mlid = (uint32_t)bits_get(record, MCMEMBER_MLID);

	return dialect == DIALECT_OPA ? 0xf0000000 | (mlid & 0x3fff) : mlid;
}

/* Takes either dialect's form. */
static inline void mcmember_set_mlid(void *record, uint32_t mlid)
{
	bits_set(record, MCMEMBER_MLID, 0xc000 | (mlid & 0x3fff));
}

/* FABRIC_PATHS. The same in both dialects. */
enum path_record {
	PATH_RECORD_SIZE = 64,
	PATH_SERVICE_ID = BYTES(0, 8),
	PATH_DGID_PREFIX = BYTES(8, 8),
	PATH_DGID_GUID = BYTES(16, 8),
	PATH_SGID_PREFIX = BYTES(24, 8),
	PATH_SGID_GUID = BYTES(32, 8),
	PATH_DLID = BYTES(40, 2),
	PATH_SLID = BYTES(42, 2),
	PATH_RAW_TRAFFIC = BITS_IN(44, 4, 31, 31),
	PATH_FLOW_LABEL = BITS_IN(44, 4, 27, 8),
	PATH_HOP_LIMIT = BYTES(47, 1),
	PATH_TRAFFIC_CLASS = BYTES(48, 1),
	PATH_REVERSIBLE = BITS_IN(49, 1, 7, 7),
	PATH_COUNT = BITS_IN(49, 1, 6, 0),
	PATH_PKEY = BYTES(50, 2),
	PATH_QOS_CLASS = BITS_IN(52, 2, 15, 4),
	PATH_SL = BITS_IN(53, 1, 3, 0),
	PATH_MTU_SELECTOR = BITS_IN(54, 1, 7, 6),
	PATH_MTU = BITS_IN(54, 1, 5, 0),
	PATH_RATE_SELECTOR = BITS_IN(55, 1, 7, 6),
	PATH_RATE = BITS_IN(55, 1, 5, 0),
	PATH_LIFETIME_SELECTOR = BITS_IN(56, 1, 7, 6),
	PATH_LIFETIME = BITS_IN(56, 1, 5, 0),
	PATH_PREFERENCE = BYTES(57, 1),
};

/* FABRIC_VIRTUAL_FABRICS. Omni-Path only. */
enum vfinfo_record {
	VFINFO_SIZE = 128,
	VFINFO_INDEX = BYTES(0, 2),
	VFINFO_PKEY = BYTES(2, 2),
	VFINFO_NAME = BYTES(8, 64), /* may lack its terminator */
	VFINFO_SERVICE_ID = BYTES(72, 8),
	VFINFO_MGID = BYTES(80, 16),
	VFINFO_SELECT_FLAGS = BITS_IN(96, 1, 7, 6),
	VFINFO_SL = BITS_IN(96, 1, 4, 0),
	VFINFO_MTU_SPECIFIED = BITS_IN(97, 1, 7, 7),
	VFINFO_MTU = BITS_IN(97, 1, 5, 0),
	VFINFO_RATE_SPECIFIED = BITS_IN(98, 1, 7, 7),
	VFINFO_RATE = BITS_IN(98, 1, 5, 0),
	VFINFO_LIFETIME_SPECIFIED = BITS_IN(99, 1, 7, 7),
	VFINFO_LIFETIME_INCREMENT = BITS_IN(99, 1, 2, 0),
	VFINFO_OPTIONS = BYTES(100, 1), /* 1 security, 2 QoS, 4 flow control off */
	VFINFO_BANDWIDTH_PERCENT = BYTES(101, 1),
	VFINFO_PRIORITY = BITS_IN(102, 1, 0, 0),
	VFINFO_ROUTING_SLS = BYTES(103, 1),
	VFINFO_PREEMPTION_RANK = BITS_IN(104, 1, 6, 0),
	VFINFO_HOQ_LIFE = BITS_IN(105, 1, 4, 0),
	VFINFO_RESPONSE_SL_SPECIFIED = BITS_IN(106, 1, 7, 7),
	VFINFO_RESPONSE_SL = BITS_IN(106, 1, 4, 0),
	VFINFO_MULTICAST_SL_SPECIFIED = BITS_IN(107, 1, 7, 7),
	VFINFO_MULTICAST_SL = BITS_IN(107, 1, 4, 0),
};

/* FABRIC_QUARANTINED. Omni-Path only. */
enum quarantine_record {
	QUARANTINE_SIZE = 216,
	QUARANTINE_SWITCH_LID = BYTES(0, 4), /* these three: the trusted switch that it hangs on */
	QUARANTINE_SWITCH_PORT = BYTES(4, 1),
	QUARANTINE_SWITCH_GUID = BYTES(8, 8),
	QUARANTINE_NEIGHBOR_GUID = BYTES(16, 8), /* the node's GUID as that switch sees it */
	QUARANTINE_DESCRIPTION = BYTES(24, 64),	 /* these two: what the node claims */
	QUARANTINE_NODE_INFO = BYTES(88, 44),
	QUARANTINE_REASONS = BYTES(132, 4),
	QUARANTINE_EXPECTED_DESCRIPTION = BYTES(136, 64),
	QUARANTINE_EXPECTED_GUID = BYTES(200, 8),
	QUARANTINE_EXPECTED_PORT_GUID = BYTES(208, 8),
};

enum quarantine_reason {
	QUARANTINE_SPOOFING = 1 << 0,
	QUARANTINE_WRONG_GUID = 1 << 1,
	QUARANTINE_WRONG_DESCRIPTION = 1 << 2,
	QUARANTINE_WRONG_PORT_GUID = 1 << 3,
	QUARANTINE_UNPLANNED_LINK = 1 << 4,
	QUARANTINE_VL_COUNT = 1 << 5,
	QUARANTINE_SMALL_MTU = 1 << 6,
	QUARANTINE_PACKET_FORMATS = 1 << 7,
	QUARANTINE_MAX_LID = 1 << 8,
};

/* Gb/s for the rate code of these records, or 0. */
double sa_rate_gbps(unsigned code);
/* "spoofing, too few VLs" */
void quarantine_explain(uint64_t reasons, char *buffer, size_t size);

extern const struct layout mcmember_layout, path_record_layout, vfinfo_layout, quarantine_layout;
