#include "fabscope/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#include "fabscope/base/alloc.h"

static bool is_safe_code(uint32_t code)
{
	bool separates_or_reorders =
		(code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
	bool outside_xml = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;

	return code >= 0xa0 && code <= 0x10ffff && !separates_or_reorders && !outside_xml;
}

/* Not mbrtowc(): the fabric's text is UTF-8 whatever the user's locale is. */
size_t text_safe_character(const char *text, uint32_t *code)
{
	static const uint32_t lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;
	uint32_t value = bytes[0];
	size_t length = 1;

	if (value < ' ' || value > '~') {
		if (value < 0xc2 || value > 0xf4)
			return 0;
		length = value < 0xe0 ? 2 : value < 0xf0 ? 3 : 4;
		value &= 0x7f >> length;
		for (size_t i = 1; i < length; i++) {
			if ((bytes[i] & 0xc0) != 0x80)
				return 0;
			value = value << 6 | (bytes[i] & 0x3f);
		}
		if (value < lowest[length] || !is_safe_code(value))
			return 0;
	}
	if (code)
		*code = value;
	return length;
}

char *text_escape(char *buffer, size_t size, const char *text)
{
	size_t used = 0;

	while (*text) {
		size_t length = text_safe_character(text, NULL);

		if (used + (length ? length : 4) >= size)
			break;
		if (length) {
			memcpy(buffer + used, text, length);
			used += length;
			text += length;
		} else {
			used += snprintf(buffer + used, size - used, "\\x%02x", (uint8_t)*text++);
		}
	}
	buffer[used] = '\0';
	return buffer;
}

size_t text_columns(const char *text)
{
	size_t columns = 0;

	while (*text) {
		uint32_t code = 0;
		size_t length = (uint8_t)*text < 0x80 ? 0 : text_safe_character(text, &code);
		int width = length ? wcwidth((wchar_t)code) : 1;

		columns += width < 0 ? 1 : width;
		text += length ? length : 1;
	}
	return columns;
}

int text_compare_natural(const char *a, const char *b)
{
	return strverscmp(a, b);
}

unsigned text_distance(const char *a, const char *b)
{
	enum { LONGEST = 64 };
	size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
	unsigned costs[LONGEST + 1];

	for (size_t j = 0; j <= b_length; j++)
		costs[j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		unsigned diagonal = costs[0]++;

		for (size_t j = 1; j <= b_length; j++) {
			unsigned swap = diagonal +
					(tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]));

			diagonal = costs[j];
			costs[j] = MIN(swap, MIN(costs[j], costs[j - 1]) + 1);
		}
	}
	return costs[b_length];
}

char *text_trim(char *text)
{
	while (isspace((uint8_t)*text))
		text++;

	size_t length = strlen(text);

	while (length && isspace((uint8_t)text[length - 1]))
		length--;
	text[length] = '\0';
	return text;
}

size_t text_plain_spaces(char *bytes, size_t size)
{
	char *end = bytes + size, *kept = memchr(bytes, 0xc2, size);

	if (!kept)
		return size;
	for (const char *at = kept; at < end; at++) {
		bool is_space = at + 1 < end && memcmp(at, "\xc2\xa0", 2) == 0;

		at += is_space;
		*kept++ = is_space ? ' ' : *at;
	}
	return kept - bytes;
}

bool text_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

void text_copy(char *buffer, size_t size, const char *text)
{
	size_t length = strnlen(text, size - 1);

	memmove(buffer, text, length);
	buffer[length] = '\0';
}

void text_append(char *buffer, size_t size, const char *separator, const char *format, ...)
{
	size_t used = strlen(buffer);
	va_list arguments;

	if (used) {
		text_copy(buffer + used, size - used, separator);
		used += strlen(buffer + used);
	}
	va_start(arguments, format);
	vsnprintf(buffer + used, size - used, format, arguments);
	va_end(arguments);
}

int text_find_word(const char *word, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strcasecmp(word, words[i]) == 0)
			return (int)i;
	return -1;
}

bool text_to_uint(const char *text, uint64_t max, uint64_t *value)
{
	bool hex = text[0] == '0' && tolower((uint8_t)text[1]) == 'x';
	char *end;

	if (!isdigit((uint8_t)text[0]))
		return false;
	errno = 0;
	uint64_t parsed = strtoull(text, &end, hex ? 16 : 10);

	if (errno || *end || parsed > max)
		return false;
	*value = parsed;
	return true;
}

unsigned text_to_guid_digits(const char *text, uint64_t *value)
{
	char digits[GUID_DIGITS + 1] = "";
	unsigned count = 0;

	for (; *text; text++) {
		if (*text == ':')
			continue;
		if (!isxdigit((unsigned char)*text) || count == GUID_DIGITS)
			return 0;
		digits[count++] = *text;
	}
	*value = strtoull(digits, NULL, 16);
	return count;
}

struct short_text text_count(uint64_t count)
{
	struct short_text result;
	char reversed[sizeof(result.text)];
	size_t length = 0;

	do {
		if (length % 4 == 3)
			reversed[length++] = ',';
		reversed[length++] = (char)('0' + count % 10);
		count /= 10;
	} while (count);
	for (size_t i = 0; i < length; i++)
		result.text[i] = reversed[length - 1 - i];
	result.text[length] = '\0';
	return result;
}

struct short_text text_scaled(double amount)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	struct short_text result;
	size_t step = 0;

	for (; amount >= 999.5 && step + 1 < COUNT_OF(prefixes); step++)
		amount /= 1000;

	int decimals = amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;

	if (step == 0)
		decimals = amount > 0 && amount < 9.95 && amount != (int)amount;
	snprintf(result.text, sizeof(result.text), "%.*f%s", decimals, amount, prefixes[step]);
	return result;
}

struct short_text text_duration(int64_t ms)
{
	int64_t seconds = MAX(ms, 0) / 1000, minutes = seconds / 60, hours = minutes / 60;
	struct short_text result;

	if (seconds < 120)
		snprintf(result.text, sizeof(result.text), "%" PRId64 " s", seconds);
	else if (hours == 0)
		snprintf(result.text, sizeof(result.text), "%" PRId64 " min", minutes);
	else if (hours < 48)
		snprintf(result.text, sizeof(result.text), "%d h %d min", (int)hours,
			 (int)(minutes % 60));
	else
		snprintf(result.text, sizeof(result.text), "%" PRId64 " days", hours / 24);
	return result;
}

static struct short_text local_time(int64_t ms, const char *format)
{
	struct short_text result = { "" };
	time_t seconds = ms / 1000;
	struct tm local;

	if (localtime_r(&seconds, &local))
		strftime(result.text, sizeof(result.text), format, &local);
	return result;
}

struct short_text text_date_time(int64_t ms)
{
	return local_time(ms, "%F %T");
}

struct short_text text_time_of_day(int64_t ms)
{
	return local_time(ms, "%T");
}

struct short_text text_recent_time(int64_t ms)
{
	return local_time(ms, time(NULL) - ms / 1000 < 12 * 3600 ? "%T" : "%b %d %R");
}
