/* The rules by which real Omni-Path agents refuse or drop a request, as the simulator keeps them.
 */
#include "../support/unit.h"
#include "fabscope/mad/opa_wire.h"
#include "fabscope/sim/control.h"

enum { DROPPED = -1, ONE = 1 << OPA_COUNT_SHIFT };

struct exchange {
	struct sim *sim;
	const char *to;
	unsigned class, method, attribute, pkey;
	uint32_t modifier;
	uint8_t payload[2 * OPA_BLOCK_SIZE];
	const uint8_t *reply;
	size_t reply_size;
};

static int start_demo(void **state)
{
	struct error err;

	*state = sim_builtin("opa", &err);
	return *state == NULL;
}

static int end_demo(void **state)
{
	sim_transport(*state).close(*state);
	return 0;
}

static uint32_t lid_of(struct sim *sim, const char *name)
{
	const struct view *truth = sim_truth(sim);
	uint32_t lid = fabric_port_lid(truth->fabric, sim_find_port(sim, name, 1));

	view_release(truth);
	return lid;
}

/* Sends it by LID: an SMP Get with the full key, unless it says otherwise. Returns the status. */
static int status_of(struct exchange *exchange)
{
	unsigned class = exchange->class ? exchange->class : MAD_CLASS_SMP;
	size_t start = class == MAD_CLASS_SMP  ? OPA_ROUTED_PAYLOAD
		       : class == MAD_CLASS_SA ? SA_DATA
					       : OPA_PMA_PAYLOAD;
	struct mad_address to = { .lid = lid_of(exchange->sim, exchange->to),
				  .pkey = exchange->pkey ? exchange->pkey : PKEY_FULL };
	struct transport wire = sim_transport(exchange->sim);
	uint8_t mad[MAD_SIZE_LIMIT] = { MAD_OPA_VERSION, class, MAD_OPA_VERSION };
	struct mad_reply reply;
	struct error err;

	bits_set(mad, MAD_METHOD, exchange->method ? exchange->method : MAD_GET);
	bits_set(mad, MAD_ATTRIBUTE, exchange->attribute);
	bits_set(mad, MAD_MODIFIER, exchange->modifier);
	memcpy(mad + start, exchange->payload, sizeof(exchange->payload));
	assert_int_equal(
		wire.send(wire.context, &to, mad, start + sizeof(exchange->payload), 1, &err), 0);
	assert_int_equal(wire.receive(wire.context, &reply, 1000000, &err), 1);
	if (reply.timed_out)
		return DROPPED;
	assert_int_equal(reply.size % 8, 0);
	exchange->reply = reply.mad + start;
	exchange->reply_size = reply.size - start;
	return (int)mad_status_of(reply.mad);
}

static void modifiers_are_checked(void **state)
{
	enum { BAD = MAD_STATUS_BAD_VALUE, FROM_120 = 120 << OPA_CABLE_ADDRESS_SHIFT };
	static const struct {
		const char *to;
		unsigned attribute;
		uint32_t modifier;
		int status;
	} cases[] = {
		{ "leaf01", OPA_ATTR_PORT_INFO, 3, BAD },
		{ "leaf01", OPA_ATTR_PORT_INFO, 8 * ONE | 3, 0 },
		{ "leaf01", OPA_ATTR_PORT_INFO, 9 * ONE | 3, BAD },
		{ "leaf01", OPA_ATTR_PORT_INFO, 2 * ONE | 48, BAD },
		{ "leaf01", OPA_ATTR_PORT_STATE, 49 * ONE, 0 },
		{ "leaf01", OPA_ATTR_LINEAR, 31 * ONE, 0 },
		{ "leaf01", OPA_ATTR_LINEAR, 32 * ONE, BAD },
		{ "leaf01", OPA_ATTR_CABLE_INFO, FROM_120 | 7 << OPA_CABLE_LENGTH_SHIFT | 1, 0 },
		{ "leaf01", OPA_ATTR_CABLE_INFO, FROM_120 | 8 << OPA_CABLE_LENGTH_SHIFT | 1, BAD },
		{ "leaf01", OPA_ATTR_CABLE_INFO, 48, BAD }, /* an empty cage */
		{ "n001", OPA_ATTR_PORT_INFO, ONE | 77, 0 },
		{ "n001", OPA_ATTR_PORT_INFO, 2 * ONE, BAD },
		{ "n001", OPA_ATTR_NODE_INFO, ONE, BAD },
		{ "n001", OPA_ATTR_SWITCH_INFO, 0, MAD_STATUS_BAD_ATTRIBUTE },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct exchange ask = { *state, cases[i].to, .attribute = cases[i].attribute,
					.modifier = cases[i].modifier };

		if (status_of(&ask) != cases[i].status)
			fail_msg("case %zu has status %#x", i, status_of(&ask));
	}
}

static void the_limited_key_works_only_at_home(void **state)
{
	struct exchange ask = { *state, "n001", .attribute = OPA_ATTR_NODE_INFO,
				.pkey = PKEY_LIMITED };

	assert_int_equal(status_of(&ask), DROPPED);
	assert_int_equal(
		sim_counter(*state, sim_find_port(*state, "n001", 1), COUNTER_RCV_CONSTRAINT), 1);
	ask.to = "admin01";
	assert_int_equal(status_of(&ask), 0);
	ask.pkey = 0x8001;
	assert_int_equal(status_of(&ask), DROPPED);
}

static void the_sa_hides_links_from_a_limited_member(void **state)
{
	struct exchange ask = { *state,	       "admin01",   MAD_CLASS_SA,
				MAD_GET_TABLE, OPA_SA_NODE, .pkey = PKEY_LIMITED };

	assert_int_equal(status_of(&ask), 0);
	assert_true(ask.reply_size > MAD_SIZE_LIMIT);
	ask.attribute = OPA_SA_LINK;
	assert_int_equal(status_of(&ask), DROPPED);
	ask.attribute = SA_PATH_RECORD;
	assert_int_equal(status_of(&ask), MAD_STATUS_BAD_VERSION);
	ask.to = "admin02"; /* the standby */
	assert_int_equal(status_of(&ask), DROPPED);
}

static void bit_9_of_a_get_changes_the_port(void **state)
{
	struct exchange ask = { *state, "leaf01", .attribute = OPA_ATTR_PORT_STATE,
				.modifier = ONE | OPA_START_CONFIGURATION | 1 };

	assert_int_equal(status_of(&ask), 0);
	assert_int_equal(sim_stats(*state).sets, 1);
}

static void a_segment_must_reserve_room_for_its_answer(void **state)
{
	struct exchange ask = { *state, "n001", .attribute = OPA_ATTR_AGGREGATE, .modifier = 1 };

	bits_set(ask.payload, OPA_SEGMENT_ATTRIBUTE, OPA_ATTR_NODE_DESCRIPTION);
	bits_set(ask.payload, OPA_SEGMENT_WORDS, DESCRIPTION_SIZE / 8);
	assert_int_equal(status_of(&ask), 0);
	assert_string_equal(ask.reply + OPA_SEGMENT_PAYLOAD, "n001 hfi1_0");
	bits_set(ask.payload, OPA_SEGMENT_WORDS, DESCRIPTION_SIZE / 8 - 1);
	assert_int_equal(status_of(&ask), MAD_STATUS_BAD_VALUE);
}

static void counter_masks_are_checked(void **state)
{
	static const struct {
		const char *to;
		uint32_t count, ports, vls;
		int status;
	} cases[] = {
		{ "n001", 1, 0x2, 0x80ff, 0 },
		{ "n001", 1, 0x2, 0x100, MAD_STATUS_BAD_VALUE },
		{ "n001", 1, 0x4, 0, MAD_STATUS_BAD_VALUE },
		{ "leaf01", 14, 0x7ffe, 0, 0 },
		{ "leaf01", 13, 0x7ffe, 0, OPA_PMA_WRONG_COUNT },
		{ "leaf01", 15, 0xfffe, 0, OPA_PMA_REPLY_TOO_LARGE },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct exchange ask = { *state, cases[i].to, MAD_CLASS_PERFORMANCE,
					.attribute = OPA_PMA_DATA_COUNTERS,
					.modifier = cases[i].count * ONE };

		opa_port_mask_set(ask.payload, &(struct port_mask){ { cases[i].ports } });
		bits_set(ask.payload, OPA_COUNTERS_VL_MASK, cases[i].vls);
		if (status_of(&ask) != cases[i].status)
			fail_msg("case %zu has status %#x", i, status_of(&ask));
	}
}

static void a_protected_agent_ignores_other_m_keys(void **state)
{
	sim_set_m_key(*state, sim_find_node(*state, "n001"), 0x1234);
	assert_int_equal(
		status_of(&(struct exchange){ *state, "n001", .attribute = OPA_ATTR_NODE_INFO }),
		DROPPED);
}

#define ON_THE_DEMO(test) cmocka_unit_test_setup_teardown(test, start_demo, end_demo)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_THE_DEMO(modifiers_are_checked),
		ON_THE_DEMO(the_limited_key_works_only_at_home),
		ON_THE_DEMO(the_sa_hides_links_from_a_limited_member),
		ON_THE_DEMO(bit_9_of_a_get_changes_the_port),
		ON_THE_DEMO(a_segment_must_reserve_room_for_its_answer),
		ON_THE_DEMO(counter_masks_are_checked),
		ON_THE_DEMO(a_protected_agent_ignores_other_m_keys),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
