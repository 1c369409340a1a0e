/* PortInfo, with the vendor's attribute that tells FDR10 from QDR; SwitchInfo; subnet managers. */
#include <string.h>

#include "reads.h"

enum { VENDOR_MELLANOX = 0x02c9, VENDOR_BULL = 0x119f };
enum { VENDOR_INFO_UNTRIED, VENDOR_INFO_GIVEN, VENDOR_INFO_LACKING };

static bool got_manager(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct manager manager = { .port = ask->port,
				   .activity = (uint32_t)bits_get(payload.data, IB_SM_ACTIVITY),
				   .state = (uint8_t)bits_get(payload.data, IB_SM_STATE),
				   .priority = (uint8_t)bits_get(payload.data, IB_SM_PRIORITY) };

	if (manager.state > MANAGER_MASTER)
		return false;
	found_manager(job, ask->port, &manager);
	return true;
}

static void read_manager(struct job *job, port_id port)
{
	if (ib_announced(job, port, IB_PORT_CAPABILITIES) & IB_CAN_SM)
		job_ask(job, &(struct ask){ .port = port,
					    .attribute = SMP_SM_INFO,
					    .reply_size = IB_SM_INFO_SIZE,
					    .optional = true,
					    .on_reply = got_manager,
					    .on_refusal = job_no_manager });
	else
		found_manager(job, port, NULL);
}

static struct ib_port_source source_of(const struct job *job, port_id port)
{
	const struct fabric *fabric = job->fabric;
	port_id end = fabric_end_port(fabric, port);

	return (struct ib_port_source){
		.info = fabric_port_record(fabric, port, PORT_INFO).data,
		.switch_info = end == port ? NULL : fabric_port_record(fabric, end, PORT_INFO).data,
		.vendor_info = fabric_port_record(fabric, port, PORT_VENDOR_INFO).data,
	};
}

static void report(struct job *job, port_id port)
{
	struct ib_port_source source = source_of(job, port);
	struct port_news news = { .port = *fabric_port(job->fabric, port) };

	if (!source.info)
		return;
	ib_decode_port(&news.port, source);
	if (!source.switch_info) {
		news.subnet_prefix = bits_get(source.info, IB_PORT_GID_PREFIX);
		news.sm_lid = (uint32_t)bits_get(source.info, IB_PORT_SM_LID);
	}
	found_port(job, port, &news);
	if (!source.switch_info && job_wants(job, DATA_MANAGERS))
		read_manager(job, port);
}

static bool got_vendor_info(struct job *job, const struct ask *ask, struct bytes payload)
{
	fabric_set_port_record(job->fabric, ask->port, PORT_VENDOR_INFO, payload.data,
			       IB_VENDOR_INFO_SIZE);
	job_notes(job, job->node)->words[NOTE_VENDOR_INFO] = VENDOR_INFO_GIVEN;
	report(job, ask->port);
	return true;
}

static void no_vendor_info(struct job *job, const struct ask *ask, unsigned status)
{
	uint32_t *note = &job_notes(job, job->node)->words[NOTE_VENDOR_INFO];

	(void)status;
	if (*note == VENDOR_INFO_UNTRIED)
		*note = VENDOR_INFO_LACKING;
	report(job, ask->port);
}

/* Only one vendor's chips have FDR10, and the attribute's number may mean anything to others. */
static bool has_mellanox_chip(const struct node *node)
{
	bool is_connectx = node->device_id >= 0x1003 && node->device_id <= 0x101b;
	bool is_switchx = node->device_id >= 0xc738 && node->device_id <= 0xc73b;

	return node->vendor_id == VENDOR_MELLANOX || node->vendor_id == VENDOR_BULL ||
	       is_connectx || is_switchx;
}

static bool may_be_fdr10(struct job *job, port_id port)
{
	return has_mellanox_chip(job_node(job)) && fabric_port(job->fabric, port)->number &&
	       (job_notes(job, job->node)->words[NOTE_VENDOR_INFO] != VENDOR_INFO_LACKING ||
		job_is_review(job)) &&
	       ib_may_be_fdr10(source_of(job, port));
}

static bool got_port(struct job *job, const struct ask *ask, struct bytes payload)
{
	uint64_t state = bits_get(payload.data, IB_PORT_STATE);
	unsigned arrival = (unsigned)bits_get(payload.data, IB_PORT_LOCAL_PORT);
	uint8_t info[IB_PORT_INFO_SIZE];

	/* A switch's base port 0 need not fill in its state. */
	if ((ask->modifier && (state < STATE_DOWN || state > IB_STATE_ACTIVE_DEFER)) ||
	    (arrival && !ask_arrived(ask, arrival)))
		return false;
	memcpy(info, payload.data, sizeof(info));
	bits_set(info, IB_PORT_M_KEY, 0);

	bool changed =
		fabric_set_port_record(job->fabric, ask->port, PORT_INFO, info, sizeof(info));

	if (may_be_fdr10(job, ask->port) &&
	    (changed || job_is_review(job) || !source_of(job, ask->port).vendor_info))
		job_ask(job, &(struct ask){ .port = ask->port,
					    .attribute = SMP_VENDOR_PORT_INFO,
					    .modifier = ask->modifier,
					    .reply_size = IB_VENDOR_INFO_SIZE,
					    .optional = true,
					    .on_reply = got_vendor_info,
					    .on_refusal = no_vendor_info });
	else
		report(job, ask->port);
	return true;
}

static void ask_port(struct job *job, unsigned number)
{
	job_ask(job, &(struct ask){ .port = job_port(job, number),
				    .attribute = SMP_PORT_INFO,
				    .modifier = number,
				    .reply_size = IB_PORT_INFO_SIZE,
				    .needed = job_needs_port,
				    .on_reply = got_port });
}

static void read_external_ports(struct job *job)
{
	FOR_EACH_NUMBER(job, 1, number)
		ask_port(job, number);
}

/* Port 0 says which speed fields the other ports of a switch have, so it goes first. */
void ib_read_ports(struct job *job)
{
	bool awaited = job_node(job)->type == NODE_SWITCH &&
		       !fabric_port_record(job->fabric, job_port(job, 0), PORT_INFO).data;

	if (awaited || port_mask_has(&job->ports, 0))
		ask_port(job, 0);
	if (awaited)
		job_then(job, read_external_ports);
	else
		read_external_ports(job);
}

static bool got_switch(struct job *job, const struct ask *ask, struct bytes payload)
{
	(void)ask;
	fabric_set_node_record(job->fabric, job->node, NODE_SWITCH_INFO, payload.data,
			       IB_SWITCH_INFO_SIZE);
	return true;
}

void ib_read_switch(struct job *job)
{
	job_ask(job, &(struct ask){ .port = job_port(job, 0),
				    .attribute = SMP_SWITCH_INFO,
				    .reply_size = IB_SWITCH_INFO_SIZE,
				    .on_reply = got_switch });
}
