/* The reports that opareport does not have, but for those on routes. */
#include "exports.h"
#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/changes.h"
#include "fabscope/analysis/health.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/log_sheets.h"
#include "fabscope/analysis/opa_fields.h"

#define HEALTH_DATA (DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS | DATA_COUNTERS)
#define FROM_LOGS .needs_logs = true, .without_fabric = true

const struct report own_reports[] = {
	{ .name = "health",
	  .summary = "what seems wrong, worst first, and what to try",
	  .uses = HEALTH_DATA,
	  .keeps_totals = true,
	  .sheet = &health_sheet },
	{ .name = "cables", .summary = "every link, once", .sheet = &cable_sheet },
	{ .name = "counters",
	  .summary = "the counters of every linked port",
	  .needs = DATA_COUNTERS,
	  .sheet = &counter_sheet },
	{ .name = "modules",
	  .summary = "the cable in each port: vendor, part, serial, temperature and light",
	  .needs = DATA_CABLE_INFO,
	  .sheet = &module_sheet },
	{ .name = "downs",
	  .summary = "when and why links went down, from Omni-Path's fabric manager",
	  .uses = DATA_DOWN_LOG,
	  .sheet = &down_log_sheet },
	{ .name = "metrics",
	  .summary = "links, counters and findings for Prometheus",
	  .uses = HEALTH_DATA,
	  .keeps_totals = true,
	  .standalone = true,
	  .text = print_metrics },
	{ .name = "dot",
	  .summary = "the topology for Graphviz",
	  .standalone = true,
	  .text = print_dot },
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
