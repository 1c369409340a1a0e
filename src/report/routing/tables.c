/* -o linear, mcast and portusage: each switch's tables, entry by entry or summed up. */
#include <stdlib.h>

#include "fabscope/analysis/route_usage.h"
#include "routing.h"

static const struct port *neighbor_at(const struct fabric *fabric, node_id node, unsigned exit)
{
	port_id out = node_port(fabric_node(fabric, node), exit);
	port_id peer = out == NO_PORT ? NO_PORT : fabric_port(fabric, out)->peer;

	return peer == NO_PORT ? NULL : fabric_port(fabric, peer);
}

static const char *exit_details(const struct fabric *fabric, node_id node, unsigned exit)
{
	port_id out = node_port(fabric_node(fabric, node), exit);

	return out == NO_PORT ? NULL : fabric_port_text(fabric, out, PORT_DETAILS);
}

static void add_line(struct out *text, int indent, const char *details)
{
	if (!details)
		return;
	out_printf(text, "\n%*s", indent, "");
	out_text(text, details);
}

/* All of a line that follows the LID. */
static struct out describe_exit(struct printer *printer, node_id node, unsigned exit)
{
	const struct port *neighbor = neighbor_at(printer_fabric(printer), node, exit);
	struct out text = { 0 };

	out_printf(&text, " %3u", exit);
	if (neighbor) {
		out_printf(&text, "       %3u ", neighbor->number);
		out_text(&text, shown_name(printer, neighbor->node));
		add_line(&text, 25, node_details(printer, neighbor->node));
	}
	add_line(&text, 13, exit_details(printer_fabric(printer), node, exit));
	out_char(&text, '\n');
	return text;
}

static void print_linear_table(struct printer *printer, node_id node, void *context)
{
	struct bytes table = tables_get(printer->query->view->tables, node, TABLE_LINEAR);
	const uint8_t *exits = table.data;
	struct out endings[EXIT_NONE] = { 0 };

	(void)context;
	print_node_brief(printer, 0, node);
	for (size_t lid = 0; lid < table.size; lid++) {
		struct out *ending;

		if (exits[lid] == EXIT_NONE)
			continue;
		ending = &endings[exits[lid]];
		if (!ending->data)
			*ending = describe_exit(printer, node, exits[lid]);
		out_spaces(printer->out, 4);
		out_hex(printer->out, lid, 4);
		out_bytes(printer->out, ending->data, ending->size);
	}
	for (size_t exit = 0; exit < COUNT_OF(endings); exit++)
		free(endings[exit].data);
}

static void put_linear_table(struct printer *printer, node_id node, void *context)
{
	struct bytes table = tables_get(printer->query->view->tables, node, TABLE_LINEAR);
	const uint8_t *exits = table.data;
	struct tree *tree = printer->tree;
	bool opened = false;

	(void)context;
	open_switch(printer, node);
	for (size_t lid = 0; lid < table.size; lid++) {
		const struct port *neighbor;

		if (exits[lid] == EXIT_NONE)
			continue;
		open_once(tree, "LinearFDB", &opened);
		tree_open(tree_repeat(tree), "Value");
		tree_attributef(tree, "LID", "0x%04zx", lid);
		tree_uint(tree, "EgressPort", exits[lid]);
		put_detail(printer, "PortDetails",
			   exit_details(printer_fabric(printer), node, exits[lid]));
		neighbor = neighbor_at(printer_fabric(printer), node, exits[lid]);
		if (neighbor) {
			tree_uint(tree, "NeighborPort", neighbor->number);
			tree_text(tree, "NeighborNodeDesc", shown_name(printer, neighbor->node));
			put_detail(printer, "NeighborNodeDetails",
				   node_details(printer, neighbor->node));
		}
		tree_close(tree);
	}
	close_if_opened(tree, opened);
	tree_close(tree);
}

/* An entry is shown in pieces of 64 ports, as the wire has it. */
static void show_mcast_word(struct printer *printer, uint32_t mlid, unsigned position,
			    uint64_t word)
{
	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "Value");
		tree_attributef(printer->tree, "pos", "%u", position);
		tree_attributef(printer->tree, "LID", "0x%04x", mlid);
		tree_close_with_text(printer->tree, hex_text(word, 0).text);
		return;
	}
	out_printf(printer->out, "    0x%04x", mlid);
	for (; word; word &= word - 1)
		out_printf(printer->out, " %02u", position * 64 + __builtin_ctzll(word));
	out_char(printer->out, '\n');
}

static void show_mcast_table(struct printer *printer, node_id node, void *context)
{
	const struct view *view = printer->query->view;
	const struct port_mask *mask;
	bool opened = false;

	(void)context;
	if (printer->tree)
		open_switch(printer, node);
	else
		print_node_brief(printer, 0, node);
	for (uint32_t entry = 0; (mask = tables_multicast(view->tables, node, entry)); entry++) {
		for (unsigned position = 0; position < COUNT_OF(mask->words); position++) {
			if (!mask->words[position])
				continue;
			if (printer->tree)
				open_once(printer->tree, "MulticastFDB", &opened);
			show_mcast_word(printer, multicast_first_lid(view->fabric->dialect) + entry,
					position, mask->words[position]);
		}
	}
	if (printer->tree) {
		close_if_opened(printer->tree, opened);
		tree_close(printer->tree);
	}
}

static void print_lid_usage(struct printer *printer, node_id node, void *owners)
{
	struct lid_usage usage[EXIT_NONE];

	lid_usage_count(printer->query->view, owners, node, usage);
	out_str(printer->out, "NodeGUID         Type Name\n"
			      "    Port Total FI-All  FI-Base Switch\n");
	print_node_brief(printer, 0, node);
	for (unsigned number = 1; number < EXIT_NONE; number++)
		if (usage[number].total)
			out_printf(printer->out, "    %3u %6u %6u %8u %6u\n", number,
				   usage[number].total, usage[number].adapters,
				   usage[number].adapter_bases, usage[number].switches);
}

static void put_nonzero(struct tree *tree, const char *name, uint32_t count)
{
	if (count)
		tree_uint(tree, name, count);
}

static void put_lid_usage(struct printer *printer, node_id node, void *owners)
{
	struct lid_usage usage[EXIT_NONE];
	struct tree *tree = printer->tree;
	bool opened = false;

	lid_usage_count(printer->query->view, owners, node, usage);
	open_switch(printer, node);
	for (unsigned number = 1; number < EXIT_NONE; number++) {
		if (!usage[number].total)
			continue;
		open_once(tree, "Ports", &opened);
		tree_open(tree_repeat(tree), "Value");
		tree_attributef(tree, "Port", "%u", number);
		tree_uint(tree, "TotalLid", usage[number].total);
		put_nonzero(tree, "CaAllLid", usage[number].adapters);
		put_nonzero(tree, "CaBaseLid", usage[number].adapter_bases);
		put_nonzero(tree, "SwitchLid", usage[number].switches);
		put_nonzero(tree, "RouterLid", usage[number].routers);
		tree_close(tree);
	}
	close_if_opened(tree, opened);
	tree_close(tree);
}

#define LINEAR_HEADING                                                                             \
	"NodeGUID         Type Name\n"                                                             \
	"          Egress      Neighbor\n"                                                         \
	"      LID Port       Port   Name\n"

int show_linear(struct printer *printer, const struct report *report, struct error *err)
{
	const struct switch_listing listing = {
		.title = "Linear FDB Tables",
		.element = "LinearFDBs",
		.counted = "Connected Switches",
		.heading = printer->query->plan ? LINEAR_HEADING
				   "             PortDetails NodeDetails\n"
						: LINEAR_HEADING,
		.show = printer->tree ? put_linear_table : print_linear_table,
	};

	(void)report;
	return list_switches(printer, &listing, NULL, err);
}

int show_mcast(struct printer *printer, const struct report *report, struct error *err)
{
	static const struct switch_listing listing = {
		.title = "Multicast FDB Tables",
		.element = "MulticastFDBs",
		.counted = "Connected Switches",
		.heading = "NodeGUID         Type Name\n"
			   "      LID Ports\n",
		.show = show_mcast_table,
	};

	(void)report;
	return list_switches(printer, &listing, NULL, err);
}

int show_port_usage(struct printer *printer, const struct report *report, struct error *err)
{
	const struct switch_listing listing = {
		.title = "Port Usage",
		.element = "PortUsage",
		.counted = "Connected Switch(es)",
		.uncounted_at_detail_0 = true,
		.show = printer->tree ? put_lid_usage : print_lid_usage,
	};
	struct lid_owners owners = lid_owners_of(printer_fabric(printer));
	int status = list_switches(printer, &listing, &owners, err);

	(void)report;
	free(owners.kinds);
	return status;
}
