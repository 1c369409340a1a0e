/*
 * What the simulator's parts and its dialects share. Everything here needs the lock: see
 * sim_enter(). A dialect's callbacks and a scenario's tick run with it held, and may also use
 * control.h.
 */
#pragma once

#include <pthread.h>

#include "fabscope/base/bitset.h"
#include "fabscope/mad/mad.h"
#include "fabscope/sim/control.h"

enum { SIM_TICK_MS = 250, SIM_HOP_LIMIT = 63, SIM_MODULE_SIZE = 256 };

struct sim_request {
	const uint8_t *mad; /* at least a common header */
	size_t size;
	struct mad_address to;
	/* The physical port by which it came in; a switch's port 0 if from within. */
	port_id arrival;
};

struct sim_reply {
	uint8_t *mad;
	size_t size;
};

/* Resizes the reply, keeping its content and zeroing the rest. Returns reply->mad. */
uint8_t *sim_reply_resize(struct sim_reply *reply, size_t size);
/* Makes the reply `size` bytes of the request, as a response with status 0. Returns reply->mad. */
uint8_t *sim_reply_start(const struct sim_request *request, struct sim_reply *reply, size_t size);
void sim_reply_status(struct sim_reply *reply, unsigned status);
/* Copies that part of the record, if it has one. */
bool sim_copy_part(uint8_t *out, struct bytes record, size_t offset, size_t size);
/* For the class of `mad`. CapabilityMask2 is the part of `capabilities` from bit 16. */
void sim_class_port_info(uint8_t *info, const uint8_t *mad, uint32_t capabilities);
/* Turns a started reply into an empty SA table, as the kernel hands it over once it is whole. */
void sim_sa_table_start(struct sim_reply *reply, size_t record_size);
/* Returns a zeroed record, which moves at the next call. */
uint8_t *sim_sa_table_add(struct sim_reply *reply);

/* A port in a multicast group. */
struct sim_member {
	uint32_t group; /* the MLID less multicast_first_lid() */
	port_id port;
};

struct sim_dialect {
	uint32_t last_lid;	    /* the highest unicast one */
	uint32_t vendor_id;	    /* of nodes that are added */
	uint16_t default_pkey;	    /* of paths and groups */
	uint64_t zeroed_at_link_up; /* COUNTER_BITs */
	struct rate usual_rate;	    /* for a link whose file names none */
	/* Runs once LIDs are given: adds what the truth lacks, and fills sim->members from it. */
	void (*prepare)(struct sim *sim);
	/* Where the request arrives, by sim_follow_path() and sim_reach_lid(); NO_PORT if lost. */
	port_id (*deliver)(struct sim *sim, const struct sim_request *request);
	/* Fills in the reply, which starts empty. False drops the request. */
	bool (*answer)(struct sim *sim, const struct sim_request *request, struct sim_reply *reply);
};

extern const struct sim_dialect sim_ib_dialect, sim_opa_dialect;

struct sim_node {
	struct sim_faults faults;
	uint64_t m_key;
	int64_t free_at_us[2]; /* these two: by whether the request is an SMP */
	unsigned in_flight[2];
	unsigned quirks;
	bool mute;
	bool quarantined;	 /* the master leaves its links in the init state */
	bool port_state_changed; /* a switch's flag, which the master clears */
};

struct sim_scenario {
	/* Runs every SIM_TICK_MS, from 0 on, with sim->now_ms at the tick's own time. */
	void (*tick)(struct sim *sim, int64_t elapsed_ms, void *context);
	void *context; /* freed with the simulator */
	int64_t next_ms;
};

/* --demo=RADIX,PODS,FLAPPING */
struct sim_shape {
	unsigned radix, pods, flapping;
};

struct sim {
	pthread_mutex_t lock;
	unsigned depth; /* of sim_enter() calls */
	const struct sim_dialect *dialect;
	void *dialect_state;  /* the dialect's own; freed with the simulator */
	struct dataset truth; /* sim_enter() does not reindex its fabric: sim_fabric() does */
	LIST(struct sim_node) nodes; /* by node id */
	LIST(struct sim_member) members;
	uint32_t group_count; /* one more than the highest group among them */
	struct sim_scenario scenario;
	struct sim_shape unbuilt; /* a fat tree that is made at the first use */
	bool invented; /* a built-in fabric: traffic and modules are made up where none are set */

	int64_t started_ms, now_ms, skipped_ms;
	uint64_t random;
	uint64_t sa_key;
	bool limited_member; /* the local port lacks the full management P_Key */

	/* The subnet manager */
	uint32_t sm_lid; /* what the ports were last told */
	uint32_t next_lid;
	uint32_t top_lid; /* the highest in `swept` */
	unsigned lmc, sweep_delay_ms;
	bool tables_stale;	   /* something changed since the last sweep */
	int64_t sweep_due_ms;	   /* or 0 */
	struct fabric *swept;	   /* the fabric that the tables were made for, or NULL */
	struct sim_routes *routes; /* made from `swept` when first needed */
	bool has_trees;		   /* the multicast tables in the truth are up to date */
	struct bitset reachable;   /* end ports, from the local one; no words if out of date */

	/* Counters */
	struct paged meters;

	unsigned service_us;
	struct sim_stats stats;
	struct sim_wire *wire;
};

/* Locks, which nests, and brings the scenario and the subnet manager up to the present. */
void sim_enter(struct sim *sim);
void sim_leave(struct sim *sim);

/* The truth's fabric, with its lookups up to date. */
static inline const struct fabric *sim_fabric(struct sim *sim)
{
	if (sim->truth.fabric->indexed_edits != sim->truth.fabric->edits)
		fabric_reindex(sim->truth.fabric);
	return sim->truth.fabric;
}

static inline struct sim_node *sim_node_at(struct sim *sim, port_id port)
{
	return &sim->nodes.items[fabric_port(sim->truth.fabric, port)->node];
}

/* Making one: sim_new(), then nodes, cables and managers through control.h, then sim_start(). */

struct sim *sim_new(enum dialect dialect);
/* Gives LIDs and activates links, has the dialect prepare, and starts the clock. */
void sim_start(struct sim *sim);
void sim_free(struct sim *sim);
/* --demo=opa. */
struct sim *sim_opa_demo(void);
void sim_opa_build_fat_tree(struct sim *sim, struct sim_shape shape);

/* Delivery */

/* Follows exits[0..hops) from an end port. Returns the arrival port, or NO_PORT. */
port_id sim_follow_path(struct sim *sim, port_id from, const uint8_t *exits, unsigned hops);
/* The end port that a packet from the local port to `lid` reaches and returns from, or NO_PORT. */
port_id sim_reach_lid(struct sim *sim, uint32_t lid);
/* The same for a packet that is no SMP, and so needs both end ports to be active. */
port_id sim_reach_service(struct sim *sim, uint32_t lid);
/* The end ports that links join to `from`. Free its words. */
struct bitset sim_joined_ports(const struct fabric *fabric, port_id from);
void sim_forget_reach(struct sim *sim);

/* Agents that are the same in both dialects. Each starts the reply; false drops the request. */

bool sim_answer_device(struct sim *sim, const struct sim_request *request, struct sim_reply *reply);
/* The master's InfiniBand records: paths and group members. */
bool sim_answer_sa_ib(struct sim *sim, const struct sim_request *request, struct sim_reply *reply);
/* Fills sim->members from the truth's member records. */
void sim_list_members(struct sim *sim);
/* The memory of the cable's module in this port. False, with zeros, if there is none. */
bool sim_module_memory(struct sim *sim, port_id port, uint8_t memory[SIM_MODULE_SIZE]);

/* The subnet manager */

/* Gives a LID to each end port in `ports` that has a link and no LID. NULL means all. */
void sim_give_lids(struct sim *sim, const struct bitset *ports);
/* Says that the cabling or the managers changed, so that the master sweeps soon. */
void sim_note_change(struct sim *sim);
/* A manager's activity count, which grows with time. */
uint32_t sim_manager_activity(const struct sim *sim, const struct manager *manager);

/* Forwarding tables: a file's own where it has them, else the manager's. */

/* Makes the tables follow the fabric as it is now. */
void sim_reroute(struct sim *sim);
void sim_forget_routes(struct sim *sim);
uint32_t sim_linear_top(struct sim *sim, node_id node);
/* The exit ports for `count` LIDs from `first` on: 0 for the switch itself, or EXIT_NONE. */
void sim_linear_entries(struct sim *sim, node_id node, uint32_t first, unsigned count,
			uint8_t *exits);
/* The MLIDs that the switch was told of. Cheap: it makes no table. */
size_t sim_multicast_count(struct sim *sim, node_id node);
/* The switch's masks, from the first MLID on. Valid until the next change. */
const struct port_mask *sim_multicast_table(struct sim *sim, node_id node, size_t *count);
/*
 * Follows the tables from an end port. Puts the sending port of each link crossed in `senders`,
 * which holds SIM_HOP_LIMIT + 1, and returns how many; -1 if the packet does not arrive.
 */
int sim_trace(struct sim *sim, port_id from, uint32_t lid, port_id *senders);

/* Counters */

/* Every counter of the port as of sim->now_ms. */
void sim_read_counters(struct sim *sim, port_id port, uint64_t values[COUNTER_COUNT]);
/* Banks what both ends of the port's link have counted. Call it before the link changes. */
void sim_settle_link(struct sim *sim, port_id port);

void sim_wire_free(struct sim_wire *wire);
