/* What rate a link could be expected to have. Any thread. */
#pragma once

#include "fabscope/model/fabric.h"

enum rate_part { PART_WIDTH, PART_SPEED, PART_COUNT };

static inline unsigned rate_part(struct rate rate, enum rate_part part)
{
	return part == PART_WIDTH ? rate.width : rate.speed;
}

/* The narrower of the two ends' true rates. The port must have a link. */
struct rate link_rate(const struct fabric *fabric, port_id id);

/*
 * What most of a switch's links to switches, or to other nodes, run at. A part is 0 where no value
 * has a majority or there are too few links to tell.
 */
struct rate sibling_rate(const struct fabric *fabric, node_id id, bool to_switches);

/* Two lanes of a four-lane cage, as HDR100 and NDR200 use by design. */
bool link_is_split(const struct fabric *fabric, port_id port);
/* Whether it leads to an aggregation node, inside a switch. */
bool link_is_to_aggregator(const struct fabric *fabric, port_id port);
