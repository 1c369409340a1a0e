/* Points and patterns: one parser for -F, -S, -D and the f key. Any thread. */
#pragma once

#include "fabscope/base/error.h"
#include "fabscope/base/out.h"
#include "fabscope/model/selection.h"
#include "fabscope/model/store.h"

struct plan;
struct point;

/*
 * Returns NULL with a usage error, and *mistake_at (if not NULL) at the offending byte. A point
 * that names a file of nodes reads it here.
 */
struct point *point_parse(const char *text, size_t *mistake_at, struct error *err);
void point_free(struct point *point); /* accepts NULL */

/* The enum data that matching needs, apart from the paths that a route adds to `wants`. */
unsigned point_needs(const struct point *point);

/*
 * What the point picks in the view, which may be nothing. Names and GUIDs also pick nodes that are
 * gone, after the others. A route that meets an unread block adds its path to *wants, if not NULL.
 * Returns NULL if the view lacks what the point needs.
 */
struct selection *point_match(const struct point *point, const struct view *view,
			      struct interest *wants, struct error *err);

/*
 * Adds to a selection of this point, once, what it picks in a plan: so the verify reports can be
 * focused on what the fabric lacks. Returns how many nodes, managers and links that is.
 */
size_t point_match_plan(const struct point *point, const struct plan *plan, enum dialect dialect,
			struct selection *selection);

/* Says that the point matches nothing, with the nearest names. Returns -1. */
int point_explain_no_match(const struct point *point, const struct view *view, struct error *err);

/*
 * Adds whole lines that `text` could become: kinds of point, their values, and node names. Of
 * thousands it adds a few hundred, whose common start is that of them all.
 */
void point_complete(const char *text, const struct fabric *fabric, struct names *lines);

/* A line for each kind of point: its syntax, a tab, and what it picks. */
void point_list_kinds(struct out *out);
