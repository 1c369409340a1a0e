/* The timeline, and what else logs tell: multicast groups and a job's transports. */
#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/log_sheets.h"
#include "fabscope/model/logbook.h"
#include "lines_pane.h"
#include "table.h"

enum { LEAST_TABLE_HEIGHT = 8, DETAIL_HEIGHT = 6, BAR_WIDTH = 10 };
enum view_kind { TIMELINE, GROUPS, TRANSPORTS, VIEW_COUNT };

#define EVENT_COLUMNS                                                                              \
	"first:6,last,count:1,kind:2,name,port:1,peer_name:3,peer_port:3,source:5,detail"

/* `details` are the fields that are spelt out under the table. */
static const struct log_view {
	const char *title;
	const char *details[4];
	struct table_spec table;
} views[VIEW_COUNT] = {
	[TIMELINE] = { "timeline",
		       { "detail", "advice" },
		       { .sheet = &event_sheet,
			 .name = "events",
			 .columns = EVENT_COLUMNS,
			 .noun = "events",
			 .empty =
				 "Nothing has happened yet. Changes to the fabric appear here as they are seen. --log FILE adds OpenSM's log, or an Open MPI job's output.",
			 .follows_end = true } },
	[GROUPS] = { "multicast groups",
		     { "meaning", "member_names", "joined_names", "refused_names" },
		     { .sheet = &group_sheet,
		       .name = "groups",
		       .columns =
			       "mgid,mlid:2,state:3,creator,members,joins,leaves:4,refused,last:6,meaning:5",
		       .noun = "groups",
		       .empty = "No multicast group is mentioned." } },
	[TRANSPORTS] = { "MPI transports",
			 { "reason" },
			 { .sheet = &transport_sheet,
			   .name = "transports",
			   .columns =
				   "host,peer_host,transport,uses_fabric,host_ports:1,peer_ports:1,reason:2",
			   .noun = "pairs of hosts",
			   .empty = "No pair of hosts is in the focus." } },
};

static const struct log_view subject_view = {
	.details = { "detail", "advice" },
	.table = { .sheet = &event_sheet,
		   .name = "events",
		   .columns = EVENT_COLUMNS,
		   .noun = "events",
		   .empty = "Nothing has happened here.",
		   .unfocused = true,
		   .follows_end = true },
};

static const struct log_view members_view = {
	.details = { "meaning", "reason" },
	.table = { .sheet = &group_member_sheet,
		   .columns = "mgid,name,standing,joins,leaves:1,refused,last:2,meaning:3",
		   .noun = "memberships",
		   .empty = "No port is known to have joined or been refused." },
};

struct events_state {
	const struct log_view *view;
	bool was_chosen; /* by the user, or for the kind of log that there is */
};

static struct events_state *state_of(const struct pane *pane)
{
	return pane->state;
}

static void show(struct pane *pane, const struct log_view *view)
{
	state_of(pane)->view = view;
	table_show(pane->table, &view->table, pane->subject);
}

static void draw_reading(const struct logbook *book, struct pen *pen)
{
	if (!book || book->bytes_read >= book->bytes_total)
		return;

	double share = (double)book->bytes_read / (double)book->bytes_total;
	struct pen right = pen_take_right(pen, BAR_WIDTH + (int)sizeof("reading 100% "));

	pen_printf(&right, ROLE_NOTICE, "reading %3.0f%% ", share * 100);
	pen_bar(&right, ROLE_NOTICE, share, BAR_WIDTH);
}

static void draw_choices(const struct pane *pane, struct pen pen)
{
	draw_reading(ui_view(pane->ui)->logs, &pen);
	for (const struct log_view *view = views; view < views + VIEW_COUNT; view++) {
		bool is_shown = view == state_of(pane)->view;

		pen_printf(&pen, is_shown ? ROLE_HEADING : ROLE_QUIET, is_shown ? " [%s]" : "  %s ",
			   view->title);
	}
}

static void draw_details(const struct pane *pane, struct row *row, struct area area)
{
	const struct sheet *sheet = table_sheet(pane->table);
	const struct log_view *view = state_of(pane)->view;
	char title[CELL_SIZE] = "";
	struct pen pen = pen_next(&area);

	if (row->node != NO_NODE && *fabric_node_name(row->view->fabric, row->node))
		subject_name(row->view->fabric, (struct subject){ row->node, row->port }, title,
			     sizeof(title) / 2);
	if (*title && row->peer != NO_PORT &&
	    *fabric_node_name(row->view->fabric, fabric_port(row->view->fabric, row->peer)->node))
		subject_name(row->view->fabric, subject_of_port(row->view->fabric, row->peer),
			     stpcpy(strchr(title, '\0'), "  <->  "), sizeof(title) / 4);
	pen_heading(&pen, title);
	area_take_left(&area, 1);
	for (size_t i = 0; i < COUNT_OF(view->details) && view->details[i]; i++) {
		const struct field *field = sheet_field(sheet, view->details[i]);
		struct value value = field ? field_value(field, row) : value_none();
		char *text = value.kind == VALUE_TEXT ? xasprintf("%s%s%s", i ? field->title : "",
								  i ? ": " : "", value.text)
						      : NULL;

		if (text)
			draw_paragraph(&area, i ? ROLE_QUIET : ROLE_PLAIN, text);
		free(text);
	}
	if (*sheet->note)
		draw_paragraph(&area, ROLE_NOTICE, sheet->note);
}

static void draw_table(struct pane *pane, struct area area)
{
	table_keep(pane->table);

	const struct sheet *sheet = table_sheet(pane->table);
	bool has_details =
		sheet && sheet->rows.count && area.height >= LEAST_TABLE_HEIGHT + DETAIL_HEIGHT;
	struct area details = area_take_bottom(&area, has_details ? DETAIL_HEIGHT : 0);
	struct row row;

	table_draw(pane->table, area);
	if (has_details && table_cursor(pane->table, &row))
		draw_details(pane, &row, details);
}

static void open_tab(struct pane *pane)
{
	state_of(pane)->view = &views[TIMELINE];
}

static void draw_tab(struct pane *pane, struct area area)
{
	const struct view *view = ui_view(pane->ui);

	if (!state_of(pane)->was_chosen && view->logs && view->logs->mpi_lines) {
		state_of(pane)->was_chosen = true;
		if (!view->logs->opensm_lines)
			show(pane, &views[TRANSPORTS]);
	}
	draw_choices(pane, pen_next(&area));
	draw_table(pane, area);
}

static bool is_showing(const struct pane *pane, const struct sheet_type *type, struct row *row)
{
	const struct sheet *sheet = table_sheet(pane->table);

	return sheet && sheet->type == type && table_cursor(pane->table, row);
}

static const struct pane_type members_pane;

static bool act(struct pane *pane, enum action action)
{
	struct row row;

	if (is_showing(pane, &event_sheet, &row) &&
	    (action == ACTION_RAW_LINES || (action == ACTION_OPEN && row.node == NO_NODE))) {
		lines_open(pane->ui, event_raw_lines(&row));
		return true;
	}
	if (action != ACTION_OPEN || !is_showing(pane, &group_sheet, &row))
		return false;

	uint64_t first = group_first_member(&row);

	if (first)
		table_seek(ui_open(pane->ui, &members_pane, NO_SUBJECT)->table, first);
	else
		ui_say(pane->ui, TONE_NOTICE, "Nobody is known to have joined this group.");
	return true;
}

static void focus_on_job(struct ui *ui)
{
	bool is_on = strcmp(ui_scope_text(ui, SCOPE_FOCUS), "job:hosts") == 0;
	struct error err;

	if (ui_set_scope(ui, SCOPE_FOCUS, is_on ? "" : "job:hosts", &err) < 0)
		ui_say(ui, TONE_WARNING, "%s", err.message);
}

static bool act_on_tab(struct pane *pane, enum action action)
{
	if (action == ACTION_CYCLE) {
		state_of(pane)->was_chosen = true;
		show(pane, &views[(state_of(pane)->view - views + 1) % VIEW_COUNT]);
	} else if (action == ACTION_FOCUS_JOB) {
		focus_on_job(pane->ui);
	} else {
		return act(pane, action);
	}
	return true;
}

static void want(struct pane *pane, struct interest *interest)
{
	if (state_of(pane)->view->table.sheet != &event_sheet &&
	    state_of(pane)->view != &views[TRANSPORTS] && ui_view(pane->ui)->logs)
		interest->data |= DATA_GROUPS;
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	const struct log_view *view = state_of(pane)->view;

	hints_add(hints, ACTION_OPEN, view == &views[GROUPS] ? "who" : "go there");
	if (view->table.sheet == &event_sheet)
		hints_add(hints, ACTION_RAW_LINES, "raw lines");
	if (pane->type == &events_pane)
		hints_add(hints, ACTION_CYCLE, "next view");
	if (view == &views[TRANSPORTS])
		hints_add(hints, ACTION_FOCUS_JOB, "focus on the job");
	hints_add(hints, ACTION_SEARCH, "search");
}

const struct pane_type events_pane = {
	.title = "Events",
	.help = "One timeline of what fabscope saw change and what the logs of --log say, newest last, with repeats folded. The next two views are each multicast group, and what carries an Open MPI job's traffic.",
	.table = &views[TIMELINE].table,
	.state_size = sizeof(struct events_state),
	.open = open_tab,
	.draw = draw_tab,
	.act = act_on_tab,
	.want = want,
	.hints = add_hints,
};

static void open_members(struct pane *pane)
{
	state_of(pane)->view = &members_view;
}

static const struct pane_type members_pane = {
	.title = "Members",
	.help = "Each port that created, joined, left or was refused a multicast group, or that the SA lists as a member.",
	.table = &members_view.table,
	.state_size = sizeof(struct events_state),
	.open = open_members,
	.draw = draw_table,
	.want = want,
	.hints = add_hints,
};

static void open_subject(struct pane *pane)
{
	state_of(pane)->view = &subject_view;
}

static const struct pane_type subject_events_pane = {
	.title = "Its events",
	.help = "The events of one node or cable.",
	.table = &subject_view.table,
	.state_size = sizeof(struct events_state),
	.open = open_subject,
	.draw = draw_table,
	.act = act,
	.hints = add_hints,
};

bool events_act_anywhere(struct ui *ui, enum action action, struct subject cursor)
{
	if (action != ACTION_RAW_LINES || cursor.node == NO_NODE)
		return false;
	ui_open(ui, &subject_events_pane, cursor);
	return true;
}
