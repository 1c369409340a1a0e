/*
 * Questions: a line to type, yes or no, a menu. One is open at a time and takes every key; Esc
 * drops it without an answer. All text is copied. The browser's thread only.
 */
#pragma once

#include "pane.h"

struct prompt_spec {
	const char *label;
	const char *text; /* to start with, or NULL */
	/* Up and Down recall earlier answers to prompts with the same label. */
	void *context;

	/* The rest are optional. */
	/* Returns 0, or -1 to keep the prompt open and show *err. It may open another dialog. */
	int (*accept)(struct ui *ui, void *context, const char *text, struct error *err);
	void (*changed)(struct ui *ui, void *context, const char *text);
	void (*dropped)(struct ui *ui, void *context);
	/* For Tab: adds whole lines that `text` could become. */
	void (*complete)(struct ui *ui, void *context, const char *text, struct names *lines);
	/* Draws the line above the prompt. Returns the offset of a mistake in the text, or -1. */
	int (*remark)(struct ui *ui, void *context, struct pen *pen);
	/* Up, Down and the page keys go to the pane, and dropping it changes the text to "". */
	bool is_search;
};

void dialog_prompt(struct ui *ui, const struct prompt_spec *spec);
/* Search as you type: `changed` is called with "" at first, and again if it is dropped. */
void dialog_search(struct ui *ui, void (*changed)(struct ui *ui, void *context, const char *text),
		   void *context);
/* `confirmed` is called only for y. */
void dialog_confirm(struct ui *ui, const char *question,
		    void (*confirmed)(struct ui *ui, void *context), void *context);

struct menu_item {
	const char *label;
	const char *detail; /* or NULL */
	bool disabled;
};

struct menu_spec {
	const char *title;
	const struct menu_item *items;
	size_t count;
	size_t first; /* where the cursor starts */
	void *context;
	/* It may open another dialog. */
	void (*chosen)(struct ui *ui, void *context, size_t position, const char *label);
};

void dialog_menu(struct ui *ui, const struct menu_spec *spec);

/* Asks for a pattern, with completion and a count of matches. `done`, if set, runs once it is. */
void dialog_scope(struct ui *ui, enum scope scope, void (*done)(struct ui *ui));
