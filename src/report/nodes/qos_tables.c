/* A port's service level maps, arbitration tables and P_Keys. */
#include <stdio.h>

#include "fabscope/model/ib.h"
#include "fabscope/model/qos.h"
#include "nodes.h"

enum { MAP_COLUMNS = 16, WEIGHTS_A_LINE = 5, MATRIX_COLUMNS = 4, PKEYS_A_LINE = 6 };

struct map_words {
	const char *title, *element;
	const char *from, *to;
};

static void print_map(struct printer *printer, unsigned indent, const char *from, const char *to,
		      const uint8_t *map, unsigned size)
{
	struct out *out = printer->out;

	for (unsigned first = 0; first < size; first += MAP_COLUMNS) {
		out_printf(out, "%*s:", (int)indent + 2, from);
		for (unsigned i = first; i < first + MAP_COLUMNS; i++)
			out_printf(out, " %02u", i);
		out_printf(out, "\n%*s: ", (int)indent + 2, to);
		for (unsigned i = first; i < first + MAP_COLUMNS; i++)
			out_printf(out, "%02u ", map[i] & MAP_ENTRY_MASK);
		out_char(out, '\n');
	}
}

static void put_entry(struct tree *tree, const char *name, const char *attribute, unsigned index,
		      uint64_t value)
{
	tree_open(tree_repeat(tree), name);
	tree_attribute_uint(tree, attribute, index, 0);
	tree_close_with_uint(tree, value);
}

static void open_table(struct printer *printer, unsigned indent, const char *title,
		       const char *element)
{
	if (printer->tree)
		tree_open(printer->tree, element);
	else
		print_line(printer, indent, "%s:", title);
}

static void close_table(struct printer *printer)
{
	if (printer->tree)
		tree_close(printer->tree);
}

static void show_map(struct printer *printer, unsigned indent, const struct map_words *words,
		     const uint8_t *map, unsigned size)
{
	if (!map)
		return;
	open_table(printer, indent, words->title, words->element);
	for (unsigned i = 0; printer->tree && i < size; i++)
		put_entry(printer->tree, words->to, words->from, i, map[i] & MAP_ENTRY_MASK);
	if (!printer->tree)
		print_map(printer, indent, words->from, words->to, map, size);
	close_table(printer);
}

/* One of a switch's maps, which holds for these ports at the other side. */
static void show_port_map(struct printer *printer, unsigned indent, const struct map_words *words,
			  const char *ports, const uint8_t *map, unsigned size)
{
	struct tree *tree = printer->tree;

	if (!tree) {
		print_line(printer, indent, "ports: %s", ports);
		print_map(printer, indent + 8, words->from, words->title, map, size);
		return;
	}
	tree_open(tree_repeat(tree), words->element);
	tree_attribute(tree, "ports", ports);
	for (unsigned i = 0; i < size; i++)
		put_entry(tree, words->to, words->from, i, map[i] & MAP_ENTRY_MASK);
	tree_close(tree);
}

static void show_exit_maps(struct printer *printer, unsigned indent, port_id port)
{
	static const struct map_words words = { "SC'", "OutputPorts", "SC", "SC" };
	struct exit_maps maps = exit_maps_of(printer_fabric(printer), port);
	struct exit_group group;

	if (!maps.record.data)
		return;
	open_table(printer, indent, "SCtoSC", "SCtoSCMap");
	while (exit_maps_next(&maps, &group))
		show_port_map(printer, indent, &words, group.ports, group.map, OPA_MAP_SIZE);
	close_table(printer);
}

static void show_weights(struct printer *printer, unsigned indent, unsigned section,
			 const uint8_t *entry, unsigned count)
{
	static const char *const titles[] = { "VL Arbitration Low", "VL Arbitration High",
					      "VL Arbitration Preempt" };
	static const char *const elements[] = { "VLArbitrationLow", "VLArbitrationHigh",
						"VLArbitrationPreempt" };
	unsigned shown = 0;

	open_table(printer, indent, titles[section], elements[section]);
	if (!printer->tree)
		out_spaces(printer->out, indent + 4);
	for (; count--; entry += 2) {
		if (!entry[1])
			continue;
		if (printer->tree) {
			put_entry(printer->tree, "Weight", "VL", entry[0] & MAP_ENTRY_MASK,
				  entry[1]);
			continue;
		}
		out_printf(printer->out, "%02u/%03u ", entry[0] & MAP_ENTRY_MASK, entry[1]);
		if (++shown % WEIGHTS_A_LINE == 0)
			out_printf(printer->out, "\n%*s", (int)indent + 4, "");
	}
	close_section(printer, true);
}

static void show_matrix(struct printer *printer, unsigned indent, const uint8_t *matrix)
{
	open_table(printer, indent, "VL Preemption Matrix", "VLPreemptionMatrix");
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		unsigned mask = (unsigned)bits_get(matrix, BYTES(vl * 4, 4));

		if (printer->tree) {
			put_entry(printer->tree, "Element", "VL", vl, mask);
			continue;
		}
		out_spaces(printer->out, vl % MATRIX_COLUMNS ? 0 : indent + 4);
		out_printf(printer->out, "%02u:%08x %s", vl, mask,
			   vl % MATRIX_COLUMNS == MATRIX_COLUMNS - 1 ? "\n" : "");
	}
	close_table(printer);
}

static void show_opa_tables(struct printer *printer, unsigned indent, port_id port)
{
	static const struct map_words to_channel = { "SLtoSC", "SLtoSCMap", "SL", "SC" };
	static const struct map_words to_level = { "SCtoSL", "SCtoSLMap", "SC", "SL" };
	const struct fabric *fabric = printer_fabric(printer);
	const void *info = fabric_port_record(fabric, port, PORT_INFO).data;
	const uint8_t *tables = fabric_port_record(fabric, port, PORT_VL_ARBITRATION).data;

	show_map(printer, indent, &to_channel, fabric_port_record(fabric, port, PORT_SL_TO_SC).data,
		 OPA_MAP_SIZE);
	show_map(printer, indent, &to_level, fabric_port_record(fabric, port, PORT_SC_TO_SL).data,
		 OPA_MAP_SIZE);
	show_exit_maps(printer, indent, port);
	if (!tables || !info)
		return;
	for (unsigned section = 0; section < OPA_ARBITRATION_MATRIX; section++) {
		show_weights(printer, indent, section, tables,
			     opa_arbitration_entries(info, section));
		tables += OPA_ARBITRATION_SECTION_SIZE;
	}
	show_matrix(printer, indent, tables);
}

static void unpack_lanes(const uint8_t *nibbles, uint8_t map[MAP_COLUMNS])
{
	for (unsigned level = 0; level < MAP_COLUMNS; level++)
		map[level] = (uint8_t)bits_get(nibbles, BITS(level * 4, 4));
}

/* A switch's exit port has a map for each input port. Neighbours with equal maps share one. */
static void show_lane_maps(struct printer *printer, unsigned indent, struct bytes record)
{
	static const struct map_words own = { "SLtoVL", "SLtoVLMap", "SL", "VL" };
	static const struct map_words by_input = { "VL", "InputPorts", "SL", "VL" };
	const uint8_t(*maps)[IB_SL_TO_VL_SIZE] = record.data;
	size_t count = record.size / IB_SL_TO_VL_SIZE;
	uint8_t map[MAP_COLUMNS];

	if (count == 1) {
		unpack_lanes(maps[0], map);
		show_map(printer, indent, &own, map, MAP_COLUMNS);
		return;
	}
	open_table(printer, indent, own.title, own.element);
	for (size_t first = 0, end = 0; first < count; first = end) {
		char ports[48];

		while (end < count && memcmp(maps[end], maps[first], IB_SL_TO_VL_SIZE) == 0)
			end++;
		snprintf(ports, sizeof(ports), end > first + 1 ? "%zu-%zu" : "%zu", first, end - 1);
		unpack_lanes(maps[first], map);
		show_port_map(printer, indent, &by_input, ports, map, MAP_COLUMNS);
	}
	close_table(printer);
}

static void show_ib_tables(struct printer *printer, unsigned indent, port_id port)
{
	enum { SECTION_SIZE = IB_VL_ARBITRATION_SIZE / 2, ENTRIES = SECTION_SIZE / 2 };
	const struct fabric *fabric = printer_fabric(printer);
	const void *info = fabric_port_record(fabric, port, PORT_INFO).data;
	const uint8_t *tables = fabric_port_record(fabric, port, PORT_VL_ARBITRATION).data;
	struct bytes maps = fabric_port_record(fabric, port, PORT_SL_TO_VL);

	if (maps.size)
		show_lane_maps(printer, indent, maps);
	if (!tables || !info)
		return;
	show_weights(printer, indent, OPA_ARBITRATION_LOW, tables,
		     MIN(bits_get(info, IB_PORT_ARBITRATION_LOW_CAP), ENTRIES));
	show_weights(printer, indent, OPA_ARBITRATION_HIGH, tables + SECTION_SIZE,
		     MIN(bits_get(info, IB_PORT_ARBITRATION_HIGH_CAP), ENTRIES));
}

static void show_pkeys(struct printer *printer, unsigned indent, struct bytes table)
{
	static const char label[] = "P_Key Table:";
	size_t count = MAX(pkeys_in_use(table), 1);

	if (printer->tree)
		tree_open(printer->tree, "PKeyTable");
	else
		out_printf(printer->out, "%*s%s", (int)indent, "", label);
	for (size_t i = 0; i < count; i++) {
		if (printer->tree) {
			tree_hex(tree_repeat(printer->tree), "PKey", pkey_at(table, i), 4);
			continue;
		}
		if (i && i % PKEYS_A_LINE == 0)
			out_printf(printer->out, "\n%*s", (int)(indent + strlen(label)), "");
		out_printf(printer->out, "0x%04X ", pkey_at(table, i));
	}
	close_section(printer, true);
}

void show_qos_tables(struct printer *printer, unsigned indent, port_id port)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct bytes pkeys = fabric_port_record(fabric, port, PORT_PKEYS);

	if (printer->options->persistent)
		return;
	(fabric->dialect == DIALECT_OPA ? show_opa_tables : show_ib_tables)(printer, indent, port);
	if (pkeys.data)
		show_pkeys(printer, indent, pkeys);
}
