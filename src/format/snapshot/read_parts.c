/* What each part does as it opens and closes, and the parts that belong to the whole fabric. */
#include <inttypes.h>

#include "reader.h"

enum { MANAGER_LIMIT = 65536 };

int reader_spend(struct reader *reader, size_t bytes, struct error *err)
{
	reader->memory += bytes;
	if (reader->memory >> 20 < SNAPSHOT_MEMORY_LIMIT_MB)
		return 0;
	return error_set(err, "the snapshot needs more than the limit of %d MB",
			 SNAPSHOT_MEMORY_LIMIT_MB);
}

static int open_root(struct reader *reader, const struct xml_attributes *attributes,
		     struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;
	uint32_t seconds = 0;

	fabric->dialect = DIALECT_OPA;
	if (attribute_is(attributes, "dialect", "InfiniBand"))
		fabric->dialect = DIALECT_IB;
	else if (xml_attribute(attributes, "dialect").data)
		return error_set(err, "this version does not know the snapshot's dialect");
	if (xml_attribute(attributes, "unixtime").data &&
	    read_attribute("Snapshot", attributes, "unixtime", UINT32_MAX, &seconds, err) < 0)
		return -1;
	fabric->taken_ms = seconds * INT64_C(1000);
	fabric->has = DATA_OF_ANY_SNAPSHOT;
	for (const struct root_flag *flag = root_flags; flag->name; flag++)
		if (attribute_is(attributes, flag->name, "1"))
			fabric->has |= flag->data;
	return 0;
}

static int close_root(struct reader *reader, struct error *err)
{
	static const unsigned skippable =
		DATA_COUNTERS | DATA_ROUTES | DATA_QOS | DATA_BUFFER_CONTROL | DATA_CABLE_INFO;
	struct fabric *fabric = reader->dataset->fabric;

	if (!fabric->node_count)
		return error_set(err, "the snapshot has no nodes");
	if (reader_has(reader, PART_DATA))
		fabric->has = reader->draft.has;
	if (reader_has(reader, PART_PREFIX))
		fabric->subnet_prefix = reader->draft.subnet_prefix;
	fabric->has &= reader->wanted | ~skippable;
	fabric->cut_short = reader->draft.cut_short;
	fabric_set_record(fabric, FABRIC_MANAGERS, reader->managers.items,
			  reader->managers.count * sizeof(struct manager));
	fabric_set_record(fabric, FABRIC_GROUP_MEMBERS, reader->members.data, reader->members.size);
	fabric_set_record(fabric, FABRIC_VIRTUAL_FABRICS, reader->virtual_fabrics.data,
			  reader->virtual_fabrics.size);
	return store_records(reader, saved_fabric_records, &reader->fabric_records, 0, err);
}

static int find_port(const struct reader *reader, const struct port_reference *reference,
		     port_id *id, struct error *err)
{
	const struct fabric *fabric = reader->dataset->fabric;
	uint64_t added = (uint64_t)reader->first_added + reference->added_node - 1;

	*id = NO_PORT;
	if (!reference->added_node)
		*id = fabric_find_port(fabric, reference->node_guid, reference->number);
	else if (added < fabric->node_count)
		*id = node_port(fabric_node(fabric, (node_id)added), reference->number);
	if (*id != NO_PORT)
		return 0;
	return error_set(err, "port %u of node 0x%016" PRIx64 " is not among the nodes above",
			 reference->number, reference->node_guid);
}

static int close_link(struct reader *reader, struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;
	const struct port_reference *references[] = { &reader->draft.from, &reader->draft.to };
	bool pulled = reader->frames[reader->depth - 1].element->part == PART_LAST_PEERS;
	port_id ends[2];

	for (size_t i = 0; i < 2; i++) {
		if (find_port(reader, references[i], &ends[i], err) < 0)
			return -1;
		if (fabric_port(fabric, ends[i])->peer != NO_PORT && (!pulled || i == 0))
			return error_set(err, "port %u of node 0x%016" PRIx64 " has two links",
					 references[i]->number, references[i]->node_guid);
		if (references[i]->number == 0)
			return error_set(err, "a link ends at a switch's port 0");
	}
	if (ends[0] == ends[1])
		return error_set(err, "a link has the same port at both ends");
	if (pulled) {
		fabric_edit_port(fabric, ends[0])->last_peer = ends[1];
		return 0;
	}
	/* Connecting is a change of the moment, and would forget the last rates. */
	struct rate rates[] = { fabric_port(fabric, ends[0])->last_rate,
				fabric_port(fabric, ends[1])->last_rate };

	fabric_connect(fabric, ends[0], ends[1]);
	for (size_t i = 0; i < 2; i++)
		fabric_edit_port(fabric, ends[i])->last_rate = rates[i];
	return 0;
}

static int close_manager(struct reader *reader, struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;
	struct manager_draft *draft = &reader->draft.manager;
	port_id *port = &draft->manager.port;

	if (reader->managers.count >= MANAGER_LIMIT)
		return error_set(err, "more than %d subnet managers", MANAGER_LIMIT);
	if (reader_has(reader, PART_MANAGER_PORT)) {
		if (find_port(reader, &draft->port, port, err) < 0)
			return -1;
	} else {
		/* Only once, or a file of nodes and managers in turn would take quadratic time. */
		if (!fabric->by_lid)
			fabric_reindex(fabric);
		*port = fabric_find_port_guid(fabric, draft->port_guid);
		if (*port == NO_PORT || fabric_port(fabric, *port)->lid != draft->lid)
			*port = fabric_find_lid(fabric, draft->lid);
		if (*port == NO_PORT)
			return error_set(err, "no port has the subnet manager's LID 0x%x",
					 draft->lid);
	}
	LIST_ADD(&reader->managers, draft->manager);
	return 0;
}

static int append(struct reader *reader, struct out *records, const void *record, size_t size,
		  struct error *err)
{
	if (records->size > SAVED_RECORD_SIZE_LIMIT)
		return error_set(err, "more than %zu of <%s>", SAVED_RECORD_SIZE_LIMIT / size,
				 reader->frames[reader->depth].element->name);
	out_bytes(records, record, size);
	return 0;
}

static int add_member(struct reader *reader, struct error *err)
{
	mcmember_set_mlid(reader->draft.member, reader->draft.mlid);
	return append(reader, &reader->members, reader->draft.member, MCMEMBER_SIZE, err);
}

/* A part that several elements share starts anew only at the first. */
static void open_port_table(struct reader *reader, enum part part)
{
	if (reader_has(reader, part))
		return;
	if (part == PART_SC_TO_SC) {
		memset(reader->exit_maps, SC_UNMAPPED, sizeof(reader->exit_maps));
		return;
	}
	memset(reader->draft.arbitration, 0, sizeof(reader->draft.arbitration));
	memset(reader->weight_counts, 0, sizeof(reader->weight_counts));
}

static int begin_part(struct reader *reader, enum part part,
		      const struct xml_attributes *attributes, struct error *err)
{
	switch (part) {
	case PART_SNAPSHOT:
		return open_root(reader, attributes, err);
	case PART_ADDED_NODES:
		reader->first_added = reader->dataset->fabric->node_count;
		return 0;
	case PART_MANAGER:
		reader->draft.parts &= ~PART_BIT(PART_MANAGER_PORT);
		return 0;
	case PART_GROUP:
		reader->draft.parts &= ~PART_BIT(PART_MEMBER);
		reader->draft.mlid = 0;
		return 0;
	case PART_NODE:
		open_node(reader);
		return 0;
	case PART_PORT:
		open_port(reader);
		return add_node(reader, &reader->frames[reader->depth], err);
	case PART_LINEAR_ENTRY:
	case PART_MULTICAST_ENTRY:
	case PART_GROUP_ENTRY:
	case PART_GROUP_FORWARDING_ENTRY:
		return open_table_entry(reader, part, attributes, err);
	case PART_SC_TO_SC:
	case PART_ARBITRATION:
		open_port_table(reader, part);
		return 0;
	case PART_EXIT_PORTS:
		return open_exit_ports(reader, attributes, err);
	case PART_WEIGHT:
		return read_attribute("Weight", attributes, "VL", UINT8_MAX, &reader->leaf.index,
				      err);
	default:
		return 0;
	}
}

enum xml_step open_part(struct reader *reader, const struct element *element,
			const struct xml_attributes *attributes, struct error *err)
{
	switch (element->part) {
	case PART_PORT_RECORD:
		return open_record(reader, saved_port_records, &reader->port_records, attributes,
				   err);
	case PART_NODE_RECORD:
		return open_record(reader, saved_node_records, &reader->node_records, attributes,
				   err);
	case PART_FABRIC_RECORD:
		return open_record(reader, saved_fabric_records, &reader->fabric_records,
				   attributes, err);
	default:
		break;
	}
	if (begin_part(reader, element->part, attributes, err) < 0)
		return XML_FAIL;
	reader->draft.parts |= PART_BIT(element->part);
	return element->children ? XML_ENTER : XML_COLLECT;
}

static int close_leaf_part(struct reader *reader, const struct element *element, char *text,
			   struct error *err)
{
	switch (element->part) {
	case PART_LINEAR_ENTRY:
	case PART_MULTICAST_ENTRY:
	case PART_GROUP_ENTRY:
	case PART_GROUP_FORWARDING_ENTRY:
		return close_table_entry(reader, element->part, text, err);
	case PART_BLOCKS_READ:
		return close_blocks_read(reader, text, err);
	case PART_WEIGHT:
		return close_weight(reader, element->section, text, err);
	case PART_PKEY:
		return close_pkey(reader, text, err);
	case PART_PORT_RECORD:
	case PART_NODE_RECORD:
	case PART_FABRIC_RECORD:
		return close_record(reader, text, err);
	default:
		return 0;
	}
}

int close_part(struct reader *reader, const struct element *element, char *text, struct error *err)
{
	switch (element->part) {
	case PART_SNAPSHOT:
		return close_root(reader, err);
	case PART_MANAGER:
		return close_manager(reader, err);
	case PART_LINK:
		return close_link(reader, err);
	case PART_LOCAL_PORT:
		return find_port(reader, &reader->draft.from, &reader->dataset->fabric->local_port,
				 err);
	case PART_GROUP:
		return reader_has(reader, PART_MEMBER) ? 0 : add_member(reader, err);
	case PART_MEMBER:
		return add_member(reader, err);
	case PART_VIRTUAL_FABRIC:
		return append(reader, &reader->virtual_fabrics, reader->draft.virtual_fabric,
			      VFINFO_SIZE, err);
	case PART_NODE:
		if (add_node(reader, &reader->frames[reader->depth], err) < 0)
			return -1;
		return close_node(reader, err);
	case PART_CONTROLLER:
		return close_controller(reader, err);
	case PART_SERVICE:
		return close_service(reader, err);
	case PART_PORT:
		return close_port(reader, err);
	case PART_EXIT_PORTS:
		close_exit_ports(reader);
		return 0;
	default:
		return close_leaf_part(reader, element, text, err);
	}
}
