#include "fabscope/analysis/lanes.h"

#include <string.h>

#include "fabscope/model/opa.h"
#include "fabscope/model/sa_records.h"

enum { IB_MAP_SIZE = 8 /* half a byte a service level */ };

size_t lanes_levels(const struct fabric *fabric, uint8_t levels[LEVEL_LIMIT])
{
	struct bytes records = fabric_record(fabric, FABRIC_VIRTUAL_FABRICS);
	uint32_t used = 0;
	size_t count = 0;

	for (size_t at = 0; (fabric->has & DATA_QOS) && at < records.size; at += VFINFO_SIZE) {
		const uint8_t *record = (const uint8_t *)records.data + at;

		used |= 1U << bits_get(record, VFINFO_SL);
		if (bits_get(record, VFINFO_RESPONSE_SL_SPECIFIED))
			used |= 1U << bits_get(record, VFINFO_RESPONSE_SL);
	}
	for (unsigned level = 0; level < LEVEL_LIMIT; level++)
		if (used ? used >> level & 1 : !level)
			levels[count++] = level;
	return count;
}

static uint8_t opa_map(const struct fabric *fabric, port_id port, enum port_record kind, size_t at,
		       uint8_t fallback)
{
	struct bytes map = fabric_port_record(fabric, port, kind);

	return map.data && at < map.size ? ((const uint8_t *)map.data)[at] % OPA_VL_COUNT
					 : fallback;
}

/* The map that an exit port has for one entry port. */
static struct bytes ib_map(const struct fabric *fabric, port_id out, unsigned in_number)
{
	struct bytes maps = fabric_port_record(fabric, out, PORT_SL_TO_VL);
	size_t at = (size_t)in_number * IB_MAP_SIZE;

	if (at + IB_MAP_SIZE > maps.size)
		return (struct bytes){ 0 };
	return (struct bytes){ (const uint8_t *)maps.data + at, IB_MAP_SIZE };
}

static struct lane ib_lane(struct bytes map, struct lane lane)
{
	if (map.data)
		lane.vl = bits_get(map.data, BITS(lane.channel % 16 * 4, 4));
	return lane;
}

struct lane lane_first(const struct fabric *fabric, port_id from, unsigned level)
{
	struct lane lane = { .channel = level };

	if (fabric->dialect == DIALECT_IB)
		return fabric_port(fabric, from)->number ? ib_lane(ib_map(fabric, from, 0), lane)
							 : lane;
	lane.channel = opa_map(fabric, from, PORT_SL_TO_SC, level, level);
	lane.vl = opa_map(fabric, from, PORT_SC_TO_VL_SEND, lane.channel, 0);
	return lane;
}

struct lane lane_next(const struct fabric *fabric, struct lane lane, port_id in, port_id out)
{
	unsigned exit = fabric_port(fabric, out)->number;

	if (!exit)
		return lane;
	if (fabric->dialect == DIALECT_IB)
		return ib_lane(ib_map(fabric, out, fabric_port(fabric, in)->number), lane);
	lane.channel = opa_map(fabric, in, PORT_SC_TO_SC, (exit - 1) * OPA_MAP_SIZE + lane.channel,
			       lane.channel);
	/* By the entry port's map, as opareport has it; the manager gives both ports the same. */
	lane.vl = opa_map(fabric, in, PORT_SC_TO_VL_SEND, lane.channel, lane.vl);
	return lane;
}

/* Adds the channels that the switch can turn `channel` into. */
static bool switch_drops(const struct fabric *fabric, const struct node *node, unsigned channel,
			 uint32_t *channels)
{
	FOR_EACH_PORT_OF(node, in) {
		FOR_EACH_PORT_OF(node, out) {
			struct lane lane;

			/* The maps of a port that is down are often all VL 15. */
			if (fabric_port(fabric, out)->peer == NO_PORT ||
			    (in != node->first_port && fabric_port(fabric, in)->peer == NO_PORT))
				continue;
			lane = lane_next(fabric, (struct lane){ .channel = channel }, in, out);
			if (lane.vl == LANE_DROPS)
				return true;
			*channels |= 1U << lane.channel;
		}
	}
	return false;
}

bool lanes_may_drop(const struct fabric *fabric, const uint8_t *levels, size_t count)
{
	uint32_t channels = 0, tried = 0;

	FOR_EACH_PORT(fabric, id) {
		for (size_t i = 0; fabric_port(fabric, id)->lid && i < count; i++) {
			struct lane lane = lane_first(fabric, id, levels[i]);

			if (lane.vl == LANE_DROPS)
				return true;
			channels |= 1U << lane.channel;
		}
	}
	while (channels & ~tried) {
		unsigned channel = __builtin_ctz(channels & ~tried);

		tried |= 1U << channel;
		FOR_EACH_NODE(fabric, id)
			if (fabric_node(fabric, id)->type == NODE_SWITCH &&
			    switch_drops(fabric, fabric_node(fabric, id), channel, &channels))
				return true;
	}
	return false;
}

static bool same_bytes(struct bytes a, struct bytes b)
{
	return a.size == b.size && (a.data == b.data || !a.size || !memcmp(a.data, b.data, a.size));
}

static bool same_record(const struct fabric *fabric, port_id a, port_id b, enum port_record kind)
{
	return same_bytes(fabric_port_record(fabric, a, kind), fabric_port_record(fabric, b, kind));
}

static bool entries_alike(const struct fabric *fabric, port_id a, port_id b)
{
	const struct node *node = fabric_node_of(fabric, a);

	if (fabric->dialect == DIALECT_OPA)
		return same_record(fabric, a, b, PORT_SC_TO_SC) &&
		       same_record(fabric, a, b, PORT_SC_TO_VL_SEND);
	FOR_EACH_PORT_OF(node, out)
		if (!same_bytes(ib_map(fabric, out, fabric_port(fabric, a)->number),
				ib_map(fabric, out, fabric_port(fabric, b)->number)))
			return false;
	return true;
}

bool lanes_alike(const struct fabric *fabric, port_id a, port_id b)
{
	port_id a_entry = fabric_port(fabric, a)->peer, b_entry = fabric_port(fabric, b)->peer;

	return a_entry != NO_PORT && b_entry != NO_PORT &&
	       same_record(fabric, a, b, PORT_SL_TO_VL) &&
	       same_record(fabric, a, b, PORT_SL_TO_SC) &&
	       same_record(fabric, a, b, PORT_SC_TO_VL_SEND) &&
	       entries_alike(fabric, a_entry, b_entry);
}
