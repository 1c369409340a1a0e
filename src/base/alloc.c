#include "fabscope/base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void (*failure_handler)(void);

void alloc_on_failure(void (*handler)(void))
{
	failure_handler = handler;
}

static void *checked(void *memory)
{
	if (memory)
		return memory;
	if (failure_handler)
		failure_handler();
	abort();
}

void *xmalloc(size_t size)
{
	return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ? count : 1, size ? size : 1));
}

void *xmemdup(const void *bytes, size_t size)
{
	void *copy = xmalloc(size);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);

	va_end(arguments);
	return checked(length < 0 ? NULL : text);
}

void sort_items(void *items, size_t count, size_t item_size,
		int (*compare)(const void *, const void *, void *), void *context)
{
	if (count > 1)
		qsort_r(items, count, item_size, compare, context);
}
