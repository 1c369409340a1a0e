/* Findings about one cable's counters and state. */
#include <stdlib.h>

#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/link_rates.h"
#include "fabscope/base/clock.h"
#include "fabscope/model/opa.h"
#include "findings.h"

enum { ACTIVATION_MS = 10 * 1000 }; /* how long a subnet manager may take over a new link */

static void add_trouble(struct findings *findings, struct trouble trouble)
{
	char detail[128];

	if (trouble.kind == TROUBLE_NONE || trouble.kind == TROUBLE_OLD_ERRORS)
		return;

	const struct trouble_info *info = &trouble_infos[trouble.kind];
	struct finding finding = { .kind = info->name,
				   .advice = info->advice,
				   .severity = info->tone,
				   .rank = trouble.kind,
				   .variant = trouble.counter,
				   .port = trouble.port,
				   .weight = trouble.amount >> 1 | (uint64_t)trouble.growing
									   << 63 };

	findings_add(findings, finding, "%s",
		     trouble_describe(findings->query->view, trouble, detail, sizeof(detail)));
}

static void check_state(struct findings *findings, port_id id)
{
	const struct port *port = fabric_port(findings->fabric, id);
	struct finding finding = {
		.kind = "not-active",
		.severity = TONE_WARNING,
		.rank = RANK_NOT_ACTIVE,
		.port = id,
		.advice =
			"The subnet manager has not activated it: see that one runs, and read its log"
	};

	if (!port_awaits_manager(port))
		return;

	const char *why = opa_inactive_reason(findings->fabric, id);

	if (why || (why = opa_inactive_reason(findings->fabric, port->peer))) {
		finding.advice = "Read the fabric manager's log, and -o quarantinednodes";
		findings_add(findings, finding, "held back by the fabric manager: %s", why);
	} else if (clock_ms() - port->changed_ms > ACTIVATION_MS) {
		findings_add(findings, finding, "up, but in the %s state",
			     port_state_name(port->state));
	}
}

static bool went_down(enum trouble_kind kind)
{
	return kind == TROUBLE_FLAPPING || kind == TROUBLE_PULLED || kind == TROUBLE_BOUNCED;
}

static bool is_told_otherwise(const struct fabric *fabric, port_id id, enum trouble_kind kind)
{
	return kind == TROUBLE_PULLED
		       ? loss_explains_cable(fabric, id)
		       : kind == TROUBLE_UNANSWERED && port_awaits_manager(fabric_port(fabric, id));
}

/* Whether half of a switch's cables bounced, as when it restarts. */
static bool has_restarted(const struct fabric *fabric, node_id id, unsigned bounced)
{
	unsigned cables = 0;

	if (bounced < FEWEST_TO_FOLD || fabric_node(fabric, id)->type != NODE_SWITCH)
		return false;
	FOR_EACH_PORT_OF(fabric_node(fabric, id), port)
		cables += fabric_port(fabric, port)->peer != NO_PORT;
	return bounced * 2 >= cables;
}

static void add_bounces(struct findings *findings, const struct trouble *bounces, size_t count)
{
	const struct fabric *fabric = findings->fabric;
	uint16_t *counts = xcalloc(fabric->node_count, sizeof(*counts));
	struct finding finding = { .kind = "switch-bounced",
				   .severity = TONE_WARNING,
				   .rank = TROUBLE_BOUNCED,
				   .port = NO_PORT,
				   .advice =
					   "Unless it was restarted on purpose, check its power" };

	for (size_t i = 0; i < count; i++) {
		const struct port *port = fabric_port(fabric, bounces[i].port);

		counts[port->node]++;
		counts[fabric_port(fabric, port->peer)->node]++;
	}
	FOR_EACH_NODE(fabric, id) {
		finding.node = id;
		if (has_restarted(fabric, id, counts[id]))
			findings_add(findings, finding, "%u of its links went down and came back",
				     counts[id]);
		else
			counts[id] = 0;
	}
	for (size_t i = 0; i < count; i++) {
		const struct port *port = fabric_port(fabric, bounces[i].port);

		if (!counts[port->node] && !counts[fabric_port(fabric, port->peer)->node])
			add_trouble(findings, bounces[i]);
	}
	free(counts);
}

void check_cables(struct findings *findings)
{
	const struct query *query = findings->query;
	const struct fabric *fabric = findings->fabric;
	LIST(struct trouble) bounces = { 0 };

	FOR_EACH_PORT(fabric, id) {
		const struct port *port = fabric_port(fabric, id);

		if (!cable_starts_at(fabric, id) &&
		    !(port->mute_peer && port->last_peer == NO_PORT))
			continue;
		if (port->peer != NO_PORT && link_is_to_aggregator(fabric, id))
			continue;

		struct troubles troubles = cable_troubles(query->view, query->thresholds, id);
		enum trouble_kind damage = troubles.damage.kind;

		if (damage == TROUBLE_BOUNCED && port->peer != NO_PORT)
			LIST_ADD(&bounces, troubles.damage);
		else if (!is_told_otherwise(fabric, id, damage))
			add_trouble(findings, troubles.damage);
		/* A link that is down discards what is sent to it. */
		if (troubles.congestion.kind != TROUBLE_DISCARDS || !went_down(damage))
			add_trouble(findings, troubles.congestion);
		check_state(findings, id);
	}
	add_bounces(findings, bounces.items, bounces.count);
	free(bounces.items);
}
