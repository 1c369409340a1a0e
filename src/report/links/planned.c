#include "planned.h"

#include <stdlib.h>

enum { GUID_COLUMNS = 18 };

static void print_guid(struct out *out, uint64_t guid)
{
	if (guid)
		out_hex(out, guid, 16);
	else
		out_spaces(out, GUID_COLUMNS);
}

static void print_number(struct out *out, const struct plan_port *port)
{
	out_char(out, ' ');
	if (port->has_number)
		out_uint(out, port->number, 3);
	else
		print_padded(out, port->cage_label ?: "", 3);
}

/* Ends the line. */
static void print_type_and_name(struct printer *printer, const struct plan_port *port)
{
	out_printf(printer->out, " %s", port->type ? type_word(port->type) : "  ");
	if (port->name) {
		out_char(printer->out, ' ');
		out_text(printer->out, printer->options->no_names ? HIDDEN_NAME : port->name);
	}
	out_char(printer->out, '\n');
}

void print_planned_node(struct printer *printer, unsigned indent, const char *lead,
			const struct plan_port *node)
{
	out_printf(printer->out, "%*s%s", indent, "", lead);
	print_guid(printer->out, node->node_guid);
	print_type_and_name(printer, node);
	print_detail(printer, indent + 4, "NodeDetails", node->details);
}

void print_planned_manager(struct printer *printer, unsigned indent, const char *lead,
			   const struct plan_port *manager, node_id found)
{
	out_printf(printer->out, "%*s%s", indent, "", lead);
	print_guid(printer->out, manager->node_guid);
	print_number(printer->out, manager);
	/* opareport's blank is a column short. */
	out_spaces(printer->out, manager->port_guid != 0);
	print_guid(printer->out, manager->port_guid);
	print_type_and_name(printer, manager);
	if (found != NO_NODE)
		print_detail(printer, indent + 4, "NodeDetails", node_details(printer, found));
	print_detail(printer, indent + 4, "SMDetails", manager->details);
}

void print_planned_end(struct printer *printer, unsigned indent, const struct plan_link *link,
		       unsigned end, int detail)
{
	const struct plan_port *port = &link->ends[end];
	unsigned rate = plan_link_rate(link, printer_fabric(printer)->dialect);
	struct out *out = printer->out;

	print_padded(out, end ? "<->" : rate ? rate_lead(rate).text : "", 4);
	if (!end && link->mtu)
		out_uint(out, link->mtu, 6);
	else
		out_spaces(out, 6);
	out_char(out, ' ');
	if (end >= link->end_count)
		return; /* in mid-line, as opareport leaves it */
	print_guid(out, port->node_guid);
	if (port->has_number || !port->port_guid) {
		print_number(out, port);
		out_spaces(out, GUID_COLUMNS - 3);
	} else {
		out_char(out, ' ');
		print_guid(out, port->port_guid);
	}
	print_type_and_name(printer, port);
	if (detail)
		print_detail(printer, indent + 4, "PortDetails", port->details);
}

/* opareport's id is an address in its memory. Ours is as wide, and as unique in one report. */
static void open_item(struct printer *printer, const char *element, enum plan_part part,
		      uint32_t item)
{
	open_with_guid(printer, element, UINT64_C(0x500000000000) | (uint64_t)part << 32 | item);
}

static void put_guid(struct printer *printer, const char *element, uint64_t guid)
{
	if (guid)
		tree_hex(printer->tree, element, guid, 16);
}

static void put_place(struct printer *printer, const struct plan_port *port)
{
	put_guid(printer, "NodeGUID", port->node_guid);
	if (port->has_number)
		tree_uint(printer->tree, "PortNum", port->number);
	put_detail(printer, "PortLabel", port->cage_label);
}

static void put_type_and_name(struct printer *printer, const struct plan_port *port)
{
	if (port->type)
		put_node_type(printer, port->type);
	if (!printer->options->no_names)
		put_detail(printer, "NodeDesc", port->name);
}

void open_planned_node(struct printer *printer, const char *element, uint32_t item)
{
	struct plan_port node = plan_node_as_port(&printer->query->plan->nodes.items[item]);

	open_item(printer, element, PLAN_NODES, item);
	put_place(printer, &node);
	put_type_and_name(printer, &node);
	put_detail(printer, "NodeDetails", node.details);
}

void open_planned_manager(struct printer *printer, const char *element, uint32_t item,
			  node_id found)
{
	const struct plan_port *manager = &printer->query->plan->managers.items[item];

	open_item(printer, element, PLAN_MANAGERS, item);
	put_place(printer, manager);
	put_type_and_name(printer, manager);
	if (found != NO_NODE)
		put_detail(printer, "NodeDetails", node_details(printer, found));
	put_detail(printer, "SMDetails", manager->details);
	put_guid(printer, "PortGUID", manager->port_guid);
}

void open_planned_link(struct printer *printer, const char *element, uint32_t item, int detail)
{
	const struct plan_link *link = &printer->query->plan->links.items[item];
	unsigned rate = plan_link_rate(link, printer_fabric(printer)->dialect);

	open_item(printer, element, PLAN_LINKS, item);
	if (rate)
		put_rate(printer, rate);
	if (link->mtu)
		tree_uint(printer->tree, "MTU", link->mtu);
	tree_uint(printer->tree, "Internal", link->internal);
	if (detail)
		put_cable_texts(printer, planned_cable_texts(link));
}

void open_planned_end(struct printer *printer, const struct plan_link *link, unsigned end,
		      int detail)
{
	const struct plan_port *port = &link->ends[end];

	tree_open(tree_repeat(printer->tree), "Port");
	tree_attributef(printer->tree, "id", "%u", end + 1);
	put_place(printer, port);
	put_guid(printer, "PortGUID", port->port_guid);
	put_type_and_name(printer, port);
	if (detail)
		put_detail(printer, "PortDetails", port->details);
}

static const struct {
	const char *one, *many, *element, *list_element;
} part_words[] = {
	[PLAN_NODES] = { "Input Node: ", "Input Nodes", "InputNode", "InputNodes" },
	[PLAN_MANAGERS] = { "Input SM: ", "Input SMs", "InputSM", "InputSMs" },
	[PLAN_LINKS] = { "Input Link: ", "Input Links", "InputLink", "InputLinks" },
};

struct picked {
	enum plan_part part;
	LIST(uint32_t) items;
	struct plan_match *match;
};

/* Adapters come before switches, whatever their order in the plan. */
static struct picked picked_from_plan(const struct query *query, enum plan_part part)
{
	const struct bitset *set = &query->focus->planned[part];
	struct picked picked = { part, .match = plan_resolve(query->plan, query->view->fabric) };

	for (unsigned type = NODE_ADAPTER; type <= NODE_ROUTER; type++)
		for (uint32_t item = 0; item < set->bound; item++)
			if (bitset_has(set, item) &&
			    type == (part == PLAN_NODES ? query->plan->nodes.items[item].type
							: NODE_ADAPTER))
				LIST_ADD(&picked.items, item);
	return picked;
}

static void print_pick(struct printer *printer, const struct picked *picked, uint32_t item)
{
	const struct plan *plan = printer->query->plan;
	const char *lead = picked->items.count == 1 ? part_words[picked->part].one : "";
	unsigned indent = *lead ? 4 : 8;

	if (picked->part == PLAN_NODES) {
		struct plan_port node = plan_node_as_port(&plan->nodes.items[item]);

		print_planned_node(printer, indent, lead, &node);
	} else if (picked->part == PLAN_MANAGERS) {
		print_planned_manager(printer, indent, lead, &plan->managers.items[item],
				      picked->match->managers[item].node);
	} else {
		for (unsigned end = 0; end < 2; end++) {
			out_printf(printer->out, "%*s", (int)(indent + strlen(lead)),
				   end ? "" : lead);
			print_planned_end(printer, indent + strlen(lead), &plan->links.items[item],
					  end, printer->query->detail);
		}
		if (printer->query->detail)
			print_cable_texts(printer, indent,
					  planned_cable_texts(&plan->links.items[item]));
	}
}

static void put_pick(struct printer *printer, const struct picked *picked, uint32_t item)
{
	const char *element = part_words[picked->part].element;

	if (picked->part == PLAN_NODES) {
		open_planned_node(printer, element, item);
	} else if (picked->part == PLAN_MANAGERS) {
		open_planned_manager(printer, element, item, picked->match->managers[item].node);
	} else {
		const struct plan_link *link = &printer->query->plan->links.items[item];

		open_planned_link(printer, element, item, printer->query->detail);
		for (unsigned end = 0; end < 2; end++) {
			open_planned_end(printer, link, end, printer->query->detail);
			tree_close(printer->tree);
		}
	}
	tree_close(printer->tree);
}

static void print_picked(struct printer *printer, const struct picked *picked)
{
	print_focus_block(printer);
	if (picked->items.count > 1)
		out_printf(printer->out, "    %zu %s:\n", picked->items.count,
			   part_words[picked->part].many);
	for (size_t i = 0; i < picked->items.count; i++)
		print_pick(printer, picked, picked->items.items[i]);
	out_char(printer->out, '\n');
}

static void put_picked(struct printer *printer, const struct picked *picked)
{
	tree_open(printer->tree, "Focus");
	put_selection(printer, printer->query->focus);
	if (picked->items.count > 1) {
		tree_open(printer->tree, part_words[picked->part].list_element);
		tree_uint(printer->tree, "Count", picked->items.count);
	}
	for (size_t i = 0; i < picked->items.count; i++)
		put_pick(printer, picked, picked->items.items[i]);
	close_if_opened(printer->tree, picked->items.count > 1);
	tree_close(printer->tree);
}

void show_planned_focus(struct printer *printer, enum plan_part part)
{
	if (!printer->query->focus || printer->options->quiet_focus) {
		show_focus(printer);
		return;
	}

	struct picked picked = picked_from_plan(printer->query, part);

	(printer->tree ? put_picked : print_picked)(printer, &picked);
	free(picked.items.items);
	plan_match_free(picked.match);
}
