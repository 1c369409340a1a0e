/*
 * OpenSM's subnet.lst and ibdiagnet's .lst: a line a link, with numbers in hexadecimal.
 *
 *   { SW Ports:24 SystemGUID:... NodeGUID:... PortGUID:... VenID:0002C9 DevID:C738 Rev:000000A1
 *     {leaf01} LID:0004 PN:01 } { CA-SM Ports:02 ... } PHY=4x LOG=ACT SPD=25
 */
#include "text_format.h"

struct listed_end {
	enum node_type type;
	bool is_manager;
	uint64_t ports, system_guid, node_guid, port_guid, vendor_id, device_id, revision, lid,
		number;
	char *name;
};

static bool scan_opening(char **cursor, struct listed_end *end)
{
	if (!scan_char(cursor, '{'))
		return false;
	end->type = scan_words(cursor, "sw")   ? NODE_SWITCH
		    : scan_words(cursor, "ca") ? NODE_ADAPTER
		    : scan_words(cursor, "rt") ? NODE_ROUTER
					       : 0;
	end->is_manager = scan_words(cursor, "-sm");
	return end->type;
}

static bool claims(char *line)
{
	struct listed_end end;

	return scan_opening(&line, &end) && scan_words(&line, "ports:");
}

static bool scan_field(char **cursor, const char *name, uint64_t max, uint64_t *value)
{
	return scan_words(cursor, name) && scan_hex(cursor, value) && *value <= max;
}

/* The name may hold braces, so it runs to the one before the LID. */
static bool scan_name(char **cursor, char **name)
{
	if (!scan_char(cursor, '{'))
		return false;
	*name = *cursor;
	for (char *brace = *name; (brace = strchr(brace, '}')); brace++) {
		char *after = brace + 1;

		if (scan_words(&after, "lid:")) {
			*brace = '\0';
			*cursor = brace + 1;
			return true;
		}
	}
	return false;
}

static bool scan_end(char **at, struct listed_end *end)
{
	return scan_opening(at, end) && scan_field(at, "ports:", UINT8_MAX, &end->ports) &&
	       scan_field(at, "systemguid:", UINT64_MAX, &end->system_guid) &&
	       scan_field(at, "nodeguid:", UINT64_MAX, &end->node_guid) &&
	       scan_field(at, "portguid:", UINT64_MAX, &end->port_guid) &&
	       scan_field(at, "venid:", UINT32_MAX, &end->vendor_id) &&
	       scan_field(at, "devid:", UINT32_MAX, &end->device_id) &&
	       scan_field(at, "rev:", UINT32_MAX, &end->revision) && scan_name(at, &end->name) &&
	       scan_field(at, "lid:", UINT16_MAX, &end->lid) &&
	       scan_field(at, "pn:", UINT8_MAX, &end->number) && scan_char(at, '}');
}

static int take_end(struct draft *draft, const struct listed_end *listed, enum port_state state,
		    struct draft_end *end, struct error *err)
{
	struct draft_node *node = draft_node(draft, listed->node_guid, listed->type, err);

	*end = (struct draft_end){ node, (unsigned)listed->number };
	if (!node)
		return -1;
	if (!node->described) {
		node->facts.system_guid = listed->system_guid;
		node->facts.vendor_id = (uint32_t)listed->vendor_id & 0xffffff;
		/* OpenSM prints the far end's 16 bits as the top of 32. */
		node->facts.device_id =
			(uint16_t)(listed->device_id >> (listed->device_id >> 16 ? 16 : 0));
		node->facts.revision = (uint32_t)listed->revision;
		draft_mention_name(node, listed->name);
	}
	if ((listed->ports &&
	     draft_describe(draft, node, listed->name, (unsigned)listed->ports, err)) ||
	    !draft_port(draft, *end, err))
		return -1;
	node->lists_all_links = true;
	draft_port_at(*end)->state = state;
	draft_end_port(*end)->guid = listed->port_guid;
	if (listed->lid <= UNICAST_LID_LIMIT)
		draft_own_lid(*end, (uint32_t)listed->lid);
	if (listed->is_manager && !draft->managers.count)
		LIST_ADD(&draft->managers,
			 (struct draft_manager){ *end, { .state = MANAGER_MASTER } });
	return 0;
}

static enum line_verdict read_line(void *lists_both_ends, struct draft *draft, char *at,
				   struct error *err)
{
	struct listed_end listed[2];
	struct draft_end ends[2];
	struct rate rate = { 0 };
	enum port_state state;

	if (*at != '{' && !strstr(at, "NodeGUID:"))
		return LINE_FOREIGN;
	if (!scan_end(&at, &listed[0]) || !scan_end(&at, &listed[1]) || !scan_words(&at, "phy="))
		return error_at(
			draft->at, err,
			"expected a link, as in: { SW Ports:24 ... PN:01 } { CA Ports:02 ... PN:01 } PHY=4x LOG=ACT");
	scan_width(&at, &rate);
	if (!scan_past(&at, "log="))
		return error_at(draft->at, err, "the link lacks its LOG= state");
	state = scan_state(&at);
	if (scan_past(&at, "spd="))
		scan_speed(&at, &rate);
	if (take_end(draft, &listed[0], state, &ends[0], err) ||
	    take_end(draft, &listed[1], state, &ends[1], err) ||
	    draft_link(draft, ends[0], ends[1], rate, err))
		return LINE_BAD;
	draft_port_at(ends[0])->has_own_line = true;
	draft_port_at(ends[1])->is_listed_as_far = true;
	*(bool *)lists_both_ends |= draft_port_at(ends[1])->has_own_line;
	return LINE_TAKEN;
}

static int finish(void *lists_both_ends, struct draft *draft, struct error *err)
{
	struct draft_end end =
		*(bool *)lists_both_ends ? draft_find_unlisted(draft) : (struct draft_end){ 0 };

	if (!end.node)
		return 0;
	for (size_t i = 0; i < draft->nodes.count; i++)
		draft->nodes.items[i]->lists_all_links = false;
	return draft_take_as_excerpt(draft, end.node, err);
}

const struct text_format link_list_format = {
	.name = "a link list (.lst)",
	.state_size = sizeof(bool),
	.claims = claims,
	.read = read_line,
	.finish = finish,
};
