#include "fabscope/model/tables.h"

#include <stdlib.h>
#include <string.h>

struct tables *tables_new(void)
{
	return xcalloc(1, sizeof(struct tables));
}

struct tables *tables_copy(const struct tables *tables)
{
	struct tables *copy = xmemdup(tables, sizeof(*tables));

	for (size_t kind = 0; kind < TABLE_KIND_COUNT; kind++)
		copy->kinds[kind] = paged_blobs_copy(&tables->kinds[kind]);
	return copy;
}

void tables_free(struct tables *tables)
{
	for (size_t kind = 0; tables && kind < TABLE_KIND_COUNT; kind++)
		paged_blobs_free(&tables->kinds[kind]);
	free(tables);
}

int tables_exit(const struct tables *tables, node_id node, uint32_t lid)
{
	struct bytes exits = tables_get(tables, node, TABLE_LINEAR);
	struct bytes read = tables_get(tables, node, TABLE_LINEAR_READ);
	size_t block = lid / LINEAR_BLOCK;

	if (!exits.data ||
	    (read.data && (block >= read.size || !((const uint8_t *)read.data)[block])))
		return EXIT_UNREAD;
	return lid < exits.size ? ((const uint8_t *)exits.data)[lid] : EXIT_NONE;
}

const struct port_mask *tables_multicast(const struct tables *tables, node_id node, uint32_t entry)
{
	struct bytes table = tables_get(tables, node, TABLE_MULTICAST);
	const struct port_mask *masks = table.data;

	return entry < table.size / sizeof(*masks) ? &masks[entry] : NULL;
}

void *tables_edit(struct tables *tables, node_id node, enum table_kind kind, size_t size)
{
	bool holds_exits = kind == TABLE_LINEAR || kind == TABLE_GROUP_FORWARDING;

	tables->edits++;
	return blob_edit(paged_blobs_edit(&tables->kinds[kind], node), size,
			 holds_exits ? EXIT_NONE : 0);
}

bool tables_set(struct tables *tables, node_id node, enum table_kind kind, const void *data,
		size_t size)
{
	bool changed = paged_blobs_set(&tables->kinds[kind], node, data, size);

	tables->edits += changed;
	return changed;
}

bool tables_set_linear_block(struct tables *tables, node_id node, uint32_t block,
			     const uint8_t exits[LINEAR_BLOCK])
{
	struct bytes old = tables_get(tables, node, TABLE_LINEAR);
	size_t first = (size_t)block * LINEAR_BLOCK, size = old.size;
	bool unread = tables_exit(tables, node, first) == EXIT_UNREAD, differs = unread;

	for (size_t i = 0; i < LINEAR_BLOCK && !differs; i++)
		differs = exits[i] !=
			  (first + i < size ? ((const uint8_t *)old.data)[first + i] : EXIT_NONE);
	if (!differs)
		return false;
	if (unread) {
		size_t blocks = MAX(tables_get(tables, node, TABLE_LINEAR_READ).size, block + 1);

		((uint8_t *)tables_edit(tables, node, TABLE_LINEAR_READ, blocks))[block] = 1;
	}
	memcpy((uint8_t *)tables_edit(tables, node, TABLE_LINEAR, MAX(size, first + LINEAR_BLOCK)) +
		       first,
	       exits, LINEAR_BLOCK);
	return true;
}
