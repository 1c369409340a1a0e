/* Many ports or blocks in one SMP, and fewer where an agent refuses. */
#include "fabscope/base/verbose.h"
#include "reads.h"

unsigned opa_batch_limit(struct job *job, unsigned note, unsigned most)
{
	unsigned limit = job_notes(job, job->node)->words[note];

	return limit ? MIN(limit, most) : most;
}

void opa_shrink_batches(struct job *job, unsigned note, unsigned count)
{
	unsigned half = MAX(count / 2, 1);

	if (opa_batch_limit(job, note, count) <= half)
		return;
	job_notes(job, job->node)->words[note] = half;
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE,
		"%s: asking for %u at a time, not %u, which its %s agent refused",
		fabric_node_name(job->fabric, job->node), half, count,
		note == NOTE_SMP_LIMIT ? "subnet management" : "performance");
}

static bool counts_ports(const struct ask *ask)
{
	return ask->tag & TAG_COUNTS_PORTS;
}

static void refused(struct job *job, const struct ask *ask, unsigned status)
{
	unsigned count = opa_item_count(ask);
	unsigned stride = opa_stride(ask->reply_size) / count;

	if (count > 1 && status != MAD_STATUS_BAD_ATTRIBUTE) {
		opa_shrink_batches(job, NOTE_SMP_LIMIT, count);
		opa_ask_items(job, *ask, count, ask->reply_size - (count - 1) * stride);
	} else if (!(ask->tag & TAG_MAY_LACK)) {
		job->failed = true;
	}
}

void opa_ask_items(struct job *job, struct ask ask, unsigned count, unsigned size)
{
	unsigned limit = opa_batch_limit(job, NOTE_SMP_LIMIT, OPA_SMP_ROOM / opa_stride(size));
	uint32_t modifier = ask.modifier & (uint32_t)bits_max(OPA_COUNT_SHIFT);

	ask.on_refusal = refused;
	while (count) {
		unsigned taken = MIN(count, limit);

		ask.modifier = taken << OPA_COUNT_SHIFT | modifier;
		ask.reply_size = (uint16_t)((taken - 1) * opa_stride(size) + size);
		job_ask(job, &ask);
		modifier += taken;
		count -= taken;
		if (counts_ports(&ask))
			ask.port += taken;
	}
}

static bool is_asked(const struct job *job, unsigned number,
		     bool (*wanted)(const struct job *job, port_id port))
{
	return number <= job_node(job)->port_count && port_mask_has(&job->ports, number) &&
	       (!wanted || wanted(job, job_port(job, number)));
}

void opa_ask_ports(struct job *job, struct ask ask, unsigned size,
		   bool (*wanted)(const struct job *job, port_id port))
{
	bool is_switch = job_node(job)->type == NODE_SWITCH;
	uint32_t modifier = ask.modifier;

	ask.tag |= TAG_COUNTS_PORTS;
	for (int first = job_next_port(job, 0); first >= 0;) {
		unsigned count = 1;

		if (is_asked(job, first, wanted)) {
			/* An adapter answers only for the port by which it is entered. */
			while (is_switch && is_asked(job, first + count, wanted))
				count++;
			ask.port = job_port(job, first);
			ask.modifier = modifier | first;
			opa_ask_items(job, ask, count, size);
		}
		first = job_next_port(job, first + count);
	}
}
