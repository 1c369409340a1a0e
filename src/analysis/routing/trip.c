#include "fabscope/analysis/trip.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/cable_counters.h"
#include "fabscope/analysis/port_groups.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/sa_records.h"

enum { BUSY_PERCENT = 80 };

int trip_check_ends(const struct query *query, struct error *err)
{
	if (!query->destination)
		return error_usage(err, "a route needs a destination: give -D POINT");
	if (!query->source && query->view->fabric->local_port == NO_PORT)
		return error_usage(err,
				   "%s does not say which port is the local one: give -S POINT",
				   query->view->status.name);
	return 0;
}

static void add_end(struct trip_ends *ends, struct bitset *added, const struct fabric *fabric,
		    port_id id)
{
	id = fabric_end_port(fabric, id);
	if (!fabric_port(fabric, id)->lid || bitset_has(added, id))
		return;
	bitset_add(added, id);
	LIST_ADD(ends, id);
}

static void add_pick(struct trip_ends *ends, struct bitset *added, const struct fabric *fabric,
		     struct pick pick)
{
	const struct node *node = fabric_node(fabric, pick.node);

	/* A host stays an end while its cable is out, so that its route can say so. */
	FOR_EACH_PORT_OF(node, id)
		if (pick.port != NO_PORT
			    ? id == pick.port
			    : node->type == NODE_SWITCH || fabric_far_end(fabric, id) != NO_PORT)
			add_end(ends, added, fabric, id);
}

struct trip_ends trip_ends_of(const struct fabric *fabric, const struct selection *selection)
{
	struct bitset added = bitset_new(fabric->port_count);
	struct trip_ends ends = { 0 };

	if (!selection && fabric->local_port != NO_PORT)
		add_end(&ends, &added, fabric, fabric->local_port);
	for (size_t i = 0; selection && i < selection->picks.count; i++)
		add_pick(&ends, &added, fabric, selection->picks.items[i]);
	free(added.words);
	return ends;
}

/* The length of "HOST " in a description of the form "HOST DEVICE", else 0. */
static size_t host_prefix(const char *description)
{
	const char *space = strchr(description, ' ');

	return space && !strchr(space + 1, ' ') ? space + 1 - description : 0;
}

static bool is_other_rail(const struct node *adapter, size_t prefix, const struct node *node)
{
	return prefix && node->type == NODE_ADAPTER && !node->gone &&
	       !strncmp(node->description, adapter->description, prefix) &&
	       host_prefix(node->description) &&
	       strcmp(node->description, adapter->description) != 0;
}

static int compare_rails(const void *a, const void *b, void *fabric)
{
	port_id one = *(const port_id *)a, other = *(const port_id *)b;

	return text_compare_natural(fabric_node_of(fabric, one)->description,
				    fabric_node_of(fabric, other)->description)
		       ?: COMPARE(one, other);
}

void trip_add_rails(struct trip_ends *ends, const struct fabric *fabric)
{
	node_id own = ends->count ? fabric_port(fabric, ends->items[0])->node : NO_NODE;
	size_t picked = ends->count, prefix;
	const struct node *adapter;
	struct bitset added;

	if (own == NO_NODE || fabric_port(fabric, ends->items[picked - 1])->node != own)
		return;
	adapter = fabric_node(fabric, own);
	if (adapter->type != NODE_ADAPTER)
		return;
	ends->rails = true;
	prefix = host_prefix(adapter->description);
	added = bitset_new(fabric->port_count);
	for (size_t i = 0; i < picked; i++)
		bitset_add(&added, ends->items[i]);
	FOR_EACH_NODE(fabric, id)
		if (id == own || is_other_rail(adapter, prefix, fabric_node(fabric, id)))
			add_pick(ends, &added, fabric, (struct pick){ id, NO_PORT, 0 });
	sort_items(ends->items + picked, ends->count - picked, sizeof(port_id), compare_rails,
		   (void *)fabric);
	free(added.words);
}

static void add_recorded_paths(struct trip_paths *paths, const struct fabric *fabric,
			       struct trip_path path)
{
	struct bytes records = fabric_record(fabric, FABRIC_PATHS);

	for (size_t at = 0; at < records.size; at += PATH_RECORD_SIZE) {
		path.record = (const uint8_t *)records.data + at;
		if (bits_get(path.record, PATH_SGID_GUID) != path.source.guid ||
		    bits_get(path.record, PATH_DGID_GUID) != path.destination.guid)
			continue;
		path.source.lid = bits_get(path.record, PATH_SLID);
		path.destination.lid = bits_get(path.record, PATH_DLID);
		LIST_ADD(&paths->list, path);
	}
}

/*
 * An Omni-Path switch's external port holds its neighbour's LID, and opareport takes that
 * for the port's own.
 */
static struct trip_address address_of(const struct view *view, port_id id)
{
	const struct fabric *fabric = view->fabric;
	const struct port *port = fabric_port(fabric, id);
	const void *info = fabric_port_record(fabric, id, PORT_INFO).data;

	if (fabric_end_port(fabric, id) != id && info && fabric->dialect == DIALECT_OPA &&
	    !view->status.live)
		return (struct trip_address){ bits_get(info, OPA_PORT_SUBNET_PREFIX), 0,
					      bits_get(info, OPA_PORT_LID) };
	return (struct trip_address){ fabric->subnet_prefix, port->guid, port->lid };
}

struct trip_paths trip_paths_between(const struct view *view, port_id from, port_id to,
				     struct interest *wants)
{
	unsigned lmc =
		MIN(fabric_port(view->fabric, from)->lmc, fabric_port(view->fabric, to)->lmc);
	struct trip_path path = { address_of(view, from), address_of(view, to), NULL };
	struct trip_paths paths = { 0 };

	if (!path.source.lid || !path.destination.lid)
		return paths;
	add_recorded_paths(&paths, view->fabric, path);
	if (paths.list.count)
		return paths;
	for (uint32_t offset = 0; offset < 1U << lmc; offset++) {
		LIST_ADD(&paths.list, path);
		if (wants)
			LIST_ADD(&wants->paths, (struct path_want){ from, path.destination.lid });
		path.source.lid++;
		path.destination.lid++;
	}
	return paths;
}

/* InfiniBand switches tell only their maker's tools. Those from EDR on can all do it. */
bool route_may_adapt(const struct route *route, const struct fabric *fabric)
{
	for (size_t i = 0; i < route->hops.count; i++) {
		const struct port *out = fabric_port(fabric, route->hops.items[i].out);

		if (fabric_node(fabric, out->node)->type != NODE_SWITCH ||
		    fabric_node_of(fabric, route->hops.items[i].in)->type != NODE_SWITCH)
			continue;
		if (fabric->dialect == DIALECT_OPA ? port_groups_enabled(fabric, out->node)
						   : out->rate.speed >= SPEED_EDR)
			return true;
	}
	return false;
}

struct counter_rate hop_load(const struct view *view, struct hop hop)
{
	struct counter_rate traffic = cable_traffic_out(view, hop.out);
	double most = fabric_port_capacity(view->fabric, hop.out);

	if (most <= 0)
		return (struct counter_rate){ COUNTER_UNREAD, 0 };
	traffic.per_second = MIN(100, 100 * traffic.per_second / most);
	return traffic;
}

/* Slower than both its ends could be, or than the links by which the route starts and ends. */
static bool is_slow(const struct route *route, struct hop hop, const struct fabric *fabric)
{
	struct rate best = rate_best_common(fabric_port(fabric, hop.out)->enabled,
					    fabric_port(fabric, hop.in)->enabled);
	double own = fabric_port_capacity(fabric, hop.out);
	double first = fabric_port_capacity(fabric, route->hops.items[0].out);
	double last = fabric_port_capacity(fabric, route->hops.items[route->hops.count - 1].out);

	return own > 0 && (own < rate_bytes_per_second(best) || own < MIN(first, last));
}

static struct trip_hop rate_hop(const struct trip *trip, enum trip_way way, size_t position,
				const struct view *view)
{
	struct hop hop = trip->ways[way].hops.items[position];
	uint64_t damage = counter_class_mask(CLASS_DAMAGE);
	uint64_t gained = cable_gained(view, hop.out, damage).amount;
	uint64_t total = cable_total(view, hop.out, damage).amount;
	double load = hop_load(view, hop).per_second;

	if (gained)
		return (struct trip_hop){ way, position, HOP_NEW_ERRORS, (double)gained };
	if (is_slow(&trip->ways[way], hop, view->fabric))
		return (struct trip_hop){ way, position, HOP_SLOW,
					  1 / fabric_port_capacity(view->fabric, hop.out) };
	if (total)
		return (struct trip_hop){ way, position, HOP_OLD_ERRORS, (double)total };
	return (struct trip_hop){ way, position, load >= BUSY_PERCENT ? HOP_BUSY : HOP_FINE, load };
}

const char *hop_trouble_name(enum hop_trouble trouble)
{
	static const char *const names[] = {
		[HOP_FINE] = "fine",
		[HOP_BUSY] = "nearly full",
		[HOP_OLD_ERRORS] = "old errors",
		[HOP_SLOW] = "slow link",
		[HOP_NEW_ERRORS] = "errors are growing",
	};

	return names[trouble];
}

bool route_uses_cable(const struct route *route, struct hop hop)
{
	for (size_t i = 0; i < route->hops.count; i++)
		if (route->hops.items[i].out == hop.out || route->hops.items[i].in == hop.out)
			return true;
	return false;
}

uint32_t trip_lid_count(const struct fabric *fabric, port_id from, port_id to)
{
	return 1U << MAX(fabric_port(fabric, from)->lmc, fabric_port(fabric, to)->lmc);
}

static void judge_way(struct trip *trip, enum trip_way way, const struct view *view)
{
	const struct route *route = &trip->ways[way];

	trip->unshared[way] = 0;
	for (size_t i = 0; i < route->hops.count; i++) {
		struct trip_hop rated = rate_hop(trip, way, i, view);

		trip->unshared[way] +=
			trip->arrives && !route_uses_cable(&trip->ways[!way], route->hops.items[i]);
		if (rated.trouble != trip->worst.trouble ? rated.trouble > trip->worst.trouble
							 : rated.amount > trip->worst.amount)
			trip->worst = rated;
	}
}

void trip_trace(struct trip *trip, const struct view *view, port_id from, port_id to, uint32_t step)
{
	trip->senders[TRIP_OUT] = from;
	trip->senders[TRIP_BACK] = to;
	trip->arrives = true;
	trip->worst = (struct trip_hop){ 0 };
	for (enum trip_way way = 0; way < TRIP_WAYS; way++) {
		const struct port *target = fabric_port(view->fabric, trip->senders[!way]);

		trip->arrives &= route_trace(&trip->ways[way], view, trip->senders[way],
					     target->lid + step % (1U << target->lmc),
					     NULL) == ROUTE_ARRIVED;
	}
	judge_way(trip, TRIP_OUT, view);
	judge_way(trip, TRIP_BACK, view);
	/* Load alone does not stand out on an idle route, or on a broken one. */
	if (trip->worst.trouble == HOP_FINE && (trip->worst.amount < 1 || !trip->arrives))
		trip->worst.amount = 0;
}

void trip_free(struct trip *trip)
{
	route_free(&trip->ways[TRIP_OUT]);
	route_free(&trip->ways[TRIP_BACK]);
}
