#include "fabscope/base/verbose.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/text.h"

static const struct {
	const char *name, *help;
} subsystems[SUBSYSTEM_COUNT] = {
	[SUBSYSTEM_PORT] = { "port", "the choice of local port" },
	[SUBSYSTEM_MAD] = { "mad", "requests, replies, retries and timeouts" },
	[SUBSYSTEM_DISCOVER] = { "discover", "the dialect, sweeps and what they find" },
	[SUBSYSTEM_COUNTERS] = { "counters", "the counter sets that agents offer, and polling" },
	[SUBSYSTEM_ROUTES] = { "routes", "forwarding tables and route analyses" },
	[SUBSYSTEM_SIM] = { "sim", "the simulator behind --demo" },
	[SUBSYSTEM_FORMAT] = { "format", "each file's format, and what was skipped in it" },
	[SUBSYSTEM_LOGS] = { "logs", "reading and following logs" },
	[SUBSYSTEM_FOCUS] = { "focus", "how a pattern was understood" },
	[SUBSYSTEM_REPORT] = { "report", "what each report needs and gets" },
	[SUBSYSTEM_SETTINGS] = { "settings", "which settings files were read" },
	[SUBSYSTEM_UI] = { "ui", "the terminal, the theme and background jobs" },
};

const struct verbose_level_name verbose_level_names[] = {
	{ "none", LEVEL_NONE, "nothing" },
	{ "warn", LEVEL_WARN, "what you should know (the default)" },
	{ "choice", LEVEL_CHOICE, "what was used, what was not, and why" },
	{ "info", LEVEL_INFO, "each step, with its figures" },
	{ "debug", LEVEL_DEBUG, "each node, retry and skipped line" },
	{ "trace", LEVEL_TRACE, "each packet" },
	{ 0 },
};

atomic_int verbose_levels[SUBSYSTEM_COUNT] = { [0 ... SUBSYSTEM_COUNT - 1] = LEVEL_WARN };

static pthread_mutex_t sink_lock = PTHREAD_MUTEX_INITIALIZER;
static void (*line_sink)(void *context, const char *line);
static void *sink_context;

const char *subsystem_name(enum subsystem subsystem)
{
	return subsystems[subsystem].name;
}

const char *subsystem_help(enum subsystem subsystem)
{
	return subsystems[subsystem].help;
}

void verbose_set_sink(void (*sink)(void *context, const char *line), void *context)
{
	pthread_mutex_lock(&sink_lock);
	line_sink = sink;
	sink_context = context;
	pthread_mutex_unlock(&sink_lock);
}

void verbose_emit(enum subsystem subsystem, int level, const char *format, ...)
{
	char raw[1024], line[2048];
	int used = snprintf(raw, sizeof(raw), "[%s=%d] ", subsystem_name(subsystem), level);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raw + used, sizeof(raw) - used, format, arguments);
	va_end(arguments);
	text_escape(line, sizeof(line), raw);

	pthread_mutex_lock(&sink_lock);
	if (line_sink)
		line_sink(sink_context, line);
	else
		fprintf(stderr, "%s\n", line);
	pthread_mutex_unlock(&sink_lock);
}

static int parse_level(const char *text, int *level, struct error *err)
{
	uint64_t number;

	for (const struct verbose_level_name *known = verbose_level_names; known->name; known++)
		if (strcasecmp(text, known->name) == 0) {
			*level = known->level;
			return 0;
		}
	if (!text_to_uint(text, LEVEL_TRACE, &number))
		return error_usage(
			err,
			"'%s' is not a level: give 0 to 100 or a name; --verbose=help lists them",
			text);
	*level = (int)number;
	return 0;
}

static int parse_item(char *item, int levels[SUBSYSTEM_COUNT], struct error *err)
{
	char *equals = strchr(item, '=');
	const char *name = "all";
	bool known = false;
	int level;

	if (equals) {
		*equals = '\0';
		name = text_trim(item);
	}
	if (parse_level(text_trim(equals ? equals + 1 : item), &level, err) < 0)
		return -1;
	for (int i = 0; i < SUBSYSTEM_COUNT; i++)
		if (strcasecmp(name, "all") == 0 || strcasecmp(name, subsystems[i].name) == 0) {
			levels[i] = level;
			known = true;
		}
	return known ? 0
		     : error_usage(err, "there is no subsystem '%s'; --verbose=help lists them",
				   name);
}

int verbose_configure(const char *spec, struct error *err)
{
	char *copy = xstrdup(spec), *rest = copy;
	int levels[SUBSYSTEM_COUNT], result = 0;

	for (int i = 0; i < SUBSYSTEM_COUNT; i++)
		levels[i] = verbose_levels[i];
	while (rest && result == 0)
		result = parse_item(strsep(&rest, ","), levels, err);
	for (int i = 0; i < SUBSYSTEM_COUNT && result == 0; i++)
		verbose_levels[i] = levels[i];
	free(copy);
	return result;
}
