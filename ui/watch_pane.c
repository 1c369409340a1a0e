/* Watched cables: a verdict, both ends, and a timeline. */
#include <stdio.h>

#include "banner.h"
#include "cable_view.h"
#include "comparison_panes.h"
#include "fabscope/analysis/marks.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/out.h"
#include "scroll.h"
#include "watch_state.h"

enum {
	WORD_WIDTH = 8,
	WIDEST_NAME = 28,
	LEAST_FOR_BANNER = 17,
	LEAST_FOR_DETAIL = 12,
	TIMELINE_HEIGHT = 4,
	ALL_COUNTERS_DETAIL = 3
};

static enum role banner_role(enum verdict verdict)
{
	enum tone tone = verdict_tone(verdict);

	return tone == TONE_GOOD  ? ROLE_GOOD_BANNER
	       : tone == TONE_BAD ? ROLE_BAD_BANNER
				  : ROLE_WARNING_BANNER;
}

static const char *end_text(const struct fabric *fabric, port_id id, char buffer[CELL_SIZE])
{
	if (id == NO_PORT)
		return "nothing yet";
	text_copy(buffer, CELL_SIZE, fabric_port_name(fabric, id).text);
	return buffer;
}

static void draw_list_row(const struct view *view, const struct watch *watch, bool current,
			  struct pen pen)
{
	int name_width = MIN((pen_room(&pen) - WORD_WIDTH) / 4, WIDEST_NAME);
	char buffer[CELL_SIZE];

	pen_cell(&pen, banner_role(watch->verdict), verdict_word(watch->verdict), WORD_WIDTH,
		 ALIGN_CENTRE);
	if (current)
		pen_wash(&pen, ROLE_CURSOR);
	pen_text(&pen, ROLE_PLAIN, current ? glyph_text(GLYPH_CURSOR) : " ");
	for (size_t end = 0; end < 2; end++) {
		struct pen cell = pen_take(&pen, name_width);

		if (watch->ends[end] != NO_PORT)
			pen_port(cell, ROLE_PLAIN, view->fabric, watch->ends[end]);
		pen_take(&pen, 1);
	}
	pen_text(&pen, ROLE_PLAIN, watch_explain(watch, view, clock_ms(), buffer, sizeof(buffer)));
}

static void draw_tally(const struct watch_state *state, struct pen pen)
{
	size_t counts[VERDICT_COUNT] = { 0 };

	for (size_t i = 0; i < state->cables.count; i++)
		counts[state->cables.items[i].watch.verdict]++;
	pen_printf(&pen, ROLE_STRONG, " Cable %zu of %zu:", state->cursor + 1, state->cables.count);
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		if (counts[verdict])
			pen_printf(&pen, tone_role(verdict_tone(verdict)), "  %zu %s",
				   counts[verdict], verdict_word(verdict));
}

static void draw_list(struct watch_state *state, const struct view *view, struct area area)
{
	draw_tally(state, pen_next(&area));
	state->list = area;
	if (area.height <= 0)
		return;
	state->first_shown =
		MIN(state->first_shown, MIN(state->cursor, state->cables.count - area.height));
	state->first_shown = MAX(state->first_shown + area.height, state->cursor + 1) - area.height;
	for (size_t i = state->first_shown; i < state->cables.count && area.height > 0; i++)
		draw_list_row(view, &state->cables.items[i].watch, i == state->cursor,
			      pen_next(&area));
}

static void draw_title(const struct watch_state *state, const struct view *view,
		       const struct watch *watch, struct pen pen)
{
	const struct fabric *fabric = view->fabric;
	const char *label = cable_text(fabric, watch->home[0], PORT_CABLE_LABEL);
	const char *length = cable_text(fabric, watch->home[0], PORT_CABLE_LENGTH);
	const char *cage = fabric_port_text(fabric, watch->ends[0], PORT_CAGE_LABEL);
	bool lit = view->status.beacon != NO_PORT &&
		   (view->status.beacon == watch->ends[0] || view->status.beacon == watch->ends[1]);
	char buffer[CELL_SIZE];

	if (lit || state->bell) {
		struct pen marks = pen_take_right(&pen, (lit ? 8 : 0) + (state->bell ? 6 : 0));

		pen_printf(&marks, ROLE_NOTICE, "%s%s", lit ? " LED on " : "",
			   state->bell ? " bell " : "");
	}
	pen_printf(&pen, ROLE_STRONG, " %s", end_text(fabric, watch->ends[0], buffer));
	if (cage)
		pen_printf(&pen, ROLE_PLAIN, " (%s)", cage);
	pen_text(&pen, ROLE_QUIET, "  <->  ");
	pen_text(&pen, ROLE_STRONG, end_text(fabric, watch->ends[1], buffer));
	pen_printf(&pen, ROLE_PLAIN, "    %s%s%s", label ? label : "", label && length ? ", " : "",
		   length ? length : "");
}

static void draw_verdict(const struct view *view, const struct watch *watch, struct area *area)
{
	const char *word = verdict_word(watch->verdict);
	char explanation[CELL_SIZE];

	watch_explain(watch, view, clock_ms(), explanation, sizeof(explanation));
	if (area->height >= LEAST_FOR_BANNER && area->width > banner_width(word)) {
		struct area banner = area_take_top(area, BANNER_HEIGHT);

		area_take_left(&banner, 1);
		draw_banner(banner, tone_role(verdict_tone(watch->verdict)), word);
	}
	struct pen pen = pen_next(area);

	pen_wash(&pen, banner_role(watch->verdict));
	pen_printf(&pen, ROLE_PLAIN, " %s %s", word, explanation);
}

/* The newest moments that fit, oldest first, down one column and then the next. */
static void draw_timeline(const struct watch *watch, struct area area)
{
	enum { COLUMN_WIDTH = 60 };
	struct pen heading = pen_next(&area);
	int columns = MAX(area.width / COLUMN_WIDTH, 1), width = area.width / columns;
	size_t shown = MIN(watch->timeline.count, (size_t)area.height * columns);

	pen_heading(&heading, "Timeline");
	if (!watch->timeline.count) {
		struct pen pen = pen_next(&area);

		pen_printf(&pen, ROLE_QUIET, " No change since %s",
			   text_time_of_day(watch->began_ms).text);
	}
	for (size_t i = 0; i < shown; i++) {
		const struct moment *moment =
			&watch->timeline.items[watch->timeline.count - shown + i];
		struct pen line = pen_at(area, (int)(i % area.height));

		pen_take(&line, (int)(i / area.height) * width);

		struct pen pen = pen_take(&line, width);

		pen_printf(&pen, ROLE_QUIET, " %s  ", text_time_of_day(moment->at_ms).text);
		pen_text(&pen, tone_role(moment->tone), moment->text);
	}
}

static void draw_cable(struct pane *pane, const struct watch *watch, struct area area)
{
	const struct view *view = ui_view(pane->ui);
	bool all = ui_detail(pane->ui) >= ALL_COUNTERS_DETAIL;

	draw_title(pane->state, view, watch, pen_next(&area));
	draw_verdict(view, watch, &area);
	draw_port_marks(view, watch->home[0], &area);

	int kept = MIN(area.height / 3, TIMELINE_HEIGHT + 1);

	area.height -= kept;
	draw_cable_ends(view, watch->ends, CABLE_SHOW_LINK | (all ? CABLE_SHOW_ALL : 0), &area);
	area.height += kept;
	draw_timeline(watch, area);
}

static void draw(struct pane *pane, struct area area)
{
	struct watch_state *state = pane->state;
	char notice[256];

	watch_state_follow(pane);
	state->list = (struct area){ 0 };

	const struct watched_cable *current = watch_state_current(pane);

	if (!current) {
		snprintf(
			notice, sizeof(notice),
			"No cable is watched. In any pane, press %s on a cable or a port, or on a node for all its cables. %s lists the cables with errors.",
			ui_key(pane->ui, ACTION_WATCH).text, ui_key(pane->ui, ACTION_ERRORS).text);
		draw_notice(area, ROLE_PLAIN, notice);
		return;
	}
	if (state->cables.count > 1) {
		int room = MAX(area.height - LEAST_FOR_DETAIL - 1, MIN(area.height / 2, 4));
		int height = MIN((int)state->cables.count + 1, MIN(room, MAX(area.height / 2, 1)));
		struct pen rule;

		draw_list(state, ui_view(pane->ui), area_take_top(&area, height));
		rule = pen_next(&area);
		pen_heading(&rule, "");
	}
	draw_cable(pane, &current->watch, area);
}

/* Goes round the list to the next cable that is not clean. */
static void step_to_fault(struct pane *pane, bool forward)
{
	struct watch_state *state = pane->state;
	size_t count = state->cables.count;

	for (size_t step = 1; step <= count; step++) {
		size_t at = (state->cursor + (forward ? step : count - step)) % count;

		if (state->cables.items[at].watch.verdict != VERDICT_CLEAN) {
			state->cursor = at;
			return;
		}
	}
	ui_say(pane->ui, TONE_GOOD, "Every watched cable is clean");
}

static bool act(struct pane *pane, enum action action)
{
	struct watch_state *state = pane->state;
	const struct watched_cable *current = watch_state_current(pane);

	if (current && action == ACTION_WATCH) {
		ui_set_watched(pane->ui, current->listed, false);
		watch_state_follow(pane);
		return true;
	}
	if (current && (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)) {
		step_to_fault(pane, action == ACTION_NEXT_MATCH);
		return true;
	}
	return cursor_act(&state->cursor, state->cables.count, MAX(state->list.height, 1), action);
}

static bool click(struct pane *pane, int row, int column)
{
	struct watch_state *state = pane->state;

	if (!area_holds(state->list, row, column))
		return false;
	state->cursor = state->first_shown + (row - state->list.top);
	return true;
}

static struct subject cursor(struct pane *pane)
{
	const struct watched_cable *current = watch_state_current(pane);

	return current ? subject_of_port(ui_view(pane->ui)->fabric, current->watch.ends[0])
		       : NO_SUBJECT;
}

/* A cable that was pulled may come back in a free port nearby, so those are polled too. */
static void want(struct pane *pane, struct interest *interest)
{
	const struct watch_state *state = pane->state;
	const struct watched_cable *current = watch_state_current(pane);

	for (size_t i = 0; i < state->cables.count; i++) {
		const struct watch *watch = &state->cables.items[i].watch;

		if (watch->verdict == VERDICT_MOVED)
			LIST_ADD(&interest->watched, watch->ends[0]);
	}
	/* For what the modules say. */
	for (size_t end = 0; current && end < 2 && current->watch.ends[end] != NO_PORT; end++)
		LIST_ADD(&interest->opened,
			 fabric_port(ui_view(pane->ui)->fabric, current->watch.ends[end])->node);
	if (!current || current->watch.verdict != VERDICT_DOWN)
		return;

	const struct node *node = fabric_node_of(ui_view(pane->ui)->fabric, current->watch.ends[0]);

	FOR_EACH_PORT_OF(node, port)
		if (port != node->first_port &&
		    fabric_port(ui_view(pane->ui)->fabric, port)->peer == NO_PORT)
			LIST_ADD(&interest->visible, port);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	const struct view *view = ui_view(pane->ui);

	if (!watch_state_current(pane))
		return;
	hints_add(hints, ACTION_BASELINE, "baseline");
	hints_add(hints, ACTION_WATCH, "unwatch");
	if (((const struct watch_state *)pane->state)->cables.count > 1)
		hints_add(hints, ACTION_NEXT_MATCH, "next fault");
	hints_add(hints, ACTION_OPEN, "port");
	if (view->fabric->dialect == DIALECT_OPA)
		hints_add(hints, ACTION_BEACON, view->status.beacon == NO_PORT ? "LED" : "LED off");
	hints_add(hints, ACTION_BELL, "bell");
	hints_add(hints, ACTION_MORE_DETAIL, "counters");
	hints_add(hints, ACTION_CABLE_USERS, "users");
	hints_add(hints, ACTION_UNWATCH_ALL, "unwatch all");
}

static char *export_text(struct pane *pane)
{
	const struct watch_state *state = pane->state;
	const struct view *view = ui_view(pane->ui);
	struct out out = { 0 };
	char buffer[CELL_SIZE];

	for (size_t i = 0; i < state->cables.count; i++) {
		const struct watch *watch = &state->cables.items[i].watch;

		for (size_t end = 0; end < 2; end++) {
			out_text(&out, end_text(view->fabric, watch->ends[end], buffer));
			out_str(&out, end ? ": " : " <-> ");
		}
		out_printf(&out, "%s ", verdict_word(watch->verdict));
		out_text(&out, watch_explain(watch, view, clock_ms(), buffer, sizeof(buffer)));
		for (size_t j = 0; j < watch->timeline.count; j++) {
			out_printf(&out, "\n  %s  ",
				   text_date_time(watch->timeline.items[j].at_ms).text);
			out_text(&out, watch->timeline.items[j].text);
		}
		out_char(&out, '\n');
	}
	return out_take(&out);
}

const struct pane_type watch_pane = {
	.title = "Watch",
	.help = "Watched cables are read four times a second. New errors count from the baseline; max marks a saturated counter, and clr one that someone else cleared. More detail shows every counter.",
	.state_size = sizeof(struct watch_state),
	.close = watch_state_close,
	.follow = watch_state_follow,
	.draw = draw,
	.act = act,
	.click = click,
	.cursor = cursor,
	.want = want,
	.hints = add_hints,
	.export_text = export_text,
};
