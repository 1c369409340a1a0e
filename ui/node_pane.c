/* One node: what it is, a switch's front panel, its ports, and the one under the cursor. */
#include <inttypes.h>

#include "fabscope/analysis/browse.h"
#include "fabscope/base/clock.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/opa.h"
#include "facts.h"
#include "front_panel.h"
#include "marks.h"
#include "port_details.h"
#include "scroll.h"
#include "table.h"

enum {
	DETAIL_PANEL = 1,
	DETAIL_PORTS,
	DETAIL_NODE_RECORDS,
	LEAST_FOR_SIDE = 170,
	SIDE_WIDTH = 80,
	LEAST_TABLE_HEIGHT = 4,
};

struct node_state {
	struct front_panel panel;
	struct scroll below;
	struct history port_history, node_history;
};

static const struct table_spec ports_table = {
	.sheet = &port_sheet,
	.name = "ports",
	.columns =
		"port,cage:4,status,plan,change,state:3,rate:1,peer_name,peer_port,peer_lid:6,label:3,quality:4,out:2,in:3,load:1,errors:5,new_errors:5,remark:7,peer_guid:8",
	.noun = "ports",
	.unfocused = true,
};

static const struct node *node_of(const struct pane *pane)
{
	return fabric_node(ui_view(pane->ui)->fabric, pane->subject.node);
}

static void open_node(struct pane *pane)
{
	const struct fabric *fabric = ui_view(pane->ui)->fabric;
	port_id start = pane->subject.port;

	FOR_EACH_PORT_OF(node_of(pane), port)
		if (start == NO_PORT && fabric_far_end(fabric, port) != NO_PORT)
			start = port;
	if (start != NO_PORT)
		table_seek(pane->table, start);
}

static void close_node(struct pane *pane)
{
	struct node_state *state = pane->state;

	history_free(&state->port_history);
	history_free(&state->node_history);
}

static void draw_title(const struct pane *pane, struct pen pen)
{
	const struct node *node = node_of(pane);
	const struct view *view = ui_view(pane->ui);
	char name[CELL_SIZE];

	pen_printf(&pen, ROLE_HEADING, " %s",
		   subject_name(view->fabric, subject_of_node(pane->subject.node), name,
				sizeof(name)));
	if (node->gone)
		pen_text(&pen, ROLE_BAD, "  gone: this is how it was last seen");
	else if (node->silent_since_ms && view->status.live)
		pen_printf(&pen, ROLE_WARNING, "  no reply for %s: this is old data",
			   text_duration(clock_ms() - node->silent_since_ms).text);
	pen_printf(&pen, ROLE_PLAIN, "  %s", node_type_name(node));
	FOR_EACH_PORT_OF(node, port) {
		if (!fabric_port(view->fabric, port)->lid)
			continue;
		pen_text(&pen, ROLE_LABEL, "  LID ");
		pen_printf(&pen, ROLE_PLAIN, "%u", fabric_port(view->fabric, port)->lid);
		break;
	}
	pen_text(&pen, ROLE_LABEL, "  GUID ");
	pen_printf(&pen, ROLE_PLAIN, "0x%016" PRIx64, node->guid);
	if (!text_starts_with(node_device_name(node).text, "0x") &&
	    pen_room(&pen) >= draw_width(node_device_name(node).text) + 2)
		pen_printf(&pen, ROLE_PLAIN, "  %s", node_device_name(node).text);
}

/* A switch's front panel if it fits in `height`; otherwise just the counts. */
static void draw_conditions(struct pane *pane, struct area *area, int height)
{
	struct node_state *state = pane->state;
	const struct node *node = node_of(pane);
	struct query query = ui_query(pane->ui);
	struct assessor *assessor = assessor_new(&query);
	enum condition conditions[PORT_NUMBER_LIMIT + 2];
	uint32_t counts[CONDITION_COUNT] = { 0 };
	port_id current = table_subject(pane->table).port;

	for (unsigned number = 1; number <= node->port_count; number++) {
		conditions[number] = assess_cable(assessor, node_port(node, number));
		counts[conditions[number]]++;
	}
	assessor_free(assessor);
	front_panel_draw(&state->panel, conditions, node->port_count,
			 current == NO_PORT ? 0 : fabric_port(query.view->fabric, current)->number,
			 area, height);
	if (!state->panel.ports.height) {
		struct pen pen = pen_next(area);

		pen_printf(&pen, ROLE_LABEL, " %u port%s  ", node->port_count,
			   node->port_count == 1 ? "" : "s");
		pen_tally(&pen, counts, CONDITION_FREE);
	}
}

static void draw_identity(const struct pane *pane, struct area *area)
{
	const struct fabric *fabric = ui_view(pane->ui)->fabric;
	const struct node *node = node_of(pane);
	const char *details = fabric_node_record(fabric, pane->subject.node, NODE_DETAILS).data;
	struct facts facts = facts_begin(area, 15, 22);
	size_t count;
	const struct manager *managers = fabric_managers(fabric, &count);

	draw_section(area, "Node");
	facts_add(&facts, "Description", "%s", node->description);
	if (node->system_guid)
		facts_add(&facts, "System GUID", "0x%016" PRIx64, node->system_guid);
	facts_add(&facts, "Device", "%s", node_device_name(node).text);
	if (node->vendor_id)
		facts_add(&facts, "Vendor", "0x%06x", node->vendor_id);
	if (node->revision)
		facts_add(&facts, "Revision", "0x%x", node->revision);
	if (node->partition_cap)
		facts_add(&facts, "Partitions", "up to %u", node->partition_cap);
	facts_add(&facts, "In the plan", "%s", details ? details : "");
	for (size_t i = 0; i < count; i++)
		if (managers[i].port != NO_PORT &&
		    fabric_port(fabric, managers[i].port)->node == pane->subject.node)
			facts_add(&facts, "Subnet manager", "%s, priority %u",
				  manager_state_name(managers[i].state), managers[i].priority);
	if (node->twin != NO_NODE)
		facts_add_toned(&facts, "Same GUID as", TONE_BAD,
				fabric_node_name(fabric, node->twin));
}

static void draw_below(struct pane *pane, struct area area, bool with_port)
{
	struct node_state *state = pane->state;
	struct scroll *scroll = &state->below;
	struct query query = ui_query(pane->ui);
	const struct fabric *fabric = query.view->fabric;
	port_id port = table_subject(pane->table).port;
	struct area page = scroll_open(scroll, area);
	bool is_switch = node_of(pane)->type == NODE_SWITCH;

	if (with_port && port != NO_PORT) {
		char name[CELL_SIZE];

		draw_section(&page, subject_name(fabric, subject_of_port(fabric, port), name,
						 sizeof(name)));
		draw_port_details(pane->ui, port, &state->port_history, &page);
	}
	if (query.detail >= DETAIL_PORTS && (is_switch || port == NO_PORT))
		history_draw(&state->node_history, pane->ui, subject_of_node(pane->subject.node),
			     &page);
	if (query.detail >= DETAIL_PORTS)
		draw_identity(pane, &page);
	if (is_switch && query.detail >= DETAIL_NODE_RECORDS) {
		draw_record(&page,
			    fabric->dialect == DIALECT_IB ? &ib_switch_info_layout
							  : &opa_switch_info_layout,
			    fabric_node_record(fabric, pane->subject.node, NODE_SWITCH_INFO));
	}
	if (is_switch && query.detail >= DETAIL_RECORDS) {
		draw_section(&page, "Port 0, the switch's own");
		draw_port_records(fabric, node_of(pane)->first_port, &page);
	}
	scroll_close(scroll, page);
}

static void draw_switch(struct pane *pane, struct area area)
{
	int detail = ui_detail(pane->ui), rows = node_of(pane)->port_count + 1;
	bool wide = area.width >= LEAST_FOR_SIDE;
	bool has_records = detail >= DETAIL_NODE_RECORDS;

	draw_conditions(pane, &area,
			detail < DETAIL_PANEL || (has_records && area.height < 30)
				? 0
				: area.height - LEAST_TABLE_HEIGHT);
	if (detail < DETAIL_PORTS) {
		table_draw(pane->table, area_take_top(&area, detail ? 2 : 0));
		draw_below(pane, area, detail);
	} else if (wide) {
		struct area side = area_take_right(&area, SIDE_WIDTH);

		table_draw(pane->table, area);
		draw_below(pane, side, true);
	} else {
		table_draw(pane->table,
			   area_take_top(&area, has_records ? MIN(rows, MAX(area.height / 3,
									    LEAST_TABLE_HEIGHT))
							    : rows));
		draw_below(pane, area, !has_records);
	}
}

static void draw(struct pane *pane, struct area area)
{
	const struct node *node = node_of(pane);

	table_keep(pane->table);
	draw_title(pane, pen_next(&area));
	if (node->type == NODE_SWITCH) {
		draw_switch(pane, area);
	} else if (!ui_detail(pane->ui)) {
		draw_conditions(pane, &area, 0);
	} else {
		table_draw(pane->table,
			   area_take_top(&area, MIN(node->port_count + 1, area.height / 2)));
		draw_below(pane, area, true);
	}
}

static bool seek_number(struct pane *pane, int number)
{
	port_id port = number > 0 ? node_port(node_of(pane), (unsigned)number) : NO_PORT;

	if (port != NO_PORT)
		table_seek(pane->table, port);
	return port != NO_PORT;
}

static bool act(struct pane *pane, enum action action)
{
	struct node_state *state = pane->state;
	port_id port = table_subject(pane->table).port;
	bool pages = action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN;

	if (state->panel.ports.height && port != NO_PORT &&
	    (action == ACTION_LEFT || action == ACTION_RIGHT)) {
		seek_number(pane, fabric_port(ui_view(pane->ui)->fabric, port)->number +
					  (action == ACTION_LEFT ? -2 : 2));
		return true;
	}
	return scroll_overflows(&state->below) && (pages || node_of(pane)->port_count == 1) &&
	       scroll_act(&state->below, action);
}

static bool click(struct pane *pane, int row, int column)
{
	struct node_state *state = pane->state;

	return seek_number(pane, (int)front_panel_port_at(&state->panel, row, column));
}

static struct subject cursor(struct pane *pane)
{
	struct subject subject = table_subject(pane->table);

	return subject.node == NO_NODE ? subject_of_node(pane->subject.node) : subject;
}

static void want(struct pane *pane, struct interest *interest)
{
	port_id current = table_subject(pane->table).port;

	if (current != NO_PORT)
		LIST_ADD(&interest->watched, current);
	LIST_ADD(&interest->opened, pane->subject.node);
	FOR_EACH_PORT_OF(node_of(pane), port)
		if (fabric_port(ui_view(pane->ui)->fabric, port)->number)
			LIST_ADD(&interest->visible, port);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	const struct node_state *state = pane->state;

	hints_add(hints, ACTION_OPEN, "port");
	hints_add_detail(hints, pane->ui, DETAIL_RECORDS);
	if (scroll_overflows(&state->below))
		hints_add(hints, ACTION_PAGE_DOWN, "more");
	if (ui_view(pane->ui)->status.live)
		hints_add(hints, ACTION_WATCH, "watch");
	hints_add_route(hints, pane->ui);
	if (node_of(pane)->type == NODE_SWITCH) {
		hints_add(hints, ACTION_UNICAST_TABLE, "routes");
		hints_add(hints, ACTION_MULTICAST_TABLE, "multicast");
	}
}

const struct pane_type node_pane = {
	.title = "Node",
	.help = "One node. Detail 0 counts its ports; 1 draws a switch's front panel; 2 lists the ports; 3 adds SwitchInfo and every counter; 4 every field of PortInfo. On the panel, E is errors now, e errors earlier, x down, ? silent, ! narrow or slow, c congested, i not active, and a dot a free port.",
	.table = &ports_table,
	.state_size = sizeof(struct node_state),
	.shows_detail = true,
	.open = open_node,
	.close = close_node,
	.draw = draw,
	.act = act,
	.click = click,
	.cursor = cursor,
	.want = want,
	.hints = add_hints,
	.export_text = ui_draw_as_text,
};
