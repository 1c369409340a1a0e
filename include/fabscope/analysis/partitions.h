/* Partitions and virtual fabrics: who is in them, and on which lanes they travel. Any thread. */
#pragma once

#include "fabscope/base/alloc.h"
#include "fabscope/model/qos.h"
#include "fabscope/model/sa_records.h"

enum { VF_OPTION_QOS = 2 }; /* in VFINFO_OPTIONS */

/* Whether the end port is up, has the VFInfoRecord's P_Key, and a channel for its level. */
bool port_is_in_virtual_fabric(const struct fabric *fabric, port_id port, const uint8_t *record);

/* `pkey` lacks the membership bit. */
struct partition {
	uint16_t pkey;
	LIST(port_id) members; /* end ports that are up, by GUID */
	size_t full_members;
};

struct partitions {
	LIST(struct partition) all; /* by key */
};

/* Every partition that an end port's table names. */
struct partitions partitions_of(const struct fabric *fabric);
/* NULL if it has no member. */
const struct partition *partitions_find(const struct partitions *partitions, uint16_t pkey);
void partitions_free(struct partitions *partitions);

/* The end port whose tables rule this port: itself, or the host behind a switch. Or NO_PORT. */
port_id membership_port(const struct fabric *fabric, port_id id);

/* The way of one service level through an Omni-Path end port. */
struct lane {
	unsigned level, channel, number;
};

struct vf_seat {
	const uint8_t *record; /* the VFInfoRecord */
	bool has_multicast;
	struct lane base, multicast;
	unsigned dedicated,
		shared; /* buffer space of the multicast lane, or else of the base lane */
	bool lacks_lane, lacks_buffers; /* for its base level */
};

/* Free seats.items. The masks have a bit for each VL or SC. */
struct vf_allocation {
	LIST(struct vf_seat) seats; /* the virtual fabrics that the port is in */
	bool has_buffers;
	struct {
		unsigned levels, fabrics; /* more than one level on a lane is a contracted link */
	} lanes[OPA_VL_COUNT];
	uint32_t spare_lanes;			   /* have buffers, and no virtual fabric */
	uint32_t mismatched_channels;		   /* that the neighbour expects on another lane */
	const uint8_t *own_lanes, *expected_lanes; /* by SC */
};

/* Empty if the end port lacks its tables. */
void vf_allocation_of(const struct fabric *fabric, port_id id, struct vf_allocation *allocation);
