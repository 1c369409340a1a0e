/* Any bytes as a log, and every cell of what comes of them. */
#include <stdlib.h>

#include "../../src/logs/parser.h"
#include "../../src/logs/sketch.h"
#include "fabscope/analysis/log_sheets.h"
#include "fabscope/report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void print_all(const struct view *view)
{
	const struct sheet_type *types[] = { &event_sheet, &group_sheet, &group_member_sheet,
					     &transport_sheet };
	struct query query = { .view = view, .node = NO_NODE, .port = NO_PORT };
	struct out out = { 0 };
	struct error err;
	struct row row;

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		struct sheet *sheet = sheet_build(types[i], &query, &err);

		report_print_sheet(sheet, FORM_CSV, &out);
		for (size_t at = 0; types[i] == &event_sheet && at < sheet->rows.count; at++) {
			sheet_row(sheet, at, &row);
			free(event_raw_lines(&row));
		}
		sheet_free(sheet);
	}
	free(out.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct scribe scribe = { .book = logbook_new() };
	struct parser *parser = parser_new(&scribe, 1700000000);
	struct store *store = store_new();
	struct dataset sketch;

	size = MIN(size, PARSER_BUFFER_SIZE);
	memcpy(parser->buffer, data, size);
	parser_take(parser, size);
	parser_flush(parser, true);
	parser_free(parser);
	dataset_init(&sketch, DIALECT_IB);
	sketch_update(sketch.fabric, scribe.book);
	store_publish(store, &sketch);
	store_publish_logs(store, scribe.book);

	const struct view *view = store_pin(store);

	print_all(view);
	view_release(view);
	store_free(store);
	dataset_free(&sketch);
	return 0;
}
