#include "cabling.h"

#include <stdlib.h>

#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/link_scope.h"
#include "fabscope/model/nominal_rate.h"

static void add(struct cabling *cabling, enum cabling_kind kind, uint32_t link, uint32_t other,
		port_id port)
{
	LIST_ADD(&cabling->findings, (struct cabling_finding){ kind, link, other, port });
}

/* The switch's end if it is in the fabric, else the other. */
static port_id port_to_visit(const struct fabric *fabric, port_id a, port_id b)
{
	if (a == NO_PORT || b == NO_PORT)
		return a == NO_PORT ? b : a;
	return fabric_node_of(fabric, a)->type != NODE_SWITCH ? b : a;
}

/* What either side does not tell is no difference. */
static bool has_planned_rate(const struct plan_link *link, const struct fabric *fabric,
			     port_id port)
{
	struct rate rate = port_true_rate(fabric_port(fabric, port));
	unsigned planned = plan_link_rate(link, fabric->dialect), actual = nominal_rate(rate);

	return !(planned && actual && planned != actual) &&
	       !(link->rate.width && rate.width && link->rate.width != rate.width) &&
	       !(link->rate.speed && rate.speed && link->rate.speed != rate.speed);
}

static void judge_in_place(struct cabling *cabling, uint32_t link)
{
	const port_id *found = cabling->cables[link].found;

	if (has_planned_rate(&cabling->plan->links.items[link], cabling->fabric, found[0]))
		cabling->right++;
	else
		add(cabling, CABLING_WRONG_RATE, link, INDEX_NONE,
		    port_to_visit(cabling->fabric, found[0], found[1]));
}

/* The cable that is in this one's port while this one is in its port, or INDEX_NONE. */
static uint32_t swap_partner(const struct cabling *cabling, uint32_t link)
{
	const struct wanted_cable *cable = &cabling->cables[link], *other;
	int end = moved_end(cable), other_end;
	uint32_t partner = end < 0 ? INDEX_NONE : cabling->rewiring.wanted_at[cable->found[end]];

	if (partner == INDEX_NONE || cabling->cables[partner].fate != FATE_MOVED)
		return INDEX_NONE;
	other = &cabling->cables[partner];
	other_end = moved_end(other);
	if (other_end < 0 || other->found[other_end] != cable->ends[end].port ||
	    other->ends[other_end].port != cable->found[end])
		return INDEX_NONE;
	return partner;
}

/* A port that the plan gives by number or by cage, on a node that has no such port. */
static bool names_no_port(const struct cabling *cabling, uint32_t link, int end)
{
	const struct plan_port *planned = &cabling->plan->links.items[link].ends[end];
	struct plan_place place = cabling->cables[link].ends[end];

	return place.node != NO_NODE && place.port == NO_PORT &&
	       fabric_node(cabling->fabric, place.node)->type == NODE_SWITCH &&
	       (planned->has_number || planned->cage_label);
}

static void judge_moved(struct cabling *cabling, uint32_t link)
{
	const struct wanted_cable *cable = &cabling->cables[link];
	uint32_t partner = swap_partner(cabling, link);
	int end = MAX(moved_end(cable), 0);

	if (names_no_port(cabling, link, 0) || names_no_port(cabling, link, 1))
		add(cabling, CABLING_BAD_PLAN, link, INDEX_NONE, cable->found[end]);
	else if (cable->ends[end].node == NO_NODE)
		add(cabling, CABLING_WRONG_NODE, link, INDEX_NONE,
		    port_to_visit(cabling->fabric, cable->found[end], cable->found[!end]));
	else if (partner == INDEX_NONE)
		add(cabling, CABLING_WRONG_PORT, link, INDEX_NONE, cable->found[end]);
	else if (link < partner)
		add(cabling, CABLING_SWAPPED, link, partner, cable->found[end]);
}

static void judge_absent(struct cabling *cabling, uint32_t link)
{
	const struct fabric *fabric = cabling->fabric;
	const struct plan_place *ends = cabling->cables[link].ends;
	port_id visit = port_to_visit(fabric, ends[0].port, ends[1].port);
	enum cabling_kind kind = CABLING_MISSING;

	for (int end = 0; end < 2; end++) {
		port_id port = ends[end].port;

		if (port != NO_PORT && cabling->rewiring.wanted_at[port] != link) {
			add(cabling, CABLING_BAD_PLAN, link, cabling->rewiring.wanted_at[port],
			    port);
			return;
		}
		if (names_no_port(cabling, link, end))
			kind = CABLING_BAD_PLAN;
		if (port != NO_PORT && fabric_port(fabric, port)->mute_peer) {
			kind = CABLING_UNKNOWN;
			visit = port;
		}
	}
	if (visit == NO_PORT && kind == CABLING_MISSING && fabric->totals.mute_ports &&
	    ends[0].node == NO_NODE && ends[1].node == NO_NODE)
		kind = CABLING_UNKNOWN;
	if (fabric_may_leave_out(fabric, ends[0].port) &&
	    fabric_may_leave_out(fabric, ends[1].port)) {
		kind = CABLING_UNKNOWN;
		visit = NO_PORT;
	}
	add(cabling, kind, link, INDEX_NONE, visit);
}

/* Nobody plugs in what is inside a switch or a director, and a sheet does not list it. */
static bool is_beyond_plan(const struct cabling *cabling, port_id port, port_id peer)
{
	const struct fabric *fabric = cabling->fabric;
	const struct node *near = fabric_node_of(fabric, port), *far = fabric_node_of(fabric, peer);

	if (node_is_aggregation(near) || node_is_aggregation(far))
		return true;
	return (cabling->plan->external_only || cabling->plan->typed_by_hand) && near != far &&
	       link_is_internal(fabric, port, peer);
}

static void find_unexpected(struct cabling *cabling)
{
	const struct fabric *fabric = cabling->fabric;

	FOR_EACH_PORT(fabric, port) {
		port_id peer = fabric_port(fabric, port)->peer;

		if (peer != NO_PORT && cabling->rewiring.found_at[port] == INDEX_NONE &&
		    cable_starts_at(fabric, port) && !is_beyond_plan(cabling, port, peer))
			add(cabling, CABLING_UNEXPECTED, INDEX_NONE, INDEX_NONE, port);
	}
}

/* A link of which the plan gives one end is right with anything at the other. */
static struct wanted_cable wanted_of(const struct plan_link *link, const struct plan_place ends[2],
				     const struct fabric *fabric)
{
	struct wanted_cable cable = { { ends[0], ends[1] },
				      link->end_count ? FATE_ABSENT : FATE_IGNORED,
				      { NO_PORT, NO_PORT } };
	port_id peer = ends[0].port == NO_PORT ? NO_PORT : fabric_port(fabric, ends[0].port)->peer;

	if (link->end_count == 1 && peer != NO_PORT)
		cable.ends[1] = (struct plan_place){ fabric_port(fabric, peer)->node, peer };
	return cable;
}

static int compare_findings(const void *left, const void *right, void *context)
{
	const struct cabling_finding *a = left, *b = right;

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->link != b->link || a->port == b->port)
		return COMPARE(a->link, b->link);
	return fabric_port_precedes(context, a->port, b->port) ? -1 : 1;
}

struct cabling *cabling_check(const struct plan *plan, const struct fabric *fabric)
{
	struct cabling *cabling = xcalloc(1, sizeof(*cabling));
	struct plan_match *match = plan_resolve(plan, fabric);
	size_t count = plan->links.count;

	cabling->plan = plan;
	cabling->fabric = fabric;
	cabling->cables = xcalloc(count, sizeof(*cabling->cables));
	for (size_t i = 0; i < count; i++)
		cabling->cables[i] = wanted_of(&plan->links.items[i], match->links[i], fabric);
	plan_match_free(match);
	cabling->rewiring = rewiring_solve(fabric, cabling->cables, count);
	for (uint32_t link = 0; link < count; link++) {
		if (cabling->cables[link].fate == FATE_IN_PLACE)
			judge_in_place(cabling, link);
		else if (cabling->cables[link].fate == FATE_MOVED)
			judge_moved(cabling, link);
		else if (cabling->cables[link].fate == FATE_ABSENT)
			judge_absent(cabling, link);
	}
	if (count)
		find_unexpected(cabling);
	sort_items(cabling->findings.items, cabling->findings.count, sizeof(struct cabling_finding),
		   compare_findings, (void *)fabric);
	return cabling;
}

void cabling_free(struct cabling *cabling)
{
	rewiring_free(&cabling->rewiring);
	free(cabling->findings.items);
	free(cabling->cables);
	free(cabling);
}
