#include "rewiring.h"

#include <stdio.h>
#include <stdlib.h>

/* Which end is taken to have stayed, from the likeliest story to the least. */
enum story {
	STORY_NEXT_PORT, /* the usual end stayed, and the other is on the right node */
	STORY_NEXT_PORT_REVERSED,
	STORY_HOST_STAYED,
	STORY_EITHER_STAYED,
	STORY_OTHER_NODE, /* what the moved end should be in is not in the fabric at all */
};

struct solver {
	const struct fabric *fabric;
	struct wanted_cable *cables;
	size_t count;
	struct rewiring result;
};

static port_id peer_of(const struct solver *solver, port_id port)
{
	return port == NO_PORT ? NO_PORT : fabric_port(solver->fabric, port)->peer;
}

/* Whether the port has a link that no cable accounts for yet. */
static bool is_stray(const struct solver *solver, port_id port)
{
	return peer_of(solver, port) != NO_PORT && solver->result.found_at[port] == INDEX_NONE;
}

static bool is_host(const struct solver *solver, struct plan_place place)
{
	return place.node != NO_NODE &&
	       fabric_node(solver->fabric, place.node)->type != NODE_SWITCH;
}

static bool is_open(const struct solver *solver, uint32_t position)
{
	const struct wanted_cable *cable = &solver->cables[position];

	for (int end = 0; end < 2 && cable->fate == FATE_ABSENT; end++)
		if (cable->ends[end].port != NO_PORT &&
		    solver->result.wanted_at[cable->ends[end].port] != position)
			return false;
	return cable->fate == FATE_ABSENT;
}

static void settle(struct solver *solver, uint32_t position, int end, port_id port, enum fate fate)
{
	struct wanted_cable *cable = &solver->cables[position];

	cable->fate = fate;
	cable->found[end] = port;
	cable->found[!end] = peer_of(solver, port);
	solver->result.found_at[cable->found[0]] = position;
	solver->result.found_at[cable->found[1]] = position;
}

static void find_in_place(struct solver *solver)
{
	uint32_t *wanted_at = solver->result.wanted_at;

	for (uint32_t i = 0; i < solver->count; i++) {
		const struct wanted_cable *cable = &solver->cables[i];
		port_id near = cable->ends[0].port, far = cable->ends[1].port;

		if (cable->fate == FATE_ABSENT && is_stray(solver, near) &&
		    peer_of(solver, near) == far) {
			settle(solver, i, 0, near, FATE_IN_PLACE);
			wanted_at[near] = wanted_at[far] = i;
		}
	}
	for (uint32_t i = 0; i < solver->count; i++) {
		for (int end = 0; end < 2 && solver->cables[i].fate == FATE_ABSENT; end++) {
			port_id port = solver->cables[i].ends[end].port;

			if (port != NO_PORT && wanted_at[port] == INDEX_NONE)
				wanted_at[port] = i;
		}
	}
}

/* A host's end, else the same switch's for all the cables between two, whichever way listed. */
static int usual_anchor(const struct solver *solver, const struct wanted_cable *cable)
{
	const struct plan_place *ends = cable->ends;

	if (is_host(solver, ends[0]) != is_host(solver, ends[1]))
		return is_host(solver, ends[1]);
	if (ends[0].port == NO_PORT || ends[1].port == NO_PORT)
		return ends[0].port == NO_PORT;
	return fabric_port_precedes(solver->fabric, ends[1].port, ends[0].port);
}

static bool fits(const struct solver *solver, const struct wanted_cable *cable, int anchor,
		 enum story story)
{
	port_id port = cable->ends[anchor].port;
	node_id target = cable->ends[!anchor].node;

	if (!is_stray(solver, port))
		return false;
	switch (story) {
	case STORY_NEXT_PORT:
	case STORY_NEXT_PORT_REVERSED:
		return (anchor == usual_anchor(solver, cable)) == (story == STORY_NEXT_PORT) &&
		       fabric_port(solver->fabric, peer_of(solver, port))->node == target;
	case STORY_HOST_STAYED:
		return is_host(solver, cable->ends[anchor]);
	case STORY_EITHER_STAYED:
		return target != NO_NODE;
	default:
		return true;
	}
}

/* The cable whose port this one has taken was most likely moved at that end too, and so on. */
static void follow_displaced(struct solver *solver, port_id taken, enum story story)
{
	for (;;) {
		uint32_t next = solver->result.wanted_at[taken];
		const struct wanted_cable *cable;
		int anchor;

		if (next == INDEX_NONE || !is_open(solver, next))
			return;
		cable = &solver->cables[next];
		anchor = cable->ends[0].port == taken;
		if (!fits(solver, cable, anchor, story))
			return;
		settle(solver, next, anchor, cable->ends[anchor].port, FATE_MOVED);
		taken = cable->found[!anchor];
	}
}

static void find_moved(struct solver *solver, enum story story)
{
	for (uint32_t i = 0; i < solver->count; i++) {
		const struct wanted_cable *cable = &solver->cables[i];

		for (int turn = 0; turn < 2 && is_open(solver, i); turn++) {
			int anchor = usual_anchor(solver, cable) ^ turn;

			if (!fits(solver, cable, anchor, story))
				continue;
			settle(solver, i, anchor, cable->ends[anchor].port, FATE_MOVED);
			follow_displaced(solver, cable->found[!anchor], story);
		}
	}
}

/* A cable between the right two nodes, in the wrong port of both. */
static void find_moved_twice(struct solver *solver)
{
	for (uint32_t i = 0; i < solver->count; i++) {
		const struct plan_place *ends = solver->cables[i].ends;
		int end = is_host(solver, ends[1]);
		const struct node *node;

		if (!is_open(solver, i) || ends[0].node == NO_NODE || ends[1].node == NO_NODE)
			continue;
		node = fabric_node(solver->fabric, ends[end].node);
		FOR_EACH_PORT_OF(node, port) {
			if (is_stray(solver, port) &&
			    fabric_port(solver->fabric, peer_of(solver, port))->node ==
				    ends[!end].node) {
				settle(solver, i, end, port, FATE_MOVED);
				break;
			}
		}
	}
}

struct rewiring rewiring_solve(const struct fabric *fabric, struct wanted_cable *cables,
			       size_t count)
{
	struct solver solver = { fabric,
				 cables,
				 count,
				 { index_array(fabric->port_count),
				   index_array(fabric->port_count) } };

	find_in_place(&solver);
	find_moved(&solver, STORY_NEXT_PORT);
	find_moved(&solver, STORY_NEXT_PORT_REVERSED);
	find_moved(&solver, STORY_HOST_STAYED);
	find_moved(&solver, STORY_EITHER_STAYED);
	find_moved_twice(&solver);
	find_moved(&solver, STORY_OTHER_NODE);
	return solver.result;
}

void rewiring_free(struct rewiring *rewiring)
{
	free(rewiring->wanted_at);
	free(rewiring->found_at);
}

int moved_end(const struct wanted_cable *cable)
{
	if (cable->found[0] == cable->ends[0].port)
		return 1;
	return cable->found[1] == cable->ends[1].port ? 0 : -1;
}

struct place_text port_text(const struct fabric *fabric, port_id port)
{
	const char *cage = fabric_port_text(fabric, port, PORT_CAGE_LABEL);
	struct place_text place;

	snprintf(place.text, sizeof(place.text), cage ? "port %u (%.16s)" : "port %u",
		 fabric_port(fabric, port)->number, cage);
	return place;
}

struct place_text place_text(const struct fabric *fabric, port_id port)
{
	struct place_text place;

	snprintf(place.text, sizeof(place.text), "%.128s %.32s",
		 fabric_node_name(fabric, fabric_port(fabric, port)->node),
		 port_text(fabric, port).text);
	return place;
}
