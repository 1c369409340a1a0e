/* Nodes and Links, which are each just a table. */
#include "fabscope/analysis/browse.h"
#include "table.h"

static const struct table_spec nodes_table = {
	.sheet = &node_sheet,
	.name = "nodes",
	.columns =
		"name,type:1,lid:1,status,ports:3,rate:4,peer_name:4,peer_port:4,out:2,in:3,load:1,errors:5,new_errors:5,guid:6,sm:8,device:7",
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

static const struct table_spec links_table = {
	.sheet = &link_sheet,
	.name = "links",
	.columns =
		"name,port,cage:5,peer_name,peer_port,label:3,status,rate:1,quality:4,out:2,in:4,load:1,errors:5,new_errors:5,age:7,length:7,lid:8,peer_lid:8,remark:6,guid:9,peer_guid:9",
	.sort = "name",
	.noun = "cables",
	.empty = "There are no cables.",
	.searches_names = true,
};

static void add_link_hints(struct pane *pane, struct hints *hints)
{
	hints_add(hints, ACTION_OPEN, "open");
	hints_add(hints, ACTION_SEARCH, "search");
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
	hints_add(hints, ACTION_CABLE_USERS, "users");
}

const struct pane_type links_pane = {
	.title = "Links",
	.help = "Every cable, once, from its switch end. A cable that was pulled stays in the list with the far end that it had.",
	.table = &links_table,
	.hints = add_link_hints,
};
