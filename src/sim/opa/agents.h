/* The simulator's Omni-Path agents. Everything here needs the simulator's lock. */
#pragma once

#include "../core.h"
#include "fabscope/mad/opa_wire.h"

/* Each takes a started reply of MAD_SIZE_LIMIT bytes, and returns its status. */
unsigned sim_opa_answer_smp(struct sim *sim, const struct sim_request *request,
			    struct sim_reply *reply);
unsigned sim_opa_answer_pma(struct sim *sim, const struct sim_request *request,
			    struct sim_reply *reply);
unsigned sim_opa_answer_sa(struct sim *sim, const struct sim_request *request,
			   struct sim_reply *reply);

/* What the port says of itself: the truth's record where there is one, kept up with the link. */
void sim_opa_port_info(struct sim *sim, port_id port, port_id arrival, uint8_t *info);
void sim_opa_switch_info(struct sim *sim, node_id node, uint8_t *info);
void sim_opa_manager_info(struct sim *sim, const struct manager *manager, uint8_t *info);

/* Changes one field of the port's PortInfo for good. */
void sim_opa_set_field(struct sim *sim, port_id port, unsigned place, uint64_t value);
/* Notes why the link went down, in PortInfo and in the SA's log. */
void sim_opa_log_down(struct sim *sim, port_id port, unsigned reason, unsigned neighbor_reason,
		      int64_t at_ms);
unsigned sim_opa_quality(struct sim *sim, port_id port);
void sim_opa_set_quality(struct sim *sim, port_id port, unsigned quality);

/* From now on the manager gives the switches of a two-tier fabric port groups. */
void sim_opa_route_adaptively(struct sim *sim);
/* TABLE_PORT_GROUPS or TABLE_GROUP_FORWARDING: a file's own, or else the manager's. */
struct bytes sim_opa_group_table(struct sim *sim, node_id node, enum table_kind kind);
