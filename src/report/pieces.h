/*
 * The pieces that opareport's layouts share. print_* write text to printer->out, after `indent`
 * spaces; put_* write elements to printer->tree. All obey -N, -P and -H, and escape outside text.
 */
#pragma once

#include "fabscope/analysis/link_errors.h"
#include "fabscope/model/nominal_rate.h"
#include "fabscope/model/plan.h"
#include "fabscope/report/report.h"

#define HIDDEN_NAME "xxxxxxxxxx"

enum { COUNTER_NAME_SIZE = 64 }; /* room for a counter's name with a suffix */

static inline const struct fabric *printer_fabric(const struct printer *printer)
{
	return printer->query->view->fabric;
}

/* Prints text, or a tree if the printer has one. */
typedef int report_printer(struct printer *printer, const struct report *report, struct error *err);

/* framing.c */

/* Opens <Report>, and leaves the tree ready for the reports' own elements. */
void report_open_root(struct printer *printer);
/* "Report skipped: ..." as a line or a comment, in whichever form is being printed. */
void say_skipped(struct printer *printer, const char *reason);
/* Our own words as a line, or as a comment that is not indented. */
void say_at_margin(struct printer *printer, const char *text);
/* "N WHAT in Fabric", with a colon from detail 1. */
void print_fabric_count(struct printer *printer, uint32_t count, const char *what);
/* Closes the report's element, or prints the line of dashes. */
void end_report(struct printer *printer);
/* For an element that is left out if it would be empty. */
void open_once(struct tree *tree, const char *name, bool *opened);
void close_if_opened(struct tree *tree, bool opened);
/* An element whose children are indented no further than it is. */
void open_flat(struct tree *tree, const char *name);
void close_flat(struct tree *tree);
/* NodeDesc, unless -N, without a plan's details. */
void put_description(struct printer *printer, node_id node);

/* words.c */

/* The line of dashes that ends a report. */
void print_separator(struct printer *printer);
/* "FI", "SW" or "RT". */
const char *type_word(enum node_type type);
/* The node's name, or xxxxxxxxxx with -N. Outside text. */
const char *shown_name(const struct printer *printer, node_id node);
/* Outside text as %-*s would pad it, counting bytes as opareport does. */
void print_padded(struct out *out, const char *text, size_t width);
/* "LABEL: text" on a line, unless `text` is NULL. */
void print_detail(struct printer *printer, unsigned indent, const char *label, const char *text);
/* A leaf, unless `text` is NULL. */
void put_detail(struct printer *printer, const char *name, const char *text);
/* <!-- text --> at the end of the line of the element just opened, or of the leaf just put. */
void put_remark(struct printer *printer, const char *text);
/* What a plan says of the node, or NULL. */
const char *node_details(const struct printer *printer, node_id node);
/* A set of widths (struct rate_set): "1,2,3,4" on Omni-Path, "1,4" on InfiniBand. */
struct short_text widths_word(uint16_t widths);
/* A set of speeds: "12.5Gb,25Gb" on Omni-Path, "SDR,DDR" or "SDR-EDR" on InfiniBand. */
struct short_text speeds_word(uint16_t speeds);
/* The same for one active value. */
struct short_text speed_word(struct rate rate);
/* The rate code of a path, group or virtual fabric: "100g", or "any" for 0. */
struct short_text rate_code_word(enum dialect dialect, unsigned code);
/* 4.096 us times 2 to this power, in 7 columns: "  67 ms". */
struct short_text timeout_word(unsigned exponent);
/* The sets as _Int elements have them: the wire's bits, but the verbs' for InfiniBand speeds. */
unsigned widths_number(enum dialect dialect, uint16_t widths);
unsigned speeds_number(enum dialect dialect, uint16_t speeds);
/* NodeType and NodeType_Int. */
void put_node_type(struct printer *printer, enum node_type type);
/* NodeDesc, unless -N, and NodeDetails if a plan gives them. */
void put_node_name(struct printer *printer, node_id node);
/* Rate and Rate_Int. */
void put_rate(struct printer *printer, unsigned nominal_mbps);
/* Opens an element that may repeat, with id="0xGUID" or id="0xNODEGUID:PORT". */
void open_with_guid(struct printer *printer, const char *name, uint64_t guid);
void open_with_port(struct printer *printer, const char *name, port_id port);

/* focus_block.c */

/* "Focused on:" and what was picked, if there is a focus and no -Q. Returns whether it printed. */
bool print_focus_block(struct printer *printer);
/* What follows most titles: the same, and then an empty line unless -Q. */
void print_focus(struct printer *printer);
/* <Focus>, if there is a focus and no -Q. */
void put_focus(struct printer *printer);
/* Any selection in that way. `lead` starts the first line, as in "and ". */
void print_selection(struct printer *printer, unsigned indent, const char *lead,
		     const struct selection *selection);
void put_selection(struct printer *printer, const struct selection *selection);
/* <Node id> with GUID, type and name, left open. */
void open_node_brief(struct printer *printer, node_id id);
/* Ends a line with "0xGUID SW name". A plan's details go below, 4 columns in from `indent`. */
void print_node_brief(struct printer *printer, unsigned indent, node_id id);

/* link_pieces.c. `detail` is 0 for the bare line, and grows as -d does in -o links from -d 1. */

/* What a plan says of a link. Each may be NULL. */
struct cable_texts {
	const char *link_details, *label, *length, *details;
};

struct cable_texts planned_cable_texts(const struct plan_link *link);
struct cable_texts cable_texts_of(const struct fabric *fabric, port_id port);
void print_cable_texts(struct printer *printer, unsigned indent, struct cable_texts texts);
void put_cable_texts(struct printer *printer, struct cable_texts texts);
/* The rate as it starts a link's line: " 50g". */
struct short_text rate_lead(unsigned nominal_mbps);
/* The enum data that a link shows at this detail, beyond its rate. */
unsigned link_data_at(int detail);
void print_cable_heading(struct printer *printer, unsigned indent, int detail);
/* "Rate NodeGUID Port Type Name", and from detail 1 the cable's headings if a plan has cables. */
void print_link_heading(struct printer *printer, unsigned indent, int detail);
/* "LEAD 0xGUID   1 SW   name" with `lead` in 4 columns; node, port and module details; counters. */
void print_link_port(struct printer *printer, unsigned indent, const char *lead, port_id id,
		     int detail);
/* A plan's LinkDetails and Cable lines, which follow both ports from detail 1. */
void print_link_details(struct printer *printer, unsigned indent, port_id port);
/* All of it: the rate and `from`, `arrow` ("<->", "->") and `to`, then the details. */
void print_link(struct printer *printer, unsigned indent, port_id from, const char *arrow,
		port_id to, int detail);
/* <Port id>, left open so that the caller can add to it: follow with tree_close(). */
void open_link_port(struct printer *printer, port_id id, int detail);
/* <Link id> with its rate, Internal and a plan's details, left open for its ports. */
void open_link(struct printer *printer, port_id from, port_id to, int detail);
void put_link_module(struct printer *printer, port_id to, int detail);
/* Adds the module at `to`, and closes the <Link>. */
void close_link(struct printer *printer, port_id to, int detail);
/* A whole <Link>. */
void put_link(struct printer *printer, port_id from, port_id to, int detail);

/* module_pieces.c: the QSFP lines and <CableInfo>. Nothing for a port without module data. */

enum module_form { MODULE_ONE_LINE, MODULE_BRIEF, MODULE_FULL };

void print_module(struct printer *printer, unsigned indent, port_id port, enum module_form form);
void put_module(struct printer *printer, port_id port, enum module_form form);

/* counter_pieces.c. Nothing for a port without counters, or with -P or -H. */

enum counters_form {
	COUNTERS_BRIEF,	  /* "PortStatus:" with traffic and link quality */
	COUNTERS_NONZERO, /* and whatever else is not 0 */
	COUNTERS_FULL,	  /* "Performance: Transmit" and the other groups */
};

void print_counters(struct printer *printer, unsigned indent, port_id port,
		    enum counters_form form);
/* <Performance> */
void put_counters(struct printer *printer, port_id port);
/* " (saturated)" after an InfiniBand counter that stands at its maximum, else "". */
const char *saturation_mark(enum dialect dialect, const struct reading *reading,
			    enum counter counter);
