/* Reads OpenSM's logs and Open MPI's output into a logbook, once or as they grow. */
#pragma once

#include "fabscope/base/blob.h"
#include "fabscope/base/error.h"
#include "fabscope/base/progress.h"
#include "fabscope/model/store.h"

struct logs;

/* Whether a file that starts with `head` has lines of either. */
bool logs_recognize(struct bytes head);

/* "-" is standard input. Nothing is read yet. Returns NULL with *err set. */
struct logs *logs_open(const char *const *paths, size_t count, struct error *err);
/* Stops following at once. Accepts NULL. */
void logs_close(struct logs *logs);

/*
 * Each publishes the logbook in `store`. With `alone` there is no other source, and the nodes and
 * links that the logs mention are published too.
 */
int logs_read(struct logs *logs, struct store *store, bool alone, struct progress *progress,
	      struct error *err);
/* On a thread of its own, across rotation and truncation. Call it again to change the store. */
int logs_follow(struct logs *logs, struct store *store, bool alone, struct error *err);
