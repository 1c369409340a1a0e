/* The frame of the reports that go through the switches' tables. */
#include "fabscope/base/verbose.h"
#include "routing.h"

bool skip_without_tables(struct printer *printer)
{
	const struct view *view = printer->query->view;
	struct error lack;

	if (view->status.live || view->fabric->has & DATA_ROUTES ||
	    report_check_data(view, DATA_LINEAR, &lack) == 0)
		return false;
	if (!printer->options->quiet)
		VERBOSE(SUBSYSTEM_ROUTES, LEVEL_WARN, "%s", lack.message);
	say_skipped(printer, "provided snapshot was created without -r option");
	return true;
}

bool switch_has_tables(const struct printer *printer, node_id node)
{
	const struct view *view = printer->query->view;

	if (fabric_node(view->fabric, node)->type != NODE_SWITCH)
		return false;
	for (int kind = 0; kind < TABLE_KIND_COUNT; kind++)
		if (tables_get(view->tables, node, kind).data)
			return true;
	return view->status.live;
}

/* Returns how many to report, or -1. */
static int show_switches(struct printer *printer, const struct switch_listing *listing,
			 void *context, struct error *err)
{
	const struct query *query = printer->query;
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(query->view->fabric, &count);
	bool shows = query->detail || listing->at_detail_0;
	int reported = 0;

	for (size_t i = 0; i < count; i++) {
		if (!progress_step(query->progress, i, count))
			return error_cancelled(err);
		if (!switch_has_tables(printer, nodes[i]) ||
		    !selection_has_node(query->focus, nodes[i]))
			continue;
		if (shows && !reported && listing->heading && !printer->tree)
			out_str(printer->out, listing->heading);
		if (shows)
			listing->show(printer, nodes[i], context);
		reported += query->detail || !listing->uncounted_at_detail_0;
	}
	if (listing->finish)
		listing->finish(printer, context);
	return reported;
}

static int print_switches(struct printer *printer, const struct switch_listing *listing,
			  void *context, struct error *err)
{
	int reported = 0;

	out_printf(printer->out, "%s\n", listing->title);
	if (!skip_without_tables(printer)) {
		print_focus(printer);
		print_fabric_count(printer, printer_fabric(printer)->totals.switches,
				   listing->counted);
		reported = show_switches(printer, listing, context, err);
	}
	if (reported < 0)
		return -1;
	out_printf(printer->out, "%d Reported Switch(es)\n", reported);
	print_separator(printer);
	return 0;
}

static int put_switches(struct printer *printer, const struct switch_listing *listing,
			void *context, struct error *err)
{
	int reported = 0;

	tree_open(printer->tree, listing->element);
	if (!skip_without_tables(printer)) {
		put_focus(printer);
		tree_uint(printer->tree, "ConnectedSwitchCount",
			  printer_fabric(printer)->totals.switches);
		reported = show_switches(printer, listing, context, err);
	}
	if (reported < 0)
		return -1;
	tree_uint(printer->tree, "ReportedSwitchCount", reported);
	tree_close(printer->tree);
	return 0;
}

int list_switches(struct printer *printer, const struct switch_listing *listing, void *context,
		  struct error *err)
{
	return (printer->tree ? put_switches : print_switches)(printer, listing, context, err);
}

void open_switch(struct printer *printer, node_id node)
{
	uint64_t guid = fabric_node(printer_fabric(printer), node)->guid;

	open_with_guid(printer, "Node", guid);
	tree_hex(printer->tree, "NodeGUID", guid, 16);
	put_node_type(printer, NODE_SWITCH);
	put_node_name(printer, node);
}
