/* Cuts one log's bytes into lines, and gives each to the reader that knows it. */
#pragma once

#include "mpi.h"
#include "opensm.h"

/* A longer line is read as several. */
enum { PARSER_BUFFER_SIZE = 256 * 1024 };

struct parser {
	struct opensm opensm;
	struct mpi_reader mpi;
	uint64_t bytes, known_lines;
	bool has_nul;
	size_t held; /* the start of a line, at the head of `buffer` */
	char buffer[PARSER_BUFFER_SIZE + 1];
};

/* Lines without a year are taken to be from before `latest`. */
struct parser *parser_new(struct scribe *scribe, time_t latest);
void parser_free(struct parser *parser);

/* Takes the `size` bytes that were put at buffer + held. */
void parser_take(struct parser *parser, size_t size);
/* Enters what is still open. With `ended`, a last line without its end counts too. */
void parser_flush(struct parser *parser, bool ended);
