/* A random fabric, with all that the model can hold, must come back from its snapshot unchanged. */
#include <stdlib.h>

#include "../support/unit.h"
#include "fabscope/base/random.h"
#include "fabscope/format/load.h"
#include "fabscope/format/snapshot.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/io_unit.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/sa_records.h"

enum { SEEDS = 40, NODES = 12, SECRET_BYTE = 0x5e };

struct maker {
	uint64_t random;
	struct dataset dataset;
	struct fabric *fabric;
};

static uint32_t below(struct maker *maker, uint32_t bound)
{
	return random_below(&maker->random, bound);
}

static bool one_in(struct maker *maker, uint32_t count)
{
	return below(maker, count) == 0;
}

static void *scramble(struct maker *maker, void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((uint8_t *)bytes)[i] = (uint8_t)below(maker, 256);
	return bytes;
}

static const char *odd_text(struct maker *maker)
{
	static const char *const texts[] = {
		"n1 mlx5_0",
		"",
		" padded  ",
		"R&D <7> \"a\" 'b'",
		"\033[2J\a",
		"bad \xff\xfe",
		"機櫃",
		"]]>",
		"two\r\nlines\t",
		"\\x41",
		"0123456789012345678901234567890123456789012345678901234567890123",
	};

	return texts[below(maker, COUNT_OF(texts))];
}

static void add_port_records(struct maker *maker, port_id id)
{
	static const struct {
		enum port_record kind;
		size_t size;
	} records[] = {
		{ PORT_INFO, IB_PORT_INFO_SIZE },
		{ PORT_VENDOR_INFO, IB_VENDOR_INFO_SIZE },
		{ PORT_CABLE_IDENTITY, 128 },
		{ PORT_CABLE_MONITORS, 128 },
		{ PORT_BEACON, IB_LED_INFO_SIZE },
		{ PORT_PKEYS, 2500 },
		{ PORT_SL_TO_VL, 3 * IB_SL_TO_VL_SIZE },
		{ PORT_VL_ARBITRATION, IB_VL_ARBITRATION_SIZE },
	};

	for (size_t i = 0; maker->fabric->dialect == DIALECT_IB && i < COUNT_OF(records); i++)
		if (one_in(maker, 3))
			scramble(maker,
				 fabric_edit_port_record(maker->fabric, id, records[i].kind,
							 records[i].size),
				 records[i].size);
	for (enum port_record kind = PORT_CAGE_LABEL; kind <= PORT_CABLE_DETAILS; kind++)
		if (one_in(maker, 8))
			fabric_set_port_text(maker->fabric, id, kind, odd_text(maker));
}

static void add_counters(struct maker *maker, port_id id)
{
	struct reading reading = { .at_ms = maker->fabric->taken_ms };

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		if (one_in(maker, 4))
			continue;
		reading.present |= COUNTER_BIT(counter);
		reading.values[counter] =
			random_next(&maker->random) >> below(maker, 64) & ~UINT64_C(1);
		reading.saturated |= one_in(maker, 9) ? COUNTER_BIT(counter) : 0;
	}
	if (!one_in(maker, 9))
		counters_record(maker->dataset.counters, id, &reading, false);
	if (one_in(maker, 6))
		counters_record_silence(maker->dataset.counters, id);
}

static struct rate odd_rate(struct maker *maker)
{
	struct rate rate = { (uint8_t)below(maker, 13), (uint8_t)below(maker, SPEED_UNNAMED + 1),
			     0 };

	rate.raw_speed = rate.speed == SPEED_UNNAMED ? 0x40 : 0;
	return rate;
}

static void describe_port(struct maker *maker, port_id id)
{
	struct port *port = fabric_edit_port(maker->fabric, id);

	port->known = true;
	port->state = (uint8_t)below(maker, STATE_ACTIVE + 1);
	port->physical = (uint8_t)below(maker, PHYSICAL_OPA_TEST + 1);
	port->rate = odd_rate(maker);
	port->last_rate = odd_rate(maker);
	port->enabled = (struct rate_set){ (uint16_t)below(maker, 1 << 13),
					   (uint16_t)below(maker, 1 << 15) };
	port->supported = (struct rate_set){ (uint16_t)below(maker, 1 << 13),
					     (uint16_t)below(maker, 1 << 15) };
	port->drops = (uint16_t)below(maker, 3);
	port->changed_ms = below(maker, 2) * maker->fabric->taken_ms;
	port->mute_peer = one_in(maker, 9);
	if (fabric_end_port(maker->fabric, id) == id) {
		port->guid = one_in(maker, 9) ? 0 : 0x1000 + below(maker, 40);
		port->lid = below(maker, 20);
		port->lmc = (uint8_t)below(maker, 3);
	}
	add_port_records(maker, id);
	if (one_in(maker, 2))
		add_counters(maker, id);
}

static void add_tables(struct maker *maker, node_id id)
{
	struct tables *tables = maker->dataset.tables;
	size_t lids = 1 + below(maker, 200),
	       masks = (1 + below(maker, 3)) * sizeof(struct port_mask);
	uint8_t block[LINEAR_BLOCK];

	if (one_in(maker, 3))
		tables_set_linear_block(tables, id, below(maker, 4),
					scramble(maker, block, sizeof(block)));
	else if (!one_in(maker, 3))
		scramble(maker, tables_edit(tables, id, TABLE_LINEAR, lids), lids);
	if (one_in(maker, 2))
		scramble(maker, tables_edit(tables, id, TABLE_MULTICAST, masks), masks);
	if (maker->fabric->dialect == DIALECT_IB)
		scramble(maker,
			 fabric_edit_node_record(maker->fabric, id, NODE_SWITCH_INFO,
						 IB_SWITCH_INFO_SIZE),
			 IB_SWITCH_INFO_SIZE);
}

static void add_io_unit(struct maker *maker, node_id id)
{
	struct fabric *fabric = maker->fabric;
	struct io_unit *unit = fabric_edit_node_record(fabric, id, NODE_IO_UNIT, sizeof(*unit));
	struct io_controller *controller =
		fabric_edit_node_record(fabric, id, NODE_IO_CONTROLLERS, sizeof(*controller));
	struct io_service *service =
		fabric_edit_node_record(fabric, id, NODE_IO_SERVICES, sizeof(*service));

	unit->change_id = (uint16_t)below(maker, 1 << 16);
	unit->option_rom = true;
	scramble(maker, controller, offsetof(struct io_controller, name));
	text_copy(controller->name, sizeof(controller->name), odd_text(maker));
	service->id = random_next(&maker->random);
	service->slot = controller->slot;
	text_copy(service->name, sizeof(service->name), odd_text(maker));
}

/* A node's revision is its first id, by which it is found again. */
static void add_node(struct maker *maker)
{
	struct fabric *fabric = maker->fabric;
	enum node_type type = NODE_ADAPTER + below(maker, 3);
	node_id id =
		fabric_add_node(fabric, 0x100 + below(maker, 3 * NODES), type, 1 + below(maker, 5));
	struct node *node = fabric_edit_node(fabric, id);

	node->revision = id;
	node->system_guid = random_next(&maker->random);
	node->vendor_id = below(maker, 1 << 24);
	node->gone = id && one_in(maker, 6);
	node->silent_since_ms = one_in(maker, 6) ? fabric->taken_ms - 1 : 0;
	fabric_describe_node(fabric, id, odd_text(maker));
	if (one_in(maker, 4))
		fabric_set_node_record(fabric, id, NODE_ALIAS, "alias", strlen("alias"));
	if (type == NODE_SWITCH)
		add_tables(maker, id);
	else if (one_in(maker, 4))
		add_io_unit(maker, id);
	FOR_EACH_PORT_OF(fabric_node(fabric, id), port)
		if (!one_in(maker, 5))
			describe_port(maker, port);
}

static port_id known_port(struct maker *maker)
{
	port_id id;

	do
		id = below(maker, maker->fabric->port_count);
	while (!fabric_port(maker->fabric, id)->known);
	return id;
}

static void make_fabric(struct maker *maker, enum dialect dialect)
{
	uint8_t paths[2 * PATH_RECORD_SIZE], members[30 * MCMEMBER_SIZE];

	dataset_init(&maker->dataset, dialect);

	struct fabric *fabric = maker->fabric = maker->dataset.fabric;

	fabric->taken_ms = 1700000000000;
	fabric->has = below(maker, DATA_ALL + 1);
	fabric->cut_short = below(maker, DATA_ALL + 1) & ~fabric->has;
	fabric->subnet_prefix = random_next(&maker->random);
	while (fabric->node_count < NODES)
		add_node(maker);
	for (int i = 0; i < 2 * NODES; i++) {
		port_id a = known_port(maker), b = known_port(maker);

		if (a != b && fabric_port(fabric, a)->number && fabric_port(fabric, b)->number)
			fabric_connect(fabric, a, b);
	}
	fabric->local_port = known_port(maker);

	struct manager manager = { .port = fabric_end_port(fabric, known_port(maker)),
				   .activity = 7,
				   .state = MANAGER_MASTER,
				   .priority = 14,
				   .elapsed_seconds = 60 };

	fabric_set_record(fabric, FABRIC_MANAGERS, &manager, sizeof(manager));
	fabric_set_record(fabric, FABRIC_PATHS, scramble(maker, paths, sizeof(paths)),
			  sizeof(paths));
	if (dialect == DIALECT_IB)
		fabric_set_record(fabric, FABRIC_GROUP_MEMBERS,
				  scramble(maker, members, sizeof(members)), sizeof(members));
}

static char *snapshot_of(struct dataset *dataset)
{
	const struct view *view = view_of(dataset);
	struct out out = { 0 };

	snapshot_write(view, "", &out);
	view_release(view);
	return out_take(&out);
}

static void read_snapshot(const char *text, unsigned wanted, struct dataset *dataset)
{
	struct input *input = input_from_memory("saved.xml", text, strlen(text));
	struct error err;

	if (format_read(input, wanted, dataset, &err) < 0)
		fail_msg("%s", err.message);
	input_close(input);
}

/* The id that the port had before it was saved. */
static port_id first_id(const struct fabric *saved, const struct fabric *read, port_id id)
{
	if (id == NO_PORT)
		return NO_PORT;
	return node_port(fabric_node(saved, fabric_node_of(read, id)->revision),
			 fabric_port(read, id)->number);
}

static void assert_same_counters(const struct reading *saved, const struct reading *read)
{
	assert_int_equal(!saved, !read);
	if (!saved || !read)
		return;
	assert_int_equal(saved->at_ms, read->at_ms);
	assert_int_equal(saved->present, read->present);
	assert_int_equal(saved->saturated, read->saturated);
	assert_int_equal(saved->unanswered, read->unanswered);
	assert_memory_equal(saved->values, read->values, sizeof(saved->values));
}

static void assert_same_port(const struct dataset *saved, const struct dataset *read, port_id id)
{
	port_id old = first_id(saved->fabric, read->fabric, id);
	struct port port = *fabric_port(read->fabric, id);

	port.node = fabric_node(read->fabric, port.node)->revision;
	port.peer = first_id(saved->fabric, read->fabric, port.peer);
	port.last_peer = first_id(saved->fabric, read->fabric, port.last_peer);
	assert_memory_equal(fabric_port(saved->fabric, old), &port,
			    offsetof(struct port, mute_peer) + 1);
	for (enum port_record kind = 0; kind < PORT_RECORD_COUNT; kind++)
		assert_same_bytes(fabric_port_record(saved->fabric, old, kind),
				  fabric_port_record(read->fabric, id, kind));
	assert_same_counters(counters_reading(saved->counters, old),
			     counters_reading(read->counters, id));
}

static void assert_same_node(const struct dataset *saved, const struct dataset *read, node_id id)
{
	struct node node = *fabric_node(read->fabric, id);
	const struct node *old = fabric_node(saved->fabric, node.revision);

	node.first_port = old->first_port;
	node.twin = old->twin;
	assert_memory_equal(old, &node, offsetof(struct node, description));
	assert_string_equal(old->description, node.description);
	for (enum node_record kind = 0; kind < NODE_RECORD_COUNT; kind++)
		assert_same_bytes(fabric_node_record(saved->fabric, node.revision, kind),
				  fabric_node_record(read->fabric, id, kind));
	for (enum table_kind kind = 0; kind < TABLE_KIND_COUNT; kind++)
		assert_same_bytes(tables_get(saved->tables, node.revision, kind),
				  tables_get(read->tables, id, kind));
	FOR_EACH_PORT_OF(fabric_node(read->fabric, id), port)
		assert_same_port(saved, read, port);
}

static void assert_round_trip(enum dialect dialect, uint64_t seed)
{
	struct maker maker = { .random = seed };
	struct dataset read;

	make_fabric(&maker, dialect);

	char *text = snapshot_of(&maker.dataset);
	const struct fabric *saved = maker.fabric;

	read_snapshot(text, DATA_ALL, &read);
	assert_int_equal(read.fabric->dialect, dialect);
	assert_int_equal(read.fabric->node_count, saved->node_count);
	assert_int_equal(read.fabric->has, saved->has);
	assert_int_equal(read.fabric->cut_short, saved->cut_short);
	assert_int_equal(read.fabric->subnet_prefix, saved->subnet_prefix);
	assert_int_equal(first_id(saved, read.fabric, read.fabric->local_port), saved->local_port);
	assert_int_equal(first_id(saved, read.fabric, fabric_master(read.fabric)->port),
			 fabric_master(saved)->port);
	assert_int_equal(fabric_master(read.fabric)->elapsed_seconds, 60);
	for (enum fabric_record kind = FABRIC_GROUP_MEMBERS; kind < FABRIC_RECORD_COUNT; kind++)
		assert_same_bytes(fabric_record(saved, kind), fabric_record(read.fabric, kind));
	FOR_EACH_NODE(read.fabric, id)
		assert_same_node(&maker.dataset, &read, id);
	free(text);
	dataset_free(&read);
	dataset_free(&maker.dataset);
}

static void infiniband_loses_nothing(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= SEEDS; seed++)
		assert_round_trip(DIALECT_IB, seed);
}

static void omni_path_keeps_what_opareport_has_no_elements_for(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= SEEDS; seed++)
		assert_round_trip(DIALECT_OPA, seed);
}

static void plant_keys(struct maker *maker)
{
	struct fabric *fabric = maker->fabric;
	bool is_ib = fabric->dialect == DIALECT_IB;
	struct manager manager = *fabric_master(fabric);

	FOR_EACH_PORT(fabric, id) {
		uint8_t *info = fabric_edit_port_record(
			fabric, id, PORT_INFO, is_ib ? IB_PORT_INFO_SIZE : OPA_PORT_INFO_SIZE);

		memset(info + (is_ib ? bits_byte(IB_PORT_M_KEY) : bits_byte(OPA_PORT_M_KEY)),
		       SECRET_BYTE, 8);
	}
	memset(&manager.key, SECRET_BYTE, sizeof(manager.key));
	fabric_set_record(fabric, FABRIC_MANAGERS, &manager, sizeof(manager));
}

static void keys_are_kept_from_a_file_and_never_from_a_live_fabric(void **state)
{
	(void)state;
	for (unsigned run = 0; run < 4; run++) {
		struct maker maker = { .random = 1 };
		bool live = run & 1;

		make_fabric(&maker, run & 2 ? DIALECT_OPA : DIALECT_IB);
		plant_keys(&maker);
		maker.dataset.status.live = live;

		char *text = snapshot_of(&maker.dataset);

		assert_int_equal(strstr(text, "5e5e5e5e5e5e5e5e") == NULL, live);
		free(text);
		dataset_free(&maker.dataset);
	}
}

static void what_is_not_wanted_is_neither_kept_nor_claimed(void **state)
{
	struct maker maker = { .random = 3 };
	struct dataset read;

	(void)state;
	make_fabric(&maker, DIALECT_IB);
	maker.fabric->has = DATA_ALL;

	char *text = snapshot_of(&maker.dataset);

	read_snapshot(text, 0, &read);
	assert_false(read.fabric->has & (DATA_COUNTERS | DATA_ROUTES | DATA_QOS));
	FOR_EACH_PORT(read.fabric, id) {
		assert_null(counters_reading(read.counters, id));
		assert_null(fabric_port_record(read.fabric, id, PORT_PKEYS).data);
		assert_null(
			tables_get(read.tables, fabric_port(read.fabric, id)->node, TABLE_LINEAR)
				.data);
	}
	free(text);
	dataset_free(&read);
	dataset_free(&maker.dataset);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(infiniband_loses_nothing),
		cmocka_unit_test(omni_path_keeps_what_opareport_has_no_elements_for),
		cmocka_unit_test(keys_are_kept_from_a_file_and_never_from_a_live_fabric),
		cmocka_unit_test(what_is_not_wanted_is_neither_kept_nor_claimed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
