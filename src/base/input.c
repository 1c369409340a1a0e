#include "fabscope/base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "fabscope/base/alloc.h"

struct input {
	char *name;
	gzFile file;  /* NULL once everything is in the buffer */
	char *buffer; /* what is unread lies from `start` to `end`, and a NUL follows it */
	size_t start, end, capacity;
	uint64_t line;
};

static struct input *input_new(const char *name, size_t capacity)
{
	struct input *input = xcalloc(1, sizeof(*input));

	input->name = xstrdup(name);
	input->capacity = capacity;
	input->buffer = xmalloc(capacity + 1);
	input->buffer[0] = '\0';
	return input;
}

struct input *input_from_descriptor(const char *name, int descriptor, struct error *err)
{
	gzFile file = descriptor < 0 ? NULL : gzdopen(descriptor, "rb");

	if (!file) {
		error_set(err, "%s: %s", name, strerror(errno));
		return NULL;
	}
	struct input *input = input_new(name, INPUT_PEEK_SIZE);

	input->file = file;
	return input;
}

struct input *input_open(const char *path, struct error *err)
{
	if (strcmp(path, "-") == 0)
		return input_from_descriptor("standard input", dup(STDIN_FILENO), err);
	return input_from_descriptor(path, open(path, O_RDONLY | O_CLOEXEC), err);
}

struct input *input_from_memory(const char *name, const void *bytes, size_t size)
{
	struct input *input = input_new(name, size);

	if (size)
		memcpy(input->buffer, bytes, size);
	input->end = size;
	input->buffer[size] = '\0';
	return input;
}

void input_close(struct input *input)
{
	if (!input)
		return;
	if (input->file)
		gzclose(input->file);
	free(input->buffer);
	free(input->name);
	free(input);
}

const char *input_name(const struct input *input)
{
	return input->name;
}

uint64_t input_line_number(const struct input *input)
{
	return input->line;
}

/* Fills `buffer` unless the file ends first, and then closes it. */
static ssize_t read_file(struct input *input, void *buffer, size_t size, struct error *err)
{
	unsigned wanted = MIN(size, INT_MAX);
	int got = gzread(input->file, buffer, wanted), cause = errno, status;

	gzerror(input->file, &status);
	if (status == Z_ERRNO)
		return error_set(err, "%s: %s", input->name, strerror(cause));
	if (status != Z_OK)
		return error_set(err, "%s: the gzip data is %s", input->name,
				 status == Z_BUF_ERROR ? "cut short" : "damaged");
	if ((unsigned)got < wanted) {
		gzclose(input->file);
		input->file = NULL;
	}
	return got;
}

static int refill(struct input *input, struct error *err)
{
	input->end -= input->start;
	memmove(input->buffer, input->buffer + input->start, input->end);
	input->start = 0;
	if (input->end == input->capacity) {
		input->capacity *= 2;
		input->buffer = xreallocarray(input->buffer, input->capacity + 1, 1);
	}
	ssize_t got =
		read_file(input, input->buffer + input->end, input->capacity - input->end, err);

	input->end += MAX(got, 0);
	input->buffer[input->end] = '\0';
	return got < 0 ? -1 : 0;
}

int input_peek(struct input *input, struct bytes *head, struct error *err)
{
	if (input->file && input->end - input->start < INPUT_PEEK_SIZE && refill(input, err) < 0)
		return -1;
	*head = (struct bytes){ input->buffer + input->start, input->end - input->start };
	return 0;
}

ssize_t input_read(struct input *input, void *buffer, size_t size, struct error *err)
{
	if (input->start == input->end)
		return input->file ? read_file(input, buffer, size, err) : 0;
	size = MIN(size, input->end - input->start);
	memcpy(buffer, input->buffer + input->start, size);
	input->start += size;
	return (ssize_t)size;
}

int input_line(struct input *input, char **line, struct error *err)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	size_t length, unread;
	char *text;

	for (;;) {
		text = input->buffer + input->start;
		unread = input->end - input->start;
		length = strcspn(text, "\r\n");
		/* One byte past the line's end tells CR from CRLF. */
		if (!input->file || length + 1 < unread || length > INPUT_LINE_LIMIT)
			break;
		if (refill(input, err) < 0)
			return -1;
	}
	if (unread == 0)
		return 0;
	input->line++;
	if (length > INPUT_LINE_LIMIT)
		return input_error(input, err, "the line is longer than the limit of %d bytes",
				   INPUT_LINE_LIMIT);
	if (length < unread && text[length] == '\0')
		return input_error(
			input, err,
			"a NUL byte: this is binary or UTF-16, not UTF-8 text; unpack an archive first");
	input->start +=
		length + (length < unread) + (text[length] == '\r' && text[length + 1] == '\n');
	text[length] = '\0';
	*line = text + (input->line == 1 && strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0);
	return 1;
}

int input_error(const struct input *input, struct error *err, const char *format, ...)
{
	char message[sizeof(err->message)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	return error_set(err, "%s:%" PRIu64 ": %s", input->name, input->line, message);
}
