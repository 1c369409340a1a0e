/* The browser's own state, shared by the files of its frame. Panes use pane.h instead. */
#pragma once

#include "fabscope/ui/ui.h"
#include "job.h"
#include "scope.h"
#include "terminal.h"

enum { PANE_DEPTH_LIMIT = 64, MESSAGE_MS = 6000 };

struct run;
struct dialog;
struct export;

/* What the panes asked for while the last frame was drawn. */
struct frame_requests {
	struct interest interest;
	int64_t wake_ms;   /* when to draw again at the latest */
	bool unsettled;	   /* what the last keys asked for is still being worked out */
	bool imminent;	   /* and may well be there in a moment */
	bool awaits_node;  /* a search is for what the first sweep has not found yet */
	bool awaits_fetch; /* a pane cannot show its result until more is read from the fabric */
	int busy_percent;  /* of a job worth mentioning, or -1 */
};

struct ui {
	const struct ui_setup *setup;
	struct store *store;
	const struct view *view;
	struct thresholds thresholds; /* for the view's dialect */
	struct keymap keymap;
	struct theme theme;
	bool leaving;

	struct pane *tabs[TAB_COUNT];
	enum tab tab;
	LIST(struct pane *) drilled; /* over the tab, the one in view last */
	LIST(struct pane *) closed;  /* freed once their callbacks have returned */
	struct dialog *dialog;
	struct export *export; /* being asked about, or saved */
	struct names history;  /* each is a prompt's label, a new line and an answer */
	struct memo *memo;

	int detail;
	LIST(port_id) watched;
	struct matcher scopes[SCOPE_COUNT];
	/* Results are dropped when these move on: for all jobs, and for all but the slow ones. */
	uint64_t epoch, ends_epoch;
	uint64_t matches; /* counts new selections, which only make results old */

	LIST(struct job *) jobs;
	LIST(struct run *) runs;
	int run_descriptor; /* readable once a run has ended */

	struct frame_requests requests;
	struct area body, tab_places[TAB_COUNT], hint_places[HINT_LIMIT];
	struct hints hints;
	struct {
		char text[512];
		enum tone tone;
		int64_t until_ms;
	} message;
};

/* panes.c */
extern const struct pane_type *const tab_types[TAB_COUNT];

struct pane *ui_top(const struct ui *ui);
struct subject ui_cursor(const struct ui *ui);
/* Closes the pane in view. False if that is a tab. */
bool ui_back(struct ui *ui);
void ui_free_closed(struct ui *ui);
/* Starts with, and lets go of, everything that holds the source's ids. */
void ui_attach(struct ui *ui, struct store *store);
void ui_detach(struct ui *ui);
void ui_take_view(struct ui *ui);

/* frame.c */
void frame_compose(struct ui *ui);

/* actions.c */
void ui_use_theme(struct ui *ui);
void ui_act(struct ui *ui, enum action action);
void ui_press(struct ui *ui, struct press press);

/* job.c: hands finished runs to their jobs. `all` first cancels the others and waits for them. */
void jobs_reap(struct ui *ui, bool all);
/* After a frame that began at that time: drops the results that have long been out of sight. */
void jobs_rest(struct ui *ui, int64_t frame_ms);

/* dialog.c */
struct dialog {
	/* Returns false to leave the key to the pane. */
	bool (*press)(struct ui *ui, struct dialog *dialog, struct press press);
	/* `lines` are the screen's last two. */
	void (*draw)(struct ui *ui, struct dialog *dialog, struct area lines);
	/* Frees what `state` holds; `answered` is false if it was dropped. */
	void (*close)(struct ui *ui, struct dialog *dialog, bool answered);
	void *state;
	bool has_remark; /* it draws the status line too */
};

void dialog_open(struct ui *ui, struct dialog dialog);
void dialog_drop(struct ui *ui);
/* For one that is no longer ui->dialog. */
void dialog_free(struct ui *ui, struct dialog *dialog, bool answered);

/* export.c */
void export_ask(struct ui *ui);
/* Says so once a file is saved. */
void export_keep(struct ui *ui);
/* Waits for a file that is being saved. */
int export_finish(struct ui *ui, struct error *err);

/* preferences.c */
int preferences_load(const struct settings *settings, struct keymap *keymap, struct theme *theme,
		     struct error *err);

/* help_pane.c: about the pane that it covers. */
extern const struct pane_type help_pane;
