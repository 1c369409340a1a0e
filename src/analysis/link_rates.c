#include "fabscope/analysis/link_rates.h"

enum { FEWEST_SIBLINGS = 3, VALUE_LIMIT = 16 };

struct rate link_rate(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);
	struct rate near = port_true_rate(port),
		    far = port_true_rate(fabric_port(fabric, port->peer));

	return !near.width || (far.width && far.width < near.width) ? far : near;
}

bool link_is_split(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);

	return port->rate.width == 2 && port->last_rate.width <= 2 &&
	       port->rate.speed >= SPEED_HDR && port->rate.speed <= SPEED_XDR;
}

bool link_is_to_aggregator(const struct fabric *fabric, port_id id)
{
	port_id peer = fabric_port(fabric, id)->peer;

	return node_is_aggregation(fabric_node_of(fabric, id)) ||
	       node_is_aggregation(fabric_node_of(fabric, peer));
}

static uint8_t majority(const unsigned counts[VALUE_LIMIT], unsigned total)
{
	for (unsigned value = 1; value < VALUE_LIMIT && total >= FEWEST_SIBLINGS; value++)
		if (counts[value] * 2 > total)
			return value;
	return 0;
}

struct rate sibling_rate(const struct fabric *fabric, node_id id, bool to_switches)
{
	const struct node *node = fabric_node(fabric, id);
	unsigned widths[VALUE_LIMIT] = { 0 }, speeds[VALUE_LIMIT] = { 0 }, total = 0;

	FOR_EACH_PORT_OF(node, each) {
		const struct port *port = fabric_port(fabric, each);
		struct rate rate = port_true_rate(port);

		if (port->peer == NO_PORT || !rate.width || rate.speed == SPEED_UNNAMED ||
		    (fabric_node_of(fabric, port->peer)->type == NODE_SWITCH) != to_switches ||
		    link_is_to_aggregator(fabric, each))
			continue;
		widths[rate.width % VALUE_LIMIT]++;
		speeds[rate.speed]++;
		total++;
	}
	return (struct rate){ .width = majority(widths, total), .speed = majority(speeds, total) };
}
