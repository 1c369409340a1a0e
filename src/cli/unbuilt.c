/* Weak stand-ins for modules that are not written yet. */
#include <stdlib.h>

#include "fabscope/discover/discover.h"
#include "fabscope/mad/local.h"
#include "fabscope/report/report.h"
#include "fabscope/ui/ui.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define WEAK __attribute__((weak))
#define MISSING error_set(err, "%s is not built yet", __func__)

WEAK struct discovery *discover_new(struct transport t, struct store *s,
				    const struct discover_options *o, struct error *err)
{
	MISSING;
	return NULL;
}
WEAK void discover_free(struct discovery *d)
{
}
WEAK int discover_start(struct discovery *d, struct error *err)
{
	return MISSING;
}
WEAK int discover_fetch(struct discovery *d, const struct interest *w, const struct selection *s,
			struct progress *p, struct error *err)
{
	return MISSING;
}
WEAK int discover_clear_counters(struct discovery *d, const port_id *p, size_t n, uint64_t c,
				 struct error *err)
{
	return MISSING;
}
WEAK struct local_port *local_ports(size_t *count)
{
	*count = 0;
	return NULL;
}
WEAK int local_open(const char *a, const char *p, struct transport *t, struct error *err)
{
	return MISSING;
}
