/* The LIDs and the paths that each switch port, and each tier, carries. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/memo.h"
#include "fabscope/analysis/route_sheets.h"
#include "fabscope/analysis/route_usage.h"

enum way { WAY_HOST, WAY_DOWN, WAY_ACROSS, WAY_UP, WAY_COUNT };

/* The ports of one tier that lead one way. */
struct bundle {
	struct spread paths;
	uint32_t idle;
	port_id busiest;
};

struct loads {
	struct path_usage *paths;
	uint32_t *tiers;	/* by node */
	uint32_t *lids;		/* by port, for port_usage_sheet */
	struct bundle *bundles; /* by tier, then way, for tier_usage_sheet */
};

static void free_loads(void *result)
{
	struct loads *loads = result;

	free(loads->paths);
	free(loads->tiers);
	free(loads->lids);
	free(loads->bundles);
	free(loads);
}

static struct loads *count_paths(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct loads *loads = sheet->result = xcalloc(1, sizeof(*loads));
	const struct path_usage *paths = loads->paths = path_usage_count(query, err);

	if (!paths)
		return NULL;
	loads->tiers = path_usage_tiers(query->view->fabric);
	snprintf(sheet->note, sizeof(sheet->note), "%s paths between hosts%s%s%s",
		 text_count(paths->total).text, paths->incomplete ? ", of which " : "",
		 paths->incomplete ? text_count(paths->incomplete).text : "",
		 paths->incomplete ? " do not arrive" : "");
	return loads;
}

static bool is_listed(const struct query *query, port_id id)
{
	port_id peer = fabric_port(query->view->fabric, id)->peer;

	return peer != NO_PORT && fabric_node_of(query->view->fabric, id)->type == NODE_SWITCH &&
	       selection_has_link(query->focus, id, peer);
}

static uint32_t *count_lids(const struct query *query)
{
	const struct fabric *fabric = query->view->fabric;
	uint32_t *lids = memo_recall(query, MEMO_LID_USAGE);
	struct lid_usage usage[EXIT_NONE];
	struct lid_owners owners;

	if (lids)
		return lids;
	lids = xcalloc(fabric->port_count, sizeof(*lids));
	owners = lid_owners_of(fabric);
	FOR_EACH_NODE(fabric, node) {
		if (fabric_node(fabric, node)->type != NODE_SWITCH)
			continue;
		lid_usage_count(query->view, &owners, node, usage);
		FOR_EACH_PORT_OF(fabric_node(fabric, node), id)
			lids[id] = usage[fabric_port(fabric, id)->number].total;
	}
	free(owners.kinds);
	memo_keep(query, MEMO_LID_USAGE, lids, fabric->port_count * sizeof(*lids));
	return lids;
}

static int build_ports(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct loads *loads = count_paths(sheet, query, err);

	if (!loads)
		return -1;
	loads->lids = count_lids(query);
	FOR_EACH_PORT(query->view->fabric, id)
		if (is_listed(query, id))
			LIST_ADD(&sheet->rows, id);
	inventory_sort_ports(sheet);
	return 0;
}

static enum way way_of(const struct loads *loads, const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);
	uint32_t near = loads->tiers[port->node];
	node_id far = fabric_port(fabric, port->peer)->node;

	if (fabric_node(fabric, far)->type != NODE_SWITCH)
		return WAY_HOST;
	if (loads->tiers[far] == near)
		return WAY_ACROSS;
	return loads->tiers[far] > near ? WAY_UP : WAY_DOWN;
}

static int build_tiers(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct loads *loads = count_paths(sheet, query, err);
	uint32_t count = 0;

	if (!loads)
		return -1;
	FOR_EACH_NODE(fabric, id)
		count = MAX(count, (loads->tiers[id] + 1) * WAY_COUNT);
	loads->bundles = xcalloc(count, sizeof(*loads->bundles));
	FOR_EACH_PORT(fabric, id) {
		if (!is_listed(query, id))
			continue;

		uint64_t paths = path_usage_at(loads->paths, id, PATHS_OUT, PATHS_ALL);
		uint32_t tier = loads->tiers[fabric_port(fabric, id)->node];
		struct bundle *bundle =
			&loads->bundles[tier * WAY_COUNT + way_of(loads, fabric, id)];

		if (!bundle->paths.count || paths > bundle->paths.max)
			bundle->busiest = id;
		bundle->idle += !paths;
		spread_add(&bundle->paths, paths);
	}
	for (uint32_t i = 0; i < count; i++)
		if (loads->bundles[i].paths.count)
			LIST_ADD(&sheet->rows, i);
	return 0;
}

static const struct loads *loads_of(const struct row *row)
{
	return row->result;
}

static void locate_bundle(struct row *row)
{
	row_about_port(row, loads_of(row)->bundles[row->id].busiest);
}

static struct value get_paths(struct row *row, const struct field *field)
{
	uint64_t paths = path_usage_at(loads_of(row)->paths, row->port, field->argument, PATHS_ALL);

	return value_toned(value_uint(paths), paths ? TONE_PLAIN : TONE_QUIET);
}

static struct value get_lids(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(loads_of(row)->lids[row->port]);
}

static struct value get_tier(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(loads_of(row)->tiers[row->node]);
}

static struct value get_way(struct row *row, const struct field *field)
{
	static const char *const words[WAY_COUNT] = { "to hosts", "down", "across", "up" };

	(void)field;
	return value_text(words[way_of(loads_of(row), row->view->fabric, row->port)]);
}

enum { PORTS, IDLE, LEAST, MEAN, MOST, DEVIATION };

static struct value get_figure(struct row *row, const struct field *field)
{
	const struct bundle *bundle = &loads_of(row)->bundles[row->id];
	const struct spread *paths = &bundle->paths;
	const uint64_t figures[] = { paths->count, bundle->idle,
				     paths->min,   spread_mean(paths, paths->count),
				     paths->max,   spread_deviation(paths, paths->count) };

	return value_uint(figures[field->argument]);
}

static struct value get_busiest(struct row *row, const struct field *field)
{
	(void)field;
	return value_printf(row, "%s/%u", fabric_node_name(row->view->fabric, row->node),
			    fabric_port(row->view->fabric, row->port)->number);
}

/* clang-format off */
static const struct field
field_paths_out = { "paths_out", "Paths out", "Host-to-host paths that leave by this port",
	SHOW_COUNT, 9, PATHS_OUT, get_paths, NULL },
field_paths_in = { "paths_in", "Paths in", "Host-to-host paths that arrive at this port",
	SHOW_COUNT, 9, PATHS_IN, get_paths, NULL },
field_lids = { "lids", "LIDs", "LIDs that the switch sends out of this port",
	SHOW_COUNT, 6, 0, get_lids, NULL },
field_tier = { "tier", "Tier", "Links from the switch to the nearest host",
	SHOW_NUMBER, 4, 0, get_tier, NULL },
field_way = { "way", "Way", "Whether it leads up the tree, down it, or to hosts",
	SHOW_TEXT, 8, 0, get_way, NULL },
field_ports = { "ports", "Ports", "The tier's ports that lead this way",
	SHOW_COUNT, 6, PORTS, get_figure, NULL },
field_idle = { "idle", "Idle", "Those of them that no path leaves by",
	SHOW_COUNT, 5, IDLE, get_figure, NULL },
field_least = { "least", "Least", "The fewest paths that leave by one port",
	SHOW_COUNT, 7, LEAST, get_figure, NULL },
field_mean = { "mean", "Mean", "Paths a port", SHOW_COUNT, 7, MEAN, get_figure, NULL },
field_most = { "most", "Most", "The most paths that leave by one port",
	SHOW_COUNT, 7, MOST, get_figure, NULL },
field_deviation = { "deviation", "Spread", "The standard deviation: 0 is perfectly balanced",
	SHOW_COUNT, 7, DEVIATION, get_figure, NULL },
field_busiest = { "busiest", "Busiest", "A port with the most paths",
	SHOW_TEXT, 16, 0, get_busiest, NULL };

static const struct field *const port_fields[] = {
	&field_guid, &field_port, &field_name, &field_tier, &field_way, &field_peer_guid,
	&field_peer_port, &field_peer_name, &field_lids, &field_paths_out, &field_paths_in, NULL
};

static const struct field *const tier_fields[] = {
	&field_tier, &field_way, &field_ports, &field_idle, &field_least, &field_mean, &field_most,
	&field_deviation, &field_busiest, NULL
};
/* clang-format on */

const struct sheet_type port_usage_sheet = { "portpaths", port_fields, build_ports, row_locate_port,
					     free_loads };
const struct sheet_type tier_usage_sheet = { "tierpaths", tier_fields, build_tiers, locate_bundle,
					     free_loads };
