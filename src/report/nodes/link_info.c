/* linkinfo: each addressed port with its LID, and where its links lead. The XML is our own. */
#include <stdlib.h>

#include "nodes.h"

static void end_line(struct printer *printer, node_id node, bool under_switch)
{
	out_text(printer->out, shown_name(printer, node));
	out_str(printer->out, under_switch ? " \n" : "\n");
}

static void show_link(struct printer *printer, port_id id, bool under_switch)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	unsigned mbps = nominal_rate(port->rate);

	if (port->peer == NO_PORT)
		return;

	const struct port *far = fabric_port(fabric, port->peer);
	const struct node *node = fabric_node(fabric, far->node);

	if (printer->tree) {
		open_with_port(printer, "Link", id);
		tree_uint(printer->tree, "Egress", port->number);
		put_rate(printer, mbps);
		tree_uint(printer->tree, "LID", fabric_port_lid(fabric, port->peer));
		open_link_port(printer, port->peer, 0);
		tree_close(printer->tree);
		tree_close(printer->tree);
		return;
	}
	out_printf(printer->out, "%3u      %s      %s  0x%016" PRIx64 " %3u   %6u  ", port->number,
		   nominal_rate_text(mbps).text, type_word(node->type), node->guid, far->number,
		   fabric_port_lid(fabric, port->peer));
	end_line(printer, far->node, under_switch);
}

static void show_end_port(struct printer *printer, port_id id)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);
	bool is_switch = node->type == NODE_SWITCH;

	if (printer->tree) {
		open_link_port(printer, id, 0);
		tree_uint(printer->tree, "LID", port->lid);
		tree_uint(printer->tree, "LMC", port->lmc);
	} else {
		out_printf(printer->out, "0x%016" PRIx64 " %s %6u %3u  ", node->guid,
			   type_word(node->type), port->lid, port->lmc);
		end_line(printer, port->node, is_switch);
	}
	for (port_id each = id; each < (is_switch ? node_end_port(node) : id + 1); each++)
		show_link(printer, each, is_switch);
	if (printer->tree)
		tree_close(printer->tree);
}

int show_link_info(struct printer *printer, const struct report *report, struct error *err)
{
	static const enum node_type types[] = { NODE_SWITCH, NODE_ADAPTER, NODE_ROUTER };
	const struct fabric *fabric = printer_fabric(printer);

	(void)report, (void)err;
	open_report(printer, "LinkInfo Summary", "LinkInfoSummary");
	if (printer->tree)
		tree_uint(printer->tree, "LinkCount", fabric->totals.links);
	else
		print_fabric_count(printer, fabric->totals.links, "Links");
	if (!printer->tree && printer->query->detail)
		out_str(printer->out,
			"   NodeGUID       Type   LID  LMC     Name          \n"
			"Egress LinkSpeed  Type      NodeGUID       Port    LID       Name       \n");
	for (size_t i = 0; i < COUNT_OF(types); i++) {
		struct node_list list = nodes_of_type(fabric, types[i], printer->query->focus);

		for (size_t j = 0; j < list.nodes.count; j++)
			FOR_EACH_PORT_OF(fabric_node(fabric, list.nodes.items[j]), id)
				if (fabric_end_port(fabric, id) == id &&
				    port_is_listed(printer, id))
					show_end_port(printer, id);
		free(list.nodes.items);
	}
	if (printer->tree)
		tree_close(printer->tree);
	return 0;
}
