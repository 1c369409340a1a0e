/* Gathers what the reports need, prints them, and clears counters if that was asked for. */
#include <stdlib.h>
#include <unistd.h>

#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"
#include "fabscope/focus/focus.h"
#include "fabscope/logs/logs.h"
#include "progress_line.h"
#include "run.h"
#include "source.h"

enum { FOCUS, FROM, TO, POINT_COUNT };
/* Each round of path fetching brings whole paths, so a second is rare and a third futile. */
enum { PATH_ROUND_LIMIT = 4, GAP_LIST_LIMIT = 10 };

static const char *const point_options[POINT_COUNT] = { "-F", "-S", "-D" };

struct batch {
	const struct options *options;
	struct report_options printing;
	struct source source;
	const struct view *view;
	struct point *points[POINT_COUNT];
	struct selection *selections[POINT_COUNT];
	unsigned report_data, point_data;
};

/* Adds two lines to the message: the point, or as much as fits, and a caret under the mistake. */
static int point_at_mistake(const char *option, const char *text, size_t at, struct error *err)
{
	enum { CONTEXT = 60 };
	size_t from = at > CONTEXT ? at - CONTEXT : 0;
	char *before = xstrndup(text + from, at - from), *reason = xstrdup(err->message);
	char shown[CONTEXT * 4 + 1];
	size_t column = text_columns(text_escape(shown, sizeof(shown), before));

	error_usage(err, "%s: %s\n%s%.*s\n%*s^", option, reason, shown, CONTEXT / 2, text + at,
		    (int)column, "");
	free(before);
	free(reason);
	return -1;
}

/* A focus still limits which counters are cleared. */
static const char *focus_in_force(const struct options *options)
{
	for (size_t i = 0; i < options->reports.count && options->focus; i++) {
		const struct report *report = options->reports.items[i];

		if (!report->ignores_focus || (options->clearing && !options->files.count))
			continue;
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN, "%s takes no focus, so -F is ignored",
			report->name);
		return NULL;
	}
	return options->focus;
}

static int parse_points(struct batch *batch, const struct settings *settings, struct error *err)
{
	const struct options *options = batch->options;
	const char *texts[POINT_COUNT] = { focus_in_force(options), options->source,
					   options->destination };

	for (size_t i = 0; i < POINT_COUNT; i++) {
		if (!texts[i])
			continue;

		const char *text = settings_text(settings, "focuses", texts[i], texts[i]);
		size_t mistake_at;

		batch->points[i] = point_parse(text, &mistake_at, err);
		if (!batch->points[i])
			return point_at_mistake(point_options[i], text, mistake_at, err);
		batch->point_data |= point_needs(batch->points[i]);
	}
	return 0;
}

static int fetch(struct batch *batch, const struct interest *wanted, const struct selection *scope,
		 struct error *err)
{
	struct progress_line line;
	int result = 0;

	if (batch->source.discovery) {
		progress_line_start(&line, "Reading the fabric", batch->printing.quiet);
		result =
			discover_fetch(batch->source.discovery, wanted, scope, &line.progress, err);
		progress_line_stop(&line);
	}
	view_release(batch->view);
	batch->view = store_pin(batch->source.store);
	return result;
}

/* Runs `attempt` until it no longer meets a table block that a live source could fetch. */
static int fetch_paths_for(struct batch *batch, unsigned data,
			   int (*attempt)(struct batch *, struct interest *, struct error *),
			   struct error *err)
{
	for (int round = 1;; round++) {
		struct interest wants = { .data = data };
		int result = attempt(batch, &wants, err);
		bool again =
			batch->source.discovery && wants.paths.count && round < PATH_ROUND_LIMIT;

		if (again)
			result = fetch(batch, &wants, NULL, err);
		interest_free(&wants);
		if (!again || result < 0)
			return result;
	}
}

/* A report about a plan can be focused on what only the plan has. */
static bool picks_anything(struct batch *batch, size_t which)
{
	struct selection *selection = batch->selections[which];
	bool about_plan = false;

	for (size_t i = 0; i < batch->options->reports.count; i++)
		about_plan |= batch->options->reports.items[i]->needs_plan;
	if (which == FOCUS && about_plan && batch->source.plan &&
	    point_match_plan(batch->points[which], batch->source.plan, batch->view->fabric->dialect,
			     selection))
		return true;
	return selection->picks.count;
}

/* The text of -S or -D if opareport's own rules apply to it, else NULL. */
static const char *opareport_end(const struct batch *batch, size_t which)
{
	const struct options *options = batch->options;
	const char *text = which == FROM ? options->source : options->destination;
	bool applies = which != FOCUS && strchr(text, ':') && options->printing.form != FORM_JSON &&
		       batch->view->fabric->dialect == DIALECT_OPA;

	for (size_t i = 0; i < options->reports.count; i++)
		applies &= !report_is_ours(options->reports.items[i]);
	return applies ? text : NULL;
}

static bool name_has_colon(const char *point)
{
	const char *colon = strchr(strchr(point, ':') + 1, ':');

	return (text_starts_with(point, "node:") || text_starts_with(point, "nodepat:")) && colon &&
	       !text_starts_with(colon, ":port:");
}

/* In opareport, a route's end that is not found skips that report and is no failure. */
static int match_point(struct batch *batch, size_t which, struct interest *wants, struct error *err)
{
	const char *end = opareport_end(batch, which);

	selection_free(batch->selections[which]);
	batch->selections[which] = point_match(batch->points[which], batch->view, wants, err);
	if (!batch->selections[which])
		return -1;
	if (end && name_has_colon(end)) {
		batch->selections[which]->picks.count = 0;
		error_format(err, ERROR_FAILED,
			     "opareport's names end at a colon; give the name alone");
	} else if (picks_anything(batch, which)) {
		return 0;
	} else {
		point_explain_no_match(batch->points[which], batch->view, err);
	}
	if (end && !batch->printing.unmatched_end) {
		batch->printing.unmatched_end = end;
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN, "%s: %s", point_options[which], err->message);
	}
	return end ? 0 : -1;
}

static int match_points(struct batch *batch, struct interest *wants, struct error *err)
{
	for (size_t i = 0; i < POINT_COUNT; i++)
		if (batch->points[i] && match_point(batch, i, wants, err) < 0)
			return error_prefix(err, "%s", point_options[i]);
	return 0;
}

static const struct thresholds *thresholds_of(const struct batch *batch)
{
	return &batch->source.configuration->thresholds[batch->view->fabric->dialect];
}

static struct query query_of(const struct batch *batch)
{
	return (struct query){ .view = batch->view,
			       .thresholds = thresholds_of(batch),
			       .focus = batch->selections[FOCUS],
			       .source = batch->selections[FROM],
			       .destination = batch->selections[TO],
			       .against = batch->source.against,
			       .plan = batch->source.plan,
			       .detail = batch->options->detail,
			       .exact_focus = batch->options->exact_focus,
			       .node = NO_NODE,
			       .port = NO_PORT };
}

/* Runs the reports that trace routes, only to learn which paths they take. */
static int rehearse_traces(struct batch *batch, struct interest *wants, struct error *err)
{
	struct report_options printing = batch->printing;
	struct query query = query_of(batch);
	int result = 0;

	printing.quiet = true;
	query.wants = wants;
	for (size_t i = 0; i < batch->options->reports.count && result == 0; i++) {
		const struct report *const *report = &batch->options->reports.items[i];
		struct out discarded = { 0 };

		if ((*report)->needs_ends)
			result = report_print(report, 1, &query, &printing, &discarded, NULL, err);
		free(discarded.data);
	}
	return result;
}

/* Counters are read only around the focus, unless a report may show those of other ports. */
static bool counts_focus_only(const struct batch *batch)
{
	bool focus_only = batch->points[FOCUS] && !(batch->point_data & DATA_COUNTERS);

	for (size_t i = 0; i < batch->options->reports.count; i++) {
		const struct report *report = batch->options->reports.items[i];

		focus_only &= report->sheet || report->needs & DATA_COUNTERS;
	}
	return focus_only;
}

static int read_again_after_interval(struct batch *batch, int64_t started_us,
				     const struct selection *scope, struct error *err)
{
	struct progress_line line;

	progress_line_start(&line, "Waiting for the interval", batch->printing.quiet);
	clock_sleep_us(MAX(
		started_us + batch->options->interval_seconds * INT64_C(1000000) - clock_us(), 0));
	progress_line_stop(&line);
	return fetch(batch, &(struct interest){ .data = DATA_COUNTERS }, scope, err);
}

static int read_logs(struct batch *batch, struct error *err)
{
	const struct source *source = &batch->source;
	struct progress_line line;

	progress_line_start(&line, "Reading the logs", batch->printing.quiet);

	int result =
		logs_read(source->logs, source->store, source->has_logs_alone, &line.progress, err);

	progress_line_stop(&line);
	return result;
}

static int gather(struct batch *batch, struct error *err)
{
	unsigned data = (batch->report_data | batch->point_data) & ~DATA_PATH_RECORDS;
	unsigned later = counts_focus_only(batch) ? data & DATA_COUNTERS : 0;

	if (fetch(batch, &(struct interest){ .data = data & ~later }, NULL, err) < 0 ||
	    fetch_paths_for(batch, 0, match_points, err) < 0)
		return -1;
	if (!batch->source.discovery)
		return 0;

	const struct selection *scope = later ? batch->selections[FOCUS] : NULL;

	if (later && fetch(batch, &(struct interest){ .data = later }, scope, err) < 0)
		return -1;
	if (batch->printing.interval &&
	    read_again_after_interval(batch, clock_us(), scope, err) < 0)
		return -1;
	return fetch_paths_for(batch, batch->report_data & DATA_PATH_RECORDS, rehearse_traces, err);
}

static int clear_counters(struct batch *batch, struct error *err)
{
	const struct fabric *fabric = batch->view->fabric;
	const struct options *options = batch->options;
	LIST(port_id) ports = { 0 };
	uint64_t counters = 0;

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		if (options->clearing == CLEAR_ALL || thresholds_of(batch)->limits[counter])
			counters |= COUNTER_BIT(counter);
	FOR_EACH_PORT(fabric, id) {
		const struct port *port = fabric_port(fabric, id);
		bool in_use = port->peer != NO_PORT || port->mute_peer ||
			      (port->known && options->printing.asked & DATA_DOWN_PORTS);

		if (in_use && selection_has_link(batch->selections[FOCUS], id,
						 options->exact_focus ? NO_PORT : port->peer))
			LIST_ADD(&ports, id);
	}
	int result = discover_clear_counters(batch->source.discovery, ports.items, ports.count,
					     counters, err);

	free(ports.items);
	return result;
}

/* Names what did not answer. Returns whether anything is missing. */
static bool tell_gaps(const struct view *view)
{
	const struct fabric *fabric = view->fabric;
	size_t gaps = 0;

	FOR_EACH_PORT(fabric, id) {
		const struct port *port = fabric_port(fabric, id);
		const struct node *node = fabric_node(fabric, port->node);
		const struct reading *reading = counters_reading(view->counters, id);
		const char *name = fabric_node_name(fabric, port->node);

		if (port->mute_peer && gaps++ < GAP_LIST_LIMIT)
			VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN,
				"unknown beyond %s: nothing answers there",
				fabric_port_name(fabric, id).text);
		if (node->silent_since_ms && id == node->first_port && gaps++ < GAP_LIST_LIMIT)
			VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN, "%s stopped answering", name);
		if (!node->silent_since_ms && reading && reading->unanswered &&
		    gaps++ < GAP_LIST_LIMIT)
			VERBOSE(SUBSYSTEM_COUNTERS, LEVEL_WARN, "%s gave no counters for port %u",
				name, port->number);
	}
	if (gaps > GAP_LIST_LIMIT)
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN, "and %zu more; -o health lists them",
			gaps - GAP_LIST_LIMIT);
	if (*view->status.problem)
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN, "%s", view->status.problem);
	return gaps || view_is_incomplete(view);
}

static int print(struct batch *batch, struct error *err)
{
	const struct options *options = batch->options;
	struct out out = out_to_descriptor(STDOUT_FILENO);
	struct query query = query_of(batch);
	struct error ignored;
	bool found_fault;
	int result = report_print(options->reports.items, options->reports.count, &query,
				  &batch->printing, &out, &found_fault, err);

	if (out_finish(&out, "the report", result < 0 ? &ignored : err) < 0 || result < 0)
		return -1;
	if (batch->source.discovery && options->clearing && clear_counters(batch, err) < 0)
		return -1;

	bool incomplete = batch->source.discovery && tell_gaps(batch->view);

	/* A part of a fabric can be listed, but passes no check. */
	if (options->check || options->plan || options->against.count)
		incomplete |=
			fabric_is_excerpt(batch->view->fabric) ||
			(batch->source.against && fabric_is_excerpt(batch->source.against->fabric));
	if (options->check && found_fault)
		return EXIT_FOUND;
	return incomplete ? EXIT_INCOMPLETE : EXIT_DONE;
}

static void plan_data(struct batch *batch)
{
	const struct options *options = batch->options;

	batch->printing.live = !options->files.count;
	batch->printing.interval &= batch->printing.live;
	/* A file shows whatever it holds, as if all of it had been asked for. */
	if (batch->printing.live)
		batch->report_data = batch->printing.asked;
	else
		batch->printing.asked = DATA_ALL;
	for (size_t i = 0; i < options->reports.count; i++) {
		const struct report *report = options->reports.items[i];

		batch->report_data |= report_data(report, options->detail, &batch->printing);
	}
	if (batch->printing.live && options->clearing)
		batch->report_data |= DATA_LIDS;
	/* A route in a point is fetched a block a hop. */
	if (batch->printing.live)
		batch->point_data &= ~DATA_ROUTES;
}

int run_reports(const struct options *options, const struct configuration *configuration,
		struct error *err)
{
	struct batch batch = { .options = options, .printing = options->printing };
	int result = report_check_form(options->reports.items, options->reports.count,
				       options->printing.form, err);

	if (result == 0)
		result = parse_points(&batch, &configuration->settings, err);
	if (result == 0) {
		plan_data(&batch);
		result = source_open(&batch.source, options, configuration,
				     batch.report_data | batch.point_data, err);
	}
	if (result == 0 && batch.source.logs)
		result = read_logs(&batch, err);
	if (result == 0)
		result = gather(&batch, err);
	if (result == 0)
		result = print(&batch, err);
	for (size_t i = 0; i < POINT_COUNT; i++) {
		point_free(batch.points[i]);
		selection_free(batch.selections[i]);
	}
	view_release(batch.view);
	source_close(&batch.source);
	return result;
}
