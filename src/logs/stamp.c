#include "stamp.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_LENGTH = sizeof("12:04:06") - 1, MONTH_LENGTH = 3, LEAP_CYCLE = 8 };
/* The log may have been written in another time zone. */
enum { SLACK_SECONDS = 2 * 24 * 3600 };

/* Whether the text starts like `shape`, where 9 is any digit. */
static bool has_shape(const char *text, const char *shape)
{
	for (; *shape; text++, shape++)
		if (*shape == '9' ? !isdigit((unsigned char)*text) : *text != *shape)
			return false;
	return true;
}

static int digits_at(const char *text, int count)
{
	int value = 0;

	for (int i = 0; i < count; i++)
		value = value * 10 + text[i] - '0';
	return value;
}

static const char *skip_back(const char *line, const char *end, const char *characters)
{
	while (end > line && strchr(characters, end[-1]))
		end--;
	return end;
}

/* Reads "Jan 02", "Jan  2", "Jan-02-2024" or "2024-01-02" backwards. Without a year, that is 0. */
static bool read_date(const char *line, const char *clock, struct tm *date)
{
	static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
	const char *end = skip_back(line, clock, " \tT"), *at;

	if (end - line >= 10 && has_shape(at = end - 10, "9999-99-99")) {
		*date = (struct tm){ .tm_year = digits_at(at, 4) - 1900,
				     .tm_mon = digits_at(at + 5, 2) - 1,
				     .tm_mday = digits_at(at + 8, 2) };
		return true;
	}
	if (end - line >= 5 && (has_shape(end - 5, " 9999") || has_shape(end - 5, "-9999"))) {
		date->tm_year = digits_at(end - 4, 4) - 1900;
		end -= 5;
	}
	at = skip_back(line, end, "0123456789");
	if (at == end || end - at > 2)
		return false;
	date->tm_mday = digits_at(at, (int)(end - at));
	at = skip_back(line, at, " \t-");
	for (date->tm_mon = 0; at - line >= MONTH_LENGTH && date->tm_mon < 12; date->tm_mon++)
		if (strncasecmp(at - MONTH_LENGTH, months + date->tm_mon * MONTH_LENGTH,
				MONTH_LENGTH) == 0)
			return true;
	return false;
}

static time_t local_hour(const struct calendar *calendar, struct tm date)
{
	time_t limit = calendar->latest + SLACK_SECONDS, hour = 0;
	struct tm last;

	date.tm_isdst = -1;
	if (date.tm_year)
		return mktime(&date);
	localtime_r(&limit, &last);
	for (int back = 0; back <= LEAP_CYCLE; back++) {
		struct tm guess = date;

		guess.tm_year = last.tm_year - back;
		hour = mktime(&guess);
		if (hour <= limit && guess.tm_mday == date.tm_mday)
			break;
	}
	return hour;
}

static time_t hour_of(struct calendar *calendar, struct tm date)
{
	int64_t key = ((date.tm_year * INT64_C(100) + date.tm_mon + 1) * 100 + date.tm_mday) * 100 +
		      date.tm_hour;

	if (key != calendar->hour_key) {
		calendar->hour_key = key;
		calendar->hour = local_hour(calendar, date);
	}
	return calendar->hour;
}

/* `rest` follows the seconds: OpenSM's " 237429", or ISO 8601's ".237429+01:00". */
static int64_t time_of(struct calendar *calendar, struct tm date, int seconds, const char *rest)
{
	bool has_fraction = has_shape(rest, " 999999") || has_shape(rest, ".999");
	int milliseconds = has_fraction ? digits_at(rest + 1, 3) : 0;
	const char *zone = rest + (*rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0);
	bool has_offset = (*zone == '+' || *zone == '-') &&
			  (has_shape(zone + 1, "99:99") || has_shape(zone + 1, "9999"));

	if (has_offset)
		seconds -= (*zone == '-' ? -60 : 60) * (digits_at(zone + 1, 2) * 60 +
							digits_at(zone + 3 + (zone[3] == ':'), 2));

	time_t hour = date.tm_year && (has_offset || *zone == 'Z') ? timegm(&date)
								   : hour_of(calendar, date);

	return hour > 0 ? (hour + seconds) * INT64_C(1000) + milliseconds : 0;
}

int64_t stamp_read(struct calendar *calendar, const char *line, size_t length)
{
	for (size_t end = length; end >= CLOCK_LENGTH; end--) {
		const char *clock = line + end - CLOCK_LENGTH;
		struct tm date = { 0 };

		if (clock[2] != ':' || !has_shape(clock, "99:99:99") ||
		    !read_date(line, clock, &date))
			continue;
		date.tm_hour = digits_at(clock, 2);
		return time_of(calendar, date,
			       digits_at(clock + 3, 2) * 60 + digits_at(clock + 6, 2),
			       clock + CLOCK_LENGTH);
	}
	/* The first OpenSM wrote seconds since the epoch. */
	const char *bracket = memchr(line, '[', length);

	return bracket && has_shape(bracket, "[9999999999:") ? strtoll(bracket + 1, NULL, 10) * 1000
							     : 0;
}
