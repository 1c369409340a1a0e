#include "columns.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/out.h"

enum {
	SAMPLE_ROWS = 400,
	/* Text is cut to this before a column of some worth gives way, */
	TEXT_LEAST = 20,
	/* and to this before one from LUXURY_RANK on does. */
	TEXT_ENOUGH = 44,
	LUXURY_RANK = 5,
	SQUEEZED_LEAST = 8,
	OUTLIER_LEAST = 16,
	NARROWEST_BAR = 6,
	WIDEST_BAR = 13,
};

struct entry {
	char key[64];
	int rank;
};

/* Reads KEY or KEY:RANK, and moves past it. False at the end. */
static bool next_entry(const char **list, struct entry *entry)
{
	*list += strspn(*list, ", \t");

	size_t length = strcspn(*list, ", \t");

	text_copy(entry->key, MIN(length + 1, sizeof(entry->key)), *list);
	*list += length;

	char *colon = strchr(entry->key, ':');

	entry->rank = colon && colon[1] >= '0' && colon[1] <= '9' && !colon[2] ? colon[1] - '0' : 0;
	if (colon && colon[1] == '0' + entry->rank)
		*colon = '\0';
	return length > 0;
}

static int refuse_key(const struct sheet_type *type, const char *key, struct error *err)
{
	struct out keys = { 0 };

	for (const struct field *const *field = type->fields; *field; field++)
		out_printf(&keys, "%s%s", keys.size ? ", " : "", (*field)->key);

	char *text = out_take(&keys);

	error_format(err, ERROR_USAGE, "no column '%s'; there are %s", key, text);
	free(text);
	return -1;
}

int columns_check(const struct sheet_type *type, const char *list, struct error *err)
{
	int count = 0;

	for (struct entry entry; next_entry(&list, &entry); count++) {
		const struct field *const *field = type->fields;

		while (*field && strcasecmp((*field)->key, entry.key) != 0)
			field++;
		if (!*field)
			return refuse_key(type, entry.key, err);
	}
	if (!count || count > COLUMN_LIMIT)
		return error_usage(err, "list from 1 to %d columns", COLUMN_LIMIT);
	return 0;
}

int columns_find(const struct columns *columns, const char *key)
{
	for (int i = 0; i < columns->count; i++)
		if (strcmp(columns->items[i].field->key, key) == 0)
			return i;
	return -1;
}

static void add_column(struct columns *columns, const struct field *field, int rank)
{
	/* Numbers get their usual room, so that they do not jostle as they change. */
	int wanted = MAX((int)text_columns(field->title),
			 field->show == SHOW_TEXT ? 1 : (int)field->width);

	if (columns->count < COLUMN_LIMIT && columns_find(columns, field->key) < 0)
		columns->items[columns->count++] = (struct column){ field, rank, .wanted = wanted };
}

static void measure_sample(struct column *column, const struct sheet *sheet)
{
	size_t step = sheet->rows.count / SAMPLE_ROWS | 1, sampled = 0, covered = 0;
	size_t counts[CELL_SIZE] = { 0 };
	char buffer[CELL_SIZE], safe[CELL_SIZE];
	struct row row;

	column->usual = column->wanted;
	for (size_t position = 0; position < sheet->rows.count; position += step, sampled++) {
		sheet_row(sheet, position, &row);

		const char *text =
			value_format(field_value(column->field, &row), column->field->show, buffer);

		counts[text_columns(text_escape(safe, sizeof(safe), text))]++;
	}
	for (int width = 0; covered < sampled; covered += counts[width++]) {
		if (covered * 10 < sampled * 9)
			column->usual = MAX(column->usual, width);
		column->wanted = MAX(column->wanted, width);
		column->used = width > 0;
	}
}

void columns_choose(struct columns *columns, const struct sheet *sheet, const char *list)
{
	columns->count = 0;
	for (struct entry entry; list && next_entry(&list, &entry);)
		for (size_t i = 0; i < sheet->fields.count; i++)
			if (strcasecmp(sheet->fields.items[i]->key, entry.key) == 0)
				add_column(columns, sheet->fields.items[i], entry.rank);
	for (size_t i = 0; !list && i < sheet->fields.count; i++)
		add_column(columns, sheet->fields.items[i], 0);
	for (int i = 0; i < columns->count; i++)
		measure_sample(&columns->items[i], sheet);
}

static int cut_width(const struct column *column, int text_limit)
{
	const struct field *field = column->field;

	return field->show == SHOW_TEXT ? MIN(column->width, text_limit) : column->width;
}

/* With text cut to `text_limit`, and `gap` after each column but the last. */
static int total_width(const struct columns *columns, int text_limit, int gap)
{
	int total = -gap;

	for (int i = 0; i < columns->count; i++)
		if (columns->items[i].width)
			total += cut_width(&columns->items[i], text_limit) + gap;
	return total;
}

static void give_way(struct columns *columns, int width, int kept)
{
	for (int rank = 9; rank >= 0; rank--) {
		int limit = rank >= LUXURY_RANK ? TEXT_ENOUGH : rank ? TEXT_LEAST : SQUEEZED_LEAST;

		for (int i = columns->count - 1; i > 0; i--)
			if (columns->items[i].rank == rank && i != kept &&
			    total_width(columns, limit, rank >= LUXURY_RANK ? 2 : 1) > width)
				columns->items[i].width = 0;
	}
}

/* One long name is cut before every cell of another column is. */
static void trim_outliers(struct columns *columns, int excess)
{
	for (int i = 0; i < columns->count && excess > 0; i++) {
		struct column *column = &columns->items[i];
		int cut = MIN(column->width - MAX(column->usual, OUTLIER_LEAST), excess);

		if (cut > 0 && column->field->show == SHOW_TEXT) {
			column->width -= cut;
			excess -= cut;
		}
	}
}

void columns_fit(struct columns *columns, int width, int shift, int kept)
{
	int limit = CELL_SIZE, left = 0;

	for (int i = 0; i < columns->count; i++) {
		struct column *column = &columns->items[i];

		bool hidden = (i > 0 && i <= shift) || (column->rank && !column->used);

		column->width = hidden && i != kept ? 0 : column->wanted;
	}
	give_way(columns, width, kept);

	int gap = total_width(columns, TEXT_ENOUGH, 2) <= width ? 2 : 1;

	trim_outliers(columns, total_width(columns, limit, gap) - width);
	while (limit > 1 && total_width(columns, limit, gap) > width)
		limit = MIN(limit - 1, width);

	int spare = width - total_width(columns, limit, gap);

	for (int i = 0; i < columns->count; i++) {
		struct column *column = &columns->items[i];

		column->width = cut_width(column, MAX(limit, 1));
		column->bar = column->width && column->field->show == SHOW_PERCENT &&
					      spare >= NARROWEST_BAR
				      ? MIN(spare, WIDEST_BAR)
				      : 0;
		column->width += column->bar;
		spare -= column->bar;
		column->left = left;
		left += column->width ? column->width + gap : 0;
	}
}
