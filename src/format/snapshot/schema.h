/*
 * The snapshot format as one table, which both the reader and the writer walk.
 *
 * The table ties elements to the members of a draft. The reader fills the draft and stores each
 * item in the model as its element closes; the writer fills it from the model, item by item.
 */
#pragma once

#include "fabscope/model/io_unit.h"
#include "fabscope/model/qos.h"
#include "fabscope/model/sa_records.h"
#include "fabscope/model/store.h"

enum {
	CABLE_IDENTITY_SIZE = 128,
	CONGESTION_TABLE_SIZE = 255 * 128,
	PKEY_LIMIT = UINT16_MAX,
	ARBITRATION_ENTRY_LIMIT = OPA_ARBITRATION_SECTION_SIZE / 2,
	REQUIRED_AMONG = 8,
};

/* What needs more than the table says: it repeats, may be absent, or has a form of its own. */
enum part {
	PART_NONE,
	PART_SNAPSHOT,
	PART_MANAGER,
	PART_MANAGER_PORT,
	PART_LINK,
	PART_GROUP,
	PART_MEMBER,
	PART_VIRTUAL_FABRICS,
	PART_VIRTUAL_FABRIC,
	PART_ADDED_NODES,
	PART_ADDED_MANAGERS,
	PART_ADDED_LINKS,
	PART_LAST_PEERS,
	PART_LOCAL_PORT,
	PART_DATA,
	PART_FABRIC_RECORD,
	PART_PREFIX,

	PART_NODE, /* the rest are forgotten at each node, */
	PART_IO_UNIT,
	PART_CONTROLLER,
	PART_SERVICE,
	PART_SWITCH_INFO,
	PART_SWITCH_DATA,
	PART_MULTICAST,
	PART_LINEAR_ENTRY,
	PART_MULTICAST_ENTRY,
	PART_GROUP_ENTRY,
	PART_GROUP_FORWARDING_ENTRY,
	PART_TABLES,
	PART_BLOCKS_READ,
	PART_NODE_RECORD,

	PART_PORT, /* and these at each port */
	PART_SL_TO_SC,
	PART_SC_TO_SL,
	PART_SC_TO_SC,
	PART_EXIT_PORTS,
	PART_EXIT_SC,
	PART_SC_TO_VL_RECEIVE,
	PART_SC_TO_VL_SEND,
	PART_SC_TO_VL_NEIGHBOR,
	PART_BUFFER_CONTROL,
	PART_ARBITRATION,
	PART_WEIGHT,
	PART_PKEYS,
	PART_PKEY,
	PART_COUNTERS,
	PART_CABLE,
	PART_CONGESTION_TABLE,
	PART_CONGESTION_SEGMENT,
	PART_DOWN_LOG,
	PART_CORE,
	PART_PORT_RECORD,
	PART_COUNT
};

#define PART_BIT(part) (UINT64_C(1) << (part))

struct port_reference {
	uint64_t node_guid;
	uint32_t added_node; /* from 1, among the added nodes; 0 for one under <Nodes> */
	uint8_t number;
};

struct node_draft {
	struct node node;
	uint8_t switch_info[OPA_SWITCH_INFO_SIZE];
	uint8_t congestion[OPA_CONGESTION_INFO_SIZE];
	struct io_unit io_unit;
	uint32_t switch_lid;
	uint32_t linear_size, multicast_size, group_forwarding_size, group_size;
	uint32_t tables; /* a bit for each enum table_kind that the switch has */
};

struct port_draft {
	uint8_t info[OPA_PORT_INFO_SIZE];
	uint8_t number;
	uint16_t congestion_limit;
	uint32_t end_lid;
	uint64_t guid;
	struct port core;
	struct reading reading;
	uint8_t down_log[OPA_DOWN_LOG_SIZE];
};

struct manager_draft {
	struct manager manager;
	struct port_reference port;
	uint64_t port_guid;
	uint32_t lid;
};

struct draft {
	uint64_t parts; /* the PART_BITs that are there */
	uint32_t has, cut_short;
	uint64_t subnet_prefix;
	struct node_draft node;
	struct io_controller controller;
	struct io_service service;
	struct port_draft port;
	struct manager_draft manager;
	struct port_reference from, to;
	uint8_t member[MCMEMBER_SIZE];
	uint32_t mlid;
	uint8_t virtual_fabric[VFINFO_SIZE];

	/* These belong to a port, and mean something only if their part is there. */
	uint8_t sl_to_sc[OPA_MAP_SIZE], sc_to_sl[OPA_MAP_SIZE], exit_map[OPA_MAP_SIZE];
	uint8_t vl_receive[OPA_MAP_SIZE], vl_send[OPA_MAP_SIZE], vl_neighbor[OPA_MAP_SIZE];
	uint8_t buffer_control[OPA_BUFFER_CONTROL_SIZE];
	uint8_t arbitration[OPA_ARBITRATION_SIZE];
	uint8_t cable[CABLE_IDENTITY_SIZE];
	uint8_t congestion_table[CONGESTION_TABLE_SIZE];
};

enum form {
	FORM_GROUP,
	FORM_DECIMAL,
	FORM_HEX,
	FORM_MTU, /* a code, written as bytes */
	FORM_TEXT,
	FORM_BYTES, /* hex digits with no 0x */
	FORM_GID,
	FORM_CHOICE, /* one of `words` */
	FORM_SET,    /* the `words` of its bits */
	FORM_COUNTER,
	FORM_QUALITY,
	FORM_REMARK, /* the word for a value that another element holds: not read */
	FORM_OWN,    /* its part's code does it all */
};

enum element_flag {
	OMIT_ZERO = 1 << 0, /* a group: if all within it is left out */
	REQUIRED = 1 << 1,  /* by our reader; only among a group's first REQUIRED_AMONG children */
	/* Of Omni-Path's, on InfiniBand: */
	STAND_IN = 1 << 2, /* written for opareport to read, and skipped by us */
	OPA_ONLY = 1 << 3, /* neither written nor read */
	ADDED = 1 << 4,	   /* a counter that opareport lacks */
};

/* A row that stands for several elements, told apart by an attribute. */
struct series {
	const char *attribute;
	unsigned count;
	unsigned stride; /* bits */
	unsigned digits; /* of the attribute, which is in hex if this is 0 */
};

struct words {
	const char *const *items;
	size_t count;
};

struct element {
	const char *name;
	uint8_t form;	 /* enum form */
	uint8_t part;	 /* enum part */
	uint8_t flags;	 /* enum element_flag */
	uint8_t digits;	 /* the least that are written */
	uint8_t section; /* of the arbitration table, for weights */
	uint8_t fill;	 /* of a group's member, when the group opens */
	/* A member of the draft: a native integer, unless `place` names bits in it. */
	uint32_t offset, size;
	unsigned place;
	unsigned data; /* the enum data that it holds, if it can be skipped */
	unsigned gate; /* the place of a bit in the member that says whether the element is there */
	const struct series *series;
	const struct words *words;
	const struct element *children; /* ended by a NULL name */
};

extern const struct element snapshot_root;
extern const struct element port_elements[];

/* `shift` moves the place by so many bits, for an element of a series. */
static inline uint64_t element_get(const struct element *element, const struct draft *draft,
				   unsigned shift)
{
	const void *member = (const char *)draft + element->offset;

	if (element->place)
		return bits_get((const uint8_t *)member + shift / 8,
				element->place + BITS(shift % 8, 0));
	switch (element->size) {
	case sizeof(uint8_t):
		return *(const uint8_t *)member;
	case sizeof(uint16_t):
		return *(const uint16_t *)member;
	case sizeof(uint32_t):
		return *(const uint32_t *)member;
	default:
		return *(const uint64_t *)member;
	}
}

static inline void element_set(const struct element *element, struct draft *draft, unsigned shift,
			       uint64_t value)
{
	void *member = (char *)draft + element->offset;

	if (element->place)
		bits_set((uint8_t *)member + shift / 8, element->place + BITS(shift % 8, 0), value);
	else if (element->size == sizeof(uint8_t))
		*(uint8_t *)member = (uint8_t)value;
	else if (element->size == sizeof(uint16_t))
		*(uint16_t *)member = (uint16_t)value;
	else if (element->size == sizeof(uint32_t))
		*(uint32_t *)member = (uint32_t)value;
	else
		*(uint64_t *)member = value;
}

static inline uint64_t element_max(const struct element *element)
{
	return bits_max(element->place ? bits_width(element->place) : element->size * 8);
}

static inline enum counter element_counter(const struct element *element)
{
	return (element->offset - offsetof(struct draft, port.reading.values)) / sizeof(uint64_t);
}

/* Where an Omni-Path counter stops, which is also the most that opareport reads. */
uint64_t counter_ceiling(enum counter counter);
/* The table that an entry belongs to. */
enum table_kind table_of_part(enum part part);
/* The tables that a <SwitchData> stands for, unless <Tables> says otherwise. */
unsigned usual_tables(enum dialect dialect, const struct node_draft *draft);

/* The enum data that a snapshot of opareport's holds, whatever its root's attributes say. */
#define DATA_OF_ANY_SNAPSHOT                                                                       \
	(DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS | DATA_CABLE_INFO | DATA_IO_UNITS |            \
	 DATA_GROUPS | DATA_VIRTUAL_FABRICS | DATA_DOWN_LOG)

/* The root's attributes that say what more it holds. Ended by a NULL name. */
struct root_flag {
	const char *name;
	unsigned data;
};

extern const struct root_flag root_flags[];

/* A record of the model that is saved whole, as <Record name="...">. */
struct saved_record {
	const char *name;
	unsigned kind; /* enum port_record, node_record or fabric_record */
	/* By dialect: its size or that of its items; 0 where other elements hold it. */
	uint16_t sizes[2];
	bool is_array, is_text;
	unsigned data; /* enum data, if it can be skipped */
};

enum {
	SAVED_RECORD_LIMIT = 24,   /* rows of one table */
	SAVED_RECORD_CHUNK = 1024, /* bytes in one element: a longer record takes several */
	SAVED_RECORD_SIZE_LIMIT = 32 << 20,
};

/* Each is ended by a NULL name. */
extern const struct saved_record saved_port_records[], saved_node_records[], saved_fabric_records[];

/* A record of a port that has elements of its own, and a member of the draft. */
struct drafted_record {
	enum part part;
	enum port_record kind;
	uint32_t offset, size;
};

/* Ended by PART_NONE. */
extern const struct drafted_record drafted_records[];
