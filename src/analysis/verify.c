#include "fabscope/analysis/verify.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/link_rates.h"
#include "fabscope/model/nominal_rate.h"
#include "fabscope/model/port_details.h"

struct verifier {
	const struct query *query;
	const struct fabric *fabric;
	const struct plan *plan;
	const struct plan_match *match;
	struct verification result;
};

static const struct plan_place nowhere = { NO_NODE, NO_PORT };

static struct verifier begin(const struct query *query, const struct plan_match *match)
{
	return (struct verifier){ query, query->view->fabric, query->plan, .match = match };
}

void verification_free(struct verification *verification)
{
	free(verification->of_fabric.faults.items);
	free(verification->of_plan.faults.items);
}

static void add_fault(struct verifier *verifier, struct verdict verdict, enum problem problem)
{
	struct verification *result = &verifier->result;
	bool of_fabric = problem == PROBLEM_UNEXPECTED || problem == PROBLEM_DIFFERENT;
	struct verdicts *verdicts = of_fabric ? &result->of_fabric : &result->of_plan;

	verdict.problem = problem;
	LIST_ADD(&verdicts->faults, verdict);
	result->counts[problem]++;
}

static bool is_picked(const struct verifier *verifier, enum plan_part part, uint32_t item)
{
	const struct selection *focus = verifier->query->focus;

	return !focus || bitset_has(&focus->planned[part], item);
}

static bool is_same_name(const char *found, const char *wanted)
{
	size_t length = strlen(wanted);

	return strncmp(found, wanted, length) == 0 && !found[length + strspn(found + length, " ")];
}

static unsigned compare_port(const struct fabric *fabric, port_id id,
			     const struct plan_port *wanted)
{
	/* A switch's GUID goes for all its ports, though not with opareport. */
	port_id addressed = fabric->dialect == DIALECT_OPA ? id : fabric_end_port(fabric, id);
	unsigned mismatches = 0;

	if (wanted->has_number && wanted->number != fabric_port(fabric, id)->number)
		mismatches |= MISMATCH_PORT_NUMBER;
	if (wanted->port_guid && wanted->port_guid != fabric_port(fabric, addressed)->guid)
		mismatches |= MISMATCH_PORT_GUID;
	return mismatches;
}

static unsigned compare_end(const struct verifier *verifier, struct verdict_end *end)
{
	const struct plan_port *wanted = &end->wanted;
	const struct fabric *fabric = verifier->fabric;
	const struct node *node = fabric_node(fabric, end->place.node);

	if (wanted->type && wanted->type != node->type)
		end->mismatches |= MISMATCH_TYPE;
	/* A sheet's names and numbers are loose, and serve only to find the port. */
	if (verifier->plan->typed_by_hand)
		return end->mismatches;
	if (wanted->node_guid && wanted->node_guid != node->guid)
		end->mismatches |= MISMATCH_NODE_GUID;
	if (wanted->name && !is_same_name(node->description, wanted->name) &&
	    !is_same_name(fabric_node_name(fabric, end->place.node), wanted->name))
		end->mismatches |= MISMATCH_NAME;
	if (end->place.port != NO_PORT)
		end->mismatches |= compare_port(fabric, end->place.port, wanted);
	return end->mismatches;
}

/* Of a node or a manager that the fabric has. */
static void judge_found(struct verifier *verifier, struct verdict verdict)
{
	verifier->result.of_fabric.checked++;
	if (verdict.item == INDEX_NONE)
		add_fault(verifier, verdict, PROBLEM_UNEXPECTED);
	else if (compare_end(verifier, verdict.ends))
		add_fault(verifier, verdict, PROBLEM_DIFFERENT);
}

/* Of one that the plan has. `owner` is the item that stands for what it was found to be. */
static void judge_planned(struct verifier *verifier, struct verdict verdict, uint32_t owner)
{
	verifier->result.of_plan.checked++;
	if (owner != verdict.item)
		add_fault(verifier, verdict,
			  owner == INDEX_NONE ? PROBLEM_MISSING : PROBLEM_DUPLICATE);
}

static struct verdict node_verdict(const struct plan *plan, uint32_t item, node_id node)
{
	struct verdict verdict = { .item = item, .ends[0].place = { node, NO_PORT } };

	if (item != INDEX_NONE)
		verdict.ends[0].wanted = plan_node_as_port(&plan->nodes.items[item]);
	return verdict;
}

struct verification verify_nodes(const struct query *query, const struct plan_match *match,
				 enum node_type type)
{
	struct verifier verifier = begin(query, match);
	const struct plan *plan = query->plan;
	const uint32_t *item_at = verifier.match->node_at_node;
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(verifier.fabric, &count);

	for (const node_id *id = nodes; id < nodes + count; id++) {
		const struct node *node = fabric_node(verifier.fabric, *id);

		if (node->type != type || (node_is_aggregation(node) && item_at[*id] == INDEX_NONE))
			continue;
		verifier.result.of_fabric.total++;
		if (selection_has_node(query->focus, *id) ||
		    is_picked(&verifier, PLAN_NODES, item_at[*id]))
			judge_found(&verifier, node_verdict(plan, item_at[*id], *id));
	}
	for (uint32_t item = 0; item < plan->nodes.count; item++) {
		node_id id = verifier.match->nodes[item];

		if (plan->nodes.items[item].type != type)
			continue;
		verifier.result.of_plan.total++;
		if (selection_has_node(query->focus, id) || is_picked(&verifier, PLAN_NODES, item))
			judge_planned(&verifier, node_verdict(plan, item, id),
				      id == NO_NODE ? INDEX_NONE : item_at[id]);
	}
	return verifier.result;
}

static struct plan_place place_of(const struct fabric *fabric, port_id port)
{
	return port == NO_PORT ? nowhere
			       : (struct plan_place){ fabric_port(fabric, port)->node, port };
}

static struct verdict manager_verdict(const struct verifier *verifier, uint32_t item, port_id port)
{
	struct verdict verdict = { .item = item,
				   .ends[0].place = place_of(verifier->fabric, port) };

	if (item != INDEX_NONE)
		verdict.ends[0].wanted = verifier->plan->managers.items[item];
	return verdict;
}

struct verification verify_managers(const struct query *query, const struct plan_match *match)
{
	struct verifier verifier = begin(query, match);
	struct index item_at = { 0 }; /* by the port of a manager that runs */
	size_t count;
	const struct manager *managers = fabric_managers(verifier.fabric, &count);

	for (uint32_t item = 0; item < query->plan->managers.count; item++) {
		port_id port = verifier.match->managers[item].port;

		if (port != NO_PORT && index_get(&item_at, port) == INDEX_NONE)
			index_put(&item_at, port, item);
		if (selection_has_port(query->focus, port) ||
		    is_picked(&verifier, PLAN_MANAGERS, item))
			judge_planned(&verifier, manager_verdict(&verifier, item, port),
				      index_get(&item_at, port));
	}
	for (size_t i = 0; i < count; i++) {
		port_id port = managers[i].port;
		uint32_t item = index_get(&item_at, port);

		if (selection_has_port(query->focus, port) ||
		    is_picked(&verifier, PLAN_MANAGERS, item))
			judge_found(&verifier, manager_verdict(&verifier, item, port));
	}
	verifier.result.of_fabric.total = count;
	verifier.result.of_plan.total = query->plan->managers.count;
	index_free(&item_at);
	return verifier.result;
}

/* A sheet may give only the width or only the speed. */
static unsigned wanted_rate(const struct plan_link *link, enum dialect dialect, struct rate found)
{
	struct rate wanted = { link->rate.width ?: found.width, link->rate.speed ?: found.speed,
			       0 };
	unsigned mbps = plan_link_rate(link, dialect) ?: nominal_rate(wanted);

	return (found.width || dialect == DIALECT_OPA) && mbps != nominal_rate(found) ? mbps : 0;
}

static void judge_found_link(struct verifier *verifier, port_id lead)
{
	const struct fabric *fabric = verifier->fabric;
	const struct port *port = fabric_port(fabric, lead);
	struct verdict verdict = { .item = verifier->match->met_at_port[lead],
				   .ends = { { .place = place_of(fabric, lead) },
					     { .place = place_of(fabric, port->peer) } } };
	unsigned mismatches = 0, mtu = link_mtu(fabric, lead);

	verifier->result.of_fabric.checked++;
	if (verdict.item == INDEX_NONE) {
		add_fault(verifier, verdict, PROBLEM_UNEXPECTED);
		return;
	}

	const struct plan_link *link = &verifier->plan->links.items[verdict.item];

	for (unsigned end = 0; end < 2; end++) {
		struct verdict_end *own =
			&verdict.ends[verifier->match->judged[verdict.item][end] != lead];
		uint8_t state = fabric_port(fabric, own->place.port)->state;

		own->wanted = link->ends[end];
		own->mismatches =
			state != STATE_UNKNOWN && state != STATE_ACTIVE ? MISMATCH_STATE : 0;
		mismatches |= compare_end(verifier, own);
	}
	verdict.wanted_rate = wanted_rate(link, fabric->dialect, port->rate);
	verdict.wrong_mtu = link->mtu && mtu && link->mtu != mtu;
	if (mismatches || verdict.wanted_rate || verdict.wrong_mtu)
		add_fault(verifier, verdict, PROBLEM_DIFFERENT);
}

/* opareport knows of a port without a link only from a snapshot that was taken with -A. */
static struct plan_place found_place(const struct verifier *verifier, port_id id)
{
	const struct fabric *fabric = verifier->fabric;
	bool from_snapshot = view_is_opa_snapshot(verifier->query->view);

	if (id != NO_PORT && !from_snapshot && fabric_port(fabric, id)->peer == NO_PORT)
		return nowhere;
	return place_of(fabric, id);
}

static struct verdict planned_link_verdict(const struct verifier *verifier, uint32_t item)
{
	const struct plan_link *link = &verifier->plan->links.items[item];
	struct verdict verdict = { .item = item };

	for (unsigned end = 0; end < 2; end++) {
		verdict.ends[end].wanted = link->ends[end];
		verdict.ends[end].place = found_place(verifier, verifier->match->judged[item][end]);
	}
	return verdict;
}

/* Whether the link that is really at either of the ends that were found is in the scope. */
static bool touches_scope(const struct fabric *fabric, const struct verdict *verdict,
			  enum link_scope scope)
{
	for (unsigned end = 0; end < 2; end++) {
		port_id port = verdict->ends[end].place.port;

		if (port != NO_PORT && (fabric_port(fabric, port)->peer == NO_PORT
						? scope == LINKS_EXTERNAL
						: link_is_in_scope(fabric, scope, port)))
			return true;
	}
	return false;
}

/* The type that the plan gives, or for a sheet, which seldom gives one, that of the node. */
static enum node_type planned_type(const struct verifier *verifier, uint32_t item, unsigned end)
{
	node_id node = verifier->match->links[item][end].node;

	if (verifier->plan->typed_by_hand && node != NO_NODE)
		return fabric_node(verifier->fabric, node)->type;
	return verifier->plan->links.items[item].ends[end].type;
}

/* By what the plan says of the link, or by what was found. */
static bool is_in_scope(const struct verifier *verifier, const struct verdict *verdict,
			enum link_scope scope)
{
	enum node_type near = planned_type(verifier, verdict->item, 0);
	enum node_type far = planned_type(verifier, verdict->item, 1);
	bool as_planned = true;

	if (scope == LINKS_EXTERNAL_BETWEEN_SWITCHES)
		return is_in_scope(verifier, verdict, LINKS_EXTERNAL) &&
		       is_in_scope(verifier, verdict, LINKS_BETWEEN_SWITCHES);
	if (scope == LINKS_EXTERNAL)
		as_planned = !verifier->plan->links.items[verdict->item].internal;
	else if (scope == LINKS_TO_ADAPTERS)
		as_planned = near == NODE_ADAPTER || far == NODE_ADAPTER;
	else if (scope == LINKS_BETWEEN_SWITCHES)
		as_planned = near == NODE_SWITCH && far == NODE_SWITCH;
	return as_planned || touches_scope(verifier->fabric, verdict, scope);
}

static bool is_in_focus(const struct verifier *verifier, const struct verdict *verdict)
{
	return selection_has_link(verifier->query->focus, verdict->ends[0].place.port,
				  verdict->ends[1].place.port) ||
	       is_picked(verifier, PLAN_LINKS, verdict->item);
}

static void judge_planned_link(struct verifier *verifier, struct verdict verdict)
{
	unsigned found = 0, taken = 0;

	verifier->result.of_plan.checked++;
	for (unsigned end = 0; end < 2; end++)
		found += verdict.ends[end].place.port != NO_PORT;
	if (found < 2) {
		add_fault(verifier, verdict, found ? PROBLEM_MISCONNECTED : PROBLEM_MISSING);
		return;
	}
	for (struct verdict_end *end = verdict.ends; end < verdict.ends + 2; end++)
		taken += end->taken = verifier->match->met_at_port[end->place.port] != verdict.item;
	if (taken)
		add_fault(verifier, verdict, PROBLEM_DUPLICATE);
}

struct verification verify_links(const struct query *query, const struct plan_match *match,
				 enum link_scope scope)
{
	struct verifier verifier = begin(query, match);
	struct link_list links = links_in_scope(verifier.fabric, LINKS_ALL, NULL);

	for (size_t i = 0; i < links.ports.count; i++) {
		port_id lead = links.ports.items[i];
		uint32_t item = verifier.match->met_at_port[lead];

		if (item == INDEX_NONE && link_is_to_aggregator(verifier.fabric, lead))
			continue;
		verifier.result.of_fabric.total++;
		if (link_is_in_scope(verifier.fabric, scope, lead) &&
		    (selection_has_link(query->focus, lead,
					fabric_port(verifier.fabric, lead)->peer) ||
		     is_picked(&verifier, PLAN_LINKS, item)))
			judge_found_link(&verifier, lead);
	}
	for (uint32_t item = 0; item < query->plan->links.count; item++) {
		struct verdict verdict = planned_link_verdict(&verifier, item);

		if (is_in_scope(&verifier, &verdict, scope) && is_in_focus(&verifier, &verdict))
			judge_planned_link(&verifier, verdict);
	}
	verifier.result.of_plan.total = query->plan->links.count;
	free(links.ports.items);
	return verifier.result;
}
