/* Thresholds as opamon.conf gives them: a name and a number a line. Any thread. */
#pragma once

#include "fabscope/base/input.h"
#include "fabscope/base/out.h"
#include "fabscope/model/thresholds.h"

/* Replaces both dialects' thresholds: what the file does not name is not checked. */
int threshold_file_read(struct input *input, struct thresholds by_dialect[2], struct error *err);

/* Sets one, by either dialect's name for the counter. Data is in MB. */
int threshold_set(struct thresholds *thresholds, enum dialect dialect, const char *name,
		  const char *value, struct error *err);
/* A line "PREFIX NAME = VALUE" for each one that is checked. */
void threshold_list(const struct thresholds *thresholds, enum dialect dialect, const char *prefix,
		    struct out *out);
