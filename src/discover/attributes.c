/* What both dialects do alike with the attributes that they read. */
#include <string.h>

#include "dialect.h"
#include "fabscope/model/cable.h"

uint64_t job_switch_field(const struct job *job, unsigned place)
{
	const void *info = fabric_node_record(job->fabric, job->node, NODE_SWITCH_INFO).data;

	return info ? bits_get(info, place) : 0;
}

void job_store_linear_block(struct job *job, uint32_t block, const void *entries, size_t table_size)
{
	size_t first = (size_t)block * LINEAR_BLOCK;
	uint8_t exits[LINEAR_BLOCK];

	memset(exits, EXIT_NONE, sizeof(exits));
	if (entries && first < table_size)
		memcpy(exits, entries, MIN(table_size - first, LINEAR_BLOCK));
	tables_set_linear_block(job->tables, job->node, block, exits);
}

void job_store_module(struct job *job, port_id port, size_t address, struct bytes part)
{
	struct bytes identity = fabric_port_record(job->fabric, port, PORT_CABLE_IDENTITY);

	/* A module that measures nothing has zeros there. */
	if (!part.data || (address < CABLE_PAGE_SIZE && bytes_are_zero(part))) {
		if (address >= CABLE_PAGE_SIZE)
			fabric_set_port_record(job->fabric, port, PORT_CABLE_IDENTITY, NULL, 0);
		fabric_set_port_record(job->fabric, port, PORT_CABLE_MONITORS, NULL, 0);
	} else if (address >= CABLE_PAGE_SIZE) {
		job_store_part(job, port, PORT_CABLE_IDENTITY, CABLE_PAGE_SIZE,
			       address - CABLE_PAGE_SIZE, part);
	} else if (identity.data) {
		/* Both pages start with the kind of module. */
		job_store_part(job, port, PORT_CABLE_MONITORS, CABLE_PAGE_SIZE, 0,
			       (struct bytes){ identity.data, 1 });
		job_store_part(job, port, PORT_CABLE_MONITORS, CABLE_PAGE_SIZE, address, part);
	}
}

void job_no_manager(struct job *job, const struct ask *ask, unsigned status)
{
	(void)status;
	found_manager(job, ask->port, NULL);
}
