/* A port in full, within a node. */
#include "nodes.h"
#include "wire_words.h"

enum { SHOWS_MODULE_FULL = 7, LABEL_COLUMNS = 58, LENGTH_COLUMNS = 10 };

static enum module_form module_form_at(int detail)
{
	if (detail >= SHOWS_MODULE_FULL)
		return MODULE_FULL;
	return detail > PORT_SHOWS_INFO ? MODULE_BRIEF : MODULE_ONE_LINE;
}

/* opareport leaves out a plan's word on the link at this one detail. */
static bool shows_link_texts(int detail)
{
	return detail != PORT_SHOWS_INFO;
}

static void print_link_texts(struct printer *printer, unsigned indent, struct cable_texts texts)
{
	struct out *out = printer->out;

	print_detail(printer, indent, "LinkDetails", texts.link_details);
	if (texts.label || texts.length || texts.details) {
		out_spaces(out, indent);
		out_str(out, "CableLabel: ");
		print_padded(out, texts.label ?: "", LABEL_COLUMNS);
		out_str(out, " CableLen: ");
		print_padded(out, texts.length ?: "", LENGTH_COLUMNS);
		out_char(out, '\n');
		print_detail(printer, indent, "CableDetails", texts.details ?: "");
	}
}

static void print_neighbor(struct printer *printer, unsigned indent, port_id id, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);

	print_detail(printer, indent, "Neighbor:  Name", shown_name(printer, port->node));
	indent += 4;
	print_line(printer, indent, "NodeGUID: 0x%016" PRIx64 " Type: %s PortNum: %3u", node->guid,
		   type_word(node->type), port->number);
	print_detail(printer, indent, "NodeDetails", node_details(printer, port->node));
	if (detail)
		print_detail(printer, indent, "PortDetails",
			     fabric_port_text(fabric, id, PORT_DETAILS));
	if (shows_link_texts(detail))
		print_link_texts(printer, indent, cable_texts_of(fabric, id));
}

static void print_active_rate(struct printer *printer, unsigned indent,
			      const struct port_facts *facts)
{
	struct worded_bits width = port_fact_width(facts, RATE_ACTIVE);
	bool downgraded =
		facts->opa && (bits_get(facts->opa, OPA_PORT_DOWNGRADE_TX_ACTIVE) != width.bits ||
			       bits_get(facts->opa, OPA_PORT_DOWNGRADE_RX_ACTIVE) != width.bits);

	if (printer->options->hardware)
		print_line(printer, indent, "Width: xxxx Speed: xxxxxxx Downgraded? xxx");
	else
		print_line(printer, indent, "Width: %4s Speed: %7s Downgraded? %3s",
			   width.word.text, port_fact_speed(facts, RATE_ACTIVE).word.text,
			   yes_no_word(downgraded).text);
}

static void print_port(struct printer *printer, unsigned indent, port_id id, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct port_facts facts = port_facts_of(fabric, id);
	const struct port *port = facts.port;

	if (facts.external)
		print_line(printer, indent, "PortNum: %3u", port->number);
	else
		print_line(printer, indent, "PortNum: %3u LID: %s GUID: 0x%016" PRIx64,
			   port->number, lid_word(port->lid, printer->options->persistent).text,
			   port->guid);
	indent += 4;
	print_detail(printer, indent, "PortDetails", fabric_port_text(fabric, id, PORT_DETAILS));
	if (port->peer != NO_PORT)
		print_neighbor(printer, indent, port->peer, detail);
	if (detail < PORT_SHOWS_INFO) {
		print_active_rate(printer, indent, &facts);
		return;
	}
	print_port_info(printer, indent, id);
	if (detail >= PORT_SHOWS_TABLES) {
		show_down_log(printer, indent, id);
		show_qos_tables(printer, indent, id);
	}
	if (detail >= PORT_SHOWS_COUNTERS)
		print_counters(printer, indent, id,
			       MIN(COUNTERS_BRIEF + detail - PORT_SHOWS_COUNTERS, COUNTERS_FULL));
	print_module(printer, indent, id, module_form_at(detail));
}

static void put_neighbor(struct printer *printer, port_id id, int detail)
{
	tree_open(printer->tree, "Neighbor");
	open_link_port(printer, id, detail);
	tree_close(printer->tree);
	if (shows_link_texts(detail))
		put_cable_texts(printer, cable_texts_of(printer_fabric(printer), id));
	tree_close(printer->tree);
}

static void put_details(struct printer *printer, port_id id, int detail)
{
	put_port_info(printer, id);
	if (detail >= PORT_SHOWS_TABLES)
		show_down_log(printer, 0, id);
	shift_tree(printer, 1);
	if (detail >= PORT_SHOWS_TABLES)
		show_qos_tables(printer, 0, id);
	if (detail >= PORT_SHOWS_COUNTERS)
		put_counters(printer, id);
	shift_tree(printer, -1);
	put_module(printer, id, module_form_at(detail));
}

static void put_port(struct printer *printer, port_id id, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	struct tree *tree = printer->tree;

	open_with_port(printer, "PortInfo", id);
	tree_uint(tree, "PortNum", port->number);
	if (fabric_end_port(fabric, id) == id) {
		if (!printer->options->persistent)
			tree_text(tree, "LID", lid_word(port->lid, false).text);
		tree_hex(tree, "GUID", port->guid, 16);
	}
	put_detail(printer, "PortDetails", fabric_port_text(fabric, id, PORT_DETAILS));
	if (port->peer != NO_PORT)
		put_neighbor(printer, port->peer, detail);
	if (detail < PORT_SHOWS_INFO)
		put_active_rate(printer, id);
	else
		put_details(printer, id, detail);
	tree_close(tree);
}

void show_port(struct printer *printer, unsigned indent, port_id port, int detail)
{
	if (printer->tree)
		put_port(printer, port, detail);
	else
		print_port(printer, indent, port, detail);
}
