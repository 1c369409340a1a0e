#include "entry.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/fabric.h"

enum {
	EVENT_LIMIT = 150000,
	GROUP_EVENT_LIMIT = EVENT_LIMIT + 20000, /* without a subject, but still with the group */
	FACT_LIMIT = 250000,
	LINK_LIMIT = 500000,
	RAW_BUDGET = 16 << 20,
	RAW_EVENT_LIMIT = 16 << 10,
};

static const char gap[] = "...\n";

void entry_begin(struct entry *entry, enum log_kind kind, int64_t at_ms)
{
	entry->event = (struct log_event){ .kind = kind, .last_ms = at_ms };
	entry->varies = false;
	entry->text[0] = entry->raw[0] = '\0';
}

void entry_say(struct entry *entry, const char *format, ...)
{
	size_t used = strlen(entry->text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(entry->text + used, sizeof(entry->text) - used, format, arguments);
	va_end(arguments);
}

void entry_add_raw(struct entry *entry, const char *lines)
{
	size_t used = strlen(entry->raw), length = strnlen(lines, sizeof(entry->raw));

	if (used + 2 >= sizeof(entry->raw))
		return;
	length = MIN(length, sizeof(entry->raw) - used - 2);
	memcpy(entry->raw + used, lines, length);
	memcpy(entry->raw + used + length, "\n", 2);
}

text_id scribe_text(struct scribe *scribe, struct bytes text)
{
	return logbook_add_text(scribe->book, text.data, MIN(text.size, ENTRY_TEXT_SIZE));
}

/* Drops the older half of the lines, but for the very first. */
static size_t thin_out(char *lines, size_t size)
{
	char *second = memchr(lines, '\n', size), *end = lines + size;
	char *kept = memchr(lines + size / 2, '\n', size - size / 2);

	if (!second || !kept || kept - second < (ptrdiff_t)strlen(gap))
		return size;
	second = mempcpy(second + 1, gap, strlen(gap));
	memmove(second, kept + 1, end - kept - 1);
	return second - lines + (end - kept - 1);
}

void scribe_add_raw(struct scribe *scribe, uint32_t event, const char *lines)
{
	size_t length = strlen(lines);
	size_t held = blob_bytes(paged_blobs_get(&scribe->book->raw_lines, event)).size;
	bool is_tight = scribe->raw_bytes + length > RAW_BUDGET;

	if (is_tight && held < 4 * length)
		return;

	struct blob **slot = paged_blobs_edit(&scribe->book->raw_lines, event);
	size_t kept = is_tight || held > RAW_EVENT_LIMIT ? thin_out(blob_edit(slot, held, 0), held)
							 : held;

	memcpy((char *)blob_edit(slot, kept + length, 0) + kept, lines, length);
	scribe->raw_bytes += kept + length - held;
}

static uint64_t key_of(const struct log_event *event, const char *text, bool varies)
{
	struct {
		struct log_subject subject;
		uint8_t mgid[GID_SIZE], kind;
		char text[ENTRY_TEXT_SIZE];
	} key = { 0 };
	char *end = key.text;

	key.subject = event->subject;
	memcpy(key.mgid, event->mgid, GID_SIZE);
	key.kind = event->kind;
	/* What comes before the first colon is the error's code. */
	const char *loose = varies ? strchrnul(text, ':') : strchr(text, '\0');

	for (const char *at = text; *at;) {
		if (at > loose && isdigit((unsigned char)*at) && !isalpha((unsigned char)end[-1]))
			at += strspn(at, "0123456789abcdefABCDEFx");
		else
			*end++ = *at++;
	}
	return index_hash(&key, end - (char *)&key);
}

/* Past the limit an event loses its subject, and then its group, but it is always counted. */
static struct log_event *find_event(struct scribe *scribe, const struct entry *entry, uint32_t *id)
{
	struct logbook *book = scribe->book;
	struct log_event like = entry->event, *event;
	const char *text = entry->text;

	for (uint32_t limit = EVENT_LIMIT;;
	     limit = limit == EVENT_LIMIT ? GROUP_EVENT_LIMIT : UINT32_MAX) {
		event = logbook_edit(book, &book->events, key_of(&like, text, entry->varies),
				     sizeof(*event), limit, id);
		if (event)
			break;
		like.subject = (struct log_subject){ 0 };
		like.advice = NULL;
		text = "more of this kind, past the limit of distinct events";
		if (limit == GROUP_EVENT_LIMIT)
			memset(like.mgid, 0, GID_SIZE);
	}
	if (!event->count) {
		*event = like;
		event->first_ms = like.last_ms;
		event->text = logbook_add_text(book, text, strlen(text));
	}
	return event;
}

uint32_t scribe_enter(struct scribe *scribe, const struct entry *entry)
{
	struct logbook *book = scribe->book;
	const struct log_subject *subject = &entry->event.subject;
	int64_t at_ms = entry->event.last_ms;
	uint32_t id = 0;
	struct log_event *event = find_event(scribe, entry, &id);
	struct log_occurrence *occurrence = paged_edit(
		&book->recent, book->occurrences++ % LOG_RECENT_LIMIT, sizeof(*occurrence));

	event->count++;
	if (at_ms && (!event->first_ms || at_ms < event->first_ms))
		event->first_ms = at_ms;
	if (at_ms >= event->last_ms && entry->event.mlid)
		event->mlid = entry->event.mlid;
	event->last_ms = MAX(event->last_ms, at_ms);
	*occurrence = (struct log_occurrence){ at_ms, id };
	scribe_add_raw(scribe, id, entry->raw);
	scribe_learn(scribe,
		     (struct log_fact){ .guid = subject->guid, .highest_port = subject->port });
	return id;
}

void scribe_learn(struct scribe *scribe, struct log_fact told)
{
	struct logbook *book = scribe->book;
	uint32_t id;
	struct log_fact *fact = told.guid ? logbook_edit(book, &book->facts, told.guid,
							 sizeof(*fact), FACT_LIMIT, &id)
					  : NULL;

	if (!fact)
		return;
	fact->guid = told.guid;
	fact->node_guid = told.node_guid ? told.node_guid : fact->node_guid;
	fact->name = told.name ? told.name : fact->name;
	fact->lid = told.lid ? told.lid : fact->lid;
	fact->number = told.number ? told.number : fact->number;
	fact->highest_port = MIN(MAX(fact->highest_port, told.highest_port), PORT_NUMBER_LIMIT);
	fact->is_switch |= told.is_switch;
	if (told.lid && told.lid <= UINT16_MAX &&
	    index_get(&book->guid_facts_by_lid, told.lid) != id)
		index_put(&book->guid_facts_by_lid, told.lid, id);
}

void scribe_learn_link(struct scribe *scribe, const struct log_subject *ends)
{
	const uint64_t key[] = { ends->guid, ends->port };
	struct log_link *link =
		logbook_edit(scribe->book, &scribe->book->links, index_hash(key, sizeof(key)),
			     sizeof(*link), LINK_LIMIT, NULL);

	if (link)
		*link = (struct log_link){ { ends->guid, ends->peer_guid },
					   { ends->port, ends->peer_port } };
	scribe_learn(scribe, (struct log_fact){ .guid = ends->guid, .highest_port = ends->port });
	scribe_learn(scribe,
		     (struct log_fact){ .guid = ends->peer_guid, .highest_port = ends->peer_port });
}
