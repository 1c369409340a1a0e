#include "comparison_panes.h"

#include <stdio.h>

#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/changes.h"
#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/marks.h"
#include "facts.h"
#include "table.h"

enum { DETAIL_HEIGHT = 4, LEAST_TABLE_HEIGHT = 4 };

static const struct comparison {
	enum fabric_record summary;
	enum action action;
	const char *title, *hint, *option;
} cabling = { FABRIC_PLAN_SUMMARY, ACTION_CABLING, "Plan", "cabling", "-T PLAN" },
  changes = { FABRIC_CHANGE_SUMMARY, ACTION_CHANGES, "Changes", "changes", "--against FILE" };

static const struct table_spec cabling_table = {
	.sheet = &cabling_sheet,
	.name = "cabling",
	.columns = "kind,advice,line:7",
	.noun = "findings",
	.empty = "Every cable is where the plan has it.",
};

static const struct table_spec changes_table = {
	.sheet = &change_sheet,
	.name = "changes",
	.columns = "kind,name,port,peer_name:4,peer_port:4,before,after,label:5,guid:7",
	.noun = "changes",
	.empty = "Nothing has changed.",
};

static const struct mark *summary_of(const struct ui *ui, const struct comparison *comparison)
{
	return fabric_mark(ui_view(ui)->fabric, comparison->summary);
}

/* Until the first sweep ends, whatever it has not reached would count as missing. */
static void draw_summary(const struct ui *ui, const struct comparison *comparison,
			 struct area *area)
{
	const struct mark *summary = summary_of(ui, comparison);
	struct pen pen;

	if (!summary)
		return;
	pen = pen_next(area);
	pen_printf(&pen, ROLE_LABEL, " %s  ", comparison->title);
	if (ui_view(ui)->status.phase == PHASE_FIRST_SWEEP)
		pen_text(&pen, ROLE_QUIET,
			 "the first sweep has not ended, so much may seem missing");
	else
		pen_text(&pen, tone_role(summary->tone), summary->text);
}

void draw_comparison_summaries(const struct ui *ui, struct area *area)
{
	draw_summary(ui, &cabling, area);
	draw_summary(ui, &changes, area);
}

static void draw_indented(struct area *area, enum role role, const char *text)
{
	struct area inside = *area;

	area_take_left(&inside, 1);
	draw_paragraph(&inside, role, text);
	area_take_top(area, inside.top - area->top);
}

void draw_port_marks(const struct view *view, port_id port, struct area *area)
{
	static const struct field *const fields[] = { &field_plan_advice, &field_change_detail };
	struct row row = { .view = view };
	char text[CELL_SIZE + 32];

	row_about_port(&row, port);
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		struct value value = field_value(fields[i], &row);

		if (!value.text)
			continue;
		snprintf(text, sizeof(text), "%s: %s", fields[i]->title, value.text);
		draw_indented(area, tone_role(value.tone), text);
	}
}

static const char *cell_text(const struct pane *pane, const char *key, struct row *row,
			     char buffer[CELL_SIZE])
{
	const char *text = field_value(sheet_field(table_sheet(pane->table), key), row).text;

	text_copy(buffer, CELL_SIZE, text ? text : "-");
	return buffer;
}

/* Draws the list. If it returns true, *area is left for telling of *row, the one at the cursor. */
static bool draw_list(struct pane *pane, const struct comparison *comparison, struct area *area,
		      struct row *row)
{
	struct area list = *area;

	table_keep(pane->table);
	draw_summary(pane->ui, comparison, &list);
	if (list.height < LEAST_TABLE_HEIGHT + DETAIL_HEIGHT || !table_cursor(pane->table, row)) {
		table_draw(pane->table, list);
		return false;
	}
	*area = area_take_bottom(&list, DETAIL_HEIGHT);
	table_draw(pane->table, list);
	return table_cursor(pane->table, row);
}

static void draw_cabling(struct pane *pane, struct area area)
{
	char text[CELL_SIZE];
	struct row row;

	if (!draw_list(pane, &cabling, &area, &row))
		return;
	draw_section(&area, "What to do");
	draw_indented(&area, ROLE_STRONG, cell_text(pane, "advice", &row, text));
}

static void draw_changes(struct pane *pane, struct area area)
{
	char text[CELL_SIZE], line[CELL_SIZE + 16];
	struct row row;

	if (!draw_list(pane, &changes, &area, &row))
		return;
	draw_section(&area, cell_text(pane, "name", &row, text));
	snprintf(line, sizeof(line), "Before: %s", cell_text(pane, "before", &row, text));
	draw_indented(&area, ROLE_PLAIN, line);
	snprintf(line, sizeof(line), "Now: %s", cell_text(pane, "after", &row, text));
	draw_indented(&area, ROLE_STRONG, line);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	hints_add(hints, ACTION_OPEN, "go there");
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
	hints_add(hints, ACTION_SEARCH, "search");
	hints_add(hints, ACTION_EXPORT, "export");
}

/* The key that opened the list does not open it again. */
static bool is_own_key(struct pane *pane, enum action action)
{
	return action == (pane->type->table == &cabling_table ? ACTION_CABLING : ACTION_CHANGES);
}

static const struct pane_type cabling_pane = {
	.title = "Cabling",
	.help = "Every cable that is not as the plan has it, and what to do. Two swapped cables are one row. On a live fabric a row goes as soon as its cable is right.",
	.table = &cabling_table,
	.draw = draw_cabling,
	.act = is_own_key,
	.hints = add_hints,
};

static const struct pane_type changes_pane = {
	.title = "Changes",
	.help = "How the fabric differs from the file given with --against. A cable's change is one row, and the row of a node that went or came stands for its cables too.",
	.table = &changes_table,
	.draw = draw_changes,
	.act = is_own_key,
	.hints = add_hints,
};

void hints_add_comparisons(struct hints *hints, const struct ui *ui)
{
	if (summary_of(ui, &cabling))
		hints_add(hints, cabling.action, cabling.hint);
	if (summary_of(ui, &changes))
		hints_add(hints, changes.action, changes.hint);
}

bool comparison_act_anywhere(struct ui *ui, enum action action)
{
	const struct comparison *comparison = action == ACTION_CABLING ? &cabling : &changes;

	if (action != comparison->action)
		return false;
	if (summary_of(ui, comparison))
		ui_open(ui, comparison == &cabling ? &cabling_pane : &changes_pane, NO_SUBJECT);
	else
		ui_say(ui, TONE_NOTICE, "There is nothing to compare with: start with %s.",
		       comparison->option);
	return true;
}
