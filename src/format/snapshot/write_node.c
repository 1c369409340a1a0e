/* From the model to a node's draft, and the parts of a node. */
#include "fabscope/base/alloc.h"
#include "writer.h"

/* opareport takes no multicast LID beyond these. */
enum { MULTICAST_SIZE_LIMIT = 0x3fff };

static struct bytes table_of(const struct writer *writer, enum table_kind kind)
{
	return tables_get(writer->view->tables, writer->node, kind);
}

static uint32_t mask_count(const struct writer *writer, enum table_kind kind)
{
	return (uint32_t)MIN(table_of(writer, kind).size / sizeof(struct port_mask),
			     MULTICAST_SIZE_LIMIT);
}

static void draft_tables(struct writer *writer)
{
	struct node_draft *draft = &writer->draft.node;
	uint32_t multicast_count = mask_count(writer, TABLE_MULTICAST);

	for (enum table_kind kind = 0; kind < TABLE_KIND_COUNT; kind++)
		if (table_of(writer, kind).data)
			draft->tables |= 1U << kind;
	if (!draft->tables)
		return;
	/* opareport refuses these two as 0. */
	draft->linear_size = (uint32_t)MAX(table_of(writer, TABLE_LINEAR).size, 1);
	draft->group_size = MAX(mask_count(writer, TABLE_PORT_GROUPS), 1);
	draft->group_forwarding_size = (uint32_t)table_of(writer, TABLE_GROUP_FORWARDING).size;
	if (multicast_count)
		draft->multicast_size = multicast_first_lid(DIALECT_OPA) + multicast_count;
	writer_mark(writer, PART_SWITCH_DATA, true);
	writer_mark(writer, PART_MULTICAST, multicast_count);
	writer_mark(writer, PART_BLOCKS_READ, table_of(writer, TABLE_LINEAR_READ).data);
	writer_mark(writer, PART_TABLES,
		    draft->tables != usual_tables(writer->fabric->dialect, draft));
}

static void draft_switch(struct writer *writer)
{
	const struct fabric *fabric = writer->fabric;
	const void *info = fabric_node_record(fabric, writer->node, NODE_SWITCH_INFO).data;
	struct node_draft *draft = &writer->draft.node;
	uint32_t first = multicast_first_lid(DIALECT_OPA);

	draft_tables(writer);
	draft->switch_lid = fabric_port(fabric, draft->node.first_port)->lid;
	writer_mark(writer, PART_SWITCH_INFO, info || fabric->dialect == DIALECT_IB);
	if (fabric->dialect == DIALECT_IB) {
		stand_in_switch_info(info, draft->switch_info);
		if (!info && draft->linear_size) {
			bits_set(draft->switch_info, OPA_SWITCH_LINEAR_CAP, draft->linear_size);
			bits_set(draft->switch_info, OPA_SWITCH_LINEAR_TOP, draft->linear_size - 1);
		}
		if (draft->multicast_size)
			bits_set(draft->switch_info, OPA_SWITCH_MULTICAST_TOP,
				 draft->multicast_size - 1);
	} else if (info) {
		memcpy(draft->switch_info, info, sizeof(draft->switch_info));
		if (bits_get(info, OPA_SWITCH_MULTICAST_TOP) < first)
			bits_set(draft->switch_info, OPA_SWITCH_MULTICAST_TOP, 0);
	}
}

void write_node(struct writer *writer, const struct element *element, node_id id)
{
	const struct fabric *fabric = writer->fabric;
	struct node_draft *draft = &writer->draft.node;
	struct bytes congestion = fabric_node_record(fabric, id, NODE_CONGESTION_INFO);
	const struct io_unit *io_unit = fabric_io_unit(fabric, id);

	writer->node = id;
	writer->draft.parts &= PART_BIT(PART_NODE) - 1;
	*draft = (struct node_draft){ .node = *fabric_node(fabric, id) };
	if (draft->node.type == NODE_SWITCH)
		draft_switch(writer);
	if (congestion.size == sizeof(draft->congestion))
		memcpy(draft->congestion, congestion.data, congestion.size);
	if (io_unit)
		draft->io_unit = *io_unit;
	writer_mark(writer, PART_IO_UNIT, io_unit);
	writer_mark(writer, PART_NODE_RECORD, write_records(writer, saved_node_records, id, true));
	open_element(writer, element, 0);
	tree_attribute_hex(&writer->tree, "id", draft->node.guid, 16);
	finish_element(writer, element, 0);
}

static void write_controllers(struct writer *writer, const struct element *element)
{
	size_t count;
	const struct io_controller *all =
		fabric_io_controllers(writer->fabric, writer->node, &count);

	for (size_t i = 0; i < count; i++) {
		writer->draft.controller = all[i];
		open_element(writer, element, 0);
		tree_attribute_hex(&writer->tree, "id", all[i].guid, 16);
		finish_element(writer, element, 0);
	}
}

static void write_services(struct writer *writer, const struct element *element)
{
	size_t count;
	const struct io_service *all = fabric_io_services(writer->fabric, writer->node, &count);

	for (size_t i = 0; i < count; i++) {
		if (all[i].slot != writer->draft.controller.slot)
			continue;
		writer->draft.service = all[i];
		open_element(writer, element, 0);
		tree_attribute(&writer->tree, "id", all[i].name);
		finish_element(writer, element, 0);
	}
}

static void write_exits(struct writer *writer, const struct element *element, enum table_kind kind)
{
	struct bytes table = table_of(writer, kind);
	const uint8_t *exits = table.data;

	for (size_t lid = 0; lid < table.size; lid++) {
		if (exits[lid] == EXIT_NONE)
			continue;
		tree_open(&writer->tree, element->name);
		tree_attribute_hex(&writer->tree, "LID", lid, 1);
		tree_close_with_uint(&writer->tree, exits[lid]);
	}
}

static void write_masks(struct writer *writer, const struct element *element, enum table_kind kind)
{
	const struct port_mask *masks = table_of(writer, kind).data;
	const unsigned words = COUNT_OF(masks->words);
	uint32_t count = mask_count(writer, kind);
	struct tree *tree = &writer->tree;

	for (unsigned position = 0; masks && position < words; position++) {
		for (uint32_t i = 0; i < count; i++) {
			uint64_t value = masks[i].words[position];

			/* A port group's lowest bit stands for port 1. */
			if (kind == TABLE_PORT_GROUPS)
				value = value >> 1 |
					(position + 1 < words ? masks[i].words[position + 1] << 63
							      : 0);
			if (!value)
				continue;
			tree_open(tree, element->name);
			if (kind == TABLE_PORT_GROUPS)
				tree_attribute_uint(tree, "PortGroupNumber", i, 0);
			if (kind == TABLE_MULTICAST || position)
				tree_attribute_uint(tree, "pos", position, 0);
			if (kind == TABLE_MULTICAST)
				tree_attribute_hex(tree, "LID",
						   multicast_first_lid(DIALECT_OPA) + i, 1);
			tree_close_with_hex(tree, value, 1);
		}
	}
}

static void write_blocks_read(struct writer *writer, const struct element *element)
{
	struct bytes blocks = table_of(writer, TABLE_LINEAR_READ);
	char marks[LINEAR_LID_LIMIT / LINEAR_BLOCK + 1] = "";

	if (!blocks.data)
		return;
	for (size_t i = 0; i < MIN(blocks.size, sizeof(marks) - 1); i++)
		marks[i] = ((const uint8_t *)blocks.data)[i] ? '1' : '0';
	tree_text(&writer->tree, element->name, marks);
}

void write_node_part(struct writer *writer, const struct element *element)
{
	switch (element->part) {
	case PART_IO_UNIT:
		if (!writer_has(writer, PART_IO_UNIT))
			break;
		open_element(writer, element, 0);
		tree_attribute_hex(&writer->tree, "id", writer->draft.node.node.guid, 16);
		finish_element(writer, element, 0);
		break;
	case PART_CONTROLLER:
		write_controllers(writer, element);
		break;
	case PART_SERVICE:
		write_services(writer, element);
		break;
	case PART_LINEAR_ENTRY:
	case PART_GROUP_FORWARDING_ENTRY:
		write_exits(writer, element, table_of_part(element->part));
		break;
	case PART_MULTICAST_ENTRY:
	case PART_GROUP_ENTRY:
		write_masks(writer, element, table_of_part(element->part));
		break;
	case PART_BLOCKS_READ:
		write_blocks_read(writer, element);
		break;
	case PART_NODE_RECORD:
		write_records(writer, saved_node_records, writer->node, false);
		break;
	default:
		if (writer_has(writer, element->part))
			write_element(writer, element, 0);
	}
}
