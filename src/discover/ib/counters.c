/* The performance agent: the widest counters that its ClassPortInfo offers, and no others. */
#include "fabscope/base/verbose.h"
#include "reads.h"

/* A port's note: which layout its FEC counters have. */
enum { FEC_UNKNOWN, FEC_WITHOUT, FEC_FIRE_CODE, FEC_REED_SOLOMON };

struct partial_reading {
	struct reading reading;
	unsigned awaited;
};

static const uint16_t attributes[IB_COUNTER_ATTRIBUTE_COUNT] = {
	[IB_COUNTERS_BASIC] = PMA_PORT_COUNTERS,
	[IB_COUNTERS_EXTENDED] = PMA_PORT_COUNTERS_EXTENDED,
	[IB_COUNTERS_FIRE_CODE] = PMA_EXTENDED_SPEEDS_COUNTERS,
	[IB_COUNTERS_RS] = PMA_EXTENDED_SPEEDS_COUNTERS,
};

static uint32_t *capabilities_of(struct job *job)
{
	return &job_notes(job, job->node)->words[NOTE_COUNTER_CAPABILITIES];
}

static uint64_t offered(struct job *job, enum ib_counter_attribute attribute)
{
	return ib_counters_offered(attribute, *capabilities_of(job));
}

static void tell_counter_set(struct job *job)
{
	uint32_t capabilities = *capabilities_of(job);
	bool is_first = fabric_port(job->fabric, job->fabric->local_port)->node == job->node;

	VERBOSE(SUBSYSTEM_COUNTERS, is_first ? LEVEL_CHOICE : LEVEL_INFO,
		"%s: %s data counters, %s error counters and %s FEC counters, as its ClassPortInfo "
		"offers (0x%x)",
		fabric_node_name(job->fabric, job->node),
		capabilities & (IB_COUNTS_EXTENDED | IB_COUNTS_EXTENDED_DATA) ? "64-bit" : "32-bit",
		capabilities & IB_COUNTS_EXTENDED_ERRORS ? "64-bit" : "narrow",
		capabilities & IB_COUNTS_RS_FEC ? "its" : "no", capabilities);
}

static void no_capabilities(struct job *job, const struct ask *ask, unsigned status)
{
	(void)ask;
	(void)status;
	job_notes(job, job->node)->words[NOTE_COUNTER_AGENT_KNOWN] = true;
	tell_counter_set(job);
}

static bool got_capabilities(struct job *job, const struct ask *ask, struct bytes payload)
{
	if (bits_get(payload.data, CLASS_INFO_BASE_VERSION) > MAD_IB_VERSION ||
	    bits_get(payload.data, CLASS_INFO_CLASS_VERSION) > MAD_IB_VERSION)
		return false;
	*capabilities_of(job) = (uint32_t)(bits_get(payload.data, CLASS_INFO_CAPABILITIES) |
					   bits_get(payload.data, CLASS_INFO_CAPABILITIES2) << 16);
	no_capabilities(job, ask, 0);
	return true;
}

static void read_capabilities(struct job *job)
{
	if (!job_notes(job, job->node)->words[NOTE_COUNTER_AGENT_KNOWN])
		job_ask(job, &(struct ask){ .channel = CHANNEL_PERFORMANCE,
					    .port = job_port(job, job_next_port(job, 0)),
					    .attribute = ATTRIBUTE_CLASS_PORT_INFO,
					    .reply_size = 8,
					    .on_reply = got_capabilities,
					    .on_refusal = no_capabilities });
}

static bool got_fec_mode(struct job *job, const struct ask *ask, struct bytes payload)
{
	uint64_t mode = bits_get(payload.data, IB_EXTENDED_FEC_MODE);

	if (!(bits_get(payload.data, IB_EXTENDED_CAPABILITIES) & 1) || mode == IB_FEC_NONE)
		*job_port_note(job, ask->port) = FEC_WITHOUT;
	else
		*job_port_note(job, ask->port) =
			mode == IB_FEC_FIRE_CODE ? FEC_FIRE_CODE : FEC_REED_SOLOMON;
	return true;
}

static void no_fec_mode(struct job *job, const struct ask *ask, unsigned status)
{
	(void)status;
	*job_port_note(job, ask->port) = FEC_WITHOUT;
}

/* One attribute has two layouts, and only the port's FEC mode tells which. */
static void read_fec_modes(struct job *job)
{
	FOR_EACH_NUMBER(job, 1, number) {
		port_id port = job_port(job, number);

		if (*capabilities_of(job) & IB_COUNTS_RS_FEC && !*job_port_note(job, port) &&
		    fabric_port(job->fabric, port)->rate.speed >= SPEED_FDR &&
		    ib_announced(job, port, IB_PORT_CAPABILITIES) & IB_CAN_CAPABILITIES2 &&
		    ib_announced(job, port, IB_PORT_CAPABILITIES2) & IB_CAN2_PORT_INFO_EXTENDED)
			job_ask(job, &(struct ask){ .port = port,
						    .attribute = SMP_PORT_INFO_EXTENDED,
						    .modifier = number,
						    .reply_size = 8,
						    .optional = true,
						    .on_reply = got_fec_mode,
						    .on_refusal = no_fec_mode });
	}
}

/* IB_COUNTER_ATTRIBUTE_COUNT if the port has none. */
static enum ib_counter_attribute fec_attribute(struct job *job, port_id port)
{
	uint8_t note = *job_port_note(job, port);

	if (note <= FEC_WITHOUT)
		return IB_COUNTER_ATTRIBUTE_COUNT;
	return note == FEC_FIRE_CODE ? IB_COUNTERS_FIRE_CODE : IB_COUNTERS_RS;
}

static struct partial_reading *partial_of(struct job *job, port_id port)
{
	const struct node *node = job_node(job);
	struct partial_reading *all =
		job_scratch(job, (node_end_port(node) - node->first_port) * sizeof(*all));

	return &all[port - node->first_port];
}

static void count_in(struct job *job, port_id port)
{
	struct partial_reading *partial = partial_of(job, port);

	if (--partial->awaited == 0)
		found_counters(job, port, &partial->reading);
}

static bool got_counters(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct reading *reading = &partial_of(job, ask->port)->reading;
	uint64_t wider = ask->tag == IB_COUNTERS_BASIC ? reading->present : 0;

	if (bits_get(payload.data, IB_COUNTERS_PORT) != bits_get(ask->payload, IB_COUNTERS_PORT))
		return false;
	ib_decode_counters(reading, ask->tag, offered(job, ask->tag) & ~wider, payload.data);
	count_in(job, ask->port);
	return true;
}

static void ask_counters(struct job *job, port_id port, enum ib_counter_attribute attribute);

static void give_up_extended(struct job *job, unsigned status)
{
	if (offered(job, IB_COUNTERS_EXTENDED))
		VERBOSE(SUBSYSTEM_COUNTERS, LEVEL_CHOICE,
			"%s: using PortCounters, as it refused the extended ones (0x%x)",
			fabric_node_name(job->fabric, job->node), status);
	*capabilities_of(job) &= ~(uint32_t)(IB_COUNTS_EXTENDED | IB_COUNTS_EXTENDED_DATA |
					     IB_COUNTS_EXTENDED_ERRORS);
}

/* A bad value is not remembered: it may come from another node, which has just got this LID. */
static void counters_refused(struct job *job, const struct ask *ask, unsigned status)
{
	bool lasting = status != MAD_STATUS_BAD_VALUE;

	if (ask->tag == IB_COUNTERS_EXTENDED) {
		if (lasting)
			give_up_extended(job, status);
		ask_counters(job, ask->port, IB_COUNTERS_BASIC);
	} else if (ask->tag != IB_COUNTERS_BASIC && lasting) {
		no_fec_mode(job, ask, status);
	}
	count_in(job, ask->port);
}

static void ask_counters(struct job *job, port_id port, enum ib_counter_attribute attribute)
{
	uint8_t request[2] = { 0 };

	bits_set(request, IB_COUNTERS_PORT, fabric_port(job->fabric, port)->number);
	partial_of(job, port)->awaited++;
	job_ask(job, &(struct ask){ .channel = CHANNEL_PERFORMANCE,
				    .port = port,
				    .attribute = attributes[attribute],
				    .payload = request,
				    .size = sizeof(request),
				    .reply_size = IB_COUNTERS_SIZE,
				    .tag = attribute,
				    .on_reply = got_counters,
				    .on_refusal = counters_refused });
}

/* The traffic comes last, nearest to the time that the reading gets. */
static void read_ports(struct job *job)
{
	uint64_t extended = offered(job, IB_COUNTERS_EXTENDED);

	FOR_EACH_NUMBER(job, 1, number) {
		port_id port = job_port(job, number);

		if (fec_attribute(job, port) != IB_COUNTER_ATTRIBUTE_COUNT)
			ask_counters(job, port, fec_attribute(job, port));
		if (offered(job, IB_COUNTERS_BASIC) & ~extended)
			ask_counters(job, port, IB_COUNTERS_BASIC);
		if (extended)
			ask_counters(job, port, IB_COUNTERS_EXTENDED);
	}
}

static void prepare_ports(struct job *job)
{
	read_fec_modes(job);
	job_then(job, read_ports);
}

void ib_read_counters(struct job *job)
{
	read_capabilities(job);
	job_then(job, prepare_ports);
}

static void ask_clear(struct job *job, port_id port, enum ib_counter_attribute attribute,
		      uint64_t counters)
{
	uint8_t request[IB_COUNTERS_SIZE] = { 0 };

	if (attribute == IB_COUNTER_ATTRIBUTE_COUNT || !(counters &= offered(job, attribute)))
		return;
	bits_set(request, IB_COUNTERS_PORT, fabric_port(job->fabric, port)->number);
	ib_select_counters(request, attribute, counters);
	job_ask(job, &(struct ask){ .channel = CHANNEL_PERFORMANCE,
				    .port = port,
				    .method = MAD_SET,
				    .attribute = attributes[attribute],
				    .payload = request,
				    .size = sizeof(request) });
}

static void clear_ports(struct job *job)
{
	uint64_t counters = *(uint64_t *)job_scratch(job, sizeof(counters));

	FOR_EACH_NUMBER(job, 1, number) {
		port_id port = job_port(job, number);

		ask_clear(job, port, IB_COUNTERS_BASIC, counters);
		ask_clear(job, port, IB_COUNTERS_EXTENDED, counters);
		ask_clear(job, port, fec_attribute(job, port), counters);
	}
}

static void prepare_clearing(struct job *job)
{
	read_fec_modes(job);
	job_then(job, clear_ports);
}

void ib_clear_counters(struct job *job, uint64_t counters)
{
	*(uint64_t *)job_scratch(job, sizeof(counters)) = counters;
	read_capabilities(job);
	job_then(job, prepare_clearing);
}
