/* P_Key, SL to VL and VL arbitration tables. A port need not have them. */
#include "reads.h"

enum {
	PKEY_BLOCK = 32,
	PKEY_LIMIT = 4096,
	ARBITRATION_BLOCK = 32, /* entries */
	HIGH_PRIORITY_BLOCK = 3,
};

static bool is_on_switch(const struct job *job)
{
	return job_node(job)->type == NODE_SWITCH;
}

static void ask_table(struct job *job, port_id port, struct ask ask)
{
	ask.port = port;
	ask.on_refusal = job_accept_refusal;
	job_ask(job, &ask);
}

/* The tag is the size of the whole record. */
static bool got_pkeys(struct job *job, const struct ask *ask, struct bytes payload)
{
	job_store_part(job, ask->port, PORT_PKEYS, ask->tag,
		       (size_t)(ask->modifier & 0xffff) * SMP_IB_DATA_SIZE,
		       (struct bytes){ payload.data, SMP_IB_DATA_SIZE });
	return true;
}

static void read_pkeys(struct job *job, unsigned number)
{
	unsigned count = job_node(job)->partition_cap;

	if (is_on_switch(job) && number)
		count = (unsigned)job_switch_field(job, IB_SWITCH_ENFORCEMENT_CAP);
	count = MIN(count, PKEY_LIMIT);
	for (unsigned block = 0; block * PKEY_BLOCK < count; block++)
		ask_table(job, job_port(job, number),
			  (struct ask){ .attribute = SMP_PKEY_TABLE,
					.modifier = (is_on_switch(job) ? number << 16 : 0) | block,
					.reply_size = SMP_IB_DATA_SIZE,
					.tag = 2 * count,
					.on_reply = got_pkeys });
}

static bool got_lanes(struct job *job, const struct ask *ask, struct bytes payload)
{
	job_store_part(job, ask->port, PORT_SL_TO_VL, ask->tag,
		       (size_t)(ask->modifier >> 8) * IB_SL_TO_VL_SIZE,
		       (struct bytes){ payload.data, IB_SL_TO_VL_SIZE });
	return true;
}

static void read_lanes(struct job *job, unsigned number)
{
	port_id port = job_port(job, number);
	unsigned inputs = is_on_switch(job) ? job_node(job)->port_count + 1U : 1;
	bool is_external = is_on_switch(job) && number;

	if (!is_external && !(ib_announced(job, port, IB_PORT_CAPABILITIES) & IB_CAN_SL_MAPPING))
		return;
	for (unsigned input = 0; input < inputs; input++)
		ask_table(job, port,
			  (struct ask){ .attribute = SMP_SL_TO_VL,
					.modifier = is_on_switch(job) ? input << 8 | number : 0,
					.reply_size = IB_SL_TO_VL_SIZE,
					.tag = inputs * IB_SL_TO_VL_SIZE,
					.on_reply = got_lanes });
}

static bool got_arbitration(struct job *job, const struct ask *ask, struct bytes payload)
{
	job_store_part(job, ask->port, PORT_VL_ARBITRATION, IB_VL_ARBITRATION_SIZE,
		       (size_t)((ask->modifier >> 16) - 1) * SMP_IB_DATA_SIZE,
		       (struct bytes){ payload.data, SMP_IB_DATA_SIZE });
	return true;
}

static void read_arbitration(struct job *job, unsigned number)
{
	const void *info = fabric_port_record(job->fabric, job_port(job, number), PORT_INFO).data;

	for (unsigned block = 1; info && block <= 4; block++) {
		uint64_t entries =
			bits_get(info, block < HIGH_PRIORITY_BLOCK ? IB_PORT_ARBITRATION_LOW_CAP
								   : IB_PORT_ARBITRATION_HIGH_CAP);

		if (entries > (block % 2 ? 0 : ARBITRATION_BLOCK))
			ask_table(job, job_port(job, number),
				  (struct ask){ .attribute = SMP_VL_ARBITRATION,
						.modifier = block << 16 |
							    (is_on_switch(job) ? number : 0),
						.reply_size = SMP_IB_DATA_SIZE,
						.on_reply = got_arbitration });
	}
}

void ib_fetch_qos(struct job *job)
{
	FOR_EACH_NUMBER(job, 0, number) {
		read_pkeys(job, number);
		read_arbitration(job, number);
	}
	FOR_EACH_NUMBER(job, 0, number)
		read_lanes(job, number);
}
