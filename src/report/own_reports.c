#include "exports.h"
#include "fabscope/analysis/health.h"
#include "fabscope/analysis/inventory.h"
#include "fabscope/analysis/opa_fields.h"

#define HEALTH_DATA (DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS | DATA_COUNTERS)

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
	{ 0 },
};
