/* Findings about links that are narrower or slower than they could be. */
#include <stdlib.h>

#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/link_rates.h"
#include "findings.h"

enum { VALUE_LIMIT = 16, FEWEST_LINKS = 4 };

static const char *const kinds[PART_COUNT] = { "narrow", "slow" };

struct judged_link {
	port_id port;
	struct rate rate, enabled, supported, siblings;
};

/* Where most links fall short of what they enable in the same way, that is the fabric's norm. */
struct norm {
	unsigned enabled, active;
};

static struct short_text part_text(enum rate_part part, unsigned value)
{
	return part == PART_WIDTH ? rate_width_text((struct rate){ .width = value })
				  : rate_speed_text((struct rate){ .speed = value });
}

static struct norm find_norm(struct findings *findings, const struct judged_link *links,
			     size_t count, enum rate_part part)
{
	size_t counts[VALUE_LIMIT][VALUE_LIMIT] = { 0 };
	struct norm norm = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct norm pair = { rate_part(links[i].enabled, part) % VALUE_LIMIT,
				     rate_part(links[i].rate, part) % VALUE_LIMIT };

		if (pair.active && pair.active < pair.enabled &&
		    ++counts[pair.enabled][pair.active] * 2 > count)
			norm = pair;
	}
	if (!norm.active || count < FEWEST_LINKS)
		return (struct norm){ 0 };

	struct finding finding = { .kind = kinds[part],
				   .severity = TONE_NOTICE,
				   .rank = RANK_RATE,
				   .node = NO_NODE,
				   .port = NO_PORT,
				   .advice =
					   "Most likely all that these cables or devices can do" };

	findings_add(findings, finding, "%s of %s links run at %s, where both ends enable %s",
		     text_count(counts[norm.enabled][norm.active]).text, text_count(count).text,
		     part_text(part, norm.active).text, part_text(part, norm.enabled).text);
	return norm;
}

static void judge(struct findings *findings, const struct judged_link *link, enum rate_part part,
		  struct norm norm)
{
	unsigned active = rate_part(link->rate, part), enabled = rate_part(link->enabled, part);
	unsigned siblings = rate_part(link->siblings, part),
		 supported = rate_part(link->supported, part);
	unsigned expected = enabled == norm.enabled ? norm.active : enabled;
	struct finding finding = {
		.kind = kinds[part],
		.severity = TONE_WARNING,
		.rank = RANK_RATE,
		.variant = active,
		.port = link->port,
		.advice = "Reseat both ends; if it comes back the same, replace the cable"
	};
	struct short_text rate = rate_text(link->rate);

	if (!active || (part == PART_WIDTH && link_is_split(findings->fabric, link->port)))
		return;
	if (active < expected) {
		finding.weight = expected - active;
		findings_add(findings, finding, "%s, where both ends enable %s", rate.text,
			     part_text(part, expected).text);
	} else if (active < siblings) {
		if (supported == active) {
			finding.severity = TONE_NOTICE;
			finding.advice = "One end can do no better: an older device";
		} else if (enabled == active) {
			finding.advice =
				"One end is set to allow no more: check its port configuration";
		}
		findings_add(findings, finding, "%s, where its neighbours run at %s", rate.text,
			     part_text(part, siblings).text);
	}
}

void check_rates(struct findings *findings)
{
	const struct fabric *fabric = findings->fabric;
	LIST(struct judged_link) links = { 0 };

	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);
		struct rate siblings[2] = { 0 };

		for (size_t i = 0; i < COUNT_OF(siblings) && node->type == NODE_SWITCH; i++)
			siblings[i] = sibling_rate(fabric, id, i);
		FOR_EACH_PORT_OF(node, each) {
			const struct port *near = fabric_port(fabric, each);

			if (near->peer == NO_PORT || !cable_starts_at(fabric, each) ||
			    link_is_to_aggregator(fabric, each))
				continue;

			const struct port *far = fabric_port(fabric, near->peer);

			LIST_ADD(&links, (struct judged_link){
						 each, link_rate(fabric, each),
						 rate_best_common(near->enabled, far->enabled),
						 rate_best_common(near->supported, far->supported),
						 siblings[fabric_node(fabric, far->node)->type ==
							  NODE_SWITCH] });
		}
	}
	for (enum rate_part part = 0; part < PART_COUNT; part++) {
		struct norm norm = find_norm(findings, links.items, links.count, part);

		for (size_t i = 0; i < links.count; i++)
			judge(findings, &links.items[i], part, norm);
	}
	free(links.items);
}
