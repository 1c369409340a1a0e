#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/marks.h"

bool cable_starts_at(const struct fabric *fabric, port_id port)
{
	port_id far = fabric_far_end(fabric, port);

	if (far == NO_PORT)
		return false;

	const struct node *here = fabric_node_of(fabric, port),
			  *there = fabric_node_of(fabric, far);

	if (here->gone && there->gone)
		return false;
	if ((here->type == NODE_SWITCH) != (there->type == NODE_SWITCH))
		return here->type == NODE_SWITCH;
	return fabric_port_precedes(fabric, port, far);
}

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;

	(void)err;
	FOR_EACH_PORT(fabric, port)
		if (cable_starts_at(fabric, port) &&
		    selection_has_link(query->focus, port, fabric_far_end(fabric, port)))
			LIST_ADD(&sheet->rows, port);
	inventory_sort_ports(sheet);
	return 0;
}

void inventory_sort_ports(struct sheet *sheet)
{
	sheet_sort(sheet, &field_guid, false);
	sheet_sort(sheet, &field_name, false);
}

const struct sheet_type cable_sheet = {
	.name = "cables",
	.fields = (const struct field *const[]){ &field_guid, &field_port, &field_name,
						 &field_peer_guid, &field_peer_port,
						 &field_peer_name, &field_state, &field_width,
						 &field_speed, &field_cage, &field_cable_label,
						 &field_cable_length, &field_cable_details,
						 &field_plan, &field_change, NULL },
	.build = build,
	.locate = row_locate_port,
};
