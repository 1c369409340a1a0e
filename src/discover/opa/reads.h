/* The parts of the Omni-Path dialect: its hooks, and asking for many items in one MAD. */
#pragma once

#include "../dialect.h"
#include "fabscope/mad/opa_wire.h"

/* What is remembered of a node, by index into its notes. A limit of 0 is none. */
enum { NOTE_SMP_LIMIT, NOTE_COUNTER_LIMIT, NOTE_NO_AGGREGATES };

enum { OPA_SMP_ROOM = MAD_SIZE_LIMIT - OPA_DIRECTED_PAYLOAD };

/* The most items that the job's node is asked for at once, where `most` would fit. */
unsigned opa_batch_limit(struct job *job, unsigned note, unsigned most);
/* The node has refused `count` items: from now on it is asked for half as many. */
void opa_shrink_batches(struct job *job, unsigned note, unsigned count);

/*
 * Asks for `count` ports or blocks of `size` bytes, from the one that the modifier names, in as few
 * SMPs as the node accepts. A single one that is refused fails the job, unless `tag` has
 * TAG_MAY_LACK. The ask's on_refusal and reply_size are not the caller's.
 */
void opa_ask_items(struct job *job, struct ask ask, unsigned count, unsigned size);
/* The same for each of job->ports that `wanted`, if not NULL, lets through. */
void opa_ask_ports(struct job *job, struct ask ask, unsigned size,
		   bool (*wanted)(const struct job *job, port_id port));

enum { TAG_MAY_LACK = 1 << 30, TAG_COUNTS_PORTS = 1 << 29, TAG_OWN_BITS = 0xffff };

/* For on_reply. */

static inline unsigned opa_item_count(const struct ask *ask)
{
	return ask->modifier >> OPA_COUNT_SHIFT;
}

static inline const uint8_t *opa_item(struct bytes payload, unsigned index, unsigned size)
{
	return (const uint8_t *)payload.data + (size_t)index * opa_stride(size);
}

/* The port that item `index` of a reply to opa_ask_ports() is about. */
static inline port_id opa_item_port(const struct ask *ask, unsigned index)
{
	return ask->port + index;
}

void opa_read_ports(struct job *job);
void opa_poll_ports(struct job *job);
void opa_set_beacon(struct job *job, port_id port, bool on);

void opa_read_counters(struct job *job);
void opa_clear_counters(struct job *job, uint64_t counters);

void opa_read_switch(struct job *job);
void opa_read_linear_block(struct job *job, uint32_t block);
void opa_fetch_linear(struct job *job);
void opa_fetch_multicast(struct job *job);
void opa_fetch_port_groups(struct job *job);

void opa_fetch_qos(struct job *job);
void opa_fetch_buffer_control(struct job *job);
void opa_fetch_cables(struct job *job);

void opa_fetch_down_log(struct job *job);
void opa_fetch_sa_table(struct job *job);
