#include <stdlib.h>

#include "agents.h"

const struct sim_dialect sim_ib_dialect;
struct sim *sim_ib_demo(void) { abort(); }
void sim_ib_build_fat_tree(struct sim *sim, unsigned radix, unsigned pods) { (void)sim; (void)radix; (void)pods; abort(); }
