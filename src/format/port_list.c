/*
 * ibnetdiscover -p: a line a port. The GUIDs are the ports' own.
 *
 *   SW 4 28 0x00066a00e3006cb4 4x QDR - CA 79 1 0x00117500006f6a66 ( 'leaf01' - 'n01 qib0' )
 *   SW 4 29 0x00066a00e3006cb4 4x SDR                                    'leaf01'
 */
#include "text_format.h"

static enum node_type scan_type(char **cursor)
{
	if (scan_words(cursor, "sw"))
		return NODE_SWITCH;
	if (scan_words(cursor, "ca"))
		return NODE_ADAPTER;
	return scan_words(cursor, "rt") ? NODE_ROUTER : 0;
}

static bool scan_end(char **cursor, struct sighted_end *end)
{
	uint32_t number;

	end->type = scan_type(cursor);
	if (!end->type || !scan_decimal(cursor, UINT16_MAX, &end->lid) ||
	    !scan_decimal(cursor, PORT_NUMBER_LIMIT, &number) || !scan_hex(cursor, &end->port_guid))
		return false;
	end->number = (uint8_t)number;
	return true;
}

static bool claims(char *line)
{
	struct sighted_end end;
	struct rate rate;

	return scan_end(&line, &end) && (scan_width(&line, &rate) || scan_char(&line, '?'));
}

static bool scan_names(char *at, struct draft *draft, struct sighting *sighting)
{
	char *names, *between;

	if ((sighting->has_far && !scan_char(&at, '(')) ||
	    !scan_between_outermost(&at, '\'', '\'', &names))
		return false;
	if (sighting->has_far) {
		between = strstr(names, "' - '");
		if (!between || !scan_char(&at, ')'))
			return false;
		*between = '\0';
		sighting->far.name = draft_text(draft, between + strlen("' - '"));
	}
	sighting->near.name = draft_text(draft, names);
	return true;
}

static bool parse(char *at, struct draft *draft, struct sighting *sighting)
{
	if (!scan_end(&at, &sighting->near))
		return false;
	if (!scan_width(&at, &sighting->rate))
		scan_speed(&at, &sighting->rate); /* an unknown width is ?? */
	scan_speed(&at, &sighting->rate);
	sighting->has_far = scan_char(&at, '-');
	if (!sighting->has_far)
		sighting->state = STATE_DOWN;
	else if (!scan_end(&at, &sighting->far))
		return false;
	return scan_names(at, draft, sighting);
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	struct sighting sighting = { .origin = draft->at };
	char *at = line;

	(void)state;
	if (!scan_type(&at) || !is_digit(*skip_blanks(at)) ||
	    (!strstr(at, "0x") && strchr(at, '"')))
		return LINE_FOREIGN;
	if (!parse(line, draft, &sighting))
		return error_at(
			draft->at, err,
			"expected a port, as in: SW 4 28 0xGUID 4x QDR - CA 79 1 0xGUID ( 'name' - 'name' )");
	return draft_add_sighting(draft, &sighting, err) ? LINE_BAD : LINE_TAKEN;
}

const struct text_format port_list_format = {
	.name = "ibnetdiscover's port list",
	.claims = claims,
	.read = read_line,
};
