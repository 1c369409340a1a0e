/* A port's partitions and Omni-Path's QoS tables, each in one short line. */
#include "fabscope/analysis/opa_fields.h"
#include "fabscope/model/qos.h"

static struct bytes begin(struct row *row, enum port_record kind)
{
	row->scratch[0] = '\0';
	return fabric_port_record(row->view->fabric, row->port, kind);
}

static struct value finish(const struct row *row)
{
	return value_text(row->scratch[0] ? row->scratch : NULL);
}

static struct value get_pkeys(struct row *row, const struct field *field)
{
	struct bytes table = begin(row, PORT_PKEYS);

	(void)field;
	for (size_t i = 0, count = pkeys_in_use(table); i < count; i++)
		if (pkey_at(table, i) & ~PKEY_FULL_MEMBER)
			text_append(row->scratch, CELL_SIZE, " ", "0x%04x", pkey_at(table, i));
	return finish(row);
}

static void append_range(struct row *row, const char *separator, unsigned first, unsigned last)
{
	text_append(row->scratch, CELL_SIZE, separator, first == last ? "%u" : "%u-%u", first,
		    last);
}

/* Entries that rise in step or stay the same make one run: "0-7:0-7 8-31:15". */
static struct value get_map(struct row *row, const struct field *field)
{
	struct bytes record = begin(row, field->argument);
	uint8_t map[OPA_MAP_SIZE];

	if (record.size < sizeof(map))
		return value_none();
	for (unsigned i = 0; i < sizeof(map); i++)
		map[i] = ((const uint8_t *)record.data)[i] & MAP_ENTRY_MASK;
	for (unsigned first = 0, last; first < sizeof(map); first = last + 1) {
		int step = first + 1 < sizeof(map) && map[first + 1] == map[first] + 1;

		for (last = first; last + 1 < sizeof(map) && map[last + 1] == map[last] + step;)
			last++;
		append_range(row, " ", first, last);
		append_range(row, ":", map[first], map[last]);
	}
	return finish(row);
}

static struct value get_weights(struct row *row, const struct field *field)
{
	struct bytes record = begin(row, PORT_VL_ARBITRATION);
	const void *info = fabric_port_record(row->view->fabric, row->port, PORT_INFO).data;
	size_t start = (size_t)field->argument * OPA_ARBITRATION_SECTION_SIZE;
	unsigned weights[OPA_VL_COUNT] = { 0 };

	if (!info || row->view->fabric->dialect != DIALECT_OPA ||
	    record.size < OPA_ARBITRATION_SIZE)
		return value_none();
	for (size_t i = 0; i < opa_arbitration_entries(info, field->argument); i++) {
		const uint8_t *entry = (const uint8_t *)record.data + start + 2 * i;

		weights[entry[0] & MAP_ENTRY_MASK] += entry[1];
	}
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++)
		if (weights[vl])
			text_append(row->scratch, CELL_SIZE, " ", "%u:%u", vl, weights[vl]);
	return finish(row);
}

static struct value get_buffers(struct row *row, const struct field *field)
{
	struct bytes record = begin(row, PORT_BUFFER_CONTROL);

	(void)field;
	if (record.size < OPA_BUFFER_CONTROL_SIZE)
		return value_none();
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++)
		if (bits_get(record.data, opa_buffer_dedicated(vl)))
			text_append(row->scratch, CELL_SIZE, " ", "%u:%u", vl,
				    (unsigned)bits_get(record.data, opa_buffer_dedicated(vl)));
	text_append(row->scratch, CELL_SIZE, " ", "shared:%u",
		    (unsigned)bits_get(record.data, OPA_BUFFER_OVERALL_SHARED));
	return finish(row);
}

/* clang-format off */
const struct field *const qos_fields[] = {
	&(struct field){ .title = "P_Keys", .get = get_pkeys },
	&(struct field){ .title = "SL to SC", .argument = PORT_SL_TO_SC, .get = get_map },
	&(struct field){ .title = "SC to VL", .argument = PORT_SC_TO_VL_SEND, .get = get_map },
	&(struct field){ .title = "High weights by VL", .argument = OPA_ARBITRATION_HIGH, .get = get_weights },
	&(struct field){ .title = "Low weights by VL", .argument = OPA_ARBITRATION_LOW, .get = get_weights },
	&(struct field){ .title = "Buffers by VL", .get = get_buffers },
	NULL
};
/* clang-format on */
