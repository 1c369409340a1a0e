/* Which links a report is about, in the order that opareport lists them. Any thread. */
#pragma once

#include "fabscope/analysis/query.h"

enum link_scope {
	LINKS_ALL,
	LINKS_EXTERNAL, /* between two systems */
	LINKS_TO_ADAPTERS,
	LINKS_BETWEEN_SWITCHES,
	LINKS_EXTERNAL_BETWEEN_SWITCHES,
};

/* Free ports.items. */
struct link_list {
	LIST(port_id) ports; /* the leading end of each link that the focus holds, by GUID */
	size_t total;	     /* of the scope, whatever the focus */
};

/* Whether both ends have one system image GUID, as inside a director's chassis. */
bool link_is_internal(const struct fabric *fabric, port_id a, port_id b);
/* Of the link at this port. */
bool link_is_in_scope(const struct fabric *fabric, enum link_scope scope, port_id port);
/* `focus` may be NULL. */
struct link_list links_in_scope(const struct fabric *fabric, enum link_scope scope,
				const struct selection *focus);
