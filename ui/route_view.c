#include "route_view.h"

#include <stdio.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/marks.h"
#include "fabscope/base/clock.h"
#include "fabscope/report/report.h"

enum {
	CHAIN_COLUMN = 2,
	PORTS_WIDTH = 11,
	RATE_WIDTH = 9,
	LOAD_WIDTH = 4,
	BAR_WIDTH = 11,
	TRAFFIC_WIDTH = 11,
	ERRORS_WIDTH = 9,
	LEAST_FOR_WIDE = 78, /* of one way */
	REMARK_LIMIT = 6,
};

#define WORST_MARK "!"
#define DIFFERS_MARK "#"
#define NEW_MARK "+"

static const char *const way_names[TRIP_WAYS] = { "out", "back" };

static bool same_hops(const struct route *a, const struct route *b)
{
	return a->hops.count == b->hops.count &&
	       (!a->hops.count ||
		!memcmp(a->hops.items, b->hops.items, a->hops.count * sizeof(struct hop)));
}

static void note_way(struct way_history *history, const struct route *route)
{
	if (route->end != ROUTE_ARRIVED || same_hops(route, &history->present))
		return;
	route_free(&history->before);
	history->before = history->present;
	history->changed_ms = history->before.hops.count ? clock_ms() : 0;
	history->present = (struct route){ 0 };
	for (size_t i = 0; i < route->hops.count; i++)
		LIST_ADD(&history->present.hops, route->hops.items[i]);
}

static void forget_history(struct route_view *shown)
{
	for (enum trip_way way = 0; way < TRIP_WAYS; way++) {
		route_free(&shown->histories[way].present);
		route_free(&shown->histories[way].before);
		shown->histories[way].changed_ms = 0;
	}
}

static size_t stop_count(const struct route *route)
{
	return route->hops.count + (route->end != ROUTE_ARRIVED);
}

static void keep_cursor_on_way(struct route_view *shown)
{
	shown->stop = MIN(shown->stop, MAX(stop_count(&shown->trip.ways[shown->way]), 1) - 1);
}

void route_view_trace(struct route_view *shown, const struct view *view, port_id from, port_id to,
		      uint32_t step)
{
	struct trip *trip = &shown->trip;
	const struct trip old = *trip;

	trip_trace(trip, view, from, to, step);
	for (enum trip_way way = 0; way < TRIP_WAYS; way++)
		if (old.senders[way] != trip->senders[way] ||
		    old.ways[way].dlid != trip->ways[way].dlid)
			forget_history(shown);
	for (enum trip_way way = 0; way < TRIP_WAYS; way++)
		note_way(&shown->histories[way], &trip->ways[way]);
	keep_cursor_on_way(shown);
}

void route_view_clear(struct route_view *shown)
{
	forget_history(shown);
	trip_free(&shown->trip);
	*shown = (struct route_view){ 0 };
}

/* A way is a chain of lines from its sender on: nodes at even places, stops at odd ones. */
static int chain_length(const struct route *route)
{
	return 2 * (int)route->hops.count + 1 + (route->end != ROUTE_ARRIVED);
}

static int line_count(const struct trip *trip)
{
	int out = chain_length(&trip->ways[TRIP_OUT]), back = chain_length(&trip->ways[TRIP_BACK]);

	return MAX(out, back);
}

/* The way back runs upwards, so that a link that both ways cross is on one line. */
static int mirror(const struct trip *trip, enum trip_way way, int line_or_place)
{
	return way == TRIP_OUT ? line_or_place : line_count(trip) - 1 - line_or_place;
}

/* Turns a stop counted from the top into one counted from the sender, and the other way round. */
static size_t flip_stop(const struct route_view *shown, size_t stop)
{
	return shown->way == TRIP_OUT ? stop : stop_count(&shown->trip.ways[TRIP_BACK]) - 1 - stop;
}

static int cursor_place(const struct route_view *shown)
{
	return 2 * (int)flip_stop(shown, shown->stop) + 1;
}

struct subject route_view_cursor(const struct route_view *shown, const struct fabric *fabric)
{
	const struct route *route = &shown->trip.ways[shown->way];
	size_t position = flip_stop(shown, shown->stop);

	if (position < route->hops.count)
		return subject_of_port(fabric, route->hops.items[position].out);
	return (struct subject){ route->node, route->port };
}

bool route_view_act(struct route_view *shown, enum action action)
{
	if (action != ACTION_LEFT && action != ACTION_RIGHT)
		return cursor_act(&shown->stop, stop_count(&shown->trip.ways[shown->way]),
				  shown->scroll.area.height / 2, action);
	shown->way = action == ACTION_LEFT ? TRIP_OUT : TRIP_BACK;
	keep_cursor_on_way(shown);
	return true;
}

bool route_view_click(struct route_view *shown, int row, int column)
{
	struct area area = shown->scroll.area;
	enum trip_way way = column - area.left < area.width / 2 ? TRIP_OUT : TRIP_BACK;
	int place = mirror(&shown->trip, way, row - area.top + shown->scroll.first);

	if (!area_holds(area, row, column) || place < 0 ||
	    (size_t)place / 2 >= stop_count(&shown->trip.ways[way]))
		return false;
	shown->way = way;
	shown->stop = flip_stop(shown, (size_t)place / 2);
	return true;
}

/* One way, while it is drawn. */
struct painter {
	const struct route_view *shown;
	struct ui *ui;
	const struct view *view;
	enum trip_way way;
	const struct route *route;
	bool wide;
};

static enum role trouble_role(enum hop_trouble trouble)
{
	if (trouble == HOP_NEW_ERRORS)
		return ROLE_BAD;
	return trouble == HOP_SLOW ? ROLE_WARNING : trouble ? ROLE_NOTICE : ROLE_LABEL;
}

/* The end of a live route that is still being found out, and so is no fault. */
static bool is_pending(const struct view *view, const struct route *route)
{
	return view->status.live && route->end != ROUTE_ARRIVED &&
	       (route->end == ROUTE_UNREAD || view->status.phase == PHASE_FIRST_SWEEP);
}

static void draw_titles(const struct painter *painter, struct pen heading, struct pen pen)
{
	const struct route *route = painter->route;
	bool live = painter->view->status.live;
	char title[64];

	snprintf(title, sizeof(title), "%s to LID %u: ", painter->way == TRIP_OUT ? "Out" : "Back",
		 route->dlid);
	if (route->end == ROUTE_ARRIVED)
		snprintf(title + strlen(title), 32, "%zu link%s", route->hops.count,
			 route->hops.count == 1 ? "" : "s");
	else
		text_copy(title + strlen(title), 32,
			  is_pending(painter->view, route) ? "tracing"
			  : route->end == ROUTE_UNREAD	   ? "unknown"
							   : "BROKEN");
	pen_heading(&heading, title);
	pen_move(&pen, CHAIN_COLUMN);
	pen_cell(&pen, ROLE_LABEL, "   Ports", PORTS_WIDTH, ALIGN_LEFT);
	pen_cell(&pen, ROLE_LABEL, "Rate", RATE_WIDTH, ALIGN_LEFT);
	pen_cell(&pen, ROLE_LABEL, "Load", live ? LOAD_WIDTH : 0, ALIGN_RIGHT);
	pen_cell(&pen, ROLE_LABEL, "Traffic", live && painter->wide ? BAR_WIDTH + TRAFFIC_WIDTH : 0,
		 ALIGN_RIGHT);
	if (live || painter->view->fabric->has & DATA_COUNTERS)
		pen_cell(&pen, ROLE_LABEL, "Errors", ERRORS_WIDTH, ALIGN_RIGHT);
	pen_cell(&pen, ROLE_LABEL, "New", live && painter->wide ? ERRORS_WIDTH : 0, ALIGN_RIGHT);
}

static void draw_node(const struct painter *painter, size_t position, struct pen pen)
{
	const struct fabric *fabric = painter->view->fabric;
	port_id port = position ? painter->route->hops.items[position - 1].in
				: painter->shown->trip.senders[painter->way];
	node_id node = fabric_port(fabric, port)->node;
	char name[CELL_SIZE];

	pen_move(&pen, CHAIN_COLUMN);
	pen_glyphs(&pen, ROLE_GRAPH, GLYPH_BULLET, 1);
	pen_printf(&pen, ROLE_STRONG, " %s",
		   subject_name(fabric, subject_of_node(node), name, sizeof(name)));
	if (fabric_node(fabric, node)->silent_since_ms)
		pen_printf(&pen, ROLE_WARNING, "  silent for %s",
			   text_duration(clock_ms() - fabric_node(fabric, node)->silent_since_ms)
				   .text);
	if (painter->wide)
		pen_printf(&pen, ROLE_QUIET, "  LID %u", fabric_port_lid(fabric, port));
}

static void draw_figures(const struct painter *painter, struct hop hop, struct pen *pen)
{
	struct row row = { .view = painter->view };
	struct counter_rate load = hop_load(painter->view, hop);
	bool live = painter->view->status.live;

	row_about_port(&row, hop.out);
	pen_value(pen, field_value(&field_rate, &row), SHOW_TEXT, RATE_WIDTH);
	pen_value(pen, load.status == COUNTER_KNOWN ? value_real(load.per_second) : value_none(),
		  SHOW_PERCENT, live ? LOAD_WIDTH : 0);
	if (live && painter->wide) {
		pen_take(pen, 1);
		pen_bar(pen, ROLE_GRAPH, load.per_second / 100, BAR_WIDTH - 1);
		pen_value(pen, field_value(&field_traffic_out, &row), SHOW_BYTE_RATE,
			  TRAFFIC_WIDTH);
	}

	struct value gained = live ? field_value(&field_new_errors, &row) : value_none();

	/* With room for one figure, growth matters more than the total. */
	if (painter->wide || !gained.uint)
		pen_value(pen, field_value(&field_errors, &row), SHOW_COUNT, ERRORS_WIDTH);
	if (painter->wide ? live : gained.uint)
		pen_value(pen, gained, SHOW_CHANGE, ERRORS_WIDTH);
}

static void draw_marks(const struct painter *painter, size_t position, struct pen *pen)
{
	const struct trip *trip = &painter->shown->trip;
	const struct way_history *history = &painter->shown->histories[painter->way];
	struct hop hop = painter->route->hops.items[position];
	struct trip_hop worst = trip->worst;
	const char *label = cable_text(painter->view->fabric, hop.out, PORT_CABLE_LABEL);

	pen_take(pen, 1);
	if (worst.amount > 0 && worst.way == painter->way && worst.position == position)
		pen_text(pen, trouble_role(worst.trouble),
			 !painter->wide	 ? WORST_MARK
			 : worst.trouble ? " " WORST_MARK " worst"
					 : " " WORST_MARK " busiest");
	if (trip->arrives && !route_uses_cable(&trip->ways[!painter->way], hop))
		pen_text(pen, ROLE_NOTICE,
			 painter->wide ? " " DIFFERS_MARK " differs" : DIFFERS_MARK);
	if (history->changed_ms && !route_uses_cable(&history->before, hop))
		pen_text(pen, ROLE_NOTICE, painter->wide ? " " NEW_MARK " new" : NEW_MARK);
	if (label)
		pen_printf(pen, ROLE_QUIET, " %s", label);
}

static void draw_link(const struct painter *painter, size_t position, struct pen pen)
{
	const struct fabric *fabric = painter->view->fabric;
	struct hop hop = painter->route->hops.items[position];
	bool out = painter->way == TRIP_OUT;

	pen_text(&pen, ROLE_KEY, ui_is_watched(painter->ui, hop.out) ? "*" : "");
	pen_move(&pen, CHAIN_COLUMN);
	pen_glyphs(&pen, ROLE_GRAPH, out ? GLYPH_DOWN : GLYPH_UP, 1);
	pen_printf(&pen, ROLE_PLAIN, " %3u %s %u",
		   fabric_port(fabric, out ? hop.out : hop.in)->number,
		   glyph_text(out ? GLYPH_RIGHT : GLYPH_LEFT),
		   fabric_port(fabric, out ? hop.in : hop.out)->number);
	pen_move(&pen, CHAIN_COLUMN + PORTS_WIDTH);
	draw_figures(painter, hop, &pen);
	draw_marks(painter, position, &pen);
}

static void draw_end(const struct painter *painter, struct pen pen)
{
	char text[CELL_SIZE];

	pen_move(&pen, CHAIN_COLUMN);
	if (is_pending(painter->view, painter->route))
		pen_printf(&pen, ROLE_QUIET, "%s reading", glyph_text(GLYPH_ELLIPSIS));
	else if (painter->route->end == ROUTE_UNREAD)
		pen_text(&pen, ROLE_NOTICE, "? no table");
	else
		pen_printf(&pen, ROLE_BAD, "X %s",
			   route_describe_end(painter->route, painter->view->fabric, text,
					      sizeof(text)));
}

static void draw_line(const struct painter *painter, int line, struct pen pen)
{
	int place = mirror(&painter->shown->trip, painter->way, line);
	bool current = painter->way == painter->shown->way && place == cursor_place(painter->shown);

	if (place >= chain_length(painter->route))
		return;
	if (current)
		pen_wash(&pen, ROLE_CURSOR);
	pen_text(&pen, ROLE_PLAIN, current ? glyph_text(GLYPH_CURSOR) : " ");
	if (place % 2 == 0)
		draw_node(painter, (size_t)place / 2, pen);
	else if ((size_t)place / 2 < painter->route->hops.count)
		draw_link(painter, (size_t)place / 2, pen);
	else
		draw_end(painter, pen);
}

static void draw_ways(struct route_view *shown, struct ui *ui, struct area area)
{
	struct pen headings = pen_next(&area), titles = pen_next(&area);
	struct painter painters[TRIP_WAYS];
	int half = area.width / 2;

	for (enum trip_way way = 0; way < TRIP_WAYS; way++) {
		painters[way] = (struct painter){
			shown, ui, ui_view(ui), way, &shown->trip.ways[way], half >= LEAST_FOR_WIDE
		};
		draw_titles(&painters[way], pen_take(&headings, half), pen_take(&titles, half));
	}
	shown->scroll.area = area;
	scroll_reveal(&shown->scroll,
		      MAX(mirror(&shown->trip, shown->way, cursor_place(shown)) - 1, 0), 3);
	scroll_begin(&shown->scroll, area);
	for (int line = 0; line < line_count(&shown->trip); line++) {
		struct pen pen = scroll_line(&shown->scroll);

		for (enum trip_way way = 0; way < TRIP_WAYS; way++) {
			draw_line(&painters[way], line, pen_take(&pen, half - 1));
			pen_take(&pen, 1);
		}
	}
	scroll_end(&shown->scroll);
}

/* What the drawing amounts to, in sentences. Those that have a mark explain it too. */
struct remarks {
	struct remark {
		enum role role;
		char text[CELL_SIZE];
	} items[REMARK_LIMIT];
	int count;
};

static char *add_remark(struct remarks *remarks, enum role role)
{
	remarks->count = MIN(remarks->count + 1, REMARK_LIMIT);
	remarks->items[remarks->count - 1].role = role;
	return remarks->items[remarks->count - 1].text;
}

static void remark_on_end(struct remarks *remarks, const struct view *view,
			  const struct route *route, enum trip_way way)
{
	port_id far =
		route->end == ROUTE_PORT_DOWN ? fabric_far_end(view->fabric, route->port) : NO_PORT;
	char why[CELL_SIZE / 2], beyond[CELL_SIZE / 4] = "";
	struct error lack;

	if (route->end == ROUTE_ARRIVED || is_pending(view, route))
		return;
	if (route->end == ROUTE_UNREAD && report_check_data(view, DATA_LINEAR, &lack) < 0) {
		if (!remarks->count)
			text_copy(add_remark(remarks, ROLE_NOTICE), CELL_SIZE, lack.message);
		return;
	}
	if (far != NO_PORT)
		subject_name(view->fabric, subject_of_port(view->fabric, far), beyond,
			     sizeof(beyond));
	snprintf(add_remark(remarks, ROLE_BAD), CELL_SIZE, "X The way %s ends: %s%s%s",
		 way_names[way], route_describe_end(route, view->fabric, why, sizeof(why)),
		 *beyond ? "; its cable goes to " : "", beyond);
}

static void remark_on_worst(struct remarks *remarks, const struct fabric *fabric,
			    const struct trip *trip)
{
	struct trip_hop worst = trip->worst;
	char from[CELL_SIZE / 4], to[CELL_SIZE / 4];

	if (worst.amount <= 0)
		return;

	struct hop hop = trip->ways[worst.way].hops.items[worst.position];

	subject_name(fabric, subject_of_port(fabric, hop.out), from, sizeof(from));
	subject_name(fabric, subject_of_port(fabric, hop.in), to, sizeof(to));
	if (worst.trouble)
		snprintf(add_remark(remarks, trouble_role(worst.trouble)), CELL_SIZE,
			 WORST_MARK " Worst hop, %s: %s to %s", hop_trouble_name(worst.trouble),
			 from, to);
	else
		snprintf(add_remark(remarks, ROLE_PLAIN), CELL_SIZE,
			 WORST_MARK " No hop shows trouble; the busiest is %s to %s", from, to);
}

static void remark_on_reroute(struct remarks *remarks, const struct fabric *fabric,
			      const struct route_view *shown, enum trip_way way)
{
	const struct way_history *history = &shown->histories[way];

	if (!history->changed_ms)
		return;

	char *text = add_remark(remarks, ROLE_NOTICE);

	snprintf(text, CELL_SIZE, NEW_MARK " Rerouted at %s; the way %s was by",
		 text_time_of_day(history->changed_ms).text, way_names[way]);
	for (size_t i = 0; i < history->before.hops.count; i++) {
		struct hop hop = history->before.hops.items[i];
		const struct port *out = fabric_port(fabric, hop.out);

		if (!route_uses_cable(&history->present, hop))
			text_append(text, CELL_SIZE, " ", "%s/%u",
				    fabric_node_name(fabric, out->node), out->number);
	}
}

static void make_remarks(struct remarks *remarks, const struct route_view *shown,
			 const struct view *view)
{
	const struct trip *trip = &shown->trip;

	for (enum trip_way way = 0; way < TRIP_WAYS; way++)
		remark_on_end(remarks, view, &trip->ways[way], way);
	remark_on_worst(remarks, view->fabric, trip);
	if (trip->unshared[TRIP_OUT] || trip->unshared[TRIP_BACK])
		snprintf(add_remark(remarks, ROLE_PLAIN), CELL_SIZE,
			 DIFFERS_MARK
			 " The ways differ: %zu of the %zu links out %s not on the way back",
			 trip->unshared[TRIP_OUT], trip->ways[TRIP_OUT].hops.count,
			 trip->unshared[TRIP_OUT] == 1 ? "is" : "are");
	else if (trip->arrives && trip->ways[TRIP_OUT].hops.count)
		text_copy(add_remark(remarks, ROLE_PLAIN), CELL_SIZE,
			  "  Both ways cross the same links");
	for (enum trip_way way = 0; way < TRIP_WAYS; way++)
		remark_on_reroute(remarks, view->fabric, shown, way);
	if (route_may_adapt(&trip->ways[TRIP_OUT], view->fabric) ||
	    route_may_adapt(&trip->ways[TRIP_BACK], view->fabric))
		text_copy(add_remark(remarks, ROLE_QUIET), CELL_SIZE, "  " STATIC_PATH_NOTE);
}

void route_view_draw(struct route_view *shown, struct ui *ui, struct area *area)
{
	enum { TITLE_LINES = 2, LEAST_CHAIN_LINES = 5 };
	struct remarks remarks = { 0 };

	make_remarks(&remarks, shown, ui_view(ui));

	int room = MAX(area->height - remarks.count, TITLE_LINES + LEAST_CHAIN_LINES);
	int wanted = TITLE_LINES + line_count(&shown->trip);

	draw_ways(shown, ui, area_take_top(area, MIN(room, wanted)));
	area_take_top(area, room > wanted);
	for (int i = 0; i < remarks.count; i++) {
		/* A remark wraps only into lines that no other needs. */
		int later = remarks.count - 1 - i;
		struct area lines = { area->top, area->left + 1,
				      MAX(area->height - later, MIN(area->height, 1)),
				      area->width - 2 };

		draw_paragraph(&lines, remarks.items[i].role, remarks.items[i].text);
		area_take_top(area, lines.top - area->top);
	}
}
