#include "fabscope/analysis/multicast_check.h"

#include <stdlib.h>

#include "fabscope/model/groups.h"
#include "fabscope/model/route.h"
#include "fabscope/model/sa_records.h"

/* Marks hold the number of the flood or group that set them, so nothing is ever cleared. */
struct flooder {
	struct multicast_check *check;
	const struct fabric *fabric;
	const struct tables *tables;
	uint32_t mlid, member_count, group, flood;
	LIST(port_id) members;		     /* those that are in the fabric */
	uint32_t *joined, *missed, *reached; /* by port */
	uint32_t *started, *visited;	     /* by node */
	size_t reached_count;
	LIST(struct flood_step) trail;
};

static void add_fault(struct flooder *flooder, enum flood_fault_kind kind)
{
	struct multicast_check *check = flooder->check;

	check->counts[kind]++;
	if (check->faults.count == FLOOD_FAULT_LIMIT)
		return;
	LIST_ADD(&check->faults, (struct flood_fault){ kind, flooder->mlid, flooder->member_count,
						       check->steps.count, flooder->trail.count });
	for (size_t i = 0; i < flooder->trail.count; i++)
		LIST_ADD(&check->steps, flooder->trail.items[i]);
}

static void add_fault_at(struct flooder *flooder, enum flood_fault_kind kind, port_id in)
{
	LIST_ADD(&flooder->trail, (struct flood_step){ in, FLOOD_ENDS });
	add_fault(flooder, kind);
	flooder->trail.count--;
}

static void deliver(struct flooder *flooder, port_id port)
{
	flooder->check->branches++;
	if (flooder->joined[port] != flooder->group) {
		add_fault_at(flooder, FLOOD_STRANGER, port);
		return;
	}
	flooder->reached_count += flooder->reached[port] != flooder->flood;
	flooder->reached[port] = flooder->flood;
}

static void enter(struct flooder *flooder, port_id in)
{
	node_id node = fabric_port(flooder->fabric, in)->node;

	if (fabric_node(flooder->fabric, node)->type != NODE_SWITCH) {
		deliver(flooder, in);
	} else if (flooder->visited[node] == flooder->flood) {
		flooder->check->branches++;
		add_fault_at(flooder, FLOOD_LOOP, in);
	} else {
		flooder->visited[node] = flooder->flood;
		LIST_ADD(&flooder->trail, (struct flood_step){ in, FLOOD_ENDS });
	}
}

/* Takes the next exit of the switch at the end of the trail, or backs out of that switch. */
static void advance(struct flooder *flooder)
{
	struct flood_step *step = &flooder->trail.items[flooder->trail.count - 1];
	const struct port *in = fabric_port(flooder->fabric, step->in);
	const struct port_mask *mask =
		tables_multicast(flooder->tables, in->node,
				 flooder->mlid - multicast_first_lid(flooder->fabric->dialect));
	port_id out;

	do
		step->exit = mask ? port_mask_next(mask, step->exit + 1) : -1;
	while (step->exit == in->number);
	if (step->exit < 0) {
		flooder->trail.count--;
		return;
	}
	out = node_port(fabric_node(flooder->fabric, in->node), step->exit);
	if (step->exit == 0) {
		deliver(flooder, out);
	} else if (out == NO_PORT || !route_link_forwards(flooder->fabric, out)) {
		flooder->check->branches++;
		add_fault(flooder, FLOOD_DEAD_PORT);
	} else {
		enter(flooder, fabric_port(flooder->fabric, out)->peer);
	}
}

static void flood_from(struct flooder *flooder, port_id sender, port_id entry)
{
	flooder->flood++;
	flooder->reached[sender] = flooder->flood;
	flooder->reached_count = 1;
	enter(flooder, entry);
	while (flooder->trail.count)
		advance(flooder);
	for (size_t i = 0;
	     flooder->reached_count < flooder->members.count && i < flooder->members.count; i++) {
		port_id member = flooder->members.items[i];

		if (flooder->reached[member] == flooder->flood ||
		    flooder->missed[member] == flooder->group)
			continue;
		flooder->missed[member] = flooder->group;
		add_fault_at(flooder, FLOOD_MISSED, member);
	}
}

static void join(struct flooder *flooder, const uint8_t *record)
{
	uint64_t guid = bits_get(record, MCMEMBER_PORT_GUID);
	port_id port = guid ? fabric_find_port_guid(flooder->fabric, guid) : NO_PORT;

	if (port == NO_PORT || flooder->joined[port] == flooder->group)
		return;
	flooder->joined[port] = flooder->group;
	LIST_ADD(&flooder->members, port);
}

/* Members on one switch fare alike, so the first one's flood stands for them all. */
static void check_group(struct flooder *flooder, struct progress *progress, size_t done,
			size_t total)
{
	const struct fabric *fabric = flooder->fabric;

	flooder->check->groups += flooder->member_count > 0;
	for (size_t i = 0; flooder->member_count > 1 && i < flooder->members.count &&
			   progress_step(progress, done + i, total);
	     i++) {
		port_id entry = fabric_port(fabric, flooder->members.items[i])->peer;
		node_id node = entry == NO_PORT ? NO_NODE : fabric_port(fabric, entry)->node;

		if (node == NO_NODE || flooder->started[node] == flooder->group)
			continue;
		flooder->started[node] = flooder->group;
		flood_from(flooder, flooder->members.items[i], entry);
	}
}

static void check_groups(struct flooder *flooder, struct progress *progress)
{
	struct member_groups groups = member_groups_of(flooder->fabric);
	size_t total = fabric_record(flooder->fabric, FABRIC_GROUP_MEMBERS).size / MCMEMBER_SIZE;

	for (size_t i = 0, done = 0; i < groups.count; done += groups.items[i++].count) {
		const struct member_group *group = &groups.items[i];

		flooder->group++;
		flooder->mlid = mcmember_mlid(group->members[0], flooder->fabric->dialect);
		flooder->member_count = member_group_size(group);
		flooder->members.count = 0;
		for (size_t member = 0; member < group->count; member++)
			join(flooder, group->members[member]);
		check_group(flooder, progress, done, total);
	}
	member_groups_free(&groups);
}

struct multicast_check *multicast_check_run(const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct flooder flooder = {
		.check = xcalloc(1, sizeof(struct multicast_check)),
		.fabric = fabric,
		.tables = query->view->tables,
		.joined = xcalloc(fabric->port_count, sizeof(uint32_t)),
		.missed = xcalloc(fabric->port_count, sizeof(uint32_t)),
		.reached = xcalloc(fabric->port_count, sizeof(uint32_t)),
		.started = xcalloc(fabric->node_count, sizeof(uint32_t)),
		.visited = xcalloc(fabric->node_count, sizeof(uint32_t)),
	};

	check_groups(&flooder, query->progress);
	free(flooder.joined);
	free(flooder.missed);
	free(flooder.reached);
	free(flooder.started);
	free(flooder.visited);
	free(flooder.members.items);
	free(flooder.trail.items);
	if (progress_step(query->progress, 1, 1))
		return flooder.check;
	multicast_check_free(flooder.check);
	error_cancelled(err);
	return NULL;
}

void multicast_check_free(struct multicast_check *check)
{
	if (!check)
		return;
	free(check->faults.items);
	free(check->steps.items);
	free(check);
}
