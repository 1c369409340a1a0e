/* -o pathusage and treepathusage: the host-to-host paths on each link between switches. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/cable_users.h"
#include "fabscope/analysis/route_usage.h"
#include "fabscope/model/route.h"
#include "routing.h"

enum { SHOW_SWITCHES = 1, SHOW_PORTS = 2, SHOW_PATHS = 3 };

/* Both reports have two sides: received and sent, or sent up and sent down. */
enum { SIDES = 2 };

static const struct usage_words {
	const char *title, *element, *node_heading, *port_heading;
	const char *sides[SIDES], *side_elements[SIDES];
} usage_words[] = {
	[USAGE_BY_WAY] = { "Path Usage",
			   "PathUsage",
			   "NodeGUID         Type Name\n",
			   "    Port Rcv: FI-All    FI-Base  FI-NonBase  Xmt: FI-All    FI-Base  FI-NonBase\n",
			   { "Recv", "Xmit" },
			   { "Recv", "Xmit" } },
	[USAGE_BY_TIER] = { "Tree Path Usage",
			    "TreePathUsage",
			    "NodeGUID         Type Tier Name\n",
			    "    Port Up: FI-All     FI-Base  FI-NonBase Down: FI-All    FI-Base  FI-NonBase\n",
			    { "Up", "Down" },
			    { "Uplink", "Downlink" } },
};

static const struct {
	const char *label, *summary_element, *port_element;
} kind_words[PATH_KIND_COUNT] = {
	[PATHS_ALL] = { "All Paths:     ", "AllPaths", "AllPath" },
	[PATHS_BASE] = { "Base Paths:    ", "BasePaths", "BaseLid" },
	[PATHS_OTHER] = { "Non-Base Paths:", "NonBasePaths", "NonBaseLid" },
};

struct summary {
	uint32_t ports;
	uint32_t used[SIDES]; /* the ports that a side's mean is taken over */
	struct spread spreads[SIDES][PATH_KIND_COUNT];
};

struct lister {
	struct printer *printer;
	const struct usage_words *words;
	const struct path_usage *usage;
	const uint32_t *tiers; /* only for treepathusage */
	struct summary whole;
	uint32_t switches;
};

struct port_paths {
	uint64_t counts[SIDES][PATH_KIND_COUNT];
};

static struct port_paths paths_at(const struct lister *lister, port_id id)
{
	const struct fabric *fabric = printer_fabric(lister->printer);
	const struct port *port = fabric_port(fabric, id);
	struct port_paths paths = { 0 };
	bool up = lister->tiers &&
		  lister->tiers[fabric_port(fabric, port->peer)->node] > lister->tiers[port->node];

	for (int kind = 0; kind < PATH_KIND_COUNT; kind++) {
		if (!lister->tiers)
			paths.counts[0][kind] = path_usage_at(lister->usage, id, PATHS_IN, kind);
		paths.counts[!up][kind] = path_usage_at(lister->usage, id, PATHS_OUT, kind);
	}
	return paths;
}

static void summarize(const struct lister *lister, struct summary *summary,
		      const struct port_paths *paths)
{
	summary->ports++;
	for (int side = 0; side < SIDES; side++) {
		summary->used[side] += !lister->tiers || paths->counts[side][PATHS_ALL];
		for (int kind = 0; kind < PATH_KIND_COUNT; kind++)
			spread_add(&summary->spreads[side][kind], paths->counts[side][kind]);
	}
}

static void print_spreads(const struct lister *lister, const struct summary *summary, int indent)
{
	struct out *out = lister->printer->out;

	if (lister->tiers)
		out_printf(out, "%*s%u Uplink Port(s)  %u Downlink Port(s)\n", indent, "",
			   summary->used[0], summary->used[1]);
	for (int side = 0; side < SIDES; side++) {
		const char *name = lister->words->sides[side];
		uint32_t used = summary->used[side];

		for (int kind = 0; used && kind < PATH_KIND_COUNT; kind++) {
			const struct spread *spread = &summary->spreads[side][kind];

			out_printf(out,
				   "%*s%s %s Total: %" PRIu64 "  Avg: %" PRIu64 "  StdDev: %" PRIu64
				   "\n",
				   indent, "", name, kind_words[kind].label, spread->total,
				   spread_mean(spread, used), spread_deviation(spread, used));
			out_printf(out, "%*sMin: %" PRIu64 "  Max: %" PRIu64 "\n",
				   indent + (int)strlen(name) + 16, "", spread->min, spread->max);
		}
	}
}

/* The tree borrows the names of repeated elements only, so these may be built on the stack. */
static void put_joined(struct tree *tree, const char *first, const char *second, const char *third,
		       uint64_t value)
{
	char name[64];

	snprintf(name, sizeof(name), "%s%s%s", first, second, third);
	tree_uint(tree, name, value);
}

static void put_spreads(const struct lister *lister, const struct summary *summary)
{
	struct tree *tree = lister->printer->tree;

	for (int side = 0; lister->tiers && side < SIDES; side++)
		put_joined(tree, lister->words->side_elements[side], "PortCount", "",
			   summary->used[side]);
	for (int side = 0; side < SIDES; side++) {
		for (int kind = 0; kind < PATH_KIND_COUNT; kind++) {
			const struct spread *spread = &summary->spreads[side][kind];
			const char *way = lister->words->side_elements[side];
			const char *what = kind_words[kind].summary_element;

			put_joined(tree, way, what, "Total", spread->total);
			put_joined(tree, way, what, "Avg",
				   spread_mean(spread, summary->used[side]));
			put_joined(tree, way, what, "StdDev",
				   spread_deviation(spread, summary->used[side]));
			put_joined(tree, way, what, "Min", spread->min);
			put_joined(tree, way, what, "Max", spread->max);
		}
	}
}

static void show_summary(const struct lister *lister, const struct summary *summary, bool of_switch)
{
	struct printer *printer = lister->printer;
	bool tells_incomplete = of_switch == (lister->tiers != NULL);
	int indent = of_switch ? 4 : 0;

	if (printer->tree) {
		tree_uint(printer->tree, "ReportedPortCount", summary->ports);
		if (tells_incomplete)
			tree_uint(printer->tree, "IncompleteRoutes", lister->usage->incomplete);
		if (summary->ports)
			put_spreads(lister, summary);
		return;
	}
	out_printf(printer->out, "%*s%u Reported Port(s)\n", indent, "", summary->ports);
	if (tells_incomplete)
		out_printf(printer->out, "%*s%" PRIu64 " Incomplete Route(s)\n", indent, "",
			   lister->usage->incomplete);
	if (summary->ports)
		print_spreads(lister, summary, indent);
}

static void print_path_end(struct printer *printer, port_id id)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);
	const struct node *node = fabric_node(printer_fabric(printer), port->node);

	out_hex(printer->out, node->guid, 16);
	out_uint(printer->out, port->number, 4);
	out_char(printer->out, ' ');
	out_str(printer->out, type_word(node->type));
	out_char(printer->out, ' ');
	out_text(printer->out, shown_name(printer, port->node));
	out_char(printer->out, '\n');
}

static void show_path(struct printer *printer, const struct cable_path *path)
{
	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "Path");
		put_path_ends(printer, path->from, path->to, path->dlid);
		tree_close(printer->tree);
		return;
	}
	out_spaces(printer->out, 18);
	print_path_end(printer, path->from);
	out_str(printer->out, "        -> ");
	out_hex(printer->out, path->dlid, 8);
	out_char(printer->out, ' ');
	print_path_end(printer, path->to);
}

static void show_paths(const struct lister *lister, port_id id)
{
	const struct view *view = lister->printer->query->view;
	const struct port *port = fabric_port(view->fabric, id);
	struct cable_users users = { .path_limit = SIZE_MAX };
	struct route route = { 0 };

	if (route_link_forwards(view->fabric, id))
		cable_users_find(&users, view, id, NULL, NULL);
	if (!lister->tiers && route_link_forwards(view->fabric, port->peer))
		cable_users_find(&users, view, port->peer, NULL, NULL);
	cable_users_sort(&users, view->fabric);
	for (size_t i = 0; i < users.paths.count; i++) {
		const struct cable_path *path = &users.paths.items[i];
		port_id exit;
		enum route_end end =
			route_step(view->fabric, view->tables, port->node, path->dlid, &exit);

		/* A path that this switch has no exit for is not counted as received. */
		if (end == ROUTE_GOES_ON || end == ROUTE_WRONG_END)
			show_path(lister->printer, path);
		/* One that joins a loop here is counted as sent again when it comes round. */
		if (lister->usage->incomplete && path->out == id &&
		    route_trace(&route, view, path->from, path->dlid, NULL) == ROUTE_LOOP &&
		    route.node == port->node)
			show_path(lister->printer, path);
	}
	route_free(&route);
	cable_users_free(&users);
}

static void show_port(const struct lister *lister, port_id id, const struct port_paths *paths)
{
	struct printer *printer = lister->printer;
	unsigned number = fabric_port(printer_fabric(printer), id)->number;

	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "Value");
		tree_attributef(printer->tree, "Port", "%u", number);
	} else {
		out_uint(printer->out, number, 7);
	}
	for (int side = 0; side < SIDES; side++) {
		for (int kind = 0; kind < PATH_KIND_COUNT; kind++) {
			if (printer->tree)
				put_joined(printer->tree, "Ca", lister->words->side_elements[side],
					   kind_words[kind].port_element,
					   paths->counts[side][kind]);
			else
				out_uint(printer->out, paths->counts[side][kind], 12);
		}
	}
	if (!printer->tree)
		out_char(printer->out, '\n');
	if (printer->query->detail >= SHOW_PATHS)
		show_paths(lister, id);
	if (printer->tree)
		tree_close(printer->tree);
}

static void begin_switch(const struct lister *lister, node_id node)
{
	struct printer *printer = lister->printer;
	uint64_t guid = fabric_node(printer_fabric(printer), node)->guid;
	struct out *out = printer->out;

	if (printer->tree) {
		open_with_guid(printer, "Node", guid);
		tree_hex(printer->tree, "NodeGUID", guid, 16);
		tree_text(printer->tree, "NodeType", type_word(NODE_SWITCH));
		if (lister->tiers)
			tree_uint(printer->tree, "Tier", lister->tiers[node]);
		put_description(printer, node);
		return;
	}
	out_str(out, lister->words->node_heading);
	if (printer->query->detail >= SHOW_PORTS)
		out_str(out, lister->words->port_heading);
	if (printer->query->detail >= SHOW_PATHS)
		out_str(out, "            DLID  NodeGUID         Port Type Name\n");
	out_hex(out, guid, 16);
	out_str(out, " SW ");
	if (lister->tiers)
		out_printf(out, "%4u ", lister->tiers[node]);
	out_text(out, shown_name(printer, node));
	out_char(out, '\n');
}

static void list_switch(struct lister *lister, node_id node)
{
	struct printer *printer = lister->printer;
	const struct fabric *fabric = printer_fabric(printer);
	int detail = printer->query->detail;
	struct summary summary = { 0 };
	bool opened = false;

	lister->switches++;
	if (detail >= SHOW_SWITCHES)
		begin_switch(lister, node);
	FOR_EACH_PORT_OF(fabric_node(fabric, node), id) {
		port_id peer = fabric_port(fabric, id)->peer;
		struct port_paths paths;

		if (peer == NO_PORT || fabric_node_of(fabric, peer)->type != NODE_SWITCH)
			continue;
		paths = paths_at(lister, id);
		summarize(lister, &summary, &paths);
		summarize(lister, &lister->whole, &paths);
		if (detail < SHOW_PORTS)
			continue;
		if (printer->tree)
			open_once(printer->tree, "Ports", &opened);
		show_port(lister, id, &paths);
	}
	close_if_opened(printer->tree, opened);
	if (detail >= SHOW_SWITCHES)
		show_summary(lister, &summary, true);
	close_if_opened(printer->tree, printer->tree && detail >= SHOW_SWITCHES);
}

static int list_usage(struct lister *lister, struct error *err)
{
	struct printer *printer = lister->printer;
	const struct fabric *fabric = printer_fabric(printer);
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	if (printer->tree) {
		tree_open(printer->tree, lister->words->element);
		put_focus(printer);
		tree_uint(printer->tree, "ConnectedSwitchCount", fabric->totals.switches);
	} else {
		out_printf(printer->out, "%s\n", lister->words->title);
		print_focus(printer);
		print_fabric_count(printer, fabric->totals.switches, "Connected Switch(es)");
	}
	for (size_t i = 0; i < count; i++) {
		if (!progress_step(printer->query->progress, i, count))
			return error_cancelled(err);
		if (switch_has_tables(printer, nodes[i]))
			list_switch(lister, nodes[i]);
	}
	if (printer->tree)
		tree_uint(printer->tree, "ReportedSwitchCount", lister->switches);
	else
		out_printf(printer->out, "%u Reported Switch(es)\n", lister->switches);
	show_summary(lister, &lister->whole, false);
	end_report(printer);
	return 0;
}

int show_path_usage(struct printer *printer, const struct report *report, struct error *err)
{
	struct lister lister = { .printer = printer, .words = &usage_words[report->variant] };
	int status;
	struct path_usage *usage;
	uint32_t *tiers = NULL;

	if (skip_without_tables(printer))
		return 0;
	lister.usage = usage = path_usage_count(printer->query, err);
	if (!usage)
		return -1;
	if (report->variant == USAGE_BY_TIER)
		lister.tiers = tiers = path_usage_tiers(printer_fabric(printer));
	printer->found_fault |= usage->incomplete > 0;
	status = list_usage(&lister, err);
	free(tiers);
	free(usage);
	return status;
}
