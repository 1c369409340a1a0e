/*
 * Counters. PortStatus has all of one port's. A switch gives the traffic of 14 ports at once with
 * the sum of each one's errors, and is asked for those errors only where the sum is not 0.
 */
#include "fabscope/base/clock.h"
#include "reads.h"

enum {
	DATA_BATCH = (MAD_SIZE_LIMIT - OPA_PMA_PAYLOAD - OPA_COUNTERS_HEADER) / OPA_DATA_SIZE,
	STATUS_REQUEST_SIZE = 16, /* the kernel takes no MAD under 36 bytes */
	FEW_PORTS = 2,		  /* for which a batch saves nothing */
};

struct batch {
	uint8_t numbers[UINT8_MAX + 1]; /* ascending */
	unsigned count;
};

static struct batch batch_of(const struct port_mask *mask)
{
	struct batch batch = { .count = 0 };

	for (unsigned word = 0; word < COUNT_OF(mask->words); word++)
		for (uint64_t bits = mask->words[word]; bits; bits &= bits - 1)
			batch.numbers[batch.count++] = (uint8_t)(64 * word + __builtin_ctzll(bits));
	return batch;
}

static struct batch batch_asked(const struct ask *ask)
{
	struct port_mask mask = opa_port_mask_get(ask->payload);

	return batch_of(&mask);
}

static void take_counters(struct reading *reading, const uint8_t *record,
			  enum opa_counter_view view)
{
	for (unsigned i = 0; i < OPA_COUNTER_COUNT; i++) {
		enum counter counter = opa_counters[i].counter;
		unsigned place = opa_counters[i].places[view];

		reading->present |= COUNTER_BIT(counter);
		if (!place)
			continue;
		reading->values[counter] = bits_get(record, place);
		if (reading->values[counter] == bits_max(bits_width(place)))
			reading->saturated |= COUNTER_BIT(counter);
	}
}

static void report(struct job *job, port_id id, struct reading *reading)
{
	const struct port *port = fabric_port(job->fabric, id);

	reading->has_quality = true;
	if (port->lanes_in && port->lanes_in < port->rate.width)
		reading->lanes_down = port->rate.width - port->lanes_in;
	found_counters(job, id, reading);
}

static bool got_status(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct reading reading = { .quality = bits_get(payload.data, OPA_STATUS_QUALITY) };

	if (bits_get(payload.data, OPA_STATUS_PORT) !=
		    fabric_port(job->fabric, ask->port)->number ||
	    bits_get(payload.data, OPA_STATUS_VL_MASK))
		return false;
	take_counters(&reading, payload.data, OPA_IN_STATUS);
	report(job, ask->port, &reading);
	return true;
}

static void has_no_counters(struct job *job, const struct ask *ask, unsigned status)
{
	if (status == OPA_PMA_FAILED)
		job->failed = true;
	else
		found_counters(job, ask->port, &(struct reading){ 0 });
}

static void ask_status(struct job *job, unsigned number)
{
	uint8_t request[STATUS_REQUEST_SIZE] = { 0 };

	bits_set(request, OPA_STATUS_PORT, number);
	job_ask(job, &(struct ask){ .channel = CHANNEL_PERFORMANCE,
				    .port = job_port(job, number),
				    .attribute = OPA_PMA_PORT_STATUS,
				    .modifier = 1 << OPA_COUNT_SHIFT,
				    .payload = request,
				    .size = sizeof(request),
				    .reply_size = OPA_STATUS_SIZE,
				    .on_reply = got_status,
				    .on_refusal = has_no_counters });
}

static void ask_batch(struct job *job, struct ask ask, const uint8_t *numbers, unsigned count,
		      unsigned record_size)
{
	uint8_t request[OPA_COUNTERS_HEADER] = { 0 };
	struct port_mask mask = { 0 };

	for (unsigned i = 0; i < count; i++)
		port_mask_add(&mask, numbers[i]);
	opa_port_mask_set(request, &mask);
	ask.channel = CHANNEL_PERFORMANCE;
	ask.port = job_port(job, numbers[0]);
	ask.modifier = count << OPA_COUNT_SHIFT;
	ask.payload = request;
	ask.size = sizeof(request);
	ask.reply_size = (uint16_t)(OPA_COUNTERS_HEADER + count * record_size);
	job_ask(job, &ask);
}

static const uint8_t *record_at(struct bytes payload, unsigned index, unsigned record_size)
{
	return (const uint8_t *)payload.data + OPA_COUNTERS_HEADER + (size_t)index * record_size;
}

static bool holds_batch(struct bytes payload, const struct batch *batch, unsigned record_size)
{
	for (unsigned i = 0; i < batch->count; i++)
		if (bits_get(record_at(payload, i, record_size), OPA_STATUS_PORT) !=
		    batch->numbers[i])
			return false;
	return !bits_get(payload.data, OPA_COUNTERS_VL_MASK);
}

/* The readings that wait for their errors, by port number. */
static struct reading *waiting_readings(struct job *job)
{
	return job_scratch(job, (job_node(job)->port_count + 1) * sizeof(struct reading));
}

static bool got_errors(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct batch batch = batch_asked(ask);

	if (!holds_batch(payload, &batch, OPA_ERRORS_SIZE))
		return false;
	for (unsigned i = 0; i < batch.count; i++) {
		struct reading *reading = &waiting_readings(job)[batch.numbers[i]];

		take_counters(reading, record_at(payload, i, OPA_ERRORS_SIZE), OPA_IN_ERRORS);
		report(job, job_port(job, batch.numbers[i]), reading);
	}
	return true;
}

static void read_batch(struct job *job, const struct batch *batch);

static void batch_refused(struct job *job, const struct ask *ask, unsigned status)
{
	struct batch batch = batch_asked(ask);

	opa_shrink_batches(job, NOTE_COUNTER_LIMIT,
			   status == MAD_STATUS_BAD_ATTRIBUTE ? 2 : MAX(batch.count, 2));
	read_batch(job, &batch);
}

static bool got_data(struct job *job, const struct ask *ask, struct bytes payload)
{
	static const struct ask errors_ask = { .attribute = OPA_PMA_ERROR_COUNTERS,
					       .on_reply = got_errors,
					       .on_refusal = batch_refused };
	struct batch batch = batch_asked(ask), erring = { .count = 0 };

	if (!holds_batch(payload, &batch, OPA_DATA_SIZE))
		return false;
	for (unsigned i = 0; i < batch.count; i++) {
		const uint8_t *record = record_at(payload, i, OPA_DATA_SIZE);
		struct reading reading = { .at_ms = clock_ms(),
					   .quality = bits_get(record, OPA_DATA_QUALITY) };

		take_counters(&reading, record, OPA_IN_DATA);
		if (bits_get(record, OPA_DATA_ERROR_SUM)) {
			waiting_readings(job)[batch.numbers[i]] = reading;
			erring.numbers[erring.count++] = batch.numbers[i];
		} else {
			report(job, job_port(job, batch.numbers[i]), &reading);
		}
	}
	if (erring.count)
		ask_batch(job, errors_ask, erring.numbers, erring.count, OPA_ERRORS_SIZE);
	return true;
}

static void read_batch(struct job *job, const struct batch *batch)
{
	static const struct ask data_ask = { .attribute = OPA_PMA_DATA_COUNTERS,
					     .on_reply = got_data,
					     .on_refusal = batch_refused };
	bool is_switch = job_node(job)->type == NODE_SWITCH;
	unsigned limit = is_switch ? opa_batch_limit(job, NOTE_COUNTER_LIMIT, DATA_BATCH) : 1;

	for (unsigned done = 0; done < batch->count;) {
		unsigned count = MIN(batch->count - done, limit);

		if (count <= FEW_PORTS) {
			ask_status(job, batch->numbers[done++]);
		} else {
			ask_batch(job, data_ask, batch->numbers + done, count, OPA_DATA_SIZE);
			done += count;
		}
	}
}

void opa_read_counters(struct job *job)
{
	struct batch batch = batch_of(&job->ports);

	read_batch(job, &batch);
}

static void ask_clear(struct job *job, port_id port, const struct port_mask *mask,
		      uint64_t counters)
{
	uint8_t request[OPA_COUNTERS_HEADER] = { 0 };

	opa_port_mask_set(request, mask);
	bits_set(request, OPA_CLEAR_COUNTERS, opa_clear_mask(counters));
	job_ask(job, &(struct ask){ .channel = CHANNEL_PERFORMANCE,
				    .port = port,
				    .method = MAD_SET,
				    .attribute = OPA_PMA_CLEAR,
				    .modifier = 1 << OPA_COUNT_SHIFT,
				    .payload = request,
				    .size = sizeof(request) });
}

void opa_clear_counters(struct job *job, uint64_t counters)
{
	struct batch batch = batch_of(&job->ports);

	if (job_node(job)->type == NODE_SWITCH) {
		ask_clear(job, job_port(job, 0), &job->ports, counters);
		return;
	}
	for (unsigned i = 0; i < batch.count; i++) {
		struct port_mask own = { 0 };

		port_mask_add(&own, batch.numbers[i]);
		ask_clear(job, job_port(job, batch.numbers[i]), &own, counters);
	}
}
