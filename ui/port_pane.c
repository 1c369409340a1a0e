/* One port and its cable. Enter goes on to the far end. */
#include "pane.h"
#include "port_details.h"
#include "scroll.h"

struct port_page {
	struct scroll scroll;
	struct history history;
};

static port_id far_end(const struct pane *pane)
{
	return fabric_far_end(ui_view(pane->ui)->fabric, pane->subject.port);
}

static void draw_title(const struct pane *pane, struct pen pen)
{
	const struct fabric *fabric = ui_view(pane->ui)->fabric;
	char name[CELL_SIZE];

	pen_wash(&pen, ROLE_COLUMNS);
	pen_printf(&pen, ROLE_PLAIN, "%s%s",
		   ui_is_watched(pane->ui, pane->subject.port) ? "*" : " ",
		   subject_name(fabric, pane->subject, name, sizeof(name)));
	if (far_end(pane) != NO_PORT)
		pen_printf(&pen, ROLE_PLAIN, "  <->  %s",
			   subject_name(fabric, subject_of_port(fabric, far_end(pane)), name,
					sizeof(name)));
}

static void draw(struct pane *pane, struct area area)
{
	struct port_page *state = pane->state;

	draw_title(pane, pen_next(&area));

	struct area page = scroll_open(&state->scroll, area);

	draw_port_details(pane->ui, pane->subject.port, &state->history, &page);
	scroll_close(&state->scroll, page);
}

static void close_port(struct pane *pane)
{
	history_free(&((struct port_page *)pane->state)->history);
}

static void step_port(struct pane *pane, int step)
{
	const struct fabric *fabric = ui_view(pane->ui)->fabric;
	int number = fabric_port(fabric, pane->subject.port)->number + step;
	port_id port =
		number > 0 ? node_port(fabric_node(fabric, pane->subject.node), (unsigned)number)
			   : NO_PORT;

	if (port != NO_PORT)
		pane->subject.port = port;
}

static bool act(struct pane *pane, enum action action)
{
	if (action == ACTION_OPEN && far_end(pane) == NO_PORT)
		ui_say(pane->ui, TONE_NOTICE, "No far end is known for this port.");
	else if (action == ACTION_OPEN)
		ui_open(pane->ui, &node_pane,
			subject_of_port(ui_view(pane->ui)->fabric, far_end(pane)));
	else if (action == ACTION_LEFT || action == ACTION_RIGHT)
		step_port(pane, action == ACTION_LEFT ? -1 : 1);
	else
		return scroll_act(&((struct port_page *)pane->state)->scroll, action);
	return true;
}

static void want(struct pane *pane, struct interest *interest)
{
	/* As if watched, for the history of its traffic. */
	LIST_ADD(&interest->watched, pane->subject.port);
	LIST_ADD(&interest->opened, pane->subject.node);
	if (far_end(pane) != NO_PORT)
		LIST_ADD(&interest->opened,
			 fabric_port(ui_view(pane->ui)->fabric, far_end(pane))->node);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	if (far_end(pane) != NO_PORT)
		hints_add(hints, ACTION_OPEN, "far end");
	hints_add_detail(hints, pane->ui, DETAIL_RECORDS);
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
	hints_add(hints, ACTION_CABLE_USERS, "users");
	hints_add_route(hints, pane->ui);
	hints_add(hints, ACTION_RIGHT, "next port");
}

const struct pane_type port_pane = {
	.title = "Port",
	.help = "Both ends of one cable. Detail 0 is its status; 1 adds state, traffic and errors; 2 settings, the modules and events; 3 every counter; 4 every field of PortInfo. Left and Right step through the node's ports.",
	.state_size = sizeof(struct port_page),
	.shows_detail = true,
	.close = close_port,
	.draw = draw,
	.act = act,
	.want = want,
	.hints = add_hints,
};
