/* Equipment in a vendor's style, and the fat tree. */
#include <stdio.h>

#include "cluster.h"

enum { GUID_STEP = 16 };

static node_id brand(struct sim_builder *builder, node_id id, uint16_t device_id)
{
	fabric_edit_node(builder->sim->truth.fabric, id)->device_id = device_id;
	return id;
}

node_id sim_build_switch(struct sim_builder *builder, const char *name, unsigned port_count,
			 struct rate best)
{
	uint64_t guid = builder->style->switch_guid + GUID_STEP * (uint64_t)builder->switches++;

	return brand(builder, sim_add_node(builder->sim, NODE_SWITCH, guid, port_count, best, name),
		     builder->style->switch_device_id);
}

node_id sim_build_adapter(struct sim_builder *builder, const char *host, unsigned unit,
			  unsigned port_count, struct rate best)
{
	uint64_t guid = builder->style->adapter_guid + GUID_STEP * (uint64_t)builder->adapters++;
	char name[DESCRIPTION_SIZE + 1];

	snprintf(name, sizeof(name), "%s %s_%u", host, builder->style->adapter_name, unit);
	return brand(builder,
		     sim_add_node(builder->sim, NODE_ADAPTER, guid, port_count, best, name),
		     builder->style->adapter_device_id);
}

port_id sim_build_cable(struct sim_builder *builder, node_id a, unsigned a_port, node_id b,
			unsigned b_port)
{
	const struct fabric *fabric = builder->sim->truth.fabric;
	port_id near = node_port(fabric_node(fabric, a), a_port);

	sim_plug(builder->sim, near, node_port(fabric_node(fabric, b), b_port));
	return near;
}

/* Makes "PREFIXROLE01" and onwards, whose ids follow one another. Returns the first. */
static node_id build_tier(struct sim_builder *builder, const char *prefix, const char *role,
			  int digits, unsigned count, unsigned radix)
{
	node_id first = builder->sim->truth.fabric->node_count;
	char name[DESCRIPTION_SIZE];

	for (unsigned i = 1; i <= count; i++) {
		snprintf(name, sizeof(name), "%s%s%0*u", prefix, role, digits, i);
		sim_build_switch(builder, name, radix, builder->style->rate);
	}
	return first;
}

/* Returns its first spine. */
static node_id build_pod(struct sim_builder *builder, const char *prefix, unsigned radix,
			 unsigned leaf_count)
{
	unsigned half = radix / 2;
	node_id spines = build_tier(builder, prefix, "spine", 2, half, radix);
	node_id leaves = build_tier(builder, prefix, "leaf", 2, leaf_count, radix);
	char name[DESCRIPTION_SIZE];

	for (unsigned leaf = 0; leaf < leaf_count; leaf++) {
		for (unsigned i = 0; i < half; i++) {
			snprintf(name, sizeof(name), "n%05u", builder->adapters + 1);
			node_id host = sim_build_adapter(builder, name, 0, 1, builder->style->rate);
			port_id port = sim_build_cable(builder, host, 1, leaves + leaf, i + 1);

			if (builder->adapters == 1)
				sim_attach(builder->sim, port);
			sim_build_cable(builder, leaves + leaf, half + i + 1, spines + i, leaf + 1);
		}
	}
	return spines;
}

void sim_build_fat_tree(struct sim *sim, const struct sim_style *style, unsigned radix,
			unsigned pods)
{
	struct sim_builder builder = { .sim = sim, .style = style };
	unsigned half = radix / 2;
	node_id cores = build_tier(&builder, "", "core", 3, pods ? half * half : 0, radix);
	char prefix[16];

	if (!pods)
		build_pod(&builder, "", radix, radix);
	for (unsigned pod = 1; pod <= pods; pod++) {
		snprintf(prefix, sizeof(prefix), "p%02u-", pod);
		node_id spines = build_pod(&builder, prefix, radix, half);

		for (unsigned i = 0; i < half * half; i++)
			sim_build_cable(&builder, spines + i / half, half + i % half + 1, cores + i,
					pod);
	}
	sim_set_manager(sim, sim->truth.fabric->local_port, MANAGER_MASTER, 0);
	sim->invented = true;
}
