#include "fabscope/logs/logs.h"

#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"
#include "parser.h"
#include "sketch.h"
#include "tail.h"

enum { POLL_MS = 100, PUBLISH_MS = 250, BINARY_AFTER_BYTES = 1 << 20 };

struct log {
	struct tail tail;
	struct parser *parser;
	bool is_busy; /* it has given bytes since it was last flushed */
	bool has_failed;
};

struct logs {
	LIST(struct log) all;
	struct scribe scribe;
	struct dataset sketch;
	struct store *store;
	bool alone;
	uint64_t published_edits;
	int64_t published_ms;

	pthread_t thread;
	bool is_followed;
	int stop; /* an eventfd */
};

bool logs_recognize(struct bytes head)
{
	struct scribe scribe = { .book = logbook_new() };
	struct parser *parser = parser_new(&scribe, time(NULL));
	size_t size = MIN(head.size, PARSER_BUFFER_SIZE);

	memcpy(parser->buffer, head.data, size);
	parser_take(parser, size);
	parser_flush(parser, true);

	bool found = parser->known_lines;

	parser_free(parser);
	logbook_release(scribe.book);
	return found;
}

struct logs *logs_open(const char *const *paths, size_t count, struct error *err)
{
	struct logs *logs = xcalloc(1, sizeof(*logs));

	logs->scribe.book = logbook_new();
	dataset_init(&logs->sketch, DIALECT_IB);
	logs->stop = eventfd(0, EFD_CLOEXEC);
	for (size_t i = 0; i < count; i++) {
		struct log log = { 0 };
		int result = tail_open(&log.tail, paths[i], err);

		log.parser = parser_new(&logs->scribe, log.tail.modified);
		LIST_ADD(&logs->all, log);
		if (result < 0) {
			logs_close(logs);
			return NULL;
		}
	}
	if (count)
		text_copy(logs->sketch.status.name, sizeof(logs->sketch.status.name),
			  basename(logs->all.items[0].tail.name));
	return logs;
}

static void stop_following(struct logs *logs)
{
	if (!logs->is_followed)
		return;
	eventfd_write(logs->stop, 1);
	pthread_join(logs->thread, NULL);
	eventfd_read(logs->stop, &(eventfd_t){ 0 });
	logs->is_followed = false;
}

void logs_close(struct logs *logs)
{
	if (!logs)
		return;
	stop_following(logs);
	for (size_t i = 0; i < logs->all.count; i++) {
		tail_close(&logs->all.items[i].tail);
		parser_free(logs->all.items[i].parser);
	}
	free(logs->all.items);
	logbook_release(logs->scribe.book);
	dataset_free(&logs->sketch);
	close(logs->stop);
	free(logs);
}

static void measure(struct logs *logs)
{
	struct logbook *book = logs->scribe.book;

	book->bytes_read = book->bytes_total = 0;
	for (size_t i = 0; i < logs->all.count; i++)
		tail_measure(&logs->all.items[i].tail, &book->bytes_read, &book->bytes_total);
}

/* A node's ports are fixed once it is sketched, so the sketch waits for all that there is. */
static void publish(struct logs *logs, bool caught_up)
{
	struct logbook *book = logs->scribe.book;

	measure(logs);
	if (caught_up)
		book->bytes_total = book->bytes_read;
	if (logs->alone && caught_up)
		sketch_update(logs->sketch.fabric, book);
	if (logs->alone)
		store_publish(logs->store, &logs->sketch);
	store_publish_logs(logs->store, logbook_copy(book));
	logs->published_edits = book->edits;
	logs->published_ms = clock_ms();
}

static int refuse_binary(const struct log *log, struct error *err)
{
	return log->parser->has_nul && !log->parser->known_lines
		       ? error_set(
				 err,
				 "%s: NUL bytes and no log line: this is binary or UTF-16, not a log",
				 log->tail.name)
		       : 0;
}

/* Returns 1 if there were bytes, 0 if not, or -1. */
static int read_some(struct log *log, struct error *err)
{
	struct parser *parser = log->parser;
	ssize_t got = tail_read(&log->tail, parser->buffer + parser->held,
				PARSER_BUFFER_SIZE - parser->held, err);

	if (got <= 0)
		return got < 0 ? -1 : 0;
	parser_take(parser, got);
	log->is_busy = true;
	return 1;
}

static void tell_format(const struct log *log, uint64_t opensm_lines)
{
	const struct parser *parser = log->parser;

	if (!parser->known_lines)
		VERBOSE(SUBSYSTEM_LOGS, LEVEL_WARN,
			"%s: no line is OpenSM's or tells of Open MPI's transports",
			log->tail.name);
	else
		VERBOSE(SUBSYSTEM_LOGS, LEVEL_CHOICE,
			"%s: read as %s, by the form of %" PRIu64 " lines", log->tail.name,
			opensm_lines ? "an OpenSM log" : "Open MPI output, not an OpenSM log",
			parser->known_lines);
}

static int read_whole(struct logs *logs, struct log *log, struct progress *progress,
		      struct error *err)
{
	struct logbook *book = logs->scribe.book;
	uint64_t opensm_lines = book->opensm_lines;
	int result;

	while ((result = read_some(log, err)) > 0) {
		measure(logs);
		progress_step(progress, book->bytes_read, book->bytes_total);
		/* A hole left by truncation is at the start, and may be of any size in a file. */
		if (!log->tail.is_file && log->parser->bytes > BINARY_AFTER_BYTES &&
		    refuse_binary(log, err) < 0)
			return -1;
	}
	parser_flush(log->parser, true);
	if (result < 0 || refuse_binary(log, err) < 0)
		return -1;
	if (!log->parser->bytes)
		return error_set(err, "%s: the log is empty", log->tail.name);
	tell_format(log, book->opensm_lines - opensm_lines);
	return 0;
}

int logs_read(struct logs *logs, struct store *store, bool alone, struct progress *progress,
	      struct error *err)
{
	logs->store = store;
	logs->alone = alone;
	for (size_t i = 0; i < logs->all.count; i++)
		if (read_whole(logs, &logs->all.items[i], progress, err) < 0)
			return -1;
	publish(logs, true);
	return 0;
}

/*
 * Returns whether there may be more at once. What is open is entered only after a pause, since
 * the rest of a record is usually just behind.
 */
static bool follow_one(struct logs *logs, struct log *log, bool after_pause)
{
	struct logbook *book = logs->scribe.book;
	struct error err;
	int result = log->has_failed ? 0 : read_some(log, &err);

	if (result == 0 && !log->has_failed && tail_restart(&log->tail)) {
		VERBOSE(SUBSYSTEM_LOGS, LEVEL_CHOICE,
			"%s: rotated or truncated; reading from its start", log->tail.name);
		parser_flush(log->parser, true);
		return true;
	}
	if (result == 0 && log->is_busy && after_pause) {
		parser_flush(log->parser, tail_is_at_rest(&log->tail));
		log->is_busy = false;
		result = refuse_binary(log, &err);
	}
	if (result == 0)
		log->parser->opensm.calendar.latest = time(NULL);
	if (result < 0) {
		log->has_failed = true;
		text_copy(book->problem, sizeof(book->problem), err.message);
		book->edits++;
	}
	return result > 0;
}

/* Returns false once it is asked to stop. */
static bool pause_for(const struct logs *logs, int milliseconds)
{
	return poll(&(struct pollfd){ .fd = logs->stop, .events = POLLIN }, 1, milliseconds) <= 0;
}

static void *follow(void *argument)
{
	struct logs *logs = argument;
	bool more = true, is_behind = true;

	while (pause_for(logs, more ? 0 : POLL_MS)) {
		bool after_pause = !more;

		more = false;
		for (size_t i = 0; i < logs->all.count; i++)
			more |= follow_one(logs, &logs->all.items[i], after_pause);
		if (more ? clock_ms() - logs->published_ms >= PUBLISH_MS
			 : is_behind || logs->scribe.book->edits != logs->published_edits) {
			publish(logs, !more);
			is_behind = more;
		}
	}
	return NULL;
}

int logs_follow(struct logs *logs, struct store *store, bool alone, struct error *err)
{
	stop_following(logs);
	logs->store = store;
	logs->alone = alone;
	for (size_t i = 0; i < logs->all.count; i++)
		tail_stop_waiting(&logs->all.items[i].tail);
	publish(logs, false);

	int failure = pthread_create(&logs->thread, NULL, follow, logs);

	logs->is_followed = !failure;
	return failure ? error_set(err, "cannot follow the logs: %s", strerror(failure)) : 0;
}
