/* Any bytes as a point: parsed, matched, explained and completed. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "../support/build_fabric.h"
#include "fabscope/focus/focus.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct view *small_fabric(void)
{
	static struct dataset dataset;
	static const struct view *view;

	if (!view) {
		dataset_init(&dataset, DIALECT_OPA);
		build_tree(dataset.fabric, 2, 2, 3);
		dataset.status.live = true;
		view = view_of(&dataset);
	}
	return view;
}

static void try_point(const char *text, const struct view *view)
{
	struct interest wants = { 0 };
	struct error err;
	size_t mistake_at = 0;
	struct point *point = point_parse(text, &mistake_at, &err);

	assert(mistake_at <= strlen(text));
	if (!point)
		return;
	point_needs(point);
	selection_free(point_match(point, view, &wants, &err));
	point_explain_no_match(point, view, &err);
	interest_free(&wants);
	point_free(point);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = xstrndup((const char *)data, size);
	struct names lines = { 0 };

	/* Those would open whatever file the bytes happen to name. */
	if (!strcasestr(text, "patfile"))
		try_point(text, small_fabric());
	point_complete(text, small_fabric()->fabric, &lines);
	names_free(&lines);
	free(text);
	return 0;
}
