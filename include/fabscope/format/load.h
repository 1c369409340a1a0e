/* Files to a dataset. The content tells the format. Any one thread. */
#pragma once

#include "fabscope/base/input.h"
#include "fabscope/model/store.h"

/* In `wanted`: opens a topology that is only a part of one. */
enum { FORMAT_EXCERPTS = DATA_LINKS };

/*
 * Reads the files ("-" is standard input) and merges them. Data outside `wanted`, an enum data,
 * may be skipped. Initializes *dataset, for the caller to free, only on success.
 */
int format_load(const char *const *paths, size_t count, unsigned wanted, struct dataset *dataset,
		struct error *err);
/* Whether a file that starts with `head` is in one of the formats. */
bool format_recognize(struct bytes head);
/* As format_load(), for one input that is already open. */
int format_read(struct input *input, unsigned wanted, struct dataset *dataset, struct error *err);
