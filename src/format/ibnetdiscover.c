/*
 * ibnetdiscover's topology, as it and ibdiagnet write it and as ibsim reads it:
 *
 *   switchguid=0x2c90200400000(2c90200400000)
 *   Switch 36 "S-0002c90200400000"            # "leaf01" base port 0 lid 3 lmc 0
 *   [1]  "H-0002c90300100010"[1](2c90300100011)   # "n01 mlx5_0" lid 7 4xEDR
 */
#include <stdlib.h>
#include <time.h>

#include "text_format.h"

enum key { KEY_VENDOR, KEY_DEVICE, KEY_SYSTEM, KEY_SWITCH, KEY_ADAPTER, KEY_ROUTER, KEY_COUNT };

static const char *const key_names[KEY_COUNT] = {
	"vendid", "devid", "sysimgguid", "switchguid", "caguid", "rtguid",
};

/* A cable to a node that has a name for an id, and so no GUID until its own record comes. */
struct named_cable {
	struct origin origin;
	struct draft_end near;
	uint32_t name, number;
	struct rate rate;
};

struct reader {
	/* The KEY=VALUE lines that precede a node's record. */
	uint64_t values[KEY_COUNT], switch_port_guid;
	bool record_pending;

	struct draft_node *node;
	unsigned node_links; /* that its record has listed so far */
	bool saw_rate, last_lacked_rate;
	LIST(struct draft_node *) records;

	struct names names;
	struct index nodes_by_name; /* to positions in `records` */
	LIST(struct named_cable) named_cables;
	uint64_t guids_used[NODE_ROUTER + 1];
};

/* What follows a port's number: [13](1/7/1)(2c90300100011), or [13][ext 6]. */
struct port_mention {
	uint32_t number;
	uint64_t guid;
	const char *cage_label;
};

struct cable_line {
	struct port_mention near, far;
	char *far_id, *far_name;
	uint32_t lid, lmc, far_lid;
	bool has_lid;
	struct rate rate;
};

static enum node_type scan_type(char **cursor)
{
	if (scan_words(cursor, "switch"))
		return NODE_SWITCH;
	if (scan_words(cursor, "ca") || scan_words(cursor, "hca"))
		return NODE_ADAPTER;
	return scan_words(cursor, "rt") || scan_words(cursor, "router") ? NODE_ROUTER : 0;
}

static enum key scan_key(char **cursor)
{
	for (enum key key = 0; key < KEY_COUNT; key++) {
		char *at = *cursor;

		if (scan_words(&at, key_names[key]) && scan_char(&at, '=')) {
			*cursor = at;
			return key;
		}
	}
	return KEY_COUNT;
}

static bool starts_record(char *line)
{
	uint32_t ports;

	return scan_type(&line) && scan_decimal(&line, UINT32_MAX, &ports) && scan_char(&line, '"');
}

static bool claims(char *line)
{
	return starts_record(line) || scan_key(&line) != KEY_COUNT ||
	       scan_words(&line, "# topology file:");
}

/* "S-0002c90200400000". Returns 0 for an id that is just a name. */
static enum node_type parse_id(char *id, uint64_t *guid)
{
	char *at = id + 2;

	if (!id[0] || id[1] != '-' || !scan_hex(&at, guid) || *at || at - id != 18)
		return 0;
	switch (id[0] | 0x20) {
	case 's':
		return NODE_SWITCH;
	case 'h':
		return NODE_ADAPTER;
	case 'r':
		return NODE_ROUTER;
	default:
		return 0;
	}
}

static void read_comment(struct draft *draft, char *at)
{
	struct tm when = { .tm_isdst = -1 };
	uint64_t node_guid;

	if (scan_words(&at, "topology file: generated on")) {
		if (!draft->taken_ms && strptime(skip_blanks(at), "%a %b %d %T %Y", &when))
			draft->taken_ms = MAX((int64_t)mktime(&when), 0) * 1000;
	} else if (scan_words(&at, "initiated from node") && scan_hex(&at, &node_guid) &&
		   scan_words(&at, "port")) {
		scan_hex(&at, &draft->local_port_guid);
	}
}

static int read_value(struct reader *reader, const struct draft *draft, enum key key, char *at,
		      struct error *err)
{
	reader->record_pending = true;
	if (!scan_hex(&at, &reader->values[key]) || is_letter(*at))
		return error_at(draft->at, err, "%s= needs a hexadecimal number", key_names[key]);
	/* ibdiagnet puts the chassis in both places, so a repeat of the first tells nothing. */
	if (key == KEY_SWITCH && scan_char(&at, '(') && scan_hex(&at, &reader->switch_port_guid) &&
	    reader->switch_port_guid == reader->values[key])
		reader->switch_port_guid = 0;
	return 0;
}

/* ibsim's numbering, so that a file in its short form agrees with the subnet that it serves. */
static uint64_t guid_for_name(struct reader *reader, enum node_type type, unsigned ports)
{
	enum key key = type == NODE_SWITCH   ? KEY_SWITCH
		       : type == NODE_ROUTER ? KEY_ROUTER
					     : KEY_ADAPTER;
	uint64_t *last = &reader->guids_used[type];
	uint64_t guid = *last ? *last : UINT64_C(0x100000) * type;

	if (reader->values[key])
		guid = reader->values[key];
	*last = guid + 1 + (type == NODE_SWITCH ? 0 : ports);
	return guid;
}

static int find_record_node(struct reader *reader, struct draft *draft, enum node_type type,
			    char *id, unsigned ports, struct error *err)
{
	uint64_t guid;

	if (!parse_id(id, &guid)) {
		uint32_t name = names_add(&reader->names, id, strlen(id));
		uint32_t position = index_get(&reader->nodes_by_name, name);

		if (position != INDEX_NONE)
			return error_at(draft->at, err, "a second record for \"%s\"", id);
		index_put(&reader->nodes_by_name, name, (uint32_t)reader->records.count);
		guid = guid_for_name(reader, type, ports);
	}
	reader->node = draft_node(draft, guid, type, err);
	if (!reader->node)
		return -1;
	LIST_ADD(&reader->records, reader->node);
	return 0;
}

/* "lid 4 lmc 0". Returns -1 if it is there but out of range. */
static int scan_lid(char **cursor, uint32_t *lid, uint32_t *lmc)
{
	if (!scan_words(cursor, "lid"))
		return 0;
	if (!scan_decimal(cursor, UINT16_MAX, lid) ||
	    (scan_words(cursor, "lmc") && !scan_decimal(cursor, LMC_LIMIT, lmc)))
		return -1;
	if (*lid > UNICAST_LID_LIMIT)
		*lid = 0;
	return 1;
}

static void take_values(struct reader *reader)
{
	struct draft_node *node = reader->node;

	if (!node->facts.vendor_id)
		node->facts.vendor_id = (uint32_t)reader->values[KEY_VENDOR] & 0xffffff;
	if (!node->facts.device_id)
		node->facts.device_id = (uint16_t)reader->values[KEY_DEVICE];
	if (!node->facts.system_guid)
		node->facts.system_guid = reader->values[KEY_SYSTEM];
	if (node->type == NODE_SWITCH && reader->switch_port_guid)
		node->ports[0].guid = reader->switch_port_guid;
	memset(reader->values, 0, sizeof(reader->values));
	reader->switch_port_guid = 0;
	reader->record_pending = false;
	reader->node_links = 0;
}

/* The first versions did not quote it: # ISR9024 Voltaire port 0 lid 6 */
static bool scan_node_name(char **cursor, char **name)
{
	char *start = skip_blanks(*cursor), *end = strstr(start, "port 0 lid");

	if (*start == '"')
		return scan_between_outermost(cursor, '"', '"', name);
	if (!parse_id(*name, &(uint64_t){ 0 }) || end == start || !*start)
		return true;
	if (end) {
		end[-1] = '\0';
		*cursor = end;
	}
	if (strcmp(start, "base") != 0 && strcmp(start, "enhanced") != 0)
		*name = text_trim(start);
	return true;
}

static int read_record(struct reader *reader, struct draft *draft, char *at, struct error *err)
{
	enum node_type type = scan_type(&at);
	uint32_t ports = 0, lid = 0, lmc = 0;
	char *id, *name;
	int has_lid = 0;

	if (!scan_decimal(&at, UINT32_MAX, &ports) || !scan_between(&at, '"', '"', &id))
		return error_at(draft->at, err, "expected a node, as in: Switch 36 \"S-GUID\"");
	name = id;
	if (scan_char(&at, '#') && !scan_node_name(&at, &name))
		return error_at(draft->at, err, "the node's name lacks its closing quote");
	if (type == NODE_SWITCH && scan_past(&at, "port 0"))
		has_lid = scan_lid(&at, &lid, &lmc);
	if (has_lid < 0)
		return error_at(draft->at, err, "expected \"lid N lmc N\", with an LMC up to 7");
	if (find_record_node(reader, draft, type, id, ports, err) ||
	    draft_describe(draft, reader->node, name, ports, err))
		return -1;
	take_values(reader);
	if (has_lid) {
		draft_own_lid((struct draft_end){ reader->node, 0 }, lid);
		reader->node->ports[0].lmc = (uint8_t)lmc;
	}
	return 0;
}

static bool scan_port(char **cursor, struct port_mention *port)
{
	char *text;

	if (!scan_char(cursor, '[') || !scan_decimal(cursor, UINT32_MAX, &port->number) ||
	    !scan_char(cursor, ']'))
		return false;
	while (scan_between(cursor, '(', ')', &text) || scan_between(cursor, '[', ']', &text)) {
		char *hex = text, *decimal = text;
		uint32_t number;
		uint64_t guid;

		if (scan_hex(&hex, &guid) && !*hex && hex - text > 4)
			port->guid = guid;
		else if (!scan_decimal(&decimal, UINT32_MAX, &number) || *decimal ||
			 number != port->number)
			port->cage_label = text;
	}
	return true;
}

/* ibsim's settings, and what --full adds: w=2 s=4 e=2, in PortInfo's codes. */
static void scan_settings(char **cursor, struct rate *rate)
{
	static const uint8_t widths[] = { [1] = 1, [2] = 4, [4] = 8, [8] = 12, [16] = 2 };
	static const uint8_t speeds[] = { [1] = SPEED_SDR, [2] = SPEED_DDR, [4] = SPEED_QDR };
	static const uint8_t extended[] = {
		[1] = SPEED_FDR, [2] = SPEED_EDR, [4] = SPEED_HDR, [8] = SPEED_NDR
	};
	uint32_t code;

	for (char *at; at = skip_blanks(*cursor), is_letter(at[0]) && at[1] == '=';) {
		*cursor = at + 2;
		if (!scan_decimal(cursor, UINT32_MAX, &code))
			return;
		if (*at == 'w' && code < COUNT_OF(widths))
			rate->width = code == 12 ? 12 : widths[code];
		else if (*at == 's' && code < COUNT_OF(speeds))
			rate->speed = MAX(rate->speed, speeds[code]);
		else if (*at == 'e' && code < COUNT_OF(extended))
			rate->speed = MAX(rate->speed, extended[code]);
	}
}

/* Returns what is wrong with the line, or NULL. */
static const char *parse_cable(char *at, struct cable_line *cable)
{
	uint32_t far_lmc;
	int found;

	if (!scan_port(&at, &cable->near) || !scan_between(&at, '"', '"', &cable->far_id) ||
	    !scan_port(&at, &cable->far))
		return "expected a cable, as in: [1] \"H-GUID\"[1]";
	scan_settings(&at, &cable->rate);
	if (!scan_char(&at, '#'))
		return scan_at_end(at) ? NULL : "unexpected text after the far port";
	found = scan_lid(&at, &cable->lid, &cable->lmc);
	cable->has_lid = found > 0;
	if (*skip_blanks(at) == '"' && !scan_between_outermost(&at, '"', '"', &cable->far_name))
		return "the far end's name lacks its closing quote";
	if (found < 0 || scan_lid(&at, &cable->far_lid, &far_lmc) < 0)
		return "expected a LID up to 65535, and an LMC up to 7";
	if (scan_width(&at, &cable->rate))
		scan_speed(&at, &cable->rate);
	return NULL;
}

static int take_port(struct draft *draft, struct draft_end end, const struct port_mention *mention,
		     struct error *err)
{
	struct draft_port *port = draft_port(draft, end, err);

	if (!port)
		return -1;
	if (!port->guid && end.node->type != NODE_SWITCH)
		port->guid = mention->guid;
	if (!port->cage_label && mention->cage_label)
		port->cage_label = xstrndup(mention->cage_label, DESCRIPTION_SIZE);
	return 0;
}

static int link_far_end(struct reader *reader, struct draft *draft, const struct cable_line *cable,
			struct error *err)
{
	struct draft_end near = { reader->node, cable->near.number };
	struct draft_end far = { .number = cable->far.number };
	uint64_t guid;
	enum node_type type = parse_id(cable->far_id, &guid);

	if (!type) {
		uint32_t name = names_add(&reader->names, cable->far_id, strlen(cable->far_id));

		if (reader->named_cables.count >= FABRIC_PORT_LIMIT)
			return error_at(draft->at, err, "more than %d ports", FABRIC_PORT_LIMIT);
		LIST_ADD(&reader->named_cables,
			 (struct named_cable){ draft->at, near, name, far.number, cable->rate });
		return 0;
	}
	far.node = draft_node(draft, guid, type, err);
	if (!far.node)
		return -1;
	if (cable->far_name)
		draft_mention_name(far.node, cable->far_name);
	if (take_port(draft, far, &cable->far, err))
		return -1;
	draft_mention_lid(far, cable->far_lid);
	return draft_link(draft, near, far, cable->rate, err);
}

static int read_cable(struct reader *reader, struct draft *draft, char *line, struct error *err)
{
	struct cable_line cable = { 0 };
	const char *fault = parse_cable(line, &cable);
	struct draft_end near = { reader->node, cable.near.number };

	if (fault)
		return error_at(draft->at, err, "%s", fault);
	if (!reader->node || reader->record_pending)
		return error_at(draft->at, err, "a cable with no Switch, Ca or Rt line above it");
	if (take_port(draft, near, &cable.near, err))
		return -1;
	/* Before 2007 a switch's lines gave the far LID alone, with no name before it. */
	if (cable.has_lid && near.node->type != NODE_SWITCH) {
		draft_own_lid(near, cable.lid);
		draft_port_at(near)->lmc = (uint8_t)cable.lmc;
	}
	reader->node_links++;
	reader->last_lacked_rate = reader->saw_rate && !cable.rate.speed;
	reader->saw_rate |= cable.rate.speed != SPEED_NONE;
	return link_far_end(reader, draft, &cable, err);
}

/* A damaged line of ours must not pass for chatter: a node or a cable would be lost unseen. */
static bool mentions_id(const char *line)
{
	const char *quote = strchr(line, '"');

	return quote && strchr("SHR", quote[1]) && quote[1] && quote[2] == '-' &&
	       strspn(quote + 3, "0123456789abcdef") >= 16 && !text_starts_with(line, "ibwarn:");
}

static enum line_verdict read_line(void *state, struct draft *draft, char *line, struct error *err)
{
	char *at = line;
	enum key key;
	int status = 0;

	if (line[0] == '[' && is_digit(line[1]) &&
	    !strchr(":.-/", line[1 + strspn(line + 1, "0123456789")]))
		status = read_cable(state, draft, line, err);
	else if (line[0] == '#')
		read_comment(draft, line + 1);
	else if ((key = scan_key(&at)) != KEY_COUNT)
		status = read_value(state, draft, key, at, err);
	else if (starts_record(line))
		status = read_record(state, draft, line, err);
	else if (mentions_id(line))
		status = error_at(
			draft->at, err,
			"expected a node (Switch 36 \"S-GUID\") or a cable ([1] \"H-GUID\"[1])");
	else
		return LINE_FOREIGN;
	return status ? LINE_BAD : LINE_TAKEN;
}

static int link_named_cables(struct reader *reader, struct draft *draft, struct error *err)
{
	for (size_t i = 0; i < reader->named_cables.count; i++) {
		const struct named_cable *cable = &reader->named_cables.items[i];
		uint32_t position = index_get(&reader->nodes_by_name, cable->name);
		struct draft_end far = { .number = cable->number };

		draft->at = cable->origin;
		if (position == INDEX_NONE)
			return error_at(draft->at, err, "\"%s\" has no record in the file",
					reader->names.texts[cable->name]);
		far.node = reader->records.items[position];
		if (!draft_port(draft, far, err) ||
		    draft_link(draft, cable->near, far, cable->rate, err))
			return -1;
	}
	return 0;
}

/* The first far end that has no record, or NULL. */
static const struct draft_node *find_unrecorded(const struct reader *reader)
{
	for (size_t i = 0; i < reader->records.count; i++) {
		const struct draft_node *node = reader->records.items[i];

		for (unsigned number = 1; number < node->port_room; number++) {
			const struct draft_node *peer = node->ports[number].peer;

			if (peer && !peer->described && !peer->original)
				return peer;
		}
	}
	return NULL;
}

static unsigned count_links(const struct draft_node *node)
{
	unsigned links = 0;

	for (unsigned number = 1; number < node->port_room; number++)
		links += node->ports[number].peer != NULL;
	return links;
}

/* An excerpt of whole records can be opened. A file that stops inside one cannot. */
static int finish(void *state, struct draft *draft, struct error *err)
{
	struct reader *reader = state;
	struct origin end = draft->at;
	const struct draft_node *first;

	if (reader->record_pending)
		return error_at(end, err, "the file ends inside a node's record: it is cut short");
	if (link_named_cables(reader, draft, err))
		return -1;
	draft->at = end;
	first = find_unrecorded(reader);
	if (!first) {
		for (size_t i = 0; i < reader->records.count; i++)
			reader->records.items[i]->lists_all_links = true;
		return 0;
	}
	if (reader->last_lacked_rate || reader->node_links < count_links(reader->node))
		return error_at(end, err,
				"the file ends inside the record of \"%s\": it is cut short",
				reader->node->description);
	return draft_take_as_excerpt(draft, first, err);
}

static void release(void *state)
{
	struct reader *reader = state;

	free((void *)reader->records.items);
	free(reader->named_cables.items);
	names_free(&reader->names);
	index_free(&reader->nodes_by_name);
}

const struct text_format ibnetdiscover_format = {
	.name = "ibnetdiscover's topology",
	.state_size = sizeof(struct reader),
	.claims = claims,
	.read = read_line,
	.finish = finish,
	.release = release,
};
