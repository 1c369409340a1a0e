/* A link, its ends and its cable in opareport's layouts. */
#include "fabscope/analysis/link_scope.h"
#include "pieces.h"

/* The detail from which each part of a link is shown. */
enum {
	SHOW_PLAN = 1,
	SHOW_MODULE = 2,
	SHOW_MODULE_BRIEF = 3,
	SHOW_COUNTERS = 4,
	SHOW_COUNTERS_NONZERO = 5,
	SHOW_COUNTERS_FULL = 6,
	SHOW_MODULE_FULL = 8,
};

enum { LABEL_COLUMNS = 57, LENGTH_COLUMNS = 10 };

static enum module_form module_form_at(int detail)
{
	if (detail >= SHOW_MODULE_FULL)
		return MODULE_FULL;
	return detail >= SHOW_MODULE_BRIEF ? MODULE_BRIEF : MODULE_ONE_LINE;
}

static enum counters_form counters_form_at(int detail)
{
	if (detail >= SHOW_COUNTERS_FULL)
		return COUNTERS_FULL;
	return detail >= SHOW_COUNTERS_NONZERO ? COUNTERS_NONZERO : COUNTERS_BRIEF;
}

struct cable_texts cable_texts_of(const struct fabric *fabric, port_id port)
{
	return (struct cable_texts){
		.link_details = fabric_port_text(fabric, port, PORT_LINK_DETAILS),
		.label = fabric_port_text(fabric, port, PORT_CABLE_LABEL),
		.length = fabric_port_text(fabric, port, PORT_CABLE_LENGTH),
		.details = fabric_port_text(fabric, port, PORT_CABLE_DETAILS),
	};
}

struct cable_texts planned_cable_texts(const struct plan_link *link)
{
	return (struct cable_texts){ link->details, link->cable_label, link->cable_length,
				     link->cable_details };
}

static bool has_cable(struct cable_texts texts)
{
	return texts.label || texts.length || texts.details;
}

static bool plan_has_cables(const struct plan *plan)
{
	for (size_t i = 0; plan && i < plan->links.count; i++)
		if (has_cable(planned_cable_texts(&plan->links.items[i])))
			return true;
	return false;
}

unsigned link_data_at(int detail)
{
	return (detail >= SHOW_MODULE ? DATA_CABLE_INFO : 0) |
	       (detail >= SHOW_COUNTERS ? DATA_COUNTERS : 0);
}

static void print_cable(struct printer *printer, unsigned indent, struct cable_texts texts)
{
	struct out *out = printer->out;

	out_spaces(out, indent);
	out_str(out, "Cable: ");
	print_padded(out, texts.label ?: "", LABEL_COLUMNS);
	out_char(out, ' ');
	print_padded(out, texts.length ?: "", LENGTH_COLUMNS);
	out_char(out, '\n');
	if (!texts.details)
		return;
	out_spaces(out, indent);
	out_text(out, texts.details);
	out_char(out, '\n');
}

void print_cable_heading(struct printer *printer, unsigned indent, int detail)
{
	static const struct cable_texts headings = { .label = "CableLabel",
						     .length = "CableLen",
						     .details = "CableDetails" };

	if (detail >= SHOW_PLAN && plan_has_cables(printer->query->plan))
		print_cable(printer, indent + 4, headings);
}

void print_link_heading(struct printer *printer, unsigned indent, int detail)
{
	out_spaces(printer->out, indent);
	out_str(printer->out, "Rate NodeGUID          Port Type Name\n");
	print_cable_heading(printer, indent, detail);
}

void print_link_port(struct printer *printer, unsigned indent, const char *lead, port_id id,
		     int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);
	struct out *out = printer->out;

	out_spaces(out, indent);
	print_padded(out, lead, 4);
	out_char(out, ' ');
	out_hex(out, node->guid, 16);
	out_char(out, ' ');
	out_uint(out, port->number, 3);
	out_char(out, ' ');
	out_str(out, type_word(node->type));
	out_str(out, "   ");
	out_text(out, shown_name(printer, port->node));
	out_char(out, '\n');
	print_detail(printer, indent + 4, "NodeDetails", node_details(printer, port->node));
	if (detail >= SHOW_PLAN)
		print_detail(printer, indent + 4, "PortDetails",
			     fabric_port_text(fabric, id, PORT_DETAILS));
	if (detail >= SHOW_MODULE)
		print_module(printer, indent + 4, id, module_form_at(detail));
	if (detail >= SHOW_COUNTERS)
		print_counters(printer, indent + 4, id, counters_form_at(detail));
}

struct short_text rate_lead(unsigned nominal_mbps)
{
	struct short_text rate = nominal_rate_text(nominal_mbps), lead = { "    " };
	size_t length = strlen(rate.text);

	if (length >= 4)
		return rate;
	memcpy(lead.text + 4 - length, rate.text, length);
	return lead;
}

void print_cable_texts(struct printer *printer, unsigned indent, struct cable_texts texts)
{
	print_detail(printer, indent + 4, "LinkDetails", texts.link_details);
	if (has_cable(texts))
		print_cable(printer, indent + 4, texts);
}

void print_link_details(struct printer *printer, unsigned indent, port_id port)
{
	print_cable_texts(printer, indent, cable_texts_of(printer_fabric(printer), port));
}

void print_link(struct printer *printer, unsigned indent, port_id from, const char *arrow,
		port_id to, int detail)
{
	struct rate rate = fabric_port(printer_fabric(printer), from)->rate;

	print_link_port(printer, indent, rate_lead(nominal_rate(rate)).text, from, detail);
	print_link_port(printer, indent, arrow, to, detail);
	if (detail >= SHOW_PLAN)
		print_link_details(printer, indent, from);
}

void open_link_port(struct printer *printer, port_id id, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);
	struct tree *tree = printer->tree;

	open_with_port(printer, "Port", id);
	tree_hex(tree, "NodeGUID", node->guid, 16);
	if (port->guid)
		tree_hex(tree, "PortGUID", port->guid, 16);
	tree_uint(tree, "PortNum", port->number);
	put_node_type(printer, node->type);
	put_node_name(printer, port->node);
	if (detail >= SHOW_PLAN)
		put_detail(printer, "PortDetails", fabric_port_text(fabric, id, PORT_DETAILS));
	if (detail >= SHOW_COUNTERS)
		put_counters(printer, id);
}

void put_cable_texts(struct printer *printer, struct cable_texts texts)
{
	put_detail(printer, "LinkDetails", texts.link_details);
	if (!has_cable(texts))
		return;
	tree_open(printer->tree, "Cable");
	put_detail(printer, "CableLabel", texts.label);
	put_detail(printer, "CableLength", texts.length);
	put_detail(printer, "CableDetails", texts.details);
	tree_close(printer->tree);
}

void open_link(struct printer *printer, port_id from, port_id to, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);

	open_with_port(printer, "Link", from);
	put_rate(printer, nominal_rate(fabric_port(fabric, from)->rate));
	tree_uint(printer->tree, "Internal", link_is_internal(fabric, from, to));
	if (detail >= SHOW_PLAN)
		put_cable_texts(printer, cable_texts_of(fabric, from));
}

void put_link_module(struct printer *printer, port_id to, int detail)
{
	if (detail >= SHOW_MODULE)
		put_module(printer, to, module_form_at(detail));
}

void close_link(struct printer *printer, port_id to, int detail)
{
	put_link_module(printer, to, detail);
	tree_close(printer->tree);
}

void put_link(struct printer *printer, port_id from, port_id to, int detail)
{
	open_link(printer, from, to, detail);
	open_link_port(printer, from, detail);
	tree_close(printer->tree);
	open_link_port(printer, to, detail);
	tree_close(printer->tree);
	close_link(printer, to, detail);
}
