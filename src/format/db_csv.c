/* ibdiagnet2.db_csv: tables between START_NAME and END_NAME, each under a header row. */
#include "db_csv.h"

#include <stdlib.h>
#include <strings.h>

#include "fabscope/base/verbose.h"
#include "text_format.h"

struct reader {
	char name[64];			  /* of the open section, or "" */
	const struct db_section *section; /* NULL for one that we skip */
	char separator;
	bool saw_nodes, saw_links;
	char *header_text; /* NULL until the section's header is read */
	struct csv_row header, cells;
	int columns[DB_COLUMN_LIMIT];
	struct db_counter *counters;
};

/* The NAME of a line that is only START_NAME, but for a spreadsheet's quotes and empty cells. */
static bool scan_start(const char *line, char name[64])
{
	static const char mark[] = "START_";
	size_t length;

	line += strspn(line, "\",; \t|");
	if (strncasecmp(line, mark, strlen(mark)) != 0)
		return false;
	line += strlen(mark);
	length = strcspn(line, "\",; \t|");
	if (!length || line[length + strspn(line + length, "\",; \t|")])
		return false;
	text_copy(name, MIN(length + 1, 64), line);
	return true;
}

static bool ends_section(const struct reader *reader, const char *line)
{
	const char *mark = strstr(line, "END_");

	return mark && !strncasecmp(mark + strlen("END_"), reader->name, strlen(reader->name));
}

static bool claims(char *line)
{
	char name[64];

	return scan_start(line, name);
}

static void open_section(struct reader *reader, const char *name)
{
	text_copy(reader->name, sizeof(reader->name), name);
	free(reader->header_text);
	reader->header_text = NULL;
	reader->saw_nodes |= !strcasecmp(name, "NODES");
	reader->saw_links |= !strcasecmp(name, "LINKS");
	reader->section = NULL;
	for (const struct db_section *section = db_sections; section->name; section++)
		if (!strcasecmp(section->name, name))
			reader->section = section;
}

/* The 64-bit counters have the names of the narrow ones, with an ending. */
static struct db_counter counter_of_column(const char *column)
{
	/* Early versions write port_rcv_errors, and have other words for three. */
	static const char *const aliases[][2] = {
		{ "linkdowncounter", "LinkDownedCounter" },
		{ "portxmitdiscard", "PortXmitDiscards" },
		{ "excessivebuffererrors", "ExcessiveBufferOverrunErrors" },
	};
	char name[64], *ending;
	size_t length = 0;

	for (; *column && length < sizeof(name) - 1; column++)
		if (*column != '_')
			name[length++] = *column;
	name[length] = '\0';
	ending = strcasestr(name, "ext");
	if (ending && (!strcasecmp(ending, "ext") || !strcasecmp(ending, "extended")))
		*ending = '\0';
	for (size_t i = 0; i < COUNT_OF(aliases); i++)
		if (!strcasecmp(name, aliases[i][0]))
			return (struct db_counter){ counter_from_name(aliases[i][1]),
						    strlen(name) < length };
	return (struct db_counter){ counter_from_name(name), strlen(name) < length };
}

static int read_header(struct reader *reader, struct draft *draft, const char *line,
		       struct error *err)
{
	const struct db_column *wanted = reader->section->columns;
	struct csv_row *header = &reader->header;

	reader->header_text = xstrdup(line);
	reader->separator = csv_separator(line);
	csv_split(reader->header_text, reader->separator, header);
	header->count = csv_filled(header);
	reader->counters =
		xreallocarray(reader->counters, header->count, sizeof(*reader->counters));
	for (size_t column = 0; column < header->count; column++)
		reader->counters[column] = counter_of_column(header->items[column]);
	for (unsigned i = 0; wanted[i].name; i++) {
		reader->columns[i] = -1;
		for (size_t column = header->count; column-- > 0;)
			if (!strcasecmp(header->items[column], wanted[i].name))
				reader->columns[i] = (int)column;
		if (reader->columns[i] < 0 && i < reader->section->required)
			return error_at(draft->at, err, "the %s table has no %s column",
					reader->name, wanted[i].name);
	}
	return 0;
}

static int read_row(struct reader *reader, struct draft *draft, char *line, struct error *err)
{
	struct db_row row = { draft,	       &reader->header,	 &reader->cells,
			      reader->columns, reader->counters, err };

	csv_split(line, reader->separator, &reader->cells);
	if (reader->cells.count < reader->section->required ||
	    csv_filled(&reader->cells) > reader->header.count)
		return error_at(draft->at, err,
				"the row has %zu cells, but the %s table has %zu columns",
				csv_filled(&reader->cells), reader->name, reader->header.count);
	return reader->section->read(&row);
}

static int skip_extra(struct reader *reader, const struct error *err)
{
	VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE, "not using the rest of the %s table: %s",
		reader->name, err->message);
	reader->section = NULL;
	return 0;
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	struct reader *reader = state;
	char name[64];
	int status = 0;

	if (scan_start(line, name)) {
		if (reader->name[0])
			return error_at(draft->at, err, "END_%s is missing above", reader->name);
		open_section(reader, name);
	} else if (!reader->name[0]) {
		return LINE_FOREIGN;
	} else if (ends_section(reader, line)) {
		reader->name[0] = '\0';
	} else if (reader->section && *line != '#' && line[strspn(line, "\",; \t|")]) {
		status = reader->header_text ? read_row(reader, draft, line, err)
					     : read_header(reader, draft, line, err);
		if (status && reader->section->is_extra)
			status = skip_extra(reader, err);
	}
	return status ? LINE_BAD : LINE_TAKEN;
}

static int finish(void *state, struct draft *draft, struct error *err)
{
	const struct reader *reader = state;

	if (reader->name[0])
		return error_at(draft->at, err, "the file ends before END_%s: it is cut short",
				reader->name);
	if (reader->saw_nodes && !reader->saw_links)
		return error_at(draft->at, err, "the file has no START_LINKS line: was it cut?");
	return 0;
}

static void release(void *state)
{
	struct reader *reader = state;

	free(reader->header_text);
	free((void *)reader->header.items);
	free((void *)reader->cells.items);
	free(reader->counters);
}

const struct text_format db_csv_format = {
	.name = "ibdiagnet's database",
	.state_size = sizeof(struct reader),
	.claims = claims,
	.read = read_line,
	.finish = finish,
	.release = release,
};
