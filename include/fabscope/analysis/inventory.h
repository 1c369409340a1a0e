/* The plain listings of what a fabric holds. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* A row a cable, named from its switch end; pulled ones stay. Ids are ports. */
extern const struct sheet_type cable_sheet;
/* A row a linked port, with a field a counter. Ids are ports. */
extern const struct sheet_type counter_sheet;

/* Whether the cable at this port, in or pulled, is listed from this end. */
bool cable_starts_at(const struct fabric *fabric, port_id port);
/* Orders rows that were added by port id by name, GUID and port, whatever the source's order. */
void inventory_sort_ports(struct sheet *sheet);
