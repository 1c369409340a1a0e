/* From a port's draft to the model. */
#include <stdlib.h>

#include "reader.h"

enum { PACKET_FORMAT_9B = 2 };

void open_port(struct reader *reader)
{
	reader->draft.parts &= PART_BIT(PART_PORT) - 1;
	reader->pkeys.size = 0;
	/* Snapshots from before there were other formats do not name them. */
	bits_set(reader->draft.port.info, OPA_PORT_FORMATS_SUPPORTED, PACKET_FORMAT_9B);
	bits_set(reader->draft.port.info, OPA_PORT_FORMATS_ENABLED, PACKET_FORMAT_9B);
}

/* "1,3,5-7" */
int open_exit_ports(struct reader *reader, const struct xml_attributes *attributes,
		    struct error *err)
{
	struct bytes value = xml_attribute(attributes, "ports");
	char *list = xstrndup(value.data ? value.data : "", value.size), *rest;
	int result = 0;

	reader->exit_ports = (struct port_mask){ 0 };
	for (char *range = strtok_r(list, ",", &rest); range && result == 0;
	     range = strtok_r(NULL, ",", &rest)) {
		char *dash = strchr(range, '-');
		uint64_t first, last;

		if (dash)
			*dash = '\0';
		if (!text_to_uint(text_trim(range), UINT8_MAX, &first) ||
		    !text_to_uint(text_trim(dash ? dash + 1 : range), UINT8_MAX, &last))
			result = error_set(err, "<OutputPort> needs ports such as 1,3,5-7");
		for (; result == 0 && first <= last; first++)
			port_mask_add(&reader->exit_ports, (unsigned)first);
	}
	free(list);
	return result;
}

void close_exit_ports(struct reader *reader)
{
	for (unsigned number = 1; number <= PORT_NUMBER_LIMIT; number++)
		if (port_mask_has(&reader->exit_ports, number))
			memcpy(reader->exit_maps[number - 1], reader->draft.exit_map, OPA_MAP_SIZE);
}

int close_weight(struct reader *reader, unsigned section, char *text, struct error *err)
{
	unsigned position = reader->weight_counts[section]++;
	uint8_t *entry;
	uint64_t weight;

	if (position >= ARBITRATION_ENTRY_LIMIT)
		return error_set(err, "more than %d weights in one table", ARBITRATION_ENTRY_LIMIT);
	if (read_number("Weight", text, UINT8_MAX, &weight, err) < 0)
		return -1;
	entry = &reader->draft.arbitration[section * OPA_ARBITRATION_SECTION_SIZE + position * 2];
	entry[0] = (uint8_t)reader->leaf.index;
	entry[1] = (uint8_t)weight;
	return 0;
}

int close_pkey(struct reader *reader, char *text, struct error *err)
{
	uint64_t key;

	if (reader->pkeys.size / 2 >= PKEY_LIMIT)
		return error_set(err, "more than %d P_Keys in one table", PKEY_LIMIT);
	if (read_number("PKey", text, UINT16_MAX, &key, err) < 0)
		return -1;
	out_char(&reader->pkeys, (char)(key >> 8));
	out_char(&reader->pkeys, (char)key);
	return 0;
}

static int store(struct reader *reader, port_id id, enum port_record kind, const void *data,
		 size_t size, struct error *err)
{
	return store_shared(reader, &reader->dataset->fabric->port_records[kind], id,
			    (struct bytes){ data, size }, err);
}

static int store_congestion_table(struct reader *reader, port_id id, struct error *err)
{
	unsigned limit = reader->draft.port.congestion_limit;
	size_t size = reader_has(reader, PART_CONGESTION_TABLE)
			      ? MIN((limit + 1) / 4 * 8, CONGESTION_TABLE_SIZE)
			      : 0;
	uint8_t *record;

	if (reader_spend(reader, size, err) < 0)
		return -1;
	record = fabric_edit_port_record(reader->dataset->fabric, id, PORT_CONGESTION_TABLE,
					 2 + size);
	bits_set(record, BYTES(0, 2), limit);
	memcpy(record + 2, reader->draft.congestion_table, size);
	return 0;
}

static int store_tables(struct reader *reader, port_id id, struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;
	size_t exit_count = fabric_node_of(fabric, id)->port_count;

	for (const struct drafted_record *record = drafted_records; record->part; record++)
		if (reader_has(reader, record->part) &&
		    store(reader, id, record->kind, (char *)&reader->draft + record->offset,
			  record->size, err) < 0)
			return -1;
	if (reader_has(reader, PART_SC_TO_SC) &&
	    store(reader, id, PORT_SC_TO_SC, reader->exit_maps, exit_count * OPA_MAP_SIZE, err) < 0)
		return -1;
	if (reader_has(reader, PART_PKEYS) &&
	    store(reader, id, PORT_PKEYS, reader->pkeys.data, reader->pkeys.size, err) < 0)
		return -1;
	if (reader->draft.port.congestion_limit && store_congestion_table(reader, id, err) < 0)
		return -1;
	return store_records(reader, saved_port_records, &reader->port_records, id, err);
}

static int store_counters(struct reader *reader, port_id id, struct error *err)
{
	struct reading *reading = &reader->draft.port.reading;

	if (!reader_has(reader, PART_COUNTERS) && !reading->unanswered)
		return 0;
	/* Readings lie in pages, so ports without one take room too. */
	if (id >= reader->counted_ports &&
	    reader_spend(reader, (id + 1 - reader->counted_ports) * sizeof(*reading), err) < 0)
		return -1;
	reader->counted_ports = MAX(reader->counted_ports, id + 1);
	if (!reader_has(reader, PART_COUNTERS)) {
		counters_record_silence(reader->dataset->counters, id);
		return 0;
	}
	if (reading->at_ms <= 0)
		reading->at_ms = MAX(reader->dataset->fabric->taken_ms, 1);
	counters_record(reader->dataset->counters, id, reading, false);
	return 0;
}

/* From <Port> if there is one, and otherwise from the standard elements. */
static int store_core(struct reader *reader, port_id id, struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;
	struct port_draft *draft = &reader->draft.port;
	bool external = fabric_end_port(fabric, id) != id;
	bool standard = !reader_has(reader, PART_CORE);

	if (standard && fabric->dialect == DIALECT_IB)
		return error_set(err, "an InfiniBand port lacks its <Fabscope><Port>");
	if (standard) {
		if (fabric_node(fabric, reader->node)->type != NODE_SWITCH)
			bits_set(draft->info, OPA_PORT_LOCAL_PORT, draft->number);
		opa_port_decode(&draft->core, draft->info, external);
		draft->core.guid = external ? 0 : draft->guid;
		draft->core.lid = external ? 0 : draft->end_lid;
	}
	draft->core.node = reader->node;
	draft->core.number = draft->number;
	draft->core.peer = draft->core.last_peer = NO_PORT;
	draft->core.changed_ms = MAX(draft->core.changed_ms, 0);
	*fabric_edit_port(fabric, id) = draft->core;
	if (!fabric->subnet_prefix && !external)
		fabric->subnet_prefix = bits_get(draft->info, OPA_PORT_SUBNET_PREFIX);
	return standard ? store(reader, id, PORT_INFO, draft->info, sizeof(draft->info), err) : 0;
}

int close_port(struct reader *reader, struct error *err)
{
	const struct fabric *fabric = reader->dataset->fabric;
	unsigned number = reader->draft.port.number;
	port_id id = node_port(fabric_node(fabric, reader->node), number);

	if (id == NO_PORT)
		return error_set(err, "a node with %u ports has no port %u",
				 fabric_node(fabric, reader->node)->port_count, number);
	if (port_mask_has(&reader->ports_seen, number))
		return error_set(err, "port %u of this node is listed twice", number);
	port_mask_add(&reader->ports_seen, number);
	if (store_core(reader, id, err) < 0 || store_counters(reader, id, err) < 0)
		return -1;
	return store_tables(reader, id, err);
}
