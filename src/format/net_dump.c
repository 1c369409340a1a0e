/*
 * ibdiagnet's .net_dump: a heading a switch, a row of column names, and a line a port.
 *
 *   "leaf01", Mellanox, 0x2c90200400000, LID 4
 *     #     : IB# : Sta : PhysSta : LWA : LSA : Neighbor Guid   : N# : NLID : Neighbor Description
 *     1/1/2 : 2   : ACT : LINK UP : 4x  : 100 : 0x2c90300100011 : 1  : 2    : "n01 mlx5_0"
 */
#include <stdlib.h>
#include <strings.h>

#include "text_format.h"

enum column {
	COLUMN_LABEL,
	COLUMN_NUMBER,
	COLUMN_STATE,
	COLUMN_PHYSICAL,
	COLUMN_WIDTH,
	COLUMN_SPEED,
	COLUMN_FAR_GUID,
	COLUMN_FAR_LABEL,
	COLUMN_FAR_LID,
	COLUMN_FAR_NAME,
	COLUMN_COUNT
};

static const char *const column_names[COLUMN_COUNT] = {
	"#",   "IB#",		"Sta", "PhysSta", "LWA",
	"LSA", "Neighbor Guid", "N#",  "NLID",	  "Neighbor Description",
};

enum { CELL_LIMIT = 32 };

struct reader {
	struct sighted_end node;     /* the heading that the lines are under */
	uint8_t columns[CELL_LIMIT]; /* of each cell; COLUMN_COUNT for one that is not used */
	size_t cell_count;
	bool awaits_port;
	LIST(size_t) sightings; /* this file's, in the draft */
	struct index numbers;	/* by key_of_port() */
};

/* Returns the quote that ends the name, or NULL if the line is no heading. */
static char *scan_heading(char *line, struct sighted_end *node)
{
	char *quote = strrchr(line, '"'), *at = quote ? strstr(quote, " 0x") : NULL;

	*node = (struct sighted_end){ .type = NODE_SWITCH };
	if (*line != '"' || quote == line || !at || quote[1] != ',' ||
	    !scan_hex(&at, &node->port_guid) || !scan_char(&at, ',') || !scan_words(&at, "lid") ||
	    !scan_decimal(&at, UINT16_MAX, &node->lid))
		return NULL;
	return quote;
}

static bool claims(char *line)
{
	struct sighted_end node;

	return scan_heading(line, &node);
}

static void read_columns(struct reader *reader, char *line)
{
	for (reader->cell_count = 0; line && reader->cell_count < CELL_LIMIT;) {
		const char *name = text_trim(strsep(&line, ":"));
		uint8_t column = 0;

		while (column < COLUMN_COUNT && strcasecmp(name, column_names[column]) != 0)
			column++;
		reader->columns[reader->cell_count++] = column;
	}
}

/* The last cell is a name, which may hold colons. Returns false if cells are missing. */
static bool split(const struct reader *reader, char *line, char *cells[COLUMN_COUNT + 1])
{
	for (size_t column = 0; column < COLUMN_COUNT; column++)
		cells[column] = strchr(line, '\0');
	for (size_t i = 0; i < reader->cell_count; i++) {
		if (!line)
			return false;
		cells[reader->columns[i]] =
			text_trim(i + 1 < reader->cell_count ? strsep(&line, ":") : line);
	}
	return reader->cell_count;
}

/* 0 for a label that is no plain number. */
static uint8_t number_in(const char *label)
{
	char *end;
	unsigned long number = strtoul(label, &end, 10);

	return *end || number > PORT_NUMBER_LIMIT ? 0 : (uint8_t)number;
}

static bool parse_far_end(char **cells, struct draft *draft, struct sighted_end *far)
{
	char *name;

	if (!scan_hex(&cells[COLUMN_FAR_GUID], &far->port_guid) || !far->port_guid ||
	    !scan_between_outermost(&cells[COLUMN_FAR_NAME], '"', '"', &name))
		return false;
	scan_decimal(&cells[COLUMN_FAR_LID], UINT16_MAX, &far->lid);
	far->name = draft_text(draft, text_trim(name));
	far->label = draft_text(draft, cells[COLUMN_FAR_LABEL]);
	return true;
}

static bool parse_port(char **cells, struct draft *draft, struct sighting *sighting)
{
	const char *label = cells[COLUMN_LABEL];

	sighting->near.number = number_in(*cells[COLUMN_NUMBER] ? cells[COLUMN_NUMBER] : label);
	sighting->near.label = draft_text(draft, label);
	sighting->state = scan_state(&cells[COLUMN_STATE]);
	if (!sighting->state)
		sighting->state = STATE_DOWN;
	if (strncasecmp(cells[COLUMN_PHYSICAL], "poll", strlen("poll")) == 0)
		sighting->physical = PHYSICAL_POLLING;
	else if (strncasecmp(cells[COLUMN_PHYSICAL], "dis", strlen("dis")) == 0)
		sighting->physical = PHYSICAL_DISABLED;
	if (scan_width(&cells[COLUMN_WIDTH], &sighting->rate))
		scan_speed(&cells[COLUMN_SPEED], &sighting->rate);
	sighting->has_far = text_starts_with(cells[COLUMN_FAR_GUID], "0x");
	return sighting->near.number &&
	       (!sighting->has_far || parse_far_end(cells, draft, &sighting->far));
}

static uint64_t key_of_port(const struct sighted_end *end)
{
	uint64_t words[] = { end->port_guid, index_hash(end->label, strlen(end->label)) };

	return index_hash(words, sizeof(words));
}

/* A label, such as 7, 1/4/1 or sw4p1, and then a colon. */
static bool starts_port_line(char *line)
{
	char *end = line + strspn(line, "0123456789/swpSWPfnmFNM");

	return end > line && is_digit(end[-1]) && scan_char(&end, ':');
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	struct reader *reader = state;
	struct sighting sighting = { .origin = draft->at };
	char *cells[COLUMN_COUNT + 1], *quote = scan_heading(line, &sighting.near);

	if (quote) {
		*quote = '\0';
		reader->node = sighting.near;
		reader->node.name = draft_text(draft, text_trim(line + 1));
		reader->awaits_port = true;
		return LINE_TAKEN;
	}
	if (*line == '#' && strcasestr(line, column_names[COLUMN_FAR_GUID])) {
		read_columns(reader, line);
		return LINE_TAKEN;
	}
	if (!starts_port_line(line))
		return LINE_FOREIGN;
	sighting.near = reader->node;
	if (!split(reader, line, cells) || !parse_port(cells, draft, &sighting))
		return error_at(
			draft->at, err,
			"expected a port, with a cell for each column of a \"# : IB# : Sta : ...\" line above it");
	reader->awaits_port = false;
	index_put(&reader->numbers, key_of_port(&sighting.near), sighting.near.number);
	LIST_ADD(&reader->sightings, draft->sightings.count);
	return draft_add_sighting(draft, &sighting, err) ? LINE_BAD : LINE_TAKEN;
}

/* A far port goes by its label, which only its own switch's line turns into a number. */
static int finish(void *state, struct draft *draft, struct error *err)
{
	const struct reader *reader = state;

	if (reader->awaits_port)
		return draft_refuse_portless(draft, reader->node.name, err);
	for (size_t i = 0; i < reader->sightings.count; i++) {
		struct sighting *sighting = &draft->sightings.items[reader->sightings.items[i]];
		struct sighted_end *far = &sighting->far;
		uint32_t number = far->label ? index_get(&reader->numbers, key_of_port(far)) : 0;

		if (number_in(sighting->near.label) == sighting->near.number)
			sighting->near.label = NULL;
		if (!far->label)
			continue;
		far->type = number == INDEX_NONE ? 0 : NODE_SWITCH;
		far->number = number == INDEX_NONE ? number_in(far->label) : (uint8_t)number;
		if (!far->number && text_starts_with(far->name, "MF0;"))
			return error_at(sighting->origin, err,
					"port %s of \"%s\" has no line: the file is cut short",
					far->label, far->name);
		far->number = MAX(far->number, 1);
	}
	return 0;
}

static void release(void *state)
{
	struct reader *reader = state;

	free(reader->sightings.items);
	index_free(&reader->numbers);
}

const struct text_format net_dump_format = {
	.name = "ibdiagnet's network dump",
	.state_size = sizeof(struct reader),
	.claims = claims,
	.read = read_line,
	.finish = finish,
	.release = release,
};
