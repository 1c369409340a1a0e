#include "fabscope/format/name_map.h"

#include <stdlib.h>
#include <unistd.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/verbose.h"
#include "scan.h"

enum { NAME_LIMIT = 255, LINE_LIMIT = 1000000 };

/* rdma-core's, then that of the infiniband-diags that came before it. */
static const char *const default_paths[] = {
	"/etc/rdma/ib-node-name-map",
	"/etc/opensm/ib-node-name-map",
};

struct name_map {
	struct index by_guid;
	struct names names;
};

void name_map_free(struct name_map *map)
{
	if (!map)
		return;
	index_free(&map->by_guid);
	names_free(&map->names);
	free(map);
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_entry(struct name_map *map, char *at)
{
	uint64_t guid;
	char *name;

	if (!scan_hex(&at, &guid) || is_letter(*at))
		return "expected a GUID and a name, as in: 0x0002c90200400000 \"leaf01\"";
	if (*skip_blanks(at) != '"') {
		at[strcspn(at, "#")] = '\0';
		name = text_trim(skip_blanks(at));
	} else if (!scan_between(&at, '"', '"', &name)) {
		return "the name lacks its closing quote";
	}
	if (!*name || strlen(name) > NAME_LIMIT)
		return "a name has 1 to 255 bytes";
	/* As in infiniband-diags, the first name for a GUID holds. */
	if (index_get(&map->by_guid, guid) == INDEX_NONE)
		index_put(&map->by_guid, guid, names_add(&map->names, name, strlen(name)));
	return NULL;
}

static bool starts_with_guid(char *line)
{
	char *at = line;
	uint64_t guid;

	return scan_words(&at, "0x") || (scan_hex(&at, &guid) && at - line > 8) ||
	       (line[0] == '0' && (line[1] | 0x20) == 'x');
}

struct name_map *name_map_read(struct input *input, struct error *err)
{
	struct name_map *map = xcalloc(1, sizeof(*map));
	bool skipped = false;
	char *line;
	int status;

	while ((status = input_line(input, &line, err)) > 0) {
		const char *fault;

		if (input_line_number(input) > LINE_LIMIT) {
			status = input_error(input, err, "more than %d lines", LINE_LIMIT);
			break;
		}
		line = skip_blanks(line);
		if (!*line || *line == '#')
			continue;
		/* A title or a prompt: it can neither be nor hide an entry. */
		if (!starts_with_guid(line) && !strchr(line, '"')) {
			skipped = true;
			continue;
		}
		fault = read_entry(map, line);
		if (fault) {
			status = input_error(input, err, "%s", fault);
			break;
		}
	}
	if (!status && skipped && !map->by_guid.count)
		status = error_set(
			err,
			"%s: not a node name map: no line is like 0x0002c90200400000 \"leaf01\"",
			input_name(input));
	if (!status)
		return map;
	name_map_free(map);
	return NULL;
}

static struct name_map *load_path(const char *path, struct error *err)
{
	struct input *input = input_open(path, err);
	struct name_map *map = input ? name_map_read(input, err) : NULL;

	input_close(input);
	if (map)
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE, "using %u node names from %s",
			map->by_guid.count, path);
	return map;
}

struct name_map *name_map_load(const char *path, struct error *err)
{
	if (path) {
		struct name_map *map = load_path(path, err);

		if (map && !map->by_guid.count)
			VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN, "%s: the node name map is empty",
				path);
		return map;
	}
	for (size_t i = 0; i < COUNT_OF(default_paths); i++) {
		struct name_map *map;

		if (access(default_paths[i], F_OK)) {
			VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
				"not using the node name map %s, because it does not exist",
				default_paths[i]);
			continue;
		}
		map = load_path(default_paths[i], err);
		if (map)
			return map;
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN, "not using the node name map: %s",
			err->message);
	}
	return xcalloc(1, sizeof(struct name_map));
}

void name_map_apply(const struct name_map *map, struct fabric *fabric)
{
	bool indexed = fabric->indexed_edits == fabric->edits;

	if (!map->by_guid.count)
		return;
	FOR_EACH_NODE(fabric, id) {
		uint32_t number = index_get(&map->by_guid, fabric_node(fabric, id)->guid);

		if (number != INDEX_NONE)
			fabric_set_node_record(fabric, id, NODE_ALIAS, map->names.texts[number],
					       strlen(map->names.texts[number]));
	}
	/* An alias moves nothing that the lookups hold. */
	if (indexed)
		fabric->indexed_edits = fabric->edits;
}
