#include "listing.h"

#include <stdlib.h>
#include <time.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/search.h"
#include "fabscope/base/verbose.h"

static void listing_free(void *result)
{
	struct listing *listing = result;

	sheet_free(listing->sheet);
	free(listing->identities);
	free(listing);
}

static void search(struct listing *listing, struct index *best)
{
	const struct field *fields[COLUMN_LIMIT];
	size_t count = 0;

	for (int i = 0; i < listing->columns.count && !listing->request.spec->searches_names; i++) {
		const struct field *field = listing->columns.items[i].field;

		if (field->show == SHOW_TEXT && field != &field_name && field != &field_peer_name)
			fields[count++] = field;
	}
	search_sheet(listing->sheet, listing->request.search, fields, count, best);
}

static void identify_rows(struct listing *listing, const struct index *best)
{
	struct row row;

	listing->identities = xcalloc(listing->sheet->rows.count, sizeof(uint64_t));
	for (size_t position = listing->sheet->rows.count; position-- > 0;) {
		sheet_row(listing->sheet, position, &row);
		listing->identities[position] = row.identity;
		listing->tones[row.tone]++;
		if (index_get(best, row.id) != INDEX_NONE)
			listing->best_match = position;
	}
}

/* Each run has a thread of its own. */
static double thread_ms(void)
{
	struct timespec used = { 0 };

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static void *listing_run(const struct query *given, const void *argument, struct error *err)
{
	const struct listing_request *request = argument;
	struct query query = *given;

	query.node = request->subject.node;
	query.port = request->subject.port;
	if (request->spec->unfocused)
		query.focus = NULL;

	struct sheet *sheet = sheet_build(request->spec->sheet, &query, err);

	if (!sheet)
		return NULL;

	struct listing *listing = xmalloc(sizeof(*listing));
	const struct field *order = sheet_field(sheet, request->sort);
	const struct field *usual =
		request->spec->sort ? sheet_field(sheet, request->spec->sort) : NULL;

	*listing = (struct listing){ *request, sheet, .unsearched_count = sheet->rows.count };
	/* Nobody will look at what is left of a cancelled run. */
	if (query.progress->cancelled)
		return listing;
	columns_choose(&listing->columns, sheet, request->columns);

	struct index best = { 0 };

	if (*request->search)
		search(listing, &best);
	/* Rows that tie stay in the table's usual order. */
	if (usual && usual != order && !query.progress->cancelled)
		sheet_sort(sheet, usual, false);
	if (order && !query.progress->cancelled)
		sheet_sort(sheet, order, request->descending);
	identify_rows(listing, &best);
	index_free(&best);
	VERBOSE(SUBSYSTEM_UI, LEVEL_DEBUG, "listed %zu %s by '%s' in %.1f ms of CPU",
		sheet->rows.count, sheet->type->name, request->sort, thread_ms());
	return listing;
}

const struct job_type *listing_job(const struct table_spec *spec)
{
	static const struct job_type types[] = {
		{ listing_run, listing_free, sizeof(struct listing_request), .once = false },
		{ listing_run, listing_free, sizeof(struct listing_request), .once = true },
	};

	return &types[spec->once];
}

size_t listing_find(const struct listing *listing, uint64_t identity)
{
	for (size_t position = 0; position < listing->sheet->rows.count; position++)
		if (listing->identities[position] == identity)
			return position;
	return SIZE_MAX;
}
