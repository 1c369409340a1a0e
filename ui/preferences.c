/* The browser's sections of the settings: [ui], [keys], [columns] and [focuses]. */
#include <string.h>

#include "browser.h"
#include "columns.h"
#include "fabscope/focus/focus.h"
#include "table.h"

#define DEFAULT_THEME "dark"

/* A table's columns can be set if its spec has a name and it is found here. NULL past the last. */
static const struct table_spec *table_at(int position)
{
	return position < TAB_COUNT ? tab_types[position]->table : node_pane.table;
}

enum { TABLE_COUNT = TAB_COUNT + 1 };

static int check_columns(const struct setting *setting, struct error *err)
{
	for (int i = 0; i < TABLE_COUNT; i++) {
		const struct table_spec *spec = table_at(i);

		if (spec && spec->name && strcasecmp(spec->name, setting->key) == 0)
			return columns_check(spec->sheet, setting->value, err);
	}
	return error_usage(err, "no such table; --show-settings lists them");
}

static int check_setting(const struct setting *setting, struct theme *theme, struct error *err)
{
	if (strcmp(setting->section, "columns") == 0)
		return check_columns(setting, err);
	if (strcmp(setting->section, "focuses") == 0) {
		struct point *point = point_parse(setting->value, NULL, err);
		bool parsed = point;

		point_free(point);
		return parsed ? 0 : -1;
	}
	if (strcmp(setting->section, "ui") != 0)
		return 0;
	if (strcasecmp(setting->key, "theme") != 0)
		return error_usage(err, "no such setting; there is only theme");
	return theme_load(theme, setting->value, err);
}

int preferences_load(const struct settings *settings, struct keymap *keymap, struct theme *theme,
		     struct error *err)
{
	struct error mistake;

	if (!settings_find(settings, "ui", "theme") && theme_load(theme, DEFAULT_THEME, err) < 0)
		return -1;
	for (size_t i = 0; i < settings->all.count; i++)
		if (check_setting(&settings->all.items[i], theme, &mistake) < 0)
			return setting_error(&settings->all.items[i], err, "%s", mistake.message);
	return keymap_load(keymap, settings, err);
}

int ui_check_settings(const struct settings *settings, struct error *err)
{
	struct keymap keymap;
	struct theme theme;

	return preferences_load(settings, &keymap, &theme, err);
}

void ui_default_settings(struct settings *settings)
{
	settings_set(settings, "ui", "theme", DEFAULT_THEME, "default");
	for (int action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
		settings_set(settings, "keys", action_infos[action].name, action_infos[action].keys,
			     "default");
	for (int i = 0; i < TABLE_COUNT; i++)
		if (table_at(i) && table_at(i)->name && table_at(i)->columns)
			settings_set(settings, "columns", table_at(i)->name, table_at(i)->columns,
				     "default");
}
