/* The built-in fabrics, in either dialect. */
#pragma once

#include "core.h"

/* What a vendor's equipment looks like. */
struct sim_style {
	uint64_t adapter_guid, switch_guid; /* the first of each; they go up by 16 */
	uint16_t adapter_device_id, switch_device_id;
	const char *adapter_name; /* "mlx5", for descriptions such as "n001 mlx5_0" */
	unsigned switch_ports;	  /* at least 40 */
	struct rate rate, gpu_rate, storage_rate;
	struct rate narrow_rate; /* what the narrow link trained to */
	enum counter damage;	 /* what a bad cable raises most */
	uint64_t damage_limit;	 /* where that counter saturates on an old agent */
	/* InfiniBand's extras: aggregation nodes, a router, two-port storage adapters. */
	bool has_extras;
};

struct sim_builder {
	struct sim *sim;
	const struct sim_style *style;
	unsigned adapters, switches; /* made so far */
};

node_id sim_build_switch(struct sim_builder *builder, const char *name, unsigned port_count,
			 struct rate best);
/* `unit` is the adapter's number within the host. */
node_id sim_build_adapter(struct sim_builder *builder, const char *host, unsigned unit,
			  unsigned port_count, struct rate best);
/* Returns the port at a's end. */
port_id sim_build_cable(struct sim_builder *builder, node_id a, unsigned a_port, node_id b,
			unsigned b_port);

/* A healthy tree of two tiers, or of three if `pods` is not 0. Its first host is ours. */
void sim_build_fat_tree(struct sim *sim, const struct sim_style *style, unsigned radix,
			unsigned pods);

enum { CLUSTER_COMPUTE = 160, CLUSTER_GPU = 16, CLUSTER_RAILS = 2, CLUSTER_STORAGE = 8 };

/* Who is who in the demo cluster. A trouble is named by the port that suffers most. */
struct sim_cluster {
	const struct sim_style *style;
	port_id compute[CLUSTER_COMPUTE], gpu[CLUSTER_RAILS][CLUSTER_GPU], storage[CLUSTER_STORAGE];
	port_id failing, flapping, narrow, scarred, saturated;
};

/*
 * Builds the cluster and makes sim_cluster_tick() the scenario, with the result as its context. A
 * dialect may add to the truth, and put a tick of its own around that one, before sim_start().
 */
struct sim_cluster *sim_build_cluster(struct sim *sim, const struct sim_style *style);
void sim_cluster_tick(struct sim *sim, int64_t elapsed_ms, void *context);
/* Gives it multicast groups, two storage targets, and a dim lane on the failing cable. */
void sim_equip_cluster(struct sim *sim, const struct sim_cluster *cluster);

/* A multicast group of every host. */
void sim_add_broadcast_group(struct sim *sim);
/* Makes a scenario in which up to `count` cables, never our own, drop and return in turn. */
void sim_flap_cables(struct sim *sim, unsigned count);
