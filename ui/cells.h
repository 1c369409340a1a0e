/* The rows in view, formatted once for the life of their listing. The browser's thread only. */
#pragma once

#include "columns.h"
#include "theme.h"

struct cell {
	char *text;
	enum role role;
	float percent; /* of a share that a bar can show; otherwise negative */
};

struct shown_row {
	bool filled;
	size_t position;
	node_id node;
	port_id port;
	struct cell cells[COLUMN_LIMIT];
};

/* Zero is empty. */
struct cells {
	struct shown_row *rows;
	size_t capacity;
};

/* Forgets every row, and makes room for `capacity` neighbouring ones. */
void cells_reset(struct cells *cells, size_t capacity);
void cells_free(struct cells *cells);
/* Widens the columns, so that no cell in view is cut only because the sample missed it. */
const struct shown_row *cells_row(struct cells *cells, const struct sheet *sheet,
				  struct columns *columns, size_t position);
