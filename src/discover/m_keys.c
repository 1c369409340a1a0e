#include "m_keys.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/index.h"
#include "fabscope/base/input.h"
#include "fabscope/base/text.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/fabric.h"

enum { GUESS_LIMIT = 3, WORD_LIMIT = 5 };

struct key {
	uint64_t value;
	uint32_t users;
};

struct m_keys {
	LIST(struct key) keys; /* each once */
	struct index by_value, by_port, by_exit;
	uint64_t guesses[GUESS_LIMIT]; /* the most used, for a port that the files do not name */
	unsigned guess_count;
	bool has_lone_key;
};

static uint64_t exit_key(uint64_t guid, uint64_t number)
{
	return index_hash((uint64_t[]){ guid, number }, 2 * sizeof(uint64_t));
}

/* Splits the line into numbers. Returns how many, or -1 if a word is none. */
static int read_numbers(char *line, uint64_t numbers[WORD_LIMIT])
{
	static const char separators[] = " \t,;:=\"";
	int count = 0;

	line[strcspn(line, "#")] = '\0';
	for (char *rest, *word = strtok_r(line, separators, &rest); word && count < WORD_LIMIT;
	     word = strtok_r(NULL, separators, &rest))
		if (!text_to_uint(word, UINT64_MAX, &numbers[count++]))
			return -1;
	return count;
}

static uint32_t add_key(struct m_keys *keys, uint64_t value)
{
	uint32_t id = index_get(&keys->by_value, value);

	if (id == INDEX_NONE) {
		id = (uint32_t)keys->keys.count;
		index_put(&keys->by_value, value, id);
		LIST_ADD(&keys->keys, (struct key){ .value = value });
	}
	keys->keys.items[id].users++;
	return id;
}

static int take_key(struct m_keys *keys, struct input *input, char *line, struct error *err)
{
	uint64_t numbers[WORD_LIMIT];
	int count = read_numbers(line, numbers);

	if (count < 0 || count > 2)
		return input_error(
			input, err,
			"expected a key, or a port GUID and its key; hex starts with 0x");
	if (count == 1 && keys->has_lone_key)
		return input_error(input, err, "a second key needs the GUID of its port before it");
	if (keys->by_port.count >= FABRIC_PORT_LIMIT)
		return input_error(input, err, "more than %d ports", FABRIC_PORT_LIMIT);
	keys->has_lone_key |= count == 1;
	if (!count)
		return 0;

	uint32_t id = add_key(keys, numbers[count - 1]);

	if (count == 1)
		keys->keys.items[id].users = UINT32_MAX / 2;
	else
		index_put(&keys->by_port, numbers[0], id);
	return 0;
}

/* GUID:PORT GUID:PORT */
static int take_neighbor(struct m_keys *keys, struct input *input, char *line, struct error *err)
{
	uint64_t numbers[WORD_LIMIT];
	int count = read_numbers(line, numbers);

	if (count != 0 && count != 4)
		return input_error(input, err, "expected GUID:PORT GUID:PORT");
	if (keys->by_exit.count >= FABRIC_PORT_LIMIT)
		return input_error(input, err, "more than %d ports", FABRIC_PORT_LIMIT);
	if (count && index_get(&keys->by_port, numbers[2]) != INDEX_NONE)
		index_put(&keys->by_exit, exit_key(numbers[0], numbers[1]),
			  index_get(&keys->by_port, numbers[2]));
	return 0;
}

static int read_lines(struct m_keys *keys, const char *path,
		      int (*take)(struct m_keys *, struct input *, char *, struct error *),
		      struct error *err)
{
	struct input *input = input_open(path, err);
	char *line;
	int result = input ? 1 : -1;

	while (result > 0 && (result = input_line(input, &line, err)) > 0)
		result = take(keys, input, line, err) < 0 ? -1 : 1;
	if (input)
		input_close(input);
	return result;
}

static int read_neighbors(struct m_keys *keys, const char *key_path, struct error *err)
{
	const char *slash = strrchr(key_path, '/');
	char *path = xasprintf("%.*sneighbors", slash ? (int)(slash + 1 - key_path) : 0, key_path);
	int result = access(path, F_OK) == 0 ? read_lines(keys, path, take_neighbor, err) : 0;

	if (result == 0 && !keys->by_exit.count && keys->keys.count > GUESS_LIMIT)
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN,
			"%s has many keys: without OpenSM's %s, it is not known which a new node needs",
			key_path, path);
	free(path);
	return result;
}

static void choose_guesses(struct m_keys *keys)
{
	while (keys->guess_count < MIN(keys->keys.count, GUESS_LIMIT)) {
		struct key *best = keys->keys.items;

		for (size_t i = 0; i < keys->keys.count; i++)
			if (keys->keys.items[i].users > best->users)
				best = &keys->keys.items[i];
		keys->guesses[keys->guess_count++] = best->value;
		best->users = 0;
	}
}

struct m_keys *m_keys_load(const char *path, struct error *err)
{
	struct m_keys *keys = xcalloc(1, sizeof(*keys));
	int result = read_lines(keys, path, take_key, err);

	if (result == 0 && !keys->keys.count)
		result = error_set(err, "%s: holds no M_Key", path);
	if (result == 0 && keys->keys.count > 1)
		result = read_neighbors(keys, path, err);
	if (result < 0) {
		m_keys_free(keys);
		return NULL;
	}
	choose_guesses(keys);
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE,
		"M_Keys from %s: %zu different, for %u named ports", path, keys->keys.count,
		keys->by_port.count);
	return keys;
}

int m_keys_load_one(const char *path, uint64_t *key, struct error *err)
{
	struct m_keys *keys = xcalloc(1, sizeof(*keys));
	int result = read_lines(keys, path, take_key, err);

	if (result == 0 && (!keys->has_lone_key || keys->by_port.count))
		result = error_set(err, "%s: expected one key and nothing else", path);
	if (result == 0)
		*key = keys->keys.items[0].value;
	m_keys_free(keys);
	return result;
}

void m_keys_free(struct m_keys *keys)
{
	if (!keys)
		return;
	free(keys->keys.items);
	index_free(&keys->by_value);
	index_free(&keys->by_port);
	index_free(&keys->by_exit);
	free(keys);
}

uint64_t m_keys_choose(const struct m_keys *keys, const struct m_key_target *target)
{
	uint32_t id = index_get(&keys->by_port, target->port_guid);

	if (id == INDEX_NONE)
		id = index_get(&keys->by_exit, exit_key(target->exit_guid, target->exit_number));
	if (id == INDEX_NONE)
		return keys->guesses[target->attempt % keys->guess_count];
	if (target->unsure && target->attempt % 2)
		return keys->guesses[target->attempt / 2 % keys->guess_count];
	return keys->keys.items[id].value;
}
