/* Values, and how they read to a person. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/analysis/sheet.h"

struct value value_printf(struct row *row, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(row->scratch, sizeof(row->scratch), format, arguments);
	va_end(arguments);
	return value_text(row->scratch);
}

struct value value_of_amount(struct counter_amount amount)
{
	static const struct value by_status[] = {
		[COUNTER_KNOWN] = { .kind = VALUE_UINT },
		[COUNTER_UNREAD] = { .kind = VALUE_NONE },
		[COUNTER_UNSUPPORTED] = { .kind = VALUE_UNSUPPORTED, .tone = TONE_QUIET },
		[COUNTER_UNANSWERED] = { .kind = VALUE_UNANSWERED, .tone = TONE_NOTICE },
		[COUNTER_SATURATED] = { .kind = VALUE_SATURATED, .tone = TONE_WARNING },
		[COUNTER_CLEARED] = { .kind = VALUE_CLEARED, .tone = TONE_NOTICE },
	};
	struct value value = by_status[amount.status];

	value.uint = amount.amount;
	return value;
}

struct value value_of_rate(struct counter_rate rate, double scale)
{
	if (rate.status == COUNTER_KNOWN)
		return value_real(rate.per_second * scale);
	return value_of_amount((struct counter_amount){ .status = rate.status });
}

static void format_uint(uint64_t uint, enum show show, const char *mark, char buffer[CELL_SIZE])
{
	if (show == SHOW_GUID)
		snprintf(buffer, CELL_SIZE, "0x%016" PRIx64, uint);
	else if (show == SHOW_TIME)
		snprintf(buffer, CELL_SIZE, "%s", text_recent_time((int64_t)uint).text);
	else if (show == SHOW_COUNT || show == SHOW_CHANGE)
		snprintf(buffer, CELL_SIZE, "%s%s%s", show == SHOW_CHANGE && uint ? "+" : "",
			 text_count(uint).text, mark);
	else
		snprintf(buffer, CELL_SIZE, "%" PRIu64 "%s", uint, mark);
}

static void format_real(double real, enum show show, char buffer[CELL_SIZE])
{
	struct short_text scaled = text_scaled(real);
	int digits = (int)strspn(scaled.text, "0123456789.");

	if (show == SHOW_BYTE_RATE)
		snprintf(buffer, CELL_SIZE, "%.*s %sB/s", digits, scaled.text,
			 scaled.text + digits);
	else if (show == SHOW_RATE)
		snprintf(buffer, CELL_SIZE, "%s/s", scaled.text);
	else if (show == SHOW_PERCENT)
		snprintf(buffer, CELL_SIZE, real > 0 && real < 0.5 ? "<1%%" : "%.0f%%", real);
	else
		snprintf(buffer, CELL_SIZE, "%.*f", real == (double)(int64_t)real ? 0 : 2, real);
}

const char *value_format(struct value value, enum show show, char buffer[CELL_SIZE])
{
	bool saturated = value.kind == VALUE_SATURATED;

	switch (value.kind) {
	case VALUE_NONE:
		return "";
	case VALUE_TEXT:
		return value.text;
	case VALUE_UNSUPPORTED:
		return "n/a";
	case VALUE_UNANSWERED:
		return "no reply";
	case VALUE_UINT:
		format_uint(value.uint, show, "", buffer);
		break;
	case VALUE_REAL:
		format_real(value.real, show, buffer);
		break;
	case VALUE_SATURATED:
	case VALUE_CLEARED:
		if (!value.uint)
			return saturated ? "saturated" : "cleared";
		format_uint(value.uint, show, saturated ? " max" : " clr", buffer);
		break;
	}
	return buffer;
}
