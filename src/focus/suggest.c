/* Help with a point that is unfinished, or that matches nothing. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fabscope/model/short_name.h"
#include "point.h"

enum { NEAREST_COUNT = 3, NAME_SIZE = 128, COMPLETION_LIMIT = 300 };

struct nearest {
	const char *typed;
	size_t count;
	struct {
		unsigned distance;
		char name[NAME_SIZE];
	} best[NEAREST_COUNT];
};

/* What was typed may be a part of the name, or its start with a slip in it. */
static unsigned distance_to(const char *typed, const char *name)
{
	size_t length = strlen(typed);
	char start[NAME_SIZE];

	if (strcasestr(name, typed))
		return 1;
	text_copy(start, MIN(length + 2, sizeof(start)), name);
	return text_distance(typed, start) + (strlen(name) > length + 1);
}

static void consider(struct nearest *nearest, const char *text, size_t length)
{
	size_t at = nearest->count;
	unsigned limit = at < NEAREST_COUNT ? MIN(strlen(nearest->typed) / 3, 3) + 2
					    : nearest->best[at - 1].distance;
	char name[NAME_SIZE];

	text_copy(name, MIN(length + 1, sizeof(name)), text);

	unsigned distance = limit > 1 && *name ? distance_to(nearest->typed, name) : limit;

	if (distance >= limit)
		return;
	for (size_t i = 0; i < nearest->count; i++)
		if (strcmp(nearest->best[i].name, name) == 0)
			return;
	at = MIN(at, NEAREST_COUNT - 1);
	nearest->count = at + 1;
	for (; at && nearest->best[at - 1].distance > distance; at--)
		nearest->best[at] = nearest->best[at - 1];
	nearest->best[at].distance = distance;
	text_copy(nearest->best[at].name, NAME_SIZE, name);
}

/* A bare pattern without a space is most likely a host's name. */
static const char *name_as_typed(const struct fabric *fabric, node_id id, bool brief,
				 size_t *length)
{
	const char *name = fabric_node_name(fabric, id);

	*length = strlen(name);
	return brief ? short_name(name, fabric_node(fabric, id)->type == NODE_SWITCH, length)
		     : name;
}

static bool asks_for_names(const struct point_kind *kind)
{
	return kind == &bare_kind || (kind->node_test && kind->type == VALUE_TEXT && !kind->source);
}

static void add_nearest_names(const struct point *point, const struct fabric *fabric,
			      struct out *message)
{
	const char *start = point->value + strspn(point->value, "*? ");
	char *typed = xstrndup(start, strcspn(start, "*?[,"));
	bool brief = point->kind == &bare_kind && !strchr(typed, ' ');
	struct nearest nearest = { .typed = typed };
	size_t count, length;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count && *typed; i++) {
		const char *name = name_as_typed(fabric, nodes[i], brief, &length);

		consider(&nearest, name, length);
	}
	for (size_t i = 0; i < nearest.count; i++)
		out_printf(message, "%s'%s'", i ? ", " : "; the nearest names are ",
			   nearest.best[i].name);
	free(typed);
}

/* If the point would match without its port, says so. */
static bool blame_port(const struct point *point, const struct view *view, struct out *message)
{
	struct point whole = *point;
	struct error ignored;
	struct selection *selection;
	size_t count;

	whole.port = ANY_PORT;
	whole.cage = NULL;
	selection = point_match(&whole, view, NULL, &ignored);
	count = selection ? selection->picks.count : 0;
	if (count)
		out_printf(message, ": no such port is known on %s%s",
			   fabric_node_name(view->fabric, selection->picks.items->node),
			   count > 1 ? " or the others" : "");
	selection_free(selection);
	return count;
}

int point_explain_no_match(const struct point *point, const struct view *view, struct error *err)
{
	struct out message = { 0 };
	bool blamed = (point->port != ANY_PORT || point->cage) && blame_port(point, view, &message);

	if (!blamed && point->kind->source)
		out_printf(&message, " (%s)", point->kind->source);
	else if (!blamed && asks_for_names(point->kind))
		add_nearest_names(point, view->fabric, &message);

	char *reason = out_take(&message);

	error_set(err, "nothing matches '%.200s'%s", point->text, reason);
	free(reason);
	return -1;
}

struct completion {
	const char *text;
	const char *word; /* the end of `text`, which is what gets completed */
	size_t word_length;
	struct names *lines;
	const char *first; /* the first word offered, and how much of it all the others share */
	size_t shared;
};

static void offer(struct completion *completion, const char *word, size_t length,
		  const char *ending)
{
	size_t same = 0;

	if (length < completion->word_length ||
	    strncasecmp(word, completion->word, completion->word_length) != 0)
		return;
	if (!completion->first) {
		completion->first = word;
		completion->shared = length;
	}
	while (same < MIN(length, completion->shared) && word[same] == completion->first[same])
		same++;
	if (completion->lines->count >= COMPLETION_LIMIT && same == completion->shared)
		return;
	completion->shared = same;

	char *line = xasprintf("%.*s%.*s%s", (int)(completion->word - completion->text),
			       completion->text, (int)length, word, ending);

	names_add(completion->lines, line, strlen(line));
	free(line);
}

static void offer_names(struct completion *completion, const struct fabric *fabric, bool brief)
{
	size_t count, length;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		const char *name = name_as_typed(fabric, nodes[i], brief, &length);

		offer(completion, name, length, "");
	}
}

static void offer_values(struct completion *completion, const struct point_kind *kind,
			 const struct fabric *fabric)
{
	for (const struct word *word = kind->words; word && word->text; word++)
		offer(completion, word->text, strlen(word->text), "");
	for (enum speed speed = SPEED_SDR; kind->type == VALUE_SPEED && speed < SPEED_UNNAMED;
	     speed++)
		if ((speed > SPEED_XDR) == (fabric->dialect == DIALECT_OPA))
			offer(completion, speed_name(speed), strlen(speed_name(speed)), "");
	if (asks_for_names(kind))
		offer_names(completion, fabric, false);
}

/* The kind whose name and colon come just before `word`, or NULL. */
static const struct point_kind *kind_before(const char *text, const char *word)
{
	const char *start = word - 1;

	if (word == text || word[-1] != ':')
		return NULL;
	while (start > text && start[-1] != ':')
		start--;
	return point_kind_called(start, (size_t)(word - 1 - start));
}

void point_complete(const char *text, const struct fabric *fabric, struct names *lines)
{
	struct completion completion = { .text = text, .word = strchr(text, '\0'), .lines = lines };
	const struct point_kind *kind;

	while (completion.word > text && !strchr(":,", completion.word[-1]))
		completion.word--;
	completion.word_length = strlen(completion.word);
	kind = kind_before(text, completion.word);
	if (kind && kind->argument && kind->type != VALUE_ROUTE) {
		offer_values(&completion, kind, fabric);
		return;
	}
	if (completion.word > text && completion.word[-1] == ':' &&
	    strncasecmp(text, "route:", strlen("route:")) != 0) {
		offer(&completion, "port", strlen("port"), ":");
		return;
	}
	for (kind = point_kinds; kind->name && !strchr(text, ','); kind++)
		offer(&completion, kind->name, strlen(kind->name), kind->argument ? ":" : "");
	offer_names(&completion, fabric, !strchr(completion.word, ' '));
}
