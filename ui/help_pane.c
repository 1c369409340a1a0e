/* Help, made from the key table and from the columns of the pane that it covers. */
#include "browser.h"
#include "listing.h"
#include "scroll.h"

enum { KEYS_WIDTH = 19, TITLE_WIDTH = 14, COLUMN_WIDTH = 64 };

static const struct pane *covered_pane(const struct ui *ui)
{
	return ui->drilled.count > 1 ? ui->drilled.items[ui->drilled.count - 2] : ui->tabs[ui->tab];
}

static void draw_heading(struct scroll *scroll, const char *title)
{
	if (scroll->count)
		scroll_line(scroll);

	struct pen pen = scroll_line(scroll);

	pen_take_right(&pen, 2);
	pen_heading(&pen, title);
}

static void draw_entry(struct scroll *scroll, enum role role, const char *term, int width,
		       const char *meaning)
{
	struct pen pen = scroll_line(scroll);

	pen_take(&pen, 2);
	pen_cell(&pen, role, term, width - 1, ALIGN_LEFT);
	scroll->count -= *meaning != '\0';
	scroll_paragraph(scroll, 2 + width, ROLE_PLAIN, meaning);
}

static void draw_keys(const struct ui *ui, struct scroll *scroll, enum action first,
		      enum action end)
{
	for (enum action action = first; action < end; action++) {
		if (action_infos[action].group)
			draw_heading(scroll, action_infos[action].group);
		draw_entry(scroll, ROLE_KEY,
			   keymap_names(&ui->keymap, action, KEYS_PER_ACTION).text, KEYS_WIDTH,
			   action_infos[action].help);
	}
}

static void draw_about(const struct pane *pane, struct scroll *scroll)
{
	const struct columns *columns = pane->table ? table_columns(pane->table) : NULL;

	draw_heading(scroll, pane->type->title);
	if (pane->type->help)
		scroll_paragraph(scroll, 2, ROLE_PLAIN, pane->type->help);
	if (columns && columns->count)
		scroll_line(scroll);
	for (int i = 0; columns && i < columns->count; i++) {
		const struct field *field = columns->items[i].field;

		draw_entry(scroll, ROLE_LABEL, field->title, TITLE_WIDTH,
			   field->help ? field->help : "");
	}
}

/* The keys that matter most fit on the first screen of a small terminal. */
static void draw_summary(const struct ui *ui, struct scroll *scroll)
{
	static const struct hint essentials[] = {
		{ ACTION_NEXT_PANE, "next pane" },
		{ ACTION_OPEN, "drill in" },
		{ ACTION_BACK, "go back" },
		{ ACTION_SEARCH, "search" },
		{ ACTION_FOCUS, "focus" },
		{ ACTION_SORT_RIGHT, "sort" },
		{ ACTION_MORE_DETAIL, "detail" },
		{ ACTION_WATCH, "watch" },
		{ ACTION_BASELINE, "baseline" },
		{ ACTION_PICK_SOURCE, "route source" },
		{ ACTION_PICK_DESTINATION, "destination" },
		{ ACTION_EXPORT, "export" },
	};
	struct pen pen = { 0 };

	draw_heading(scroll, "Keys in brief; all of them follow");
	for (size_t i = 0; i < COUNT_OF(essentials); i++) {
		if (i % 4 == 0)
			pen = scroll_line(scroll);
		pen_cell(&pen, ROLE_KEY, ui_key(ui, essentials[i].action).text, 6, ALIGN_RIGHT);
		pen_take(&pen, 1);
		pen_cell(&pen, ROLE_PLAIN, essentials[i].label, 12, ALIGN_LEFT);
	}
}

/* Side by side where there is room: the pane, and then the keys in two halves. */
static void help_draw(struct pane *pane, struct area area)
{
	static const enum action bounds[] = { ACTION_OVERVIEW, ACTION_WATCH, ACTION_COUNT };
	struct scroll *scroll = pane->state;
	bool wide = area.width >= 3 * COLUMN_WIDTH;

	scroll_begin(scroll, area);
	if (wide)
		scroll->area = area_take_right(&area, area.width - 2 * COLUMN_WIDTH);
	else
		draw_summary(pane->ui, scroll);
	draw_about(covered_pane(pane->ui), scroll);
	for (int half = 0; half < 2; half++) {
		struct scroll column = { scroll->first, 0, area_take_left(&area, COLUMN_WIDTH) };

		draw_keys(pane->ui, wide ? &column : scroll, bounds[half], bounds[half + 1]);
		scroll->count = MAX(scroll->count, column.count);
	}
	scroll_end(scroll);
}

static bool help_act(struct pane *pane, enum action action)
{
	return scroll_act(pane->state, action);
}

static void help_hints(struct pane *pane, struct hints *hints)
{
	(void)pane;
	hints_add(hints, ACTION_PAGE_DOWN, "more");
}

const struct pane_type help_pane = {
	.title = "Help",
	.state_size = sizeof(struct scroll),
	.draw = help_draw,
	.act = help_act,
	.hints = help_hints,
};
