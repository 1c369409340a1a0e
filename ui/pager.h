/* Lines of text to page through and search. The browser's thread only. */
#pragma once

#include "pane.h"

/* Zero is the top, with no search. Keep it in the pane's state. */
struct pager {
	size_t first, count; /* the line at the top; all lines, as last drawn */
	int shift, height;
	char search[256];
	size_t match;	   /* the line that was found, or the one to look at next */
	size_t unsearched; /* lines that the search under way has yet to look at */
	size_t origin;	   /* where the view was when the search began */
	bool backwards, missed;
};

void pager_draw(struct pager *pager, struct ui *ui, char *const *lines, size_t count,
		struct area area);
void pager_draw_status(const struct pager *pager, struct pen *pen);
/* Movement and search. */
bool pager_act(struct pager *pager, struct ui *ui, enum action action);
void pager_add_hints(const struct pager *pager, struct hints *hints);
