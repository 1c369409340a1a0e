/* What the program says about itself. */
#pragma once

#include "fabscope/base/out.h"

void help_print(struct out *out);
/* A line an item, with a tab before its description. The manual page and completion use these. */
int help_list(const char *what, struct out *out, struct error *err);
