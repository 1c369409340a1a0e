#include "sheet_printer.h"

#include <stdlib.h>

enum { COLUMN_GAP = 2 };

static bool is_numeric(const struct field *field)
{
	return field->show != SHOW_TEXT && field->show != SHOW_GUID && field->show != SHOW_TIME;
}

/* Writes a number as programs read it. False, with nothing written, if the value is not one. */
static bool write_number(struct out *out, struct value value, enum show show, bool json)
{
	/* A saturated counter with no gain to show says nothing of how much really came. */
	bool whole = value.kind == VALUE_UINT || value.kind == VALUE_CLEARED ||
		     (value.kind == VALUE_SATURATED && value.uint);

	if (value.kind == VALUE_REAL) {
		out_printf(out, "%.*f", value.real >= 1000 ? 0 : 2, value.real);
	} else if (whole && (show == SHOW_GUID || show == SHOW_TIME)) {
		out_bytes(out, "\"", json);
		if (show == SHOW_GUID)
			out_hex(out, value.uint, GUID_DIGITS);
		else
			out_str(out, text_date_time((int64_t)value.uint).text);
		out_bytes(out, "\"", json);
	} else if (whole) {
		out_uint(out, value.uint, 0);
	}
	return whole || value.kind == VALUE_REAL;
}

/* Leaves the cell in `cell`, escaped and terminated, and returns its width. */
static size_t make_cell(struct out *cell, const struct field *field, struct row *row)
{
	struct value value = field_value(field, row);
	char buffer[CELL_SIZE];

	cell->size = 0;
	/* Whole numbers go without separators, so that they can be searched for and pasted. */
	if (value.kind == VALUE_UINT && field->show != SHOW_CHANGE) {
		write_number(cell, value, field->show, false);
		return cell->size;
	}
	const char *text =
		value_format(value, field->show == SHOW_COUNT ? SHOW_NUMBER : field->show, buffer);

	out_text(cell, *text ? text : "-");
	*out_reserve(cell, 0) = '\0';
	return text_columns(cell->data);
}

static void print_cell(const struct sheet *sheet, size_t column, struct bytes text, size_t padding,
		       struct out *out)
{
	bool right = is_numeric(sheet->fields.items[column]);

	out_spaces(out, right ? padding : 0);
	out_bytes(out, text.data, text.size);
	if (column + 1 < sheet->fields.count)
		out_spaces(out, COLUMN_GAP + (right ? 0 : padding));
	else
		out_char(out, '\n');
}

static size_t *measure_columns(const struct sheet *sheet, struct out *cell)
{
	size_t *widths = xcalloc(sheet->fields.count, sizeof(*widths));
	struct row row;

	for (size_t column = 0; column < sheet->fields.count; column++)
		widths[column] = strlen(sheet->fields.items[column]->key);
	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		for (size_t column = 0; column < sheet->fields.count; column++) {
			size_t width = make_cell(cell, sheet->fields.items[column], &row);

			widths[column] = MAX(widths[column], width);
		}
	}
	return widths;
}

void print_sheet_text(const struct sheet *sheet, struct out *out)
{
	struct out cell = { 0 };
	size_t *widths = measure_columns(sheet, &cell);
	struct row row;

	for (size_t column = 0; column < sheet->fields.count; column++) {
		const char *key = sheet->fields.items[column]->key;

		print_cell(sheet, column, (struct bytes){ key, strlen(key) },
			   widths[column] - strlen(key), out);
	}
	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		for (size_t column = 0; column < sheet->fields.count; column++) {
			size_t width = make_cell(&cell, sheet->fields.items[column], &row);

			/* A cell that tells an age may have grown since it was measured. */
			print_cell(sheet, column, (struct bytes){ cell.data, cell.size },
				   widths[column] - MIN(width, widths[column]), out);
		}
	}
	free(cell.data);
	free(widths);
}

void print_sheet_csv(const struct sheet *sheet, struct out *out)
{
	size_t columns = sheet->fields.count;
	struct row row;

	for (size_t column = 0; column < columns; column++) {
		out_str(out, sheet->fields.items[column]->key);
		out_char(out, column + 1 < columns ? ',' : '\n');
	}
	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		for (size_t column = 0; column < columns; column++) {
			const struct field *field = sheet->fields.items[column];
			struct value value = field_value(field, &row);

			if (value.kind == VALUE_TEXT)
				out_csv_text(out, value.text);
			else
				write_number(out, value, field->show, false);
			out_char(out, column + 1 < columns ? ',' : '\n');
		}
	}
}

static void put_json_row(const struct sheet *sheet, struct row *row, struct out *out)
{
	for (size_t column = 0; column < sheet->fields.count; column++) {
		const struct field *field = sheet->fields.items[column];
		struct value value = field_value(field, row);

		out_str(out, column ? ", \"" : "{\"");
		out_str(out, field->key);
		out_str(out, "\": ");
		if (value.kind == VALUE_TEXT)
			out_json_string(out, value.text);
		else if (!write_number(out, value, field->show, true))
			out_str(out, "null");
	}
	out_char(out, '}');
}

static void put_xml_row(const struct sheet *sheet, struct row *row, struct tree *tree,
			struct out *cell)
{
	tree_open(tree, "row");
	for (size_t column = 0; column < sheet->fields.count; column++) {
		const struct field *field = sheet->fields.items[column];
		struct value value = field_value(field, row);

		cell->size = 0;
		if (value.kind == VALUE_TEXT) {
			tree_text(tree, field->key, value.text);
		} else if (write_number(cell, value, field->show, false)) {
			*out_reserve(cell, 0) = '\0';
			tree_text(tree, field->key, cell->data);
		}
	}
	tree_close(tree);
}

void put_sheet(const struct sheet *sheet, struct tree *tree)
{
	struct out cell = { 0 }, *out = tree->out;
	struct row row;

	if (tree->syntax == TREE_XML) {
		tree_open(tree, sheet->type->name);
		for (size_t i = 0; i < sheet->rows.count; i++) {
			sheet_row(sheet, i, &row);
			put_xml_row(sheet, &row, tree, &cell);
		}
		tree_close(tree);
		free(cell.data);
		return;
	}
	tree_json_member(tree, sheet->type->name);
	out_char(out, '[');
	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		out_str(out, i ? ",\n  " : "\n  ");
		put_json_row(sheet, &row, out);
	}
	out_str(out, sheet->rows.count ? "\n ]" : "]");
}
