#include "csv.h"

#include "scan.h"

char csv_separator(const char *line)
{
	static const char separators[] = ",;\t|";
	size_t counts[sizeof(separators)] = { 0 }, best = 0;
	bool quoted = false;

	for (; *line; line++) {
		const char *found = strchr(separators, *line);

		quoted ^= *line == '"';
		if (found && !quoted)
			counts[found - separators]++;
	}
	for (size_t i = 1; separators[i]; i++)
		if (counts[i] > counts[best])
			best = i;
	return separators[best];
}

static const char *skip_spaces(const char *at)
{
	return at + strspn(at, " ");
}

/* The closing quote of the cell whose text starts at `at`, or NULL. ibdiagnet doubles none. */
static const char *closing_quote(const char *at, char separator)
{
	for (; (at = strchr(at, '"')); at++) {
		const char *next = skip_spaces(at + 1);

		if (at[1] == '"')
			at++;
		else if (!*next || *next == separator)
			return at;
	}
	return NULL;
}

bool csv_continues(const char *line, char separator)
{
	for (const char *at = line;; at++) {
		at = skip_spaces(at);
		if (*at == '"' && !(at = closing_quote(at + 1, separator)))
			return true;
		at = strchr(at, separator);
		if (!at)
			return false;
	}
}

static void undouble_quotes(char *text)
{
	char *to = text;

	for (; *text; text++) {
		*to++ = *text;
		text += text[0] == '"' && text[1] == '"';
	}
	*to = '\0';
}

static char *trim(char *cell)
{
	size_t length;

	cell = text_trim(skip_blanks(cell));
	for (length = strlen(cell); length >= 2 && !strcmp(cell + length - 2, "\xc2\xa0");
	     length -= 2)
		cell[length - 2] = '\0';
	return text_trim(cell);
}

void csv_split(char *line, char separator, struct csv_row *row)
{
	row->count = 0;
	for (char *cell = line, *next; cell; cell = next) {
		char *quote = NULL;

		cell += strspn(cell, " ");
		if (*cell == '"')
			quote = (char *)closing_quote(cell + 1, separator);
		next = strchr(quote ? quote : cell, separator);
		if (next)
			*next++ = '\0';
		if (quote) {
			*quote = '\0';
			undouble_quotes(++cell);
		}
		LIST_ADD(row, trim(cell));
	}
}

size_t csv_filled(const struct csv_row *row)
{
	size_t count = row->count;

	while (count && !row->items[count - 1][0])
		count--;
	return count;
}
