/*
 * What the parts of discovery's common code share. Everything runs on one thread.
 *
 * Work waits in lanes, a node at a time, and becomes jobs; a job's MADs go to the engine.
 */
#pragma once

#include <pthread.h>

#include "dialect.h"
#include "fabscope/base/queue.h"
#include "fabscope/discover/discover.h"
#include "m_keys.h"

enum lane_id {
	LANE_EXPLORE,	/* nodes and ports that are new or have changed */
	LANE_NEIGHBORS, /* ports that name a known switch as their far end */
	LANE_WATCHED_LINKS,
	LANE_WATCHED_COUNTERS,
	LANE_VISIBLE_LINKS,
	LANE_VISIBLE_COUNTERS,
	LANE_FETCH,
	LANE_QOS,   /* a thousand MADs a switch, which other records must not wait for */
	LANE_LINKS, /* these three go round the whole fabric */
	LANE_COUNTERS,
	LANE_REVIEW,
	LANE_CLEAR,
	LANE_COUNT
};

/* Discovery's own knowledge of a node. */
struct site {
	port_id via;		   /* a switch is entered from this port; NO_PORT if we are on it */
	unsigned wanted;	   /* enum data: for this node, beyond what is wanted of all */
	unsigned fetched, partial; /* enum data: tried, and of that what came incomplete */
	uint16_t queued, running;  /* a bit a lane */
	uint8_t hops;
	bool reached; /* a directed route leads here through nodes that answer */
	bool mute;    /* a switch that answers by no cable that was tried */
	bool described;
	bool told_silent;
	struct node_notes notes;
	bool fetch_outdated; /* a port turned up while its records were being read */
};

/* The same for a port. */
struct jack {
	uint64_t claimed_guid; /* of the neighbour, where the port names one */
	uint32_t counted_by;   /* the one job whose reading will be taken */
	uint16_t due;	       /* a bit a lane */
	uint8_t claimed_number, note;
	bool blocked; /* the link is up, but the node that we know beyond it is silent */
	bool probing;
	bool was_down; /* so its coming up is news */
	bool watched, visible;
};

struct lane {
	struct queue nodes;
	unsigned running;
	uint64_t added, done; /* nodes, since the lane was last idle */
};

struct discovery {
	struct transport transport;
	struct store *store;
	struct discover_options options; /* with the defaults filled in */
	struct m_keys *m_keys;
	uint64_t sa_key;
	struct engine *engine;
	const struct dialect_ops *ops; /* NULL until the local port has answered */
	struct local_state local;
	struct error transport_error; /* the latest, if `transport_failed` */
	bool transport_failed;

	struct dataset data;
	LIST(struct site) sites;
	LIST(struct jack) jacks;
	struct index
		first_looks; /* by the GUID that it names, the port that looks for a new node */

	unsigned wants;		       /* enum data, for the whole fabric */
	const struct selection *scope; /* of counters */
	uint64_t clearing;	       /* COUNTER_BITs, for LANE_CLEAR */
	unsigned fabric_fetched, fabric_fetching, fabric_partial; /* enum data */
	struct blob *members; /* gathered aside, so that readers never see half of them */
	unsigned clear_failures;

	struct lane lanes[LANE_COUNT];
	unsigned jobs, probes;
	uint32_t job_serial;

	LIST(struct path_want) paths; /* to follow */
	size_t next_path;
	unsigned path_jobs;
	struct index fresh_blocks;   /* by switch and block: read since `paths` were set */
	struct index recorded_paths; /* by both LIDs: those in `path_records` */
	struct blob *path_records;   /* gathered aside, like `members` */

	bool continuous, swept, stopping;
	bool local_silent, too_deep;
	bool review_due;       /* addresses or managers have changed */
	uint64_t route_edits;  /* counts changes of directed routes */
	uint64_t link_losses;  /* counts links that went down */
	int64_t rerouted_ms;   /* of the last change that a subnet manager will route around */
	port_id beacon_wanted; /* or NO_PORT */
	bool beacon_busy;

	pthread_t thread;
	atomic_bool stop_requested;
};

/* Both pointers go stale when a node is added. */
static inline struct site *site_of(const struct discovery *discovery, node_id node)
{
	return &discovery->sites.items[node];
}

static inline struct jack *jack_of(const struct discovery *discovery, port_id port)
{
	return &discovery->jacks.items[port];
}

static inline bool port_is_up(const struct port *port)
{
	return port->state >= STATE_INIT;
}

/* An adapter answers only for a port that it can be entered by. */
static inline bool port_is_readable(const struct fabric *fabric, port_id port)
{
	return fabric_node_of(fabric, port)->type == NODE_SWITCH || port == fabric->local_port ||
	       fabric_port(fabric, port)->peer != NO_PORT;
}

/* job.c */

struct task {
	job_step *start;
	job_step *end; /* optional; runs whether or not the job failed */
	enum priority priority;
	bool no_repair; /* an unanswered SMP is not followed by a check of the route */
};

/* What a probe knows while it works out which node it has met. */
struct meeting {
	struct identity identity;
	node_id candidate;
	bool answered;
	bool doubted;		    /* it has once found another node than the port's peer */
	bool echo_heard, echo_fits; /* of looking back from the candidate */
	uint8_t echoes, verdicts;
};

struct held_reading {
	port_id port;
	struct reading reading;
};

struct work {
	struct job job;
	struct discovery *discovery;
	const struct task *task;
	struct work *parent;
	struct lane *lane;
	job_step *then, *next;
	void *scratch;
	uint64_t route_edits; /* as of its start */
	uint32_t serial;
	unsigned outstanding; /* MADs and child jobs */
	uint8_t priority, runs;
	port_id lost_port; /* of the first SMP that went unanswered, or NO_PORT */

	/* The task's own. */
	port_id port;
	uint32_t step;
	LIST(struct held_reading) held; /* until the LID that they came from is confirmed */
	union {
		struct meeting meeting;
		struct path_want path;
	};
};

static inline struct work *work_of(const struct job *job)
{
	return (struct work *)job;
}

static inline struct discovery *discovery_of(const struct job *job)
{
	return work_of(job)->discovery;
}

/* Fill in what the task needs, then start it. It may end, and be freed, before that returns. */
struct work *work_new(struct discovery *discovery, const struct task *task, node_id node);
/* The parent's next step waits for it. */
struct work *work_new_child(struct job *parent, const struct task *task, node_id node);
void work_start(struct work *work);
/* Common code's step after the hook's last. It runs even if the job has failed. */
void job_next(struct job *job, job_step *step);
/* Ends the job's steps, checks the route to `port`, and starts the job again if that changed. */
void job_lose_way(struct job *job, port_id port);
void job_ask_node_info(struct job *job, struct ask ask);

/* packet.c */

struct pending {
	struct request request;
	struct ask ask;
	struct work *work;
	uint64_t path_hash; /* of the directed route last taken */
	uint8_t payload[];
};

/* Sets what the engine must know. */
void packet_classify(struct pending *pending);
bool packet_build(struct request *request, struct packet *packet);
bool packet_accept(struct request *request, struct bytes mad);
void job_finish_request(struct request *request, enum outcome outcome);
/* Whether a MAD addressed to the port's LID can get there and back. */
bool can_address(const struct discovery *discovery, port_id port);

/* reach.c */

/* Whether SMPs can be sent out through the port, as far as the way to it goes. */
bool reach_can_leave_by(const struct discovery *discovery, port_id port);
/* The last exit on the way to the port: NO_PORT at no hops. False if there is no way. */
bool reach_entry(const struct discovery *discovery, port_id port, port_id *exit);
/* The exit before this one, or NO_PORT. */
port_id reach_previous(const struct discovery *discovery, port_id exit);
/* The end from which a link is looked after: the nearer. NO_PORT if neither can be reached. */
port_id reach_near_end(const struct discovery *discovery, port_id port);
/* Our own cable is out, so nothing can be said of the rest. */
bool reach_is_cut_off(const struct discovery *discovery);
/* Finds every route anew, and marks what is silent or gone. */
void reach_recompute(struct discovery *discovery);
/* Do no more than is needed after the link from `near` became usable, or `a` to `b` unusable. */
void reach_gain(struct discovery *discovery, port_id near);
void reach_lose(struct discovery *discovery, port_id a, port_id b);

/* links.c */

void link_tell(struct discovery *discovery, enum journal_kind kind, port_id port, uint32_t before,
	       uint32_t after);
/* NO_NODE past the fabric's limits. */
node_id link_add_node(struct discovery *discovery, const struct identity *identity);
/* The node beyond `near` has answered, and is `id`. */
void link_found(struct discovery *discovery, port_id near, node_id id,
		const struct identity *identity);
/* The port is up, and nothing answers beyond it. */
void link_found_mute(struct discovery *discovery, port_id near);
/* The port is up, and no longer leads to its peer. */
void link_found_moved(struct discovery *discovery, port_id near);
void link_forget_node(struct discovery *discovery, node_id id);

/* probe.c */

/* Looks who is beyond the port, unless that is being done. `parent` may be NULL. */
void probe_start(struct discovery *discovery, struct job *parent, port_id port,
		 enum priority priority);
/* Checks each cable on the way to the port, as a child of the job. */
void check_route(struct job *job, port_id port);

/* lanes.c */

void lane_add_node(struct discovery *discovery, enum lane_id id, node_id node);
void lane_add_port(struct discovery *discovery, enum lane_id lane, port_id port);
void lane_job_ended(struct work *work);
/* Starts as many waiting jobs as there is room for. */
void lanes_admit(struct discovery *discovery);

static inline bool lane_is_idle(const struct discovery *discovery, enum lane_id lane)
{
	return !discovery->lanes[lane].running && !queue_length(&discovery->lanes[lane].nodes);
}

/* sweep.c */

extern const struct task attach_task, explore_task, neighbors_task, watched_links_task,
	visible_links_task, links_task, review_task;

/* Queues the ports whose links a round looks after from this node. */
void queue_links(struct discovery *discovery, enum lane_id lane, node_id node);
void explore_whole_node(struct discovery *discovery, node_id node);
/* Queues the counters and records that are wanted of the node. */
void follow_up(struct discovery *discovery, node_id node);
bool is_exploring(const struct discovery *discovery);
void refresh_local_state(struct discovery *discovery);
/* Loses the job's way unless its node answers by the route to this port. */
void confirm_at(struct job *job, port_id port);
/* Runs `step` once the switch at the end of the job's route has shown to be the job's node. */
void confirm_then(struct job *job, job_step *step);

/* counting.c */

extern const struct task watched_counters_task, visible_counters_task, counters_task, clear_task;

bool has_counters(const struct discovery *discovery, port_id port);
void queue_counters(struct discovery *discovery, node_id node, bool only_unread);

/* fetch.c */

extern const struct task fetch_task, qos_task;

/* enum data that is wanted of the node and not fetched yet. */
unsigned fetch_missing(const struct discovery *discovery, node_id id);
void queue_fetches(struct discovery *discovery, node_id node);
/* Starts on whatever is wanted of the fabric as a whole and not fetched yet. */
void fetch_fabric_data(struct discovery *discovery);

/* paths.c */

void paths_set(struct discovery *discovery, const struct interest *interest);
/* The same, and the blocks that earlier paths met are read again. */
void paths_renew(struct discovery *discovery, const struct interest *interest);
void paths_forget(struct discovery *discovery);
void paths_admit(struct discovery *discovery);

static inline bool paths_are_done(const struct discovery *discovery)
{
	return !discovery->path_jobs && discovery->next_path == discovery->paths.count;
}

/* administrator.c and io_units.c */

void fetch_groups(struct job *job);
void fetch_path_records(struct job *job, struct path_want path);
void fetch_io_unit(struct job *job);

/* discover.c and status.c */

/* Admits jobs and runs the engine once. Returns how long there will be nothing to do. */
int64_t discovery_turn(struct discovery *discovery);
void discovery_publish(struct discovery *discovery);
