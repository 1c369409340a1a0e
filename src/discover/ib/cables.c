/* The memory of the cables' modules, where a node announces CableInfo. */
#include "fabscope/model/cable.h"
#include "reads.h"

enum { READ_LIMIT = 48, MODULE_DEVICE = 0x50 };

static bool got_memory(struct job *job, const struct ask *ask, struct bytes payload)
{
	size_t address = bits_get(ask->payload, IB_CABLE_ADDRESS);
	struct bytes part = { (const uint8_t *)payload.data + bits_byte(IB_CABLE_DATA),
			      bits_get(ask->payload, IB_CABLE_LENGTH) };

	job_store_module(job, ask->port, address, part);
	return true;
}

static void no_memory(struct job *job, const struct ask *ask, unsigned status)
{
	if (status)
		job_store_module(job, ask->port, bits_get(ask->payload, IB_CABLE_ADDRESS),
				 (struct bytes){ 0 });
}

static void read_memory(struct job *job, unsigned number, unsigned address, unsigned size)
{
	for (unsigned done = 0; done < size; done += READ_LIMIT) {
		uint8_t request[8] = { 0 };

		bits_set(request, IB_CABLE_ADDRESS, address + done);
		bits_set(request, IB_CABLE_DEVICE, MODULE_DEVICE);
		bits_set(request, IB_CABLE_LENGTH, MIN(size - done, READ_LIMIT));
		job_ask(job, &(struct ask){ .port = job_port(job, number),
					    .attribute = SMP_CABLE_INFO,
					    .modifier = number,
					    .payload = request,
					    .size = sizeof(request),
					    .reply_size = SMP_IB_DATA_SIZE,
					    .optional = true,
					    .on_reply = got_memory,
					    .on_refusal = no_memory });
	}
}

static void read_monitors(struct job *job)
{
	FOR_EACH_NUMBER(job, 1, number) {
		const void *identity =
			fabric_port_record(job->fabric, job_port(job, number), PORT_CABLE_IDENTITY)
				.data;
		unsigned address, size;

		if (identity && cable_monitor_range(identity, &address, &size))
			read_memory(job, number, address, size);
	}
}

void ib_fetch_cables(struct job *job)
{
	FOR_EACH_NUMBER(job, 1, number)
		if (ib_announced(job, job_port(job, number), IB_PORT_CAPABILITIES) &
		    IB_CAN_CABLE_INFO)
			read_memory(job, number, CABLE_PAGE_SIZE, CABLE_PAGE_SIZE);
	job_then(job, read_monitors);
}
