/* From the model to a port's draft, and the parts of a port. */
#include "fabscope/base/alloc.h"
#include "writer.h"

static bool port_is_written(const struct writer *writer, port_id id)
{
	const struct port *port = fabric_port(writer->fabric, id);

	/* opareport cannot do without a switch's port 0. */
	return port->known || port->number == 0 || port->guid || port->lid ||
	       fabric_port_text(writer->fabric, id, PORT_CAGE_LABEL);
}

bool port_claims_lid(const struct port *port, bool external)
{
	return !external && port->state >= STATE_ARMED;
}

static bool same_set(struct rate_set a, struct rate_set b)
{
	return a.widths == b.widths && a.speeds == b.speeds;
}

/* Whether the reader would make this very port of the draft's standard elements. */
static bool standard_suffices(const struct port *port, const struct port_draft *draft,
			      bool external)
{
	struct port read = { 0 };

	opa_port_decode(&read, draft->info, external);
	return port->known && port->guid == draft->guid && port->lmc == read.lmc &&
	       port->state == read.state && port->physical == read.physical &&
	       rate_equal(port->rate, read.rate) && same_set(port->enabled, read.enabled) &&
	       same_set(port->supported, read.supported) && port->lanes_in == read.lanes_in &&
	       port->lanes_out == read.lanes_out && !(external && port->lid);
}

static void draft_port_info(struct writer *writer, port_id id)
{
	const struct fabric *fabric = writer->fabric;
	const struct port *port = fabric_port(fabric, id);
	struct port_draft *draft = &writer->draft.port;
	const void *info = fabric_port_record(fabric, id, PORT_INFO).data;
	bool external = fabric_end_port(fabric, id) != id;
	bool native = info && fabric->dialect == DIALECT_OPA;

	draft->number = port->number;
	draft->end_lid = fabric_port_lid(fabric, id);
	draft->guid = external ? 0 : port->guid ?: fabric_node_of(fabric, id)->guid ?: 1;
	draft->core = *port;
	if (native)
		memcpy(draft->info, info, sizeof(draft->info));
	else
		stand_in_port_info(fabric, id, draft->info);
	if (writer->view->status.live)
		bits_set(draft->info, OPA_PORT_M_KEY, 0);
	/* opareport refuses two addressed ports with one LID, so the later one is not yet up. */
	if (port_claims_lid(port, external) && !writer->section &&
	    !bitset_has(&writer->addressed, id))
		bits_set(draft->info, OPA_PORT_STATE, STATE_INIT);
	writer_mark(writer, PART_CORE, !native || !standard_suffices(port, draft, external));
}

static void draft_counters(struct writer *writer, port_id id)
{
	const struct reading *reading = counters_reading(writer->view->counters, id);
	struct reading *draft = &writer->draft.port.reading;

	if (!reading)
		return;
	*draft = *reading;
	writer_mark(writer, PART_COUNTERS, reading->at_ms != 0);
	/* The time matters for values that are older than the snapshot. */
	if (!reading->unanswered)
		draft->at_ms = 0;
}

static void draft_tables(struct writer *writer, port_id id)
{
	const struct fabric *fabric = writer->fabric;
	const void *end_info =
		fabric_port_record(fabric, fabric_end_port(fabric, id), PORT_INFO).data;
	struct bytes congestion = fabric_port_record(fabric, id, PORT_CONGESTION_TABLE);

	for (const struct drafted_record *row = drafted_records; row->part; row++) {
		struct bytes record = fabric_port_record(fabric, id, row->kind);

		if (!record.data || record.size != row->size)
			continue;
		memcpy((char *)&writer->draft + row->offset, record.data, row->size);
		writer_mark(writer, row->part, true);
	}
	if (fabric->dialect != DIALECT_OPA)
		return;
	writer_mark(writer, PART_SC_TO_SC, fabric_port_record(fabric, id, PORT_SC_TO_SC).data);
	writer_mark(writer, PART_PKEYS, fabric_port_record(fabric, id, PORT_PKEYS).data);
	/* opareport refuses a table that the port says it cannot have. */
	if (end_info && bits_get(end_info, OPA_PORT_VL_SCHEDULING))
		writer_mark(writer, PART_ARBITRATION, false);
	if (!end_info || !bits_get(end_info, OPA_PORT_HAS_VLR))
		writer_mark(writer, PART_SC_TO_VL_RECEIVE, false);
	if (!fabric_port(fabric, id)->number)
		writer_mark(writer, PART_SC_TO_VL_NEIGHBOR, false);
	if (congestion.size >= 2)
		writer->draft.port.congestion_limit =
			(uint16_t)bits_get(congestion.data, BYTES(0, 2));
	if (congestion.size > 2) {
		memcpy(writer->draft.congestion_table, (const uint8_t *)congestion.data + 2,
		       MIN(congestion.size - 2, CONGESTION_TABLE_SIZE));
		writer_mark(writer, PART_CONGESTION_TABLE, true);
	}
}

void write_ports(struct writer *writer, const struct element *element)
{
	const struct node *node = fabric_node(writer->fabric, writer->node);

	FOR_EACH_PORT_OF(node, id) {
		if (!port_is_written(writer, id))
			continue;
		writer->port = id;
		writer->draft.parts &= PART_BIT(PART_PORT) - 1;
		memset(&writer->draft.port, 0, sizeof(writer->draft.port));
		draft_port_info(writer, id);
		draft_counters(writer, id);
		draft_tables(writer, id);
		writer_mark(writer, PART_PORT_RECORD,
			    write_records(writer, saved_port_records, id, true));
		open_element(writer, element, 0);
		tree_port_id(&writer->tree, node->guid, writer->draft.port.number);
		finish_element(writer, element, 0);
	}
}

/* Exit ports with equal maps share an element. */
static void write_exit_maps(struct writer *writer, const struct element *element)
{
	struct exit_maps maps = exit_maps_of(writer->fabric, writer->port);
	struct exit_group group;

	while (exit_maps_next(&maps, &group)) {
		memcpy(writer->draft.exit_map, group.map, OPA_MAP_SIZE);
		open_element(writer, element, 0);
		tree_attribute(&writer->tree, "ports", group.ports);
		finish_element(writer, element, 0);
	}
}

static void write_weights(struct writer *writer, const struct element *element)
{
	const uint8_t *entry =
		writer->draft.arbitration + (size_t)element->section * OPA_ARBITRATION_SECTION_SIZE;
	unsigned count = opa_arbitration_entries(writer->draft.port.info, element->section);

	for (; count--; entry += 2) {
		open_element(writer, element, 0);
		tree_attribute_uint(&writer->tree, "VL", entry[0] & MAP_ENTRY_MASK, 0);
		tree_close_with_uint(&writer->tree, entry[1]);
	}
}

static void write_pkeys(struct writer *writer, const struct element *element)
{
	struct bytes table = fabric_port_record(writer->fabric, writer->port, PORT_PKEYS);
	size_t count = pkeys_in_use(table);

	for (size_t i = 0; i < MAX(count, 1); i++)
		tree_hex(&writer->tree, element->name, pkey_at(table, i), 4);
}

static void write_series(struct writer *writer, const struct element *element)
{
	const struct draft *draft = &writer->draft;

	for (unsigned i = 0; i < element->series->count; i++) {
		if (element->part == PART_CONGESTION_SEGMENT &&
		    i >= (draft->port.congestion_limit + 1U) / 4)
			break;
		if (element->part == PART_EXIT_SC && i &&
		    (draft->exit_map[i] & MAP_ENTRY_MASK) == SC_DROP)
			continue;
		if (element->part == PART_DOWN_LOG &&
		    !bits_get(draft->port.down_log + (size_t)i * OPA_DOWN_ENTRY_SIZE,
			      OPA_DOWN_TIME))
			continue;
		write_element(writer, element, i);
	}
}

void write_port_part(struct writer *writer, const struct element *element)
{
	if (element->series)
		write_series(writer, element);
	else if (element->part == PART_EXIT_PORTS)
		write_exit_maps(writer, element);
	else if (element->part == PART_WEIGHT)
		write_weights(writer, element);
	else if (element->part == PART_PKEY)
		write_pkeys(writer, element);
	else if (element->part == PART_PORT_RECORD)
		write_records(writer, saved_port_records, writer->port, false);
	else if (writer_has(writer, element->part))
		write_element(writer, element, 0);
}
