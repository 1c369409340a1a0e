/* Points: what each form picks, where mistakes are found, and what is suggested. */
#include <stdio.h>
#include <stdlib.h>

#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/base/random.h"
#include "fabscope/focus/focus.h"

static struct dataset dataset;

static node_id named(const char *name)
{
	return fabric_port(dataset.fabric, built_port(dataset.fabric, name, 1))->node;
}

/* Two spines, and three leaves of four hosts; then a switch with odder neighbours. */
static int set_up(void **state)
{
	static const char *const hosts[] = { "gpu007.example.org mlx5_0",
					     "gpu007.example.org mlx5_1", "gpu010 mlx5_0",
					     "host:1 hfi1_0", "a,b [7]" };
	struct fabric *fabric;
	node_id edge;

	(void)state;
	dataset_init(&dataset, DIALECT_IB);
	fabric = dataset.fabric;
	build_tree(fabric, 2, 3, 4);
	edge = build_switch(fabric, "MF0;edge1:MQM8700/U1", 8);
	for (unsigned i = 0; i < COUNT_OF(hosts); i++)
		build_cable(fabric, edge, i + 1, build_host(fabric, hosts[i]), 1);
	fabric_set_port_text(fabric, node_port(fabric_node(fabric, edge), 3), PORT_CAGE_LABEL,
			     "1/2/1");
	fabric_set_node_record(fabric, named("spine2"), NODE_ALIAS, "roof", 4);
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	dataset_free(&dataset);
	return 0;
}

/* "leaf1/2 n1 mlx5_0": the picks with | between, or the complaint. Valid until the next call. */
static const char *picks_wanting(const char *text, struct interest *wants)
{
	static struct error result;
	const struct view *view = view_of(&dataset);
	struct point *point = point_parse(text, NULL, &result);
	struct selection *selection = point ? point_match(point, view, wants, &result) : NULL;
	size_t used = 0;

	if (selection && !selection->picks.count)
		point_explain_no_match(point, view, &result);
	for (size_t i = 0; selection && i < selection->picks.count; i++) {
		struct pick pick = selection->picks.items[i];

		used += snprintf(result.message + used, sizeof(result.message) - used, "%s%s",
				 i ? "|" : "", fabric_node_name(view->fabric, pick.node));
		if (pick.port != NO_PORT)
			used += snprintf(result.message + used, sizeof(result.message) - used,
					 "/%u", fabric_port(view->fabric, pick.port)->number);
	}
	selection_free(selection);
	point_free(point);
	view_release(view);
	return result.message;
}

static const char *picks(const char *text)
{
	return picks_wanting(text, NULL);
}

static void names_are_taken_as_people_type_them(void **state)
{
	static const char *const cases[][2] = {
		{ "leaf1", "leaf1" },
		{ " LEAF1 ", "leaf1" },
		{ "n1", "n1 mlx5_0" },
		{ "gpu007", "gpu007.example.org mlx5_0|gpu007.example.org mlx5_1" },
		{ "gpu007.example.org mlx5_1", "gpu007.example.org mlx5_1" },
		{ "edge1", "MF0;edge1:MQM8700/U1" },
		{ "MF0;edge1:MQM8700/U1", "MF0;edge1:MQM8700/U1" },
		{ "host:1 hfi1_0", "host:1 hfi1_0" },
		{ "node:host:1 hfi1_0", "host:1 hfi1_0" },
		{ "a,b [7]", "a,b [7]" },
		{ "roof", "roof" },
		{ "spine2", "roof" },
		{ "node:roof", "roof" },
		{ "le*[!12]", "leaf3" },
		{ "n1?", "n10 mlx5_0|n11 mlx5_0|n12 mlx5_0" },
		{ "n[10-11]", "n10 mlx5_0|n11 mlx5_0" },
		{ "n[9-10,2]", "n2 mlx5_0|n9 mlx5_0|n10 mlx5_0" },
		{ "n[12]", "n12 mlx5_0" },
		{ "leaf[13]", "leaf1|leaf3" },
		{ "gpu[008-010], spine1", "spine1|gpu010 mlx5_0" },
		{ "gpu[007-009]*_1", "gpu007.example.org mlx5_1" },
		{ "leaf2/6", "leaf2/6" },
		{ "leaf2:6", "leaf2/6" },
		{ "leaf2 port 6", "leaf2/6" },
		{ "leaf[1-2]:port:6", "leaf1/6|leaf2/6" },
		{ "edge1/1/2/1", "MF0;edge1:MQM8700/U1/3" },
		{ "edge1:port:2/1", "MF0;edge1:MQM8700/U1/3" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(picks(cases[i][0]), cases[i][1]);
}

static void addresses_are_taken_as_tools_print_them(void **state)
{
	const struct port *port =
		fabric_port(dataset.fabric, built_port(dataset.fabric, "n5 mlx5_0", 1));
	unsigned long long guid = port->guid;
	unsigned parts[] = { guid >> 48, guid >> 32 & 0xffff, guid >> 16 & 0xffff, guid & 0xffff };
	char *texts[] = {
		xasprintf("%u", port->lid),
		xasprintf("0x%04x", port->lid),
		xasprintf("0x%016llx", guid),
		xasprintf("%016llX", guid),
		xasprintf("%04x:%04x:%04x:%04x", parts[0], parts[1], parts[2], parts[3]),
		xasprintf("fe80::%x:%x:%x:%x", parts[0], parts[1], parts[2], parts[3]),
		xasprintf("lid:%u:node", port->lid),
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		assert_string_equal(picks(texts[i]), "n5 mlx5_0");
		free(texts[i]);
	}
}

static void a_mistake_is_pointed_at(void **state)
{
	static const struct {
		const char *text;
		size_t at;
		const char *message;
	} cases[] = {
		{ "", 0, "belongs here" },
		{ "nodpat:x", 0, "did you mean nodepat:" },
		{ "node:leaf1:port:x", 16, "port's number" },
		{ "lid:x", 4, "takes a number" },
		{ "lid:", 4, "lid:LID picks" },
		{ "lid:1:nod", 5, ":port:N or :node" },
		{ "sm:port:1", 2, "nothing may follow" },
		{ "portstate:up", 10, "down, init, armed" },
		{ "rate:EDR", 5, "try speed:" },
		{ "n[1-4", 1, "has no ]" },
		{ "n[1,9-4]", 4, "backwards" },
		{ "n[1-]", 4, "a number belongs here" },
		{ "route:n1", 8, "two ends" },
		{ "route:n1:route:n2:n3", 9, "end of a route" },
		{ "route:n1:lid:0", 13, "takes a number" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct error err;
		size_t at = SIZE_MAX;

		assert_null(point_parse(cases[i].text, &at, &err));
		assert_contains(err.message, cases[i].message);
		assert_int_equal(at, cases[i].at);
		assert_int_equal(err.kind, ERROR_USAGE);
	}
}

static void no_match_is_explained(void **state)
{
	(void)state;
	assert_contains(picks("laef2"), "nearest names are 'leaf2'");
	assert_contains(picks("spn"), "'spine1'");
	assert_contains(picks("node:n12"), "nearest names are 'n12 mlx5_0'");
	assert_contains(picks("gpu[1-9]"), "'gpu007', 'gpu010'");
	assert_contains(picks("n[13-20]"), "nothing matches");
	assert_contains(picks("leaf1:port:99"), "no such port is known on leaf1");
	assert_contains(picks("labelpat:C1"), "see -T");
	assert_string_equal(picks("zzzzzzzzzz"), "nothing matches 'zzzzzzzzzz'");
}

static void a_name_still_finds_a_node_that_is_gone(void **state)
{
	(void)state;
	fabric_edit_node(dataset.fabric, named("n3 mlx5_0"))->gone = true;
	assert_string_equal(picks("n[3-4]"), "n4 mlx5_0|n3 mlx5_0");
	assert_null(strstr(picks("nodetype:CA"), "n3 "));
}

static void a_route_asks_for_the_tables_that_it_lacks(void **state)
{
	struct interest wants = { 0 };
	uint32_t lid = fabric_port_lid(dataset.fabric, built_port(dataset.fabric, "n5 mlx5_0", 1));

	(void)state;
	assert_contains(picks("route:n1:n5"), "needs forwarding tables");
	dataset.status.live = true;
	assert_string_equal(picks_wanting("route:n1:node:n5 mlx5_0", &wants),
			    "n1 mlx5_0/1|leaf1/1");
	assert_int_equal(wants.paths.count, 1);
	assert_non_null(wants.paths.items);
	assert_int_equal(wants.paths.items[0].dlid, lid);
	assert_contains(picks("route:n1:n55"), "nearest names");
	interest_free(&wants);
}

static void assert_completes(const char *text, const char *expected)
{
	struct names lines = { 0 };
	struct out joined = { 0 };

	fabric_reindex(dataset.fabric);
	point_complete(text, dataset.fabric, &lines);
	for (size_t i = 0; i < lines.count; i++)
		out_printf(&joined, "%s%s", i ? "|" : "", lines.texts[i]);

	char *all = out_take(&joined);

	assert_string_equal(all, expected);
	free(all);
	names_free(&lines);
}

static void kinds_values_and_names_are_completed(void **state)
{
	(void)state;
	assert_completes("le", "led:|lengthpat:|leaf1|leaf2|leaf3");
	assert_completes("GP", "gpu007|gpu010");
	assert_completes("n1,sp", "n1,spine1");
	assert_completes("portstate:a", "portstate:armed|portstate:active");
	assert_completes("speed:F", "speed:FDR10|speed:FDR");
	assert_completes("node:n12", "node:n12 mlx5_0");
	assert_completes("leaf1:", "leaf1:port:");
	assert_completes("route:n1:ed", "route:n1:edge1");
	assert_completes("lid:", "");
}

static void of_thousands_of_names_the_odd_one_is_still_offered(void **state)
{
	struct names lines = { 0 };
	char name[32];

	(void)state;
	for (unsigned i = 0; i < 2000; i++) {
		snprintf(name, sizeof(name), i < 1999 ? "work%04u" : "wolf", i);
		build_host(dataset.fabric, name);
	}
	fabric_reindex(dataset.fabric);
	point_complete("wo", dataset.fabric, &lines);
	assert_in_range(lines.count, 100, 400);
	assert_int_not_equal(names_find(&lines, "wolf", 4), INDEX_NONE);
	names_free(&lines);
}

enum { NUMBERS = 130, WIDTHS = 3 };

/* Writes a random host list, and marks the names that Slurm would expand it to. */
static char *random_host_list(uint64_t *seed, bool listed[WIDTHS][NUMBERS])
{
	struct out text = { 0 };

	for (unsigned ranges = 1 + random_next(seed) % 4, i = 0; i < ranges; i++) {
		unsigned low = random_next(seed) % NUMBERS, width = 1 + random_next(seed) % WIDTHS;
		unsigned high = low + random_next(seed) % (NUMBERS - low);

		out_printf(&text, "%s%0*u-%u", i ? "," : "c[", (int)width, low, high);
		for (unsigned number = low; number <= high; number++)
			listed[MAX(width, 1U + (number > 9) + (number > 99)) - 1][number] = true;
	}
	out_char(&text, ']');
	return out_take(&text);
}

static void a_host_list_picks_what_it_expands_to(void **state)
{
	node_id hosts[WIDTHS][NUMBERS];
	uint64_t seed = 7;
	struct error err;

	(void)state;
	for (int width = 0; width < WIDTHS; width++)
		for (unsigned number = 0; number < NUMBERS; number++) {
			char name[32];
			bool fits = snprintf(name, sizeof(name), "c%0*u", width + 1, number) ==
				    width + 2;

			hosts[width][number] = fits ? build_host(dataset.fabric, name) : NO_NODE;
		}

	const struct view *view = view_of(&dataset);

	for (int round = 0; round < 200; round++) {
		bool listed[WIDTHS][NUMBERS] = { 0 };
		char *text = random_host_list(&seed, listed);
		struct point *point = point_parse(text, NULL, &err);
		struct selection *selection = point_match(point, view, NULL, &err);

		for (int width = 0; width < WIDTHS; width++)
			for (unsigned number = 0; number < NUMBERS; number++)
				if (selection_has_node(selection, hosts[width][number]) !=
				    listed[width][number])
					fail_msg("%s is wrong about %0*u", text, width + 1, number);
		selection_free(selection);
		point_free(point);
		free(text);
	}
	view_release(view);
}

static void many_wildcards_do_not_backtrack(void **state)
{
	char name[DESCRIPTION_SIZE + 1] = "";

	(void)state;
	memset(name, '1', DESCRIPTION_SIZE);
	build_host(dataset.fabric, name);
	assert_contains(
		picks("*1*[1-111]*1*[1-111]*1*[1-111]*1*[1-111]*1*[1-111]*1*[1-111]*1*1*1*1*1*1*x"),
		"nothing matches");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		TEST(names_are_taken_as_people_type_them),
		TEST(addresses_are_taken_as_tools_print_them),
		TEST(a_mistake_is_pointed_at),
		TEST(no_match_is_explained),
		TEST(a_name_still_finds_a_node_that_is_gone),
		TEST(a_route_asks_for_the_tables_that_it_lacks),
		TEST(kinds_values_and_names_are_completed),
		TEST(of_thousands_of_names_the_odd_one_is_still_offered),
		TEST(a_host_list_picks_what_it_expands_to),
		TEST(many_wildcards_do_not_backtrack),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
