/* The demo cluster's cabling, and the marks that its past has left. */
#include "cluster.h"

#include <stdio.h>

enum {
	SPINES = 4,
	COMPUTE_LEAVES = 8,
	HOSTS_PER_LEAF = CLUSTER_COMPUTE / COMPUTE_LEAVES,
	FIRST_UPLINK = 25,
	AGGREGATION_DEVICE_ID = 0xcf09,
};

struct site {
	struct sim_builder builder;
	struct sim_cluster *cluster;
	node_id spines[SPINES];
	unsigned spine_ports_used;
};

static node_id add_leaf(struct site *site, const char *role, unsigned number, struct rate best,
			unsigned cables_per_spine)
{
	char name[DESCRIPTION_SIZE];

	snprintf(name, sizeof(name), "%s%02u", role, number);
	node_id leaf =
		sim_build_switch(&site->builder, name, site->builder.style->switch_ports, best);

	for (unsigned i = 0; i < SPINES * cables_per_spine; i++)
		sim_build_cable(&site->builder, leaf, FIRST_UPLINK + i,
				site->spines[i / cables_per_spine],
				site->spine_ports_used + 1 + i % cables_per_spine);
	site->spine_ports_used += cables_per_spine;
	return leaf;
}

static node_id add_host(struct site *site, const char *role, int digits, unsigned number,
			unsigned unit, unsigned port_count, struct rate best)
{
	char name[DESCRIPTION_SIZE];

	snprintf(name, sizeof(name), "%s%0*u", role, digits, number);
	return sim_build_adapter(&site->builder, name, unit, port_count, best);
}

static void add_spines(struct site *site)
{
	const struct sim_style *style = site->builder.style;
	unsigned ports = style->switch_ports + style->has_extras;
	char name[DESCRIPTION_SIZE];

	for (unsigned i = 0; i < SPINES; i++) {
		snprintf(name, sizeof(name), "spine%02u", i + 1);
		site->spines[i] = sim_build_switch(&site->builder, name, ports, style->rate);
	}
}

static void add_compute(struct site *site)
{
	struct rate rate = site->builder.style->rate;
	node_id leaf = NO_NODE;

	for (unsigned i = 0; i < CLUSTER_COMPUTE; i++) {
		if (i % HOSTS_PER_LEAF == 0)
			leaf = add_leaf(site, "leaf", i / HOSTS_PER_LEAF + 1, rate, 3);
		site->cluster->compute[i] =
			sim_build_cable(&site->builder, add_host(site, "n", 3, i + 1, 0, 1, rate),
					1, leaf, i % HOSTS_PER_LEAF + 1);
	}
}

static void add_gpus(struct site *site)
{
	struct rate rate = site->builder.style->gpu_rate;

	for (unsigned rail = 0; rail < CLUSTER_RAILS; rail++) {
		node_id leaf = add_leaf(site, "gpuleaf", rail + 1, rate, 4);

		for (unsigned i = 0; i < CLUSTER_GPU; i++)
			site->cluster->gpu[rail][i] = sim_build_cable(
				&site->builder, add_host(site, "gpu", 2, i + 1, rail, 1, rate), 1,
				leaf, i + 1);
	}
}

static void add_extras(struct site *site, node_id leaf)
{
	struct sim_builder *builder = &site->builder;
	const struct sim_style *style = builder->style;
	uint64_t guid = style->switch_guid + 0x10000;
	node_id router = sim_add_node(builder->sim, NODE_ROUTER, guid, 1, style->rate, "router01");

	sim_build_cable(builder, router, 1, leaf, CLUSTER_STORAGE + 3);
	for (unsigned i = 0; i < SPINES; i++) {
		struct fabric *fabric = builder->sim->truth.fabric;
		uint64_t spine_guid = fabric_node(fabric, site->spines[i])->guid;
		node_id id = sim_add_node(builder->sim, NODE_ADAPTER, spine_guid + 8, 1,
					  style->rate, "Mellanox Technologies Aggregation Node");
		struct node *node = fabric_edit_node(fabric, id);

		node->system_guid = spine_guid;
		node->device_id = AGGREGATION_DEVICE_ID;
		sim_build_cable(builder, id, 1, site->spines[i], style->switch_ports + 1);
	}
}

static void add_services(struct site *site)
{
	struct sim_builder *builder = &site->builder;
	const struct sim_style *style = builder->style;
	node_id leaves[2];

	for (unsigned i = 0; i < 2; i++) {
		leaves[i] = add_leaf(site, "ioleaf", i + 1, style->rate, 2);
		node_id login = add_host(site, "login", 2, i + 1, 0, 1, style->rate);
		node_id admin = add_host(site, "admin", 2, i + 1, 0, 1, style->rate);
		port_id port = sim_build_cable(builder, admin, 1, leaves[i], CLUSTER_STORAGE + 2);

		sim_build_cable(builder, login, 1, leaves[i], CLUSTER_STORAGE + 1);
		sim_set_manager(builder->sim, port, i ? MANAGER_STANDBY : MANAGER_MASTER, 14 - i);
		if (!i)
			sim_attach(builder->sim, port);
	}
	for (unsigned i = 0; i < CLUSTER_STORAGE; i++) {
		node_id server = add_host(site, "oss", 2, i + 1, 0, 1 + style->has_extras,
					  style->storage_rate);

		site->cluster->storage[i] =
			sim_build_cable(builder, server, 1, leaves[i % 2], i + 1);
		if (style->has_extras)
			sim_build_cable(builder, server, 2, leaves[!(i % 2)], i + 1);
	}
	if (style->has_extras)
		add_extras(site, leaves[0]);
}

static void add_troubles(struct sim *sim, struct sim_cluster *cluster)
{
	const struct sim_style *style = cluster->style;

	cluster->failing = sim_find_port(sim, "leaf03", FIRST_UPLINK + 3);
	sim_set_counter(sim, cluster->failing, style->damage, 1874);
	sim_set_counter(sim, cluster->failing, COUNTER_RCV_ERRORS, 96);

	cluster->flapping = sim_find_port(sim, "leaf05", 7);
	sim_set_counter(sim, cluster->flapping, COUNTER_LINK_DOWNS, 23);
	sim_set_counter(sim, fabric_port(sim->truth.fabric, cluster->flapping)->peer,
			COUNTER_LINK_DOWNS, 23);

	cluster->narrow = sim_find_port(sim, "leaf06", 12);
	sim_set_rate(sim, cluster->narrow, style->narrow_rate);

	cluster->scarred = sim_find_port(sim, "leaf02", 14);
	sim_set_counter(sim, cluster->scarred, style->damage, 60000);

	cluster->saturated = cluster->storage[CLUSTER_STORAGE - 2];
	sim_node_at(sim, cluster->saturated)->quirks = QUIRK_NO_EXTENDED_ERRORS;
	sim_set_counter(sim, cluster->saturated, style->damage, style->damage_limit);
}

struct sim_cluster *sim_build_cluster(struct sim *sim, const struct sim_style *style)
{
	struct site site = {
		.builder = { .sim = sim, .style = style },
		.cluster = xcalloc(1, sizeof(*site.cluster)),
	};

	site.cluster->style = style;
	add_spines(&site);
	add_compute(&site);
	add_gpus(&site);
	add_services(&site);
	add_troubles(sim, site.cluster);
	sim->invented = true;
	sim->scenario = (struct sim_scenario){ .tick = sim_cluster_tick, .context = site.cluster };
	return site.cluster;
}
