#include "pairing.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/made_up_guid.h"

enum { SHARED = INDEX_NONE - 1 };

static bool is_blank(char byte)
{
	return (unsigned char)byte <= ' ' || (unsigned char)byte >= 0x7f;
}

bool names_agree(const char *a, const char *b)
{
	size_t lead_a = strspn(a, " "), lead_b = strspn(b, " ");

	if (!is_blank(a[lead_a]) && !is_blank(b[lead_b])) {
		a += lead_a;
		b += lead_b;
	}
	for (; *a || *b; a += !!*a, b += !!*b)
		if (*a != *b &&
		    !(is_blank(*a) && is_blank(*b) && (*a == ' ' || *b == ' ' || !*a || !*b)))
			return false;
	return true;
}

static bool is_single(const struct fabric *fabric, const node_id *partners, node_id id)
{
	return id != NO_NODE && partners[id] == NO_NODE && !fabric_node(fabric, id)->gone;
}

static bool try_pair(struct pairing *pairing, node_id earlier, node_id now)
{
	if (!is_single(pairing->before, pairing->now, earlier) ||
	    !is_single(pairing->after, pairing->earlier, now) ||
	    fabric_node(pairing->before, earlier)->type != fabric_node(pairing->after, now)->type)
		return false;
	pairing->now[earlier] = now;
	pairing->earlier[now] = earlier;
	return true;
}

static port_id partner_port(const struct fabric *from, const node_id *partners,
			    const struct fabric *to, port_id id)
{
	node_id partner = id == NO_PORT ? NO_NODE : partners[fabric_port(from, id)->node];

	if (partner == NO_NODE)
		return NO_PORT;
	return node_port(fabric_node(to, partner), fabric_port(from, id)->number);
}

port_id pairing_port_now(const struct pairing *pairing, port_id earlier)
{
	return partner_port(pairing->before, pairing->now, pairing->after, earlier);
}

port_id pairing_port_earlier(const struct pairing *pairing, port_id now)
{
	return partner_port(pairing->after, pairing->earlier, pairing->before, now);
}

/* Nodes that claim one GUID are told apart by place first, and only then by order. */
static void pair_by_guid(struct pairing *pairing, node_id id, bool with_twins)
{
	uint64_t guid = fabric_node(pairing->before, id)->guid;
	node_id now = fabric_find_node(pairing->after, guid);

	if (!with_twins && now != NO_NODE &&
	    (fabric_node(pairing->after, now)->twin != NO_NODE ||
	     fabric_node(pairing->before, fabric_find_node(pairing->before, guid))->twin !=
		     NO_NODE))
		return;
	for (unsigned tries = 0; now != NO_NODE && tries < 64 && !try_pair(pairing, id, now);
	     tries++)
		now = fabric_node(pairing->after, now)->twin;
}

/* Some listings give only the ports' GUIDs, from which the node's is a guess. */
static node_id find_by_port_guid(const struct pairing *pairing, node_id id)
{
	const struct node *node = fabric_node(pairing->before, id);

	FOR_EACH_PORT_OF(node, port) {
		uint64_t guid = fabric_port(pairing->before, port)->guid;
		port_id now = guid ? fabric_find_port_guid(pairing->after, guid) : NO_PORT;

		if (now != NO_PORT)
			return fabric_port(pairing->after, now)->node;
	}
	return NO_NODE;
}

static struct index index_names(const struct fabric *fabric)
{
	struct index names = { 0 };

	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);
		uint64_t key = index_hash(node->description, strlen(node->description));

		if (!node->gone && node->description[0])
			index_put(&names, key, index_get(&names, key) == INDEX_NONE ? id : SHARED);
	}
	return names;
}

static void pair_by_name(struct pairing *pairing)
{
	struct index before = { 0 }, after = { 0 };

	FOR_EACH_NODE(pairing->before, id) {
		const char *name = fabric_node(pairing->before, id)->description;
		uint64_t key;

		if (!is_single(pairing->before, pairing->now, id) || !*name)
			continue;
		if (!before.count) {
			before = index_names(pairing->before);
			after = index_names(pairing->after);
		}
		key = index_hash(name, strlen(name));
		if (index_get(&before, key) == id && index_get(&after, key) != SHARED)
			try_pair(pairing, id, index_get(&after, key));
	}
	index_free(&before);
	index_free(&after);
}

/* The node that is now at the end of the cable that led to this port. */
static node_id successor_at(const struct pairing *pairing, port_id earlier)
{
	port_id far = pairing_port_now(pairing, fabric_port(pairing->before, earlier)->peer);
	port_id now = far == NO_PORT ? NO_PORT : fabric_port(pairing->after, far)->peer;

	return now == NO_PORT ? NO_NODE : fabric_port(pairing->after, now)->node;
}

/* Its successor has at least half of its cables. */
static void pair_by_place(struct pairing *pairing, node_id id)
{
	const struct node *node = fabric_node(pairing->before, id);
	node_id candidate = NO_NODE;
	unsigned cables = 0, votes = 0;

	FOR_EACH_PORT_OF(node, port) {
		node_id successor = successor_at(pairing, port);

		if (candidate == NO_NODE && is_single(pairing->after, pairing->earlier, successor))
			candidate = successor;
		votes += successor != NO_NODE && successor == candidate;
		cables += pairing_port_now(pairing, fabric_port(pairing->before, port)->peer) !=
			  NO_PORT;
	}
	if (votes && votes * 2 >= cables)
		try_pair(pairing, id, candidate);
}

static bool has_guid_now(const struct pairing *pairing, node_id id)
{
	return fabric_find_node(pairing->after, fabric_node(pairing->before, id)->guid) != NO_NODE;
}

struct pairing pairing_make(const struct fabric *before, const struct fabric *after)
{
	struct pairing pairing = { before, after, index_array(before->node_count),
				   index_array(after->node_count) };

	FOR_EACH_NODE(before, id)
		pair_by_guid(&pairing, id, false);
	FOR_EACH_NODE(before, id)
		if (is_single(before, pairing.now, id) && !has_guid_now(&pairing, id))
			try_pair(&pairing, id, find_by_port_guid(&pairing, id));
	pair_by_name(&pairing);
	/* Switches first, so that the hosts on a new switch have a place. */
	for (int switches = 1; switches >= 0; switches--)
		FOR_EACH_NODE(before, id)
			if (is_single(before, pairing.now, id) &&
			    (fabric_node(before, id)->type == NODE_SWITCH) == switches)
				pair_by_place(&pairing, id);
	FOR_EACH_NODE(before, id)
		if (is_single(before, pairing.now, id))
			pair_by_guid(&pairing, id, true);
	return pairing;
}

void pairing_free(struct pairing *pairing)
{
	free(pairing->now);
	free(pairing->earlier);
}

bool pairing_is_replacement(const struct pairing *pairing, node_id earlier)
{
	node_id now = pairing->now[earlier];
	uint64_t before = fabric_node(pairing->before, earlier)->guid;
	uint64_t after = fabric_node(pairing->after, now)->guid;

	return before != after && !guid_is_made_up(before) && !guid_is_made_up(after) &&
	       find_by_port_guid(pairing, earlier) != now;
}
