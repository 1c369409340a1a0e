/* The bytes of a log, and then those that are added to it or to the file that takes its name. */
#pragma once

#include <time.h>

#include "fabscope/base/input.h"

enum { TAIL_HEAD_SIZE = 64 };

struct tail {
	char *path; /* NULL for standard input */
	const char *name;
	int descriptor;
	struct input *input; /* which undoes gzip; NULL once it has reached the end */
	bool is_file;
	time_t modified;
	/* An emptied file may have grown past our place since, but it starts differently. */
	char head[TAIL_HEAD_SIZE];
	size_t head_size;
};

/* Close *tail whatever the result. */
int tail_open(struct tail *tail, const char *path, struct error *err);
void tail_close(struct tail *tail);

/* Makes reads from a pipe return what there is, without waiting. */
void tail_stop_waiting(struct tail *tail);
/* Returns how many bytes were read, 0 if there are none now, or -1. */
ssize_t tail_read(struct tail *tail, void *buffer, size_t size, struct error *err);
/* Once there is nothing to read: starts over if the log was rotated or truncated. */
bool tail_restart(struct tail *tail);
/* Whether nothing writes to it any more, so that a last line without its end is whole. */
bool tail_is_at_rest(const struct tail *tail);
/* Adds how far it is in the file, and that file's size. */
void tail_measure(const struct tail *tail, uint64_t *done, uint64_t *total);
