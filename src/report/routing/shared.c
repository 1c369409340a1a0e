#include <inttypes.h>
#include <stdio.h>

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

void print_switch_line(struct printer *printer, node_id node)
{
	out_hex(printer->out, fabric_node(printer_fabric(printer), node)->guid, 16);
	out_str(printer->out, " SW ");
	out_text(printer->out, shown_name(printer, node));
	out_char(printer->out, '\n');
	print_detail(printer, 4, "NodeDetails", node_details(printer, node));
}

void open_switch(struct printer *printer, node_id node)
{
	uint64_t guid = fabric_node(printer_fabric(printer), node)->guid;

	open_with_guid(printer, "Node", guid);
	tree_hex(printer->tree, "NodeGUID", guid, 16);
	put_node_type(printer, NODE_SWITCH);
	put_node_name(printer, node);
}

static uint32_t lid_count(const struct fabric *fabric)
{
	size_t count;

	fabric_ports_by_lid(fabric, &count);
	return count;
}

static uint32_t adapter_count(const struct fabric *fabric)
{
	return fabric->totals.adapters + fabric->totals.aggregation_nodes;
}

void print_fabric_counts(struct printer *printer, const char *adapters)
{
	const struct fabric *fabric = printer_fabric(printer);

	print_fabric_count(printer, lid_count(fabric), "LID(s)");
	print_fabric_count(printer, adapter_count(fabric), adapters);
	print_fabric_count(printer, fabric->totals.switches, "Connected Switch(es)");
}

void put_fabric_counts(struct printer *printer, const char *adapter_element)
{
	const struct fabric *fabric = printer_fabric(printer);

	tree_uint(printer->tree, "FabricLIDCount", lid_count(fabric));
	tree_uint(printer->tree, adapter_element, adapter_count(fabric));
	tree_uint(printer->tree, "ConnectedSwitchCount", fabric->totals.switches);
}

void open_port_identity(struct printer *printer, port_id id, uint32_t dlid)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);
	const struct node *node = fabric_node(printer_fabric(printer), port->node);

	open_with_port(printer, "Port", id);
	if (dlid)
		tree_hex(printer->tree, "DLID", dlid, 4);
	tree_hex(printer->tree, "NodeGUID", node->guid, 16);
	if (port->guid)
		tree_hex(printer->tree, "PortGUID", port->guid, 16);
	tree_uint(printer->tree, "PortNum", port->number);
	put_node_type(printer, node->type);
}

void put_path_ends(struct printer *printer, port_id from, port_id to, uint32_t dlid)
{
	const struct fabric *fabric = printer_fabric(printer);

	open_port_identity(printer, from, 0);
	put_description(printer, fabric_port(fabric, from)->node);
	tree_close(printer->tree);
	open_port_identity(printer, to, dlid);
	put_description(printer, fabric_port(fabric, to)->node);
	tree_close(printer->tree);
}

void put_rate_and_lifetime(struct tree *tree, enum dialect dialect, unsigned rate,
			   unsigned lifetime)
{
	tree_text(tree, "Rate", rate_code_word(dialect, rate).text);
	tree_uint(tree, "Rate_Int", rate);
	tree_text(tree, "PktLifeTime", timeout_word(lifetime).text);
	tree_uint(tree, "PktLifeTime_Int", lifetime);
}

struct gid_text gid_text(uint64_t prefix, const char *joint, uint64_t guid)
{
	struct gid_text gid;

	snprintf(gid.text, sizeof(gid.text), "0x%016" PRIx64 "%s%016" PRIx64, prefix, joint, guid);
	return gid;
}

struct short_text hex_text(uint64_t value, int digits)
{
	struct short_text hex;

	snprintf(hex.text, sizeof(hex.text), "0x%0*llx", digits, (unsigned long long)value);
	return hex;
}
