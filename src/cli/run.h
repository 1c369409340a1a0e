/* The two things that the program does with a source. */
#pragma once

#include "configure.h"

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_INCOMPLETE, EXIT_FOUND };

/* Each returns an enum exit_status, or -1 with *err set. */
int run_reports(const struct options *options, const struct configuration *configuration,
		struct error *err);
int run_browser(const struct options *options, const struct configuration *configuration,
		struct error *err);
