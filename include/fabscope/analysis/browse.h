/* The sheets that a person browses: nodes, links, and one node's ports. Any thread. */
#pragma once

#include "fabscope/analysis/condition.h"

/* Old enough to matter to someone who is looking at the numbers. */
enum { STALE_MS = 5000 };

/* Ids are nodes, in the order found. Those that are gone stay. */
extern const struct sheet_type node_sheet;
/* The rows of cable_sheet in the order found, with their condition and traffic. */
extern const struct sheet_type link_sheet;
/* The same with the paths on each, which takes whole tables. */
extern const struct sheet_type counted_link_sheet;
/* Every external port of query->node. Ids are ports. */
extern const struct sheet_type port_sheet;

/* How long ago the counters of the row's port were read. */
extern const struct field field_age;

/* The result of each of them. */
struct browsed {
	struct assessor *assessor;
	uint8_t *tiers;		  /* node_sheet alone has them */
	struct path_usage *paths; /* and counted_link_sheet these */
};

struct browsed *browsed_new(const struct query *query);
void browsed_free(void *result);
/* A condition as a cell, which sorts the worst first. */
struct value value_of_condition(enum condition condition);

/* "ConnectX-6", or the device's number. */
struct short_text node_device_name(const struct node *node);
