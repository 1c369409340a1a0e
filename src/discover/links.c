/* What was seen of ports, cables and managers goes into the model and the journal. */
#include <stdlib.h>
#include <string.h>

#include "core.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"

static void journal(struct discovery *discovery, struct journal_entry entry)
{
	const struct fabric *fabric = discovery->data.fabric;
	char text[256];

	if (!discovery->swept || !discovery->continuous)
		return;
	entry.at_ms = clock_ms();
	entry.node = fabric_port(fabric, entry.port)->node;
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_INFO, "%s: %s", fabric_port_name(fabric, entry.port).text,
		journal_describe(fabric, &entry, text, sizeof(text)));
	if (entry.kind >= JOURNAL_NODE_NEW && entry.kind <= JOURNAL_NODE_RENAMED)
		entry.port = NO_PORT;
	journal_add(discovery->data.journal, &entry);
}

static struct journal_entry entry_at(const struct fabric *fabric, enum journal_kind kind,
				     port_id id)
{
	bool of_link = kind <= JOURNAL_LINK_STATE;

	return (struct journal_entry){ .kind = kind,
				       .port = id,
				       .peer = of_link ? fabric_port(fabric, id)->peer : NO_PORT,
				       .old_peer = NO_PORT,
				       .rate = port_true_rate(fabric_port(fabric, id)) };
}

void link_tell(struct discovery *discovery, enum journal_kind kind, port_id port, uint32_t before,
	       uint32_t after)
{
	struct journal_entry entry = entry_at(discovery->data.fabric, kind, port);

	entry.before = before;
	entry.after = after;
	journal(discovery, entry);
}

node_id link_add_node(struct discovery *discovery, const struct identity *identity)
{
	struct fabric *fabric = discovery->data.fabric;
	node_id id = fabric_add_node(fabric, identity->node.guid, identity->node.type,
				     identity->node.port_count);

	if (id == NO_NODE)
		return id;
	LIST_ADD(&discovery->sites, (struct site){ .via = NO_PORT });
	while (discovery->jacks.count < fabric->port_count)
		LIST_ADD(&discovery->jacks, (struct jack){ 0 });

	struct node *node = fabric_edit_node(fabric, id);

	node->system_guid = identity->node.system_guid;
	node->vendor_id = identity->node.vendor_id;
	node->revision = identity->node.revision;
	node->device_id = identity->node.device_id;
	node->partition_cap = identity->node.partition_cap;
	node->base_version = identity->node.base_version;
	node->class_version = identity->node.class_version;
	fabric_edit_port(fabric, fabric_end_port(fabric, node_port(node, identity->arrival)))
		->guid = identity->port_guid;
	link_tell(discovery, JOURNAL_NODE_NEW, fabric_node(fabric, id)->first_port, 0, 0);
	return id;
}

static void set_idle(struct discovery *discovery, port_id id, enum port_state state)
{
	struct port *port = fabric_edit_port(discovery->data.fabric, id);

	if (port->rate.width)
		port->last_rate = port->rate;
	port->rate = (struct rate){ 0 };
	port->lanes_in = port->lanes_out = 0;
	port->state = (uint8_t)state;
	port->physical = PHYSICAL_UNKNOWN;
	port->mute_peer = false;
	jack_of(discovery, id)->blocked = false;
	jack_of(discovery, id)->claimed_guid = 0;
}

static void count_drop(struct discovery *discovery, port_id id)
{
	struct port *port = fabric_edit_port(discovery->data.fabric, id);

	port->drops += port->drops < UINT16_MAX;
	port->changed_ms = clock_ms();
	jack_of(discovery, id)->was_down = true;
	jack_of(discovery, id)->blocked = false;
}

/* Takes the link away, and returns its far end. That end is down; this one is the caller's. */
static port_id unplug(struct discovery *discovery, port_id id)
{
	struct fabric *fabric = discovery->data.fabric;
	struct journal_entry entry = entry_at(fabric, JOURNAL_LINK_DOWN, id);

	entry.old_rate = entry.rate;
	entry.rate = (struct rate){ 0 };
	journal(discovery, entry);
	discovery->link_losses++;
	discovery->rerouted_ms = clock_ms();
	fabric_disconnect(fabric, id);
	count_drop(discovery, id);
	if (entry.peer != NO_PORT) {
		count_drop(discovery, entry.peer);
		set_idle(discovery, entry.peer, STATE_DOWN);
		if (reach_can_leave_by(discovery, entry.peer))
			lane_add_port(discovery, LANE_EXPLORE, entry.peer);
	}
	return entry.peer;
}

void link_found_moved(struct discovery *discovery, port_id near)
{
	port_id far = unplug(discovery, near);

	if (far != NO_PORT)
		reach_lose(discovery, near, far);
}

static void announce_link(struct discovery *discovery, port_id id, port_id far)
{
	struct fabric *fabric = discovery->data.fabric;
	struct journal_entry entry = entry_at(fabric, JOURNAL_LINK_UP, id);

	if (!jack_of(discovery, id)->was_down)
		return;
	entry.peer = far;
	/* It is told at the end that remembers most: a host that was moved to a free port, say. */
	if (far != NO_PORT && fabric_port(fabric, id)->last_peer == NO_PORT &&
	    fabric_port(fabric, far)->last_peer != NO_PORT) {
		entry.port = far;
		entry.peer = id;
	}
	entry.old_peer = fabric_port(fabric, entry.port)->last_peer;
	entry.old_rate = fabric_port(fabric, entry.port)->last_rate;
	journal(discovery, entry);
	discovery->rerouted_ms = clock_ms();
	for (port_id end = id; end != NO_PORT; end = end == id ? far : NO_PORT) {
		jack_of(discovery, end)->was_down = false;
		jack_of(discovery, end)->note = 0;
		fabric_edit_port(fabric, end)->changed_ms = clock_ms();
		site_of(discovery, fabric_port(fabric, end)->node)->fetched &= ~DATA_CABLE_INFO;
	}
}

void link_found_mute(struct discovery *discovery, port_id near)
{
	struct fabric *fabric = discovery->data.fabric;

	if (fabric_port(fabric, near)->mute_peer)
		return;
	announce_link(discovery, near, NO_PORT);
	fabric_edit_port(fabric, near)->mute_peer = true;
}

/* Until the far end is read, if it ever is, the near one speaks for both. */
static void mirror(struct fabric *fabric, port_id near, port_id far)
{
	struct port from = *fabric_port(fabric, near), *to = fabric_edit_port(fabric, far);

	to->state = from.state;
	to->physical = from.physical;
	to->rate = from.rate;
	to->lanes_in = from.lanes_out;
	to->lanes_out = from.lanes_in;
}

static void plug(struct discovery *discovery, port_id near, port_id far)
{
	struct fabric *fabric = discovery->data.fabric;
	bool displaces = fabric_port(fabric, far)->peer != NO_PORT;

	if (displaces)
		unplug(discovery, far);
	if (displaces || !port_is_up(fabric_port(fabric, far)))
		mirror(fabric, near, far);
	announce_link(discovery, near, far);
	jack_of(discovery, far)->was_down = false;
	fabric_connect(fabric, near, far);
	if (displaces)
		reach_recompute(discovery);
	else
		reach_gain(discovery, near);
}

void link_found(struct discovery *discovery, port_id near, node_id id,
		const struct identity *identity)
{
	struct fabric *fabric = discovery->data.fabric;
	port_id far = node_port(fabric_node(fabric, id), identity->arrival);
	struct site *site = site_of(discovery, id);
	bool was_quiet = site->mute || jack_of(discovery, near)->blocked;

	site->mute = jack_of(discovery, near)->blocked = jack_of(discovery, far)->blocked = false;
	if (fabric_port(fabric, near)->peer == far) {
		if (was_quiet)
			reach_gain(discovery, near);
		return;
	}
	if (fabric_node(fabric, id)->gone) {
		fabric_edit_node(fabric, id)->gone = false;
		link_tell(discovery, JOURNAL_NODE_BACK, far, 0, 0);
	}
	if (fabric_port(fabric, fabric_end_port(fabric, far))->guid != identity->port_guid)
		fabric_edit_port(fabric, fabric_end_port(fabric, far))->guid = identity->port_guid;

	bool is_new = !site->reached, is_switch = fabric_node(fabric, id)->type == NODE_SWITCH;

	plug(discovery, near, far);
	if (!is_switch)
		site->fetched = 0;
	if (is_new)
		explore_whole_node(discovery, id);
	else if (!is_switch || discovery->swept || site->described)
		lane_add_port(discovery, LANE_EXPLORE, far);
}

static void set_manager(struct discovery *discovery, port_id id, const struct manager *manager)
{
	struct fabric *fabric = discovery->data.fabric;
	size_t count, at = 0;
	const struct manager *old = fabric_managers(fabric, &count);

	while (at < count && old[at].port != id)
		at++;
	if (at == count && !manager)
		return;

	enum manager_state before = at < count ? old[at].state : MANAGER_INACTIVE;
	enum manager_state after = manager ? manager->state : MANAGER_INACTIVE;
	struct manager *managers = xcalloc(count + 1, sizeof(*managers));

	if (count)
		memcpy(managers, old, count * sizeof(*managers));
	if (manager) {
		managers[at] = *manager;
		managers[at].key = 0;
		managers[at].port = id;
		count += at == count;
	} else {
		managers[at] = managers[--count];
	}
	fabric_set_record(fabric, FABRIC_MANAGERS, managers, count * sizeof(*managers));
	free(managers);
	if (before != after) {
		link_tell(discovery, JOURNAL_MANAGER, id, before, after);
		discovery->review_due = discovery->swept;
	}
}

void found_manager(struct job *job, port_id id, const struct manager *manager)
{
	size_t count;
	const struct manager *old = fabric_managers(job->fabric, &count);

	/* The activity count moves all the time, and is not worth a new topology at each poll. */
	for (size_t i = 0; manager && !job_is_review(job) && i < count; i++)
		if (old[i].port == id && old[i].state == manager->state &&
		    old[i].priority == manager->priority)
			return;
	if (!fabric_node_of(job->fabric, id)->gone)
		set_manager(discovery_of(job), id, manager);
}

void link_forget_node(struct discovery *discovery, node_id id)
{
	struct fabric *fabric = discovery->data.fabric;
	struct site *site = site_of(discovery, id);
	struct node node = *fabric_node(fabric, id);

	if (node.gone)
		return;
	FOR_EACH_PORT_OF(&node, each) {
		port_id peer = fabric_port(fabric, each)->peer;

		fabric_disconnect(fabric, each);
		if (peer != NO_PORT)
			set_idle(discovery, peer, STATE_UNKNOWN);
		if (port_is_up(fabric_port(fabric, each)))
			set_idle(discovery, each, STATE_UNKNOWN);
		if (counters_reading(discovery->data.counters, each))
			counters_record_silence(discovery->data.counters, each);
		set_manager(discovery, each, NULL);
	}
	*site = (struct site){ .via = NO_PORT,
			       .wanted = site->wanted,
			       .queued = site->queued,
			       .running = site->running };
	fabric_edit_node(fabric, id)->gone = true;
	fabric_edit_node(fabric, id)->silent_since_ms = 0;
	link_tell(discovery, JOURNAL_NODE_GONE, node.first_port, 0, 0);
}

static bool same_link_state(const struct port *a, const struct port *b)
{
	return a->state == b->state && rate_equal(a->rate, b->rate) && a->lanes_in == b->lanes_in &&
	       a->lanes_out == b->lanes_out;
}

static void store_port(struct fabric *fabric, port_id id, const struct port *read)
{
	const struct port *old = fabric_port(fabric, id);

	if (old->known && same_link_state(old, read) && old->physical == read->physical &&
	    old->lid == read->lid && old->lmc == read->lmc &&
	    memcmp(&old->enabled, &read->enabled, sizeof(old->enabled)) == 0 &&
	    memcmp(&old->supported, &read->supported, sizeof(old->supported)) == 0)
		return;

	struct port *port = fabric_edit_port(fabric, id);

	port->known = true;
	port->state = read->state;
	port->physical = read->physical;
	port->rate = read->rate;
	port->enabled = read->enabled;
	port->supported = read->supported;
	port->lanes_in = read->lanes_in;
	port->lanes_out = read->lanes_out;
	port->lid = read->lid;
	port->lmc = read->lmc;
}

/* A link that stayed up has changed. Either end may see it first; the near one tells. */
static void follow_change(struct job *job, port_id id, const struct port *old)
{
	struct discovery *discovery = discovery_of(job);
	const struct port port = *fabric_port(job->fabric, id);
	struct journal_entry entry = entry_at(job->fabric, JOURNAL_LINK_RATE, id);

	if (port.peer != NO_PORT && fabric_port_record(job->fabric, port.peer, PORT_INFO).data)
		lane_add_port(discovery, LANE_EXPLORE, port.peer);
	else if (port.peer != NO_PORT)
		mirror(job->fabric, id, port.peer);
	if (reach_near_end(discovery, id) != id)
		return;
	entry.old_rate = port_true_rate(old);
	if (!rate_equal(entry.rate, entry.old_rate))
		journal(discovery, entry);
	if (port.state != old->state) {
		link_tell(discovery, JOURNAL_LINK_STATE, id, old->state, port.state);
		discovery->rerouted_ms = clock_ms();
	}
	/* It has trained again since we last looked, perhaps with another port. */
	if (port.state < old->state || !rate_equal(port.rate, old->rate)) {
		jack_of(discovery, id)->note = 0;
		probe_start(discovery, NULL, id, PRIORITY_LINK);
	}
}

/* What was asked at a node's old LID may have been answered by another node. */
static void distrust_agent(struct discovery *discovery, node_id id)
{
	site_of(discovery, id)->notes = (struct node_notes){ 0 };
	FOR_EACH_PORT_OF(fabric_node(discovery->data.fabric, id), port) {
		if (jack_of(discovery, port)->counted_by)
			lane_add_port(discovery, LANE_COUNTERS, port);
		jack_of(discovery, port)->counted_by = 0;
	}
}

static void follow_addresses(struct discovery *discovery, port_id id, const struct port *old,
			     const struct port_news *news)
{
	struct fabric *fabric = discovery->data.fabric;
	bool is_local = id == fabric->local_port;

	if (old->lid && old->lid != news->port.lid) {
		link_tell(discovery, JOURNAL_LID, id, old->lid, news->port.lid);
		distrust_agent(discovery, old->node);
		discovery->review_due = true;
		discovery->rerouted_ms = clock_ms();
	}
	if (!is_local)
		return;
	if (old->known && (old->state != news->port.state || old->lid != news->port.lid))
		refresh_local_state(discovery);
	discovery->review_due |= discovery->swept && discovery->local.sm_lid != news->sm_lid;
	discovery->local.sm_lid = news->sm_lid;
	fabric->subnet_prefix = news->subnet_prefix;
}

static bool names(const struct discovery *discovery, port_id id, port_id other)
{
	const struct jack *jack = jack_of(discovery, id);

	return jack->claimed_guid == fabric_node_of(discovery->data.fabric, other)->guid &&
	       jack->claimed_number == fabric_port(discovery->data.fabric, other)->number;
}

/* Many ports may name one new switch. Only the first looks, so that its agent is not swamped. */
static bool is_being_met(struct discovery *discovery, port_id id)
{
	uint64_t guid = jack_of(discovery, id)->claimed_guid;
	port_id first = index_get(&discovery->first_looks, guid);

	if (first != INDEX_NONE && first != id && jack_of(discovery, first)->probing)
		return true;
	index_put(&discovery->first_looks, guid, id);
	return false;
}

/* Where ports name their neighbours, two switches that name each other need no probe. */
static void find_far_end(struct discovery *discovery, port_id id)
{
	const struct fabric *fabric = discovery->data.fabric;
	const struct jack *jack = jack_of(discovery, id);
	port_id far = jack->claimed_guid
			      ? fabric_find_port(fabric, jack->claimed_guid, jack->claimed_number)
			      : NO_PORT;

	if (far == NO_PORT && jack->claimed_guid && is_being_met(discovery, id)) {
		lane_add_port(discovery, LANE_NEIGHBORS, id);
		return;
	}
	if (far == NO_PORT || far == id || !reach_can_leave_by(discovery, far) ||
	    fabric_node_of(fabric, far)->twin != NO_NODE ||
	    fabric_port(fabric, far)->peer != NO_PORT)
		probe_start(discovery, NULL, id, PRIORITY_LINK);
	else if (names(discovery, far, id))
		plug(discovery, id, far);
	else
		lane_add_port(discovery, LANE_NEIGHBORS, id);
}

void found_port(struct job *job, port_id id, const struct port_news *news)
{
	struct discovery *discovery = discovery_of(job);
	const struct port old = *fabric_port(job->fabric, id);
	struct jack *jack = jack_of(discovery, id);
	bool is_up = port_is_up(&news->port);

	/* An adapter's port whose cable went while it was being read could never be read again. */
	if (fabric_node_of(job->fabric, id)->gone || !port_is_readable(job->fabric, id))
		return;
	if (old.number && !is_up) {
		if (old.peer != NO_PORT || old.mute_peer)
			link_found_moved(discovery, id);
		if (port_is_up(&old))
			set_idle(discovery, id, STATE_DOWN);
		jack->was_down = true;
	}
	store_port(job->fabric, id, &news->port);
	follow_addresses(discovery, id, &old, news);
	jack->claimed_guid = news->neighbor_guid;
	jack->claimed_number = news->neighbor_number;
	if (!old.number || !is_up)
		return;
	if (old.peer != NO_PORT && jack->claimed_guid && !names(discovery, id, old.peer))
		probe_start(discovery, NULL, id, PRIORITY_LINK);
	else if (port_is_up(&old) && !same_link_state(&old, &news->port))
		follow_change(job, id, &old);
	if (old.peer == NO_PORT && !old.mute_peer && reach_can_leave_by(discovery, id))
		find_far_end(discovery, id);
}
