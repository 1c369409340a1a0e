/* -o portgroups: each switch's adaptive routing groups, and the LIDs that use them. */
#include <inttypes.h>

#include "fabscope/analysis/port_groups.h"
#include "routing.h"

enum { SHOW_TABLES = 3 };

static void print_spread(struct out *out, const char *what, const struct spread *spread)
{
	out_printf(out, "%*sMax %s/Group : %" PRIu64 "\n", 9 - (int)strlen(what), "", what,
		   spread->max);
	out_printf(out, "%*sMin %s/Group : %" PRIu64 "\n", 9 - (int)strlen(what), "", what,
		   spread->min);
	out_printf(out, "%*sAvg %s/Group : %.1f\n", 9 - (int)strlen(what), "", what,
		   (double)((float)spread->total / (float)spread->count));
}

static void print_spreads(struct out *out, const struct group_spreads *spreads)
{
	out_printf(out, "         Num Groups : %" PRIu64 "\n", spreads->ports.count);
	print_spread(out, "Ports", &spreads->ports);
	print_spread(out, "Lids", &spreads->lids);
}

static void print_groups(struct printer *printer, node_id node)
{
	const struct view *view = printer->query->view;
	struct out *out = printer->out;

	for (unsigned group = 0; group < port_groups_count(view, node); group++) {
		const struct port_mask *mask = port_group(view, node, group);
		int number = port_mask_next(mask, 1);

		out_printf(out, "%19u : %s", group, number < 0 ? "None" : "");
		for (; number >= 0; number = port_mask_next(mask, number + 1))
			out_printf(out, "%d, ", number);
		out_char(out, '\n');
	}
	out_char(out, '\n');
}

static void print_ranges(struct out *out, struct bytes table)
{
	const uint8_t *groups = table.data;

	out_str(out, "    ----  Lid Range  ---- Group #\n");
	for (size_t first = 1, last; first < table.size; first = last + 1) {
		for (last = first; last + 1 < table.size && groups[last + 1] == groups[first];)
			last++;
		out_printf(out, "    0x%08zx - %08zx ", first, last);
		if (groups[first] == EXIT_NONE)
			out_str(out, "(none)\n");
		else
			out_printf(out, "%3u\n", groups[first]);
	}
}

static void print_switch(struct printer *printer, node_id node, void *whole)
{
	const struct view *view = printer->query->view;
	bool with_tables = printer->query->detail >= SHOW_TABLES;
	struct group_spreads spreads = { 0 };

	out_char(printer->out, '\n');
	print_node_brief(printer, 0, node);
	port_groups_measure(view, node, &spreads);
	port_groups_measure(view, node, whole);
	if (with_tables)
		out_str(printer->out, "              Group : Ports\n");
	if (!spreads.ports.count) {
		out_str(printer->out, "    (no groups)\n");
		return;
	}
	if (with_tables)
		print_groups(printer, node);
	print_spreads(printer->out, &spreads);
	if (with_tables)
		print_ranges(printer->out, tables_get(view->tables, node, TABLE_GROUP_FORWARDING));
}

static void print_whole(struct printer *printer, void *context)
{
	const struct group_spreads *whole = context;

	out_str(printer->out, whole->ports.count ? "\nSummary:\n" : "\nNo port groups found.\n");
	if (whole->ports.count)
		print_spreads(printer->out, whole);
}

static void put_groups(struct printer *printer, node_id node)
{
	const struct view *view = printer->query->view;

	for (unsigned group = 0; group < port_groups_count(view, node); group++) {
		const struct port_mask *mask = port_group(view, node, group);

		tree_open(tree_repeat(printer->tree), "Value");
		tree_attributef(printer->tree, "ID", "%u", group);
		tree_hex(printer->tree, "PortGroup", port_group_bits(mask), 16);
		tree_close(printer->tree);
	}
}

static void put_forwarding(struct tree *tree, struct bytes table)
{
	const uint8_t *groups = table.data;

	tree_open(tree, "PortGroupForwardingTable");
	for (size_t lid = 0; lid < table.size; lid++) {
		if (groups[lid] == EXIT_NONE)
			continue;
		tree_open(tree_repeat(tree), "Value");
		tree_attribute(tree, "LID", hex_text(lid, 4).text);
		tree_hex(tree, "PortGroup", groups[lid], 1);
		tree_close(tree);
	}
	tree_close(tree);
}

static void put_switch(struct printer *printer, node_id node, void *whole)
{
	const struct view *view = printer->query->view;
	bool with_tables = printer->query->detail >= SHOW_TABLES;
	struct group_spreads spreads = { 0 };
	struct tree *tree = printer->tree;

	(void)whole;
	port_groups_measure(view, node, &spreads);
	open_flat(tree_repeat(tree), "PortGroupSummary");
	open_switch(printer, node);
	if (spreads.ports.count) {
		if (with_tables)
			put_groups(printer, node);
		tree_uint(tree, "NumGroups", spreads.ports.count);
		tree_uint(tree, "MaxGroupSize", spreads.ports.max);
		tree_uint(tree, "MinGroupSize", spreads.ports.min);
		tree_uint(tree, "MaxLidsGroup", spreads.lids.max);
		tree_uint(tree, "MinLidsGroup", spreads.lids.min);
		if (with_tables)
			put_forwarding(tree,
				       tables_get(view->tables, node, TABLE_GROUP_FORWARDING));
	}
	tree_close(tree);
	close_flat(tree);
}

int show_port_groups(struct printer *printer, const struct report *report, struct error *err)
{
	const struct switch_listing listing = {
		.title = "Port Groups",
		.element = "PortGroups",
		.counted = "Connected Switches",
		.heading = "NodeGUID         Type Name\n",
		.at_detail_0 = true,
		.show = printer->tree ? put_switch : print_switch,
		.finish = printer->tree ? NULL : print_whole,
	};
	struct group_spreads whole = { 0 };

	(void)report;
	return list_switches(printer, &listing, &whole, err);
}
