/* The cabling check and the changes, on fabrics that are edited as a live one is. */
#include <stdlib.h>

#include "../../src/analysis/compare/cabling.h"
#include "../../src/analysis/compare/changes.h"
#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/marks.h"
#include "fabscope/base/random.h"

struct site {
	struct dataset dataset;
	struct fabric *fabric;
	struct plan *plan;
	const struct view *before;
};

static struct plan_port planned(const struct fabric *fabric, port_id port)
{
	return (struct plan_port){ .node_guid = fabric_node_of(fabric, port)->guid,
				   .has_number = true,
				   .number = fabric_port(fabric, port)->number };
}

static void open_site(struct site *site)
{
	dataset_init(&site->dataset, DIALECT_IB);
	site->fabric = site->dataset.fabric;
	build_tree(site->fabric, 3, 4, 3);
	site->before = view_of(&site->dataset);
	site->plan = plan_new("plan");
	FOR_EACH_PORT(site->fabric, port)
		if (fabric_leads_link(site->fabric, port))
			LIST_ADD(&site->plan->links,
				 (struct plan_link){
					 .ends = { planned(site->fabric, port),
						   planned(site->fabric,
							   fabric_port(site->fabric, port)->peer) },
					 .end_count = 2 });
}

static void close_site(struct site *site)
{
	view_release(site->before);
	plan_free(site->plan);
	dataset_free(&site->dataset);
}

static port_id random_linked_port(const struct fabric *fabric, uint64_t *seed)
{
	for (;;) {
		port_id port = random_below(seed, fabric->port_count);

		if (fabric_port(fabric, port)->peer != NO_PORT)
			return port;
	}
}

static void shuffle(struct fabric *fabric, uint64_t seed)
{
	for (uint64_t left = 1 + seed % 6; left; left--) {
		port_id a = random_linked_port(fabric, &seed),
			b = random_linked_port(fabric, &seed);
		port_id far_a = fabric_port(fabric, a)->peer, far_b = fabric_port(fabric, b)->peer;

		if (a == b || far_a == b) {
			fabric_disconnect(fabric, a);
			continue;
		}
		fabric_connect(fabric, a, far_b);
		if (random_below(&seed, 4))
			fabric_connect(fabric, b, far_a);
	}
	fabric_reindex(fabric);
}

/* Planned cables and real ones are each right, or in exactly one finding. */
static void test_every_cable_is_accounted_for_once(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < 300; seed++) {
		size_t counts[CABLING_KIND_COUNT] = { 0 }, changed[CHANGE_KIND_COUNT] = { 0 },
		       moved;
		struct cabling *cabling;
		struct changes *changes;
		struct site site;

		open_site(&site);
		shuffle(site.fabric, seed);
		cabling = cabling_check(site.plan, site.fabric);
		for (size_t i = 0; i < cabling->findings.count; i++)
			counts[cabling->findings.items[i].kind]++;
		moved = 2 * counts[CABLING_SWAPPED] + counts[CABLING_WRONG_PORT];
		assert_int_equal(cabling->right + moved + counts[CABLING_MISSING],
				 site.plan->links.count);
		assert_int_equal(cabling->right + moved + counts[CABLING_UNEXPECTED],
				 site.fabric->totals.links);

		changes = changes_find(site.before, site.fabric, NULL);
		for (size_t i = 0; i < changes->all.count; i++)
			changed[changes->all.items[i].kind]++;
		assert_int_equal(changed[CHANGE_MOVED] + changed[CHANGE_CABLE_GONE],
				 site.plan->links.count - cabling->right);
		assert_int_equal(changed[CHANGE_MOVED] + changed[CHANGE_CABLE_NEW],
				 site.fabric->totals.links - cabling->right);
		changes_free(changes);
		cabling_free(cabling);
		close_site(&site);
	}
}

static void assert_marked(const struct site *site, port_id port, const char *word)
{
	struct fabric *published;

	fabric_reindex(site->fabric);
	published = fabric_copy(site->fabric);
	cabling_mark(site->plan, published);
	assert_string_equal(port_mark(published, port, PORT_PLAN_MARK)->word, word);
	fabric_free(published);
}

static void test_marks_follow_the_work_on_a_cable(void **state)
{
	struct site site;
	port_id first, second, host;

	(void)state;
	open_site(&site);
	first = built_port(site.fabric, "leaf1", 1);
	second = built_port(site.fabric, "leaf1", 2);
	host = fabric_port(site.fabric, first)->peer;
	assert_marked(&site, first, "right");
	fabric_disconnect(site.fabric, first);
	assert_marked(&site, first, "missing");
	fabric_connect(site.fabric, second, host);
	assert_marked(&site, second, "wrong port");
	fabric_connect(site.fabric, first, host);
	assert_marked(&site, first, "right");
	close_site(&site);
}

static void test_a_mute_host_is_neither_missing_nor_gone(void **state)
{
	struct changes *changes;
	struct site site;
	port_id port;
	node_id host;

	(void)state;
	open_site(&site);
	port = built_port(site.fabric, "leaf1", 1);
	host = fabric_port(site.fabric, fabric_port(site.fabric, port)->peer)->node;
	fabric_disconnect(site.fabric, port);
	fabric_edit_node(site.fabric, host)->gone = true;
	fabric_edit_port(site.fabric, port)->mute_peer = true;
	assert_marked(&site, port, "unknown");
	changes = changes_find(site.before, site.fabric, NULL);
	assert_int_equal(changes->all.count, 1);
	assert_int_equal(changes->all.items[0].kind, CHANGE_UNANSWERED);
	changes_free(changes);
	close_site(&site);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_cable_is_accounted_for_once),
		cmocka_unit_test(test_marks_follow_the_work_on_a_cable),
		cmocka_unit_test(test_a_mute_host_is_neither_missing_nor_gone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
