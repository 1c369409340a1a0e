/* Who uses a cable: the LIDs that are routed over it, and the hosts that send to them. */
#pragma once

#include "fabscope/analysis/query.h"

/* One LID's traffic in one direction. */
struct cable_use {
	port_id out; /* the end by which it leaves */
	port_id to;  /* the LID's port */
	uint32_t dlid;
	uint32_t senders;     /* hosts, if it is a host's LID */
	port_id first_sender; /* NO_PORT without any */
};

struct cable_path {
	port_id out, from, to;
	uint32_t dlid;
};

/* Zero is empty. Finding adds to it. */
struct cable_users {
	LIST(struct cable_use) uses;
	uint64_t path_count;
	LIST(struct cable_path)
	paths; /* from host to host: the first `path_limit` that were found */
	size_t path_limit;
	struct interest *wants; /* optional: gets the tables, or parts, that the answer rests on */
	bool partial;		/* it met tables that have not been read */
};

/*
 * Adds what leaves by one port. The cost follows the number of users, not the size of the fabric.
 * Any thread. Fails only if `progress` is cancelled.
 */
int cable_users_find(struct cable_users *users, const struct view *view, port_id out,
		     struct progress *progress, struct error *err);

struct cable_tally {
	uint64_t lids, paths;
};

/* Of what was found to leave by this port. */
struct cable_tally cable_users_tally(const struct cable_users *users, port_id out);
/* Orders the paths by source and then by destination, each by node GUID. */
void cable_users_sort(struct cable_users *users, const struct fabric *fabric);
void cable_users_free(struct cable_users *users);
