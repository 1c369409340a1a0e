/* -o validateroutes and validatevlroutes: the routes that do not arrive. */
#include <inttypes.h>

#include "fabscope/analysis/route_check.h"
#include "routing.h"

enum { SHOW_ROUTES = 1, SHOW_PORTS = 2 };

struct lister {
	struct printer *printer;
	bool by_lane;
	struct route_trail trail;
};

/* `level` is the SL column's content. */
static void print_end(struct lister *lister, port_id id, const char *level)
{
	struct printer *printer = lister->printer;
	const struct port *port = fabric_port(printer_fabric(printer), id);
	const struct node *node = fabric_node(printer_fabric(printer), port->node);

	out_hex(printer->out, node->guid, 16);
	out_uint(printer->out, port->number, 4);
	if (lister->by_lane)
		out_printf(printer->out, " %3s   ", level);
	else
		out_spaces(printer->out, 5);
	out_str(printer->out, type_word(node->type));
	out_spaces(printer->out, 2);
	out_text(printer->out, shown_name(printer, port->node));
	out_char(printer->out, '\n');
}

static void print_trail(struct lister *lister)
{
	struct printer *printer = lister->printer;
	struct out *out = printer->out;

	out_printf(out, "IncompletePath:\n    NodeGUID         Port Type %sName\n",
		   lister->by_lane ? "VL " : "");
	for (size_t i = 0; i < lister->trail.ports.count; i++) {
		struct trail_port step = lister->trail.ports.items[i];
		const struct port *port = fabric_port(printer_fabric(printer), step.port);
		const struct node *node = fabric_node(printer_fabric(printer), port->node);

		out_printf(out, "    0x%016" PRIx64 " %3u %s ", node->guid, port->number,
			   type_word(node->type));
		if (lister->by_lane)
			out_printf(out, "%3u ", step.vl);
		out_text(out, shown_name(printer, port->node));
		out_char(out, '\n');
	}
}

static void put_trail(struct lister *lister)
{
	struct printer *printer = lister->printer;

	tree_open(printer->tree, "IncompletePath");
	for (size_t i = 0; i < lister->trail.ports.count; i++) {
		struct trail_port step = lister->trail.ports.items[i];

		open_port_identity(printer, step.port, 0);
		if (lister->by_lane)
			tree_uint(printer->tree, "VL", step.vl);
		put_description(printer, fabric_port(printer_fabric(printer), step.port)->node);
		tree_close(printer->tree);
	}
	tree_close(printer->tree);
}

static void show_broken(void *context, const struct broken_route *broken)
{
	struct lister *lister = context;
	struct printer *printer = lister->printer;
	bool with_ports = printer->query->detail >= SHOW_PORTS;

	if (with_ports)
		route_check_trail(&lister->trail, printer->query->view, broken, lister->by_lane);
	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "Path");
		put_path_ends(printer, broken->from, broken->to, broken->dlid);
		if (lister->by_lane)
			tree_uint(printer->tree, "SL", broken->level);
		if (with_ports)
			put_trail(lister);
		tree_close(printer->tree);
		return;
	}
	out_spaces(printer->out, 10);
	print_end(lister, broken->from, text_count(broken->level).text);
	out_printf(printer->out, "-> 0x%08x ", broken->dlid);
	print_end(lister, broken->to, "");
	if (with_ports)
		print_trail(lister);
	out_char(printer->out, '\n');
}

static void print_check(struct lister *lister, const struct route_check *check)
{
	struct printer *printer = lister->printer;

	out_str(printer->out, "Validate Routes\n");
	print_fabric_counts(printer, "Connected FIs");
	if (printer->query->detail >= SHOW_ROUTES) {
		out_printf(printer->out,
			   "Incomplete Paths:\n    DLID  NodeGUID          %s Type Name\n",
			   lister->by_lane ? "Port  SL" : "   Port");
		route_check_list(check, show_broken, lister);
	}
	out_printf(printer->out, "%" PRIu64 " Analyzed Routes\n%" PRIu64 " Incomplete Route(s)\n",
		   check->routes, check->incomplete);
}

static void put_check(struct lister *lister, const struct route_check *check)
{
	struct printer *printer = lister->printer;

	tree_open(printer->tree, "ValidateRoutes");
	put_fabric_counts(printer, "ConnectedFICount");
	if (printer->query->detail >= SHOW_ROUTES) {
		tree_open(printer->tree, "IncompletePaths");
		route_check_list(check, show_broken, lister);
		tree_close(printer->tree);
	}
	tree_uint(printer->tree, "AnalyzedRoutes", check->routes);
	tree_uint(printer->tree, "IncompleteRoutes", check->incomplete);
}

int show_route_check(struct printer *printer, const struct report *report, struct error *err)
{
	struct lister lister = { .printer = printer, .by_lane = report->variant == ROUTES_BY_LANE };
	struct route_check *check;

	if (skip_without_tables(printer))
		return 0;
	check = route_check_run(printer->query, lister.by_lane, err);
	if (!check)
		return -1;
	printer->found_fault |= check->incomplete > 0;
	(printer->tree ? put_check : print_check)(&lister, check);
	end_report(printer);
	route_trail_free(&lister.trail);
	route_check_free(check);
	return 0;
}
