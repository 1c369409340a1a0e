/* Reading a port's P_Key and QoS records. Any thread. */
#pragma once

#include "fabscope/model/opa.h"
#include "fabscope/model/tables.h"

enum {
	PKEY_FULL_MEMBER = 0x8000,
	MAP_ENTRY_MASK = 0x1f, /* the bits that count in an SL, SC or VL entry */
	SC_DROP = 15,
	SC_UNMAPPED = 0xe0 | SC_DROP, /* fills PORT_SC_TO_SC for an exit port that has no map */
};

/* Of a PORT_PKEYS record; 0 past its end. */
static inline uint16_t pkey_at(struct bytes table, size_t index)
{
	return index < table.size / 2
		       ? (uint16_t)bits_get((const uint8_t *)table.data + index * 2, BYTES(0, 2))
		       : 0;
}

/* The entries up to the last that names a partition. */
size_t pkeys_in_use(struct bytes table);

/* How many entries of a section of weights count, on the port with this Omni-Path PortInfo. */
unsigned opa_arbitration_entries(const void *info, unsigned section);

/* Goes through an entry port's SC-to-SC maps, each different one once. */
struct exit_maps {
	struct bytes record;
	struct port_mask done;
	unsigned next;
};

struct exit_group {
	const uint8_t *map;
	char ports[PORT_NUMBER_LIMIT * 4]; /* the exit ports that have it: "1,3,5-7" */
};

struct exit_maps exit_maps_of(const struct fabric *fabric, port_id entry);
bool exit_maps_next(struct exit_maps *maps, struct exit_group *group);
