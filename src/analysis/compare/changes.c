#include "changes.h"

#include <stdlib.h>

#include "fabscope/analysis/inventory.h"
#include "marks.h"

static struct plan_place place_of(const struct fabric *fabric, port_id port)
{
	return (struct plan_place){ port == NO_PORT ? NO_NODE : fabric_port(fabric, port)->node,
				    port };
}

static void add_for_ports(struct changes *changes, enum change_kind kind, port_id then, port_id now)
{
	LIST_ADD(&changes->all, (struct change){ kind, place_of(changes->pairing.before, then),
						 place_of(changes->pairing.after, now) });
}

static void add_for_nodes(struct changes *changes, enum change_kind kind, node_id then, node_id now)
{
	LIST_ADD(&changes->all, (struct change){ kind, { then, NO_PORT }, { now, NO_PORT } });
}

static bool both_have(const struct pairing *pairing, enum data data)
{
	return pairing->before->has & pairing->after->has & data;
}

static bool is_beyond_mute_port(const struct pairing *pairing, node_id id)
{
	const struct node *node = fabric_node(pairing->before, id);
	bool has_neighbor = false;

	FOR_EACH_PORT_OF(node, port) {
		port_id far = pairing_port_now(pairing, fabric_port(pairing->before, port)->peer);

		if (far != NO_PORT && fabric_port(pairing->after, far)->mute_peer)
			return true;
		has_neighbor |= far != NO_PORT;
	}
	return !has_neighbor && pairing->after->totals.mute_ports;
}

/* Whether the other side is an excerpt that lists none of the ports that the node is cabled to. */
static bool is_left_out(const struct pairing *pairing, node_id id, bool is_earlier)
{
	const struct fabric *own = is_earlier ? pairing->before : pairing->after;
	const struct fabric *other = is_earlier ? pairing->after : pairing->before;

	FOR_EACH_PORT_OF(fabric_node(own, id), port) {
		port_id peer = fabric_port(own, port)->peer;

		if (peer != NO_PORT &&
		    !fabric_may_leave_out(other, is_earlier ? pairing_port_now(pairing, peer)
							    : pairing_port_earlier(pairing, peer)))
			return false;
	}
	return fabric_is_excerpt(other);
}

/* A file written with a name map has the aliases where a fabric has its own names. */
static bool is_renamed(const struct pairing *pairing, node_id then, node_id now)
{
	const char *before = fabric_node(pairing->before, then)->description;
	const char *after = fabric_node(pairing->after, now)->description;

	return *before && *after && !names_agree(before, after) &&
	       !names_agree(before, fabric_node_name(pairing->after, now)) &&
	       !names_agree(fabric_node_name(pairing->before, then), after);
}

static void compare_lids(struct changes *changes, const struct node *node)
{
	const struct pairing *pairing = &changes->pairing;

	FOR_EACH_PORT_OF(node, then) {
		port_id now = pairing_port_now(pairing, then);
		const struct port *before = fabric_port(pairing->before, then);
		const struct port *after =
			now == NO_PORT ? before : fabric_port(pairing->after, now);
		bool in_use =
			!before->number || (before->peer != NO_PORT && after->peer != NO_PORT);

		if (in_use && before->known && after->known && before->lid != after->lid)
			add_for_ports(changes, CHANGE_LID, then, now);
		if (node->type == NODE_SWITCH)
			return;
	}
}

static void compare_nodes(struct changes *changes)
{
	const struct pairing *pairing = &changes->pairing;

	FOR_EACH_NODE(pairing->before, then) {
		const struct node *node = fabric_node(pairing->before, then);
		node_id now = pairing->now[then];

		if (node->gone || (now == NO_NODE && is_left_out(pairing, then, true)))
			continue;
		if (now == NO_NODE) {
			add_for_nodes(changes,
				      is_beyond_mute_port(pairing, then) ? CHANGE_UNANSWERED
									 : CHANGE_NODE_GONE,
				      then, NO_NODE);
		} else if (pairing_is_replacement(pairing, then)) {
			add_for_nodes(changes, CHANGE_REPLACED, then, now);
		} else {
			if (is_renamed(pairing, then, now))
				add_for_nodes(changes, CHANGE_NAME, then, now);
			if (both_have(pairing, DATA_LIDS))
				compare_lids(changes, node);
		}
	}
	FOR_EACH_NODE(pairing->after, now)
		if (pairing->earlier[now] == NO_NODE && !fabric_node(pairing->after, now)->gone &&
		    !is_left_out(pairing, now, false))
			add_for_nodes(changes, CHANGE_NODE_NEW, NO_NODE, now);
}

/* A counter that fell was cleared, and what it holds has come since. */
uint64_t changes_grown(const struct changes *changes, port_id now)
{
	port_id then = pairing_port_earlier(&changes->pairing, now);
	const struct reading *before, *after;
	uint64_t grown = 0;

	if (then == NO_PORT || !changes->counters_now)
		return 0;
	before = counters_reading(changes->counters_then, then);
	after = before ? counters_reading(changes->counters_now, now) : NULL;
	if (!after)
		return 0;
	for (uint64_t left = before->present & after->present & compared_counters(); left;
	     left &= left - 1) {
		int counter = __builtin_ctzll(left);

		if (after->values[counter] && after->values[counter] != before->values[counter])
			grown |= COUNTER_BIT(counter);
	}
	if (grown && pairing_is_replacement(&changes->pairing,
					    fabric_port(changes->pairing.before, then)->node))
		return 0;
	return grown;
}

/* What either source does not tell is no difference. */
static void compare_link(struct changes *changes, port_id then, port_id now)
{
	const struct pairing *pairing = &changes->pairing;
	const struct port *before = fabric_port(pairing->before, then);
	const struct port *after = fabric_port(pairing->after, now);
	struct rate was = port_true_rate(before), is = port_true_rate(after);
	bool width = was.width && is.width && was.width != is.width;
	bool speed =
		was.speed && is.speed && (was.speed != is.speed || was.raw_speed != is.raw_speed);

	if (width || speed)
		add_for_ports(changes,
			      !speed  ? CHANGE_WIDTH
			      : width ? CHANGE_RATE
				      : CHANGE_SPEED,
			      then, now);
	/* A file without PortInfo passes any link with LIDs for active. */
	if (before->state && after->state && before->state != after->state &&
	    (before->state == STATE_ACTIVE || pairing->after->has & DATA_PORT_INFO))
		add_for_ports(changes, CHANGE_STATE, then, now);
}

static struct wanted_cable wanted_of(const struct pairing *pairing, port_id then)
{
	port_id ports[] = { then, fabric_port(pairing->before, then)->peer };
	struct wanted_cable cable = { .found = { NO_PORT, NO_PORT } };
	bool host_stays = false, node_went = false;

	for (int end = 0; end < 2; end++) {
		node_id node = pairing->now[fabric_port(pairing->before, ports[end])->node];

		cable.ends[end] =
			(struct plan_place){ node, pairing_port_now(pairing, ports[end]) };
		node_went |= node == NO_NODE;
		host_stays |=
			node != NO_NODE && fabric_node(pairing->after, node)->type != NODE_SWITCH;
	}
	/* The row of a node that went, or came, stands for its cables. */
	cable.fate = node_went && !host_stays ? FATE_IGNORED : FATE_ABSENT;
	return cable;
}

static void judge_cable(struct changes *changes, port_id then, const struct wanted_cable *cable)
{
	const struct pairing *pairing = &changes->pairing;
	bool both_stay = cable->ends[0].node != NO_NODE && cable->ends[1].node != NO_NODE;
	bool is_unlisted = fabric_may_leave_out(pairing->after, cable->ends[0].port) &&
			   fabric_may_leave_out(pairing->after, cable->ends[1].port);

	if (cable->fate == FATE_MOVED) {
		int stayed = !moved_end(cable);

		add_for_ports(changes, CHANGE_MOVED,
			      stayed ? fabric_port(pairing->before, then)->peer : then,
			      cable->found[stayed]);
	}
	if (cable->fate == FATE_MOVED || cable->fate == FATE_IN_PLACE)
		compare_link(changes, then, cable->found[0]);
	else if (cable->fate == FATE_ABSENT && both_stay && !is_unlisted)
		add_for_ports(changes, CHANGE_CABLE_GONE, then, cable->ends[0].port);
}

static void judge_present_cable(struct changes *changes, port_id port, bool explained)
{
	const struct pairing *pairing = &changes->pairing;
	port_id peer = fabric_port(pairing->after, port)->peer;

	explained |= fabric_may_leave_out(pairing->before, pairing_port_earlier(pairing, port)) &&
		     fabric_may_leave_out(pairing->before, pairing_port_earlier(pairing, peer));
	if (!explained && pairing->earlier[fabric_port(pairing->after, port)->node] != NO_NODE &&
	    pairing->earlier[fabric_port(pairing->after, peer)->node] != NO_NODE)
		add_for_ports(changes, CHANGE_CABLE_NEW, NO_PORT, port);
	if (changes_grown(changes, port) || changes_grown(changes, peer))
		add_for_ports(changes, CHANGE_COUNTERS, NO_PORT, port);
}

static bool starts_link(const struct fabric *fabric, port_id port)
{
	return fabric_port(fabric, port)->peer != NO_PORT && cable_starts_at(fabric, port);
}

static void compare_cables(struct changes *changes)
{
	const struct pairing *pairing = &changes->pairing;
	LIST(struct wanted_cable) cables = { 0 };
	LIST(port_id) starts = { 0 };
	struct rewiring rewiring;

	FOR_EACH_PORT(pairing->before, then) {
		if (starts_link(pairing->before, then)) {
			LIST_ADD(&starts, then);
			LIST_ADD(&cables, wanted_of(pairing, then));
		}
	}
	rewiring = rewiring_solve(pairing->after, cables.items, cables.count);
	for (size_t i = 0; i < starts.count; i++)
		judge_cable(changes, starts.items[i], &cables.items[i]);
	FOR_EACH_PORT(pairing->after, port)
		if (starts_link(pairing->after, port))
			judge_present_cable(changes, port, rewiring.found_at[port] != INDEX_NONE);
	rewiring_free(&rewiring);
	free(cables.items);
	free(starts.items);
}

static port_id master_port(const struct fabric *fabric)
{
	return fabric_master(fabric) ? fabric_master(fabric)->port : NO_PORT;
}

/* A handover is one row, which stands for both of its managers. */
static void compare_managers(struct changes *changes)
{
	const struct pairing *pairing = &changes->pairing;
	port_id old_master = master_port(pairing->before), master = master_port(pairing->after);
	bool whole = both_have(pairing, DATA_MANAGERS);
	bool handover = old_master != NO_PORT && master != NO_PORT &&
			pairing_port_now(pairing, old_master) != master;
	size_t count;
	const struct manager *all = fabric_managers(pairing->before, &count);

	if (handover)
		add_for_ports(changes, CHANGE_MANAGER, old_master, master);
	for (size_t i = 0; i < count && whole; i++) {
		port_id now = pairing_port_now(pairing, all[i].port);
		const struct manager *same = fabric_manager_at(pairing->after, now);

		if (all[i].port == NO_PORT ||
		    (handover && (all[i].port == old_master || now == master)))
			continue;
		if (!same || same->state != all[i].state || same->priority != all[i].priority)
			add_for_ports(changes, CHANGE_MANAGER, all[i].port, now);
	}
	all = fabric_managers(pairing->after, &count);
	for (size_t i = 0; i < count && whole; i++)
		if (all[i].port != NO_PORT && !(handover && all[i].port == master) &&
		    !fabric_manager_at(pairing->before, pairing_port_earlier(pairing, all[i].port)))
			add_for_ports(changes, CHANGE_MANAGER, NO_PORT, all[i].port);
}

struct changes *changes_find(const struct view *earlier, const struct fabric *fabric,
			     const struct counters *counters_now)
{
	struct changes *changes = xcalloc(1, sizeof(*changes));

	changes->pairing = pairing_make(earlier->fabric, fabric);
	changes->counters_then = earlier->counters;
	changes->counters_now = counters_now;
	compare_nodes(changes);
	compare_cables(changes);
	compare_managers(changes);
	return changes;
}

void changes_free(struct changes *changes)
{
	pairing_free(&changes->pairing);
	free(changes->all.items);
	free(changes);
}
