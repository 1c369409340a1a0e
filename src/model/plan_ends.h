/* The last step of plan_resolve(): which of the plan's links the fabric meets. */
#pragma once

#include "fabscope/model/plan.h"

/* Fills match->judged and match->met_at_port from match->links. */
void plan_judge_ends(const struct plan *plan, const struct fabric *fabric,
		     struct plan_match *match);
/* The node's port that opareport takes `wanted` to mean, or NO_PORT. */
port_id plan_lenient_port(const struct fabric *fabric, node_id id, const struct plan_port *wanted);
