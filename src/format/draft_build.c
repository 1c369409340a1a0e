/* Turns a draft's nodes and cables into a fabric. What a snapshot has already put there stands. */
#include <inttypes.h>
#include <stdlib.h>

#include "draft.h"

static int build_node(const struct draft_node *from, struct fabric *fabric, node_id *id,
		      struct error *err)
{
	const struct draft_node *first = from->original ? from->original : from;
	enum node_type type = first->type ? first->type : NODE_ADAPTER;
	struct node *node;

	*id = from->original ? NO_NODE : fabric_find_node(fabric, from->guid);
	if (*id != NO_NODE) {
		const struct node *there = fabric_node(fabric, *id);

		if (there->type != type || there->port_count < from->port_count)
			return error_at(from->mentioned_at, err,
					"0x%016" PRIx64 " is another kind of node in the snapshot",
					from->guid);
		return 0;
	}
	*id = fabric_add_node(fabric, from->guid, type, MAX(first->port_count, 1));
	if (*id == NO_NODE)
		return error_at(from->mentioned_at, err, "more than %d nodes or %d ports",
				FABRIC_NODE_LIMIT, FABRIC_PORT_LIMIT);
	fabric_describe_node(fabric, *id, first->description);
	node = fabric_edit_node(fabric, *id);
	node->system_guid = first->facts.system_guid;
	node->vendor_id = first->facts.vendor_id;
	node->revision = first->facts.revision;
	node->device_id = first->facts.device_id;
	node->partition_cap = first->facts.partition_cap;
	node->base_version = first->facts.base_version;
	node->class_version = first->facts.class_version;
	if (from->switch_info)
		fabric_set_node_record(fabric, *id, NODE_SWITCH_INFO, from->switch_info->data,
				       from->switch_info->size);
	return 0;
}

/* Most files list links and not their state. A port that has no LID cannot be active yet. */
static enum port_state state_of_link(const struct draft *draft, struct draft_end end)
{
	const struct draft_port *port = draft_port_at(end);
	struct draft_end far = { port->peer, port->peer_number };
	const struct draft_port *a = draft_end_port(end), *b = draft_end_port(far);

	if (draft_port_at(far)->state > STATE_DOWN)
		return draft_port_at(far)->state;
	if (draft->has & DATA_LIDS && ((a->told_lid && !a->lid) || (b->told_lid && !b->lid)))
		return STATE_INIT;
	return STATE_ACTIVE;
}

static void build_state(const struct draft *draft, struct draft_end end, struct port *port)
{
	const struct draft_port *from = draft_port_at(end);

	port->state = from->state;
	port->physical = from->physical;
	if (from->peer) {
		if (from->state <= STATE_DOWN) {
			port->state = state_of_link(draft, end);
			port->physical = PHYSICAL_LINK_UP;
		}
	} else if (!port->state) {
		port->state = end.number ? STATE_DOWN : STATE_ACTIVE;
	} else {
		port->mute_peer = end.number && port->state > STATE_DOWN && !from->has_untold_peer;
	}
	if (port->state > STATE_DOWN && !port->physical)
		port->physical = PHYSICAL_LINK_UP;
	if (port->state > STATE_DOWN)
		port->rate = from->rate;
}

static void build_port(const struct draft *draft, struct draft_end end, struct dataset *dataset)
{
	const struct draft_port *from = draft_port_at(end);
	struct fabric *fabric = dataset->fabric;
	port_id id = node_port(fabric_node(fabric, end.node->built), end.number);
	bool is_switch = end.node->type == NODE_SWITCH;
	struct port *port;

	if (id == NO_PORT ||
	    !(from->known || (is_switch && (!end.number || end.node->lists_all_links))))
		return;
	port = fabric_edit_port(fabric, id);
	if (!port->known) {
		port->known = true;
		if (!is_switch || !end.number) {
			port->guid = from->guid || !is_switch ? from->guid : end.node->guid;
			port->lid = from->lid;
			port->lmc = from->lmc;
		}
		port->enabled = from->enabled;
		port->supported = from->supported;
		build_state(draft, end, port);
		if (from->info)
			fabric_set_port_record(fabric, id, PORT_INFO, from->info->data,
					       from->info->size);
	}
	if (from->module)
		fabric_set_port_record(fabric, id, PORT_CABLE_IDENTITY, from->module->data,
				       from->module->size);
	if (from->cage_label)
		fabric_set_port_text(fabric, id, PORT_CAGE_LABEL, from->cage_label);
	if (from->reading && !counters_reading(dataset->counters, id)) {
		from->reading->at_ms = draft->taken_ms ? draft->taken_ms : 1;
		counters_record(dataset->counters, id, from->reading, false);
	}
}

static port_id built_port(const struct fabric *fabric, struct draft_node *node, unsigned number)
{
	return node_port(fabric_node(fabric, node->built), number);
}

static int build_links(struct draft_node *node, struct fabric *fabric, struct error *err)
{
	for (unsigned number = 1; number < node->port_room; number++) {
		const struct draft_port *from = &node->ports[number];
		port_id near, far;

		if (!from->peer)
			continue;
		near = built_port(fabric, node, number);
		far = built_port(fabric, from->peer, from->peer_number);
		if (fabric_port(fabric, near)->peer == far)
			continue;
		if (fabric_port(fabric, near)->peer != NO_PORT ||
		    fabric_port(fabric, far)->peer != NO_PORT)
			return error_at(
				from->cabled_at, err,
				"port %u of \"%s\" is cabled otherwise in the snapshot; to compare two files, give one with --against",
				number, node->description);
		fabric_connect(fabric, near, far);
	}
	return 0;
}

static void build_managers(const struct draft *draft, struct fabric *fabric)
{
	size_t count = draft->managers.count;
	struct manager *managers;

	if (!count || fabric->has & DATA_MANAGERS)
		return;
	managers = xcalloc(count, sizeof(*managers));
	for (size_t i = 0; i < count; i++) {
		const struct draft_manager *from = &draft->managers.items[i];

		managers[i] = from->manager;
		managers[i].port = fabric_end_port(
			fabric, built_port(fabric, from->end.node, from->end.number));
	}
	fabric_set_record(fabric, FABRIC_MANAGERS, managers, count * sizeof(*managers));
	free(managers);
}

static void build_whole(const struct draft *draft, struct fabric *fabric)
{
	build_managers(draft, fabric);
	fabric->has |= draft->has;
	fabric->cut_short |= draft->cut_short;
	if (!fabric->taken_ms)
		fabric->taken_ms = draft->taken_ms;
	if (draft->subnet_prefix)
		fabric->subnet_prefix = draft->subnet_prefix;
	fabric_reindex(fabric);
	if (fabric->local_port == NO_PORT && draft->local_port_guid)
		fabric->local_port = fabric_find_port_guid(fabric, draft->local_port_guid);
}

static bool has_lids(const struct draft *draft)
{
	for (size_t i = 0; i < draft->nodes.count; i++) {
		const struct draft_node *node = draft->nodes.items[i];

		for (unsigned number = 0; number < node->port_room; number++)
			if (node->ports[number].lid)
				return true;
	}
	return false;
}

int draft_build(struct draft *draft, struct dataset *dataset, struct error *err)
{
	if (has_lids(draft))
		draft->has |= DATA_LIDS;
	for (size_t i = 0; i < draft->nodes.count; i++) {
		struct draft_node *node = draft->nodes.items[i];

		if (build_node(node, dataset->fabric, &node->built, err))
			return -1;
		for (unsigned number = 0; number < node->port_room; number++) {
			if (node->original && node->ports[number].known)
				node->ports[number].guid = node->original->ports[number].guid;
			build_port(draft, (struct draft_end){ node, number }, dataset);
		}
	}
	for (size_t i = 0; i < draft->nodes.count; i++)
		if (build_links(draft->nodes.items[i], dataset->fabric, err))
			return -1;
	build_whole(draft, dataset->fabric);
	return 0;
}
