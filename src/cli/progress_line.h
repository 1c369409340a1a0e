/* A line on standard error that shows how far a fetch has come. */
#pragma once

#include <pthread.h>

#include "fabscope/base/progress.h"

struct progress_line {
	struct progress progress;
	const char *activity;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t ended;
	bool running;
};

/* Shows nothing unless standard error is a terminal, nor for work that ends quickly. */
void progress_line_start(struct progress_line *line, const char *activity, bool quiet);
void progress_line_stop(struct progress_line *line);
