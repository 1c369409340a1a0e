/* Questions about a fabric, and the indexes that answer them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/sort.h"
#include "fabscope/model/fabric.h"

struct rate port_true_rate(const struct port *port)
{
	struct rate rate = port->rate;

	if (port->lanes_out)
		rate.width = MIN(rate.width, port->lanes_out);
	if (port->lanes_in)
		rate.width = MIN(rate.width, port->lanes_in);
	return rate;
}

bool fabric_port_precedes(const struct fabric *fabric, port_id a, port_id b)
{
	uint64_t a_guid = fabric_node_of(fabric, a)->guid, b_guid = fabric_node_of(fabric, b)->guid;

	return a_guid != b_guid ? a_guid < b_guid : a < b;
}

port_id fabric_far_end(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);

	if (port->peer != NO_PORT || port->last_peer == NO_PORT)
		return port->peer;
	return fabric_port(fabric, port->last_peer)->last_peer == id ? port->last_peer : NO_PORT;
}

bool node_is_aggregation(const struct node *node)
{
	return node->type == NODE_ADAPTER && strstr(node->description, "Aggregation Node");
}

const char *node_type_name(const struct node *node)
{
	if (node->type == NODE_ADAPTER)
		return node_is_aggregation(node) ? "aggregation" : "host";
	return node->type == NODE_SWITCH ? "switch" : "router";
}

const struct manager *fabric_managers(const struct fabric *fabric, size_t *count)
{
	struct bytes record = fabric_record(fabric, FABRIC_MANAGERS);

	*count = record.size / sizeof(struct manager);
	return record.data;
}

const struct manager *fabric_master(const struct fabric *fabric)
{
	size_t count;
	const struct manager *managers = fabric_managers(fabric, &count);

	for (size_t i = 0; i < count; i++)
		if (managers[i].state == MANAGER_MASTER)
			return &managers[i];
	return NULL;
}

const struct manager *fabric_manager_at(const struct fabric *fabric, port_id port)
{
	size_t count;
	const struct manager *managers = fabric_managers(fabric, &count);

	for (size_t i = 0; i < count && port != NO_PORT; i++)
		if (managers[i].port == port)
			return &managers[i];
	return NULL;
}

struct port_name fabric_port_name(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);
	struct port_name name;

	snprintf(name.text, sizeof(name.text), "%s port %u", fabric_node_name(fabric, port->node),
		 port->number);
	return name;
}

const char *manager_state_name(enum manager_state state)
{
	static const char *const names[] = { "inactive", "discovering", "standby", "master" };

	return state < COUNT_OF(names) ? names[state] : "unknown";
}

node_id fabric_find_node(const struct fabric *fabric, uint64_t guid)
{
	return index_get(&fabric->node_guids, guid);
}

port_id fabric_find_port(const struct fabric *fabric, uint64_t node_guid, unsigned number)
{
	node_id node = fabric_find_node(fabric, node_guid);

	return node == NO_NODE ? NO_PORT : node_port(fabric_node(fabric, node), number);
}

port_id fabric_find_port_guid(const struct fabric *fabric, uint64_t guid)
{
	return index_get(&fabric->port_guids, guid);
}

static const uint32_t *ids_in(const struct blob *blob, size_t *count)
{
	struct bytes bytes = blob_bytes(blob);

	*count = bytes.size / sizeof(uint32_t);
	return bytes.data;
}

const node_id *fabric_nodes_by_guid(const struct fabric *fabric, size_t *count)
{
	return ids_in(fabric->by_guid, count);
}

const port_id *fabric_ports_by_lid(const struct fabric *fabric, size_t *count)
{
	return ids_in(fabric->by_lid, count);
}

port_id fabric_find_lid(const struct fabric *fabric, uint32_t lid)
{
	size_t low = 0, high;
	const port_id *ports = fabric_ports_by_lid(fabric, &high);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (fabric_port(fabric, ports[middle])->lid <= lid)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return NO_PORT;

	const struct port *port = fabric_port(fabric, ports[low - 1]);

	return lid - port->lid < 1U << (port->lmc & 15) ? ports[low - 1] : NO_PORT;
}

static void count_node(const struct fabric *fabric, const struct node *node,
		       struct fabric_totals *totals)
{
	if (node->type == NODE_SWITCH)
		totals->switches++;
	else if (node->type == NODE_ROUTER)
		totals->routers++;
	else if (node_is_aggregation(node))
		totals->aggregation_nodes++;
	else
		totals->adapters++;
	totals->silent_nodes += node->silent_since_ms != 0;
	FOR_EACH_PORT_OF(node, id) {
		const struct port *port = fabric_port(fabric, id);
		port_id far = fabric_far_end(fabric, id);

		totals->mute_ports += port->mute_peer;
		if (far == NO_PORT || (far < id && !fabric_node_of(fabric, far)->gone))
			continue;
		totals->links += port->peer != NO_PORT;
		totals->pulled_links += port->peer == NO_PORT;
	}
}

static void store_sorted(struct blob **slot, struct keyed_id *keyed, size_t count)
{
	blob_release(*slot);
	*slot = NULL;

	uint32_t *ids = blob_edit(slot, count * sizeof(*ids), 0);

	sort_by_key(keyed, count);
	for (size_t i = 0; i < count; i++)
		ids[i] = keyed[i].id;
	free(keyed);
}

void fabric_reindex(struct fabric *fabric)
{
	LIST(struct keyed_id) nodes = { 0 }, addressed = { 0 };

	if (fabric->indexed_edits == fabric->edits)
		return;
	fabric->indexed_edits = fabric->edits;
	fabric->totals = (struct fabric_totals){ 0 };
	index_free(&fabric->port_guids);
	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);

		if (node->gone)
			continue;
		count_node(fabric, node, &fabric->totals);
		LIST_ADD(&nodes, (struct keyed_id){ node->guid, id });
		FOR_EACH_PORT_OF(node, each) {
			const struct port *port = fabric_port(fabric, each);
			/* An adapter's unplugged port keeps a LID that may be given to another. */
			bool unplugged = port->number && port->state == STATE_DOWN;

			if (port->lid && !unplugged)
				LIST_ADD(&addressed, (struct keyed_id){ port->lid, each });
			if (port->guid && fabric_find_port_guid(fabric, port->guid) == NO_PORT)
				index_put(&fabric->port_guids, port->guid, each);
			if (node->type == NODE_SWITCH)
				break;
		}
	}
	store_sorted(&fabric->by_guid, nodes.items, nodes.count);
	store_sorted(&fabric->by_lid, addressed.items, addressed.count);
}
