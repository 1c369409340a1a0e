/* The settings in force: the system's, the user's, the environment's, then the options'. */
#pragma once

#include "fabscope/discover/discover.h"
#include "options.h"

struct configuration {
	struct settings settings;
	struct discover_options discovery;
	struct thresholds thresholds[2]; /* by dialect */
};

/* Also sets the verbosity. Free *configuration whatever the result. */
int configure(const struct options *options, struct configuration *configuration,
	      struct error *err);
void configuration_free(struct configuration *configuration);

/* As a settings file, with each value's origin in a comment. */
void configuration_print(const struct configuration *configuration, struct out *out);
