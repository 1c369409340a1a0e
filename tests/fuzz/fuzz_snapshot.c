/* Any bytes as a snapshot. What is accepted must print in every node report, and be saved and read
 * again. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/format/snapshot.h"
#include "fabscope/report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int read_snapshot(const void *bytes, size_t size, struct dataset *dataset, struct error *err)
{
	struct input *input = input_from_memory("fuzz", bytes, size);

	dataset_init(dataset, DIALECT_IB);

	int result = snapshot_read(input, DATA_ALL, dataset, err);

	input_close(input);
	return result;
}

static void print_reports(const struct view *view, enum report_form form)
{
	struct query query = { .view = view, .detail = 10, .node = NO_NODE, .port = NO_PORT };
	struct report_options options = { .form = form, .quiet = true, .asked = DATA_ALL };
	struct error err;

	for (const struct report *report = node_reports; report->name; report++) {
		struct out out = { 0 };

		if (!report->standalone)
			report_print(&report, 1, &query, &options, &out, NULL, &err);
		free(out.data);
	}
}

static void save_and_read(const struct view *view)
{
	struct out saved = { 0 };
	struct dataset again;
	struct error err;

	snapshot_write(view, "", &saved);
	if (read_snapshot(saved.data, saved.size, &again, &err) < 0) {
		fprintf(stderr, "%s\n", err.message);
		abort();
	}
	if (again.fabric->totals.links != view->fabric->totals.links ||
	    again.fabric->port_count != view->fabric->port_count)
		abort();
	dataset_free(&again);
	free(saved.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dataset dataset;
	struct error err;

	if (read_snapshot(data, size, &dataset, &err) == 0) {
		const struct view *view = view_of(&dataset);

		print_reports(view, size % 3);
		save_and_read(view);
		view_release(view);
	}
	dataset_free(&dataset);
	return 0;
}
