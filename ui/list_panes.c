/* Nodes and Links, which are each just a table. */
#include "comparison_panes.h"
#include "fabscope/analysis/browse.h"
#include "table.h"

static const struct table_spec nodes_table = {
	.sheet = &node_sheet,
	.name = "nodes",
	.columns =
		"name,type:1,lid:1,status,plan,change,ports:3,rate:4,peer_name:4,peer_port:4,out:2,in:3,load:1,errors:5,new_errors:5,age:6,guid:6,sm:8,device:7",
	.sort = "name",
	.noun = "nodes",
	.empty = "There are no nodes.",
	.searches_names = true,
};

static void add_node_hints(struct pane *pane, struct hints *hints)
{
	hints_add(hints, ACTION_OPEN, "open");
	hints_add(hints, ACTION_SEARCH, "search");
	hints_add_route(hints, pane->ui);
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
}

const struct pane_type nodes_pane = {
	.title = "Nodes",
	.help = "Every host, switch and router. A node that has gone stays in the list, marked.",
	.table = &nodes_table,
	.hints = add_node_hints,
};

#define LINK_ENDS "name,port,cage:5,peer_name,peer_port,"
#define LINK_FIGURES                                                                               \
	"label:3,status,plan,change,rate:1,quality:4,out:2,in:4,load:1,errors:5,new_errors:5,age:7,length:7,lid:8,peer_lid:8,remark:6,plan_advice:6,change_detail:6,guid:9,peer_guid:9"

static const struct table_spec links_table = {
	.sheet = &link_sheet,
	.name = "links",
	.columns = LINK_ENDS LINK_FIGURES,
	.sort = "name",
	.noun = "cables",
	.empty = "There are no cables.",
	.searches_names = true,
};

static const struct table_spec counted_links_table = {
	.sheet = &counted_link_sheet,
	.columns = LINK_ENDS "paths," LINK_FIGURES,
	.sort = "name",
	.noun = "cables",
	.empty = "There are no cables.",
	.needs = DATA_LIDS | DATA_LINEAR,
	.searches_names = true,
};

struct links_state {
	bool counted;
};

/* Going back cancels a count that has no result yet. */
static bool act_on_links(struct pane *pane, enum action action)
{
	struct links_state *state = pane->state;
	struct row row;
	bool has_cursor = table_cursor(pane->table, &row);

	if (action != ACTION_COUNT_PATHS &&
	    !(action == ACTION_BACK && state->counted && !table_sheet(pane->table)))
		return false;
	state->counted = !state->counted;
	table_show(pane->table, state->counted ? &counted_links_table : &links_table,
		   pane->subject);
	if (has_cursor)
		table_seek(pane->table, row.identity);
	return true;
}

static void add_link_hints(struct pane *pane, struct hints *hints)
{
	hints_add(hints, ACTION_OPEN, "open");
	hints_add(hints, ACTION_SEARCH, "search");
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
	hints_add_comparisons(hints, pane->ui);
	hints_add(hints, ACTION_CABLE_USERS, "users");
	hints_add(hints, ACTION_COUNT_PATHS,
		  ((struct links_state *)pane->state)->counted ? "no paths" : "paths");
}

const struct pane_type links_pane = {
	.title = "Links",
	.help = "Every cable, once, from its switch end. A cable that was pulled stays in the list with the far end that it had.",
	.table = &links_table,
	.state_size = sizeof(struct links_state),
	.act = act_on_links,
	.hints = add_link_hints,
};
