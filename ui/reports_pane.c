/* The list of reports, and the pager that shows one. */
#include "reports_pane.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "job.h"
#include "pager.h"
#include "table.h"

enum { TEXT_LIMIT_MB = 64 };

struct report_options browser_printing(const struct view *view, enum report_form form)
{
	return (struct report_options){ .form = form,
					.quiet = true,
					.live = view->status.live,
					.asked = DATA_COUNTERS,
					.arguments = "" };
}

/* What the user has to give first, or NULL. */
static const char *lack_of(const struct report *report, const struct query *query)
{
	const struct fabric *fabric = query->view->fabric;
	unsigned missing =
		query->view->status.live ? 0 : report->needs & ~(fabric->has | fabric->cut_short);

	return report->needs_plan && !query->plan	   ? "-T PLAN"
	       : report->needs_against && !query->against  ? "--against"
	       : report->needs_logs && !query->view->logs  ? "--log"
	       : missing & DATA_COUNTERS		   ? "counters"
	       : missing & DATA_ROUTES			   ? "routes"
	       : missing				   ? "more data"
	       : report->needs_ends && !query->destination ? "two ends"
							   : NULL;
}

static int list_reports(struct sheet *sheet, const struct query *query, struct error *err)
{
	LIST(const char *) lacks = { 0 };

	(void)err;
	for (uint32_t i = 0; report_at(i); i++) {
		LIST_ADD(&lacks, lack_of(report_at(i), query));
		if (report_at(i)->sheet || report_at(i)->text || report_at(i)->includes)
			LIST_ADD(&sheet->rows, i);
	}
	sheet->result = lacks.items;
	return 0;
}

static void locate_report(struct row *row)
{
	row->tone = ((const char *const *)row->result)[row->id] ? TONE_QUIET : TONE_PLAIN;
}

enum { NAME, SUMMARY, LACK, FAMILY };

static struct value get_text(struct row *row, const struct field *field)
{
	const struct report *report = report_at(row->id);
	const char *const texts[] = { report->name, report->summary,
				      ((const char *const *)row->result)[row->id],
				      report_is_ours(report) ? "fabscope" : "opareport" };

	return value_text(texts[field->argument]);
}

/* clang-format off */
static const struct field
name = { "report", "Report", "Its name, as -o takes it", SHOW_TEXT, 16, NAME, get_text, NULL },
summary = { "summary", "Shows", "What it shows", SHOW_TEXT, 40, SUMMARY, get_text, NULL },
lack = { "needs", "Needs", "What it needs, and does not have yet", SHOW_TEXT, 9, LACK, get_text, NULL },
family = { "layout", "Layout", "Whose layout it has", SHOW_TEXT, 9, FAMILY, get_text, NULL };
/* clang-format on */

static const struct sheet_type report_sheet = {
	"reports", (const struct field *const[]){ &name, &summary, &lack, &family, NULL },
	list_reports, locate_report, free
};

static const struct table_spec reports_table = {
	.sheet = &report_sheet,
	.columns = "report,summary,needs:5,layout:9",
	.noun = "reports",
};

struct request {
	const struct report *report;
	uint64_t ends; /* differs when they do */
};

struct printed {
	char *text; /* mapped */
	LIST(char *) lines;
	bool cut;
};

static void free_printed(void *result)
{
	struct printed *printed = result;

	munmap(printed->text, TEXT_LIMIT_MB << 20);
	free(printed->lines.items);
	free(printed);
}

static struct printed *split_lines(char *text, size_t size, bool cut)
{
	struct printed *printed =
		xmemdup(&(struct printed){ .text = text, .cut = cut }, sizeof(*printed));

	for (char *line = text, *end; (end = memchr(line, '\n', size - (size_t)(line - text)));
	     line = end + 1) {
		*end = '\0';
		for (char *tab = line; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		LIST_ADD(&printed->lines, line);
	}
	return printed;
}

/* The text goes to a file in memory that cannot grow, so a huge report is cut and not kept. */
static void *print(const struct query *query, const void *argument, struct error *err)
{
	const struct request *request = argument;
	struct report_options options = browser_printing(query->view, FORM_TEXT);
	int file = memfd_create("report", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	char *text = MAP_FAILED;
	struct printed *printed = NULL;

	if (file >= 0 && ftruncate(file, TEXT_LIMIT_MB << 20) == 0 &&
	    fcntl(file, F_ADD_SEALS, F_SEAL_GROW) == 0)
		text = mmap(NULL, TEXT_LIMIT_MB << 20, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	if (text == MAP_FAILED) {
		error_format(err, ERROR_FAILED, "cannot make room for the report: %s",
			     strerror(errno));
	} else {
		struct out out = out_to_descriptor(file);
		struct error full;
		int result = report_print(&request->report, 1, query, &options, &out, NULL, err);
		bool cut = out_finish(&out, "", &full) < 0;

		if (result == 0)
			printed = split_lines(text, (size_t)lseek(file, 0, SEEK_CUR), cut);
		else
			munmap(text, TEXT_LIMIT_MB << 20);
	}
	if (file >= 0)
		close(file);
	return printed;
}

struct reading_state {
	const struct report *report;
	struct job *job;
	struct pager pager;
};

static void open_report(struct pane *pane)
{
	static const struct job_type type = { print, free_printed, sizeof(struct request),
					      .once = true, .self_contained = true };

	((struct reading_state *)pane->state)->job = job_new(pane->ui, &type);
}

static void close_report(struct pane *pane)
{
	job_free(((struct reading_state *)pane->state)->job);
}

static uint64_t hash_scope(const struct ui *ui, enum scope scope)
{
	return index_hash(ui_scope_text(ui, scope), strlen(ui_scope_text(ui, scope)));
}

static void draw_report(struct pane *pane, struct area area)
{
	struct reading_state *state = pane->state;
	struct report_options options = browser_printing(ui_view(pane->ui), FORM_TEXT);

	job_set_argument(state->job,
			 &(struct request){ state->report,
					    3 * hash_scope(pane->ui, SCOPE_SOURCE) +
						    hash_scope(pane->ui, SCOPE_DESTINATION) });
	job_set_uses(state->job, report_data(state->report, ui_detail(pane->ui), &options));

	const struct printed *printed = job_keep(state->job);

	if (!printed)
		job_draw_wait(state->job, area);
	else if (!printed->lines.count)
		draw_notice(area, ROLE_PLAIN, "The report is empty.");
	else
		pager_draw(&state->pager, pane->ui, printed->lines.items, printed->lines.count,
			   area);
}

static bool act_on_report(struct pane *pane, enum action action)
{
	return pager_act(&((struct reading_state *)pane->state)->pager, pane->ui, action);
}

static void draw_report_status(struct pane *pane, struct pen *pen)
{
	const struct reading_state *state = pane->state;
	const struct printed *printed = job_result(state->job);

	pen_printf(pen, ROLE_STRONG, "-o %s -d %d  ", state->report->name, ui_detail(pane->ui));
	if (!printed)
		return;
	if (printed->cut)
		pen_printf(pen, ROLE_WARNING, "cut at %d MB; %s saves it all  ", TEXT_LIMIT_MB,
			   ui_key(pane->ui, ACTION_EXPORT).text);
	pager_draw_status(&state->pager, pen);
	if (ui_view(pane->ui)->status.live)
		pen_printf(pen, ROLE_QUIET, "as of %s",
			   text_time_of_day(job_started_ms(state->job)).text);
}

static void add_report_hints(struct pane *pane, struct hints *hints)
{
	const struct reading_state *state = pane->state;

	if (state->report->needs_ends) {
		hints_add(hints, ACTION_TYPE_SOURCE, "from");
		hints_add(hints, ACTION_TYPE_DESTINATION, "to");
	}
	pager_add_hints(&state->pager, hints);
	hints_add(hints, ACTION_MORE_DETAIL, "more");
	hints_add(hints, ACTION_LESS_DETAIL, "less");
	hints_add(hints, ACTION_FOCUS, "focus");
	hints_add(hints, ACTION_EXPORT, "export");
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_REFRESH, "refresh");
}

static const struct pane_type report_pane = {
	.title = "Report",
	.help = "The report as -o prints it. The detail keys change -d, and the focus is -F. It stays as it is while you read, until you refresh it.",
	.state_size = sizeof(struct reading_state),
	.shows_detail = true,
	.open = open_report,
	.close = close_report,
	.draw = draw_report,
	.act = act_on_report,
	.hints = add_report_hints,
	.status = draw_report_status,
};

const struct report *pane_report(const struct pane *pane)
{
	return pane->type == &report_pane ? ((const struct reading_state *)pane->state)->report
					  : NULL;
}

static bool act_on_list(struct pane *pane, enum action action)
{
	struct row row;

	if (action != ACTION_OPEN || !table_cursor(pane->table, &row))
		return false;

	struct reading_state *state = ui_open(pane->ui, &report_pane, NO_SUBJECT)->state;

	state->report = report_at(row.id);
	return true;
}

static void add_list_hints(struct pane *pane, struct hints *hints)
{
	(void)pane;
	hints_add(hints, ACTION_OPEN, "show");
}

const struct pane_type reports_pane = {
	.title = "Reports",
	.help = "Every report that -o prints. Enter shows one in a pager.",
	.table = &reports_table,
	.act = act_on_list,
	.hints = add_list_hints,
};
