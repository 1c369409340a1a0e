#include "fabscope/analysis/condition.h"

#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/link_rates.h"
#include "fabscope/analysis/trouble.h"
#include "fabscope/base/random.h"

const struct condition_info condition_infos[CONDITION_COUNT] = {
	[CONDITION_FREE] = { "free", NULL, TONE_QUIET },
	[CONDITION_FINE] = { "ok", NULL, TONE_GOOD },
	[CONDITION_CONGESTED] = { "congested", "c", TONE_NOTICE },
	[CONDITION_INIT] = { "init", "i", TONE_NOTICE },
	[CONDITION_SUSPECT] = { "suspect", "e", TONE_WARNING },
	[CONDITION_DEGRADED] = { "degraded", "!", TONE_WARNING },
	[CONDITION_SILENT] = { "silent", "?", TONE_WARNING },
	[CONDITION_DOWN] = { "down", "x", TONE_BAD },
	[CONDITION_ERRING] = { "erring", "E", TONE_BAD },
};

struct assessor {
	const struct view *view;
	struct thresholds thresholds;
	/* Two a node: sibling_rate() as REMEMBERED | width << 8 | speed, or 0. */
	atomic_uint *usual_rates;
	atomic_uchar *conditions; /* by port; CONDITION_FREE until its far end is assessed */
	/* Where most links fall short of what they enable, that is all that their cables can do. */
	bool short_by_design[PART_COUNT];
};

enum { REMEMBERED = 1 << 16, SAMPLE_PORTS = 512, FEWEST_PORTS = 8 };

static struct rate enabled_rate(const struct fabric *fabric, const struct port *port)
{
	return rate_best_common(port->enabled, fabric_port(fabric, port->peer)->enabled);
}

/* From a sample, since a pane makes an assessor for every frame. */
static void find_design(struct assessor *assessor)
{
	const struct fabric *fabric = assessor->view->fabric;
	unsigned links = 0, short_ones[PART_COUNT] = { 0 };
	uint64_t seed = 1;

	for (uint32_t i = 0; i < MIN(fabric->port_count, SAMPLE_PORTS); i++) {
		const struct port *port =
			fabric_port(fabric, fabric->port_count > SAMPLE_PORTS
						    ? random_below(&seed, fabric->port_count)
						    : i);

		links += port->peer != NO_PORT;
		for (enum rate_part part = 0; part < PART_COUNT && port->peer != NO_PORT; part++)
			short_ones[part] += rate_part(port->rate, part) <
					    rate_part(enabled_rate(fabric, port), part);
	}
	for (enum rate_part part = 0; part < PART_COUNT; part++)
		assessor->short_by_design[part] =
			links >= FEWEST_PORTS && short_ones[part] * 2 > links;
}

struct assessor *assessor_new(const struct query *query)
{
	struct assessor *assessor = xcalloc(1, sizeof(*assessor));

	assessor->view = query->view;
	assessor->thresholds = *query->thresholds;
	assessor->usual_rates = xcalloc(query->view->fabric->node_count, 2 * sizeof(atomic_uint));
	assessor->conditions = xcalloc(query->view->fabric->port_count, sizeof(atomic_uchar));
	find_design(assessor);
	return assessor;
}

void assessor_free(struct assessor *assessor)
{
	free(assessor->usual_rates);
	free(assessor->conditions);
	free(assessor);
}

static struct rate usual_rate(const struct assessor *assessor, port_id near, port_id far)
{
	const struct fabric *fabric = assessor->view->fabric;
	bool near_switch = fabric_node_of(fabric, near)->type == NODE_SWITCH;
	bool both = near_switch && fabric_node_of(fabric, far)->type == NODE_SWITCH;
	bool from_near = both ? fabric_port_precedes(fabric, near, far) : near_switch;
	node_id node = fabric_port(fabric, from_near ? near : far)->node;
	atomic_uint *slot = &assessor->usual_rates[2 * (size_t)node + both];
	unsigned packed = atomic_load_explicit(slot, memory_order_relaxed);

	if (!packed) {
		struct rate rate = sibling_rate(fabric, node, both);

		packed = REMEMBERED | rate.width << 8 | rate.speed;
		atomic_store_explicit(slot, packed, memory_order_relaxed);
	}
	return (struct rate){ .width = packed >> 8 & UINT8_MAX, .speed = packed & UINT8_MAX };
}

/* What the link should run at: as its neighbours do, or as both ends enable. */
static bool falls_short(const struct assessor *assessor, port_id id, struct rate *expected)
{
	const struct fabric *fabric = assessor->view->fabric;
	const struct port *near = fabric_port(fabric, id), *far = fabric_port(fabric, near->peer);
	struct rate rate = link_rate(fabric, id);
	struct rate best = rate_best_common(near->supported, far->supported);

	if (!rate.width || rate.speed == SPEED_UNNAMED || rate_equal(rate, best))
		return false;

	struct rate usual = usual_rate(assessor, id, near->peer);
	struct rate enabled = enabled_rate(fabric, near);

	if (!assessor->short_by_design[PART_WIDTH])
		usual.width = MAX(usual.width, enabled.width);
	if (!assessor->short_by_design[PART_SPEED])
		usual.speed = MAX(usual.speed, enabled.speed);
	*expected = rate;
	if (rate.width != best.width && !link_is_split(fabric, id))
		expected->width = MAX(rate.width, usual.width);
	if (rate.speed != best.speed)
		expected->speed = MAX(rate.speed, usual.speed);
	return !rate_equal(*expected, rate) && !link_is_to_aggregator(fabric, id);
}

struct assessment {
	enum condition condition;
	struct trouble trouble; /* TROUBLE_NONE unless it is the cause */
	struct rate expected;
};

static struct assessment assess(const struct assessor *assessor, port_id id)
{
	const struct fabric *fabric = assessor->view->fabric;
	const struct port *port = fabric_port(fabric, id);
	struct assessment found = { .trouble.kind = TROUBLE_NONE };

	if (port->mute_peer || fabric_far_end(fabric, id) == NO_PORT) {
		found.condition = port->mute_peer ? CONDITION_SILENT : CONDITION_FREE;
		return found;
	}
	if (port->peer == NO_PORT)
		return (struct assessment){
			CONDITION_DOWN,
			.trouble = { .kind = TROUBLE_PULLED, .port = id, .counter = COUNTER_COUNT }
		};

	const struct port *far = fabric_port(fabric, port->peer);
	struct troubles troubles = cable_troubles(assessor->view, &assessor->thresholds, id);
	enum trouble_kind damage = troubles.damage.kind;

	if (damage <= TROUBLE_FLAPPING)
		return (struct assessment){ CONDITION_ERRING, .trouble = troubles.damage };
	if (damage == TROUBLE_UNANSWERED && !port_awaits_manager(port) && !port_awaits_manager(far))
		return (struct assessment){ CONDITION_SILENT, .trouble = troubles.damage };
	if (fabric_node(fabric, port->node)->silent_since_ms ||
	    fabric_node(fabric, far->node)->silent_since_ms)
		found.condition = CONDITION_SILENT;
	else if (falls_short(assessor, id, &found.expected))
		found.condition = CONDITION_DEGRADED;
	else if (damage <= TROUBLE_SATURATED)
		return (struct assessment){ CONDITION_SUSPECT, .trouble = troubles.damage };
	else if (port_awaits_manager(port) || port_awaits_manager(far))
		found.condition = CONDITION_INIT;
	else if (troubles.congestion.kind <= TROUBLE_CONGESTED && troubles.congestion.growing)
		return (struct assessment){ CONDITION_CONGESTED, .trouble = troubles.congestion };
	else
		found.condition = CONDITION_FINE;
	return found;
}

enum condition assess_cable(const struct assessor *assessor, port_id port)
{
	enum condition condition =
		atomic_load_explicit(&assessor->conditions[port], memory_order_relaxed);
	port_id peer = fabric_port(assessor->view->fabric, port)->peer;

	if (condition)
		return condition;
	condition = assess(assessor, port).condition;
	if (peer != NO_PORT)
		atomic_store_explicit(&assessor->conditions[peer], condition, memory_order_relaxed);
	return condition;
}

enum condition node_own_condition(const struct node *node)
{
	if (node->gone)
		return CONDITION_DOWN;
	return node->silent_since_ms ? CONDITION_SILENT : CONDITION_FREE;
}

enum condition assess_node(const struct assessor *assessor, node_id id)
{
	const struct node *node = fabric_node(assessor->view->fabric, id);
	enum condition worst = node_own_condition(node);

	if (worst)
		return worst;
	FOR_EACH_PORT_OF(node, port) {
		enum condition condition = assess_cable(assessor, port);

		worst = MAX(worst, condition);
	}
	return worst;
}

char *assess_explain(const struct assessor *assessor, port_id port, char *buffer, size_t size,
		     const char **advice)
{
	struct assessment found = assess(assessor, port);

	*advice = "";
	*buffer = '\0';
	if (found.trouble.kind != TROUBLE_NONE) {
		trouble_describe(assessor->view, found.trouble, buffer, size);
		*advice = trouble_infos[found.trouble.kind].advice;
	} else if (found.condition == CONDITION_DEGRADED) {
		snprintf(buffer, size, "%s, where %s is expected",
			 rate_text(link_rate(assessor->view->fabric, port)).text,
			 rate_text(found.expected).text);
	} else if (found.condition == CONDITION_SILENT) {
		text_copy(buffer, size, "the link is up, but nothing answers beyond it");
	} else if (found.condition == CONDITION_INIT) {
		text_copy(buffer, size, "no subnet manager has made it active");
	}
	return buffer;
}
