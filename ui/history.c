#include "history.h"

#include "fabscope/analysis/log_sheets.h"
#include "facts.h"
#include "job.h"

enum { SHOWN_LIMIT = 8, TIME_WIDTH = 13 };

static void *find_events(const struct query *query, const void *argument, struct error *err)
{
	const struct subject *subject = argument;
	struct query narrowed = *query;

	narrowed.node = subject->node;
	narrowed.port = subject->port;
	return sheet_build(&event_sheet, &narrowed, err);
}

static void free_events(void *sheet)
{
	sheet_free(sheet);
}

static const struct job_type history_job = {
	.run = find_events,
	.free_result = free_events,
	.argument_size = sizeof(struct subject),
	.unscoped = true,
};

static void draw_event(const struct sheet *sheet, size_t position, bool with_port, struct pen pen)
{
	struct row row;

	sheet_row(sheet, position, &row);
	pen_move(&pen, 1);
	pen_value(&pen, value_toned(field_value(sheet_field(sheet, "last"), &row), TONE_QUIET),
		  SHOW_TIME, TIME_WIDTH);
	if (with_port && row.port != NO_PORT)
		pen_printf(&pen, ROLE_LABEL, "%s port %u  ",
			   fabric_node_name(row.view->fabric, row.node),
			   fabric_port(row.view->fabric, row.port)->number);

	uint64_t count = field_value(sheet_field(sheet, "count"), &row).uint;
	struct value detail =
		value_toned(field_value(sheet_field(sheet, "detail"), &row), row.tone);

	if (count > 1 && !text_starts_with(detail.text, "flapping"))
		pen_printf(&pen, ROLE_LABEL, "%s times: ", text_count(count).text);
	pen_text(&pen, value_role(detail), detail.text);
}

void history_draw(struct history *history, struct ui *ui, struct subject subject, struct area *area)
{
	const struct view *view = ui_view(ui);

	if (!view->logs && !view->journal->end)
		return;
	if (!history->job)
		history->job = job_new(ui, &history_job);
	job_set_argument(history->job, &subject);

	const struct sheet *sheet = job_keep(history->job);
	size_t count = sheet && job_is_settled(history->job) ? sheet->rows.count : 0;

	if (count)
		draw_section(area, "Events, newest first");
	for (size_t shown = 0; shown < MIN(count, SHOWN_LIMIT); shown++)
		draw_event(sheet, count - 1 - shown, subject.port == NO_PORT, pen_next(area));
	if (count > SHOWN_LIMIT) {
		struct pen pen = pen_next(area);

		pen_printf(&pen, ROLE_QUIET, " and %s more: %s lists them all",
			   text_count(count - SHOWN_LIMIT).text, ui_key(ui, ACTION_RAW_LINES).text);
	}
}

void history_free(struct history *history)
{
	job_free(history->job);
}
