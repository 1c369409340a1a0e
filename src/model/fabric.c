#include "fabscope/model/fabric.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

struct fabric *fabric_new(enum dialect dialect)
{
	struct fabric *fabric = xcalloc(1, sizeof(*fabric));

	fabric->dialect = dialect;
	fabric->local_port = NO_PORT;
	return fabric;
}

struct fabric *fabric_copy(const struct fabric *fabric)
{
	struct fabric *copy = xmemdup(fabric, sizeof(*fabric));

	blob_retain(copy->by_guid);
	blob_retain(copy->by_lid);
	copy->port_guids = index_copy(&fabric->port_guids);
	copy->node_guids = index_copy(&fabric->node_guids);
	copy->nodes = paged_copy(&fabric->nodes);
	copy->ports = paged_copy(&fabric->ports);
	for (size_t kind = 0; kind < NODE_RECORD_COUNT; kind++)
		copy->node_records[kind] = paged_blobs_copy(&fabric->node_records[kind]);
	for (size_t kind = 0; kind < PORT_RECORD_COUNT; kind++)
		copy->port_records[kind] = paged_blobs_copy(&fabric->port_records[kind]);
	copy->records = paged_blobs_copy(&fabric->records);
	return copy;
}

void fabric_free(struct fabric *fabric)
{
	if (!fabric)
		return;
	blob_release(fabric->by_guid);
	blob_release(fabric->by_lid);
	index_free(&fabric->port_guids);
	index_free(&fabric->node_guids);
	paged_free(&fabric->nodes);
	paged_free(&fabric->ports);
	for (size_t kind = 0; kind < NODE_RECORD_COUNT; kind++)
		paged_blobs_free(&fabric->node_records[kind]);
	for (size_t kind = 0; kind < PORT_RECORD_COUNT; kind++)
		paged_blobs_free(&fabric->port_records[kind]);
	paged_blobs_free(&fabric->records);
	free(fabric);
}

struct node *fabric_edit_node(struct fabric *fabric, node_id id)
{
	fabric->edits++;
	return paged_edit(&fabric->nodes, id, sizeof(struct node));
}

struct port *fabric_edit_port(struct fabric *fabric, port_id id)
{
	fabric->edits++;
	return paged_edit(&fabric->ports, id, sizeof(struct port));
}

node_id fabric_add_node(struct fabric *fabric, uint64_t guid, enum node_type type,
			unsigned port_count)
{
	if (fabric->node_count >= FABRIC_NODE_LIMIT || port_count > PORT_NUMBER_LIMIT ||
	    fabric->port_count + port_count >= FABRIC_PORT_LIMIT)
		return NO_NODE;

	node_id id = fabric->node_count++, first = fabric_find_node(fabric, guid);
	struct node *node = fabric_edit_node(fabric, id);

	*node = (struct node){ .guid = guid,
			       .first_port = fabric->port_count,
			       .twin = NO_NODE,
			       .type = type,
			       .port_count = port_count };
	for (unsigned number = type != NODE_SWITCH; number <= port_count; number++)
		*fabric_edit_port(fabric, fabric->port_count++) = (struct port){
			.node = id, .peer = NO_PORT, .last_peer = NO_PORT, .number = number
		};
	if (first == NO_NODE) {
		index_put(&fabric->node_guids, guid, id);
	} else {
		node->twin = fabric_node(fabric, first)->twin;
		fabric_edit_node(fabric, first)->twin = id;
	}
	return id;
}

void fabric_describe_node(struct fabric *fabric, node_id id, const char *description)
{
	if (strncmp(fabric_node(fabric, id)->description, description, DESCRIPTION_SIZE) != 0)
		strncpy(fabric_edit_node(fabric, id)->description, description, DESCRIPTION_SIZE);
}

static void unplug(struct fabric *fabric, port_id id)
{
	struct port *port = fabric_edit_port(fabric, id);

	port->peer = NO_PORT;
	if (port->rate.width)
		port->last_rate = port->rate;
}

void fabric_disconnect(struct fabric *fabric, port_id id)
{
	port_id peer = fabric_port(fabric, id)->peer;

	if (peer == NO_PORT)
		return;
	unplug(fabric, id);
	unplug(fabric, peer);
}

static void plug(struct fabric *fabric, port_id id, port_id peer)
{
	struct port *port = fabric_edit_port(fabric, id);

	port->peer = port->last_peer = peer;
	port->known = true;
	port->mute_peer = false;
}

void fabric_connect(struct fabric *fabric, port_id a, port_id b)
{
	if (fabric_port(fabric, a)->peer == b)
		return;
	fabric_disconnect(fabric, a);
	fabric_disconnect(fabric, b);
	plug(fabric, a, b);
	plug(fabric, b, a);
}

static bool set_record(struct fabric *fabric, struct paged_blobs *records, size_t index,
		       const void *data, size_t size)
{
	bool changed = paged_blobs_set(records, index, data, size);

	fabric->edits += changed;
	return changed;
}

bool fabric_set_port_record(struct fabric *fabric, port_id id, enum port_record kind,
			    const void *data, size_t size)
{
	return set_record(fabric, &fabric->port_records[kind], id, data, size);
}

bool fabric_set_node_record(struct fabric *fabric, node_id id, enum node_record kind,
			    const void *data, size_t size)
{
	return set_record(fabric, &fabric->node_records[kind], id, data, size);
}

bool fabric_set_record(struct fabric *fabric, enum fabric_record kind, const void *data,
		       size_t size)
{
	return set_record(fabric, &fabric->records, kind, data, size);
}

bool fabric_set_port_text(struct fabric *fabric, port_id id, enum port_record kind,
			  const char *text)
{
	return fabric_set_port_record(fabric, id, kind, text, text ? strlen(text) : 0);
}

void *fabric_edit_port_record(struct fabric *fabric, port_id id, enum port_record kind, size_t size)
{
	fabric->edits++;
	return blob_edit(paged_blobs_edit(&fabric->port_records[kind], id), size, 0);
}

void *fabric_edit_node_record(struct fabric *fabric, node_id id, enum node_record kind, size_t size)
{
	fabric->edits++;
	return blob_edit(paged_blobs_edit(&fabric->node_records[kind], id), size, 0);
}

void fabric_share_port_record(struct fabric *fabric, port_id id, enum port_record kind,
			      port_id from)
{
	struct blob *shared = blob_retain(paged_blobs_get(&fabric->port_records[kind], from));
	struct blob **slot = paged_blobs_edit(&fabric->port_records[kind], id);

	blob_release(*slot);
	*slot = shared;
	fabric->edits++;
}
