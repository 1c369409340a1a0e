#include "help.h"

#include <limits.h>

#include "fabscope/base/verbose.h"
#include "fabscope/focus/focus.h"
#include "fabscope/ui/ui.h"
#include "options.h"

enum { HELP_COLUMN = 27 };

static const char examples[] =
	"fabscope                           browse the fabric on this host's port\n"
	"fabscope --demo                    browse a simulated cluster\n"
	"fabscope ibnetdiscover.txt         browse a file; its content tells the format\n"
	"fabscope -o health -i 5            find the cables whose errors grow\n"
	"fabscope -o hops -S n001 -D n042   trace a route, out and back\n"
	"fabscope -s -o snapshot > now.xml  save the fabric with its counters\n"
	"fabscope -o changes --against now.xml\n"
	"\n"
	"Usage: fabscope [OPTION]... [FILE]...\n";

static const char *const group_titles[GROUP_COUNT] = {
	[GROUP_SOURCE] = "Sources",
	[GROUP_REPORT] = "Reports",
	[GROUP_OPAREPORT] = "As in opareport",
	[GROUP_OTHER] = "Other",
};

static void print_synopsis(const struct option_spec *spec, struct out *out)
{
	if (spec->key <= UCHAR_MAX)
		out_printf(out, "-%c%s", spec->key, *spec->name ? ", " : "");
	if (*spec->name)
		out_printf(out, "--%s", spec->name);
	if (spec->argument && *spec->argument == '[')
		out_printf(out, "[=%s", spec->argument + 1);
	else if (spec->argument)
		out_printf(out, " %s", spec->argument);
}

static void print_group(enum option_group group, struct out *out)
{
	out_printf(out, "\n%s:%s", group_titles[group], group == GROUP_OPAREPORT ? "" : "\n");
	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		size_t start = out->size;

		if (spec->group != group)
			continue;
		if (group == GROUP_OPAREPORT) {
			out_printf(out, " -%c", spec->key);
			continue;
		}
		out_spaces(out, 2);
		print_synopsis(spec, out);
		out_spaces(out, HELP_COLUMN - MIN(out->size - start, HELP_COLUMN - 1));
		out_printf(out, "%s\n", spec->help);
	}
	out_str(out, group == GROUP_OPAREPORT ? "\n" : "");
}

void help_print(struct out *out)
{
	out_str(out, examples);
	for (enum option_group group = 0; group < GROUP_COUNT; group++)
		print_group(group, out);
	out_str(out,
		"\nOf these, only -C and -a write to the fabric. In the browser, ? lists the keys.\n");
}

static void list_options(struct out *out)
{
	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		print_synopsis(spec, out);
		out_printf(out, "\t%s\n", spec->help);
	}
}

static void list_reports(struct out *out)
{
	const struct report *report;

	for (size_t i = 0; (report = report_at(i)); i++)
		out_printf(out, "%s\t%s\n", report->name, report->summary);
}

static void list_themes(struct out *out)
{
	struct names themes = { 0 };

	ui_list_themes(&themes);
	for (size_t i = 0; i < themes.count; i++) {
		out_text(out, themes.texts[i]);
		out_char(out, '\n');
	}
	names_free(&themes);
}

static void list_verbosity(struct out *out)
{
	out_str(out,
		"Give LEVEL or SUBSYSTEM=LEVEL, with commas between, as in --verbose=mad=debug,discover=20.\n"
		"FABSCOPE_VERBOSE_MAD=debug, and [verbose] in the settings file, do the same.\n"
		"Each line starts with the SUBSYSTEM=LEVEL that makes it appear.\n\nSubsystems:\n");
	for (enum subsystem subsystem = 0; subsystem < SUBSYSTEM_COUNT; subsystem++)
		out_printf(out, "  %-10s %s\n", subsystem_name(subsystem),
			   subsystem_help(subsystem));
	out_str(out, "\nLevels, from 0 to 100:\n");
	for (const struct verbose_level_name *level = verbose_level_names; level->name; level++)
		out_printf(out, "  %-6s %3d %s\n", level->name, level->level, level->help);
}

int help_list(const char *what, struct out *out, struct error *err)
{
	static const struct {
		const char *name;
		void (*print)(struct out *out);
	} lists[] = {
		{ "options", list_options },	 { "reports", list_reports },
		{ "points", point_list_kinds },	 { "themes", list_themes },
		{ "verbosity", list_verbosity },
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		if (strcmp(what, lists[i].name) == 0) {
			lists[i].print(out);
			return 0;
		}
	return error_usage(err, "--list takes options, reports, points or themes, not '%s'", what);
}
