#include "sketch.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/bitset.h"
#include "fabscope/model/made_up_guid.h"

static node_id ensure_node(struct fabric *fabric, uint64_t guid, const struct log_fact *fact)
{
	node_id id = fabric_find_node(fabric, guid);

	if (id != NO_NODE)
		return id;
	return fabric_add_node(fabric, guid, fact && fact->is_switch ? NODE_SWITCH : NODE_ADAPTER,
			       fact ? MAX(fact->highest_port, 1) : 1);
}

static void name_node(struct fabric *fabric, node_id id, const char *name)
{
	char description[DESCRIPTION_SIZE + 1] = "";

	text_copy(description, sizeof(description), name);
	if (strcmp(description, fabric_node(fabric, id)->description) != 0)
		fabric_describe_node(fabric, id, description);
}

static void add_fact(struct fabric *fabric, const struct logbook *book, const struct log_fact *fact)
{
	uint64_t guid = logbook_node_guid(book, fact->guid);
	node_id id = ensure_node(fabric, guid, logbook_find_guid(book, guid));
	const char *name = logbook_name_of(book, fact->guid);

	if (id == NO_NODE)
		return;
	if (name)
		name_node(fabric, id, name);

	const struct node *node = fabric_node(fabric, id);
	bool is_switch = node->type == NODE_SWITCH;
	port_id port = is_switch ? node->first_port : node_port(node, fact->number);

	if (port == NO_PORT || (fabric_port(fabric, port)->guid == fact->guid &&
				fabric_port(fabric, port)->lid == fact->lid))
		return;

	struct port *edited = fabric_edit_port(fabric, port);

	edited->guid = fact->guid;
	edited->lid = fact->lid;
	edited->known = true;
}

static void add_link(struct fabric *fabric, const struct log_link *link)
{
	port_id near = fabric_find_port(fabric, link->guids[0], link->ports[0]);
	port_id far = fabric_find_port(fabric, link->guids[1], link->ports[1]);

	if (near != NO_PORT && far != NO_PORT && near != far && link->ports[0] && link->ports[1] &&
	    fabric_port(fabric, near)->peer != far)
		fabric_connect(fabric, near, far);
}

/* A job's output names hosts and gives no GUIDs. */
static void add_job_hosts(struct fabric *fabric, const struct logbook *book)
{
	struct bitset sketched = bitset_new(book->hosts.count);

	FOR_EACH_NODE(fabric, id) {
		uint32_t host = logbook_find_host(book, fabric_node(fabric, id)->description);

		if (host != INDEX_NONE)
			bitset_add(&sketched, host);
	}
	for (uint32_t host = 0; host < book->hosts.count; host++) {
		const char *name = logbook_text(book, logbook_host(book, host)->name);
		node_id id =
			bitset_has(&sketched, host)
				? NO_NODE
				: ensure_node(fabric, made_up_guid(index_hash(name, strlen(name))),
					      NULL);

		if (id != NO_NODE)
			name_node(fabric, id, name);
	}
	free(sketched.words);
}

void sketch_update(struct fabric *fabric, const struct logbook *book)
{
	for (uint32_t id = 0; id < book->facts.count; id++)
		add_fact(fabric, book, logbook_fact(book, id));
	for (uint32_t id = 0; id < book->links.count; id++)
		add_link(fabric, logbook_link(book, id));
	add_job_hosts(fabric, book);
}
