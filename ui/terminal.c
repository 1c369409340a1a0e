#include "terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "fabscope/base/out.h"
#include "fabscope/base/verbose.h"
#include "fabscope/ui/ui.h"

/* A key's bytes arrive together even over ssh, so a lone Esc need not wait long. */
enum { ESCAPE_DELAY_MS = 10, FUNCTION_KEYS = 12 };

static const int caught_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH };

/* A process has one terminal, and signal handlers must reach it. */
static struct {
	SCREEN *screen;
	WINDOW *page; /* drawn on instead of the screen, unless NULL */
	atomic_bool active;
	int signal_pipe[2];
	struct sigaction old_actions[COUNT_OF(caught_signals)];
	enum repertoire repertoire;
	attr_t attributes[ROLE_COUNT];
	int cursor_row, cursor_column; /* the row is -1 to hide it */
} terminal;

/* Both forms of each are taken: terminals and multiplexers disagree with their descriptions. */
static const struct {
	int code;
	unsigned key;
	const char *sequences[3];
} special_keys[] = {
	{ KEY_UP, PRESS_UP, { "\033[A", "\033OA" } },
	{ KEY_DOWN, PRESS_DOWN, { "\033[B", "\033OB" } },
	{ KEY_RIGHT, PRESS_RIGHT, { "\033[C", "\033OC" } },
	{ KEY_LEFT, PRESS_LEFT, { "\033[D", "\033OD" } },
	{ KEY_HOME, PRESS_HOME, { "\033[H", "\033OH", "\033[1~" } },
	{ KEY_END, PRESS_END, { "\033[F", "\033OF", "\033[4~" } },
	{ KEY_PPAGE, PRESS_PAGE_UP, { "\033[5~" } },
	{ KEY_NPAGE, PRESS_PAGE_DOWN, { "\033[6~" } },
	{ KEY_DC, PRESS_DELETE, { "\033[3~" } },
	{ KEY_BTAB, PRESS_BACK_TAB, { "\033[Z" } },
	{ KEY_ENTER, PRESS_ENTER, { NULL } },
	{ '\n', PRESS_ENTER, { NULL } },
	{ KEY_BACKSPACE, PRESS_BACKSPACE, { NULL } },
	{ '\b', PRESS_BACKSPACE, { NULL } },
};

/* Any thread may be the one interrupted, so the work is left to the browser's loop. */
static void note_signal(int number)
{
	int saved = errno;
	char byte = (char)number;

	(void)!write(terminal.signal_pipe[1], &byte, 1);
	errno = saved;
}

static void catch_signal(int number, struct sigaction *old)
{
	struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

	sigaction(number, &action, old);
}

static void release_resources(void)
{
	for (size_t i = 0; i < COUNT_OF(caught_signals); i++)
		sigaction(caught_signals[i], &terminal.old_actions[i], NULL);
	close(terminal.signal_pipe[0]);
	close(terminal.signal_pipe[1]);
}

static enum repertoire find_repertoire(void)
{
	if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0 || text_starts_with(termname(), "vt"))
		return REPERTOIRE_ASCII;
	return text_starts_with(termname(), "linux") ? REPERTOIRE_CONSOLE : REPERTOIRE_FULL;
}

static void set_modes(void)
{
	cbreak();
	noecho();
	nonl();
	nodelay(stdscr, TRUE);
	keypad(stdscr, TRUE);
	idlok(stdscr, TRUE);
	typeahead(-1);
	if (!getenv("ESCDELAY"))
		set_escdelay(ESCAPE_DELAY_MS);
	mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
	mouseinterval(0);
	for (size_t i = 0; i < COUNT_OF(special_keys); i++)
		for (size_t j = 0; j < 3 && special_keys[i].sequences[j]; j++)
			define_key(special_keys[i].sequences[j], special_keys[i].code);
	if (terminal_has_colour()) {
		start_color();
		use_default_colors();
	}
}

static int start_curses(struct error *err)
{
	const char *type = getenv("TERM");

	terminal.screen = newterm(NULL, stdout, stdin);
	if (terminal.screen && tigetstr("cup"))
		return 0;
	if (terminal.screen) {
		endwin();
		delscreen(terminal.screen);
	}
	return error_set(
		err, "cannot draw on a terminal of type '%s'; try TERM=xterm, or -o for a report",
		type ? type : "");
}

int terminal_open(struct error *err)
{
	static const char *const repertoires[] = { "ASCII", "lines and blocks", "Unicode" };

	if (pipe2(terminal.signal_pipe, O_CLOEXEC | O_NONBLOCK) < 0)
		return error_set(err, "cannot make a pipe: %s", strerror(errno));
	/* Curses leaves alone the signals that already have a handler. */
	for (size_t i = 0; i < COUNT_OF(caught_signals); i++)
		catch_signal(caught_signals[i], &terminal.old_actions[i]);
	if (start_curses(err) < 0) {
		release_resources();
		return -1;
	}
	set_modes();
	terminal.repertoire = find_repertoire();
	terminal.active = true;
	VERBOSE(SUBSYSTEM_UI, LEVEL_CHOICE,
		"drawing with %s and %s: TERM is %s, the locale's set %s",
		repertoires[terminal.repertoire], terminal_has_colour() ? "colour" : "no colour",
		termname(), nl_langinfo(CODESET));
	return 0;
}

void ui_restore_terminal(void)
{
	if (atomic_exchange(&terminal.active, false))
		endwin();
}

void terminal_close(void)
{
	ui_restore_terminal();
	delscreen(terminal.screen);
	release_resources();
}

enum repertoire terminal_repertoire(void)
{
	return terminal.repertoire;
}

bool terminal_has_colour(void)
{
	const char *refusal = getenv("NO_COLOR");

	return has_colors() && !(refusal && *refusal);
}

/* The nearest of the first eight colours, where the terminal lacks the one asked for. */
static short available_colour(short colour)
{
	enum { CUBE = 16, GREYS = 232, LIGHT_GREYS = 243 };

	if (colour < COLORS)
		return colour;
	if (colour < CUBE)
		return (short)(colour == 8 ? COLOR_WHITE : colour - 8);
	if (colour >= GREYS)
		return colour >= LIGHT_GREYS ? COLOR_WHITE : COLOR_BLACK;

	int red = (colour - CUBE) / 36, green = (colour - CUBE) / 6 % 6, blue = (colour - CUBE) % 6;
	int half = MAX(red, MAX(green, blue)) / 2;

	return (short)((red > half) | (green > half) << 1 | (blue > half) << 2);
}

void terminal_use_theme(const struct theme *theme)
{
	for (int role = 0; role < ROLE_COUNT; role++) {
		const struct style *style = &theme->styles[role];
		attr_t attributes = (style->emphasis & EMPHASIS_BOLD ? A_BOLD : 0) |
				    (style->emphasis & EMPHASIS_DIM ? A_DIM : 0) |
				    (style->emphasis & EMPHASIS_UNDERLINE ? A_UNDERLINE : 0) |
				    (style->emphasis & EMPHASIS_REVERSE ? A_REVERSE : 0);

		if (terminal_has_colour()) {
			init_pair((short)(role + 1), available_colour(style->foreground),
				  available_colour(style->background));
			attributes |= COLOR_PAIR(role + 1);
		}
		terminal.attributes[role] = attributes;
	}
	bkgdset(' ' | (terminal.attributes[ROLE_PLAIN] & A_COLOR));
	terminal_forget_screen();
}

int terminal_signal_descriptor(void)
{
	return terminal.signal_pipe[0];
}

static struct press mouse_press(void)
{
	MEVENT event;

	if (getmouse(&event) != OK)
		return (struct press){ 0 };
	return (struct press){ .key = event.bstate & BUTTON1_PRESSED   ? PRESS_CLICK
				      : event.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP
				      : event.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
								       : 0,
			       .row = event.y,
			       .column = event.x };
}

/* The key is 0 for a code that means nothing to us. */
static struct press press_of_code(int code)
{
	if (code == KEY_MOUSE)
		return mouse_press();
	for (size_t i = 0; i < COUNT_OF(special_keys); i++)
		if (special_keys[i].code == code)
			return (struct press){ .key = special_keys[i].key };
	if (code >= KEY_F(1) && code <= KEY_F(FUNCTION_KEYS))
		return (struct press){ .key = PRESS_F1 + (unsigned)(code - KEY_F(1)) };
	return (struct press){ .key = code <= UCHAR_MAX ? (unsigned)code : 0 };
}

/* A key that curses does not know would otherwise act as Esc and a string of other keys. */
static bool skip_unknown_sequence(void)
{
	int code = getch();

	if (code != '[') {
		if (code != ERR)
			ungetch(code);
		return false;
	}
	do
		code = getch();
	while (code >= ' ' && code < '@');
	return true;
}

bool terminal_read(struct press *press)
{
	/* Otherwise getch() would show a frame that was only composed. */
	untouchwin(stdscr);
	for (int code; (code = getch()) != ERR;) {
		*press = press_of_code(code);
		if (press->key && !(code == PRESS_ESCAPE && skip_unknown_sequence()))
			return true;
	}
	return false;
}

static void follow_size(void)
{
	struct winsize size;

	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);
	terminal_forget_screen();
}

static void suspend(void)
{
	endwin();
	signal(SIGTSTP, SIG_DFL);
	raise(SIGTSTP);
	catch_signal(SIGTSTP, NULL);
	refresh();
}

enum terminal_event terminal_take_signals(void)
{
	enum terminal_event event = TERMINAL_QUIET;

	for (char number; read(terminal.signal_pipe[0], &number, 1) == 1;) {
		if (number != SIGWINCH && number != SIGTSTP)
			return TERMINAL_LEAVE;
		if (number == SIGTSTP)
			suspend();
		follow_size();
		event = TERMINAL_CHANGED;
	}
	return event;
}

void terminal_begin_frame(int *rows, int *columns)
{
	erase();
	getmaxyx(stdscr, *rows, *columns);
	terminal.cursor_row = -1;
}

void terminal_put(int row, int column, enum role role, const wchar_t *text, int length)
{
	WINDOW *window = terminal.page ? terminal.page : stdscr;

	wattrset(window, terminal.attributes[role]);
	mvwaddnwstr(window, row, column, text, length);
}

void terminal_place_cursor(int row, int column)
{
	terminal.cursor_row = row;
	terminal.cursor_column = column;
}

void terminal_show_frame(void)
{
	bool hidden = terminal.cursor_row < 0;

	/* Where the cursor cannot be hidden, it rests in a corner. */
	if (hidden)
		move(LINES - 1, COLS - 1);
	else
		move(terminal.cursor_row, terminal.cursor_column);
	curs_set(!hidden);
	touchwin(stdscr);
	refresh();
}

void terminal_forget_screen(void)
{
	clearok(curscr, TRUE);
}

void terminal_ring(void)
{
	beep();
}

void terminal_begin_page(int rows, int columns)
{
	terminal.page = newpad(rows, columns);
}

char *terminal_end_page(void)
{
	struct out out = { 0 };
	int limit = MAX(getmaxx(terminal.page), 0) * CCHARW_MAX;
	wchar_t *line = xcalloc((size_t)limit + 1, sizeof(*line));
	bool gap = false;

	for (int row = 0; row < getmaxy(terminal.page); row++) {
		int length = mvwinnwstr(terminal.page, row, 0, line, limit);

		while (length > 0 && line[length - 1] == L' ')
			length--;
		line[MAX(length, 0)] = L'\0';
		if (*line)
			out_printf(&out, "%s%ls\n", gap && out.size ? "\n" : "", line);
		gap = !*line;
	}
	free(line);
	delwin(terminal.page);
	terminal.page = NULL;
	return out_take(&out);
}
