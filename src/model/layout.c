#include "fabscope/model/layout.h"

#include <inttypes.h>
#include <stdio.h>

char *layout_format(const struct layout_field *field, const void *record, char *buffer, size_t size)
{
	const uint8_t *bytes = (const uint8_t *)record + bits_byte(field->place);
	unsigned width = bits_width(field->place);
	char meaning[256] = "";

	if (field->show == LAYOUT_SECRET) {
		snprintf(buffer, size, "(not shown)");
	} else if (field->show == LAYOUT_TEXT) {
		snprintf(buffer, size, "%.*s", (int)width / 8, (const char *)bytes);
	} else if (field->show == LAYOUT_BYTES) {
		buffer[0] = '\0';
		for (size_t i = 0; i < width / 8 && 2 * i + 2 < size; i++)
			snprintf(buffer + 2 * i, 3, "%02x", bytes[i]);
	} else {
		uint64_t value = bits_get(record, field->place);
		char number[24];

		if (field->show == LAYOUT_HEX)
			snprintf(number, sizeof(number), "0x%0*" PRIx64, (int)(width + 3) / 4,
				 value);
		else
			snprintf(number, sizeof(number), "%" PRIu64, value);
		if (field->explain)
			field->explain(value, meaning, sizeof(meaning));
		if (*meaning)
			snprintf(buffer, size, "%s (%s)", meaning, number);
		else
			snprintf(buffer, size, "%s", number);
	}
	return buffer;
}
