#include "explain.h"

#include <inttypes.h>
#include <stdio.h>

#include "fabscope/base/text.h"

void explain_bits(uint64_t value, const char *const *names, size_t count, char *buffer, size_t size)
{
	text_copy(buffer, size, "");
	for (size_t bit = 0; bit < count; bit++) {
		if (!(value >> bit & 1) || !names[bit])
			continue;
		text_append(buffer, size, ", ", "%s", names[bit]);
		value &= ~(UINT64_C(1) << bit);
	}
	if (value)
		text_append(buffer, size, ", ", "0x%" PRIx64, value);
}

void explain_choice(uint64_t value, const char *const *names, size_t count, char *buffer,
		    size_t size)
{
	text_copy(buffer, size, value < count && names[value] ? names[value] : "");
}

void explain_timeout(uint64_t value, char *buffer, size_t size)
{
	double microseconds = 4.096 * (double)(UINT64_C(1) << (value & 63));

	if (microseconds < 1e3)
		snprintf(buffer, size, "%.0f us", microseconds);
	else if (microseconds < 1e6)
		snprintf(buffer, size, "%.0f ms", microseconds / 1e3);
	else
		snprintf(buffer, size, "%.1f s", microseconds / 1e6);
}
