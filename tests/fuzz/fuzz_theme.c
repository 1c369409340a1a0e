/* Themes, and the browser's sections of a settings file. */
#include "../../ui/theme.h"
#include "fabscope/base/settings.h"
#include "fabscope/ui/ui.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input *input = input_from_memory("theme", data, size);
	struct settings settings = { 0 };
	struct theme theme;
	struct error err;

	theme_read(&theme, input, &err);
	input_close(input);

	input = input_from_memory("settings", data, size);
	if (settings_read(&settings, input, &err) == 0) {
		/* A theme's name may be a path, and no other file is to be opened. */
		settings_set(&settings, "ui", "theme", "dark", "fuzz");
		ui_check_settings(&settings, &err);
	}
	settings_free(&settings);
	input_close(input);
	return 0;
}
