/* Saves the view in front, or a snapshot. The ending of the file's name chooses the form. */
#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "browser.h"
#include "dialog.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/save.h"
#include "listing.h"
#include "reports_pane.h"

/* A snapshot fetches forwarding tables by itself only where that takes seconds. */
enum { CHEAP_TABLE_BLOCKS = 20000 };

static const char *const endings[] = {
	[FORM_TEXT] = ".txt", [FORM_XML] = ".xml", [FORM_JSON] = ".json", [FORM_CSV] = ".csv"
};

/* The job's thread reads it, so nothing changes once `job` is set. */
struct export
{
	/* What is in front. Text is taken from the first that is set. */
	char *text;
	const struct report *report;
	struct listing_request table;

	struct match *matches[SCOPE_COUNT];
	int detail;
	enum report_form form; /* FORM_XML is a snapshot */
	char *path;
	bool overwrite;
	struct job *job;
};

static void export_drop(struct ui *ui)
{
	struct export *export = ui->export;

	if (!export)
		return;
	job_free(export->job);
	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		match_release(export->matches[scope]);
	free(export->text);
	free(export->path);
	free(export);
	ui->export = NULL;
}

struct writing {
	const struct export *export;
	struct query query;
};

static int write_table(const struct writing *writing, struct out *out, struct error *err)
{
	const struct export *export = writing->export;
	const struct job_type *type = listing_job(export->table.spec);
	struct listing *listing = type->run(&writing->query, &export->table, err);

	if (!listing)
		return -1;
	/* A person wants the columns of the screen; a program may as well have them all. */
	if (export->form == FORM_TEXT) {
		listing->sheet->fields.count = 0;
		for (int i = 0; i < listing->columns.count; i++)
			LIST_ADD(&listing->sheet->fields, listing->columns.items[i].field);
	}
	report_print_sheet(listing->sheet, export->form, out);
	type->free_result(listing);
	return 0;
}

static int write_export(struct out *out, void *context, struct error *err)
{
	const struct writing *writing = context;
	const struct export *export = writing->export;
	struct report_options options = browser_printing(writing->query.view, export->form);

	if (export->form == FORM_TEXT && export->text) {
		out_str(out, export->text);
		return 0;
	}
	if (!export->report)
		return write_table(writing, out, err);
	return report_print(&export->report, 1, &writing->query, &options, out, NULL, err);
}

static void *save(const struct query *query, const void *argument, struct error *err)
{
	const struct export *export = *(const struct export *const *)argument;
	const struct selection *selections[SCOPE_COUNT] = { 0 };
	struct writing writing = { export, *query };
	struct interest unmet = { 0 };

	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		if (export->matches[scope] && export->form != FORM_XML)
			selections[scope] = export->matches[scope]->selection;
	writing.query.focus = selections[SCOPE_FOCUS];
	writing.query.source = selections[SCOPE_SOURCE];
	writing.query.destination = selections[SCOPE_DESTINATION];
	writing.query.detail = export->detail;
	/* Asking for more would run the job, and write the file, again. */
	writing.query.wants = &unmet;

	int result = save_file(export->path, export->overwrite, write_export, &writing, err);

	interest_free(&unmet);
	return result < 0 ? NULL : xstrdup(export->path);
}

static unsigned snapshot_data(const struct fabric *fabric)
{
	size_t lids;

	fabric_ports_by_lid(fabric, &lids);

	bool cheap = fabric->totals.switches * (lids / LINEAR_BLOCK + 1) <= CHEAP_TABLE_BLOCKS;

	return DATA_COUNTERS | (cheap || fabric->has & DATA_LINEAR ? DATA_ROUTES : 0);
}

static void start_saving(struct ui *ui, void *context)
{
	static const struct job_type type = { save, free, sizeof(struct export *), .once = true,
					      .unscoped = true };
	struct export *export = context;

	export->job = job_new(ui, &type);
	job_set_argument(export->job, &export);
	if (export->form == FORM_XML) {
		struct report_options options = browser_printing(ui->view, FORM_XML);

		options.asked = snapshot_data(ui->view->fabric);
		job_set_uses(export->job, report_data(export->report, ui->detail, &options));
	}
}

static enum report_form form_of(const char *path)
{
	const char *dot = strrchr(path, '.');

	for (size_t form = 0; dot && form < COUNT_OF(endings); form++)
		if (strcasecmp(dot, endings[form]) == 0)
			return form;
	return FORM_TEXT;
}

static int check_form(const struct export *export, enum report_form form, struct error *err)
{
	if (form == FORM_TEXT || form == FORM_XML)
		return 0;
	if (export->report)
		return report_check_form(&export->report, 1, form, err);
	return export->table.spec
		       ? 0
		       : error_usage(err,
				     "This view is not a table: use .txt, or .xml for a snapshot.");
}

static int accept(struct ui *ui, void *context, const char *text, struct error *err)
{
	struct export *export = context;
	const char *home = getenv("HOME");

	if (!*text)
		return error_usage(err, "Type a file's name, or press Esc.");
	export->form = form_of(text);
	if (check_form(export, export->form, err) < 0 ||
	    (export->form == FORM_XML && !(export->report = report_find("snapshot", err))))
		return -1;
	export->path = home && text_starts_with(text, "~/") ? xasprintf("%s%s", home, text + 1)
							    : xstrdup(text);
	export->overwrite = access(export->path, F_OK) == 0;
	if (export->overwrite) {
		char *question = xasprintf("%s exists. Overwrite it?", text);

		dialog_confirm(ui, question, start_saving, export);
		free(question);
	} else {
		start_saving(ui, export);
	}
	return 0;
}

static void changed(struct ui *ui, void *context, const char *text)
{
	(void)ui;
	((struct export *)context)->form = form_of(text);
}

static void complete(struct ui *ui, void *context, const char *text, struct names *lines)
{
	const char *dot = strrchr(text, '.');
	int length = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - text) : strlen(text));
	struct error err;

	(void)ui;
	for (size_t form = 0; form < COUNT_OF(endings); form++) {
		char *line = xasprintf("%.*s%s", length, text, endings[form]);

		if (check_form(context, form, &err) == 0)
			names_add(lines, line, strlen(line));
		free(line);
	}
}

static int remark(struct ui *ui, void *context, struct pen *pen)
{
	static const char *const meanings[] = { [FORM_TEXT] = "this view",
						[FORM_XML] = "a snapshot",
						[FORM_JSON] = "as JSON",
						[FORM_CSV] = "as CSV" };
	static const enum report_form order[] = { FORM_TEXT, FORM_CSV, FORM_JSON, FORM_XML };
	const struct export *export = context;
	struct error err;

	(void)ui;
	for (size_t i = 0; i < COUNT_OF(order); i++) {
		if (check_form(export, order[i], &err) < 0)
			continue;
		pen_text(pen, order[i] == export->form ? ROLE_MATCH : ROLE_KEY, endings[order[i]]);
		pen_printf(pen, ROLE_PLAIN, " %s   ", meanings[order[i]]);
	}
	return -1;
}

static char *suggest_name(const struct export *export, const struct pane *pane)
{
	char *name =
		xasprintf("%s-%.16s.txt", export->report ? export->report->name : pane->type->title,
			  text_date_time(clock_ms()).text);
	char *kept = name;

	for (const char *at = name; *at; at++)
		if (*at != ':')
			*kept++ = *at == ' ' ? '-' : (char)tolower((uint8_t)*at);
	*kept = '\0';
	return name;
}

void export_ask(struct ui *ui)
{
	struct pane *pane = ui_top(ui);

	if (ui->export && ui->export->job) {
		ui_say(ui, TONE_NOTICE, "%s is still being saved.", ui->export->path);
		return;
	}
	export_drop(ui);

	struct export *export = ui->export = xcalloc(1, sizeof(*export));

	export->report = pane_report(pane);
	export->detail = ui->detail;
	if (pane->table)
		export->table = *table_request(pane->table);
	if (pane->type->export_text)
		export->text = pane->type->export_text(pane);
	else if (!pane->table && !export->report)
		export->text = ui_draw_as_text(pane);
	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		export->matches[scope] = match_retain(ui->scopes[scope].match);

	char *name = suggest_name(export, pane);

	dialog_prompt(ui, &(struct prompt_spec){ .label = "Save as:",
						 .text = name,
						 .context = export,
						 .accept = accept,
						 .changed = changed,
						 .complete = complete,
						 .remark = remark });
	free(name);
}

void export_keep(struct ui *ui)
{
	struct export *export = ui->export;

	if (!export || !export->job)
		return;
	job_keep(export->job);
	if (!job_is_settled(export->job)) {
		ui_say(ui, TONE_PLAIN, "Saving %s%s", export->path, glyph_text(GLYPH_ELLIPSIS));
		return;
	}
	if (job_failure(export->job))
		ui_say(ui, TONE_BAD, "Not saved: %s", job_failure(export->job));
	else if (export->form == FORM_XML && !(job_view(export->job)->fabric->has & DATA_LINEAR))
		ui_say(ui, TONE_GOOD, "Saved %s, a snapshot without forwarding tables.",
		       export->path);
	else
		ui_say(ui, TONE_GOOD, "Saved %s.", export->path);
	export_drop(ui);
}

int export_finish(struct ui *ui, struct error *err)
{
	struct job *job = ui->export ? ui->export->job : NULL;
	int result = 0;

	if (job) {
		for (job_keep(job); job_is_running(job); job_keep(job)) {
			poll(&(struct pollfd){ ui->run_descriptor, POLLIN, 0 }, 1, -1);
			jobs_reap(ui, false);
		}
		if (!job_result(job))
			result = error_set(err, "%s was not saved: %s", ui->export->path,
					   job_failure(job) ? job_failure(job)
							    : "its data was still being fetched");
	}
	dialog_drop(ui);
	export_drop(ui);
	return result;
}
