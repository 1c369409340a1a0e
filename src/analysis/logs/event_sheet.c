/* Folds what discovery saw and what the logs say into one timeline. */
#include <stdlib.h>

#include "fabscope/analysis/log_sheets.h"
#include "fabscope/analysis/watch.h"
#include "fabscope/base/out.h"
#include "fabscope/base/sort.h"
#include "places.h"

enum { FLAP_COUNT = 3, NEAR = 0, FAR };

/* Logs may reach one node by its GUID, its LID and several routes, so their events fold again. */
struct fold {
	uint64_t key;
	int64_t first_ms, last_ms;
	uint64_t count;
	struct place place;
	/* The last of its parts: a log's event, or an entry counted from the first. */
	uint32_t latest;
	bool is_logged;
	bool is_turned; /* `place` starts at the subject's peer */
};

struct timeline {
	LIST(struct fold) folds;
	struct index keys;
	uint32_t *earlier[2]; /* by is_logged: the part before each, or INDEX_NONE */
};

static void add_part(struct timeline *timeline, struct fold part)
{
	uint32_t id = index_get(&timeline->keys, part.key);
	uint32_t *earlier = &timeline->earlier[part.is_logged][part.latest];

	*earlier = INDEX_NONE;
	if (id == INDEX_NONE) {
		index_put(&timeline->keys, part.key, timeline->folds.count);
		LIST_ADD(&timeline->folds, part);
		return;
	}
	struct fold *fold = &timeline->folds.items[id];

	*earlier = fold->latest;
	fold->latest = part.latest;
	fold->count += part.count;
	fold->first_ms = MIN(fold->first_ms, part.first_ms);
	fold->last_ms = MAX(fold->last_ms, part.last_ms);
}

/* A cable is named from its switch, whichever end the news came from. */
static bool turn_to_switch(const struct fabric *fabric, struct place *place)
{
	if (place->port == NO_PORT || place->peer == NO_PORT)
		return false;

	bool near_switch = fabric_node(fabric, place->node)->type == NODE_SWITCH;
	bool far_switch = fabric_node_of(fabric, place->peer)->type == NODE_SWITCH;

	if (near_switch != far_switch ? near_switch
				      : fabric_port_precedes(fabric, place->port, place->peer))
		return false;
	*place = (struct place){ fabric_port(fabric, place->peer)->node, place->peer, place->port };
	return true;
}

static bool is_wanted(const struct query *query, struct place place)
{
	const struct fabric *fabric = query->view->fabric;

	if (query->port != NO_PORT)
		return place.port == query->port || place.peer == query->port ||
		       (place.port == NO_PORT && place.node == query->node &&
			fabric_node_of(fabric, query->port)->type != NODE_SWITCH);
	if (query->node != NO_NODE)
		return place.node == query->node ||
		       (place.peer != NO_PORT &&
			fabric_port(fabric, place.peer)->node == query->node);
	return place_is_in_focus(place, query->focus);
}

static void add_journal(struct timeline *timeline, const struct query *query)
{
	const struct journal *journal = query->view->journal;

	timeline->earlier[false] = xcalloc(journal->end - journal->first, sizeof(uint32_t));
	for (uint64_t number = journal->first; number < journal->end; number++) {
		const struct journal_entry *entry = journal_entry(journal, number);
		struct place place = { entry->node, entry->port, entry->peer };

		if (entry->kind <= JOURNAL_LINK_STATE)
			turn_to_switch(query->view->fabric, &place);

		const uint32_t key[] = { entry->kind,
					 place.node,
					 place.port,
					 place.peer,
					 entry->rate.width,
					 entry->rate.speed,
					 entry->old_peer != place.port &&
						 entry->old_peer != place.peer,
					 entry->after };

		if (is_wanted(query, place))
			add_part(timeline, (struct fold){ index_hash(key, sizeof(key)),
							  entry->at_ms, entry->at_ms, 1, place,
							  number - journal->first, false, false });
	}
}

/* What a host does has nothing to do with its cable. */
static struct place place_of_event(struct places *places, const struct log_event *event)
{
	struct place place = places_find(places, &event->subject);

	if (event->kind <= LOG_SWEEP || event->kind >= LOG_GROUP_CREATED)
		place.port = place.peer = NO_PORT;
	return place;
}

static void add_logs(struct timeline *timeline, const struct query *query)
{
	const struct logbook *book = query->view->logs;
	struct places places = { .view = query->view };

	timeline->earlier[true] = xcalloc(book->events.count, sizeof(uint32_t));
	for (uint32_t id = 0; id < book->events.count; id++) {
		const struct log_event *event = logbook_event(book, id);
		struct place place = place_of_event(&places, event);
		bool is_turned =
			event->subject.peer_guid && turn_to_switch(query->view->fabric, &place);
		bool is_placed =
			place.node != NO_NODE && (place.port != NO_PORT || !event->subject.port);
		const uint32_t key[] = { event->kind, event->text, place.node,
					 place.port,  place.peer,  is_placed ? INDEX_NONE : id };

		if (is_wanted(query, place))
			add_part(timeline,
				 (struct fold){ index_hash(key, sizeof(key)), event->first_ms,
						event->last_ms, event->count, place, id, true,
						is_turned });
	}
	places_free(&places);
}

static void write_note(struct sheet *sheet, const struct logbook *book)
{
	if (book && *book->problem)
		text_copy(sheet->note, sizeof(sheet->note), book->problem);
	else if (book && book->past_limit)
		text_copy(sheet->note, sizeof(sheet->note),
			  "past the limit of distinct events, the rest are counted by kind alone");
}

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct timeline *timeline = sheet->result = xcalloc(1, sizeof(*timeline));

	(void)err;
	add_journal(timeline, query);
	if (query->view->logs)
		add_logs(timeline, query);
	index_free(&timeline->keys);

	struct keyed_id *order = xcalloc(timeline->folds.count, sizeof(*order));

	for (uint32_t id = 0; id < timeline->folds.count; id++)
		order[id] = (struct keyed_id){ timeline->folds.items[id].last_ms, id };
	sort_by_key(order, timeline->folds.count);
	for (size_t i = 0; i < timeline->folds.count; i++)
		LIST_ADD(&sheet->rows, order[i].id);
	free(order);
	write_note(sheet, query->view->logs);
	return 0;
}

static void free_timeline(void *result)
{
	struct timeline *timeline = result;

	free(timeline->folds.items);
	free(timeline->earlier[false]);
	free(timeline->earlier[true]);
	free(timeline);
}

static const struct fold *fold_of(const struct row *row)
{
	return &((const struct timeline *)row->result)->folds.items[row->id];
}

/* NULL for what discovery saw. */
static const struct log_event *event_of(const struct row *row)
{
	return fold_of(row)->is_logged ? logbook_event(row->view->logs, fold_of(row)->latest)
				       : NULL;
}

static const struct journal_entry *entry_at(const struct row *row, uint32_t part)
{
	return journal_entry(row->view->journal, row->view->journal->first + part);
}

static void locate(struct row *row)
{
	const struct fold *fold = fold_of(row);

	row->node = fold->place.node;
	row->port = fold->place.port;
	row->peer = fold->place.peer;
	row->identity = fold->key;
	row->tone = fold->is_logged ? log_kind_tone(event_of(row)->kind)
				    : journal_entry_tone(entry_at(row, fold->latest));
}

char *event_raw_lines(const struct row *row)
{
	const struct timeline *timeline = row->result;
	const struct fold *fold = fold_of(row);
	LIST(uint32_t) parts = { 0 };
	struct out out = { 0 };
	char text[CELL_SIZE];

	for (uint32_t part = fold->latest; part != INDEX_NONE;
	     part = timeline->earlier[fold->is_logged][part])
		LIST_ADD(&parts, part);
	while (parts.count-- > 0) {
		uint32_t part = parts.items[parts.count];
		const struct blob *lines =
			fold->is_logged ? paged_blobs_get(&row->view->logs->raw_lines, part) : NULL;

		if (fold->is_logged)
			out_str(&out, lines ? (const char *)lines->data
					    : "(past the room that is kept for lines)\n");
		else
			out_printf(&out, "%s  %s\n",
				   text_date_time(entry_at(row, part)->at_ms).text,
				   journal_describe(row->view->fabric, entry_at(row, part), text,
						    sizeof(text)));
	}
	free(parts.items);
	return out_take(&out);
}

enum { FIRST, LAST };

static struct value get_time(struct row *row, const struct field *field)
{
	int64_t at_ms = field->argument == FIRST ? fold_of(row)->first_ms : fold_of(row)->last_ms;

	return at_ms ? value_uint(at_ms) : value_none();
}

static struct value get_count(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(fold_of(row)->count);
}

static struct value get_kind(struct row *row, const struct field *field)
{
	const struct log_event *event = event_of(row);

	(void)field;
	return value_toned(
		value_text(event ? log_kind_name(event->kind)
				 : journal_kind_name(entry_at(row, fold_of(row)->latest)->kind)),
		row->tone);
}

/* One end of the row, as the fabric and the log have it. */
struct end {
	node_id node;
	unsigned number;
	struct log_subject subject;
};

static struct end end_of(const struct row *row, const struct field *field)
{
	const struct log_event *event = event_of(row);
	bool is_far = field->argument == FAR;
	port_id port = is_far ? row->peer : row->port;
	struct end end = { .node = is_far ? NO_NODE : row->node };

	if (event && is_far == fold_of(row)->is_turned)
		end.subject = event->subject;
	else if (event)
		end.subject = (struct log_subject){ .guid = event->subject.peer_guid,
						    .port = event->subject.peer_port };
	end.number = end.subject.port;
	if (port != NO_PORT) {
		end.node = fabric_port(row->view->fabric, port)->node;
		end.number = fabric_port(row->view->fabric, port)->number;
	}
	return end;
}

static struct value get_guid(struct row *row, const struct field *field)
{
	struct end end = end_of(row, field);
	uint64_t guid = place_guid(row->view, end.node, &end.subject);

	return guid ? value_uint(guid) : value_none();
}

static struct value get_port(struct row *row, const struct field *field)
{
	unsigned number = end_of(row, field).number;

	return number ? value_uint(number) : value_none();
}

static struct value get_name(struct row *row, const struct field *field)
{
	struct end end = end_of(row, field);

	return value_text(
		place_name(row->view, end.node, &end.subject, row->scratch, sizeof(row->scratch)));
}

static struct value get_detail(struct row *row, const struct field *field)
{
	const struct fold *fold = fold_of(row);
	const struct log_event *event = event_of(row);
	const struct journal_entry *entry = event ? NULL : entry_at(row, fold->latest);

	(void)field;
	if (fold->count >= FLAP_COUNT &&
	    (event ? event->kind == LOG_LINK_DOWN : entry->kind == JOURNAL_LINK_DOWN))
		return value_printf(row, "flapping: down %s times in %s",
				    text_count(fold->count).text,
				    text_duration(fold->last_ms - fold->first_ms).text);
	return value_text(event ? logbook_text(row->view->logs, event->text)
				: journal_describe(row->view->fabric, entry, row->scratch,
						   sizeof(row->scratch)));
}

static struct value get_source(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(fold_of(row)->is_logged ? "log" : "seen");
}

static struct value get_advice(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(event_of(row) ? event_of(row)->advice : NULL);
}

/* clang-format off */
static const struct field
first = { "first", "First", "When it first happened", SHOW_TIME, 8, FIRST, get_time, NULL },
last = { "last", "Last", "When it last happened", SHOW_TIME, 8, LAST, get_time, NULL },
count = { "count", "Times", "How often it happened", SHOW_COUNT, 5, 0, get_count, NULL },
kind = { "kind", "Kind", "What kind of event it is", SHOW_TEXT, 12, 0, get_kind, NULL },
guid = { "guid", "GUID", "The node's GUID, or its port's if only that is known",
	SHOW_GUID, 18, NEAR, get_guid, NULL },
port = { "port", "Port", "The port's number", SHOW_NUMBER, 4, NEAR, get_port, NULL },
name = { "name", "Node", "Whom it is about", SHOW_TEXT, 14, NEAR, get_name, NULL },
peer_guid = { "peer_guid", "Peer GUID", "The GUID of the node at the cable's other end",
	SHOW_GUID, 18, FAR, get_guid, NULL },
peer_port = { "peer_port", "Port", "The port at the cable's other end",
	SHOW_NUMBER, 4, FAR, get_port, NULL },
peer_name = { "peer_name", "Peer", "The node at the cable's other end",
	SHOW_TEXT, 14, FAR, get_name, NULL },
source = { "source", "From", "Whether a log says it, or fabscope saw it itself",
	SHOW_TEXT, 4, 0, get_source, NULL },
detail = { "detail", "What happened", "What happened", SHOW_TEXT, 36, 0, get_detail, NULL },
advice = { "advice", "What it means", "What it means, and what to try",
	SHOW_TEXT, 40, 0, get_advice, NULL };
/* clang-format on */

const struct sheet_type event_sheet = {
	.name = "events",
	.fields = (const struct field *const[]){ &first, &last, &count, &kind, &guid, &port, &name,
						 &peer_guid, &peer_port, &peer_name, &source,
						 &detail, &advice, NULL },
	.build = build,
	.locate = locate,
	.free_result = free_timeline,
};
