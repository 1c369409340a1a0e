/* The fabric manager's Omni-Path records. Those in InfiniBand's format are common code's. */
#include <string.h>

#include "agents.h"
#include "fabscope/model/cable.h"
#include "fabscope/model/sa_records.h"

enum {
	NODE_RECORD_DESCRIPTION = OPA_RECORD_BODY + OPA_NODE_INFO_SIZE,
	NODE_RECORD_GUID = BYTES(OPA_RECORD_BODY + 16, 8),
	NODE_RECORD_PORT_GUID = BYTES(OPA_RECORD_BODY + 24, 8),
	LINK_RECORD_SIZE = 12,
	LINK_RECORD_TO_PORT = BYTES(5, 1),
	LINK_RECORD_TO_LID = BYTES(8, 4),
	CABLE_RECORD_LENGTH = BITS_IN(5, 1, 7, 1),
	CABLE_RECORD_ADDRESS = BITS_IN(6, 2, 15, 4),
	CABLE_RECORD_PORT_TYPE = BITS_IN(6, 2, 3, 0),
	CLASS_INFO_SIZE = 80,
	COMPONENT_LIMIT = 10,
};

struct query {
	struct sim *sim;
	const struct fabric *fabric;
	const struct record_kind *kind;
	struct sim_reply *reply;
	uint64_t components;
	uint8_t wanted[OPA_PORT_RECORD_SIZE];
};

struct record_kind {
	enum opa_sa_attribute id;
	unsigned size;
	/* Offers the records about one port, which have its LID; NULL for a list in the truth. */
	void (*offer_port)(struct query *query, port_id id, uint8_t *record);
	enum fabric_record list;
	unsigned components[COMPONENT_LIMIT]; /* the field that each bit of the mask selects */
};

static void offer(struct query *query, const uint8_t *record)
{
	for (unsigned bit = 0; bit < COMPONENT_LIMIT; bit++) {
		unsigned place = query->kind->components[bit];

		if (place && query->components >> bit & 1 &&
		    bits_get(record, place) != bits_get(query->wanted, place))
			return;
	}
	memcpy(sim_sa_table_add(query->reply), record, query->kind->size);
}

static bool is_end_port(const struct query *query, port_id id)
{
	return fabric_end_port(query->fabric, id) == id;
}

static void offer_node(struct query *query, port_id id, uint8_t *record)
{
	if (!is_end_port(query, id))
		return;
	opa_node_encode(query->fabric, id, record + OPA_RECORD_BODY);
	memcpy(record + NODE_RECORD_DESCRIPTION, fabric_node_of(query->fabric, id)->description,
	       DESCRIPTION_SIZE);
	offer(query, record);
}

static void offer_port_info(struct query *query, port_id id, uint8_t *record)
{
	bits_set(record, OPA_RECORD_PORT, fabric_port(query->fabric, id)->number);
	sim_opa_port_info(query->sim, id, id, record + OPA_RECORD_BODY);
	bits_set(record + OPA_RECORD_BODY, OPA_PORT_M_KEY, 0);
	sim_copy_part(record + OPA_PORT_RECORD_LOG,
		      fabric_port_record(query->fabric, id, PORT_DOWN_LOG), 0, OPA_DOWN_LOG_SIZE);
	offer(query, record);
}

static void offer_switch_info(struct query *query, port_id id, uint8_t *record)
{
	if (fabric_port(query->fabric, id)->number)
		return;
	sim_opa_switch_info(query->sim, fabric_port(query->fabric, id)->node,
			    record + OPA_RECORD_BODY);
	offer(query, record);
}

static void offer_manager(struct query *query, port_id id, uint8_t *record)
{
	const struct manager *manager = fabric_manager_at(query->sim->truth.fabric, id);

	if (!manager)
		return;
	sim_opa_manager_info(query->sim, manager, record + OPA_RECORD_BODY);
	offer(query, record);
}

static void offer_link(struct query *query, port_id id, uint8_t *record)
{
	const struct port *port = fabric_port(query->fabric, id);

	if (port->peer == NO_PORT || !fabric_port_lid(query->fabric, port->peer))
		return;
	bits_set(record, OPA_RECORD_PORT, port->number);
	bits_set(record, LINK_RECORD_TO_PORT, fabric_port(query->fabric, port->peer)->number);
	bits_set(record, LINK_RECORD_TO_LID, fabric_port_lid(query->fabric, port->peer));
	offer(query, record);
}

/* The manager keeps only the page that tells what the module is. */
static void offer_cable(struct query *query, port_id id, uint8_t *record)
{
	uint8_t memory[SIM_MODULE_SIZE];

	if (!sim_module_memory(query->sim, id, memory))
		return;
	bits_set(record, OPA_RECORD_PORT, fabric_port(query->fabric, id)->number);
	bits_set(record, CABLE_RECORD_LENGTH, OPA_BLOCK_SIZE - 1);
	bits_set(record, CABLE_RECORD_PORT_TYPE, OPA_TYPE_STANDARD);
	for (unsigned at = CABLE_PAGE_SIZE; at < 2 * CABLE_PAGE_SIZE; at += OPA_BLOCK_SIZE) {
		bits_set(record, CABLE_RECORD_ADDRESS, at);
		memcpy(record + OPA_RECORD_BODY, memory + at, OPA_BLOCK_SIZE);
		offer(query, record);
	}
}

static void offer_congestion_info(struct query *query, port_id id, uint8_t *record)
{
	node_id node = fabric_port(query->fabric, id)->node;

	if (!is_end_port(query, id))
		return;
	sim_copy_part(record + OPA_RECORD_BODY,
		      fabric_node_record(query->fabric, node, NODE_CONGESTION_INFO), 0,
		      OPA_CONGESTION_INFO_SIZE);
	offer(query, record);
}

static const struct record_kind kinds[] = {
	{ OPA_SA_NODE, NODE_RECORD_DESCRIPTION + DESCRIPTION_SIZE, offer_node,
	  .components = { OPA_RECORD_LID, [8] = NODE_RECORD_GUID, [9] = NODE_RECORD_PORT_GUID } },
	{ OPA_SA_PORT_INFO, OPA_PORT_RECORD_SIZE, offer_port_info,
	  .components = { OPA_RECORD_LID, OPA_RECORD_PORT } },
	{ OPA_SA_SWITCH_INFO, OPA_RECORD_BODY + OPA_SWITCH_INFO_SIZE, offer_switch_info,
	  .components = { OPA_RECORD_LID } },
	{ OPA_SA_SM_INFO, OPA_RECORD_BODY + OPA_SM_INFO_SIZE, offer_manager,
	  .components = { OPA_RECORD_LID } },
	{ OPA_SA_LINK, LINK_RECORD_SIZE, offer_link,
	  .components = { OPA_RECORD_LID, OPA_RECORD_PORT, [4] = LINK_RECORD_TO_LID } },
	{ OPA_SA_CABLE_INFO, OPA_RECORD_BODY + OPA_BLOCK_SIZE, offer_cable,
	  .components = { OPA_RECORD_LID, OPA_RECORD_PORT } },
	{ OPA_SA_CONGESTION_INFO, OPA_RECORD_BODY + OPA_CONGESTION_INFO_SIZE, offer_congestion_info,
	  .components = { OPA_RECORD_LID } },
	{ OPA_SA_VIRTUAL_FABRIC, VFINFO_SIZE, .list = FABRIC_VIRTUAL_FABRICS,
	  .components = { VFINFO_INDEX, VFINFO_PKEY } },
	{ OPA_SA_QUARANTINED, QUARANTINE_SIZE, .list = FABRIC_QUARANTINED },
};

static void offer_list(struct query *query)
{
	struct bytes list = fabric_record(query->fabric, query->kind->list);

	for (size_t at = 0; at + query->kind->size <= list.size; at += query->kind->size)
		offer(query, (const uint8_t *)list.data + at);
}

static void offer_ports(struct query *query)
{
	port_id first = 0, end = query->fabric->port_count;

	if (query->components & OPA_RECORD_BY_LID) {
		first = fabric_find_lid(query->fabric,
					(uint32_t)bits_get(query->wanted, OPA_RECORD_LID));
		end = first == NO_PORT ? 0 : node_end_port(fabric_node_of(query->fabric, first));
	}
	for (port_id id = first; id < end; id++) {
		uint8_t record[OPA_PORT_RECORD_SIZE] = { 0 };

		bits_set(record, OPA_RECORD_LID, fabric_port_lid(query->fabric, id));
		if (bits_get(record, OPA_RECORD_LID))
			query->kind->offer_port(query, id, record);
	}
}

/* A Get is answered with its one record, outside any table. */
static unsigned single_record(struct sim_reply *reply)
{
	size_t count = (reply->size - SA_DATA) / (8 * bits_get(reply->mad, SA_RECORD_WORDS));

	memset(reply->mad + MAD_HEADER_SIZE, 0, bits_byte(SA_SM_KEY) - MAD_HEADER_SIZE);
	if (count == 1)
		return 0;
	sim_reply_resize(reply, SA_DATA);
	return count ? SA_STATUS_TOO_MANY_RECORDS : SA_STATUS_NO_RECORDS;
}

unsigned sim_opa_answer_sa(struct sim *sim, const struct sim_request *request,
			   struct sim_reply *reply)
{
	uint64_t id = bits_get(reply->mad, MAD_ATTRIBUTE);
	uint64_t method = bits_get(request->mad, MAD_METHOD);
	struct query query = { .sim = sim,
			       .fabric = sim_fabric(sim),
			       .kind = kinds,
			       .reply = reply,
			       .components = bits_get(reply->mad, SA_COMPONENTS) };

	memcpy(query.wanted, reply->mad + SA_DATA, sizeof(query.wanted));
	sim_reply_resize(reply, SA_DATA);
	if (method != MAD_GET && method != MAD_GET_TABLE)
		return MAD_STATUS_BAD_METHOD;
	if (id == ATTRIBUTE_CLASS_PORT_INFO) {
		sim_class_port_info(sim_reply_resize(reply, SA_DATA + CLASS_INFO_SIZE) + SA_DATA,
				    request->mad, 0);
		return 0;
	}
	if (id == SA_PATH_RECORD || id == SA_MEMBER_RECORD)
		return MAD_STATUS_BAD_VERSION;
	while (query.kind->id != id)
		if (++query.kind == kinds + COUNT_OF(kinds))
			return MAD_STATUS_BAD_ATTRIBUTE;
	if (id == OPA_SA_QUARANTINED && (query.components || method != MAD_GET_TABLE))
		return SA_STATUS_INVALID;
	sim_sa_table_start(reply, query.kind->size);
	if (query.kind->offer_port)
		offer_ports(&query);
	else
		offer_list(&query);
	return method == MAD_GET ? single_record(reply) : 0;
}
