/* Colours by role, from themes/NAME.ini. The browser's thread only. */
#pragma once

#include "fabscope/analysis/sheet.h"
#include "fabscope/base/input.h"

/* The first six are those of enum tone, in its order. */
enum role {
	ROLE_PLAIN,
	ROLE_QUIET,
	ROLE_GOOD,
	ROLE_NOTICE,
	ROLE_WARNING,
	ROLE_BAD,
	ROLE_STRONG, /* a name or a figure that the eye looks for */
	ROLE_LABEL,  /* what a figure is */
	ROLE_HEADING,
	ROLE_BORDER,
	ROLE_GRAPH, /* bars and sparklines of what is not a fault */
	ROLE_KEY,
	ROLE_MATCH,
	ROLE_CURSOR,
	ROLE_BAR, /* the top line */
	ROLE_TAB, /* the pane in view */
	ROLE_COLUMNS,
	ROLE_SORTED,	  /* the title of the column that orders the rows */
	ROLE_GOOD_BANNER, /* filled blocks, to be read from a step away */
	ROLE_WARNING_BANNER,
	ROLE_BAD_BANNER,
	ROLE_COUNT
};

static inline enum role tone_role(enum tone tone)
{
	return (enum role)tone;
}

enum emphasis {
	EMPHASIS_BOLD = 1 << 0,
	EMPHASIS_DIM = 1 << 1,
	EMPHASIS_UNDERLINE = 1 << 2,
	EMPHASIS_REVERSE = 1 << 3,
};

enum { COLOUR_DEFAULT = -1 };

struct style {
	short foreground, background; /* 0 to 255, or COLOUR_DEFAULT */
	unsigned emphasis;
};

struct theme {
	char name[64];
	struct style styles[ROLE_COUNT];
};

/* A file in the user's themes folder, else a built-in theme. A name with a slash is a path. */
int theme_load(struct theme *theme, const char *name, struct error *err);
/* Adds the roles that a theme file sets. */
int theme_read(struct theme *theme, struct input *input, struct error *err);
