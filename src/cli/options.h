/* The command line. One table feeds the parser, --help, the manual page and completion. */
#pragma once

#include "fabscope/base/settings.h"
#include "fabscope/report/report.h"

enum errand { ERRAND_RUN, ERRAND_HELP, ERRAND_VERSION, ERRAND_LIST, ERRAND_SHOW_SETTINGS };
enum clearing { CLEAR_NOTHING, CLEAR_CHECKED, CLEAR_ALL };

/* Strings point into argv. */
struct options {
	enum errand errand;
	const char *list; /* what ERRAND_LIST lists */

	LIST(const char *) files;
	LIST(const char *) logs;
	LIST(const char *) against;
	const char *demo, *adapter, *port, *plan, *thresholds;

	LIST(const struct report *) reports;
	struct report_options printing;
	const char *focus, *source, *destination;
	int detail;
	unsigned interval_seconds;
	enum clearing clearing;
	unsigned excerpts; /* FORMAT_EXCERPTS, or 0 */
	bool exact_focus, check, no_fabric;

	LIST(const char *) verbosity;
	struct settings settings; /* those that options override */
};

enum option_group { GROUP_SOURCE, GROUP_REPORT, GROUP_OPAREPORT, GROUP_OTHER, GROUP_COUNT };

struct option_spec {
	int key; /* the short option's letter, or above 255 for none */
	const char *name;
	const char *argument; /* NULL for none; in brackets if it is optional */
	enum option_group group;
	const char *help;
};

/* Ended by a NULL name. */
extern const struct option_spec option_specs[];

/* Free *options whatever the result. */
int options_parse(int argc, char **argv, struct options *options, struct error *err);
void options_free(struct options *options);
