/* opareport's topology_input file. Elements that a plan has no use for are skipped. */
#include "../xml.h"
#include "fabscope/base/verbose.h"
#include "readers.h"

#include <string.h>

enum element {
	OUTSIDE,
	ROOT,
	LINKS,
	EXTERNAL_LINKS,
	LINK,
	CABLE,
	PORT,
	NODES,
	ADAPTERS,
	SWITCHES,
	ROUTERS,
	MANAGERS,
	NODE,
	MANAGER,
	/* The rest hold text. */
	RATE,
	RATE_CODE,
	MTU,
	INTERNAL,
	LINK_DETAILS,
	CABLE_LENGTH,
	CABLE_LABEL,
	CABLE_DETAILS,
	NODE_GUID,
	PORT_GUID,
	NUMBER,
	NAME,
	TYPE,
	TYPE_CODE,
	DETAILS,
};

#define IN(element) (1U << (element))

static const struct tag {
	const char *name;
	unsigned parents;
	enum element element;
	unsigned text_limit; /* opareport cuts longer text, and its layouts rely on that */
} tags[] = {
	{ "NodeGUID", IN(PORT) | IN(NODE) | IN(MANAGER), NODE_GUID, 0 },
	{ "NodeDesc", IN(PORT) | IN(NODE) | IN(MANAGER), NAME, DESCRIPTION_SIZE },
	{ "NodeType", IN(PORT) | IN(MANAGER), TYPE, 0 },
	{ "NodeType_Int", IN(PORT) | IN(MANAGER), TYPE_CODE, 0 },
	{ "PortNum", IN(PORT) | IN(MANAGER), NUMBER, 0 },
	{ "PortGUID", IN(PORT) | IN(MANAGER), PORT_GUID, 0 },
	{ "PortDetails", IN(PORT), DETAILS, 64 },
	{ "NodeDetails", IN(NODE), DETAILS, 64 },
	{ "SMDetails", IN(MANAGER), DETAILS, 64 },
	{ "Port", IN(LINK), PORT, 0 },
	{ "Rate", IN(LINK), RATE, 0 },
	{ "Rate_Int", IN(LINK), RATE_CODE, 0 },
	{ "MTU", IN(LINK), MTU, 0 },
	{ "Internal", IN(LINK), INTERNAL, 0 },
	{ "LinkDetails", IN(LINK), LINK_DETAILS, 64 },
	{ "Cable", IN(LINK), CABLE, 0 },
	{ "CableLength", IN(CABLE), CABLE_LENGTH, 10 },
	{ "CableLabel", IN(CABLE), CABLE_LABEL, 57 },
	{ "CableDetails", IN(CABLE), CABLE_DETAILS, 64 },
	{ "Link", IN(LINKS) | IN(EXTERNAL_LINKS), LINK, 0 },
	{ "Node", IN(ADAPTERS) | IN(SWITCHES) | IN(ROUTERS), NODE, 0 },
	{ "SM", IN(MANAGERS), MANAGER, 0 },
	{ "FIs", IN(NODES), ADAPTERS, 0 },
	{ "CAs", IN(NODES), ADAPTERS, 0 },
	{ "Switches", IN(NODES), SWITCHES, 0 },
	{ "Routers", IN(NODES), ROUTERS, 0 },
	{ "SMs", IN(NODES), MANAGERS, 0 },
	{ "Nodes", IN(ROOT), NODES, 0 },
	{ "LinkSummary", IN(ROOT), LINKS, 0 },
	{ "ExternalLinkSummary", IN(ROOT), EXTERNAL_LINKS, 0 },
	{ "Report", IN(OUTSIDE), ROOT, 0 },
	{ "Topology", IN(OUTSIDE), ROOT, 0 },
};

struct reader {
	struct plan *plan;
	const struct tag *open[XML_DEPTH_LIMIT];
	unsigned depth;
	struct plan_link link;
	struct plan_port port; /* or what is known of a node or a manager */
	uint32_t node_line;
	size_t texts_cut;
};

const char *plan_xml_root(struct bytes head)
{
	if (xml_find_document(head, "Report") >= 0)
		return "Report";
	return xml_find_document(head, "Topology") >= 0 ? "Topology" : NULL;
}

static enum element innermost(const struct reader *reader)
{
	return reader->depth ? reader->open[reader->depth - 1]->element : OUTSIDE;
}

static enum xml_step on_open(void *context, const char *name,
			     const struct xml_attributes *attributes, struct error *err)
{
	struct reader *reader = context;
	unsigned parent = IN(innermost(reader));
	const struct tag *tag = tags;

	while (!(tag->parents & parent) || strcmp(tag->name, name) != 0)
		if (++tag == tags + COUNT_OF(tags))
			return XML_SKIP;
	reader->open[reader->depth++] = tag;
	if (tag->element == LINK)
		reader->link = (struct plan_link){ .line = (uint32_t)attributes->line };
	if (tag->element == PORT || tag->element == NODE || tag->element == MANAGER) {
		reader->port = (struct plan_port){ 0 };
		reader->node_line = (uint32_t)attributes->line;
	}
	if (tag->element == PORT && reader->link.end_count == 2)
		return error_set(err, "a <Link> has two ports, and this is a third");
	reader->plan->external_only |= tag->element == EXTERNAL_LINKS;
	return tag->element >= RATE ? XML_COLLECT : XML_ENTER;
}

static const char *take_text(struct reader *reader, const struct tag *tag, char *text)
{
	size_t length = tag->text_limit;

	if (strlen(text) > length) {
		while (length && (text[length] & 0xc0) == 0x80)
			length--;
		text[length] = '\0';
		reader->texts_cut++;
	}
	return plan_text(reader->plan, text);
}

static void close_text(struct reader *reader, const struct tag *tag, char *raw)
{
	const char *text = take_text(reader, tag, raw);

	switch (tag->element) {
	case LINK_DETAILS:
		reader->link.details = text;
		break;
	case CABLE_LENGTH:
		reader->link.cable_length = text;
		break;
	case CABLE_LABEL:
		reader->link.cable_label = text;
		break;
	case CABLE_DETAILS:
		reader->link.cable_details = text;
		break;
	case NAME:
		reader->port.name = text;
		break;
	default:
		reader->port.details = text;
	}
}

static int close_code(struct reader *reader, const struct tag *tag, const char *text,
		      struct error *err)
{
	unsigned max = tag->element == TYPE_CODE ? NODE_ROUTER : 63;
	uint64_t code;

	if (!text_to_uint(text, max, &code))
		return error_set(err, "<%s> is \"%.40s\", but must be a number up to %u", tag->name,
				 text, max);
	if (tag->element == TYPE_CODE) {
		reader->port.type = (uint8_t)code;
	} else {
		reader->link.rate_code = (unsigned)code;
		reader->link.rate_mbps = 0;
	}
	return 0;
}

static int close_value(struct reader *reader, const struct tag *tag, const char *text,
		       struct error *err)
{
	switch (tag->element) {
	case RATE:
		/* What -o topology gives for a link whose source does not tell its rate. */
		return strcmp(text, "???") ? plan_parse_rate(text, &reader->link, err) : 0;
	case MTU:
		return plan_parse_mtu(text, &reader->link, err);
	case INTERNAL:
		return plan_parse_flag(text, &reader->link.internal, err);
	case NODE_GUID:
		return plan_parse_guid(text, &reader->port.node_guid, err);
	case PORT_GUID:
		return plan_parse_guid(text, &reader->port.port_guid, err);
	case NUMBER:
		return plan_parse_number(text, &reader->port, err);
	case TYPE:
		return plan_parse_type(text, &reader->port.type, err);
	default:
		return *text ? close_code(reader, tag, text, err) : 0;
	}
}

static int close_item(struct reader *reader, enum element element, struct error *err)
{
	const struct plan_port *port = &reader->port;
	struct plan *plan = reader->plan;

	if (element == PORT)
		reader->link.ends[reader->link.end_count++] = *port;
	if (element != LINK && element != NODE && element != MANAGER)
		return 0;
	if (plan_check_room(plan, err))
		return -1;
	if (element == LINK)
		LIST_ADD(&plan->links, reader->link);
	else if (element == MANAGER)
		LIST_ADD(&plan->managers, *port);
	else
		LIST_ADD(&plan->nodes,
			 (struct plan_node){ port->node_guid, port->name, port->details,
					     (uint8_t)(NODE_ADAPTER + innermost(reader) - ADAPTERS),
					     reader->node_line });
	return 0;
}

static int on_close(void *context, char *text, struct error *err)
{
	struct reader *reader = context;
	const struct tag *tag = reader->open[--reader->depth];

	if (!text)
		return close_item(reader, tag->element, err);
	if (!tag->text_limit)
		return close_value(reader, tag, text_trim(text), err);
	/* Blanks count, as they do in a node's name, unless they only lay the document out. */
	close_text(reader, tag, strchr(text, '\n') ? text_trim(text) : text);
	return 0;
}

int plan_read_xml(struct input *input, const char *root, struct plan *plan, struct error *err)
{
	struct reader reader = { .plan = plan };
	struct xml_handler handler = { on_open, on_close, &reader };

	if (xml_parse(input, root, &handler, err))
		return -1;
	if (reader.texts_cut)
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"%s: %zu texts were cut to the format's limits: 10 bytes for a length, 57 for a label, 64 for the rest",
			plan->file, reader.texts_cut);
	return 0;
}
