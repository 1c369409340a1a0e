/*
 * What a dialect does for discovery, and what it may call. Everything runs on discovery's thread.
 *
 * Common code decides what to read and when, and starts a job for it. A hook asks for MADs on that
 * job, and its reply handlers store what they learn and may ask for more. The job ends when nothing
 * is outstanding. If an SMP went unanswered, common code checks the route and may run the hook
 * again.
 */
#pragma once

#include "fabscope/mad/engine.h"
#include "fabscope/model/store.h"

struct discovery;
struct job;

typedef void job_step(struct job *job);

/* What a dialect may use of a job. */
struct job {
	struct fabric *fabric;
	struct tables *tables;
	node_id node;		/* NO_NODE for the fabric as a whole */
	struct port_mask ports; /* by number, where the hook takes ports */
	unsigned data;		/* enum data, where the hook takes that */
	bool failed; /* something was not answered or was refused: the result is partial */
};

enum channel {
	CHANNEL_SMP,	/* by directed route; an adapter is entered by `port` if that is linked */
	CHANNEL_BEYOND, /* the same, to whatever is cabled to `port` */
	CHANNEL_PERFORMANCE,
	CHANNEL_DEVICE,
	CHANNEL_SA,    /* the dialect's own records */
	CHANNEL_SA_IB, /* InfiniBand's records, in either dialect */
};

/* One MAD. Headers, route, address and keys are filled in when it is sent. */
struct ask {
	enum channel channel;
	port_id port;	/* any port of the node that is meant; unused for the SA */
	uint8_t method; /* 0 is Get */
	uint16_t attribute;
	uint32_t modifier;
	uint64_t components; /* for the SA */
	const void *payload; /* copied; NULL sends zeros */
	uint16_t size;	     /* of the payload */
	uint16_t reply_size; /* a shorter payload in a good reply counts as a loss */
	uint32_t tag;	 /* the asker's own; CHANNEL_BEYOND: 1 + the node that is expected, or 0 */
	bool optional;	 /* tried briefly; silence does not fail the job, and is status 0 below */
	uint8_t arrival; /* set on sending an SMP: the port it should come in by; 0 at no hops */

	/* Optional: asked just before sending; false drops the MAD. */
	bool (*needed)(struct job *job, const struct ask *ask);
	/* The status was 0. For nonsense, store nothing and return false: it is asked again. */
	bool (*on_reply)(struct job *job, const struct ask *ask, struct bytes payload);
	/* Any other status. Without this handler, a refusal fails the job unless it is optional. */
	void (*on_refusal)(struct job *job, const struct ask *ask, unsigned status);
};

void job_ask(struct job *job, const struct ask *ask);
/* For on_refusal, where a node need not have the attribute. */
void job_accept_refusal(struct job *job, const struct ask *ask, unsigned status);
/* Runs `step` once nothing is outstanding, unless the job has failed. A hook has one at a time. */
void job_then(struct job *job, job_step *step);
/* Zeroed at the first call, which fixes the size; lasts until the hook's work is over. */
void *job_scratch(struct job *job, size_t size);
/* A few words a node that last, and are zeroed when the node comes back after being gone. */
struct node_notes {
	uint32_t words[4];
};
struct node_notes *job_notes(struct job *job, node_id node);
/* One byte a port, zeroed whenever its link comes up. */
uint8_t *job_port_note(struct job *job, port_id port);
/* Whether the reader has asked for any of this enum data. */
bool job_wants(const struct job *job, unsigned data);
/* Whether job->data is fetched for this node alone, and not for the whole fabric. */
bool job_is_for_one_node(const struct job *job);
/* Whether the job is to read again even what seems unchanged. */
bool job_is_review(const struct job *job);
/* For `needed`: false if the port's state is known from its far end, and nobody wants more. */
bool job_needs_port(struct job *job, const struct ask *ask);

/* The job's node, and the id of its port of that number. */
static inline const struct node *job_node(const struct job *job)
{
	return fabric_node(job->fabric, job->node);
}

static inline port_id job_port(const struct job *job, unsigned number)
{
	return node_port(job_node(job), number);
}

/* The first port of job->ports from `number` on, or -1. */
int job_next_port(const struct job *job, unsigned number);

#define FOR_EACH_NUMBER(job, first, number)                                                        \
	for (int(number) = job_next_port(job, first); (number) >= 0;                               \
	     (number) = job_next_port(job, (number) + 1))

/* Whether an SMP's reply, which says that it came in by `local_port`, is from the right place. */
static inline bool ask_arrived(const struct ask *ask, unsigned local_port)
{
	return !ask->arrival || ask->arrival == local_port;
}

/* Stores `part` at `offset` of a port's record of `size` bytes. Equal neighbours share memory. */
void job_store_part(struct job *job, port_id port, enum port_record kind, size_t size,
		    size_t offset, struct bytes part);

/*
 * The same for a module's memory, by its address. No data forgets that page and what
 * rests on it.
 */
void job_store_module(struct job *job, port_id port, size_t address, struct bytes part);
/* A switch ignores what is beyond `table_size`, whatever it holds. `entries` may be NULL. */
void job_store_linear_block(struct job *job, uint32_t block, const void *entries,
			    size_t table_size);
/* A field of the job's SwitchInfo, or 0 if that was not read. */
uint64_t job_switch_field(const struct job *job, unsigned place);
/* An on_refusal for SMInfo: a manager that died can leave its capability bit behind. */
void job_no_manager(struct job *job, const struct ask *ask, unsigned status);

/* A whole table from the SA. `records` are `stride` apart. */
struct sa_table {
	const uint8_t *records;
	size_t count, stride;
};

/*
 * In on_reply of an SA channel: the records of at least `record_size` bytes that really arrived.
 * A table that was cut short fails the job. "No records" arrives as an empty table.
 */
struct sa_table job_sa_table(struct job *job, struct bytes payload, size_t record_size);

/* What a dialect reports. Records and tables it stores itself, with calls that ignore no change. */

struct port_news {
	/* A copy of the port with its state, physical, rate, sets, lanes, lid and lmc updated. */
	struct port port;
	uint64_t neighbor_guid; /* 0 if the port does not say */
	uint8_t neighbor_number;
	uint64_t subnet_prefix; /* these two from an end port's PortInfo; else 0 */
	uint32_t sm_lid;
};

/* Never edit a port's state yourself: this journals the change and follows the cable. */
void found_port(struct job *job, port_id id, const struct port_news *news);
/* NULL if the end port has no subnet manager. */
void found_manager(struct job *job, port_id id, const struct manager *manager);
/* A whole reading; at_ms is filled in if it is 0. A port that is never reported is unanswered. */
void found_counters(struct job *job, port_id id, const struct reading *reading);

struct identity {
	struct node node; /* guid, type, port_count and what else NodeInfo has */
	uint64_t port_guid;
	uint8_t arrival;
};

struct dialect_ops {
	enum dialect dialect;
	uint8_t version;		 /* base and class */
	uint16_t fixed_size;		 /* of every MAD; 0 sends only what is needed */
	uint16_t smp_data, smp_path;	 /* byte offsets in a directed route */
	unsigned smp_permissive;	 /* the place of both its LIDs */
	uint16_t performance_data;	 /* byte offset */
	uint16_t node_info_size;	 /* NodeInfo and NodeDescription are asked by common code */
	bool needs_full_pkey;		 /* without it, nothing is sent beyond the local port */
	bool counts_port_zero;		 /* a switch's own port has counters */
	uint64_t zeroed_at_link_up;	 /* COUNTER_BITs that a port clears by itself */
	unsigned node_data, fabric_data; /* enum data that the two fetch hooks know */

	void (*decode_identity)(struct identity *identity, const void *node_info);
	/*
	 * PortInfo of job->ports, stored without its M_Key and passed to found_port(). For an end
	 * port, found_manager() too if job_wants(DATA_MANAGERS). An adapter's ports are linked
	 * ones.
	 */
	job_step *read_ports;
	/* The cheapest way to see whether job->ports changed; those that did are read as above. */
	job_step *poll_ports;
	/* NODE_SWITCH_INFO. */
	job_step *read_switch;
	/* found_counters() for job->ports. */
	job_step *read_counters;
	/* Sets. `counters` are COUNTER_BITs. */
	void (*clear_counters)(struct job *job, uint64_t counters);
	void (*set_beacon)(struct job *job, port_id port, bool on); /* may be NULL */
	/* One block, by tables_set_linear_block(). SwitchInfo has just been read, or is recent. */
	void (*read_linear_block)(struct job *job, uint32_t block);
	/*
	 * job->data is one bit of node_data. job->ports are the node's end port and linked ports,
	 * and the others too if they are wanted; their PortInfo is there, and SwitchInfo is fresh.
	 * Forwarding tables are asked only of switches.
	 */
	job_step *fetch_node;
	/* job->data is one bit of fabric_data. Common code reads groups, paths and I/O units. */
	job_step *fetch_fabric;
	/* Whether the end port's PortInfo announces device management. */
	bool (*has_io_unit)(const void *port_info);
};

extern const struct dialect_ops ib_dialect, opa_dialect;
