#include "theme.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fabscope/base/settings.h"
#include "fabscope/base/text.h"
#include "fabscope/ui/ui.h"

static const char dark[] = {
#include "dark.ini.inc"
};
static const char light[] = {
#include "light.ini.inc"
};
static const char colour_blind[] = {
#include "colour-blind.ini.inc"
};
static const char monochrome[] = {
#include "monochrome.ini.inc"
};

static const struct built_in {
	const char *name, *text;
	size_t size;
} built_ins[] = {
	{ "dark", dark, sizeof(dark) },
	{ "light", light, sizeof(light) },
	{ "colour-blind", colour_blind, sizeof(colour_blind) },
	{ "monochrome", monochrome, sizeof(monochrome) },
};

static const char *const role_names[ROLE_COUNT] = {
	[ROLE_PLAIN] = "plain",
	[ROLE_QUIET] = "quiet",
	[ROLE_GOOD] = "good",
	[ROLE_NOTICE] = "notice",
	[ROLE_WARNING] = "warning",
	[ROLE_BAD] = "bad",
	[ROLE_STRONG] = "strong",
	[ROLE_LABEL] = "label",
	[ROLE_HEADING] = "heading",
	[ROLE_BORDER] = "border",
	[ROLE_GRAPH] = "graph",
	[ROLE_KEY] = "key",
	[ROLE_MATCH] = "match",
	[ROLE_CURSOR] = "cursor",
	[ROLE_BAR] = "bar",
	[ROLE_TAB] = "tab",
	[ROLE_COLUMNS] = "columns",
	[ROLE_SORTED] = "sorted",
	[ROLE_GOOD_BANNER] = "good-banner",
	[ROLE_WARNING_BANNER] = "warning-banner",
	[ROLE_BAD_BANNER] = "bad-banner",
};

static bool parse_colour(const char *word, short *colour)
{
	static const char *const names[] = { "default", "black",   "red",  "green", "yellow",
					     "blue",	"magenta", "cyan", "white" };
	int position = text_find_word(word, names, COUNT_OF(names));
	uint64_t number;

	if (position >= 0)
		*colour = (short)(position + COLOUR_DEFAULT);
	else if (text_to_uint(word, UINT8_MAX, &number))
		*colour = (short)number;
	else
		return false;
	return true;
}

/* [COLOUR] [on COLOUR] [EMPHASIS...] */
static int parse_style(const struct setting *setting, struct style *style, struct error *err)
{
	static const char *const emphases[] = { "bold", "dim", "underline", "reverse" };
	char *copy = xstrdup(setting->value), *rest = copy;
	short *colour = &style->foreground;
	int result = 0;

	*style = (struct style){ COLOUR_DEFAULT, COLOUR_DEFAULT, 0 };
	for (const char *word; result == 0 && (word = strtok_r(rest, " \t,", &rest));) {
		int emphasis = text_find_word(word, emphases, COUNT_OF(emphases));

		if (emphasis >= 0)
			style->emphasis |= 1U << emphasis;
		else if (strcasecmp(word, "on") == 0)
			colour = &style->background;
		else if (!parse_colour(word, colour))
			result = setting_error(
				setting, err,
				"'%s' is not a colour (red, 0 to 255, default) or an emphasis (bold, dim, underline, reverse)",
				word);
	}
	free(copy);
	return result;
}

static int apply_setting(struct theme *theme, const struct setting *setting, struct error *err)
{
	int role = text_find_word(setting->key, role_names, ROLE_COUNT);

	if (strcmp(setting->section, "roles") != 0)
		return setting_error(setting, err, "a theme has one section, [roles]");
	if (role < 0)
		return setting_error(setting, err, "no such role; doc/themes.md lists them");
	return parse_style(setting, &theme->styles[role], err);
}

int theme_read(struct theme *theme, struct input *input, struct error *err)
{
	struct settings settings = { 0 };
	int result = settings_read(&settings, input, err);

	for (size_t i = 0; result == 0 && i < settings.all.count; i++)
		result = apply_setting(theme, &settings.all.items[i], err);
	settings_free(&settings);
	return result;
}

/* Closes the input, which is NULL if it could not be opened. */
static int read_and_close(struct theme *theme, struct input *input, struct error *err)
{
	if (!input)
		return -1;

	int result = theme_read(theme, input, err);

	input_close(input);
	return result;
}

/* NULL if the user has no such theme. */
static char *user_theme_path(const char *name)
{
	if (strchr(name, '/'))
		return xstrdup(name);

	char *file = xasprintf("themes/%s.ini", name), *path = settings_user_path(file);

	free(file);
	if (path && access(path, F_OK) == 0)
		return path;
	free(path);
	return NULL;
}

int theme_load(struct theme *theme, const char *name, struct error *err)
{
	const struct built_in *base = NULL;
	char *path = user_theme_path(name);
	struct theme loaded = { 0 };

	for (size_t i = 0; i < COUNT_OF(built_ins); i++)
		if (strcasecmp(name, built_ins[i].name) == 0)
			base = &built_ins[i];
	if (!base && !path)
		return error_usage(
			err, "no theme '%s'; dark, light, colour-blind and monochrome are built in",
			name);
	/* A user's file need only say what it changes. */
	base = base ? base : &built_ins[0];

	int result =
		read_and_close(&loaded, input_from_memory(base->name, base->text, base->size), err);

	if (result == 0 && path)
		result = read_and_close(&loaded, input_open(path, err), err);
	free(path);
	text_copy(loaded.name, sizeof(loaded.name), name);
	if (result == 0)
		*theme = loaded;
	return result;
}

void ui_list_themes(struct names *names)
{
	char *pattern = settings_user_path("themes/*.ini");
	glob_t found;

	for (size_t i = 0; i < COUNT_OF(built_ins); i++)
		names_add(names, built_ins[i].name, strlen(built_ins[i].name));
	if (pattern && glob(pattern, 0, NULL, &found) == 0) {
		for (size_t i = 0; i < found.gl_pathc; i++) {
			const char *file = strrchr(found.gl_pathv[i], '/') + 1;

			names_add(names, file, strlen(file) - strlen(".ini"));
		}
		globfree(&found);
	}
	free(pattern);
}
