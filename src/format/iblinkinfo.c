/*
 * iblinkinfo: a heading a node and a line a port, or with -l all on the line.
 *
 *   Switch: 0x0002c90200400000 leaf01:
 *        4   1[  ] ==( 4X  25.78125 Gbps Active/  LinkUp)==>    2   1[  ] "n01 mlx5_0" ( )
 *   CA: n01 mlx5_0:
 *        0x0002c90300100011   2   1[  ] ==( 4X  25.78125 Gbps Active/  LinkUp)==> ...
 */

#include "text_format.h"

/* The heading that the lines are under; its name is NULL before the first. */
struct reader {
	struct sighted_end node;
	bool awaits_port;
};

static bool scan_guid(char **cursor, uint64_t *guid)
{
	char *at = skip_blanks(*cursor);

	return at[0] == '0' && (at[1] | 0x20) == 'x' && scan_hex(cursor, guid);
}

/* Returns where the name starts, or NULL if the line is no heading. */
static char *scan_heading(char *at, struct sighted_end *node)
{
	size_t length = strlen(at);

	while (length && (at[length - 1] == ' ' || at[length - 1] == '\t'))
		length--;
	if (!length || at[length - 1] != ':')
		return NULL;
	*node = (struct sighted_end){ 0 };
	if (scan_words(&at, "ca:")) {
		node->type = NODE_ADAPTER;
	} else if (scan_words(&at, "router:")) {
		node->type = NODE_ROUTER;
	} else if (scan_words(&at, "switch")) {
		node->type = NODE_SWITCH;
		scan_char(&at, ':');
		if (!scan_guid(&at, &node->port_guid))
			return NULL;
	}
	return node->type ? at : NULL;
}

static bool is_port_line(const char *line)
{
	const char *arrow = strstr(line, "==(");

	return is_digit(line[0]) && arrow && memchr(line, '[', (size_t)(arrow - line));
}

static bool claims(char *line)
{
	struct sighted_end node;

	return scan_heading(line, &node) || is_port_line(line);
}

/* "4    1[  ]" */
static bool scan_address(char **cursor, struct sighted_end *end)
{
	uint32_t number;
	char *external;

	if (!scan_decimal(cursor, UINT16_MAX, &end->lid) ||
	    !scan_decimal(cursor, PORT_NUMBER_LIMIT, &number) ||
	    !scan_between(cursor, '[', ']', &external))
		return false;
	end->number = (uint8_t)number;
	return true;
}

static enum physical_state scan_physical_state(char **cursor)
{
	static const char *const names[] = {
		[PHYSICAL_SLEEP] = "sleep",	  [PHYSICAL_POLLING] = "polling",
		[PHYSICAL_DISABLED] = "disabled", [PHYSICAL_TRAINING] = "portconfigurationtraining",
		[PHYSICAL_LINK_UP] = "linkup",	  [PHYSICAL_RECOVERY] = "linkerrorrecovery",
		[PHYSICAL_IB_TEST] = "phytest",
	};

	for (enum physical_state state = PHYSICAL_SLEEP; state < COUNT_OF(names); state++)
		if (scan_words(cursor, names[state]))
			return state;
	return PHYSICAL_UNKNOWN;
}

/* "4X  25.78125 Gbps Active/  LinkUp" */
static bool parse_link(char *at, struct sighting *sighting)
{
	char *slash = strchr(at, '/');

	if (!slash)
		return false;
	*slash++ = '\0';
	if (scan_width(&at, &sighting->rate))
		scan_speed(&at, &sighting->rate);
	sighting->physical = scan_physical_state(&slash);
	sighting->state = strcasestr(at, "active")  ? STATE_ACTIVE
			  : strcasestr(at, "armed") ? STATE_ARMED
			  : strcasestr(at, "init")  ? STATE_INIT
						    : STATE_DOWN;
	return true;
}

static bool scan_name(char **cursor, struct draft *draft, struct sighted_end *end)
{
	char *name;

	if (!scan_between_outermost(cursor, '"', '"', &name))
		return false;
	end->name = draft_text(draft, text_trim(name));
	return true;
}

static bool parse_far_end(char *at, struct draft *draft, struct sighting *sighting)
{
	scan_guid(&at, &sighting->far.port_guid);
	if (scan_char(&at, '['))
		return true;
	sighting->has_far = true;
	return scan_address(&at, &sighting->far) && scan_name(&at, draft, &sighting->far);
}

static bool parse_port(const struct reader *reader, char *at, struct draft *draft,
		       struct sighting *sighting)
{
	char *link = strstr(at, "==("), *far = link ? strstr(link, ")==>") : NULL;
	struct sighted_end *near = &sighting->near;

	if (!far)
		return false;
	*link = *far = '\0';
	*near = reader->node;
	if (scan_guid(&at, &near->port_guid) && scan_name(&at, draft, near))
		near->type = 0;
	return scan_address(&at, near) && parse_link(link + 3, sighting) &&
	       parse_far_end(far + 4, draft, sighting);
}

/* The start of a port's line: what is left of one that was cut or wrapped. */
static bool starts_port_line(char *at)
{
	uint64_t guid;
	uint32_t number;

	if (scan_guid(&at, &guid))
		return true;
	return scan_decimal(&at, UINT16_MAX, &number) &&
	       (scan_at_end(at) ||
		(scan_decimal(&at, UINT16_MAX, &number) && (!*at || *at == '[')));
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	struct reader *reader = state;
	struct sighting sighting = { .origin = draft->at };
	char *name = scan_heading(line, &sighting.near);

	if (name) {
		*strrchr(line, ':') = '\0';
		reader->node = sighting.near;
		reader->node.name = draft_text(draft, text_trim(name));
		reader->awaits_port = true;
		return LINE_TAKEN;
	}
	if (!starts_port_line(line) && !strstr(line, ")==>"))
		return LINE_FOREIGN;
	if (!parse_port(reader, line, draft, &sighting))
		return error_at(
			draft->at, err,
			"expected a port, as in: 4 1[ ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 2 1[ ] \"name\"");
	if (!sighting.near.name || !sighting.near.port_guid)
		return error_at(draft->at, err,
				"a port with no \"Switch:\" or \"CA:\" line above it");
	reader->awaits_port = false;
	return draft_add_sighting(draft, &sighting, err) ? LINE_BAD : LINE_TAKEN;
}

static int finish(void *state, struct draft *draft, struct error *err)
{
	const struct reader *reader = state;

	if (reader->awaits_port)
		return draft_refuse_portless(draft, reader->node.name, err);
	return 0;
}

const struct text_format iblinkinfo_format = {
	.name = "iblinkinfo's output",
	.state_size = sizeof(struct reader),
	.claims = claims,
	.read = read_line,
	.finish = finish,
};
