/* The search for credit loops over every route between hosts. */
#include <stdlib.h>

#include "waits.h"

struct watcher {
	struct credit_check *check;
	const struct route_verdicts *verdicts;
	struct waits waits;
	port_id *first_ports;  /* by switch */
	uint32_t *last_target; /* by switch: one more than the last target that it decided on */
};

/* A group's sample stands for all its hosts in the graph. */
static void watch_passage(void *context, const struct passage *passage)
{
	struct watcher *watcher = context;
	uint32_t target = passage->tree->target;
	struct channel held = { watcher->verdicts->groups.items[passage->group].sample->port,
				passage->first.vl };
	/* Loops are told in the order in which a walk from each host in turn would meet them. */
	uint64_t when = (((uint64_t)passage->group << 20 | target) << 5 | passage->level) << 18 | 1;

	waits_use(&watcher->waits, held, when);
	for (size_t i = 0; i < passage->legs.count; i++) {
		const struct leg *leg = &passage->legs.items[i];

		waits_add(&watcher->waits, held, leg->out - watcher->first_ports[leg->at],
			  leg->lane.vl);
		held = (struct channel){ leg->out, leg->lane.vl };
		waits_use(&watcher->waits, held, ++when);
		watcher->check->decisions += watcher->last_target[leg->at] != target + 1;
		watcher->last_target[leg->at] = target + 1;
	}
}

/* What a host of the group, or a switch's port, adds to the graph. `skipped` leads back to it. */
static bool count_channels(struct watcher *watcher, port_id port, port_id skipped)
{
	const struct waits *waits = &watcher->waits;
	bool used = false;

	for (unsigned vl = 0; vl < LANE_LIMIT && waits->lanes >> vl; vl++) {
		struct channel wanted;
		uint32_t cursor = 0, arcs = 0;
		bool any = false;

		if (!waits->first_uses[vl] || !waits->first_uses[vl][port])
			continue;
		while (waits_next(waits, (struct channel){ port, vl }, &cursor, &wanted)) {
			any = true;
			arcs += wanted.out != skipped;
		}
		if (any && !arcs)
			continue;
		used = true;
		watcher->check->channels++;
		watcher->check->arcs += arcs;
	}
	return used;
}

static void count_use(struct watcher *watcher)
{
	const struct route_verdicts *verdicts = watcher->verdicts;
	const struct route_map *map = &verdicts->map;
	const struct fabric *fabric = map->fabric;
	struct credit_check *check = watcher->check;
	struct bitset used = bitset_new(fabric->port_count);

	for (size_t i = 0; i < map->endpoints.count; i++) {
		const struct endpoint *host = &map->endpoints.items[i];

		if (count_channels(watcher,
				   verdicts->groups.items[verdicts->group_of[i]].sample->port,
				   host->last_exit))
			bitset_add(&used, host->port);
	}
	FOR_EACH_PORT(fabric, id)
		if (fabric_node_of(fabric, id)->type == NODE_SWITCH &&
		    count_channels(watcher, id, NO_PORT))
			bitset_add(&used, id);
	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);
		unsigned ports = 0;

		FOR_EACH_PORT_OF(node, port) {
			if (!bitset_has(&used, port) &&
			    !bitset_has(&used, fabric_port(fabric, port)->peer))
				continue;
			ports++;
			check->links += fabric_leads_link(fabric, port);
		}
		*(node->type == NODE_SWITCH ? &check->switches : &check->hosts) += ports > 0;
	}
	check->lanes = __builtin_popcount(watcher->waits.lanes);
	check->decisions += check->routes->routes - check->routes->incomplete;
	free(used.words);
}

static struct watcher *watcher_new(struct credit_check *check)
{
	struct watcher *watcher = xcalloc(1, sizeof(*watcher));
	const struct route_map *map = &check->routes->verdicts->map;

	watcher->check = check;
	watcher->verdicts = check->routes->verdicts;
	watcher->waits.fabric = map->fabric;
	watcher->waits.stride = 1;
	watcher->first_ports = xcalloc(map->nowhere, sizeof(port_id));
	watcher->last_target = xcalloc(map->nowhere, sizeof(uint32_t));
	for (uint32_t at = 0; at < map->nowhere; at++) {
		const struct node *node = fabric_node(map->fabric, map->switches.items[at]);

		watcher->first_ports[at] = node->first_port;
		watcher->waits.stride = MAX(watcher->waits.stride, node->port_count + 1U);
	}
	return watcher;
}

struct credit_check *credit_check_run(const struct query *query, bool by_lane, struct error *err)
{
	struct credit_check *check = xcalloc(1, sizeof(*check));
	struct check_plan plan = { by_lane, .as_path_records = true, .passed = watch_passage };
	struct watcher *watcher;

	check->routes = route_check_new(query->view, &plan);
	plan.context = watcher = watcher_new(check);
	if (route_check_sweep(check->routes, &plan, query->progress, err) == 0) {
		count_use(watcher);
		waits_find_loops(&watcher->waits, check);
	} else {
		credit_check_free(check);
		check = NULL;
	}
	waits_free(&watcher->waits);
	free(watcher->first_ports);
	free(watcher->last_target);
	free(watcher);
	return check;
}

void credit_check_free(struct credit_check *check)
{
	if (!check)
		return;
	for (size_t i = 0; i < check->loops.count; i++)
		free(check->loops.items[i].channels.items);
	free(check->loops.items);
	route_check_free(check->routes);
	free(check);
}
