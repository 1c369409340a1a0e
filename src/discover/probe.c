/*
 * Who is beyond a port? NodeInfo gives a GUID, but GUIDs can be duplicated and cables can move.
 * So a switch that we know must also see us from its side, and an adapter whose port we know
 * elsewhere must have left that place. Otherwise the node is a twin.
 */
#include <inttypes.h>

#include "core.h"
#include "fabscope/base/verbose.h"

enum {
	SWEEP_DROP_LIMIT = 32,
	TWIN_VERDICTS = 2,  /* a link that flaps can mislead once */
	OTHER_WAY_LIMIT = 2 /* more cables tried before a switch is called mute */
};

static const struct task probe_task, hop_task;

static struct meeting *meeting_of(struct job *job)
{
	return &work_of(job)->meeting;
}

static const struct port *probed_port(const struct job *job)
{
	return fabric_port(job->fabric, work_of(job)->port);
}

static bool decode(struct job *job, struct bytes payload, struct identity *identity)
{
	const struct node *node = &identity->node;

	*identity = (struct identity){ 0 };
	discovery_of(job)->ops->decode_identity(identity, payload.data);
	return node->type >= NODE_ADAPTER && node->type <= NODE_ROUTER &&
	       node->port_count <= PORT_NUMBER_LIMIT && identity->arrival >= 1 &&
	       identity->arrival <= node->port_count;
}

static bool could_be(const struct node *node, const struct identity *identity)
{
	return node->guid == identity->node.guid && node->type == identity->node.type &&
	       node->port_count == identity->node.port_count;
}

static bool is_at(const struct fabric *fabric, port_id port, const struct identity *identity)
{
	return port != NO_PORT && could_be(fabric_node_of(fabric, port), identity) &&
	       fabric_port(fabric, port)->number == identity->arrival;
}

static void read_one_port(struct job *job)
{
	port_mask_add(&job->ports, probed_port(job)->number);
	discovery_of(job)->ops->read_ports(job);
}

static void reread_port(struct job *job, port_id port)
{
	static const struct task reread_task = { read_one_port, .priority = PRIORITY_LINK,
						 .no_repair = true };
	struct work *work = work_new_child(job, &reread_task, fabric_port(job->fabric, port)->node);

	work->port = port;
	work_start(work);
}

/* Telling which node answered. */

static void look(struct job *job);
static void try_next_candidate(struct job *job);

static bool is_still_open(const struct job *job)
{
	return port_is_up(probed_port(job)) && probed_port(job)->peer == NO_PORT &&
	       reach_can_leave_by(discovery_of(job), work_of(job)->port);
}

static port_id candidate_port(struct job *job)
{
	const struct meeting *meeting = meeting_of(job);

	return node_port(fabric_node(job->fabric, meeting->candidate), meeting->identity.arrival);
}

static void settle_on(struct job *job, node_id node)
{
	if (node == NO_NODE)
		link_found_mute(discovery_of(job), work_of(job)->port);
	else
		link_found(discovery_of(job), work_of(job)->port, node, &meeting_of(job)->identity);
}

static bool got_echo(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct identity identity;

	(void)ask;
	if (!decode(job, payload, &identity))
		return false;
	meeting_of(job)->echo_heard = true;
	meeting_of(job)->echo_fits = is_at(job->fabric, work_of(job)->port, &identity);
	return true;
}

static bool needs_answer(struct job *job, const struct ask *ask)
{
	(void)ask;
	return is_still_open(job);
}

static void judge_switch(struct job *job);

static void look_back(struct job *job)
{
	struct meeting *meeting = meeting_of(job);
	port_id port = candidate_port(job);

	job->failed = meeting->echo_heard = meeting->echo_fits = false;
	if (!meeting->echoes++ || port_is_up(fabric_port(job->fabric, port)))
		job_ask_node_info(job, (struct ask){ .channel = CHANNEL_BEYOND,
						     .port = port,
						     .tag = job->node + 1,
						     .needed = needs_answer,
						     .on_reply = got_echo });
	job_next(job, judge_switch);
}

static void reread_candidate(struct job *job)
{
	reread_port(job, candidate_port(job));
	job_next(job, look_back);
}

/*
 * A cable that moves at the wrong moment can make one switch look like twins. Each would take the
 * other's cables for ever, so only the older may.
 */
static bool is_held_by_older_twin(struct job *job)
{
	port_id holder = fabric_port(job->fabric, candidate_port(job))->peer;

	return holder != NO_PORT && fabric_port(job->fabric, holder)->node < job->node &&
	       fabric_node_of(job->fabric, holder)->guid == job_node(job)->guid &&
	       reach_can_leave_by(discovery_of(job), holder);
}

static void judge_switch(struct job *job)
{
	const struct meeting *meeting = meeting_of(job);
	const struct port *port = fabric_port(job->fabric, candidate_port(job));
	bool only_deaf = meeting->echoes > 1 && !meeting->echo_heard && port_is_up(port);

	if (!is_still_open(job))
		return;
	if (meeting->echo_fits || only_deaf ||
	    !site_of(discovery_of(job), meeting->candidate)->reached) {
		settle_on(job, is_held_by_older_twin(job) ? NO_NODE : meeting->candidate);
	} else if (meeting->echoes == 1) {
		check_route(job, candidate_port(job));
		job_next(job, reread_candidate);
	} else {
		try_next_candidate(job);
	}
}

static bool adapter_is_free(struct job *job)
{
	port_id port = candidate_port(job), peer = fabric_port(job->fabric, port)->peer;

	return port != job->fabric->local_port &&
	       (peer == NO_PORT || jack_of(discovery_of(job), peer)->blocked ||
		!reach_can_leave_by(discovery_of(job), peer));
}

static void judge_adapter(struct job *job)
{
	if (is_still_open(job) && adapter_is_free(job))
		settle_on(job, meeting_of(job)->candidate);
	else if (is_still_open(job))
		try_next_candidate(job);
}

/* The first node after `after`, by id, that has the GUID. Those that are gone come apart. */
static node_id next_namesake(struct job *job, node_id after, bool gone)
{
	const struct identity *identity = &meeting_of(job)->identity;
	node_id best = NO_NODE;

	for (node_id id = fabric_find_node(job->fabric, identity->node.guid); id != NO_NODE;
	     id = fabric_node(job->fabric, id)->twin) {
		const struct node *node = fabric_node(job->fabric, id);

		if (!could_be(node, identity) || node->gone != gone ||
		    node_port(node, identity->arrival) == work_of(job)->port)
			continue;
		if (gone && node_port(node, identity->arrival) == probed_port(job)->last_peer)
			return id;
		if ((after == NO_NODE || id > after) && id < best)
			best = id;
	}
	return best;
}

static void meet_stranger(struct job *job)
{
	struct meeting *meeting = meeting_of(job);
	node_id returned = next_namesake(job, NO_NODE, true);

	if (meeting->candidate != NO_NODE && ++meeting->verdicts < TWIN_VERDICTS) {
		check_route(job, work_of(job)->port);
		job_next(job, look);
		return;
	}
	if (meeting->candidate != NO_NODE)
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE,
			"a second node with GUID 0x%016" PRIx64 " is beyond %s port %u",
			meeting->identity.node.guid, fabric_node_name(job->fabric, job->node),
			probed_port(job)->number);
	settle_on(job, returned != NO_NODE ? returned
					   : link_add_node(discovery_of(job), &meeting->identity));
}

static void try_next_candidate(struct job *job)
{
	struct meeting *meeting = meeting_of(job);
	node_id next = next_namesake(job, meeting->candidate, false);

	if (next == NO_NODE) {
		meet_stranger(job);
		return;
	}
	meeting->candidate = next;
	meeting->echoes = 0;
	if (reach_can_leave_by(discovery_of(job), candidate_port(job))) {
		look_back(job);
	} else if (meeting->identity.node.type == NODE_SWITCH || adapter_is_free(job)) {
		settle_on(job, next);
	} else {
		check_route(job, candidate_port(job));
		job_next(job, judge_adapter);
	}
}

/* Nothing answered. */

static void judge_other_ways(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	port_id near = work_of(job)->port, far = probed_port(job)->peer;

	if (far == NO_PORT || !jack_of(discovery, near)->blocked)
		return;
	if (!meeting_of(job)->echo_heard && fabric_node_of(job->fabric, far)->type == NODE_SWITCH &&
	    site_of(discovery, fabric_port(job->fabric, far)->node)->via != NO_PORT) {
		site_of(discovery, fabric_port(job->fabric, far)->node)->mute = true;
		reach_recompute(discovery);
	} else {
		reach_lose(discovery, near, far);
	}
}

/* Either the cable or the node is at fault: a switch may still answer by another cable. */
static void block(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	port_id near = work_of(job)->port, far = probed_port(job)->peer;
	const struct node *node = fabric_node_of(job->fabric, far);
	unsigned tried = 0;

	jack_of(discovery, near)->blocked = jack_of(discovery, far)->blocked = true;
	meeting_of(job)->echo_heard = false;
	FOR_EACH_PORT_OF(node, each) {
		port_id other = fabric_port(job->fabric, each)->peer;

		if (node->type == NODE_SWITCH && other != NO_PORT &&
		    !jack_of(discovery, other)->blocked &&
		    reach_near_end(discovery, each) == other && tried++ < OTHER_WAY_LIMIT)
			job_ask_node_info(job, (struct ask){ .channel = CHANNEL_BEYOND,
							     .port = other,
							     .optional = true,
							     .on_reply = got_echo });
	}
	job_next(job, judge_other_ways);
}

static void judge_silence(struct job *job)
{
	const struct port *port = probed_port(job);

	if (job->failed || !port_is_up(port))
		return;
	if (port->peer == NO_PORT)
		link_found_mute(discovery_of(job), work_of(job)->port);
	else if (port->peer == work_of(job)->step &&
		 !jack_of(discovery_of(job), work_of(job)->port)->blocked)
		block(job);
}

/* Looking. `step` holds the peer that the port had when the look began. */

static bool got_identity(struct job *job, const struct ask *ask, struct bytes payload)
{
	(void)ask;
	return meeting_of(job)->answered = decode(job, payload, &meeting_of(job)->identity);
}

static bool is_unchanged(struct job *job, const struct ask *ask)
{
	(void)ask;
	return port_is_up(probed_port(job)) && probed_port(job)->peer == work_of(job)->step;
}

static void judge_answer(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct meeting *meeting = meeting_of(job);
	port_id near = work_of(job)->port, peer = probed_port(job)->peer;

	job->failed = false;
	if (!is_unchanged(job, NULL) || !reach_can_leave_by(discovery, near))
		return;
	if (!meeting->answered) {
		/* Only the port itself can say that its link is down. */
		read_one_port(job);
		job_next(job, judge_silence);
	} else if (is_at(job->fabric, peer, &meeting->identity)) {
		settle_on(job, fabric_port(job->fabric, peer)->node);
	} else if (peer != NO_PORT && work_of(job)->task == &hop_task) {
		link_found_moved(discovery, near);
		probe_start(discovery, NULL, near, PRIORITY_LINK);
	} else if (peer != NO_PORT) {
		/* The cable that has moved may be an earlier one. */
		if (meeting->doubted)
			link_found_moved(discovery, near);
		else
			check_route(job, near);
		meeting->doubted = true;
		job_next(job, look);
	} else {
		meeting->candidate = NO_NODE;
		try_next_candidate(job);
	}
}

static bool is_too_deep(struct discovery *discovery, node_id node)
{
	if (site_of(discovery, node)->hops >= MAD_HOP_LIMIT)
		reach_recompute(discovery);
	return site_of(discovery, node)->hops >= MAD_HOP_LIMIT;
}

/* Ends that contradict each other would undo their link for ever, and a sweep has to end. */
static bool never_settles(const struct discovery *discovery, const struct port *port)
{
	return port->drops >= SWEEP_DROP_LIMIT && !(discovery->continuous && discovery->swept);
}

static void look(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct work *work = work_of(job);
	const struct port port = *probed_port(job);
	bool was_silent = port.mute_peer || jack_of(discovery, work->port)->blocked ||
			  (port.peer != NO_PORT &&
			   site_of(discovery, fabric_port(job->fabric, port.peer)->node)->mute);

	if (job->failed || !port_is_up(&port))
		return;
	if ((discovery->ops->needs_full_pkey && !discovery->local.has_full_pkey) ||
	    never_settles(discovery, &port)) {
		if (port.peer == NO_PORT)
			link_found_mute(discovery, work->port);
		return;
	}
	if (site_of(discovery, job->node)->hops >= MAD_HOP_LIMIT) {
		if (port.peer != NO_PORT)
			return;
		if (is_too_deep(discovery, job->node)) {
			discovery->too_deep = true;
			link_found_mute(discovery, work->port);
			return;
		}
	}
	work->step = port.peer;
	work->meeting.answered = false;
	job_ask_node_info(job, (struct ask){ .channel = CHANNEL_BEYOND,
					     .port = work->port,
					     .optional = was_silent,
					     .needed = is_unchanged,
					     .on_reply = got_identity });
	job_next(job, judge_answer);
}

static void end_probe(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct work *work = work_of(job);

	jack_of(discovery, work->port)->probing = false;
	discovery->probes--;
	if (!is_still_open(job) || probed_port(job)->mute_peer)
		return;
	/* It lost the link that it was to check, or could not be finished. */
	if (work->step != NO_PORT && !job->failed)
		probe_start(discovery, NULL, work->port, PRIORITY_LINK);
	else
		link_found_mute(discovery, work->port);
}

static const struct task probe_task = { look, end_probe, PRIORITY_BULK, false };

void probe_start(struct discovery *discovery, struct job *parent, port_id port,
		 enum priority priority)
{
	node_id node = fabric_port(discovery->data.fabric, port)->node;

	if (jack_of(discovery, port)->probing)
		return;

	struct work *work = parent ? work_new_child(parent, &probe_task, node)
				   : work_new(discovery, &probe_task, node);

	jack_of(discovery, port)->probing = true;
	discovery->probes++;
	work->priority = (uint8_t)priority;
	work->port = port;
	work->step = NO_PORT;
	work_start(work);
}

/* Checking a route. Each port is read before we look through it, which costs no timeout. */

static void read_then_look(struct job *job)
{
	read_one_port(job);
	job_next(job, look);
}

static void end_hop(struct job *job)
{
	struct discovery *discovery = discovery_of(job);

	if (reach_previous(discovery, work_of(job)->port) == NO_PORT)
		discovery->local_silent = work_of(job)->lost_port != NO_PORT;
	work_of(job)->parent->job.failed |= job->failed;
}

static const struct task hop_task = { read_then_look, end_hop, PRIORITY_LINK, true };

/* `step` counts the hops that are checked. It starts over when routes change. */
static void check_next_hop(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct work *work = work_of(job);
	port_id exits[MAD_HOP_LIMIT + 1], exit;
	unsigned hops = 0;

	if (job->failed || !reach_entry(discovery, work->port, &exit))
		return;
	if (work->route_edits != discovery->route_edits) {
		if (++work->runs > 2)
			return;
		work->route_edits = discovery->route_edits;
		work->step = 0;
	}
	for (; exit != NO_PORT; exit = reach_previous(discovery, exit))
		exits[hops++] = exit;
	if (work->step >= hops)
		return;
	exit = exits[hops - ++work->step];

	struct work *hop = work_new_child(job, &hop_task, fabric_port(job->fabric, exit)->node);

	hop->port = exit;
	work_start(hop);
	job_next(job, check_next_hop);
}

void check_route(struct job *job, port_id port)
{
	static const struct task check_task = { check_next_hop, NULL, PRIORITY_LINK, true };
	struct work *work = work_new_child(job, &check_task, NO_NODE);

	work->port = port;
	work_start(work);
}
