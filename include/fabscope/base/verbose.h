/* The one way that code logs: a level per subsystem, from 0 (silent) to 100. Any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "fabscope/base/error.h"

enum subsystem {
	SUBSYSTEM_PORT,
	SUBSYSTEM_MAD,
	SUBSYSTEM_DISCOVER,
	SUBSYSTEM_COUNTERS,
	SUBSYSTEM_ROUTES,
	SUBSYSTEM_SIM,
	SUBSYSTEM_FORMAT,
	SUBSYSTEM_LOGS,
	SUBSYSTEM_FOCUS,
	SUBSYSTEM_REPORT,
	SUBSYSTEM_SETTINGS,
	SUBSYSTEM_UI,
	SUBSYSTEM_COUNT
};

enum verbose_level {
	LEVEL_NONE = 0,
	LEVEL_WARN = 10,   /* the default: something that the user should know */
	LEVEL_CHOICE = 20, /* what was used, what was not, and why */
	LEVEL_INFO = 40,
	LEVEL_DEBUG = 80,
	LEVEL_TRACE = 100,
};

extern atomic_int verbose_levels[SUBSYSTEM_COUNT];

static inline bool verbose_wants(enum subsystem subsystem, int level)
{
	return atomic_load_explicit(&verbose_levels[subsystem], memory_order_relaxed) >= level;
}

/* Arguments are evaluated only if the line is wanted. The line is escaped for the terminal. */
#define VERBOSE(subsystem, level, ...)                                                             \
	(verbose_wants(subsystem, level) ? verbose_emit(subsystem, level, __VA_ARGS__) : (void)0)

__attribute__((format(printf, 3, 4))) void verbose_emit(enum subsystem subsystem, int level,
							const char *format, ...);

/* Lines go to `sink`, one call at a time, instead of standard error. NULL restores that. */
void verbose_set_sink(void (*sink)(void *context, const char *line), void *context);

/* Applies "mad=debug,discover=20", or a bare level to every subsystem. All or nothing. */
int verbose_configure(const char *spec, struct error *err);

const char *subsystem_name(enum subsystem subsystem);
const char *subsystem_help(enum subsystem subsystem);

struct verbose_level_name {
	const char *name;
	int level;
	const char *help;
};

/* Ascending, and ended by a NULL name. */
extern const struct verbose_level_name verbose_level_names[];
