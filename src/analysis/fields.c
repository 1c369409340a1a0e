#include "fabscope/analysis/fields.h"

#include "fabscope/analysis/cable_counters.h"
#include "fabscope/analysis/marks.h"

enum { NEAR, FAR };

void row_about_port(struct row *row, port_id port)
{
	row->node = fabric_port(row->view->fabric, port)->node;
	row->port = port;
	row->peer = fabric_far_end(row->view->fabric, port);
}

void row_locate_port(struct row *row)
{
	row_about_port(row, row->id);
}

static port_id end_port(const struct row *row, const struct field *field)
{
	return field->argument == FAR ? row->peer : row->port;
}

static node_id end_node(const struct row *row, const struct field *field)
{
	port_id port = end_port(row, field);

	if (port != NO_PORT)
		return fabric_port(row->view->fabric, port)->node;
	return field->argument == FAR ? NO_NODE : row->node;
}

static struct value get_guid(struct row *row, const struct field *field)
{
	node_id node = end_node(row, field);

	return node == NO_NODE ? value_none()
			       : value_uint(fabric_node(row->view->fabric, node)->guid);
}

static struct value get_name(struct row *row, const struct field *field)
{
	node_id node = end_node(row, field);

	return value_text(node == NO_NODE ? NULL : fabric_node_name(row->view->fabric, node));
}

static struct value get_number(struct row *row, const struct field *field)
{
	port_id port = end_port(row, field);

	return port == NO_PORT ? value_none()
			       : value_uint(fabric_port(row->view->fabric, port)->number);
}

static struct value get_lid(struct row *row, const struct field *field)
{
	port_id port = end_port(row, field);
	uint32_t lid = port == NO_PORT ? 0 : fabric_port_lid(row->view->fabric, port);

	return lid ? value_uint(lid) : value_none();
}

static struct value get_state(struct row *row, const struct field *field)
{
	(void)field;
	if (row->port == NO_PORT)
		return value_none();

	const struct port *port = fabric_port(row->view->fabric, row->port);
	bool pulled = port->peer == NO_PORT && row->peer != NO_PORT;
	enum tone tone = port->state == STATE_ACTIVE ? TONE_PLAIN : TONE_NOTICE;

	if (port->mute_peer)
		return value_toned(value_text("mute"), TONE_WARNING);
	if (pulled || port->state == STATE_DOWN)
		return value_toned(value_text("down"), pulled ? TONE_BAD : TONE_QUIET);
	if (port->state == STATE_UNKNOWN)
		return value_text(port->peer == NO_PORT ? NULL : "up");
	return value_toned(value_text(port_state_name(port->state)), tone);
}

enum { WIDTH, SPEED, WIDTH_AND_SPEED };

static struct value get_rate(struct row *row, const struct field *field)
{
	if (row->port == NO_PORT)
		return value_none();

	struct rate rate = port_true_rate(fabric_port(row->view->fabric, row->port));
	struct value value = value_text(row->scratch);
	struct short_text text;

	if (field->argument == WIDTH) {
		text = rate_width_text(rate);
	} else if (field->argument == SPEED) {
		text = rate_speed_text(rate);
		value.uint = rate.speed;
	} else {
		text = rate_text(rate);
		value.uint = (uint64_t)rate_bytes_per_second(rate);
	}
	text_copy(row->scratch, sizeof(row->scratch), text.text);
	return *text.text ? value : value_none();
}

static struct value get_record(struct row *row, const struct field *field)
{
	if (row->port == NO_PORT)
		return value_none();
	return value_text(cable_text(row->view->fabric, row->port, field->argument));
}

static bool has_record(const struct query *query, const struct field *field)
{
	return query->view->fabric->port_records[field->argument].slots.page_count > 0;
}

enum { OUT, IN, LOAD };

static struct value get_traffic(struct row *row, const struct field *field)
{
	static struct counter_rate (*const measures[])(const struct view *, port_id) = {
		[OUT] = cable_traffic_out, [IN] = cable_traffic_in, [LOAD] = cable_load
	};

	if (row->port == NO_PORT)
		return value_none();

	struct value value = value_of_rate(measures[field->argument](row->view, row->port), 1);

	if (value.kind == VALUE_REAL && value.real == 0)
		value.tone = TONE_QUIET;
	else if (field->argument == LOAD && value.real >= 90)
		value.tone = TONE_NOTICE;
	return value;
}

enum { TOTAL, GAINED };

static struct value get_errors(struct row *row, const struct field *field)
{
	if (row->port == NO_PORT)
		return value_none();

	uint64_t damage = counter_class_mask(CLASS_DAMAGE);
	bool gained = field->argument == GAINED;
	struct value value = value_of_amount(
		(gained ? cable_gained : cable_total)(row->view, row->port, damage));

	if (gained && value.uint)
		value.tone = TONE_BAD;
	else if (value.kind == VALUE_UINT && !value.uint)
		value.tone = TONE_QUIET;
	return value;
}

bool field_is_live(const struct query *query, const struct field *field)
{
	(void)field;
	return query->view->status.live;
}

bool field_has_counters(const struct query *query, const struct field *field)
{
	return field_is_live(query, field) || query->view->fabric->has & DATA_COUNTERS;
}

/* clang-format off */
const struct field
field_guid = { "guid", "GUID", "The node's GUID", SHOW_GUID, 18, NEAR, get_guid, NULL },
field_port = { "port", "Port", "The port's number", SHOW_NUMBER, 4, NEAR, get_number, NULL },
field_name = { "name", "Node", "The node's name", SHOW_TEXT, 16, NEAR, get_name, NULL },
field_lid = { "lid", "LID", "The base address", SHOW_NUMBER, 5, NEAR, get_lid, NULL },
field_peer_guid = { "peer_guid", "Far GUID", "The GUID of the node at the far end",
	SHOW_GUID, 18, FAR, get_guid, NULL },
field_peer_port = { "peer_port", "Port", "The port at the far end",
	SHOW_NUMBER, 4, FAR, get_number, NULL },
field_peer_name = { "peer_name", "Far end", "The node at the far end, remembered while unplugged",
	SHOW_TEXT, 16, FAR, get_name, NULL },
field_peer_lid = { "peer_lid", "Far LID", "The far end's base address",
	SHOW_NUMBER, 7, FAR, get_lid, NULL },
field_state = { "state", "State", "The link's state; mute if nothing answers beyond it",
	SHOW_TEXT, 6, 0, get_state, NULL },
field_width = { "width", "Width", "Lanes in use", SHOW_TEXT, 5, WIDTH, get_rate, NULL },
field_speed = { "speed", "Speed", "The speed of a lane", SHOW_TEXT, 6, SPEED, get_rate, NULL },
field_rate = { "rate", "Rate", "Lanes in use, and their speed",
	SHOW_TEXT, 8, WIDTH_AND_SPEED, get_rate, NULL },
field_cage = { "cage", "Cage", "The label on the switch's cage",
	SHOW_TEXT, 7, PORT_CAGE_LABEL, get_record, has_record },
field_cable_label = { "label", "Label", "The cable's label in the plan",
	SHOW_TEXT, 8, PORT_CABLE_LABEL, get_record, has_record },
field_cable_length = { "length", "Length", "The cable's length in the plan",
	SHOW_TEXT, 6, PORT_CABLE_LENGTH, get_record, has_record },
field_cable_details = { "cable_details", "Cable", "The cable's details in the plan",
	SHOW_TEXT, 16, PORT_CABLE_DETAILS, get_record, has_record },
field_traffic_out = { "out", "Out", "Bytes a second that leave by this port",
	SHOW_BYTE_RATE, 9, OUT, get_traffic, field_is_live },
field_traffic_in = { "in", "In", "Bytes a second that arrive at this port",
	SHOW_BYTE_RATE, 9, IN, get_traffic, field_is_live },
field_load = { "load", "Load", "The busier direction, as a share of the link's rate",
	SHOW_PERCENT, 4, LOAD, get_traffic, field_is_live },
field_errors = { "errors", "Errors", "Physical errors at both ends, since they were last cleared",
	SHOW_COUNT, 6, TOTAL, get_errors, field_has_counters },
field_new_errors = { "new_errors", "New", "Physical errors at both ends since the baseline",
	SHOW_CHANGE, 6, GAINED, get_errors, field_is_live };
/* clang-format on */
