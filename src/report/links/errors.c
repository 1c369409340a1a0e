/* errors: the links whose counters are past their thresholds. */
#include <stdio.h>
#include <stdlib.h>

#include "links.h"

static const char *name_of(const struct printer *printer, unsigned gauge)
{
	return gauge_name(printer_fabric(printer)->dialect, gauge);
}

/* Returns whether there are any. */
static bool show_thresholds(struct printer *printer)
{
	bool any = false;

	if (printer->tree)
		tree_open(printer->tree, "ConfiguredThresholds");
	else
		out_str(printer->out, "Configured Thresholds:\n");
	for (size_t i = 0; i < gauge_count; i++) {
		unsigned gauge = gauge_order[i];
		uint64_t limit = gauge_limit(printer->query, gauge);
		bool is_data = counter_is_data(gauge);
		char element[COUNTER_NAME_SIZE];

		if (!limit)
			continue;
		any = true;
		snprintf(element, sizeof(element), "%s%s", name_of(printer, gauge),
			 is_data ? "MB" : "");
		if (printer->tree)
			tree_uint(printer->tree, element, limit);
		else
			out_printf(printer->out, "    %-30s %llu%s\n", name_of(printer, gauge),
				   (unsigned long long)limit, is_data ? " MB" : "");
	}
	if (printer->tree)
		tree_close(printer->tree);
	else if (!any)
		out_str(printer->out, "    None\n");
	return any;
}

static size_t shown_breaches(const struct printer *printer, port_id port,
			     struct breach breaches[GAUGE_COUNT])
{
	const struct query *query = printer->query;

	if (query->detail < 2)
		return 0;
	return port_breaches(query, port, breaches);
}

static const char *mark_of(const struct printer *printer, port_id port, unsigned gauge)
{
	const struct view *view = printer->query->view;

	if (gauge >= COUNTER_COUNT)
		return "";
	return saturation_mark(view->fabric->dialect, counters_reading(view->counters, port),
			       gauge);
}

static void print_end(struct printer *printer, const char *lead, port_id port, int detail)
{
	struct breach breaches[GAUGE_COUNT];
	size_t count = shown_breaches(printer, port, breaches);

	print_link_port(printer, 0, lead, port, detail);
	for (const struct breach *breach = breaches; breach < breaches + count; breach++) {
		const char *unit = counter_is_data(breach->gauge) ? " MB" : "";

		out_printf(printer->out, "    %s: %llu%s%s %s Threshold: %llu%s\n",
			   name_of(printer, breach->gauge), (unsigned long long)breach->value, unit,
			   mark_of(printer, port, breach->gauge),
			   breach->gauge == GAUGE_QUALITY ? "Below" : "Exceeds",
			   (unsigned long long)breach->limit, unit);
	}
}

static void print_links(struct printer *printer, const struct link_list *links, int detail)
{
	print_link_heading(printer, 0, detail);
	for (size_t i = 0; i < links->ports.count; i++) {
		port_id lead = links->ports.items[i];
		const struct port *port = fabric_port(printer_fabric(printer), lead);

		if (i)
			out_char(printer->out, '\n');
		print_end(printer, rate_lead(nominal_rate(port->rate)).text, lead, detail);
		print_end(printer, "<->", port->peer, detail);
		if (detail)
			print_link_details(printer, 0, lead);
	}
}

/* Twice over: nested, and flat for the scripts that predate the nesting. */
static void put_breach(struct printer *printer, const struct breach *breach)
{
	bool is_data = counter_is_data(breach->gauge);
	const char *name = name_of(printer, breach->gauge);
	const char *value = is_data ? "ValueMB" : "Value";
	const char *threshold = is_data ? "ThresholdMB" : "Threshold";
	struct tree *tree = printer->tree;
	char flat[COUNTER_NAME_SIZE];

	tree_open(tree, name);
	tree_uint(tree, value, breach->value);
	tree_uint(tree, breach->gauge == GAUGE_QUALITY ? "LowerThreshold" : threshold,
		  breach->limit);
	tree_close(tree);
	snprintf(flat, sizeof(flat), "%s%s", name, value);
	tree_uint(tree, flat, breach->value);
	snprintf(flat, sizeof(flat), "%s%s", name, threshold);
	tree_uint(tree, flat, breach->limit);
}

static void put_end(struct printer *printer, port_id port, int detail)
{
	struct breach breaches[GAUGE_COUNT];
	size_t count = shown_breaches(printer, port, breaches);

	open_link_port(printer, port, detail);
	for (size_t i = 0; i < count; i++)
		put_breach(printer, &breaches[i]);
	tree_close(printer->tree);
}

static void put_links(struct printer *printer, const struct link_list *links, int detail)
{
	for (size_t i = 0; i < links->ports.count; i++) {
		port_id lead = links->ports.items[i];
		port_id peer = fabric_port(printer_fabric(printer), lead)->peer;

		open_link(printer, lead, peer, detail);
		put_end(printer, lead, detail);
		put_end(printer, peer, detail);
		close_link(printer, peer, detail);
	}
}

static void show_errors(struct printer *printer)
{
	const struct query *query = printer->query;

	show_focus(printer);
	if (query->focus && query->exact_focus)
		say_at_margin(printer, "Check limited, will not check neighbor ports");
	if (!show_thresholds(printer)) {
		say_skipped(printer, "no thresholds configured");
		return;
	}

	struct link_errors errors = link_errors_find(query);

	if (errors.links.ports.count && query->detail)
		(printer->tree ? put_links : print_links)(printer, &errors.links,
							  query->detail - 1);
	show_link_tally(printer, errors.checked, &errors.links);
	free(errors.links.ports.items);
}

int report_errors(struct printer *printer, const struct report *report, struct error *err)
{
	const struct fabric *fabric = printer_fabric(printer);

	(void)report, (void)err;
	begin_titled(printer, "LinkErrors",
		     printer->query->thresholds->or_equal
			     ? "Links with errors >= threshold Summary"
			     : "Links with errors > threshold Summary");
	if (printer->options->persistent)
		say_skipped(printer, "-H or -P option specified");
	else if (!((fabric->has | fabric->cut_short) & DATA_COUNTERS))
		say_skipped(printer, "provided snapshot was created without -s option");
	else
		show_errors(printer);
	end_report(printer);
	return 0;
}
