#include "progress_line.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "fabscope/base/text.h"

enum { TICK_NS = 250000000, SECOND_NS = 1000000000, LINE_WIDTH = 60 };

static bool wait_for_tick(struct progress_line *line)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += (until.tv_nsec + TICK_NS) / SECOND_NS;
	until.tv_nsec = (until.tv_nsec + TICK_NS) % SECOND_NS;
	if (line->running)
		pthread_cond_timedwait(&line->ended, &line->lock, &until);
	return line->running;
}

static void *show(void *context)
{
	struct progress_line *line = context;
	char text[LINE_WIDTH] = "";

	pthread_mutex_lock(&line->lock);
	while (wait_for_tick(line)) {
		snprintf(text, sizeof(text), line->progress.total ? "%s: %s of %s" : "%s",
			 line->activity, text_count(line->progress.done).text,
			 text_count(line->progress.total).text);
		fprintf(stderr, "%-*s\r", LINE_WIDTH, text);
	}
	pthread_mutex_unlock(&line->lock);
	if (*text)
		fprintf(stderr, "%*s\r", LINE_WIDTH, "");
	return NULL;
}

void progress_line_start(struct progress_line *line, const char *activity, bool quiet)
{
	*line = (struct progress_line){ .activity = activity,
					.lock = PTHREAD_MUTEX_INITIALIZER,
					.ended = PTHREAD_COND_INITIALIZER,
					.running = !quiet && isatty(STDERR_FILENO) };
	if (line->running && pthread_create(&line->thread, NULL, show, line) != 0)
		line->running = false;
}

void progress_line_stop(struct progress_line *line)
{
	if (!line->running)
		return;
	pthread_mutex_lock(&line->lock);
	line->running = false;
	pthread_cond_signal(&line->ended);
	pthread_mutex_unlock(&line->lock);
	pthread_join(line->thread, NULL);
}
