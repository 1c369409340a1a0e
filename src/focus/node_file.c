/* nodepatfile: and nodepairpatfile:, which list nodes in a file. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/input.h"
#include "point.h"

enum { LINE_LIMIT = 1000000, PICK_LIMIT = 4000000 };

static bool lists_pairs(const struct point *point)
{
	return point->kind->select == select_listed_pairs;
}

static int take_line(struct point *point, struct input *input, char *line, struct error *err)
{
	char *colon = strchr(line, ':');

	if (point->lines.count >= LINE_LIMIT)
		return input_error(input, err, "a list of nodes has at most %d lines", LINE_LIMIT);
	if (!lists_pairs(point)) {
		LIST_ADD(&point->lines, xstrdup(line));
		return 0;
	}
	if (!colon)
		return input_error(input, err, "a pair of nodes needs a colon between them");
	*colon = '\0';
	LIST_ADD(&point->lines, xstrdup(text_trim(line)));
	LIST_ADD(&point->lines, xstrdup(text_trim(colon + 1)));
	return 0;
}

int node_file_read(struct point *point, struct error *err)
{
	struct input *input;
	char *line;
	int result;

	/* The browser parses a point at every key, and its standard input is the keyboard. */
	if (strcmp(point->value, "-") == 0)
		return error_usage(err, "a list of nodes cannot be standard input");
	input = input_open(point->value, err);
	result = input ? 0 : -1;
	while (result == 0 && (result = input_line(input, &line, err)) > 0) {
		line = text_trim(line);
		result = *line && *line != '#' ? take_line(point, input, line, err) : 0;
	}
	if (result == 0 && !point->lines.count)
		result = error_set(err, "%s lists no nodes", point->value);
	if (input)
		input_close(input);
	if (result < 0)
		err->kind = ERROR_USAGE;
	return result;
}

/* Finds the nodes of a line without a pass over the fabric, unless it is a glob. */
struct directory {
	const struct fabric *fabric;
	const node_id *nodes;
	size_t count;
	struct index first; /* by the name's hash, a position in `nodes` */
	uint32_t *next;
};

struct node_list {
	LIST(node_id) ids;
};

static const char *name_at(const struct directory *directory, size_t position)
{
	return fabric_node_name(directory->fabric, directory->nodes[position]);
}

static struct directory directory_of(const struct fabric *fabric)
{
	struct directory directory = { .fabric = fabric };

	directory.nodes = fabric_nodes_by_guid(fabric, &directory.count);
	directory.next = xcalloc(directory.count, sizeof(*directory.next));
	for (size_t at = directory.count; at--;) {
		const char *name = name_at(&directory, at);
		uint64_t hash = index_hash(name, strlen(name));

		directory.next[at] = index_get(&directory.first, hash);
		index_put(&directory.first, hash, (uint32_t)at);
	}
	return directory;
}

static void directory_free(struct directory *directory)
{
	index_free(&directory->first);
	free(directory->next);
}

static void look_up(const struct directory *directory, const char *glob, struct node_list *found)
{
	size_t plain = strcspn(glob, "*?[\\");

	found->ids.count = 0;
	if (!glob[plain]) {
		for (uint32_t at = index_get(&directory->first, index_hash(glob, plain));
		     at != INDEX_NONE; at = directory->next[at])
			if (strcmp(name_at(directory, at), glob) == 0)
				LIST_ADD(&found->ids, directory->nodes[at]);
		return;
	}
	for (size_t at = 0; at < directory->count; at++)
		if (strncmp(name_at(directory, at), glob, plain) == 0 &&
		    fnmatch(glob, name_at(directory, at), 0) == 0)
			LIST_ADD(&found->ids, directory->nodes[at]);
}

static struct selection *unless_too_many(struct selection *selection, const struct point *point,
					 struct error *err)
{
	if (selection->picks.count <= PICK_LIMIT)
		return selection;
	selection_free(selection);
	error_format(err, ERROR_FAILED, "%s stands for more than %s nodes", point->value,
		     text_count(PICK_LIMIT).text);
	return NULL;
}

/* Words such as a hostfile's "slots=8" are taken for hosts too, and match none. */
static void add_hosts(struct name_list *hosts, const char *line)
{
	char *copy = xstrndup(line, strcspn(line, "#")), *rest = copy;
	const char *second_word = copy + strcspn(copy, " "), *mistake;
	struct error ignored;

	/* "n01 mlx5_1" is an adapter that is missing, not all of its host's. */
	if (strchr(second_word, '_') && !strchr(second_word, '='))
		rest = NULL;
	while (rest)
		name_list_add(hosts, strsep(&rest, " \t:;\""), &mistake, &ignored);
	free(copy);
}

struct selection *select_listed(const struct point *point, const struct view *view,
				struct interest *wants, struct error *err)
{
	const struct fabric *fabric = view->fabric;
	struct selection *selection = selection_new(fabric, SELECTED_NODES);
	struct directory directory = directory_of(fabric);
	struct name_list *hosts = name_list_new();
	struct node_list found = { 0 };

	(void)wants;
	for (size_t i = 0; i < point->lines.count && selection->picks.count <= PICK_LIMIT; i++) {
		look_up(&directory, point->lines.items[i], &found);
		if (!found.ids.count)
			add_hosts(hosts, point->lines.items[i]);
		for (size_t j = 0; j < found.ids.count; j++)
			pick_node(selection, fabric, found.ids.items[j]);
	}
	for (size_t at = 0; at < directory.count; at++)
		if (!selection_has_node(selection, directory.nodes[at]) &&
		    name_list_holds(hosts, fabric, directory.nodes[at], false))
			pick_node(selection, fabric, directory.nodes[at]);
	name_list_free(hosts);
	free(found.ids.items);
	directory_free(&directory);
	return unless_too_many(selection, point, err);
}

static void pair_up(struct selection *selection, const struct fabric *fabric,
		    const struct node_list sides[2])
{
	for (size_t i = 0; i < sides[0].ids.count && selection->picks.count <= PICK_LIMIT; i++)
		for (size_t j = 0; j < sides[1].ids.count; j++) {
			pick_node(selection, fabric, sides[0].ids.items[i]);
			pick_node(selection, fabric, sides[1].ids.items[j]);
		}
}

struct selection *select_listed_pairs(const struct point *point, const struct view *view,
				      struct interest *wants, struct error *err)
{
	struct selection *selection = selection_new(view->fabric, SELECTED_NODE_PAIRS);
	struct directory directory = directory_of(view->fabric);
	struct node_list sides[2] = { 0 };

	(void)wants;
	for (size_t i = 0; i < point->lines.count && selection->picks.count <= PICK_LIMIT; i += 2) {
		look_up(&directory, point->lines.items[i], &sides[0]);
		look_up(&directory, point->lines.items[i + 1], &sides[1]);
		pair_up(selection, view->fabric, sides);
	}
	free(sides[0].ids.items);
	free(sides[1].ids.items);
	directory_free(&directory);
	return unless_too_many(selection, point, err);
}
