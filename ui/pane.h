/*
 * A pane is a few callbacks, and this is what they may ask of the browser. They run on the
 * browser's thread and read a pinned view: they never lock, wait or send. Anything that walks the
 * whole fabric is a job (job.h) or a table (table.h).
 */
#pragma once

#include "draw.h"
#include "keys.h"

struct ui;
struct table;
struct table_spec;

/* What a pane or a row is about. Any part may be NO_NODE or NO_PORT. */
struct subject {
	node_id node;
	port_id port; /* on `node` */
};

#define NO_SUBJECT ((struct subject){ NO_NODE, NO_PORT })

struct pane {
	const struct pane_type *type;
	struct ui *ui;
	struct subject subject; /* what it was opened on */
	struct table *table;	/* made from type->table, or set by the pane; freed with the pane */
	void *state;		/* type->state_size bytes, zero at first */
};

enum { HINT_LIMIT = 16 };

/* The keys on the last line, most useful first: those that do not fit are left out. */
struct hints {
	struct hint {
		enum action action;
		const char *label;
	} items[HINT_LIMIT];
	int count;
};

void hints_add(struct hints *hints, enum action action, const char *label);
/* The keys that pick a route's ends, the one that is due first. */
void hints_add_route(struct hints *hints, const struct ui *ui);
/* + and -, for a pane that shows no more past `deepest`. */
void hints_add_detail(struct hints *hints, const struct ui *ui, int deepest);

/* Only `title` is required, with `table` or `draw`. */
struct pane_type {
	const char *title;
	const char *help; /* a sentence or two on what the pane shows */
	const struct table_spec *table;
	size_t state_size;
	bool shows_detail; /* + and - change it */

	void (*open)(struct pane *pane);
	void (*close)(struct pane *pane);
	/* For a tab, in view or not: the view has changed. */
	void (*follow)(struct pane *pane);
	/*
	 * Called after every key and change, and at least once a second. Without it, the table
	 * fills the area; with it, call table_draw() on whatever part is left for the table.
	 */
	void (*draw)(struct pane *pane, struct area area);
	/* Returns false to leave the action to the table, and then to the browser. */
	bool (*act)(struct pane *pane, enum action action);
	/* Likewise, for a click at this place on the screen. */
	bool (*click)(struct pane *pane, int row, int column);
	/* What Enter, w, s, d and the like apply to. By default the table's row, or `subject`. */
	struct subject (*cursor)(struct pane *pane);
	/* After drawing: adds what to fetch and keep fresh. Tables and jobs add their own. */
	void (*want)(struct pane *pane, struct interest *interest);
	/* Search, help and quit are added for every pane. */
	void (*hints)(struct pane *pane, struct hints *hints);
	/* The line above the keys, unless there is a message. The default is the table's. */
	void (*status)(struct pane *pane, struct pen *pen);
	/* All the text for `e`, for the caller to free. By default the table, or the drawing. */
	char *(*export_text)(struct pane *pane);
};

enum tab {
	TAB_OVERVIEW,
	TAB_NODES,
	TAB_LINKS,
	TAB_ERRORS,
	TAB_ROUTE,
	TAB_WATCH,
	TAB_EVENTS,
	TAB_REPORTS,
	TAB_COUNT
};

/* Tabs are opened at the start and anew when the source changes, so their ids stay valid. */
extern const struct pane_type overview_pane, nodes_pane, links_pane, errors_pane, route_pane,
	watch_pane, events_pane, reports_pane;
extern const struct pane_type node_pane, port_pane;

/*
 * Actions that work from any pane, offered to each of these after the pane in view has passed.
 * `cursor` is that pane's. They return false for what is not theirs.
 */
bool watch_act_anywhere(struct ui *ui, enum action action, struct subject cursor);
bool comparison_act_anywhere(struct ui *ui, enum action action);
bool route_act_anywhere(struct ui *ui, enum action action, struct subject cursor);
bool events_act_anywhere(struct ui *ui, enum action action, struct subject cursor);

/* The newest generation. Retain it to keep it past the callback. */
const struct view *ui_view(const struct ui *ui);
/* The view, thresholds, focus, route ends, plan and so on. Valid until the callback returns. */
struct query ui_query(const struct ui *ui);
int ui_detail(const struct ui *ui);
/* The first key of the action, for use in a message. */
struct short_text ui_key(const struct ui *ui, enum action action);

/* Closes whatever was drilled into, and shows the tab. */
void ui_show_tab(struct ui *ui, enum tab tab);
struct pane *ui_tab(struct ui *ui, enum tab tab);
/* Drills in: the new pane covers this one until Esc. */
struct pane *ui_open(struct ui *ui, const struct pane_type *type, struct subject subject);
/* Opens the port's detail, else the node's. False if the subject is nothing. */
bool ui_open_subject(struct ui *ui, struct subject subject);

/* Shown above the keys until the next key, or for a few seconds. */
__attribute__((format(printf, 3, 4))) void ui_say(struct ui *ui, enum tone tone, const char *format,
						  ...);
/* While drawing: asks to be drawn again by then. */
void ui_wake_at(struct ui *ui, int64_t time_ms);
/* While drawing: keys that depend on what is being worked out wait for a later frame. */
void ui_hold_keys(struct ui *ui);
/* What the pane's draw() gives on a tall page, for the caller to free. */
char *ui_draw_as_text(struct pane *pane);
void ui_ring_bell(struct ui *ui);
void ui_command(struct ui *ui, struct command command);

/* The watch list: a port for each cable, in the order added. The source is told of it. */
const port_id *ui_watched(const struct ui *ui, size_t *count);
/* These take either end of the cable. */
bool ui_is_watched(const struct ui *ui, port_id port);
void ui_set_watched(struct ui *ui, port_id port, bool watched);

/* The selections in ui_query() and in every job's query. They follow the fabric as it changes. */
enum scope { SCOPE_FOCUS, SCOPE_SOURCE, SCOPE_DESTINATION, SCOPE_COUNT };

/* The pattern, or the name of what was picked; "" if the scope is not set. Outside text. */
const char *ui_scope_text(const struct ui *ui, enum scope scope);
/* "" clears it. */
int ui_set_scope(struct ui *ui, enum scope scope, const char *pattern, struct error *err);
/* Picks the port if there is one, else the node. */
void ui_pick_scope(struct ui *ui, enum scope scope, struct subject subject);
void ui_swap_ends(struct ui *ui);

/* "leaf02 port 6", or the node's name alone. Outside text. Returns `buffer`. */
char *subject_name(const struct fabric *fabric, struct subject subject, char *buffer, size_t size);

static inline struct subject subject_of_node(node_id node)
{
	return (struct subject){ node, NO_PORT };
}

static inline struct subject subject_of_port(const struct fabric *fabric, port_id port)
{
	return port == NO_PORT ? NO_SUBJECT
			       : (struct subject){ fabric_port(fabric, port)->node, port };
}
