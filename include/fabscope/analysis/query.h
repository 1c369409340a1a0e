/* Everything that an analysis or a report may ask about. It borrows all that it points to. */
#pragma once

#include "fabscope/base/error.h"
#include "fabscope/base/progress.h"
#include "fabscope/model/selection.h"
#include "fabscope/model/store.h"
#include "fabscope/model/thresholds.h"

struct plan;
struct memo;

/* Only `view` and `thresholds` are never NULL. */
struct query {
	const struct view *view;
	const struct thresholds *thresholds;
	const struct selection *focus;		      /* -F */
	const struct selection *source, *destination; /* -S, -D */
	const struct view *against;		      /* --against */
	const struct plan *plan;		      /* -T */
	int detail;				      /* -d */
	bool exact_focus; /* -L: not the neighbours of the focused ports too */
	node_id node;	  /* for sheets about one node or port, */
	port_id port;	  /* such as a switch's table or a cable's users */
	struct progress *progress;
	struct memo *memo; /* where slow results outlast the query */
	/*
	 * Where a route that meets an unread block leaves its path. The caller has the source fetch
	 * those, and asks again.
	 */
	struct interest *wants;
};
