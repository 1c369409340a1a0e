/* From a node's draft to the model, with its forwarding tables and I/O unit. */
#include "reader.h"

enum { PORT_GROUP_LIMIT = 256, MASK_WORDS = 4, CONTROLLER_LIMIT = 255, SERVICE_LIMIT = 255 * 255 };

static const unsigned table_data[TABLE_KIND_COUNT] = {
	[TABLE_LINEAR] = DATA_LINEAR,
	[TABLE_MULTICAST] = DATA_MULTICAST,
	[TABLE_PORT_GROUPS] = DATA_PORT_GROUPS,
	[TABLE_GROUP_FORWARDING] = DATA_PORT_GROUPS,
};

void open_node(struct reader *reader)
{
	reader->draft.parts &= PART_BIT(PART_NODE) - 1;
	reader->node = NO_NODE;
	reader->ports_seen = (struct port_mask){ 0 };
	reader->controllers.count = reader->services.count = 0;
	reader->has_tables = false;
	bits_set(reader->draft.node.switch_info, OPA_SWITCH_GROUP_FORWARDING_CAP, 8192);
}

int add_node(struct reader *reader, const struct frame *frame, struct error *err)
{
	const struct node *node = &reader->draft.node.node;

	if (reader->node != NO_NODE)
		return 0;
	if (reader_check_required(frame, err) < 0)
		return -1;
	if (node->type < NODE_ADAPTER || node->type > NODE_ROUTER)
		return error_set(err, "a node's type must be 1, 2 or 3, not %u", node->type);
	if (node->port_count > PORT_NUMBER_LIMIT)
		return error_set(err, "a node has more than %d ports", PORT_NUMBER_LIMIT);
	reader->node =
		fabric_add_node(reader->dataset->fabric, node->guid, node->type, node->port_count);
	if (reader->node == NO_NODE)
		return error_set(err, "more than %d nodes or %d ports", FABRIC_NODE_LIMIT,
				 FABRIC_PORT_LIMIT);
	return reader_spend(reader, sizeof(*node) + node->port_count * sizeof(struct port), err);
}

/* Tables */

/* Multicast LIDs also come in their 16-bit form. */
static uint32_t long_mlid(uint32_t lid)
{
	return lid >= multicast_first_lid(DIALECT_IB) && lid <= UINT16_MAX + 1
		       ? lid - multicast_first_lid(DIALECT_IB) + multicast_first_lid(DIALECT_OPA)
		       : lid;
}

static int make_tables(struct reader *reader, struct error *err)
{
	const struct node_draft *draft = &reader->draft.node;
	size_t *counts = reader->table_counts;

	if (reader->has_tables)
		return 0;
	counts[TABLE_LINEAR] = draft->linear_size;
	counts[TABLE_GROUP_FORWARDING] = draft->group_forwarding_size;
	counts[TABLE_PORT_GROUPS] = draft->group_size;
	counts[TABLE_MULTICAST] = draft->multicast_size ? long_mlid(draft->multicast_size) -
								  multicast_first_lid(DIALECT_OPA)
							: 0;
	if (counts[TABLE_LINEAR] > LINEAR_LID_LIMIT ||
	    counts[TABLE_GROUP_FORWARDING] > LINEAR_LID_LIMIT ||
	    counts[TABLE_MULTICAST] > MULTICAST_ENTRY_LIMIT ||
	    counts[TABLE_PORT_GROUPS] > PORT_GROUP_LIMIT)
		return error_set(err,
				 "a switch's tables are past the limits of %d LIDs, "
				 "%d multicast LIDs and %d port groups",
				 LINEAR_LID_LIMIT, MULTICAST_ENTRY_LIMIT, PORT_GROUP_LIMIT);
	for (enum table_kind kind = 0; kind < TABLE_KIND_COUNT; kind++) {
		struct out *table = &reader->tables[kind];
		size_t size =
			counts[kind] * (table_holds_masks(kind) ? sizeof(struct port_mask) : 1);

		table->size = 0;
		if (!(table_data[kind] & reader->wanted))
			continue;
		memset(out_reserve(table, size), table_holds_masks(kind) ? 0 : EXIT_NONE, size);
		table->size = size;
		reader->claimed += size;
	}
	reader->has_tables = true;
	/* Equal tables share their memory, but still cost time. */
	return reader->claimed / 4 >> 20 > SNAPSHOT_MEMORY_LIMIT_MB
		       ? reader_spend(reader, reader->claimed, err)
		       : 0;
}

int open_table_entry(struct reader *reader, enum part part, const struct xml_attributes *attributes,
		     struct error *err)
{
	enum table_kind kind = table_of_part(part);
	const char *key = kind == TABLE_PORT_GROUPS ? "PortGroupNumber" : "LID";
	struct leaf *leaf = &reader->leaf;
	uint32_t given;

	if (make_tables(reader, err) < 0 ||
	    read_attribute("Value", attributes, key, UINT32_MAX, &given, err) < 0)
		return -1;
	leaf->index = kind == TABLE_MULTICAST ? long_mlid(given) - multicast_first_lid(DIALECT_OPA)
					      : given;
	if (leaf->index >= reader->table_counts[kind])
		return error_set(err, "%s 0x%x lies beyond the size given for its table", key,
				 given);
	leaf->position = 0;
	if (!table_holds_masks(kind) || !xml_attribute(attributes, "pos").data)
		return 0;
	return read_attribute("Value", attributes, "pos", MASK_WORDS - 1, &leaf->position, err);
}

int close_table_entry(struct reader *reader, enum part part, char *text, struct error *err)
{
	enum table_kind kind = table_of_part(part);
	const struct leaf *leaf = &reader->leaf;
	struct port_mask *mask;
	uint64_t value;

	if (read_number("Value", text, table_holds_masks(kind) ? UINT64_MAX : UINT8_MAX, &value,
			err) < 0)
		return -1;
	if (!table_holds_masks(kind)) {
		reader->tables[kind].data[leaf->index] = (char)value;
		return 0;
	}
	mask = (struct port_mask *)reader->tables[kind].data + leaf->index;
	if (kind == TABLE_MULTICAST) {
		mask->words[leaf->position] = value;
		return 0;
	}
	/* A port group's lowest bit stands for port 1. */
	mask->words[leaf->position] |= value << 1;
	if (leaf->position + 1 < MASK_WORDS)
		mask->words[leaf->position + 1] |= value >> 63;
	return 0;
}

int close_blocks_read(struct reader *reader, char *text, struct error *err)
{
	struct out *blocks = &reader->tables[TABLE_LINEAR_READ];

	text = text_trim(text);
	if (make_tables(reader, err) < 0)
		return -1;
	if (text[strspn(text, "01")] || strlen(text) > LINEAR_LID_LIMIT / LINEAR_BLOCK)
		return error_set(err, "<LinearBlocksRead> needs a 0 or 1 for each block");
	for (blocks->size = 0; *text; text++)
		out_char(blocks, (char)(*text == '1'));
	return 0;
}

static int store_tables(struct reader *reader, struct error *err)
{
	struct tables *tables = reader->dataset->tables;
	unsigned kinds = reader_has(reader, PART_TABLES)
				 ? reader->draft.node.tables
				 : usual_tables(reader_dialect(reader), &reader->draft.node);

	if (make_tables(reader, err) < 0)
		return -1;
	for (enum table_kind kind = 0; kind < TABLE_KIND_COUNT; kind++) {
		const struct out *table = &reader->tables[kind];
		unsigned data = kind == TABLE_LINEAR_READ ? DATA_LINEAR : table_data[kind];

		if (kinds >> kind & 1 && data & reader->wanted &&
		    store_shared(reader, &tables->kinds[kind], reader->node,

				 (struct bytes){ table->data, table->size }, err) < 0)
			return -1;
	}
	tables->edits++;
	reader->dataset->fabric->has |= DATA_ROUTES;
	return 0;
}

/* I/O units */

int close_controller(struct reader *reader, struct error *err)
{
	if (reader->controllers.count >= CONTROLLER_LIMIT)
		return error_set(err, "more than %d I/O controllers on one node", CONTROLLER_LIMIT);
	LIST_ADD(&reader->controllers, reader->draft.controller);
	return 0;
}

int close_service(struct reader *reader, struct error *err)
{
	if (reader->services.count >= SERVICE_LIMIT)
		return error_set(err, "more than %d services on one node", SERVICE_LIMIT);
	reader->draft.service.slot = reader->draft.controller.slot;
	LIST_ADD(&reader->services, reader->draft.service);
	return 0;
}

static int store(struct reader *reader, enum node_record kind, const void *data, size_t size,
		 struct error *err)
{
	return store_shared(reader, &reader->dataset->fabric->node_records[kind], reader->node,
			    (struct bytes){ data, size }, err);
}

static int store_io_unit(struct reader *reader, struct error *err)
{
	if (store(reader, NODE_IO_UNIT, &reader->draft.node.io_unit, sizeof(struct io_unit), err) <
		    0 ||
	    store(reader, NODE_IO_CONTROLLERS, reader->controllers.items,
		  reader->controllers.count * sizeof(struct io_controller), err) < 0)
		return -1;
	return store(reader, NODE_IO_SERVICES, reader->services.items,
		     reader->services.count * sizeof(struct io_service), err);
}

static int store_switch_info(struct reader *reader, struct error *err)
{
	uint8_t *info = reader->draft.node.switch_info;

	bits_set(info, OPA_SWITCH_MULTICAST_TOP,
		 long_mlid((uint32_t)bits_get(info, OPA_SWITCH_MULTICAST_TOP)));
	return store(reader, NODE_SWITCH_INFO, info, OPA_SWITCH_INFO_SIZE, err);
}

/* All but what fabric_add_node() sets. */
static void copy_node_facts(struct node *node, const struct node *facts)
{
	struct node identity = *node;

	*node = *facts;
	node->guid = identity.guid;
	node->type = identity.type;
	node->port_count = identity.port_count;
	node->first_port = identity.first_port;
	node->twin = identity.twin;
	node->silent_since_ms = MAX(node->silent_since_ms, 0);
}

int close_node(struct reader *reader, struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;
	const struct node_draft *draft = &reader->draft.node;
	bool is_switch = fabric_node(fabric, reader->node)->type == NODE_SWITCH;

	copy_node_facts(fabric_edit_node(fabric, reader->node), &draft->node);
	if (is_switch && reader_has(reader, PART_SWITCH_INFO) && store_switch_info(reader, err) < 0)
		return -1;
	if (is_switch && reader_has(reader, PART_SWITCH_DATA) && store_tables(reader, err) < 0)
		return -1;
	if (reader_has(reader, PART_IO_UNIT) && store_io_unit(reader, err) < 0)
		return -1;
	if (bits_get(draft->congestion, BYTES(0, OPA_CONGESTION_INFO_SIZE)) &&
	    store(reader, NODE_CONGESTION_INFO, draft->congestion, OPA_CONGESTION_INFO_SIZE, err) <
		    0)
		return -1;
	return store_records(reader, saved_node_records, &reader->node_records, reader->node, err);
}
