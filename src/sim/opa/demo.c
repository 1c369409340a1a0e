/* The demo cluster in Omni-Path, with the troubles that only Omni-Path can tell of. */
#include <string.h>

#include "../cluster.h"
#include "agents.h"
#include "fabscope/model/sa_records.h"

enum {
	MINUTE_MS = 60 * 1000,
	LANE_LOST_AFTER_MS = 45 * 1000,
	DOWN_TRANSIENT = OPA_DOWN_OFFLINE + 15,
	QUALITY_POOR = 2,
	QUALITY_GOOD = 3,
};

static const struct sim_style style = {
	.adapter_guid = UINT64_C(0x0011750101700000),
	.switch_guid = UINT64_C(0x0011750102800000),
	.adapter_device_id = 0x24f0,
	.switch_device_id = 0x2718,
	.adapter_name = "hfi1",
	.switch_ports = 48,
	.rate = { .width = 4, .speed = SPEED_OPA_25G },
	.gpu_rate = { .width = 4, .speed = SPEED_OPA_100G },
	.storage_rate = { .width = 4, .speed = SPEED_OPA_25G },
	.narrow_rate = { .width = 2, .speed = SPEED_OPA_25G },
	.damage = COUNTER_LOCAL_INTEGRITY,
};

static port_id far_end(const struct sim *sim, port_id port)
{
	return fabric_far_end(sim->truth.fabric, port);
}

/* The port gives up one of the lanes on which it receives. */
static void lose_lane(struct sim *sim, port_id id)
{
	struct fabric *fabric = sim->truth.fabric;

	sim_settle_link(sim, id);
	fabric_edit_port(fabric, id)->lanes_in--;
	fabric_edit_port(fabric, far_end(sim, id))->lanes_out--;
}

/* One end gives a reason, and the other learns it from that end. */
static void log_down(struct sim *sim, port_id port, unsigned reason, int64_t at_ms)
{
	sim_opa_log_down(sim, port, reason, 0, at_ms);
	sim_opa_log_down(sim, far_end(sim, port), 0, reason, at_ms);
}

static void tick(struct sim *sim, int64_t elapsed_ms, void *context)
{
	const struct sim_cluster *cluster = context;
	bool was_up = fabric_port(sim->truth.fabric, cluster->flapping)->peer != NO_PORT;

	sim_cluster_tick(sim, elapsed_ms, context);
	if (was_up && fabric_port(sim->truth.fabric, cluster->flapping)->peer == NO_PORT)
		log_down(sim, cluster->flapping, DOWN_TRANSIENT, sim->now_ms);
	if (elapsed_ms >= LANE_LOST_AFTER_MS &&
	    fabric_port(sim->truth.fabric, cluster->failing)->lanes_in == style.rate.width) {
		lose_lane(sim, cluster->failing);
		sim_opa_set_quality(sim, cluster->failing, QUALITY_POOR);
	}
}

static void add_past(struct sim *sim, const struct sim_cluster *cluster)
{
	port_id rebooted = cluster->compute[41];

	lose_lane(sim, sim_find_port(sim, "leaf07", 9));
	sim_opa_set_quality(sim, cluster->failing, QUALITY_GOOD);
	sim_set_counter(sim, cluster->saturated, COUNTER_UNCORRECTABLE, UINT8_MAX);
	log_down(sim, rebooted, OPA_DOWN_REBOOT, sim->now_ms - INT64_C(95) * MINUTE_MS);
	for (int64_t minutes = 5; minutes > 0; minutes--)
		log_down(sim, cluster->flapping, DOWN_TRANSIENT, sim->now_ms - minutes * MINUTE_MS);
}

static void add_virtual_fabrics(struct fabric *fabric)
{
	enum { SECURITY = 1, QOS = 2 };
	static const struct {
		const char *name;
		unsigned pkey, sl, options, percent;
	} plans[] = {
		{ "Compute", 0x8001, 0, QOS, 70 },
		{ "Storage", 0x8002, 1, QOS | SECURITY, 25 },
		{ "Admin", PKEY_LIMITED, 2, QOS | SECURITY, 5 },
	};
	uint8_t records[COUNT_OF(plans)][VFINFO_SIZE] = { 0 };

	for (unsigned i = 0; i < COUNT_OF(plans); i++) {
		text_copy((char *)records[i] + bits_byte(VFINFO_NAME), DESCRIPTION_SIZE,
			  plans[i].name);
		bits_set(records[i], VFINFO_INDEX, i);
		bits_set(records[i], VFINFO_PKEY, plans[i].pkey);
		bits_set(records[i], VFINFO_SL, plans[i].sl);
		bits_set(records[i], VFINFO_OPTIONS, plans[i].options);
		bits_set(records[i], VFINFO_BANDWIDTH_PERCENT, plans[i].percent);
		bits_set(records[i], VFINFO_ROUTING_SLS, 1);
	}
	fabric_set_record(fabric, FABRIC_VIRTUAL_FABRICS, records, sizeof(records));
}

/* A host that somebody plugged in where the manager's plan has none. Returns its port. */
static port_id add_stranger(struct sim *sim)
{
	struct sim_builder builder = { sim, &style, .adapters = sim->truth.fabric->node_count };
	node_id host = sim_build_adapter(&builder, "loaner", 0, 1, style.rate);
	port_id port = sim_build_cable(&builder, host, 1, sim_find_node(sim, "leaf08"), 24);

	sim_node_at(sim, port)->quarantined = true;
	sim_opa_set_field(sim, far_end(sim, port), OPA_PORT_INIT_REASON, OPA_INIT_QUARANTINED);
	return port;
}

static void record_quarantine(struct sim *sim, port_id port)
{
	struct fabric *fabric = sim->truth.fabric;
	const struct node *node = fabric_node_of(fabric, port);
	port_id trusted = far_end(sim, port);
	uint8_t record[QUARANTINE_SIZE] = { 0 };

	bits_set(record, QUARANTINE_SWITCH_LID, fabric_port_lid(fabric, trusted));
	bits_set(record, QUARANTINE_SWITCH_PORT, fabric_port(fabric, trusted)->number);
	bits_set(record, QUARANTINE_SWITCH_GUID, fabric_node_of(fabric, trusted)->guid);
	bits_set(record, QUARANTINE_NEIGHBOR_GUID, node->guid);
	memcpy(record + bits_byte(QUARANTINE_DESCRIPTION), node->description, DESCRIPTION_SIZE);
	opa_node_encode(fabric, port, record + bits_byte(QUARANTINE_NODE_INFO));
	bits_set(record, QUARANTINE_REASONS, QUARANTINE_UNPLANNED_LINK);
	fabric_set_record(fabric, FABRIC_QUARANTINED, record, sizeof(record));
}

struct sim *sim_opa_demo(void)
{
	struct sim *sim = sim_new(DIALECT_OPA);
	struct sim_cluster *cluster = sim_build_cluster(sim, &style);
	port_id stranger;

	sim_equip_cluster(sim, cluster);
	stranger = add_stranger(sim);
	add_past(sim, cluster);
	add_virtual_fabrics(sim->truth.fabric);
	sim_opa_route_adaptively(sim);
	sim->scenario.tick = tick;
	sim_start(sim);
	record_quarantine(sim, stranger);
	return sim;
}

void sim_opa_build_fat_tree(struct sim *sim, struct sim_shape shape)
{
	sim_build_fat_tree(sim, &style, shape.radix, shape.pods);
	sim_add_broadcast_group(sim);
	add_virtual_fabrics(sim->truth.fabric);
	if (!shape.pods)
		sim_opa_route_adaptively(sim);
	sim_flap_cables(sim, shape.flapping);
	sim_start(sim);
}
