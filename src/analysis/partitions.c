#include "fabscope/analysis/partitions.h"

#include <stdlib.h>

#include "fabscope/analysis/node_scope.h"

enum { MANAGEMENT_LANE = 15 };

enum standing { MEMBER_LIMITED, MEMBER_FULL };

static bool drops_all(const uint8_t *channels, const uint8_t *record)
{
	return (channels[bits_get(record, VFINFO_SL)] & MAP_ENTRY_MASK) == SC_DROP &&
	       (!bits_get(record, VFINFO_MULTICAST_SL_SPECIFIED) ||
		(channels[bits_get(record, VFINFO_MULTICAST_SL)] & MAP_ENTRY_MASK) == SC_DROP);
}

bool port_is_in_virtual_fabric(const struct fabric *fabric, port_id port, const uint8_t *record)
{
	struct bytes table = fabric_port_record(fabric, port, PORT_PKEYS);
	const uint8_t *channels = fabric_port_record(fabric, port, PORT_SL_TO_SC).data;

	if (!port_is_configured(fabric_port(fabric, port)) ||
	    (channels && drops_all(channels, record)))
		return false;
	for (size_t i = 0; i < table.size / 2; i++)
		if (!((pkey_at(table, i) ^ bits_get(record, VFINFO_PKEY)) & ~PKEY_FULL_MEMBER))
			return true;
	return false;
}

/* While the list is being made, a partition's place in it is its key. */
static void enrol(struct partition *by_key, uint8_t *standing, const struct fabric *fabric,
		  port_id port)
{
	struct bytes table = fabric_port_record(fabric, port, PORT_PKEYS);

	for (size_t i = 0; i < table.size / 2; i++) {
		uint16_t entry = pkey_at(table, i), key = entry & ~PKEY_FULL_MEMBER;
		struct partition *partition = &by_key[key];
		size_t count = partition->members.count;

		if (!key)
			continue;
		if (!count || partition->members.items[count - 1] != port) {
			LIST_ADD(&partition->members, port);
			standing[key] = MEMBER_LIMITED;
		}
		if (entry & PKEY_FULL_MEMBER && standing[key] != MEMBER_FULL) {
			partition->full_members++;
			standing[key] = MEMBER_FULL;
		}
	}
}

struct partitions partitions_of(const struct fabric *fabric)
{
	struct partition *by_key = xcalloc(PKEY_FULL_MEMBER, sizeof(*by_key));
	uint8_t *standing = xcalloc(PKEY_FULL_MEMBER, 1);
	struct partitions partitions = { 0 };
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++)
		FOR_EACH_PORT_OF(fabric_node(fabric, nodes[i]), id)
			if (fabric_end_port(fabric, id) == id &&
			    port_is_configured(fabric_port(fabric, id)))
				enrol(by_key, standing, fabric, id);
	for (unsigned key = 0; key < PKEY_FULL_MEMBER; key++) {
		by_key[key].pkey = (uint16_t)key;
		if (by_key[key].members.count)
			LIST_ADD(&partitions.all, by_key[key]);
	}
	free(standing);
	free(by_key);
	return partitions;
}

static int by_pkey(const void *key, const void *partition)
{
	return COMPARE(*(const uint16_t *)key, ((const struct partition *)partition)->pkey);
}

const struct partition *partitions_find(const struct partitions *partitions, uint16_t pkey)
{
	pkey &= ~PKEY_FULL_MEMBER;
	return partitions->all.count ? bsearch(&pkey, partitions->all.items, partitions->all.count,
					       sizeof(struct partition), by_pkey)
				     : NULL;
}

void partitions_free(struct partitions *partitions)
{
	for (size_t i = 0; i < partitions->all.count; i++)
		free(partitions->all.items[i].members.items);
	free(partitions->all.items);
}

port_id membership_port(const struct fabric *fabric, port_id id)
{
	port_id peer = fabric_port(fabric, id)->peer;

	if (fabric_end_port(fabric, id) == id)
		return id;
	return peer != NO_PORT && fabric_end_port(fabric, peer) == peer ? peer : NO_PORT;
}

struct port_tables {
	const uint8_t *channels, *lanes, *buffers;
};

static struct lane lane_of(const struct port_tables *tables, uint64_t level)
{
	unsigned channel = tables->channels[level] & MAP_ENTRY_MASK;

	return (struct lane){ (unsigned)level, channel, tables->lanes[channel] & MAP_ENTRY_MASK };
}

static bool has_buffers(const uint8_t *buffers, unsigned vl)
{
	return bits_get(buffers, opa_buffer_dedicated(vl)) ||
	       bits_get(buffers, opa_buffer_shared(vl));
}

static struct vf_seat seat_of(const struct port_tables *tables, const uint8_t *record)
{
	struct vf_seat seat = { .record = record,
				.has_multicast = bits_get(record, VFINFO_MULTICAST_SL_SPECIFIED),
				.base = lane_of(tables, bits_get(record, VFINFO_SL)),
				.multicast =
					lane_of(tables, bits_get(record, VFINFO_MULTICAST_SL)) };

	unsigned lane = seat.has_multicast ? seat.multicast.number : seat.base.number;

	seat.lacks_lane = seat.base.number == MANAGEMENT_LANE;
	if (tables->buffers) {
		seat.dedicated = bits_get(tables->buffers, opa_buffer_dedicated(lane));
		seat.shared = bits_get(tables->buffers, opa_buffer_shared(lane));
		seat.lacks_buffers =
			!seat.lacks_lane && !has_buffers(tables->buffers, seat.base.number);
	}
	return seat;
}

static void count_levels(struct vf_allocation *allocation)
{
	uint32_t seen = 0;

	for (size_t i = 0; i < allocation->seats.count; i++) {
		const struct vf_seat *seat = &allocation->seats.items[i];
		const struct lane *lanes[] = { &seat->base, &seat->multicast };
		uint32_t counted = 0;

		if (!(bits_get(seat->record, VFINFO_OPTIONS) & VF_OPTION_QOS))
			continue;
		for (size_t j = 0; j <= seat->has_multicast; j++) {
			if (seen >> lanes[j]->level & 1 || lanes[j]->number == MANAGEMENT_LANE)
				continue;
			seen |= 1U << lanes[j]->level;
			allocation->lanes[lanes[j]->number].levels++;
			allocation->lanes[lanes[j]->number].fabrics +=
				!(counted >> lanes[j]->number & 1);
			counted |= 1U << lanes[j]->number;
		}
	}
}

/* As opareport judges it: a lane is in use if the first channel that leads to it is. */
/* OPA_MAP_SIZE if no entry holds the value. */
static unsigned first_entry_for(const uint8_t *map, unsigned value)
{
	unsigned entry = 0;

	while (entry < OPA_MAP_SIZE && (map[entry] & MAP_ENTRY_MASK) != value)
		entry++;
	return entry;
}

/* As opareport judges it: a lane is in use if the first level of its first channel is. */
static uint32_t spare_lanes(const struct port_tables *tables, uint64_t used_levels)
{
	uint32_t spare = 0;

	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		unsigned level =
			first_entry_for(tables->channels, first_entry_for(tables->lanes, vl));

		if (vl != MANAGEMENT_LANE && has_buffers(tables->buffers, vl) &&
		    !(used_levels >> level & 1))
			spare |= 1U << vl;
	}
	return spare;
}

static void compare_with_neighbor(const struct fabric *fabric, port_id peer,
				  struct vf_allocation *allocation)
{
	allocation->expected_lanes = fabric_port_record(fabric, peer, PORT_SC_TO_VL_NEIGHBOR).data;
	for (unsigned sc = 0; allocation->expected_lanes && sc < OPA_MAP_SIZE; sc++)
		if ((allocation->own_lanes[sc] ^ allocation->expected_lanes[sc]) & MAP_ENTRY_MASK)
			allocation->mismatched_channels |= 1U << sc;
}

void vf_allocation_of(const struct fabric *fabric, port_id id, struct vf_allocation *allocation)
{
	const struct port *port = fabric_port(fabric, id);
	struct bytes records = fabric_record(fabric, FABRIC_VIRTUAL_FABRICS);
	struct port_tables tables = {
		fabric_port_record(fabric, id, PORT_SL_TO_SC).data,
		fabric_port_record(fabric, id, PORT_SC_TO_VL_SEND).data,
		port->number ? fabric_port_record(fabric, id, PORT_BUFFER_CONTROL).data : NULL,
	};
	uint32_t used_levels = 0;

	*allocation =
		(struct vf_allocation){ .has_buffers = tables.buffers, .own_lanes = tables.lanes };
	if (!tables.channels || !tables.lanes)
		return;
	for (size_t at = 0; at + VFINFO_SIZE <= records.size; at += VFINFO_SIZE) {
		struct vf_seat seat = seat_of(&tables, (const uint8_t *)records.data + at);

		used_levels |= 1U << seat.base.level;
		used_levels |= seat.has_multicast ? 1U << seat.multicast.level : 0;
		if (port_is_in_virtual_fabric(fabric, id, seat.record))
			LIST_ADD(&allocation->seats, seat);
	}
	if (tables.buffers)
		allocation->spare_lanes = spare_lanes(&tables, used_levels);
	count_levels(allocation);
	if (port->peer != NO_PORT)
		compare_with_neighbor(fabric, port->peer, allocation);
}
