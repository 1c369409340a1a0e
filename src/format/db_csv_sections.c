/* What each table of ibdiagnet2.db_csv tells. Its management keys are never read. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "db_csv.h"
#include "fabscope/model/cable.h"
#include "fabscope/model/ib.h"
#include "scan.h"

static bool is_unknown(const char *text)
{
	return !*text || *text == '-' || !strcasecmp(text, "N/A") || !strcasecmp(text, "NA") ||
	       !strcasecmp(text, "ERR");
}

/* 1 with *value set, 0 if the file does not know it, or -1. */
static int number_in_cell(const struct db_row *row, int column, uint64_t max, uint64_t *value)
{
	const char *text = csv_cell(row->cells, column);

	if (text_to_uint(text, max, value))
		return 1;
	if (is_unknown(text))
		return 0;
	return error_at(row->draft->at, row->err,
			"%s is \"%.40s\", but must be a whole number up to %" PRIu64,
			csv_cell(row->header, column), text, max);
}

static int number(const struct db_row *row, unsigned which, uint64_t max, uint64_t *value)
{
	*value = 0;
	return number_in_cell(row, row->columns[which], max, value);
}

static int required(const struct db_row *row, unsigned which, uint64_t max, uint64_t *value)
{
	int found = number(row, which, max, value);

	if (!found)
		return error_at(row->draft->at, row->err, "the row has no %s",
				csv_cell(row->header, row->columns[which]));
	return found < 0 ? -1 : 0;
}

/* Copies the cells of the columns that have a place into the attribute. */
static int fill_attribute(const struct db_row *row, const struct db_column *columns,
			  void *attribute)
{
	for (unsigned i = 0; columns[i].name; i++) {
		uint64_t value;

		if (!columns[i].place)
			continue;
		if (number(row, i, UINT64_MAX, &value) < 0)
			return -1;
		bits_set(attribute, columns[i].place, value);
	}
	return 0;
}

static int find_node(const struct db_row *row, unsigned which, struct draft_node **node)
{
	uint64_t guid;

	if (required(row, which, UINT64_MAX, &guid))
		return -1;
	*node = draft_find_node(row->draft, guid);
	if (*node)
		return 0;
	error_at(row->draft->at, row->err, "0x%016" PRIx64 " is not in the NODES table above",
		 guid);
	return -1;
}

/* From a node's GUID and, in the column after it, a port's number. */
static int find_end(const struct db_row *row, unsigned which, struct draft_end *end)
{
	uint64_t port;

	if (find_node(row, which, &end->node) || required(row, which + 1, PORT_NUMBER_LIMIT, &port))
		return -1;
	end->number = (unsigned)port;
	return draft_port(row->draft, *end, row->err) ? 0 : -1;
}

enum { NODES_GUID, NODES_TYPE, NODES_NAME };

static const struct db_column node_columns[] = {
	{ "NodeGUID", 0 },
	{ "NodeType", 0 },
	{ "NodeDesc", 0 },
	{ "NumPorts", IB_NODE_PORT_COUNT },
	{ "ClassVersion", IB_NODE_CLASS_VERSION },
	{ "BaseVersion", IB_NODE_BASE_VERSION },
	{ "SystemImageGUID", IB_NODE_SYSTEM_GUID },
	{ "DeviceID", IB_NODE_DEVICE_ID },
	{ "PartitionCap", IB_NODE_PARTITION_CAP },
	{ "revision", IB_NODE_REVISION },
	{ "VendorID", IB_NODE_VENDOR_ID },
	{ 0 },
};

static int read_node(const struct db_row *row)
{
	const char *name = csv_cell(row->cells, row->columns[NODES_NAME]);
	uint8_t info[IB_NODE_INFO_SIZE] = { 0 };
	struct draft_node *node;
	uint64_t guid, type;
	unsigned ports;

	if (required(row, NODES_GUID, UINT64_MAX, &guid) ||
	    required(row, NODES_TYPE, NODE_ROUTER, &type) ||
	    fill_attribute(row, node_columns, info))
		return -1;
	node = draft_node(row->draft, guid, (enum node_type)type, row->err);
	if (!node)
		return -1;
	ib_decode_node(&node->facts, info);
	ports = (unsigned)bits_get(info, IB_NODE_PORT_COUNT);
	draft_mention_name(node, name);
	return ports ? draft_describe(row->draft, node, name, ports, row->err) : 0;
}

enum { PORTS_NODE, PORTS_NUMBER, PORTS_GUID, PORTS_SPEED_ACTIVE };

static const struct db_column port_columns[] = {
	{ "NodeGuid", 0 },
	{ "PortNum", 0 },
	{ "PortGuid", 0 },
	{ "LinkSpeedActv", 0 },
	{ "LinkSpeedEn", 0 },
	{ "LinkSpeedSup", 0 },
	{ "GIDPrfx", IB_PORT_GID_PREFIX },
	{ "MSMLID", IB_PORT_SM_LID },
	{ "LID", IB_PORT_LID },
	{ "CapMsk", IB_PORT_CAPABILITIES },
	{ "CapMsk2", IB_PORT_CAPABILITIES2 },
	{ "M_KeyLeasePeriod", IB_PORT_M_KEY_LEASE },
	{ "DiagCode", IB_PORT_DIAG_CODE },
	{ "LinkWidthActv", IB_PORT_WIDTH_ACTIVE },
	{ "LinkWidthSup", IB_PORT_WIDTH_SUPPORTED },
	{ "LinkWidthEn", IB_PORT_WIDTH_ENABLED },
	{ "LocalPortNum", IB_PORT_LOCAL_PORT },
	{ "LMC", IB_PORT_LMC },
	{ "MKeyProtBits", IB_PORT_M_KEY_PROTECTION },
	{ "LinkDownDefState", IB_PORT_DOWN_DEFAULT_STATE },
	{ "PortPhyState", IB_PORT_PHYSICAL_STATE },
	{ "PortState", IB_PORT_STATE },
	{ "VLArbHighCap", IB_PORT_ARBITRATION_HIGH_CAP },
	{ "VLArbLowCap", IB_PORT_ARBITRATION_LOW_CAP },
	{ "VLHighLimit", IB_PORT_VL_HIGH_LIMIT },
	{ "InitType", IB_PORT_INIT_TYPE },
	{ "InitTypeReply", IB_PORT_INIT_TYPE_REPLY },
	{ "VLCap", IB_PORT_VL_CAP },
	{ "MSMSL", IB_PORT_SM_SL },
	{ "NMTU", IB_PORT_NEIGHBOR_MTU },
	{ "MTUCap", IB_PORT_MTU_CAP },
	{ "FilterRawOutb", IB_PORT_FILTER_RAW_OUTBOUND },
	{ "FilterRawInb", IB_PORT_FILTER_RAW_INBOUND },
	{ "PartEnfOutb", IB_PORT_ENFORCE_OUTBOUND },
	{ "PartEnfInb", IB_PORT_ENFORCE_INBOUND },
	{ "OpVLs", IB_PORT_OPERATIONAL_VLS },
	{ "HoQLife", IB_PORT_HOQ_LIFE },
	{ "VLStallCnt", IB_PORT_VL_STALL_COUNT },
	{ "PKeyViolations", IB_PORT_P_KEY_VIOLATIONS },
	{ "MKeyViolations", IB_PORT_M_KEY_VIOLATIONS },
	{ "QKeyViolations", IB_PORT_Q_KEY_VIOLATIONS },
	{ "SubnTmo", IB_PORT_SUBNET_TIMEOUT },
	{ "MulticastPKeyTrapSuppressionEnabled", IB_PORT_TRAP_SUPPRESSION },
	{ "ClientReregister", IB_PORT_CLIENT_REREGISTER },
	{ "GUIDCap", IB_PORT_GUID_CAP },
	{ "MaxCreditHint", IB_PORT_MAX_CREDIT_HINT },
	{ "OverrunErrs", IB_PORT_OVERRUN_ERRORS },
	{ "LocalPhyError", IB_PORT_LOCAL_PHY_ERRORS },
	{ "RespTimeValue", IB_PORT_RESPONSE_TIME },
	{ "LinkRoundTripLatency", IB_PORT_ROUND_TRIP },
	{ 0 },
};
_Static_assert(COUNT_OF(port_columns) <= DB_COLUMN_LIMIT, "the reader holds every column");

static void set_flags(void *info, unsigned place, uint64_t flags)
{
	bits_set(info, place, bits_get(info, place) | flags);
}

/* ibdiagnet packs a speed a byte at a time: the first field, the extended, Mellanox's, XDR's. */
static int unpack_speeds(const struct db_row *row, void *info, void *vendor_info)
{
	static const unsigned places[3][4] = {
		{ IB_PORT_SPEED_ACTIVE, IB_PORT_SPEED_EXT_ACTIVE, IB_VENDOR_SPEED_ACTIVE,
		  IB_PORT_SPEED_EXT2_ACTIVE },
		{ IB_PORT_SPEED_ENABLED, IB_PORT_SPEED_EXT_ENABLED, IB_VENDOR_SPEED_ENABLED,
		  IB_PORT_SPEED_EXT2_ENABLED },
		{ IB_PORT_SPEED_SUPPORTED, IB_PORT_SPEED_EXT_SUPPORTED, IB_VENDOR_SPEED_SUPPORTED,
		  IB_PORT_SPEED_EXT2_SUPPORTED },
	};

	for (unsigned i = 0; i < COUNT_OF(places); i++) {
		uint64_t speed;

		if (number(row, PORTS_SPEED_ACTIVE + i, UINT32_MAX, &speed) < 0)
			return -1;
		/* FDR10 trains as QDR. */
		bits_set(info, places[i][0], speed >> 16 & 1 ? speed | 4 : speed);
		bits_set(info, places[i][1], speed >> 8 & 0xff);
		bits_set(vendor_info, places[i][2], speed >> 16 & 0xff);
		bits_set(info, places[i][3], speed >> 24 != 0);
		if (speed & 0xff00ff00)
			set_flags(info, IB_PORT_CAPABILITIES, IB_CAN_EXTENDED_SPEEDS);
		if (speed >> 24) {
			set_flags(info, IB_PORT_CAPABILITIES, IB_CAN_CAPABILITIES2);
			set_flags(info, IB_PORT_CAPABILITIES2, IB_CAN2_EXTENDED_SPEEDS2);
		}
	}
	return 0;
}

static int read_port(const struct db_row *row)
{
	uint8_t info[IB_PORT_INFO_SIZE] = { 0 }, vendor_info[IB_VENDOR_INFO_SIZE] = { 0 };
	struct port decoded = { 0 };
	struct draft_port *port;
	struct draft_end end;
	uint64_t guid;

	if (find_end(row, PORTS_NODE, &end) || number(row, PORTS_GUID, UINT64_MAX, &guid) < 0 ||
	    fill_attribute(row, port_columns, info) || unpack_speeds(row, info, vendor_info))
		return -1;
	ib_decode_port(&decoded,
		       (struct ib_port_source){ .info = info, .vendor_info = vendor_info });
	port = draft_port_at(end);
	port->known = true;
	port->state = decoded.state;
	port->physical = decoded.physical;
	port->enabled = decoded.enabled;
	port->supported = decoded.supported;
	if (!port->peer || !port->rate.speed)
		port->rate = decoded.rate;
	memcpy(blob_edit(&port->info, sizeof(info), 0), info, sizeof(info));
	if (port == draft_end_port(end)) {
		port->guid = guid;
		port->lmc = decoded.lmc;
		draft_own_lid(end, decoded.lid);
		if (bits_get(info, IB_PORT_GID_PREFIX))
			row->draft->subnet_prefix = bits_get(info, IB_PORT_GID_PREFIX);
	} else {
		draft_mention_lid(end, decoded.lid);
	}
	row->draft->has |= DATA_PORT_INFO;
	return 0;
}

static const struct db_column switch_columns[] = {
	{ "NodeGUID", 0 },
	{ "LinearFDBCap", IB_SWITCH_LINEAR_CAP },
	{ "RandomFDBCap", IB_SWITCH_RANDOM_CAP },
	{ "MCastFDBCap", IB_SWITCH_MULTICAST_CAP },
	{ "LinearFDBTop", IB_SWITCH_LINEAR_TOP },
	{ "DefPort", IB_SWITCH_DEFAULT_PORT },
	{ "DefMCastPriPort", IB_SWITCH_MULTICAST_PRIMARY },
	{ "DefMCastNotPriPort", IB_SWITCH_MULTICAST_NOT_PRIMARY },
	{ "LifeTimeValue", IB_SWITCH_LIFE_TIME },
	{ "PortStateChange", IB_SWITCH_PORT_STATE_CHANGE },
	{ "OptimizedSLVLMapping", IB_SWITCH_OPTIMIZED_SL_TO_VL },
	{ "LidsPerPort", IB_SWITCH_LIDS_PER_PORT },
	{ "PartEnfCap", IB_SWITCH_ENFORCEMENT_CAP },
	{ "InbEnfCap", IB_SWITCH_ENFORCE_INBOUND_CAP },
	{ "OutbEnfCap", IB_SWITCH_ENFORCE_OUTBOUND_CAP },
	{ "FilterRawInbCap", IB_SWITCH_FILTER_INBOUND_CAP },
	{ "FilterRawOutbCap", IB_SWITCH_FILTER_OUTBOUND_CAP },
	{ "ENP0", IB_SWITCH_ENHANCED_PORT0 },
	{ "MCastFDBTop", IB_SWITCH_MULTICAST_TOP },
	{ 0 },
};

static int read_switch(const struct db_row *row)
{
	struct draft_node *node;

	if (find_node(row, 0, &node))
		return -1;
	return fill_attribute(row, switch_columns,
			      blob_edit(&node->switch_info, IB_SWITCH_INFO_SIZE, 0));
}

static const struct db_column link_columns[] = {
	{ "NodeGuid1", 0 }, { "PortNum1", 0 }, { "NodeGuid2", 0 }, { "PortNum2", 0 }, { 0 },
};

static int read_link(const struct db_row *row)
{
	struct draft_end a, b;

	if (find_end(row, 0, &a) || find_end(row, 2, &b))
		return -1;
	return draft_link(row->draft, a, b, draft_port_at(b)->rate, row->err);
}

static const struct db_column manager_columns[] = {
	{ "NodeGUID", 0 },
	{ "PortNumber", 0 },
	{ "ActCount", IB_SM_ACTIVITY },
	{ "SmState", IB_SM_STATE },
	{ "Priority", IB_SM_PRIORITY },
	{ 0 },
};

static int read_manager(const struct db_row *row)
{
	enum { MANAGER_LIMIT = 1024 };
	uint8_t info[IB_SM_INFO_SIZE] = { 0 };
	struct draft *draft = row->draft;
	struct draft_manager found = { 0 };

	if (find_end(row, 0, &found.end) || fill_attribute(row, manager_columns, info))
		return -1;
	found.manager.activity = (uint32_t)bits_get(info, IB_SM_ACTIVITY);
	found.manager.state = (uint8_t)bits_get(info, IB_SM_STATE) & MANAGER_MASTER;
	found.manager.priority = (uint8_t)bits_get(info, IB_SM_PRIORITY);
	/* This table outranks a link list's bare mark. */
	if (!(draft->has & DATA_MANAGERS))
		draft->managers.count = 0;
	draft->has |= DATA_MANAGERS;
	for (size_t i = 0; i < draft->managers.count; i++)
		if (draft_port_at(draft->managers.items[i].end) == draft_port_at(found.end))
			return 0;
	if (draft->managers.count >= MANAGER_LIMIT)
		return error_at(draft->at, row->err, "more than %d subnet managers", MANAGER_LIMIT);
	LIST_ADD(&draft->managers, found);
	return 0;
}

static const struct db_column counter_columns[] = { { "NodeGUID", 0 }, { "PortNumber", 0 }, { 0 } };

/* A 64-bit counter that is behind its narrow one is one that the port does not keep. */
static void take_counter(struct reading *reading, struct db_counter column, uint64_t value)
{
	unsigned narrow = ib_counter_places[IB_COUNTERS_BASIC][column.counter].place;
	uint64_t bit = COUNTER_BIT(column.counter), *held = &reading->values[column.counter];

	if (reading->present & bit && (value < *held || (value == *held && !column.extended)))
		return;
	*held = value;
	reading->present |= bit;
	reading->saturated &= ~bit;
	if (!column.extended && narrow && value == bits_max(bits_width(narrow)))
		reading->saturated |= bit;
}

static int read_counters(const struct db_row *row)
{
	struct reading reading = { 0 };
	struct draft_end end;

	if (find_end(row, 0, &end))
		return -1;
	for (size_t column = 0; column < row->header->count; column++) {
		uint64_t value = 0;
		int found = row->counters[column].counter == COUNTER_COUNT
				    ? 0
				    : number_in_cell(row, (int)column, UINT64_MAX, &value);

		if (found < 0)
			return -1;
		/* Some versions write -1 and -2, "unknown", without the sign. */
		if (found && value < UINT64_MAX - 1)
			take_counter(&reading, row->counters[column], value);
	}
	if (reading.present && !draft_port_at(end)->reading) {
		draft_port_at(end)->reading = xmemdup(&reading, sizeof(reading));
		row->draft->has |= DATA_COUNTERS;
	}
	return 0;
}

static const struct db_column label_columns[] = {
	{ "NodeGUID", 0 }, { "PortNum", 0 }, { "Label", 0 }, { 0 }
};

static const char *text_in(const struct db_row *row, unsigned which)
{
	const char *text = csv_cell(row->cells, row->columns[which]);

	return is_unknown(text) ? "" : text;
}

static int read_label(const struct db_row *row)
{
	const char *label = text_in(row, 2);
	struct draft_end end;
	uint64_t number;

	if (find_end(row, 0, &end))
		return -1;
	if (*label && !draft_port_at(end)->cage_label && end.number &&
	    !(text_to_uint(label, UINT64_MAX, &number) && number == end.number))
		draft_port_at(end)->cage_label = xstrndup(label, DESCRIPTION_SIZE);
	return 0;
}

enum {
	CABLE_TYPE = 2,
	CABLE_VENDOR,
	CABLE_PART,
	CABLE_SERIAL,
	CABLE_REVISION,
	CABLE_LENGTH,
	CABLE_PLUG
};

static const struct db_column cable_columns[] = {
	{ "NodeGuid", 0 }, { "PortNum", 0 }, { "TypeDesc", 0 },	  { "Vendor", 0 },    { "PN", 0 },
	{ "SN", 0 },	   { "Rev", 0 },     { "LengthDesc", 0 }, { "Connector", 0 }, { 0 },
};

/* From SFF-8636's words for the transmitter, and its code for a cable that does not unplug. */
static enum cable_kind kind_of_cable(const char *type, uint64_t connector)
{
	enum { NO_SEPARABLE_CONNECTOR = 0x23 };

	if (strcasestr(type, "copper"))
		return strcasestr(type, "active") ? CABLE_ACTIVE_COPPER : CABLE_PASSIVE_COPPER;
	return connector && connector != NO_SEPARABLE_CONNECTOR ? CABLE_TRANSCEIVER
								: CABLE_ACTIVE_OPTICAL;
}

static int read_cable(const struct db_row *row)
{
	struct cable cable = { .meters = strtod(text_in(row, CABLE_LENGTH), NULL) };
	struct draft_end end;
	uint64_t connector;

	if (find_end(row, 0, &end) || number(row, CABLE_PLUG, UINT8_MAX, &connector) < 0)
		return -1;
	if (!*text_in(row, CABLE_TYPE))
		return 0;
	/* The module's page holds whole metres, up to 255. */
	if (!(cable.meters >= 1 && cable.meters <= UINT8_MAX))
		cable.meters = 0;
	cable.connector = (uint8_t)connector;
	cable.kind = kind_of_cable(text_in(row, CABLE_TYPE), connector);
	text_copy(cable.vendor, sizeof(cable.vendor), text_in(row, CABLE_VENDOR));
	text_copy(cable.part, sizeof(cable.part), text_in(row, CABLE_PART));
	text_copy(cable.serial, sizeof(cable.serial), text_in(row, CABLE_SERIAL));
	text_copy(cable.revision, sizeof(cable.revision), text_in(row, CABLE_REVISION));
	cable_encode(&cable, blob_edit(&draft_port_at(end)->module, CABLE_PAGE_SIZE, 0));
	row->draft->has |= DATA_CABLE_INFO;
	return 0;
}

const struct db_section db_sections[] = {
	{ "NODES", node_columns, 3, read_node, false },
	{ "PORTS", port_columns, 2, read_port, false },
	{ "SWITCHES", switch_columns, 1, read_switch, false },
	{ "LINKS", link_columns, 4, read_link, false },
	{ "SM_INFO", manager_columns, 2, read_manager, false },
	{ "PM_INFO", counter_columns, 2, read_counters, false },
	{ "PORT_HIERARCHY_INFO", label_columns, 3, read_label, true },
	{ "CABLE_INFO", cable_columns, 3, read_cable, true },
	{ 0 },
};
