/* Forwarding tables. A whole one is gathered aside, and stored only when all of it has come. */
#include <string.h>

#include "reads.h"

enum { MULTICAST_BLOCK = 32, POSITION_PORTS = 16, POSITION_SHIFT = 28 };

static size_t linear_size(const struct job *job)
{
	size_t size = MIN(job_switch_field(job, IB_SWITCH_LINEAR_TOP) + 1, IB_UNICAST_LID_LIMIT);

	return MIN(size, job_switch_field(job, IB_SWITCH_LINEAR_CAP));
}

static void ask_block(struct job *job, struct ask ask, uint32_t modifier)
{
	ask.port = job_port(job, 0);
	ask.modifier = modifier;
	ask.reply_size = SMP_IB_DATA_SIZE;
	job_ask(job, &ask);
}

static bool got_one_block(struct job *job, const struct ask *ask, struct bytes payload)
{
	job_store_linear_block(job, ask->modifier, payload.data, linear_size(job));
	return true;
}

void ib_read_linear_block(struct job *job, uint32_t block)
{
	static const struct ask ask = { .attribute = SMP_LINEAR_TABLE, .on_reply = got_one_block };

	if ((size_t)block * LINEAR_BLOCK < linear_size(job))
		ask_block(job, ask, block);
	else
		job_store_linear_block(job, block, NULL, 0);
}

struct linear_table {
	size_t size;
	uint8_t exits[];
};

static bool got_linear(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct linear_table *table = job_scratch(job, 0);

	memcpy(table->exits + (size_t)ask->modifier * LINEAR_BLOCK, payload.data, LINEAR_BLOCK);
	/* One switch's table takes many seconds at the pace, and someone is looking at it. */
	if (job_is_for_one_node(job))
		job_store_linear_block(job, ask->modifier, payload.data, table->size);
	return true;
}

static void store_linear(struct job *job)
{
	const struct linear_table *table = job_scratch(job, 0);

	tables_set(job->tables, job->node, TABLE_LINEAR, table->exits, table->size);
	tables_set(job->tables, job->node, TABLE_LINEAR_READ, NULL, 0);
}

void ib_fetch_linear(struct job *job)
{
	static const struct ask ask = { .attribute = SMP_LINEAR_TABLE, .on_reply = got_linear };
	size_t size = linear_size(job);
	struct linear_table *table = job_scratch(job, sizeof(*table) + size + LINEAR_BLOCK);

	table->size = size;
	for (uint32_t block = 0; (size_t)block * LINEAR_BLOCK < size; block++)
		ask_block(job, ask, block);
	job_then(job, store_linear);
}

struct multicast_table {
	size_t count, used;
	struct port_mask masks[];
};

/* A top of 0 is not kept up, and one just below the first MLID means an empty table. */
static size_t multicast_count(const struct job *job)
{
	size_t first = multicast_first_lid(DIALECT_IB);
	size_t top = job_switch_field(job, IB_SWITCH_MULTICAST_TOP);
	size_t capacity =
		MIN(job_switch_field(job, IB_SWITCH_MULTICAST_CAP), MULTICAST_ENTRY_LIMIT);

	return top + 1 >= first ? MIN(top + 1 - first, capacity) : capacity;
}

static bool got_multicast(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct multicast_table *table = job_scratch(job, 0);
	unsigned first_port = (ask->modifier >> POSITION_SHIFT) * POSITION_PORTS;
	size_t first = (ask->modifier & bits_max(POSITION_SHIFT)) * MULTICAST_BLOCK;
	unsigned ports = MIN(job_node(job)->port_count + 1 - first_port, POSITION_PORTS);

	for (size_t i = 0; i < MULTICAST_BLOCK && first + i < table->count; i++) {
		uint64_t bits = bits_get(payload.data, BYTES(2 * i, 2)) & bits_max(ports);

		table->masks[first + i].words[first_port / 64] |= bits << first_port % 64;
		if (bits)
			table->used = MAX(table->used, first + i + 1);
	}
	return true;
}

static void store_multicast(struct job *job)
{
	const struct multicast_table *table = job_scratch(job, 0);

	tables_set(job->tables, job->node, TABLE_MULTICAST, table->masks,
		   table->used * sizeof(*table->masks));
}

void ib_fetch_multicast(struct job *job)
{
	static const struct ask ask = { .attribute = SMP_MULTICAST_TABLE,
					.on_reply = got_multicast };
	size_t count = multicast_count(job);
	struct multicast_table *table =
		job_scratch(job, sizeof(*table) + count * sizeof(*table->masks));

	table->count = count;
	for (uint32_t block = 0; (size_t)block * MULTICAST_BLOCK < count; block++)
		for (uint32_t position = 0; position * POSITION_PORTS <= job_node(job)->port_count;
		     position++)
			ask_block(job, ask, position << POSITION_SHIFT | block);
	job_then(job, store_multicast);
}
