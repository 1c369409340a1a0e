/* How the store makes a view. */
#pragma once

#include "fabscope/model/store.h"

/* Like view_of(), with `fabric`, which it takes over, as the topology. */
const struct view *view_with_fabric(const struct dataset *dataset, struct fabric *fabric,
				    uint64_t generation);
/* Shares the parts of `base`, which it retains, as it does `logs`. */
const struct view *view_with_logs(const struct view *base, const struct logbook *logs,
				  uint64_t generation);
