/* Finds a plan's nodes and ports in a fabric. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fabscope/model/plan.h"
#include "fabscope/model/port_details.h"
#include "fabscope/model/short_name.h"
#include "plan_ends.h"

/* Tried in this order. The last three are only for plans that were typed by hand. */
enum name_kind {
	NAME_EXACT,
	NAME_ALIAS,
	NAME_ANY_CASE,
	NAME_ALIAS_ANY_CASE,
	NAME_SHORT,
	NAME_KINDS
};

/* The nodes of each name, as chains in GUID order. */
struct name_table {
	struct index first;
	node_id *next;
};

struct resolver {
	const struct plan *plan;
	const struct fabric *fabric;
	struct plan_match *match;
	struct name_table tables[NAME_KINDS]; /* each is made when it is first asked */
};

struct name_key {
	char text[256];
};

static struct name_key key_of_text(const char *text, size_t length, enum name_kind kind)
{
	struct name_key key;

	length = MIN(length, sizeof(key.text) - 1);
	for (size_t i = 0; i < length; i++)
		key.text[i] =
			(char)(kind < NAME_ANY_CASE ? text[i] : tolower((unsigned char)text[i]));
	key.text[length] = '\0';
	return key;
}

static struct name_key key_of_node(const struct fabric *fabric, node_id id, enum name_kind kind)
{
	const struct node *node = fabric_node(fabric, id);
	const char *name = node->description;
	size_t length;

	if (kind == NAME_SHORT) {
		name = short_name(name, node->type == NODE_SWITCH, &length);
		return key_of_text(name, length, kind);
	}
	if (kind == NAME_ALIAS || kind == NAME_ALIAS_ANY_CASE)
		name = fabric_node_name(fabric, id);
	length = strlen(name);
	while (length && name[length - 1] == ' ')
		length--;
	return key_of_text(name, length, kind);
}

static uint64_t hash_of(const struct name_key *key)
{
	return index_hash(key->text, strlen(key->text));
}

static const struct name_table *name_table(struct resolver *resolver, enum name_kind kind)
{
	struct name_table *table = &resolver->tables[kind];
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(resolver->fabric, &count);

	if (table->next)
		return table;
	table->next = xcalloc(resolver->fabric->node_count, sizeof(*table->next));
	while (count--) {
		struct name_key key = key_of_node(resolver->fabric, nodes[count], kind);

		table->next[nodes[count]] = index_get(&table->first, hash_of(&key));
		index_put(&table->first, hash_of(&key), nodes[count]);
	}
	return table;
}

/* The nodes that a plan's port or node may mean. */
struct candidates {
	node_id first;
	const node_id *next; /* NULL unless several share a name */
	enum name_kind kind;
	struct name_key key;
};

static bool is_candidate(const struct fabric *fabric, const struct candidates *found, node_id id)
{
	return !strcmp(key_of_node(fabric, id, found->kind).text, found->key.text);
}

static void find_by_name(struct resolver *resolver, const char *name, struct candidates *found)
{
	enum name_kind end = resolver->plan->typed_by_hand ? NAME_KINDS : NAME_ANY_CASE;

	for (found->kind = 0; found->kind < end; found->kind++) {
		const struct name_table *table = name_table(resolver, found->kind);
		node_id first;

		found->key = key_of_text(name, strlen(name), found->kind);
		first = index_get(&table->first, hash_of(&found->key));
		if (first != NO_NODE && is_candidate(resolver->fabric, found, first)) {
			found->first = first;
			found->next = table->next[first] == NO_NODE ? NULL : table->next;
			return;
		}
	}
}

/* A sheet may give the domain where the node does not. */
static void find_by_any_name(struct resolver *resolver, const char *name, struct candidates *found)
{
	size_t length = strcspn(name, ". ");

	find_by_name(resolver, name, found);
	if (found->first == NO_NODE && resolver->plan->typed_by_hand && name[length] == '.' &&
	    !strchr(name, ' '))
		find_by_name(resolver, key_of_text(name, length, NAME_EXACT).text, found);
}

static node_id find_by_guid(const struct fabric *fabric, uint64_t guid)
{
	node_id id = fabric_find_node(fabric, guid);

	while (id != NO_NODE && fabric_node(fabric, id)->gone)
		id = fabric_node(fabric, id)->twin;
	return id;
}

static node_id find_by_port_guid(const struct fabric *fabric, uint64_t guid)
{
	port_id port = guid ? fabric_find_port_guid(fabric, guid) : NO_PORT;

	return port == NO_PORT ? NO_NODE : fabric_port(fabric, port)->node;
}

static void find_nodes(struct resolver *resolver, const struct plan_port *wanted,
		       struct candidates *found)
{
	found->first = NO_NODE;
	found->next = NULL;
	if (wanted->node_guid) {
		found->first = find_by_guid(resolver->fabric, wanted->node_guid);
		if (found->first == NO_NODE && resolver->plan->typed_by_hand)
			found->first = find_by_port_guid(resolver->fabric, wanted->node_guid);
	}
	if (found->first == NO_NODE && wanted->name &&
	    !(wanted->node_guid && resolver->plan->typed_by_hand))
		find_by_any_name(resolver, wanted->name, found);
	if (found->first == NO_NODE)
		found->first = find_by_port_guid(resolver->fabric, wanted->port_guid);
}

/* Where the source gives no labels: 1/7 is port 7, and a split cage's 1/7/2 or 7/2 is port 14. */
static port_id find_cage(const struct fabric *fabric, node_id id, const char *label)
{
	const struct node *node = fabric_node(fabric, id);
	char *at = (char *)label + strcspn(label, "0123456789");
	unsigned long cage = strtoul(at, &at, 10), half = *at ? strtoul(at + 1, &at, 10) : 0;

	FOR_EACH_PORT_OF(node, port)
		if (fabric_port_text(fabric, port, PORT_CAGE_LABEL))
			return node_port_labelled(fabric, id, label);
	if (cage == 1 && !*at)
		return half <= PORT_NUMBER_LIMIT ? node_port(node, half) : NO_PORT;
	if (cage == 1) {
		cage = half;
		half = strtoul(at + 1, &at, 10);
	}
	if (*at || !cage || cage > PORT_NUMBER_LIMIT || (half != 1 && half != 2))
		return NO_PORT;
	return node_port(node, (cage - 1) * 2 + half);
}

static port_id find_port(const struct fabric *fabric, node_id id, const struct plan_port *wanted)
{
	const struct node *node;
	port_id only = NO_PORT;
	unsigned known = 0;

	if (id == NO_NODE)
		return NO_PORT;
	node = fabric_node(fabric, id);
	if (wanted->has_number)
		return node_port(node, wanted->number);
	if (wanted->cage_label && node->type == NODE_SWITCH)
		return find_cage(fabric, id, wanted->cage_label);
	FOR_EACH_PORT_OF(node, port) {
		if (wanted->port_guid && fabric_port(fabric, port)->guid == wanted->port_guid)
			return port;
		if (fabric_port(fabric, port)->known) {
			only = port;
			known++;
		}
	}
	if (wanted->port_guid || node->type == NODE_SWITCH)
		return NO_PORT;
	return node->port_count == 1 ? node->first_port : known == 1 ? only : NO_PORT;
}

static void take(struct resolver *resolver, size_t link, unsigned end, node_id node, port_id port)
{
	struct plan_match *match = resolver->match;

	match->links[link][end] = (struct plan_place){ node, port };
	if (port != NO_PORT && link < match->link_at_port[port])
		match->link_at_port[port] = (uint32_t)link;
}

/* "mlx5_1" is not "n01 mlx5_0", but says nothing of "n01 HCA-1". */
static bool may_be_adapter(const struct node *node, const char *adapter)
{
	const char *own = strrchr(node->description, ' ');
	size_t stem = adapter ? strcspn(adapter, "_-") : 0;

	if (!own || !stem || !adapter[stem] || strncasecmp(own + 1, adapter, stem + 1) != 0)
		return true;
	return !strcasecmp(own + 1, adapter);
}

/* Whether a sheet may mean this port. People number a host's single-port adapters 1, 2, 3... */
static bool may_be_meant(const struct fabric *fabric, port_id port, const struct plan_port *wanted)
{
	const struct node *node = fabric_node_of(fabric, port);

	if (node->type != NODE_SWITCH && !may_be_adapter(node, wanted->adapter))
		return false;
	if (node->type != NODE_SWITCH && node->port_count == 1)
		return true;
	if (wanted->has_number || wanted->cage_label || wanted->port_guid)
		return port == find_port(fabric, fabric_port(fabric, port)->node, wanted);
	return true;
}

/* Where a sheet leaves a choice, it means what the cable really leads to. */
static void choose_by_cable(struct resolver *resolver, size_t link, unsigned end)
{
	const struct fabric *fabric = resolver->fabric;
	const struct plan_port *wanted = &resolver->plan->links.items[link].ends[end];
	port_id other = resolver->match->links[link][!end].port;
	port_id far = other == NO_PORT ? NO_PORT : fabric_far_end(fabric, other);
	struct candidates found;
	node_id node;

	if (far == NO_PORT || resolver->match->link_at_port[far] != INDEX_NONE)
		return;
	node = fabric_port(fabric, far)->node;
	find_nodes(resolver, wanted, &found);
	if ((found.next ? !fabric_node(fabric, node)->gone && is_candidate(fabric, &found, node)
			: node == found.first) &&
	    may_be_meant(fabric, far, wanted))
		take(resolver, link, end, node, far);
}

/* A port that no other cable has taken, and best one with a link. A switch's is not guessed. */
static port_id find_unused(const struct resolver *resolver, node_id id,
			   const struct plan_port *wanted)
{
	const struct node *node = fabric_node(resolver->fabric, id);
	port_id unused = NO_PORT;

	if (node->type == NODE_SWITCH && !wanted->has_number && !wanted->cage_label)
		return NO_PORT;
	FOR_EACH_PORT_OF(node, port) {
		if (resolver->match->link_at_port[port] != INDEX_NONE ||
		    !may_be_meant(resolver->fabric, port, wanted))
			continue;
		if (fabric_port(resolver->fabric, port)->peer != NO_PORT)
			return port;
		unused = MIN(unused, port);
	}
	return unused;
}

/* A host has few adapters; a factory name has too many to try. */
static void choose_unused(struct resolver *resolver, size_t link, unsigned end)
{
	enum { TRIES = 64 };
	const struct plan_port *wanted = &resolver->plan->links.items[link].ends[end];
	struct candidates found;
	node_id node;

	find_nodes(resolver, wanted, &found);
	node = found.first;
	for (unsigned tries = 0; node != NO_NODE && tries < TRIES; tries++) {
		port_id port = find_unused(resolver, node, wanted);

		if (port != NO_PORT) {
			take(resolver, link, end, node, port);
			return;
		}
		node = found.next ? found.next[node] : NO_NODE;
	}
	if (found.first != NO_NODE &&
	    fabric_node(resolver->fabric, found.first)->type == NODE_SWITCH)
		take(resolver, link, end, found.first,
		     find_port(resolver->fabric, found.first, wanted));
}

/* This goes first, so that a switch's port that the sheet leaves out is found by the cable. */
static void choose_unused_host(struct resolver *resolver, size_t link, unsigned end)
{
	struct candidates found;

	find_nodes(resolver, &resolver->plan->links.items[link].ends[end], &found);
	if (found.first != NO_NODE &&
	    fabric_node(resolver->fabric, found.first)->type != NODE_SWITCH)
		choose_unused(resolver, link, end);
}

/* A sheet's host may have adapters that cannot be seen, so even the only one is chosen later. */
static void choose_plainly(struct resolver *resolver, size_t link, unsigned end)
{
	const struct plan_port *wanted = &resolver->plan->links.items[link].ends[end];
	struct candidates found;
	port_id port;

	find_nodes(resolver, wanted, &found);
	port = find_port(resolver->fabric, found.first, wanted);
	if (!resolver->plan->typed_by_hand ||
	    (!found.next && port != NO_PORT &&
	     (wanted->node_guid ||
	      fabric_node(resolver->fabric, found.first)->type == NODE_SWITCH)))
		take(resolver, link, end, found.first, port);
}

static void resolve_links(struct resolver *resolver,
			  void (*choose)(struct resolver *, size_t, unsigned))
{
	const struct plan *plan = resolver->plan;

	for (size_t link = 0; link < plan->links.count; link++)
		for (unsigned end = 0; end < plan->links.items[link].end_count; end++)
			if (resolver->match->links[link][end].node == NO_NODE)
				choose(resolver, link, end);
}

static void resolve_nodes(struct resolver *resolver)
{
	struct plan_match *match = resolver->match;

	for (size_t i = 0; i < resolver->plan->nodes.count; i++) {
		struct plan_port wanted = plan_node_as_port(&resolver->plan->nodes.items[i]);
		struct candidates found;

		find_nodes(resolver, &wanted, &found);
		match->nodes[i] = found.first;
		if (found.first != NO_NODE && match->node_at_node[found.first] == INDEX_NONE)
			match->node_at_node[found.first] = (uint32_t)i;
	}
}

static void resolve_managers(struct resolver *resolver)
{
	const struct fabric *fabric = resolver->fabric;

	for (size_t i = 0; i < resolver->plan->managers.count; i++) {
		const struct plan_port *wanted = &resolver->plan->managers.items[i];
		struct candidates found;
		port_id port;

		find_nodes(resolver, wanted, &found);
		port = plan_lenient_port(fabric, found.first, wanted);
		if (found.first != NO_NODE && !wanted->has_number && !wanted->port_guid &&
		    fabric_node(fabric, found.first)->type == NODE_SWITCH)
			port = fabric_node(fabric, found.first)->first_port;
		if (fabric_manager_at(fabric, port))
			resolver->match->managers[i] = (struct plan_place){ found.first, port };
	}
}

/* NO_NODE, NO_PORT and INDEX_NONE are all ones. */
static void *array_of_none(size_t count, size_t size)
{
	return memset(xreallocarray(NULL, count, size), 0xff, count * size);
}

struct plan_match *plan_resolve(const struct plan *plan, const struct fabric *fabric)
{
	struct plan_match *match = xcalloc(1, sizeof(*match));
	struct resolver resolver = { .plan = plan, .fabric = fabric, .match = match };

	match->links = array_of_none(plan->links.count, sizeof(*match->links));
	match->nodes = array_of_none(plan->nodes.count, sizeof(*match->nodes));
	match->managers = array_of_none(plan->managers.count, sizeof(*match->managers));
	match->link_at_port = array_of_none(fabric->port_count, sizeof(*match->link_at_port));
	match->judged = array_of_none(plan->links.count, sizeof(*match->judged));
	match->met_at_port = array_of_none(fabric->port_count, sizeof(*match->met_at_port));
	match->node_at_node = array_of_none(fabric->node_count, sizeof(*match->node_at_node));
	resolve_links(&resolver, choose_plainly);
	if (plan->typed_by_hand) {
		resolve_links(&resolver, choose_by_cable);
		resolve_links(&resolver, choose_unused_host);
		resolve_links(&resolver, choose_by_cable);
		resolve_links(&resolver, choose_unused);
	}
	plan_judge_ends(plan, fabric, match);
	resolve_nodes(&resolver);
	resolve_managers(&resolver);
	for (size_t kind = 0; kind < NAME_KINDS; kind++) {
		index_free(&resolver.tables[kind].first);
		free(resolver.tables[kind].next);
	}
	return match;
}

void plan_match_free(struct plan_match *match)
{
	if (!match)
		return;
	free(match->links);
	free(match->nodes);
	free(match->managers);
	free(match->link_at_port);
	free(match->judged);
	free(match->met_at_port);
	free(match->node_at_node);
	free(match);
}
