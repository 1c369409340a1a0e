/* Weak stand-ins for panes that are not written yet. Delete your lines when yours lands. */
#include "pane.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

__attribute__((unused)) static void draw(struct pane *pane, struct area area) { draw_notice(area, ROLE_QUIET, "Not built yet."); }

WEAK const struct pane_type events_pane = { .title = "Events", .draw = draw };
WEAK bool events_act_anywhere(struct ui *ui, enum action action, struct subject cursor) { return false; }
