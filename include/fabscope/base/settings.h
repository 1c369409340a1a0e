/*
 * What the user has chosen, as SECTION.KEY = VALUE, each with where it came from. Later values
 * replace earlier ones. Filled in at start-up, then read from any thread. Each module checks the
 * sections that it uses.
 */
#pragma once

#include "fabscope/base/alloc.h"
#include "fabscope/base/error.h"
#include "fabscope/base/input.h"

struct setting {
	char *section, *key; /* the section in lower case; keys match in any case */
	char *value;
	char *origin; /* "FILE:LINE", a variable or an option */
};

/* Zero is empty. */
struct settings {
	LIST(struct setting) all;
};

void settings_set(struct settings *settings, const char *section, const char *key,
		  const char *value, const char *origin);
/* Adds an INI file's settings. */
int settings_read(struct settings *settings, struct input *input, struct error *err);
void settings_free(struct settings *settings);

/* NULL if it was not set. */
const struct setting *settings_find(const struct settings *settings, const char *section,
				    const char *key);
const char *settings_text(const struct settings *settings, const char *section, const char *key,
			  const char *fallback);
/* "ORIGIN: [section] key: message". Returns -1. */
__attribute__((format(printf, 3, 4))) int setting_error(const struct setting *setting,
							struct error *err, const char *format, ...);
/* `name` in the user's fabscope folder, for the caller to free. NULL if there is no home. */
char *settings_user_path(const char *name);
