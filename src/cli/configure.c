#include "configure.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "fabscope/base/verbose.h"
#include "fabscope/format/threshold_file.h"
#include "fabscope/mad/engine.h"
#include "fabscope/ui/ui.h"

#define SYSTEM_SETTINGS "/etc/fabscope/settings.ini"
#define OPA_THRESHOLDS "/etc/opa/opamon.conf"
#define ENVIRONMENT_PREFIX "FABSCOPE_"

static const char *const sections[] = { "fabric", "intervals", "thresholds", "verbose",
					"ui",	  "keys",      "columns",    "focuses" };

static const struct number_setting {
	const char *section, *key, *usual;
	unsigned least, most;
	size_t offset;
} numbers[] = {
	{ "fabric", "timeout_ms", "200", 1, 60000, offsetof(struct discover_options, timeout_ms) },
	{ "fabric", "window", "8", 1, ENGINE_SMP_WINDOW_LIMIT,
	  offsetof(struct discover_options, smp_window) },
	{ "fabric", "mads_per_second", "2000", 10, 1000000,
	  offsetof(struct discover_options, mads_per_second) },
	{ "intervals", "watched_ms", "250", 50, 3600000,
	  offsetof(struct discover_options, watched_interval_ms) },
	{ "intervals", "visible_ms", "1000", 100, 3600000,
	  offsetof(struct discover_options, visible_interval_ms) },
};

static const char *const paths[] = { "node_name_map", "m_key_file", "sa_key_file" };

static bool is_absent(const char *path)
{
	return !path ||
	       (access(path, F_OK) < 0 && (errno == ENOENT || errno == ENOTDIR || errno == EACCES));
}

static int read_if_present(struct settings *settings, const char *path, struct error *err)
{
	if (is_absent(path))
		return 0;

	struct input *input = input_open(path, err);
	int result = input ? settings_read(settings, input, err) : -1;

	input_close(input);
	return result;
}

/* FABSCOPE_SECTION_KEY=VALUE, for the sections that there are. */
static void read_environment(struct settings *settings)
{
	for (char **variable = environ; *variable; variable++) {
		if (!text_starts_with(*variable, ENVIRONMENT_PREFIX))
			continue;

		size_t length = strcspn(*variable, "=");
		char *name = xstrndup(*variable, length),
		     *lower = xstrdup(name + strlen(ENVIRONMENT_PREFIX));
		char *key = lower;

		for (char *letter = lower; *letter; letter++)
			*letter = (char)tolower((uint8_t)*letter);

		const char *section = strsep(&key, "_");

		if ((*variable)[length] &&
		    text_find_word(section, sections, COUNT_OF(sections)) >= 0)
			settings_set(settings, section, key ? key : "all", *variable + length + 1,
				     name);
		free(lower);
		free(name);
	}
}

static int apply_verbosity(const struct setting *setting, struct error *err)
{
	bool is_spec = strcasecmp(setting->key, "all") == 0;
	char *spec = is_spec ? xstrdup(setting->value)
			     : xasprintf("%s=%s", setting->key, setting->value);
	int result = verbose_configure(spec, err);

	free(spec);
	return result < 0 ? setting_error(setting, err, "%s", err->message) : 0;
}

static int apply_discovery(const struct setting *setting, struct discover_options *discovery,
			   struct error *err)
{
	for (const struct number_setting *known = numbers; known < numbers + COUNT_OF(numbers);
	     known++) {
		uint64_t number;

		if (strcmp(setting->section, known->section) != 0 ||
		    strcasecmp(setting->key, known->key) != 0)
			continue;
		if (!text_to_uint(setting->value, known->most, &number) || number < known->least)
			return setting_error(setting, err,
					     "expected a number from %u to %u, not '%s'",
					     known->least, known->most, setting->value);
		*(unsigned *)((char *)discovery + known->offset) = number;
		return 0;
	}
	if (strcmp(setting->section, "fabric") == 0 &&
	    text_find_word(setting->key, paths, COUNT_OF(paths)) >= 0)
		return 0;
	return setting_error(setting, err, "there is no such setting; --show-settings lists them");
}

static int apply(const struct setting *setting, struct configuration *configuration,
		 struct error *err)
{
	const char *section = setting->section;

	if (text_find_word(section, sections, COUNT_OF(sections)) < 0)
		return setting_error(setting, err,
				     "there is no such section; --show-settings lists them");
	if (strcmp(section, "verbose") == 0)
		return apply_verbosity(setting, err);
	if (strcmp(section, "fabric") == 0 || strcmp(section, "intervals") == 0)
		return apply_discovery(setting, &configuration->discovery, err);
	if (strcmp(section, "thresholds") != 0)
		return 0;
	for (enum dialect dialect = DIALECT_IB; dialect <= DIALECT_OPA; dialect++)
		if (threshold_set(&configuration->thresholds[dialect], dialect, setting->key,
				  setting->value, err) < 0)
			return setting_error(setting, err, "%s", err->message);
	return 0;
}

static int read_thresholds(const char *path, struct thresholds thresholds[2], struct error *err)
{
	struct input *input = input_open(path, err);
	int result = input ? threshold_file_read(input, thresholds, err) : -1;

	input_close(input);
	return result;
}

/* A site's own limits for Omni-Path are where opareport finds them. */
static int default_thresholds(const struct options *options, struct thresholds thresholds[2],
			      struct error *err)
{
	thresholds[DIALECT_OPA] = thresholds_default(DIALECT_OPA);
	if (!options->thresholds && !is_absent(OPA_THRESHOLDS) &&
	    read_thresholds(OPA_THRESHOLDS, thresholds, err) < 0)
		return -1;
	thresholds[DIALECT_IB] = thresholds_default(DIALECT_IB);
	return 0;
}

static int gather(const struct options *options, struct settings *settings,
		  const char *const files[2], struct error *err)
{
	if (read_if_present(settings, files[0], err) < 0 ||
	    read_if_present(settings, files[1], err) < 0)
		return -1;
	read_environment(settings);
	for (size_t i = 0; i < options->settings.all.count; i++) {
		const struct setting *given = &options->settings.all.items[i];

		settings_set(settings, given->section, given->key, given->value, given->origin);
	}
	return 0;
}

static int apply_all(const struct options *options, struct configuration *configuration,
		     struct error *err)
{
	const struct settings *settings = &configuration->settings;

	if (default_thresholds(options, configuration->thresholds, err) < 0)
		return -1;
	for (size_t i = 0; i < settings->all.count; i++)
		if (apply(&settings->all.items[i], configuration, err) < 0)
			return -1;
	for (size_t i = 0; i < options->verbosity.count; i++)
		if (verbose_configure(options->verbosity.items[i], err) < 0)
			return error_prefix(err, "--verbose");
	configuration->discovery.m_key_path = settings_text(settings, "fabric", "m_key_file", NULL);
	configuration->discovery.sa_key_path =
		settings_text(settings, "fabric", "sa_key_file", NULL);
	if (options->thresholds &&
	    read_thresholds(options->thresholds, configuration->thresholds, err) < 0)
		return -1;
	return ui_check_settings(settings, err);
}

int configure(const struct options *options, struct configuration *configuration, struct error *err)
{
	const char *system = getenv(ENVIRONMENT_PREFIX "SYSTEM_SETTINGS");
	char *user = settings_user_path("settings.ini");
	const char *const files[] = { system ? system : SYSTEM_SETTINGS, user };

	*configuration = (struct configuration){ 0 };

	int result = gather(options, &configuration->settings, files, err);

	if (result == 0)
		result = apply_all(options, configuration, err);
	/* A bad value that came from an option or a variable is wrong usage, not a bad file. */
	if (result < 0 && (text_starts_with(err->message, "--") ||
			   text_starts_with(err->message, ENVIRONMENT_PREFIX)))
		err->kind = ERROR_USAGE;
	for (size_t i = 0; i < COUNT_OF(files) && files[i]; i++)
		VERBOSE(SUBSYSTEM_SETTINGS, LEVEL_CHOICE,
			is_absent(files[i]) ? "not using %s: there is no such file" : "using %s",
			files[i]);
	free(user);
	return result;
}

void configuration_free(struct configuration *configuration)
{
	settings_free(&configuration->settings);
}

static void add_defaults(struct settings *all)
{
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		settings_set(all, numbers[i].section, numbers[i].key, numbers[i].usual, "");
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		settings_set(all, "fabric", paths[i], "", "");
	for (enum subsystem subsystem = 0; subsystem < SUBSYSTEM_COUNT; subsystem++) {
		char *level = xasprintf("%d", verbose_levels[subsystem]);

		settings_set(all, "verbose", subsystem_name(subsystem), level, "");
		free(level);
	}
	ui_default_settings(all);
}

static void print_setting(const struct setting *setting, bool is_default, struct out *out)
{
	out_str(out, is_default ? "# " : "");
	out_text(out, setting->key);
	out_str(out, *setting->value ? " = " : " =");
	out_text(out, setting->value);
	if (!is_default) {
		out_str(out, " ; ");
		out_text(out, setting->origin);
	}
	out_char(out, '\n');
}

static void print_thresholds(const struct thresholds thresholds[2], struct out *out)
{
	for (enum dialect dialect = DIALECT_IB; dialect <= DIALECT_OPA; dialect++) {
		out_printf(out, "## In force on %s:\n", dialect_name(dialect));
		threshold_list(&thresholds[dialect], dialect, "# ", out);
	}
}

void configuration_print(const struct configuration *configuration, struct out *out)
{
	const struct settings *chosen = &configuration->settings;
	struct settings defaults = { 0 };

	add_defaults(&defaults);
	out_str(out, "## Lines that start with one # show defaults.\n");
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		out_printf(out, "\n[%s]\n", sections[i]);
		for (size_t j = 0; j < chosen->all.count; j++)
			if (strcmp(chosen->all.items[j].section, sections[i]) == 0)
				print_setting(&chosen->all.items[j], false, out);
		for (size_t j = 0; j < defaults.all.count; j++) {
			const struct setting *usual = &defaults.all.items[j];

			if (strcmp(usual->section, sections[i]) == 0 &&
			    !settings_find(chosen, sections[i], usual->key))
				print_setting(usual, true, out);
		}
		if (strcmp(sections[i], "thresholds") == 0)
			print_thresholds(configuration->thresholds, out);
	}
	settings_free(&defaults);
}
