/* The cables that show trouble, ranked, with both ends of the one under the cursor. */
#include "cable_view.h"
#include "fabscope/analysis/trouble.h"
#include "fabscope/base/clock.h"
#include "table.h"

enum { LEAST_TABLE_HEIGHT = 8, LEAST_DETAIL_HEIGHT = 5 };

static const struct table_spec errors_table = {
	.sheet = &error_sheet,
	.name = "errors",
	.columns =
		"status,name,port,peer_name,peer_port,label:3,rate:4,trouble,end:2,new_errors:5,errors:1,load:6,congestion:7",
	.noun = "cables",
	.empty = "No cable shows errors or congestion.",
	.needs = DATA_COUNTERS,
};

static void draw_baseline(const struct view *view, struct pen pen)
{
	int64_t baseline_ms = view->counters->baseline_ms;

	if (!view->status.live || !baseline_ms) {
		pen_text(&pen, ROLE_QUIET, " Totals since the counters were last cleared");
		return;
	}
	pen_printf(&pen, ROLE_QUIET, " + is growth since the baseline of %s, %s ago",
		   text_time_of_day(baseline_ms).text,
		   text_duration(clock_ms() - baseline_ms).text);
}

static void draw_cable(struct pane *pane, struct row *row, struct area area)
{
	const struct field *advice = sheet_field(table_sheet(pane->table), "advice");
	const port_id ends[] = { row->port, row->peer };
	struct pen pen = pen_next(&area);

	pen_heading(&pen, field_value(advice, row).text);
	draw_cable_ends(ui_view(pane->ui), ends, 0, &area);
}

static void draw(struct pane *pane, struct area area)
{
	table_keep(pane->table);

	int height = MIN(area.height - LEAST_TABLE_HEIGHT - 1, MAX(area.height / 3, 8));
	const struct sheet *sheet = table_sheet(pane->table);
	bool has_detail = height >= LEAST_DETAIL_HEIGHT && sheet && sheet->rows.count;
	struct area detail = area_take_bottom(&area, has_detail ? height : 0);
	struct row row;

	draw_baseline(ui_view(pane->ui), pen_next(&area));
	table_draw(pane->table, area);
	if (has_detail && table_cursor(pane->table, &row))
		draw_cable(pane, &row, detail);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	if (ui_view(pane->ui)->status.live) {
		hints_add(hints, ACTION_WATCH, "watch");
		hints_add(hints, ACTION_BASELINE, "baseline");
	}
	hints_add(hints, ACTION_OPEN, "port");
	hints_add(hints, ACTION_CABLE_USERS, "users");
}

const struct pane_type errors_pane = {
	.title = "Errors",
	.help = "One row a cable. Physical errors that grow now come first, then old totals, then congestion, which is not the cable's fault. Below are both ends of the cable under the cursor.",
	.table = &errors_table,
	.draw = draw,
	.hints = add_hints,
};
