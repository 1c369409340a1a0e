/* lids: every address, and whose it is. */
#include "nodes.h"
#include "wire_words.h"

enum { NODE_DETAILS_COLUMN = 14, PORT_DETAILS_COLUMN = 35 };

static uint32_t lid_count(const struct fabric *fabric, const struct port *port)
{
	return port_is_configured(port) || fabric->dialect == DIALECT_IB ? 1U << port->lmc : 0;
}

static void print_plan_text(struct out *out, unsigned column, const char *text)
{
	if (!text)
		return;
	out_spaces(out, column);
	out_text(out, text);
	out_char(out, '\n');
}

static void print_lid(struct printer *printer, port_id id, bool first)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	struct out *out = printer->out;

	if (first)
		print_line(printer, 3, "LID(Range) NodeGUID          Port Type Name");
	if (first && printer->query->plan)
		print_line(printer, NODE_DETAILS_COLUMN, "NodeDetails          PortDetails");
	out_str(out, lid_word(port->lid, false).text);
	if (port->lmc)
		out_printf(out, "-%s ",
			   lid_word(port->lid + lid_count(fabric, port) - 1, false).text);
	else
		out_spaces(out, 8);
	print_port_identity(printer, id);
	print_plan_text(out, NODE_DETAILS_COLUMN, node_details(printer, port->node));
	print_plan_text(out, PORT_DETAILS_COLUMN, fabric_port_text(fabric, id, PORT_DETAILS));
}

static void put_lid(struct printer *printer, port_id id, bool first)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);
	struct tree *tree = printer->tree;

	if (first)
		tree_open(tree, "LIDs");
	tree_open(tree_repeat(tree), "Value");
	tree_attribute(tree, "LID", lid_word(port->lid, false).text);
	if (port->lmc)
		tree_text(tree, "EndLID",
			  lid_word(port->lid + lid_count(fabric, port) - 1, false).text);
	tree_hex(tree, "NodeGUID", node->guid, 16);
	tree_uint(tree, "PortNum", port->number);
	put_detail(printer, "PortDetails", fabric_port_text(fabric, id, PORT_DETAILS));
	tree_text(tree, "NodeType", type_word(node->type));
	put_node_name(printer, port->node);
	tree_close(tree);
}

/* Returns how many LIDs the focus holds. */
static uint32_t show_each(struct printer *printer, const port_id *ports, size_t count)
{
	const struct fabric *fabric = printer_fabric(printer);
	uint32_t reported = 0;

	for (size_t i = 0; i < count; i++) {
		uint32_t lids = lid_count(fabric, fabric_port(fabric, ports[i]));

		if (!lids || !selection_has_port(printer->query->focus, ports[i]))
			continue;
		if (printer->query->detail && printer->tree)
			put_lid(printer, ports[i], !reported);
		else if (printer->query->detail)
			print_lid(printer, ports[i], !reported);
		reported += lids;
	}
	return reported;
}

int show_lids(struct printer *printer, const struct report *report, struct error *err)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct tree *tree = printer->tree;
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);
	uint32_t total = 0, reported;

	(void)report, (void)err;
	for (size_t i = 0; i < count; i++)
		total += lid_count(fabric, fabric_port(fabric, ports[i]));
	open_report(printer, "LID Summary", "LIDSummary");
	if (tree) {
		tree_uint(tree, "FabricLIDCount", total);
		reported = show_each(printer, ports, count);
		close_if_opened(tree, reported && printer->query->detail);
		tree_uint(tree, "ReportedLIDCount", reported);
	} else {
		print_fabric_count(printer, total, "LID(s)");
		reported = show_each(printer, ports, count);
		print_line(printer, 0, "%u Reported LID(s)", reported);
	}
	end_report(printer);
	return 0;
}
