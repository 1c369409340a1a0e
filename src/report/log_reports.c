#include "fabscope/analysis/log_sheets.h"
#include "fabscope/report/report.h"

#define FROM_LOGS .needs_logs = true, .without_fabric = true

const struct report log_reports[] = {
	{ .name = "events",
	  .summary = "what the logs tell, by name, with repeats folded",
	  FROM_LOGS,
	  .uses = DATA_LIDS | DATA_MANAGERS,
	  .sheet = &event_sheet },
	{ .name = "groups",
	  .summary = "who created, joined, left or was refused each multicast group",
	  FROM_LOGS,
	  .uses = DATA_GROUPS,
	  .sheet = &group_sheet },
	{ .name = "transports",
	  .summary = "what carries an Open MPI job's traffic between its hosts, and why",
	  FROM_LOGS,
	  .sheet = &transport_sheet },
	{ 0 },
};
