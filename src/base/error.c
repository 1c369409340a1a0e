#include "fabscope/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(struct error *err, enum error_kind kind, const char *format, ...)
{
	char message[sizeof(err->message)]; /* an argument may be the old message */
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	err->kind = kind;
	memcpy(err->message, message, strlen(message) + 1);
}

int error_prefix(struct error *err, const char *format, ...)
{
	char context[sizeof(err->message) / 2];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(context, sizeof(context), format, arguments);
	va_end(arguments);
	error_format(err, err->kind, "%s: %s", context, err->message);
	return -1;
}
