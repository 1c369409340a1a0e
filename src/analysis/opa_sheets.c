/* The cables' modules, and the fabric manager's log of why links went down. */
#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/opa_fields.h"
#include "fabscope/model/cable.h"
#include "fabscope/model/opa.h"

static bool is_in_focus(const struct query *query, port_id port)
{
	const struct fabric *fabric = query->view->fabric;

	return !fabric_node_of(fabric, port)->gone &&
	       selection_has_link(query->focus, port, fabric_far_end(fabric, port));
}

static int build_modules(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct cable cable;

	(void)err;
	FOR_EACH_PORT(query->view->fabric, port)
		if (is_in_focus(query, port) && cable_of_port(query->view->fabric, port, &cable))
			LIST_ADD(&sheet->rows, port);
	inventory_sort_ports(sheet);
	if (!sheet->rows.count)
		text_copy(sheet->note, sizeof(sheet->note), "No port tells of its module.");
	return 0;
}

const struct sheet_type module_sheet = {
	.name = "modules",
	.fields = (const struct field *const[]){ &field_guid, &field_port, &field_name,
						 &field_module_kind, &field_module_length,
						 &field_module_vendor, &field_module_part,
						 &field_module_revision, &field_module_serial,
						 &field_module_date, &field_module_temperature,
						 &field_module_rx_power, &field_module_tx_power,
						 NULL },
	.build = build_modules,
	.locate = row_locate_port,
};

/* A row's id is its port, times the length of a log, plus its place in that log. */
static struct opa_link_down down_of(const struct row *row)
{
	struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES] = { 0 };

	opa_down_log_read(fabric_port_record(row->view->fabric, row->port, PORT_DOWN_LOG), downs);
	return downs[row->id % OPA_DOWN_LOG_ENTRIES];
}

static void locate_down(struct row *row)
{
	row_about_port(row, row->id / OPA_DOWN_LOG_ENTRIES);
}

static struct value get_time(struct row *row, const struct field *field)
{
	int64_t at_ms = down_of(row).at_ms;
	struct value value = value_printf(row, "%s", text_date_time(at_ms).text);

	(void)field;
	value.uint = (uint64_t)at_ms;
	return value;
}

static struct value get_reason(struct row *row, const struct field *field)
{
	struct opa_link_down down = down_of(row);

	(void)field;
	return value_text(opa_down_describe(down.reason, down.neighbor_reason, row->scratch,
					    sizeof(row->scratch)));
}

static const struct field field_time = { "time",    "Time", "When the fabric manager noted it",
					 SHOW_TEXT, 19,	    0,
					 get_time,  NULL };
static const struct field field_reason = { "reason",   "Reason", "What each end gave as the cause",
					   SHOW_TEXT,  30,	 0,
					   get_reason, NULL };

static int build_down_log(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES];

	(void)err;
	FOR_EACH_PORT(fabric, port) {
		size_t count =
			opa_down_log_read(fabric_port_record(fabric, port, PORT_DOWN_LOG), downs);

		for (uint32_t i = 0; i < count && is_in_focus(query, port); i++)
			LIST_ADD(&sheet->rows, port * OPA_DOWN_LOG_ENTRIES + i);
	}
	inventory_sort_ports(sheet);
	sheet_sort(sheet, &field_time, true);
	if (!sheet->rows.count)
		text_copy(sheet->note, sizeof(sheet->note),
			  fabric->dialect == DIALECT_OPA
				  ? "The fabric manager has logged no link going down."
				  : "Only Omni-Path's fabric manager keeps this log.");
	return 0;
}

const struct sheet_type down_log_sheet = {
	.name = "downs",
	.fields = (const struct field *const[]){ &field_time, &field_guid, &field_port, &field_name,
						 &field_peer_guid, &field_peer_port,
						 &field_peer_name, &field_reason, NULL },
	.build = build_down_log,
	.locate = locate_down,
};
