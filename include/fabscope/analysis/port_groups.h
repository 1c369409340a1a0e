/* Omni-Path's adaptive routing: the groups of ports that a switch may choose among. Any thread. */
#pragma once

#include "fabscope/analysis/route_usage.h"
#include "fabscope/model/route.h"

/* The groups that the switch has in use. */
unsigned port_groups_count(const struct view *view, node_id node);
/* Empty for a group that is not in the table. */
const struct port_mask *port_group(const struct view *view, node_id node, unsigned group);
/* NULL if the switch has no group for the LID. */
const struct port_mask *port_group_for(const struct view *view, node_id node, uint32_t lid);
bool port_groups_enabled(const struct fabric *fabric, node_id node);

/* Whether an earlier group of the switch has the same ports. */
bool port_group_repeats(const struct view *view, node_id node, unsigned group);
/* As on the wire, where bit 0 is port 1. */
uint64_t port_group_bits(const struct port_mask *group);

struct group_spreads {
	struct spread ports, lids;
};

/* Adds each of the switch's groups. */
void port_groups_measure(const struct view *view, node_id node, struct group_spreads *spreads);

enum group_fault_kind {
	GROUP_ONLY,	    /* the LID has a group but no unicast entry */
	GROUP_FOR_SELF,	    /* the switch's own LID has a group */
	GROUP_FOR_NEIGHBOR, /* so has the LID of an adapter on the switch */
	GROUP_AT_END,	    /* so has the last switch on the way */
	GROUP_NO_ENTRY,	    /* further on, a switch has no entry */
	GROUP_DEAD_PORT,
	GROUP_TOO_LONG,
	GROUP_UNEVEN,	      /* two ways differ in length */
	GROUP_WRONG_END,      /* further on */
	GROUP_WRONG_NEIGHBOR, /* by the switch's own entry */
	GROUP_WRONG_MEMBER,   /* by a port of the group */
};

struct group_trail {
	unsigned hop;
	port_id in;
};

struct group_fault {
	enum group_fault_kind kind;
	node_id node; /* the switch that opareport names as the path's start */
	uint32_t dlid;
	unsigned exit;	     /* the port number, where a port is at fault */
	unsigned lengths[2]; /* of GROUP_UNEVEN: by the unicast entry, and by the group's port */
	LIST(struct group_trail) trail; /* the way there, last hop first */
};

struct group_route {
	port_id to;
	uint32_t dlid;
	unsigned length; /* switches on the way, without its ends */
	unsigned alternates;
};

/* What is passed to these lasts only for the call. Either may be NULL. */
struct group_observer {
	void (*fault)(void *context, const struct group_fault *fault);
	void (*route)(void *context, const struct group_route *route);
	void *context;
};

/* Remembers what it has found, so that no way is followed twice. It borrows the view. */
struct group_checker;

struct group_checker *group_checker_new(const struct view *view);
void group_checker_free(struct group_checker *checker);
/* Follows every alternative from one switch to every LID. Returns the ports that it considered. */
uint64_t group_checker_run(struct group_checker *checker, node_id node,
			   const struct group_observer *observer);
