/* What the Watch pane's drawing and its actions share. The browser's thread only. */
#pragma once

#include "fabscope/analysis/watch.h"
#include "pane.h"

struct watched_cable {
	port_id listed; /* its port in ui_watched() */
	struct watch watch;
};

struct watch_state {
	LIST(struct watched_cable) cables;
	size_t cursor, first_shown;
	struct area list;     /* where the cables were last listed */
	port_id beacon_asked; /* while the user is asked to confirm */
	bool bell;
};

/* Follows the watch list and the view, and rings the bell for a new verdict. */
void watch_state_follow(struct pane *pane);
void watch_state_close(struct pane *pane);
/* NULL if nothing is watched. */
struct watched_cable *watch_state_current(const struct pane *pane);
