/* The performance agent of a simulated Omni-Path node. */
#include <string.h>

#include "agents.h"

enum {
	ROOM = MAD_SIZE_LIMIT - OPA_PMA_PAYLOAD,
	CLASS_INFO_SIZE = 80,
	ADAPTER_VLS = 0x80ff,
};

/* What a VL's record holds, in order. All traffic is on VL 0. */
static const enum counter vl_counters[] = {
	COUNTER_XMIT_DATA,
	COUNTER_RCV_DATA,
	COUNTER_XMIT_PACKETS,
	COUNTER_RCV_PACKETS,
	COUNTER_XMIT_WAIT,
	COUNTER_CONGESTION_DISCARDS,
	COUNTER_RCV_FECN,
	COUNTER_RCV_BECN,
	COUNTER_XMIT_TIME_CONGESTED,
	COUNTER_XMIT_WASTED_BANDWIDTH,
	COUNTER_XMIT_WAIT_DATA,
	COUNTER_RCV_BUBBLE,
	COUNTER_MARK_FECN,
	COUNTER_XMIT_DISCARDS,
};

static const struct shape {
	unsigned size, vl_size, first_vl_counter;
} shapes[OPA_VIEW_COUNT] = {
	[OPA_IN_STATUS] = { OPA_STATUS_SIZE, OPA_STATUS_VL_SIZE, 0 },
	[OPA_IN_DATA] = { OPA_DATA_SIZE, OPA_DATA_VL_SIZE, 0 },
	[OPA_IN_ERRORS] = { OPA_ERRORS_SIZE, OPA_ERRORS_VL_SIZE, COUNT_OF(vl_counters) - 1 },
};

struct query {
	struct sim *sim;
	const struct node *node;
	port_id arrival;
	unsigned count; /* the modifier's */
	uint32_t vls;
	uint8_t *payload;
	size_t used;
};

static size_t record_size(const struct query *query, enum opa_counter_view view)
{
	return shapes[view].size + (size_t)__builtin_popcount(query->vls) * shapes[view].vl_size;
}

static uint64_t error_sum(const struct query *query, uint64_t values[COUNTER_COUNT])
{
	uint64_t integrity = bits_get(query->payload, OPA_COUNTERS_INTEGRITY_RESOLUTION);
	uint64_t recovery = bits_get(query->payload, OPA_COUNTERS_RECOVERY_RESOLUTION);

	values[COUNTER_LOCAL_INTEGRITY] >>= integrity ? integrity + 8 : 0;
	values[COUNTER_LINK_RECOVERIES] >>= recovery ? recovery + 2 : 0;
	return opa_error_sum(values);
}

static void add_record(struct query *query, enum opa_counter_view view, port_id port)
{
	const struct shape *shape = &shapes[view];
	uint8_t *record = query->payload + query->used;
	uint64_t values[COUNTER_COUNT];

	memset(record, 0, record_size(query, view));
	query->used += record_size(query, view);
	sim_read_counters(query->sim, port, values);
	bits_set(record, OPA_STATUS_PORT, fabric_port(query->sim->truth.fabric, port)->number);
	for (unsigned i = 0; i < OPA_COUNTER_COUNT; i++) {
		unsigned place = opa_counters[i].places[view];

		if (place)
			bits_set(record, place,
				 MIN(values[opa_counters[i].counter], bits_max(bits_width(place))));
	}
	for (unsigned i = 0; query->vls & 1 && i < shape->vl_size / 8; i++)
		bits_set(record, BYTES(shape->size + 8 * i, 8),
			 values[vl_counters[shape->first_vl_counter + i]]);
	if (view == OPA_IN_STATUS) {
		bits_set(record, OPA_STATUS_VL_MASK, query->vls);
		bits_set(record, OPA_STATUS_QUALITY, sim_opa_quality(query->sim, port));
	} else if (view == OPA_IN_DATA) {
		bits_set(record, OPA_DATA_QUALITY, sim_opa_quality(query->sim, port));
		bits_set(record, OPA_DATA_ERROR_SUM, error_sum(query, values));
	}
}

/* An adapter knows only the port by which it was asked. */
static port_id port_numbered(const struct query *query, unsigned number)
{
	port_id port = node_port(query->node, number);

	return query->node->type == NODE_SWITCH || port == query->arrival ? port : NO_PORT;
}

static bool takes_vls(const struct query *query)
{
	return query->node->type == NODE_SWITCH || !(query->vls & ~ADAPTER_VLS);
}

static unsigned get_status(struct query *query)
{
	unsigned number = (unsigned)bits_get(query->payload, OPA_STATUS_PORT);
	bool own = !number && query->node->type != NODE_SWITCH;
	port_id port = own ? query->arrival : port_numbered(query, number);

	query->vls = (uint32_t)bits_get(query->payload, OPA_STATUS_VL_MASK);
	if (record_size(query, OPA_IN_STATUS) > ROOM)
		return OPA_PMA_REPLY_TOO_LARGE;
	if (query->count != 1 || port == NO_PORT || !takes_vls(query))
		return MAD_STATUS_BAD_VALUE;
	add_record(query, OPA_IN_STATUS, port);
	return 0;
}

/* Returns how many ports the request's mask selects, or 0 if one of them is not there. */
static unsigned selected_ports(const struct query *query, port_id ports[UINT8_MAX + 1])
{
	struct port_mask mask = opa_port_mask_get(query->payload);
	unsigned count = 0;

	for (unsigned word = 0; word < COUNT_OF(mask.words); word++) {
		for (uint64_t bits = mask.words[word]; bits; bits &= bits - 1) {
			ports[count] = port_numbered(query, 64 * word + __builtin_ctzll(bits));
			if (ports[count++] == NO_PORT)
				return 0;
		}
	}
	return count;
}

static unsigned get_counters(struct query *query, enum opa_counter_view view)
{
	port_id ports[UINT8_MAX + 1];
	unsigned count = selected_ports(query, ports);

	query->vls = (uint32_t)bits_get(query->payload, OPA_COUNTERS_VL_MASK);
	query->used = OPA_COUNTERS_HEADER;
	if (!count || !takes_vls(query) ||
	    (count > 1 && sim_node_at(query->sim, query->arrival)->quirks & QUIRK_NO_BATCHES))
		return MAD_STATUS_BAD_VALUE;
	if (count != query->count)
		return OPA_PMA_WRONG_COUNT;
	if (OPA_COUNTERS_HEADER + count * record_size(query, view) > ROOM)
		return OPA_PMA_REPLY_TOO_LARGE;
	for (unsigned i = 0; i < count; i++)
		add_record(query, view, ports[i]);
	return 0;
}

static unsigned clear_counters(struct query *query)
{
	uint32_t mask = (uint32_t)bits_get(query->payload, OPA_CLEAR_COUNTERS);
	port_id ports[UINT8_MAX + 1];
	unsigned count = selected_ports(query, ports);

	query->used = OPA_COUNTERS_HEADER;
	if (!count || query->count != 1)
		return MAD_STATUS_BAD_VALUE;
	for (unsigned i = 0; i < count; i++)
		sim_clear_counters(query->sim, ports[i], opa_cleared_counters(mask));
	return 0;
}

static unsigned get_class_info(struct query *query)
{
	query->used = CLASS_INFO_SIZE;
	memset(query->payload, 0, CLASS_INFO_SIZE);
	sim_class_port_info(query->payload, query->payload - OPA_PMA_PAYLOAD, 0);
	return 0;
}

static unsigned serve(struct query *query, unsigned attribute, bool is_set)
{
	if (sim_node_at(query->sim, query->arrival)->quirks & QUIRK_NO_COUNTERS ||
	    is_set != (attribute == OPA_PMA_CLEAR))
		return MAD_STATUS_BAD_ATTRIBUTE;
	switch (attribute) {
	case ATTRIBUTE_CLASS_PORT_INFO:
		return get_class_info(query);
	case OPA_PMA_PORT_STATUS:
		return get_status(query);
	case OPA_PMA_CLEAR:
		return clear_counters(query);
	case OPA_PMA_DATA_COUNTERS:
		return get_counters(query, OPA_IN_DATA);
	case OPA_PMA_ERROR_COUNTERS:
		return get_counters(query, OPA_IN_ERRORS);
	default:
		return MAD_STATUS_BAD_ATTRIBUTE;
	}
}

unsigned sim_opa_answer_pma(struct sim *sim, const struct sim_request *request,
			    struct sim_reply *reply)
{
	struct query query = {
		.sim = sim,
		.node = fabric_node_of(sim->truth.fabric, request->arrival),
		.arrival = request->arrival,
		.count = (unsigned)bits_get(request->mad, MAD_MODIFIER) >> OPA_COUNT_SHIFT,
		.payload = reply->mad + OPA_PMA_PAYLOAD,
	};
	unsigned status = serve(&query, (unsigned)bits_get(request->mad, MAD_ATTRIBUTE),
				bits_get(request->mad, MAD_METHOD) == MAD_SET);

	sim_reply_resize(reply, OPA_PMA_PAYLOAD + query.used);
	return status;
}
