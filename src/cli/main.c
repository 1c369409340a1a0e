#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "fabscope/ui/ui.h"
#include "help.h"
#include "run.h"
#include "source.h"

static void out_of_memory(void)
{
	ui_restore_terminal();
	fputs("fabscope: out of memory\n", stderr);
	_exit(EXIT_FAILED);
}

/* Line by line, since a message may list several devices. */
static void print_error(struct error *err)
{
	char safe[sizeof(err->message) * 4];
	const char *lead = "fabscope: ";

	for (char *rest = err->message; rest; lead = "  ")
		fprintf(stderr, "%s%s\n", lead,
			text_escape(safe, sizeof(safe), strsep(&rest, "\n")));
}

static int describe(const struct options *options, const struct configuration *configuration,
		    struct error *err)
{
	struct out out = out_to_descriptor(STDOUT_FILENO);

	if (options->errand == ERRAND_HELP)
		help_print(&out);
	else if (options->errand == ERRAND_VERSION)
		out_str(&out, "fabscope " FABSCOPE_VERSION "\n");
	else if (configuration)
		configuration_print(configuration, &out);
	else if (help_list(options->list, &out, err) < 0)
		return -1;
	return out_finish(&out, "to standard output", err);
}

/* The report that the other options imply when there is no -o, or NULL for the browser. */
static const char *implied_report(const struct options *options)
{
	const struct report_options *printing = &options->printing;

	if (options->check)
		return "health";
	if (options->logs.count && (!isatty(STDOUT_FILENO) || printing->form != FORM_TEXT))
		return "events";
	if (printing->form == FORM_CSV)
		return "cables";
	if (!isatty(STDOUT_FILENO) || printing->form != FORM_TEXT || printing->interval ||
	    options->clearing)
		return "brnodes";
	return NULL;
}

static int run(struct options *options, struct error *err)
{
	source_sort_files(options);

	const char *implied = options->reports.count ? NULL : implied_report(options);
	const struct report *report = implied ? report_find(implied, err) : NULL;
	struct configuration configuration;

	if (report)
		LIST_ADD(&options->reports, report);

	int result = configure(options, &configuration, err);

	if (result == 0 && options->errand == ERRAND_SHOW_SETTINGS)
		result = describe(options, &configuration, err);
	else if (result == 0)
		result = (options->reports.count ? run_reports : run_browser)(options,
									      &configuration, err);
	configuration_free(&configuration);
	return result;
}

int main(int argc, char **argv)
{
	struct options options;
	struct error err;

	setlocale(LC_CTYPE, "");
	alloc_on_failure(out_of_memory);
	signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error, like a full disk */

	int status = options_parse(argc, argv, &options, &err);

	if (status == 0 && (options.errand == ERRAND_RUN || options.errand == ERRAND_SHOW_SETTINGS))
		status = run(&options, &err);
	else if (status == 0)
		status = describe(&options, NULL, &err);
	options_free(&options);
	if (status >= 0)
		return status;
	print_error(&err);
	return err.kind == ERROR_USAGE ? EXIT_USAGE : EXIT_FAILED;
}
