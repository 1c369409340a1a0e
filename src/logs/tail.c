#include "tail.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fabscope/base/alloc.h"

enum { REST_SECONDS = 60 };

int tail_open(struct tail *tail, const char *path, struct error *err)
{
	bool standard = strcmp(path, "-") == 0;
	struct stat status;

	*tail = (struct tail){ .path = standard ? NULL : xstrdup(path) };
	tail->name = standard ? "standard input" : tail->path;
	tail->descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (tail->descriptor < 0 || fstat(tail->descriptor, &status) < 0)
		return error_set(err, "%s: %s", tail->name, strerror(errno));
	if (S_ISDIR(status.st_mode))
		return error_set(err, "%s: %s", tail->name, strerror(EISDIR));
	tail->is_file = S_ISREG(status.st_mode);
	tail->modified = tail->is_file ? status.st_mtime : time(NULL);
	/* The two descriptors share their place in the file. */
	tail->input = input_from_descriptor(tail->name, dup(tail->descriptor), err);
	return tail->input ? 0 : -1;
}

static void close_input(struct tail *tail)
{
	input_close(tail->input);
	tail->input = NULL;
}

void tail_close(struct tail *tail)
{
	close_input(tail);
	if (tail->descriptor >= 0)
		close(tail->descriptor);
	free(tail->path);
}

void tail_stop_waiting(struct tail *tail)
{
	if (!tail->is_file)
		close_input(tail);
}

static size_t read_head(const struct tail *tail, char head[TAIL_HEAD_SIZE])
{
	ssize_t got = pread(tail->descriptor, head, TAIL_HEAD_SIZE, 0);

	return MAX(got, 0);
}

static bool was_truncated(const struct tail *tail)
{
	char head[TAIL_HEAD_SIZE];
	uint64_t done = 0, total = 0;

	tail_measure(tail, &done, &total);
	return total < done || read_head(tail, head) < tail->head_size ||
	       memcmp(head, tail->head, tail->head_size) != 0;
}

ssize_t tail_read(struct tail *tail, void *buffer, size_t size, struct error *err)
{
	struct pollfd ready = { .fd = tail->descriptor, .events = POLLIN };
	ssize_t got;

	if (tail->input) {
		got = input_read(tail->input, buffer, size, err);
		if (got <= 0)
			close_input(tail);
	} else if (tail->is_file ? was_truncated(tail) : poll(&ready, 1, 0) <= 0) {
		return 0;
	} else if ((got = read(tail->descriptor, buffer, size)) < 0) {
		return error_set(err, "%s: %s", tail->name, strerror(errno));
	}
	if (got > 0 && tail->is_file && tail->head_size < TAIL_HEAD_SIZE)
		tail->head_size = read_head(tail, tail->head);
	return got;
}

bool tail_restart(struct tail *tail)
{
	struct stat held, named;

	if (!tail->is_file || fstat(tail->descriptor, &held) < 0)
		return false;
	/* The writer keeps the old file until it is told, so a new one counts once it is in use. */
	if (tail->path && stat(tail->path, &named) == 0 && named.st_size > 0 &&
	    (named.st_ino != held.st_ino || named.st_dev != held.st_dev)) {
		int descriptor = open(tail->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

		if (descriptor < 0)
			return false;
		close(tail->descriptor);
		tail->descriptor = descriptor;
	} else if (!was_truncated(tail)) {
		return false;
	}
	lseek(tail->descriptor, 0, SEEK_SET);
	tail->head_size = 0;
	return true;
}

bool tail_is_at_rest(const struct tail *tail)
{
	struct pollfd pipe = { .fd = tail->descriptor };
	struct stat status;

	if (!tail->is_file)
		return poll(&pipe, 1, 0) > 0;
	return fstat(tail->descriptor, &status) == 0 && time(NULL) - status.st_mtime > REST_SECONDS;
}

void tail_measure(const struct tail *tail, uint64_t *done, uint64_t *total)
{
	struct stat status;

	if (tail->is_file && fstat(tail->descriptor, &status) == 0) {
		*done += lseek(tail->descriptor, 0, SEEK_CUR);
		*total += status.st_size;
	}
}
