/* What the command line asks to look at: files, a simulator or a local port, and their extras. */
#pragma once

#include "configure.h"

struct source {
	const struct options *options;
	const struct configuration *configuration;
	struct store *store;
	struct discovery *discovery; /* NULL for files */
	char port_name[64];	     /* the local port in use, or "" */
	const struct view *against;
	struct plan *plan;
	struct name_map *names;
	struct logs *logs; /* opened, and not yet read */
	bool has_logs_alone;
};

/* Files are read now, at least for the enum data in `wanted`. Close *source whatever the result. */
int source_open(struct source *source, const struct options *options,
		const struct configuration *configuration, unsigned wanted, struct error *err);
void source_close(struct source *source);

/* Moves to another local port, with a new store, and starts watching it. */
int source_change_port(struct source *source, const char *name, struct error *err);
/* Moves a log given as an operand, or a fabric file given to --log, to where it belongs. */
void source_sort_files(struct options *options);
