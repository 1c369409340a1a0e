/* What a plan says of a node, a manager or a link, laid out as the verify reports have it. */
#pragma once

#include "links.h"

/* `lead` starts the first line, after `indent` spaces. */
void print_planned_node(struct printer *printer, unsigned indent, const char *lead,
			const struct plan_port *node);
/* `found` is the node that it runs on, or NO_NODE. */
void print_planned_manager(struct printer *printer, unsigned indent, const char *lead,
			   const struct plan_port *manager, node_id found);
/* A link's line, once it is indented by `indent`. `detail` is as in link_pieces.c. */
void print_planned_end(struct printer *printer, unsigned indent, const struct plan_link *link,
		       unsigned end, int detail);

/* Each leaves its element open. `item` numbers it among its kind. */
void open_planned_node(struct printer *printer, const char *element, uint32_t item);
void open_planned_manager(struct printer *printer, const char *element, uint32_t item,
			  node_id found);
void open_planned_link(struct printer *printer, const char *element, uint32_t item, int detail);
void open_planned_end(struct printer *printer, const struct plan_link *link, unsigned end,
		      int detail);

/* The focus, with what it picked from this part of the plan. */
void show_planned_focus(struct printer *printer, enum plan_part part);
