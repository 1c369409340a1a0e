/* What surrounds every pane: the source, the tabs, the status line and the keys. */
#include <stdio.h>

#include "browser.h"
#include "fabscope/base/clock.h"
#include "messages.h"
#include "reports_pane.h"
#include "table.h"

enum {
	GAP = 2,
	PIECE_SIZE = 160,
	TICK_MS = 1000,
	WAYS_SHOWN = 3,
	PAGE_HEIGHT = 1000,
	PAGE_WIDTH = 100
};

/* A part of the top line. Where they do not all fit, those of the highest rank give way. */
struct piece {
	int rank;
	bool right, alarming;
	char text[PIECE_SIZE];
};

static void describe_age(const struct view *view, struct piece *piece)
{
	const struct source_status *status = &view->status;
	int64_t age_ms = clock_ms() - status->swept_ms;
	uint64_t percent = MIN(99, status->sweep_done * 100 / MAX(status->sweep_total, 1));

	piece->alarming = status->phase == PHASE_STALLED;
	if (!status->live && view->fabric->taken_ms > 0)
		snprintf(piece->text, PIECE_SIZE, "taken %.16s",
			 text_date_time(view->fabric->taken_ms).text);
	else if (!status->live)
		snprintf(piece->text, PIECE_SIZE, "not live");
	else if (piece->alarming && !status->swept_ms)
		snprintf(piece->text, PIECE_SIZE, "STALLED");
	else if (status->phase == PHASE_FIRST_SWEEP || !status->swept_ms)
		snprintf(piece->text, PIECE_SIZE, "sweeping %u%%", (unsigned)percent);
	else
		snprintf(piece->text, PIECE_SIZE, "%sswept %s ago",
			 piece->alarming ? "STALLED, " : "", text_duration(MAX(age_ms, 0)).text);
}

static void describe_manager(const struct view *view, struct piece *piece)
{
	const struct fabric *fabric = view->fabric;
	const struct manager *master = fabric_master(fabric);

	if (master && master->port != NO_PORT) {
		snprintf(piece->text, PIECE_SIZE, "SM %s",
			 fabric_node_name(fabric, fabric_port(fabric, master->port)->node));
	} else if (view->status.live && view->status.phase != PHASE_STALLED &&
		   fabric->has & DATA_MANAGERS) {
		*piece = (struct piece){ .rank = 1, .alarming = true, .text = "NO SM" };
	}
}

static int width_of_pieces(const struct piece *pieces, size_t count)
{
	int width = 0;

	for (size_t i = 0; i < count; i++)
		width += *pieces[i].text ? draw_width(pieces[i].text) + GAP : 0;
	return width;
}

static void draw_pieces(struct pen pen, struct piece *pieces, size_t count)
{
	for (int rank = 9; rank > 0; rank--)
		for (size_t i = 0; i < count; i++)
			if (pieces[i].rank == rank &&
			    width_of_pieces(pieces, count) > pen_room(&pen))
				pieces[i].text[0] = '\0';
	pen_wash(&pen, ROLE_BAR);
	pen_take(&pen, 1);
	pen_take_right(&pen, 1);
	/* The right side first, so that a long name cannot push out the age. */
	for (size_t i = 0; i < 2 * count; i++) {
		const struct piece *piece = &pieces[i < count ? count - 1 - i : i - count];
		int width = draw_width(piece->text);

		if (!width || piece->right != (i < count))
			continue;

		struct pen part =
			piece->right ? pen_take_right(&pen, width) : pen_take(&pen, width);

		part.wash = piece->alarming ? ROLE_BAD_BANNER : ROLE_BAR;
		pen_text(&part, ROLE_PLAIN, piece->text);
		if (piece->right)
			pen_take_right(&pen, GAP);
		else
			pen_take(&pen, GAP);
	}
}

static void draw_source(const struct ui *ui, struct pen pen)
{
	enum {
		PROGRAM,
		SOURCE,
		DIALECT,
		HOSTS,
		SWITCHES,
		CABLES,
		MANAGER,
		FETCH,
		AGE,
		WRITES,
		PIECES
	};
	const struct view *view = ui->view;
	const struct source_status *status = &view->status;
	const struct fabric_totals *totals = &view->fabric->totals;
	struct piece pieces[PIECES] = {
		[PROGRAM] = { .rank = 4, .text = "fabscope" },
		[DIALECT] = { .rank = 5 },
		[HOSTS] = { .rank = 1 },
		[SWITCHES] = { .rank = 1 },
		[CABLES] = { .rank = 7 },
		[MANAGER] = { .rank = 6 },
		[FETCH] = { .rank = 3, .right = true },
		[AGE] = { .rank = 0, .right = true },
		[WRITES] = { .rank = 2, .right = true },
	};

	text_copy(pieces[SOURCE].text, PIECE_SIZE, status->name);
	if (view->fabric->node_count)
		text_copy(pieces[DIALECT].text, PIECE_SIZE, dialect_name(view->fabric->dialect));
	snprintf(pieces[HOSTS].text, PIECE_SIZE, "%s host%s", text_count(totals->adapters).text,
		 totals->adapters == 1 ? "" : "s");
	snprintf(pieces[SWITCHES].text, PIECE_SIZE, "%s switch%s",
		 text_count(totals->switches).text, totals->switches == 1 ? "" : "es");
	snprintf(pieces[CABLES].text, PIECE_SIZE, "%s cable%s", text_count(totals->links).text,
		 totals->links == 1 ? "" : "s");
	describe_manager(view, &pieces[MANAGER]);
	if (ui->requests.awaits_fetch && status->fetch_total && status->phase != PHASE_FIRST_SWEEP)
		snprintf(pieces[FETCH].text, PIECE_SIZE, "fetching %u%%",
			 (unsigned)MIN(99, status->fetch_done * 100 / status->fetch_total));
	describe_age(view, &pieces[AGE]);
	if (status->live && status->beacon != NO_PORT)
		pieces[WRITES] = (struct piece){ 0, true, true, "LED ON" };
	else if (status->live && !status->sets_sent)
		text_copy(pieces[WRITES].text, PIECE_SIZE, "read-only");
	draw_pieces(pen, pieces, PIECES);
}

/* Draws what is picked and focused at the right end of the line. False if it does not fit. */
static bool draw_focus(const struct ui *ui, struct pen *pen, int limit, bool whole)
{
	const struct matcher *focus = &ui->scopes[SCOPE_FOCUS];
	int width = draw_width("focus:  ") + draw_width(focus->text);

	if (!*focus->text)
		return true;
	if (whole && width > limit)
		return false;

	struct pen part = pen_take_right(pen, MIN(width, limit));

	pen_text(&part, ROLE_LABEL, "focus: ");
	pen_text(&part, ROLE_MATCH, focus->text);
	pen_take_right(pen, GAP);
	return true;
}

static void draw_tabs(struct ui *ui, struct pen *pen)
{
	int needed = 0;

	for (int tab = 0; tab < TAB_COUNT; tab++)
		needed += draw_width(tab_types[tab]->title) +
			  draw_width(ui_key(ui, ACTION_OVERVIEW + tab).text) + 3;

	bool roomy = needed <= pen_room(pen);

	for (int tab = 0; tab < TAB_COUNT; tab++) {
		bool current = tab == (int)ui->tab;
		int left = pen->column;

		pen->wash = current ? ROLE_TAB : ROLE_PLAIN;
		pen_text(pen, ROLE_PLAIN, current ? "[" : " ");
		pen_text(pen, ROLE_KEY, ui_key(ui, ACTION_OVERVIEW + tab).text);
		if (roomy || current)
			pen_printf(pen, ROLE_PLAIN, " %s", tab_types[tab]->title);
		pen_text(pen, ROLE_PLAIN, current ? "]" : " ");
		ui->tab_places[tab] = (struct area){ pen->row, left, 1, pen->column - left };
	}
	pen->wash = ROLE_PLAIN;
}

/* How the pane in view was reached. */
static void draw_way(const struct ui *ui, struct pen *pen)
{
	size_t first = ui->drilled.count - MIN(ui->drilled.count, WAYS_SHOWN);

	pen_text(pen, ROLE_QUIET, first ? glyph_text(GLYPH_ELLIPSIS) : tab_types[ui->tab]->title);
	for (size_t i = first; i < ui->drilled.count; i++) {
		const struct pane *pane = ui->drilled.items[i];
		bool named = pane->type == &node_pane || pane->type == &port_pane;
		struct subject subject = pane->subject;
		char name[PIECE_SIZE];

		if (pane->type == &node_pane)
			subject.port = NO_PORT;
		pen_text(pen, ROLE_QUIET, " > ");
		if (pane->type == &port_pane && i > first &&
		    ui->drilled.items[i - 1]->subject.node == subject.node)
			pen_printf(pen, ROLE_QUIET, "port %u",
				   fabric_port(ui->view->fabric, subject.port)->number);
		else
			pen_text(pen, ROLE_QUIET,
				 named ? subject_name(ui->view->fabric, subject, name, sizeof(name))
				       : pane->type->title);
	}
}

static void draw_pane_status(struct ui *ui, struct pen *pen)
{
	struct pane *pane = ui_top(ui);
	bool has_way = ui->drilled.count && !pane_report(pane);

	if (has_way)
		draw_way(ui, pen);

	struct pen rest = *pen;
	int start = pen_take(&rest, has_way ? GAP : 0).right;

	if (pane->type->status)
		pane->type->status(pane, &rest);
	else if (pane->table)
		table_draw_status(pane->table, &rest);
	if (rest.column > start)
		*pen = rest;
}

static void draw_state(struct ui *ui, struct pen *pen)
{
	const struct match *focus = ui->scopes[SCOPE_FOCUS].match;

	if (ui->requests.busy_percent >= 0)
		pen_printf(pen, ROLE_NOTICE, "working %d%%  ", ui->requests.busy_percent);
	if (*ui->view->status.problem) {
		pen_text(pen, ROLE_BAD, ui->view->status.problem);
	} else if (focus && focus->complaint && ui->view->status.phase != PHASE_FIRST_SWEEP) {
		pen_text(pen, ROLE_WARNING, focus->complaint);
	} else {
		draw_pane_status(ui, pen);
	}
}

/* Set in a rule, which parts the pane from the keys. */
static void draw_status(struct ui *ui, struct pen pen, bool with_focus)
{
	struct pen rule = pen;

	pen_take(&pen, 1);
	if (clock_ms() < ui->message.until_ms) {
		pen_text(&pen, ui->message.tone ? tone_role(ui->message.tone) : ROLE_STRONG,
			 ui->message.text);
		return;
	}
	pen_take(&pen, 1);
	if (with_focus)
		draw_focus(ui, &pen, pen_room(&pen) / 2, false);
	draw_state(ui, &pen);
	rule.right = pen.right;
	pen_glyphs(&rule, ROLE_BORDER, GLYPH_HORIZONTAL, 1);
	if (pen.column > rule.column + 1)
		pen_move(&rule, pen.column + 1);
	pen_glyphs(&rule, ROLE_BORDER, GLYPH_HORIZONTAL, pen_room(&rule));
}

static int hint_width(const struct ui *ui, struct hint hint)
{
	return draw_width(ui_key(ui, hint.action).text) + 1 + draw_width(hint.label) + GAP;
}

static void draw_hint(struct ui *ui, struct pen *pen, struct hint hint)
{
	int width = hint_width(ui, hint);

	for (int i = 0; i < ui->hints.count; i++)
		if (ui->hints.items[i].action == hint.action)
			return;
	if (ui->hints.count == HINT_LIMIT || !*ui_key(ui, hint.action).text ||
	    width - GAP > pen_room(pen))
		return;
	ui->hint_places[ui->hints.count] = (struct area){ pen->row, pen->column, 1, width - GAP };
	hints_add(&ui->hints, hint.action, hint.label);
	pen_text(pen, ROLE_KEY, ui_key(ui, hint.action).text);
	pen_printf(pen, ROLE_PLAIN, " %s", hint.label);
	pen_take(pen, GAP);
}

static void draw_hints(struct ui *ui, struct pen pen)
{
	static const struct hint always[] = { { ACTION_HELP, "help" }, { ACTION_QUIT, "quit" } };
	struct pane *pane = ui_top(ui);
	struct hints hints = { 0 };

	pen_take(&pen, 1);

	struct pen last =
		pen_take_right(&pen, hint_width(ui, always[0]) + hint_width(ui, always[1]));

	if (pane->table && *table_search(pane->table))
		hints_add(&hints, ACTION_BACK, "all rows");
	else if (ui->drilled.count)
		hints_add(&hints, ACTION_BACK, "back");
	if (pane->type->hints)
		pane->type->hints(pane, &hints);
	if (pane->table)
		hints_add(&hints, ACTION_SEARCH, "search");
	if (!ui->drilled.count)
		hints_add(&hints, ACTION_FOCUS, "focus");
	if (pane->table)
		hints_add(&hints, ACTION_SORT_RIGHT, "sort");
	hints_add(&hints, ACTION_EXPORT, "export");
	ui->hints.count = 0;
	pen_take(&last, GAP - 1);
	pen_take_right(&pen, GAP - 1);
	for (size_t i = 0; i < COUNT_OF(always); i++)
		draw_hint(ui, &last, always[i]);
	for (int i = 0; i < hints.count; i++)
		draw_hint(ui, &pen, hints.items[i]);
}

static void begin_requests(struct ui *ui)
{
	struct frame_requests *requests = &ui->requests;

	interest_free(&requests->interest);
	*requests = (struct frame_requests){ .wake_ms = clock_ms() + TICK_MS, .busy_percent = -1 };
	for (size_t i = 0; i < ui->watched.count; i++)
		LIST_ADD(&requests->interest.watched, ui->watched.items[i]);
	for (int scope = 0; scope < SCOPE_COUNT; scope++) {
		requests->interest.data |= ui->scopes[scope].needs;
		ui->matches += matcher_keep(&ui->scopes[scope]);
	}
}

static void draw_pane(struct ui *ui)
{
	struct pane *pane = ui_top(ui);

	if (pane->type->draw)
		pane->type->draw(pane, ui->body);
	else
		table_draw(pane->table, ui->body);
	if (pane->type->want)
		pane->type->want(pane, &ui->requests.interest);
}

char *ui_draw_as_text(struct pane *pane)
{
	struct area page = { .height = PAGE_HEIGHT,
			     .width = MAX(pane->ui->body.width, PAGE_WIDTH) };

	terminal_begin_page(page.height, page.width);
	pane->type->draw(pane, page);
	return terminal_end_page();
}

void frame_compose(struct ui *ui)
{
	struct area screen = { 0 };

	terminal_begin_frame(&screen.height, &screen.width);
	begin_requests(ui);

	struct pen source = pen_next(&screen), tabs = pen_next(&screen);
	struct area lines = area_take_bottom(&screen, 2);

	draw_tabs(ui, &tabs);

	bool focus_shown = draw_focus(ui, &tabs, pen_room(&tabs) - GAP, true);

	ui->body = screen;
	draw_pane(ui);
	export_keep(ui);
	draw_source(ui, source);
	messages_announce(ui);
	if (!ui->dialog || !ui->dialog->has_remark)
		draw_status(ui, pen_at(lines, 0), !focus_shown);
	if (ui->dialog)
		ui->dialog->draw(ui, ui->dialog, lines);
	else
		draw_hints(ui, pen_at(lines, 1));
}
