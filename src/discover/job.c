/* Jobs: steps that each ask for MADs, and go on when all of those are over. */
#include <stdlib.h>
#include <string.h>

#include "core.h"

enum { RUN_LIMIT = 3 };

struct work *work_new(struct discovery *discovery, const struct task *task, node_id node)
{
	struct work *work = xmalloc(sizeof(*work));

	*work = (struct work){ .job = { .fabric = discovery->data.fabric,
					.tables = discovery->data.tables,
					.node = node },
			       .discovery = discovery,
			       .task = task,
			       .next = task->start,
			       .route_edits = discovery->route_edits,
			       .serial = ++discovery->job_serial,
			       .priority = (uint8_t)task->priority,
			       .lost_port = NO_PORT,
			       .port = NO_PORT };
	discovery->jobs++;
	return work;
}

struct work *work_new_child(struct job *parent, const struct task *task, node_id node)
{
	struct work *work = work_new(discovery_of(parent), task, node);

	work->parent = work_of(parent);
	work->priority = MIN(work->priority, work->parent->priority);
	work->parent->outstanding++;
	return work;
}

static void run_again(struct job *job)
{
	struct work *work = work_of(job);

	if (work->route_edits == work->discovery->route_edits || ++work->runs == RUN_LIMIT)
		return;
	work->route_edits = work->discovery->route_edits;
	job->failed = false;
	job_next(job, work->task->start);
}

static void repair(struct job *job)
{
	struct work *work = work_of(job);

	check_route(job, work->lost_port);
	work->lost_port = NO_PORT;
	job_next(job, run_again);
}

static job_step *take_step(struct work *work)
{
	job_step *step = work->job.failed ? NULL : work->then;

	work->then = NULL;
	if (work->discovery->stopping)
		return NULL;
	if (step)
		return step;
	free(work->scratch);
	work->scratch = NULL;
	step = work->lost_port != NO_PORT && !work->task->no_repair ? repair : work->next;
	work->next = NULL;
	return step;
}

/* Returns the parent, which has one thing less to wait for. */
static struct work *end(struct work *work)
{
	struct work *parent = work->parent;

	if (work->task->end && !work->discovery->stopping)
		work->task->end(&work->job);
	if (work->lane)
		lane_job_ended(work);
	if (parent)
		parent->outstanding--;
	work->discovery->jobs--;
	free(work->scratch);
	free(work->held.items);
	free(work);
	return parent;
}

void work_start(struct work *work)
{
	while (work && !work->outstanding) {
		job_step *step = take_step(work);

		if (!step) {
			work = end(work);
			continue;
		}
		/* A child that ends at once must not move its parent on in mid-step. */
		work->outstanding++;
		step(&work->job);
		work->outstanding--;
	}
}

void job_finish_request(struct request *request, enum outcome outcome)
{
	struct pending *pending = (struct pending *)request;
	struct work *work = pending->work;
	const struct ask *ask = &pending->ask;

	if (outcome == OUTCOME_UNANSWERED && !work->discovery->stopping) {
		if (ask->optional && ask->on_refusal)
			ask->on_refusal(&work->job, ask, 0);
		work->job.failed |= !ask->optional;
		if (!ask->optional && ask->channel == CHANNEL_SMP)
			job_lose_way(&work->job, ask->port);
	}
	free(pending);
	work->outstanding--;
	work_start(work);
}

void job_lose_way(struct job *job, port_id port)
{
	job->failed = true;
	if (work_of(job)->lost_port == NO_PORT)
		work_of(job)->lost_port = port;
}

void job_ask(struct job *job, const struct ask *ask)
{
	struct pending *pending = xmalloc(sizeof(*pending) + (ask->payload ? ask->size : 0));

	*pending = (struct pending){ .ask = *ask, .work = work_of(job) };
	if (ask->payload)
		pending->ask.payload = memcpy(pending->payload, ask->payload, ask->size);
	packet_classify(pending);
	pending->work->outstanding++;
	engine_submit(discovery_of(job)->engine, &pending->request);
}

void job_ask_node_info(struct job *job, struct ask ask)
{
	ask.attribute = SMP_NODE_INFO;
	ask.reply_size = discovery_of(job)->ops->node_info_size;
	job_ask(job, &ask);
}

void job_accept_refusal(struct job *job, const struct ask *ask, unsigned status)
{
	(void)job;
	(void)ask;
	(void)status;
}

void job_then(struct job *job, job_step *step)
{
	work_of(job)->then = step;
}

void job_next(struct job *job, job_step *step)
{
	work_of(job)->next = step;
}

void *job_scratch(struct job *job, size_t size)
{
	if (!work_of(job)->scratch)
		work_of(job)->scratch = xcalloc(1, size);
	return work_of(job)->scratch;
}

struct node_notes *job_notes(struct job *job, node_id node)
{
	return &site_of(discovery_of(job), node)->notes;
}

uint8_t *job_port_note(struct job *job, port_id port)
{
	return &jack_of(discovery_of(job), port)->note;
}

bool job_is_for_one_node(const struct job *job)
{
	return !(discovery_of(job)->wants & job->data);
}

bool job_wants(const struct job *job, unsigned data)
{
	const struct discovery *discovery = discovery_of(job);

	return discovery->wants & data ||
	       (job->node != NO_NODE && site_of(discovery, job->node)->wanted & data);
}

int job_next_port(const struct job *job, unsigned number)
{
	for (unsigned last = job_node(job)->port_count; number <= last; number++)
		if (port_mask_has(&job->ports, number))
			return (int)number;
	return -1;
}

void job_store_part(struct job *job, port_id port, enum port_record kind, size_t size,
		    size_t offset, struct bytes part)
{
	struct bytes old = fabric_port_record(job->fabric, port, kind), previous = { 0 };
	uint8_t *record = xcalloc(1, size);

	if (old.data)
		memcpy(record, old.data, MIN(old.size, size));
	memcpy(record + offset, part.data, MIN(part.size, size - offset));
	if (fabric_set_port_record(job->fabric, port, kind, record, size) && port)
		previous = fabric_port_record(job->fabric, port - 1, kind);
	if (previous.data && previous.size == size && memcmp(previous.data, record, size) == 0)
		fabric_share_port_record(job->fabric, port, kind, port - 1);
	free(record);
}
