/* Faults that users of similar tools have met, from the wire to the printed report. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../support/rig.h"
#include "../support/unit.h"
#include "fabscope/analysis/cable_counters.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/ib.h"

#define M_KEY UINT64_C(0x5ec2e7c0ffee1234)

static void assert_reported(const struct rig *rig, const char *name, const char *part)
{
	struct error err;
	char *text = rig_report(rig, report_find(name, &err), FORM_CSV);

	assert_non_null(text);
	assert_contains(text, part);
	free(text);
}

/* Calls `check` on every report that the view can give, in every form. */
static void check_every_output(const struct rig *rig, void (*check)(const char *text))
{
	size_t printed = 0;

	for (size_t i = 0; report_at(i); i++) {
		for (enum report_form form = FORM_TEXT; form <= FORM_CSV; form++) {
			char *text = rig_report(rig, report_at(i), form);

			if (text)
				check(text);
			printed += text != NULL;
			free(text);
		}
	}
	assert_true(printed > 40);
}

static void read_counters_again(struct rig *rig)
{
	clock_sleep_us(2000); /* a rate needs two different times */
	rig_fetch(rig, DATA_COUNTERS);
}

static void a_full_32_bit_counter_gives_way_or_reads_saturated(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_set_quirks(rig->sim, NODE("leaf03"), QUIRK_NO_EXTENDED_COUNTERS);
	sim_set_quirks(rig->sim, NODE("spine02"), QUIRK_NO_EXTENDED_COUNTERS);
	rig_fetch(rig, DATA_COUNTERS);
	read_counters_again(rig);

	const struct counters *counters = rig->view->counters;
	port_id modern = rig_port_id(rig, "leaf02", 3), old = rig_port_id(rig, "leaf03", 4);

	assert_int_equal(counters_total(counters, modern, COUNTER_XMIT_DATA).status, COUNTER_KNOWN);
	assert_true(counters_total(counters, modern, COUNTER_XMIT_DATA).amount > UINT32_MAX);
	assert_true(cable_traffic_out(rig->view, modern).per_second > 0);
	assert_int_equal(counters_total(counters, old, COUNTER_XMIT_DATA).status,
			 COUNTER_SATURATED);
	assert_int_equal(cable_traffic_out(rig->view, old).status, COUNTER_SATURATED);
	/* Where the far end has wide counters, they stand in. */
	assert_true(cable_traffic_out(rig->view, rig_port_id(rig, "leaf03", 3)).per_second > 0);
	assert_reported(rig, "counters", "PortXmitData PortRcvData");
	rig_close(rig);
}

static void each_kind_of_older_agent_gives_what_it_has(void **state)
{
	static const struct {
		unsigned quirk;
		enum counter counter;
		enum counter_status status;
	} cases[] = {
		{ 0, COUNTER_SYMBOL_ERRORS, COUNTER_KNOWN },
		{ 0, COUNTER_FEC_UNCORRECTABLE, COUNTER_KNOWN },
		{ QUIRK_NO_EXTENDED_ERRORS, COUNTER_SYMBOL_ERRORS, COUNTER_SATURATED },
		{ QUIRK_NO_CAST_COUNTERS, COUNTER_UNICAST_RCV_PACKETS, COUNTER_UNSUPPORTED },
		{ QUIRK_NO_FEC_COUNTERS, COUNTER_FEC_UNCORRECTABLE, COUNTER_UNSUPPORTED },
		{ QUIRK_NO_EXTENDED_ERRORS | QUIRK_NO_XMIT_WAIT, COUNTER_XMIT_WAIT,
		  COUNTER_UNSUPPORTED },
		{ QUIRK_NO_COUNTERS, COUNTER_SYMBOL_ERRORS, COUNTER_UNSUPPORTED },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct rig *rig = &(struct rig){ 0 };

		rig_open(rig, "2");
		sim_set_quirks(rig->sim, NODE("leaf02"), cases[i].quirk);
		sim_set_counter(rig->sim, PORT("leaf02", 1), cases[i].counter, 70000);
		rig_fetch(rig, DATA_COUNTERS);

		struct counter_amount total = counters_total(
			rig->view->counters, rig_port_id(rig, "leaf02", 1), cases[i].counter);

		assert_int_equal(total.status, cases[i].status);
		assert_true(total.status != COUNTER_KNOWN || total.amount == 70000);
		rig_close(rig);
	}
}

static void a_data_word_is_four_bytes_at_any_width(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "2");
	port_id real = PORT("leaf02", 1);

	sim_set_rate(rig->sim, real, (struct rate){ 2, SPEED_HDR, 0 });
	sim_set_load(rig->sim, real, 0);
	sim_set_counter(rig->sim, real, COUNTER_XMIT_DATA, 0);
	rig_fetch(rig, DATA_COUNTERS);
	port_id port = rig_port_id(rig, "leaf02", 1);
	int64_t first_ms = counters_reading(rig->view->counters, port)->at_ms;

	sim_set_counter(rig->sim, real, COUNTER_XMIT_DATA, 1000);
	read_counters_again(rig);
	int64_t ms = counters_reading(rig->view->counters, port)->at_ms - first_ms;

	assert_float_equal(cable_traffic_out(rig->view, port).per_second * ms / 1000, 4000, 1);
	rig_close(rig);
}

static void watching_sends_no_set_and_notices_a_clear(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_set_counter(rig->sim, PORT("leaf02", 3), COUNTER_SYMBOL_ERRORS, 500);
	rig_watch(rig, DATA_ALL);
	AWAIT(rig, !rig->view->status.fetching && rig->fabric->has & DATA_LINEAR);
	port_id port = rig_port_id(rig, "leaf02", 3);

	rig_watch_port(rig, port);
	store_command(rig->store, (struct command){ .kind = COMMAND_BASELINE });
	AWAIT(rig, counters_gained(rig->view->counters, port, COUNTER_SYMBOL_ERRORS).status ==
			   COUNTER_KNOWN);
	sim_skip_time(rig->sim, 3600000);
	sim_set_counter(rig->sim, PORT("leaf02", 3), COUNTER_SYMBOL_ERRORS, 3);
	AWAIT(rig, rig_count_entries(rig, JOURNAL_COUNTERS_CLEARED) == 1);

	struct counter_amount gained =
		counters_gained(rig->view->counters, port, COUNTER_SYMBOL_ERRORS);

	assert_int_equal(gained.status, COUNTER_CLEARED);
	assert_int_equal(gained.amount, 3);
	assert_int_equal(sim_stats(rig->sim).sets, 0);
	rig_close(rig);
}

static void every_speed_is_named_and_a_new_one_shown_raw(void **state)
{
	static const struct {
		struct rate rate;
		const char *cells;
	} links[] = {
		{ { 1, SPEED_SDR, 0 }, "n00002 mlx5_0,active,1x,SDR" },
		{ { 8, SPEED_DDR, 0 }, "n00003 mlx5_0,active,8x,DDR" },
		{ { 4, SPEED_QDR, 0 }, "n00004 mlx5_0,active,4x,QDR" },
		{ { 4, SPEED_FDR10, 0 }, "n00005 mlx5_0,active,4x,FDR10" },
		{ { 12, SPEED_FDR, 0 }, "n00006 mlx5_0,active,12x,FDR" },
		{ { 2, SPEED_HDR, 0 }, "n00007 mlx5_0,active,2x,HDR" },
		{ { 4, SPEED_NDR, 0 }, "n00008 mlx5_0,active,4x,NDR" },
		{ { 4, SPEED_XDR, 0 }, "n00009 mlx5_0,active,4x,XDR" },
		{ { 4, SPEED_UNNAMED, 0x200 }, "n00010 mlx5_0,active,4x,0x200" },
	};
	struct rig *rig = &(struct rig){ 0 };
	char host[8];

	(void)state;
	rig_open(rig, "6");
	for (size_t i = 0; i < COUNT_OF(links); i++) {
		text_copy(host, sizeof("n00000"), links[i].cells);
		sim_set_rate(rig->sim, PORT(host, 1), links[i].rate);
	}
	rig_fetch(rig, 0);
	for (size_t i = 0; i < COUNT_OF(links); i++)
		assert_reported(rig, "cables", links[i].cells);
	rig_close(rig);
}

static void a_mute_host_is_named_by_its_switch_port(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "6");
	sim_mute(rig->sim, NODE("n00009"), true);
	rig_fetch(rig, DATA_PORT_INFO | DATA_LIDS | DATA_COUNTERS);
	assert_reported(rig, "health", "unknown beyond leaf03 port 3");
	assert_reported(rig, "cables", "n00018");
	assert_true(view_is_incomplete(rig->view));
	rig_close(rig);
}

static void holds_only_text(const char *text)
{
	for (const char *at = text; *at; at += MAX(text_safe_character(at, NULL), 1))
		if (!text_safe_character(at, NULL) && *at != '\n' && *at != '\t' &&
		    strncmp(at, "\r\n", 2) != 0)
			fail_msg("byte 0x%02x in: %.200s", (uint8_t)*at, text);
	assert_null(strstr(text, "\nforged"));
}

static void names_stay_whole_and_harmless(void **state)
{
	static const char full[] =
		"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAZ";
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_set_rate(rig->sim, PORT("n00003", 1), (struct rate){ 1, SPEED_SDR, 0 });
	sim_set_counter(rig->sim, PORT("n00003", 1), COUNTER_SYMBOL_ERRORS, 99999);
	sim_rename(rig->sim, NODE("n00001"), "sm\033]0;title\a");
	sim_rename(rig->sim, NODE("n00002"), full);
	sim_rename(rig->sim, NODE("n00003"), "one\nforged\rline \xc2\x9b\xff");
	sim_rename(rig->sim, NODE("leaf02"), "\033[2J\nforged \xe2\x80\xae");
	sim_rename(rig->sim, NODE("spine01"), "\b\b\x7f\nforged");
	rig_fetch(rig, DATA_ALL);
	assert_matches(rig);
	assert_reported(rig, "cables", full);
	check_every_output(rig, holds_only_text);
	rig_close(rig);
}

static void hosts_that_share_a_name_stay_apart(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_rename(rig->sim, NODE("n00003"), "MT4123 ConnectX6");
	sim_rename(rig->sim, NODE("n00006"), "MT4123 ConnectX6");
	rig_fetch(rig, 0);
	assert_reported(rig, "cables", "1,leaf02,0x0002c90300100030,1,MT4123 ConnectX6");
	assert_reported(rig, "cables", "2,leaf03,0x0002c90300100060,1,MT4123 ConnectX6");
	assert_reported(rig, "health", "duplicate-name");
	rig_close(rig);
}

static void an_uncabled_port_claims_no_speed(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4,2");
	rig_fetch(rig, DATA_PORT_INFO | DATA_DOWN_PORTS);
	const struct port *port = rig_port(rig, "core001", 3);
	struct bytes info =
		fabric_port_record(rig->fabric, rig_port_id(rig, "core001", 3), PORT_INFO);

	assert_non_null(info.data);
	assert_int_not_equal(bits_get(info.data, IB_PORT_SPEED_ACTIVE), 0);
	assert_string_equal(port_state_name(port->state), "down");
	assert_string_equal(rate_text(port->rate).text, "");
	rig_close(rig);
}

static void holds_no_key(const char *text)
{
	assert_null(strcasestr(text, "5ec2e7c0ffee"));
	assert_null(strstr(text, "6828274")); /* in decimal */
}

static void keep_line(void *context, const char *line)
{
	out_printf(context, "%s\n", line);
}

/* Every node has M_KEY, but leaf02 and n00003 have `other_key`. */
static void read_with_key_file(struct rig *rig, const char *content, uint64_t other_key)
{
	char path[] = "/tmp/fabscope-keys-XXXXXX";
	int descriptor = mkstemp(path);
	struct out log = { 0 };
	struct error err;

	assert_int_equal(write(descriptor, content, strlen(content)), strlen(content));
	close(descriptor);
	verbose_set_sink(keep_line, &log);
	verbose_configure("trace", &err);
	rig->options.m_key_path = path;
	rig_open(rig, "4");
	unlink(path);
	sim_set_m_key(rig->sim, NO_NODE, M_KEY);
	sim_set_m_key(rig->sim, NODE("leaf02"), other_key);
	sim_set_m_key(rig->sim, NODE("n00003"), other_key);
	rig_fetch(rig, DATA_ALL);
	verbose_configure("warn", &err);
	verbose_set_sink(NULL, NULL);

	char *logged = out_take(&log);

	assert_contains(logged, "attribute");
	holds_no_key(logged);
	free(logged);
}

static void one_m_key_opens_the_fabric_and_is_never_shown(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	read_with_key_file(rig, "0x5ec2e7c0ffee1234\n", M_KEY);
	assert_matches(rig);
	assert_int_equal(sim_stats(rig->sim).unanswered, 0);
	check_every_output(rig, holds_no_key);
	rig_close(rig);
}

static void guid2mkey_gives_each_port_its_key(void **state)
{
	struct rig *rig = &(struct rig){ 0 };
	struct out file = { 0 };

	(void)state;
	for (uint64_t i = 0; i < 8; i++)
		out_printf(&file, "0x%016lx 0x%016lx\n\n", 0x0002c90300100011 + 16 * i,
			   M_KEY + (i == 2));
	for (uint64_t i = 0; i < 6; i++)
		out_printf(&file, "0x%016lx 0x%016lx\n\n", 0x0002c90200400000 + 16 * i,
			   M_KEY + (i == 3));

	char *content = out_take(&file);

	read_with_key_file(rig, content, M_KEY + 1);
	assert_matches(rig);
	check_every_output(rig, holds_no_key);
	free(content);
	rig_close(rig);
}

static void silence_is_put_down_to_an_m_key(void **state)
{
	struct rig *rig = &(struct rig){ 0 };

	(void)state;
	rig_open(rig, "4");
	sim_set_m_key(rig->sim, NO_NODE, M_KEY);
	sim_set_m_key(rig->sim, NODE("n00001"), 0);
	rig_fetch(rig, 0);
	assert_true(view_is_incomplete(rig->view));
	assert_reported(rig, "health", "M_Key");
	rig_close(rig);
}

static void an_m_key_is_suspected_when_our_own_port_is_silent(void **state)
{
	struct rig *rig = &(struct rig){ 0 };
	struct error err;

	(void)state;
	rig_open(rig, "4");
	sim_set_m_key(rig->sim, NO_NODE, M_KEY);
	assert_int_equal(discover_fetch(rig->discovery, &(struct interest){ 0 }, NULL, NULL, &err),
			 -1);
	assert_contains(err.message, "M_Key");
	rig_close(rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_full_32_bit_counter_gives_way_or_reads_saturated),
		cmocka_unit_test(each_kind_of_older_agent_gives_what_it_has),
		cmocka_unit_test(a_data_word_is_four_bytes_at_any_width),
		cmocka_unit_test(watching_sends_no_set_and_notices_a_clear),
		cmocka_unit_test(every_speed_is_named_and_a_new_one_shown_raw),
		cmocka_unit_test(a_mute_host_is_named_by_its_switch_port),
		cmocka_unit_test(names_stay_whole_and_harmless),
		cmocka_unit_test(hosts_that_share_a_name_stay_apart),
		cmocka_unit_test(an_uncabled_port_claims_no_speed),
		cmocka_unit_test(one_m_key_opens_the_fabric_and_is_never_shown),
		cmocka_unit_test(guid2mkey_gives_each_port_its_key),
		cmocka_unit_test(silence_is_put_down_to_an_m_key),
		cmocka_unit_test(an_m_key_is_suspected_when_our_own_port_is_silent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
