/* What the bits of PortInfo's width and speed fields stand for. */
#pragma once

#include "fabscope/model/link.h"

enum { IB_WIDTH_BITS = 5, IB_SPEED_FIELD_COUNT = 3 };

/* By bit, from the least significant. */
extern const uint8_t ib_width_lanes[IB_WIDTH_BITS];

/* One generation of speed fields. Their lowest `count` bits are the speeds from `slowest` on. */
struct ib_speed_field {
	unsigned active, enabled, supported;
	enum speed slowest;
	unsigned count;
};

/* Oldest first. */
extern const struct ib_speed_field ib_speed_fields[IB_SPEED_FIELD_COUNT];
