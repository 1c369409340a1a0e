/* Both ends of a cable, side by side. The browser's thread only. */
#pragma once

#include "draw.h"

enum {
	CABLE_SHOW_LINK = 1 << 0, /* state, rate, traffic and the modules */
	CABLE_SHOW_ALL = 1 << 1,  /* every counter, and not just those with something to say */
};

/* Takes the lines that it needs from the top of *area. The second end may be NO_PORT. */
void draw_cable_ends(const struct view *view, const port_id ends[2], unsigned show,
		     struct area *area);
/* Takes a line that lines up with those, and gives a pen for each end. */
void cable_line(struct area *area, const char *label, struct pen cells[2]);
