/*
 * The topology: nodes, their ports, and the cables between them.
 *
 * A source edits its own fabric on one thread and publishes copies, which never change and may be
 * read from any thread. Within one source an id always means the same (node GUID, port number):
 * nothing is removed, only marked as gone. So counters, tables, cursors and watch lists hold ids.
 */
#pragma once

#include "fabscope/base/index.h"
#include "fabscope/base/paged.h"
#include "fabscope/model/link.h"
#include "fabscope/model/record.h"

typedef uint32_t node_id;
typedef uint32_t port_id;

#define NO_NODE UINT32_MAX
#define NO_PORT UINT32_MAX

enum {
	DESCRIPTION_SIZE = 64,
	PORT_NUMBER_LIMIT = 254,
	FABRIC_NODE_LIMIT = 250000,
	FABRIC_PORT_LIMIT = 2000000,
};

/* The wire's values. */
enum node_type { NODE_ADAPTER = 1, NODE_SWITCH, NODE_ROUTER };

struct node {
	uint64_t guid, system_guid;
	int64_t silent_since_ms; /* 0 while it answers; else what we hold of it is this old */
	port_id first_port;	 /* port 0 on a switch, else port 1; the others follow in order */
	node_id twin;		 /* the next node that claims the same GUID, or NO_NODE */
	uint32_t vendor_id, revision;
	uint16_t device_id, partition_cap;
	uint8_t type;	    /* enum node_type */
	uint8_t port_count; /* a switch's port 0 is not counted */
	uint8_t base_version, class_version;
	bool gone;				/* was seen, and can no longer be reached */
	char description[DESCRIPTION_SIZE + 1]; /* outside text, as the node gave it */
};

struct port {
	uint64_t guid;	    /* 0 on a switch's external ports */
	int64_t changed_ms; /* when a live link last went up or down; 0 if never */
	node_id node;
	port_id peer;	       /* NO_PORT without a link */
	port_id last_peer;     /* the far end, even while the cable is out; NO_PORT if never seen */
	uint32_t lid;	       /* base LID; 0 without one, and on a switch's external ports */
	struct rate rate;      /* as trained; zero while down */
	struct rate last_rate; /* what `rate` was when the link went down */
	struct rate_set enabled, supported; /* zero if the source does not say */
	uint16_t drops;			    /* times that we saw the link go down */
	uint8_t number, lmc;
	uint8_t state;		     /* enum port_state */
	uint8_t physical;	     /* enum physical_state */
	uint8_t lanes_out, lanes_in; /* Omni-Path: lanes still in use after training; else 0 */
	bool known; /* the source told of this port; otherwise it is just a number on the node */
	bool mute_peer; /* the link is up, but nothing answers beyond it */
};

enum manager_state { MANAGER_INACTIVE, MANAGER_DISCOVERING, MANAGER_STANDBY, MANAGER_MASTER };

struct manager {
	uint64_t key; /* only ever from a snapshot; 0 for a live one */
	port_id port;
	uint32_t activity, elapsed_seconds;
	uint8_t state; /* enum manager_state */
	uint8_t priority, elevated_priority, initial_priority;
};

/* Of what is not gone. */
struct fabric_totals {
	uint32_t adapters; /* without aggregation nodes */
	uint32_t aggregation_nodes, switches, routers;
	uint32_t links, pulled_links;
	uint32_t silent_nodes, mute_ports;
};

struct fabric {
	enum dialect dialect;
	unsigned has;	    /* enum data: what was read in full */
	unsigned cut_short; /* enum data: what was asked for and came incomplete */
	int64_t taken_ms;   /* when a file's data was gathered, if it says; else 0 */
	uint64_t subnet_prefix;
	port_id local_port; /* where we are attached, or NO_PORT */
	uint32_t node_count, port_count;
	uint64_t edits; /* differs between two copies if a node, port or record may */

	/* As of fabric_reindex(). Published fabrics are up to date. */
	struct fabric_totals totals;
	struct blob *by_guid, *by_lid;
	struct index port_guids;
	uint64_t indexed_edits;

	struct index node_guids;
	struct paged nodes, ports;
	struct paged_blobs node_records[NODE_RECORD_COUNT], port_records[PORT_RECORD_COUNT];
	struct paged_blobs records;
};

/* Reading. Ids must be valid. */

static inline const struct node *fabric_node(const struct fabric *fabric, node_id id)
{
	return paged_at(&fabric->nodes, id, sizeof(struct node));
}

static inline const struct port *fabric_port(const struct fabric *fabric, port_id id)
{
	return paged_at(&fabric->ports, id, sizeof(struct port));
}

static inline const struct node *fabric_node_of(const struct fabric *fabric, port_id id)
{
	return fabric_node(fabric, fabric_port(fabric, id)->node);
}

/* One past the node's last port. */
static inline port_id node_end_port(const struct node *node)
{
	return node->first_port + node->port_count + (node->type == NODE_SWITCH);
}

/* NO_PORT if the node has no port of that number. */
static inline port_id node_port(const struct node *node, unsigned number)
{
	unsigned lowest = node->type != NODE_SWITCH;

	if (number < lowest || number > node->port_count)
		return NO_PORT;
	return node->first_port + number - lowest;
}

/* The port whose LID and GUID stand for this one: itself, or port 0 on a switch. */
static inline port_id fabric_end_port(const struct fabric *fabric, port_id id)
{
	const struct node *node = fabric_node_of(fabric, id);

	return node->type == NODE_SWITCH ? node->first_port : id;
}

static inline uint32_t fabric_port_lid(const struct fabric *fabric, port_id id)
{
	return fabric_port(fabric, fabric_end_port(fabric, id))->lid;
}

/* The rate that traffic really gets, which is below `rate` where lanes were lost. */
struct rate port_true_rate(const struct port *port);

/* Payload bytes a second in one direction, at that rate. 0 if unknown. */
static inline double fabric_port_capacity(const struct fabric *fabric, port_id id)
{
	return rate_bytes_per_second(port_true_rate(fabric_port(fabric, id)));
}

/* Whether `a` comes before `b` by node GUID and then port number. */
bool fabric_port_precedes(const struct fabric *fabric, port_id a, port_id b);

/* True at exactly one end of every link: the one that precedes the other. */
static inline bool fabric_leads_link(const struct fabric *fabric, port_id id)
{
	port_id peer = fabric_port(fabric, id)->peer;

	return peer != NO_PORT && fabric_port_precedes(fabric, id, peer);
}

/* The far end of a cable that is in, or that was pulled and has not turned up elsewhere. */
port_id fabric_far_end(const struct fabric *fabric, port_id id);

/* The switch that the port is cabled to, or NO_NODE. `id` may be NO_PORT. */
static inline node_id fabric_switch_beyond(const struct fabric *fabric, port_id id)
{
	port_id peer = id == NO_PORT ? NO_PORT : fabric_port(fabric, id)->peer;

	if (peer == NO_PORT || fabric_node_of(fabric, peer)->type != NODE_SWITCH)
		return NO_NODE;
	return fabric_port(fabric, peer)->node;
}

/* These include nodes that are gone and ports that are not known. */
#define FOR_EACH_NODE(fabric, id) for (node_id id = 0; (id) < (fabric)->node_count; (id)++)
#define FOR_EACH_PORT(fabric, id) for (port_id id = 0; (id) < (fabric)->port_count; (id)++)
#define FOR_EACH_PORT_OF(node, id)                                                                 \
	for (port_id id = (node)->first_port; (id) < node_end_port(node); (id)++)

static inline bool port_awaits_manager(const struct port *port)
{
	return port->state == STATE_INIT || port->state == STATE_ARMED;
}

static inline struct bytes fabric_port_record(const struct fabric *fabric, port_id id,
					      enum port_record kind)
{
	return blob_bytes(paged_blobs_get(&fabric->port_records[kind], id));
}

static inline struct bytes fabric_node_record(const struct fabric *fabric, node_id id,
					      enum node_record kind)
{
	return blob_bytes(paged_blobs_get(&fabric->node_records[kind], id));
}

static inline struct bytes fabric_record(const struct fabric *fabric, enum fabric_record kind)
{
	return blob_bytes(paged_blobs_get(&fabric->records, kind));
}

/* A text record as a string, or NULL. */
static inline const char *fabric_port_text(const struct fabric *fabric, port_id id,
					   enum port_record kind)
{
	return fabric_port_record(fabric, id, kind).data;
}

/* What to call the node: its alias, else its description. Outside text. */
static inline const char *fabric_node_name(const struct fabric *fabric, node_id id)
{
	const char *alias = fabric_node_record(fabric, id, NODE_ALIAS).data;

	return alias ? alias : fabric_node(fabric, id)->description;
}

struct port_name {
	char text[512];
};

/* "leaf01 port 7", by value so that it can be a printf argument. Outside text. */
struct port_name fabric_port_name(const struct fabric *fabric, port_id id);

/* A SHARP adapter inside a switch: neither a host nor a cable to check. */
bool node_is_aggregation(const struct node *node);
const char *node_type_name(const struct node *node); /* "host", "switch", "router", "aggregation" */

const struct manager *fabric_managers(const struct fabric *fabric, size_t *count);
/* The first master, or NULL. */
const struct manager *fabric_master(const struct fabric *fabric);
/* The manager on this end port, or NULL. */
const struct manager *fabric_manager_at(const struct fabric *fabric, port_id port);
const char *manager_state_name(enum manager_state state);

/* The first node added with this GUID, gone or not; `twin` leads to others. Or NO_NODE. */
node_id fabric_find_node(const struct fabric *fabric, uint64_t guid);
port_id fabric_find_port(const struct fabric *fabric, uint64_t node_guid, unsigned number);

/* These four answer as of fabric_reindex(), and leave out nodes that are gone. */
port_id fabric_find_port_guid(const struct fabric *fabric, uint64_t guid);
/* The end port whose LMC range holds `lid`, or NO_PORT. */
port_id fabric_find_lid(const struct fabric *fabric, uint32_t lid);
const node_id *fabric_nodes_by_guid(const struct fabric *fabric, size_t *count);
const port_id *fabric_ports_by_lid(const struct fabric *fabric, size_t *count);

/* Editing, by the thread that owns the fabric. */

struct fabric *fabric_new(enum dialect dialect);
/* Cheap: storage is shared until one side writes. Pointers from the edit calls die here. */
struct fabric *fabric_copy(const struct fabric *fabric);
void fabric_free(struct fabric *fabric);

/*
 * Adds a node with all its ports, none of them known yet. A GUID that is already there makes a
 * twin. Returns NO_NODE past the limits above.
 */
node_id fabric_add_node(struct fabric *fabric, uint64_t guid, enum node_type type,
			unsigned port_count);

/*
 * A pointer from fabric_node() or fabric_port() may go stale at any edit: fetch it again. Leave
 * a node's guid, type, port_count, first_port and twin, and a port's node, number and peer, alone.
 */
struct node *fabric_edit_node(struct fabric *fabric, node_id id);
struct port *fabric_edit_port(struct fabric *fabric, port_id id);
/* Takes up to DESCRIPTION_SIZE bytes, terminated or not. */
void fabric_describe_node(struct fabric *fabric, node_id id, const char *description);

/* Cables two different ports together, unplugging what either had, and marks them known. */
void fabric_connect(struct fabric *fabric, port_id a, port_id b);
/* Both ends lose their peer, and remember it and their rate. State and rate are the caller's. */
void fabric_disconnect(struct fabric *fabric, port_id id);

/* Each stores a copy, or removes the record if `data` is NULL. True if that changed anything. */
bool fabric_set_port_record(struct fabric *fabric, port_id id, enum port_record kind,
			    const void *data, size_t size);
bool fabric_set_node_record(struct fabric *fabric, node_id id, enum node_record kind,
			    const void *data, size_t size);
bool fabric_set_record(struct fabric *fabric, enum fabric_record kind, const void *data,
		       size_t size);
bool fabric_set_port_text(struct fabric *fabric, port_id id, enum port_record kind,
			  const char *text);
/* Each resizes the record, keeping its content and zeroing the rest, and returns it for writing. */
void *fabric_edit_port_record(struct fabric *fabric, port_id id, enum port_record kind,
			      size_t size);
void *fabric_edit_node_record(struct fabric *fabric, node_id id, enum node_record kind,
			      size_t size);
/* Lets `id` share the record that `from` has, at no cost in memory. */
void fabric_share_port_record(struct fabric *fabric, port_id id, enum port_record kind,
			      port_id from);

/* Brings totals and lookups up to date. Free if nothing was edited. */
void fabric_reindex(struct fabric *fabric);

static inline bool fabric_is_excerpt(const struct fabric *fabric)
{
	return fabric->cut_short & DATA_LINKS;
}

/* Whether the port, which may be NO_PORT, could be in the part that an excerpt does not list. */
static inline bool fabric_may_leave_out(const struct fabric *fabric, port_id port)
{
	const struct port *told = port == NO_PORT ? NULL : fabric_port(fabric, port);

	return fabric_is_excerpt(fabric) &&
	       (!told || !told->known || (told->state > STATE_DOWN && told->peer == NO_PORT));
}
