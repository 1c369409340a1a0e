/* Omni-Path's attributes and the cables' modules, from bytes placed by their plain offsets. */
#include "../support/build_fabric.h"
#include "../support/unit.h"
#include "fabscope/base/random.h"
#include "fabscope/mad/opa_wire.h"
#include "fabscope/model/cable.h"

static struct port decoded(unsigned speed_bits, unsigned sending_bits)
{
	uint8_t info[OPA_PORT_INFO_SIZE] = {
		[1] = 0x01, [3] = 0x02, [19] = 0x54, [59] = 8, [67] = 8
	};
	struct port port = { 0 };

	info[53] = speed_bits;
	info[65] = sending_bits;
	opa_port_decode(&port, info, false);
	return port;
}

static void speeds_are_named_up_to_cn5000(void **state)
{
	struct port unknown = decoded(0x10, 8);

	(void)state;
	assert_int_equal(decoded(2, 8).lid, 0x10002);
	assert_int_equal(decoded(1, 8).rate.speed, SPEED_OPA_12G);
	assert_int_equal(decoded(2, 8).rate.speed, SPEED_OPA_25G);
	assert_int_equal(decoded(4, 8).rate.speed, SPEED_OPA_50G);
	assert_int_equal(decoded(8, 8).rate.speed, SPEED_OPA_100G);
	assert_string_equal(rate_speed_text(unknown.rate).text, "0x10");
}

static void a_lost_lane_lowers_the_true_rate(void **state)
{
	struct port port = decoded(2, 4);

	(void)state;
	assert_int_equal(port.rate.width, 4);
	assert_int_equal(port_true_rate(&port).width, 3);
}

static void the_down_log_is_read_newest_first(void **state)
{
	uint8_t log[OPA_DOWN_LOG_SIZE] = { [7] = 35, [15] = 10, [38] = 39, [47] = 20 };
	struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES];
	char text[80];

	(void)state;
	assert_int_equal(opa_down_log_read((struct bytes){ log, sizeof(log) }, downs), 2);
	assert_int_equal(downs[0].at_ms, 20000);
	assert_string_equal(
		opa_down_describe(downs[0].reason, downs[0].neighbor_reason, text, sizeof(text)),
		"neighbour: bounced by the fabric manager");
	assert_string_equal(opa_down_describe(downs[1].reason, 200, text, sizeof(text)),
			    "reboot; neighbour: reason 200");
}

static void port_groups_have_no_bit_for_port_0(void **state)
{
	uint64_t random = 1;

	(void)state;
	assert_int_equal(opa_group_bits(&(struct port_mask){ { 1 << 5, 1 } }, 0),
			 UINT64_C(1) << 63 | 1 << 4);
	for (int round = 0; round < 100; round++) {
		struct port_mask mask, again = { 0 };

		for (unsigned word = 0; word < 4; word++)
			mask.words[word] =
				random_next(&random) & (word ? UINT64_MAX : ~UINT64_C(1));
		for (unsigned position = 0; position < 4; position++)
			opa_group_add_bits(&again, position, opa_group_bits(&mask, position));
		assert_memory_equal(&mask, &again, sizeof(mask));
	}
}

static void clear_masks_have_the_drivers_bits(void **state)
{
	uint64_t counters = COUNTER_BIT(COUNTER_XMIT_DATA) | COUNTER_BIT(COUNTER_LINK_DOWNS) |
			    COUNTER_BIT(COUNTER_LOCAL_INTEGRITY);

	(void)state;
	assert_int_equal(opa_clear_mask(counters | COUNTER_BIT(COUNTER_SYMBOL_ERRORS)), 0x80000840);
	assert_int_equal(opa_cleared_counters(0x80000840), counters);
}

static void put(uint8_t *memory, unsigned address, const char *text)
{
	while (*text)
		memory[address++] = (uint8_t)*text++;
}

static void read_module(const uint8_t *memory, struct cable *cable, struct cable_monitors *monitors)
{
	struct fabric *fabric = fabric_new(DIALECT_OPA);

	build_host(fabric, "n1");
	fabric_set_port_record(fabric, 0, PORT_CABLE_MONITORS, memory, CABLE_PAGE_SIZE);
	fabric_set_port_record(fabric, 0, PORT_CABLE_IDENTITY, memory + CABLE_PAGE_SIZE,
			       CABLE_PAGE_SIZE);
	assert_true(cable_of_port(fabric, 0, cable));
	assert_true(cable_monitors_of_port(fabric, 0, monitors));
	fabric_free(fabric);
}

static void qsfp_modules_are_read(void **state)
{
	uint8_t memory[2 * CABLE_PAGE_SIZE] = {
		0x11,	     [22] = 0xfd,  [23] = 0x80,	 [36] = 0x03,
		[37] = 0xe8, [128] = 0x11, [130] = 0x0c, [146] = 50
	};
	struct cable_monitors monitors;
	struct cable cable;
	unsigned address, size;

	(void)state;
	put(memory, 148, "Larch Photonics ");
	put(memory, 196, "0123456789ABCDEF240229");
	read_module(memory, &cable, &monitors);
	assert_string_equal(cable.vendor, "Larch Photonics");
	assert_string_equal(cable.serial, "0123456789ABCDEF");
	assert_string_equal(cable.date, "2024-02-29");
	assert_int_equal(cable.kind, CABLE_TRANSCEIVER);
	assert_float_equal(cable.meters, 100, 0);
	assert_float_equal(monitors.celsius, -2.5, 0);
	assert_float_equal(cable_dbm(monitors.rx_milliwatts[1]), -10, 0.001);
	assert_false(monitors.has_tx_power);

	/* Addresses 3 to 21 are flags that a read would clear. */
	assert_true(cable_monitor_range(memory + CABLE_PAGE_SIZE, &address, &size));
	assert_int_equal(address, 22);
	memory[147] = 0xa0;
	assert_false(cable_monitor_range(memory + CABLE_PAGE_SIZE, &address, &size));
}

static void qsfp_dd_modules_are_read(void **state)
{
	uint8_t memory[2 * CABLE_PAGE_SIZE] = {
		0x18, [14] = 41, [128] = 0x18, [202] = 0x19, [203] = 0x23, [212] = 0x0c
	};
	struct cable_monitors monitors;
	struct cable cable;

	(void)state;
	put(memory, 129, "Rowan Wire      ");
	put(memory, 148, "RW-DD           ");
	read_module(memory, &cable, &monitors);
	assert_string_equal(cable.vendor, "Rowan Wire");
	assert_string_equal(cable.part, "RW-DD");
	assert_int_equal(cable.kind, CABLE_ACTIVE_COPPER);
	assert_float_equal(cable.meters, 2.5, 0.001);
	assert_float_equal(monitors.celsius, 41, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(speeds_are_named_up_to_cn5000),
		cmocka_unit_test(a_lost_lane_lowers_the_true_rate),
		cmocka_unit_test(the_down_log_is_read_newest_first),
		cmocka_unit_test(port_groups_have_no_bit_for_port_0),
		cmocka_unit_test(clear_masks_have_the_drivers_bits),
		cmocka_unit_test(qsfp_modules_are_read),
		cmocka_unit_test(qsfp_dd_modules_are_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
