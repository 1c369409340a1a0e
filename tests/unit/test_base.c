/* The containers and text helpers, against plain models of them. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../support/unit.h"
#include "fabscope/base/alloc.h"
#include "fabscope/base/index.h"
#include "fabscope/base/input.h"
#include "fabscope/base/out.h"
#include "fabscope/base/paged.h"
#include "fabscope/base/random.h"
#include "fabscope/base/sort.h"
#include "fabscope/base/text.h"
#include "fabscope/base/verbose.h"

enum { SLOTS = 700, COPIES = 6 };

static void copies_of_an_array_and_an_index_never_change(void **state)
{
	static uint32_t model[COPIES][SLOTS];
	struct paged arrays[COPIES] = { 0 };
	struct index indexes[COPIES] = { 0 };
	uint64_t seed = 1;

	(void)state;
	for (uint32_t step = 1; step < 20000; step++) {
		size_t slot = random_next(&seed) % SLOTS,
		       copy = 1 + random_next(&seed) % (COPIES - 1);

		model[0][slot] = *(uint32_t *)paged_edit(&arrays[0], slot, sizeof(uint32_t)) = step;
		index_put(&indexes[0], slot << 40, step);
		if (step % 97)
			continue;
		paged_free(&arrays[copy]);
		index_free(&indexes[copy]);
		arrays[copy] = paged_copy(&arrays[0]);
		indexes[copy] = index_copy(&indexes[0]);
		memcpy(model[copy], model[0], sizeof(model[0]));
	}
	for (size_t copy = 0; copy < COPIES; copy++) {
		for (size_t slot = 0; slot < SLOTS; slot++) {
			const uint32_t *item = paged_get(&arrays[copy], slot, sizeof(*item));
			uint32_t expected = model[copy][slot];

			assert_int_equal(item ? *item : 0, expected);
			assert_int_equal(index_get(&indexes[copy], slot << 40),
					 expected ? expected : INDEX_NONE);
		}
		paged_free(&arrays[copy]);
		index_free(&indexes[copy]);
	}
}

static void sorting_by_key_is_ascending_and_stable(void **state)
{
	static struct keyed_id items[3000];
	uint64_t seed = 2;

	(void)state;
	for (size_t count = 0; count <= COUNT_OF(items); count = count * 3 + 1) {
		for (uint32_t i = 0; i < count; i++)
			items[i] = (struct keyed_id){ random_next(&seed) % 50
							      << random_next(&seed) % 8 * 8,
						      i };
		sort_by_key(items, count);
		for (size_t i = 1; i < count; i++)
			assert_true(items[i - 1].key < items[i].key ||
				    (items[i - 1].key == items[i].key &&
				     items[i - 1].id < items[i].id));
	}
}

static void names_sort_as_people_count(void **state)
{
	static const char *const ordered[] = {
		"", "leaf2", "leaf10", "n9 mlx5_1", "n10 mlx5_0", "n99999999999999999999999"
	};

	(void)state;
	for (size_t a = 0; a < COUNT_OF(ordered); a++)
		for (size_t b = 0; b < COUNT_OF(ordered); b++)
			assert_int_equal(COMPARE(text_compare_natural(ordered[a], ordered[b]), 0),
					 COMPARE(a, b));
}

static void escaped_text_is_all_safe_whatever_the_bytes_and_the_room(void **state)
{
	static const char alphabet[] =
		"a\x1b\x07\x7f\xc2\x9b\xc3\xa9\xe2\x80\xae\xf0\x9f\x99\x82\xff\n";
	char text[24], escaped[64];
	uint64_t seed = 3;

	(void)state;
	for (int round = 0; round < 5000; round++) {
		size_t room = 1 + random_next(&seed) % sizeof(escaped);

		for (size_t i = 0; i < sizeof(text); i++)
			text[i] = alphabet[random_next(&seed) % sizeof(alphabet)];
		text[sizeof(text) - 1] = '\0';
		text_escape(escaped, room, text);
		assert_true(strlen(escaped) < room);
		for (const char *at = escaped; *at; at += text_safe_character(at, NULL))
			assert_int_not_equal(text_safe_character(at, NULL), 0);
	}
}

static void assert_written(void (*write)(struct out *, const char *), const char *text,
			   const char *expected)
{
	struct out out = { 0 };

	write(&out, text);

	char *written = out_take(&out);

	assert_string_equal(written, expected);
	free(written);
}

static void text_stays_text_in_each_form(void **state)
{
	(void)state;
	assert_written(out_text, "caf\xc3\xa9\x1b[2J\xff", "caf\xc3\xa9\\x1b[2J\\xff");
	assert_written(out_xml_text, "<a&b>", "&lt;a&amp;b&gt;");
	assert_written(out_json_string, "\"\\\x01", "\"\\\"\\\\\\u0001\"");
	assert_written(out_csv_text, "plain name", "plain name");
	assert_written(out_csv_text, "a,\"b\"", "\"a,\"\"b\"\"\"");
	assert_written(out_csv_text, "=1+1", "\"'=1+1\"");
}

static void numbers_are_written_as_printf_writes_them(void **state)
{
	char expected[64];
	uint64_t seed = 4;

	(void)state;
	for (unsigned round = 0; round < 3000; round++) {
		uint64_t value = random_next(&seed) >> round % 64;
		struct out out = { 0 };

		out_uint(&out, value, round % 23);
		out_hex(&out, value, round % 17);
		snprintf(expected, sizeof(expected), "%*llu0x%0*llx", round % 23,
			 (unsigned long long)value, round % 17, (unsigned long long)value);

		char *written = out_take(&out);

		assert_string_equal(written, expected);
		free(written);
	}
}

static void a_number_is_the_whole_text_and_within_its_limit(void **state)
{
	static const char *const bad[] = { "",	  "-1", "+1",  "1 ",
					   "1.5", "0x", "256", "99999999999999999999" };
	uint64_t value;

	(void)state;
	assert_true(text_to_uint("010", 255, &value) && value == 10);
	assert_true(text_to_uint("0xfF", 255, &value) && value == 255);
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		assert_false(text_to_uint(bad[i], 255, &value));
}

static void lines_end_in_any_of_three_ways(void **state)
{
	static const char text[] = "\xef\xbb\xbf"
				   "one\r\ntwo\rthree\n\nlast";
	static const char *const expected[] = { "one", "two", "three", "", "last" };
	struct input *input = input_from_memory("text", text, strlen(text));
	struct error err;
	char *line;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(expected); i++) {
		assert_int_equal(input_line(input, &line, &err), 1);
		assert_string_equal(line, expected[i]);
	}
	assert_int_equal(input_line(input, &line, &err), 0);
	input_close(input);
}

static void a_failed_write_is_reported(void **state)
{
	int full = open("/dev/full", O_WRONLY);
	struct out out = out_to_descriptor(full);
	struct error err;

	(void)state;
	out_str(&out, "anything");
	assert_int_equal(out_finish(&out, "the report", &err), -1);
	assert_contains(err.message, "No space left");
	close(full);
}

static void keep_line(void *context, const char *line)
{
	text_copy(context, 256, line);
}

static void verbosity_is_set_whole_or_not_at_all(void **state)
{
	char line[256] = "";
	struct error err;

	(void)state;
	verbose_set_sink(keep_line, line);
	assert_int_equal(verbose_configure("mad=debug,dicsover=20", &err), -1);
	assert_contains(err.message, "'dicsover'");
	VERBOSE(SUBSYSTEM_MAD, LEVEL_DEBUG, "unwanted");
	assert_string_equal(line, "");
	assert_int_equal(verbose_configure("mad=debug,discover=20", &err), 0);
	VERBOSE(SUBSYSTEM_MAD, LEVEL_DEBUG, "from %s", "\x1b");
	VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_INFO, "unwanted");
	assert_contains(line, "[mad=80] from \\x1b");
	verbose_set_sink(NULL, NULL);
}

static void appending_separates_and_stays_inside(void **state)
{
	char text[8] = "";

	(void)state;
	text_append(text, sizeof(text), ", ", "%d", 12);
	assert_string_equal(text, "12");
	text_append(text, sizeof(text), ", ", "%s", "abcdef");
	assert_string_equal(text, "12, abc");
	text_append(text, sizeof(text), ", ", "more");
	assert_string_equal(text, "12, abc");
}

static void guid_digits_are_counted(void **state)
{
	uint64_t value = 0;

	(void)state;
	assert_int_equal(text_to_guid_digits("0002:C903:0010:0010", &value), GUID_DIGITS);
	assert_int_equal(value, 0x0002c90300100010);
	assert_int_equal(text_to_guid_digits("0002c903001000100", &value), 0);
	assert_int_equal(text_to_guid_digits("leaf", &value), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(appending_separates_and_stays_inside),
		cmocka_unit_test(guid_digits_are_counted),
		cmocka_unit_test(copies_of_an_array_and_an_index_never_change),
		cmocka_unit_test(sorting_by_key_is_ascending_and_stable),
		cmocka_unit_test(names_sort_as_people_count),
		cmocka_unit_test(escaped_text_is_all_safe_whatever_the_bytes_and_the_room),
		cmocka_unit_test(text_stays_text_in_each_form),
		cmocka_unit_test(numbers_are_written_as_printf_writes_them),
		cmocka_unit_test(a_number_is_the_whole_text_and_within_its_limit),
		cmocka_unit_test(lines_end_in_any_of_three_ways),
		cmocka_unit_test(a_failed_write_is_reported),
		cmocka_unit_test(verbosity_is_set_whole_or_not_at_all),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
