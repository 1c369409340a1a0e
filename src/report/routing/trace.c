/* -o route: the links between each port of the source and each port of the destination. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/trip.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/sa_records.h"
#include "routing.h"

enum { SHOW_RECORDS = 1, SHOW_LINKS = 2 };

static const char *yes_no(uint64_t flag)
{
	return flag ? "Y" : "N";
}

static void print_record(struct printer *printer, const struct trip_path *path)
{
	const uint8_t *record = path->record;
	struct out *out = printer->out;

	out_printf(out, "    SGID: %s\n    DGID: %s\n",
		   gid_text(path->prefix, ":", path->source_guid).text,
		   gid_text(path->prefix, ":", path->destination_guid).text);
	out_printf(out, "    SLID: 0x%04x DLID: 0x%04x Reversible: %s", path->slid, path->dlid,
		   yes_no(!record || bits_get(record, PATH_REVERSIBLE)));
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

static void put_record(struct printer *printer, const struct trip_path *path)
{
	bool reversible = !path->record || bits_get(path->record, PATH_REVERSIBLE);
	struct tree *tree = printer->tree;

	tree_open(tree, "PathRecord");
	tree_text(tree, "SGID", gid_text(path->prefix, ":", path->source_guid).text);
	tree_text(tree, "DGID", gid_text(path->prefix, ":", path->destination_guid).text);
	tree_hex(tree, "SLID", path->slid, 4);
	tree_hex(tree, "DLID", path->dlid, 4);
	tree_text(tree, "Reversible", yes_no(reversible));
	tree_uint(tree, "Reversible_Int", reversible);
	tree_close(tree);
}

static void print_links(struct printer *printer, const struct route *route)
{
	int detail = printer->query->detail - SHOW_LINKS;

	if (route->end != ROUTE_ARRIVED) {
		out_str(printer->out, "    Route Incomplete\n");
		return;
	}
	if (detail >= 0 && route->hops.count)
		print_link_heading(printer, 8, detail);
	for (size_t i = 0; detail >= 0 && i < route->hops.count; i++)
		print_link(printer, 8, route->hops.items[i].out, "->", route->hops.items[i].in,
			   detail);
	out_printf(printer->out, "    %zu Links Traversed\n", route->hops.count);
}

static void put_links(struct printer *printer, const struct route *route)
{
	int detail = printer->query->detail - SHOW_LINKS;
	struct tree *tree = printer->tree;

	if (route->end != ROUTE_ARRIVED) {
		if (tree->syntax == TREE_XML) {
			out_spaces(tree->out, tree->indent);
			out_str(tree->out,
				"<LinksTraversed>0</LinksTraversed> <!-- Route Incomplete -->\n");
		} else {
			tree_uint(tree, "LinksTraversed", 0);
			tree_uint(tree, "Incomplete", 1);
		}
		return;
	}
	tree->indent += 4;
	for (size_t i = 0; detail >= 0 && i < route->hops.count; i++)
		put_link(printer, route->hops.items[i].out, route->hops.items[i].in, detail);
	tree->indent -= 4;
	tree_uint(tree, "LinksTraversed", route->hops.count);
}

static void show_pair_heading(struct printer *printer, port_id from, port_id to, size_t paths)
{
	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "PortRoutes");
		open_link_port(printer, from, 0);
		tree_close(printer->tree);
		open_link_port(printer, to, 0);
		tree_close(printer->tree);
		tree_uint(printer->tree, "Paths", paths);
		return;
	}
	out_str(printer->out, "Routes between ports:\n");
	print_link_port(printer, 0, "", from, 0);
	print_link_port(printer, 0, "and", to, 0);
	out_printf(printer->out, "%zu Paths\n", paths);
}

static void show_pair(struct printer *printer, port_id from, port_id to)
{
	const struct query *query = printer->query;
	struct trip_paths paths = trip_paths_between(query->view, from, to, query->wants);
	struct route route = { 0 };

	show_pair_heading(printer, from, to, paths.list.count);
	for (size_t i = 0; query->detail >= SHOW_RECORDS && i < paths.list.count; i++) {
		const struct trip_path *path = &paths.list.items[i];

		printer->found_fault |= route_trace(&route, query->view, from, path->dlid,
						    query->wants) != ROUTE_ARRIVED;
		if (printer->tree) {
			tree_open(tree_repeat(printer->tree), "Route");
			put_record(printer, path);
			put_links(printer, &route);
			tree_close(printer->tree);
		} else {
			print_record(printer, path);
			print_links(printer, &route);
		}
	}
	close_if_opened(printer->tree, printer->tree);
	route_free(&route);
	free(paths.list.items);
}

static void show_pairs_from(struct printer *printer, port_id from,
			    const struct selection *destination)
{
	const struct fabric *fabric = printer_fabric(printer);

	for (size_t i = 0; i < destination->picks.count; i++)
		FOR_EACH_PORT_OF(fabric_node(fabric, destination->picks.items[i].node), to)
			if (pick_holds(fabric, destination->picks.items[i], to))
				show_pair(printer, from, to);
}

static void show_pick(struct printer *printer, struct pick source,
		      const struct selection *destination)
{
	const struct fabric *fabric = printer_fabric(printer);

	FOR_EACH_PORT_OF(fabric_node(fabric, source.node), from)
		if (pick_holds(fabric, source, from))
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

int show_route(struct printer *printer, const struct report *report, struct error *err)
{
	const struct query *query = printer->query;
	struct selection local;
	struct pick pick;

	(void)report;
	if (trip_check_ends(query, err) < 0)
		return -1;
	if (printer->options->unmatched_end) {
		say_unmatched(printer, printer->options->unmatched_end);
		return 0;
	}
	if (query->source)
		return show_selections(printer, query->source, query->destination, false, err);
	local = one_port(query->view->fabric, query->view->fabric->local_port, &pick);
	return show_selections(printer, &local, query->destination, false, err);
}
