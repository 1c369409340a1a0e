/* slowlinks, slowconfiglinks, slowconnlinks, misconfiglinks and misconnlinks. */
#include <stdlib.h>

#include "fabscope/analysis/slow_links.h"
#include "fabscope/base/verbose.h"
#include "links.h"

enum { COLUMN_LIMIT = 7 };

static const struct {
	const char *element, *title;
	enum shortfall first, last;
} reports[] = {
	[SLOW] = { "LinksExpected", "Links running slower than expected Summary", RUNS_SLOW,
		   RUNS_SLOW },
	[SLOW_CONFIG] = { "LinksRunningSupported", "Links running slower than supported Summary",
			  RUNS_SLOW, CONFIGURED_SLOW },
	[SLOW_CONN] = { "LinksRunningSlower", "Links running slower than faster port Summary",
			RUNS_SLOW, MISMATCHED },
	[MISCONFIG] = { "LinksConfig", "Links configured slower than supported Summary",
			CONFIGURED_SLOW, CONFIGURED_SLOW },
	[MISCONN] = { "LinksMismatched", "Links connected with mismatched supported speeds Summary",
		      MISMATCHED, MISMATCHED },
};

struct column {
	enum rate_stage stage;
	enum rate_aspect aspect;
	unsigned width; /* 0 past the last */
};

static const struct section {
	const char *title, *headings;
	enum slow_report own_report; /* whose element holds it, after another section */
	struct column columns[COLUMN_LIMIT + 1];
} sections[] = {
	[RUNS_SLOW] = { "Links running slower than expected:",
			"     Active                              Enabled\n"
			"     Lanes, Used(Tx), Used(Rx), Rate,    Lanes,    DownTo,  Rates",
			SLOW,
			{ { STAGE_ACTIVE, ASPECT_WIDTH, 6 },
			  { STAGE_ACTIVE, ASPECT_LANES_OUT, 9 },
			  { STAGE_ACTIVE, ASPECT_LANES_IN, 9 },
			  { STAGE_ACTIVE, ASPECT_SPEED, 8 },
			  { STAGE_ENABLED, ASPECT_WIDTH, 9 },
			  { STAGE_ENABLED, ASPECT_LANES_OUT, 8 },
			  { STAGE_ENABLED, ASPECT_SPEED, 12 } } },
	[CONFIGURED_SLOW] = { "Links configured to run slower than supported:",
			      "     Enabled                        Supported\n"
			      "     Lanes,   Used,   Rate,         Lanes,    DownTo,  Rates",
			      MISCONFIG,
			      { { STAGE_ENABLED, ASPECT_WIDTH, 8 },
				{ STAGE_ENABLED, ASPECT_LANES_OUT, 7 },
				{ STAGE_ENABLED, ASPECT_SPEED, 13 },
				{ STAGE_SUPPORTED, ASPECT_WIDTH, 9 },
				{ STAGE_SUPPORTED, ASPECT_LANES_OUT, 8 },
				{ STAGE_SUPPORTED, ASPECT_SPEED, 12 } } },
	[MISMATCHED] = { "Links connected with mismatched speed potential:",
			 "     Supported\n"
			 "     Lanes,       DownTo,      Rate",
			 MISCONN,
			 { { STAGE_SUPPORTED, ASPECT_WIDTH, 12 },
			   { STAGE_SUPPORTED, ASPECT_LANES_OUT, 12 },
			   { STAGE_SUPPORTED, ASPECT_SPEED, 12 } } },
};

static const char *const elements[STAGE_COUNT][ASPECT_COUNT][2] = {
#define WITH_INT(name)                                                                             \
	{                                                                                          \
		name, name "_Int"                                                                  \
	}
	{ WITH_INT("LinkWidthActive"), WITH_INT("LinkWidthDnGradeTxActive"),
	  WITH_INT("LinkWidthDnGradeRxActive"), WITH_INT("LinkSpeedActive") },
	{ WITH_INT("LinkWidthEnabled"),
	  WITH_INT("LinkWidthDnGradeEnabled"),
	  { NULL },
	  WITH_INT("LinkSpeedEnabled") },
	{ WITH_INT("LinkWidthSupported"),
	  WITH_INT("LinkWidthDnGradeSupported"),
	  { NULL },
	  WITH_INT("LinkSpeedSupported") },
#undef WITH_INT
};

static struct short_text column_word(const struct printer *printer, const struct column *column,
				     uint16_t set)
{
	if (!set && printer_fabric(printer)->dialect == DIALECT_IB)
		return (struct short_text){ "?" }; /* the source does not say */
	return column->aspect == ASPECT_SPEED ? speeds_word(set) : widths_word(set);
}

static void print_end(struct printer *printer, const struct section *section, const char *lead,
		      port_id port, int detail)
{
	struct port_rates rates = port_rates(printer_fabric(printer), port);

	print_link_port(printer, 0, lead, port, detail);
	if (!detail)
		return;
	out_spaces(printer->out, 4);
	for (const struct column *column = section->columns; column->width; column++) {
		out_char(printer->out, ' ');
		print_padded(printer->out,
			     column_word(printer, column, rates.sets[column->stage][column->aspect])
				     .text,
			     column->width);
	}
	out_char(printer->out, '\n');
}

static void print_links(struct printer *printer, const struct section *section,
			const struct link_list *links, int detail)
{
	print_link_heading(printer, 0, detail);
	if (detail) {
		out_printf(printer->out, "%s\n", section->headings);
		print_separator(printer);
	}
	for (size_t i = 0; i < links->ports.count; i++) {
		port_id lead = links->ports.items[i];
		const struct port *port = fabric_port(printer_fabric(printer), lead);

		print_end(printer, section, rate_lead(nominal_rate(port->rate)).text, lead, detail);
		print_end(printer, section, "<->", port->peer, detail);
		if (detail)
			print_link_details(printer, 0, lead);
	}
}

static void put_end(struct printer *printer, const struct section *section, port_id port,
		    int detail)
{
	enum dialect dialect = printer_fabric(printer)->dialect;
	struct port_rates rates = port_rates(printer_fabric(printer), port);

	open_link_port(printer, port, detail);
	for (const struct column *column = section->columns; column->width && detail; column++) {
		const char *const *names = elements[column->stage][column->aspect];
		uint16_t set = rates.sets[column->stage][column->aspect];
		bool is_speed = column->aspect == ASPECT_SPEED;

		if (dialect == DIALECT_IB &&
		    (!set || (!is_speed && column->aspect != ASPECT_WIDTH)))
			continue;
		tree_text(printer->tree, names[0], column_word(printer, column, set).text);
		tree_uint(printer->tree, names[1],
			  is_speed ? speeds_number(dialect, set) : widths_number(dialect, set));
	}
	tree_close(printer->tree);
}

static void put_links(struct printer *printer, const struct section *section,
		      const struct link_list *links, int detail)
{
	for (size_t i = 0; i < links->ports.count; i++) {
		port_id lead = links->ports.items[i];
		port_id peer = fabric_port(printer_fabric(printer), lead)->peer;

		open_link(printer, lead, peer, detail);
		put_end(printer, section, lead, detail);
		put_end(printer, section, peer, detail);
		close_link(printer, peer, detail);
	}
}

static void show_section(struct printer *printer, enum shortfall first, enum shortfall shortfall)
{
	const struct section *section = &sections[shortfall];
	int detail = printer->query->detail - 1;

	if (!printer->tree)
		out_printf(printer->out, "%s\n", section->title);
	if (shortfall == CONFIGURED_SLOW && printer->options->hardware) {
		say_at_margin(printer, "Report skipped: -H option specified");
		return;
	}

	struct slow_links slow = slow_links_find(printer->query, first, shortfall);

	if (slow.links.ports.count && detail >= 0)
		(printer->tree ? put_links : print_links)(printer, section, &slow.links, detail);
	show_link_tally(printer, slow.checked, &slow.links);
	if (!slow.checked && slow.links.total && !printer->query->focus && !printer->options->quiet)
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN,
			"%s does not say what its ports support: save that with `fabscope -o snapshot`",
			printer->query->view->status.name);
	free(slow.links.ports.items);
}

/* Up to three reports of a run have the same section, and a JSON object cannot repeat a name. */
static void begin_section(struct printer *printer, enum slow_report which)
{
	static const char *const numbered[][2] = { { "LinksConfig2", "LinksConfig3" },
						   { "LinksMismatched2" } };
	const char *element = reports[which].element;
	unsigned earlier = which < MISCONFIG ? 0 : printer->repeats[which - MISCONFIG]++;

	if (earlier && printer->options->form == FORM_JSON)
		element = numbered[which - MISCONFIG][earlier - 1];
	begin_titled(printer, element, reports[which].title);
}

int report_slow_links(struct printer *printer, const struct report *report, struct error *err)
{
	enum shortfall first = reports[report->variant].first;

	(void)err;
	begin_section(printer, report->variant);
	show_focus(printer);
	for (enum shortfall each = first; each <= reports[report->variant].last; each++) {
		if (each != first && printer->tree) {
			tree_close(printer->tree);
			begin_section(printer, sections[each].own_report);
		}
		show_section(printer, first, each);
	}
	end_report(printer);
	return 0;
}
