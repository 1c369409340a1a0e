#include "fabscope/analysis/inventory.h"
#include "fabscope/report/report.h"

const struct report own_reports[] = {
	{ .name = "cables", .summary = "every link, once", .sheet = &cable_sheet },
	{ .name = "counters",
	  .summary = "the counters of every linked port",
	  .needs = DATA_COUNTERS,
	  .sheet = &counter_sheet },
	{ 0 },
};
