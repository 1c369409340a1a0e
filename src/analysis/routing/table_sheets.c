/* A switch's unicast and multicast tables. A row's id is its LID, or its index among MLIDs. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/port_groups.h"
#include "fabscope/analysis/route_sheets.h"
#include "fabscope/model/sa_records.h"

struct table_of {
	node_id node;
	const uint8_t **groups; /* by multicast entry: one of its members' records, or NULL */
	uint32_t *members;
};

static const struct table_of *table_of(const struct row *row)
{
	return row->result;
}

static void free_table_of(void *result)
{
	struct table_of *table = result;

	free((void *)table->groups);
	free(table->members);
	free(table);
}

static struct table_of *begin_table(struct sheet *sheet, const struct query *query,
				    enum table_kind kind)
{
	struct table_of *table = sheet->result = xcalloc(1, sizeof(*table));
	const struct view *view = query->view;
	bool whole = tables_get(view->tables, query->node, kind).data &&
		     (kind != TABLE_LINEAR ||
		      !tables_get(view->tables, query->node, TABLE_LINEAR_READ).data);

	table->node = query->node;
	if (query->wants)
		LIST_ADD(&query->wants->switches, query->node);
	if (!whole)
		text_copy(
			sheet->note, sizeof(sheet->note),
			view->status.live ? "Reading the table from the switch..."
			: kind == TABLE_LINEAR
				? "The file does not hold all of this table: dump_fts prints it"
				: "The file has no multicast table for this switch: dump_fts -M prints it");
	return table;
}

static int build_unicast(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct view *view = query->view;
	size_t size = tables_get(view->tables, query->node, TABLE_LINEAR).size, count;
	const port_id *ports = fabric_ports_by_lid(view->fabric, &count);

	(void)err;
	begin_table(sheet, query, TABLE_LINEAR);
	if (count) {
		const struct port *last = fabric_port(view->fabric, ports[count - 1]);

		size = MAX(size, MIN(last->lid + (1U << last->lmc), LINEAR_LID_LIMIT));
	}
	/* A LID that is in use and has no entry is the row that matters most. */
	for (uint32_t lid = 1; lid < size; lid++) {
		int exit = tables_exit(view->tables, query->node, lid);
		port_id owner = fabric_find_lid(view->fabric, lid);

		if (exit != EXIT_UNREAD && (exit != EXIT_NONE || owner != NO_PORT) &&
		    (!query->focus ||
		     (owner != NO_PORT && selection_has_port(query->focus, owner))))
			LIST_ADD(&sheet->rows, lid);
	}
	return 0;
}

static enum route_end step_of(const struct row *row, port_id *exit)
{
	return route_step(row->view->fabric, row->view->tables, table_of(row)->node, row->id, exit);
}

static void locate_entry(struct row *row)
{
	port_id owner = fabric_find_lid(row->view->fabric, row->id), exit;
	enum route_end end = step_of(row, &exit);

	if (owner == NO_PORT) {
		row->tone = TONE_QUIET;
		return;
	}
	row_about_port(row, owner);
	row->peer = NO_PORT;
	if (end != ROUTE_GOES_ON && end != ROUTE_ARRIVED)
		row->tone = TONE_BAD;
}

static struct value get_lid(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(row->id);
}

static struct value get_owner(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(row->node == NO_NODE ? "(not in use)"
					       : fabric_node_name(row->view->fabric, row->node));
}

static struct value get_exit(struct row *row, const struct field *field)
{
	int exit = tables_exit(row->view->tables, table_of(row)->node, row->id);

	(void)field;
	return exit == EXIT_NONE ? value_none() : value_uint(exit);
}

static struct value get_next(struct row *row, const struct field *field)
{
	const struct fabric *fabric = row->view->fabric;
	port_id exit;

	(void)field;
	switch (step_of(row, &exit)) {
	case ROUTE_GOES_ON:
		return value_printf(row, "%s",
				    fabric_port_name(fabric, fabric_port(fabric, exit)->peer).text);
	case ROUTE_ARRIVED:
	case ROUTE_WRONG_END:
		return value_text("this switch");
	case ROUTE_PORT_DOWN:
		return value_text("the port is down");
	case ROUTE_MUTE:
		return value_text("nothing answers there");
	default:
		return value_text("no entry");
	}
}

/* "1-4, 7", cut short if the cell is. */
static struct value mask_value(struct row *row, const struct port_mask *mask)
{
	size_t used = 0;

	row->scratch[0] = '\0';
	for (int first = port_mask_next(mask, 0), last; first >= 0 && used + 16 < CELL_SIZE;
	     first = port_mask_next(mask, last + 1)) {
		for (last = first; port_mask_next(mask, last + 1) == last + 1;)
			last++;
		used += snprintf(row->scratch + used, CELL_SIZE - used, "%s%d", used ? ", " : "",
				 first);
		if (last > first)
			used += snprintf(row->scratch + used, CELL_SIZE - used, "-%d", last);
	}
	return value_text(row->scratch);
}

static struct value get_group(struct row *row, const struct field *field)
{
	const struct port_mask *group = port_group_for(row->view, table_of(row)->node, row->id);

	(void)field;
	return group ? mask_value(row, group) : value_none();
}

static bool has_groups(const struct query *query, const struct field *field)
{
	(void)field;
	return query->node != NO_NODE && port_groups_count(query->view, query->node);
}

/* clang-format off */
static const struct field
field_entry_lid = { "dlid", "LID", "The address that packets are sent to",
	SHOW_NUMBER, 6, 0, get_lid, NULL },
field_owner = { "destination", "Destination", "The node that has this LID",
	SHOW_TEXT, 22, 0, get_owner, NULL },
field_exit = { "exit", "Exit", "The port by which the switch sends them on",
	SHOW_NUMBER, 4, 0, get_exit, NULL },
field_next = { "next", "Leads to", "What is at the far end of that port",
	SHOW_TEXT, 26, 0, get_next, NULL },
field_group = { "group", "Or by", "The ports that adaptive routing may choose instead",
	SHOW_TEXT, 12, 0, get_group, has_groups };
/* clang-format on */

const struct sheet_type unicast_sheet = {
	.name = "unicast",
	.fields = (const struct field *const[]){ &field_entry_lid, &field_owner, &field_exit,
						 &field_next, &field_group, NULL },
	.build = build_unicast,
	.locate = locate_entry,
	.free_result = free_table_of,
};

static int build_multicast(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct table_of *table = begin_table(sheet, query, TABLE_MULTICAST);
	struct bytes records = fabric_record(fabric, FABRIC_GROUP_MEMBERS);
	const struct port_mask *mask;
	uint32_t count = 0;

	(void)err;
	for (; (mask = tables_multicast(query->view->tables, query->node, count)); count++)
		if (port_mask_next(mask, 0) >= 0)
			LIST_ADD(&sheet->rows, count);
	table->groups = (const uint8_t **)xcalloc(count, sizeof(*table->groups));
	table->members = xcalloc(count, sizeof(*table->members));
	for (size_t at = 0; at < records.size; at += MCMEMBER_SIZE) {
		const uint8_t *record = (const uint8_t *)records.data + at;
		uint32_t entry = mcmember_mlid(record, fabric->dialect) -
				 multicast_first_lid(fabric->dialect);

		if (entry >= count)
			continue;
		table->groups[entry] = record;
		table->members[entry] += bits_get(record, MCMEMBER_PORT_GUID) != 0;
	}
	if (query->wants)
		query->wants->data |= DATA_GROUPS;
	return 0;
}

static void locate_group(struct row *row)
{
	row->node = table_of(row)->node;
}

static struct value get_mlid(struct row *row, const struct field *field)
{
	struct value value = value_printf(
		row, "0x%04x", multicast_first_lid(row->view->fabric->dialect) + row->id);

	(void)field;
	value.uint = row->id;
	return value;
}

static struct value get_ports(struct row *row, const struct field *field)
{
	(void)field;
	return mask_value(row, tables_multicast(row->view->tables, row->node, row->id));
}

static struct value get_mgid(struct row *row, const struct field *field)
{
	const uint8_t *record = table_of(row)->groups[row->id];

	(void)field;
	return value_text(record ? inet_ntop(AF_INET6, record + bits_byte(MCMEMBER_MGID),
					     row->scratch, sizeof(row->scratch))
				 : NULL);
}

static struct value get_members(struct row *row, const struct field *field)
{
	uint32_t members = table_of(row)->members[row->id];

	(void)field;
	return members ? value_uint(members) : value_none();
}

/* clang-format off */
static const struct field
field_mlid = { "mlid", "MLID", "The group's address", SHOW_TEXT, 10, 0, get_mlid, NULL },
field_ports = { "ports", "Exits", "A packet leaves by all of these but the one that it came in by",
	SHOW_TEXT, 24, 0, get_ports, NULL },
field_mgid = { "mgid", "Group", "The group's MGID, if the subnet manager tells it",
	SHOW_TEXT, 28, 0, get_mgid, NULL },
field_members = { "members", "Members", "In the whole fabric",
	SHOW_COUNT, 7, 0, get_members, NULL };
/* clang-format on */

const struct sheet_type multicast_sheet = {
	.name = "multicast",
	.fields = (const struct field *const[]){ &field_mlid, &field_ports, &field_mgid,
						 &field_members, NULL },
	.build = build_multicast,
	.locate = locate_group,
	.free_result = free_table_of,
};
