/* Rows of separated cells, as spreadsheets and tools write them. */
#pragma once

#include <stdbool.h>

#include "fabscope/base/alloc.h"

/* Zero is empty; free(row.items) releases it. The cells point into the line that was split. */
struct csv_row {
	char **items;
	size_t count, capacity;
};

/* The commonest of comma, semicolon, tab and bar outside quotes; a comma if there is none. */
char csv_separator(const char *line);

/* Whether the line ends inside a quoted cell, which the next line then continues. */
bool csv_continues(const char *line, char separator);

/* Splits in place. Cells lose their quotes, and the blanks around them. */
void csv_split(char *line, char separator, struct csv_row *row);

/* "" for a column that the row lacks, or a negative one. */
static inline char *csv_cell(const struct csv_row *row, int column)
{
	static char none[1];

	return column >= 0 && (size_t)column < row->count ? row->items[column] : none;
}

/* The number of cells up to the last that holds something. */
size_t csv_filled(const struct csv_row *row);
