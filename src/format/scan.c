#include "scan.h"

#include "fabscope/base/alloc.h"

bool scan_words(char **cursor, const char *words)
{
	char *at = skip_blanks(*cursor);

	for (; *words; words++) {
		if (*words == ' ')
			at = skip_blanks(at);
		else if ((is_letter(*at) ? *at | 0x20 : *at) == *words)
			at++;
		else
			return false;
	}
	if (is_letter(words[-1]) && is_letter(*at))
		return false;
	*cursor = at;
	return true;
}

bool scan_past(char **cursor, const char *words)
{
	for (char *at = *cursor; *at; at++) {
		if ((*at | 0x20) == (*words | 0x20) && scan_words(&at, words)) {
			*cursor = at;
			return true;
		}
	}
	return false;
}

bool scan_decimal(char **cursor, uint32_t max, uint32_t *value)
{
	char *at = skip_blanks(*cursor);
	uint64_t number = 0;

	if (!is_digit(*at))
		return false;
	for (; is_digit(*at); at++) {
		number = number * 10 + (unsigned)(*at - '0');
		if (number > max)
			return false;
	}
	*value = (uint32_t)number;
	*cursor = at;
	return true;
}

static int hex_digit(char character)
{
	if (is_digit(character))
		return character - '0';
	return is_letter(character) && (character | 0x20) <= 'f' ? (character | 0x20) - 'a' + 10
								 : -1;
}

bool scan_hex(char **cursor, uint64_t *value)
{
	char *at = skip_blanks(*cursor);
	uint64_t number = 0;
	unsigned digits = 0;

	if (at[0] == '0' && (at[1] | 0x20) == 'x')
		at += 2;
	for (int digit; (digit = hex_digit(*at)) >= 0; at++, digits++)
		number = number << 4 | (unsigned)digit;
	if (!digits || digits > 16)
		return false;
	*value = number;
	*cursor = at;
	return true;
}

static bool take_text(char **cursor, char *start, char *end, char **text)
{
	if (!end)
		return false;
	*end = '\0';
	*text = start;
	*cursor = end + 1;
	return true;
}

bool scan_between(char **cursor, char open, char close, char **text)
{
	char *at = *cursor;

	return scan_char(&at, open) && take_text(cursor, at, strchr(at, close), text);
}

bool scan_between_outermost(char **cursor, char open, char close, char **text)
{
	char *at = *cursor;

	return scan_char(&at, open) && take_text(cursor, at, strrchr(at, close), text);
}

bool scan_width(char **cursor, struct rate *rate)
{
	char *at = *cursor;
	uint32_t lanes;

	if (!scan_decimal(&at, 12, &lanes) || (*at | 0x20) != 'x')
		return false;
	rate->width = (uint8_t)lanes;
	*cursor = at + 1;
	return true;
}

/* Tools differ in the decimals, so the whole part decides. */
static enum speed speed_of_gigabits(uint32_t gigabits)
{
	static const struct {
		uint32_t nominal, signalled;
		enum speed speed;
	} lanes[] = {
		{ 2, 2, SPEED_SDR },	 { 5, 5, SPEED_DDR },	  { 10, 10, SPEED_QDR },
		{ 14, 14, SPEED_FDR },	 { 25, 25, SPEED_EDR },	  { 50, 53, SPEED_HDR },
		{ 100, 106, SPEED_NDR }, { 200, 212, SPEED_XDR },
	};

	for (size_t i = 0; i < COUNT_OF(lanes); i++)
		if (gigabits == lanes[i].nominal || gigabits == lanes[i].signalled)
			return lanes[i].speed;
	return SPEED_NONE;
}

void scan_speed(char **cursor, struct rate *rate)
{
	char *at = skip_blanks(*cursor), name[8];
	size_t length = 0;
	uint32_t gigabits;

	if (scan_decimal(&at, 1000, &gigabits)) {
		at += strspn(at, ".0123456789");
		scan_words(&at, "gbps");
		rate->speed =
			scan_words(&at, "(fdr10)") ? SPEED_FDR10 : speed_of_gigabits(gigabits);
		*cursor = at;
		return;
	}
	for (; is_letter(*at) || is_digit(*at) || *at == '?' || *at == '_' || *at == '-'; at++)
		if (*at != '_' && *at != '-' && length < sizeof(name) - 1)
			name[length++] = *at;
	name[length] = '\0';
	rate->speed = speed_from_name(name);
	*cursor = at;
}

enum port_state scan_state(char **cursor)
{
	if (scan_words(cursor, "act"))
		return STATE_ACTIVE;
	if (scan_words(cursor, "arm"))
		return STATE_ARMED;
	return scan_words(cursor, "ini") ? STATE_INIT : STATE_UNKNOWN;
}
