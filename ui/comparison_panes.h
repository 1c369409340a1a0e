/* The fabric against its plan (-T) and against an earlier file (--against). */
#pragma once

#include "pane.h"

/* A line for each of the two that was given, taken from the top of *area. */
void draw_comparison_summaries(const struct ui *ui, struct area *area);
/* What to do about the port's cable, and what has changed; nothing if all is well. */
void draw_port_marks(const struct view *view, port_id port, struct area *area);
/* The keys for those of the two lists that exist. */
void hints_add_comparisons(struct hints *hints, const struct ui *ui);
