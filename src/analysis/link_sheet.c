#include <stdlib.h>

#include "fabscope/analysis/browse.h"
#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/marks.h"
#include "fabscope/analysis/opa_fields.h"
#include "fabscope/analysis/route_usage.h"
#include "fabscope/base/clock.h"

struct browsed *browsed_new(const struct query *query)
{
	return xmemdup(&(struct browsed){ .assessor = assessor_new(query) },
		       sizeof(struct browsed));
}

void browsed_free(void *result)
{
	struct browsed *browsed = result;

	assessor_free(browsed->assessor);
	free(browsed->tiers);
	free(browsed->paths);
	free(browsed);
}

struct value value_of_condition(enum condition condition)
{
	return (struct value){ .kind = VALUE_TEXT,
			       .tone = condition_infos[condition].tone,
			       .uint = CONDITION_COUNT - condition,
			       .text = condition_infos[condition].word };
}

static const struct assessor *assessor_of(const struct row *row)
{
	return ((const struct browsed *)row->result)->assessor;
}

static struct value get_status(struct row *row, const struct field *field)
{
	(void)field;
	return value_of_condition(assess_cable(assessor_of(row), row->port));
}

static struct value get_remark(struct row *row, const struct field *field)
{
	const char *advice;

	(void)field;
	assess_explain(assessor_of(row), row->port, row->scratch, sizeof(row->scratch), &advice);
	return value_text(*row->scratch ? row->scratch : NULL);
}

static struct value get_age(struct row *row, const struct field *field)
{
	const struct reading *reading = counters_reading(row->view->counters, row->port);

	(void)field;
	if (!reading || !reading->at_ms || row->peer == NO_PORT)
		return value_none();

	int64_t age_ms = MAX(clock_ms() - reading->at_ms, 0);
	struct value value = age_ms < STALE_MS
				     ? value_text("now")
				     : value_printf(row, "%s", text_duration(age_ms).text);

	value.uint = age_ms < STALE_MS ? 0 : (uint64_t)age_ms / 1000;
	return value_toned(value, reading->unanswered ? TONE_WARNING : TONE_QUIET);
}

static struct value get_paths(struct row *row, const struct field *field)
{
	const struct path_usage *usage = ((const struct browsed *)row->result)->paths;
	uint64_t paths = path_usage_at(usage, row->port, PATHS_IN, PATHS_ALL) +
			 path_usage_at(usage, row->port, PATHS_OUT, PATHS_ALL);

	(void)field;
	return value_toned(value_uint(paths), paths ? TONE_PLAIN : TONE_QUIET);
}

/* clang-format off */
static const struct field
field_status = { "status", "Status", "The worst that the cable shows", SHOW_TEXT, 9, 0, get_status, NULL },
field_paths = { "paths", "Paths", "Host-to-host paths over the cable, both ways together",
	SHOW_COUNT, 8, 0, get_paths, NULL },
field_remark = { "remark", "Why", "What is behind the status", SHOW_TEXT, 24, 0, get_remark, NULL };
const struct field
field_age = { "age", "Read", "How long ago the counters were read", SHOW_TEXT, 6, 0, get_age, field_is_live };

/* Only counted_link_sheet has the first. */
static const struct field *const fields[] = {
	&field_paths,
	&field_guid, &field_port, &field_name, &field_lid, &field_cage,
	&field_peer_guid, &field_peer_port, &field_peer_name, &field_peer_lid,
	&field_status, &field_state, &field_width, &field_speed, &field_rate,
	&field_link_quality, &field_lanes_lost, &field_down_reason,
	&field_traffic_out, &field_traffic_in, &field_load, &field_errors, &field_new_errors, &field_age,
	&field_plan, &field_plan_advice, &field_change, &field_change_detail,
	&field_cable_label, &field_cable_length, &field_cable_details,
	&field_module_kind, &field_module_length, &field_module_vendor, &field_module_part,
	&field_module_serial, &field_module_temperature, &field_module_rx_power,
	&field_remark, NULL
};
/* clang-format on */

static int build_links(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	bool marked = query->plan || query->against;

	(void)err;
	sheet->result = browsed_new(query);
	FOR_EACH_PORT(fabric, port)
		if ((cable_starts_at(fabric, port) || (marked && port_lacks_cable(fabric, port))) &&
		    selection_has_link(query->focus, port, fabric_far_end(fabric, port)))
			LIST_ADD(&sheet->rows, port);
	return 0;
}

static int build_counted_links(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct path_usage *paths = path_usage_count(query, err);

	if (!paths)
		return -1;
	build_links(sheet, query, err);
	((struct browsed *)sheet->result)->paths = paths;
	return 0;
}

static int build_ports(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct node *node = fabric_node(query->view->fabric, query->node);

	(void)err;
	sheet->result = browsed_new(query);
	for (unsigned number = 1; number <= node->port_count; number++)
		LIST_ADD(&sheet->rows, node_port(node, number));
	return 0;
}

const struct sheet_type link_sheet = { "links", fields + 1, build_links, row_locate_port,
				       browsed_free };
const struct sheet_type counted_link_sheet = { "links", fields, build_counted_links,
					       row_locate_port, browsed_free };
const struct sheet_type port_sheet = { "ports", fields + 1, build_ports, row_locate_port,
				       browsed_free };
