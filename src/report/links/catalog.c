/* The reports about links, and those about plans. */
#include "links.h"

static unsigned link_data(int detail, const struct report_options *options)
{
	(void)options;
	return link_data_at(detail - 1);
}

#define PRINTED_BY(function) .text = (function), .tree = (function), .also_uses = link_data
#define LINKS(place, scope)                                                                        \
	.order = (place), .variant = (scope), .uses = DATA_PORT_INFO, PRINTED_BY(report_links)
#define SLOW_LINKS(place, which)                                                                   \
	.order = (place), .variant = (which), .uses = DATA_PORT_INFO, PRINTED_BY(report_slow_links)
#define VERIFY(place, what, function)                                                              \
	.order = (place), .variant = (what), .needs_plan = true, PRINTED_BY(function)
#define VERIFY_LINKS(place, scope) VERIFY(place, scope, report_verify_links), .uses = DATA_PORT_INFO

const struct report link_reports[] = {
	{ "links", .summary = "every link", LINKS(60, LINKS_ALL) },
	{ "extlinks", .summary = "links between systems", LINKS(70, LINKS_EXTERNAL) },
	{ "filinks", .summary = "links to adapters", LINKS(80, LINKS_TO_ADAPTERS) },
	{ "islinks", .summary = "links between switches", LINKS(90, LINKS_BETWEEN_SWITCHES) },
	{ "extislinks", .summary = "links between switches of different systems",
	  LINKS(100, LINKS_EXTERNAL_BETWEEN_SWITCHES) },
	{ "slowlinks", .summary = "links that run below what both ends enable",
	  SLOW_LINKS(110, SLOW) },
	{ "slowconfiglinks", .summary = "slowlinks and misconfiglinks",
	  SLOW_LINKS(120, SLOW_CONFIG) },
	{ "slowconnlinks", .summary = "slowlinks, misconfiglinks and misconnlinks",
	  SLOW_LINKS(130, SLOW_CONN) },
	{ "misconfiglinks", .summary = "links that enable less than both ends support",
	  SLOW_LINKS(140, MISCONFIG) },
	{ "misconnlinks", .summary = "links whose ends support different rates",
	  SLOW_LINKS(150, MISCONN) },
	{ "errors", .summary = "links with counters past their thresholds", .order = 160,
	  .needs = DATA_COUNTERS, .waives = DATA_COUNTERS, .uses = DATA_PORT_INFO,
	  PRINTED_BY(report_errors) },
	{ "all", .summary = "comps, nodes, ious, links, extlinks, slowconnlinks and errors",
	  .includes = "comps nodes ious links extlinks slowconnlinks errors" },
	{ "none", .summary = "no report, as when only clearing counters", .includes = "" },
	{ 0 },
};

const struct report plan_reports[] = {
	{ "topology", .summary = "nodes and links as XML, to use as a plan with -T", .order = 175,
	  .variant = LINKS_ALL, .uses = DATA_PORT_INFO | DATA_LIDS | DATA_MANAGERS,
	  .also_uses = link_data, .only_tree = true, .tree = report_topology },
	{ "verifyfis",
	  { "verifycas" },
	  "adapters against the plan",
	  VERIFY(180, NODE_ADAPTER, report_verify_nodes) },
	{ "verifysws", .summary = "switches against the plan",
	  VERIFY(190, NODE_SWITCH, report_verify_nodes) },
	{ "verifyrtrs", .summary = "routers against the plan",
	  VERIFY(195, NODE_ROUTER, report_verify_nodes) },
	{ "verifynodes", .summary = "verifyfis and verifysws", .needs_plan = true,
	  .includes = "verifyfis verifysws" },
	{ "verifysms", .summary = "subnet managers against the plan",
	  VERIFY(200, 0, report_verify_managers), .uses = DATA_MANAGERS },
	{ "verifylinks", .summary = "links against the plan", VERIFY_LINKS(210, LINKS_ALL) },
	{ "verifyextlinks", .summary = "links between systems against the plan",
	  VERIFY_LINKS(220, LINKS_EXTERNAL) },
	{ "verifyfilinks", .summary = "links to adapters against the plan",
	  VERIFY_LINKS(230, LINKS_TO_ADAPTERS) },
	{ "verifyislinks", .summary = "links between switches against the plan",
	  VERIFY_LINKS(240, LINKS_BETWEEN_SWITCHES) },
	{ "verifyextislinks", .summary = "links between switches of different systems, likewise",
	  VERIFY_LINKS(250, LINKS_EXTERNAL_BETWEEN_SWITCHES) },
	{ "verifyall", .summary = "verifynodes, verifysms and verifylinks", .needs_plan = true,
	  .includes = "verifyfis verifysws verifysms verifylinks" },
	{ 0 },
};
