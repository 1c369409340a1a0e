/* Simulated InfiniBand equipment. */
#pragma once

#include "../core.h"

struct sim *sim_ib_demo(void);
/* Builds and starts it. */
void sim_ib_build_fat_tree(struct sim *sim, unsigned radix, unsigned pods);
