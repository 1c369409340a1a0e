/* Records and tables that are read only when someone wants them. */
#include "core.h"

/* Cheapest first, for whoever has just opened the node. */
static const unsigned node_order[] = { DATA_CABLE_INFO,	    DATA_DOWN_LOG,    DATA_IO_UNITS,
				       DATA_LINEAR,	    DATA_PORT_GROUPS, DATA_MULTICAST,
				       DATA_BUFFER_CONTROL, DATA_QOS };

unsigned fetch_missing(const struct discovery *discovery, node_id id)
{
	const struct site *site = site_of(discovery, id);
	const struct node *node = fabric_node(discovery->data.fabric, id);
	unsigned known = discovery->ops->node_data | DATA_IO_UNITS;

	if (node->type != NODE_SWITCH)
		known &= ~DATA_ROUTES;
	return site->reached ? (discovery->wants | site->wanted) & known & ~site->fetched : 0;
}

void queue_fetches(struct discovery *discovery, node_id node)
{
	unsigned missing = fetch_missing(discovery, node);

	if (discovery->continuous && !discovery->swept)
		return;
	if (missing & ~DATA_QOS)
		lane_add_node(discovery, LANE_FETCH, node);
	if (missing & DATA_QOS)
		lane_add_node(discovery, LANE_QOS, node);
}

/* What is left for the job, of the data that its lane is for. */
static unsigned left_for(const struct job *job)
{
	return fetch_missing(discovery_of(job), job->node) &
	       (work_of(job)->task == &qos_task ? DATA_QOS : ~DATA_QOS);
}

static void run_hook(struct job *job)
{
	const struct discovery *discovery = discovery_of(job);
	bool down_too = job_wants(job, DATA_DOWN_PORTS) || site_of(discovery, job->node)->wanted;

	job->ports = (struct port_mask){ 0 };
	FOR_EACH_PORT_OF(job_node(job), id) {
		const struct port *port = fabric_port(job->fabric, id);
		bool is_read = fabric_port_record(job->fabric, id, PORT_INFO).data;

		if (is_read && (!port->number || port_is_up(port) ||
				(down_too && job_node(job)->type == NODE_SWITCH)))
			port_mask_add(&job->ports, port->number);
	}
	if (job->data == DATA_IO_UNITS)
		fetch_io_unit(job);
	else
		discovery->ops->fetch_node(job);
}

static void fetch_next(struct job *job)
{
	struct site *site = site_of(discovery_of(job), job->node);

	if (!job->failed || job_wants(job, job->data))
		site->fetched |= job->data;
	site->partial = job->failed ? site->partial | job->data : site->partial & ~job->data;
	job->failed = false;
	job->data = 0;
	for (size_t i = 0; i < COUNT_OF(node_order) && !job->data; i++)
		job->data = left_for(job) & node_order[i];
	if (!job->data)
		return;
	run_hook(job);
	job_next(job, fetch_next);
}

static void begin_fetching(struct job *job)
{
	if (!job->failed)
		fetch_next(job);
}

/* It says how long the tables are. */
static void read_switch(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	bool just_read = !discovery->swept && job_wants(job, DATA_PORT_INFO);

	if (job_node(job)->type == NODE_SWITCH && !just_read && left_for(job) & ~DATA_IO_UNITS)
		discovery->ops->read_switch(job);
}

static void fetch(struct job *job)
{
	job->data = 0;
	if (discovery_of(job)->continuous)
		confirm_then(job, read_switch);
	else
		read_switch(job);
	job_next(job, begin_fetching);
}

static void end_fetch(struct job *job)
{
	struct site *site = site_of(discovery_of(job), job->node);
	unsigned missing = job->failed ? left_for(job) : 0;

	site->fetched |= missing;
	site->partial |= missing;
	if (site->fetch_outdated) {
		site->fetch_outdated = false;
		site->fetched = 0;
		lane_add_node(discovery_of(job), LANE_FETCH, job->node);
	}
}

const struct task fetch_task = { fetch, end_fetch, PRIORITY_ASKED, false };
const struct task qos_task = { fetch, end_fetch, PRIORITY_SWEEP, false };

static void fetch_for_fabric(struct job *job)
{
	if (job->data == DATA_GROUPS)
		fetch_groups(job);
	else
		discovery_of(job)->ops->fetch_fabric(job);
}

static void end_fabric_fetch(struct job *job)
{
	struct discovery *discovery = discovery_of(job);

	discovery->fabric_fetching &= ~job->data;
	discovery->fabric_fetched |= job->data;
	discovery->fabric_partial &= ~job->data;
	discovery->fabric_partial |= job->failed ? job->data : 0;
}

void fetch_fabric_data(struct discovery *discovery)
{
	static const struct task task = { fetch_for_fabric, end_fabric_fetch, PRIORITY_ASKED,
					  true };
	unsigned missing = discovery->wants & (discovery->ops->fabric_data | DATA_GROUPS) &
			   ~(discovery->fabric_fetched | discovery->fabric_fetching);

	for (; missing; missing &= missing - 1) {
		struct work *work = work_new(discovery, &task, NO_NODE);

		work->job.data = missing & -missing;
		discovery->fabric_fetching |= work->job.data;
		work_start(work);
	}
}
