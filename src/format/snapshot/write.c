/* The parts that belong to the whole fabric, and which of them opareport may see. */
#include <stdlib.h>

#include "fabscope/base/alloc.h"
#include "fabscope/format/snapshot.h"
#include "writer.h"

static bool is_added(const struct writer *writer, port_id port)
{
	return writer->added_numbers[fabric_port(writer->fabric, port)->node];
}

/* Those under <Nodes> go by GUID, as in opareport's own files, and the added ones by id. */
static node_id *nodes_in_order(const struct writer *writer)
{
	size_t present_count, count = 0;
	const node_id *present = fabric_nodes_by_guid(writer->fabric, &present_count);
	node_id *order = xcalloc(writer->fabric->node_count, sizeof(*order));

	for (size_t i = 0; i < present_count; i++)
		if (!writer->added_numbers[present[i]])
			order[count++] = present[i];
	FOR_EACH_NODE(writer->fabric, id)
		if (writer->added_numbers[id])
			order[count + writer->added_numbers[id] - 1] = id;
	return order;
}

static void sort_out_nodes(struct writer *writer)
{
	const struct fabric *fabric = writer->fabric;
	struct index lids = { 0 };
	uint32_t added = 0;

	writer->added_numbers = xcalloc(fabric->node_count, sizeof(*writer->added_numbers));
	writer->addressed = bitset_new(fabric->port_count);
	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);

		if (node->gone || fabric_find_node(fabric, node->guid) != id) {
			writer->added_numbers[id] = ++added;
			continue;
		}
		FOR_EACH_PORT_OF(node, each) {
			const struct port *port = fabric_port(fabric, each);

			if (port_claims_lid(port, fabric_end_port(fabric, each) != each) &&
			    index_get(&lids, port->lid) == INDEX_NONE) {
				index_put(&lids, port->lid, each);
				bitset_add(&writer->addressed, each);
			}
		}
	}
	index_free(&lids);
	writer_mark(writer, PART_ADDED_NODES, added);
}

static struct port_reference reference_to(const struct writer *writer, port_id id)
{
	const struct port *port = fabric_port(writer->fabric, id);

	return (struct port_reference){ fabric_node(writer->fabric, port->node)->guid,
					writer->added_numbers[port->node], port->number };
}

/* The far end, if the port's link belongs in that list; else NO_PORT. */
static port_id listed_peer(const struct writer *writer, enum part section, port_id id)
{
	const struct port *port = fabric_port(writer->fabric, id);

	if (section == PART_LAST_PEERS)
		return port->peer == NO_PORT ? port->last_peer : NO_PORT;
	if (!fabric_leads_link(writer->fabric, id))
		return NO_PORT;
	return (is_added(writer, id) || is_added(writer, port->peer)) == (section != PART_NONE)
		       ? port->peer
		       : NO_PORT;
}

static void write_links(struct writer *writer, const struct element *element)
{
	for (size_t i = 0; i < writer->fabric->node_count; i++) {
		const struct node *node = fabric_node(writer->fabric, writer->order[i]);

		FOR_EACH_PORT_OF(node, id) {
			port_id peer = listed_peer(writer, writer->section, id);

			if (peer == NO_PORT)
				continue;
			writer->draft.from = reference_to(writer, id);
			writer->draft.to = reference_to(writer, peer);
			open_element(writer, element, 0);
			tree_port_id(&writer->tree, node->guid, writer->draft.from.number);
			finish_element(writer, element, 0);
		}
	}
}

static void write_managers(struct writer *writer, const struct element *element)
{
	const struct fabric *fabric = writer->fabric;
	struct manager_draft *draft = &writer->draft.manager;
	size_t count;
	struct manager *managers = managers_by_port_guid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		const struct port *port = fabric_port(fabric, managers[i].port);
		bool addressed = bitset_has(&writer->addressed, managers[i].port);

		if (addressed == (writer->section != PART_NONE))
			continue;
		*draft =
			(struct manager_draft){ managers[i], reference_to(writer, managers[i].port),
						port->guid, port->lid };
		if (writer->view->status.live)
			draft->manager.key = 0;
		writer_mark(writer, PART_MANAGER_PORT,
			    !addressed || !port->lid ||
				    fabric_find_port_guid(fabric, port->guid) != managers[i].port);
		open_element(writer, element, 0);
		tree_port_id(&writer->tree, draft->port.node_guid, port->number);
		finish_element(writer, element, 0);
	}
	free(managers);
}

static void write_member(struct writer *writer, const struct element *element,
			 const uint8_t *record, size_t gid_offset)
{
	memcpy(writer->draft.member, record, MCMEMBER_SIZE);
	writer->draft.mlid = mcmember_mlid(record, DIALECT_OPA);
	if (writer->fabric->dialect == DIALECT_IB)
		stand_in_member(writer->draft.member);
	open_element(writer, element, 0);
	tree_attribute(&writer->tree, "id", gid_as_halves(record + gid_offset).text);
	finish_element(writer, element, 0);
}

static void write_groups(struct writer *writer, const struct element *element)
{
	struct member_groups groups = member_groups_of(writer->fabric);

	for (size_t i = 0; i < groups.count; i++) {
		writer->group = &groups.items[i];
		write_member(writer, element, writer->group->members[0], bits_byte(MCMEMBER_MGID));
	}
	member_groups_free(&groups);
}

static void write_virtual_fabrics(struct writer *writer, const struct element *element)
{
	struct bytes all = fabric_record(writer->fabric, FABRIC_VIRTUAL_FABRICS);

	for (size_t i = 0; i < all.size / VFINFO_SIZE; i++) {
		memcpy(writer->draft.virtual_fabric, (const uint8_t *)all.data + i * VFINFO_SIZE,
		       VFINFO_SIZE);
		write_element(writer, element, 0);
	}
}

static void write_once(struct writer *writer, const struct element *element)
{
	if (!writer_has(writer, element->part))
		return;
	if (element->part == PART_LOCAL_PORT)
		writer->draft.from = reference_to(writer, writer->fabric->local_port);
	if (element->part >= PART_ADDED_NODES && element->part <= PART_LAST_PEERS)
		writer->section = element->part;
	write_element(writer, element, 0);
}

void write_part(struct writer *writer, const struct element *element)
{
	switch (element->part) {
	case PART_MANAGER:
		write_managers(writer, element);
		break;
	case PART_LINK:
		write_links(writer, element);
		break;
	case PART_GROUP:
		write_groups(writer, element);
		break;
	case PART_MEMBER:
		for (size_t i = 0; i < writer->group->count; i++)
			write_member(writer, element, writer->group->members[i],
				     bits_byte(MCMEMBER_PORT_PREFIX));
		break;
	case PART_VIRTUAL_FABRIC:
		write_virtual_fabrics(writer, element);
		break;
	case PART_FABRIC_RECORD:
		write_records(writer, saved_fabric_records, 0, false);
		break;
	case PART_NODE:
		for (size_t i = 0; i < writer->fabric->node_count; i++)
			if (!writer->added_numbers[writer->order[i]] == !writer->section)
				write_node(writer, element, writer->order[i]);
		break;
	case PART_PORT:
		write_ports(writer, element);
		break;
	default:
		(element->part > PART_PORT   ? write_port_part
		 : element->part > PART_NODE ? write_node_part
					     : write_once)(writer, element);
	}
}

static void draft_whole(struct writer *writer)
{
	const struct fabric *fabric = writer->fabric;
	size_t count;
	const struct manager *managers = fabric_managers(fabric, &count);
	uint64_t prefix = 0;

	for (size_t i = 0; i < count; i++)
		if (!bitset_has(&writer->addressed, managers[i].port))
			writer_mark(writer, PART_ADDED_MANAGERS, true);
	FOR_EACH_PORT(fabric, id) {
		const void *info = fabric_port_record(fabric, id, PORT_INFO).data;

		if (listed_peer(writer, PART_ADDED_LINKS, id) != NO_PORT)
			writer_mark(writer, PART_ADDED_LINKS, true);
		if (listed_peer(writer, PART_LAST_PEERS, id) != NO_PORT)
			writer_mark(writer, PART_LAST_PEERS, true);
		if (!prefix && info && fabric->dialect == DIALECT_OPA &&
		    fabric_end_port(fabric, id) == id)
			prefix = bits_get(info, OPA_PORT_SUBNET_PREFIX);
	}
	writer->draft.has = fabric->has;
	writer->draft.cut_short = fabric->cut_short;
	writer->draft.subnet_prefix = fabric->subnet_prefix;
	writer_mark(writer, PART_PREFIX, prefix != fabric->subnet_prefix);
	writer_mark(writer, PART_LOCAL_PORT, fabric->local_port != NO_PORT);
	writer_mark(writer, PART_VIRTUAL_FABRICS,
		    fabric_record(fabric, FABRIC_VIRTUAL_FABRICS).size);
	writer_mark(writer, PART_FABRIC_RECORD,
		    write_records(writer, saved_fabric_records, 0, true));
}

static void write_root(struct writer *writer, const char *arguments)
{
	const struct fabric *fabric = writer->fabric;
	unsigned implied = DATA_OF_ANY_SNAPSHOT;
	unsigned shown = fabric->dialect == DIALECT_OPA
				 ? fabric->has
				 : fabric->has & ~(DATA_QOS | DATA_BUFFER_CONTROL);
	char *options = xstrdup(arguments ? arguments : "");

	open_element(writer, &snapshot_root, 0);
	tree_date_attributes(&writer->tree, fabric->taken_ms);
	for (const struct root_flag *flag = root_flags; flag->name; flag++) {
		tree_attribute_uint(&writer->tree, flag->name, (shown & flag->data) != 0, 0);
		implied |= shown & flag->data ? flag->data : 0;
	}
	tree_attribute(&writer->tree, "options", text_trim(options));
	if (fabric->dialect == DIALECT_IB)
		tree_attribute(&writer->tree, "dialect", "InfiniBand");
	writer_mark(writer, PART_DATA, implied != fabric->has);
	finish_element(writer, &snapshot_root, 0);
	free(options);
}

void snapshot_write(const struct view *view, const char *arguments, struct out *out)
{
	struct writer *writer = xcalloc(1, sizeof(*writer));

	writer->view = view;
	writer->fabric = view->fabric;
	sort_out_nodes(writer);
	writer->order = nodes_in_order(writer);
	draft_whole(writer);
	tree_begin(&writer->tree, out, TREE_XML, 0);
	write_root(writer, arguments);
	tree_end(&writer->tree);
	free(writer->addressed.words);
	free(writer->added_numbers);
	free(writer->order);
	free(writer);
}
