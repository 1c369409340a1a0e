/*
 * Changes a simulated fabric while it is being read, for the demos and the tests. Any thread,
 * until the transport is closed. Ids are those of sim_truth(), not a reader's.
 */
#pragma once

#include "fabscope/sim/sim.h"

/* The fabric as it really is. Its counters and tables are not kept up. Release the view. */
const struct view *sim_truth(struct sim *sim);
/* By description, or its first word. NO_NODE or NO_PORT if there is none. */
node_id sim_find_node(struct sim *sim, const char *name);
port_id sim_find_port(struct sim *sim, const char *name, unsigned number);

/* Moves the simulator's clock on, for its counters, subnet manager and demo. */
void sim_skip_time(struct sim *sim, int64_t ms);
/* Moves our attachment to an adapter's port, or to a switch's port 0. */
void sim_attach(struct sim *sim, port_id port);
/* Takes the full management P_Key away from our port, or gives it back. */
void sim_limit_membership(struct sim *sim, bool limited);

/* Nodes and cables. A new link stays in the init state until the subnet manager sweeps. */

/* An uncabled node whose ports can do `best`. A GUID that is in use makes a duplicate. */
node_id sim_add_node(struct sim *sim, enum node_type type, uint64_t guid, unsigned port_count,
		     struct rate best, const char *description);
void sim_rename(struct sim *sim, node_id node, const char *description);
/* Takes the link down, and counts that at both ends. Does nothing without a link. */
void sim_pull(struct sim *sim, port_id port);
/* Puts a pulled cable back, at its old rate. */
void sim_replug(struct sim *sim, port_id port);
/* Cables two ports at the best rate that both enable, pulling whatever they had. */
void sim_plug(struct sim *sim, port_id a, port_id b);
/* Retrains a link with no drop. An unnamed speed is sent as its raw bits. */
void sim_set_rate(struct sim *sim, port_id port, struct rate rate);

/* Counters. They are 64 bits wide here; an agent's narrower fields saturate. */

uint64_t sim_counter(struct sim *sim, port_id port, enum counter counter);
void sim_set_counter(struct sim *sim, port_id port, enum counter counter, uint64_t value);
/* `counters` is a mask of COUNTER_BITs. */
void sim_clear_counters(struct sim *sim, port_id port, uint64_t counters);
/* From now on the counter grows by this much a second, while the link is up. */
void sim_set_growth(struct sim *sim, port_id port, enum counter counter, double per_second);
/* The share of the link's rate that the port sends, from 0 to 1. */
void sim_set_load(struct sim *sim, port_id port, double share);

/* Subnet managers. With no master, nothing gets a LID or a new route, and the SA is silent. */

void sim_set_manager(struct sim *sim, port_id port, enum manager_state state, unsigned priority);
void sim_remove_manager(struct sim *sim, port_id port);
/* With a key other than 0, the SA names a group's members only to a request that carries it. */
void sim_set_sa_key(struct sim *sim, uint64_t key);
/* As after a power cut: no manager, no LIDs, no routes, and every link in the init state. */
void sim_unconfigure(struct sim *sim);
/* Gives every port a new LID from `first` on, and 2^lmc of them to each adapter port. */
void sim_reassign_lids(struct sim *sim, uint32_t first, unsigned lmc);
/* How long the master takes to notice a change: 200 ms unless set. */
void sim_set_sweep_delay(struct sim *sim, unsigned ms);
/* Makes the master sweep now, if it has anything to do. */
void sim_sweep_now(struct sim *sim);

/* Agents. In each call NO_NODE means every node that is there. */

/* What an older agent lacks. */
enum sim_quirk {
	QUIRK_NO_EXTENDED_COUNTERS = 1 << 0,
	QUIRK_NO_CAST_COUNTERS = 1 << 1, /* unicast and multicast packets */
	QUIRK_NO_EXTENDED_ERRORS = 1 << 2,
	QUIRK_NO_FEC_COUNTERS = 1 << 3,
	QUIRK_NO_XMIT_WAIT = 1 << 4,
	QUIRK_NO_QP1_DROPPED = 1 << 5,
	QUIRK_NO_COUNTERS = 1 << 6, /* the performance agent refuses everything */
	QUIRK_NO_BATCHES = 1 << 7,  /* Omni-Path: one port or block a request */
};

/* Each is a percentage of the requests that reach the node. Zero is a healthy agent. */
struct sim_faults {
	unsigned lost, busy;
	unsigned late; /* answered after the request has timed out */
	unsigned duplicated;
	unsigned cut;	       /* the reply ends early */
	unsigned misaddressed; /* the reply has another method, class, attribute or TID */
	unsigned garbled;      /* the header is right, and the payload is random */
};

void sim_set_quirks(struct sim *sim, node_id node, unsigned quirks);
void sim_set_faults(struct sim *sim, node_id node, struct sim_faults faults);
/* A mute node answers nothing and relays no directed route. Its links stay up. */
void sim_mute(struct sim *sim, node_id node, bool mute);
/* With a key other than 0, the node ignores SMPs that do not carry it. */
void sim_set_m_key(struct sim *sim, node_id node, uint64_t key);
/* Each agent then answers one request at a time, and takes this long over it. */
void sim_set_service_time(struct sim *sim, unsigned microseconds);
/* Chooses which requests the faults hit. */
void sim_seed(struct sim *sim, uint64_t seed);

/* When the transport next has something, by clock_us(), or INT64_MAX. For its thread alone. */
int64_t sim_next_reply_us(const struct sim *sim);

/* A request is in flight from its send until its reply or timeout is received. */
struct sim_stats {
	uint64_t mads, smps, sets, unanswered;
	unsigned peak_smps, peak_others;
	unsigned peak_at_agent; /* at one node's subnet management agent, or at its others */
};

struct sim_stats sim_stats(struct sim *sim);
