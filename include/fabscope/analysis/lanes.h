/* The virtual lanes that a packet uses on its way, from the QoS tables. Any thread. */
#pragma once

#include "fabscope/model/fabric.h"

enum { LEVEL_LIMIT = 32, LANE_LIMIT = 32, LANE_DROPS = 15 };

struct lane {
	uint8_t channel; /* Omni-Path's service channel; on InfiniBand, the service level */
	uint8_t vl;	 /* LANE_DROPS if the packet is thrown away */
};

/* The service levels of the virtual fabrics, ascending, or just 0. Returns how many. */
size_t lanes_levels(const struct fabric *fabric, uint8_t levels[LEVEL_LIMIT]);

/* In both, a table that is missing changes nothing. */

/* As an end port sends it. */
struct lane lane_first(const struct fabric *fabric, port_id from, unsigned level);
/* As a switch passes it on. `in` is port 0 for what the switch itself sends. */
struct lane lane_next(const struct fabric *fabric, struct lane lane, port_id in, port_id out);

/* False if no table drops a packet of these levels, whichever way it goes. */
bool lanes_may_drop(const struct fabric *fabric, const uint8_t *levels, size_t count);

/* Whether two end ports on one switch are given the same lanes, wherever they send. */
bool lanes_alike(const struct fabric *fabric, port_id a, port_id b);
