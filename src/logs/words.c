#include "words.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define BEFORE_VALUE " :=[\n"

enum { SHORTEST_GUID = sizeof("0x100000") - 1 };

const char *after(const char *text, const char *label)
{
	const char *found = text ? strstr(text, label) : NULL;

	return found ? found + strlen(label) : NULL;
}

static uint64_t read_number(const char *text, size_t *length)
{
	char *end = (char *)text;
	bool hex = text[0] == '0' && text[1] == 'x';
	uint64_t value = isdigit((unsigned char)*text) ? strtoull(text, &end, hex ? 16 : 10) : 0;

	*length = (size_t)(end - text);
	return value;
}

static uint64_t sized_number_after(const char *text, const char *label, size_t shortest,
				   size_t longest)
{
	for (const char *at = text; at && (at = strcasestr(at, label));) {
		bool starts_word = at == text || !isalpha((unsigned char)at[-1]);
		size_t length;

		at += strlen(label);

		uint64_t value = read_number(at + strspn(at, BEFORE_VALUE), &length);

		if (starts_word && length >= shortest && length <= longest)
			return value;
	}
	return 0;
}

uint64_t number_after(const char *text, const char *label)
{
	return sized_number_after(text, label, 1, SIZE_MAX);
}

uint64_t guid_after(const char *text, const char *label)
{
	return sized_number_after(text, label, SHORTEST_GUID, SIZE_MAX);
}

unsigned small_number_after(const char *text, const char *label)
{
	return (unsigned)sized_number_after(text, label, 1, SHORTEST_GUID - 1);
}

bool gid_after(const char *text, const char *label, uint8_t gid[GID_SIZE])
{
	const char *at = after(text, label);
	char address[INET6_ADDRSTRLEN] = "";
	size_t length;

	if (!at)
		return false;
	at += strspn(at, BEFORE_VALUE);
	if (strncmp(at, "0x", 2) == 0) {
		bits_set(gid, MCMEMBER_MGID_HIGH, read_number(at, &length));
		at += length;
		bits_set(gid, MCMEMBER_MGID_LOW, read_number(at + strspn(at, " ,:"), &length));
		return true;
	}
	memcpy(address, at, MIN(strspn(at, HEX_DIGITS ":"), sizeof(address) - 1));
	return inet_pton(AF_INET6, address, gid) == 1;
}

struct bytes span_until(const char *text, const char *enders)
{
	text = text ? text + strspn(text, " \t") : "";

	size_t length = strcspn(text, enders);

	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	return (struct bytes){ text, length };
}

/* Partition and queue keys are no secret, and are what a reader of the line is after. */
static bool is_public_key(const char *text, const char *key)
{
	const char *letter = key - 1 - (key - 1 > text && !isalpha((unsigned char)key[-1]));

	return key > text && strchr("pPqQ", *letter);
}

void hide_keys(char *text)
{
	for (char *key = text; (key = strcasestr(key, "key")); key++) {
		char *value = key + strlen("key");

		value += strspn(value, BEFORE_VALUE ".(\t>");
		if (strncasecmp(value, "0x", 2) == 0 && !is_public_key(text, key))
			memset(value + 2, '*', strspn(value + 2, HEX_DIGITS));
	}
}
