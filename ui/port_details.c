#include "port_details.h"

#include <string.h>

#include "cable_view.h"
#include "comparison_panes.h"
#include "fabscope/analysis/browse.h"
#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/marks.h"
#include "fabscope/analysis/opa_fields.h"
#include "fabscope/base/clock.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/opa.h"
#include "facts.h"
#include "marks.h"

static void draw_verdict(const struct query *query, port_id id, struct area *area)
{
	struct assessor *assessor = assessor_new(query);
	enum condition condition = assess_cable(assessor, id);
	const struct reading *reading = counters_reading(query->view->counters, id);
	const struct node *node = fabric_node_of(query->view->fabric, id);
	struct pen pen = pen_next(area);
	const char *advice, *word = condition_infos[condition].word;
	char text[CELL_SIZE];

	pen_take(&pen, 1);
	pen_mark(&pen, condition);
	pen_printf(&pen, tone_role(condition_infos[condition].tone), " %s", word);
	assess_explain(assessor, id, text, sizeof(text), &advice);
	pen_printf(&pen, ROLE_PLAIN, "%s%s", text_starts_with(text, word) ? "" : "  ",
		   text + (text_starts_with(text, word) ? strlen(word) : 0));
	pen_take(&pen, *text ? 2 : 0);
	assessor_free(assessor);
	if (query->view->status.live && node->silent_since_ms)
		pen_printf(&pen, ROLE_WARNING, "no reply for %s: this is old data",
			   text_duration(clock_ms() - node->silent_since_ms).text);
	else if (query->view->status.live && reading && reading->at_ms &&
		 clock_ms() - reading->at_ms >= STALE_MS)
		pen_printf(&pen, ROLE_NOTICE, "counters read %s ago",
			   text_duration(clock_ms() - reading->at_ms).text);
	if (*advice) {
		pen = pen_next(area);
		pen_printf(&pen, ROLE_NOTICE, " %s", advice);
	}
}

static struct value describe_rates(struct row *row, struct rate_set set)
{
	row->scratch[0] = '\0';
	for (unsigned lanes = 1; lanes < 16; lanes++)
		if (set.widths >> lanes & 1)
			text_append(row->scratch, CELL_SIZE, " ", "%ux", lanes);
	if (set.speeds)
		text_append(row->scratch, CELL_SIZE, " ", "%s%s",
			    set.speeds & (set.speeds - 1) ? "up to " : "",
			    rate_speed_text(rate_best_common(set, set)).text);
	return value_text(*row->scratch ? text_trim(row->scratch) : NULL);
}

enum { PORT_GUID, LIDS, ENABLED, SUPPORTED, MTU, CHANGED };

static struct value get_setting(struct row *row, const struct field *field)
{
	const struct fabric *fabric = row->view->fabric;
	const struct port *port = fabric_port(fabric, row->port);
	const struct port *end = fabric_port(fabric, fabric_end_port(fabric, row->port));
	const void *info = fabric_port_record(fabric, row->port, PORT_INFO).data;
	unsigned mtu = 0;

	switch (field->argument) {
	case PORT_GUID:
		return port->guid ? value_uint(port->guid) : value_none();
	case LIDS:
		if (end->lid && end->lmc)
			return value_printf(row, "%u to %u (LMC %u)", end->lid,
					    end->lid + (1U << end->lmc) - 1, end->lmc);
		return end->lid ? value_printf(row, "%u (0x%04x)", end->lid, end->lid)
				: value_none();
	case MTU:
		if (info)
			mtu = fabric->dialect == DIALECT_IB
				      ? ib_mtu_bytes(bits_get(info, IB_PORT_NEIGHBOR_MTU))
				      : opa_mtu_bytes(bits_get(info, opa_port_vl_mtu(0)));
		return mtu ? value_uint(mtu) : value_none();
	case CHANGED:
		return port->changed_ms && row->view->status.live
			       ? value_printf(row, "%s ago",
					      text_duration(clock_ms() - port->changed_ms).text)
			       : value_none();
	default:
		return describe_rates(row,
				      field->argument == ENABLED ? port->enabled : port->supported);
	}
}

/* clang-format off */
static const struct field *const settings[] = {
	&(struct field){ .title = "LID", .argument = LIDS, .get = get_setting },
	&(struct field){ .title = "Port GUID", .show = SHOW_GUID, .argument = PORT_GUID, .get = get_setting },
	&field_guid, &field_cage,
	&(struct field){ .title = "Enabled", .argument = ENABLED, .get = get_setting },
	&(struct field){ .title = "Supported", .argument = SUPPORTED, .get = get_setting },
	&(struct field){ .title = "MTU", .show = SHOW_NUMBER, .argument = MTU, .get = get_setting },
	&(struct field){ .title = "Last change", .argument = CHANGED, .get = get_setting },
	&field_lanes_in_use, &field_inactive_reason, &field_down_reason, NULL
};

static const struct field *const module[] = {
	&field_module_kind, &field_module_length, &field_module_vendor, &field_module_part,
	&field_module_revision, &field_module_serial, &field_module_date, &field_module_temperature,
	&field_module_rx_power, &field_module_tx_power, NULL
};
/* clang-format on */

/* A line for each field that either end has a value for. */
static void draw_both_ends(const struct query *query, const port_id ends[2], const char *title,
			   const struct field *const *fields, struct area *area)
{
	for (; *fields; fields++) {
		const struct field *field = *fields;
		struct row rows[2] = { { .view = query->view }, { .view = query->view } };
		struct value values[2] = { 0 };
		char text[CELL_SIZE];

		for (size_t end = 0; end < 2 && ends[end] != NO_PORT; end++) {
			row_about_port(&rows[end], ends[end]);
			values[end] = field_value(field, &rows[end]);
		}
		if ((!values[0].kind && !values[1].kind) ||
		    (field->applies && !field->applies(query, field)))
			continue;
		if (title)
			draw_section(area, title);
		title = NULL;

		struct pen cells[2];

		cable_line(area, field->title, cells);
		for (size_t end = 0; end < 2; end++)
			pen_text(&cells[end], value_role(values[end]),
				 value_format(values[end], field->show, text));
	}
}

static void draw_plan(const struct fabric *fabric, port_id port, struct area *area)
{
	static const struct {
		enum port_record kind;
		const char *label;
	} texts[] = { { PORT_CABLE_LABEL, "Label" },
		      { PORT_CABLE_LENGTH, "Length" },
		      { PORT_CABLE_DETAILS, "Cable" },
		      { PORT_LINK_DETAILS, "Link" },
		      { PORT_DETAILS, "Port" } };
	struct facts facts = facts_begin(area, 8, 14);

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		if (cable_text(fabric, port, texts[i].kind))
			facts_add_toned(&facts, texts[i].label, TONE_PLAIN,
					cable_text(fabric, port, texts[i].kind));
}

static void draw_down_log(const struct fabric *fabric, port_id port, struct area *area)
{
	struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES];
	size_t count = opa_down_log_read(fabric_port_record(fabric, port, PORT_DOWN_LOG), downs);
	char text[CELL_SIZE];

	if (count)
		draw_section(area, "Why the link went down");
	for (size_t i = 0; i < count; i++) {
		struct pen pen = pen_next(area);

		pen_printf(&pen, ROLE_QUIET, " %s  ", text_date_time(downs[i].at_ms).text);
		pen_text(&pen, ROLE_PLAIN,
			 opa_down_describe(downs[i].reason, downs[i].neighbor_reason, text,
					   sizeof(text)));
	}
}

void draw_port_records(const struct fabric *fabric, port_id port, struct area *area)
{
	struct bytes info = fabric_port_record(fabric, port, PORT_INFO);

	if (!info.data) {
		draw_section(area, "PortInfo");
		draw_paragraph(
			area, ROLE_QUIET,
			" None was read for this port. `fabscope -A -o snapshot` saves that of every port.");
	}
	draw_record(area,
		    fabric->dialect == DIALECT_IB ? &ib_port_info_layout : &opa_port_info_layout,
		    info);
	if (fabric->dialect == DIALECT_IB)
		draw_record(area, &ib_vendor_info_layout,
			    fabric_port_record(fabric, port, PORT_VENDOR_INFO));
}

void draw_port_details(struct ui *ui, port_id port, struct history *history, struct area *area)
{
	const struct query asked = ui_query(ui), *query = &asked;
	const struct view *view = query->view;
	const port_id ends[2] = { port, fabric_far_end(view->fabric, port) };

	draw_verdict(query, port, area);
	draw_port_marks(view, port, area);
	draw_plan(view->fabric, port, area);
	if (query->detail < DETAIL_ENDS)
		return;
	draw_cable_ends(view, ends,
			CABLE_SHOW_LINK | (query->detail >= DETAIL_COUNTERS ? CABLE_SHOW_ALL : 0),
			area);
	if (query->detail < DETAIL_SETTINGS)
		return;
	history_draw(history, ui, subject_of_port(view->fabric, port), area);
	draw_both_ends(query, ends, "Settings", settings, area);
	draw_both_ends(query, ends, "Module", module, area);
	draw_down_log(view->fabric, port, area);
	draw_both_ends(query, ends, "Partitions and QoS", qos_fields, area);
	if (query->detail >= DETAIL_RECORDS)
		draw_port_records(view->fabric, port, area);
}
