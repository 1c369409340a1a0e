/* The semicolon files of opagentopology, opaxlattopology and opaextractsellinks. */
#include <strings.h>

#include "../scan.h"
#include "fabscope/model/nominal_rate.h"
#include "readers.h"

/*
 * A letter a cell. Of the link: Rate, Mtu, Internal, Details, cable Length, laBel and Comment.
 * Of an end: node guid, number, name (d), port guid, type, details (x). A space starts the next.
 */
static const char links_layout[] = "RMIDLBC gndptx gndptx";
static const char summary_layout[] = "RMDILBC ntd ntd";
static const char chassis_layout[] = "RMILBC ntd ntd";
static const char selection_layout[] = " gntd gntd";
static const char manager_layout[] = " gndptx";
static const char node_layout[] = " gdx";

static bool is_type(const struct csv_row *row, int column)
{
	return plan_type_of_word(csv_cell(row, column));
}

static bool is_guid(const char *text)
{
	uint64_t guid;

	return !strncasecmp(text, "0x", 2) && text_to_uint(text, UINT64_MAX, &guid);
}

static const char *layout_of(const struct csv_row *row)
{
	const char *first = csv_cell(row, 0);

	if (is_guid(first) && row->count > 1) {
		if (is_guid(csv_cell(row, 4)))
			return selection_layout;
		if (is_type(row, 4))
			return csv_filled(row) <= 6 ? manager_layout : NULL;
		return csv_filled(row) <= 3 ? node_layout : NULL;
	}
	if (*first ? !nominal_rate_parse(first)
		   : !is_digit(*csv_cell(row, 1)) && !is_digit(*csv_cell(row, 2)) &&
			     !is_guid(csv_cell(row, 7)))
		return NULL;
	if (is_type(row, 7) || is_type(row, 10))
		return chassis_layout;
	if (is_type(row, 8) || (is_type(row, 11) && csv_filled(row) <= 13))
		return summary_layout;
	return row->count >= 16 && (is_guid(csv_cell(row, 7)) || is_digit(*csv_cell(row, 8))) &&
			       csv_filled(row) > 13
		       ? links_layout
		       : NULL;
}

bool plan_is_tool_row(const struct csv_row *row)
{
	return layout_of(row);
}

static int read_link_cell(char kind, const char *text, struct plan *plan, struct plan_link *link,
			  struct error *err)
{
	switch (kind) {
	case 'R':
		return plan_parse_rate(text, link, err);
	case 'M':
		return plan_parse_mtu(text, link, err);
	case 'I':
		return plan_parse_flag(text, &link->internal, err);
	case 'D':
		link->details = plan_text(plan, text);
		return 0;
	case 'L':
		link->cable_length = plan_text(plan, text);
		return 0;
	case 'B':
		link->cable_label = plan_text(plan, text);
		return 0;
	default:
		link->cable_details = plan_text(plan, text);
		return 0;
	}
}

static int read_end_cell(char kind, const char *text, struct plan *plan, struct plan_port *end,
			 struct error *err)
{
	switch (kind) {
	case 'g':
		return plan_parse_guid(text, &end->node_guid, err);
	case 'p':
		return plan_parse_guid(text, &end->port_guid, err);
	case 'n':
		return plan_parse_number(text, end, err);
	case 't':
		return plan_parse_type(text, &end->type, err);
	case 'd':
		end->name = plan_text(plan, text);
		return 0;
	default:
		end->details = plan_text(plan, text);
		return 0;
	}
}

static int read_cells(const char *layout, const struct csv_row *row, struct plan *plan,
		      struct plan_link *link, struct error *err)
{
	int column = 0;

	for (; *layout; layout++) {
		if (*layout == ' ')
			link->end_count++;
		else if (link->end_count ? read_end_cell(*layout, csv_cell(row, column++), plan,
							 &link->ends[link->end_count - 1], err)
					 : read_link_cell(*layout, csv_cell(row, column++), plan,
							  link, err))
			return -1;
	}
	if (csv_filled(row) > (size_t)column)
		return error_set(err, "the row has %zu cells, but one of its kind has %d",
				 csv_filled(row), column);
	for (unsigned end = 0; end < link->end_count; end++)
		if (!link->ends[end].node_guid && !link->ends[end].port_guid &&
		    !link->ends[end].name)
			return error_set(err, "an end of the cable has neither a GUID nor a name");
	return 0;
}

int plan_read_tool_row(const struct csv_row *row, uint32_t line, struct plan *plan,
		       struct error *err)
{
	const char *layout = layout_of(row);
	struct plan_link link = { .line = line };
	const struct plan_port *end = &link.ends[0];

	/* A prompt or a heading. */
	if (!layout && row->count == 1 && !is_digit(*row->items[0]))
		return 0;
	if (!layout)
		return error_set(
			err,
			"expected a cable in 8, 12, 13 or 19 cells, a node in 3, or a subnet manager in 6");
	if (plan_check_room(plan, err) || read_cells(layout, row, plan, &link, err))
		return -1;
	if (layout == node_layout)
		LIST_ADD(&plan->nodes,
			 (struct plan_node){ end->node_guid, end->name, end->details, 0, line });
	else if (layout == manager_layout)
		LIST_ADD(&plan->managers, *end);
	else
		LIST_ADD(&plan->links, link);
	return 0;
}

static uint64_t key_of_name(const char *name)
{
	return name ? index_hash(name, strlen(name)) : 0;
}

/* The rows of adapters and of switches look alike. The cables tell, or else the file's name. */
void plan_settle_node_types(struct plan *plan)
{
	const char *slash = strrchr(plan->file, '/');
	uint8_t of_file = strcasestr(slash ? slash : plan->file, "sw") ? NODE_SWITCH : NODE_ADAPTER;
	struct index types = { 0 };

	for (size_t i = 0; i < plan->links.count * 2 && plan->nodes.count; i++) {
		const struct plan_port *end = &plan->links.items[i / 2].ends[i % 2];

		if (end->type && end->node_guid)
			index_put(&types, end->node_guid, end->type);
		if (end->type && end->name)
			index_put(&types, key_of_name(end->name), end->type);
	}
	for (size_t i = 0; i < plan->nodes.count; i++) {
		struct plan_node *node = &plan->nodes.items[i];
		uint32_t type = index_get(&types, node->guid);

		if (type == INDEX_NONE)
			type = index_get(&types, key_of_name(node->name));
		node->type = type == INDEX_NONE ? of_file : (uint8_t)type;
	}
	index_free(&types);
}
