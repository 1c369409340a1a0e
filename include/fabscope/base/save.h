/* Writes a file so that it is either whole or as it was before. */
#pragma once

#include "fabscope/base/out.h"

/*
 * Calls `write`, and puts what it wrote at `path` only if it returned 0 and all of it reached
 * the disk. An existing file is replaced only if `overwrite` is set. Any thread.
 */
int save_file(const char *path, bool overwrite,
	      int (*write)(struct out *out, void *context, struct error *err), void *context,
	      struct error *err);
