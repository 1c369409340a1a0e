/* From an ask to its MAD, and from the reply to the asker's handlers. */
#include <string.h>

#include "core.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/ib.h"

/* The engine's numbers: two for the fabric, then three a node. */
enum { AGENT_ADMINISTRATOR, AGENT_LOCAL_PORT, FABRIC_AGENTS };
enum { AGENT_MANAGEMENT, AGENT_GENERAL, AGENT_STRANGERS, NODE_AGENTS };

enum {
	SA_SLOWNESS = 9,      /* it may have to build a table of the whole fabric */
	MANAGER_SLOWNESS = 2, /* SMInfo is answered by a program, which may be sweeping */
	MODULE_SLOWNESS = 4,  /* a cable's module is on a slow bus */
	SHORTEST_MAD = 40,
};

static bool is_smp(const struct ask *ask)
{
	return ask->channel == CHANNEL_SMP || ask->channel == CHANNEL_BEYOND;
}

static bool is_for_sa(const struct ask *ask)
{
	return ask->channel == CHANNEL_SA || ask->channel == CHANNEL_SA_IB;
}

static uint32_t agent_at(const struct fabric *fabric, port_id port, unsigned agent)
{
	return FABRIC_AGENTS + fabric_port(fabric, port)->node * NODE_AGENTS + agent;
}

/* Cables that nobody has looked through may all end at one node, so they count as one agent. */
static uint32_t agent_of(const struct fabric *fabric, const struct ask *ask)
{
	if (is_for_sa(ask))
		return AGENT_ADMINISTRATOR;
	if (ask->port == NO_PORT)
		return AGENT_LOCAL_PORT;
	if (ask->channel != CHANNEL_BEYOND)
		return agent_at(fabric, ask->port, is_smp(ask) ? AGENT_MANAGEMENT : AGENT_GENERAL);

	port_id far = fabric_far_end(fabric, ask->port);

	if (far == NO_PORT && ask->tag)
		return FABRIC_AGENTS + (ask->tag - 1) * NODE_AGENTS + AGENT_MANAGEMENT;
	return far == NO_PORT ? agent_at(fabric, ask->port, AGENT_STRANGERS)
			      : agent_at(fabric, far, AGENT_MANAGEMENT);
}

void packet_classify(struct pending *pending)
{
	const struct ask *ask = &pending->ask;
	const struct job *job = &pending->work->job;
	struct request *request = &pending->request;

	request->agent = agent_of(job->fabric, ask);
	request->smp = is_smp(ask);
	request->priority = pending->work->priority;
	if (ask->optional ||
	    (is_for_sa(ask) && job_wants(job, DATA_MANAGERS) && !fabric_master(job->fabric)))
		request->patience = PATIENCE_BRIEF;
	else if (ask->channel == CHANNEL_BEYOND)
		request->patience = PATIENCE_FULL;
	if (is_for_sa(ask))
		request->slowness = SA_SLOWNESS;
	else if (is_smp(ask) && ask->attribute == SMP_SM_INFO)
		request->slowness = MANAGER_SLOWNESS;
	else if (job->data == DATA_CABLE_INFO)
		request->slowness = MODULE_SLOWNESS;
}

/* Before the dialect is known, the local port is asked in InfiniBand's form, which both take. */
static const struct dialect_ops *form_of(const struct discovery *discovery, const struct ask *ask)
{
	return !discovery->ops || ask->channel == CHANNEL_SA_IB ? &ib_dialect : discovery->ops;
}

static size_t payload_offset(const struct dialect_ops *form, const struct ask *ask)
{
	if (is_smp(ask))
		return form->smp_data;
	if (is_for_sa(ask))
		return SA_DATA;
	return ask->channel == CHANNEL_DEVICE ? GMP_IB_DATA : form->performance_data;
}

static void write_header(const struct dialect_ops *form, const struct ask *ask,
			 struct packet *packet)
{
	static const uint8_t classes[] = {
		[CHANNEL_SMP] = MAD_CLASS_DIRECTED,
		[CHANNEL_BEYOND] = MAD_CLASS_DIRECTED,
		[CHANNEL_PERFORMANCE] = MAD_CLASS_PERFORMANCE,
		[CHANNEL_DEVICE] = MAD_CLASS_DEVICE,
		[CHANNEL_SA] = MAD_CLASS_SA,
		[CHANNEL_SA_IB] = MAD_CLASS_SA,
	};
	size_t offset = payload_offset(form, ask);
	bool ib_sa = is_for_sa(ask) && form == &ib_dialect;

	packet->size = form->fixed_size ? form->fixed_size
					: MAX((offset + ask->size + 7) & ~7U, SHORTEST_MAD);
	memset(packet->mad, 0, packet->size);
	bits_set(packet->mad, MAD_BASE_VERSION, form->version);
	bits_set(packet->mad, MAD_CLASS, classes[ask->channel]);
	bits_set(packet->mad, MAD_CLASS_VERSION, ib_sa ? MAD_SA_IB_VERSION : form->version);
	bits_set(packet->mad, MAD_METHOD, ask->method ? ask->method : MAD_GET);
	bits_set(packet->mad, MAD_ATTRIBUTE, ask->attribute);
	bits_set(packet->mad, MAD_MODIFIER, ask->modifier);
	if (is_for_sa(ask))
		bits_set(packet->mad, SA_COMPONENTS, ask->components);
	if (ask->payload)
		memcpy(packet->mad + offset, ask->payload, ask->size);
}

static uint64_t m_key_for(const struct discovery *discovery, const struct pending *pending,
			  port_id exit)
{
	const struct fabric *fabric = discovery->data.fabric;
	struct m_key_target target = { .port_guid = discovery->local.guid,
				       .attempt = pending->request.losses };

	if (exit != NO_PORT) {
		port_id far = fabric_far_end(fabric, exit);

		target.port_guid =
			far == NO_PORT ? 0
				       : fabric_port(fabric, fabric_end_port(fabric, far))->guid;
		target.exit_guid = fabric_port(fabric, fabric_end_port(fabric, exit))->guid;
		target.exit_number = fabric_port(fabric, exit)->number;
		target.unsure = pending->ask.channel == CHANNEL_BEYOND;
	}
	return m_keys_choose(discovery->m_keys, &target);
}

static uint64_t path_hash(const struct dialect_ops *form, const uint8_t *mad)
{
	return index_hash(mad + form->smp_path + 1,
			  MIN(bits_get(mad, SMP_HOP_COUNT), MAD_HOP_LIMIT));
}

static bool direct(const struct discovery *discovery, struct pending *pending, uint8_t *mad)
{
	const struct fabric *fabric = discovery->data.fabric;
	struct ask *ask = &pending->ask;
	const struct dialect_ops *form = form_of(discovery, ask);
	port_id last = ask->port;
	unsigned hops = 0;

	if (ask->channel == CHANNEL_BEYOND
		    ? !reach_can_leave_by(discovery, last)
		    : last != NO_PORT && !reach_entry(discovery, ask->port, &last))
		return false;
	for (port_id exit = last; exit != NO_PORT; exit = reach_previous(discovery, exit))
		hops++;
	if (hops > MAD_HOP_LIMIT)
		return false;
	bits_set(mad, SMP_HOP_COUNT, hops);
	for (port_id exit = last; exit != NO_PORT; exit = reach_previous(discovery, exit))
		mad[form->smp_path + hops--] = fabric_port(fabric, exit)->number;
	bits_set(mad, form->smp_permissive, UINT64_MAX);
	if (discovery->m_keys)
		bits_set(mad, SMP_M_KEY, m_key_for(discovery, pending, last));
	ask->arrival = ask->channel == CHANNEL_BEYOND || last == NO_PORT
			       ? 0
			       : fabric_port(fabric, fabric_port(fabric, last)->peer)->number;
	pending->path_hash = path_hash(form, mad);
	return true;
}

static bool is_addressable(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, fabric_end_port(fabric, id));

	return port->lid && (port->number == 0 || port->state >= STATE_ARMED);
}

/* 0 if the port, or our own, has no LID that works. */
static uint32_t lid_for(const struct discovery *discovery, port_id port)
{
	const struct fabric *fabric = discovery->data.fabric;

	if (!is_addressable(fabric, fabric->local_port) ||
	    !site_of(discovery, fabric_port(fabric, port)->node)->reached)
		return 0;
	return is_addressable(fabric, port) ? fabric_port_lid(fabric, port) : 0;
}

bool can_address(const struct discovery *discovery, port_id port)
{
	return lid_for(discovery, port) != 0;
}

static bool stays_here(const struct discovery *discovery, const struct ask *ask)
{
	const struct fabric *fabric = discovery->data.fabric;

	return !is_for_sa(ask) && ask->channel != CHANNEL_BEYOND &&
	       (ask->port == NO_PORT || fabric_end_port(fabric, ask->port) == fabric->local_port);
}

static bool address(const struct discovery *discovery, struct pending *pending,
		    struct packet *packet)
{
	const struct local_state *local = &discovery->local;
	const struct ask *ask = &pending->ask;
	bool limited = discovery->ops ? !local->has_full_pkey : local->has_limited_pkey;

	packet->to = (struct mad_address){ .pkey = limited ? PKEY_LIMITED : PKEY_FULL };
	/* Another node would drop it, and count an error. */
	if (limited && discovery->ops && discovery->ops->needs_full_pkey &&
	    !stays_here(discovery, ask))
		return false;
	if (is_smp(ask)) {
		packet->to.lid = IB_PERMISSIVE_LID;
		return direct(discovery, pending, packet->mad);
	}
	packet->to.sl = local->sm_sl;
	if (is_for_sa(ask) && ask->attribute == SA_MEMBER_RECORD)
		bits_set(packet->mad, SA_SM_KEY, discovery->sa_key);
	if (!is_for_sa(ask))
		packet->to.lid = lid_for(discovery, ask->port);
	else if (can_address(discovery, discovery->data.fabric->local_port))
		packet->to.lid = local->sm_lid;
	return packet->to.lid != 0;
}

bool packet_build(struct request *request, struct packet *packet)
{
	struct pending *pending = (struct pending *)request;
	const struct discovery *discovery = pending->work->discovery;
	struct job *job = &pending->work->job;
	const struct ask *ask = &pending->ask;

	if (ask->needed && !ask->needed(job, ask))
		return false;
	write_header(form_of(discovery, ask), ask, packet);
	/* The reader may have moved on. */
	if ((!job->data || job_wants(job, job->data)) && address(discovery, pending, packet))
		return true;
	job->failed = true;
	return false;
}

static void refuse(struct job *job, const struct ask *ask, unsigned status)
{
	VERBOSE(SUBSYSTEM_MAD, LEVEL_DEBUG, "%s refused attribute 0x%x, modifier 0x%x: status 0x%x",
		job->node == NO_NODE ? "the fabric" : fabric_node_name(job->fabric, job->node),
		ask->attribute, ask->modifier, status);
	if (ask->on_refusal)
		ask->on_refusal(job, ask, status);
	else
		job->failed |= !ask->optional;
}

bool packet_accept(struct request *request, struct bytes mad)
{
	struct pending *pending = (struct pending *)request;
	const struct ask *ask = &pending->ask;
	struct job *job = &pending->work->job;
	const struct dialect_ops *form = form_of(pending->work->discovery, ask);
	size_t offset = payload_offset(form, ask);
	unsigned status = mad_status_of(mad.data);

	if (is_for_sa(ask) && status == SA_STATUS_NO_RECORDS)
		return ask->on_reply(job, ask, (struct bytes){ 0 });
	if (status) {
		refuse(job, ask, status);
		return true;
	}
	if (mad.size < offset + ask->reply_size)
		return false;
	if (is_smp(ask) && (mad.size < form->smp_path + MAD_HOP_LIMIT + 1U ||
			    path_hash(form, mad.data) != pending->path_hash))
		return false;
	return !ask->on_reply || ask->on_reply(job, ask,
					       (struct bytes){ (const uint8_t *)mad.data + offset,
							       mad.size - offset });
}
