/* A node in a line, and each of its ports in another, as brcomps and brnodes show them. */
#include "nodes.h"
#include "wire_words.h"

void print_brief_heading(struct printer *printer, unsigned indent, int detail)
{
	if (detail >= 0)
		print_line(printer, indent, "NodeGUID         Type Name");
	if (detail >= 1)
		print_line(printer, indent + 4, "Port LID   PortGUID           Width Speed");
}

static void print_port(struct printer *printer, unsigned indent, port_id id)
{
	const struct report_options *options = printer->options;
	struct port_facts facts = port_facts_of(printer_fabric(printer), id);
	struct out *out = printer->out;

	out_uint(out, facts.port->number, indent + 3);
	out_char(out, ' ');
	if (facts.external) {
		out_spaces(out, 25);
	} else {
		if (options->persistent)
			out_str(out, "xxxxxx");
		else
			out_hex(out, facts.port->lid, 4);
		out_char(out, ' ');
		out_hex(out, facts.port->guid, 16);
	}
	if (options->hardware)
		print_line(printer, 1, "xxxx xxxxxxx");
	else
		print_line(printer, 1, "%4s %7s", port_fact_width(&facts, RATE_ACTIVE).word.text,
			   port_fact_speed(&facts, RATE_ACTIVE).word.text);
}

static void put_port(struct printer *printer, port_id id)
{
	struct port_facts facts = port_facts_of(printer_fabric(printer), id);
	struct tree *tree = printer->tree;

	open_with_port(printer, "Port", id);
	tree_uint(tree, "PortNum", facts.port->number);
	if (!facts.external && !printer->options->persistent) {
		tree_text(tree, "LID", lid_word(facts.port->lid, false).text);
		if (facts.port->lmc)
			tree_uint(tree, "LMC", facts.port->lmc);
	}
	if (!facts.external)
		tree_hex(tree, "PortGUID", facts.port->guid, 16);
	put_active_rate(printer, id);
	tree_close(tree);
}

void show_brief_node(struct printer *printer, unsigned indent, node_id id, int detail)
{
	const struct node *node = fabric_node(printer_fabric(printer), id);

	if (printer->tree) {
		open_node_brief(printer, id);
	} else {
		out_spaces(printer->out, indent);
		print_node_brief(printer, indent, id);
	}
	FOR_EACH_PORT_OF(node, port) {
		if (!detail || !port_is_listed(printer, port))
			continue;
		if (printer->tree)
			put_port(printer, port);
		else
			print_port(printer, indent + 4, port);
	}
	if (printer->tree)
		tree_close(printer->tree);
}
