/* The log lines behind an event. The browser's thread only. */
#pragma once

#include "pane.h"

/* Takes over `text`, which is outside text with a line feed after each line. */
void lines_open(struct ui *ui, char *text);
