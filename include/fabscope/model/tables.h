/*
 * The switches' forwarding tables, whole or in part.
 * Edited on one thread and published as copies, like the fabric whose node ids it uses.
 */
#pragma once

#include "fabscope/base/alloc.h"
#include "fabscope/model/fabric.h"

enum {
	LINEAR_BLOCK = 64, /* LIDs a block, in both dialects */
	LINEAR_LID_LIMIT = 128 * 1024,
	MULTICAST_ENTRY_LIMIT = 16 * 1024,
	EXIT_NONE = 0xff, /* the switch has no entry */
	EXIT_UNREAD = -1, /* the block was not fetched */
};

/* Bit p stands for port p, in every table and dialect. */
struct port_mask {
	uint64_t words[4];
};

enum table_kind {
	TABLE_LINEAR,	   /* a byte a LID: the exit port, 0 for the switch itself, or EXIT_NONE */
	TABLE_LINEAR_READ, /* a byte a block, 1 once fetched; absent when the whole table is */
	TABLE_MULTICAST,   /* a struct port_mask an MLID, from multicast_first_lid() */
	TABLE_PORT_GROUPS, /* a struct port_mask a group */
	TABLE_GROUP_FORWARDING, /* a byte a LID: the port group, or EXIT_NONE */
	TABLE_KIND_COUNT
};

struct tables {
	uint64_t edits;
	struct paged_blobs kinds[TABLE_KIND_COUNT];
};

static inline bool table_holds_masks(enum table_kind kind)
{
	return kind == TABLE_MULTICAST || kind == TABLE_PORT_GROUPS;
}

static inline uint32_t multicast_first_lid(enum dialect dialect)
{
	return dialect == DIALECT_OPA ? 0xf0000000 : 0xc000;
}

static inline bool port_mask_has(const struct port_mask *mask, unsigned number)
{
	return mask->words[number / 64] >> number % 64 & 1;
}

static inline void port_mask_add(struct port_mask *mask, unsigned number)
{
	mask->words[number / 64] |= UINT64_C(1) << number % 64;
}

/* The first port in the mask from `number` on, or -1. */
static inline int port_mask_next(const struct port_mask *mask, unsigned number)
{
	for (; number < 64 * COUNT_OF(mask->words); number += 64 - number % 64) {
		uint64_t rest = mask->words[number / 64] >> number % 64;

		if (rest)
			return (int)number + __builtin_ctzll(rest);
	}
	return -1;
}

static inline struct bytes tables_get(const struct tables *tables, node_id node,
				      enum table_kind kind)
{
	return blob_bytes(paged_blobs_get(&tables->kinds[kind], node));
}

/* The port by which the switch sends to `lid`, EXIT_NONE or EXIT_UNREAD. */
int tables_exit(const struct tables *tables, node_id node, uint32_t lid);
/* The exits for the MLID `entry` places after the first, or NULL if the table ends before it. */
const struct port_mask *tables_multicast(const struct tables *tables, node_id node, uint32_t entry);

struct tables *tables_new(void);
struct tables *tables_copy(const struct tables *tables);
void tables_free(struct tables *tables);

/* Resizes a table, keeping its content, and returns it for writing. New entries are empty. */
void *tables_edit(struct tables *tables, node_id node, enum table_kind kind, size_t size);
/* Stores a copy, or forgets the table if `data` is NULL. True if that changed anything. */
bool tables_set(struct tables *tables, node_id node, enum table_kind kind, const void *data,
		size_t size);
/* Stores one fetched block below LINEAR_LID_LIMIT. True if it is new or differs. */
bool tables_set_linear_block(struct tables *tables, node_id node, uint32_t block,
			     const uint8_t exits[LINEAR_BLOCK]);
