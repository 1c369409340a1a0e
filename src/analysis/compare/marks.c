#include "marks.h"

#include <stdio.h>
#include <string.h>

union mark_room {
	struct mark mark;
	char bytes[sizeof(struct mark) + CELL_SIZE];
};

static size_t compose(union mark_room *room, const struct mark *old, struct mark_content new)
{
	struct mark *mark = &room->mark;
	bool joins = old && *old->text && strcmp(old->text, new.text) != 0;

	memset(mark, 0, sizeof(*mark));
	mark->tone = old ? MAX(old->tone, new.tone) : new.tone;
	mark->lacks_cable = old && old->lacks_cable;
	mark->labelled = old && old->labelled != NO_PORT ? old->labelled : new.labelled;
	text_copy(mark->word, sizeof(mark->word),
		  old && old->tone >= new.tone ? old->word : new.word);
	snprintf(room->bytes + offsetof(struct mark, text), CELL_SIZE, "%s%s%s",
		 joins ? old->text : "", joins ? "; " : "", new.text);
	return sizeof(*mark) + strlen(mark->text) + 1;
}

void mark_port(struct fabric *fabric, port_id port, enum port_record kind, struct mark_content mark)
{
	union mark_room room;

	if (port != NO_PORT)
		fabric_set_port_record(fabric, port, kind, &room,
				       compose(&room, port_mark(fabric, port, kind), mark));
}

void mark_node(struct fabric *fabric, node_id node, struct mark_content mark)
{
	const struct mark *old = fabric_node_record(fabric, node, NODE_CHANGE_MARK).data;
	union mark_room room;

	fabric_set_node_record(fabric, node, NODE_CHANGE_MARK, &room, compose(&room, old, mark));
}

void mark_fabric(struct fabric *fabric, enum fabric_record kind, struct mark_content mark)
{
	union mark_room room;

	fabric_set_record(fabric, kind, &room, compose(&room, NULL, mark));
	fabric->indexed_edits = fabric->edits;
}

uint64_t sum_of_counters(const struct reading *reading, uint64_t mask)
{
	uint64_t sum = 0;

	for (mask &= reading->present; mask; mask &= mask - 1)
		sum += reading->values[__builtin_ctzll(mask)];
	return sum;
}

static bool errors_grew(const struct view *view, port_id port)
{
	struct bytes record = fabric_record(view->fabric, FABRIC_EARLIER_ERRORS);
	const struct earlier_errors *all = record.data;
	const struct reading *now;
	uint64_t sum;

	if (port >= record.size / sizeof(*all) || !(now = counters_reading(view->counters, port)))
		return false;
	sum = sum_of_counters(now, all[port].present);
	return sum > all[port].sum ||
	       (sum && sum < all[port].sum && !(all[port].present & ~now->present));
}

const char *cable_text(const struct fabric *fabric, port_id port, enum port_record kind)
{
	const struct mark *mark = port_mark(fabric, port, PORT_PLAN_MARK);
	bool of_cable = kind >= PORT_LINK_DETAILS && kind <= PORT_CABLE_DETAILS;

	if (!mark || !of_cable)
		return fabric_port_text(fabric, port, kind);
	if (mark->unplanned)
		return NULL;
	return fabric_port_text(fabric, mark->labelled == NO_PORT ? port : mark->labelled, kind);
}

bool port_lacks_cable(const struct fabric *fabric, port_id port)
{
	const struct mark *plan = port_mark(fabric, port, PORT_PLAN_MARK);
	const struct mark *change = port_mark(fabric, port, PORT_CHANGE_MARK);

	return ((plan && plan->lacks_cable) || (change && change->lacks_cable)) &&
	       fabric_far_end(fabric, port) == NO_PORT;
}

struct mark *mark_edit(struct fabric *fabric, port_id port, enum port_record kind)
{
	return fabric_edit_port_record(fabric, port, kind,
				       fabric_port_record(fabric, port, kind).size);
}

static const struct mark *graver(const struct mark *a, const struct mark *b)
{
	return !a || (b && b->tone > a->tone) ? b : a;
}

static const struct mark *mark_of_cable(const struct view *view, port_id port,
					enum port_record kind, bool *grew)
{
	const struct mark *mark = port_mark(view->fabric, port, kind);
	port_id far = fabric_far_end(view->fabric, port);

	if (kind == PORT_CHANGE_MARK)
		*grew |= errors_grew(view, port) || errors_grew(view, far);
	return mark || far == NO_PORT ? mark : port_mark(view->fabric, far, kind);
}

static const struct mark *own_mark(const struct row *row, enum port_record kind)
{
	if (kind != PORT_CHANGE_MARK)
		return NULL;
	return fabric_node_record(row->view->fabric, row->node, NODE_CHANGE_MARK).data;
}

/* A node without a mark of its own has the gravest of its cables'. */
static const struct mark *mark_of_row(const struct row *row, enum port_record kind, bool *grew)
{
	const struct mark *mark = NULL;

	if (row->port != NO_PORT)
		return mark_of_cable(row->view, row->port, kind, grew);
	if (row->node == NO_NODE)
		return NULL;
	if (own_mark(row, kind))
		return own_mark(row, kind);
	FOR_EACH_PORT_OF(fabric_node(row->view->fabric, row->node), port)
		mark = graver(mark, mark_of_cable(row->view, port, kind, grew));
	return mark;
}

static struct value get_word(struct row *row, const struct field *field)
{
	bool grew = false;
	const struct mark *mark = mark_of_row(row, field->argument, &grew);
	struct value value = value_text(mark ? mark->word : grew ? "counters" : NULL);

	/* "gone" or "replaced" would seem to be said of the switch. */
	if (mark && row->port == NO_PORT && field->argument == PORT_CHANGE_MARK &&
	    mark != own_mark(row, field->argument) &&
	    fabric_node(row->view->fabric, row->node)->type == NODE_SWITCH)
		value.text = "cables";
	value.tone = mark ? mark->tone : grew ? TONE_WARNING : TONE_PLAIN;
	value.uint = TONE_BAD - value.tone;
	return value;
}

static struct value get_text(struct row *row, const struct field *field)
{
	bool grew = false;
	const struct mark *mark = mark_of_row(row, field->argument, &grew);

	if (!mark)
		return value_toned(value_text(grew ? "error counters grew" : NULL), TONE_WARNING);
	if (!*mark->text)
		return value_none();
	return value_toned(
		value_printf(row, "%s%s", mark->text, grew ? "; error counters grew" : ""),
		mark->tone);
}

static bool is_marked(const struct query *query, const struct field *field)
{
	return fabric_mark(query->view->fabric, field->argument == PORT_PLAN_MARK
							? FABRIC_PLAN_SUMMARY
							: FABRIC_CHANGE_SUMMARY);
}

/* clang-format off */
const struct field
field_plan = { "plan", "Plan", "Right, missing, unexpected or in the wrong port, by the plan",
	SHOW_TEXT, 10, PORT_PLAN_MARK, get_word, is_marked },
field_plan_advice = { "plan_advice", "By the plan", "What to do to match the plan",
	SHOW_TEXT, 40, PORT_PLAN_MARK, get_text, is_marked },
field_change = { "change", "Change", "How it differs from the file given with --against",
	SHOW_TEXT, 8, PORT_CHANGE_MARK, get_word, is_marked },
field_change_detail = { "change_detail", "Changed", "What it was in the file given with --against",
	SHOW_TEXT, 40, PORT_CHANGE_MARK, get_text, is_marked };
/* clang-format on */
