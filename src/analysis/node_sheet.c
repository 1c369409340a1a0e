#include <stdio.h>

#include "fabscope/analysis/browse.h"
#include "fabscope/analysis/cable_counters.h"
#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/marks.h"
#include "fabscope/analysis/tiers.h"
#include "fabscope/base/clock.h"

struct short_text node_device_name(const struct node *node)
{
	enum { MELLANOX = 0x2c9 };
	static const struct {
		uint16_t id;
		const char *name;
	} devices[] = {
		{ 0x1003, "ConnectX-3" },  { 0x1007, "ConnectX-3 Pro" },
		{ 0x1011, "Connect-IB" },  { 0x1013, "ConnectX-4" },
		{ 0x1017, "ConnectX-5" },  { 0x1019, "ConnectX-5 Ex" },
		{ 0x101b, "ConnectX-6" },  { 0x1021, "ConnectX-7" },
		{ 0x1023, "ConnectX-8" },  { 0xa2d6, "BlueField-2" },
		{ 0xa2dc, "BlueField-3" }, { 0xbd36, "InfiniScale IV" },
		{ 0xc738, "SwitchX" },	   { 0xcb20, "Switch-IB" },
		{ 0xcf08, "Switch-IB 2" }, { 0xcf09, "SHARP" },
		{ 0xd2f0, "Quantum" },	   { 0xd2f2, "Quantum-2" },
		{ 0xd2f4, "Quantum-3" },
	};
	struct short_text device = { "" };

	for (size_t i = 0; i < COUNT_OF(devices) && node->vendor_id == MELLANOX; i++)
		if (devices[i].id == node->device_id)
			text_copy(device.text, sizeof(device.text), devices[i].name);
	if (!*device.text && node->device_id)
		snprintf(device.text, sizeof(device.text), "0x%04x", node->device_id);
	return device;
}

static const struct node *node_of(const struct row *row)
{
	return fabric_node(row->view->fabric, row->node);
}

/* Nodes without a name sort last, as do aggregation nodes, which all have the same. */
static struct value get_name(struct row *row, const struct field *field)
{
	const char *text = fabric_node_name(row->view->fabric, row->node);
	struct value value = { .kind = VALUE_TEXT, .text = text };

	(void)field;
	value.uint = !*text || node_is_aggregation(node_of(row));
	return value;
}

static struct value get_type(struct row *row, const struct field *field)
{
	const struct browsed *browsed = row->result;
	unsigned tier = browsed->tiers[row->node];
	bool placed = tier != TIER_HOSTS && tier != TIER_NONE && row->view->fabric->totals.links;
	struct value value = value_text(placed ? tier_name(tier) : node_type_name(node_of(row)));

	(void)field;
	value.uint = placed ? TIER_LIMIT - tier : TIER_LIMIT;
	return value;
}

static struct value get_status(struct row *row, const struct field *field)
{
	const struct browsed *browsed = row->result;
	const struct node *node = node_of(row);
	enum condition condition = assess_node(browsed->assessor, row->node);
	struct value value = value_of_condition(condition);

	(void)field;
	if (node->gone)
		value.text = "gone";
	else if (node->silent_since_ms && row->view->status.live)
		value.text = value_printf(row, "silent %s",
					  text_duration(clock_ms() - node->silent_since_ms).text)
				     .text;
	else if (condition == CONDITION_DOWN)
		value.text = "link down";
	else if (condition == CONDITION_FREE)
		value.text = "no link";
	return value;
}

static struct value get_ports(struct row *row, const struct field *field)
{
	unsigned linked = 0;

	(void)field;
	FOR_EACH_PORT_OF(node_of(row), port)
		linked += fabric_port(row->view->fabric, port)->peer != NO_PORT;

	struct value value = value_printf(row, "%u/%u", linked, node_of(row)->port_count);

	value.uint = linked;
	return value;
}

static struct value get_system_guid(struct row *row, const struct field *field)
{
	(void)field;
	return node_of(row)->system_guid ? value_uint(node_of(row)->system_guid) : value_none();
}

static struct value get_device(struct row *row, const struct field *field)
{
	(void)field;
	text_copy(row->scratch, sizeof(row->scratch), node_device_name(node_of(row)).text);
	return value_text(*row->scratch ? row->scratch : NULL);
}

static struct value get_manager(struct row *row, const struct field *field)
{
	size_t count;
	const struct manager *managers = fabric_managers(row->view->fabric, &count);

	(void)field;
	for (size_t i = 0; i < count; i++)
		if (managers[i].port != NO_PORT &&
		    fabric_port(row->view->fabric, managers[i].port)->node == row->node)
			return value_text(manager_state_name(managers[i].state));
	return value_none();
}

static bool has_managers(const struct query *query, const struct field *field)
{
	(void)field;
	return fabric_record(query->view->fabric, FABRIC_MANAGERS).size;
}

enum { LID, RATE, PEER_NAME, PEER_PORT, OUT, IN, LOAD, ERRORS, NEW_ERRORS, AGE };

/* The field's value at one of the node's ports. */
static struct value value_at(struct row *row, const struct field *field, port_id port)
{
	static const struct field *const of_port[] = {
		[LID] = &field_lid,
		[RATE] = &field_rate,
		[PEER_NAME] = &field_peer_name,
		[PEER_PORT] = &field_peer_port,
		[OUT] = &field_traffic_out,
		[IN] = &field_traffic_in,
		[LOAD] = &field_load,
		[ERRORS] = &field_errors,
		[NEW_ERRORS] = &field_new_errors,
		[AGE] = &field_age,
	};

	row_about_port(row, port);

	struct value value = field_value(of_port[field->argument], row);

	row->port = row->peer = NO_PORT;
	return value;
}

static struct value get_first(struct row *row, const struct field *field)
{
	struct value value = value_none();

	if (node_of(row)->type == NODE_SWITCH && field->argument != LID)
		return value;
	FOR_EACH_PORT_OF(node_of(row), port)
		if (value.kind == VALUE_NONE &&
		    (field->argument != RATE ||
		     fabric_port(row->view->fabric, port)->peer != NO_PORT))
			value = value_at(row, field, port);
	return value;
}

static struct value get_oldest(struct row *row, const struct field *field)
{
	port_id oldest = NO_PORT;
	int64_t oldest_ms = INT64_MAX;

	FOR_EACH_PORT_OF(node_of(row), port) {
		const struct reading *reading = counters_reading(row->view->counters, port);

		if (reading && reading->at_ms && reading->at_ms < oldest_ms &&
		    fabric_port(row->view->fabric, port)->peer != NO_PORT) {
			oldest_ms = reading->at_ms;
			oldest = port;
		}
	}
	return oldest == NO_PORT ? value_none() : value_at(row, field, oldest);
}

/* A number outranks the lack of one, and a lower bound outranks a number. */
static int certainty(enum value_kind kind)
{
	return kind == VALUE_SATURATED || kind == VALUE_CLEARED ? 3
	       : kind == VALUE_UINT || kind == VALUE_REAL	? 2
								: kind != VALUE_NONE;
}

static struct value get_total(struct row *row, const struct field *field)
{
	struct value total = value_none();

	FOR_EACH_PORT_OF(node_of(row), port)
		cable_prefetch(row->view, port, field->argument >= ERRORS);
	FOR_EACH_PORT_OF(node_of(row), port) {
		struct value term = value_at(row, field, port);

		if (field->argument < ERRORS && term.kind != VALUE_REAL && total.kind != VALUE_NONE)
			continue;
		if (term.kind == VALUE_REAL || certainty(term.kind) > certainty(total.kind))
			total.kind = term.kind;
		if (__builtin_add_overflow(total.uint, term.uint, &total.uint))
			total.uint = UINT64_MAX;
		total.real = field->argument == LOAD ? MAX(total.real, term.real)
						     : total.real + term.real;
		total.tone = MAX(total.tone, term.tone);
	}
	if (total.tone == TONE_QUIET && (total.uint || total.real > 0))
		total.tone = TONE_PLAIN;
	return total;
}

/* clang-format off */
static const struct field
name = { "name", "Node", "The node's name", SHOW_TEXT, 16, 0, get_name, NULL },
type = { "type", "Type", "A host, a router, or a switch's tier", SHOW_TEXT, 6, 0, get_type, NULL },
status = { "status", "Status", "The worst of its cables, or how long the node has been silent",
	SHOW_TEXT, 9, 0, get_status, NULL },
ports = { "ports", "Ports", "Ports with a link, and all of them", SHOW_TEXT, 5, 0, get_ports, NULL },
system_guid = { "system_guid", "System GUID", "Shared by the nodes of one chassis",
	SHOW_GUID, 18, 0, get_system_guid, NULL },
device = { "device", "Device", "The chip, or its number", SHOW_TEXT, 10, 0, get_device, NULL },
manager = { "sm", "SM", "The state of a subnet manager on it", SHOW_TEXT, 7, 0, get_manager, has_managers },
lid = { "lid", "LID", "The base address of its first port", SHOW_NUMBER, 5, LID, get_first, NULL },
rate = { "rate", "Rate", "Width and speed of a host's first link", SHOW_TEXT, 8, RATE, get_first, NULL },
peer_name = { "peer_name", "Cabled to", "Where a host's first cable leads", SHOW_TEXT, 16, PEER_NAME, get_first, NULL },
peer_port = { "peer_port", "Port", "The port there", SHOW_NUMBER, 4, PEER_PORT, get_first, NULL },
out = { "out", "Out", "Bytes a second that it sends", SHOW_BYTE_RATE, 9, OUT, get_total, field_is_live },
in = { "in", "In", "Bytes a second that it receives", SHOW_BYTE_RATE, 9, IN, get_total, field_is_live },
load = { "load", "Load", "Its busiest cable, as a share of the link's rate",
	SHOW_PERCENT, 4, LOAD, get_total, field_is_live },
errors = { "errors", "Errors", "Physical errors on its cables, since they were last cleared",
	SHOW_COUNT, 6, ERRORS, get_total, field_has_counters },
new_errors = { "new_errors", "New", "Physical errors on its cables since the baseline",
	SHOW_CHANGE, 6, NEW_ERRORS, get_total, field_is_live },
age = { "age", "Read", "The age of the oldest of its counters", SHOW_TEXT, 6, AGE, get_oldest, field_is_live };
/* clang-format on */

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct browsed *browsed = browsed_new(query);

	(void)err;
	browsed->tiers = tiers_of(query);
	sheet->result = browsed;
	FOR_EACH_NODE(query->view->fabric, node)
		if (selection_has_node(query->focus, node))
			LIST_ADD(&sheet->rows, node);
	return 0;
}

static void locate(struct row *row)
{
	row->node = row->id;
	row->tone = node_of(row)->gone ? TONE_QUIET : TONE_PLAIN;
}

const struct sheet_type node_sheet = {
	.name = "nodes",
	.fields =
		(const struct field *const[]){
			&field_guid, &name,	    &type,	&lid,	 &status,      &ports,
			&rate,	     &peer_name,    &peer_port, &out,	 &in,	       &load,
			&errors,     &new_errors,   &manager,	&device, &system_guid, &age,
			&field_plan, &field_change, NULL },
	.build = build,
	.locate = locate,
	.free_result = browsed_free,
};
