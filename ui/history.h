/* The latest events of a cable or a node, as a section of its detail. The browser's thread only. */
#pragma once

#include "pane.h"

struct job;

/* Zero is a fresh one. Keep it in the pane's state. */
struct history {
	struct job *job;
};

/* Of the subject's cable, or of its node if it has no port. Draws nothing if there are none. */
void history_draw(struct history *history, struct ui *ui, struct subject subject,
		  struct area *area);
void history_free(struct history *history);
