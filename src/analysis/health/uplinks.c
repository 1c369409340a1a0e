/* A cable that died before we looked leaves one sign: a switch with fewer uplinks than its like. */
#include <stdlib.h>

#include "fabscope/analysis/tiers.h"
#include "findings.h"

enum { FEWEST_SWITCHES = 4 };

/* Pulled cables and links to a mute peer count, since they have findings of their own. */
static uint8_t count_uplinks(const struct fabric *fabric, const uint8_t *tiers, node_id id)
{
	uint8_t count = 0;

	FOR_EACH_PORT_OF(fabric_node(fabric, id), port) {
		port_id far = fabric_far_end(fabric, port);
		uint8_t tier = far == NO_PORT ? TIER_NONE : tiers[fabric_port(fabric, far)->node];

		count += fabric_port(fabric, port)->mute_peer ||
			 (tier != TIER_NONE && tier > tiers[id]);
	}
	return count;
}

static void check_tier(struct findings *findings, const uint8_t *tiers, unsigned tier)
{
	const struct fabric *fabric = findings->fabric;
	unsigned switches = 0, usual = 0, with_count[UINT8_MAX + 1] = { 0 };
	struct finding finding = {
		.kind = "few-uplinks",
		.severity = TONE_NOTICE,
		.rank = RANK_RATE,
		.port = NO_PORT,
		.advice = "Unless it was built so, look for a dead cable in its free ports"
	};

	FOR_EACH_NODE(fabric, id) {
		if (tiers[id] != tier || fabric_node(fabric, id)->gone)
			continue;

		uint8_t count = count_uplinks(fabric, tiers, id);

		switches++;
		if (++with_count[count] > with_count[usual])
			usual = count;
	}
	if (switches < FEWEST_SWITCHES || with_count[usual] * 4 < switches * 3)
		return;
	FOR_EACH_NODE(fabric, id) {
		if (tiers[id] != tier || fabric_node(fabric, id)->gone)
			continue;

		unsigned count = count_uplinks(fabric, tiers, id);

		/* With half or fewer, it is most likely another kind of switch. */
		finding.node = id;
		if (count < usual && count * 2 > usual)
			findings_add(findings, finding,
				     "%u uplinks, where most of its tier have %u", count, usual);
	}
}

void check_uplinks(struct findings *findings)
{
	if (findings->query->view->status.phase == PHASE_FIRST_SWEEP)
		return;

	uint8_t *tiers = tiers_of(findings->query);

	for (unsigned tier = TIER_LEAVES; tier < TIER_LIMIT; tier++)
		check_tier(findings, tiers, tier);
	free(tiers);
}
