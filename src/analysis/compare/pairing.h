/* Which node of an earlier fabric is which of the present one. */
#pragma once

#include "fabscope/model/fabric.h"

/* Each array holds NO_NODE for a node without a partner. */
struct pairing {
	const struct fabric *before, *after;
	node_id *now;	  /* by id in `before` */
	node_id *earlier; /* by id in `after` */
};

/* By GUID; failing that, by a name that no other has, or by standing in the same place. */
struct pairing pairing_make(const struct fabric *before, const struct fabric *after);
void pairing_free(struct pairing *pairing);

/* What a port of `before` is now, and the reverse; or NO_PORT. */
port_id pairing_port_now(const struct pairing *pairing, port_id earlier);
port_id pairing_port_earlier(const struct pairing *pairing, port_id now);

/* Whether the node of `before` and its partner are two pieces of hardware. */
bool pairing_is_replacement(const struct pairing *pairing, node_id earlier);

/* Tools trim names, and print a blank for a byte that they will not show. */
bool names_agree(const char *a, const char *b);
