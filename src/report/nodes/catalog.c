#include "fabscope/format/snapshot.h"
#include "nodes.h"

static int print_snapshot(struct printer *printer, const struct report *report, struct error *err)
{
	(void)report, (void)err;
	snapshot_write(printer->query->view, printer->options->arguments, printer->out);
	return 0;
}

static unsigned port_data(int port_detail)
{
	return (port_detail >= PORT_SHOWS_INFO ? DATA_CABLE_INFO : 0) |
	       (port_detail >= PORT_SHOWS_TABLES ? DATA_QOS | DATA_DOWN_LOG : 0) |
	       (port_detail >= PORT_SHOWS_COUNTERS ? DATA_COUNTERS : 0);
}

static unsigned system_extras(int detail, const struct report_options *options)
{
	(void)options;
	return (detail >= 2 ? DATA_IO_UNITS : 0) | port_data(detail - 3);
}

static unsigned node_extras(int detail, const struct report_options *options)
{
	return system_extras(detail + 1, options);
}

static unsigned snapshot_extras(int detail, const struct report_options *options)
{
	(void)detail;
	return !options->live || options->asked & DATA_QOS ? DATA_BUFFER_CONTROL : 0;
}

#define OPAREPORT(printer) .text = (printer), .tree = (printer)

enum { PORTS = DATA_PORT_INFO | DATA_LIDS | DATA_DOWN_PORTS, LISTED = PORTS | DATA_MANAGERS };

/* clang-format off */
const struct report node_reports[] = {
	{ "comps", .summary = "every system with its nodes, and the subnet managers",
	  .order = 10, .uses = LISTED, .also_uses = system_extras, OPAREPORT(show_systems) },
	{ "brcomps", .summary = "the same in brief",
	  .order = 20, .uses = LISTED, OPAREPORT(show_systems), .variant = LISTING_BRIEF },
	{ "nodes", .summary = "every node by type, and the subnet managers",
	  .order = 30, .uses = LISTED, .also_uses = node_extras, OPAREPORT(show_node_types) },
	{ "brnodes", .summary = "every node and port in a line each",
	  .order = 40, .uses = LISTED, OPAREPORT(show_node_types), .variant = LISTING_BRIEF },
	{ "ious", .summary = "the I/O units, with their controllers and services",
	  .order = 50, .uses = PORTS | DATA_IO_UNITS, .also_uses = node_extras, OPAREPORT(show_io_units) },
	{ "otherports", .summary = "the ports that have no link to this fabric",
	  .order = 170, OPAREPORT(show_other_ports) },
	{ "lids", .summary = "every LID, and the port that has it",
	  .order = 270, .uses = DATA_LIDS, OPAREPORT(show_lids) },
	{ "vfinfo", .summary = "the virtual fabrics; on InfiniBand, the partitions",
	  .order = 370, .needs = DATA_QOS, .waives = DATA_QOS, .uses = DATA_VIRTUAL_FABRICS,
	  OPAREPORT(show_virtual_fabrics) },
	{ "quarantinednodes", .summary = "the nodes that an Omni-Path manager keeps out",
	  .order = 425, .uses = DATA_QUARANTINE, OPAREPORT(show_quarantine) },
	{ "bfrctrl", .summary = "each Omni-Path port's buffer control table",
	  .order = 410, .uses = PORTS | DATA_BUFFER_CONTROL, OPAREPORT(show_buffers) },
	{ "vfmember", .summary = "each port's virtual fabrics or partitions",
	  .order = 420, .needs = DATA_QOS, .waives = DATA_QOS,
	  .uses = PORTS | DATA_VIRTUAL_FABRICS | DATA_BUFFER_CONTROL, OPAREPORT(show_memberships) },
	{ "linkinfo", .summary = "each node's LID, and where its links lead",
	  .order = 430, .uses = PORTS, OPAREPORT(show_link_info) },
	{ "snapshot", .summary = "everything about the fabric, to open later",
	  .uses = DATA_ALL & ~DATA_BUFFER_CONTROL, .also_uses = snapshot_extras,
	  .standalone = true, .text = print_snapshot, .ignores_focus = true },
	{ 0 },
};
/* clang-format on */
