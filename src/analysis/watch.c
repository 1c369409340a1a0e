#include "fabscope/analysis/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/cable_counters.h"
#include "fabscope/analysis/link_rates.h"
#include "logs/places.h"

enum { ERRING_MS = 10 * 1000, TIMELINE_LIMIT = 500 };
/* The timeline shows no dates. */
enum { LOG_MEMORY_MS = 12 * 3600 * 1000 };

static const struct {
	const char *word;
	enum tone tone;
} verdicts[VERDICT_COUNT] = {
	[VERDICT_DOWN] = { "DOWN", TONE_BAD },	     [VERDICT_ERRORS] = { "ERRORS", TONE_BAD },
	[VERDICT_MOVED] = { "MOVED", TONE_WARNING }, [VERDICT_NARROW] = { "NARROW", TONE_WARNING },
	[VERDICT_SLOW] = { "SLOW", TONE_WARNING },   [VERDICT_MUTE] = { "MUTE", TONE_WARNING },
	[VERDICT_INIT] = { "INIT", TONE_NOTICE },    [VERDICT_BLIND] = { "BLIND", TONE_WARNING },
	[VERDICT_WAIT] = { "WAIT", TONE_NOTICE },    [VERDICT_CLEAN] = { "CLEAN", TONE_GOOD },
};

const char *verdict_word(enum verdict verdict)
{
	return verdicts[verdict].word;
}

enum tone verdict_tone(enum verdict verdict)
{
	return verdicts[verdict].tone;
}

/* Downs are told by the link's state, and would make every reseat look like a failure. */
static uint64_t error_mask(void)
{
	return counter_class_mask(CLASS_DAMAGE) & ~COUNTER_BIT(COUNTER_LINK_DOWNS);
}

static void add_moment(struct watch *watch, int64_t at_ms, enum tone tone, const char *text)
{
	struct moment moment = { .at_ms = at_ms, .tone = tone };

	if (watch->timeline.count == TIMELINE_LIMIT)
		memmove(watch->timeline.items, watch->timeline.items + 1,
			--watch->timeline.count * sizeof(moment));
	text_copy(moment.text, sizeof(moment.text), text);

	size_t at = watch->timeline.count;

	LIST_ADD(&watch->timeline, moment);
	for (; at > 0 && watch->timeline.items[at - 1].at_ms / 1000 > at_ms / 1000; at--)
		watch->timeline.items[at] = watch->timeline.items[at - 1];
	watch->timeline.items[at] = moment;
}

static void expect(struct watch *watch, struct rate rate)
{
	watch->expected.width = MAX(watch->expected.width, rate.width);
	if (rate.speed != SPEED_UNNAMED)
		watch->expected.speed = MAX(watch->expected.speed, rate.speed);
}

static bool concerns(const struct watch *watch, port_id port)
{
	return port != NO_PORT && (port == watch->home[0] || port == watch->home[1] ||
				   port == watch->ends[0] || port == watch->ends[1]);
}

enum tone journal_entry_tone(const struct journal_entry *entry)
{
	if (entry->kind == JOURNAL_LINK_DOWN)
		return TONE_BAD;
	if (entry->kind == JOURNAL_NODE_GONE || entry->kind == JOURNAL_NODE_SILENT)
		return TONE_WARNING;
	if (entry->kind != JOURNAL_LINK_UP && entry->kind != JOURNAL_LINK_RATE)
		return TONE_PLAIN;

	bool moved = entry->old_peer != NO_PORT && entry->old_peer != entry->peer;

	return moved || entry->rate.width < entry->old_rate.width ||
			       entry->rate.speed < entry->old_rate.speed
		       ? TONE_WARNING
		       : TONE_GOOD;
}

static void read_journal(struct watch *watch, const struct view *view)
{
	const struct journal *journal = view->journal;
	char text[sizeof(watch->timeline.items->text)];

	for (uint64_t at = MAX(watch->journal_next, journal->first); at < journal->end; at++) {
		const struct journal_entry *entry = journal_entry(journal, at);

		if (!concerns(watch, entry->port) && !concerns(watch, entry->peer))
			continue;
		add_moment(watch, entry->at_ms, journal_entry_tone(entry),
			   journal_describe(view->fabric, entry, text, sizeof(text)));
		/* What these ports did with other cables says nothing of this one. */
		if (concerns(watch, entry->port) && concerns(watch, entry->peer) &&
		    (entry->old_peer == NO_PORT || concerns(watch, entry->old_peer)))
			expect(watch, entry->old_rate);
	}
	watch->journal_next = journal->end;
}

static void read_logs(struct watch *watch, const struct view *view, int64_t now_ms)
{
	const struct logbook *book = view->logs;
	struct places places = { .view = view };
	uint64_t first = book->occurrences - MIN(book->occurrences, LOG_RECENT_LIMIT);
	char text[sizeof(watch->timeline.items->text)];

	for (uint64_t at = MAX(watch->log_next, first); at < book->occurrences; at++) {
		const struct log_occurrence *occurrence = logbook_occurrence(book, at);
		const struct log_event *event = logbook_event(book, occurrence->event);
		enum tone tone = log_kind_tone(event->kind);

		if (tone < TONE_NOTICE || now_ms - occurrence->at_ms > LOG_MEMORY_MS)
			continue;

		struct place place = places_find(&places, &event->subject);

		if (!concerns(watch, place.port) && !concerns(watch, place.peer))
			continue;
		snprintf(text, sizeof(text), "log: %s", logbook_text(book, event->text));
		add_moment(watch, occurrence->at_ms, tone, text);
	}
	watch->log_next = book->occurrences;
	places_free(&places);
}

/* Follows whichever end is still plugged in. */
static void find_ends(struct watch *watch, const struct fabric *fabric)
{
	if (watch->home[1] == NO_PORT)
		watch->home[1] = fabric_far_end(fabric, watch->home[0]);
	for (size_t end = 0; end < 2; end++) {
		port_id peer = watch->home[end] == NO_PORT
				       ? NO_PORT
				       : fabric_port(fabric, watch->home[end])->peer;

		if (peer != NO_PORT) {
			watch->ends[end] = watch->home[end];
			watch->ends[!end] = peer;
			return;
		}
	}
	if (watch->ends[1] == NO_PORT)
		watch->ends[1] = watch->home[1];
}

static int64_t last_error_ms(const struct view *view, port_id port)
{
	size_t count = 0;
	const struct counter_step *steps =
		port == NO_PORT ? NULL : counters_history(view->counters, port, &count);

	while (count-- > 0)
		if (error_mask() & COUNTER_BIT(steps[count].counter))
			return steps[count].second * INT64_C(1000);
	return 0;
}

static void note_counters(struct watch *watch, const struct view *view, int64_t now_ms)
{
	const struct trend *trend = counters_trend(view->counters, watch->ends[0]);
	int64_t errors_ms =
		MAX(last_error_ms(view, watch->ends[0]), last_error_ms(view, watch->ends[1]));
	int64_t changed_ms = fabric_port(view->fabric, watch->ends[0])->changed_ms;
	bool gained = cable_gained(view, watch->ends[0], error_mask()).amount > 0;
	bool erring = gained && now_ms - errors_ms < ERRING_MS;

	if (erring && !watch->erring)
		add_moment(watch, errors_ms, TONE_BAD, "errors");
	if (watch->baseline_ms && watch->baseline_ms != view->counters->baseline_ms)
		add_moment(watch, view->counters->baseline_ms, TONE_QUIET, "baseline set");
	else if (!erring && watch->erring)
		add_moment(watch, errors_ms, TONE_PLAIN, "last error");
	watch->erring = erring;
	watch->baseline_ms = view->counters->baseline_ms;
	watch->last_error_ms = errors_ms;
	if (!watch->clean_since_ms && trend)
		watch->clean_since_ms = trend->since_ms;
	if (watch->clean_since_ms)
		watch->clean_since_ms = MAX(watch->clean_since_ms, MAX(errors_ms, changed_ms));
}

static bool is_unanswered(const struct view *view, port_id port)
{
	const struct reading *reading = counters_reading(view->counters, port);

	return reading && reading->unanswered;
}

static enum verdict judge(const struct watch *watch, const struct view *view)
{
	const struct port *port = fabric_port(view->fabric, watch->ends[0]);

	if (port->mute_peer)
		return VERDICT_MUTE;
	if (port->peer == NO_PORT)
		return VERDICT_DOWN;

	struct rate rate = link_rate(view->fabric, watch->ends[0]);
	enum counter_status status = cable_gained(view, watch->ends[0], error_mask()).status;

	if (watch->ends[0] != watch->home[0] || watch->ends[1] != watch->home[1])
		return VERDICT_MOVED;
	if (watch->erring)
		return VERDICT_ERRORS;
	if (rate.width && rate.width < watch->expected.width)
		return VERDICT_NARROW;
	if (rate.speed && rate.speed < watch->expected.speed)
		return VERDICT_SLOW;
	if (port_awaits_manager(port))
		return VERDICT_INIT;
	if (is_unanswered(view, watch->ends[0]) || is_unanswered(view, watch->ends[1]))
		return VERDICT_MUTE;
	if (!view->status.live || status == COUNTER_SATURATED || status == COUNTER_UNSUPPORTED)
		return VERDICT_BLIND;
	return status == COUNTER_UNREAD ? VERDICT_WAIT : VERDICT_CLEAN;
}

static void expect_like_siblings(struct watch *watch, const struct fabric *fabric)
{
	const struct port *near = fabric_port(fabric, watch->ends[0]);

	if (near->peer == NO_PORT)
		return;

	const struct port *far = fabric_port(fabric, near->peer);
	struct rate usual = sibling_rate(fabric, near->node,
					 fabric_node(fabric, far->node)->type == NODE_SWITCH);
	struct rate possible = rate_best_common(near->supported, far->supported);

	if (link_is_split(fabric, watch->ends[0]) ||
	    (possible.width && possible.width < usual.width))
		usual.width = 0;
	if (possible.speed && possible.speed < usual.speed)
		usual.speed = SPEED_NONE;
	expect(watch, usual);
	expect(watch, near->rate);
}

bool watch_update(struct watch *watch, const struct view *view, int64_t now_ms)
{
	enum verdict before = watch->verdict;

	find_ends(watch, view->fabric);
	read_journal(watch, view);
	if (view->logs)
		read_logs(watch, view, now_ms);
	expect_like_siblings(watch, view->fabric);
	note_counters(watch, view, now_ms);
	watch->verdict = judge(watch, view);
	return watch->verdict != before;
}

void watch_begin(struct watch *watch, const struct view *view, port_id port, int64_t now_ms)
{
	const struct fabric *fabric = view->fabric;
	port_id far = fabric_far_end(fabric, port);
	/* The switch's end comes first, as in every list of cables. */
	port_id first =
		far != NO_PORT && fabric_node_of(fabric, port)->type != NODE_SWITCH ? far : port;

	*watch = (struct watch){ .home = { first, NO_PORT },
				 .ends = { first, NO_PORT },
				 .began_ms = now_ms };
	watch_update(watch, view, now_ms);
}

void watch_free(struct watch *watch)
{
	free(watch->timeline.items);
}

static void explain_move(const struct watch *watch, const struct fabric *fabric, char *buffer,
			 size_t size)
{
	size_t end = watch->ends[0] == watch->home[0];
	const struct port *now = fabric_port(fabric, watch->ends[end]),
			  *was = fabric_port(fabric, watch->home[end]);
	bool same_node = now->node == was->node;

	snprintf(buffer, size, "to %s port %u, from %s%sport %u",
		 fabric_node_name(fabric, now->node), now->number,
		 same_node ? "" : fabric_node_name(fabric, was->node), same_node ? "" : " ",
		 was->number);
}

static const char *why_blind(const struct watch *watch, const struct view *view)
{
	if (!view->status.live)
		return "a file does not change; watching needs a live fabric";
	if (cable_gained(view, watch->ends[0], error_mask()).status == COUNTER_SATURATED)
		return "a counter is saturated, so new errors would not show";
	return "neither end offers error counters";
}

char *watch_explain(const struct watch *watch, const struct view *view, int64_t now_ms,
		    char *buffer, size_t size)
{
	const struct port *port = fabric_port(view->fabric, watch->ends[0]);
	struct short_text rate = port->peer == NO_PORT
					 ? rate_text(port->last_rate)
					 : rate_text(link_rate(view->fabric, watch->ends[0]));

	switch (watch->verdict) {
	case VERDICT_DOWN:
		if (port->changed_ms)
			snprintf(buffer, size, "for %s, was %s",
				 text_duration(now_ms - port->changed_ms).text, rate.text);
		else
			snprintf(buffer, size, "no link has been seen on this port");
		break;
	case VERDICT_ERRORS:
		snprintf(buffer, size, "+%s since the baseline, the last %s ago",
			 text_count(cable_gained(view, watch->ends[0], error_mask()).amount).text,
			 text_duration(now_ms - watch->last_error_ms).text);
		break;
	case VERDICT_MOVED:
		explain_move(watch, view->fabric, buffer, size);
		break;
	case VERDICT_NARROW:
	case VERDICT_SLOW:
		snprintf(buffer, size, "at %s, should be %s", rate.text,
			 rate_text(watch->expected).text);
		break;
	case VERDICT_MUTE:
		snprintf(buffer, size, "the link is up, but an end does not answer");
		break;
	case VERDICT_INIT:
		snprintf(buffer, size, "at %s, waiting for the subnet manager", rate.text);
		break;
	case VERDICT_BLIND:
		snprintf(buffer, size, "at %s: %s", rate.text, why_blind(watch, view));
		break;
	case VERDICT_WAIT:
		snprintf(buffer, size, "at %s, reading the counters", rate.text);
		break;
	default:
		snprintf(buffer, size, "for %s, at %s",
			 text_duration(watch->clean_since_ms ? now_ms - watch->clean_since_ms : 0)
				 .text,
			 rate.text);
	}
	return buffer;
}

void watch_history(const struct view *view, port_id port, enum counter counter, int64_t now_ms,
		   double *amounts, size_t count)
{
	size_t step_count;
	const struct counter_step *steps = counters_history(view->counters, port, &step_count);

	memset(amounts, 0, count * sizeof(*amounts));
	while (step_count-- > 0) {
		int64_t age = MAX(now_ms / 1000 - steps[step_count].second, 0);

		if ((size_t)age >= count)
			break;
		if (steps[step_count].counter == counter)
			amounts[count - 1 - age] += (double)steps[step_count].amount;
	}
}
