/* The Route pane: which two ends and which of their LIDs, and the keys that pick them. */
#include <stdio.h>
#include <stdlib.h>

#include "cable_view.h"
#include "dialog.h"
#include "job.h"
#include "route_tables.h"
#include "route_view.h"

enum { SOURCE, DESTINATION, ENDS };
enum { LEAST_FOR_DETAIL = 6 };

static const enum scope end_scopes[ENDS] = { SCOPE_SOURCE, SCOPE_DESTINATION };

/* The ports that each end may stand for: what was picked first, then its host's other rails. */
struct choices {
	struct trip_ends ports[ENDS];
	bool matched[ENDS];
};

struct route_state {
	struct job *job;
	struct route_view shown;
	bool traced; /* whether `shown` holds a trip */
	size_t rail, rail_count;
	uint32_t lid_step;
};

static void *find_choices(const struct query *query, const void *argument, struct error *err)
{
	const struct selection *picked[ENDS] = { query->source, query->destination };
	struct choices *choices = xcalloc(1, sizeof(*choices));

	(void)argument, (void)err;
	for (int end = 0; end < ENDS; end++) {
		choices->ports[end] = trip_ends_of(query->view->fabric, picked[end]);
		choices->matched[end] = !picked[end] || picked[end]->picks.count;
		trip_add_rails(&choices->ports[end], query->view->fabric);
	}
	return choices;
}

static void free_choices(void *result)
{
	struct choices *choices = result;

	free(choices->ports[SOURCE].items);
	free(choices->ports[DESTINATION].items);
	free(choices);
}

static void open_pane(struct pane *pane)
{
	static const struct job_type type = { .run = find_choices, .free_result = free_choices };
	struct route_state *state = pane->state;

	state->job = job_new(pane->ui, &type);
}

static void close_pane(struct pane *pane)
{
	struct route_state *state = pane->state;

	job_free(state->job);
	route_view_clear(&state->shown);
}

static bool has_end(const struct ui *ui, int end)
{
	return *ui_scope_text(ui, end_scopes[end]) ||
	       (end == SOURCE && ui_view(ui)->fabric->local_port != NO_PORT);
}

static void draw_end(const struct pane *pane, const struct choices *choices, int end,
		     struct pen pen)
{
	const struct route_state *state = pane->state;
	const struct fabric *fabric = ui_view(pane->ui)->fabric;
	const char *text = ui_scope_text(pane->ui, end_scopes[end]);
	char name[CELL_SIZE];

	pen_cell(&pen, ROLE_LABEL, end == SOURCE ? " From" : " To", 6, ALIGN_LEFT);
	if (!state->traced) {
		pen_text(&pen, *text ? ROLE_STRONG : ROLE_QUIET,
			 *text			  ? text
			 : has_end(pane->ui, end) ? "the local port"
						  : "not picked yet");
		return;
	}

	port_id id = state->shown.trip.senders[end];
	const struct port *port = fabric_port(fabric, id);
	uint32_t lid = state->shown.trip.ways[!end].dlid;
	size_t count = choices->ports[end].count;

	pen_text(&pen, ROLE_STRONG,
		 subject_name(fabric, (struct subject){ port->node, port->number ? id : NO_PORT },
			      name, sizeof(name)));
	pen_text(&pen, ROLE_QUIET, id == fabric->local_port ? " (local)" : "");
	pen_printf(&pen, ROLE_PLAIN, "   LID %u", lid);
	if (port->lmc)
		pen_printf(&pen, ROLE_PLAIN, ", %u of %u", lid - port->lid + 1, 1U << port->lmc);
	if (count > 1)
		pen_printf(&pen, ROLE_PLAIN, "   %s %zu of %s",
			   choices->ports[end].rails ? "rail" : "match", state->rail % count + 1,
			   text_count(count).text);
}

/* Why there is no route to draw. */
static void draw_obstacle(const struct pane *pane, const struct choices *choices, struct area area)
{
	struct ui *ui = pane->ui;
	int end = choices && choices->ports[SOURCE].count ? DESTINATION : SOURCE;
	char text[2 * CELL_SIZE];

	if (!has_end(ui, SOURCE) || !has_end(ui, DESTINATION))
		snprintf(
			text, sizeof(text),
			"In any other pane, press %s on the route's source and %s on its destination. Here, those keys let you type a name, a LID, a GUID or a pattern.",
			ui_key(ui, ACTION_PICK_SOURCE).text,
			ui_key(ui, ACTION_PICK_DESTINATION).text);
	else if (!choices || !job_is_settled(((struct route_state *)pane->state)->job))
		return;
	else if (ui_view(ui)->status.phase == PHASE_FIRST_SWEEP)
		snprintf(text, sizeof(text), "Waiting for the first sweep to find both ends.");
	else if (!choices->matched[end])
		snprintf(text, sizeof(text), "Nothing in this fabric matches %s.",
			 ui_scope_text(ui, end_scopes[end]));
	else
		snprintf(text, sizeof(text),
			 "The %s has no LID. Is it cabled, and is a subnet manager running?",
			 end == SOURCE ? "source" : "destination");
	draw_notice(area, ROLE_PLAIN, text);
}

static void trace(struct pane *pane, const struct choices *choices)
{
	struct route_state *state = pane->state;
	const struct view *view = ui_view(pane->ui);
	port_id ports[ENDS];

	state->traced = choices && has_end(pane->ui, SOURCE) && has_end(pane->ui, DESTINATION);
	for (int end = 0; end < ENDS && state->traced; end++) {
		const struct trip_ends *ends = &choices->ports[end];

		ports[end] = ends->count ? ends->items[state->rail % ends->count] : NO_PORT;
		state->traced = ends->count && fabric_port(view->fabric, ports[end])->lid;
	}
	if (!state->traced)
		return;
	state->rail_count = MAX(choices->ports[SOURCE].count, choices->ports[DESTINATION].count);
	route_view_trace(&state->shown, view, ports[SOURCE], ports[DESTINATION], state->lid_step);
}

static struct subject cursor(struct pane *pane)
{
	const struct route_state *state = pane->state;

	return state->traced ? route_view_cursor(&state->shown, ui_view(pane->ui)->fabric)
			     : NO_SUBJECT;
}

static void draw_hop_detail(struct pane *pane, struct area area)
{
	const struct view *view = ui_view(pane->ui);
	port_id port = cursor(pane).port;

	if (area.height < LEAST_FOR_DETAIL + 2 || port == NO_PORT ||
	    !fabric_port(view->fabric, port)->number)
		return;
	area_take_top(&area, 1);

	struct pen heading = pen_next(&area);

	pen_heading(&heading, "The hop under the cursor");
	draw_cable_ends(view, (port_id[]){ port, fabric_far_end(view->fabric, port) },
			CABLE_SHOW_LINK, &area);
}

static void draw(struct pane *pane, struct area area)
{
	struct route_state *state = pane->state;
	const struct choices *choices = job_keep(state->job);

	trace(pane, choices);
	for (int end = 0; end < ENDS; end++)
		draw_end(pane, choices, end, pen_next(&area));
	if (!state->traced) {
		draw_obstacle(pane, choices, area);
		return;
	}
	route_view_draw(&state->shown, pane->ui, &area);
	draw_hop_detail(pane, area);
}

/* The paths are asked for even when their blocks are in, so that a reroute is noticed. */
static void want(struct pane *pane, struct interest *interest)
{
	const struct route_state *state = pane->state;
	const struct trip *trip = &state->shown.trip;

	for (enum trip_way way = 0; way < TRIP_WAYS && state->traced; way++) {
		const struct route *route = &trip->ways[way];

		LIST_ADD(&interest->paths, (struct path_want){ trip->senders[way], route->dlid });
		for (size_t i = 0; i < route->hops.count; i++)
			LIST_ADD(&interest->visible, route->hops.items[i].out);
		if (route->end == ROUTE_PORT_DOWN)
			LIST_ADD(&interest->visible, route->port);
	}
}

static uint32_t lid_count(const struct pane *pane)
{
	const struct trip *trip = &((const struct route_state *)pane->state)->shown.trip;

	return trip_lid_count(ui_view(pane->ui)->fabric, trip->senders[TRIP_OUT],
			      trip->senders[TRIP_BACK]);
}

static size_t step_round(size_t position, size_t count, bool forwards)
{
	return (position + (forwards ? 1 : count - 1)) % count;
}

static bool act_on_trip(struct pane *pane, enum action action)
{
	struct route_state *state = pane->state;

	if (action == ACTION_PREVIOUS_LID || action == ACTION_NEXT_LID) {
		state->lid_step =
			step_round(state->lid_step, lid_count(pane), action == ACTION_NEXT_LID);
		if (lid_count(pane) == 1)
			ui_say(pane->ui, TONE_PLAIN, "Each end has one LID: the LMC is 0.");
	} else if (action == ACTION_PREVIOUS_RAIL || action == ACTION_NEXT_RAIL) {
		state->rail =
			step_round(state->rail, state->rail_count, action == ACTION_NEXT_RAIL);
		if (state->rail_count == 1)
			ui_say(pane->ui, TONE_PLAIN, "Each end has one port in this fabric.");
	} else {
		return route_view_act(&state->shown, action);
	}
	return true;
}

static void show_route(struct ui *ui)
{
	struct route_state *state = ui_tab(ui, TAB_ROUTE)->state;

	state->rail = state->lid_step = 0;
	state->traced = false;
	route_view_clear(&state->shown);
	ui_show_tab(ui, TAB_ROUTE);
}

static void source_typed(struct ui *ui)
{
	show_route(ui);
	if (!has_end(ui, DESTINATION) && *ui_scope_text(ui, SCOPE_SOURCE))
		dialog_scope(ui, SCOPE_DESTINATION, show_route);
}

static bool ask_end(struct ui *ui, int end)
{
	dialog_scope(ui, end_scopes[end], end == SOURCE ? source_typed : show_route);
	return true;
}

static bool act(struct pane *pane, enum action action)
{
	struct route_state *state = pane->state;
	struct ui *ui = pane->ui;

	if (action == ACTION_PICK_SOURCE || action == ACTION_PICK_DESTINATION)
		return ask_end(ui, action == ACTION_PICK_SOURCE ? SOURCE : DESTINATION);
	if (action != ACTION_SWAP_ENDS)
		return state->traced && act_on_trip(pane, action);
	if (!*ui_scope_text(ui, SCOPE_SOURCE))
		ui_pick_scope(
			ui, SCOPE_SOURCE,
			subject_of_port(ui_view(ui)->fabric, ui_view(ui)->fabric->local_port));
	ui_swap_ends(ui);
	return true;
}

static bool click(struct pane *pane, int row, int column)
{
	struct route_state *state = pane->state;

	return state->traced && route_view_click(&state->shown, row, column);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	const struct route_state *state = pane->state;

	if (state->traced && ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
	if (state->traced && lid_count(pane) > 1)
		hints_add(hints, ACTION_NEXT_LID, "LID");
	if (state->traced && state->rail_count > 1)
		hints_add(hints, ACTION_NEXT_RAIL, "rail");
	hints_add(hints, ACTION_PICK_SOURCE, "from");
	hints_add(hints, ACTION_PICK_DESTINATION, "to");
	if (state->traced) {
		hints_add(hints, ACTION_SWAP_ENDS, "swap");
		hints_add(hints, ACTION_CABLE_USERS, "users");
		hints_add(hints, ACTION_UNICAST_TABLE, "table");
	}
	hints_add(hints, ACTION_ANALYSES, "analyse");
	if (state->traced)
		hints_add(hints, ACTION_OPEN, "port");
}

const struct pane_type route_pane = {
	.title = "Route",
	.help = "The way out runs down on the left, and the way back runs up on the right; Left and Right move between them. Each line between two nodes is a link, with the upper node's port first. Load is in the way's own direction. Marks: ! the worst hop, # a link that only one way crosses, + a link that is new since a reroute, * watched.",
	.state_size = sizeof(struct route_state),
	.open = open_pane,
	.close = close_pane,
	.draw = draw,
	.act = act,
	.click = click,
	.cursor = cursor,
	.want = want,
	.hints = add_hints,
};

/* On a host's cable the host is meant, from whichever end the cable is listed. */
static struct subject meant_end(const struct fabric *fabric, struct subject cursor)
{
	if (cursor.port == NO_PORT || fabric_node_of(fabric, cursor.port)->type != NODE_SWITCH)
		return cursor;

	port_id far = fabric_far_end(fabric, cursor.port);

	if (far != NO_PORT && fabric_node_of(fabric, far)->type != NODE_SWITCH)
		return subject_of_port(fabric, far);
	return subject_of_node(fabric_port(fabric, cursor.port)->node);
}

static bool pick_end(struct ui *ui, int end, struct subject cursor)
{
	bool completes = end == DESTINATION || (!has_end(ui, SOURCE) && has_end(ui, DESTINATION));

	if (cursor.node == NO_NODE && cursor.port == NO_PORT)
		return ask_end(ui, end);
	ui_pick_scope(ui, end_scopes[end], meant_end(ui_view(ui)->fabric, cursor));
	if (completes && has_end(ui, SOURCE))
		show_route(ui);
	else
		ui_say(ui, TONE_PLAIN, "%s %s. Now press %s on the route's %s.",
		       end == SOURCE ? "From" : "To", ui_scope_text(ui, end_scopes[end]),
		       ui_key(ui, end == SOURCE ? ACTION_PICK_DESTINATION : ACTION_PICK_SOURCE)
			       .text,
		       end == SOURCE ? "destination" : "source");
	return true;
}

bool route_act_anywhere(struct ui *ui, enum action action, struct subject cursor)
{
	if (action == ACTION_PICK_SOURCE || action == ACTION_PICK_DESTINATION)
		return pick_end(ui, action == ACTION_PICK_SOURCE ? SOURCE : DESTINATION, cursor);
	if (action == ACTION_TYPE_SOURCE || action == ACTION_TYPE_DESTINATION)
		return ask_end(ui, action == ACTION_TYPE_SOURCE ? SOURCE : DESTINATION);
	return route_tables_act(ui, action, cursor);
}
