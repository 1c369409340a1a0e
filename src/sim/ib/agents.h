/* Simulated InfiniBand equipment. */
#pragma once

#include "../core.h"

/* Each fills in a reply that was started from the request, and returns its status. */
unsigned sim_ib_answer_smp(struct sim *sim, const struct sim_request *request, uint8_t *mad);
unsigned sim_ib_answer_pma(struct sim *sim, const struct sim_request *request, uint8_t *mad);

/* An enum ib_fec_mode. */
unsigned sim_ib_fec_mode(const struct port *port);

struct sim *sim_ib_demo(void);
/* Builds it, and starts the simulator. */
void sim_ib_build_fat_tree(struct sim *sim, struct sim_shape shape);
