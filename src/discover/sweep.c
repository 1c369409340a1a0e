/* The jobs that find the topology, and those that go over it again. */
#include <string.h>

#include "core.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/ib.h"

/* Attaching: the local port tells the dialect, and then which node we are on. */

void refresh_local_state(struct discovery *discovery)
{
	struct local_state state;
	uint32_t sm_lid = discovery->local.sm_lid;

	if (discovery->transport.local_state(discovery->transport.context, &state,
					     &discovery->transport_error) < 0) {
		discovery->transport_failed = true;
		return;
	}
	discovery->local = state;
	/* Once it is read, the port's own PortInfo is more recent. */
	if (discovery->data.fabric->local_port != NO_PORT)
		discovery->local.sm_lid = sm_lid;
}

static bool got_local_node(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct discovery *discovery = discovery_of(job);
	struct identity identity = { 0 };
	const struct node *node = &identity.node;

	(void)ask;
	discovery->ops->decode_identity(&identity, payload.data);
	if (node->type == NODE_SWITCH)
		identity.arrival = 0;
	if (node->type < NODE_ADAPTER || node->type > NODE_ROUTER ||
	    node->port_count > PORT_NUMBER_LIMIT || node_port(node, identity.arrival) == NO_PORT)
		return false;

	node_id id = link_add_node(discovery, &identity);

	job->fabric->local_port = node_port(fabric_node(job->fabric, id), identity.arrival);
	site_of(discovery, id)->reached = true;
	explore_whole_node(discovery, id);
	return true;
}

static void identify_local_node(struct job *job)
{
	job_ask_node_info(job, (struct ask){ .port = NO_PORT, .on_reply = got_local_node });
}

static bool got_version(struct job *job, const struct ask *ask, struct bytes payload)
{
	uint64_t version = bits_get(payload.data, IB_NODE_BASE_VERSION);
	struct discovery *discovery = discovery_of(job);

	(void)ask;
	if (version != MAD_IB_VERSION && version != MAD_OPA_VERSION)
		return false;
	discovery->ops = version == MAD_OPA_VERSION ? &opa_dialect : &ib_dialect;
	job->fabric->dialect = discovery->ops->dialect;
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE, "%s is %s: its NodeInfo has base version 0x%02x",
		discovery->local.name, dialect_name(job->fabric->dialect), (unsigned)version);
	job_then(job, identify_local_node);
	return true;
}

static void attach(struct job *job)
{
	discovery_of(job)->ops = NULL;
	refresh_local_state(discovery_of(job));
	job_ask(job, &(struct ask){ .port = NO_PORT,
				    .attribute = SMP_NODE_INFO,
				    .reply_size = IB_NODE_INFO_SIZE,
				    .on_reply = got_version });
}

static void end_attach(struct job *job)
{
	discovery_of(job)->local_silent = job->fabric->local_port == NO_PORT;
}

const struct task attach_task = { attach, end_attach, PRIORITY_LINK, true };

/* Exploring. */

void explore_whole_node(struct discovery *discovery, node_id node)
{
	site_of(discovery, node)->described = false;
	FOR_EACH_PORT_OF(fabric_node(discovery->data.fabric, node), port)
		lane_add_port(discovery, LANE_EXPLORE, port);
}

static bool needs_port(struct job *job, port_id port)
{
	return work_of(job)->task != &explore_task ||
	       fabric_port(job->fabric, port)->peer == NO_PORT ||
	       fabric_port_record(job->fabric, port, PORT_INFO).data ||
	       job_wants(job, DATA_PORT_INFO) ||
	       (job_wants(job, DATA_LIDS) && fabric_end_port(job->fabric, port) == port);
}

bool job_needs_port(struct job *job, const struct ask *ask)
{
	return needs_port(job, ask->port);
}

/* Returns whether any is left. */
static bool drop_needless_ports(struct job *job)
{
	struct port_mask kept = { 0 };

	FOR_EACH_NUMBER(job, 0, number) {
		port_id port = job_port(job, number);

		if (port_is_readable(job->fabric, port) &&
		    (job_node(job)->type == NODE_SWITCH || needs_port(job, port)))
			port_mask_add(&kept, number);
	}
	job->ports = kept;
	return job_next_port(job, 0) >= 0;
}

static bool got_description(struct job *job, const struct ask *ask, struct bytes payload)
{
	const struct node *node = job_node(job);
	bool renamed = *node->description &&
		       strncmp(node->description, payload.data, DESCRIPTION_SIZE) != 0;

	fabric_describe_node(job->fabric, job->node, payload.data);
	site_of(discovery_of(job), job->node)->described = true;
	if (renamed)
		link_tell(discovery_of(job), JOURNAL_NODE_RENAMED, ask->port, 0, 0);
	return true;
}

static void read_node(struct job *job, bool whole)
{
	const struct dialect_ops *ops = discovery_of(job)->ops;
	bool has_info = fabric_node_record(job->fabric, job->node, NODE_SWITCH_INFO).data;

	if (whole)
		job_ask(job, &(struct ask){ .port = job_node(job)->first_port,
					    .attribute = SMP_NODE_DESCRIPTION,
					    .reply_size = DESCRIPTION_SIZE,
					    .on_reply = got_description });
	if (job_node(job)->type == NODE_SWITCH && job_wants(job, DATA_PORT_INFO) &&
	    (whole || !has_info))
		ops->read_switch(job);
	if (drop_needless_ports(job))
		ops->read_ports(job);
}

static void explore(struct job *job)
{
	struct discovery *discovery = discovery_of(job);

	if (!discovery->swept)
		work_of(job)->priority = PRIORITY_SWEEP;
	else if (queue_length(&discovery->lanes[LANE_EXPLORE].nodes))
		work_of(job)->priority =
			PRIORITY_ASKED; /* a flood of news must not freeze the screen */
	if (site_of(discovery, job->node)->reached)
		read_node(job, !site_of(discovery, job->node)->described);
}

void follow_up(struct discovery *discovery, node_id node)
{
	if (discovery->wants & DATA_COUNTERS)
		queue_counters(discovery, node, true);
	queue_fetches(discovery, node);
}

static void end_explore(struct job *job)
{
	struct site *site = site_of(discovery_of(job), job->node);

	if (job->failed && site->reached)
		site->partial |= DATA_PORT_INFO;
	/* An adapter's ports turn up one by one, and its records may predate this one. */
	if (job_node(job)->type != NODE_SWITCH && job_node(job)->port_count > 1) {
		site->fetched = 0;
		site->fetch_outdated = site->running & 1U << LANE_FETCH;
	}
	if (!(site->queued & 1U << LANE_EXPLORE))
		follow_up(discovery_of(job), job->node);
}

const struct task explore_task = { explore, end_explore, PRIORITY_LINK, false };

static void probe_neighbors(struct job *job)
{
	FOR_EACH_NUMBER(job, 1, number)
		if (fabric_port(job->fabric, job_port(job, number))->peer == NO_PORT)
			probe_start(discovery_of(job), NULL, job_port(job, number), PRIORITY_LINK);
}

const struct task neighbors_task = { probe_neighbors, NULL, PRIORITY_LINK, false };

bool is_exploring(const struct discovery *discovery)
{
	return discovery->probes || !lane_is_idle(discovery, LANE_EXPLORE) ||
	       !lane_is_idle(discovery, LANE_NEIGHBORS);
}

/* Going over it again. A cable on the way may have been moved, so a switch says its name first. */

static bool got_confirmation(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct identity identity = { 0 };

	discovery_of(job)->ops->decode_identity(&identity, payload.data);
	if (identity.node.guid != job_node(job)->guid || !ask_arrived(ask, identity.arrival))
		job_lose_way(job, ask->port);
	return true;
}

void confirm_at(struct job *job, port_id port)
{
	if (port != job->fabric->local_port)
		job_ask_node_info(job, (struct ask){ .port = port, .on_reply = got_confirmation });
}

void confirm_then(struct job *job, job_step *step)
{
	const struct site *site = site_of(discovery_of(job), job->node);

	job->failed = !site->reached;
	if (site->reached && job_node(job)->type == NODE_SWITCH)
		confirm_at(job, job_node(job)->first_port);
	job_then(job, step);
}

void queue_links(struct discovery *discovery, enum lane_id lane, node_id node)
{
	const struct fabric *fabric = discovery->data.fabric;

	if (!site_of(discovery, node)->reached)
		return;
	FOR_EACH_PORT_OF(fabric_node(fabric, node), port)
		if (!fabric_port(fabric, port)->number || reach_near_end(discovery, port) == port)
			lane_add_port(discovery, lane, port);
}

/* The quick round looks only through silent cables, and a review leaves adapters to their own. */
static bool is_worth_a_look(const struct job *job, port_id id)
{
	const struct port *port = fabric_port(job->fabric, id);
	const struct node *far =
		port->peer == NO_PORT ? NULL : fabric_node_of(job->fabric, port->peer);

	if (!far || far->silent_since_ms || jack_of(discovery_of(job), id)->blocked)
		return true;
	if (job_is_review(job))
		return far->type == NODE_SWITCH;
	return work_of(job)->task != &links_task;
}

static void look_through(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	const struct work *work = work_of(job);

	FOR_EACH_NUMBER(job, 1, number) {
		port_id id = job_port(job, number);

		if (!job->failed && port_is_up(fabric_port(job->fabric, id)) &&
		    reach_near_end(discovery, id) == id && is_worth_a_look(job, id))
			probe_start(discovery, job_is_review(job) ? job : NULL, id, work->priority);
	}
}

static void poll_ports(struct job *job)
{
	if (drop_needless_ports(job))
		discovery_of(job)->ops->poll_ports(job);
}

static void poll_links(struct job *job)
{
	confirm_then(job, poll_ports);
	job_next(job, look_through);
}

/* Where the whole round takes about a second, it need not share the budget with the counters. */
static void poll_all_links(struct job *job)
{
	if (job->fabric->port_count <= 2 * discovery_of(job)->options.mads_per_second)
		work_of(job)->priority = PRIORITY_ASKED;
	poll_links(job);
}

static void end_poll(struct job *job)
{
	if (job->node == fabric_port(job->fabric, job->fabric->local_port)->node)
		discovery_of(job)->local_silent = job->failed;
}

const struct task watched_links_task = { poll_links, end_poll, PRIORITY_WATCHED, false };
const struct task visible_links_task = { poll_links, end_poll, PRIORITY_VISIBLE, false };
const struct task links_task = { poll_all_links, end_poll, PRIORITY_SWEEP, false };

static void read_whole_node(struct job *job)
{
	FOR_EACH_PORT_OF(job_node(job), port)
		port_mask_add(&job->ports, fabric_port(job->fabric, port)->number);
	read_node(job, true);
}

/* Whether two adapters of one GUID and name have no cabled port in common, as one would not. */
static bool is_part_of(const struct fabric *fabric, const struct node *part,
		       const struct node *whole)
{
	if (whole->gone || whole->type != part->type || whole->port_count != part->port_count ||
	    strcmp(whole->description, part->description) != 0)
		return false;
	for (unsigned number = 1; number <= part->port_count; number++)
		if (fabric_port(fabric, node_port(part, number))->peer != NO_PORT &&
		    fabric_port(fabric, node_port(whole, number))->peer != NO_PORT)
			return false;
	return true;
}

/* A cable that was moved amid losses can leave an adapter's ports on two nodes. */
static bool is_false_twin(const struct job *job)
{
	for (node_id id = fabric_find_node(job->fabric, job_node(job)->guid); id != NO_NODE;
	     id = fabric_node(job->fabric, id)->twin)
		if (id < job->node &&
		    is_part_of(job->fabric, job_node(job), fabric_node(job->fabric, id)))
			return true;
	return false;
}

/* An adapter is read only after the cable to it has been looked through. */
static void review(struct job *job)
{
	struct discovery *discovery = discovery_of(job);

	confirm_then(job, read_whole_node);
	job_next(job, look_through);
	if (job_node(job)->type == NODE_SWITCH)
		return;

	bool rejoins = is_false_twin(job);

	FOR_EACH_PORT_OF(job_node(job), port) {
		port_id near = reach_near_end(discovery, port);

		if (near == NO_PORT || near == port)
			continue;
		if (rejoins)
			link_found_moved(discovery, near);
		probe_start(discovery, job, near, PRIORITY_BULK);
	}
}

static void end_review(struct job *job)
{
	if (!job->failed)
		site_of(discovery_of(job), job->node)->partial &= ~DATA_PORT_INFO;
}

const struct task review_task = { review, end_review, PRIORITY_BULK, false };

bool job_is_review(const struct job *job)
{
	return work_of(job)->task == &review_task;
}
