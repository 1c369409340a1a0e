/* The frame that the node reports share. */
#include <stdarg.h>
#include <stdio.h>

#include "fabscope/base/verbose.h"
#include "nodes.h"

enum { LINE_SIZE = 512 };

void show_focus_first(struct printer *printer)
{
	(printer->tree ? put_focus : print_focus)(printer);
}

void open_report(struct printer *printer, const char *title, const char *element)
{
	if (printer->tree)
		tree_open(printer->tree, element);
	else
		print_line(printer, 0, "%s", title);
	show_focus_first(printer);
}

void open_section(struct printer *printer, const struct section *section, size_t total)
{
	if (printer->tree) {
		tree_open(printer->tree, section->element);
		tree_uint(printer->tree, section->count_element, total);
	} else {
		print_line(printer, 0, "%zu %s%s", total, section->counted,
			   printer->query->detail ? ":" : "");
	}
}

void show_matching(struct printer *printer, const struct section *section, size_t matching)
{
	if (!printer->query->focus)
		return;
	if (!printer->tree)
		print_line(printer, 0, "%zu Matching %s Found", matching, section->matching);
	else
		tree_uint(printer->tree, section->matching_element, matching);
}

void close_section(struct printer *printer, bool spaced)
{
	if (printer->tree)
		tree_close(printer->tree);
	else if (spaced)
		out_char(printer->out, '\n');
}

const struct section *section_of_type(const struct printer *printer, enum node_type type)
{
	static const struct section sections[] = {
		[NODE_ADAPTER] = { "FIs", "ConnectedFICount", "Connected FIs in Fabric",
				   "MatchingFIs", "FIs" },
		[NODE_SWITCH] = { "Switches", "ConnectedSwitchCount",
				  "Connected Switches in Fabric", "MatchingSwitches", "Switches" },
		[NODE_ROUTER] = { "Routers", "ConnectedRouterCount", "Connected Routers in Fabric",
				  "MatchingRouters", "Routers" },
	};

	return type != NODE_ROUTER || printer_fabric(printer)->totals.routers ? &sections[type]
									      : NULL;
}

void shift_tree(struct printer *printer, int levels)
{
	if (printer->tree)
		printer->tree->indent += (unsigned)levels * printer->tree->indent_step;
}

void print_line(struct printer *printer, unsigned indent, const char *format, ...)
{
	struct out *out = printer->out;
	va_list arguments;

	out_spaces(out, indent);
	va_start(arguments, format);
	int length = vsnprintf(out_reserve(out, LINE_SIZE), LINE_SIZE, format, arguments);

	va_end(arguments);
	out->size += (size_t)MIN(length, LINE_SIZE - 1);
	out_char(out, '\n');
}

void print_name_last(struct printer *printer, node_id node)
{
	out_text(printer->out, shown_name(printer, node));
	out_char(printer->out, '\n');
}

void print_port_identity(struct printer *printer, port_id id)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);
	const struct node *node = fabric_node(printer_fabric(printer), port->node);

	out_printf(printer->out, "0x%016" PRIx64 " %3u %s ", node->guid, port->number,
		   type_word(node->type));
	print_name_last(printer, port->node);
}

void open_bare_port(struct printer *printer, const char *name, port_id id, bool with_guid)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);
	const struct node *node = fabric_node(printer_fabric(printer), port->node);

	open_with_port(printer, name, id);
	tree_hex(printer->tree, "NodeGUID", node->guid, 16);
	if (with_guid && port->guid)
		tree_hex(printer->tree, "PortGUID", port->guid, 16);
	tree_uint(printer->tree, "PortNum", port->number);
	put_node_type(printer, node->type);
	put_description(printer, port->node);
}

void note_lack(struct printer *printer, enum data data, const char *what)
{
	const struct view *view = printer->query->view;

	if (!printer->options->quiet && !view->status.live && !(view->fabric->has & data))
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN, "%s does not say which %s there are",
			view->status.name, what);
}

bool port_is_listed(const struct printer *printer, port_id id)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	/* opareport lists every port that a snapshot has. */
	bool has_down_ports = fabric->dialect == DIALECT_OPA || fabric->has & DATA_DOWN_PORTS;

	if (!port->known || !selection_has_port(printer->query->focus, id))
		return false;
	return port->state != STATE_DOWN || !port->number ||
	       (has_down_ports && printer->options->asked & DATA_DOWN_PORTS);
}

int show_listed_ports(struct printer *printer, unsigned count_indent,
		      bool (*show)(struct printer *printer, port_id port), struct error *err)
{
	const struct fabric *fabric = printer_fabric(printer);
	size_t count, reported = 0;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		if (!progress_step(printer->query->progress, i, count))
			return error_cancelled(err);
		FOR_EACH_PORT_OF(fabric_node(fabric, nodes[i]), port)
			reported += port_is_listed(printer, port) && show(printer, port);
	}
	if (printer->tree)
		tree_uint(printer->tree, "ReportedPortCount", reported);
	else
		print_line(printer, count_indent, "%zu Reported Port(s)", reported);
	return 0;
}
