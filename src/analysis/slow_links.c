#include "fabscope/analysis/slow_links.h"

#include <stdlib.h>

#include "fabscope/analysis/link_rates.h"
#include "fabscope/model/opa.h"

static uint16_t set_of(unsigned member)
{
	return member && member < 16 ? (uint16_t)(1U << member) : 0;
}

static uint16_t best_of(uint16_t set)
{
	return set ? (uint16_t)(1U << (31 - __builtin_clz(set))) : 0;
}

static uint16_t opa_widths(const void *info, unsigned place)
{
	return (uint16_t)((bits_get(info, place) & 0xf) << 1);
}

struct port_rates port_rates(const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);
	const void *info = fabric_port_record(fabric, id, PORT_INFO).data;
	const struct rate_set stages[STAGE_COUNT] = {
		{ set_of(port->rate.width), set_of(port->rate.speed) },
		port->enabled,
		port->supported,
	};
	static const unsigned lane_places[STAGE_COUNT][2] = {
		{ OPA_PORT_DOWNGRADE_TX_ACTIVE, OPA_PORT_DOWNGRADE_RX_ACTIVE },
		{ OPA_PORT_DOWNGRADE_ENABLED, OPA_PORT_DOWNGRADE_ENABLED },
		{ OPA_PORT_DOWNGRADE_SUPPORTED, OPA_PORT_DOWNGRADE_SUPPORTED },
	};
	struct port_rates rates;

	for (enum rate_stage stage = 0; stage < STAGE_COUNT; stage++) {
		uint16_t *sets = rates.sets[stage];

		sets[ASPECT_WIDTH] = stages[stage].widths;
		sets[ASPECT_SPEED] = stages[stage].speeds;
		for (unsigned way = 0; way < 2; way++)
			sets[ASPECT_LANES_OUT + way] =
				fabric->dialect == DIALECT_OPA && info
					? opa_widths(info, lane_places[stage][way])
					: stages[stage].widths;
	}
	return rates;
}

/* What a link's two ends have of one aspect. */
struct aspect_sets {
	uint16_t ends[STAGE_COUNT][2];
};

/*
 * opareport objects to any difference. InfiniBand fabrics mix generations, whose ports rightly
 * enable more than their neighbours support, so there only falling short counts.
 */
static bool falls_short(enum dialect dialect, const struct aspect_sets *sets,
			enum shortfall shortfall)
{
	const uint16_t *own = sets->ends[shortfall], *allowed;

	if (shortfall == MISMATCHED)
		return best_of(own[0]) != best_of(own[1]);
	allowed = sets->ends[shortfall + 1];

	uint16_t expected = best_of(allowed[0] & allowed[1]);

	if (dialect == DIALECT_OPA)
		return best_of(own[0]) != expected || best_of(own[1]) != expected;
	return own[0] & own[1] && best_of(own[0] & own[1]) < expected;
}

struct judge {
	const struct fabric *fabric;
	struct rate (*siblings)[2]; /* by node, once asked: to other nodes, and to switches */
	struct bitset asked;
};

static struct rate usual_rate(struct judge *judge, port_id port)
{
	const struct fabric *fabric = judge->fabric;
	port_id peer = fabric_port(fabric, port)->peer;
	node_id node = fabric_port(fabric, port)->node;

	if (fabric_node(fabric, node)->type != NODE_SWITCH)
		return (struct rate){ 0 };
	if (!bitset_has(&judge->asked, node))
		for (unsigned to_switches = 0; to_switches < 2; to_switches++)
			judge->siblings[node][to_switches] =
				sibling_rate(fabric, node, to_switches);
	bitset_add(&judge->asked, node);
	return judge->siblings[node][fabric_node_of(fabric, peer)->type == NODE_SWITCH];
}

static bool says_what_it_enables(const struct fabric *fabric, port_id port)
{
	return fabric->dialect == DIALECT_OPA || fabric_port(fabric, port)->enabled.widths;
}

static void expect_usual_rate(struct judge *judge, const port_id ends[2],
			      struct port_rates rates[2])
{
	struct rate near = usual_rate(judge, ends[0]), far = usual_rate(judge, ends[1]);

	for (unsigned end = 0; end < 2; end++) {
		uint16_t *enabled = rates[end].sets[STAGE_ENABLED];

		enabled[ASPECT_WIDTH] = set_of(MAX(near.width, far.width));
		enabled[ASPECT_SPEED] = set_of(MAX(near.speed, far.speed));
	}
}

/* A bit for each shortfall of the link, or -1 if too little is known to look for `wanted`. */
static int shortfalls_of(struct judge *judge, port_id lead, enum shortfall wanted)
{
	const struct fabric *fabric = judge->fabric;
	port_id ends[] = { lead, fabric_port(fabric, lead)->peer };
	struct port_rates rates[] = { port_rates(fabric, ends[0]), port_rates(fabric, ends[1]) };
	int found = 0;

	if (!says_what_it_enables(fabric, ends[0]) || !says_what_it_enables(fabric, ends[1])) {
		if (wanted != RUNS_SLOW || !fabric_port(fabric, lead)->rate.width)
			return -1;
		expect_usual_rate(judge, ends, rates);
	}
	for (enum rate_aspect aspect = 0;
	     aspect < ASPECT_COUNT && !link_is_to_aggregator(fabric, lead); aspect++) {
		struct aspect_sets sets;

		if (aspect != ASPECT_SPEED && link_is_split(fabric, lead))
			continue;
		for (enum rate_stage stage = 0; stage < STAGE_COUNT; stage++)
			for (unsigned end = 0; end < 2; end++)
				sets.ends[stage][end] = rates[end].sets[stage][aspect];
		for (enum shortfall each = RUNS_SLOW; each <= wanted; each++)
			found |= falls_short(fabric->dialect, &sets, each) << each;
	}
	return found;
}

struct slow_links slow_links_find(const struct query *query, enum shortfall first,
				  enum shortfall wanted)
{
	const struct fabric *fabric = query->view->fabric;
	struct slow_links slow = { .links = links_in_scope(fabric, LINKS_ALL, query->focus) };
	struct judge judge = { fabric, xcalloc(fabric->node_count, sizeof(*judge.siblings)),
			       bitset_new(fabric->node_count) };
	size_t kept = 0;

	for (size_t i = 0; i < slow.links.ports.count; i++) {
		port_id lead = slow.links.ports.items[i];
		int found = shortfalls_of(&judge, lead, wanted);

		slow.checked += found >= 0;
		if (found >= 0 && found >> first << first == 1 << wanted)
			slow.links.ports.items[kept++] = lead;
	}
	slow.links.ports.count = kept;
	free(judge.siblings);
	free(judge.asked.words);
	return slow;
}
