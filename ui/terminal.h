/* The terminal and its signals: all that knows curses. The browser's thread only. */
#pragma once

#include <wchar.h>

#include "keys.h"
#include "theme.h"

/* What the terminal can show beyond ASCII. */
enum repertoire {
	REPERTOIRE_ASCII,
	REPERTOIRE_CONSOLE, /* UTF-8, but the font has little more than lines and whole blocks */
	REPERTOIRE_FULL,
};

struct press {
	unsigned key;	 /* a byte or an enum key */
	int row, column; /* of the mouse */
};

enum terminal_event { TERMINAL_QUIET, TERMINAL_CHANGED, TERMINAL_LEAVE };

int terminal_open(struct error *err);
void terminal_close(void);

enum repertoire terminal_repertoire(void);
/* False on a terminal without colours, and under NO_COLOR. */
bool terminal_has_colour(void);
void terminal_use_theme(const struct theme *theme);

/* For poll(), beside standard input. */
int terminal_signal_descriptor(void);
/* False once no key is waiting. */
bool terminal_read(struct press *press);
/* Resizes or suspends if a signal asked for that. */
enum terminal_event terminal_take_signals(void);

/* A frame is composed in memory. Showing it sends only what differs from the last one. */
void terminal_begin_frame(int *rows, int *columns);
void terminal_put(int row, int column, enum role role, const wchar_t *text, int length);
void terminal_place_cursor(int row, int column);
void terminal_show_frame(void);
/* The next frame is sent whole. */
void terminal_forget_screen(void);
void terminal_ring(void);

/* Between these, drawing goes to a page. Its text, without runs of blank lines, is the caller's. */
void terminal_begin_page(int rows, int columns);
char *terminal_end_page(void);
