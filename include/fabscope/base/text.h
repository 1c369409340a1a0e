/* Small pieces of text: safe display, order, and numbers both ways. Any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * The length of the character at `text` if it is valid UTF-8 and safe to show, else 0. Controls
 * (C0, DEL, C1), line separators and direction overrides are not safe. Sets *code if not NULL.
 */
size_t text_safe_character(const char *text, uint32_t *code);

/* Copies `text` with every unsafe byte as \xNN, cut to fit between characters. Returns `buffer`. */
char *text_escape(char *buffer, size_t size, const char *text);

/* The terminal columns that safe text takes. */
size_t text_columns(const char *text);

/* Orders as people do: n2 before n10. */
int text_compare_natural(const char *a, const char *b);

/* Edit distance, ignoring case, for "did you mean". Looks at the first 64 bytes of each. */
unsigned text_distance(const char *a, const char *b);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);
/* Turns the no-break spaces of text from a web page into spaces. Returns the new size. */
size_t text_plain_spaces(char *bytes, size_t size);
bool text_starts_with(const char *text, const char *prefix);

/* Copies as much as fits, always terminated. */
void text_copy(char *buffer, size_t size, const char *text);
/* Adds as much as fits to the string in `buffer`, after `separator` unless that string is empty. */
__attribute__((format(printf, 4, 5))) void
text_append(char *buffer, size_t size, const char *separator, const char *format, ...);

/* Where `word` is among `words`, in any case, or -1. */
int text_find_word(const char *word, const char *const *words, size_t count);

/* The whole of `text` as a decimal or 0x number of at most `max`; a leading 0 is not octal. */
bool text_to_uint(const char *text, uint64_t max, uint64_t *value);

enum { GUID_DIGITS = 16 };

/* Up to GUID_DIGITS hex digits, with any colons among them. Returns how many, or 0. */
unsigned text_to_guid_digits(const char *text, uint64_t *value);

/* Returned by value, so that `text_count(n).text` can be a printf argument. */
struct short_text {
	char text[32];
};

struct short_text text_count(uint64_t count);	/* 1,944 */
struct short_text text_scaled(double amount);	/* 950, 4.21k, 12.5G */
struct short_text text_duration(int64_t ms);	/* 8 s, 3 min, 2 h 5 min */
struct short_text text_time_of_day(int64_t ms); /* 14:02:11, local time */
struct short_text text_recent_time(int64_t ms); /* that, or Apr 30 14:02 once half a day old */
struct short_text text_date_time(int64_t ms);	/* 2024-05-01 14:02:11, local time */
