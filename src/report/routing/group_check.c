/* -o validatepgs: whether every port of every adaptive routing group leads to its LIDs. */
#include <inttypes.h>

#include "fabscope/analysis/port_groups.h"
#include "routing.h"

enum { SHOW_ROUTES = 3 };

/* A fault's name in XML, and whether it names the path's start and its LID. */
static const struct {
	const char *name;
	bool slid, dlid;
} fault_words[] = {
	[GROUP_ONLY] = { "BadDLID", false, false },
	[GROUP_FOR_SELF] = { "Port0ARError", false, false },
	[GROUP_FOR_NEIGHBOR] = { "BadMembership", true, true },
	[GROUP_AT_END] = { "BadMembership", true, true },
	[GROUP_NO_ENTRY] = { "NoPath", false, true },
	[GROUP_DEAD_PORT] = { "NoPort", true, true },
	[GROUP_TOO_LONG] = { "HopsExceeded", true, true },
	[GROUP_UNEVEN] = { "InconsistentHopCount", true, true },
	[GROUP_WRONG_END] = { "BadTermination", true, true },
	[GROUP_WRONG_NEIGHBOR] = { "BadTermination", false, true },
	[GROUP_WRONG_MEMBER] = { "BadTermination", false, true },
};

static void print_complaint(struct out *out, const struct group_fault *fault, uint64_t guid,
			    uint32_t slid)
{
	uint32_t dlid = fault->dlid;

	switch (fault->kind) {
	case GROUP_ONLY:
		out_printf(out, "ERROR: LID 0x%x is in the PGFT but not the LFT.\n", dlid);
		break;
	case GROUP_FOR_SELF:
		out_printf(out,
			   "ERROR: Switch is in its own port group forwarding table (LID 0x%x).\n",
			   dlid);
		break;
	case GROUP_FOR_NEIGHBOR:
		out_printf(
			out,
			"ERROR: LFT path from 0x%x to 0x%x terminates but is also in the PGFT. (%u)\n",
			slid, dlid, fault->exit + 1);
		break;
	case GROUP_AT_END:
		out_printf(
			out,
			"ERROR: LFT Path from 0x%x to 0x%x terminates but is also in the PGFT: (%u)\n",
			slid, dlid, fault->exit - 1);
		break;
	case GROUP_NO_ENTRY:
		out_printf(out, "No path to LID 0x%x\n", dlid);
		break;
	case GROUP_DEAD_PORT:
		out_printf(out, "Unable to find port %u\n", fault->exit);
		break;
	case GROUP_TOO_LONG:
		out_printf(
			out,
			"ERROR: Path from 0x%x to 0x%x exceeds normal path length or max hops.\n",
			slid, dlid);
		break;
	case GROUP_UNEVEN:
		out_printf(out,
			   "ERROR: Paths from 0x%016" PRIx64
			   ", (LID 0x%x) to LID 0x%x have inconsistent hop counts: %u vs %u\n",
			   guid, slid, dlid, fault->lengths[0], fault->lengths[1]);
		break;
	case GROUP_WRONG_END:
		out_printf(out, "ERROR: Path from 0x%x to 0x%x terminates at the wrong device:\n",
			   slid, dlid);
		break;
	case GROUP_WRONG_NEIGHBOR:
		out_printf(out, "Path to 0x%x terminates at the wrong device:\n", dlid);
		break;
	case GROUP_WRONG_MEMBER:
		out_printf(out,
			   "ERROR: AR Path from 0x%x to 0x%x terminates at the wrong device.\n",
			   slid, dlid);
		break;
	}
}

static void print_fault(void *context, const struct group_fault *fault)
{
	struct printer *printer = context;
	const struct fabric *fabric = printer_fabric(printer);
	const struct node *node = fabric_node(fabric, fault->node);

	printer->found_fault = true;
	print_complaint(printer->out, fault, node->guid,
			fabric_port(fabric, node->first_port)->lid);
	for (size_t i = 0; i < fault->trail.count; i++) {
		struct group_trail step = fault->trail.items[i];

		out_printf(printer->out, "    Hop %u: 0x%016" PRIx64 ", (LID 0x%x)\n", step.hop,
			   fabric_node_of(fabric, step.in)->guid, fabric_port_lid(fabric, step.in));
	}
}

static void put_fault(void *context, const struct group_fault *fault)
{
	struct printer *printer = context;
	const struct fabric *fabric = printer_fabric(printer);
	struct tree *tree = printer->tree;

	printer->found_fault = true;
	tree_open(tree_repeat(tree), "ARError");
	tree_attribute(tree, "Value", fault_words[fault->kind].name);
	if (fault_words[fault->kind].slid)
		tree_uint(tree, "SLID",
			  fabric_port_lid(fabric, fabric_node(fabric, fault->node)->first_port));
	if (fault_words[fault->kind].dlid)
		tree_uint(tree, "DLID", fault->dlid);
	if (fault->kind == GROUP_UNEVEN) {
		tree_uint(tree, "PL1", fault->lengths[0]);
		tree_uint(tree, "PL2", fault->lengths[1]);
	}
	tree->indent -= tree->indent_step;
	for (size_t i = 0; i < fault->trail.count; i++) {
		tree_open(tree_repeat(tree), "Hop");
		tree_attributef(tree, "Value", "%u", fault->trail.items[i].hop);
		tree_hex(tree, "NodeGUID", fabric_node_of(fabric, fault->trail.items[i].in)->guid,
			 16);
		tree_close(tree);
	}
	if (tree->in_start_tag && tree->syntax == TREE_XML) {
		out_str(tree->out, " />\n");
		tree->in_start_tag = false;
		tree->depth--;
	} else {
		close_flat(tree);
	}
}

static void print_route(void *context, const struct group_route *route)
{
	struct printer *printer = context;

	out_printf(printer->out, "    0x%016" PRIx64 " - 0x%08x - %3u  - %3u\n",
		   fabric_port(printer_fabric(printer), route->to)->guid, route->dlid,
		   route->length, route->alternates);
}

static void put_route(void *context, const struct group_route *route)
{
	struct printer *printer = context;
	struct tree *tree = printer->tree;

	tree_open(tree_repeat(tree), "Route");
	tree_hex(tree, "DLID", route->dlid, 1);
	tree_hex(tree, "PortGUID", (uint32_t)fabric_port(printer_fabric(printer), route->to)->guid,
		 1);
	tree_hex(tree, "HopCount", route->length + 1, 1);
	tree_uint(tree, "Alternates", route->alternates);
	tree_close(tree);
}

static void show_groups(struct printer *printer, node_id node)
{
	const struct view *view = printer->query->view;
	struct tree *tree = printer->tree;

	if (tree)
		tree_open(tree, "PortGroups");
	else
		out_str(printer->out, "Port Groups:\n");
	for (unsigned group = 0; group < port_groups_count(view, node); group++) {
		uint64_t bits = port_group_bits(port_group(view, node, group));

		if (!tree) {
			out_printf(printer->out, "    PG %3u : 0x%016" PRIx64 "\n", group, bits);
			continue;
		}
		tree_open(tree_repeat(tree), "PortGroup");
		tree_attributef(tree, "Id", "%u", group);
		tree_hex(tree, "Value", bits, 16);
		tree_close(tree);
	}
	close_if_opened(tree, tree);
}

static void show_repeated_groups(struct printer *printer, node_id node)
{
	const struct view *view = printer->query->view;
	bool any = false;

	for (unsigned group = 0; group < port_groups_count(view, node); group++) {
		uint64_t bits = port_group_bits(port_group(view, node, group));

		if (!port_group_repeats(view, node, group))
			continue;
		any = true;
		if (printer->tree)
			tree_hex(tree_repeat(printer->tree), "DuplicatePortGroup", bits, 16);
		else
			out_printf(printer->out,
				   "Duplicate port groups with value 0x%016" PRIx64 ".\n", bits);
	}
	if (any)
		show_groups(printer, node);
}

static uint64_t print_switch(struct printer *printer, struct group_checker *checker, node_id node)
{
	bool with_routes = printer->query->detail >= SHOW_ROUTES;
	struct group_observer observer = { print_fault, with_routes ? print_route : NULL, printer };

	print_node_brief(printer, 0, node);
	if (!port_groups_enabled(printer_fabric(printer), node)) {
		out_str(printer->out, "    Adaptive Routing Disabled.\n");
		return 0;
	}
	if (!port_groups_count(printer->query->view, node)) {
		out_str(printer->out, "    No port groups defined.\n");
		return 0;
	}
	show_repeated_groups(printer, node);
	if (with_routes)
		out_str(printer->out,
			"Route List:\n    Guid               - Lid        - Hops - Alts\n");
	return group_checker_run(checker, node, &observer);
}

/* In JSON the faults follow the routes, since a name can stand only once in an object. */
static uint64_t put_switch(struct printer *printer, struct group_checker *checker, node_id node)
{
	struct group_observer observer = { put_fault, NULL, printer };
	bool apart = printer->tree->syntax == TREE_JSON;
	uint64_t tested = 0;

	open_switch(printer, node);
	if (port_groups_enabled(printer_fabric(printer), node) &&
	    port_groups_count(printer->query->view, node)) {
		bool with_routes = printer->query->detail >= SHOW_ROUTES;

		show_repeated_groups(printer, node);
		if (with_routes) {
			struct group_observer routes = { apart ? NULL : put_fault, put_route,
							 printer };

			open_flat(printer->tree, "AdaptiveRoutes");
			tested = group_checker_run(checker, node, &routes);
		}
		if (!with_routes || apart)
			tested = group_checker_run(checker, node, &observer);
		if (with_routes)
			close_flat(printer->tree);
	}
	tree_close(printer->tree);
	return tested;
}

int show_group_check(struct printer *printer, const struct report *report, struct error *err)
{
	struct group_checker *checker;
	size_t count, done;
	const node_id *nodes = fabric_nodes_by_guid(printer_fabric(printer), &count);
	uint64_t tested = 0;

	(void)report;
	if (skip_without_tables(printer))
		return 0;
	if (printer->tree) {
		tree_open(printer->tree, "ValidatePortGroups");
		put_fabric_counts(printer, "ConnectedHFICount");
	} else {
		out_str(printer->out, "Validate Port Groups\n");
		print_fabric_counts(printer, "Connected HFIs");
		out_str(printer->out, "NodeGUID         Type Name\n");
	}
	checker = group_checker_new(printer->query->view);
	for (done = 0; done < count && progress_step(printer->query->progress, done, count); done++)
		if (fabric_node(printer_fabric(printer), nodes[done])->type == NODE_SWITCH)
			tested += (printer->tree ? put_switch : print_switch)(printer, checker,
									      nodes[done]);
	group_checker_free(checker);
	if (done < count)
		return error_cancelled(err);
	if (printer->tree) {
		tree_uint(printer->tree, "RoutesTested", tested);
		tree_close(printer->tree);
	} else {
		out_printf(printer->out, "Alternate Routes Tested: %" PRIu64 "\n", tested);
	}
	return 0;
}
