#include "pager.h"

#include <string.h>

#include "dialog.h"
#include "fabscope/base/clock.h"
#include "scroll.h"

/* A long search goes on between frames, so that keys are still answered. */
enum {
	SEARCH_SLICE_US = 4000,
	LINES_PER_LOOK = 512,
	SHIFT_STEP = 16,
	SHIFT_LIMIT = 1024,
	CONTEXT = 2
};

static void start_search(struct pager *pager, size_t from, bool backwards)
{
	pager->match = from;
	pager->backwards = backwards;
	pager->missed = false;
	pager->unsearched = *pager->search ? SIZE_MAX : 0;
}

static size_t next_line(const struct pager *pager, size_t line, bool backwards)
{
	return pager->count ? (line + (backwards ? pager->count - 1 : 1)) % pager->count : 0;
}

static void continue_search(struct pager *pager, struct ui *ui, char *const *lines)
{
	int64_t until_us = clock_us() + SEARCH_SLICE_US;

	pager->match = MIN(pager->match, pager->count - 1);
	for (pager->unsearched = MIN(pager->unsearched, pager->count); pager->unsearched;
	     pager->unsearched--) {
		if (strcasestr(lines[pager->match], pager->search)) {
			if (pager->match < pager->first ||
			    pager->match >= pager->first + (size_t)pager->height)
				pager->first =
					pager->match -
					MIN(pager->match, (size_t)MIN(CONTEXT, pager->height / 2));
			pager->unsearched = 0;
			return;
		}
		if (pager->unsearched % LINES_PER_LOOK == 0 && clock_us() > until_us) {
			ui_wake_at(ui, 0);
			ui_hold_keys(ui);
			return;
		}
		pager->match = next_line(pager, pager->match, pager->backwards);
	}
	pager->missed = true;
}

static size_t last_first(const struct pager *pager)
{
	return pager->count - MIN(pager->count, (size_t)pager->height);
}

static const char *skip_characters(const char *text, int count)
{
	for (; count > 0 && *text; count--)
		text += MAX(text_safe_character(text, NULL), 1);
	return text;
}

void pager_draw(struct pager *pager, struct ui *ui, char *const *lines, size_t count,
		struct area area)
{
	pager->count = count;
	pager->height = area.height;
	if (pager->unsearched && count)
		continue_search(pager, ui, lines);
	pager->first = MIN(pager->first, last_first(pager));
	for (size_t line = pager->first; line < count && area.height; line++) {
		struct pen pen = pen_next(&area);
		bool found = *pager->search && line == pager->match && !pager->unsearched &&
			     !pager->missed;

		pen_marked(&pen, found ? ROLE_STRONG : ROLE_PLAIN,
			   skip_characters(lines[line], pager->shift), pager->search);
	}
}

void pager_draw_status(const struct pager *pager, struct pen *pen)
{
	if (pager->count)
		pen_printf(pen, ROLE_LABEL, "lines %s-%s of %s  ",
			   text_count(pager->first + 1).text,
			   text_count(MIN(pager->first + (size_t)pager->height, pager->count)).text,
			   text_count(pager->count).text);
	if (!*pager->search || !pager->count)
		return;
	pen_text(pen, ROLE_MATCH, pager->search);
	if (pager->missed)
		pen_text(pen, ROLE_WARNING, " is not there  ");
	else if (pager->unsearched)
		pen_text(pen, ROLE_NOTICE, " searching  ");
	else
		pen_printf(pen, ROLE_LABEL, " in line %s  ", text_count(pager->match + 1).text);
}

static void search_changed(struct ui *ui, void *context, const char *text)
{
	struct pager *pager = context;

	(void)ui;
	text_copy(pager->search, sizeof(pager->search), text);
	pager->first = pager->origin;
	start_search(pager, pager->origin, false);
}

static bool move(struct pager *pager, enum action action)
{
	if (action == ACTION_LEFT)
		pager->shift = MAX(pager->shift - SHIFT_STEP, 0);
	else if (action == ACTION_RIGHT)
		pager->shift = MIN(pager->shift + SHIFT_STEP, SHIFT_LIMIT);
	else
		return cursor_act(&pager->first, last_first(pager) + 1, pager->height, action);
	return true;
}

bool pager_act(struct pager *pager, struct ui *ui, enum action action)
{
	bool backwards = action == ACTION_PREVIOUS_MATCH;
	bool in_view =
		pager->match >= pager->first && pager->match < pager->first + (size_t)pager->height;

	if (action == ACTION_SEARCH) {
		pager->origin = pager->first;
		dialog_search(ui, search_changed, pager);
	} else if (*pager->search && (backwards || action == ACTION_NEXT_MATCH)) {
		start_search(pager,
			     in_view ? next_line(pager, pager->match, backwards) : pager->first,
			     backwards);
	} else if (*pager->search && action == ACTION_BACK) {
		pager->origin = pager->first;
		search_changed(ui, pager, "");
	} else {
		return move(pager, action);
	}
	return true;
}

void pager_add_hints(const struct pager *pager, struct hints *hints)
{
	hints_add(hints, ACTION_SEARCH, "search");
	if (*pager->search)
		hints_add(hints, ACTION_NEXT_MATCH, "next");
}
