#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

#include "fabscope/format/load.h"

enum {
	KEY_OPERAND = 1, /* as getopt returns one */
	KEY_DEMO = UCHAR_MAX + 1,
	KEY_AGAINST,
	KEY_LOG,
	KEY_NO_FABRIC,
	KEY_EXCERPT,
	KEY_NAME_MAP,
	KEY_M_KEY,
	KEY_SA_KEY,
	KEY_WINDOW,
	KEY_TIMEOUT,
	KEY_CSV,
	KEY_JSON,
	KEY_CHECK,
	KEY_THEME,
	KEY_VERBOSE,
	KEY_SHOW_SETTINGS,
	KEY_LIST,
	KEY_HELP,
	KEY_VERSION,
};

enum { DEFAULT_DETAIL = 2, DETAIL_LIMIT = 255, INTERVAL_LIMIT = 24 * 60 * 60 };

/* clang-format off */
const struct option_spec option_specs[] = {
	{ 'h', "hfi", "ADAPTER", GROUP_SOURCE, "local adapter, by name or number" },
	{ 'p', "port", "PORT", GROUP_SOURCE, "local port; the default is the first usable one" },
	{ 'X', "infile", "FILE", GROUP_SOURCE, "read FILE, not the fabric; - is standard input" },
	{ KEY_DEMO, "demo", "[WHAT]", GROUP_SOURCE, "simulate ib, opa, [opa,]RADIX[,PODS] or a file" },
	{ 'T', "topology", "FILE", GROUP_SOURCE, "the cabling plan, as XML or CSV" },
	{ KEY_AGAINST, "against", "FILE", GROUP_SOURCE, "an earlier state to compare with" },
	{ KEY_LOG, "log", "FILE", GROUP_SOURCE, "an OpenSM log or Open MPI output; may be repeated" },
	{ KEY_EXCERPT, "excerpt", NULL, GROUP_SOURCE, "open a topology file that is cut short, or a part of one" },
	{ KEY_NO_FABRIC, "no-fabric", NULL, GROUP_SOURCE, "read the logs alone, even on a host with a port" },
	{ KEY_NAME_MAP, "node-name-map", "FILE", GROUP_SOURCE, "names for nodes, by GUID" },
	{ KEY_M_KEY, "m-key-file", "FILE", GROUP_SOURCE, "the M_Key, or OpenSM's guid2mkey" },
	{ KEY_SA_KEY, "sa-key-file", "FILE", GROUP_SOURCE, "the SA's key, for the members of groups" },
	{ KEY_WINDOW, "window", "N", GROUP_SOURCE, "SMPs in flight (8)" },
	{ KEY_TIMEOUT, "timeout", "MS", GROUP_SOURCE, "how long to wait for each reply" },

	{ 'o', "output", "REPORT", GROUP_REPORT, "print a report and exit; may be repeated" },
	{ 'F', "focus", "POINT", GROUP_REPORT, "only this part of the fabric" },
	{ 'S', "src", "POINT", GROUP_REPORT, "where a route starts; the default is the local port" },
	{ 'D', "dest", "POINT", GROUP_REPORT, "where a route ends" },
	{ 'd', "detail", "LEVEL", GROUP_REPORT, "level of detail (2)" },
	{ 'i', "interval", "SECONDS", GROUP_REPORT, "read counters twice and subtract; never clears" },
	{ 'c', "config", "FILE", GROUP_REPORT, "error thresholds, as in opamon.conf" },
	{ 'x', "xml", NULL, GROUP_REPORT, "print XML" },
	{ KEY_JSON, "json", NULL, GROUP_REPORT, "print JSON" },
	{ KEY_CSV, "csv", NULL, GROUP_REPORT, "print CSV" },
	{ KEY_CHECK, "check", NULL, GROUP_REPORT, "exit with status 4 if a report finds a fault" },

	{ 's', "stats", NULL, GROUP_OPAREPORT, "also read port counters" },
	{ 'r', "routes", NULL, GROUP_OPAREPORT, "also read forwarding tables" },
	{ 'V', "vltables", NULL, GROUP_OPAREPORT, "also read P_Key and QoS tables" },
	{ 'A', "allports", NULL, GROUP_OPAREPORT, "also read switch ports that are down" },
	{ 'C', "clear", NULL, GROUP_OPAREPORT, "afterwards, clear the counters that have thresholds" },
	{ 'a', "clearall", NULL, GROUP_OPAREPORT, "afterwards, clear all counters" },
	{ 'L', "limit", NULL, GROUP_OPAREPORT, "check and clear the focus only, not its neighbours" },
	{ 'P', "persist", NULL, GROUP_OPAREPORT, "show only what survives a reboot" },
	{ 'H', "hard", NULL, GROUP_OPAREPORT, "show only what the hardware fixes" },
	{ 'N', "noname", NULL, GROUP_OPAREPORT, "leave out names" },
	{ 'Q', "quietfocus", NULL, GROUP_OPAREPORT, "leave out the description of the focus" },
	{ 'm', "smadirect", NULL, GROUP_OPAREPORT, "ask nodes directly, as fabscope always does" },
	{ 'M', "pmadirect", NULL, GROUP_OPAREPORT, "read counters directly, as fabscope always does" },
	{ 'b', "begin", "TIME", GROUP_OPAREPORT, "refused: only the vendor's fabric manager has history" },
	{ 'e', "end", "TIME", GROUP_OPAREPORT, "refused likewise" },

	{ KEY_THEME, "theme", "NAME", GROUP_OTHER, "the browser's colours" },
	{ 'q', "quiet", NULL, GROUP_OTHER, "no progress or notes" },
	{ 'v', "", NULL, GROUP_OTHER, "say what was chosen, and why" },
	{ KEY_VERBOSE, "verbose", "[SPEC]", GROUP_OTHER, "a level per subsystem; --verbose=help lists them" },
	{ KEY_SHOW_SETTINGS, "show-settings", NULL, GROUP_OTHER, "print the settings in force" },
	{ KEY_LIST, "list", "WHAT", GROUP_OTHER, "list options, reports, points or themes" },
	{ KEY_HELP, "help", NULL, GROUP_OTHER, "print the usual options" },
	{ KEY_VERSION, "version", NULL, GROUP_OTHER, "print the version" },
	{ 0 },
};
/* clang-format on */

/* Options that are a setting by another name. */
static const struct {
	int key;
	const char *section, *setting, *origin;
} setting_options[] = {
	{ KEY_NAME_MAP, "fabric", "node_name_map", "--node-name-map" },
	{ KEY_M_KEY, "fabric", "m_key_file", "--m-key-file" },
	{ KEY_SA_KEY, "fabric", "sa_key_file", "--sa-key-file" },
	{ KEY_WINDOW, "fabric", "window", "--window" },
	{ KEY_TIMEOUT, "fabric", "timeout_ms", "--timeout" },
	{ KEY_THEME, "ui", "theme", "--theme" },
};

static bool take_setting(struct options *options, int key, const char *argument)
{
	for (size_t i = 0; i < COUNT_OF(setting_options); i++)
		if (setting_options[i].key == key) {
			settings_set(&options->settings, setting_options[i].section,
				     setting_options[i].setting, argument,
				     setting_options[i].origin);
			return true;
		}
	return false;
}

static bool take_text(struct options *options, int key, const char *argument)
{
	const struct {
		int key;
		const char **text;
	} texts[] = {
		{ 'h', &options->adapter },	{ 'p', &options->port },  { 'T', &options->plan },
		{ 'c', &options->thresholds },	{ 'F', &options->focus }, { 'S', &options->source },
		{ 'D', &options->destination },
	};

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		if (texts[i].key == key) {
			*texts[i].text = argument;
			return true;
		}
	return false;
}

static bool take_flag(struct options *options, int key)
{
	struct report_options *printing = &options->printing;

	printing->persistent |= key == 'P' || key == 'H';
	printing->hardware |= key == 'H';
	printing->no_names |= key == 'N';
	printing->quiet_focus |= key == 'Q';
	printing->quiet |= key == 'q';
	printing->asked |= key == 's' ? DATA_COUNTERS : 0;
	printing->asked |= key == 'r' ? DATA_ROUTES : 0;
	printing->asked |= key == 'V' ? DATA_QOS | DATA_BUFFER_CONTROL : 0;
	printing->asked |= key == 'A' ? DATA_DOWN_PORTS : 0;
	options->exact_focus |= key == 'L';
	return key <= UCHAR_MAX && strchr("PHNQqsrVALmM", key);
}

static int take_number(int key, const char *argument, uint64_t limit, uint64_t *number,
		       struct error *err)
{
	if (text_to_uint(argument, limit, number))
		return 0;
	return error_usage(err, "-%c takes a whole number up to %llu, not '%s'", key,
			   (unsigned long long)limit, argument);
}

/* A second point would otherwise replace the first unnoticed. */
static bool repeats_point(const struct options *options, int key)
{
	return (key == 'F' && options->focus) || (key == 'S' && options->source) ||
	       (key == 'D' && options->destination);
}

static int take_form(struct options *options, enum report_form form, struct error *err)
{
	if (options->printing.form != FORM_TEXT && options->printing.form != form)
		return error_usage(err, "give only one of -x, --json and --csv");
	options->printing.form = form;
	return 0;
}

static void take_verbosity(struct options *options, const char *spec)
{
	if (spec && strcmp(spec, "help") == 0) {
		options->errand = ERRAND_LIST;
		options->list = "verbosity";
		return;
	}
	LIST_ADD(&options->verbosity, spec ? spec : "choice");
}

static int take_report(struct options *options, const char *name, struct error *err)
{
	const struct report *report = report_find(name, err);

	if (!report)
		return -1;
	LIST_ADD(&options->reports, report);
	return 0;
}

static bool take_source(struct options *options, int key, const char *argument)
{
	if (key == KEY_OPERAND || key == 'X')
		LIST_ADD(&options->files, argument);
	else if (key == KEY_LOG)
		LIST_ADD(&options->logs, argument);
	else if (key == KEY_AGAINST)
		LIST_ADD(&options->against, argument);
	else if (key == KEY_NO_FABRIC)
		options->no_fabric = true;
	else if (key == KEY_DEMO)
		options->demo = argument ? argument : "ib";
	else
		return false;
	return true;
}

static int take(struct options *options, int key, const char *argument, struct error *err)
{
	uint64_t number = 0;
	int result = 0;

	switch (key) {
	case KEY_EXCERPT:
		options->excerpts = FORMAT_EXCERPTS;
		break;
	case 'o':
		return take_report(options, argument, err);
	case 'd':
		result = take_number(key, argument, UINT32_MAX, &number, err);
		options->detail = (int)MIN(number, DETAIL_LIMIT);
		break;
	case 'i':
		result = take_number(key, argument, INTERVAL_LIMIT, &number, err);
		options->interval_seconds = number;
		options->printing.interval = true;
		options->printing.asked |= DATA_COUNTERS;
		break;
	case 'x':
	case KEY_JSON:
	case KEY_CSV:
		return take_form(options,
				 key == 'x'	   ? FORM_XML
				 : key == KEY_JSON ? FORM_JSON
						   : FORM_CSV,
				 err);
	case 'C':
	case 'a':
		options->clearing = MAX(options->clearing, key == 'a' ? CLEAR_ALL : CLEAR_CHECKED);
		break;
	case 'b':
	case 'e':
		return error_usage(
			err,
			"-%c needs the vendor's fabric manager, which alone keeps past counters; use -i SECONDS, or --against an earlier snapshot",
			key);
	case 'v':
	case KEY_VERBOSE:
		take_verbosity(options, argument);
		break;
	case KEY_CHECK:
		options->check = true;
		break;
	case KEY_LIST:
		options->errand = ERRAND_LIST;
		options->list = argument;
		break;
	default:
		options->errand = key == KEY_HELP      ? ERRAND_HELP
				  : key == KEY_VERSION ? ERRAND_VERSION
						       : ERRAND_SHOW_SETTINGS;
	}
	return result;
}

static void make_getopt_tables(struct out *letters, struct option *names)
{
	out_str(letters, "-:"); /* operands in place, and no messages of getopt's own */
	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		int argument = !spec->argument		? no_argument
			       : *spec->argument == '[' ? optional_argument
							: required_argument;

		if (*spec->name)
			*names++ = (struct option){ spec->name, argument, NULL, spec->key };
		if (spec->key <= UCHAR_MAX)
			out_printf(letters, "%c%s", spec->key, argument ? ":" : "");
	}
}

static int refuse(int key, const char *word, struct error *err)
{
	char letter[] = { '-', (char)optopt, '\0' };
	const char *shown = optopt && !text_starts_with(word, "--") ? letter : word;

	if (key == ':' && optopt == 'h')
		return error_usage(
			err, "%s takes an adapter, as in opareport; for help, use --help", shown);
	if (key == ':')
		return error_usage(err, "%s needs an argument", shown);
	return error_usage(err, "cannot use the option %s; --help lists the options", shown);
}

static char *join_arguments(int argc, char **argv)
{
	struct out joined = { 0 };

	for (int i = 1; i < argc; i++)
		out_printf(&joined, "%s%s", i > 1 ? " " : "", argv[i]);
	return out_take(&joined);
}

static int check_combination(const struct options *options, struct error *err)
{
	unsigned from_standard_input = options->plan && strcmp(options->plan, "-") == 0;

	for (size_t i = 0; i < options->files.count; i++)
		from_standard_input += strcmp(options->files.items[i], "-") == 0;
	for (size_t i = 0; i < options->logs.count; i++)
		from_standard_input += strcmp(options->logs.items[i], "-") == 0;
	for (size_t i = 0; i < options->against.count; i++)
		from_standard_input += strcmp(options->against.items[i], "-") == 0;
	if (from_standard_input > 1)
		return error_usage(err, "only one file can be standard input");
	if (options->no_fabric && (!options->logs.count || options->demo || options->files.count))
		return error_usage(err, "--no-fabric goes with --log, and with no other source");
	if (options->demo && options->files.count)
		return error_usage(err, "--demo takes its argument after =, as in --demo=%s",
				   options->files.items[0]);
	return 0;
}

int options_parse(int argc, char **argv, struct options *options, struct error *err)
{
	struct option names[COUNT_OF(option_specs)] = { 0 };
	struct out letter_list = { 0 };
	int result = 0, key;

	*options = (struct options){ .detail = DEFAULT_DETAIL,
				     .printing.arguments = join_arguments(argc, argv) };
	make_getopt_tables(&letter_list, names);

	char *letters = out_take(&letter_list);

	optind = 0;
	while (result == 0 &&
	       (optarg = NULL, key = getopt_long(argc, argv, letters, names, NULL)) != -1) {
		if (key == '?' || key == ':')
			result = refuse(key, argv[optind - 1], err);
		else if (repeats_point(options, key))
			result = error_usage(
				err, "give -%c once; it takes a list such as n001,leaf0[1-4]", key);
		else if (!(take_source(options, key, optarg) || take_flag(options, key) ||
			   take_text(options, key, optarg) || take_setting(options, key, optarg)))
			result = take(options, key, optarg, err);
	}
	for (; result == 0 && optind < argc; optind++)
		LIST_ADD(&options->files, argv[optind]);
	free(letters);
	return result < 0 ? -1 : check_combination(options, err);
}

void options_free(struct options *options)
{
	free(options->files.items);
	free(options->logs.items);
	free(options->against.items);
	free(options->reports.items);
	free(options->verbosity.items);
	free((char *)options->printing.arguments);
	settings_free(&options->settings);
}
