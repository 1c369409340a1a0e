/* The description of the focus with which opareport starts a report. */
#include "fabscope/model/io_unit.h"
#include "pieces.h"

/* How a kind of selection is introduced: one of it, a list of it, and that list in XML. */
static const struct {
	const char *one, *many, *element;
} kind_words[] = {
	[SELECTED_PORTS] = { "Port: ", "Ports", "Ports" },
	[SELECTED_NODES] = { "Node: ", "Nodes", "Nodes" },
	[SELECTED_SYSTEMS] = { "System: ", NULL, NULL },
	[SELECTED_CONTROLLERS] = { "Ioc: ", "IOCs", "IOCs" },
	[SELECTED_NODE_PAIRS] = { NULL, "Node Pairs", "NodePairs" },
};

static size_t item_count(const struct selection *selection)
{
	return selection->picks.count / (selection->kind == SELECTED_NODE_PAIRS ? 2 : 1);
}

static bool is_list(const struct selection *selection)
{
	return selection->picks.count > 1;
}

static bool is_system(const struct selection *selection)
{
	return selection->kind == SELECTED_SYSTEMS && selection->picks.count;
}

/* An empty selection of systems reads as one of nodes. */
static enum selection_kind listed_kind(const struct selection *selection)
{
	return selection->kind == SELECTED_SYSTEMS ? SELECTED_NODES : selection->kind;
}

static const struct io_controller *picked_controller(const struct fabric *fabric, struct pick pick)
{
	static const struct io_controller none;
	const struct io_controller *controller = fabric_io_controller(fabric, pick.node, pick.slot);

	return controller ? controller : &none;
}

void print_node_brief(struct printer *printer, unsigned indent, node_id id)
{
	const struct node *node = fabric_node(printer_fabric(printer), id);

	out_hex(printer->out, node->guid, 16);
	out_char(printer->out, ' ');
	out_str(printer->out, type_word(node->type));
	out_char(printer->out, ' ');
	out_text(printer->out, shown_name(printer, id));
	out_char(printer->out, '\n');
	print_detail(printer, indent + 4, "NodeDetails", node_details(printer, id));
}

static void print_pick(struct printer *printer, unsigned indent, enum selection_kind kind,
		       struct pick pick)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct out *out = printer->out;

	if (kind == SELECTED_PORTS) {
		const struct port *port = fabric_port(fabric, pick.port);

		out_uint(out, port->number, 3);
		if (port->guid) {
			out_char(out, ' ');
			out_hex(out, port->guid, 16);
		}
	} else if (kind == SELECTED_CONTROLLERS) {
		const struct io_controller *controller = picked_controller(fabric, pick);

		out_printf(out, "%3u 0x%016llx ", pick.slot, (unsigned long long)controller->guid);
		out_text(out, printer->options->no_names ? HIDDEN_NAME : controller->name);
	} else {
		print_node_brief(printer, indent, pick.node);
		return;
	}
	out_char(out, '\n');
	out_spaces(out, indent + 4);
	out_str(out, "in Node: ");
	print_node_brief(printer, indent + 4, pick.node);
}

static const char *item_lead(const struct selection *selection, size_t position)
{
	if (selection->kind == SELECTED_NODE_PAIRS)
		return position % 2 ? "          " : "NodePair: ";
	return selection->kind == SELECTED_SYSTEMS ? "Node: " : "";
}

void print_selection(struct printer *printer, unsigned indent, const char *lead,
		     const struct selection *selection)
{
	const struct pick *picks = selection->picks.items;
	enum selection_kind kind = listed_kind(selection);
	struct out *out = printer->out;

	if (!selection->picks.count)
		return;
	out_spaces(out, indent);
	out_str(out, lead);
	if (is_system(selection)) {
		out_str(out, kind_words[SELECTED_SYSTEMS].one);
		out_hex(out, fabric_node(printer_fabric(printer), picks->node)->system_guid, 16);
		out_char(out, '\n');
	} else if (is_list(selection)) {
		out_printf(out, "%zu %s:\n", item_count(selection), kind_words[kind].many);
	} else {
		out_str(out, kind_words[kind].one);
		print_pick(printer, indent, kind, *picks);
		return;
	}
	for (size_t i = 0; i < selection->picks.count; i++) {
		out_spaces(out, indent + 4);
		out_str(out, item_lead(selection, i));
		print_pick(printer, indent + 4, kind, picks[i]);
	}
}

bool print_focus_block(struct printer *printer)
{
	if (!printer->query->focus || printer->options->quiet_focus)
		return false;
	out_str(printer->out, "Focused on:\n");
	print_selection(printer, 4, "", printer->query->focus);
	return true;
}

void print_focus(struct printer *printer)
{
	print_focus_block(printer);
	if (!printer->options->quiet_focus)
		out_char(printer->out, '\n');
}

void open_node_brief(struct printer *printer, node_id id)
{
	const struct node *node = fabric_node(printer_fabric(printer), id);

	open_with_guid(printer, "Node", node->guid);
	tree_hex(printer->tree, "NodeGUID", node->guid, 16);
	put_node_type(printer, node->type);
	put_node_name(printer, id);
}

static void put_node_brief(struct printer *printer, node_id id)
{
	open_node_brief(printer, id);
	tree_close(printer->tree);
}

static void put_pick(struct printer *printer, enum selection_kind kind, struct pick pick)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct tree *tree = printer->tree;

	if (kind == SELECTED_PORTS) {
		const struct port *port = fabric_port(fabric, pick.port);

		open_with_port(printer, "Port", pick.port);
		tree_uint(tree, "PortNum", port->number);
		if (port->guid)
			tree_hex(tree, "PortGUID", port->guid, 16);
	} else if (kind == SELECTED_CONTROLLERS) {
		const struct io_controller *controller = picked_controller(fabric, pick);

		open_with_guid(printer, "Ioc", controller->guid);
		tree_uint(tree, "Slot", pick.slot);
		tree_hex(tree, "IocGUID", controller->guid, 16);
		if (!printer->options->no_names)
			tree_text(tree, "IDString", controller->name);
	} else {
		put_node_brief(printer, pick.node);
		return;
	}
	put_node_brief(printer, pick.node);
	tree_close(tree);
}

void put_selection(struct printer *printer, const struct selection *selection)
{
	enum selection_kind kind = listed_kind(selection);
	struct tree *tree = printer->tree;

	if (is_system(selection)) {
		const struct node *node =
			fabric_node(printer_fabric(printer), selection->picks.items->node);

		open_with_guid(printer, "System", node->system_guid ?: node->guid);
		tree_hex(tree, "SystemImageGUID", node->system_guid, 16);
	} else if (is_list(selection)) {
		tree_open(tree_repeat(tree), kind_words[kind].element);
		tree_uint(tree, "Count", item_count(selection));
	}
	for (size_t i = 0; i < selection->picks.count; i++)
		put_pick(printer, kind, selection->picks.items[i]);
	if (is_system(selection) || is_list(selection))
		tree_close(tree);
}

void put_focus(struct printer *printer)
{
	if (!printer->query->focus || printer->options->quiet_focus)
		return;
	tree_open(printer->tree, "Focus");
	put_selection(printer, printer->query->focus);
	tree_close(printer->tree);
}
