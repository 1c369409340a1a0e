#include "places.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/model/made_up_guid.h"
#include "fabscope/model/short_name.h"

static const struct place nowhere = { NO_NODE, NO_PORT, NO_PORT };

void places_free(struct places *places)
{
	index_free(&places->gone_ports);
	index_free(&places->hosts);
	free(places->next_of_host);
}

/* Logs are often about a host that has left, which the fabric's own index leaves out. */
static port_id find_port_guid(struct places *places, uint64_t guid)
{
	const struct fabric *fabric = places->view->fabric;
	port_id found = fabric_find_port_guid(fabric, guid);

	if (found != NO_PORT)
		return found;
	for (node_id id = 0; !places->knows_gone_ports && id < fabric->node_count; id++) {
		const struct node *node = fabric_node(fabric, id);

		for (port_id port = node->first_port; node->gone && port < node_end_port(node);
		     port++)
			index_put(&places->gone_ports, fabric_port(fabric, port)->guid, port);
	}
	places->knows_gone_ports = true;
	return guid ? index_get(&places->gone_ports, guid) : NO_PORT;
}

static struct place place_of_port(const struct fabric *fabric, port_id id)
{
	if (id == NO_PORT)
		return nowhere;

	const struct port *port = fabric_port(fabric, id);

	return (struct place){ port->node, port->number ? id : NO_PORT,
			       fabric_far_end(fabric, id) };
}

static struct place place_on_node(const struct fabric *fabric, node_id node, unsigned number)
{
	port_id port =
		node == NO_NODE || !number ? NO_PORT : node_port(fabric_node(fabric, node), number);

	return port == NO_PORT ? (struct place){ node, NO_PORT, NO_PORT }
			       : place_of_port(fabric, port);
}

static struct place find_guid(struct places *places, uint64_t guid, unsigned number)
{
	const struct fabric *fabric = places->view->fabric;
	struct place place = place_of_port(fabric, find_port_guid(places, guid));

	if (place.node == NO_NODE)
		place.node = fabric_find_node(fabric, logbook_node_guid(places->view->logs, guid));
	return number ? place_on_node(fabric, place.node, number) : place;
}

/* A LID or a route means nothing in another fabric than the log's. */
static bool is_same_fabric(struct places *places)
{
	const struct logbook *book = places->view->logs;

	if (places->kinship == KINSHIP_UNKNOWN)
		places->kinship = book->facts.count ? KINSHIP_FOREIGN : KINSHIP_SAME;
	else
		return places->kinship == KINSHIP_SAME;
	for (uint32_t id = 0; id < book->facts.count && places->kinship == KINSHIP_FOREIGN; id++)
		if (find_guid(places, logbook_fact(book, id)->guid, 0).node != NO_NODE)
			places->kinship = KINSHIP_SAME;
	return places->kinship == KINSHIP_SAME;
}

/* The node at the path's end, or the last port on it if nothing is known beyond that. */
static struct place find_path(struct places *places, const struct log_subject *subject)
{
	const struct fabric *fabric = places->view->fabric;
	const struct manager *master = fabric_master(fabric);
	uint64_t start = subject->guid ? subject->guid : places->view->logs->manager_guid;
	struct place at = nowhere;

	if (start)
		at = find_guid(places, start, 0);
	else if (master && is_same_fabric(places))
		at = place_of_port(fabric, master->port);
	for (const char *hop = strchr(logbook_text(places->view->logs, subject->path), ',');
	     hop && at.node != NO_NODE; hop = strchr(hop + 1, ',')) {
		struct place exit = place_on_node(fabric, at.node, strtoul(hop + 1, NULL, 10));

		if (exit.port != NO_PORT && exit.peer == NO_PORT && !strchr(hop + 1, ','))
			return exit;
		at = place_of_port(fabric, exit.peer);
	}
	return at;
}

static void index_hosts(struct places *places)
{
	const struct fabric *fabric = places->view->fabric;

	places->next_of_host = xcalloc(fabric->node_count, sizeof(node_id));
	for (node_id id = fabric->node_count; id-- > 0;) {
		size_t length;
		const char *name = short_name(fabric_node_name(fabric, id), false, &length);
		uint64_t key = log_host_key(name, length);

		if (fabric_node(fabric, id)->type != NODE_ADAPTER)
			continue;
		places->next_of_host[id] = index_get(&places->hosts, key);
		index_put(&places->hosts, key, id);
	}
}

node_id places_find_host(struct places *places, const char *host)
{
	if (!places->next_of_host)
		index_hosts(places);
	return index_get(&places->hosts, log_host_key(host, strlen(host)));
}

node_id places_next_adapter(const struct places *places, node_id adapter)
{
	return places->next_of_host[adapter];
}

struct place places_find(struct places *places, const struct log_subject *subject)
{
	const struct view *view = places->view;
	const struct log_fact *holder = logbook_find_lid(view->logs, subject->lid);
	struct place place = nowhere;

	if (subject->path)
		return find_path(places, subject);
	if (subject->host)
		place.node = places_find_host(places, logbook_text(view->logs, subject->host));
	else if (subject->guid || holder)
		place = find_guid(places, holder ? holder->guid : subject->guid, subject->port);
	else if (subject->lid && is_same_fabric(places))
		place = place_of_port(view->fabric, fabric_find_lid(view->fabric, subject->lid));
	if (subject->port && place.port == NO_PORT)
		place = place_on_node(view->fabric, place.node, subject->port);
	/* The cable may lead elsewhere by now. */
	if (subject->peer_guid)
		place.peer = find_guid(places, subject->peer_guid, subject->peer_port).port;
	return place;
}

static uint64_t logged_guid(const struct logbook *book, const struct log_subject *subject)
{
	const struct log_fact *holder = logbook_find_lid(book, subject->lid);

	if (subject->path)
		return 0;
	return holder ? holder->guid : subject->guid;
}

const char *place_name(const struct view *view, node_id node, const struct log_subject *subject,
		       char *buffer, size_t size)
{
	const struct logbook *book = view->logs;

	if (node != NO_NODE && (*fabric_node_name(view->fabric, node) || !book))
		return fabric_node_name(view->fabric, node);
	if (!book)
		return NULL;

	uint64_t guid = node == NO_NODE ? logged_guid(book, subject)
					: fabric_node(view->fabric, node)->guid;
	const struct log_fact *fact = logbook_find_guid(book, guid);
	const char *name = logbook_name_of(book, guid);

	if (name || subject->host)
		return name ? name : logbook_text(book, subject->host);
	if (guid && guid == logbook_node_guid(book, book->manager_guid))
		return "the SM";
	if (subject->path && node == NO_NODE)
		snprintf(buffer, size, "path %s", logbook_text(book, subject->path));
	else if (subject->lid || (fact && fact->lid))
		snprintf(buffer, size, "%sLID %u", fact && fact->is_switch ? "switch " : "",
			 subject->lid ? subject->lid : fact->lid);
	else if (guid)
		snprintf(buffer, size, "0x%016" PRIx64, guid);
	else
		return NULL;
	return buffer;
}

uint64_t place_guid(const struct view *view, node_id node, const struct log_subject *subject)
{
	if (node == NO_NODE)
		return view->logs ? logbook_node_guid(view->logs, logged_guid(view->logs, subject))
				  : 0;

	uint64_t guid = fabric_node(view->fabric, node)->guid;

	return guid_is_made_up(guid) ? 0 : guid;
}

bool place_is_in_focus(struct place place, const struct selection *focus)
{
	return place.port == NO_PORT ? selection_has_node(focus, place.node)
				     : selection_has_link(focus, place.port, place.peer);
}

enum tone log_kind_tone(enum log_kind kind)
{
	switch (kind) {
	case LOG_LINK_DOWN:
	case LOG_LINK_ERRORS:
	case LOG_DUPLICATE_GUID:
		return TONE_BAD;
	case LOG_HANDOVER:
	case LOG_PORT_GONE:
	case LOG_BAD_KEY:
	case LOG_TIMEOUT:
	case LOG_ERROR:
	case LOG_REFUSED:
	case LOG_ADAPTER_FAILED:
		return TONE_WARNING;
	case LOG_LINK_CHANGE:
		return TONE_NOTICE;
	case LOG_SWEEP:
		return TONE_QUIET;
	default:
		return TONE_PLAIN;
	}
}
