#include "fabscope/base/out.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/text.h"

enum { DESCRIPTOR_BUFFER = 64 * 1024 };

struct out out_to_descriptor(int descriptor)
{
	return (struct out){ .has_descriptor = true, .descriptor = descriptor };
}

static void flush(struct out *out)
{
	for (size_t done = 0; done < out->size && !out->failure;) {
		ssize_t written = write(out->descriptor, out->data + done, out->size - done);

		if (written >= 0)
			done += written;
		else if (errno != EINTR)
			out->failure = errno;
	}
	out->size = 0;
}

void out_make_room(struct out *out, size_t size)
{
	if (out->has_descriptor)
		flush(out);
	if (out->capacity - out->size > size)
		return;
	out->capacity =
		MAX((out->size + size + 1) * 2, out->has_descriptor ? DESCRIPTOR_BUFFER : 256);
	out->data = xreallocarray(out->data, out->capacity, 1);
}

int out_finish(struct out *out, const char *name, struct error *err)
{
	if (out->has_descriptor)
		flush(out);
	free(out->data);
	out->data = NULL;
	out->size = out->capacity = 0;
	return out->failure ? error_set(err, "cannot write %s: %s", name, strerror(out->failure))
			    : 0;
}

char *out_take(struct out *out)
{
	*out_reserve(out, 0) = '\0';

	char *text = out->data;

	*out = (struct out){ 0 };
	return text;
}

void out_printf(struct out *out, const char *format, ...)
{
	for (size_t wanted = 128;;) {
		char *end = out_reserve(out, wanted);
		size_t room = out->capacity - out->size;
		va_list arguments;

		va_start(arguments, format);
		int length = vsnprintf(end, room, format, arguments);

		va_end(arguments);
		wanted = MAX(length, 0);
		if (wanted < room) {
			out->size += wanted;
			return;
		}
	}
}

void out_uint(struct out *out, uint64_t value, unsigned width)
{
	unsigned digits = 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		digits++;
	if (width > digits)
		out_spaces(out, width - digits);

	char *text = out_reserve(out, digits);

	out->size += digits;
	for (; digits--; value /= 10)
		text[digits] = (char)('0' + value % 10);
}

void out_hex(struct out *out, uint64_t value, unsigned digits)
{
	unsigned needed = (67 - __builtin_clzll(value | 1)) / 4;

	digits = MAX(digits, needed);

	char *text = out_reserve(out, 2 + digits);

	out->size += 2 + digits;
	text[0] = '0';
	text[1] = 'x';
	for (; digits--; value >>= 4)
		text[2 + digits] = "0123456789abcdef"[value & 15];
}

/* What a destination writes in place of an ASCII character, where that is not itself. */
typedef const char *const replacements[128];

static void write_escaped(struct out *out, const char *text, replacements replaced, bool json)
{
	for (;;) {
		const char *start = text;

		while (*text >= ' ' && *text <= '~' && !replaced[(uint8_t)*text])
			text++;
		out_bytes(out, start, text - start);

		uint8_t byte = *text;
		size_t length = text_safe_character(text, NULL);

		if (!byte)
			return;
		if (byte < 0x80 && replaced[byte])
			out_str(out, replaced[byte]);
		else if (length)
			out_bytes(out, text, length);
		else if (json)
			out_printf(out, byte < 0x80 ? "\\u%04x" : "\\\\x%02x", byte);
		else
			out_printf(out, "\\x%02x", byte);
		text += length ? length : 1;
	}
}

void out_text(struct out *out, const char *text)
{
	static replacements none = { 0 };

	write_escaped(out, text, none, false);
}

void out_xml_text(struct out *out, const char *text)
{
	static replacements entities = {
		['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&apos;"
	};

	write_escaped(out, text, entities, false);
}

void out_json_string(struct out *out, const char *text)
{
	static replacements escapes = { ['"'] = "\\\"", ['\\'] = "\\\\" };

	out_char(out, '"');
	write_escaped(out, text, escapes, true);
	out_char(out, '"');
}

void out_csv_text(struct out *out, const char *text)
{
	static replacements quotes = { ['"'] = "\"\"" };
	char first = text[strspn(text, " ")];
	bool formula = first && strchr("=+-@", first);
	/* Spreadsheets in many languages also split at a semicolon. */
	bool quoted = formula || strpbrk(text, ",;\"");

	if (quoted)
		out_str(out, formula ? "\"'" : "\"");
	write_escaped(out, text, quotes, false);
	if (quoted)
		out_char(out, '"');
}
