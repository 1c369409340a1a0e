/*
 * Takes pieces off the front of a line. Each call skips blanks first, and moves the cursor only if
 * it succeeds. Words match in any case.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "fabscope/model/link.h"

static inline bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

static inline bool is_letter(char character)
{
	return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/* Text copied from a web page has no-break spaces. */
static inline char *skip_blanks(char *at)
{
	for (;;) {
		if (*at == ' ' || *at == '\t')
			at++;
		else if (at[0] == '\xc2' && at[1] == '\xa0')
			at += 2;
		else
			return at;
	}
}

static inline bool scan_char(char **cursor, char wanted)
{
	char *at = skip_blanks(*cursor);

	if (*at != wanted)
		return false;
	*cursor = at + 1;
	return true;
}

static inline bool scan_at_end(char *cursor)
{
	return !*skip_blanks(cursor);
}

/* `words` is in lower case; a space in it stands for any blanks. A letter may not follow one. */
bool scan_words(char **cursor, const char *words);
/* Moves past the first place where scan_words() succeeds. */
bool scan_past(char **cursor, const char *words);
bool scan_decimal(char **cursor, uint32_t max, uint32_t *value);
/* Up to 16 digits, after an optional 0x. */
bool scan_hex(char **cursor, uint64_t *value);
/* From `open` to the next `close`, or to the last one, which is overwritten with a NUL. */
bool scan_between(char **cursor, char open, char close, char **text);
bool scan_between_outermost(char **cursor, char open, char close, char **text);

/* "4x", "12X". */
bool scan_width(char **cursor, struct rate *rate);
/* "EDR", or a lane's Gb/s as tools print it. Takes any word; an unknown one is SPEED_NONE. */
void scan_speed(char **cursor, struct rate *rate);
/* "ACT", "ARM" or "INI"; else STATE_UNKNOWN. */
enum port_state scan_state(char **cursor);
