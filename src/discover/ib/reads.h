/* InfiniBand's hooks for struct dialect_ops. */
#pragma once

#include "../dialect.h"
#include "fabscope/model/ib.h"

enum { NOTE_COUNTER_CAPABILITIES, NOTE_COUNTER_AGENT_KNOWN, NOTE_VENDOR_INFO };

void ib_read_ports(struct job *job);
void ib_read_switch(struct job *job);
void ib_read_counters(struct job *job);
void ib_clear_counters(struct job *job, uint64_t counters);
void ib_read_linear_block(struct job *job, uint32_t block);
void ib_fetch_linear(struct job *job);
void ib_fetch_multicast(struct job *job);
void ib_fetch_qos(struct job *job);
void ib_fetch_cables(struct job *job);

/* What the port's node announces for it: a switch does so on port 0. 0 if that is not read. */
static inline uint64_t ib_announced(const struct job *job, port_id port, unsigned mask_place)
{
	const void *info =
		fabric_port_record(job->fabric, fabric_end_port(job->fabric, port), PORT_INFO).data;

	return info ? bits_get(info, mask_place) : 0;
}
