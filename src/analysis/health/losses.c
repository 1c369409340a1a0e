/* Findings about what can no longer be reached: each names the cause once, not every symptom. */
#include <stdio.h>
#include <string.h>

#include "fabscope/base/clock.h"
#include "findings.h"

/* What the cables of a node that is gone led to. */
struct remains {
	unsigned to_present, lost_hosts;
	int64_t since_ms;
	port_id taken; /* a port that it was plugged into, and that another node now has */
};

static struct remains remains_of(const struct fabric *fabric, const struct node *node)
{
	struct remains remains = { .taken = NO_PORT };

	FOR_EACH_PORT_OF(node, each) {
		port_id far = fabric_far_end(fabric, each),
			last = fabric_port(fabric, each)->last_peer;

		if (far == NO_PORT) {
			if (last != NO_PORT && fabric_port(fabric, last)->peer != NO_PORT)
				remains.taken = last;
			continue;
		}
		const struct node *other = fabric_node_of(fabric, far);

		if (other->gone) {
			remains.lost_hosts +=
				other->type != NODE_SWITCH && !node_is_aggregation(other);
		} else {
			remains.to_present++;
			remains.since_ms =
				MAX(remains.since_ms, fabric_port(fabric, far)->changed_ms);
		}
	}
	return remains;
}

bool loss_explains_cable(const struct fabric *fabric, port_id port)
{
	const struct node *ends[] = { fabric_node_of(fabric, port),
				      fabric_node_of(fabric, fabric_far_end(fabric, port)) };

	/* If a switch hung on one cable, that cable is as likely the cause. */
	for (size_t i = 0; i < COUNT_OF(ends); i++)
		if (ends[i]->gone && ends[i]->type == NODE_SWITCH &&
		    remains_of(fabric, ends[i]).to_present > 1)
			return true;
	return false;
}

static void add_lost_switch(struct findings *findings, node_id id, struct remains remains)
{
	struct finding finding = { .kind = "switch-gone",
				   .severity = TONE_BAD,
				   .rank = RANK_NO_ANSWER,
				   .node = id,
				   .port = NO_PORT,
				   .weight = remains.lost_hosts,
				   .advice = "Check that the switch has power, then its cables" };
	char age[48] = "", hosts[48] = "";

	if (remains.since_ms && findings->query->view->status.live)
		snprintf(age, sizeof(age), " for %s",
			 text_duration(clock_ms() - remains.since_ms).text);
	if (remains.lost_hosts)
		snprintf(hosts, sizeof(hosts), ", with %u host%s", remains.lost_hosts,
			 remains.lost_hosts == 1 ? "" : "s");
	findings_add(findings, finding, "gone%s%s; %u cable%s down", age, hosts, remains.to_present,
		     remains.to_present == 1 ? "" : "s");
}

/* No pulled cable is left to tell of it. */
static void add_displaced(struct findings *findings, node_id id, port_id taken)
{
	const struct fabric *fabric = findings->fabric;
	const struct port *place = fabric_port(fabric, taken);
	struct finding finding = { .kind = "displaced",
				   .severity = TONE_WARNING,
				   .rank = TROUBLE_PULLED,
				   .node = id,
				   .port = NO_PORT,
				   .advice =
					   "Unless it was replaced, a cable is in the wrong port" };
	const char *successor = fabric_node_name(fabric, fabric_port(fabric, place->peer)->node);

	if (!strcmp(successor, fabric_node_name(fabric, id))) {
		finding.severity = TONE_NOTICE;
		successor = "another of that name";
	}
	findings_add(findings, finding, "gone; %s is in its place, %s port %u", successor,
		     fabric_node_name(fabric, place->node), place->number);
}

void check_losses(struct findings *findings)
{
	FOR_EACH_NODE(findings->fabric, id) {
		const struct node *node = fabric_node(findings->fabric, id);

		if (!node->gone)
			continue;

		struct remains remains = remains_of(findings->fabric, node);

		if (remains.to_present && node->type == NODE_SWITCH)
			add_lost_switch(findings, id, remains);
		else if (!remains.to_present && remains.taken != NO_PORT)
			add_displaced(findings, id, remains.taken);
	}
}

bool check_cut_off(struct findings *findings)
{
	const struct source_status *status = &findings->query->view->status;
	struct finding finding = {
		.kind = "cut-off",
		.severity = TONE_BAD,
		.node = NO_NODE,
		.port = NO_PORT,
		.advice = "Check this host's port and cable. The fabric is shown as last seen"
	};

	if (status->phase != PHASE_STALLED)
		return false;
	findings_add(findings, finding, "%s", status->problem);
	return true;
}
