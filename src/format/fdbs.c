/*
 * Forwarding tables in OpenSM's and ibdiagnet's .fdbs and .mcfdbs files.
 *
 *   dump_ucast_routes: Switch 0x0002c90200400000       Switch 0x0002c90200400000
 *   LID    : Port : Hops : Optimal                     LID    : Out Port(s)
 *   0x0002 : 001  : 01   : yes                         0xC000 : 0x001 0x005
 */
#include "text_format.h"

struct reader {
	uint32_t table; /* in draft->tables */
	bool multicast;
	/* Adaptive routing's further tables, which packets do not start in. */
	bool in_private_table;
};

static bool scan_heading(char *at, bool *multicast, uint64_t *guid)
{
	if (text_starts_with(at, "osm_ucast_mgr_"))
		at += strlen("osm_ucast_mgr_");
	*multicast = !scan_words(&at, "dump_ucast_routes:");
	return scan_words(&at, "switch") && text_starts_with(skip_blanks(at), "0") &&
	       strlen(at) > 16 && scan_hex(&at, guid) && scan_at_end(at);
}

static bool claims(char *line)
{
	bool multicast;
	uint64_t guid;

	return scan_heading(line, &multicast, &guid);
}

static int read_members(struct draft *draft, struct draft_table *table, uint64_t lid, char *at,
			struct error *err)
{
	for (uint64_t port; !scan_at_end(at);) {
		if (!scan_hex(&at, &port) || port > PORT_NUMBER_LIMIT)
			return error_at(draft->at, err,
					"expected ports, as in: 0xC000 : 0x001 0x005");
		if (draft_route(draft, table, lid, (unsigned)port, err))
			return -1;
	}
	return 0;
}

static int read_entry(const struct reader *reader, struct draft *draft, char *at, struct error *err)
{
	struct draft_table *table = &draft->tables.items[reader->table];
	uint32_t port;
	uint64_t lid;

	if (!scan_hex(&at, &lid) || (lid > UNICAST_LID_LIMIT) != reader->multicast)
		return error_at(draft->at, err, "expected a %scast LID",
				reader->multicast ? "multi" : "uni");
	scan_char(&at, ':');
	if (reader->multicast)
		return read_members(draft, table, lid, at, err);
	if (scan_words(&at, "unreachable"))
		return 0;
	if (!scan_decimal(&at, EXIT_NONE, &port) || !scan_char(&at, ':'))
		return error_at(draft->at, err, "expected a route, as in: 0x0002 : 001 : 01 : yes");
	return draft_route(draft, table, lid, port, err);
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	struct reader *reader = state;
	const struct draft_table *table;
	bool multicast;
	uint32_t number;
	uint64_t guid;

	if (line[0] == '0' && (!line[1] || (line[1] | 0x20) == 'x'))
		return !reader->in_private_table && read_entry(reader, draft, line, err)
			       ? LINE_BAD
			       : LINE_TAKEN;
	if (scan_words(&line, "plft_num:")) {
		reader->in_private_table = scan_decimal(&line, UINT32_MAX, &number) && number;
		return LINE_TAKEN;
	}
	if (!scan_heading(line, &multicast, &guid)) {
		if (strstr(line, "dump_ucast"))
			return error_at(draft->at, err,
					"expected: dump_ucast_routes: Switch 0xGUID");
		return LINE_FOREIGN;
	}
	table = draft_table(draft, guid, multicast, err);
	if (!table)
		return LINE_BAD;
	*reader = (struct reader){ (uint32_t)(table - draft->tables.items), multicast, false };
	/* These files leave out a switch whose multicast table is empty. */
	draft->multicast_is_whole |= multicast;
	return LINE_TAKEN;
}

const struct text_format fdbs_format = {
	.name = "forwarding tables (.fdbs or .mcfdbs)",
	.state_size = sizeof(struct reader),
	.claims = claims,
	.read = read_line,
};
