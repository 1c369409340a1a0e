#include "cells.h"

#include <stdlib.h>

#include "draw.h"

static void forget(struct shown_row *row)
{
	for (int i = 0; i < COLUMN_LIMIT; i++)
		free(row->cells[i].text);
	*row = (struct shown_row){ 0 };
}

void cells_free(struct cells *cells)
{
	for (size_t i = 0; i < cells->capacity; i++)
		forget(&cells->rows[i]);
	free(cells->rows);
}

void cells_reset(struct cells *cells, size_t capacity)
{
	cells_free(cells);
	*cells = (struct cells){ xcalloc(capacity, sizeof(*cells->rows)), capacity };
}

static struct cell format_cell(const struct field *field, struct row *row)
{
	struct value value = field_value(field, row);
	bool is_share = field->show == SHOW_PERCENT && value.kind == VALUE_REAL;
	char buffer[CELL_SIZE];

	return (struct cell){ xstrdup(value_format(value, field->show, buffer)),
			      value.tone || row->tone != TONE_QUIET ? value_role(value)
								    : ROLE_QUIET,
			      is_share ? (float)value.real : -1 };
}

const struct shown_row *cells_row(struct cells *cells, const struct sheet *sheet,
				  struct columns *columns, size_t position)
{
	struct shown_row *shown = &cells->rows[position % cells->capacity];
	struct row row;

	if (shown->filled && shown->position == position)
		return shown;
	forget(shown);
	sheet_row(sheet, position, &row);
	*shown = (struct shown_row){ .filled = true, position, row.node, row.port };
	for (int i = 0; i < columns->count; i++) {
		struct column *column = &columns->items[i];

		shown->cells[i] = format_cell(column->field, &row);
		if (row.tone > TONE_QUIET && !shown->cells[i].role && !i)
			shown->cells[i].role = tone_role(row.tone);

		int width = draw_width(shown->cells[i].text);

		column->wanted = MAX(column->wanted, width);
		column->used |= width > 0;
	}
	return shown;
}
