#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/changes.h"
#include "fabscope/report/report.h"

const struct report comparison_reports[] = {
	{ .name = "cabling",
	  .summary = "cables that differ from the plan, and what to do",
	  .uses = DATA_PORT_INFO,
	  .needs_plan = true,
	  .sheet = &cabling_sheet },
	{ .name = "changes",
	  .summary = "what differs from the file given with --against",
	  .uses = DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS | DATA_COUNTERS,
	  .needs_against = true,
	  .keeps_totals = true,
	  .sheet = &change_sheet },
	{ 0 },
};
