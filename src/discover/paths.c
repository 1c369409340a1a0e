/* Follows packets through the switches, reading the one block of each table that they meet. */
#include "core.h"
#include "fabscope/model/route.h"

enum { PATH_JOB_LIMIT = 32, SWITCH_INFO_BLOCK = UINT16_MAX };

static uint64_t block_key(node_id node, uint32_t block)
{
	return (uint64_t)node << 32 | block;
}

static bool is_fresh(const struct job *job, uint32_t block)
{
	return index_get(&discovery_of(job)->fresh_blocks, block_key(job->node, block)) !=
	       INDEX_NONE;
}

static void set_fresh(struct job *job, uint32_t block)
{
	index_put(&discovery_of(job)->fresh_blocks, block_key(job->node, block), 0);
}

static uint32_t block_of(const struct job *job)
{
	return work_of(job)->path.dlid / LINEAR_BLOCK;
}

static void visit(struct job *job);

/* `step` counts the switches, which ends a loop. */
static void cross(struct job *job, port_id exit)
{
	port_id in = fabric_port(job->fabric, exit)->peer;

	if (in == NO_PORT || fabric_node_of(job->fabric, in)->type != NODE_SWITCH ||
	    ++work_of(job)->step > 2 * MAD_HOP_LIMIT)
		return;
	job->node = fabric_port(job->fabric, in)->node;
	job_next(job, visit);
}

static void go_on(struct job *job)
{
	port_id exit;

	if (job->failed)
		return;
	set_fresh(job, block_of(job));
	if (route_step(job->fabric, job->tables, job->node, work_of(job)->path.dlid, &exit) ==
	    ROUTE_GOES_ON)
		cross(job, exit);
}

static void read_block(struct job *job)
{
	if (job->failed)
		return;
	set_fresh(job, SWITCH_INFO_BLOCK);
	discovery_of(job)->ops->read_linear_block(job, block_of(job));
	job_next(job, go_on);
}

static void visit(struct job *job)
{
	const struct discovery *discovery = discovery_of(job);
	bool is_read = tables_exit(job->tables, job->node, work_of(job)->path.dlid) != EXIT_UNREAD;

	if (discovery->continuous ? is_fresh(job, block_of(job)) : is_read) {
		job_next(job, go_on);
		return;
	}
	if (!is_fresh(job, SWITCH_INFO_BLOCK))
		discovery->ops->read_switch(job);
	job_next(job, read_block);
}

static void follow(struct job *job)
{
	struct work *work = work_of(job);

	job->node = fabric_port(job->fabric, work->path.from)->node;
	work->step = 0;
	if (job_node(job)->type == NODE_SWITCH)
		job_next(job, visit);
	else
		cross(job, work->path.from);
}

static void end_path(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct bytes records = blob_bytes(discovery->path_records);

	discovery->path_jobs--;
	if (paths_are_done(discovery) && records.data)
		fabric_set_record(job->fabric, FABRIC_PATHS, records.data, records.size);
	if (job->failed && !discovery->continuous)
		discovery->fabric_partial |=
			work_of(job)->task->start == follow ? DATA_LINEAR : DATA_PATH_RECORDS;
}

static void ask_administrator(struct job *job)
{
	fetch_path_records(job, work_of(job)->path);
}

static void start(struct discovery *discovery, const struct task *task, struct path_want path)
{
	struct work *work = work_new(discovery, task, NO_NODE);

	discovery->path_jobs++;
	work->path = path;
	work_start(work);
}

void paths_admit(struct discovery *discovery)
{
	static const struct task path_task = { follow, end_path, PRIORITY_PATH, false };
	/* So many paths are no route on the screen, and must not hold up a watched cable. */
	static const struct task bulk_task = { follow, end_path, PRIORITY_ASKED, false };
	static const struct task record_task = { ask_administrator, end_path, PRIORITY_ASKED,
						 true };

	while (discovery->next_path < discovery->paths.count &&
	       discovery->path_jobs < PATH_JOB_LIMIT) {
		struct path_want path = discovery->paths.items[discovery->next_path++];

		if (path.from >= discovery->data.fabric->port_count ||
		    path.dlid >= LINEAR_LID_LIMIT)
			continue;
		start(discovery, discovery->paths.count > PATH_JOB_LIMIT ? &bulk_task : &path_task,
		      path);
		if (discovery->wants & DATA_PATH_RECORDS)
			start(discovery, &record_task, path);
	}
}

void paths_set(struct discovery *discovery, const struct interest *interest)
{
	discovery->paths.count = discovery->next_path = 0;
	for (size_t i = 0; i < interest->paths.count; i++)
		LIST_ADD(&discovery->paths, interest->paths.items[i]);
}

void paths_renew(struct discovery *discovery, const struct interest *interest)
{
	paths_set(discovery, interest);
	paths_forget(discovery);
}

void paths_forget(struct discovery *discovery)
{
	index_free(&discovery->fresh_blocks);
	index_free(&discovery->recorded_paths);
	blob_release(discovery->path_records);
	discovery->path_records = NULL;
}
