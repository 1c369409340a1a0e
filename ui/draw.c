#include "draw.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "terminal.h"

enum { RUN_LIMIT = 256, ESCAPE_WIDTH = 4, NOTICE_WIDTH = 72 };

/* By enum repertoire. */
static const char *const glyphs[GLYPH_COUNT][3] = {
	[GLYPH_HORIZONTAL] = { "-", "─", "─" },	 [GLYPH_VERTICAL] = { "|", "│", "│" },
	[GLYPH_TOP_LEFT] = { "+", "┌", "┌" },	 [GLYPH_TOP_RIGHT] = { "+", "┐", "┐" },
	[GLYPH_BOTTOM_LEFT] = { "+", "└", "└" }, [GLYPH_BOTTOM_RIGHT] = { "+", "┘", "┘" },
	[GLYPH_BRANCH] = { "+", "├", "├" },	 [GLYPH_UP] = { "^", "↑", "▲" },
	[GLYPH_DOWN] = { "v", "↓", "▼" },	 [GLYPH_LEFT] = { "<", "<", "←" },
	[GLYPH_RIGHT] = { ">", ">", "→" },	 [GLYPH_CURSOR] = { ">", ">", ">" },
	[GLYPH_BULLET] = { "*", "■", "■" },	 [GLYPH_DOT] = { ".", "·", "·" },
	[GLYPH_BLOCK] = { "#", "█", "█" },	 [GLYPH_ELLIPSIS] = { "~", "~", "…" },
};

static int clamp(int value, int low, int high)
{
	return MAX(low, MIN(value, high));
}

struct area area_take_top(struct area *area, int height)
{
	struct area strip = *area;

	strip.height = clamp(height, 0, area->height);
	area->top += strip.height;
	area->height -= strip.height;
	return strip;
}

struct area area_take_bottom(struct area *area, int height)
{
	struct area strip = *area;

	*area = area_take_top(&strip, strip.height - MAX(height, 0));
	return strip;
}

struct area area_take_left(struct area *area, int width)
{
	struct area strip = *area;

	strip.width = clamp(width, 0, area->width);
	area->left += strip.width;
	area->width -= strip.width;
	return strip;
}

struct area area_take_right(struct area *area, int width)
{
	struct area strip = *area;

	*area = area_take_left(&strip, strip.width - MAX(width, 0));
	return strip;
}

bool area_holds(struct area area, int row, int column)
{
	return row >= area.top && row < area.top + area.height && column >= area.left &&
	       column < area.left + area.width;
}

static const struct area *clip;

void draw_clip(const struct area *area)
{
	clip = area;
}

struct pen pen_at(struct area area, int row)
{
	if (row < 0 || row >= area.height)
		return (struct pen){ .row = -1 };
	return (struct pen){ area.top + row, area.left, area.left, area.left + area.width,
			     ROLE_PLAIN };
}

struct pen pen_next(struct area *area)
{
	return pen_at(area_take_top(area, 1), 0);
}

struct pen pen_take(struct pen *pen, int width)
{
	struct pen part = *pen;

	pen->column += clamp(width, 0, pen_room(pen));
	part.left = part.column;
	part.right = pen->column;
	return part;
}

struct pen pen_take_right(struct pen *pen, int width)
{
	struct pen part = *pen;

	pen->right -= clamp(width, 0, pen_room(pen));
	part.left = part.column = pen->right;
	return part;
}

void pen_move(struct pen *pen, int column)
{
	pen->column = clamp(pen->left + column, pen->column, pen->right);
}

/* One character of a text, as it will be shown. */
struct shown {
	wchar_t characters[ESCAPE_WIDTH];
	int count, width;
};

/* Reads the character at *text and moves past it. `first` has nothing to combine with. */
static inline struct shown next_shown(const char **text, bool first)
{
	static const char digits[] = "0123456789abcdef";
	unsigned char byte = (unsigned char)**text;
	uint32_t code;

	if (byte >= ' ' && byte < 0x7f) {
		(*text)++;
		return (struct shown){ { byte }, 1, 1 };
	}

	size_t length = text_safe_character(*text, &code);
	int width =
		length && terminal_repertoire() != REPERTOIRE_ASCII ? wcwidth((wchar_t)code) : -1;

	if (width > 0 || (width == 0 && !first)) {
		*text += length;
		return (struct shown){ { (wchar_t)code }, 1, width };
	}
	(*text)++;
	return (struct shown){ { L'\\', L'x', digits[byte >> 4], digits[byte & 0xf] },
			       ESCAPE_WIDTH,
			       ESCAPE_WIDTH };
}

/* How much of the text before `end` fits in `room`. Returns where it stops, and sets *width. */
static const char *measure(const char *text, const char *end, int room, int *width)
{
	*width = 0;
	while (text < end) {
		const char *next = text;
		struct shown shown = next_shown(&next, !*width);

		if (shown.width > room - *width)
			break;
		*width += shown.width;
		text = next;
	}
	return text;
}

int draw_width(const char *text)
{
	int width;

	measure(text, text + strlen(text), INT32_MAX, &width);
	return width;
}

static void put(const struct pen *pen, int column, enum role role, const wchar_t *run, int length)
{
	if (!clip || (pen->row >= clip->top && pen->row < clip->top + clip->height))
		terminal_put(pen->row, column, pen->wash ? pen->wash : role, run, length);
}

/* The caller has measured that it fits. */
static void put_span(struct pen *pen, enum role role, const char *text, const char *end)
{
	int start = pen->column;

	while (text < end) {
		wchar_t run[RUN_LIMIT + ESCAPE_WIDTH];
		int count = 0, column = pen->column;

		while (text < end && count < RUN_LIMIT) {
			struct shown shown = next_shown(&text, pen->column == start);

			memcpy(run + count, shown.characters, sizeof(shown.characters));
			count += shown.count;
			pen->column += shown.width;
		}
		put(pen, column, role, run, count);
	}
}

static void repeat(struct pen *pen, enum role role, const char *character, int count)
{
	wchar_t run[RUN_LIMIT];

	count = clamp(count, 0, pen_room(pen));
	wmemset(run, next_shown(&character, true).characters[0], (size_t)MIN(count, RUN_LIMIT));
	for (; count > 0; count -= RUN_LIMIT) {
		int length = MIN(count, RUN_LIMIT);

		put(pen, pen->column, role, run, length);
		pen->column += length;
	}
}

void pen_wash(struct pen *pen, enum role role)
{
	pen->wash = role;

	struct pen brush = *pen;

	repeat(&brush, role, " ", pen_room(pen));
}

void pen_span(struct pen *pen, enum role role, const char *text, size_t length)
{
	const char *end = text + length;
	int room = pen_room(pen), width;

	if (!room)
		return;
	if (measure(text, end, room, &width) >= end) {
		put_span(pen, role, text, end);
		return;
	}
	put_span(pen, role, text, measure(text, end, room - 1, &width));
	pen_glyphs(pen, role, GLYPH_ELLIPSIS, 1);
	pen->column = pen->right;
}

void pen_text(struct pen *pen, enum role role, const char *text)
{
	pen_span(pen, role, text, strlen(text));
}

void pen_marked(struct pen *pen, enum role role, const char *text, const char *sought)
{
	size_t length = strlen(sought);

	for (const char *match; length && pen_room(pen) && (match = strcasestr(text, sought));) {
		pen_span(pen, role, text, (size_t)(match - text));
		pen_span(pen, ROLE_MATCH, match, length);
		text = match + length;
	}
	pen_text(pen, role, text);
}

void pen_printf(struct pen *pen, enum role role, const char *format, ...)
{
	char text[1024];
	va_list arguments;

	if (!pen_room(pen))
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	pen_text(pen, role, text);
}

void pen_cell(struct pen *pen, enum role role, const char *text, int width, enum align align)
{
	struct pen cell = pen_take(pen, width);
	int spare = align == ALIGN_LEFT ? 0 : pen_room(&cell) - draw_width(text);

	pen_move(&cell, align == ALIGN_CENTRE ? spare / 2 : spare);
	pen_text(&cell, role, text);
}

void pen_port(struct pen pen, enum role role, const struct fabric *fabric, port_id port)
{
	const char *name = fabric_node_name(fabric, fabric_port(fabric, port)->node);
	struct short_text number = text_count(fabric_port(fabric, port)->number);
	int width = draw_width(name), room = pen_room(&pen) - 1 - draw_width(number.text);

	pen_cell(&pen, role, name, MIN(width, room), ALIGN_LEFT);
	pen_printf(&pen, role, "/%s", number.text);
}

enum role value_role(struct value value)
{
	bool lacking = value.kind == VALUE_NONE || value.kind == VALUE_UNSUPPORTED;

	return !value.tone && lacking ? ROLE_QUIET : tone_role(value.tone);
}

enum align show_align(enum show show)
{
	return show == SHOW_TEXT || show == SHOW_GUID || show == SHOW_TIME ? ALIGN_LEFT
									   : ALIGN_RIGHT;
}

void pen_value(struct pen *pen, struct value value, enum show show, int width)
{
	char buffer[CELL_SIZE];

	pen_cell(pen, value_role(value), value_format(value, show, buffer), width,
		 show_align(show));
}

const char *glyph_text(enum glyph glyph)
{
	return glyphs[glyph][terminal_repertoire()];
}

void pen_glyphs(struct pen *pen, enum role role, enum glyph glyph, int count)
{
	repeat(pen, role, glyph_text(glyph), count);
}

/* A share of `steps`, of which anything above zero gets at least one. */
static int steps_of(double share, int steps)
{
	return share > 0 ? clamp((int)lround(MIN(share, 1) * steps), MIN(1, steps), steps) : 0;
}

void pen_bar(struct pen *pen, enum role role, double share, int width)
{
	/* Whole blocks would run together from one row to the next. */
	struct pen bar = pen_take(pen, width);
	int parts = terminal_repertoire() == REPERTOIRE_FULL ? 2 : 1;
	int filled = steps_of(share, pen_room(&bar) * parts);

	repeat(&bar, role, terminal_repertoire() == REPERTOIRE_ASCII ? "#" : "■", filled / parts);
	repeat(&bar, role, "▪", filled % parts);
	pen_glyphs(&bar, ROLE_BORDER, GLYPH_DOT, pen_room(&bar));
}

void pen_sparkline(struct pen *pen, enum role role, const double *amounts, int count, double top)
{
	static const char *const levels[][8] = {
		[REPERTOIRE_ASCII] = { ":", ":", ":", "|", "|", "|", "#", "#" },
		[REPERTOIRE_CONSOLE] = { "░", "░", "░", "▒", "▒", "▒", "█", "█" },
		[REPERTOIRE_FULL] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
	};
	bool scaled = top > 0;

	for (int i = 0; i < count && !scaled; i++)
		top = MAX(top, amounts[i]);
	for (int i = 0; i < count; i++) {
		int level = amounts[i] > 0 ? steps_of(amounts[i] / top, 8) : 0;

		if (level)
			repeat(pen, role, levels[terminal_repertoire()][level - 1], 1);
		else
			pen_glyphs(pen, ROLE_BORDER, GLYPH_DOT, 1);
	}
}

void pen_heading(struct pen *pen, const char *title)
{
	pen_glyphs(pen, ROLE_BORDER, GLYPH_HORIZONTAL, 1);
	if (*title)
		pen_printf(pen, ROLE_HEADING, " %s ", title);
	pen_glyphs(pen, ROLE_BORDER, GLYPH_HORIZONTAL, pen_room(pen));
}

struct area draw_box(struct area area, const char *title)
{
	for (int row = 0; row < area.height; row++) {
		bool top = row == 0, bottom = row == area.height - 1;
		struct pen pen = pen_at(area, row);
		struct pen last = pen_take_right(&pen, 1);

		pen_glyphs(&pen, ROLE_BORDER,
			   top	    ? GLYPH_TOP_LEFT
			   : bottom ? GLYPH_BOTTOM_LEFT
				    : GLYPH_VERTICAL,
			   1);
		pen_wash(&pen, ROLE_PLAIN);
		if (top || bottom)
			pen_heading(&pen, top ? title : "");
		pen_glyphs(&last, ROLE_BORDER,
			   top	    ? GLYPH_TOP_RIGHT
			   : bottom ? GLYPH_BOTTOM_RIGHT
				    : GLYPH_VERTICAL,
			   1);
	}
	area_take_top(&area, 1);
	area_take_bottom(&area, 1);
	area_take_left(&area, 1);
	area_take_right(&area, 1);
	return area;
}

size_t draw_wrap(const char *text, int width, const char **rest)
{
	const char *end = strchrnul(text, '\n');
	int used;
	const char *stop = measure(text, end, MAX(width, ESCAPE_WIDTH), &used);

	if (stop < end) {
		const char *space = memrchr(text, ' ', (size_t)(stop - text) + 1);

		stop = space && space > text ? space : stop;
	}
	*rest = stop + (*stop == ' ' || *stop == '\n');
	return (size_t)(stop - text);
}

void draw_paragraph(struct area *area, enum role role, const char *text)
{
	for (const char *rest; *text && area->height; text = rest) {
		struct pen pen = pen_next(area);

		pen_span(&pen, role, text, draw_wrap(text, area->width, &rest));
	}
}

void draw_notice(struct area area, enum role role, const char *text)
{
	int limit = MIN(area.width - 2, NOTICE_WIDTH), lines = 0, widest = 0;

	for (const char *line = text, *rest; *line; line = rest, lines++) {
		int width;

		measure(line, line + draw_wrap(line, limit, &rest), INT32_MAX, &width);
		widest = MAX(widest, width);
	}
	area_take_top(&area, (area.height - lines) * 2 / 5);
	area_take_left(&area, (area.width - widest) / 2);
	area.width = MIN(area.width, widest);
	draw_paragraph(&area, role, text);
}
