/* The LIDs and the paths that each cable and each switch port carries. Ids are ports. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/route_sheets.h"
#include "fabscope/analysis/route_usage.h"

struct loads {
	struct path_usage *paths;
	uint32_t *tiers; /* by node */
	uint32_t *lids;	 /* by port */
};

static void free_loads(void *result)
{
	struct loads *loads = result;

	path_usage_free(loads->paths);
	free(loads->tiers);
	free(loads->lids);
	free(loads);
}

static struct loads *count_paths(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct loads *loads = sheet->result = xcalloc(1, sizeof(*loads));

	loads->paths = path_usage_count(query, err);
	if (!loads->paths)
		return NULL;
	if (loads->paths->incomplete)
		snprintf(sheet->note, sizeof(sheet->note), "%s of %s paths do not arrive",
			 text_count(loads->paths->incomplete).text,
			 text_count(loads->paths->total).text);
	return loads;
}

static int build_cables(struct sheet *sheet, const struct query *query, struct error *err)
{
	return count_paths(sheet, query, err) ? cable_sheet_build(sheet, query, err) : -1;
}

static void add_switch(struct sheet *sheet, const struct query *query, node_id node)
{
	const struct fabric *fabric = query->view->fabric;
	struct loads *loads = sheet->result;
	struct lid_usage usage[EXIT_NONE];

	lid_usage_count(query->view, node, usage);
	FOR_EACH_PORT_OF(fabric_node(fabric, node), id) {
		const struct port *port = fabric_port(fabric, id);

		loads->lids[id] = usage[port->number].total;
		if (port->peer != NO_PORT && selection_has_link(query->focus, id, port->peer))
			LIST_ADD(&sheet->rows, id);
	}
}

static int build_ports(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct loads *loads = count_paths(sheet, query, err);

	if (!loads)
		return -1;
	loads->tiers = path_usage_tiers(fabric);
	loads->lids = xcalloc(fabric->port_count, sizeof(*loads->lids));
	FOR_EACH_NODE(fabric, id) {
		if (!progress_step(query->progress, id, fabric->node_count))
			return error_cancelled(err);
		if (fabric_node(fabric, id)->type == NODE_SWITCH && !fabric_node(fabric, id)->gone)
			add_switch(sheet, query, id);
	}
	inventory_sort_ports(sheet);
	return 0;
}

enum { BOTH_WAYS = -1 };

static struct value get_paths(struct row *row, const struct field *field)
{
	const struct loads *loads = row->result;
	uint64_t paths = 0;

	for (int way = PATHS_IN; way <= PATHS_OUT; way++)
		if (field->argument == way || field->argument == BOTH_WAYS)
			paths += path_usage_at(loads->paths, row->port, way, PATHS_ALL);
	return value_toned(value_uint(paths), paths ? TONE_PLAIN : TONE_QUIET);
}

static struct value get_lids(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(((const struct loads *)row->result)->lids[row->port]);
}

static struct value get_tier(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(((const struct loads *)row->result)->tiers[row->node]);
}

static struct value get_way(struct row *row, const struct field *field)
{
	const uint32_t *tiers = ((const struct loads *)row->result)->tiers;
	uint32_t far = tiers[fabric_port(row->view->fabric, row->peer)->node];

	(void)field;
	if (!far)
		return value_text("host");
	if (far == tiers[row->node])
		return value_text("across");
	return value_text(far > tiers[row->node] ? "up" : "down");
}

/* clang-format off */
static const struct field
field_paths = { "paths", "Paths", "Host-to-host paths over the cable, both ways together",
	SHOW_COUNT, 8, BOTH_WAYS, get_paths, NULL },
field_paths_out = { "paths_out", "Paths out", "Host-to-host paths that leave by this port",
	SHOW_COUNT, 9, PATHS_OUT, get_paths, NULL },
field_paths_in = { "paths_in", "Paths in", "Host-to-host paths that arrive at this port",
	SHOW_COUNT, 9, PATHS_IN, get_paths, NULL },
field_lids = { "lids", "LIDs", "LIDs that the switch sends out of this port",
	SHOW_COUNT, 6, 0, get_lids, NULL },
field_tier = { "tier", "Tier", "Links from the switch to the nearest host",
	SHOW_NUMBER, 4, 0, get_tier, NULL },
field_way = { "way", "Way", "Whether the port leads up the tree, down it, or to a host",
	SHOW_TEXT, 6, 0, get_way, NULL };
/* clang-format on */

const struct sheet_type path_count_sheet = {
	.name = "cables",
	.fields = (const struct field *const[]){ &field_guid, &field_name, &field_port,
						 &field_peer_guid, &field_peer_name,
						 &field_peer_port, &field_state, &field_rate,
						 &field_cage, &field_cable_label,
						 &field_cable_length, &field_paths,
						 &field_paths_out, &field_paths_in, NULL },
	.build = build_cables,
	.locate = row_locate_port,
	.free_result = free_loads,
};

const struct sheet_type port_usage_sheet = {
	.name = "usage",
	.fields = (const struct field *const[]){ &field_guid, &field_name, &field_port, &field_tier,
						 &field_way, &field_peer_name, &field_peer_port,
						 &field_lids, &field_paths_out, &field_paths_in,
						 NULL },
	.build = build_ports,
	.locate = row_locate_port,
	.free_result = free_loads,
};
