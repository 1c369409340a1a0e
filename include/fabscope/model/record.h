/*
 * What hangs on a port, a node or the fabric beside the common core. Wire attributes are kept as
 * their raw bytes in the fabric's dialect, and are always whole: ib.h and opa.h say what is where.
 */
#pragma once

enum port_record {
	PORT_INFO,	     /* PortInfo. A live port's M_Key is zeroed before it is stored */
	PORT_VENDOR_INFO,    /* Mellanox ExtendedPortInfo */
	PORT_CABLE_IDENTITY, /* the module's memory from address 128 */
	PORT_CABLE_MONITORS, /* the module's memory from address 0 */
	PORT_BEACON,	     /* LedInfo */
	PORT_DOWN_LOG,	     /* the SA's link-down log */
	PORT_PKEYS,	     /* big-endian keys */
	PORT_SL_TO_VL,	     /* InfiniBand; on a switch, one table per input port */
	PORT_SL_TO_SC,
	PORT_SC_TO_SL,
	PORT_SC_TO_SC,
	PORT_SC_TO_VL_SEND,
	PORT_SC_TO_VL_NEIGHBOR,
	PORT_SC_TO_VL_RECEIVE,
	PORT_VL_ARBITRATION,
	PORT_BUFFER_CONTROL,
	PORT_CONGESTION_TABLE, /* Omni-Path: the index limit in 2 bytes, then any entries */
	/* Text */
	PORT_CAGE_LABEL, /* as printed on the switch: 1/1/2 */
	PORT_DETAILS,	 /* this and the rest come from a plan; a cable's are on both its ends */
	PORT_MANAGER_DETAILS,
	PORT_LINK_DETAILS,
	PORT_CABLE_LABEL,
	PORT_CABLE_LENGTH,
	PORT_CABLE_DETAILS,
	/* See analysis/marks.h */
	PORT_PLAN_MARK,
	PORT_CHANGE_MARK,
	PORT_RECORD_COUNT
};

enum node_record {
	NODE_SWITCH_INFO,
	NODE_CONGESTION_INFO,
	NODE_IO_UNIT, /* these three: see io_unit.h */
	NODE_IO_CONTROLLERS,
	NODE_IO_SERVICES,
	/* Text */
	NODE_ALIAS,	  /* from a node name map */
	NODE_DETAILS,	  /* from a plan */
	NODE_CHANGE_MARK, /* not text: see analysis/marks.h */
	NODE_RECORD_COUNT
};

/* Each is an array. */
enum fabric_record {
	FABRIC_MANAGERS,	/* struct manager */
	FABRIC_GROUP_MEMBERS,	/* MCMemberRecords; port GID 0 if no member is known */
	FABRIC_VIRTUAL_FABRICS, /* VFInfoRecords */
	FABRIC_QUARANTINED,	/* QuarantinedNodeRecords */
	FABRIC_PATHS,		/* the PathRecords that were asked for */
	FABRIC_PLAN_SUMMARY,	/* these three: see analysis/marks.h */
	FABRIC_CHANGE_SUMMARY,
	FABRIC_EARLIER_ERRORS,
	FABRIC_RECORD_COUNT
};

/* Kinds of data beyond nodes and links: what a report needs, a source fetches and a fabric has. */
enum data {
	DATA_PORT_INFO = 1 << 0, /* of both ends of every link, with SwitchInfo */
	DATA_LIDS = 1 << 1,
	DATA_MANAGERS = 1 << 2,
	DATA_COUNTERS = 1 << 3,
	DATA_LINEAR = 1 << 4, /* whole unicast tables */
	DATA_MULTICAST = 1 << 5,
	DATA_PORT_GROUPS = 1 << 6,
	DATA_QOS = 1 << 7, /* P_Key, SL, SC and VL tables */
	DATA_BUFFER_CONTROL = 1 << 8,
	DATA_CABLE_INFO = 1 << 9,
	DATA_IO_UNITS = 1 << 10,
	DATA_GROUPS = 1 << 11,
	DATA_VIRTUAL_FABRICS = 1 << 12,
	DATA_QUARANTINE = 1 << 13,
	DATA_DOWN_LOG = 1 << 14,
	DATA_DOWN_PORTS = 1 << 15,   /* details and counters of ports without a link, as -A */
	DATA_PATH_RECORDS = 1 << 16, /* the SA's, for the paths that are asked for */
	DATA_ROUTES = DATA_LINEAR | DATA_MULTICAST | DATA_PORT_GROUPS,
	DATA_ALL = (1 << 17) - 1,
	DATA_LINKS = 1 << 17, /* only as cut short: a file lists a part of the fabric */
};
