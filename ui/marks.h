/* The marks that pictures use for a condition. The browser's thread only. */
#pragma once

#include "draw.h"
#include "fabscope/analysis/condition.h"

/* One column. A fault has a letter, so that colour is not its only sign. */
void pen_mark(struct pen *pen, enum condition condition);
/* "x 2 down" for each condition from `least` on that has a count, the worst first. */
void pen_tally(struct pen *pen, const uint32_t counts[CONDITION_COUNT], enum condition least);
