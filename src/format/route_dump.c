/*
 * Forwarding tables as ibroute and dump_fts print them, and OpenSM's opensm-lfts.dump.
 *
 *   Unicast lids [0x0-0x6a] of switch Lid 3 guid 0x0002c90200400000 (leaf01):
 *   0x0006 018 : (Channel Adapter portguid 0x0002c90300100011: 'n01 mlx5_0')
 *   1 valid lids dumped
 */
#include <inttypes.h>
#include <stdio.h>

#include "fabscope/base/verbose.h"
#include "text_format.h"

/* In a multicast row, port p is an x in this column plus 2p. */
enum { FIRST_PORT_COLUMN = 12 };

struct reader {
	bool in_table, multicast;
	uint32_t table; /* in draft->tables */
	uint32_t entries, repeats;
	uint64_t top, highest; /* the LID that the heading gives, and that the entries reached */
	unsigned headings, endings;
};

static bool claims(char *line)
{
	return scan_words(&line, "unicast lids [") || scan_words(&line, "multicast mlids [");
}

static void warn_of_table(const struct reader *reader, const struct draft *draft, const char *what)
{
	VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN, "%s:%" PRIu64 ": the table of 0x%016" PRIx64 " %s",
		draft->at.file, draft->at.line, draft->tables.items[reader->table].switch_guid,
		what);
}

/* For a table that lacks its last line. What lies past its last entry is unknown, not unrouted. */
static void leave_table(struct reader *reader, struct draft *draft)
{
	struct draft_table *table = &draft->tables.items[reader->table];
	char what[80];

	reader->in_table = false;
	if (reader->highest >= reader->top)
		return;
	snprintf(what, sizeof(what), "stops at LID %" PRIu64 " of %" PRIu64 "; the rest is unknown",
		 reader->highest, reader->top);
	warn_of_table(reader, draft, what);
	draft->cut_short |= reader->multicast ? DATA_MULTICAST : DATA_LINEAR;
	if (!reader->multicast)
		table->unknown_from = (uint32_t)reader->highest + 1;
}

/* "0x0-0x6a"; OpenSM gives the top in decimal. */
static bool scan_range(char **cursor, uint64_t *first, uint64_t *top)
{
	uint32_t decimal;

	if (!scan_hex(cursor, first) || !scan_char(cursor, '-'))
		return false;
	if ((*cursor)[0] == '0')
		return scan_hex(cursor, top);
	if (!scan_decimal(cursor, UINT32_MAX, &decimal))
		return false;
	*top = decimal;
	return true;
}

static int read_heading(struct reader *reader, struct draft *draft, char *at, struct error *err)
{
	struct draft_table *table;
	uint64_t first, guid;
	uint32_t lid = 0;
	char *name;

	if (reader->in_table && reader->endings)
		leave_table(reader, draft);
	reader->headings++;
	reader->multicast = !scan_words(&at, "unicast");
	if (!scan_past(&at, "[") || !scan_range(&at, &first, &reader->top) ||
	    !scan_past(&at, "of switch") ||
	    (scan_words(&at, "lid") && !scan_decimal(&at, UINT16_MAX, &lid)) ||
	    !scan_past(&at, "guid") || !scan_hex(&at, &guid))
		return error_at(
			draft->at, err,
			"expected a heading, as in: Unicast lids [0x0-0x6a] of switch Lid 3 guid 0xGUID (name):");
	table = draft_table(draft, guid, reader->multicast, err);
	if (!table)
		return -1;
	if (lid <= UNICAST_LID_LIMIT)
		table->lid = lid;
	if (scan_between_outermost(&at, '(', ')', &name)) {
		scan_between_outermost(&(char *){ name }, '\'', '\'', &name);
		table->name = draft_text(draft, name);
	}
	reader->table = (uint32_t)(table - draft->tables.items);
	reader->in_table = true;
	reader->entries = reader->repeats = 0;
	reader->highest = 0;
	if (first > (reader->multicast ? multicast_first_lid(DIALECT_IB) : 1)) {
		warn_of_table(reader, draft, "has only a range of LIDs");
		draft->cut_short |= reader->multicast ? DATA_MULTICAST : DATA_LINEAR;
	}
	return 0;
}

static void read_destination(struct draft *draft, uint32_t lid, char *at)
{
	struct destination destination = { 0 };
	char *name;

	if (!draft->destinations)
		draft->destinations = xcalloc(UNICAST_LID_LIMIT + 1, sizeof(destination));
	if (draft->destinations[lid].port_guid || !(scan_words(&at, ": (") || scan_char(&at, '#')))
		return;
	destination.type = scan_words(&at, "switch")		? NODE_SWITCH
			   : scan_words(&at, "channel adapter") ? NODE_ADAPTER
			   : scan_words(&at, "router")		? NODE_ROUTER
								: 0;
	if (!scan_past(&at, "portguid") || !scan_hex(&at, &destination.port_guid))
		return;
	if (scan_char(&at, ':') && scan_between_outermost(&at, '\'', '\'', &name))
		destination.name = draft_text(draft, name);
	draft->destinations[lid] = destination;
}

static int read_exit(struct draft *draft, struct draft_table *table, uint64_t lid, char *at,
		     struct error *err)
{
	char *digits = skip_blanks(at);
	uint32_t port;

	if (!scan_decimal(&at, EXIT_NONE, &port) || (*at && *at != ' ' && *at != '\t') ||
	    (at - digits < 3 && !*at && *digits == '0'))
		return error_at(draft->at, err, "expected a LID and a port, as in: 0x0006 018");
	if (draft_route(draft, table, lid, port, err))
		return -1;
	read_destination(draft, (uint32_t)lid, at);
	return 0;
}

static int read_members(struct draft *draft, struct draft_table *table, uint64_t lid,
			const char *line, const char *at, struct error *err)
{
	for (; *at; at++) {
		ptrdiff_t column = at - line - FIRST_PORT_COLUMN;

		if (*at == ' ' || scan_at_end((char *)at))
			continue;
		if ((*at | 0x20) != 'x' || column < 0 || column % 2)
			return error_at(
				draft->at, err,
				"an x is not under a port's number: the table's spacing has been changed");
		if (draft_route(draft, table, lid, (unsigned)MIN(column / 2, EXIT_NONE), err))
			return -1;
	}
	return 0;
}

static int read_entry(struct reader *reader, struct draft *draft, char *line, struct error *err)
{
	struct draft_table *table = &draft->tables.items[reader->table];
	char *at = line;
	uint64_t lid;

	if (!scan_hex(&at, &lid) || (lid > UNICAST_LID_LIMIT) != reader->multicast)
		return error_at(draft->at, err, "expected a %scast LID",
				reader->multicast ? "multi" : "uni");
	reader->entries++;
	if (lid && lid == reader->highest) {
		if (!reader->repeats++)
			warn_of_table(reader, draft, "repeats a LID; its first entry holds");
		return 0;
	}
	reader->highest = MAX(reader->highest, lid);
	return reader->multicast ? read_members(draft, table, lid, line, at, err)
				 : read_exit(draft, table, lid, at, err);
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	struct reader *reader = state;
	uint32_t count;

	if (line[0] == '0' && (line[1] | 0x20) == 'x' && reader->in_table)
		return read_entry(reader, draft, line, err) ? LINE_BAD : LINE_TAKEN;
	if (claims(line))
		return read_heading(reader, draft, line, err) ? LINE_BAD : LINE_TAKEN;
	if (reader->in_table && strstr(line, "iberror:")) {
		leave_table(reader, draft);
		return LINE_TAKEN;
	}
	if (!reader->in_table || !strcasestr(line, "lids dumped") ||
	    !scan_decimal(&line, UINT32_MAX, &count))
		return LINE_FOREIGN;
	reader->in_table = false;
	reader->endings++;
	/* Without "valid", the number is that of the LIDs that were looked at. */
	if (scan_words(&line, "valid") && reader->entries < count)
		return error_at(draft->at, err, "the table should have %u entries, but has %u",
				count, reader->entries);
	return LINE_TAKEN;
}

/* One switch's file may fall short while the others' are good. Nothing else may. */
static int finish(void *state, struct draft *draft, struct error *err)
{
	struct reader *reader = state;

	/* Tables that a script made for OpenSM's file routing have no last lines at all. */
	if (!reader->in_table || reader->highest >= reader->top ||
	    (!reader->endings && reader->headings > 1))
		return 0;
	if (reader->headings > 1 || draft->file_count <= 2)
		return error_at(
			draft->at, err,
			"the last table lacks its \"lids dumped\" line: the file is cut short");
	leave_table(reader, draft);
	return 0;
}

const struct text_format route_dump_format = {
	.name = "forwarding tables from ibroute, dump_fts or OpenSM",
	.state_size = sizeof(struct reader),
	.claims = claims,
	.read = read_line,
	.finish = finish,
};
