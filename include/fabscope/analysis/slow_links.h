/* Links that run, are configured or are cabled below what their ports could do. Any thread. */
#pragma once

#include "fabscope/analysis/link_scope.h"

enum rate_aspect { ASPECT_WIDTH, ASPECT_LANES_OUT, ASPECT_LANES_IN, ASPECT_SPEED, ASPECT_COUNT };
enum rate_stage { STAGE_ACTIVE, STAGE_ENABLED, STAGE_SUPPORTED, STAGE_COUNT };

/*
 * Sets of bits as in struct rate_set. Omni-Path may drop lanes after training, down to the widths
 * that the lanes' enabled sets hold; on InfiniBand the lanes are the width.
 */
struct port_rates {
	uint16_t sets[STAGE_COUNT][ASPECT_COUNT];
};

struct port_rates port_rates(const struct fabric *fabric, port_id id);

/* Each is a shortfall at the stage of the same number. */
enum shortfall {
	RUNS_SLOW,	 /* below what both ends enable */
	CONFIGURED_SLOW, /* below what both ends support */
	MISMATCHED,	 /* one end supports more than the other */
};

struct slow_links {
	struct link_list links; /* free links.ports.items */
	size_t checked;		/* links in the focus of which enough is known */
};

/*
 * The links with the shortfall `wanted`, and none from `first` up to it. Where a file does not say
 * what its ports enable, a link runs slow if most of its switch's other links are faster.
 */
struct slow_links slow_links_find(const struct query *query, enum shortfall first,
				  enum shortfall wanted);
