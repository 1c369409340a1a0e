/* The fabric as far as logs tell it, for when there is no other source. */
#pragma once

#include "fabscope/model/fabric.h"
#include "fabscope/model/logbook.h"

/* Adds what is new. A node whose own GUID the logs do not give goes by its port's. */
void sketch_update(struct fabric *fabric, const struct logbook *book);
