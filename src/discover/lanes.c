/* Nodes wait in lanes, so that only as many jobs exist as it takes to keep the windows full. */
#include "core.h"

enum {
	JOBS_A_SLOT = 4, /* of a window: a node takes only two MADs at once, and some take one */
	PACED_JOBS = 24, /* enough for the whole budget; more would only make each last longer */
	URGENT_JOBS = 256,
};

static const struct task *const tasks[LANE_COUNT] = {
	[LANE_EXPLORE] = &explore_task,
	[LANE_NEIGHBORS] = &neighbors_task,
	[LANE_WATCHED_LINKS] = &watched_links_task,
	[LANE_WATCHED_COUNTERS] = &watched_counters_task,
	[LANE_VISIBLE_LINKS] = &visible_links_task,
	[LANE_VISIBLE_COUNTERS] = &visible_counters_task,
	[LANE_FETCH] = &fetch_task,
	[LANE_QOS] = &qos_task,
	[LANE_LINKS] = &links_task,
	[LANE_COUNTERS] = &counters_task,
	[LANE_REVIEW] = &review_task,
	[LANE_CLEAR] = &clear_task,
};

/* A node has one job at a time in a lane, and goes back in line if more came up meanwhile. */
void lane_add_node(struct discovery *discovery, enum lane_id id, node_id node)
{
	struct site *site = site_of(discovery, node);
	struct lane *lane = &discovery->lanes[id];

	if (site->queued & 1U << id)
		return;
	if (lane_is_idle(discovery, id))
		lane->added = lane->done = 0;
	lane->added++;
	site->queued |= 1U << id;
	if (!(site->running & 1U << id))
		queue_push(&lane->nodes, node);
}

void lane_add_port(struct discovery *discovery, enum lane_id lane, port_id port)
{
	jack_of(discovery, port)->due |= 1U << lane;
	lane_add_node(discovery, lane, fabric_port(discovery->data.fabric, port)->node);
}

void lane_job_ended(struct work *work)
{
	struct site *site = site_of(work->discovery, work->job.node);
	unsigned bit = 1U << (work->lane - work->discovery->lanes);

	work->lane->running--;
	work->lane->done++;
	site->running &= ~bit;
	if (site->queued & bit)
		queue_push(&work->lane->nodes, work->job.node);
}

static unsigned job_limit(const struct discovery *discovery, enum lane_id id)
{
	if (id == LANE_NEIGHBORS && (discovery->probes || !lane_is_idle(discovery, LANE_EXPLORE)) &&
	    !discovery->swept)
		return 0;
	if (id >= LANE_WATCHED_LINKS && id <= LANE_VISIBLE_COUNTERS)
		return URGENT_JOBS;
	if (discovery->continuous && discovery->swept)
		return PACED_JOBS;
	if (id == LANE_COUNTERS || id == LANE_CLEAR)
		return 2 * ENGINE_OTHER_WINDOW;
	return JOBS_A_SLOT * MAX(discovery->options.smp_window, ENGINE_SMP_WINDOW);
}

static void start_job(struct discovery *discovery, enum lane_id id)
{
	struct lane *lane = &discovery->lanes[id];
	node_id node = queue_pop(&lane->nodes);
	struct work *work = work_new(discovery, tasks[id], node);

	site_of(discovery, node)->queued &= ~(1U << id);
	site_of(discovery, node)->running |= 1U << id;
	lane->running++;
	work->lane = lane;
	FOR_EACH_PORT_OF(job_node(&work->job), port) {
		if (jack_of(discovery, port)->due & 1U << id)
			port_mask_add(&work->job.ports,
				      fabric_port(work->job.fabric, port)->number);
		jack_of(discovery, port)->due &= ~(1U << id);
	}
	work_start(work);
}

void lanes_admit(struct discovery *discovery)
{
	for (bool again = true; again;) {
		again = false;
		for (enum lane_id id = 0; id < LANE_COUNT; id++) {
			while (queue_length(&discovery->lanes[id].nodes) &&
			       discovery->lanes[id].running < job_limit(discovery, id)) {
				start_job(discovery, id);
				again = true;
			}
		}
	}
}
