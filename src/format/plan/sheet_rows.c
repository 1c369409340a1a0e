/* The rows of a cabling sheet: a cable each. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "../scan.h"
#include "sheet.h"

enum { TEXT_SIZE = 256 };

/* One row, while it is read. */
struct cable_row {
	struct sheet_reader *reader;
	const struct csv_row *cells;
	struct plan *plan;
	struct error *err;
};

static bool means_nothing(const char *text)
{
	static const char *const words[] = { "?",     "n/a", "na", "none",  "unused",
					     "spare", "tbd", "nc", "empty", "null" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if ((*text | 0x20) == words[i][0] && !strcasecmp(text, words[i]))
			return true;
	/* Dashes, which also make the rule under a Markdown table's header. */
	return !text[strspn(text, "-:")];
}

static const char *cell(const struct cable_row *row, int end, enum column_role role)
{
	const char *text = csv_cell(row->cells, row->reader->columns.places[end][role]);

	/* What keeps a spreadsheet from taking text for a formula or a date. */
	if (text[0] == '\'' && text[1] && (strchr("=+-@", text[1]) || is_digit(text[1])))
		text++;
	return means_nothing(text) ? "" : text;
}

static const char *joined(struct plan *plan, const char *first, const char *between,
			  const char *second)
{
	char text[TEXT_SIZE];

	snprintf(text, sizeof(text), "%s%s%s", first, *first && *second ? between : "", second);
	return plan_text(plan, text);
}

static bool is_cage(const char *text)
{
	text += strncasecmp(text, "ib", 2) ? 0 : 2;
	return strchr(text, '/') && is_digit(*text) && !text[strspn(text, "0123456789/")];
}

/* "mlx5_0", "hfi1_0/1", "HCA-1:2". Returns the length of the adapter's name, or 0. */
static size_t adapter_length(const char *text)
{
	size_t length = strcspn(text, "/: ");

	return is_letter(*text) && length && is_digit(text[length - 1]) &&
			       (strcspn(text, "_-") < length || !strncasecmp(text, "qib", 3) ||
				!strncasecmp(text, "ib", 2))
		       ? length
		       : 0;
}

static const char *skip_port_word(const char *text)
{
	const char *rest = text + (!strncasecmp(text, "port", 4) ? 4 : (*text | 0x20) == 'p');

	rest += strspn(rest, " #-_");
	return rest != text && is_letter(*text) && is_digit(*rest) ? rest : text;
}

static int read_port(const struct cable_row *row, const char *text, struct plan_port *port)
{
	size_t adapter;

	text = skip_port_word(strncasecmp(text, "IB ", 3) ? text : text + 3);
	if (is_cage(text)) {
		port->cage_label = plan_text(row->plan, text);
		return 0;
	}
	adapter = adapter_length(text);
	if (adapter) {
		char name[TEXT_SIZE];

		text_copy(name, MIN(adapter + 1, sizeof(name)), text);
		port->adapter = plan_text(row->plan, name);
		text = skip_port_word(text + adapter + strspn(text + adapter, "/: "));
	}
	if (!plan_parse_number(text, port, row->err))
		return 0;
	return error_set(row->err, "\"%.40s\" is not a port, such as 7, 1/7/2 or mlx5_0%s", text,
			 strchr(text, '-')
				 ? "; if a spreadsheet made a date of it, format the column as text"
				 : "");
}

/* With no column for it, the port follows the name: leaf01:7, leaf01/7 or leaf01 port 7. */
static const char *split_off_port(char *name)
{
	char *word = strcasestr(name, " port "), *colon = strrchr(name, ':');
	char *mark = word ? word : colon ? colon : strchr(name, '/');
	const char *port = mark ? skip_port_word(skip_blanks(mark + 1)) : "";

	if (!*port || (port[strspn(port, "0123456789")] && !is_cage(port) && !adapter_length(port)))
		return "";
	*mark = '\0';
	return port;
}

static void read_name(const struct cable_row *row, int end, const char *name,
		      struct plan_port *port)
{
	const char *type = cell(row, end, ROLE_TYPE), *second = cell(row, end, ROLE_SECOND_NAME);
	bool *in_director = &row->reader->in_director[end];
	const char *unit = cell(row, end, ROLE_UNIT);

	if (*type)
		*in_director = !strcasecmp(type, "CL");
	port->type = (uint8_t)plan_type_of_word(type);
	port->name = joined(row->plan, name, " ", *in_director ? second : "");
	port->adapter = plan_text(row->plan, cell(row, end, ROLE_ADAPTER));
	port->details =
		joined(row->plan, cell(row, end, ROLE_RACK), is_digit(*unit) ? " U" : " ", unit);
}

static int read_end(const struct cable_row *row, int end, struct plan_port *port)
{
	const char *number = cell(row, end, ROLE_PORT);
	char name[TEXT_SIZE];

	text_copy(name, sizeof(name), cell(row, end, ROLE_NAME));
	if (row->reader->columns.places[end][ROLE_PORT] < 0)
		number = split_off_port(name);
	if (!strncasecmp(name, "0x", 2) && text_to_uint(name, UINT64_MAX, &port->node_guid))
		name[0] = '\0';
	read_name(row, end, text_trim(name), port);
	if (plan_parse_guid(cell(row, end, ROLE_GUID), &port->node_guid, row->err) ||
	    plan_parse_guid(cell(row, end, ROLE_PORT_GUID), &port->port_guid, row->err))
		return -1;
	return read_port(row, number, port);
}

/* "3m", from "3 m" or from 3 under "Length (m)", so that one pattern finds them all. */
static const char *read_length(const struct cable_row *row)
{
	const char *text = cell(row, 0, ROLE_LENGTH), *unit = cell(row, 0, ROLE_LENGTH_UNIT);
	size_t digits = strspn(text, "0123456789.,");
	char number[16];

	if (!digits || digits >= sizeof(number))
		return joined(row->plan, text, "", "");
	text_copy(number, digits + 1, text);
	if (!strncasecmp(text + digits, "e+", 2))
		snprintf(number, sizeof(number), "%g", strtod(text, NULL));
	if (text[digits] && strncasecmp(text + digits, "e+", 2) != 0)
		unit = text + digits + (text[digits] == ' ');
	else if (!*unit && row->reader->columns.length_unit)
		unit = row->reader->columns.length_unit;
	return joined(row->plan, number, "", unit);
}

static int read_cable(const struct cable_row *row, struct plan_link *link)
{
	const char *width = cell(row, 0, ROLE_WIDTH);
	char lanes[8];

	link->cable_label = joined(row->plan, cell(row, 0, ROLE_LABEL), "", "");
	link->cable_details = joined(row->plan, cell(row, 0, ROLE_CABLE_DETAILS), "", "");
	link->details = joined(row->plan, cell(row, 0, ROLE_LINK_DETAILS), "", "");
	link->cable_length = read_length(row);
	if (is_digit(width[0]) && !strpbrk(width, "xX")) {
		snprintf(lanes, sizeof(lanes), "%.2sx", width);
		width = lanes;
	}
	if (plan_parse_rate(width, link, row->err) ||
	    plan_parse_rate(cell(row, 0, ROLE_RATE), link, row->err))
		return -1;
	return plan_parse_mtu(cell(row, 0, ROLE_MTU), link, row->err);
}

static uint64_t key_of_end(const struct plan_port *port)
{
	/* A plan keeps one copy of each text. */
	uint64_t words[] = { port->node_guid,	       port->port_guid,
			     (uintptr_t)port->name,    (uintptr_t)port->cage_label,
			     (uintptr_t)port->adapter, port->number };

	return index_hash(words, sizeof(words));
}

/* A sheet that goes switch by switch has a cable twice, once from each end. */
static bool is_way_back(struct sheet_reader *reader, const struct plan_link *link)
{
	uint64_t keys[] = { key_of_end(&link->ends[0]), key_of_end(&link->ends[1]) };
	uint64_t back[] = { keys[1], keys[0] };

	if (index_get(&reader->cables, index_hash(back, sizeof(back))) != INDEX_NONE)
		return true;
	index_put(&reader->cables, index_hash(keys, sizeof(keys)), 0);
	return false;
}

static bool names_end(const struct cable_row *row, int end)
{
	return *cell(row, end, ROLE_NAME) || *cell(row, end, ROLE_GUID) ||
	       *cell(row, end, ROLE_PORT_GUID);
}

static bool repeats_header(const struct csv_row *header, const struct csv_row *row)
{
	for (size_t i = 0; i < header->count; i++)
		if (strcasecmp(header->items[i], csv_cell(row, (int)i)) != 0)
			return false;
	return true;
}

/* A spare port, a heading or a total is no cable. A port of no node is a mistake. */
static int skip_half_row(const struct cable_row *row)
{
	for (int end = 0; end < 2; end++)
		if (!names_end(row, end) && *cell(row, end, ROLE_PORT) && names_end(row, !end))
			return error_set(
				row->err,
				"port %.40s has no node; if the sheet has merged cells, fill in every row",
				cell(row, end, ROLE_PORT));
	row->reader->half_rows++;
	return 0;
}

int sheet_read_row(struct sheet_reader *reader, const struct csv_row *cells, uint32_t line,
		   struct plan *plan, struct error *err)
{
	struct cable_row row = { reader, cells, plan, err };
	struct plan_link link = { .end_count = 2, .line = line };

	/* Below this, the Omni-Path tools' sheet describes the insides of its directors. */
	reader->ended |= text_starts_with(csv_cell(cells, 0), "Core Name:");
	if (reader->ended || repeats_header(reader->header, cells))
		return 0;
	if (!names_end(&row, 0) || !names_end(&row, 1))
		return skip_half_row(&row);
	if (csv_filled(cells) > reader->header->count)
		return error_set(err, "the row has %zu cells, but the header has %zu",
				 csv_filled(cells), reader->header->count);
	if (plan_check_room(plan, err) || read_end(&row, 0, &link.ends[0]) ||
	    read_end(&row, 1, &link.ends[1]) || read_cable(&row, &link))
		return -1;
	if (!is_way_back(reader, &link))
		LIST_ADD(&plan->links, link);
	return 0;
}
