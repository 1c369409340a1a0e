/* The performance agent of a simulated InfiniBand node. */
#include <string.h>

#include "agents.h"
#include "fabscope/model/ib.h"

enum { ALL_PORTS = 0xff };

static uint32_t capabilities_of(unsigned quirks, bool is_switch)
{
	uint32_t has = is_switch ? IB_COUNTS_ALL_PORTS : 0;

	if (!(quirks & QUIRK_NO_EXTENDED_COUNTERS))
		has |= quirks & QUIRK_NO_CAST_COUNTERS ? IB_COUNTS_EXTENDED_DATA
						       : IB_COUNTS_EXTENDED;
	if (!(quirks & (QUIRK_NO_EXTENDED_COUNTERS | QUIRK_NO_EXTENDED_ERRORS)))
		has |= IB_COUNTS_EXTENDED_ERRORS;
	if (!(quirks & QUIRK_NO_FEC_COUNTERS))
		has |= IB_COUNTS_RS_FEC;
	if (!(quirks & QUIRK_NO_XMIT_WAIT))
		has |= IB_COUNTS_XMIT_WAIT;
	if (!(quirks & QUIRK_NO_QP1_DROPPED))
		has |= IB_COUNTS_QP1_DROPS;
	return has;
}

unsigned sim_ib_fec_mode(const struct port *port)
{
	if (port->rate.speed >= SPEED_HDR)
		return IB_FEC_RS_544;
	return port->rate.speed == SPEED_EDR ? IB_FEC_RS : IB_FEC_NONE;
}

/* IB_COUNTER_ATTRIBUTE_COUNT if the agent has no such attribute. */
static enum ib_counter_attribute find_attribute(uint64_t id, unsigned quirks,
						const struct port *port)
{
	if (id == PMA_PORT_COUNTERS)
		return IB_COUNTERS_BASIC;
	if (id == PMA_PORT_COUNTERS_EXTENDED && !(quirks & QUIRK_NO_EXTENDED_COUNTERS))
		return IB_COUNTERS_EXTENDED;
	if (id == PMA_EXTENDED_SPEEDS_COUNTERS && !(quirks & QUIRK_NO_FEC_COUNTERS))
		return sim_ib_fec_mode(port) >= IB_FEC_RS ? IB_COUNTERS_RS : IB_COUNTERS_FIRE_CODE;
	return IB_COUNTER_ATTRIBUTE_COUNT;
}

struct port_range {
	port_id first, end; /* first is NO_PORT if the selection is not valid */
};

/* An adapter's agent knows only the port by which it is asked. */
static struct port_range select_ports(const struct fabric *fabric, port_id arrival, unsigned number)
{
	const struct node *node = fabric_node_of(fabric, arrival);
	port_id port = node_port(node, number);

	if (node->type != NODE_SWITCH)
		port = !number || port == arrival ? arrival : NO_PORT;
	else if (number == ALL_PORTS)
		return (struct port_range){ node->first_port, node_end_port(node) };
	return (struct port_range){ port, port + 1 };
}

unsigned sim_ib_answer_pma(struct sim *sim, const struct sim_request *request, uint8_t *mad)
{
	const struct fabric *fabric = sim->truth.fabric;
	unsigned quirks = sim_node_at(sim, request->arrival)->quirks;
	uint32_t capabilities = capabilities_of(
		quirks, fabric_node_of(fabric, request->arrival)->type == NODE_SWITCH);
	uint8_t *data = mad + GMP_IB_DATA;
	uint64_t id = bits_get(mad, MAD_ATTRIBUTE), sums[COUNTER_COUNT] = { 0 };
	unsigned number = (unsigned)bits_get(data, IB_COUNTERS_PORT);
	struct port_range ports = select_ports(fabric, request->arrival, number);

	if (quirks & QUIRK_NO_COUNTERS)
		return MAD_STATUS_BAD_ATTRIBUTE;
	if (id == ATTRIBUTE_CLASS_PORT_INFO) {
		sim_class_port_info(data, mad, capabilities);
		return 0;
	}
	if (ports.first == NO_PORT)
		return MAD_STATUS_BAD_VALUE;

	enum ib_counter_attribute attribute =
		find_attribute(id, quirks, fabric_port(fabric, ports.first));

	if (attribute == IB_COUNTER_ATTRIBUTE_COUNT)
		return MAD_STATUS_BAD_ATTRIBUTE;
	for (port_id port = ports.first; port < ports.end; port++) {
		uint64_t values[COUNTER_COUNT];

		if (bits_get(request->mad, MAD_METHOD) == MAD_SET)
			sim_clear_counters(sim, port, ib_selected_counters(data, attribute));
		sim_read_counters(sim, port, values);
		for (unsigned i = 0; i < COUNTER_COUNT; i++)
			sums[i] += values[i];
	}
	memset(data, 0, IB_COUNTERS_SIZE);
	bits_set(data, IB_COUNTERS_PORT, number);
	ib_encode_counters(data, attribute, ib_counters_offered(attribute, capabilities), sums);
	return 0;
}
