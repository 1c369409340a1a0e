/* The panes that list a switch's tables, a cable's users and the analyses of every route. */
#pragma once

#include "pane.h"

/* Opens the one that the action asks for. False if it is not such an action. */
bool route_tables_act(struct ui *ui, enum action action, struct subject cursor);
