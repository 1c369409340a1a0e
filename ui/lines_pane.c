#include "lines_pane.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/out.h"
#include "pager.h"

enum { INDENT = 4 };

struct lines_state {
	char *text;
	LIST(char *) wrapped;
	int width; /* that they are wrapped to */
	struct pager pager;
};

static void drop_wrapped(struct lines_state *state)
{
	while (state->wrapped.count)
		free(state->wrapped.items[--state->wrapped.count]);
}

static void wrap_line(struct lines_state *state, const char *line)
{
	for (int indent = 0; *line; indent = INDENT) {
		const char *start = line;
		size_t length = draw_wrap(start, MAX(state->width - indent, 1), &line);

		LIST_ADD(&state->wrapped, xasprintf("%*s%.*s", indent, "", (int)length, start));
	}
}

static void wrap(struct lines_state *state, int width)
{
	char *copy = xstrdup(state->text), *rest = copy;

	drop_wrapped(state);
	state->width = width;
	for (char *tab = copy; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	while (rest)
		wrap_line(state, strsep(&rest, "\n"));
	free(copy);
}

static void draw(struct pane *pane, struct area area)
{
	struct lines_state *state = pane->state;

	if (state->width != area.width - 1)
		wrap(state, area.width - 1);
	pager_draw(&state->pager, pane->ui, state->wrapped.items, state->wrapped.count, area);
}

static bool act(struct pane *pane, enum action action)
{
	return pager_act(&((struct lines_state *)pane->state)->pager, pane->ui, action);
}

static void draw_status(struct pane *pane, struct pen *pen)
{
	pager_draw_status(&((struct lines_state *)pane->state)->pager, pen);
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	pager_add_hints(&((struct lines_state *)pane->state)->pager, hints);
}

static char *export_text(struct pane *pane)
{
	const struct lines_state *state = pane->state;
	struct out out = { 0 };

	for (size_t i = 0; i < state->wrapped.count; i++) {
		out_text(&out, state->wrapped.items[i]);
		out_char(&out, '\n');
	}
	return out_take(&out);
}

static void close_pane(struct pane *pane)
{
	struct lines_state *state = pane->state;

	drop_wrapped(state);
	free(state->wrapped.items);
	free(state->text);
}

static const struct pane_type lines_pane = {
	.title = "Lines",
	.help = "The lines behind one event. Of very many, the first and the latest are kept. Management keys are starred out.",
	.state_size = sizeof(struct lines_state),
	.close = close_pane,
	.draw = draw,
	.act = act,
	.hints = add_hints,
	.status = draw_status,
	.export_text = export_text,
};

void lines_open(struct ui *ui, char *text)
{
	((struct lines_state *)ui_open(ui, &lines_pane, NO_SUBJECT)->state)->text = text;
}
