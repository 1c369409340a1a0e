/* The changes as rows, and as marks on the fabric. */
#include <stdio.h>
#include <stdlib.h>

#include "changes.h"
#include "fabscope/analysis/changes.h"
#include "fabscope/analysis/fields.h"
#include "marks.h"

static const struct {
	const char *name, *word;
	enum tone tone;
	bool of_cable;
} kinds[CHANGE_KIND_COUNT] = {
	[CHANGE_NODE_GONE] = { "node-gone", "gone", TONE_BAD, false },
	[CHANGE_UNANSWERED] = { "unanswered", "mute", TONE_WARNING, false },
	[CHANGE_CABLE_GONE] = { "cable-gone", "gone", TONE_BAD, true },
	[CHANGE_MOVED] = { "moved", "moved", TONE_WARNING, true },
	[CHANGE_WIDTH] = { "width", "width", TONE_WARNING, true },
	[CHANGE_SPEED] = { "speed", "speed", TONE_WARNING, true },
	[CHANGE_RATE] = { "rate", "rate", TONE_WARNING, true },
	[CHANGE_STATE] = { "state", "state", TONE_WARNING, true },
	[CHANGE_COUNTERS] = { "counters", "counters", TONE_WARNING, true },
	[CHANGE_MANAGER] = { "sm", "SM", TONE_WARNING, false },
	[CHANGE_REPLACED] = { "replaced", "replaced", TONE_NOTICE, false },
	[CHANGE_NODE_NEW] = { "node-new", "new", TONE_NOTICE, false },
	[CHANGE_CABLE_NEW] = { "cable-new", "new", TONE_NOTICE, true },
	[CHANGE_NAME] = { "name", "name", TONE_NOTICE, false },
	[CHANGE_LID] = { "lid", "LID", TONE_NOTICE, false },
};

struct result {
	struct changes *changes;
	const struct view *earlier; /* retained */
};

/* What a node that is no longer there was cabled to, or NO_PORT. */
static port_id former_neighbor(const struct pairing *pairing, port_id then)
{
	return pairing_port_now(pairing, fabric_port(pairing->before, then)->peer);
}

static bool is_in_focus(const struct selection *focus, const struct pairing *pairing,
			const struct change *change)
{
	bool is_there = change->now.node != NO_NODE;
	const struct node *node = is_there ? fabric_node(pairing->after, change->now.node)
					   : fabric_node(pairing->before, change->then.node);

	if (change->now.port != NO_PORT)
		return selection_has_link(focus, change->now.port,
					  fabric_far_end(pairing->after, change->now.port)) ||
		       (change->then.port != NO_PORT &&
			selection_has_port(focus, former_neighbor(pairing, change->then.port)));
	FOR_EACH_PORT_OF(node, port)
		if (selection_has_port(focus, is_there ? fabric_port(pairing->after, port)->peer
						       : former_neighbor(pairing, port)))
			return true;
	return selection_has_node(focus, change->now.node);
}

static void note_limits(const struct query *query, struct sheet *sheet)
{
	static const struct {
		enum data data;
		const char *name;
	} parts[] = { { DATA_LIDS, "LIDs" },
		      { DATA_MANAGERS, "SMs" },
		      { DATA_COUNTERS, "counters" } };
	unsigned one_sided = query->against->fabric->has ^ query->view->fabric->has;
	char lacking[32] = "";

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (one_sided & parts[i].data)
			text_append(lacking, sizeof(lacking), ", ", "%s", parts[i].name);
	if (*lacking)
		snprintf(
			sheet->note, sizeof(sheet->note),
			"%snot compared, as only one side has them: %s (fabscope -s -o snapshot saves them all)",
			sheet->rows.count ? "" : "no changes; ", lacking);
}

static const struct change *change_of(const struct row *row)
{
	return &((const struct result *)row->result)->changes->all.items[row->id];
}

/* Only what is still in the fabric can be opened or watched. */
static void locate(struct row *row)
{
	const struct pairing *pairing = &((const struct result *)row->result)->changes->pairing;
	const struct change *change = change_of(row);
	struct plan_place place = change->then.node != NO_NODE ? change->then : change->now;

	row->node = change->now.node;
	if (change->now.port != NO_PORT)
		row_about_port(row, change->now.port);
	if (change->kind == CHANGE_CABLE_GONE)
		row->peer = former_neighbor(pairing, change->then.port);
	/* As with diff, any difference is something for --check to find. */
	row->tone = MAX(kinds[change->kind].tone, TONE_WARNING);
	row->identity = (uint64_t)change->kind << 33 |
			(uint64_t)(change->then.node == NO_NODE) << 32 |
			(place.port != NO_PORT ? place.port : place.node);
}

static const struct field *const shared_fields[] = { &field_guid,      &field_port,
						     &field_name,      &field_peer_guid,
						     &field_peer_port, &field_peer_name };

/* A node that has gone is read from the earlier view. */
static struct value get_shared(struct row *row, const struct field *field)
{
	const struct change *change = change_of(row);
	struct row then;

	if (change->now.node != NO_NODE)
		return field_value(shared_fields[field->argument], row);
	then = (struct row){ .view = ((const struct result *)row->result)->earlier,
			     .node = change->then.node,
			     .port = change->then.port,
			     .peer = NO_PORT };
	return field_value(shared_fields[field->argument], &then);
}

static struct value get_kind(struct row *row, const struct field *field)
{
	enum change_kind kind = change_of(row)->kind;
	struct value value = value_toned(value_text(kinds[kind].name), kinds[kind].tone);

	(void)field;
	value.uint = kind;
	return value;
}

static struct value get_side(struct row *row, const struct field *field)
{
	return value_text(change_describe(((const struct result *)row->result)->changes,
					  change_of(row), field->argument, row->scratch));
}

/* clang-format off */
static const struct field
change_kind = { "kind", "Change", "What kind of difference it is", SHOW_TEXT, 10, 0, get_kind, NULL },
change_guid = { "guid", "GUID", "The node's GUID", SHOW_GUID, 18, 0, get_shared, NULL },
change_port = { "port", "Port", "The port's number", SHOW_NUMBER, 4, 1, get_shared, NULL },
change_name = { "name", "Node", "The node's name", SHOW_TEXT, 14, 2, get_shared, NULL },
change_peer_guid = { "peer_guid", "Far GUID", "The GUID at the cable's far end", SHOW_GUID, 18, 3, get_shared, NULL },
change_peer_port = { "peer_port", "Port", "The port at the far end", SHOW_NUMBER, 4, 4, get_shared, NULL },
change_peer_name = { "peer_name", "Far end", "The node at the far end", SHOW_TEXT, 14, 5, get_shared, NULL },
change_before = { "before", "Before", "What it was in the file given with --against", SHOW_TEXT, 22, false, get_side, NULL },
change_after = { "after", "Now", "What it is now", SHOW_TEXT, 22, true, get_side, NULL };
/* clang-format on */

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct result *result;

	if (!query->against)
		return error_usage(err,
				   "there is nothing to compare with: start with --against FILE");
	result = xmalloc(sizeof(*result));
	result->earlier = view_retain(query->against);
	result->changes = changes_find(query->against, query->view->fabric, query->view->counters);
	sheet->result = result;
	for (uint32_t i = 0; i < result->changes->all.count; i++)
		if (is_in_focus(query->focus, &result->changes->pairing,
				&result->changes->all.items[i]))
			LIST_ADD(&sheet->rows, i);
	sheet_sort(sheet, &change_guid, false);
	sheet_sort(sheet, &change_name, false);
	sheet_sort(sheet, &change_kind, false);
	note_limits(query, sheet);
	return 0;
}

static void free_result(void *pointer)
{
	struct result *result = pointer;

	changes_free(result->changes);
	view_release(result->earlier);
	free(result);
}

const struct sheet_type change_sheet = {
	.name = "changes",
	.fields = (const struct field *const[]){ &change_kind, &change_guid, &change_port,
						 &change_name, &change_peer_guid, &change_peer_port,
						 &change_peer_name, &change_before, &change_after,
						 &field_cable_label, NULL },
	.build = build,
	.locate = locate,
	.free_result = free_result,
};

static void mark_node_change(const struct pairing *pairing, const struct change *change,
			     struct mark_content mark, struct fabric *fabric)
{
	bool is_there = change->now.node != NO_NODE;
	const struct node *node = is_there ? fabric_node(fabric, change->now.node)
					   : fabric_node(pairing->before, change->then.node);
	port_id first = node->first_port, end = node_end_port(node);
	/* A new name or LID of a switch says nothing of its cables. */
	bool on_cables = node->type != NODE_SWITCH || !is_there || change->kind == CHANGE_NODE_NEW;

	if (is_there)
		mark_node(fabric, change->now.node, mark);
	for (port_id port = first; port < end && on_cables; port++) {
		port_id far =
			is_there ? fabric_port(fabric, port)->peer : former_neighbor(pairing, port);

		if (far == NO_PORT || (!is_there && fabric_port(fabric, far)->peer != NO_PORT))
			continue;
		mark_port(fabric, far, PORT_CHANGE_MARK, mark);
		if (is_there)
			mark_port(fabric, port, PORT_CHANGE_MARK, mark);
		else
			mark_edit(fabric, far, PORT_CHANGE_MARK)->lacks_cable = true;
	}
}

static void mark_cable_change(const struct pairing *pairing, const struct change *change,
			      struct mark_content mark, struct fabric *fabric)
{
	port_id then = change->then.port, now = change->now.port;
	port_id left[] = { pairing_port_now(pairing, then),
			   then == NO_PORT ? NO_PORT : former_neighbor(pairing, then) };

	for (int end = 0; end < 2; end++)
		if (left[end] != NO_PORT && fabric_port(fabric, left[end])->peer == NO_PORT)
			mark_port(fabric, left[end], PORT_CHANGE_MARK, mark);
	if (change->kind == CHANGE_CABLE_GONE) {
		if (now != NO_PORT && fabric_port(fabric, now)->peer == NO_PORT)
			mark_edit(fabric, now, PORT_CHANGE_MARK)->lacks_cable = true;
	} else {
		mark_port(fabric, now, PORT_CHANGE_MARK, mark);
		mark_port(fabric, fabric_port(fabric, now)->peer, PORT_CHANGE_MARK, mark);
	}
}

static void mark_change(const struct changes *changes, const struct change *change,
			struct fabric *fabric)
{
	const struct pairing *pairing = &changes->pairing;
	char buffers[2][CELL_SIZE], text[CELL_SIZE];
	const char *before = change_describe(changes, change, false, buffers[0]);
	const char *after = change_describe(changes, change, true, buffers[1]);
	struct mark_content mark = { kinds[change->kind].tone, NO_PORT, kinds[change->kind].word,
				     text };

	if (change->now.node == NO_NODE)
		snprintf(text, sizeof(text), "%s: %s", mark.word,
			 fabric_node_name(pairing->before, change->then.node));
	else if (change->kind == CHANGE_CABLE_GONE)
		snprintf(text, sizeof(text), "gone: %s to %s",
			 place_text(pairing->before, change->then.port).text, before);
	else if (before && after)
		snprintf(text, sizeof(text), "%s: was %s, now %s", mark.word, before, after);
	else
		snprintf(text, sizeof(text), "%s: %s%s", mark.word, after ? "" : "was ",
			 after ? after : before);
	if (kinds[change->kind].of_cable)
		mark_cable_change(pairing, change, mark, fabric);
	else
		mark_node_change(pairing, change, mark, fabric);
}

static void keep_earlier_errors(const struct changes *changes, struct fabric *fabric)
{
	const struct pairing *pairing = &changes->pairing;
	struct earlier_errors *all = xcalloc(fabric->port_count, sizeof(*all));

	FOR_EACH_PORT(fabric, port) {
		port_id then = pairing_port_earlier(pairing, port);
		const struct reading *reading =
			then == NO_PORT ? NULL : counters_reading(changes->counters_then, then);

		if (reading &&
		    !pairing_is_replacement(pairing, fabric_port(pairing->before, then)->node))
			all[port] = (struct earlier_errors){ reading->present & compared_counters(),
							     sum_of_counters(reading,
									     compared_counters()) };
	}
	fabric_set_record(fabric, FABRIC_EARLIER_ERRORS, all, fabric->port_count * sizeof(*all));
	free(all);
}

void changes_mark(const struct view *earlier, struct fabric *fabric)
{
	struct changes *changes = changes_find(earlier, fabric, NULL);
	size_t count = changes->all.count;
	enum tone tone = TONE_GOOD;
	char summary[CELL_SIZE];

	for (size_t i = 0; i < count; i++) {
		tone = MAX(tone, kinds[changes->all.items[i].kind].tone);
		mark_change(changes, &changes->all.items[i], fabric);
	}
	if (earlier->fabric->has & DATA_COUNTERS)
		keep_earlier_errors(changes, fabric);
	snprintf(summary, sizeof(summary), "%s change%s to nodes and cables since %s",
		 count ? text_count(count).text : "no", count == 1 ? "" : "s",
		 earlier->status.name);
	mark_fabric(fabric, FABRIC_CHANGE_SUMMARY,
		    (struct mark_content){ tone, NO_PORT, "", summary });
	changes_free(changes);
}
