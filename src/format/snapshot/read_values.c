/* From the text of a leaf or an attribute to the draft. */
#include <inttypes.h>
#include <stdlib.h>

#include "reader.h"

static const char white_space[] = " \t\r\n";

static unsigned digit_value(char character)
{
	unsigned decimal = (unsigned char)character - '0',
		 letter = ((unsigned char)character | 32) - 'a';

	return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

/*
 * Most of a snapshot is numbers too short to overflow, on which strtoull() would take a tenth
 * of the time.
 */
static bool read_short_number(const char *text, size_t length, uint64_t max, uint64_t *value)
{
	unsigned base = length > 2 && text[0] == '0' && text[1] == 'x' ? 16 : 10;
	uint64_t number = 0;

	if (length == 0 || length > 18)
		return false;
	for (size_t i = base == 16 ? 2 : 0; i < length; i++) {
		unsigned digit = digit_value(text[i]);

		if (digit >= base)
			return false;
		number = number * base + digit;
	}
	*value = number;
	return number <= max;
}

int read_number(const char *name, char *text, uint64_t max, uint64_t *value, struct error *err)
{
	if (read_short_number(text, strlen(text), max, value) ||
	    text_to_uint(text_trim(text), max, value))
		return 0;
	return error_set(err, "<%s> holds \"%.40s\", not a number from 0 to %" PRIu64, name, text,
			 max);
}

int read_attribute(const char *name, const struct xml_attributes *attributes, const char *attribute,
		   uint64_t max, uint32_t *value, struct error *err)
{
	struct bytes text = xml_attribute(attributes, attribute);
	uint64_t number;

	if (!text.data)
		return error_set(err, "<%s> lacks its attribute %s", name, attribute);
	if (!read_short_number(text.data, text.size, max, &number))
		return error_set(err, "<%s> has %s=\"%.*s\", not a number from 0 to %" PRIu64, name,
				 attribute, (int)MIN(text.size, 40), (const char *)text.data, max);
	*value = (uint32_t)number;
	return 0;
}

bool attribute_is(const struct xml_attributes *attributes, const char *name, const char *value)
{
	struct bytes text = xml_attribute(attributes, name);

	return text.data && text.size == strlen(value) && memcmp(text.data, value, text.size) == 0;
}

int read_hex_bytes(const char *name, struct bytes digits, struct out *bytes, struct error *err)
{
	const char *text = digits.data;

	for (size_t i = 0; i < digits.size; i += 2) {
		unsigned high = digit_value(text[i]);
		unsigned low = i + 1 < digits.size ? digit_value(text[i + 1]) : 16;

		if (high > 15 || low > 15)
			return error_set(err, "<%s> needs pairs of hex digits", name);
		out_char(bytes, (char)(high << 4 | low));
	}
	return 0;
}

static uint8_t *bytes_of(struct reader *reader, const struct element *element)
{
	return (uint8_t *)&reader->draft + element->offset + bits_byte(element->place);
}

static void store_bytes(struct reader *reader, const struct element *element, const void *bytes,
			size_t size)
{
	size_t room = bits_width(element->place) / 8;

	memset(bytes_of(reader, element), 0, room);
	if (size)
		memcpy(bytes_of(reader, element), bytes, MIN(size, room));
}

static int store_hex(struct reader *reader, const struct element *element, struct bytes digits,
		     struct error *err)
{
	struct out bytes = { 0 };
	int result = read_hex_bytes(element->name, digits, &bytes, err);

	store_bytes(reader, element, bytes.data, bytes.size);
	free(bytes.data);
	return result;
}

static int open_counter(struct reader *reader, const struct element *element,
			const struct xml_attributes *attributes, struct error *err)
{
	struct reading *reading = &reader->draft.port.reading;
	enum counter counter = element_counter(element);
	struct bytes exact = xml_attribute(attributes, "exact");
	char text[32] = "";

	if (!attribute_is(attributes, "status", "unsupported"))
		reading->present |= COUNTER_BIT(counter);
	if (attribute_is(attributes, "status", "saturated"))
		reading->saturated |= COUNTER_BIT(counter);
	if (!exact.data)
		return 0;
	reader->leaf.exact = true;
	memcpy(text, exact.data, MIN(exact.size, sizeof(text) - 1));
	return read_number(element->name, text, UINT64_MAX, &reading->values[counter], err);
}

int open_value(struct reader *reader, const struct element *element,
	       const struct xml_attributes *attributes, struct error *err)
{
	struct bytes digits;

	switch (element->form) {
	case FORM_COUNTER:
		return open_counter(reader, element, attributes, err);
	case FORM_QUALITY:
		reader->leaf.exact = attribute_is(attributes, "status", "unsupported");
		reader->draft.port.reading.has_quality = !reader->leaf.exact;
		return 0;
	case FORM_TEXT:
		digits = xml_attribute(attributes, "bytes");
		reader->leaf.exact = digits.data;
		return digits.data ? store_hex(reader, element, digits, err) : 0;
	default:
		return 0;
	}
}

static int close_gid(struct reader *reader, const struct element *element, char *text,
		     struct error *err)
{
	char *colon = strchr(text, ':');
	uint64_t high, low;

	if (!colon)
		return error_set(err, "<%s> needs two numbers with a colon between", element->name);
	*colon = '\0';
	if (read_number(element->name, text, UINT64_MAX, &high, err) < 0 ||
	    read_number(element->name, colon + 1, UINT64_MAX, &low, err) < 0)
		return -1;
	bits_set(bytes_of(reader, element), BYTES(0, 8), high);
	bits_set(bytes_of(reader, element), BYTES(8, 8), low);
	return 0;
}

/* A word that a later version added is passed over in a set, where nothing rests on it. */
static int read_words(const struct element *element, char *text, uint64_t *value, struct error *err)
{
	const struct words *words = element->words;
	char *rest;

	*value = 0;
	for (char *word = strtok_r(text, white_space, &rest); word;
	     word = strtok_r(NULL, white_space, &rest)) {
		size_t i = 0;

		while (i < words->count && strcmp(words->items[i], word) != 0)
			i++;
		if (i < words->count)
			*value = element->form == FORM_SET ? *value | UINT64_C(1) << i : i;
		else if (element->form == FORM_CHOICE)
			return error_set(err, "<%s> holds the unknown word \"%.40s\"",
					 element->name, word);
	}
	return 0;
}

/* The smallest MTU that holds so many bytes. */
static unsigned mtu_code(uint64_t bytes)
{
	unsigned code = 1;

	while (opa_mtu_bytes(code) < bytes && opa_mtu_bytes(code + 1))
		code++;
	return code;
}

static int read_integer(const struct element *element, char *text, uint64_t *value,
			struct error *err)
{
	if (element->words)
		return read_words(element, text, value, err);
	if (element->form != FORM_MTU)
		return read_number(element->name, text, element_max(element), value, err);
	if (read_number(element->name, text, UINT16_MAX, value, err) < 0)
		return -1;
	*value = mtu_code(*value);
	return 0;
}

int close_value(struct reader *reader, const struct frame *frame, char *text, struct error *err)
{
	const struct element *element = frame->element;
	uint64_t value;

	switch (element->form) {
	case FORM_TEXT:
		store_bytes(reader, element, text, strlen(text));
		return 0;
	case FORM_BYTES:
		text = text_trim(text);
		return store_hex(reader, element, (struct bytes){ text, strlen(text) }, err);
	case FORM_GID:
		return close_gid(reader, element, text, err);
	default:
		break;
	}
	if (read_integer(element, text, &value, err) < 0)
		return -1;
	element_set(element, &reader->draft, frame->shift, value);
	if (element->gate)
		bits_set((char *)&reader->draft + element->offset, element->gate, 1);
	if (element->form == FORM_COUNTER && reader_dialect(reader) == DIALECT_OPA &&
	    value == counter_ceiling(element_counter(element)))
		reader->draft.port.reading.saturated |= COUNTER_BIT(element_counter(element));
	return 0;
}
