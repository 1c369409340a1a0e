/* A cabling sheet: what its columns mean, and its rows. Errors give the bare reason. */
#pragma once

#include "readers.h"

/* Where a heading has words for several roles, the later one holds: "Switch Port Type". */
enum column_role {
	ROLE_NAME,
	ROLE_SECOND_NAME,
	ROLE_ADAPTER,
	ROLE_PORT,
	ROLE_GUID,
	ROLE_PORT_GUID,
	ROLE_TYPE,
	ROLE_RACK,
	ROLE_UNIT,
	/* The rest are of the cable, not of one end. */
	ROLE_LABEL,
	ROLE_CABLE_DETAILS,
	ROLE_LINK_DETAILS,
	ROLE_LENGTH,
	ROLE_LENGTH_UNIT,
	ROLE_RATE,
	ROLE_WIDTH,
	ROLE_MTU,
	ROLE_COUNT,
	ROLE_NONE = ROLE_COUNT,
};

struct sheet_columns {
	int places[2][ROLE_COUNT]; /* by end, or -1; the cable's roles are under end 0 */
	const char *length_unit;   /* from the heading, as in "Length (m)", or NULL */
};

/*
 * Returns 1 if the row is a header that names both ends, 0 if it is not, or -1 if it is ambiguous.
 * `above` is the row before, which may group the columns: Source, Destination, Cable.
 */
int sheet_find_columns(const struct csv_row *above, const struct csv_row *row,
		       struct sheet_columns *columns, struct error *err);

struct sheet_reader {
	struct sheet_columns columns;
	const struct csv_row *header;
	struct index cables; /* to positions in plan->links */
	bool in_director[2]; /* the Omni-Path tools' sheet leaves a type out until it changes */
	bool ended;
	size_t half_rows;
};

int sheet_read_row(struct sheet_reader *reader, const struct csv_row *cells, uint32_t line,
		   struct plan *plan, struct error *err);
