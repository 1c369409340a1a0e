#include "fabscope/model/plan.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/model/nominal_rate.h"

struct plan *plan_new(const char *file)
{
	struct plan *plan = xcalloc(1, sizeof(*plan));

	plan->file = plan_text(plan, file);
	return plan;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	free(plan->links.items);
	free(plan->nodes.items);
	free(plan->managers.items);
	names_free(&plan->texts);
	free(plan);
}

const char *plan_text(struct plan *plan, const char *text)
{
	uint32_t number;

	if (!text || !*text)
		return NULL;
	number = names_add(&plan->texts, text, strlen(text));
	return plan->texts.texts[number];
}

unsigned plan_link_rate(const struct plan_link *link, enum dialect dialect)
{
	if (link->rate_code)
		return nominal_rate_of_code(dialect, link->rate_code);
	return link->rate_mbps ? link->rate_mbps : nominal_rate(link->rate);
}

static void put_text(struct fabric *fabric, port_id port, enum port_record kind, const char *text)
{
	if (text && port != NO_PORT)
		fabric_set_port_text(fabric, port, kind, text);
}

static void put_cable(struct fabric *fabric, port_id port, const struct plan_link *link)
{
	put_text(fabric, port, PORT_LINK_DETAILS, link->details);
	put_text(fabric, port, PORT_CABLE_LABEL, link->cable_label);
	put_text(fabric, port, PORT_CABLE_LENGTH, link->cable_length);
	put_text(fabric, port, PORT_CABLE_DETAILS, link->cable_details);
}

/*
 * A port that is not cabled as planned still gets the label of the cable that belongs there,
 * except where opareport could be asked the same, since it gives none.
 */
static void annotate_port(const struct plan *plan, const struct plan_match *match,
			  struct fabric *fabric, port_id port)
{
	uint32_t item = match->met_at_port[port];
	bool met = item != INDEX_NONE;

	if (!met && (plan->typed_by_hand || fabric->dialect != DIALECT_OPA))
		item = match->link_at_port[port];
	if (item == INDEX_NONE)
		return;

	port_id first = met ? match->judged[item][0] : match->links[item][0].port;

	put_cable(fabric, port, &plan->links.items[item]);
	put_text(fabric, port, PORT_DETAILS, plan->links.items[item].ends[first != port].details);
}

void plan_annotate(const struct plan *plan, struct fabric *fabric)
{
	struct plan_match *match;

	fabric_reindex(fabric);
	match = plan_resolve(plan, fabric);
	FOR_EACH_PORT(fabric, port)
		annotate_port(plan, match, fabric, port);
	for (size_t i = 0; i < plan->nodes.count; i++) {
		const char *details = plan->nodes.items[i].details;
		node_id node = match->nodes[i];

		if (details && node != NO_NODE && match->node_at_node[node] == i)
			fabric_set_node_record(fabric, node, NODE_DETAILS, details,
					       strlen(details));
	}
	/* Backwards, so that the first of duplicates has the last word. */
	for (size_t i = plan->managers.count; i--;)
		if (match->managers[i].port != NO_PORT)
			fabric_set_port_text(fabric, match->managers[i].port, PORT_MANAGER_DETAILS,
					     plan->managers.items[i].details);
	plan_match_free(match);
	/* Text records move nothing that the lookups hold. */
	fabric->indexed_edits = fabric->edits;
}
