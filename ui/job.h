/*
 * A result that is computed on a thread of its own, and kept up to date while a pane shows it.
 * Every call is for the browser's thread; only `run` and `free_result` may be called on another.
 */
#pragma once

#include "pane.h"

struct job_type {
	/*
	 * Returns the result, or NULL with *err set. It should stop once query->progress is
	 * cancelled. What it adds to query->wants is fetched, and it then runs again.
	 */
	void *(*run)(const struct query *query, const void *argument, struct error *err);
	void (*free_result)(void *result);
	size_t argument_size;
	/* Too slow to follow every change: it runs again for a new argument, focus or refresh. */
	bool once;
	bool self_contained; /* the result does not point into the view, so job_view() is NULL */
	/* It is given no focus and no ends, and does not follow them or the detail. */
	bool unscoped;
};

struct job;

/* Starts with an argument of zeros. Nothing runs before job_keep(). */
struct job *job_new(struct ui *ui, const struct job_type *type);
/* Cancels it, without waiting. Accepts NULL. */
void job_free(struct job *job);

/* Copies the argument. If its bytes differ from the last, the run under way is cancelled. */
void job_set_argument(struct job *job, const void *argument);
/* An enum data to fetch first. If the source cannot give it, the job fails and says what can. */
void job_set_needs(struct job *job, unsigned needs);
/* Likewise, but the job runs without what cannot be had. */
void job_set_uses(struct job *job, unsigned uses);
/*
 * A result pins a generation, which on a large fabric soon shares nothing with the newest. So
 * unless it is a slow job's, it is dropped once it has been out of sight for a while.
 */
void job_on_rest(struct job *job, void (*dropping)(void *context), void *context);

/*
 * Call it from every draw that shows the result. It starts a run if the result is out of date, at
 * a pace that suits what a run costs. Returns the latest result, or NULL if there is none yet or
 * the last run failed. Ask job_result() again in a later callback: see job_on_rest().
 */
const void *job_keep(struct job *job);
/* What job_keep() last returned, and the view that it was computed from. */
const void *job_result(const struct job *job);
const struct view *job_view(const struct job *job);
/* When the run that gave it began. There must be a result. */
int64_t job_started_ms(const struct job *job);
bool job_is_running(const struct job *job);
/* Why the last run failed, or NULL. */
const char *job_failure(const struct job *job);
/* Whether the result is for the present argument and focus, if perhaps for an older view. */
bool job_is_settled(const struct job *job);

/* For when there is no result: draws the failure, or how far the fetch or the run has come. */
void job_draw_wait(const struct job *job, struct area area);
