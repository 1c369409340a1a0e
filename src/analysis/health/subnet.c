/* Findings about managers, addresses, names and nodes that do not answer. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "findings.h"

struct place {
	char text[256];
};

/* Nodes that share a GUID or a name are told apart by where they are plugged in. */
static struct place place_of(const struct fabric *fabric, node_id id)
{
	const struct node *node = fabric_node(fabric, id);
	struct place place;

	text_copy(place.text, sizeof(place.text), fabric_node_name(fabric, id));
	FOR_EACH_PORT_OF(node, each) {
		port_id peer = fabric_port(fabric, each)->peer;

		if (peer == NO_PORT)
			continue;
		snprintf(place.text, sizeof(place.text), "%s on %s", fabric_node_name(fabric, id),
			 fabric_port_name(fabric, peer).text);
		break;
	}
	return place;
}

static void check_managers(struct findings *findings)
{
	const struct fabric *fabric = findings->fabric;
	const struct manager *master = fabric_master(fabric);
	struct finding finding = {
		.severity = TONE_BAD, .rank = RANK_MANAGERS, .node = NO_NODE, .port = NO_PORT
	};
	size_t count;
	const struct manager *managers = fabric_managers(fabric, &count);

	if (!master && fabric->has & DATA_MANAGERS) {
		finding.kind = "no-sm";
		finding.advice =
			"Start a subnet manager: without one, new links get no address and no routes";
		findings_add(findings, finding,
			     count ? "no subnet manager is master"
				   : "no subnet manager is running");
	}
	finding.kind = "several-masters";
	finding.advice = "Unless one is handing over, stop one, and check that their SM_Keys agree";
	for (size_t i = 0; master && i < count; i++) {
		if (managers[i].state != MANAGER_MASTER || &managers[i] == master)
			continue;
		finding.port = managers[i].port;
		findings_add(findings, finding, "a master subnet manager, and so is %s",
			     fabric_node_name(fabric, fabric_port(fabric, master->port)->node));
	}
}

static void check_guid(struct findings *findings, node_id id)
{
	const struct fabric *fabric = findings->fabric;
	const struct node *node = fabric_node(fabric, id);
	struct finding finding = {
		.kind = "duplicate-guid",
		.severity = TONE_BAD,
		.rank = RANK_DUPLICATE_ADDRESS,
		.node = id,
		.port = NO_PORT,
		.advice = "Change one GUID, in the firmware; until then routes to both are unsafe"
	};
	node_id other = fabric_find_node(fabric, node->guid);
	uint64_t port_guid = node->port_count ? fabric_port(fabric, node->first_port)->guid : 0;
	port_id owner = port_guid ? fabric_find_port_guid(fabric, port_guid) : NO_PORT;

	while (other != NO_NODE && (other == id || fabric_node(fabric, other)->gone))
		other = fabric_node(fabric, other)->twin;
	if (other != NO_NODE)
		findings_add(findings, finding, "%s has the GUID of %s", place_of(fabric, id).text,
			     place_of(fabric, other).text);
	else if (owner != NO_PORT && fabric_port(fabric, owner)->node != id)
		findings_add(findings, finding, "%s has the port GUID of %s",
			     place_of(fabric, id).text,
			     place_of(fabric, fabric_port(fabric, owner)->node).text);
}

static void check_lids(struct findings *findings)
{
	const struct fabric *fabric = findings->fabric;
	struct finding finding = {
		.kind = "duplicate-lid",
		.severity = TONE_BAD,
		.rank = RANK_DUPLICATE_ADDRESS,
		.advice = "Make the subnet manager sweep; if it stays, look for a second one"
	};
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);

	for (size_t i = 1; i < count; i++) {
		const struct port *before = fabric_port(fabric, ports[i - 1]),
				  *port = fabric_port(fabric, ports[i]);

		finding.port = ports[i];
		if (port->lid - before->lid < 1U << (before->lmc & 15))
			findings_add(findings, finding, "LID %" PRIu32 " also belongs to %s",
				     port->lid, place_of(fabric, before->node).text);
	}
}

static void check_names(struct findings *findings)
{
	const struct fabric *fabric = findings->fabric;
	struct finding finding = {
		.kind = "duplicate-name",
		.severity = TONE_NOTICE,
		.rank = RANK_DUPLICATE_NAME,
		.port = NO_PORT,
		.advice = "Set each node's description, or name them in a node name map"
	};
	struct bearers {
		node_id first, second;
		uint32_t count;
	} *bearers = xcalloc(fabric->node_count, sizeof(*bearers));
	struct names names = { 0 };

	FOR_EACH_NODE(fabric, id) {
		const char *name = fabric_node_name(fabric, id);

		if (fabric_node(fabric, id)->gone || !*name ||
		    node_is_aggregation(fabric_node(fabric, id)))
			continue;

		struct bearers *these = &bearers[names_add(&names, name, strlen(name))];

		*(these->count++ ? &these->second : &these->first) = id;
	}
	for (size_t i = 0; i < names.count; i++) {
		finding.node = bearers[i].first;
		finding.weight = bearers[i].count;
		if (bearers[i].count > 1)
			findings_add(findings, finding, "%s nodes have this name, such as %s",
				     text_count(bearers[i].count).text,
				     place_of(fabric, bearers[i].second).text);
	}
	names_free(&names);
	free(bearers);
}

/* A host that only silent switches lead to is not the one to look at. */
static bool is_behind_silence(const struct fabric *fabric, const struct node *node)
{
	unsigned links = 0, silent = 0;

	FOR_EACH_PORT_OF(node, each) {
		port_id peer = fabric_port(fabric, each)->peer;

		links += peer != NO_PORT;
		silent += peer != NO_PORT && fabric_node_of(fabric, peer)->type == NODE_SWITCH &&
			  fabric_node_of(fabric, peer)->silent_since_ms;
	}
	return node->silent_since_ms && node->type != NODE_SWITCH && links && silent == links;
}

static void add_silence(struct findings *findings, struct finding finding)
{
	const struct fabric *fabric = findings->fabric;
	const struct node *node = fabric_node(fabric, finding.node);
	char hosts[64] = "";

	FOR_EACH_PORT_OF(node, each) {
		port_id peer = fabric_port(fabric, each)->peer;

		finding.weight +=
			peer != NO_PORT && is_behind_silence(fabric, fabric_node_of(fabric, peer));
	}
	if (finding.weight)
		snprintf(hosts, sizeof(hosts), ", with %" PRIu64 " host%s behind it",
			 finding.weight, finding.weight == 1 ? "" : "s");
	findings_add(findings, finding, "has not answered since %s%s",
		     text_time_of_day(node->silent_since_ms).text, hosts);
}

static void check_answers(struct findings *findings, node_id id)
{
	const struct node *node = fabric_node(findings->fabric, id);
	struct finding finding = {
		.kind = "no-answer",
		.severity = TONE_BAD,
		.rank = RANK_NO_ANSWER,
		.node = id,
		.port = NO_PORT,
		.advice =
			"It may be hung or booting, or the fabric may need an M_Key (--m-key-file)"
	};

	if (node->silent_since_ms && !is_behind_silence(findings->fabric, node))
		add_silence(findings, finding);
	FOR_EACH_PORT_OF(node, each) {
		const struct port *port = fabric_port(findings->fabric, each);

		finding.port = each;
		if (port->mute_peer)
			findings_add(findings, finding,
				     "the link is up, but it is unknown beyond %s",
				     fabric_port_name(findings->fabric, each).text);
	}
}

void check_subnet(struct findings *findings)
{
	check_managers(findings);
	check_lids(findings);
	check_names(findings);
	FOR_EACH_NODE(findings->fabric, id) {
		if (fabric_node(findings->fabric, id)->gone)
			continue;
		check_guid(findings, id);
		check_answers(findings, id);
	}
}
