/* A switch's ports as they sit in its face: odd above even. The browser's thread only. */
#pragma once

#include "draw.h"
#include "fabscope/analysis/condition.h"

/* Where it was drawn. Zero is nowhere. */
struct front_panel {
	struct area ports;
	int cell_width, columns, bank_height;
};

/* Takes what it needs from the top of *area, or nothing if that is more than `height`. */
void front_panel_draw(struct front_panel *panel, const enum condition *conditions,
		      unsigned port_count, unsigned current, struct area *area, int height);
/* The number of the port there, which the switch may lack; or 0. */
unsigned front_panel_port_at(const struct front_panel *panel, int row, int column);
