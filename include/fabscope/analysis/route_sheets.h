/* Routes, tables and the routing analyses as rows and fields. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* A row a link crossed from the query's source to its destination and back, for every LID. */
extern const struct sheet_type hop_sheet;

/* Of the query's node, a switch: a row an entry. */
extern const struct sheet_type unicast_sheet, multicast_sheet;

/*
 * Of the cable at the query's port: a row a LID that is routed over it, or a pair of hosts. The
 * result is a struct cable_users.
 */
extern const struct sheet_type cable_use_sheet, cable_path_sheet;

/* The rest need whole tables, and take seconds on a large subnet. */

/* A row a linked switch port, with the LIDs and the paths that it carries. */
extern const struct sheet_type port_usage_sheet;
/* A row the ports of one tier that lead one way, with how evenly the paths are spread. */
extern const struct sheet_type tier_usage_sheet;
/* A row a place where routes end too soon. */
extern const struct sheet_type route_fault_sheet;
/* A row a link of a credit loop. */
extern const struct sheet_type credit_loop_sheet;
/* A row a place where a multicast tree goes wrong. */
extern const struct sheet_type flood_fault_sheet;
/* A row a LID whose adaptive routes go wrong from a switch. */
extern const struct sheet_type group_fault_sheet;
