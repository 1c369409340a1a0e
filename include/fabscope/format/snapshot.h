/* opareport's snapshot XML, for both dialects. Any one thread. */
#pragma once

#include "fabscope/base/input.h"
#include "fabscope/base/out.h"
#include "fabscope/model/store.h"

/* Whether a file that starts with `head` is a snapshot. */
bool snapshot_recognize(struct bytes head);

/*
 * Fills an empty dataset, and sets its dialect. Data outside `wanted`, an enum data, may be
 * skipped. On failure the dataset is only good for freeing.
 */
int snapshot_read(struct input *input, unsigned wanted, struct dataset *dataset, struct error *err);

/* Writes all that the view holds. `arguments` is the command line, for the root element. */
void snapshot_write(const struct view *view, const char *arguments, struct out *out);
