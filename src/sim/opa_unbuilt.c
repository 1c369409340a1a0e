#include <stdlib.h>

#include "core.h"

__attribute__((weak)) const struct sim_dialect sim_opa_dialect;
__attribute__((weak)) struct sim *sim_opa_demo(void)
{
	abort();
}
