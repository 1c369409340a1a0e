/* What to do about each finding, in the words of somebody who stands at the rack. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cabling.h"
#include "fabscope/model/nominal_rate.h"

struct sentence {
	const struct cabling *cabling;
	char *text;
};

__attribute__((format(printf, 2, 3))) static void say(struct sentence *sentence, const char *format,
						      ...)
{
	size_t length = strlen(sentence->text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(sentence->text + length, CELL_SIZE - length, format, arguments);
	va_end(arguments);
}

static void say_node(struct sentence *sentence, uint32_t link, int end)
{
	const struct cabling *cabling = sentence->cabling;
	const struct plan_port *planned = &cabling->plan->links.items[link].ends[end];
	node_id node = cabling->cables[link].ends[end].node;
	bool whole = cabling->cables[link].ends[end].port != NO_PORT || !planned->name;

	if (node != NO_NODE && (whole || fabric_node(cabling->fabric, node)->type == NODE_SWITCH))
		say(sentence, "%s", fabric_node_name(cabling->fabric, node));
	else if (planned->name)
		say(sentence, "%s%s%s", planned->name, planned->adapter ? " " : "",
		    planned->adapter ? planned->adapter : "");
	else
		say(sentence, "0x%016" PRIx64,
		    planned->node_guid ? planned->node_guid : planned->port_guid);
}

static void say_planned_port(struct sentence *sentence, const struct plan_port *planned)
{
	if (planned->has_number)
		say(sentence, " port %u", planned->number);
	else if (planned->cage_label)
		say(sentence, " port %s", planned->cage_label);
}

static void say_planned(struct sentence *sentence, uint32_t link, int end)
{
	const struct cabling *cabling = sentence->cabling;
	port_id port = cabling->cables[link].ends[end].port;

	say_node(sentence, link, end);
	if (port != NO_PORT)
		say(sentence, " %s", port_text(cabling->fabric, port).text);
	else
		say_planned_port(sentence, &cabling->plan->links.items[link].ends[end]);
}

/* Without a label, a cable is known by the end that stays. */
static void say_cable(struct sentence *sentence, uint32_t link)
{
	const struct cabling *cabling = sentence->cabling;
	const struct wanted_cable *cable = &cabling->cables[link];
	const char *label = cabling->plan->links.items[link].cable_label;
	int end = cable->fate == FATE_MOVED ? moved_end(cable) : -1;

	if (label) {
		say(sentence, "%s", label);
	} else if (end < 0) {
		say(sentence, "the cable");
	} else {
		const struct node *node = fabric_node_of(cabling->fabric, cable->found[!end]);

		say(sentence, "the cable of %s",
		    node->port_count == 1
			    ? fabric_node_name(cabling->fabric, cable->ends[!end].node)
			    : place_text(cabling->fabric, cable->found[!end]).text);
	}
}

static bool on_one_node(const struct fabric *fabric, port_id a, port_id b)
{
	return b != NO_PORT && fabric_port(fabric, a)->node == fabric_port(fabric, b)->node;
}

static void say_move(struct sentence *sentence, uint32_t link, int end)
{
	const struct cabling *cabling = sentence->cabling;
	const struct fabric *fabric = cabling->fabric;
	port_id from = cabling->cables[link].found[end], to = cabling->cables[link].ends[end].port;

	say(sentence, " from %s to ", place_text(fabric, from).text);
	if (on_one_node(fabric, from, to))
		say(sentence, "%s", port_text(fabric, to).text);
	else
		say_planned(sentence, link, end);
	if (to != NO_PORT && fabric_port(fabric, to)->peer != NO_PORT)
		say(sentence, " (free it first)");
}

static void advise_wrong_port(struct sentence *sentence, uint32_t link)
{
	int end = moved_end(&sentence->cabling->cables[link]);

	say(sentence, "move ");
	say_cable(sentence, link);
	say_move(sentence, link, MAX(end, 0));
	if (end < 0) {
		say(sentence, ", and");
		say_move(sentence, link, 1);
	}
}

static void advise_swapped(struct sentence *sentence, uint32_t link, uint32_t other)
{
	const struct cabling *cabling = sentence->cabling;
	const struct fabric *fabric = cabling->fabric;
	const struct wanted_cable *cable = &cabling->cables[link];
	port_id here = cable->found[moved_end(cable)], there = cable->ends[moved_end(cable)].port;
	const char *label = cabling->plan->links.items[link].cable_label;
	const char *other_label = cabling->plan->links.items[other].cable_label;
	struct place_text second = on_one_node(fabric, here, there) ? port_text(fabric, there)
								    : place_text(fabric, there);

	if (label && other_label)
		say(sentence, "swap %s in %s with %s in %s", label, place_text(fabric, here).text,
		    other_label, second.text);
	else
		say(sentence, "swap the cables in %s and %s", place_text(fabric, here).text,
		    second.text);
}

static void advise_wrong_node(struct sentence *sentence, uint32_t link)
{
	const struct cabling *cabling = sentence->cabling;
	const struct wanted_cable *cable = &cabling->cables[link];
	int end = moved_end(cable);
	uint64_t guid = cabling->plan->links.items[link].ends[end].node_guid;

	say_cable(sentence, link);
	say(sentence, " leads to %s, not to ", place_text(cabling->fabric, cable->found[end]).text);
	say_planned(sentence, link, end);
	if (guid)
		say(sentence, ": 0x%016" PRIx64 " is not in the fabric; was it replaced?", guid);
	else
		say(sentence, ": no node has that name; was it renamed?");
}

static void advise_missing(struct sentence *sentence, uint32_t link)
{
	const struct plan_place *ends = sentence->cabling->cables[link].ends;
	const struct plan_link *planned = &sentence->cabling->plan->links.items[link];

	say(sentence, "connect ");
	say_planned(sentence, link, 0);
	if (planned->end_count > 1) {
		say(sentence, " to ");
		say_planned(sentence, link, 1);
	}
	if (planned->cable_label)
		say(sentence, " with %s", planned->cable_label);
	if (planned->end_count < 2 || (ends[0].node != NO_NODE && ends[1].node != NO_NODE))
		return;
	if (ends[0].node == ends[1].node) {
		say(sentence, "; neither is in the fabric");
	} else {
		say(sentence, ", or power on ");
		say_node(sentence, link, ends[1].node == NO_NODE);
	}
}

static void advise_wrong_rate(struct sentence *sentence, const struct cabling_finding *finding)
{
	const struct fabric *fabric = sentence->cabling->fabric;
	const struct plan_link *link = &sentence->cabling->plan->links.items[finding->link];
	struct rate rate = port_true_rate(fabric_port(fabric, finding->port));

	say(sentence, "reseat or replace ");
	say_cable(sentence, finding->link);
	say(sentence, " in %s: it runs at %s", place_text(fabric, finding->port).text,
	    rate_text(rate).text);
	if (link->rate_mbps || link->rate_code)
		say(sentence, " (%s), not %s", nominal_rate_text(nominal_rate(rate)).text,
		    nominal_rate_text(plan_link_rate(link, fabric->dialect)).text);
	else
		say(sentence, ", not %s%s%s", rate_width_text(link->rate).text,
		    link->rate.width && link->rate.speed ? " " : "", speed_name(link->rate.speed));
}

static void advise_bad_plan(struct sentence *sentence, const struct cabling_finding *finding)
{
	const struct cabling *cabling = sentence->cabling;
	const struct plan_link *links = cabling->plan->links.items;
	const struct plan_place *ends = cabling->cables[finding->link].ends;
	int end = ends[1].node != NO_NODE && ends[1].port == NO_PORT &&
		  fabric_node(cabling->fabric, ends[1].node)->type == NODE_SWITCH;

	say(sentence, "mend line %u of the plan: ", links[finding->link].line);
	if (finding->other != INDEX_NONE) {
		say(sentence, "line %u also uses %s", links[finding->other].line,
		    place_text(cabling->fabric, finding->port).text);
		return;
	}
	say_node(sentence, finding->link, end);
	say(sentence, " has no");
	say_planned_port(sentence, &links[finding->link].ends[end]);
}

static void advise_unknown(struct sentence *sentence, const struct cabling_finding *finding)
{
	say_cable(sentence, finding->link);
	say(sentence, " cannot be checked: ");
	if (finding->port == NO_PORT && fabric_is_excerpt(sentence->cabling->fabric))
		say(sentence, "the file does not list that part of the fabric");
	else if (finding->port == NO_PORT)
		say(sentence, "it may be in the part of the fabric that does not answer");
	else
		say(sentence, "nothing answers beyond %s",
		    place_text(sentence->cabling->fabric, finding->port).text);
}

const char *cabling_advice(const struct cabling *cabling, const struct cabling_finding *finding,
			   char buffer[CELL_SIZE])
{
	const struct fabric *fabric = cabling->fabric;
	struct sentence sentence = { cabling, buffer };

	buffer[0] = '\0';
	switch (finding->kind) {
	case CABLING_SWAPPED:
		advise_swapped(&sentence, finding->link, finding->other);
		break;
	case CABLING_WRONG_PORT:
		advise_wrong_port(&sentence, finding->link);
		break;
	case CABLING_WRONG_NODE:
		advise_wrong_node(&sentence, finding->link);
		break;
	case CABLING_MISSING:
		advise_missing(&sentence, finding->link);
		break;
	case CABLING_UNEXPECTED:
		say(&sentence, "unplug %s from %s, or add it to the plan",
		    place_text(fabric, fabric_port(fabric, finding->port)->peer).text,
		    place_text(fabric, finding->port).text);
		break;
	case CABLING_WRONG_RATE:
		advise_wrong_rate(&sentence, finding);
		break;
	case CABLING_BAD_PLAN:
		advise_bad_plan(&sentence, finding);
		break;
	default:
		advise_unknown(&sentence, finding);
	}
	return buffer;
}
