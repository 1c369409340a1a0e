/* The prompt for a focus or a route's end: it says what the pattern matches while it is typed. */
#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "dialog.h"
#include "fabscope/focus/focus.h"

struct scope_prompt {
	enum scope scope;
	void (*done)(struct ui *ui);
	struct matcher trial;
	int mistake; /* its offset, or -1 */
	struct error err;
};

static void changed(struct ui *ui, void *context, const char *text)
{
	struct scope_prompt *prompt = context;
	size_t at = 0;

	prompt->mistake =
		matcher_set(ui, &prompt->trial, text, &at, &prompt->err) < 0 ? (int)at : -1;
}

static void draw_match(const struct fabric *fabric, const struct match *match, struct pen *pen)
{
	const struct selection *selection = match->selection;
	char name[CELL_SIZE];

	if (match->complaint) {
		pen_text(pen, ROLE_WARNING, match->complaint);
		return;
	}
	pen_printf(pen, ROLE_GOOD, "%s node%s, %s port%s: ", text_count(match->node_count).text,
		   match->node_count == 1 ? "" : "s", text_count(match->port_count).text,
		   match->port_count == 1 ? "" : "s");
	for (size_t i = 0; i < selection->picks.count && pen_room(pen); i++) {
		struct subject pick = { selection->picks.items[i].node,
					selection->picks.items[i].port };

		pen_printf(pen, ROLE_QUIET, "%s%s", i ? ", " : "",
			   subject_name(fabric, pick, name, sizeof(name)));
	}
}

static int remark(struct ui *ui, void *context, struct pen *pen)
{
	struct scope_prompt *prompt = context;

	matcher_keep(&prompt->trial);
	if (prompt->mistake >= 0)
		pen_text(pen, ROLE_WARNING, prompt->err.message);
	else if (prompt->trial.match)
		draw_match(ui->view->fabric, prompt->trial.match, pen);
	else if (!prompt->trial.job)
		pen_text(
			pen, ROLE_QUIET,
			"A name, leaf0*, n[001-064], a GUID or lid:12. Tab completes; empty clears.");
	return prompt->mistake;
}

static void complete(struct ui *ui, void *context, const char *text, struct names *lines)
{
	const struct settings *settings = ui->setup->settings;

	(void)context;
	for (size_t i = 0; i < settings->all.count; i++) {
		const struct setting *setting = &settings->all.items[i];

		if (strcmp(setting->section, "focuses") == 0 &&
		    text_starts_with(setting->key, text))
			names_add(lines, setting->key, strlen(setting->key));
	}
	point_complete(text, ui->view->fabric, lines);
}

static void dropped(struct ui *ui, void *context)
{
	struct scope_prompt *prompt = context;

	(void)ui;
	matcher_clear(&prompt->trial);
	free(prompt);
}

static int accept(struct ui *ui, void *context, const char *text, struct error *err)
{
	struct scope_prompt *prompt = context;

	if (ui_set_scope(ui, prompt->scope, text, err) < 0)
		return -1;
	if (prompt->done)
		prompt->done(ui);
	dropped(ui, prompt);
	return 0;
}

void dialog_scope(struct ui *ui, enum scope scope, void (*done)(struct ui *ui))
{
	static const char *const labels[SCOPE_COUNT] = { "Focus:", "From:", "To:" };
	struct scope_prompt *prompt = xcalloc(1, sizeof(*prompt));

	prompt->scope = scope;
	prompt->done = done;
	prompt->mistake = -1;
	dialog_prompt(ui, &(struct prompt_spec){ .label = labels[scope],
						 .context = prompt,
						 .accept = accept,
						 .changed = changed,
						 .dropped = dropped,
						 .complete = complete,
						 .remark = remark });
}
