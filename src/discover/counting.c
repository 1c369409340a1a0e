/* Which counters are read and cleared, and what becomes of the readings. */
#include "core.h"
#include "fabscope/base/clock.h"

bool has_counters(const struct discovery *discovery, port_id id)
{
	const struct fabric *fabric = discovery->data.fabric;
	const struct port *port = fabric_port(fabric, id);
	bool on_switch = fabric_node(fabric, port->node)->type == NODE_SWITCH;

	if (!port->number)
		return discovery->ops->counts_port_zero;
	/* A host that a running manager has not let in cannot be asked, and is not silent. */
	if (!on_switch && port->state == STATE_INIT && can_address(discovery, fabric->local_port))
		return false;
	return port_is_up(port) ||
	       (on_switch && port->known &&
		(discovery->wants & DATA_DOWN_PORTS || port->last_peer != NO_PORT));
}

static bool is_in_scope(const struct discovery *discovery, port_id id)
{
	return selection_has_link(discovery->scope, id,
				  fabric_port(discovery->data.fabric, id)->peer);
}

void queue_counters(struct discovery *discovery, node_id node, bool only_unread)
{
	const struct fabric *fabric = discovery->data.fabric;

	if (fabric_node(fabric, node)->gone)
		return;
	FOR_EACH_PORT_OF(fabric_node(fabric, node), port) {
		const struct jack *jack = jack_of(discovery, port);
		const struct reading *reading = counters_reading(discovery->data.counters, port);
		bool is_read = jack->counted_by || (reading && !reading->unanswered);

		if (has_counters(discovery, port) && is_in_scope(discovery, port) &&
		    !jack->watched && !jack->visible && !(only_unread && is_read))
			lane_add_port(discovery, LANE_COUNTERS, port);
	}
}

/* The COUNTER_BITs that may have fallen with nobody clearing them. */
static uint64_t self_cleared(const struct discovery *discovery, port_id id,
			     const struct reading *now)
{
	const struct reading *last = counters_reading(discovery->data.counters, id);
	bool retrained =
		last && (last->values[COUNTER_LINK_DOWNS] < now->values[COUNTER_LINK_DOWNS] ||
			 fabric_port(discovery->data.fabric, id)->changed_ms >= last->at_ms);

	return retrained ? discovery->ops->zeroed_at_link_up : 0;
}

static void take_reading(struct job *job, port_id id, const struct reading *reading)
{
	struct discovery *discovery = discovery_of(job);
	struct jack *jack = jack_of(discovery, id);
	uint64_t expected = self_cleared(discovery, id, reading);

	/* The LID has changed, or a later job has taken the port over. */
	if (jack->counted_by != work_of(job)->serial)
		return;
	jack->counted_by = 0;
	/* A large fabric's second round takes minutes, and memory should not creep up meanwhile. */
	if (discovery->continuous)
		counters_reserve_trend(discovery->data.counters, id);
	if (counters_record(discovery->data.counters, id, reading, jack->watched) & ~expected)
		link_tell(discovery, JOURNAL_COUNTERS_CLEARED, id, 0, 0);
}

void found_counters(struct job *job, port_id id, const struct reading *reading)
{
	struct held_reading held = { id, *reading };

	if (!held.reading.at_ms)
		held.reading.at_ms = clock_ms();
	if (counters_reading(discovery_of(job)->data.counters, id))
		LIST_ADD(&work_of(job)->held, held);
	else
		take_reading(job, id, &held.reading);
}

static void take_held_readings(struct job *job)
{
	const struct work *work = work_of(job);

	for (size_t i = 0; i < work->held.count; i++)
		take_reading(job, work->held.items[i].port, &work->held.items[i].reading);
}

static void read_confirmed_ports(struct job *job)
{
	discovery_of(job)->ops->read_ports(job);
}

/* Another node may have been plugged in there, and its LID is not this one's. */
static void read_end_ports(struct job *job)
{
	const struct fabric *fabric = job->fabric;

	FOR_EACH_PORT_OF(job_node(job), port)
		if (fabric_end_port(fabric, port) == port &&
		    (job_node(job)->type == NODE_SWITCH ||
		     fabric_port(fabric, port)->peer != NO_PORT))
			port_mask_add(&job->ports, fabric_port(fabric, port)->number);
	FOR_EACH_NUMBER(job, 0, number)
		confirm_at(job, job_port(job, number));
	if (job_next_port(job, 0) >= 0)
		job_then(job, read_confirmed_ports);
}

/* The LID may have gone to another node at any time, so it is read again after the counters. */
static void check_address(struct job *job)
{
	static const struct task address_task = { read_end_ports, NULL, PRIORITY_BULK, false };

	work_start(work_new_child(job, &address_task, job->node));
	job_next(job, take_held_readings);
}

static void count(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct port_mask addressable = { 0 };
	bool read_before = false;

	work_of(job)->held.count = 0;
	FOR_EACH_NUMBER(job, 0, number) {
		port_id port = job_port(job, number);

		jack_of(discovery, port)->counted_by = work_of(job)->serial;
		read_before |= counters_reading(discovery->data.counters, port) != NULL;
		if (can_address(discovery, port))
			port_mask_add(&addressable, number);
	}
	if (!site_of(discovery, job->node)->reached)
		return;
	job->ports = addressable;
	if (job_next_port(job, 0) >= 0)
		discovery->ops->read_counters(job);
	if (read_before)
		job_next(job, check_address);
}

static void end_count(struct job *job)
{
	struct discovery *discovery = discovery_of(job);

	FOR_EACH_PORT_OF(job_node(job), port) {
		if (jack_of(discovery, port)->counted_by != work_of(job)->serial)
			continue;
		jack_of(discovery, port)->counted_by = 0;
		counters_record_silence(discovery->data.counters, port);
	}
}

const struct task watched_counters_task = { count, end_count, PRIORITY_WATCHED, false };
const struct task visible_counters_task = { count, end_count, PRIORITY_VISIBLE, false };
const struct task counters_task = { count, end_count, PRIORITY_SWEEP, false };

static void clear(struct job *job)
{
	discovery_of(job)->ops->clear_counters(job, discovery_of(job)->clearing);
}

static void end_clear(struct job *job)
{
	discovery_of(job)->clear_failures += job->failed;
}

const struct task clear_task = { clear, end_clear, PRIORITY_SWEEP, true };
