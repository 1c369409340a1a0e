#include "fabscope/analysis/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/sort.h"

struct sheet *sheet_build(const struct sheet_type *type, const struct query *query,
			  struct error *err)
{
	struct sheet *sheet = xcalloc(1, sizeof(*sheet));

	sheet->type = type;
	sheet->view = view_retain(query->view);
	for (const struct field *const *field = type->fields; *field; field++)
		if (!(*field)->applies || (*field)->applies(query, *field))
			LIST_ADD(&sheet->fields, *field);
	if (type->build(sheet, query, err) < 0) {
		sheet_free(sheet);
		return NULL;
	}
	return sheet;
}

void sheet_free(struct sheet *sheet)
{
	if (!sheet)
		return;
	if (sheet->result && sheet->type->free_result)
		sheet->type->free_result(sheet->result);
	view_release(sheet->view);
	free(sheet->rows.items);
	free(sheet->fields.items);
	free(sheet);
}

void sheet_row(const struct sheet *sheet, size_t position, struct row *row)
{
	row->view = sheet->view;
	row->result = sheet->result;
	row->identity = row->id = sheet->rows.items[position];
	row->node = NO_NODE;
	row->port = row->peer = NO_PORT;
	row->tone = TONE_PLAIN;
	if (sheet->type->locate)
		sheet->type->locate(row);
}

const struct field *sheet_field(const struct sheet *sheet, const char *key)
{
	for (size_t i = 0; i < sheet->fields.count; i++)
		if (strcmp(sheet->fields.items[i]->key, key) == 0)
			return sheet->fields.items[i];
	return NULL;
}

struct sort_cell {
	uint64_t number;
	uint32_t text; /* its number among the column's distinct texts, or INDEX_NONE */
	uint32_t row;
};

/* An integer that orders as the real does. */
static uint64_t ordered_bits(double real)
{
	uint64_t bits;

	memcpy(&bits, &real, sizeof(bits));
	return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* False if the value has nothing to sort by. */
static bool fill_cell(struct sort_cell *cell, struct value value, struct names *texts)
{
	cell->number = value.uint;
	cell->text = INDEX_NONE;
	if (value.kind == VALUE_REAL)
		cell->number = ordered_bits(value.real);
	else if (value.kind == VALUE_TEXT)
		cell->text = names_add(texts, value.text, strlen(value.text));
	return value.kind != VALUE_NONE && value.kind != VALUE_UNSUPPORTED &&
	       value.kind != VALUE_UNANSWERED;
}

static int compare_texts(const void *a, const void *b, void *context)
{
	char **texts = context;

	return text_compare_natural(texts[*(const uint32_t *)a], texts[*(const uint32_t *)b]);
}

/* Columns repeat their texts, so only the distinct ones are compared. */
static uint32_t *rank_texts(const struct names *texts)
{
	uint32_t *order = xcalloc(texts->count, sizeof(*order));
	uint32_t *ranks = xcalloc(texts->count, sizeof(*ranks));

	for (uint32_t i = 0; i < texts->count; i++)
		order[i] = i;
	sort_items(order, texts->count, sizeof(*order), compare_texts, texts->texts);
	for (uint32_t i = 0; i < texts->count; i++)
		ranks[order[i]] = i + 1;
	free(order);
	return ranks;
}

static void place_rows(uint32_t *rows, const struct sort_cell *cells, size_t count,
		       const struct names *texts, bool descending)
{
	struct keyed_id *keyed = xcalloc(count, sizeof(*keyed));
	uint32_t *ranks = rank_texts(texts);
	uint64_t flip = descending ? UINT64_MAX : 0;

	for (uint32_t i = 0; i < count; i++)
		keyed[i] = (struct keyed_id){
			(cells[i].text == INDEX_NONE ? 0 : ranks[cells[i].text]) ^ flip, i
		};
	sort_by_key(keyed, count);
	for (size_t i = 0; i < count; i++)
		keyed[i].key = cells[keyed[i].id].number ^ flip;
	sort_by_key(keyed, count);
	for (size_t i = 0; i < count; i++)
		rows[i] = cells[keyed[i].id].row;
	free(ranks);
	free(keyed);
}

void sheet_sort(struct sheet *sheet, const struct field *field, bool descending)
{
	uint32_t *rows = sheet->rows.items;
	struct sort_cell *cells = xcalloc(sheet->rows.count, sizeof(*cells));
	struct names texts = { 0 };
	size_t valued = 0, blank = 0;
	struct row row;

	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		if (fill_cell(&cells[valued], field_value(field, &row), &texts))
			cells[valued++].row = rows[i];
		else
			rows[blank++] = rows[i];
	}
	if (valued) {
		memmove(rows + valued, rows, blank * sizeof(*rows));
		place_rows(rows, cells, valued, &texts, descending);
	}
	names_free(&texts);
	free(cells);
}
