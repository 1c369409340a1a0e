/* Findings about one cable's counters and state. */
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

	if (port->state != STATE_INIT && port->state != STATE_ARMED)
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

void check_cables(struct findings *findings)
{
	const struct query *query = findings->query;
	const struct fabric *fabric = findings->fabric;

	FOR_EACH_PORT(fabric, id) {
		const struct port *port = fabric_port(fabric, id);

		if (!cable_starts_at(fabric, id) &&
		    !(port->mute_peer && port->last_peer == NO_PORT))
			continue;
		if (port->peer != NO_PORT && link_is_to_aggregator(fabric, id))
			continue;

		struct troubles troubles = cable_troubles(query->view, query->thresholds, id);

		add_trouble(findings, troubles.damage);
		add_trouble(findings, troubles.congestion);
		check_state(findings, id);
	}
}
