#include "scope.h"

#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "fabscope/focus/focus.h"

struct match *match_retain(struct match *match)
{
	if (match)
		match->references++;
	return match;
}

void match_release(struct match *match)
{
	if (!match || --match->references > 0)
		return;
	selection_free(match->selection);
	free(match->complaint);
	free(match);
}

static void free_match(void *match)
{
	match_release(match);
}

static size_t count_members(const struct bitset *set)
{
	size_t count = 0;

	for (size_t word = 0; word * 64 < set->bound; word++)
		count += (size_t)__builtin_popcountll(set->words[word]);
	return count;
}

static struct selection *select_pick(const struct fabric *fabric, struct subject pick)
{
	struct selection *selection =
		selection_new(fabric, pick.port == NO_PORT ? SELECTED_NODES : SELECTED_PORTS);

	selection_add(selection, fabric, (struct pick){ .node = pick.node, .port = pick.port });
	return selection;
}

static void match_pattern(struct match *match, const struct query *query, const char *pattern)
{
	struct error err;
	struct point *point = point_parse(pattern, NULL, &err);

	match->selection = point ? point_match(point, query->view, query->wants, &err) : NULL;
	if (!match->selection)
		match->selection = selection_new(query->view->fabric, SELECTED_NODES);
	else if (!match->selection->picks.count)
		point_explain_no_match(point, query->view, &err);
	if (!match->selection->picks.count)
		match->complaint = xstrdup(err.message);
	point_free(point);
}

static void *run_match(const struct query *query, const void *argument, struct error *err)
{
	const struct matcher_request *request = argument;
	struct match *match = match_retain(xcalloc(1, sizeof(*match)));

	(void)err;
	if (*request->pattern)
		match_pattern(match, query, request->pattern);
	else
		match->selection = select_pick(query->view->fabric, request->pick);
	match->node_count = count_members(&match->selection->nodes);
	match->port_count = count_members(&match->selection->ports);
	return match;
}

static const struct job_type match_job = {
	.run = run_match,
	.free_result = free_match,
	.argument_size = sizeof(struct matcher_request),
	.self_contained = true,
	.unscoped = true,
};

void matcher_clear(struct matcher *matcher)
{
	job_free(matcher->job);
	match_release(matcher->match);
	*matcher = (struct matcher){ 0 };
}

/* `needs` is asked of the source, but not waited for: the match fills in as the data comes. */
static void matcher_start(struct ui *ui, struct matcher *matcher, const char *pattern,
			  struct subject pick, unsigned needs)
{
	if (!matcher->job)
		matcher->job = job_new(ui, &match_job);
	matcher->request = (struct matcher_request){ .pick = pick };
	text_copy(matcher->request.pattern, PATTERN_SIZE, pattern);
	matcher->needs = needs;
	job_set_argument(matcher->job, &matcher->request);
}

int matcher_set(struct ui *ui, struct matcher *matcher, const char *text, size_t *mistake_at,
		struct error *err)
{
	const char *pattern = settings_text(ui->setup->settings, "focuses", text, text);

	if (!*text) {
		matcher_clear(matcher);
		return 0;
	}
	if (strlen(pattern) >= PATTERN_SIZE)
		return error_usage(err, "the browser takes patterns of up to %d bytes",
				   PATTERN_SIZE - 1);

	struct point *point = point_parse(pattern, mistake_at, err);

	if (!point)
		return -1;
	matcher_start(ui, matcher, pattern, NO_SUBJECT, point_needs(point));
	text_copy(matcher->text, sizeof(matcher->text), text);
	point_free(point);
	return 0;
}

bool matcher_keep(struct matcher *matcher)
{
	/* The job only lends its result, and the count of its holders is ours to change. */
	struct match *match = matcher->job ? (struct match *)job_keep(matcher->job) : NULL;

	if (!match || match == matcher->match)
		return false;
	match_release(matcher->match);
	matcher->match = match_retain(match);
	return true;
}

bool scopes_are_settled(const struct ui *ui)
{
	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		if (ui->scopes[scope].job && !job_is_settled(ui->scopes[scope].job))
			return false;
	return true;
}

const char *ui_scope_text(const struct ui *ui, enum scope scope)
{
	return ui->scopes[scope].text;
}

static void note_change(struct ui *ui, enum scope scope)
{
	if (scope == SCOPE_FOCUS)
		ui->epoch++;
	else
		ui->ends_epoch++;
}

int ui_set_scope(struct ui *ui, enum scope scope, const char *pattern, struct error *err)
{
	if (matcher_set(ui, &ui->scopes[scope], pattern, NULL, err) < 0)
		return -1;
	note_change(ui, scope);
	return 0;
}

void ui_pick_scope(struct ui *ui, enum scope scope, struct subject subject)
{
	const struct fabric *fabric = ui->view->fabric;
	struct matcher *matcher = &ui->scopes[scope];

	note_change(ui, scope);
	if (subject.port != NO_PORT)
		subject = subject_of_port(fabric, subject.port);
	if (subject.node == NO_NODE) {
		matcher_clear(matcher);
		return;
	}
	matcher_start(ui, matcher, "", subject, 0);
	subject_name(fabric, subject, matcher->text, sizeof(matcher->text));
}

void ui_swap_ends(struct ui *ui)
{
	struct matcher source = ui->scopes[SCOPE_SOURCE];

	ui->scopes[SCOPE_SOURCE] = ui->scopes[SCOPE_DESTINATION];
	ui->scopes[SCOPE_DESTINATION] = source;
	note_change(ui, SCOPE_SOURCE);
}
