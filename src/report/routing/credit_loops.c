/* -o validatecreditloops and validatevlcreditloops. */
#include <inttypes.h>
#include <stdio.h>

#include "fabscope/analysis/route_check.h"
#include "routing.h"

enum { SHOW_FABRIC = 1, SHOW_GRAPHS = 3, LINK_NAME_SIZE = 1024 };

static void show_incomplete(void *printer, const struct broken_route *broken)
{
	show_route_between(printer, broken->from, broken->to);
}

/* opareport starts a loop one step before the link that it met first, and numbers it 2, 0, 1, 3. */
static size_t link_number(const struct credit_loop *loop, size_t step)
{
	size_t last_of_three = MIN(2, loop->channels.count - 1);

	if (step > last_of_three)
		return step;
	return step ? step - 1 : last_of_three;
}

static const char *link_name(const struct printer *printer, const struct credit_loop *loop,
			     size_t step, char name[LINK_NAME_SIZE])
{
	const struct fabric *fabric = printer_fabric(printer);
	size_t count = loop->channels.count;
	struct channel channel = loop->channels.items[(step + count - 1) % count];
	const struct port *out = fabric_port(fabric, channel.out);
	const struct port *in = fabric_port(fabric, out->peer);

	snprintf(name, LINK_NAME_SIZE, "%s:%u to %s:%u VL:%u", shown_name(printer, out->node),
		 out->number, shown_name(printer, in->node), in->number, channel.vl);
	return name;
}

static void print_loop_link(struct printer *printer, const struct credit_loop *loop, size_t step)
{
	char name[LINK_NAME_SIZE];

	out_printf(printer->out, "LINK %zu (", link_number(loop, step));
	out_text(printer->out, link_name(printer, loop, step, name));
	out_char(printer->out, ')');
}

static void print_loop(struct printer *printer, const struct credit_loop *loop)
{
	print_loop_link(printer, loop, 0);
	out_printf(printer->out, " is in a CYCLE of %zu:\n", loop->channels.count);
	for (size_t step = 0; step < loop->channels.count; step++) {
		out_printf(printer->out, "    %zu: ", step);
		print_loop_link(printer, loop, step);
		out_char(printer->out, '\n');
	}
}

static void print_graph(struct out *out, const char *name, uint64_t vertices, uint64_t arcs)
{
	out_printf(out, "%s summary: %" PRIu64 " vertices and %" PRIu64 " arcs\n", name, vertices,
		   arcs);
}

static void print_check(struct printer *printer, const struct credit_check *check)
{
	const struct route_check *routes = check->routes;
	struct out *out = printer->out;

	out_str(out, "Validate Credit Loop Routes\n");
	route_check_list(routes, show_incomplete, printer);
	if (printer->query->detail >= SHOW_FABRIC)
		out_printf(out,
			   "Fabric summary: %u devices, %u HFIs, %u switches,\n"
			   "\t%u connections, %" PRIu64 " routing decisions,\n"
			   "\t%" PRIu64 " analyzed routes, %" PRIu64 " incomplete routes\n",
			   check->hosts + check->switches, check->hosts, check->switches,
			   2 * check->links * check->lanes, check->decisions,
			   routes->routes - routes->incomplete, routes->incomplete);
	if (printer->query->detail >= SHOW_GRAPHS) {
		print_graph(out, "Full graph", check->channels, check->arcs);
		print_graph(out, "Pruned graph", check->core_channels, check->core_arcs);
	}
	out_str(out, check->loops.count ? "Deadlock detected in routes (Credit loops detected)\n"
					: "Routes are deadlock free (No credit loops detected)\n");
	for (size_t i = 0; i < check->loops.count; i++)
		print_loop(printer, &check->loops.items[i]);
}

/* An element after an empty line. */
static void open_apart(struct tree *tree, const char *name)
{
	if (tree->syntax == TREE_XML) {
		out_str(tree->out, tree->in_start_tag ? ">\n\n" : "\n");
		tree->in_start_tag = false;
	}
	tree_open(tree, name);
}

static void put_loop_link(struct printer *printer, const struct credit_loop *loop, size_t step)
{
	char name[LINK_NAME_SIZE];

	tree_uint(printer->tree, "LinkId", link_number(loop, step));
	tree_text(printer->tree, "LinkName", link_name(printer, loop, step, name));
}

static void put_loop(struct printer *printer, const struct credit_loop *loop)
{
	struct tree *tree = printer->tree;

	open_apart(tree_repeat(tree), "LinkSummary");
	tree_uint(tree, "LinkCycle", loop->channels.count);
	put_loop_link(printer, loop, 0);
	for (size_t step = 0; step < loop->channels.count; step++) {
		open_apart(tree_repeat(tree), "LinkStepSummary");
		tree_uint(tree, "LinkStep", step);
		put_loop_link(printer, loop, step);
		tree_close(tree);
	}
	tree_close(tree);
}

static void put_graph(struct tree *tree, const char *name, uint64_t vertices, uint64_t arcs)
{
	open_apart(tree, name);
	tree_uint(tree, "Vertices", vertices);
	tree_uint(tree, "Arcs", arcs);
	tree_close(tree);
}

static void put_check(struct printer *printer, const struct credit_check *check)
{
	const struct route_check *routes = check->routes;
	struct tree *tree = printer->tree;

	open_apart(tree, "ValidateCreditLoopRoutes");
	route_check_list(routes, show_incomplete, printer);
	if (printer->query->detail >= SHOW_FABRIC) {
		tree_open(tree, "CreditLoopFabricSummary");
		tree_uint(tree, "Devices", check->hosts + check->switches);
		tree_uint(tree, "HFIs", check->hosts);
		tree_uint(tree, "Switches", check->switches);
		tree_uint(tree, "Connections", 2 * check->links * check->lanes);
		tree_uint(tree, "RoutingDecisions", check->decisions);
		tree_uint(tree, "AnalyzedRoutes", routes->routes - routes->incomplete);
		tree_uint(tree, "IncompleteRoutes", routes->incomplete);
		tree_close(tree);
	}
	if (printer->query->detail >= SHOW_GRAPHS) {
		put_graph(tree, "CreditLoopFullGraphSummary", check->channels, check->arcs);
		put_graph(tree, "CreditLoopPrunedGraphSummary", check->core_channels,
			  check->core_arcs);
	}
	for (size_t i = 0; i < check->loops.count; i++)
		put_loop(printer, &check->loops.items[i]);
}

int show_credit_check(struct printer *printer, const struct report *report, struct error *err)
{
	struct credit_check *check;

	if (skip_without_tables(printer))
		return 0;
	check = credit_check_run(printer->query, report->variant == ROUTES_BY_LANE, err);
	if (!check)
		return -1;
	printer->found_fault |= check->loops.count || check->routes->incomplete;
	(printer->tree ? put_check : print_check)(printer, check);
	end_report(printer);
	credit_check_free(check);
	return 0;
}
