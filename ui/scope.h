/* A pattern or a pick, matched anew as the fabric changes. The browser's thread only. */
#pragma once

#include "job.h"

enum { PATTERN_SIZE = 4096 };

/* One outcome, shared by the jobs that were given it. */
struct match {
	int references;
	struct selection *selection; /* empty if the pattern cannot be matched */
	size_t node_count, port_count;
	char *complaint; /* why it holds nothing, or NULL */
};

/* Both accept NULL. */
struct match *match_retain(struct match *match);
void match_release(struct match *match);

/* Zero is not set. */
struct matcher {
	struct matcher_request {
		char pattern[PATTERN_SIZE]; /* "" for a pick */
		struct subject pick;
	} request;
	char text[PATTERN_SIZE]; /* as the user knows it */
	unsigned needs;		 /* enum data */
	struct job *job;
	struct match *match; /* NULL until it was matched */
};

/* Takes a pattern, or the name of one in the [focuses] settings. "" clears the matcher. */
int matcher_set(struct ui *ui, struct matcher *matcher, const char *text, size_t *mistake_at,
		struct error *err);
void matcher_clear(struct matcher *matcher);
/* For every frame. True if there is a new match. */
bool matcher_keep(struct matcher *matcher);

/* Whether every scope that is set has been matched. */
bool scopes_are_settled(const struct ui *ui);
