/* Keys name actions, and actions carry their help. The browser's thread only. */
#pragma once

#include "fabscope/base/settings.h"
#include "fabscope/base/text.h"

enum action {
	ACTION_NONE,

	/* In the order of enum tab. */
	ACTION_OVERVIEW,
	ACTION_NODES,
	ACTION_LINKS,
	ACTION_ERRORS,
	ACTION_ROUTE,
	ACTION_WATCH_LIST,
	ACTION_EVENTS,
	ACTION_REPORTS,
	ACTION_NEXT_PANE,
	ACTION_PREVIOUS_PANE,

	ACTION_UP,
	ACTION_DOWN,
	ACTION_LEFT,
	ACTION_RIGHT,
	ACTION_PAGE_UP,
	ACTION_PAGE_DOWN,
	ACTION_FIRST,
	ACTION_LAST,
	ACTION_OPEN,
	ACTION_BACK,

	ACTION_SEARCH,
	ACTION_NEXT_MATCH,
	ACTION_PREVIOUS_MATCH,
	ACTION_FOCUS,
	ACTION_MORE_DETAIL,
	ACTION_LESS_DETAIL,
	ACTION_SORT_LEFT,
	ACTION_SORT_RIGHT,
	ACTION_SORT_REVERSE,
	ACTION_CYCLE, /* the pane's next way to show its subject */

	ACTION_WATCH,
	ACTION_UNWATCH_ALL,
	ACTION_BASELINE,
	ACTION_BELL,
	ACTION_BEACON,
	ACTION_CABLING,
	ACTION_CHANGES,

	ACTION_PICK_SOURCE,
	ACTION_PICK_DESTINATION,
	ACTION_TYPE_SOURCE,
	ACTION_TYPE_DESTINATION,
	ACTION_SWAP_ENDS,
	ACTION_PREVIOUS_LID,
	ACTION_NEXT_LID,
	ACTION_PREVIOUS_RAIL,
	ACTION_NEXT_RAIL,
	ACTION_CABLE_USERS,
	ACTION_UNICAST_TABLE,
	ACTION_MULTICAST_TABLE,
	ACTION_ANALYSES,
	ACTION_COUNT_PATHS,

	ACTION_RAW_LINES,
	ACTION_FOCUS_JOB,
	ACTION_VERBOSITY,

	ACTION_EXPORT,
	ACTION_REFRESH,
	ACTION_CHANGE_PORT,
	ACTION_THEME,
	ACTION_REDRAW,
	ACTION_HELP,
	ACTION_QUIT,
	ACTION_COUNT
};

/* A key is a byte, or one of these. */
enum key {
	PRESS_TAB = '\t',
	PRESS_ENTER = '\r',
	PRESS_ESCAPE = 0x1b,
	PRESS_BACKSPACE = 0x7f,
	PRESS_UP = 0x100,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_DELETE,
	PRESS_BACK_TAB,
	PRESS_CLICK,
	PRESS_WHEEL_UP,
	PRESS_WHEEL_DOWN,
	PRESS_F1, /* F2 to F12 follow */
};

#define PRESS_CONTROL(letter) ((letter)&0x1f)

struct action_info {
	const char *name; /* in the [keys] settings */
	const char *keys; /* the default ones, separated by spaces */
	const char *help;
	const char *group; /* set on the first action of each group */
};

extern const struct action_info action_infos[ACTION_COUNT];

enum { KEYS_PER_ACTION = 4 };

struct keymap {
	unsigned keys[ACTION_COUNT][KEYS_PER_ACTION]; /* ended by 0 if there are fewer */
};

/* The default keys, as changed by the [keys] settings. */
int keymap_load(struct keymap *keymap, const struct settings *settings, struct error *err);
enum action keymap_action(const struct keymap *keymap, unsigned key);
/* The names of at most `limit` of the action's keys, separated by spaces. */
struct short_text keymap_names(const struct keymap *keymap, enum action action, int limit);
