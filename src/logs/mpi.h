/* An Open MPI job's output, with whatever the launcher has put before each line. */
#pragma once

#include "entry.h"

/* Zero but for `scribe` is a fresh one. */
struct mpi_reader {
	struct scribe *scribe;
	/* The help message that is being read. */
	const struct mpi_complaint *complaint;
	unsigned lines_left;
	char host[64], peer[64], device[64];
	struct entry entry;
	char held[256]; /* the start of a wrapped line */
};

/* Returns false if the line says nothing of transports. */
bool mpi_line(struct mpi_reader *reader, const char *line);
/* Enters what is still open, since no more may come. */
void mpi_flush(struct mpi_reader *reader);
