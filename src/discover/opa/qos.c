/* Partition keys, the maps between service levels, channels and VLs, arbitration and buffers. */
#include "reads.h"

enum { PKEY_LIMIT = 4096 }; /* keys a port; hardware has 16 or 32 */

/* An ask's tag holds the record that its items go to. An agent may lack any of these. */
static struct ask ask_for(unsigned attribute, enum port_record kind,
			  bool (*on_reply)(struct job *, const struct ask *, struct bytes))
{
	return (struct ask){ .attribute = attribute,
			     .tag = kind | TAG_MAY_LACK,
			     .on_reply = on_reply };
}

static enum port_record kind_of(const struct ask *ask)
{
	return ask->tag & TAG_OWN_BITS;
}

static void store_whole(struct job *job, port_id port, const struct ask *ask, struct bytes item)
{
	job_store_part(job, port, kind_of(ask), item.size, 0, item);
}

static bool got_port_records(struct job *job, const struct ask *ask, struct bytes payload)
{
	unsigned size =
		kind_of(ask) == PORT_BUFFER_CONTROL ? OPA_BUFFER_CONTROL_SIZE : OPA_MAP_SIZE;

	for (unsigned i = 0; i < opa_item_count(ask); i++)
		store_whole(job, opa_item_port(ask, i), ask,
			    (struct bytes){ opa_item(payload, i, size), size });
	return true;
}

static bool got_end_port_map(struct job *job, const struct ask *ask, struct bytes payload)
{
	store_whole(job, ask->port, ask, (struct bytes){ payload.data, OPA_MAP_SIZE });
	return true;
}

static void ask_end_port_map(struct job *job, port_id port, unsigned attribute,
			     enum port_record kind)
{
	struct ask ask = ask_for(attribute, kind, got_end_port_map);

	ask.port = port;
	ask.reply_size = OPA_MAP_SIZE;
	ask.on_refusal = job_accept_refusal;
	job_ask(job, &ask);
}

static bool got_channel_maps(struct job *job, const struct ask *ask, struct bytes payload)
{
	size_t first_exit = ask->modifier & 0xff;

	job_store_part(
		job, ask->port, PORT_SC_TO_SC, (size_t)job_node(job)->port_count * OPA_MAP_SIZE,
		(first_exit - 1) * OPA_MAP_SIZE, (struct bytes){ payload.data, ask->reply_size });
	return true;
}

static void ask_channel_maps(struct job *job, unsigned entry)
{
	struct ask ask = ask_for(OPA_ATTR_SC_TO_SC, PORT_SC_TO_SC, got_channel_maps);

	ask.port = job_port(job, entry);
	ask.modifier = entry << OPA_ENTRY_PORT_SHIFT | 1;
	opa_ask_items(job, ask, job_node(job)->port_count, OPA_MAP_SIZE);
}

static size_t pkey_table_size(const struct job *job, port_id port)
{
	const void *info = fabric_node_record(job->fabric, job->node, NODE_SWITCH_INFO).data;
	size_t keys = job_node(job)->partition_cap;

	if (fabric_end_port(job->fabric, port) != port)
		keys = info ? bits_get(info, OPA_SWITCH_PARTITION_CAP) : 0;
	return 2 * MIN(keys, PKEY_LIMIT);
}

static bool got_pkeys(struct job *job, const struct ask *ask, struct bytes payload)
{
	size_t size = pkey_table_size(job, ask->port);
	size_t offset = (size_t)(ask->modifier & 0x7ff) * OPA_BLOCK_SIZE;

	if (offset < size)
		job_store_part(job, ask->port, PORT_PKEYS, size, offset,
			       (struct bytes){ payload.data, ask->reply_size });
	return true;
}

static void ask_pkeys(struct job *job, unsigned number)
{
	struct ask ask = ask_for(OPA_ATTR_PKEYS, PORT_PKEYS, got_pkeys);

	ask.port = job_port(job, number);
	if (job_node(job)->type == NODE_SWITCH)
		ask.modifier = number << OPA_PKEY_PORT_SHIFT;
	opa_ask_items(job, ask,
		      (pkey_table_size(job, ask.port) + OPA_BLOCK_SIZE - 1) / OPA_BLOCK_SIZE,
		      OPA_BLOCK_SIZE);
}

static bool got_arbitration(struct job *job, const struct ask *ask, struct bytes payload)
{
	size_t section = ask->modifier >> OPA_SECTION_SHIFT & 0xff;

	for (unsigned i = 0; i < opa_item_count(ask); i++)
		job_store_part(job, opa_item_port(ask, i), PORT_VL_ARBITRATION,
			       OPA_ARBITRATION_SIZE, section * OPA_ARBITRATION_SECTION_SIZE,
			       (struct bytes){ opa_item(payload, i, OPA_ARBITRATION_SECTION_SIZE),
					       OPA_ARBITRATION_SECTION_SIZE });
	return true;
}

/* A switch announces its capabilities on port 0. */
static uint64_t capability(const struct job *job, port_id port, unsigned place)
{
	struct bytes info =
		fabric_port_record(job->fabric, fabric_end_port(job->fabric, port), PORT_INFO);

	return info.data ? bits_get(info.data, place) : 0;
}

static bool is_external(const struct job *job, port_id port)
{
	return fabric_port(job->fabric, port)->number != 0;
}

static bool maps_received(const struct job *job, port_id port)
{
	return is_external(job, port) && capability(job, port, OPA_PORT_HAS_VLR);
}

static bool arbitrates(const struct job *job, port_id port)
{
	return is_external(job, port) && !capability(job, port, OPA_PORT_VL_SCHEDULING);
}

/* Port 0 may have no such table, and must not spoil a batch. */
static bool arbitrates_within(const struct job *job, port_id port)
{
	return !is_external(job, port) && !capability(job, port, OPA_PORT_VL_SCHEDULING);
}

void opa_fetch_qos(struct job *job)
{
	struct ask arbitration =
		ask_for(OPA_ATTR_VL_ARBITRATION, PORT_VL_ARBITRATION, got_arbitration);

	FOR_EACH_NUMBER(job, 0, number) {
		port_id port = job_port(job, number);

		ask_pkeys(job, number);
		if (fabric_end_port(job->fabric, port) == port) {
			ask_end_port_map(job, port, OPA_ATTR_SL_TO_SC, PORT_SL_TO_SC);
			ask_end_port_map(job, port, OPA_ATTR_SC_TO_SL, PORT_SC_TO_SL);
		} else {
			ask_channel_maps(job, number);
		}
	}
	opa_ask_ports(job, ask_for(OPA_ATTR_SC_TO_VL_SEND, PORT_SC_TO_VL_SEND, got_port_records),
		      OPA_MAP_SIZE, NULL);
	opa_ask_ports(job,
		      ask_for(OPA_ATTR_SC_TO_VL_NEIGHBOR, PORT_SC_TO_VL_NEIGHBOR, got_port_records),
		      OPA_MAP_SIZE, is_external);
	opa_ask_ports(job,
		      ask_for(OPA_ATTR_SC_TO_VL_RECEIVE, PORT_SC_TO_VL_RECEIVE, got_port_records),
		      OPA_MAP_SIZE, maps_received);
	for (unsigned section = 0; section < OPA_ARBITRATION_SECTIONS; section++) {
		arbitration.modifier = section << OPA_SECTION_SHIFT;
		opa_ask_ports(job, arbitration, OPA_ARBITRATION_SECTION_SIZE, arbitrates);
		opa_ask_ports(job, arbitration, OPA_ARBITRATION_SECTION_SIZE, arbitrates_within);
	}
}

void opa_fetch_buffer_control(struct job *job)
{
	opa_ask_ports(job, ask_for(OPA_ATTR_BUFFER_CONTROL, PORT_BUFFER_CONTROL, got_port_records),
		      OPA_BUFFER_CONTROL_SIZE, is_external);
}
