#include "fabscope/analysis/opa_fields.h"

#include "fabscope/model/cable.h"
#include "fabscope/model/opa.h"

enum { QUALITY_POOR = 2, QUALITY_GOOD = 3 };

static bool is_omni_path(const struct query *query, const struct field *field)
{
	(void)field;
	return query->view->fabric->dialect == DIALECT_OPA;
}

static bool has_modules(const struct query *query, const struct field *field)
{
	(void)field;
	return query->view->fabric->port_records[PORT_CABLE_IDENTITY].slots.page_count > 0;
}

static bool has_monitors(const struct query *query, const struct field *field)
{
	(void)field;
	return query->view->fabric->port_records[PORT_CABLE_MONITORS].slots.page_count > 0;
}

/* 0 if the port does not say. */
static unsigned quality_of(const struct view *view, port_id port)
{
	const struct reading *reading =
		port == NO_PORT ? NULL : counters_reading(view->counters, port);

	if (!reading || !reading->has_quality || fabric_port(view->fabric, port)->peer == NO_PORT)
		return 0;
	return reading->quality;
}

static struct value get_quality(struct row *row, const struct field *field)
{
	unsigned near = quality_of(row->view, row->port), far = quality_of(row->view, row->peer);
	unsigned worse = near && far ? MIN(near, far) : near + far;

	(void)field;
	if (!worse)
		return value_none();
	if (worse <= QUALITY_GOOD)
		return value_toned(value_uint(worse),
				   worse <= QUALITY_POOR ? TONE_BAD : TONE_WARNING);
	return value_uint(worse);
}

static struct value get_lanes_lost(struct row *row, const struct field *field)
{
	const struct port *port =
		row->port == NO_PORT ? NULL : fabric_port(row->view->fabric, row->port);
	unsigned lost;

	(void)field;
	if (!port || !port->rate.width)
		return value_none();
	lost = port->rate.width - port_true_rate(port).width;
	return value_toned(value_uint(lost), lost ? TONE_WARNING : TONE_QUIET);
}

static struct value get_down_reason(struct row *row, const struct field *field)
{
	const struct fabric *fabric = row->view->fabric;
	const void *info =
		row->port == NO_PORT ? NULL : fabric_port_record(fabric, row->port, PORT_INFO).data;
	unsigned own, neighbor;

	(void)field;
	if (!info)
		return value_none();
	own = (unsigned)bits_get(info, OPA_PORT_DOWN_REASON);
	neighbor = (unsigned)bits_get(info, OPA_PORT_NEIGHBOR_DOWN_REASON);
	if (!own && !neighbor)
		return value_none();
	return value_text(opa_down_describe(own, neighbor, row->scratch, sizeof(row->scratch)));
}

static struct value get_inactive_reason(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(opa_inactive_reason(row->view->fabric, row->port));
}

static struct value get_lanes_in_use(struct row *row, const struct field *field)
{
	const struct port *port = fabric_port(row->view->fabric, row->port);

	(void)field;
	if (port_true_rate(port).width == port->rate.width)
		return value_none();
	return value_toned(value_printf(row, "%u out, %u in, of %u trained", port->lanes_out,
					port->lanes_in, port->rate.width),
			   TONE_WARNING);
}

enum { KIND, LENGTH, VENDOR, PART, REVISION, SERIAL, DATE };

static struct value get_identity(struct row *row, const struct field *field)
{
	struct cable cable;

	if (row->port == NO_PORT || !cable_of_port(row->view->fabric, row->port, &cable))
		return value_none();
	if (field->argument == LENGTH)
		return cable.meters > 0 ? value_real(cable.meters) : value_none();

	const char *const texts[] = {
		[KIND] = cable_kind_name(cable.kind), [VENDOR] = cable.vendor, [PART] = cable.part,
		[REVISION] = cable.revision,	      [SERIAL] = cable.serial, [DATE] = cable.date,
	};
	const char *text = texts[field->argument];

	return *text ? value_printf(row, "%s", text) : value_none();
}

enum { TEMPERATURE, RX_POWER, TX_POWER };

/* The usual limits of short-reach optics. */
enum { HOTTEST_CELSIUS = 70, DIMMEST_DBM = -10 };

static struct value judged(double amount, bool out_of_range)
{
	return value_toned(value_real(amount), out_of_range ? TONE_WARNING : TONE_PLAIN);
}

static struct value get_monitor(struct row *row, const struct field *field)
{
	struct cable_monitors monitors;
	const double *lanes;
	double least;

	if (row->port == NO_PORT ||
	    !cable_monitors_of_port(row->view->fabric, row->port, &monitors))
		return value_none();
	if (field->argument == TEMPERATURE)
		return monitors.has_temperature
			       ? judged(monitors.celsius, monitors.celsius > HOTTEST_CELSIUS)
			       : value_none();
	if (!(field->argument == RX_POWER ? monitors.has_rx_power : monitors.has_tx_power))
		return value_none();
	lanes = field->argument == RX_POWER ? monitors.rx_milliwatts : monitors.tx_milliwatts;
	least = lanes[0];
	for (unsigned lane = 1; lane < CABLE_LANES; lane++)
		least = MIN(least, lanes[lane]);
	return judged(cable_dbm(least), cable_dbm(least) < DIMMEST_DBM);
}

const struct field field_link_quality = {
	"quality",   "Quality",	  "Link quality at the worse end, from 1, bad, to 5, excellent",
	SHOW_NUMBER, 7,		  0,
	get_quality, is_omni_path
};
const struct field field_lanes_lost = {
	"lanes_lost",	"Lost",	     "Lanes that the link gave up after training",
	SHOW_NUMBER,	4,	     0,
	get_lanes_lost, is_omni_path
};
const struct field field_down_reason = {
	"down_reason",	 "Last down", "Why the link last went down", SHOW_TEXT, 16, 0,
	get_down_reason, is_omni_path
};
const struct field field_inactive_reason = { .title = "Not active", .get = get_inactive_reason };
const struct field field_lanes_in_use = { .title = "Lanes in use", .get = get_lanes_in_use };
const struct field field_module_kind = { "module_kind", "Kind",	    "Copper or optical",
					 SHOW_TEXT,	14,	    KIND,
					 get_identity,	has_modules };
const struct field field_module_length = {
	"meters",     "Meters",	  "The cable's length, or a transceiver's reach",
	SHOW_NUMBER,  6,	  LENGTH,
	get_identity, has_modules
};
const struct field field_module_vendor = { "vendor", "Vendor", "Who made the cable", SHOW_TEXT,
					   14,	     VENDOR,   get_identity,	     has_modules };
const struct field field_module_part = { "part",       "Part",	   "The cable's part number",
					 SHOW_TEXT,    14,	   PART,
					 get_identity, has_modules };
const struct field field_module_revision = { "revision",   "Rev",      "The part's revision",
					     SHOW_TEXT,	   3,	       REVISION,
					     get_identity, has_modules };
const struct field field_module_serial = { "serial",	 "Serial",   "The cable's serial number",
					   SHOW_TEXT,	 12,	     SERIAL,
					   get_identity, has_modules };
const struct field field_module_date = { "made",       "Made",	   "When the cable was made",
					 SHOW_TEXT,    10,	   DATE,
					 get_identity, has_modules };
const struct field field_module_temperature = {
	"celsius",   "Temp C",	  "The module's temperature", SHOW_NUMBER, 6, TEMPERATURE,
	get_monitor, has_monitors
};
const struct field field_module_rx_power = {
	"rx_dbm",    "Rx dBm",	  "Light received on the dimmest lane", SHOW_NUMBER, 6, RX_POWER,
	get_monitor, has_monitors
};
const struct field field_module_tx_power = {
	"tx_dbm",    "Tx dBm",	  "Light sent on the dimmest lane", SHOW_NUMBER, 6, TX_POWER,
	get_monitor, has_monitors
};
