/* What the built-in fabrics have beside their cabling: modules, groups and storage targets. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cluster.h"
#include "fabscope/base/random.h"
#include "fabscope/model/cable.h"
#include "fabscope/model/io_unit.h"
#include "fabscope/model/nominal_rate.h"
#include "fabscope/model/sa_records.h"

/* Copper to the hosts and optics between switches, with one serial number at both ends. */
static struct cable invent_cable(const struct fabric *fabric, port_id near, port_id far)
{
	bool optical = fabric_node_of(fabric, near)->type == NODE_SWITCH &&
		       fabric_node_of(fabric, far)->type == NODE_SWITCH;
	uint64_t random = MIN(near, far);
	struct cable cable = {
		.kind = optical ? CABLE_ACTIVE_OPTICAL : CABLE_PASSIVE_COPPER,
		.certified = fabric->dialect == DIALECT_OPA,
		.meters = (optical ? 10 : 1) * (1 + random_below(&random, 3)),
		.vendor = "Demo Cables",
		.revision = "A2",
		.date = "2023-03-14",
	};

	snprintf(cable.part, sizeof(cable.part), "%s-%03.0f", optical ? "AOC" : "DAC",
		 cable.meters);
	snprintf(cable.serial, sizeof(cable.serial), "DC2311%07u", MIN(near, far));
	return cable;
}

static struct cable_monitors invent_monitors(port_id port)
{
	struct cable_monitors monitors = { .volts = 3.29 };
	uint64_t random = port;

	monitors.celsius = 38 + random_below(&random, 120) / 10.0;
	for (unsigned lane = 0; lane < CABLE_LANES; lane++) {
		monitors.tx_milliwatts[lane] = 0.95 + random_below(&random, 200) / 1000.0;
		monitors.rx_milliwatts[lane] = 0.75 + random_below(&random, 200) / 1000.0;
	}
	return monitors;
}

bool sim_module_memory(struct sim *sim, port_id port, uint8_t memory[SIM_MODULE_SIZE])
{
	const struct fabric *fabric = sim->truth.fabric;
	uint8_t *identity = memory + CABLE_PAGE_SIZE;
	port_id far = fabric_far_end(fabric, port);

	memset(memory, 0, SIM_MODULE_SIZE);
	bool has_monitors = sim_copy_part(
		memory, fabric_port_record(fabric, port, PORT_CABLE_MONITORS), 0, CABLE_PAGE_SIZE);

	if (sim_copy_part(identity, fabric_port_record(fabric, port, PORT_CABLE_IDENTITY), 0,
			  CABLE_PAGE_SIZE))
		return true;
	if (!sim->invented || far == NO_PORT || node_is_aggregation(fabric_node_of(fabric, far)) ||
	    node_is_aggregation(fabric_node_of(fabric, port)))
		return false;

	struct cable cable = invent_cable(fabric, port, far);
	struct cable_monitors monitors = invent_monitors(port);

	cable_encode(&cable, identity);
	if (cable.kind == CABLE_ACTIVE_OPTICAL && !has_monitors)
		cable_monitors_encode(&monitors, memory);
	return true;
}

static void dim_lane(struct sim *sim, port_id port)
{
	struct cable_monitors monitors = invent_monitors(port);

	monitors.rx_milliwatts[2] = 0.04;
	cable_monitors_encode(&monitors,
			      fabric_edit_port_record(sim->truth.fabric, port, PORT_CABLE_MONITORS,
						      CABLE_PAGE_SIZE));
}

/* Adds an IP-over-fabric group, whose MGID ends in `address`, under the next MLID. */
static void add_group(struct sim *sim, uint32_t address, const port_id *ports, size_t count)
{
	enum { IPOIB_QKEY = 0xb1b, EXACTLY = 2, MTU_2048 = 4, LINK_LOCAL = 2 };
	struct fabric *fabric = sim->truth.fabric;
	struct bytes before = fabric_record(fabric, FABRIC_GROUP_MEMBERS);
	size_t size = before.size + count * MCMEMBER_SIZE;
	uint8_t *records = xcalloc(size, 1), *record = records + before.size;
	uint64_t pkey = sim->dialect->default_pkey;
	uint64_t mlid = 0;

	if (sim_copy_part(records, before, 0, before.size))
		mlid = bits_get(record - MCMEMBER_SIZE, MCMEMBER_MLID) + 1;
	for (size_t i = 0; i < count; i++, record += MCMEMBER_SIZE) {
		bits_set(record, MCMEMBER_MGID_HIGH, UINT64_C(0xff12401b00000000) | pkey << 16);
		bits_set(record, MCMEMBER_MGID_LOW, address);
		bits_set(record, MCMEMBER_PORT_PREFIX, fabric->subnet_prefix);
		bits_set(record, MCMEMBER_PORT_GUID, fabric_port(fabric, ports[i])->guid);
		bits_set(record, MCMEMBER_QKEY, IPOIB_QKEY);
		mcmember_set_mlid(record, (uint32_t)mlid);
		bits_set(record, MCMEMBER_MTU_SELECTOR, EXACTLY);
		bits_set(record, MCMEMBER_MTU, MTU_2048);
		bits_set(record, MCMEMBER_PKEY, pkey);
		bits_set(record, MCMEMBER_RATE_SELECTOR, EXACTLY);
		bits_set(record, MCMEMBER_RATE, nominal_rate_code(fabric->dialect, 100000));
		bits_set(record, MCMEMBER_LIFETIME_SELECTOR, EXACTLY);
		bits_set(record, MCMEMBER_LIFETIME, 18);
		bits_set(record, MCMEMBER_SCOPE, LINK_LOCAL);
		bits_set(record, MCMEMBER_JOIN_STATE, 1);
	}
	fabric_set_record(fabric, FABRIC_GROUP_MEMBERS, records, size);
	free(records);
}

void sim_add_broadcast_group(struct sim *sim)
{
	const struct fabric *fabric = sim->truth.fabric;
	LIST(port_id) hosts = { 0 };

	FOR_EACH_PORT(fabric, id) {
		const struct node *node = fabric_node_of(fabric, id);

		if (node->type == NODE_ADAPTER && !node_is_aggregation(node))
			LIST_ADD(&hosts, id);
	}
	add_group(sim, UINT32_MAX, hosts.items, hosts.count);
	free(hosts.items);
}

static void add_storage_target(struct sim *sim, node_id id)
{
	struct fabric *fabric = sim->truth.fabric;
	const struct node *node = fabric_node(fabric, id);
	struct io_unit unit = { .change_id = 1, .max_controllers = 16 };
	struct io_service service = { .id = node->guid, .slot = 1 };
	struct io_controller controller = {
		.guid = node->guid,
		.vendor_id = node->vendor_id,
		.device_id = node->device_id,
		.subsystem_vendor_id = node->vendor_id,
		.send_size = 4148,
		.rdma_size = 65536,
		.io_class = 0x100,
		.io_subclass = 0x609e,
		.protocol = 0x108,
		.protocol_version = 1,
		.send_depth = 4095,
		.slot = 1,
		.rdma_read_depth = 4,
		.capabilities = 0x2b,
		.service_count = 1,
		.name = "Linux SRP target",
	};

	snprintf(service.name, sizeof(service.name), "SRP.T10:%016" PRIx64, node->guid);
	fabric_set_node_record(fabric, id, NODE_IO_UNIT, &unit, sizeof(unit));
	fabric_set_node_record(fabric, id, NODE_IO_CONTROLLERS, &controller, sizeof(controller));
	fabric_set_node_record(fabric, id, NODE_IO_SERVICES, &service, sizeof(service));
}

void sim_equip_cluster(struct sim *sim, const struct sim_cluster *cluster)
{
	dim_lane(sim, cluster->failing);
	sim_add_broadcast_group(sim);
	add_group(sim, 0x0f000001, cluster->storage, CLUSTER_STORAGE);
	add_group(sim, 0x0f010203, cluster->gpu[0], CLUSTER_GPU);
	for (unsigned i = 0; i < 2; i++)
		add_storage_target(sim, fabric_port(sim->truth.fabric, cluster->storage[i])->node);
}
