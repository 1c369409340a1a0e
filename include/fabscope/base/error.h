/* What failed and what to do next. Library code fills one in; the caller chooses where it goes. */
#pragma once

enum error_kind {
	ERROR_FAILED, /* exit status 1 */
	ERROR_USAGE,  /* exit status 2 */
	ERROR_CANCELLED,
};

struct error {
	enum error_kind kind;
	char message[2048]; /* may quote outside text: escape it for display */
};

__attribute__((format(printf, 3, 4))) void error_format(struct error *err, enum error_kind kind,
							const char *format, ...);

/* These are -1, so that `return error_set(err, ...)` reports and fails at once. */
#define error_set(err, ...) error_failure((error_format(err, ERROR_FAILED, __VA_ARGS__), 0))
#define error_usage(err, ...) error_failure((error_format(err, ERROR_USAGE, __VA_ARGS__), 0))
#define error_cancelled(err) error_failure((error_format(err, ERROR_CANCELLED, "cancelled"), 0))

static inline int error_failure(int zero)
{
	return zero - 1;
}

/* Puts "CONTEXT: " before the message. Returns -1. */
__attribute__((format(printf, 2, 3))) int error_prefix(struct error *err, const char *format, ...);
