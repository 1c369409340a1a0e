#include "scroll.h"

static int last_first(const struct scroll *scroll)
{
	return MAX(scroll->count - scroll->area.height, 0);
}

void scroll_begin(struct scroll *scroll, struct area area)
{
	scroll->area = area;
	scroll->first = MIN(scroll->first, last_first(scroll));
	scroll->count = 0;
}

struct pen scroll_line(struct scroll *scroll)
{
	return pen_at(scroll->area, scroll->count++ - scroll->first);
}

void scroll_paragraph(struct scroll *scroll, int indent, enum role role, const char *text)
{
	for (const char *rest; *text; text = rest) {
		struct pen pen = scroll_line(scroll);

		pen_move(&pen, indent);
		pen_span(&pen, role, text, draw_wrap(text, scroll->area.width - indent - 1, &rest));
	}
}

void scroll_end(struct scroll *scroll)
{
	struct area area = scroll->area;
	struct area edge = area_take_right(&area, 1);
	struct pen top = pen_at(edge, 0), bottom = pen_at(edge, edge.height - 1);

	pen_glyphs(&top, ROLE_KEY, GLYPH_UP, scroll->first > 0);
	pen_glyphs(&bottom, ROLE_KEY, GLYPH_DOWN, scroll->first < last_first(scroll));
}

struct area scroll_open(struct scroll *scroll, struct area area)
{
	enum { PAGE_HEIGHT = 4096 };

	scroll_begin(scroll, area);
	draw_clip(&scroll->area);
	return (struct area){ area.top - scroll->first, area.left, PAGE_HEIGHT,
			      MAX(area.width - 1, 0) };
}

void scroll_close(struct scroll *scroll, struct area rest)
{
	draw_clip(NULL);
	scroll->count = rest.top - (scroll->area.top - scroll->first);
	scroll_end(scroll);
}

void scroll_reveal(struct scroll *scroll, int line, int count)
{
	scroll->count = MAX(scroll->count, line + count);
	scroll->first = MAX(scroll->first, line + count - scroll->area.height);
	scroll->first = MAX(MIN(scroll->first, line), 0);
}

bool scroll_act(struct scroll *scroll, enum action action)
{
	size_t first = (size_t)scroll->first;

	if (!cursor_act(&first, (size_t)last_first(scroll) + 1, scroll->area.height, action))
		return false;
	scroll->first = (int)first;
	return true;
}

bool cursor_act(size_t *cursor, size_t count, int page, enum action action)
{
	size_t step = action == ACTION_UP || action == ACTION_DOWN	? 1
		      : action == ACTION_FIRST || action == ACTION_LAST ? count
									: (size_t)MAX(page - 1, 1);

	if (action == ACTION_UP || action == ACTION_PAGE_UP || action == ACTION_FIRST)
		*cursor -= MIN(step, *cursor);
	else if (action == ACTION_DOWN || action == ACTION_PAGE_DOWN || action == ACTION_LAST)
		*cursor = MIN(*cursor + step, count ? count - 1 : 0);
	else
		return false;
	return true;
}
