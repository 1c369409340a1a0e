/* Drawn content that may be taller than its area. The browser's thread only. */
#pragma once

#include "draw.h"
#include "keys.h"

/* Zero is the top. Keep it in the pane's state. */
struct scroll {
	int first; /* the line at the top of the area */
	int count; /* lines so far in this draw; afterwards, all of them */
	struct area area;
};

/* A draw is scroll_begin(), scroll_line() for each line whether in view or not, scroll_end(). */
void scroll_begin(struct scroll *scroll, struct area area);
struct pen scroll_line(struct scroll *scroll);
void scroll_paragraph(struct scroll *scroll, int indent, enum role role, const char *text);
/* Marks that there is more above or below. */
void scroll_end(struct scroll *scroll);

/* Or: scroll_open() gives a tall page, and scroll_close() is given what was left of it. */
struct area scroll_open(struct scroll *scroll, struct area area);
void scroll_close(struct scroll *scroll, struct area rest);

static inline bool scroll_overflows(const struct scroll *scroll)
{
	return scroll->area.height && scroll->count > scroll->area.height;
}

/* Before a draw: moves as little as brings these lines into view. */
void scroll_reveal(struct scroll *scroll, int line, int count);
/* Takes the actions that move up and down. */
bool scroll_act(struct scroll *scroll, enum action action);

/* The same actions for a cursor among `count` items, `page` of them in view. */
bool cursor_act(size_t *cursor, size_t count, int page, enum action action);
