/* The time at the head of a log line. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Zero but for `latest` is a fresh one. */
struct calendar {
	time_t latest;	  /* a line without a year is of the last year that puts it before this */
	int64_t hour_key; /* the hour that was last looked up, since mktime() is slow */
	time_t hour;
};

/* The last date and time within `length` bytes of the line, in ms since the epoch; else 0. */
int64_t stamp_read(struct calendar *calendar, const char *line, size_t length);
