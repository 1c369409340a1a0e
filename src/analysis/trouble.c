#include "fabscope/analysis/trouble.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/clock.h"

enum {
	GROWING_MS = 60 * 1000, /* errors this recent are happening now */
	FLAPPING_DOWNS = 2,
	/* A tick's length depends on the device, so waiting is weighed against the data sent. */
	LEAST_WAIT_TICKS = 10000,
	WORDS_PER_WAIT_TICK = 10,
};

/* clang-format off */
const struct trouble_info trouble_infos[TROUBLE_NONE] = {
	[TROUBLE_GROWING] = { "errors-growing", "GROWING", TONE_BAD,
		"Reseat both ends while you watch it; if the errors go on, replace the cable" },
	[TROUBLE_FLAPPING] = { "flapping", "FLAPPING", TONE_BAD,
		"Unless a node is rebooting, reseat or replace the cable" },
	[TROUBLE_PULLED] = { "link-down", "down", TONE_WARNING,
		"Check the cable, and that the node at the far end has power" },
	[TROUBLE_EARLIER] = { "errors-earlier", "earlier", TONE_WARNING,
		"Watch it under load; moving the baseline forgets these" },
	[TROUBLE_BOUNCED] = { "link-bounced", "bounced", TONE_WARNING,
		"Harmless after a reboot or a reseat; otherwise watch it" },
	[TROUBLE_POOR_QUALITY] = { "poor-quality", "poor", TONE_WARNING,
		"Reseat or replace the cable" },
	[TROUBLE_OVER_THRESHOLD] = { "over-threshold", "over limit", TONE_WARNING,
		"The count may be old: watch it, or use -i, to see whether it still grows" },
	[TROUBLE_SATURATED] = { "saturated", "saturated", TONE_WARNING,
		"New errors cannot be seen until it is cleared: fabscope -o none -a -F POINT" },
	[TROUBLE_UNANSWERED] = { "no-counters", "no reply", TONE_WARNING,
		"Check that the port is active and routed, and that the node's driver runs" },
	[TROUBLE_DROPS] = { "drops", "drops", TONE_NOTICE,
		"The cause is elsewhere: look at routes, partitions, and the cables upstream" },
	[TROUBLE_OLD_ERRORS] = { "old-errors", "old", TONE_QUIET,
		"Within the threshold; nothing to do unless they grow" },
	[TROUBLE_DISCARDS] = { "discards", "discards", TONE_WARNING,
		"Not this cable's fault: look for a stalled host or a slow link further on" },
	[TROUBLE_CONGESTED] = { "congestion", "congested", TONE_NOTICE,
		"Not this cable's fault: look for a slow link or a busy host further on" },
	[TROUBLE_TRAFFIC_SATURATED] = { "traffic-saturated", "saturated", TONE_NOTICE,
		"The agent has only 32-bit counters, so traffic cannot be measured here" },
};
/* clang-format on */

static void consider(struct troubles *troubles, struct trouble found)
{
	struct trouble *worst =
		found.kind >= TROUBLE_DISCARDS ? &troubles->congestion : &troubles->damage;

	if (found.kind != worst->kind	      ? found.kind < worst->kind
	    : found.growing != worst->growing ? found.growing
					      : found.amount > worst->amount)
		*worst = found;
}

static bool is_discard(enum counter counter)
{
	return counter == COUNTER_XMIT_DISCARDS || counter == COUNTER_CONGESTION_DISCARDS;
}

static bool waits_long(uint64_t ticks, uint64_t words)
{
	return ticks >= LEAST_WAIT_TICKS && ticks >= words / WORDS_PER_WAIT_TICK;
}

static enum trouble_kind judge_total(const struct reading *reading, enum counter counter,
				     const struct thresholds *thresholds)
{
	enum counter_class class = counter_infos[counter].class;
	bool saturated = reading->saturated & COUNTER_BIT(counter);
	bool over = thresholds_exceeded(thresholds, thresholds->limits[counter],
					reading->values[counter]);

	if (class == CLASS_CONGESTION) {
		if (is_discard(counter))
			return over || saturated ? TROUBLE_DISCARDS : TROUBLE_NONE;
		over |= counter == COUNTER_XMIT_WAIT &&
			waits_long(reading->values[counter], reading->values[COUNTER_XMIT_DATA]);
		return over ? TROUBLE_CONGESTED : TROUBLE_NONE;
	}
	if (saturated && class != CLASS_CORRECTED)
		return class == CLASS_TRAFFIC ? TROUBLE_TRAFFIC_SATURATED : TROUBLE_SATURATED;
	if (over)
		return TROUBLE_OVER_THRESHOLD;
	/* Every reboot downs a link, so a few downs alone are no sign of damage. */
	return class == CLASS_DAMAGE && counter != COUNTER_LINK_DOWNS ? TROUBLE_OLD_ERRORS
								      : TROUBLE_NONE;
}

static enum trouble_kind judge_growth(const struct trend *trend, enum counter counter, bool lately)
{
	uint64_t gained = trend->gained[counter];

	if (counter == COUNTER_LINK_DOWNS)
		return gained >= FLAPPING_DOWNS ? TROUBLE_FLAPPING : TROUBLE_BOUNCED;
	if (counter_infos[counter].class == CLASS_DAMAGE)
		return lately ? TROUBLE_GROWING : TROUBLE_EARLIER;
	if (counter_infos[counter].class == CLASS_DROP)
		return TROUBLE_DROPS;
	if (is_discard(counter))
		return TROUBLE_DISCARDS;
	if (counter == COUNTER_XMIT_WAIT && waits_long(gained, trend->gained[COUNTER_XMIT_DATA]))
		return TROUBLE_CONGESTED;
	return TROUBLE_NONE;
}

static void judge_end(const struct view *view, const struct thresholds *thresholds, port_id id,
		      struct troubles *troubles)
{
	const struct port *port = fabric_port(view->fabric, id);
	const struct reading *reading = counters_reading(view->counters, id);
	const struct trend *trend = counters_trend(view->counters, id);

	if (!reading)
		return;
	if (reading->unanswered && port->peer != NO_PORT &&
	    !fabric_node(view->fabric, port->node)->silent_since_ms)
		consider(troubles,
			 (struct trouble){ TROUBLE_UNANSWERED, id, COUNTER_COUNT, false, 0 });
	if (reading->has_quality && reading->quality && reading->quality < thresholds->link_quality)
		consider(troubles, (struct trouble){ TROUBLE_POOR_QUALITY, id, COUNTER_COUNT, false,
						     5 - reading->quality });
	for (uint64_t rest = reading->present; rest; rest &= rest - 1) {
		enum counter counter = __builtin_ctzll(rest);
		enum trouble_kind kind = reading->values[counter]
						 ? judge_total(reading, counter, thresholds)
						 : TROUBLE_NONE;

		if (kind != TROUBLE_NONE)
			consider(troubles, (struct trouble){ kind, id, counter, false,
							     reading->values[counter] });
	}
	for (uint64_t rest = trend ? counters_grown(view->counters, id) : 0; rest;
	     rest &= rest - 1) {
		enum counter counter = __builtin_ctzll(rest);
		bool lately =
			port->peer != NO_PORT && reading->at_ms - trend->damaged_ms < GROWING_MS;
		enum trouble_kind kind = judge_growth(trend, counter, lately);

		if (kind != TROUBLE_NONE)
			consider(troubles, (struct trouble){ kind, id, counter, true,
							     trend->gained[counter] });
	}
}

struct troubles cable_troubles(const struct view *view, const struct thresholds *thresholds,
			       port_id id)
{
	const struct port *port = fabric_port(view->fabric, id);
	port_id far = fabric_far_end(view->fabric, id);
	struct troubles troubles = { .damage.kind = TROUBLE_NONE, .congestion.kind = TROUBLE_NONE };

	judge_end(view, thresholds, id, &troubles);
	if (far != NO_PORT)
		judge_end(view, thresholds, far, &troubles);
	if (far != NO_PORT && port->peer == NO_PORT)
		consider(&troubles,
			 (struct trouble){ TROUBLE_PULLED, id, COUNTER_COUNT, false, 0 });
	/* Not every agent counts its downs, so those that discovery saw count too. */
	if (port->drops && port->changed_ms >= view->counters->baseline_ms)
		consider(&troubles,
			 (struct trouble){ port->drops >= FLAPPING_DOWNS ? TROUBLE_FLAPPING
									 : TROUBLE_BOUNCED,
					   id, COUNTER_LINK_DOWNS, true, port->drops });
	return troubles;
}

static void describe_count(const struct view *view, struct trouble trouble, char *buffer,
			   size_t size)
{
	struct counter_rate rate = counters_rate(view->counters, trouble.port, trouble.counter);
	const char *title = counter_infos[trouble.counter].title;
	/* Lower case, unless the title starts with an abbreviation. */
	char initial = islower((uint8_t)title[1]) ? (char)tolower((uint8_t)title[0]) : title[0];
	bool at_maximum = counters_total(view->counters, trouble.port, trouble.counter).status ==
			  COUNTER_SATURATED;
	int length = (int)strlen(title + 1);
	char remark[48] = "";

	length -= trouble.amount == 1 && title[length] == 's';
	if (at_maximum)
		snprintf(remark, sizeof(remark), ", at the maximum");
	else if (trouble.growing && trouble.counter != COUNTER_LINK_DOWNS &&
		 rate.status == COUNTER_KNOWN && rate.per_second > 0)
		snprintf(remark, sizeof(remark), ", %s/s", text_scaled(rate.per_second).text);
	snprintf(buffer, size, "%s%s %c%.*s%s", trouble.growing ? "+" : "",
		 (trouble.amount < 10000000 ? text_count(trouble.amount)
					    : text_scaled((double)trouble.amount))
			 .text,
		 initial, length, title + 1, remark);
}

char *trouble_describe(const struct view *view, struct trouble trouble, char *buffer, size_t size)
{
	const struct port *port = fabric_port(view->fabric, trouble.port);

	if (trouble.counter != COUNTER_COUNT)
		describe_count(view, trouble, buffer, size);
	else if (trouble.kind == TROUBLE_POOR_QUALITY)
		snprintf(buffer, size, "link quality %d of 5", 5 - (int)trouble.amount);
	else if (trouble.kind == TROUBLE_UNANSWERED)
		snprintf(buffer, size, "no reply to counter queries");
	else if (port->changed_ms && view->status.live)
		snprintf(buffer, size, "down for %s, was %s",
			 text_duration(clock_ms() - port->changed_ms).text,
			 rate_text(port->last_rate).text);
	else
		snprintf(buffer, size, "down, was %s", rate_text(port->last_rate).text);
	return buffer;
}
