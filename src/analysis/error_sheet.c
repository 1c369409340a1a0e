#include <stdlib.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/trouble.h"

struct troubled_cable {
	port_id port;
	struct troubles troubles;
};

static const struct trouble *worst_of(const struct troubled_cable *cable)
{
	const struct troubles *troubles = &cable->troubles;

	return troubles->damage.kind != TROUBLE_NONE ? &troubles->damage : &troubles->congestion;
}

static const struct troubled_cable *cable_of(const struct row *row)
{
	return (const struct troubled_cable *)row->result + row->id;
}

static int compare_cables(const void *left, const void *right, void *context)
{
	const struct troubled_cable *a = left, *b = right;
	const struct trouble *first = worst_of(a), *second = worst_of(b);

	if (first->kind != second->kind)
		return COMPARE(first->kind, second->kind);
	if (first->growing != second->growing)
		return COMPARE(second->growing, first->growing);
	if (first->amount != second->amount)
		return COMPARE(second->amount, first->amount);
	return fabric_port_precedes(context, a->port, b->port) ? -1 : 1;
}

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	LIST(struct troubled_cable) cables = { 0 };

	(void)err;
	FOR_EACH_PORT(fabric, port) {
		if (!cable_starts_at(fabric, port) ||
		    !selection_has_link(query->focus, port, fabric_far_end(fabric, port)))
			continue;

		struct troubled_cable cable = { port, cable_troubles(query->view, query->thresholds,
								     port) };

		if (worst_of(&cable)->kind < TROUBLE_TRAFFIC_SATURATED)
			LIST_ADD(&cables, cable);
	}
	sort_items(cables.items, cables.count, sizeof(*cables.items), compare_cables,
		   (void *)fabric);
	for (uint32_t i = 0; i < cables.count; i++)
		LIST_ADD(&sheet->rows, i);
	sheet->result = cables.items;
	return 0;
}

static void locate(struct row *row)
{
	const struct fabric *fabric = row->view->fabric;
	port_id start = cable_of(row)->port, counting = worst_of(cable_of(row))->port;

	/* Between two switches, the end that shows the trouble comes first, as in the findings. */
	row_about_port(row,
		       fabric_node_of(fabric, counting)->type == NODE_SWITCH ? counting : start);
	row->identity = start;
}

static struct value get_status(struct row *row, const struct field *field)
{
	const struct trouble_info *info = &trouble_infos[worst_of(cable_of(row))->kind];

	(void)field;
	return (struct value){
		.kind = VALUE_TEXT, .text = info->label, .tone = info->tone, .uint = row->id
	};
}

enum { WORST, CONGESTION };

static struct value get_trouble(struct row *row, const struct field *field)
{
	const struct troubled_cable *cable = cable_of(row);
	const struct trouble *trouble =
		field->argument == WORST ? worst_of(cable) : &cable->troubles.congestion;

	if (trouble->kind >= TROUBLE_TRAFFIC_SATURATED ||
	    (field->argument == CONGESTION && trouble == worst_of(cable)))
		return value_none();
	trouble_describe(row->view, *trouble, row->scratch, sizeof(row->scratch));
	return (struct value){ .kind = VALUE_TEXT, .text = row->scratch, .uint = trouble->amount };
}

static struct value get_end(struct row *row, const struct field *field)
{
	const struct trouble *trouble = worst_of(cable_of(row));

	(void)field;
	if (trouble->kind == TROUBLE_PULLED)
		return value_none();
	return value_text(trouble->port == row->port ? "near" : "far");
}

static struct value get_advice(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(trouble_infos[worst_of(cable_of(row))->kind].advice);
}

/* clang-format off */
static const struct field
field_status = { "status", "Status", "The worst that the cable shows; the list is ranked by this",
	SHOW_TEXT, 10, 0, get_status, NULL },
field_trouble = { "trouble", "Worst sign", "The counter behind the status; + is since the baseline",
	SHOW_TEXT, 26, WORST, get_trouble, NULL },
field_end = { "end", "At", "Which end counts it", SHOW_TEXT, 4, 0, get_end, NULL },
field_congestion = { "congestion", "Also congested", "Waiting or discards on a cable that has damage too",
	SHOW_TEXT, 20, CONGESTION, get_trouble, NULL },
field_advice = { "advice", "What to try", "What to do next", SHOW_TEXT, 40, 0, get_advice, NULL };
/* clang-format on */

const struct sheet_type error_sheet = {
	.name = "errors",
	.fields = (const struct field *const[]){ &field_status, &field_guid, &field_port,
						 &field_name, &field_peer_guid, &field_peer_port,
						 &field_peer_name, &field_cable_label, &field_rate,
						 &field_trouble, &field_end, &field_new_errors,
						 &field_errors, &field_load, &field_congestion,
						 &field_advice, NULL },
	.build = build,
	.locate = locate,
	.free_result = free,
};
