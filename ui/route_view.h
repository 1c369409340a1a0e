/* The two ways of a trip, drawn side by side with the source on top. The browser's thread only. */
#pragma once

#include "fabscope/analysis/trip.h"
#include "pane.h"
#include "scroll.h"

/* How one way has changed while it was on the screen. */
struct way_history {
	struct route present, before; /* the last two that arrived */
	int64_t changed_ms;	      /* 0 without a `before` */
};

struct route_view {
	struct trip trip;
	struct way_history histories[TRIP_WAYS];
	enum trip_way way; /* the cursor's */
	size_t stop;	   /* the cursor's, from the top: a link, or where a broken way ends */
	struct scroll scroll;
};

/* Traces the trip in the newest view, and notes a reroute. */
void route_view_trace(struct route_view *shown, const struct view *view, port_id from, port_id to,
		      uint32_t step);
/* Makes it show nothing, as it does when zero. */
void route_view_clear(struct route_view *shown);

/* The rest are for a trip that was traced. */

/* Takes the lines that it needs from the top of *area. */
void route_view_draw(struct route_view *shown, struct ui *ui, struct area *area);
bool route_view_act(struct route_view *shown, enum action action);
bool route_view_click(struct route_view *shown, int row, int column);
/* The port by which the hop under the cursor leaves. */
struct subject route_view_cursor(const struct route_view *shown, const struct fabric *fabric);
