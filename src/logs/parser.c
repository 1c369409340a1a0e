#include "parser.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

struct parser *parser_new(struct scribe *scribe, time_t latest)
{
	struct parser *parser = xcalloc(1, sizeof(*parser));

	parser->opensm.scribe = parser->mpi.scribe = scribe;
	parser->opensm.calendar.latest = latest;
	return parser;
}

void parser_free(struct parser *parser)
{
	index_free(&parser->opensm.manager_states);
	free(parser);
}

static void take_line(struct parser *parser, char *line, char *end)
{
	if (end == line)
		return;
	*end = '\0';
	if (opensm_line(&parser->opensm, line, end - line))
		parser->known_lines += *line != '\t';
	else
		parser->known_lines += mpi_line(&parser->mpi, line);
}

/* Returns whether there was any. */
static bool end_lines_at(char *bytes, size_t size, char ender)
{
	char *at = memchr(bytes, ender, size);

	for (char *each = at; each && each < bytes + size; each++)
		if (*each == ender)
			*each = '\n';
	return at;
}

void parser_take(struct parser *parser, size_t size)
{
	char *fresh = parser->buffer + parser->held, *line = parser->buffer;

	parser->bytes += size;
	size = text_plain_spaces(fresh, size);

	char *end = fresh + size;

	end_lines_at(fresh, size, '\r');
	/* A log that was truncated under its writer, or cut by a crash, has a run of these. */
	parser->has_nul |= end_lines_at(fresh, size, '\0');
	for (char *next = fresh; (next = memchr(next, '\n', end - next)); line = ++next)
		take_line(parser, line, next);
	parser->held = end - line;
	memmove(parser->buffer, line, parser->held);
	if (parser->held == PARSER_BUFFER_SIZE)
		parser_flush(parser, true);
}

void parser_flush(struct parser *parser, bool ended)
{
	if (ended) {
		take_line(parser, parser->buffer, parser->buffer + parser->held);
		parser->held = 0;
	}
	opensm_flush(&parser->opensm);
	mpi_flush(&parser->mpi);
}
