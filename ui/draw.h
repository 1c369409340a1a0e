/*
 * Drawing by role. Everything is clipped, so that a pane need not check that it fits, and all text
 * is escaped, so that it may come from the fabric. The browser's thread only.
 */
#pragma once

#include "theme.h"

/* A rectangle of the screen. It may be empty. */
struct area {
	int top, left, height, width;
};

/* Each cuts a strip off *area, as much of it as there is, and returns the strip. */
struct area area_take_top(struct area *area, int height);
struct area area_take_bottom(struct area *area, int height);
struct area area_take_left(struct area *area, int width);
struct area area_take_right(struct area *area, int width);
bool area_holds(struct area area, int row, int column);

/* Until it is called with NULL, only the rows of *area are drawn. */
void draw_clip(const struct area *area);

/* Writes one line from left to right. */
struct pen {
	int row, column; /* on the screen */
	int left, right; /* `right` is one past the last column */
	/* Unless ROLE_PLAIN, this replaces the role of all that is drawn: for the cursor's row. */
	enum role wash;
};

/* For a row outside the area, a pen that draws nothing. */
struct pen pen_at(struct area area, int row);
/* Takes the area's top line, and returns a pen for it. */
struct pen pen_next(struct area *area);
/* Takes the next `width` columns from *pen, and returns a pen for them. */
struct pen pen_take(struct pen *pen, int width);
/* Likewise from the right end. */
struct pen pen_take_right(struct pen *pen, int width);

static inline int pen_room(const struct pen *pen)
{
	return pen->right > pen->column ? pen->right - pen->column : 0;
}

/* Paints the rest of the line in `role`, and makes that the wash. The pen does not move. */
void pen_wash(struct pen *pen, enum role role);
/* Moves to a column counted from the pen's left edge, but never backwards. */
void pen_move(struct pen *pen, int column);

/* Text that does not fit ends in an ellipsis. */
void pen_text(struct pen *pen, enum role role, const char *text);
__attribute__((format(printf, 3, 4))) void pen_printf(struct pen *pen, enum role role,
						      const char *format, ...);
/* The first `length` bytes of a terminated text. */
void pen_span(struct pen *pen, enum role role, const char *text, size_t length);
/* With every occurrence of `sought`, in any case, marked as a match. */
void pen_marked(struct pen *pen, enum role role, const char *text, const char *sought);

enum align { ALIGN_LEFT, ALIGN_RIGHT, ALIGN_CENTRE };

/* Always moves by `width`. */
void pen_cell(struct pen *pen, enum role role, const char *text, int width, enum align align);
/* A value in its own tone, as a table shows it: text to the left and numbers to the right. */
void pen_value(struct pen *pen, struct value value, enum show show, int width);
/* "leaf02/6". Cuts the name rather than the number, which is what one looks for on the rack. */
void pen_port(struct pen pen, enum role role, const struct fabric *fabric, port_id port);
enum role value_role(struct value value);
enum align show_align(enum show show);
/* The columns that pen_text() would need. */
int draw_width(const char *text);

/* Each has a plain ASCII form, for terminals and locales without the other. */
enum glyph {
	GLYPH_HORIZONTAL,
	GLYPH_VERTICAL,
	GLYPH_TOP_LEFT,
	GLYPH_TOP_RIGHT,
	GLYPH_BOTTOM_LEFT,
	GLYPH_BOTTOM_RIGHT,
	GLYPH_BRANCH, /* a vertical with an arm to the right */
	GLYPH_UP,
	GLYPH_DOWN,
	GLYPH_LEFT,
	GLYPH_RIGHT,
	GLYPH_CURSOR,
	GLYPH_BULLET,
	GLYPH_DOT,
	GLYPH_BLOCK,
	GLYPH_ELLIPSIS,
	GLYPH_COUNT
};

/* One column wide, to be drawn as text. */
const char *glyph_text(enum glyph glyph);
void pen_glyphs(struct pen *pen, enum role role, enum glyph glyph, int count);

/* `share` is 0 to 1. Any share above 0 shows. */
void pen_bar(struct pen *pen, enum role role, double share, int width);
/* A column an amount, scaled to `top`, or to the largest if that is 0. Zero looks different. */
void pen_sparkline(struct pen *pen, enum role role, const double *amounts, int count, double top);
/* A title in a rule that fills the rest of the line. `title` may be "". */
void pen_heading(struct pen *pen, const char *title);

/* Blanks the area, frames it, and returns the inside. `title` may be "". */
struct area draw_box(struct area area, const char *title);
/* The bytes of the first line when the text is wrapped to `width`. Sets *rest to the next line. */
size_t draw_wrap(const char *text, int width, const char **rest);
/* Wraps the text at spaces and new lines, taking lines from the top of *area. */
void draw_paragraph(struct area *area, enum role role, const char *text);
/* A wrapped message in the middle of the area: for a pane with nothing to list. */
void draw_notice(struct area area, enum role role, const char *text);
