/* Tells a plan's format by its content, and feeds rows to the readers of rows. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fabscope/base/verbose.h"
#include "fabscope/format/load.h"
#include "sheet.h"

enum { TITLE_ROW_LIMIT = 1000, LINE_LIMIT = 2 * PLAN_ITEM_LIMIT, ROW_SIZE_LIMIT = 64 * 1024 };

/* A row that outlives the line that it was split from. */
struct held_row {
	char *text;
	struct csv_row cells;
	uint64_t line;
};

struct rows {
	struct input *input;
	struct plan *plan;
	char separator; /* 0 until the format is known */
	struct held_row current, previous, header;
	struct sheet_reader sheet;
};

static void release_row(struct held_row *row)
{
	free(row->text);
	free((void *)row->cells.items);
	*row = (struct held_row){ 0 };
}

/* A quoted cell may run over several lines, which become one. */
static int join_lines(struct rows *rows, char separator, struct error *err)
{
	struct held_row *row = &rows->current;

	for (unsigned lines = 1; csv_continues(row->text, separator); lines++) {
		char *line, *longer;
		int status = input_line(rows->input, &line, err);

		if (status < 0)
			return -1;
		if (!status || lines > 64 || strlen(row->text) > ROW_SIZE_LIMIT)
			return error_set(err, "%s:%" PRIu64 ": a quote opens here and never closes",
					 rows->plan->file, row->line);
		longer = xasprintf("%s %s", row->text, line);
		free(row->text);
		row->text = longer;
	}
	return 0;
}

/* Reads the next row that holds something. Returns its separator, 0 at the end, or -1. */
static int next_row(struct rows *rows, struct error *err)
{
	char *line;
	int status;

	while ((status = input_line(rows->input, &line, err)) > 0) {
		char separator = (char)(rows->separator ? rows->separator : csv_separator(line));
		struct held_row spare = rows->previous;

		if (input_line_number(rows->input) > LINE_LIMIT)
			return input_error(rows->input, err, "more than %d lines", LINE_LIMIT);
		if (!line[strspn(line, " \t\",;|")] || (line[0] == '#' && line[1] == ' '))
			continue;
		rows->previous = rows->current;
		free(spare.text);
		rows->current = (struct held_row){ xstrdup(line), spare.cells,
						   input_line_number(rows->input) };
		if (join_lines(rows, separator, err))
			return -1;
		csv_split(rows->current.text, separator, &rows->current.cells);
		return separator;
	}
	return status;
}

static int fail_at_row(const struct rows *rows, struct error *err)
{
	return error_prefix(err, "%s:%" PRIu64, rows->plan->file, rows->current.line);
}

static void explain_columns(const struct rows *rows)
{
	const struct sheet_columns *columns = &rows->sheet.columns;
	const struct csv_row *header = &rows->header.cells;

	VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
		"%s: read as a cabling sheet, because line %" PRIu64 " names both ends of a cable",
		rows->plan->file, rows->header.line);
	for (size_t column = 0; column < header->count; column++) {
		bool used = !*header->items[column];

		for (size_t i = 0; i < (size_t)2 * ROLE_COUNT; i++)
			used |= columns->places[i / ROLE_COUNT][i % ROLE_COUNT] == (int)column;
		if (!used)
			VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE, "%s: not using the column \"%s\"",
				rows->plan->file, header->items[column]);
	}
}

static bool has_port_column(const struct sheet_columns *columns)
{
	return columns->places[0][ROLE_PORT] >= 0 || columns->places[1][ROLE_PORT] >= 0;
}

/* A header with no port columns may be just the groups above the real one. */
static int try_header(struct rows *rows, struct error *err)
{
	const struct held_row *above = rows->header.text ? &rows->header : &rows->previous;
	struct sheet_columns columns;
	int found = sheet_find_columns(&above->cells, &rows->current.cells, &columns, err);

	if (rows->header.text && (found <= 0 || !has_port_column(&columns))) {
		for (size_t i = 0; i < rows->current.cells.count; i++)
			if (!strcasecmp(rows->current.cells.items[i], "port"))
				return error_set(
					err,
					"these headings do not fit under those of line %" PRIu64
					"; use one row, such as \"Label,From,From Port,To,To Port\"",
					rows->header.line);
		return 0;
	}
	if (found <= 0)
		return found;
	release_row(&rows->header);
	rows->header = rows->current;
	rows->current = (struct held_row){ 0 };
	rows->sheet.columns = columns;
	rows->sheet.header = &rows->header.cells;
	return 1;
}

/* Stops at the first row of data. Returns 1, 0 if the file has none, or -1. */
static int find_format(struct rows *rows, struct error *err)
{
	for (unsigned count = 0; count < TITLE_ROW_LIMIT; count++) {
		int separator = next_row(rows, err), found = 0;

		if (separator <= 0)
			return separator;
		bool of_tools = !rows->header.text && plan_is_tool_row(&rows->current.cells);

		if (!of_tools && (!rows->header.text || !has_port_column(&rows->sheet.columns)))
			found = try_header(rows, err);
		if (found < 0)
			return fail_at_row(rows, err);
		if (found || of_tools)
			rows->separator = (char)separator;
		if (!found && rows->separator)
			return 1;
	}
	return 0;
}

static int read_data(struct rows *rows, struct error *err)
{
	struct plan *plan = rows->plan;
	int status;

	plan->typed_by_hand = rows->header.text;
	if (plan->typed_by_hand)
		explain_columns(rows);
	else
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
			"%s: read as a file of the Omni-Path tools, because of the cells of line %" PRIu64,
			plan->file, rows->current.line);
	do {
		const struct csv_row *cells = &rows->current.cells;
		uint32_t line = (uint32_t)rows->current.line;

		if (plan->typed_by_hand ? sheet_read_row(&rows->sheet, cells, line, plan, err)
					: plan_read_tool_row(cells, line, plan, err))
			return fail_at_row(rows, err);
	} while ((status = next_row(rows, err)) > 0);
	if (rows->sheet.half_rows)
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
			"%s: skipped %zu rows that do not name two ends", plan->file,
			rows->sheet.half_rows);
	plan_settle_node_types(plan);
	return status;
}

static int read_rows(struct input *input, struct plan *plan, struct error *err)
{
	struct rows rows = { .input = input, .plan = plan };
	int status = find_format(&rows, err);

	if (status > 0)
		status = read_data(&rows, err);
	else if (!status && !rows.header.text && rows.current.text)
		status = error_set(
			err,
			"%s: not a plan: expected topology XML, a fabric file, or a sheet with a header such as \"Label,From,From Port,To,To Port\"",
			plan->file);
	release_row(&rows.current);
	release_row(&rows.previous);
	release_row(&rows.header);
	index_free(&rows.sheet.cables);
	return status;
}

static int read_any(struct input *input, struct plan *plan, struct error *err)
{
	struct bytes head;
	const char *root;

	if (input_peek(input, &head, err))
		return -1;
	if (text_starts_with(head.data, "PK\x03\x04"))
		return error_set(err, "%s: this is a workbook or an archive; save the sheet as CSV",
				 plan->file);
	root = plan_xml_root(head);
	if (root) {
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
			"%s: read as topology XML, because of its <%s> element", plan->file, root);
		return plan_read_xml(input, root, plan, err);
	}
	return format_recognize(head) ? plan_read_fabric(input, plan, err)
				      : read_rows(input, plan, err);
}

struct plan *plan_read(struct input *input, struct error *err)
{
	struct plan *plan = plan_new(input_name(input));
	int status = read_any(input, plan, err);

	if (!status && !plan->links.count && !plan->nodes.count && !plan->managers.count)
		status = error_set(err, "%s: the plan is empty: it has no cable and no node",
				   plan->file);
	if (!status)
		return plan;
	plan_free(plan);
	return NULL;
}

struct plan *plan_load(const char *path, struct error *err)
{
	struct input *input = input_open(path, err);
	struct plan *plan = input ? plan_read(input, err) : NULL;

	input_close(input);
	return plan;
}
