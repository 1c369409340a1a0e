/* What the checks found, a row a place. Each sheet's note is its verdict. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/memo.h"
#include "fabscope/analysis/multicast_check.h"
#include "fabscope/analysis/port_groups.h"
#include "fabscope/analysis/route_check.h"
#include "fabscope/analysis/route_sheets.h"

struct fault_row {
	node_id node;
	port_id port;
	int kind;
	uint32_t lid; /* the first that it concerns; of a credit loop, the loop's number */
	uint32_t lid_count;
	uint64_t count;
};

enum { VERDICT_SIZE = 256 };

/* The sheet's result, in one piece so that the memo can keep it. */
struct faults {
	char verdict[VERDICT_SIZE];
	size_t count;
	struct fault_row rows[];
};

struct finding {
	char verdict[VERDICT_SIZE];
	LIST(struct fault_row) rows;
	struct index numbers;
};

typedef int fault_finder(struct finding *found, const struct query *query, struct error *err);

static const struct fault_row *fault_of(const struct row *row)
{
	return &((const struct faults *)row->result)->rows[row->id];
}

/* Adds to the count of the row that has this key, if there is one. */
static void fold_row(struct finding *found, uint64_t key, struct fault_row fault)
{
	uint32_t number = index_get(&found->numbers, key);

	if (number < found->rows.count) {
		found->rows.items[number].count += fault.count;
		return;
	}
	index_put(&found->numbers, key, found->rows.count);
	LIST_ADD(&found->rows, fault);
}

static struct faults *find_faults(const struct query *query, enum memo_kind kind,
				  fault_finder *find, struct error *err)
{
	struct faults *faults = memo_recall(query, kind);
	struct finding found = { 0 };

	if (!faults && find(&found, query, err) == 0) {
		size_t size = sizeof(*faults) + found.rows.count * sizeof(struct fault_row);

		faults = xcalloc(1, size);
		text_copy(faults->verdict, VERDICT_SIZE, found.verdict);
		for (; faults->count < found.rows.count; faults->count++)
			faults->rows[faults->count] = found.rows.items[faults->count];
		memo_keep(query, kind, faults, size);
	}
	free(found.rows.items);
	index_free(&found.numbers);
	return faults;
}

static int build_faults(struct sheet *sheet, const struct query *query, enum memo_kind kind,
			fault_finder *find, struct error *err)
{
	const struct faults *faults = sheet->result = find_faults(query, kind, find, err);

	if (!faults)
		return -1;
	/* A loop makes sense only as a whole. */
	for (uint32_t i = 0; i < faults->count; i++)
		if (kind == MEMO_CREDIT_LOOPS ||
		    selection_has_node(query->focus, faults->rows[i].node))
			LIST_ADD(&sheet->rows, i);
	snprintf(sheet->note, sizeof(sheet->note), "%.200s%s", faults->verdict,
		 sheet->rows.count < faults->count ? "; the focus hides some" : "");
	return 0;
}

static void locate_fault(struct row *row)
{
	row->node = fault_of(row)->node;
	if (fault_of(row)->port != NO_PORT)
		row_about_port(row, fault_of(row)->port);
	row->tone = TONE_WARNING;
}

enum { LID, LID_COUNT, COUNT, KIND };

static struct value get_number(struct row *row, const struct field *field)
{
	const struct fault_row *fault = fault_of(row);
	const uint64_t numbers[] = { fault->lid, fault->lid_count, fault->count, fault->kind };

	return value_uint(numbers[field->argument]);
}

static struct value get_destination(struct row *row, const struct field *field)
{
	const struct fabric *fabric = row->view->fabric;
	port_id owner = fabric_find_lid(fabric, fault_of(row)->lid);

	(void)field;
	return value_text(owner == NO_PORT
				  ? NULL
				  : fabric_node_name(fabric, fabric_port(fabric, owner)->node));
}

static void judge_routes(struct finding *found, const struct route_check *check, uint64_t unread)
{
	uint64_t known = check->routes - unread, broken = check->incomplete - unread;
	int used = broken ? snprintf(found->verdict, VERDICT_SIZE, "%s of %s routes do not arrive",
				     text_count(broken).text, text_count(known).text)
			  : snprintf(found->verdict, VERDICT_SIZE, "All %s routes arrive",
				     text_count(known).text);

	if (unread)
		snprintf(found->verdict + used, VERDICT_SIZE - used,
			 "; %s more meet a table that is missing", text_count(unread).text);
}

static int find_route_faults(struct finding *found, const struct query *query, struct error *err)
{
	struct route_check *check = route_check_run(query, false, err);
	uint64_t unread = 0;

	if (!check)
		return -1;
	for (size_t i = 0; i < check->faults.count; i++) {
		const struct route_fault *fault = &check->faults.items[i];

		unread += fault->end == ROUTE_UNREAD ? fault->routes : 0;
		LIST_ADD(&found->rows,
			 (struct fault_row){ fault->node, fault->port, fault->end,
					     fault->first_dlid, fault->dlid_count, fault->routes });
	}
	judge_routes(found, check, unread);
	route_check_free(check);
	return 0;
}

static int build_route_faults(struct sheet *sheet, const struct query *query, struct error *err)
{
	return build_faults(sheet, query, MEMO_ROUTE_FAULTS, find_route_faults, err);
}

static struct value get_route_problem(struct row *row, const struct field *field)
{
	static const char *const problems[] = {
		[ROUTE_NO_ENTRY] = "no entry",
		[ROUTE_PORT_DOWN] = "port is down",
		[ROUTE_MUTE] = "nothing answers",
		[ROUTE_LOOP] = "routes go in a loop",
		[ROUTE_WRONG_END] = "gets others' packets",
		[ROUTE_UNREAD] = "table not read",
	};

	(void)field;
	return value_text(problems[fault_of(row)->kind]);
}

static int find_credit_loops(struct finding *found, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct credit_check *check = credit_check_run(query, fabric->has & DATA_QOS, err);
	const struct route_check *routes;

	if (!check)
		return -1;
	for (size_t i = 0; i < check->loops.count; i++) {
		const struct credit_loop *loop = &check->loops.items[i];

		for (size_t step = 0; step < loop->channels.count; step++) {
			struct channel channel = loop->channels.items[step];

			LIST_ADD(&found->rows,
				 (struct fault_row){ fabric_port(fabric, channel.out)->node,
						     channel.out, (int)channel.vl, i + 1, 0,
						     step + 1 });
		}
	}
	routes = check->routes;
	if (check->loops.count)
		snprintf(
			found->verdict, sizeof(found->verdict),
			"%zu credit loop%s: traffic that shares a lane on these links can deadlock",
			check->loops.count, check->loops.count == 1 ? "" : "s");
	else
		snprintf(found->verdict, sizeof(found->verdict),
			 "No credit loop in %s routes between hosts",
			 text_count(routes->routes - routes->incomplete).text);
	if (routes->incomplete)
		text_append(found->verdict, sizeof(found->verdict), "; ", "%s more do not arrive",
			    text_count(routes->incomplete).text);
	credit_check_free(check);
	return 0;
}

static int build_credit_loops(struct sheet *sheet, const struct query *query, struct error *err)
{
	return build_faults(sheet, query, MEMO_CREDIT_LOOPS, find_credit_loops, err);
}

static int find_flood_faults(struct finding *found, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct multicast_check *check = multicast_check_run(query, err);

	if (!check)
		return -1;
	for (size_t i = 0; i < check->faults.count; i++) {
		const struct flood_fault *fault = &check->faults.items[i];
		struct flood_step last =
			check->steps.items[fault->first_step + fault->step_count - 1];
		node_id node = fabric_port(fabric, last.in)->node;
		port_id port = fault->kind == FLOOD_DEAD_PORT
				       ? node_port(fabric_node(fabric, node), last.exit)
				       : last.in;
		uint64_t key =
			((uint64_t)(port == NO_PORT ? last.in : port) << 16 | (uint16_t)fault->mlid)
				<< 2 |
			fault->kind;

		fold_row(found, key,
			 (struct fault_row){ node, port, fault->kind, fault->mlid, 0, 1 });
	}
	snprintf(found->verdict, sizeof(found->verdict), "%s fault%s in %s multicast group%s",
		 found->rows.count ? text_count(found->rows.count).text : "No",
		 found->rows.count > 1 ? "s" : "", text_count(check->groups).text,
		 check->groups == 1 ? "" : "s");
	multicast_check_free(check);
	return 0;
}

static int build_flood_faults(struct sheet *sheet, const struct query *query, struct error *err)
{
	return build_faults(sheet, query, MEMO_FLOOD_FAULTS, find_flood_faults, err);
}

static struct value get_mlid(struct row *row, const struct field *field)
{
	(void)field;
	return value_printf(row, "0x%04x", fault_of(row)->lid);
}

static struct value get_flood_problem(struct row *row, const struct field *field)
{
	static const char *const problems[] = {
		[FLOOD_DEAD_PORT] = "sent out of a port that is down",
		[FLOOD_LOOP] = "reaches the switch a second time",
		[FLOOD_STRANGER] = "delivered, but not a member",
		[FLOOD_MISSED] = "a member, but not reached",
	};

	(void)field;
	return value_text(problems[fault_of(row)->kind]);
}

struct group_watcher {
	struct finding *found;
	node_id node;
};

static void add_group_fault(void *context, const struct group_fault *fault)
{
	struct group_watcher *watcher = context;

	fold_row(watcher->found, (uint64_t)watcher->node << 8 | fault->kind,
		 (struct fault_row){ watcher->node, NO_PORT, fault->kind, fault->dlid, 0, 1 });
}

static int find_group_faults(struct finding *found, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;
	struct group_checker *checker = group_checker_new(query->view);
	struct group_watcher watcher = { found, 0 };
	struct group_observer observer = { .fault = add_group_fault, .context = &watcher };
	uint32_t adaptive = 0;

	for (; watcher.node < fabric->node_count &&
	       progress_step(query->progress, watcher.node, fabric->node_count);
	     watcher.node++) {
		if (!port_groups_enabled(fabric, watcher.node) ||
		    fabric_node(fabric, watcher.node)->gone ||
		    !port_groups_count(query->view, watcher.node))
			continue;
		adaptive++;
		group_checker_run(checker, watcher.node, &observer);
	}
	group_checker_free(checker);
	snprintf(found->verdict, sizeof(found->verdict), "%s of %s switches route adaptively%s",
		 text_count(adaptive).text, text_count(fabric->totals.switches).text,
		 adaptive && !found->rows.count ? ", and every choice arrives" : "");
	return watcher.node < fabric->node_count ? error_cancelled(err) : 0;
}

static int build_group_faults(struct sheet *sheet, const struct query *query, struct error *err)
{
	return build_faults(sheet, query, MEMO_GROUP_FAULTS, find_group_faults, err);
}

static struct value get_group_problem(struct row *row, const struct field *field)
{
	static const char *const problems[] = {
		[GROUP_ONLY] = "a group, but no unicast entry",
		[GROUP_FOR_SELF] = "a group for its own LID",
		[GROUP_FOR_NEIGHBOR] = "a group for its own host",
		[GROUP_AT_END] = "a later switch has a group for its own host",
		[GROUP_NO_ENTRY] = "a later switch has no entry",
		[GROUP_DEAD_PORT] = "leads to a port that is down",
		[GROUP_TOO_LONG] = "a way is too long, or loops",
		[GROUP_UNEVEN] = "the ways differ in length",
		[GROUP_WRONG_END] = "a way ends at another node",
		[GROUP_WRONG_NEIGHBOR] = "sent to another host",
		[GROUP_WRONG_MEMBER] = "the group holds a host's port",
	};

	(void)field;
	return value_text(problems[fault_of(row)->kind]);
}

/* clang-format off */
static const struct field
field_route_problem = { "problem", "Problem", "Why the routes end here",
	SHOW_TEXT, 20, 0, get_route_problem, NULL },
field_routes = { "routes", "Routes", "How many end here", SHOW_COUNT, 9, COUNT, get_number, NULL },
field_lid_count = { "lids", "LIDs", "How many LIDs they are for",
	SHOW_COUNT, 6, LID_COUNT, get_number, NULL },
field_destination = { "destination", "Such as for", "The node with the first of those LIDs",
	SHOW_TEXT, 16, 0, get_destination, NULL },
field_loop = { "loop", "Loop", "The loop's number", SHOW_NUMBER, 4, LID, get_number, NULL },
field_step = { "step", "Step", "Each link waits for the next, and the last for the first",
	SHOW_NUMBER, 4, COUNT, get_number, NULL },
field_vl = { "vl", "VL", "The virtual lane; 0 unless the QoS tables were read",
	SHOW_NUMBER, 2, KIND, get_number, NULL },
field_mlid = { "mlid", "MLID", "The group's address", SHOW_TEXT, 10, 0, get_mlid, NULL },
field_flood_problem = { "problem", "Problem", "What goes wrong with the group's packets here",
	SHOW_TEXT, 32, 0, get_flood_problem, NULL },
field_group_problem = { "problem", "Problem", "What goes wrong with the switch's choices",
	SHOW_TEXT, 30, 0, get_group_problem, NULL },
field_times = { "count", "Times", "How often, over all LIDs",
	SHOW_COUNT, 6, COUNT, get_number, NULL };
/* clang-format on */

const struct sheet_type route_fault_sheet = {
	.name = "routefaults",
	.fields = (const struct field *const[]){ &field_guid, &field_name, &field_port,
						 &field_route_problem, &field_routes,
						 &field_lid_count, &field_destination, NULL },
	.build = build_route_faults,
	.locate = locate_fault,
	.free_result = free,
};

const struct sheet_type credit_loop_sheet = {
	.name = "creditloops",
	.fields = (const struct field *const[]){ &field_loop, &field_step, &field_guid, &field_name,
						 &field_port, &field_peer_guid, &field_peer_name,
						 &field_peer_port, &field_vl, NULL },
	.build = build_credit_loops,
	.locate = locate_fault,
	.free_result = free,
};

const struct sheet_type flood_fault_sheet = {
	.name = "mcastfaults",
	.fields = (const struct field *const[]){ &field_mlid, &field_guid, &field_name, &field_port,
						 &field_flood_problem, NULL },
	.build = build_flood_faults,
	.locate = locate_fault,
	.free_result = free,
};

const struct sheet_type group_fault_sheet = {
	.name = "groupfaults",
	.fields = (const struct field *const[]){ &field_guid, &field_name, &field_group_problem,
						 &field_times, &field_destination, NULL },
	.build = build_group_faults,
	.locate = locate_fault,
	.free_result = free,
};
