/* -o route: the links between each port of the source and each port of the destination. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/trip.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/sa_records.h"
#include "routing.h"

enum { SHOW_RECORDS = 1, SHOW_LINKS = 2 };

static struct gid_text gid_of(struct trip_address address)
{
	return gid_text(address.prefix, ":", address.guid);
}

static const char *yes_no(uint64_t flag)
{
	return flag ? "Y" : "N";
}

static void print_record(struct printer *printer, const struct trip_path *path)
{
	const uint8_t *record = path->record;
	struct out *out = printer->out;

	out_printf(out, "    SGID: %s\n    DGID: %s\n", gid_of(path->source).text,
		   gid_of(path->destination).text);
	out_printf(out, "    SLID: 0x%04x DLID: 0x%04x Reversible: %s", path->source.lid,
		   path->destination.lid, yes_no(!record || bits_get(record, PATH_REVERSIBLE)));
	if (record) {
		out_printf(out, " PKey: 0x%04x\n", (unsigned)bits_get(record, PATH_PKEY));
		out_printf(out, "    Raw: %s FlowLabel: 0x%05x HopLimit: 0x%02x TClass: 0x%02x\n",
			   yes_no(bits_get(record, PATH_RAW_TRAFFIC)),
			   (unsigned)bits_get(record, PATH_FLOW_LABEL),
			   (unsigned)bits_get(record, PATH_HOP_LIMIT),
			   (unsigned)bits_get(record, PATH_TRAFFIC_CLASS));
		out_printf(out, "    SL: %2u Mtu: %5u Rate: %4s PktLifeTime: %7s Pref: %u",
			   (unsigned)bits_get(record, PATH_SL),
			   opa_mtu_bytes(bits_get(record, PATH_MTU)),
			   rate_code_word(printer_fabric(printer)->dialect,
					  bits_get(record, PATH_RATE))
				   .text,
			   timeout_word(bits_get(record, PATH_LIFETIME)).text,
			   (unsigned)bits_get(record, PATH_PREFERENCE));
	}
	out_char(out, '\n');
}

static void put_parameters(struct printer *printer, const uint8_t *record)
{
	enum dialect dialect = printer_fabric(printer)->dialect;
	struct tree *tree = printer->tree;

	tree_hex(tree, "PKey", bits_get(record, PATH_PKEY), 4);
	tree_text(tree, "Raw", yes_no(bits_get(record, PATH_RAW_TRAFFIC)));
	tree_uint(tree, "Raw_Int", bits_get(record, PATH_RAW_TRAFFIC));
	tree_hex(tree, "FlowLabel", bits_get(record, PATH_FLOW_LABEL), 1);
	tree_hex(tree, "HopLimit", bits_get(record, PATH_HOP_LIMIT), 2);
	tree_hex(tree, "TClass", bits_get(record, PATH_TRAFFIC_CLASS), 2);
	tree_uint(tree, "SL", bits_get(record, PATH_SL));
	tree_uint(tree, "Mtu", opa_mtu_bytes(bits_get(record, PATH_MTU)));
	put_rate_and_lifetime(tree, dialect, bits_get(record, PATH_RATE),
			      bits_get(record, PATH_LIFETIME));
	tree_uint(tree, "Preference", bits_get(record, PATH_PREFERENCE));
}

static void put_record(struct printer *printer, const struct trip_path *path)
{
	bool reversible = !path->record || bits_get(path->record, PATH_REVERSIBLE);
	struct tree *tree = printer->tree;

	tree_open(tree, "PathRecord");
	tree_text(tree, "SGID", gid_of(path->source).text);
	tree_text(tree, "DGID", gid_of(path->destination).text);
	tree_hex(tree, "SLID", path->source.lid, 4);
	tree_hex(tree, "DLID", path->destination.lid, 4);
	tree_text(tree, "Reversible", yes_no(reversible));
	tree_uint(tree, "Reversible_Int", reversible);
	if (path->record)
		put_parameters(printer, path->record);
	tree_close(tree);
}

/* A route as opareport shows it, which is odd where an end is a switch's external port. */
struct shown_route {
	struct route route;
	bool lost;	   /* it stops without a count of the links */
	port_id last_exit; /* the start of a link whose far end is not shown, or NO_PORT */
};

static bool is_external(const struct fabric *fabric, port_id port)
{
	return fabric_end_port(fabric, port) != port;
}

/* opareport leaves by the port itself, and then applies the switch's exit to the neighbour. */
static void start_at_external(struct shown_route *shown, const struct view *view, port_id from,
			      port_id to)
{
	const struct fabric *fabric = view->fabric;
	struct route *route = &shown->route;
	struct hop first = { from, fabric_port(fabric, from)->peer };
	int exit = tables_exit(view->tables, fabric_port(fabric, from)->node, route->dlid);

	route->hops.count = 0;
	if (from == to || first.in == NO_PORT)
		return;
	LIST_ADD(&route->hops, first);
	shown->lost = first.in != to;
	if (!shown->lost)
		return;
	LIST_ADD(&route->hops, first);

	port_id onward = node_port(fabric_node_of(fabric, first.in), (unsigned)exit);

	if (onward != NO_PORT && fabric_port(fabric, onward)->peer != NO_PORT)
		LIST_ADD(&route->hops, (struct hop){ onward, fabric_port(fabric, onward)->peer });
}

static void stop_at_external(struct shown_route *shown, port_id to)
{
	struct route *route = &shown->route;

	for (size_t i = 0; i < route->hops.count; i++) {
		struct hop hop = route->hops.items[i];

		if (hop.out != to && hop.in != to)
			continue;
		shown->lost = hop.out == to;
		shown->last_exit = shown->lost ? to : NO_PORT;
		route->hops.count = i + !shown->lost;
	}
}

static void trace_path(struct shown_route *shown, const struct query *query, port_id from,
		       port_id to, uint32_t dlid)
{
	const struct fabric *fabric = query->view->fabric;

	shown->lost = false;
	shown->last_exit = NO_PORT;
	if (route_trace(&shown->route, query->view, from, dlid, query->wants) != ROUTE_ARRIVED)
		return;
	if (is_external(fabric, from))
		start_at_external(shown, query->view, from, to);
	else if (is_external(fabric, to) && port_has_lid(fabric_port(fabric, from), dlid))
		LIST_ADD(&shown->route.hops, (struct hop){ from, to });
	else if (is_external(fabric, to))
		stop_at_external(shown, to);
	if (shown->lost)
		VERBOSE(SUBSYSTEM_ROUTES, LEVEL_WARN,
			"opareport's route at a switch's external port is no real path; -o hops gives the switch's");
}

static void print_links(struct printer *printer, const struct shown_route *shown)
{
	const struct route *route = &shown->route;
	int detail = printer->query->detail - SHOW_LINKS;

	if (route->end != ROUTE_ARRIVED) {
		out_str(printer->out, "    Route Incomplete\n");
		return;
	}
	if (detail >= 0 && (route->hops.count || shown->lost))
		print_link_heading(printer, 8, detail);
	for (size_t i = 0; detail >= 0 && i < route->hops.count; i++)
		print_link(printer, 8, route->hops.items[i].out, "->", route->hops.items[i].in,
			   detail);
	if (detail >= 0 && shown->last_exit != NO_PORT) {
		struct rate rate = fabric_port(printer_fabric(printer), shown->last_exit)->rate;

		print_link_port(printer, 8, rate_lead(nominal_rate(rate)).text, shown->last_exit,
				detail);
	}
	if (!shown->lost)
		out_printf(printer->out, "    %zu Links Traversed\n", route->hops.count);
}

/* opareport never closes this link. */
static void put_half_link(struct printer *printer, port_id out, int detail)
{
	struct tree *tree = printer->tree;

	open_link(printer, out, fabric_port(printer_fabric(printer), out)->peer, detail);
	open_link_port(printer, out, detail);
	tree_close(tree);
	if (tree->syntax == TREE_XML) {
		tree->depth--;
		tree->indent -= tree->indent_step;
	} else {
		tree_close(tree);
	}
}

static void put_links(struct printer *printer, const struct shown_route *shown)
{
	const struct route *route = &shown->route;
	int detail = printer->query->detail - SHOW_LINKS;
	struct tree *tree = printer->tree;

	if (route->end != ROUTE_ARRIVED) {
		tree_uint(tree, "LinksTraversed", 0);
		put_remark(printer, "Route Incomplete");
		if (tree->syntax == TREE_JSON)
			tree_uint(tree, "Incomplete", 1);
		return;
	}
	tree->indent += tree->indent_step;
	for (size_t i = 0; detail >= 0 && i < route->hops.count; i++)
		put_link(printer, route->hops.items[i].out, route->hops.items[i].in, detail);
	if (detail >= 0 && shown->last_exit != NO_PORT)
		put_half_link(printer, shown->last_exit, detail);
	tree->indent -= tree->indent_step;
	if (!shown->lost)
		tree_uint(tree, "LinksTraversed", route->hops.count);
}

static void show_pair_heading(struct printer *printer, port_id from, port_id to, size_t paths)
{
	/* On a live fabric opareport asks the SA, and gives no count where that has no path. */
	bool counted = paths || !printer->query->view->status.live;

	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "PortRoutes");
		open_link_port(printer, from, 0);
		tree_close(printer->tree);
		open_link_port(printer, to, 0);
		tree_close(printer->tree);
		if (counted)
			tree_uint(printer->tree, "Paths", paths);
		return;
	}
	out_str(printer->out, "Routes between ports:\n");
	print_link_port(printer, 0, "", from, 0);
	print_link_port(printer, 0, "and", to, 0);
	if (counted)
		out_printf(printer->out, "%zu Paths\n", paths);
}

static void show_pair(struct printer *printer, port_id from, port_id to)
{
	const struct query *query = printer->query;
	struct trip_paths paths = trip_paths_between(query->view, from, to, query->wants);
	struct shown_route shown = { 0 };

	show_pair_heading(printer, from, to, paths.list.count);
	for (size_t i = 0; query->detail >= SHOW_RECORDS && i < paths.list.count; i++) {
		const struct trip_path *path = &paths.list.items[i];

		trace_path(&shown, query, from, to, path->destination.lid);
		printer->found_fault |= shown.route.end != ROUTE_ARRIVED;
		if (printer->tree) {
			tree_open(tree_repeat(printer->tree), "Route");
			put_record(printer, path);
			put_links(printer, &shown);
			tree_close(printer->tree);
		} else {
			print_record(printer, path);
			print_links(printer, &shown);
		}
	}
	close_if_opened(printer->tree, printer->tree);
	route_free(&shown.route);
	free(paths.list.items);
}

/* A node stands for its linked ports, and for the others that an Omni-Path snapshot lists. */
static bool pick_holds(const struct view *view, struct pick pick, port_id id)
{
	const struct port *port = fabric_port(view->fabric, id);

	if (pick.port != NO_PORT)
		return id == pick.port;
	return port->peer != NO_PORT || !port->number ||
	       (port->known && view->fabric->dialect == DIALECT_OPA &&
		view->fabric->has & DATA_DOWN_PORTS);
}

static void show_pairs_from(struct printer *printer, port_id from,
			    const struct selection *destination)
{
	const struct fabric *fabric = printer_fabric(printer);

	for (size_t i = 0; i < destination->picks.count; i++)
		FOR_EACH_PORT_OF(fabric_node(fabric, destination->picks.items[i].node), to)
			if (pick_holds(printer->query->view, destination->picks.items[i], to))
				show_pair(printer, from, to);
}

static void show_pick(struct printer *printer, struct pick source,
		      const struct selection *destination)
{
	const struct fabric *fabric = printer_fabric(printer);

	FOR_EACH_PORT_OF(fabric_node(fabric, source.node), from)
		if (pick_holds(printer->query->view, source, from))
			show_pairs_from(printer, from, destination);
}

/* opareport closes an element here that it never opened. InfiniBand's XML is kept well-formed. */
static void put_stray_end(struct printer *printer)
{
	struct tree *tree = printer->tree;

	if (!tree || tree->syntax != TREE_XML || printer_fabric(printer)->dialect != DIALECT_OPA)
		return;
	out_spaces(tree->out, tree->indent);
	out_str(tree->out, "</PortRoutes>\n");
}

static int show_selections(struct printer *printer, const struct selection *source,
			   const struct selection *destination, bool nested, struct error *err)
{
	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "RoutesSummary");
		put_selection(printer, source);
		put_selection(printer, destination);
	} else {
		out_str(printer->out, "Routes Summary Between:\n");
		print_selection(printer, nested ? 0 : 4, "", source);
		print_selection(printer, 0, "and ", destination);
		out_char(printer->out, '\n');
	}
	if (printer->options->persistent) {
		say_skipped(printer, "-H or -P option specified");
		if (nested)
			put_stray_end(printer);
	} else if (!skip_without_tables(printer)) {
		for (size_t i = 0; i < source->picks.count; i++) {
			if (!nested &&
			    !progress_step(printer->query->progress, i, source->picks.count))
				return error_cancelled(err);
			show_pick(printer, source->picks.items[i], destination);
		}
	}
	end_report(printer);
	return 0;
}

/* Only its picks are ever read. */
static struct selection one_port(const struct fabric *fabric, port_id port, struct pick *pick)
{
	*pick = (struct pick){ .node = fabric_port(fabric, port)->node, .port = port };
	return (struct selection){ .kind = SELECTED_PORTS, .picks = { pick, 1, 1 } };
}

void show_route_between(struct printer *printer, port_id from, port_id to)
{
	struct pick picks[2];
	struct selection source = one_port(printer_fabric(printer), from, &picks[0]);
	struct selection destination = one_port(printer_fabric(printer), to, &picks[1]);

	show_selections(printer, &source, &destination, true, NULL);
}

static void say_unmatched(struct printer *printer, const char *point)
{
	const struct selection *source = printer->query->source;
	char shown[256], reason[2 * sizeof(shown)];

	text_escape(shown, sizeof(shown), point);
	/* Two dashes would end an XML comment. */
	for (char *dashes; printer->tree && (dashes = strstr(shown, "--"));)
		dashes[1] = '_';
	snprintf(reason, sizeof(reason), "Invalid %s point syntax: %s:FNOT_FOUND",
		 source && !source->picks.count ? "source" : "destination", shown);
	say_skipped(printer, reason);
	printer->found_fault = true;
}

/* Without -S, opareport starts from every port of the local system. */
static struct selection *select_local(const struct fabric *fabric)
{
	struct selection *local = selection_new(fabric, SELECTED_SYSTEMS);
	const struct node *own = fabric_node_of(fabric, fabric->local_port);
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		const struct node *node = fabric_node(fabric, nodes[i]);

		if (node == own || (own->system_guid && node->system_guid == own->system_guid))
			selection_add(local, fabric,
				      (struct pick){ .node = nodes[i], .port = NO_PORT });
	}
	return local;
}

int show_route(struct printer *printer, const struct report *report, struct error *err)
{
	const struct query *query = printer->query;
	struct selection *local;
	int status;

	(void)report;
	if (trip_check_ends(query, err) < 0)
		return -1;
	if (printer->options->unmatched_end) {
		say_unmatched(printer, printer->options->unmatched_end);
		return 0;
	}
	if (query->source)
		return show_selections(printer, query->source, query->destination, false, err);
	local = select_local(query->view->fabric);
	status = show_selections(printer, local, query->destination, false, err);
	selection_free(local);
	return status;
}
