#include "keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct action_info action_infos[ACTION_COUNT] = {
	[ACTION_OVERVIEW] = { "overview", "1", "Overview: the tiers, and what is wrong", "Panes" },
	[ACTION_NODES] = { "nodes", "2", "Nodes: hosts, switches and routers", NULL },
	[ACTION_LINKS] = { "links", "3", "Links: every cable", NULL },
	[ACTION_ERRORS] = { "errors", "4", "Errors: the worst cables first", NULL },
	[ACTION_ROUTE] = { "route", "5", "Route: the way between two nodes", NULL },
	[ACTION_WATCH_LIST] = { "watch-list", "6", "Watch: the cables being worked on", NULL },
	[ACTION_EVENTS] = { "events", "7", "Events: what happened, and when", NULL },
	[ACTION_REPORTS] = { "reports", "8", "Reports: any report, in a pager", NULL },
	[ACTION_NEXT_PANE] = { "next-pane", "Tab", "Next pane", NULL },
	[ACTION_PREVIOUS_PANE] = { "previous-pane", "Shift-Tab", "Previous pane", NULL },

	[ACTION_UP] = { "up", "Up k", "Move up", "Moving" },
	[ACTION_DOWN] = { "down", "Down j", "Move down", NULL },
	[ACTION_LEFT] = { "left", "Left h", "Move or scroll left", NULL },
	[ACTION_RIGHT] = { "right", "Right l", "Move or scroll right", NULL },
	[ACTION_PAGE_UP] = { "page-up", "PgUp Ctrl-B", "Up a page", NULL },
	[ACTION_PAGE_DOWN] = { "page-down", "PgDn Space Ctrl-F", "Down a page", NULL },
	[ACTION_FIRST] = { "first", "g Home", "Go to the top", NULL },
	[ACTION_LAST] = { "last", "G End", "Go to the bottom", NULL },
	[ACTION_OPEN] = { "open", "Enter", "Drill in: node, port, across the cable", NULL },
	[ACTION_BACK] = { "back", "Esc Backspace", "Clear the search, or go back", NULL },

	[ACTION_SEARCH] = { "search", "/", "Search by name, GUID, LID or label", "Finding" },
	[ACTION_NEXT_MATCH] = { "next-match", "n", "Next match", NULL },
	[ACTION_PREVIOUS_MATCH] = { "previous-match", "N", "Previous match", NULL },
	[ACTION_FOCUS] = { "focus", "f", "Focus every pane on a pattern", NULL },
	[ACTION_MORE_DETAIL] = { "more-detail", "+ =", "More detail", NULL },
	[ACTION_LESS_DETAIL] = { "less-detail", "-", "Less detail", NULL },
	[ACTION_SORT_LEFT] = { "sort-left", "<", "Sort by the column to the left", NULL },
	[ACTION_SORT_RIGHT] = { "sort-right", ">", "Sort by the column to the right", NULL },
	[ACTION_SORT_REVERSE] = { "sort-reverse", "I", "Invert the order", NULL },
	[ACTION_CYCLE] = { "cycle", "c", "Change what the pane shows", NULL },

	[ACTION_WATCH] = { "watch", "w", "Watch this cable, or a node's cables", "Cable work" },
	[ACTION_UNWATCH_ALL] = { "unwatch-all", "W", "Empty the watch list", NULL },
	[ACTION_BASELINE] = { "baseline", "b", "Count changes from now; clears nothing", NULL },
	[ACTION_BELL] = { "bell", "B", "Ring when a watched cable changes", NULL },
	[ACTION_BEACON] = { "beacon", "L", "Light the port's LED (Omni-Path)", NULL },
	[ACTION_CABLING] = { "cabling", "C", "What differs from the plan (-T)", NULL },
	[ACTION_CHANGES] = { "changes", "A", "What has changed (--against)", NULL },

	[ACTION_PICK_SOURCE] = { "source", "s", "Start a route here", "Routes" },
	[ACTION_PICK_DESTINATION] = { "destination", "d", "End the route here", NULL },
	[ACTION_TYPE_SOURCE] = { "type-source", "S", "Type the route's source", NULL },
	[ACTION_TYPE_DESTINATION] = { "type-destination", "D", "Type the route's destination",
				      NULL },
	[ACTION_SWAP_ENDS] = { "swap-ends", "x", "Swap the route's ends", NULL },
	[ACTION_PREVIOUS_LID] = { "previous-lid", "[", "Previous LID of an LMC range", NULL },
	[ACTION_NEXT_LID] = { "next-lid", "]", "Next LID of an LMC range", NULL },
	[ACTION_PREVIOUS_RAIL] = { "previous-rail", "{", "Previous rail of the hosts", NULL },
	[ACTION_NEXT_RAIL] = { "next-rail", "}", "Next rail of the hosts", NULL },
	[ACTION_CABLE_USERS] = { "cable-users", "u", "Who uses this cable", NULL },
	[ACTION_UNICAST_TABLE] = { "unicast-table", "t", "This switch's unicast table", NULL },
	[ACTION_MULTICAST_TABLE] = { "multicast-table", "m", "This switch's multicast table",
				     NULL },
	[ACTION_ANALYSES] = { "analyses", "a", "Analyse the routes", NULL },
	[ACTION_COUNT_PATHS] = { "count-paths", "p", "In Links: count the paths on each cable",
				 NULL },

	[ACTION_RAW_LINES] = { "raw-lines", "r", "Its events; on an event, the lines behind it",
			       "Logs" },
	[ACTION_FOCUS_JOB] = { "focus-job", "J", "In Events: focus on the MPI job's hosts", NULL },
	[ACTION_VERBOSITY] = { "verbosity", "v", "Messages, and how much fabscope explains", NULL },

	[ACTION_EXPORT] = { "export", "e", "Save this view, or a snapshot", "Program" },
	[ACTION_REFRESH] = { "refresh", "R F5", "Sweep now, and work everything out anew", NULL },
	[ACTION_CHANGE_PORT] = { "change-port", "P", "Change the local port", NULL },
	[ACTION_THEME] = { "theme", "T", "Change the colours", NULL },
	[ACTION_REDRAW] = { "redraw", "Ctrl-L", "Redraw the screen", NULL },
	[ACTION_HELP] = { "help", "? F1", "Help", NULL },
	[ACTION_QUIT] = { "quit", "q F10", "Quit", NULL },
};

enum { LAST_KEY = PRESS_F1 + 11 };

static struct short_text key_name(unsigned key)
{
	static const char *const names[] = {
		[' '] = "Space",
		[PRESS_TAB] = "Tab",
		[PRESS_ENTER] = "Enter",
		[PRESS_ESCAPE] = "Esc",
		[PRESS_BACKSPACE] = "Backspace",
		[PRESS_UP] = "Up",
		[PRESS_DOWN] = "Down",
		[PRESS_LEFT] = "Left",
		[PRESS_RIGHT] = "Right",
		[PRESS_PAGE_UP] = "PgUp",
		[PRESS_PAGE_DOWN] = "PgDn",
		[PRESS_HOME] = "Home",
		[PRESS_END] = "End",
		[PRESS_DELETE] = "Delete",
		[PRESS_BACK_TAB] = "Shift-Tab",
	};
	struct short_text name = { "" };

	if (key < COUNT_OF(names) && names[key])
		text_copy(name.text, sizeof(name.text), names[key]);
	else if (key >= PRESS_F1)
		snprintf(name.text, sizeof(name.text), "F%u", key - PRESS_F1 + 1);
	else if (key <= PRESS_CONTROL('Z'))
		snprintf(name.text, sizeof(name.text), "Ctrl-%c", (char)(key + '@'));
	else if (key > ' ' && key < PRESS_BACKSPACE)
		name.text[0] = (char)key;
	return name;
}

/* 0 if no key has that name. */
static unsigned key_from_name(const char *name)
{
	if (!name[1])
		return *name > ' ' ? (unsigned)*name : 0;
	for (unsigned key = 1; key <= LAST_KEY; key++)
		if (strcasecmp(key_name(key).text, name) == 0)
			return key;
	return 0;
}

enum action keymap_action(const struct keymap *keymap, unsigned key)
{
	for (int action = 0; action < ACTION_COUNT; action++)
		for (int i = 0; i < KEYS_PER_ACTION && keymap->keys[action][i]; i++)
			if (keymap->keys[action][i] == key)
				return action;
	return ACTION_NONE;
}

static void unbind(struct keymap *keymap, unsigned key)
{
	unsigned *keys = keymap->keys[keymap_action(keymap, key)];
	int kept = 0;

	for (int i = 0; i < KEYS_PER_ACTION; i++)
		if (keys[i] != key)
			keys[kept++] = keys[i];
	if (kept < KEYS_PER_ACTION)
		keys[kept] = 0;
}

/* Replaces the action's keys, taking them from whichever action had them. */
static int bind(struct keymap *keymap, enum action action, const char *names, struct error *err)
{
	unsigned *keys = keymap->keys[action];
	char *copy = xstrdup(names), *rest = copy;
	int result = 0, count = 0;

	memset(keys, 0, sizeof(keymap->keys[action]));
	for (const char *name; result == 0 && (name = strtok_r(rest, " \t", &rest));) {
		unsigned key = key_from_name(name);

		if (!key) {
			result = error_usage(
				err,
				"'%s' is not a key; use a character, or a name such as Enter, PgDn, F2 or Ctrl-E",
				name);
		} else if (count == KEYS_PER_ACTION) {
			result = error_usage(err, "an action takes at most %d keys",
					     KEYS_PER_ACTION);
		} else if (keymap_action(keymap, key) != action) {
			unbind(keymap, key);
			keys[count++] = key;
		}
	}
	free(copy);
	return result;
}

static int apply_setting(struct keymap *keymap, const struct setting *setting, struct error *err)
{
	enum action nearest = ACTION_QUIT;
	struct error mistake;

	for (int action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
		if (text_distance(setting->key, action_infos[action].name) <
		    text_distance(setting->key, action_infos[nearest].name))
			nearest = action;
	if (strcasecmp(setting->key, action_infos[nearest].name) != 0)
		return setting_error(setting, err, "no such action; did you mean %s?",
				     action_infos[nearest].name);
	if (bind(keymap, nearest, setting->value, &mistake) < 0)
		return setting_error(setting, err, "%s", mistake.message);
	return 0;
}

int keymap_load(struct keymap *keymap, const struct settings *settings, struct error *err)
{
	*keymap = (struct keymap){ 0 };
	for (int action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
		if (bind(keymap, action, action_infos[action].keys, err) < 0)
			return -1;
	for (size_t i = 0; i < settings->all.count; i++) {
		const struct setting *setting = &settings->all.items[i];

		if (strcmp(setting->section, "keys") == 0 &&
		    apply_setting(keymap, setting, err) < 0)
			return -1;
	}
	return 0;
}

struct short_text keymap_names(const struct keymap *keymap, enum action action, int limit)
{
	struct short_text names = { "" };

	for (int i = 0; i < MIN(limit, KEYS_PER_ACTION) && keymap->keys[action][i]; i++)
		text_append(names.text, sizeof(names.text), " ", "%s",
			    key_name(keymap->keys[action][i]).text);
	return names;
}
