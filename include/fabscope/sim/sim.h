/* A fabric that answers MADs: the demo, and the tests' second transport. */
#pragma once

#include "fabscope/mad/transport.h"
#include "fabscope/model/store.h"

struct sim;

/* Whether `what` names a built-in fabric: ib, opa or [opa,]RADIX[,PODS[,FLAPPING]]. */
bool sim_is_builtin(const char *what);
struct sim *sim_builtin(const char *what, struct error *err);
/* Serves the dataset as it is. Takes it over, even on failure. */
struct sim *sim_from_dataset(struct dataset *dataset, struct error *err);

/* Attaches at the simulator's local port. Closing the transport frees the simulator. */
struct transport sim_transport(struct sim *sim);
