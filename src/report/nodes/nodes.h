/*
 * The printers behind node_reports, and what they share. A show_* writes text, or a tree if the
 * printer has one. A `detail` is 0 for the least that the piece says, and grows with -d.
 */
#pragma once

#include <inttypes.h>

#include "../pieces.h"
#include "fabscope/analysis/node_scope.h"

#define WITHOUT_QOS_TABLES "provided snapshot was created without -V option"

/* The `variant` of the listings. */
enum { LISTING_FULL, LISTING_BRIEF };

/* The detail of a port from which each part of it is shown. */
enum {
	PORT_SHOWS_INFO = 1,
	PORT_SHOWS_TABLES = 2,
	PORT_SHOWS_COUNTERS = 3,
};

report_printer show_systems, show_node_types, show_io_units, show_other_ports;
report_printer show_lids, show_link_info;
report_printer show_virtual_fabrics, show_memberships, show_buffers, show_quarantine;

/* sections.c */

/* A counted list: "3 Connected Systems", and under a focus "1 Matching Systems Found". */
struct section {
	const char *element;
	const char *count_element, *counted;
	const char *matching_element, *matching;
};

/* The title or the element, and the focus. */
void open_report(struct printer *printer, const char *title, const char *element);
/* The focus, for a report that gives it before its title. */
void show_focus_first(struct printer *printer);
void open_section(struct printer *printer, const struct section *section, size_t total);
void show_matching(struct printer *printer, const struct section *section, size_t matching);
/* In text, an empty line if `spaced`. */
void close_section(struct printer *printer, bool spaced);
/* NULL for routers on a fabric that has none, since Omni-Path knows of none. */
const struct section *section_of_type(const struct printer *printer, enum node_type type);
/* Many of opareport's elements are indented further than their place asks. Nothing in text. */
void shift_tree(struct printer *printer, int levels);
/* A line of our own words and numbers. */
__attribute__((format(printf, 3, 4))) void print_line(struct printer *printer, unsigned indent,
						      const char *format, ...);
/* Ends a line with the node's name. */
void print_name_last(struct printer *printer, node_id node);
/* "0xGUID   1 SW name" to the end of the line. */
void print_port_identity(struct printer *printer, port_id id);
/* An element with the port's id, number and node, but not a plan's details. It is left open. */
void open_bare_port(struct printer *printer, const char *name, port_id id, bool with_guid);
/* Warns, unless -q, that what follows is empty only because a file does not hold this data. */
void note_lack(struct printer *printer, enum data data, const char *what);
/* Whether the focus holds the port, and it is not a down one that only -A would show. */
bool port_is_listed(const struct printer *printer, port_id id);

/* Calls `show` for each listed port, by GUID, and counts those for which it returns true. */
int show_listed_ports(struct printer *printer, unsigned count_indent,
		      bool (*show)(struct printer *printer, port_id port), struct error *err);

/* node_block.c */
void show_node(struct printer *printer, unsigned indent, node_id id, int detail);
void print_node_identity(struct printer *printer, unsigned indent, node_id id);

/* switch_info.c and io_unit.c: nothing for a node that is neither. */
void show_switch_info(struct printer *printer, unsigned indent, node_id id);
void show_io_unit(struct printer *printer, unsigned indent, node_id node, int detail);

/* brief_node.c */
void print_brief_heading(struct printer *printer, unsigned indent, int detail);
void show_brief_node(struct printer *printer, unsigned indent, node_id id, int detail);

/* managers.c: the whole section. */
void show_managers(struct printer *printer, bool brief);

/* port_block.c, with port_info_text.c, port_info_tree.c, down_log.c and qos_tables.c */
void show_port(struct printer *printer, unsigned indent, port_id port, int detail);
void print_port_info(struct printer *printer, unsigned indent, port_id port);
void put_port_info(struct printer *printer, port_id port);
/* LinkWidthActive and LinkSpeedActive, unless -H. */
void put_active_rate(struct printer *printer, port_id port);
void show_down_log(struct printer *printer, unsigned indent, port_id port);
void show_qos_tables(struct printer *printer, unsigned indent, port_id port);
