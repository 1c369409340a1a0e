#include "fabscope/base/settings.h"

#include <ctype.h>
#include <ini.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fabscope/base/text.h"

enum { SETTING_LIMIT = 2000 };

const struct setting *settings_find(const struct settings *settings, const char *section,
				    const char *key)
{
	for (size_t i = 0; i < settings->all.count; i++) {
		const struct setting *setting = &settings->all.items[i];

		if (strcasecmp(setting->section, section) == 0 &&
		    strcasecmp(setting->key, key) == 0)
			return setting;
	}
	return NULL;
}

const char *settings_text(const struct settings *settings, const char *section, const char *key,
			  const char *fallback)
{
	const struct setting *setting = settings_find(settings, section, key);

	return setting ? setting->value : fallback;
}

static void free_setting(struct setting *setting)
{
	free(setting->section);
	free(setting->key);
	free(setting->value);
	free(setting->origin);
}

void settings_set(struct settings *settings, const char *section, const char *key,
		  const char *value, const char *origin)
{
	struct setting fresh = { xstrdup(section), xstrdup(key), xstrdup(value), xstrdup(origin) };
	const struct setting *old = settings_find(settings, section, key);

	for (char *letter = fresh.section; *letter; letter++)
		*letter = (char)tolower((uint8_t)*letter);
	/* The replacement goes last, so that applying settings in order lets the latest win. */
	if (old) {
		struct setting *slot = &settings->all.items[old - settings->all.items];

		free_setting(slot);
		settings->all.count--;
		memmove(slot, slot + 1,
			(settings->all.items + settings->all.count - slot) * sizeof(*slot));
	}
	LIST_ADD(&settings->all, fresh);
}

void settings_free(struct settings *settings)
{
	for (size_t i = 0; i < settings->all.count; i++)
		free_setting(&settings->all.items[i]);
	free(settings->all.items);
	*settings = (struct settings){ 0 };
}

struct ini_reading {
	struct settings *settings;
	struct input *input;
	struct error *err;
	bool failed;
	char *line; /* the one that libinih has */
};

/*
 * libinih would take an indented line for a continuation, and split a long one in silence. So it
 * gets only the start of a long one, and each value comes from the line itself.
 */
static char *next_line(char *buffer, int size, void *context)
{
	struct ini_reading *reading = context;
	char *line;
	int got = reading->failed ? -1 : input_line(reading->input, &line, reading->err);

	reading->failed = got < 0;
	if (got <= 0)
		return NULL;
	line[text_plain_spaces(line, strlen(line))] = '\0';
	reading->line = text_trim(line);
	snprintf(buffer, size, "%.*s\n", size - 3, reading->line);
	return buffer;
}

static const char *value_in(char *line)
{
	char *value = text_trim(line + strcspn(line, "=:") + 1);
	char *close = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

	if (close) {
		*close = '\0';
		return value + 1;
	}
	for (char *at = value; *at; at++)
		if (isspace((uint8_t)at[-1]) && (*at == ';' || (*at == '#' && at > value))) {
			*at = '\0';
			break;
		}
	return text_trim(value);
}

static int take_setting(void *context, const char *section, const char *key, const char *value)
{
	struct ini_reading *reading = context;

	(void)value;
	if (!*section || reading->settings->all.count >= SETTING_LIMIT) {
		if (*section)
			input_error(reading->input, reading->err, "more than %d settings",
				    SETTING_LIMIT);
		else
			input_error(reading->input, reading->err, "'%s' comes before any [section]",
				    key);
		reading->failed = true;
		return 0;
	}
	char *origin = xasprintf("%s:%" PRIu64, input_name(reading->input),
				 input_line_number(reading->input));
	char *padded = xstrdup(section);

	settings_set(reading->settings, text_trim(padded), key, value_in(reading->line), origin);
	free(padded);
	free(origin);
	return 1;
}

int settings_read(struct settings *settings, struct input *input, struct error *err)
{
	struct ini_reading reading = { settings, input, err, false, NULL };
	int bad_line = ini_parse_stream(next_line, &reading, take_setting, &reading);

	if (reading.failed)
		return -1;
	if (bad_line)
		return error_set(err, "%s:%d: expected [section] or key = value", input_name(input),
				 bad_line);
	return 0;
}

int setting_error(const struct setting *setting, struct error *err, const char *format, ...)
{
	char message[sizeof(err->message)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	return error_set(err, "%s: [%s] %s: %s", setting->origin, setting->section, setting->key,
			 message);
}

char *settings_user_path(const char *name)
{
	const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

	if (config && *config)
		return xasprintf("%s/fabscope/%s", config, name);
	return home && *home ? xasprintf("%s/.config/fabscope/%s", home, name) : NULL;
}
