/* What logs and discovery tell of, joined to the fabric. */
#pragma once

#include "fabscope/analysis/sheet.h"

/*
 * A row an event with its repeats, by the time of the last. It works without logs too. The query's
 * port, or else its node, narrows it to that cable or node.
 */
extern const struct sheet_type event_sheet;
/* The log lines behind a row, or the time of each repeat, for the caller to free. Outside text. */
char *event_raw_lines(const struct row *row);

/* A row a multicast group, and a row for each port that has had to do with one. */
extern const struct sheet_type group_sheet, group_member_sheet;
/* The identity of the first of a group's rows in group_member_sheet. */
uint64_t group_first_member(const struct row *row);

/* A row a pair of an MPI job's hosts, those that do not use the fabric first. */
extern const struct sheet_type transport_sheet;
