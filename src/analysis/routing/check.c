#include "check.h"

#include <stdlib.h>

#define NO_GROUP UINT32_MAX

/* What is known of the way on from a switch, for one destination and level. */
struct way_on {
	uint32_t round;
	struct lane lane;
	bool passes;
};

struct checker {
	struct route_check *check;
	struct route_verdicts *verdicts;
	const struct check_plan *plan;
	struct passage passage;
	struct way_on *ways_on; /* by switch */
	uint32_t round;
	bool follows; /* a route that arrives has more to tell */
	uint32_t *flow;
	struct index fault_numbers;
};

static bool fare_alike(const struct route_map *map, const struct check_plan *plan,
		       const struct endpoint *a, const struct endpoint *b)
{
	if (a->lid_count != b->lid_count)
		return false;
	if (a->entry == map->nowhere)
		return !route_link_forwards(map->fabric, a->port) &&
		       !route_link_forwards(map->fabric, b->port);
	return !plan->by_lane || lanes_alike(map->fabric, a->port, b->port);
}

static void form_groups(struct route_verdicts *verdicts, const struct check_plan *plan)
{
	const struct route_map *map = &verdicts->map;
	uint32_t *first_on_switch = xcalloc(map->nowhere + 1, sizeof(uint32_t));

	for (uint32_t at = 0; at <= map->nowhere; at++)
		first_on_switch[at] = NO_GROUP;
	for (size_t i = 0; i < map->endpoints.count; i++) {
		const struct endpoint *endpoint = &map->endpoints.items[i];
		uint32_t *first = &first_on_switch[endpoint->entry], group = *first;

		while (group != NO_GROUP &&
		       !fare_alike(map, plan, endpoint, verdicts->groups.items[group].sample))
			group = verdicts->groups.items[group].next_on_switch;
		if (group == NO_GROUP) {
			group = verdicts->groups.count;
			LIST_ADD(&verdicts->groups,
				 (struct sender_group){ endpoint, endpoint->last_exit, 0, *first });
			if (endpoint->entry != map->nowhere ||
			    !route_link_forwards(map->fabric, endpoint->port))
				*first = group;
		}
		verdicts->groups.items[group].size++;
		verdicts->group_of[i] = group;
		for (uint32_t offset = 0; offset < endpoint->lid_count; offset++)
			verdicts->endpoint_of[endpoint->first_target + offset] = i;
	}
	free(first_on_switch);
}

struct route_check *route_check_new(const struct view *view, const struct check_plan *plan)
{
	struct route_check *check = xcalloc(1, sizeof(*check));
	struct route_verdicts *verdicts = xcalloc(1, sizeof(*verdicts));

	route_map_init(&verdicts->map, view,
		       plan->as_path_records ? ENDPOINTS_HOSTS : ENDPOINTS_ALL);
	verdicts->group_of = xcalloc(verdicts->map.endpoints.count, sizeof(uint32_t));
	verdicts->endpoint_of = xcalloc(verdicts->map.target_count, sizeof(uint32_t));
	form_groups(verdicts, plan);
	verdicts->level_count = plan->by_lane ? lanes_levels(view->fabric, verdicts->levels) : 1;
	verdicts->broken =
		xcalloc(verdicts->groups.count * verdicts->level_count, sizeof(struct bitset));
	check->verdicts = verdicts;
	check->endpoints = verdicts->map.endpoints.count;
	return check;
}

/* Follows the group down a tree that is known to arrive. False if a lane drops the packet. */
static bool follow_lanes(struct checker *checker, const struct sender_group *group)
{
	const struct route_map *map = &checker->verdicts->map;
	struct passage *passage = &checker->passage;
	const struct route_tree *tree = passage->tree;
	bool by_lane = checker->plan->by_lane, passes = true;
	struct lane lane = passage->first;
	port_id in = group->entry_port;

	for (uint32_t at = group->sample->entry; at != map->nowhere; at = tree->next[at]) {
		const struct way_on *known = &checker->ways_on[at];

		if (by_lane) {
			lane = lane_next(map->fabric, lane, in, tree->exit[at]);
			in = fabric_port(map->fabric, tree->exit[at])->peer;
		}
		LIST_ADD(&passage->legs, (struct leg){ at, tree->exit[at], lane });
		if (known->round == checker->round && known->lane.channel == lane.channel &&
		    known->lane.vl == lane.vl) {
			passes = known->passes;
			break;
		}
		if (lane.vl == LANE_DROPS) {
			passes = false;
			break;
		}
	}
	for (size_t i = 0; i < passage->legs.count; i++) {
		const struct leg *leg = &passage->legs.items[i];

		checker->ways_on[leg->at] = (struct way_on){ checker->round, leg->lane, passes };
	}
	return passes;
}

static bool group_arrives(struct checker *checker, const struct sender_group *group)
{
	const struct route_map *map = &checker->verdicts->map;
	const struct check_plan *plan = checker->plan;
	struct passage *passage = &checker->passage;
	const struct endpoint *sample = group->sample;

	if (sample->entry == map->nowhere ? sample->last_exit != passage->tree->to->port ||
						    !route_link_forwards(map->fabric, sample->port)
					  : !passage->tree->arrives[sample->entry])
		return false;
	if (!checker->follows)
		return true;
	passage->legs.count = 0;
	if (plan->by_lane)
		passage->first = lane_first(map->fabric, sample->port,
					    checker->verdicts->levels[passage->level]);
	if (passage->first.vl == LANE_DROPS || !follow_lanes(checker, group))
		return false;
	if (plan->passed)
		plan->passed(plan->context, passage);
	return true;
}

static void mark_broken(struct route_verdicts *verdicts, const struct passage *passage)
{
	struct bitset *targets =
		&verdicts->broken[passage->group * verdicts->level_count + passage->level];

	if (!targets->words)
		*targets = bitset_new(verdicts->map.target_count);
	bitset_add(targets, passage->tree->target);
}

static void check_level(struct checker *checker)
{
	struct route_verdicts *verdicts = checker->verdicts;
	struct passage *passage = &checker->passage;
	const struct endpoint *to = passage->tree->to;
	uint32_t own_group = verdicts->group_of[to - verdicts->map.endpoints.items];
	uint32_t offset = passage->tree->dlid - to->lid;
	bool once = checker->plan->as_path_records;

	checker->round++;
	for (uint32_t i = 0; i < verdicts->groups.count; i++) {
		const struct sender_group *group = &verdicts->groups.items[i];
		uint32_t senders = group->size - (i == own_group);
		bool arrives;

		if (!senders || (once && offset >= group->sample->lid_count))
			continue;
		passage->group = i;
		arrives = group_arrives(checker, group);
		if (once && passage->level)
			continue;
		checker->check->routes += senders;
		if (!arrives) {
			checker->check->incomplete += senders;
			mark_broken(verdicts, passage);
		}
	}
}

static void add_fault(struct checker *checker, struct route_fault fault)
{
	struct route_check *check = checker->check;
	uint64_t key = ((uint64_t)fault.node << 32 | fault.port) << 3 | fault.end;
	uint32_t number = index_get(&checker->fault_numbers, key);

	if (number == INDEX_NONE) {
		index_put(&checker->fault_numbers, key, check->faults.count);
		LIST_ADD(&check->faults, fault);
		return;
	}
	check->faults.items[number].dlid_count += fault.dlid_count;
	check->faults.items[number].routes += fault.routes;
}

static void find_faults(struct checker *checker, const struct route_tree *tree)
{
	const struct route_map *map = &checker->verdicts->map;

	route_tree_flow(map, tree, checker->flow);
	for (uint32_t at = 0; at < map->nowhere; at++) {
		struct route_fault fault = { .node = map->switches.items[at],
					     .first_dlid = tree->dlid,
					     .dlid_count = 1,
					     .routes = checker->flow[at] };

		if (tree->arrives[at] || !fault.routes ||
		    (tree->next[at] != map->nowhere && !tree->waiting[at]))
			continue;
		fault.end =
			route_step(map->fabric, map->tables, fault.node, tree->dlid, &fault.port);
		if (tree->waiting[at]) {
			fault.end = ROUTE_LOOP;
		} else if (fault.end == ROUTE_GOES_ON) {
			fault.end = ROUTE_WRONG_END;
			fault.port = fabric_port(map->fabric, fault.port)->peer;
			fault.node = fabric_port(map->fabric, fault.port)->node;
		} else if (fault.end == ROUTE_ARRIVED) {
			fault.end = ROUTE_WRONG_END; /* another port has the same LID */
		}
		add_fault(checker, fault);
	}
}

static void check_tree(void *context, const struct route_tree *tree)
{
	struct checker *checker = context;
	struct passage *passage = &checker->passage;

	passage->tree = tree;
	for (passage->level = 0; passage->level < checker->verdicts->level_count; passage->level++)
		check_level(checker);
	if (!tree->all_arrive)
		find_faults(checker, tree);
}

/* A port that cannot send loses every route from it. */
static void find_mute_senders(struct checker *checker)
{
	const struct route_map *map = &checker->verdicts->map;

	for (size_t i = 0; i < map->endpoints.count; i++) {
		const struct endpoint *from = &map->endpoints.items[i];
		uint32_t lids = map->target_count - from->lid_count;

		if (from->entry == map->nowhere && !route_link_forwards(map->fabric, from->port))
			add_fault(checker,
				  (struct route_fault){ ROUTE_PORT_DOWN,
							fabric_port(map->fabric, from->port)->node,
							from->port, 0, lids, lids });
	}
}

int route_check_sweep(struct route_check *check, const struct check_plan *plan,
		      struct progress *progress, struct error *err)
{
	const struct route_map *map = &check->verdicts->map;
	struct checker checker = {
		.check = check,
		.verdicts = check->verdicts,
		.plan = plan,
		.follows = plan->passed ||
			   (plan->by_lane && lanes_may_drop(map->fabric, check->verdicts->levels,
							    check->verdicts->level_count)),
		.ways_on = xcalloc(map->nowhere, sizeof(struct way_on)),
		.flow = xcalloc(map->nowhere + 1, sizeof(uint32_t)),
	};
	int status = route_map_sweep(map, progress, check_tree, &checker, err);

	find_mute_senders(&checker);
	free(checker.passage.legs.items);
	free(checker.ways_on);
	free(checker.flow);
	index_free(&checker.fault_numbers);
	return status;
}

struct route_check *route_check_run(const struct query *query, bool by_lane, struct error *err)
{
	struct check_plan plan = { .by_lane = by_lane };
	struct route_check *check = route_check_new(query->view, &plan);

	if (route_check_sweep(check, &plan, query->progress, err) == 0)
		return check;
	route_check_free(check);
	return NULL;
}

void route_check_free(struct route_check *check)
{
	struct route_verdicts *verdicts;

	if (!check)
		return;
	verdicts = check->verdicts;
	for (size_t i = 0; i < verdicts->groups.count * verdicts->level_count; i++)
		free(verdicts->broken[i].words);
	free(verdicts->broken);
	free(verdicts->groups.items);
	free(verdicts->group_of);
	free(verdicts->endpoint_of);
	route_map_free(&verdicts->map);
	free(verdicts);
	free(check->faults.items);
	free(check);
}

/* The targets from word * 64 on that the group misses on any level. */
static uint64_t broken_targets(const struct route_verdicts *verdicts, const struct bitset *levels,
			       size_t word)
{
	uint64_t bits = 0;

	for (size_t level = 0; level < verdicts->level_count; level++)
		bits |= levels[level].words ? levels[level].words[word] : 0;
	return bits;
}

static void list_from(const struct route_verdicts *verdicts, size_t source,
		      void (*visit)(void *context, const struct broken_route *route), void *context)
{
	const struct route_map *map = &verdicts->map;
	const struct bitset *levels =
		&verdicts->broken[verdicts->group_of[source] * verdicts->level_count];
	struct broken_route route = { .from = map->endpoints.items[source].port };

	for (size_t word = 0; word * 64 < map->target_count; word++) {
		for (uint64_t bits = broken_targets(verdicts, levels, word); bits;
		     bits &= bits - 1) {
			uint32_t target = word * 64 + __builtin_ctzll(bits);
			const struct endpoint *to =
				&map->endpoints.items[verdicts->endpoint_of[target]];

			route.to = to->port;
			route.dlid = to->lid + target - to->first_target;
			for (size_t level = 0; level < verdicts->level_count; level++) {
				route.level = verdicts->levels[level];
				if (route.to != route.from && bitset_has(&levels[level], target))
					visit(context, &route);
			}
		}
	}
}

void route_check_list(const struct route_check *check,
		      void (*visit)(void *context, const struct broken_route *route), void *context)
{
	for (size_t source = 0; check->incomplete && source < check->endpoints; source++)
		list_from(check->verdicts, source, visit, context);
}
