/* What fabscope says about its own work, kept for the browser. */
#pragma once

#include "pane.h"

/* While this is on, lines do not go to standard error if that is the terminal. */
void messages_divert(bool on);
/* Puts a new warning on the status line. */
void messages_announce(struct ui *ui);

extern const struct pane_type messages_pane;
