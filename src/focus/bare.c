/* What people type without naming a kind of point: names, globs, host lists, GUIDs and LIDs. */
#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/bits.h"
#include "point.h"

bool gid_from_text(const char *text, uint64_t *subnet_prefix, uint64_t *guid)
{
	uint8_t address[16];

	if (inet_pton(AF_INET6, text, address) != 1)
		return false;
	*subnet_prefix = bits_get(address, BYTES(0, 8));
	*guid = bits_get(address, BYTES(8, 8));
	return true;
}

bool guid_from_text(const char *text, uint64_t *guid)
{
	if (text[0] == '0' && tolower((unsigned char)text[1]) == 'x')
		return text_to_uint(text, UINT64_MAX, guid);
	return text_to_guid_digits(text, guid) == GUID_DIGITS && text[strlen(text) - 1] != ':';
}

/* The GUIDs and LIDs among a list's elements. */
struct addresses {
	struct index guids;
	struct bitset lid_ports;
	bool any;
};

static struct addresses addresses_in(const struct name_list *list, const struct fabric *fabric)
{
	const struct names *plain = name_list_plain(list);
	struct addresses found = { .lid_ports = bitset_new(fabric->port_count) };

	for (size_t i = 0; i < plain->count; i++) {
		uint64_t number, prefix;
		port_id port = NO_PORT;

		if (text_to_uint(plain->texts[i], UINT32_MAX, &number) && number)
			port = fabric_find_lid(fabric, (uint32_t)number);
		if (port != NO_PORT)
			bitset_add(&found.lid_ports, port);
		else if ((guid_from_text(plain->texts[i], &number) ||
			  gid_from_text(plain->texts[i], &prefix, &number)) &&
			 number)
			index_put(&found.guids, number, 0);
		found.any |= port != NO_PORT || found.guids.count;
	}
	return found;
}

static bool holds_guid(const struct addresses *addresses, uint64_t guid)
{
	return guid && index_get(&addresses->guids, guid) != INDEX_NONE;
}

/* An address means its whole node, unless it tells apart the ports of one adapter. */
static bool is_addressed(const struct addresses *addresses, const struct fabric *fabric, node_id id,
			 port_id *only)
{
	const struct node *node = fabric_node(fabric, id);
	unsigned found = 0;

	if (holds_guid(addresses, node->guid))
		return true;
	FOR_EACH_PORT_OF(node, port)
		if (bitset_has(&addresses->lid_ports, port) ||
		    holds_guid(addresses, fabric_port(fabric, port)->guid))
			*only = ++found == 1 && node->type != NODE_SWITCH && node->port_count > 1
					? port
					: NO_PORT;
	return found;
}

/* The readings of a bare pattern. The first that finds anything is the one meant. */
enum sense { SENSE_EXACT, SENSE_LIST, SENSE_DIGIT_CLASSES, SENSE_SYSTEM, SENSE_COUNT };

struct search {
	const struct point *point;
	const struct fabric *fabric;
	struct addresses addresses;
};

static bool is_meant(const struct search *search, enum sense sense, node_id id, port_id *only)
{
	const struct fabric *fabric = search->fabric;
	const struct point *point = search->point;

	switch (sense) {
	case SENSE_EXACT:
		return strcmp(fabric_node(fabric, id)->description, point->value) == 0 ||
		       strcmp(fabric_node_name(fabric, id), point->value) == 0;
	case SENSE_LIST:
		return name_list_holds(point->list, fabric, id, false) ||
		       (search->addresses.any &&
			is_addressed(&search->addresses, fabric, id, only));
	case SENSE_DIGIT_CLASSES:
		return name_list_is_ambiguous(point->list) &&
		       name_list_holds(point->list, fabric, id, true);
	default:
		return holds_guid(&search->addresses, fabric_node(fabric, id)->system_guid);
	}
}

static struct selection *select_names(const struct point *point, const struct fabric *fabric)
{
	struct search search = { point, fabric, addresses_in(point->list, fabric) };
	struct selection *selection = selection_new(fabric, SELECTED_NODES);
	size_t count, found = 0;
	node_id *nodes = nodes_in_order(fabric, true, &count);
	port_id only = NO_PORT;

	for (enum sense sense = 0; sense < SENSE_COUNT && !found; sense++)
		for (size_t i = 0; i < count; i++)
			if (is_meant(&search, sense, nodes[i], &only)) {
				pick_node(selection, fabric, nodes[i]);
				found++;
			}
	if (found == 1 && only != NO_PORT) {
		selection_free(selection);
		selection = selection_new(fabric, SELECTED_PORTS);
		pick_port(selection, fabric, only);
	}
	free(nodes);
	index_free(&search.addresses.guids);
	free(search.addresses.lid_ports.words);
	return selection;
}

/* Respells leaf02/6, leaf02:6, "leaf02 port 6" and leaf02/1/7/2. NULL if the text is none such. */
static struct point *with_port_spelt_out(const char *text)
{
	const char *port = strchr(text, '\0'), *name_end;
	struct error ignored;

	while (port > text && (isdigit((unsigned char)port[-1]) || port[-1] == '/'))
		port--;
	port += strcspn(port, "/") * (port > text && !strchr(": ", port[-1]));
	if (*port == '/')
		name_end = port++;
	else if (port - text > 6 && strncasecmp(port - 6, " port ", 6) == 0)
		name_end = port - 6;
	else if (*port && port > text && port[-1] == ':')
		name_end = port - 1;
	else
		return NULL;

	char *spelt = xasprintf("%.*s:port:%s", (int)(name_end - text), text, port);
	struct point *point = point_parse(spelt, NULL, &ignored);

	free(spelt);
	return point;
}

struct selection *select_bare(const struct point *point, const struct view *view,
			      struct interest *wants, struct error *err)
{
	struct selection *selection = select_names(point, view->fabric);
	struct point *respelt = selection->picks.count ? NULL : with_port_spelt_out(point->text);

	(void)wants;
	(void)err;
	if (respelt && respelt->kind == &bare_kind) {
		selection_free(selection);
		selection =
			apply_suffix(select_names(respelt, view->fabric), respelt, view->fabric);
	}
	point_free(respelt);
	return selection;
}
