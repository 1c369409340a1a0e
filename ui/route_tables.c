#include "route_tables.h"

#include "dialog.h"
#include "fabscope/analysis/cable_users.h"
#include "fabscope/analysis/route_sheets.h"
#include "table.h"

enum { UNICAST = DATA_LIDS | DATA_LINEAR };

static const struct table_spec unicast_table = {
	.sheet = &unicast_sheet,
	.noun = "LIDs",
	.empty = "The table is empty. Is a subnet manager running?",
};

static const struct table_spec multicast_table = {
	.sheet = &multicast_sheet,
	.columns = "mlid,ports,mgid:1,members:2",
	.noun = "groups",
	.empty = "No multicast group crosses this switch.",
	.unfocused = true,
};

static const struct table_spec destination_table = {
	.sheet = &cable_use_sheet,
	.columns = "exit,destination,dlid:2,senders,sender:1",
	.sort = "-senders",
	.noun = "destinations",
	.empty = "No route crosses this cable.",
};

static const struct table_spec pair_table = {
	.sheet = &cable_path_sheet,
	.columns = "source,destination,dlid:2,exit:1",
	.noun = "pairs",
	.empty = "No route between two hosts crosses this cable.",
};

/* Each of these panes shows one of two tables, and a key changes to the other. */
struct twin_state {
	bool second;
};

static bool shows_second(const struct pane *pane)
{
	return ((const struct twin_state *)pane->state)->second;
}

static void show_switch_table(struct pane *pane, bool multicast)
{
	((struct twin_state *)pane->state)->second = multicast;
	table_show(pane->table, multicast ? &multicast_table : &unicast_table, pane->subject);
}

static void draw_switch(struct pane *pane, struct area area)
{
	struct pen pen = pen_next(&area);
	char name[CELL_SIZE];

	pen_printf(&pen, ROLE_LABEL, " %s table of ", shows_second(pane) ? "Multicast" : "Unicast");
	pen_text(&pen, ROLE_STRONG,
		 subject_name(ui_view(pane->ui)->fabric, pane->subject, name, sizeof(name)));
	table_draw(pane->table, area);
}

static bool act_on_switch(struct pane *pane, enum action action)
{
	if (action == ACTION_CYCLE)
		show_switch_table(pane, !shows_second(pane));
	else if (action == ACTION_UNICAST_TABLE || action == ACTION_MULTICAST_TABLE)
		show_switch_table(pane, action == ACTION_MULTICAST_TABLE);
	else
		return false;
	return true;
}

static void add_switch_hints(struct pane *pane, struct hints *hints)
{
	if (shows_second(pane)) {
		hints_add(hints, ACTION_UNICAST_TABLE, "unicast");
		return;
	}
	hints_add(hints, ACTION_MULTICAST_TABLE, "multicast");
	hints_add(hints, ACTION_OPEN, "destination");
}

static const struct pane_type switch_pane = {
	.title = "Forwarding",
	.help = "Where the switch sends each LID. A LID that is in use and leads nowhere says why.",
	.table = &unicast_table,
	.state_size = sizeof(struct twin_state),
	.draw = draw_switch,
	.act = act_on_switch,
	.hints = add_switch_hints,
};

static void draw_direction(const struct view *view, const struct cable_users *users, port_id out,
			   struct pen pen)
{
	struct cable_tally tally =
		users ? cable_users_tally(users, out) : (struct cable_tally){ 0 };
	char name[CELL_SIZE];

	pen_text(&pen, ROLE_LABEL, " Leaving ");
	pen_text(
		&pen, ROLE_STRONG,
		subject_name(view->fabric, subject_of_port(view->fabric, out), name, sizeof(name)));
	if (users)
		pen_printf(&pen, ROLE_PLAIN, ": %s%s host pair%s, %s LID%s",
			   users->partial ? "at least " : "", text_count(tally.paths).text,
			   tally.paths == 1 ? "" : "s", text_count(tally.lids).text,
			   tally.lids == 1 ? "" : "s");
}

static void draw_users(struct pane *pane, struct area area)
{
	const struct view *view = ui_view(pane->ui);
	port_id ends[] = { pane->subject.port, fabric_far_end(view->fabric, pane->subject.port) };
	struct area top = area_take_top(&area, 2);

	table_draw(pane->table, area);

	const struct sheet *sheet = table_sheet(pane->table);

	for (size_t i = 0; i < COUNT_OF(ends) && ends[i] != NO_PORT; i++)
		draw_direction(view, sheet ? sheet->result : NULL, ends[i], pen_next(&top));
}

static bool act_on_users(struct pane *pane, enum action action)
{
	struct twin_state *state = pane->state;

	if (action != ACTION_CYCLE && action != ACTION_CABLE_USERS)
		return false;
	state->second = !state->second;
	table_show(pane->table, state->second ? &pair_table : &destination_table, pane->subject);
	return true;
}

static void add_users_hints(struct pane *pane, struct hints *hints)
{
	hints_add(hints, ACTION_CABLE_USERS, shows_second(pane) ? "by destination" : "host pairs");
	hints_add(hints, ACTION_OPEN, "port");
}

static const struct pane_type users_pane = {
	.title = "Users",
	.help = "What the switches' tables send over this cable, and so what pulling it disturbs until the subnet manager reroutes. A pair is a host and one LID of another.",
	.table = &destination_table,
	.state_size = sizeof(struct twin_state),
	.draw = draw_users,
	.act = act_on_users,
	.hints = add_users_hints,
};

/* Above the rows; without rows, the table shows the verdict itself. */
static void draw_analysis(struct pane *pane, struct area area)
{
	struct pen pen = pen_next(&area);

	table_draw(pane->table, area);

	const struct sheet *sheet = table_sheet(pane->table);

	pen_printf(&pen, ROLE_STRONG, " %s", pane->type->title);
	if (sheet && sheet->rows.count)
		pen_printf(&pen, ROLE_PLAIN, "  %s", sheet->note);
}

static void draw_analysis_status(struct pane *pane, struct pen *pen)
{
	const struct sheet *sheet = table_sheet(pane->table);
	const struct view *view = ui_view(pane->ui);

	if (!sheet)
		pen_printf(pen, ROLE_LABEL, "%s cancels", ui_key(pane->ui, ACTION_BACK).text);
	else if (sheet->view->tables->edits != view->tables->edits)
		pen_printf(pen, ROLE_NOTICE, "The tables have changed since: %s runs it again",
			   ui_key(pane->ui, ACTION_REFRESH).text);
	else if (sheet->rows.count)
		pen_printf(pen, ROLE_LABEL, "%s %s", text_count(sheet->rows.count).text,
			   pane->type->table->noun);
}

static void add_analysis_hints(struct pane *pane, struct hints *hints)
{
	const struct sheet *sheet = table_sheet(pane->table);

	if (!sheet || !sheet->rows.count)
		return;
	hints_add(hints, ACTION_OPEN, "open");
	hints_add(hints, ACTION_CABLE_USERS, "users");
	hints_add(hints, ACTION_UNICAST_TABLE, "table");
}

#define ANALYSIS(name, summary, ...)                                                               \
	{                                                                                          \
		.title = (name), .help = (summary),                                                \
		.table = &(const struct table_spec){ __VA_ARGS__, .once = true },                  \
		.draw = draw_analysis, .status = draw_analysis_status, .hints = add_analysis_hints \
	}

/* clang-format off */
static const struct pane_type analyses[] = {
	ANALYSIS("Broken routes", "Where routes end too soon",
		 .sheet = &route_fault_sheet, .needs = UNICAST, .noun = "places", .sort = "-routes",
		 .columns = "name,port,problem,routes,lids:2,destination:1,guid:3"),
	ANALYSIS("Credit loops", "Cycles of links that can deadlock",
		 .sheet = &credit_loop_sheet, .needs = UNICAST, .noun = "links",
		 .columns = "loop,step,name,port,peer_name,peer_port,vl"),
	ANALYSIS("Balance", "How evenly each tier shares the paths",
		 .sheet = &tier_usage_sheet, .needs = UNICAST, .noun = "bundles",
		 .columns = "tier,way,ports,idle:2,least,mean,most,deviation:3,busiest:1"),
	ANALYSIS("Port usage", "The LIDs and paths on each switch port",
		 .sheet = &port_usage_sheet, .needs = UNICAST, .noun = "ports", .sort = "-paths_out",
		 .columns = "name,port,tier:3,way:2,peer_name,peer_port:4,lids,paths_out,paths_in:1"),
	ANALYSIS("Multicast trees", "Loops, strangers and missed members",
		 .sheet = &flood_fault_sheet, .needs = DATA_MULTICAST | DATA_GROUPS, .noun = "faults",
		 .columns = "mlid,name,port,problem,guid:1"),
	/* Last, because InfiniBand's menu leaves it out. */
	ANALYSIS("Port groups", "Adaptive routes that lead astray",
		 .sheet = &group_fault_sheet, .needs = UNICAST | DATA_PORT_GROUPS, .noun = "faults",
		 .columns = "name,problem,count,destination:1,guid:2"),
};
/* clang-format on */

static void analysis_chosen(struct ui *ui, void *context, size_t position, const char *label)
{
	(void)context, (void)label;
	ui_open(ui, &analyses[position], NO_SUBJECT);
}

static void ask_analysis(struct ui *ui)
{
	struct menu_item items[COUNT_OF(analyses)];
	size_t count = COUNT_OF(analyses) - (ui_view(ui)->fabric->dialect != DIALECT_OPA);

	for (size_t i = 0; i < count; i++)
		items[i] = (struct menu_item){ analyses[i].title, analyses[i].help, false };
	dialog_menu(ui, &(struct menu_spec){ .title = "Analyse every route",
					     .items = items,
					     .count = count,
					     .chosen = analysis_chosen });
}

/* On a host, its first cable is meant. */
static port_id meant_cable(const struct fabric *fabric, struct subject cursor)
{
	if (cursor.port != NO_PORT)
		return fabric_far_end(fabric, cursor.port) == NO_PORT ? NO_PORT : cursor.port;
	if (cursor.node == NO_NODE || fabric_node(fabric, cursor.node)->type == NODE_SWITCH)
		return NO_PORT;
	FOR_EACH_PORT_OF(fabric_node(fabric, cursor.node), id)
		if (fabric_far_end(fabric, id) != NO_PORT)
			return id;
	return NO_PORT;
}

/* On a host, the switch that it is cabled to. */
static node_id meant_switch(const struct fabric *fabric, struct subject cursor)
{
	port_id cable = meant_cable(fabric, cursor);
	node_id node = cursor.node;

	if (cable != NO_PORT && fabric_node_of(fabric, cable)->type != NODE_SWITCH)
		node = fabric_port(fabric, fabric_far_end(fabric, cable))->node;
	return node != NO_NODE && fabric_node(fabric, node)->type == NODE_SWITCH ? node : NO_NODE;
}

bool route_tables_act(struct ui *ui, enum action action, struct subject cursor)
{
	const struct fabric *fabric = ui_view(ui)->fabric;
	port_id cable = meant_cable(fabric, cursor);
	node_id node = meant_switch(fabric, cursor);
	bool asks_table = action == ACTION_UNICAST_TABLE || action == ACTION_MULTICAST_TABLE;

	if (action == ACTION_ANALYSES)
		ask_analysis(ui);
	else if (action == ACTION_CABLE_USERS && cable != NO_PORT)
		ui_open(ui, &users_pane, subject_of_port(fabric, cable));
	else if (asks_table && node != NO_NODE)
		show_switch_table(ui_open(ui, &switch_pane, subject_of_node(node)),
				  action == ACTION_MULTICAST_TABLE);
	else if (asks_table || action == ACTION_CABLE_USERS)
		ui_say(ui, TONE_NOTICE, "Move the cursor to a %s first.",
		       asks_table ? "switch" : "cable");
	else
		return false;
	return true;
}
