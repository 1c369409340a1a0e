/* The fabric drawn as its tiers, a mark for each node. The browser's thread only. */
#pragma once

#include "draw.h"
#include "fabscope/analysis/tiers.h"

/* Where a tier's marks were drawn. */
struct tier_grid {
	struct area area;
	int cell_width, columns;
	size_t group; /* nodes a mark */
};

/* Zero is ready. */
struct tier_picture {
	bool shows_load; /* instead of the condition */
	struct tier_grid grids[TIER_LIMIT];
};

/* Takes at most `height` lines from the top of *area. */
void tier_picture_draw(struct tier_picture *picture, const struct tier_summary *summary,
		       const struct fabric *fabric, struct area *area, int height);
/* The node that a mark stands for, or the worst of its group; else NO_NODE. */
node_id tier_picture_node_at(const struct tier_picture *picture, const struct tier_summary *summary,
			     int row, int column);
