#include "draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/verbose.h"
#include "fabscope/format/load.h"

enum { TWIN_WARNING_LIMIT = 10 };

static void free_node(struct draft_node *node)
{
	for (unsigned number = 0; number < node->port_room; number++) {
		free(node->ports[number].cage_label);
		free(node->ports[number].reading);
		blob_release(node->ports[number].info);
		blob_release(node->ports[number].module);
	}
	blob_release(node->switch_info);
	free(node->ports);
	free(node);
}

void draft_free(struct draft *draft)
{
	for (size_t i = 0; i < draft->nodes.count; i++)
		free_node(draft->nodes.items[i]);
	for (size_t i = 0; i < draft->tables.count; i++) {
		blob_release(draft->tables.items[i].linear);
		blob_release(draft->tables.items[i].multicast);
	}
	free((void *)draft->nodes.items);
	free(draft->sightings.items);
	free(draft->tables.items);
	free(draft->managers.items);
	free(draft->destinations);
	index_free(&draft->node_guids);
	index_free(&draft->table_guids);
	names_free(&draft->texts);
}

int error_at(struct origin origin, struct error *err, const char *format, ...)
{
	char cause[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	return error_set(err, "%s:%" PRIu64 ": %s", origin.file, origin.line, cause);
}

const char *draft_text(struct draft *draft, const char *text)
{
	uint32_t number = names_add(&draft->texts, text, strnlen(text, DESCRIPTION_SIZE));

	return draft->texts.texts[number];
}

struct draft_node *draft_find_node(const struct draft *draft, uint64_t guid)
{
	uint32_t position = index_get(&draft->node_guids, guid);

	return position == INDEX_NONE ? NULL : draft->nodes.items[position];
}

static struct draft_node *add_node(struct draft *draft, uint64_t guid, struct error *err)
{
	struct draft_node *node;

	if (draft->nodes.count >= FABRIC_NODE_LIMIT) {
		error_at(draft->at, err, "more than %d nodes", FABRIC_NODE_LIMIT);
		return NULL;
	}
	node = xcalloc(1, sizeof(*node));
	node->guid = guid;
	node->mentioned_at = draft->at;
	LIST_ADD(&draft->nodes, node);
	return node;
}

static const char *type_word(enum node_type type)
{
	return type == NODE_SWITCH ? "a switch" : type == NODE_ROUTER ? "a router" : "an adapter";
}

struct draft_node *draft_node(struct draft *draft, uint64_t guid, enum node_type type,
			      struct error *err)
{
	struct draft_node *node = draft_find_node(draft, guid);

	if (!node) {
		node = add_node(draft, guid, err);
		if (!node)
			return NULL;
		index_put(&draft->node_guids, guid, (uint32_t)draft->nodes.count - 1);
	}
	if (type && node->type && type != node->type) {
		error_at(draft->at, err, "0x%016" PRIx64 " is %s here, but %s at %s:%" PRIu64, guid,
			 type_word(type), type_word(node->type), node->mentioned_at.file,
			 node->mentioned_at.line);
		return NULL;
	}
	if (type)
		node->type = (uint8_t)type;
	return node;
}

void draft_mention_name(struct draft_node *node, const char *description)
{
	if (!node->described && !node->description[0])
		memcpy(node->description, description, strnlen(description, DESCRIPTION_SIZE));
}

static int make_port_room(struct draft *draft, struct draft_node *node, unsigned highest,
			  struct error *err)
{
	if (highest < node->port_room)
		return 0;
	draft->port_room += highest + 1 - node->port_room;
	if (draft->port_room > FABRIC_PORT_LIMIT + FABRIC_NODE_LIMIT)
		return error_at(draft->at, err, "more than %d ports", FABRIC_PORT_LIMIT);
	node->ports = xreallocarray(node->ports, highest + 1, sizeof(*node->ports));
	memset(node->ports + node->port_room, 0,
	       (highest + 1 - node->port_room) * sizeof(*node->ports));
	node->port_room = highest + 1;
	return 0;
}

int draft_describe(struct draft *draft, struct draft_node *node, const char *description,
		   unsigned port_count, struct error *err)
{
	if (!port_count || port_count > PORT_NUMBER_LIMIT)
		return error_at(draft->at, err, "a node has 1 to %d ports, not %u",
				PORT_NUMBER_LIMIT, port_count);
	if (node->described)
		return 0;
	if (node->port_count > port_count) {
		struct origin origin = node->ports[node->port_count].cabled_at;

		return error_at(origin.file ? origin : draft->at, err,
				"port %u of \"%s\" is named, but it has only %u", node->port_count,
				description, port_count);
	}
	node->description[0] = '\0';
	strncat(node->description, description, DESCRIPTION_SIZE);
	node->described = true;
	node->port_count = port_count;
	return make_port_room(draft, node, port_count, err);
}

struct draft_port *draft_port(struct draft *draft, struct draft_end end, struct error *err)
{
	unsigned limit = end.node->described ? end.node->port_count : PORT_NUMBER_LIMIT;

	if (end.number > limit || (!end.number && end.node->type != NODE_SWITCH)) {
		error_at(draft->at, err, "\"%s\" has no port %u: its ports are 1 to %u",
			 end.node->description, end.number, limit);
		return NULL;
	}
	if (make_port_room(draft, end.node, end.number, err))
		return NULL;
	end.node->port_count = MAX(end.node->port_count, end.number);
	return draft_port_at(end);
}

void draft_own_lid(struct draft_end end, uint32_t lid)
{
	struct draft_port *port = draft_end_port(end);

	if (lid && (!port->told_lid || !port->lid))
		port->lid = lid;
	port->told_lid = true;
}

void draft_mention_lid(struct draft_end end, uint32_t lid)
{
	struct draft_port *port = draft_end_port(end);

	if (!port->lid && !port->told_lid)
		port->lid = lid;
}

/* Twins count as one here, since a file cannot tell them apart. */
static bool leads_to(struct draft_end from, struct draft_end to)
{
	const struct draft_port *port = draft_port_at(from);

	return port->peer && port->peer->guid == to.node->guid && port->peer_number == to.number;
}

/* Where two tellings differ the lower holds, but FDR10 reads as QDR to tools that do not ask. */
static struct rate agree_on_rate(struct rate a, struct rate b)
{
	struct rate rate = a;

	if (!a.width || (b.width && b.width < a.width))
		rate.width = b.width;
	if (!a.speed || (b.speed && b.speed < a.speed)) {
		rate.speed = b.speed;
		rate.raw_speed = b.raw_speed;
	}
	if (rate.speed == SPEED_QDR && (a.speed == SPEED_FDR10 || b.speed == SPEED_FDR10))
		rate.speed = SPEED_FDR10;
	return rate;
}

static void tell_rate(struct draft_end end, struct rate rate)
{
	struct draft_port *port = draft_port_at(end);

	port->rate = agree_on_rate(port->rate, rate);
	port->peer->ports[port->peer_number].rate = port->rate;
}

/* Two adapters with one GUID show in a file as one port with two cables. */
static int free_the_end(struct draft *draft, struct draft_end *end, struct error *err)
{
	const struct draft_port *port = draft_port_at(*end);
	struct draft_node *twin;

	if (!port->peer)
		return 0;
	if (port->cabled_at.file != draft->at.file || end->node->type == NODE_SWITCH)
		return error_at(
			draft->at, err,
			"port %u of \"%s\" already has a cable, to port %u of \"%s\" (%s:%" PRIu64
			")%s",
			end->number, end->node->description, port->peer_number,
			port->peer->description, port->cabled_at.file, port->cabled_at.line,
			port->cabled_at.file == draft->at.file
				? ""
				: "; to compare two files, give one with --against");
	draft->twins++;
	VERBOSE(SUBSYSTEM_FORMAT, draft->twins <= TWIN_WARNING_LIMIT ? LEVEL_WARN : LEVEL_INFO,
		"%s:%" PRIu64 ": 0x%016" PRIx64 " is also cabled at line %" PRIu64
		": taken as two adapters with one GUID",
		draft->at.file, draft->at.line, end->node->guid, port->cabled_at.line);
	twin = add_node(draft, end->node->guid, err);
	if (!twin)
		return -1;
	twin->original = end->node;
	twin->type = end->node->type;
	end->node = twin;
	return draft_port(draft, *end, err) ? 0 : -1;
}

static void plug(const struct draft *draft, struct draft_end end, struct draft_end far)
{
	struct draft_port *port = draft_port_at(end);

	port->peer = far.node;
	port->peer_number = (uint8_t)far.number;
	port->cabled_at = draft->at;
	port->known = true;
}

int draft_link(struct draft *draft, struct draft_end a, struct draft_end b, struct rate rate,
	       struct error *err)
{
	if (!a.number || !b.number)
		return error_at(draft->at, err, "port 0 is inside a switch, and takes no cable");
	if (a.node == b.node && a.number == b.number)
		return error_at(draft->at, err, "port %u is cabled to itself", a.number);
	if (leads_to(b, a) && !leads_to(a, b)) {
		tell_rate(b, rate);
		return 0;
	}
	if (!leads_to(a, b)) {
		if (free_the_end(draft, &a, err) || free_the_end(draft, &b, err))
			return -1;
		plug(draft, a, b);
		plug(draft, b, a);
	}
	tell_rate(a, rate);
	return 0;
}

struct draft_end draft_find_unlisted(const struct draft *draft)
{
	for (size_t i = 0; i < draft->nodes.count; i++) {
		struct draft_node *node = draft->nodes.items[i];

		for (unsigned number = 1; node->type == NODE_SWITCH && number < node->port_room;
		     number++)
			if (node->ports[number].is_listed_as_far &&
			    !node->ports[number].has_own_line)
				return (struct draft_end){ node, number };
	}
	return (struct draft_end){ 0 };
}

int draft_take_as_excerpt(struct draft *draft, const struct draft_node *node, struct error *err)
{
	if (!(draft->wanted & FORMAT_EXCERPTS))
		return error_at(
			draft->at, err,
			"the file is cut short: it ends without the rest of \"%s\", which line %" PRIu64
			" names; --excerpt opens what there is",
			node->description, node->mentioned_at.line);
	draft->cut_short |= DATA_LINKS;
	return 0;
}
