/* The memory of the cables' modules: many reads in one Aggregate, or one by one. */
#include "fabscope/base/verbose.h"
#include "fabscope/model/cable.h"
#include "reads.h"

enum {
	SEGMENT_SIZE = OPA_SEGMENT_PAYLOAD + OPA_BLOCK_SIZE,
	/* Each read takes a slow bus, and all must fit in one timeout. */
	SEGMENT_LIMIT = 8,
	SECOND_HALF = CABLE_PAGE_SIZE + OPA_BLOCK_SIZE,
};

/* Reads that have yet to be sent, as the modifiers of CableInfo. */
struct reads {
	uint32_t modifiers[SEGMENT_LIMIT];
	unsigned count;
};

static unsigned address_of(uint32_t modifier)
{
	return modifier >> OPA_CABLE_ADDRESS_SHIFT & 0xfff;
}

static port_id port_of(const struct job *job, uint32_t modifier)
{
	return job_port(job, modifier & 0xff);
}

static unsigned size_of(uint32_t modifier)
{
	return (modifier >> OPA_CABLE_LENGTH_SHIFT & 0x3f) + 1;
}

static void forget_from(struct job *job, port_id port, unsigned address)
{
	job_store_module(job, port, address, (struct bytes){ 0 });
}

static void store_memory(struct job *job, uint32_t modifier, const uint8_t *memory)
{
	job_store_module(job, port_of(job, modifier), address_of(modifier),
			 (struct bytes){ memory, size_of(modifier) });
}

static bool got_memory(struct job *job, const struct ask *ask, struct bytes payload)
{
	store_memory(job, ask->modifier, payload.data);
	return true;
}

static void memory_refused(struct job *job, const struct ask *ask, unsigned status)
{
	(void)status;
	forget_from(job, ask->port, address_of(ask->modifier));
}

static void ask_alone(struct job *job, uint32_t modifier)
{
	job_ask(job, &(struct ask){ .port = port_of(job, modifier),
				    .attribute = OPA_ATTR_CABLE_INFO,
				    .modifier = modifier,
				    .reply_size = size_of(modifier),
				    .on_reply = got_memory,
				    .on_refusal = memory_refused });
}

static const uint8_t *segment_at(const void *payload, unsigned index)
{
	return (const uint8_t *)payload + (size_t)index * SEGMENT_SIZE;
}

static uint32_t modifier_at(const void *payload, unsigned index)
{
	return (uint32_t)bits_get(segment_at(payload, index), OPA_SEGMENT_MODIFIER);
}

static bool got_segments(struct job *job, const struct ask *ask, struct bytes payload)
{
	bool failed = false;

	for (unsigned i = 0; i < ask->modifier; i++)
		if (modifier_at(payload.data, i) != modifier_at(ask->payload, i))
			return false;
	for (unsigned i = 0; i < ask->modifier; i++) {
		const uint8_t *segment = segment_at(payload.data, i);

		/* An agent stops at the first segment that fails. */
		failed = failed || bits_get(segment, OPA_SEGMENT_FAILED);
		if (failed)
			ask_alone(job, modifier_at(ask->payload, i));
		else
			store_memory(job, modifier_at(ask->payload, i),
				     segment + OPA_SEGMENT_PAYLOAD);
	}
	return true;
}

static void segments_refused(struct job *job, const struct ask *ask, unsigned status)
{
	uint32_t *lacks = &job_notes(job, job->node)->words[NOTE_NO_AGGREGATES];

	if (status == MAD_STATUS_BAD_ATTRIBUTE && !*lacks) {
		*lacks = true;
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE,
			"%s: reading cables one by one, not by Aggregate, which it refused",
			fabric_node_name(job->fabric, job->node));
	}
	for (unsigned i = 0; i < ask->modifier; i++)
		ask_alone(job, modifier_at(ask->payload, i));
}

static void send_reads(struct job *job, struct reads *reads)
{
	uint8_t request[SEGMENT_LIMIT * SEGMENT_SIZE] = { 0 };
	unsigned count = reads->count;

	reads->count = 0;
	if (count < 2 || job_notes(job, job->node)->words[NOTE_NO_AGGREGATES]) {
		for (unsigned i = 0; i < count; i++)
			ask_alone(job, reads->modifiers[i]);
		return;
	}
	for (unsigned i = 0; i < count; i++) {
		uint8_t *segment = request + (size_t)i * SEGMENT_SIZE;

		bits_set(segment, OPA_SEGMENT_ATTRIBUTE, OPA_ATTR_CABLE_INFO);
		bits_set(segment, OPA_SEGMENT_WORDS, OPA_BLOCK_SIZE / 8);
		bits_set(segment, OPA_SEGMENT_MODIFIER, reads->modifiers[i]);
	}
	job_ask(job, &(struct ask){ .port = port_of(job, reads->modifiers[0]),
				    .attribute = OPA_ATTR_AGGREGATE,
				    .modifier = count,
				    .payload = request,
				    .size = count * SEGMENT_SIZE,
				    .reply_size = count * SEGMENT_SIZE,
				    .on_reply = got_segments,
				    .on_refusal = segments_refused });
}

static void add_read(struct job *job, struct reads *reads, unsigned number, unsigned address,
		     unsigned size)
{
	bool other_entry = reads->count && job_node(job)->type != NODE_SWITCH &&
			   (reads->modifiers[0] & 0xff) != number;

	if (reads->count == SEGMENT_LIMIT || other_entry)
		send_reads(job, reads);
	reads->modifiers[reads->count++] =
		address << OPA_CABLE_ADDRESS_SHIFT | (size - 1) << OPA_CABLE_LENGTH_SHIFT | number;
}

static void read_monitors(struct job *job)
{
	struct reads reads = { .count = 0 };

	FOR_EACH_NUMBER(job, 1, number) {
		port_id port = job_port(job, number);
		struct bytes identity = fabric_port_record(job->fabric, port, PORT_CABLE_IDENTITY);
		unsigned address, size;

		if (identity.data && !((const uint8_t *)identity.data)[0])
			forget_from(job, port, CABLE_PAGE_SIZE); /* a blank page */
		else if (identity.data && cable_monitor_range(identity.data, &address, &size))
			add_read(job, &reads, number, address, size);
		else
			forget_from(job, port, 0);
	}
	send_reads(job, &reads);
}

void opa_fetch_cables(struct job *job)
{
	struct reads reads = { .count = 0 };

	FOR_EACH_NUMBER(job, 1, number) {
		port_id port = job_port(job, number);
		const void *info = fabric_port_record(job->fabric, port, PORT_INFO).data;

		if (!info || !opa_port_has_module(info)) {
			forget_from(job, port, CABLE_PAGE_SIZE);
			continue;
		}
		add_read(job, &reads, number, CABLE_PAGE_SIZE, OPA_BLOCK_SIZE);
		add_read(job, &reads, number, SECOND_HALF, OPA_BLOCK_SIZE);
	}
	send_reads(job, &reads);
	job_then(job, read_monitors);
}
