/* otherports: the ports that are not part of this fabric. */
#include <stdlib.h>

#include "nodes.h"

static const struct {
	const char *word, *connected, *other;
} totals[] = {
	[NODE_ADAPTER] = { "FI", "ConnectedFIPorts", "OtherCAPorts" },
	[NODE_SWITCH] = { "Switch", "ConnectedSwitchPorts", "OtherSwitchPorts" },
	[NODE_ROUTER] = { "Router", "ConnectedRouterPorts", "OtherRouterPorts" },
};

static void show_other_port(struct printer *printer, port_id id, bool first)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);

	if (printer->tree) {
		open_bare_port(printer, "OtherPort", id, false);
		put_detail(printer, "NodeDetails", node_details(printer, port->node));
		tree_close(printer->tree);
		return;
	}
	if (first)
		print_line(printer, 4, "NodeGUID          Port Type Name");
	out_spaces(printer->out, 4);
	print_port_identity(printer, id);
	print_detail(printer, 8, "NodeDetails", node_details(printer, port->node));
}

/* On InfiniBand, a link that waits for a subnet manager is part of the fabric too. */
static bool is_connected(const struct fabric *fabric, const struct port *port)
{
	return port_is_configured(port) || (fabric->dialect == DIALECT_IB && port->peer != NO_PORT);
}

static void show_type(struct printer *printer, enum node_type type, const struct section *section)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct node_list list = nodes_of_type(fabric, type, printer->query->focus);
	size_t connected = 0, others = 0, matching = 0;

	open_section(printer, section, list.total);
	shift_tree(printer, 1);
	for (size_t i = 0; i < list.nodes.count; i++) {
		size_t before = others;

		FOR_EACH_PORT_OF(fabric_node(fabric, list.nodes.items[i]), id) {
			const struct port *port = fabric_port(fabric, id);

			if (!port->number)
				continue;
			if (is_connected(fabric, port))
				connected++;
			else if (++others && printer->query->detail)
				show_other_port(printer, id, others == 1);
		}
		matching += others > before;
	}
	show_matching(printer, section, matching);
	if (printer->tree) {
		tree_uint(printer->tree, totals[type].connected, connected);
		tree_uint(printer->tree, totals[type].other, others);
	} else {
		print_line(printer, 0, "%zu Connected %s Ports", connected, totals[type].word);
		print_line(printer, 0, "%zu Other %s Ports", others, totals[type].word);
	}
	shift_tree(printer, -1);
	close_section(printer, printer->query->detail);
	free(list.nodes.items);
}

int show_other_ports(struct printer *printer, const struct report *report, struct error *err)
{
	(void)report, (void)err;
	open_report(printer, "Other Ports Summary", "OtherPortsSummary");
	for (enum node_type type = NODE_ADAPTER; type <= NODE_ROUTER; type++)
		if (section_of_type(printer, type))
			show_type(printer, type, section_of_type(printer, type));
	end_report(printer);
	return 0;
}
