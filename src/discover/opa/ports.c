/* Ports: PortInfo in batches, PortStateInfo to see what changed, subnet managers and the beacon. */
#include <string.h>

#include "reads.h"

static bool got_manager(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct manager manager = { .port = ask->port };

	opa_manager_decode(&manager, payload.data);
	if (manager.state > MANAGER_MASTER)
		return false;
	found_manager(job, ask->port, &manager);
	return true;
}

static void read_manager(struct job *job, port_id port, const void *info)
{
	if (!bits_get(info, OPA_PORT_IS_SM))
		found_manager(job, port, NULL);
	else
		job_ask(job, &(struct ask){ .port = port,
					    .attribute = OPA_ATTR_SM_INFO,
					    .reply_size = OPA_SM_INFO_SIZE,
					    .optional = true,
					    .on_reply = got_manager,
					    .on_refusal = job_no_manager });
}

static void store_port(struct job *job, port_id id, const uint8_t *item)
{
	bool is_end_port = fabric_end_port(job->fabric, id) == id;
	struct port_news news = { .port = *fabric_port(job->fabric, id) };
	uint8_t info[OPA_PORT_INFO_SIZE];

	memcpy(info, item, sizeof(info));
	bits_set(info, OPA_PORT_M_KEY, 0);
	fabric_set_port_record(job->fabric, id, PORT_INFO, info, sizeof(info));
	opa_port_decode(&news.port, info, !is_end_port);
	if (news.port.number && news.port.state > STATE_DOWN) {
		news.neighbor_guid = bits_get(info, OPA_PORT_NEIGHBOR_GUID);
		news.neighbor_number = (uint8_t)bits_get(info, OPA_PORT_NEIGHBOR_PORT);
	}
	if (is_end_port) {
		news.subnet_prefix = bits_get(info, OPA_PORT_SUBNET_PREFIX);
		news.sm_lid = (uint32_t)bits_get(info, OPA_PORT_SM_LID);
	}
	found_port(job, id, &news);
	if (is_end_port && job_wants(job, DATA_MANAGERS))
		read_manager(job, id, info);
}

static bool is_sensible(const struct ask *ask, const uint8_t *info)
{
	uint64_t state = bits_get(info, OPA_PORT_STATE);

	return state >= STATE_DOWN && state <= STATE_ACTIVE &&
	       ask_arrived(ask, (unsigned)bits_get(info, OPA_PORT_LOCAL_PORT));
}

static bool got_ports(struct job *job, const struct ask *ask, struct bytes payload)
{
	for (unsigned i = 0; i < opa_item_count(ask); i++)
		if (!is_sensible(ask, opa_item(payload, i, OPA_PORT_INFO_SIZE)))
			return false;
	for (unsigned i = 0; i < opa_item_count(ask); i++)
		store_port(job, opa_item_port(ask, i), opa_item(payload, i, OPA_PORT_INFO_SIZE));
	return true;
}

static const struct ask port_info_ask = { .attribute = OPA_ATTR_PORT_INFO, .on_reply = got_ports };

void opa_read_ports(struct job *job)
{
	opa_ask_ports(job, port_info_ask, OPA_PORT_INFO_SIZE, NULL);
}

static void read_span(struct job *job, struct ask ask, port_id first, unsigned count, unsigned size)
{
	ask.port = first;
	ask.modifier = fabric_port(job->fabric, first)->number;
	ask.tag |= TAG_COUNTS_PORTS;
	opa_ask_items(job, ask, count, size);
}

enum { STATE_INFO_LED = BITS_IN(1, 1, 6, 6) };

static bool has_changed(const struct job *job, port_id id, const uint8_t *state_info)
{
	const void *info = fabric_port_record(job->fabric, id, PORT_INFO).data;
	const struct port *port = fabric_port(job->fabric, id);
	uint8_t before[OPA_STATE_INFO_SIZE];

	/* The model may have learnt of a change from the far end, which left the record behind. */
	if (!info || bits_get(info, OPA_PORT_STATE) != port->state ||
	    (port->state > STATE_DOWN && port->peer == NO_PORT))
		return true;
	opa_state_info_from_port(before, info);
	/* An agent may leave the LED out of PortStateInfo. */
	bits_set(before, STATE_INFO_LED, bits_get(state_info, STATE_INFO_LED));
	return memcmp(before, state_info, sizeof(before)) != 0;
}

static bool got_states(struct job *job, const struct ask *ask, struct bytes payload)
{
	unsigned run = 0, count = opa_item_count(ask);

	for (unsigned i = 0; i <= count; i++) {
		if (i < count && has_changed(job, opa_item_port(ask, i),
					     opa_item(payload, i, OPA_STATE_INFO_SIZE))) {
			run++;
		} else if (run) {
			read_span(job, port_info_ask, opa_item_port(ask, i - run), run,
				  OPA_PORT_INFO_SIZE);
			run = 0;
		}
	}
	return true;
}

void opa_poll_ports(struct job *job)
{
	static const struct ask states_ask = { .attribute = OPA_ATTR_PORT_STATE,
					       .on_reply = got_states };
	int first = job_next_port(job, 1), last = first;

	for (int next = first; next >= 0; next = job_next_port(job, next + 1))
		last = next;
	/* Where PortInfo takes no more MADs, it tells more: a new LID, or another neighbour. */
	if (job_node(job)->type != NODE_SWITCH || first == last ||
	    opa_batch_limit(job, NOTE_SMP_LIMIT, 2) == 1) {
		opa_read_ports(job);
		return;
	}
	if (port_mask_has(&job->ports, 0))
		read_span(job, port_info_ask, job_port(job, 0), 1, OPA_PORT_INFO_SIZE);
	read_span(job, states_ask, job_port(job, first), last - first + 1, OPA_STATE_INFO_SIZE);
}

static bool beacon_set(struct job *job, const struct ask *ask, struct bytes payload)
{
	fabric_set_port_record(job->fabric, ask->port, PORT_BEACON, payload.data,
			       OPA_LED_INFO_SIZE);
	return true;
}

void opa_set_beacon(struct job *job, port_id port, bool on)
{
	bool is_switch = fabric_node_of(job->fabric, port)->type == NODE_SWITCH;
	uint8_t info[OPA_LED_INFO_SIZE] = { 0 };

	bits_set(info, OPA_LED_ON, on);
	job_ask(job, &(struct ask){
			     .port = port,
			     .method = MAD_SET,
			     .attribute = OPA_ATTR_LED_INFO,
			     .modifier = 1 << OPA_COUNT_SHIFT |
					 (is_switch ? fabric_port(job->fabric, port)->number : 0),
			     .payload = info,
			     .size = sizeof(info),
			     .reply_size = sizeof(info),
			     .on_reply = beacon_set,
		     });
}
