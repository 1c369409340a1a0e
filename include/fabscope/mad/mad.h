/* The headers of a management datagram, and the numbers in them. Places are for bits_get(). */
#pragma once

#include <stdbool.h>

#include "fabscope/base/bits.h"

enum {
	MAD_HEADER_SIZE = 24,
	MAD_IB_SIZE = 256,     /* every InfiniBand MAD */
	MAD_SIZE_LIMIT = 2048, /* Omni-Path's largest; only an SA table is longer */
	MAD_HOP_LIMIT = 63,
	MAD_IB_VERSION = 1,
	MAD_OPA_VERSION = 0x80,
	MAD_SA_IB_VERSION = 2, /* the SA's class version; the other classes have MAD_IB_VERSION */
};

enum { PKEY_FULL = 0xffff, PKEY_LIMITED = 0x7fff };

/* The same in both dialects. */
enum mad_header {
	MAD_BASE_VERSION = BYTES(0, 1),
	MAD_CLASS = BYTES(1, 1),
	MAD_CLASS_VERSION = BYTES(2, 1),
	MAD_METHOD = BYTES(3, 1),
	MAD_STATUS = BYTES(4, 2),
	MAD_TID = BYTES(8, 8),
	MAD_TID_LOW = BYTES(12, 4), /* the kernel owns the high half */
	MAD_ATTRIBUTE = BYTES(16, 2),
	MAD_MODIFIER = BYTES(20, 4),

	SMP_RETURNING = BITS(32, 1), /* these four only in a directed route */
	SMP_DIRECTED_STATUS = BITS(33, 15),
	SMP_HOP_POINTER = BYTES(6, 1),
	SMP_HOP_COUNT = BYTES(7, 1),
	SMP_M_KEY = BYTES(24, 8),

	RMPP_VERSION = BYTES(24, 1),
	RMPP_TYPE = BYTES(25, 1),
	RMPP_LAST = BITS(213, 1),
	RMPP_FIRST = BITS(214, 1),
	RMPP_ACTIVE = BITS(215, 1),
	RMPP_STATUS = BYTES(27, 1),
	RMPP_SEGMENT = BYTES(28, 4),
	RMPP_PAYLOAD_LENGTH = BYTES(32, 4),
	SA_SM_KEY = BYTES(36, 8),
	SA_RECORD_WORDS = BYTES(44, 2), /* from one record to the next, in 8 bytes */
	SA_COMPONENTS = BYTES(48, 8),
};

/* InfiniBand's directed route. */
enum {
	SMP_IB_DR_SLID = BYTES(32, 2),
	SMP_IB_DR_DLID = BYTES(34, 2),
	SMP_IB_DR_LIDS = BYTES(32, 4)
};

/* Byte offsets. Byte i of a path is the exit port of hop i, from 1. */
enum {
	SMP_IB_DATA = 64,
	SMP_IB_DATA_SIZE = 64,
	SMP_IB_PATH = 128,
	SMP_IB_RETURN_PATH = 192,
	GMP_IB_DATA = 64, /* performance and device management */
	SA_DATA = 56,
};

enum mad_class {
	MAD_CLASS_SMP = 0x01,
	MAD_CLASS_SA = 0x03,
	MAD_CLASS_PERFORMANCE = 0x04,
	MAD_CLASS_DEVICE = 0x06,
	MAD_CLASS_DIRECTED = 0x81,
};

enum mad_method {
	MAD_GET = 0x01,
	MAD_SET = 0x02,
	MAD_GET_TABLE = 0x12,
	MAD_RESPONSE = 0x80, /* a flag; a Set is answered by MAD_GET | MAD_RESPONSE too */
};

enum mad_status {
	MAD_STATUS_BUSY = 0x01,
	MAD_STATUS_REDIRECT = 0x02,
	MAD_STATUS_BAD_VERSION = 0x04,
	MAD_STATUS_BAD_METHOD = 0x08,
	MAD_STATUS_BAD_ATTRIBUTE = 0x0c,
	MAD_STATUS_BAD_VALUE = 0x1c,
	SA_STATUS_NO_RESOURCES = 0x100,
	SA_STATUS_INVALID = 0x200,
	SA_STATUS_NO_RECORDS = 0x300,
	SA_STATUS_TOO_MANY_RECORDS = 0x400,
};

enum mad_attribute {
	ATTRIBUTE_CLASS_PORT_INFO = 0x01, /* in every class but the SMPs' */

	SMP_NODE_DESCRIPTION = 0x10,
	SMP_NODE_INFO = 0x11,
	SMP_SWITCH_INFO = 0x12,
	SMP_PORT_INFO = 0x15,	    /* modifier: the port */
	SMP_PKEY_TABLE = 0x16,	    /* a switch's port << 16 | block of 32 keys */
	SMP_SL_TO_VL = 0x17,	    /* on a switch: input port << 8 | exit port */
	SMP_VL_ARBITRATION = 0x18,  /* block << 16 | port; blocks 1 and 2 low, 3 and 4 high */
	SMP_LINEAR_TABLE = 0x19,    /* block of 64 LIDs */
	SMP_MULTICAST_TABLE = 0x1b, /* position of 16 ports << 28 | block of 32 MLIDs */
	SMP_SM_INFO = 0x20,
	SMP_LED_INFO = 0x31,
	SMP_CABLE_INFO = 0x32,	       /* the port */
	SMP_PORT_INFO_EXTENDED = 0x33, /* the port */
	SMP_VENDOR_PORT_INFO = 0xff90, /* the port */

	PMA_PORT_COUNTERS = 0x12,
	PMA_PORT_COUNTERS_EXTENDED = 0x1d,
	PMA_EXTENDED_SPEEDS_COUNTERS = 0x1f,

	DEVICE_IO_UNIT_INFO = 0x10,
	DEVICE_CONTROLLER_PROFILE = 0x11, /* the slot, from 1 */
	DEVICE_SERVICE_ENTRIES = 0x12,	  /* slot << 16 | last << 8 | first; at most four */

	SA_PATH_RECORD = 0x35,
	SA_MEMBER_RECORD = 0x38,
};

enum class_port_info {
	CLASS_INFO_BASE_VERSION = BITS(0, 8),
	CLASS_INFO_CLASS_VERSION = BITS(8, 8),
	CLASS_INFO_CAPABILITIES = BITS(16, 16),
	CLASS_INFO_CAPABILITIES2 = BITS(32, 27),
	CLASS_INFO_RESPONSE_TIME = BITS(59, 5),
};

/* Bits of SA_COMPONENTS: the fields of the request's record that must match. */
enum { SA_PATH_BY_DLID = 1 << 4, SA_PATH_BY_SLID = 1 << 5, SA_MEMBER_BY_MLID = 1 << 3 };

static inline bool mad_is_smp(const void *mad)
{
	uint64_t class = bits_get(mad, MAD_CLASS);

	return class == MAD_CLASS_SMP || class == MAD_CLASS_DIRECTED;
}

static inline unsigned mad_status_of(const void *mad)
{
	bool directed = bits_get(mad, MAD_CLASS) == MAD_CLASS_DIRECTED;

	return (unsigned)bits_get(mad, directed ? SMP_DIRECTED_STATUS : MAD_STATUS);
}
