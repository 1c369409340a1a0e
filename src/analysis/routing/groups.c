#include "fabscope/analysis/port_groups.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/model/opa.h"

enum { HOP_LIMIT = 128, FAILED = -1 };

struct group_checker {
	const struct view *view;
	const struct group_observer *observer;
	uint32_t lid_end;
	uint8_t **
		lengths; /* by node, then LID: 1 + the length of the way on, once it was followed */
	struct group_route route;
	struct group_fault fault;
};

static unsigned switch_field(const struct fabric *fabric, node_id node, unsigned place)
{
	const void *info = fabric_node_record(fabric, node, NODE_SWITCH_INFO).data;

	return info && fabric->dialect == DIALECT_OPA ? bits_get(info, place) : 0;
}

unsigned port_groups_count(const struct view *view, node_id node)
{
	return switch_field(view->fabric, node, OPA_SWITCH_PORT_GROUP_TOP);
}

const struct port_mask *port_group(const struct view *view, node_id node, unsigned group)
{
	static const struct port_mask none;
	struct bytes table = tables_get(view->tables, node, TABLE_PORT_GROUPS);
	const struct port_mask *masks = table.data;

	return group < table.size / sizeof(*masks) ? &masks[group] : &none;
}

bool port_groups_enabled(const struct fabric *fabric, node_id node)
{
	return switch_field(fabric, node, OPA_SWITCH_ADAPTIVE_ON);
}

bool port_group_repeats(const struct view *view, node_id node, unsigned group)
{
	for (unsigned earlier = 0; earlier < group; earlier++)
		if (!memcmp(port_group(view, node, earlier), port_group(view, node, group),
			    sizeof(struct port_mask)))
			return true;
	return false;
}

uint64_t port_group_bits(const struct port_mask *group)
{
	return group->words[0] >> 1 | group->words[1] << 63;
}

void port_groups_measure(const struct view *view, node_id node, struct group_spreads *spreads)
{
	struct bytes table = tables_get(view->tables, node, TABLE_GROUP_FORWARDING);
	uint32_t lids[EXIT_NONE + 1] = { 0 };

	for (size_t lid = 0; lid < table.size; lid++)
		lids[((const uint8_t *)table.data)[lid]]++;
	for (unsigned group = 0; group < port_groups_count(view, node); group++) {
		const struct port_mask *mask = port_group(view, node, group);
		unsigned ports = 0;

		for (size_t word = 0; word < COUNT_OF(mask->words); word++)
			ports += __builtin_popcountll(mask->words[word]);
		spread_add(&spreads->ports, ports);
		spread_add(&spreads->lids, lids[group]);
	}
}

const struct port_mask *port_group_for(const struct view *view, node_id node, uint32_t lid)
{
	struct bytes table = tables_get(view->tables, node, TABLE_GROUP_FORWARDING);
	unsigned group = lid < table.size ? ((const uint8_t *)table.data)[lid] : EXIT_NONE;

	return group == EXIT_NONE ? NULL : port_group(view, node, group);
}

static int fail(struct group_checker *checker, enum group_fault_kind kind, node_id node)
{
	checker->fault.kind = kind;
	checker->fault.node = node;
	checker->fault.dlid = checker->route.dlid;
	checker->fault.trail.count = 0;
	return FAILED;
}

static int fail_uneven(struct group_checker *checker, node_id node, int usual, int other)
{
	checker->fault.lengths[0] = usual;
	checker->fault.lengths[1] = other;
	return fail(checker, GROUP_UNEVEN, node);
}

static void tell(struct group_checker *checker)
{
	if (checker->observer->fault)
		checker->observer->fault(checker->observer->context, &checker->fault);
}

/* The far end of a switch's port. NO_PORT, with the fault set, if there is none. */
static port_id cross(struct group_checker *checker, node_id node, unsigned number)
{
	const struct fabric *fabric = checker->view->fabric;
	port_id out = node_port(fabric_node(fabric, node), number);

	if (out != NO_PORT && fabric_port(fabric, out)->peer != NO_PORT)
		return fabric_port(fabric, out)->peer;
	checker->fault.exit = number;
	fail(checker, GROUP_DEAD_PORT, node);
	return NO_PORT;
}

static bool is_switch_port(const struct group_checker *checker, port_id port)
{
	return fabric_node_of(checker->view->fabric, port)->type == NODE_SWITCH;
}

/* `length` counts the switch itself, unless it is the destination. */
static void remember(struct group_checker *checker, node_id node, int length)
{
	if (!checker->lengths[node])
		checker->lengths[node] = xcalloc(checker->lid_end, 1);
	checker->lengths[node][checker->route.dlid] = length + 1;
}

static int follow(struct group_checker *checker, port_id in, int hop, int limit, bool adaptive);

static int follow_group(struct group_checker *checker, node_id node, int hop, int limit, int length)
{
	const struct port_mask *group = port_group_for(checker->view, node, checker->route.dlid);

	for (int number = 0; group && (number = port_mask_next(group, number + 1)) > 0;) {
		port_id next = cross(checker, node, number);
		int other = next == NO_PORT ? FAILED : follow(checker, next, hop + 1, limit, true);

		if (other == FAILED)
			return FAILED;
		if (other != length)
			return fail_uneven(checker, node, length, other);
	}
	remember(checker, node, length - hop + 1);
	return length;
}

static int follow_switch(struct group_checker *checker, port_id in, int hop, int limit,
			 bool adaptive)
{
	const struct fabric *fabric = checker->view->fabric;
	const struct port *entry = fabric_port(fabric, in);
	node_id before = fabric_port(fabric, entry->peer)->node;
	int exit = tables_exit(checker->view->tables, entry->node, checker->route.dlid), length;
	port_id next;

	if (exit == EXIT_NONE || exit == EXIT_UNREAD)
		return fail(checker, GROUP_NO_ENTRY, entry->node);
	if (exit == 0)
		return fail(checker, GROUP_WRONG_END, before);
	next = cross(checker, entry->node, exit);
	if (next == NO_PORT)
		return FAILED;
	if (next == checker->route.to &&
	    !port_group_for(checker->view, entry->node, checker->route.dlid))
		return hop;
	if (!is_switch_port(checker, next)) {
		checker->fault.exit = exit;
		fail(checker, next == checker->route.to ? GROUP_AT_END : GROUP_WRONG_END, before);
		LIST_ADD(&checker->fault.trail, (struct group_trail){ hop + 1, next });
		return FAILED;
	}
	if (hop > limit)
		return fail(checker, GROUP_TOO_LONG, before);
	length = follow(checker, next, hop + 1, limit, false);
	return adaptive && length != FAILED ? follow_group(checker, entry->node, hop, limit, length)
					    : length;
}

/*
 * The length of the way that enters by `in`, and if `adaptive` of all its alternatives.
 * May be FAILED.
 */
static int follow(struct group_checker *checker, port_id in, int hop, int limit, bool adaptive)
{
	const struct fabric *fabric = checker->view->fabric;
	const struct port *entry = fabric_port(fabric, in);
	const uint8_t *lengths = checker->lengths[entry->node];
	int length = lengths ? lengths[checker->route.dlid] : 0;

	if (fabric_end_port(fabric, in) == checker->route.to)
		return hop - 1;
	if (length)
		return hop + length - 2;
	if (is_switch_port(checker, in))
		length = follow_switch(checker, in, hop, limit, adaptive);
	else
		length = fail(checker, GROUP_WRONG_MEMBER, fabric_port(fabric, entry->peer)->node);
	if (length == FAILED && checker->fault.kind != GROUP_DEAD_PORT)
		LIST_ADD(&checker->fault.trail, (struct group_trail){ hop, in });
	return length;
}

/*
 * Counts ports up to the group's last or the first that fails, but not those to a host. False drops
 * the route.
 */
static bool check_alternates(struct group_checker *checker, node_id node,
			     const struct port_mask *group, uint64_t *considered)
{
	int length = (int)checker->route.length, last = 0;

	for (int number = 0; (number = port_mask_next(group, number + 1)) > 0; last = number) {
		port_id next = cross(checker, node, number);
		int other;

		if (next != NO_PORT && !is_switch_port(checker, next)) {
			fail(checker, GROUP_WRONG_MEMBER, node);
			tell(checker);
			(*considered)--;
			continue;
		}
		other = next == NO_PORT ? FAILED : follow(checker, next, 1, length + 1, true);
		if (other == length) {
			checker->route.alternates++;
			continue;
		}
		if (other != FAILED)
			fail_uneven(checker, node, length, other);
		else if (checker->fault.kind != GROUP_DEAD_PORT)
			LIST_ADD(&checker->fault.trail, (struct group_trail){ 1, next });
		tell(checker);
		*considered += number - 1;
		return other == FAILED;
	}
	*considered += last;
	return true;
}

static bool complain(struct group_checker *checker, enum group_fault_kind kind, node_id node)
{
	fail(checker, kind, node);
	tell(checker);
	return true;
}

/* Returns whether there is a route to report. */
static bool check_lid(struct group_checker *checker, node_id node, uint64_t *considered)
{
	int exit = tables_exit(checker->view->tables, node, checker->route.dlid), length;
	const struct port_mask *group = port_group_for(checker->view, node, checker->route.dlid);
	port_id next;
	bool listed;

	if (exit == EXIT_NONE || exit == EXIT_UNREAD || exit == 0) {
		if (group)
			complain(checker, exit ? GROUP_ONLY : GROUP_FOR_SELF, node);
		return false;
	}
	next = cross(checker, node, exit);
	if (next != NO_PORT && !is_switch_port(checker, next)) {
		checker->fault.exit = exit;
		if (next != checker->route.to)
			return complain(checker, GROUP_WRONG_NEIGHBOR, node);
		return !group || complain(checker, GROUP_FOR_NEIGHBOR, node);
	}
	length = next == NO_PORT ? FAILED : follow(checker, next, 1, HOP_LIMIT, false);
	if (length == FAILED) {
		tell(checker);
		return false;
	}
	checker->route.length = length;
	listed = !group || check_alternates(checker, node, group, considered);
	remember(checker, node, length + 1);
	return listed;
}

uint64_t group_checker_run(struct group_checker *checker, node_id node,
			   const struct group_observer *observer)
{
	const struct fabric *fabric = checker->view->fabric;
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);
	uint64_t considered = 0;

	checker->observer = observer;
	for (size_t i = 0; i < count; i++) {
		const struct port *to = fabric_port(fabric, ports[i]);

		for (uint32_t dlid = to->lid; port_has_lid(to, dlid) && dlid < checker->lid_end;
		     dlid++) {
			checker->route = (struct group_route){ .to = ports[i], .dlid = dlid };
			if (check_lid(checker, node, &considered) && observer->route)
				observer->route(observer->context, &checker->route);
		}
	}
	return considered;
}

struct group_checker *group_checker_new(const struct view *view)
{
	struct group_checker *checker = xcalloc(1, sizeof(*checker));

	checker->view = view;
	checker->lengths = xcalloc(view->fabric->node_count, sizeof(*checker->lengths));
	FOR_EACH_NODE(view->fabric, id) {
		size_t linear = tables_get(view->tables, id, TABLE_LINEAR).size;
		size_t grouped = tables_get(view->tables, id, TABLE_GROUP_FORWARDING).size;

		checker->lid_end = MAX(checker->lid_end, MAX(linear, grouped));
	}
	return checker;
}

void group_checker_free(struct group_checker *checker)
{
	FOR_EACH_NODE(checker->view->fabric, id)
		free(checker->lengths[id]);
	free(checker->lengths);
	free(checker->fault.trail.items);
	free(checker);
}
