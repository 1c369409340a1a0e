#include "fabscope/analysis/search.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/marks.h"

enum closeness { MATCH_NONE, MATCH_WITHIN, MATCH_START, MATCH_EXACT_FAR, MATCH_EXACT };

/* Fewer digits than this, without 0x, would match a GUID by chance. */
enum { GUID_FEWEST_DIGITS = 6 };

struct needle {
	const char *text;
	size_t length;
	uint64_t digits;      /* part of a GUID */
	unsigned digit_count; /* 0 if it cannot be one */
	port_id addressed;    /* the port that has it as a LID, or NO_PORT */
};

static void read_guid_digits(struct needle *needle)
{
	bool prefixed = strncasecmp(needle->text, "0x", 2) == 0;
	unsigned count = text_to_guid_digits(needle->text + (prefixed ? 2 : 0), &needle->digits);

	needle->digit_count = prefixed || count >= GUID_FEWEST_DIGITS ? count : 0;
}

static enum closeness match_guid(const struct needle *needle, uint64_t guid)
{
	unsigned count = needle->digit_count;

	if (!count || !guid)
		return MATCH_NONE;
	if (guid == needle->digits)
		return MATCH_EXACT;
	for (unsigned skipped = 0; count < GUID_DIGITS && skipped + count <= GUID_DIGITS; skipped++)
		if ((guid >> 4 * skipped & ((UINT64_C(1) << 4 * count) - 1)) == needle->digits)
			return MATCH_WITHIN;
	return MATCH_NONE;
}

/* A host's name counts as exact in "n001 mlx5_0". */
static enum closeness match_text(const struct needle *needle, const char *text)
{
	const char *found = text ? strcasestr(text, needle->text) : NULL;

	if (found != text || !found)
		return found ? MATCH_WITHIN : MATCH_NONE;
	return !text[needle->length] || text[needle->length] == ' ' ? MATCH_EXACT : MATCH_START;
}

static enum closeness closer(enum closeness a, enum closeness b)
{
	return MAX(a, b);
}

static enum closeness match_node(const struct needle *needle, const struct fabric *fabric,
				 node_id id)
{
	const struct node *node = fabric_node(fabric, id);
	const char *name = fabric_node_name(fabric, id);
	enum closeness closeness = closer(match_text(needle, name), match_guid(needle, node->guid));

	if (name != node->description)
		closeness = closer(closeness, match_text(needle, node->description));
	if (needle->digit_count && node->type != NODE_SWITCH)
		FOR_EACH_PORT_OF(node, port)
			closeness = closer(closeness,
					   match_guid(needle, fabric_port(fabric, port)->guid));
	if (needle->addressed != NO_PORT && fabric_port(fabric, needle->addressed)->node == id)
		return MATCH_EXACT;
	return closeness;
}

static enum closeness match_labels(const struct needle *needle, const struct fabric *fabric,
				   port_id port)
{
	static const enum port_record kinds[] = { PORT_CABLE_LABEL, PORT_CABLE_DETAILS,
						  PORT_LINK_DETAILS, PORT_CAGE_LABEL };
	enum closeness closeness = MATCH_NONE;

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		closeness =
			closer(closeness, match_text(needle, cable_text(fabric, port, kinds[i])));
	return closeness;
}

/* A byte a node. */
static uint8_t *match_nodes(const struct needle *needle, const struct fabric *fabric)
{
	uint8_t *closeness = xcalloc(fabric->node_count, 1);

	FOR_EACH_NODE(fabric, id)
		closeness[id] = (uint8_t)match_node(needle, fabric, id);
	return closeness;
}

/* A row about a node alone is also found by the labels of its cables. */
static enum closeness match_subject(const struct needle *needle, const struct row *row,
				    const uint8_t *nodes)
{
	const struct fabric *fabric = row->view->fabric;
	enum closeness closeness = row->node == NO_NODE ? MATCH_NONE : nodes[row->node];

	if (row->peer != NO_PORT)
		closeness = closer(closeness, MIN(nodes[fabric_port(fabric, row->peer)->node],
						  MATCH_EXACT_FAR));
	if (row->port != NO_PORT)
		return closer(closeness, match_labels(needle, fabric, row->port));
	if (row->node != NO_NODE && fabric->port_records[PORT_CABLE_LABEL].slots.page_count)
		FOR_EACH_PORT_OF(fabric_node(fabric, row->node), port)
			closeness = closer(closeness, match_labels(needle, fabric, port));
	return closeness;
}

void search_sheet(struct sheet *sheet, const char *text, const struct field *const *fields,
		  size_t field_count, struct index *best)
{
	const struct fabric *fabric = sheet->view->fabric;
	struct needle needle = { text, strlen(text), .addressed = NO_PORT };
	enum closeness closest = MATCH_NONE;
	size_t kept = 0;
	uint64_t lid;
	struct row row;

	read_guid_digits(&needle);
	/* "00417" is part of a name. */
	if ((text[0] != '0' || text[1] == 'x') && text_to_uint(text, UINT32_MAX, &lid))
		needle.addressed = fabric_find_lid(fabric, (uint32_t)lid);

	uint8_t *nodes = match_nodes(&needle, fabric);

	for (size_t position = 0; position < sheet->rows.count; position++) {
		sheet_row(sheet, position, &row);

		enum closeness closeness = match_subject(&needle, &row, nodes);

		for (size_t i = 0; i < field_count && !closeness; i++) {
			struct value value = field_value(fields[i], &row);

			closeness =
				match_text(&needle, value.kind == VALUE_TEXT ? value.text : NULL);
		}
		if (closeness > closest) {
			closest = closeness;
			index_free(best);
		}
		if (closeness && closeness == closest)
			index_put(best, row.id, 0);
		if (closeness)
			sheet->rows.items[kept++] = row.id;
	}
	sheet->rows.count = kept;
	free(nodes);
}
