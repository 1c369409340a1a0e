/* -o validatemcroutes */
#include <inttypes.h>

#include "fabscope/analysis/multicast_check.h"
#include "fabscope/base/verbose.h"
#include "routing.h"

enum { SHOW_PATHS = 1, SHOW_HEADINGS = 2 };

static const struct {
	const char *title, *element;
} kind_words[] = {
	[FLOOD_DEAD_PORT] = { "Unable to trace route", "UnableToTraceRoute" },
	[FLOOD_LOOP] = { "Found Loop", "FoundLoop" },
	[FLOOD_STRANGER] = { "End-node does not belong to McGroup", "EndNodeNoGroup" },
};

static void print_fault(struct printer *printer, const struct flood_fault *fault,
			const struct flood_step *steps)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct out *out = printer->out;

	out_printf(out, "MC Group 0x%04x\nNumber of Members:%u \n", fault->mlid, fault->members);
	for (size_t i = 0; i < fault->step_count; i++) {
		const struct port *in = fabric_port(fabric, steps[i].in);
		const struct node *node = fabric_node(fabric, in->node);

		out_printf(out, "0x%016" PRIx64 "\t%s\t", node->guid, type_word(node->type));
		out_text(out, shown_name(printer, in->node));
		out_printf(out, "\t%3u\t", in->number);
		if (steps[i].exit > 0)
			out_printf(out, "%3d\n", steps[i].exit);
		else
			out_str(out, "-\n");
	}
	if (printer->query->detail >= SHOW_HEADINGS)
		out_char(out, '\n');
}

static void put_fault(struct printer *printer, const struct flood_fault *fault,
		      const struct flood_step *steps)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct tree *tree = printer->tree;
	bool wrapped = printer->query->detail >= SHOW_HEADINGS || tree->syntax == TREE_JSON;

	if (wrapped)
		tree_open(tree_repeat(tree), "McPath");
	else
		tree->indent += tree->indent_step;
	tree_hex(tree, "MLID", fault->mlid, 4);
	tree_uint(tree, "MCGroupMembers", fault->members);
	for (size_t i = 0; i < fault->step_count; i++) {
		/* opareport names a switch's own port 0 by the port that the packet came in on. */
		size_t named = i && !fabric_port(fabric, steps[i].in)->number ? i - 1 : i;
		port_id id = named ? steps[named].in : fabric_end_port(fabric, steps[0].in);
		const struct port *port = fabric_port(fabric, id);
		const struct node *node = fabric_node(fabric, port->node);

		open_with_port(printer, "Port", id);
		tree_hex(tree, "NodeGUID", node->guid, 16);
		if (port->guid)
			tree_hex(tree, "PortGUID", port->guid, 16);
		put_node_type(printer, node->type);
		put_description(printer, port->node);
		tree_uint(tree, "EntryPort", fabric_port(fabric, steps[i].in)->number);
		if (steps[i].exit > 0)
			tree_uint(tree, "ExitPort", steps[i].exit);
		tree_close(tree);
	}
	if (wrapped)
		tree_close(tree);
	else
		tree->indent -= tree->indent_step;
}

static void show_faults(struct printer *printer, const struct multicast_check *check,
			enum flood_fault_kind kind)
{
	bool headed = printer->query->detail >= SHOW_HEADINGS;
	/* In JSON a name can stand only once in an object, so each kind gets its own. */
	bool apart = printer->tree && printer->tree->syntax == TREE_JSON;

	if (apart)
		tree_open(printer->tree, kind_words[kind].element);
	if (headed && printer->tree)
		tree_uint(printer->tree, apart ? "Paths" : kind_words[kind].element,
			  check->counts[kind]);
	else if (headed)
		out_printf(printer->out,
			   "%s. Num. of paths: %" PRIu64 "\n"
			   " NodeGUID\t\tType\tName\tEntry Port\tExitPort\n",
			   kind_words[kind].title, check->counts[kind]);
	for (size_t i = 0; i < check->faults.count; i++) {
		const struct flood_fault *fault = &check->faults.items[i];

		if (fault->kind == kind)
			(printer->tree ? put_fault : print_fault)(
				printer, fault, &check->steps.items[fault->first_step]);
	}
	close_if_opened(printer->tree, apart);
}

static void show_check(struct printer *printer, const struct multicast_check *check)
{
	uint64_t bad = 0;

	if (printer->tree) {
		tree_open(printer->tree, "ValidateMCRoutes");
		tree_uint(printer->tree, "MCGroup", check->groups);
	} else {
		out_printf(printer->out, "Validate Multicast Routes\n %u Multicast groups\n",
			   check->groups);
	}
	for (size_t kind = 0; kind < COUNT_OF(kind_words); kind++) {
		bad += check->counts[kind];
		if (check->counts[kind] && printer->query->detail >= SHOW_PATHS)
			show_faults(printer, check, kind);
	}
	if (printer->tree) {
		tree_uint(printer->tree, "AnalyzedMCRoutes", check->branches);
		tree_uint(printer->tree, "BadMCRoutes", bad);
	} else {
		out_printf(printer->out,
			   " Total Analyzed MC Routes from Entry Switch to HFI: %" PRIu64 "\n"
			   " MC Bad Paths %" PRIu64 "\n\n",
			   check->branches, bad);
	}
	end_report(printer);
}

int show_multicast_check(struct printer *printer, const struct report *report, struct error *err)
{
	struct multicast_check *check;

	(void)report;
	if (skip_without_tables(printer))
		return 0;
	check = multicast_check_run(printer->query, err);
	if (!check)
		return -1;
	printer->found_fault |= check->faults.count > 0;
	show_check(printer, check);
	/* The layout has no place for these two. */
	if (check->counts[FLOOD_MISSED])
		VERBOSE(SUBSYSTEM_ROUTES, LEVEL_WARN,
			"%" PRIu64
			" members do not get all of their group's packets: -o mcastfaults names them",
			check->counts[FLOOD_MISSED]);
	if (check->faults.count == FLOOD_FAULT_LIMIT)
		VERBOSE(SUBSYSTEM_ROUTES, LEVEL_WARN, "only the first %d bad paths are listed",
			FLOOD_FAULT_LIMIT);
	multicast_check_free(check);
	return 0;
}
