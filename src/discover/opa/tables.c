/* SwitchInfo and the forwarding tables, 29 blocks an SMP. A table is stored once it is whole. */
#include <string.h>

#include "fabscope/base/verbose.h"
#include "reads.h"

enum { LID_SPACE = 1 << 24 }; /* of the widest packet format */

static bool got_switch(struct job *job, const struct ask *ask, struct bytes payload)
{
	if (bits_get(payload.data, OPA_SWITCH_LINEAR_CAP) > LID_SPACE)
		return false;
	fabric_set_node_record(job->fabric, job->node, NODE_SWITCH_INFO, payload.data,
			       ask->reply_size);
	return true;
}

void opa_read_switch(struct job *job)
{
	job_ask(job, &(struct ask){ .port = job_port(job, 0),
				    .attribute = OPA_ATTR_SWITCH_INFO,
				    .reply_size = OPA_SWITCH_INFO_SIZE,
				    .on_reply = got_switch });
}

static uint64_t linear_entries(const struct job *job)
{
	return job_switch_field(job, OPA_SWITCH_LINEAR_TOP) + 1;
}

static bool got_linear_block(struct job *job, const struct ask *ask, struct bytes payload)
{
	job_store_linear_block(job, ask->tag, payload.data, linear_entries(job));
	return true;
}

void opa_read_linear_block(struct job *job, uint32_t block)
{
	if ((uint64_t)block * LINEAR_BLOCK >= linear_entries(job)) {
		job_store_linear_block(job, block, NULL, 0);
		return;
	}
	job_ask(job, &(struct ask){ .port = job_port(job, 0),
				    .attribute = OPA_ATTR_LINEAR,
				    .modifier = 1 << OPA_COUNT_SHIFT | block,
				    .reply_size = OPA_BLOCK_SIZE,
				    .tag = block,
				    .on_reply = got_linear_block });
}

/* A table on its way. SwitchInfo may be read again meanwhile, so its length is kept here. */
struct draft {
	enum table_kind kind;
	size_t entries;
	_Alignas(struct port_mask) uint8_t bytes[];
};

static size_t draft_size(enum table_kind kind, size_t entries)
{
	return entries * (table_holds_masks(kind) ? sizeof(struct port_mask) : 1);
}

/* For after ask_table(), which gives it its size. */
static struct draft *draft_of(struct job *job)
{
	return job_scratch(job, sizeof(struct draft));
}

static size_t first_block(const struct ask *ask)
{
	return ask->modifier & bits_max(OPA_POSITION_SHIFT);
}

static bool got_bytes(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct draft *draft = draft_of(job);
	size_t first = first_block(ask) * LINEAR_BLOCK;

	if (first < draft->entries)
		memcpy(draft->bytes + first, payload.data,
		       MIN(ask->reply_size, draft->entries - first));
	return true;
}

static bool got_masks(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct draft *draft = draft_of(job);
	struct port_mask *masks = (struct port_mask *)draft->bytes;
	size_t first = first_block(ask) * OPA_MASKS_A_BLOCK;
	unsigned position = ask->modifier >> OPA_POSITION_SHIFT & 3;

	for (unsigned i = 0; i < ask->reply_size / 8U && first + i < draft->entries; i++) {
		uint64_t bits = bits_get(payload.data, BYTES(8 * i, 8));

		if (draft->kind == TABLE_PORT_GROUPS)
			opa_group_add_bits(&masks[first + i], position, bits);
		else
			masks[first + i].words[position] = bits;
	}
	return true;
}

static void store_draft(struct job *job)
{
	const struct draft *draft = draft_of(job);

	tables_set(job->tables, job->node, draft->kind, draft->bytes,
		   draft_size(draft->kind, draft->entries));
	if (draft->kind == TABLE_LINEAR)
		tables_set(job->tables, job->node, TABLE_LINEAR_READ, NULL, 0);
}

static void ask_table(struct job *job, enum table_kind kind, unsigned attribute, size_t entries)
{
	size_t a_block = table_holds_masks(kind) ? OPA_MASKS_A_BLOCK : LINEAR_BLOCK;
	unsigned last_bit = job_node(job)->port_count - (kind == TABLE_PORT_GROUPS);
	struct draft *draft = job_scratch(job, sizeof(*draft) + draft_size(kind, entries));
	struct ask ask = { .port = job_port(job, 0),
			   .attribute = attribute,
			   .on_reply = table_holds_masks(kind) ? got_masks : got_bytes };

	draft->kind = kind;
	draft->entries = entries;
	for (unsigned position = 0; position <= (table_holds_masks(kind) ? last_bit / 64 % 4 : 0);
	     position++) {
		ask.modifier = position << OPA_POSITION_SHIFT;
		opa_ask_items(job, ask, (entries + a_block - 1) / a_block, OPA_BLOCK_SIZE);
	}
}

/* False, having failed the job, for a table that is longer than the model holds. */
static bool fits(struct job *job, uint64_t entries, size_t limit, const char *table)
{
	if (entries <= limit)
		return true;
	VERBOSE(SUBSYSTEM_ROUTES, LEVEL_WARN, "%s: its %s table has %s entries; the limit is %s",
		fabric_node_name(job->fabric, job->node), table, text_count(entries).text,
		text_count(limit).text);
	job->failed = true;
	return false;
}

void opa_fetch_linear(struct job *job)
{
	if (!fits(job, linear_entries(job), LINEAR_LID_LIMIT, "linear"))
		return;
	ask_table(job, TABLE_LINEAR, OPA_ATTR_LINEAR, linear_entries(job));
	job_then(job, store_draft);
}

void opa_fetch_multicast(struct job *job)
{
	uint64_t top = job_switch_field(job, OPA_SWITCH_MULTICAST_TOP);
	uint32_t first = multicast_first_lid(DIALECT_OPA);
	uint64_t entries = top < first ? 0 : top - first + 1;

	entries = MIN(entries, job_switch_field(job, OPA_SWITCH_MULTICAST_CAP));
	if (!fits(job, entries, MULTICAST_ENTRY_LIMIT, "multicast"))
		return;
	ask_table(job, TABLE_MULTICAST, OPA_ATTR_MULTICAST, entries);
	job_then(job, store_draft);
}

static size_t group_forwarding_entries(const struct job *job)
{
	uint64_t capacity = job_switch_field(job, OPA_SWITCH_GROUP_FORWARDING_CAP);

	return MIN(MIN(linear_entries(job), LINEAR_LID_LIMIT),
		   capacity ? capacity : OPA_DEFAULT_GROUP_FORWARDING_CAP);
}

static void ask_groups(struct job *job)
{
	size_t groups = job_switch_field(job, OPA_SWITCH_PORT_GROUP_TOP);

	store_draft(job);
	memset(draft_of(job)->bytes, 0, draft_size(TABLE_PORT_GROUPS, groups));
	ask_table(job, TABLE_PORT_GROUPS, OPA_ATTR_PORT_GROUPS, groups);
	job_then(job, store_draft);
}

void opa_fetch_port_groups(struct job *job)
{
	size_t entries = group_forwarding_entries(job);

	if (!job_switch_field(job, OPA_SWITCH_PORT_GROUP_TOP)) {
		tables_set(job->tables, job->node, TABLE_PORT_GROUPS, NULL, 0);
		tables_set(job->tables, job->node, TABLE_GROUP_FORWARDING, NULL, 0);
		return;
	}
	job_scratch(job,
		    sizeof(struct draft) + MAX(entries, draft_size(TABLE_PORT_GROUPS, UINT8_MAX)));
	ask_table(job, TABLE_GROUP_FORWARDING, OPA_ATTR_GROUP_FORWARDING, entries);
	job_then(job, ask_groups);
}
