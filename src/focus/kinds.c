/* Every kind of point, and what each asks of a node, a port or an I/O controller. */
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "fabscope/model/cable.h"
#include "fabscope/model/logbook.h"
#include "fabscope/model/module_words.h"
#include "fabscope/model/nominal_rate.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/port_details.h"
#include "fabscope/model/route.h"
#include "point.h"

enum { EXACT, GLOB };
enum { EQUAL, UNEQUAL, AT_MOST, AT_LEAST };
enum { MODULE_LENGTH, MODULE_VENDOR, MODULE_PART, MODULE_REVISION, MODULE_SERIAL };
enum { SRP_CLASS = 0xff00, SRP_OLD_CLASS = 0x100, SRP_SUBCLASS = 0x609e, SRP_PROTOCOL = 0x108 };
enum { LARGEST_LID = 0xffffff, SMALLEST_MTU = 256, LARGEST_MTU = 10240 };

#define BIT(value) (1U << (value))

bool point_glob_matches(const struct point *point, const char *text)
{
	return text && fnmatch(point->value, text, 0) == 0;
}

bool point_text_matches(const struct point *point, const char *text)
{
	return point->kind->variant == GLOB ? point_glob_matches(point, text)
					    : strcmp(point->value, text) == 0;
}

static bool compares(const struct point *point, uint64_t value)
{
	switch (point->kind->variant) {
	case UNEQUAL:
		return value != point->number;
	case AT_MOST:
		return value <= point->number;
	case AT_LEAST:
		return value >= point->number;
	default:
		return value == point->number;
	}
}

static bool has_name(const struct point *point, const struct view *view, node_id id)
{
	const char *alias = fabric_node_record(view->fabric, id, NODE_ALIAS).data;

	return point_text_matches(point, fabric_node(view->fabric, id)->description) ||
	       (alias && point_text_matches(point, alias));
}

static bool has_node_guid(const struct point *point, const struct view *view, node_id id)
{
	return fabric_node(view->fabric, id)->guid == point->number;
}

static bool is_in_system(const struct point *point, const struct view *view, node_id id)
{
	const struct node *node = fabric_node(view->fabric, id);

	return (node->system_guid ?: node->guid) == point->number;
}

static bool has_type(const struct point *point, const struct view *view, node_id id)
{
	return fabric_node(view->fabric, id)->type == point->number;
}

static bool has_node_details(const struct point *point, const struct view *view, node_id id)
{
	return point_glob_matches(point, fabric_node_record(view->fabric, id, NODE_DETAILS).data);
}

static bool has_lid(const struct point *point, const struct view *view, port_id id)
{
	return port_has_lid(fabric_port(view->fabric, id), (uint32_t)point->number);
}

static bool has_port_guid(const struct point *point, const struct view *view, port_id id)
{
	return fabric_port(view->fabric, id)->guid == point->number;
}

static bool has_gid(const struct point *point, const struct view *view, port_id id)
{
	return has_port_guid(point, view, id) &&
	       port_subnet_prefix(view->fabric, id) == point->subnet_prefix;
}

static bool is_in_job(const struct point *point, const struct view *view, node_id id)
{
	(void)point;
	return view->logs && fabric_node(view->fabric, id)->type == NODE_ADAPTER &&
	       logbook_find_host(view->logs, fabric_node_name(view->fabric, id)) != INDEX_NONE;
}

static bool is_master(const struct point *point, const struct view *view, port_id id)
{
	const struct manager *master = fabric_master(view->fabric);

	(void)point;
	return master && master->port == id;
}

/* A switch's port 0 has no link, and so no rate, MTU or CRC worth asking about. */
static bool is_external(const struct view *view, port_id id)
{
	return fabric_port(view->fabric, id)->number != 0;
}

static bool has_rate(const struct point *point, const struct view *view, port_id id)
{
	return is_external(view, id) &&
	       nominal_rate(fabric_port(view->fabric, id)->rate) == point->number;
}

static bool has_width(const struct point *point, const struct view *view, port_id id)
{
	return is_external(view, id) &&
	       port_true_rate(fabric_port(view->fabric, id)).width == point->number;
}

static bool has_speed(const struct point *point, const struct view *view, port_id id)
{
	return is_external(view, id) && fabric_port(view->fabric, id)->rate.speed == point->number;
}

static bool has_state(const struct point *point, const struct view *view, port_id id)
{
	return point->number & BIT(fabric_port(view->fabric, id)->state % 32);
}

static bool has_physical_state(const struct point *point, const struct view *view, port_id id)
{
	return point->number & BIT(fabric_port(view->fabric, id)->physical % 32);
}

unsigned point_mtu(const struct point *point)
{
	unsigned mtu = SMALLEST_MTU;

	while (mtu < point->number)
		mtu *= 2;
	return MIN(mtu, LARGEST_MTU);
}

static bool has_mtu_cap(const struct point *point, const struct view *view, port_id id)
{
	return is_external(view, id) && link_mtu(view->fabric, id) == point_mtu(point);
}

static bool has_led(const struct point *point, const struct view *view, port_id id)
{
	bool ours = view->status.live && view->status.beacon == id;

	return (ours || port_led_is_on(view->fabric, id)) == point->number;
}

static bool has_crc(const struct point *point, const struct view *view, port_id id)
{
	const void *info = fabric_port_record(view->fabric, id, PORT_INFO).data;

	return view->fabric->dialect == DIALECT_OPA && info && is_external(view, id) &&
	       compares(point, bits_get(info, OPA_PORT_CRC_MODE_ACTIVE));
}

static bool has_quality(const struct point *point, const struct view *view, port_id id)
{
	const struct reading *reading = counters_reading(view->counters, id);

	return reading && reading->has_quality && compares(point, reading->quality);
}

static bool went_down(const struct point *point, const struct view *view, port_id id)
{
	struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES];
	size_t count =
		opa_down_log_read(fabric_port_record(view->fabric, id, PORT_DOWN_LOG), downs);

	for (const struct opa_link_down *down = downs; down < downs + count; down++)
		if (point->value ? down->reason == point->number ||
					   down->neighbor_reason == point->number
				 : down->reason || down->neighbor_reason)
			return true;
	return false;
}

static bool has_plan_text(const struct point *point, const struct view *view, port_id id)
{
	return point_glob_matches(point, fabric_port_text(view->fabric, id, point->kind->variant));
}

/* A field matches without its padding, and a length with its unit or without. */
static bool has_module_text(const struct point *point, const struct view *view, port_id id)
{
	struct module_words module;
	char *const fields[] = { [MODULE_LENGTH] = module.length,
				 [MODULE_VENDOR] = module.vendor,
				 [MODULE_PART] = module.part,
				 [MODULE_REVISION] = module.revision,
				 [MODULE_SERIAL] = module.serial };
	char *field = fields[point->kind->variant];

	if (!module_words_of_port(view->fabric, id, &module))
		return false;
	if (point_glob_matches(point, field))
		return true;
	if (field == module.length)
		field[strcspn(field, "m")] = '\0';
	return point_glob_matches(point, text_trim(field));
}

static bool has_module_kind(const struct point *point, const struct view *view, port_id id)
{
	struct module_words module;

	return module_words_of_port(view->fabric, id, &module) && point->number & BIT(module.kind);
}

static bool controller_has_guid(const struct point *point, const struct io_controller *controller)
{
	return controller->guid == point->number;
}

static bool controller_has_name(const struct point *point, const struct io_controller *controller)
{
	return point_text_matches(point, controller->name);
}

static bool controller_has_type(const struct point *point, const struct io_controller *controller)
{
	bool srp = (controller->io_class == SRP_CLASS || controller->io_class == SRP_OLD_CLASS) &&
		   controller->io_subclass == SRP_SUBCLASS && controller->protocol == SRP_PROTOCOL;

	return srp == point->number;
}

static const struct word node_types[] = {
	{ "SW", NODE_SWITCH },	   { "FI", NODE_ADAPTER },    { "RT", NODE_ROUTER },
	{ "switch", NODE_SWITCH }, { "host", NODE_ADAPTER },  { "CA", NODE_ADAPTER },
	{ "HCA", NODE_ADAPTER },   { "router", NODE_ROUTER }, { 0 },
};

static const struct word states[] = {
	{ "down", BIT(STATE_DOWN) },
	{ "init", BIT(STATE_INIT) },
	{ "armed", BIT(STATE_ARMED) },
	{ "active", BIT(STATE_ACTIVE) },
	{ "notactive", BIT(STATE_DOWN) | BIT(STATE_INIT) | BIT(STATE_ARMED) },
	{ "initarmed", BIT(STATE_INIT) | BIT(STATE_ARMED) },
	{ 0 },
};

static const struct word physical_states[] = {
	{ "polling", BIT(PHYSICAL_POLLING) },
	{ "disabled", BIT(PHYSICAL_DISABLED) },
	{ "training", BIT(PHYSICAL_TRAINING) },
	{ "linkup", BIT(PHYSICAL_LINK_UP) },
	{ "recovery", BIT(PHYSICAL_RECOVERY) },
	{ "offline", BIT(PHYSICAL_OFFLINE) },
	{ "test", BIT(PHYSICAL_IB_TEST) | BIT(PHYSICAL_OPA_TEST) },
	{ "sleep", BIT(PHYSICAL_SLEEP) },
	{ 0 },
};

static const struct word module_kinds[] = {
	{ "optical", BIT(CABLE_ACTIVE_OPTICAL) | BIT(CABLE_TRANSCEIVER) },
	{ "passive_copper", BIT(CABLE_PASSIVE_COPPER) },
	{ "active_copper", BIT(CABLE_ACTIVE_COPPER) },
	{ "unknown", BIT(CABLE_UNKNOWN) },
	{ 0 },
};

static const struct word crc_modes[] = {
	{ "14-bit", 1 },     { "16-bit", 2 },	{ "48-bit", 4 },
	{ "12-16/lane", 8 }, { "14b", 1 },	{ "16b", 2 },
	{ "48b", 4 },	     { "per_lane", 8 }, { 0 },
};

static const struct word led_states[] = { { "on", true }, { "off", false }, { 0 } };
static const struct word controller_types[] = { { "SRP", true }, { "OTHER", false }, { 0 } };

static const struct word job_parts[] = { { "hosts", 0 }, { 0 } };

const struct point_kind bare_kind = { .name = "",
				      .argument = "NAME",
				      .type = VALUE_NAMES,
				      .takes_port = true,
				      .identifies = true,
				      .select = select_bare,
				      .planned = PLANNED_NAME_IN_LIST };

#define GUID .type = VALUE_NUMBER, .least = 1, .most = UINT64_MAX
#define WORDS(list) .type = VALUE_WORD, .words = (list)
#define NAMING .takes_port = true, .identifies = true
#define IN_PLAN .type = VALUE_TEXT, .source = "it looks in a plan: see -T"
#define PLAN_TEXT(record)                                                                          \
	IN_PLAN, .planned = PLANNED_TEXT, .port_test = has_plan_text, .variant = (record)
#define IN_MODULE .needs = DATA_CABLE_INFO, .source = "it looks in the cables' modules"
#define MODULE_TEXT(field)                                                                         \
	IN_MODULE, .type = VALUE_TEXT, .port_test = has_module_text, .variant = (field)
#define IN_IO_UNIT .takes_port = true, .needs = DATA_IO_UNITS, .source = "it looks in I/O units"
#define OPA_ONLY .source = "only Omni-Path has this"
#define CRC(comparison)                                                                            \
	WORDS(crc_modes), OPA_ONLY, .needs = DATA_PORT_INFO, .port_test = has_crc,                 \
				    .variant = (comparison)
#define QUALITY(comparison)                                                                        \
	.type = VALUE_NUMBER, .most = OPA_QUALITY_BEST, .needs = DATA_COUNTERS,                    \
	.source = "it looks in Omni-Path's port counters", .port_test = has_quality,               \
	.variant = (comparison)

/* clang-format off */
const struct point_kind point_kinds[] = {
	{ "node", "NAME", "nodes with exactly this name",
	  .type = VALUE_TEXT, NAMING, .node_test = has_name, .variant = EXACT,
	  .planned = PLANNED_NAME },
	{ "nodepat", "GLOB", "nodes whose name matches",
	  .type = VALUE_TEXT, NAMING, .node_test = has_name, .variant = GLOB,
	  .planned = PLANNED_NAME },
	{ "nodeguid", "GUID", "the node with this GUID",
	  GUID, NAMING, .node_test = has_node_guid,
	  .planned = PLANNED_NODE_GUID },
	{ "systemguid", "GUID", "the nodes with this system image GUID",
	  GUID, NAMING, .node_test = is_in_system, .variant = SELECTED_SYSTEMS },
	{ "nodetype", "TYPE", "switches (SW), adapters (FI, CA) or routers (RT)",
	  WORDS(node_types), .takes_port = true, .node_test = has_type,
	  .planned = PLANNED_TYPE },
	{ "nodepatfile", "FILE", "the nodes that a file lists, a name or glob a line",
	  .type = VALUE_FILE, .select = select_listed,
	  .planned = PLANNED_NAME_IN_FILE },
	{ "nodepairpatfile", "FILE", "the pairs of nodes that a file lists, GLOB:GLOB a line",
	  .type = VALUE_FILE, .select = select_listed_pairs },
	{ "lid", "LID", "the port with this LID; with :node, its node",
	  .type = VALUE_NUMBER, .least = 1, .most = LARGEST_LID, .takes_port = true,
	  .takes_node = true, .needs = DATA_LIDS, .port_test = has_lid },
	{ "portguid", "GUID", "the port with this GUID",
	  GUID, .identifies = true, .port_test = has_port_guid,
	  .planned = PLANNED_PORT_GUID },
	{ "gid", "SUBNET:GUID", "the port with this GID",
	  .type = VALUE_GID, .identifies = true, .needs = DATA_PORT_INFO, .port_test = has_gid,
	  .planned = PLANNED_PORT_GUID },
	{ "sm", NULL, "the master subnet manager's port",
	  .needs = DATA_MANAGERS, .source = "no master subnet manager is known",
	  .port_test = is_master },
	{ "job", "hosts", "the hosts that an Open MPI job's output names",
	  WORDS(job_parts), .source = "it looks in a job's output: see --log", .node_test = is_in_job },
	{ "route", "POINT:POINT", "the ports on the way from one point to the other",
	  .type = VALUE_ROUTE, .needs = DATA_LIDS | DATA_LINEAR, .select = select_route },

	{ "rate", "RATE", "ports at this rate, as 100g",
	  .type = VALUE_RATE, .needs = DATA_PORT_INFO, .port_test = has_rate,
	  .planned = PLANNED_RATE },
	{ "width", "WIDTH", "ports that use this many lanes, as 1x",
	  .type = VALUE_WIDTH, .needs = DATA_PORT_INFO, .port_test = has_width },
	{ "speed", "SPEED", "ports at this lane speed, as EDR",
	  .type = VALUE_SPEED, .needs = DATA_PORT_INFO, .port_test = has_speed },
	{ "portstate", "STATE", "ports that are down, init, armed, active, notactive or initarmed",
	  WORDS(states), .needs = DATA_PORT_INFO, .port_test = has_state },
	{ "portphysstate", "STATE", "ports in this physical state, as polling or linkup",
	  WORDS(physical_states), .needs = DATA_PORT_INFO, .port_test = has_physical_state },
	{ "mtucap", "BYTES", "links whose largest MTU is this",
	  .type = VALUE_NUMBER, .most = UINT16_MAX, .needs = DATA_PORT_INFO,
	  .port_test = has_mtu_cap,
	  .planned = PLANNED_MTU },
	{ "led", "STATE", "ports whose beacon is on or off",
	  WORDS(led_states), .needs = DATA_PORT_INFO, .port_test = has_led },
	{ "linkcrc", "MODE", "ports whose CRC is 14b, 16b, 48b or per_lane", CRC(EQUAL) },
	{ "linkcrcNE", "MODE", "ports with any other CRC", CRC(UNEQUAL) },
	{ "linkqual", "QUALITY", "ports with this link quality, 0 to 5", QUALITY(EQUAL) },
	{ "linkqualLE", "QUALITY", "ports with this link quality or worse", QUALITY(AT_MOST) },
	{ "linkqualGE", "QUALITY", "ports with this link quality or better", QUALITY(AT_LEAST) },
	{ "ldr", "REASON", "ports that logged a link-down reason, or this one",
	  .type = VALUE_NUMBER, .most = UINT8_MAX, .optional = true, OPA_ONLY,
	  .needs = DATA_DOWN_LOG, .port_test = went_down },

	{ "cabinftype", "TYPE", "cables that are optical, passive_copper, active_copper or unknown",
	  WORDS(module_kinds), IN_MODULE, .port_test = has_module_kind },
	{ "cabinflenpat", "GLOB", "cables by the length that they report", MODULE_TEXT(MODULE_LENGTH) },
	{ "cabinfvendnamepat", "GLOB", "cables by vendor", MODULE_TEXT(MODULE_VENDOR) },
	{ "cabinfvendpnpat", "GLOB", "cables by part number", MODULE_TEXT(MODULE_PART) },
	{ "cabinfvendrevpat", "GLOB", "cables by revision", MODULE_TEXT(MODULE_REVISION) },
	{ "cabinfvendsnpat", "GLOB", "cables by serial number", MODULE_TEXT(MODULE_SERIAL) },

	{ "labelpat", "GLOB", "cables by their label in the plan", PLAN_TEXT(PORT_CABLE_LABEL) },
	{ "lengthpat", "GLOB", "cables by their length in the plan", PLAN_TEXT(PORT_CABLE_LENGTH) },
	{ "cabledetpat", "GLOB", "cables by their details in the plan", PLAN_TEXT(PORT_CABLE_DETAILS) },
	{ "linkdetpat", "GLOB", "links by their details in the plan", PLAN_TEXT(PORT_LINK_DETAILS) },
	{ "portdetpat", "GLOB", "ports by their details in the plan", PLAN_TEXT(PORT_DETAILS) },
	{ "smdetpat", "GLOB", "subnet managers by their details in the plan",
	  PLAN_TEXT(PORT_MANAGER_DETAILS), .needs = DATA_MANAGERS },
	{ "nodedetpat", "GLOB", "nodes by their details in the plan",
	  IN_PLAN, NAMING, .node_test = has_node_details,
	  .planned = PLANNED_NODE_DETAILS },

	{ "ioc", "NAME", "I/O controllers with exactly this name",
	  .type = VALUE_TEXT, IN_IO_UNIT, .controller_test = controller_has_name, .variant = EXACT },
	{ "iocpat", "GLOB", "I/O controllers whose name matches",
	  .type = VALUE_TEXT, IN_IO_UNIT, .controller_test = controller_has_name, .variant = GLOB },
	{ "iocguid", "GUID", "the I/O controller with this GUID",
	  GUID, IN_IO_UNIT, .controller_test = controller_has_guid },
	{ "ioctype", "TYPE", "I/O controllers of type SRP or OTHER",
	  WORDS(controller_types), IN_IO_UNIT, .controller_test = controller_has_type },
	{ 0 },
};
/* clang-format on */

const struct point_kind *point_kind_called(const char *name, size_t length)
{
	for (const struct point_kind *kind = point_kinds; kind->name; kind++)
		if (strlen(kind->name) == length && strncasecmp(kind->name, name, length) == 0)
			return kind;
	return NULL;
}

void point_list_kinds(struct out *out)
{
	for (const struct point_kind *kind = point_kinds; kind->name; kind++) {
		out_str(out, kind->name);
		if (kind->optional)
			out_printf(out, "\t%s\n%s", kind->help, kind->name);
		if (kind->argument)
			out_printf(out, ":%s", kind->argument);
		out_printf(out, "%s\t%s\n", kind->takes_port ? "[:port:N]" : "", kind->help);
	}
}
