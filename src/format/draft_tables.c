/* A draft's forwarding tables, and what their notes tell of LIDs. */
#include <inttypes.h>
#include <string.h>

#include "draft.h"
#include "fabscope/base/verbose.h"

enum { TABLE_LIMIT = 16 * 1024, TABLE_BYTES_LIMIT = 512 * 1024 * 1024, GROWTH = 1024 };

struct draft_table *draft_table(struct draft *draft, uint64_t switch_guid, bool multicast,
				struct error *err)
{
	uint32_t position = index_get(&draft->table_guids, switch_guid);
	struct draft_table *table;
	struct blob **slot;

	if (position == INDEX_NONE) {
		if (draft->tables.count >= TABLE_LIMIT) {
			error_at(draft->at, err, "tables of more than %d switches", TABLE_LIMIT);
			return NULL;
		}
		position = (uint32_t)draft->tables.count;
		index_put(&draft->table_guids, switch_guid, position);
		LIST_ADD(&draft->tables,
			 (struct draft_table){ .origin = draft->at, .switch_guid = switch_guid });
	}
	table = &draft->tables.items[position];
	slot = multicast ? &table->multicast : &table->linear;
	if (!*slot)
		blob_edit(slot, 0, 0);
	return table;
}

static int grow(struct draft *draft, struct blob **slot, size_t size, uint8_t fill,
		struct error *err)
{
	if (size <= (*slot)->size)
		return 0;
	size = (size + GROWTH - 1) / GROWTH * GROWTH;
	draft->table_bytes += size - (*slot)->size;
	if (draft->table_bytes > TABLE_BYTES_LIMIT)
		return error_at(draft->at, err, "more than %d MB of forwarding tables",
				TABLE_BYTES_LIMIT >> 20);
	blob_edit(slot, size, fill);
	return 0;
}

int draft_route(struct draft *draft, struct draft_table *table, uint64_t lid, unsigned port,
		struct error *err)
{
	uint64_t entry = lid - multicast_first_lid(DIALECT_IB);

	if (port == EXIT_NONE)
		return 0;
	table->highest_port = MAX(table->highest_port, port);
	if (lid <= UNICAST_LID_LIMIT) {
		if (grow(draft, &table->linear, lid + 1, EXIT_NONE, err))
			return -1;
		table->linear->data[lid] = (uint8_t)port;
		return 0;
	}
	if (entry >= MULTICAST_ENTRY_LIMIT)
		return error_at(draft->at, err, "0x%" PRIx64 " is not a LID", lid);
	if (grow(draft, &table->multicast, (entry + 1) * sizeof(struct port_mask), 0, err))
		return -1;
	port_mask_add((struct port_mask *)table->multicast->data + entry, port);
	return 0;
}

/* With no topology, the tables still name the switches and whatever has a LID. */
static int add_nodes_of_tables(struct draft *draft, struct error *err)
{
	VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
		"%s has forwarding tables but no cables; give ibnetdiscover's output with it",
		draft->tables.items[0].origin.file);
	draft->cut_short |= DATA_LINKS;
	for (size_t i = 0; i < draft->tables.count; i++) {
		const struct draft_table *table = &draft->tables.items[i];
		struct draft_end end = { draft_node(draft, table->switch_guid, NODE_SWITCH, err),
					 table->highest_port };

		if (!end.node || !draft_port(draft, end, err))
			return -1;
		draft_mention_name(end.node, table->name ? table->name : "");
		draft_mention_lid(end, table->lid);
	}
	for (uint32_t lid = 1; draft->destinations && lid <= UNICAST_LID_LIMIT; lid++) {
		const struct destination *owner = &draft->destinations[lid];
		struct draft_end end = { .number = owner->type != NODE_SWITCH };

		if (!owner->type)
			continue;
		end.node = draft_node(draft, owner->port_guid, owner->type, err);
		if (!end.node || !draft_port(draft, end, err))
			return -1;
		draft_mention_name(end.node, owner->name ? owner->name : "");
		draft_port_at(end)->guid = owner->port_guid;
		draft_port_at(end)->known = true;
		draft_port_at(end)->state = STATE_ACTIVE;
		draft_port_at(end)->has_untold_peer = true;
	}
	return 0;
}

int draft_settle_tables(struct draft *draft, const struct fabric *snapshot, struct error *err)
{
	if (draft->tables.count && !draft->nodes.count && !snapshot->node_count)
		return add_nodes_of_tables(draft, err);
	return 0;
}

/* A file for ibsim gives no port GUIDs. They are the node's, or follow it by port number. */
static port_id find_owner(const struct fabric *fabric, uint64_t port_guid)
{
	port_id port = fabric_find_port_guid(fabric, port_guid);

	for (unsigned offset = 0; offset <= 2 && port == NO_PORT; offset++) {
		port = fabric_find_port(fabric, port_guid - offset, MAX(offset, 1));
		if (port != NO_PORT && fabric_port(fabric, fabric_end_port(fabric, port))->guid)
			port = NO_PORT;
	}
	return port;
}

/* Fills in the LIDs and LMCs that the topology lacks. Returns how many it contradicts. */
static unsigned take_destinations(const struct destination *owners, struct fabric *fabric)
{
	struct fabric *indexed = fabric_copy(fabric);
	unsigned contradicted = 0;

	for (uint32_t lid = 1, count; lid <= UNICAST_LID_LIMIT; lid += count) {
		port_id id = owners[lid].port_guid ? find_owner(indexed, owners[lid].port_guid)
						   : NO_PORT;
		struct port *port;

		for (count = 1; lid + count <= UNICAST_LID_LIMIT &&
				owners[lid + count].port_guid == owners[lid].port_guid;)
			count++;
		if (id == NO_PORT)
			continue;
		port = fabric_edit_port(fabric, id);
		if (!port->lid) {
			port->lid = lid;
			port->guid = owners[lid].port_guid;
			fabric->has |= DATA_LIDS;
		}
		if (port->lid == lid && !port->lmc && lid % count == 0 && !(count & (count - 1)))
			port->lmc = (uint8_t)MIN(__builtin_ctz(count), LMC_LIMIT);
		contradicted += lid < port->lid || lid >= port->lid + (1U << port->lmc);
	}
	fabric_free(indexed);
	fabric_reindex(fabric);
	return contradicted;
}

static void move_table(struct blob **from, struct tables *tables, node_id node,
		       enum table_kind kind)
{
	size_t item = kind == TABLE_LINEAR ? 1 : sizeof(struct port_mask), size;

	if (!*from)
		return;
	for (size = (*from)->size;
	     size && (*from)->data[size - 1] == (kind == TABLE_LINEAR ? EXIT_NONE : 0);)
		size--;
	tables_set(tables, node, kind, (*from)->data, (size + item - 1) / item * item);
	blob_release(*from);
	*from = NULL;
}

static void mark_known_blocks(struct tables *tables, node_id node, size_t blocks)
{
	memset(tables_edit(tables, node, TABLE_LINEAR_READ, blocks), 1, blocks);
}

static void note_coverage(const struct draft *draft, struct dataset *dataset, enum table_kind kind)
{
	enum data data = kind == TABLE_LINEAR ? DATA_LINEAR : DATA_MULTICAST;
	bool absent_is_empty = kind == TABLE_MULTICAST && draft->multicast_is_whole;
	struct fabric *fabric = dataset->fabric;
	unsigned covered = 0;

	FOR_EACH_NODE(fabric, id) {
		if (fabric_node(fabric, id)->type != NODE_SWITCH)
			continue;
		if (absent_is_empty && !tables_get(dataset->tables, id, kind).data)
			tables_edit(dataset->tables, id, kind, 0);
		covered += tables_get(dataset->tables, id, kind).data != NULL;
	}
	if (!covered)
		return;
	fabric->has |= data;
	if (covered < fabric->totals.switches && draft->wanted & data) {
		fabric->cut_short |= data;
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"the files have %scast tables for only %u of %u switches; dump_fts%s prints them all",
			data == DATA_LINEAR ? "uni" : "multi", covered, fabric->totals.switches,
			data == DATA_LINEAR ? "" : " -M");
	}
}

static node_id find_switch(const struct fabric *fabric, uint64_t guid)
{
	node_id node = fabric_find_node(fabric, guid);
	port_id port = fabric_find_port_guid(fabric, guid);

	if (node == NO_NODE && port != NO_PORT)
		node = fabric_port(fabric, port)->node;
	return node != NO_NODE && fabric_node(fabric, node)->type == NODE_SWITCH ? node : NO_NODE;
}

int draft_build_tables(struct draft *draft, struct dataset *dataset, struct error *err)
{
	const struct draft_table *stray = NULL;
	size_t strays = 0;
	unsigned contradicted;

	for (size_t i = 0; i < draft->tables.count; i++) {
		struct draft_table *table = &draft->tables.items[i];
		node_id node = find_switch(dataset->fabric, table->switch_guid);

		if (node == NO_NODE) {
			stray = strays++ ? stray : table;
			continue;
		}
		move_table(&table->linear, dataset->tables, node, TABLE_LINEAR);
		move_table(&table->multicast, dataset->tables, node, TABLE_MULTICAST);
		if (table->unknown_from)
			mark_known_blocks(dataset->tables, node,
					  table->unknown_from / LINEAR_BLOCK);
	}
	if (stray && strays == draft->tables.count)
		return error_at(stray->origin, err,
				"switch 0x%016" PRIx64
				" is not in the topology: are the files of one fabric?",
				stray->switch_guid);
	if (stray)
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"%s:%" PRIu64
			": not using the tables of %zu switches that are not in the topology",
			stray->origin.file, stray->origin.line, strays);
	if (!draft->tables.count)
		return 0;
	note_coverage(draft, dataset, TABLE_LINEAR);
	note_coverage(draft, dataset, TABLE_MULTICAST);
	contradicted =
		draft->destinations ? take_destinations(draft->destinations, dataset->fabric) : 0;
	if (contradicted)
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"%u ports have other LIDs in the tables than in the topology: routes to them will be wrong",
			contradicted);
	return 0;
}
