/* A word in letters large enough to read from a step away. The browser's thread only. */
#pragma once

#include "draw.h"

enum { BANNER_HEIGHT = 5 };

/* The word is in capitals. */
int banner_width(const char *word);
void draw_banner(struct area area, enum role role, const char *word);
