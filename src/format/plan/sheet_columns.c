/* Works out what a cabling sheet's columns hold from the words in their headings. */
#include <strings.h>

#include "../scan.h"
#include "fabscope/base/verbose.h"
#include "sheet.h"

/* What tells one end's columns from the other's: a word for the side, or for what is there. */
enum side { SIDE_NONE, SIDE_HOST, SIDE_SWITCH, SIDE_LEAF, SIDE_SPINE, SIDE_FIRST, SIDE_SECOND };

enum { WORD_SIZE = 16, WORD_LIMIT = 8, HEADING_LIMIT = 512 };

/* Of two columns with one role, that of the higher rank is read. */
static const struct meaning {
	const char *words;
	enum column_role role;
	enum side side;
	int rank;
} meanings[] = {
	{ " source src from a 1 local near start left this ", ROLE_NONE, SIDE_FIRST, 0 },
	{ " destination dest dst to b z 2 remote peer far right target neighbor neighbour other ",
	  ROLE_NONE, SIDE_SECOND, 0 },
	{ " host server compute hostname ", ROLE_NAME, SIDE_HOST, 2 },
	{ " switch sw switchname ", ROLE_NAME, SIDE_SWITCH, 2 },
	{ " leaf edge tor ", ROLE_NAME, SIDE_LEAF, 2 },
	{ " spine core ", ROLE_NAME, SIDE_SPINE, 2 },
	{ " name nodedesc nodename devicename ", ROLE_NAME, SIDE_NONE, 3 },
	{ " node device system equipment ", ROLE_NAME, SIDE_NONE, 2 },
	{ " hca hfi adapter nic card ", ROLE_ADAPTER, SIDE_NONE, 1 },
	{ " port portnum portnumber ", ROLE_PORT, SIDE_NONE, 2 },
	{ " switchport swport ", ROLE_PORT, SIDE_SWITCH, 2 },
	{ " interface termination cage ", ROLE_PORT, SIDE_NONE, 1 },
	{ " guid nodeguid ", ROLE_GUID, SIDE_NONE, 1 },
	{ " portguid ", ROLE_PORT_GUID, SIDE_NONE, 1 },
	{ " type nodetype ", ROLE_TYPE, SIDE_NONE, 1 },
	{ " rack cabinet ", ROLE_RACK, SIDE_NONE, 1 },
	{ " u ru unit ", ROLE_UNIT, SIDE_NONE, 1 },
	{ " label tag ", ROLE_LABEL, SIDE_NONE, 4 },
	{ " details ", ROLE_CABLE_DETAILS, SIDE_NONE, 3 },
	{ " note notes comment comments remark remarks purpose ", ROLE_LINK_DETAILS, SIDE_NONE, 2 },
	{ " length len ", ROLE_LENGTH, SIDE_NONE, 1 },
	{ " rate speed ", ROLE_RATE, SIDE_NONE, 1 },
	{ " width ", ROLE_WIDTH, SIDE_NONE, 1 },
	{ " mtu ", ROLE_MTU, SIDE_NONE, 1 },
};

static const char fillers[] =
	" side end no nr num number ib planned expected in of gb gbps s connected connects goes physical uplink ";
static const char qualifiers[] = " cable link id description desc model part pn ";
static const char *const length_units[][2] = {
	{ " m meter meters metre metres ", "m" },
	{ " ft feet ", "ft" },
	{ " cm ", "cm" },
};

struct words {
	char items[WORD_LIMIT][WORD_SIZE]; /* in lower case, and between spaces */
	size_t count;
};

struct heading {
	enum column_role role;
	enum side side;
	int rank;
	const char *length_unit;
	bool is_of_node; /* "Node port" or "HCA port", unlike "Port" */
};

static bool starts_word(const char *text, const char *at)
{
	if (at == text || !(is_letter(at[-1]) || is_digit(at[-1])))
		return true;
	return is_digit(at[-1]) != is_digit(*at) || (at[-1] >= 'a' && *at >= 'A' && *at <= 'Z');
}

/* "SourcePort_2" is source, port, 2. False if it has more than a heading would. */
static bool add_words(const char *text, struct words *words)
{
	size_t length = 0;

	for (const char *at = text; *at; at++) {
		if (!is_letter(*at) && !is_digit(*at))
			continue;
		if (starts_word(text, at)) {
			if (words->count == WORD_LIMIT)
				return false;
			words->items[words->count++][0] = ' ';
			length = 1;
		}
		if (length + 3 > WORD_SIZE)
			return false;
		memcpy(&words->items[words->count - 1][length++],
		       (char[]){ (char)(*at | 0x20), ' ', 0 }, 3);
	}
	return true;
}

static bool has_any(const struct words *words, const char *list)
{
	for (size_t i = 0; i < words->count; i++)
		if (strstr(list, words->items[i]))
			return true;
	return false;
}

/* False for a word that we do not know: "Switch Serial" is not the switch's name. */
static bool take_word(const char *word, struct heading *heading)
{
	for (const struct meaning *at = meanings; at < meanings + COUNT_OF(meanings); at++) {
		if (!strstr(at->words, word))
			continue;
		heading->side = MAX(heading->side, at->side);
		if (at->role == heading->role)
			heading->rank = MAX(heading->rank, at->rank);
		else if (at->role != ROLE_NONE &&
			 (heading->role == ROLE_NONE || at->role > heading->role))
			*heading = (struct heading){ .role = at->role,
						     .side = heading->side,
						     .rank = at->rank,
						     .length_unit = heading->length_unit };
		return true;
	}
	for (size_t i = 0; i < COUNT_OF(length_units); i++) {
		if (strstr(length_units[i][0], word)) {
			heading->length_unit = length_units[i][1];
			return true;
		}
	}
	return strstr(fillers, word) || strstr(qualifiers, word);
}

static void set_role(struct heading *heading, enum column_role role, int rank)
{
	heading->role = role;
	heading->rank = rank;
}

/* Words that mean one thing beside "cable", and another beside "switch". */
static void qualify(const struct words *words, struct heading *heading)
{
	bool of_cable = has_any(words, " cable "), of_link = has_any(words, " link ");
	bool bare = heading->role == ROLE_NONE, of_node = heading->role == ROLE_NAME;
	bool of_end = heading->side != SIDE_NONE || of_node;

	if (has_any(words, " model part pn "))
		set_role(heading, of_end ? ROLE_NONE : ROLE_CABLE_DETAILS, 1);
	else if (has_any(words, " description desc ") && (bare || of_node))
		set_role(heading,
			 of_end	    ? ROLE_NAME
			 : of_cable ? ROLE_CABLE_DETAILS
				    : ROLE_LINK_DETAILS,
			 1);
	else if (has_any(words, " description desc "))
		set_role(heading, ROLE_NONE, 0);
	else if ((bare || of_node) && of_cable)
		set_role(heading, ROLE_LABEL, has_any(words, " id name no number ") ? 3 : 2);
	else if (bare && heading->side != SIDE_NONE)
		set_role(heading, ROLE_NAME, 0);
	else if (bare && has_any(words, " id "))
		set_role(heading, ROLE_LABEL, 1);
	else if (of_node && has_any(words, " id "))
		heading->rank = 1;
	else if (heading->role == ROLE_TYPE && (of_cable || of_link))
		set_role(heading, ROLE_CABLE_DETAILS, 2);
	else if (heading->role == ROLE_CABLE_DETAILS && of_link)
		set_role(heading, ROLE_LINK_DETAILS, 3);
	else if (heading->role == ROLE_GUID && has_any(words, " port "))
		heading->role = ROLE_PORT_GUID;
	else if (heading->role == ROLE_LENGTH && has_any(words, " unit "))
		heading->role = ROLE_LENGTH_UNIT;
	else if (heading->role == ROLE_LABEL && has_any(words, " port "))
		set_role(heading, ROLE_PORT, 0);
}

static bool has_letter(const char *text)
{
	while (*text && !is_letter(*text))
		text++;
	return *text;
}

static struct heading read_heading(const char *group, const char *text)
{
	struct heading heading = { .role = ROLE_NONE }, none = heading;
	struct words words = { .count = 0 };
	bool second_name = *group && !strcasecmp(text, "Name-2");

	/* opaextractlink writes "Port.NodeDesc", and UFM "#Fields:StartDevice". */
	if (text_starts_with(text, "Port.") || text_starts_with(text, "#Fields:"))
		text += strcspn(text, ".:") + 1;
	/* NetBox calls a port by its "name", beside the "device". */
	if (!strcasecmp(text, "side_a_name") || !strcasecmp(text, "side_b_name"))
		text = (text[strlen("side_")] | 0x20) == 'a' ? "A port" : "B port";
	if (!has_letter(text) || !add_words(group, &words) ||
	    !add_words(second_name ? "Name" : text, &words))
		return none;
	for (size_t i = 0; i < words.count; i++)
		if (!take_word(words.items[i], &heading))
			return none;
	/* "End Port" goes with "Start Port", but "A End" is the first. */
	if (heading.side < SIDE_FIRST && has_any(&words, " end "))
		heading.side = SIDE_SECOND;
	qualify(&words, &heading);
	heading.is_of_node = has_any(&words, " node device system hca hfi adapter nic card ");
	if (second_name)
		heading.role = ROLE_SECOND_NAME;
	return heading;
}

static bool names_node(const struct heading *heading)
{
	return heading->role == ROLE_NAME || heading->role == ROLE_GUID ||
	       heading->role == ROLE_PORT_GUID;
}

/* A row of groups has two cells or more, each a side or "Cable"; a title is not one. */
static bool holds_groups(const struct csv_row *row)
{
	unsigned sides = 0;

	for (size_t i = 0; i < MIN(row->count, HEADING_LIMIT); i++) {
		struct heading heading = read_heading("", row->items[i]);

		sides += heading.role == ROLE_NAME && heading.side != SIDE_NONE;
	}
	return sides >= 2;
}

struct header {
	const struct csv_row *row;
	struct heading headings[HEADING_LIMIT];
	size_t count;
	enum side sides[2];
	size_t second_start; /* where the second end's columns begin, if their words do not tell */
};

static void read_headings(struct header *header, const struct csv_row *above)
{
	bool grouped = holds_groups(above);
	const char *group = "";

	for (size_t i = 0; i < header->count; i++) {
		if (grouped && *csv_cell(above, (int)i))
			group = csv_cell(above, (int)i);
		header->headings[i] = read_heading(group, header->row->items[i]);
	}
}

/* With no word to tell the ends apart, the second begins where a column's role comes again. */
static bool find_repeat(struct header *header)
{
	unsigned seen = 0, names = 0;

	for (size_t i = 0; i < header->count; i++) {
		const struct heading *heading = &header->headings[i];

		if (heading->role >= ROLE_LABEL || heading->role == ROLE_TYPE)
			continue;
		if (seen >> heading->role & 1 && !header->second_start)
			header->second_start = i;
		seen |= 1U << heading->role;
		names |= (unsigned)names_node(heading) << !!header->second_start;
	}
	return names == 3;
}

static int find_sides(struct header *header, struct error *err)
{
	unsigned found = 0, sides = 0;

	for (size_t i = 0; i < header->count; i++)
		if (names_node(&header->headings[i]))
			sides |= 1U << header->headings[i].side;
	/* Beside two ends that are told apart, a bare "Name" is something else. */
	if (__builtin_popcount(sides) > 2)
		sides &= ~(1U << SIDE_NONE);
	if (__builtin_popcount(sides) > 2)
		return error_set(err,
				 "the columns name more than two nodes; a row must be one cable");
	for (size_t i = 0; i < header->count; i++) {
		enum side side = header->headings[i].side;

		if (!names_node(&header->headings[i]) || !(sides >> side & 1))
			continue;
		if (found)
			header->second_start = i;
		header->sides[found++] = side;
		sides &= ~(1U << side);
	}
	if (found == 2)
		return 1;
	header->sides[1] = header->sides[0];
	return found && find_repeat(header);
}

static bool is_switch_side(enum side side)
{
	return side >= SIDE_SWITCH && side <= SIDE_SPINE;
}

/*
 * The end of a port column that names no side, where one end names none either, as in "Switch,
 * Port, Node, Port". Returns -1 to leave it to the name before it.
 */
static int end_of_bare_port(const struct header *header, size_t column)
{
	int bare_end = header->sides[1] == SIDE_NONE;

	if (header->headings[column].is_of_node)
		return bare_end;
	for (size_t i = 0; i < header->count; i++) {
		const struct heading *other = &header->headings[i];

		if (i == column || other->role != ROLE_PORT)
			continue;
		if (other->side != SIDE_NONE)
			return bare_end;
		return other->is_of_node ? !bare_end : i < column;
	}
	return -1;
}

/* -1 if the column is of neither end. */
static int end_of_column(const struct header *header, size_t column)
{
	const struct heading *heading = &header->headings[column];
	const enum side *sides = header->sides;
	bool leads = heading->role == ROLE_RACK || heading->role == ROLE_UNIT;
	size_t owner = column;

	if (sides[0] == sides[1])
		return column >= header->second_start;
	if (heading->role == ROLE_PORT && heading->side == SIDE_NONE &&
	    (sides[0] == SIDE_NONE || sides[1] == SIDE_NONE)) {
		if (end_of_bare_port(header, column) >= 0)
			return end_of_bare_port(header, column);
	} else if (heading->side == sides[0] || heading->side == sides[1]) {
		/* "Node, Port, Switch, Port": a bare heading is the bare end's only once. */
		for (size_t i = 0; heading->side == SIDE_NONE && i < column; i++)
			if (header->headings[i].role == heading->role &&
			    header->headings[i].side == SIDE_NONE && !names_node(heading))
				return sides[0] == SIDE_NONE;
		return heading->side == sides[1];
	}
	if (heading->side != SIDE_NONE || names_node(heading))
		return -1;
	/* Beside "To port", a bare "Port" is the other end's. */
	for (size_t i = 0; i < header->count; i++)
		if (header->headings[i].role == heading->role &&
		    (header->headings[i].side == sides[0] || header->headings[i].side == sides[1]))
			return header->headings[i].side == sides[0];
	/* It goes with the name before it, but a rack may well come before its name. */
	for (size_t i = 0; leads && i < header->count && !names_node(&header->headings[i]); i++)
		if (header->headings[i].role == heading->role)
			return column != i;
	while (owner && !names_node(&header->headings[owner]))
		owner--;
	return header->headings[owner].side == sides[1] && names_node(&header->headings[owner]);
}

static int place_column(const struct header *header, size_t column, struct sheet_columns *columns,
			struct error *err)
{
	const struct heading *heading = &header->headings[column];
	int end = heading->role >= ROLE_LABEL ? 0 : end_of_column(header, column);
	int *place;

	if (heading->role == ROLE_NONE || end < 0)
		return 0;
	place = &columns->places[end][heading->role];
	if (*place >= 0 && header->headings[*place].rank == heading->rank &&
	    (heading->role == ROLE_PORT || names_node(heading)))
		return error_set(
			err,
			"the columns \"%.40s\" (%d) and \"%.40s\" (%zu) could mean the same; call them \"From ...\" and \"To ...\"",
			header->row->items[*place], *place + 1, header->row->items[column],
			column + 1);
	if (*place < 0 || header->headings[*place].rank < heading->rank)
		*place = (int)column;
	if (heading->role == ROLE_LENGTH)
		columns->length_unit = heading->length_unit;
	return 0;
}

/* One bare "Type" is the cable's, and so is a lone "Unit" that follows the length. */
static void reinterpret_lone_columns(struct header *header)
{
	struct heading *type = NULL;
	unsigned types = 0;

	for (size_t i = 0; i < header->count; i++) {
		struct heading *heading = &header->headings[i];

		if (heading->role == ROLE_TYPE && heading->side == SIDE_NONE) {
			type = heading;
			types++;
		}
		if (i && heading->role == ROLE_UNIT && heading[-1].role == ROLE_LENGTH)
			heading->role = ROLE_LENGTH_UNIT;
	}
	if (types == 1)
		set_role(type, ROLE_CABLE_DETAILS, 2);
}

/* Without its ports, a cable anywhere in the right switch would pass. */
static int check_ports(const struct header *header, const struct sheet_columns *columns,
		       struct error *err)
{
	for (int end = 0; end < 2; end++) {
		if (columns->places[end][ROLE_PORT] >= 0 || !is_switch_side(header->sides[end]))
			continue;
		if (columns->places[!end][ROLE_PORT] >= 0)
			VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
				"the plan's \"%.40s\" is taken for the other end's, so the switches' ports are not checked; if it is theirs, call it \"Switch port\"",
				header->row->items[columns->places[!end][ROLE_PORT]]);
		for (size_t i = 0; i < header->count; i++) {
			const char *port = strcasestr(header->row->items[i], "port");

			if (header->headings[i].role == ROLE_NONE && port &&
			    !port[strlen("port")] &&
			    (port == header->row->items[i] || !is_letter(port[-1])))
				return error_set(
					err,
					"whose port is the column \"%.40s\"? If it is the switch's, call it \"Switch port\"",
					header->row->items[i]);
		}
	}
	return 0;
}

int sheet_find_columns(const struct csv_row *above, const struct csv_row *row,
		       struct sheet_columns *columns, struct error *err)
{
	struct header header = { .row = row, .count = MIN(row->count, HEADING_LIMIT) };
	int found;

	/* "leaf1,7,host2,1" has the words of a header, but no heading is a number. */
	for (size_t i = 0; i < header.count; i++)
		if (*row->items[i] && !row->items[i][strspn(row->items[i], "0123456789")])
			return 0;
	read_headings(&header, above);
	reinterpret_lone_columns(&header);
	found = find_sides(&header, err);
	if (found <= 0)
		return found;
	memset(columns->places, 0xff, sizeof(columns->places));
	columns->length_unit = NULL;
	for (size_t column = 0; column < header.count; column++)
		if (place_column(&header, column, columns, err))
			return -1;
	return check_ports(&header, columns, err) ? -1 : 1;
}
