/* The fuzzers' seeds are good files. Cut or damaged, each is taken or refused by name. */
#include <glob.h>
#include <stdlib.h>

#include "../../src/format/csv.h"
#include "../support/exercise_files.h"
#include "../support/unit.h"
#include "fabscope/base/input.h"
#include "fabscope/base/random.h"
#include "fabscope/base/text.h"

typedef bool exercise_function(const void *data, size_t size, struct error *err);

static void damage(exercise_function *exercise, struct bytes good)
{
	static const char bytes[] = "\n \"0189:,;x[(<";
	uint64_t seed = good.size;
	struct error err;

	for (int round = 0; round < 150; round++) {
		char *copy = xmemdup(good.data, good.size);
		size_t at = random_below(&seed, good.size);

		copy[at] = bytes[random_below(&seed, sizeof(bytes))];
		if (!exercise(copy, round % 3 ? good.size : at, &err))
			assert_true(text_starts_with(err.message, "file:"));
		free(copy);
	}
}

static void try_seeds(const char *pattern, exercise_function *exercise)
{
	glob_t found;

	assert_int_equal(glob(pattern, 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct error err;
		struct input *input = input_open(found.gl_pathv[i], &err);
		struct bytes good;

		assert_int_equal(input_peek(input, &good, &err), 0);
		if (!exercise(good.data, good.size, &err))
			fail_msg("%s: %s", found.gl_pathv[i], err.message);
		damage(exercise, good);
		input_close(input);
	}
	globfree(&found);
}

static void test_fabric_files(void **state)
{
	(void)state;
	try_seeds("tests/fuzz/seeds/fabric_file/*", exercise_fabric_file);
}

static void test_plans(void **state)
{
	(void)state;
	try_seeds("tests/fuzz/seeds/plan/*", exercise_plan);
}

static void test_name_maps(void **state)
{
	(void)state;
	try_seeds("tests/fuzz/seeds/name_map/*", exercise_name_map);
}

static void test_cells_lose_their_quotes_and_blanks(void **state)
{
	char line[] = " a ;\"b;\"\"c\"\"\" ;\"say \"x\" now\";;";
	struct csv_row row = { 0 };

	(void)state;
	assert_int_equal(csv_separator(line), ';');
	assert_false(csv_continues(line, ';'));
	assert_true(csv_continues("a;\"b;c", ';'));
	csv_split(line, ';', &row);
	assert_int_equal(csv_filled(&row), 3);
	assert_string_equal(csv_cell(&row, 0), "a");
	assert_string_equal(csv_cell(&row, 1), "b;\"c\"");
	assert_string_equal(csv_cell(&row, 2), "say \"x\" now");
	assert_string_equal(csv_cell(&row, 9), "");
	free((void *)row.items);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_fabric_files),
		cmocka_unit_test(test_plans),
		cmocka_unit_test(test_name_maps),
		cmocka_unit_test(test_cells_lose_their_quotes_and_blanks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
