#include "exercise_files.h"

#include <stdlib.h>

#include "build_fabric.h"
#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/changes.h"
#include "fabscope/base/verbose.h"
#include "fabscope/format/load.h"
#include "fabscope/format/name_map.h"
#include "fabscope/format/plan_file.h"
#include "fabscope/report/report.h"

/* Returns the number of rows. */
static size_t print(const struct sheet_type *type, struct query query)
{
	struct error err;
	struct sheet *sheet = sheet_build(type, &query, &err);
	size_t count = sheet->rows.count;
	struct out out = { 0 };

	report_print_sheet(sheet, FORM_CSV, &out);
	free(out.data);
	sheet_free(sheet);
	return count;
}

static void make_tree(struct dataset *dataset)
{
	dataset_init(dataset, DIALECT_IB);
	build_tree(dataset->fabric, 2, 2, 2);
	fabric_reindex(dataset->fabric);
}

static struct input *open_quietly(const void *data, size_t size)
{
	verbose_levels[SUBSYSTEM_FORMAT] = LEVEL_NONE;
	return input_from_memory("file", data, size);
}

static void compare(struct dataset *now, struct dataset *then)
{
	const struct view *earlier = view_of(then), *view;

	changes_mark(earlier, now->fabric);
	view = view_of(now);
	if (print(&change_sheet, (struct query){ .view = view, .against = earlier }) && now == then)
		abort();
	view_release(view);
	view_release(earlier);
}

bool exercise_fabric_file(const void *data, size_t size, struct error *err)
{
	struct input *input = open_quietly(data, size);
	struct dataset read, tree;
	bool taken = format_read(input, DATA_ALL | FORMAT_EXCERPTS, &read, err) == 0;

	input_close(input);
	if (!taken)
		return false;
	make_tree(&tree);
	compare(&read, &read);
	compare(&read, &tree);
	compare(&tree, &read);
	dataset_free(&tree);
	dataset_free(&read);
	return true;
}

bool exercise_plan(const void *data, size_t size, struct error *err)
{
	struct input *input = open_quietly(data, size);
	struct plan *plan = plan_read(input, err);
	const struct view *view;
	struct dataset tree;

	input_close(input);
	if (!plan)
		return false;
	make_tree(&tree);
	plan_annotate(plan, tree.fabric);
	cabling_mark(plan, tree.fabric);
	view = view_of(&tree);
	print(&cabling_sheet, (struct query){ .view = view, .plan = plan });
	view_release(view);
	dataset_free(&tree);
	plan_free(plan);
	return true;
}

bool exercise_name_map(const void *data, size_t size, struct error *err)
{
	struct input *input = open_quietly(data, size);
	struct name_map *map = name_map_read(input, err);
	struct dataset tree;

	input_close(input);
	if (!map)
		return false;
	make_tree(&tree);
	name_map_apply(map, tree.fabric);
	dataset_free(&tree);
	name_map_free(map);
	return true;
}
