/* A file or standard input, gzipped or not, read as bytes or as lines. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "fabscope/base/blob.h"
#include "fabscope/base/error.h"

enum { INPUT_PEEK_SIZE = 256 * 1024, INPUT_LINE_LIMIT = 1024 * 1024 };

struct input;

/* "-" is standard input. Returns NULL with *err set. */
struct input *input_open(const char *path, struct error *err);
/* Takes over the descriptor, which may be -1 from a call that has just failed. */
struct input *input_from_descriptor(const char *name, int descriptor, struct error *err);
/* Reads a copy of `bytes`. */
struct input *input_from_memory(const char *name, const void *bytes, size_t size);
void input_close(struct input *input);

const char *input_name(const struct input *input);
/* Of the line that input_line() last returned, from 1. */
uint64_t input_line_number(const struct input *input);

/*
 * The unread bytes, at least INPUT_PEEK_SIZE of them unless the file ends first, followed by a
 * NUL. Consumes nothing. Valid until the next call on `input`.
 */
int input_peek(struct input *input, struct bytes *head, struct error *err);

/* Returns how many bytes were read, 0 at the end, or -1. */
ssize_t input_read(struct input *input, void *buffer, size_t size, struct error *err);

/*
 * The next line without its end (LF, CRLF or CR), terminated, and the caller's to change until
 * the next call. Returns 1, 0 at the end, or -1 for a failed read, a NUL or an overlong line.
 */
int input_line(struct input *input, char **line, struct error *err);

/* "NAME:LINE: message", about the last line read. Returns -1. */
__attribute__((format(printf, 3, 4))) int input_error(const struct input *input, struct error *err,
						      const char *format, ...);
