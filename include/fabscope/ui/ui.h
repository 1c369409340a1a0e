/* The terminal browser. It knows its source only through a store. */
#pragma once

#include "fabscope/analysis/query.h"

struct settings;

/* Another local port, or the one in use, for the user to change to. */
struct ui_port_choice {
	char name[64];
	char detail[192]; /* its state and subnet, or why it cannot be used */
	bool usable, current;
};

/* Borrowed until ui_run() returns. Only `store` and `settings` are never NULL. */
struct ui_setup {
	struct store *store;
	const struct settings *settings;
	const struct thresholds *thresholds[2]; /* by dialect */
	const struct view *against;
	const struct plan *plan;
	const char *focus, *source, *destination; /* patterns to start with */
	int detail;
	bool starts_on_events;

	void *context;
	/* Returns an array for the caller to free. */
	struct ui_port_choice *(*list_ports)(void *context, size_t *count);
	/* Returns the new source's store, and frees the old one; or NULL, and changes nothing. */
	struct store *(*change_port)(void *context, const char *name, struct error *err);
};

/* From now on, verbose lines are also kept for the browser to show. */
void ui_keep_messages(void);
/* Runs on the main thread until the user leaves or a signal asks to; restores the terminal. */
int ui_run(const struct ui_setup *setup, struct error *err);
/* For a fatal error on any thread. Does nothing unless the browser is running. */
void ui_restore_terminal(void);

/* Checks the [ui], [keys], [columns] and [focuses] sections. */
int ui_check_settings(const struct settings *settings, struct error *err);
/* Adds what those sections hold by default. */
void ui_default_settings(struct settings *settings);
/* Adds the names of the built-in themes and the user's. */
void ui_list_themes(struct names *names);
