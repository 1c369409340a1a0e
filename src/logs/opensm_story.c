/* Gathers the records that one thread writes about one event. */
#include <stdlib.h>

#include "opensm.h"

enum { SAME_MOMENT_MS = 1000 };

/* A port's links and groups go between the two records that say it has left. */
static bool is_port_change(enum log_kind kind)
{
	return kind == LOG_PORT_NEW || kind == LOG_PORT_GONE;
}

static struct story *story_of(struct opensm *reader, uint32_t thread, enum log_kind kind)
{
	for (struct story *story = reader->stories; story < reader->stories + STORY_COUNT; story++)
		if (story->state != STORY_NONE && story->thread == thread &&
		    is_port_change(story->entry.event.kind) == is_port_change(kind))
			return story;
	return NULL;
}

void story_enter(struct opensm *reader, struct story *story)
{
	struct log_subject *subject = &story->entry.event.subject;

	if (story->state != STORY_OPEN)
		return;

	const struct log_fact *holder = logbook_find_lid(reader->scribe->book, subject->lid);

	/* A LID may be another port's later on. */
	if (holder && !subject->guid)
		subject->guid = holder->guid;
	if (subject->guid)
		subject->lid = 0;
	story->event = scribe_enter(reader->scribe, &story->entry);
	story->state = STORY_ENTERED;
}

struct story *story_begin(struct opensm *reader, const struct record *record, enum log_kind kind)
{
	struct story *story = story_of(reader, record->thread, kind);

	if (!story)
		story = &reader->stories[reader->next_story++ % STORY_COUNT];
	story_enter(reader, story);
	story->thread = record->thread;
	story->state = STORY_OPEN;
	story->trap = story->parts = 0;
	entry_begin(&story->entry, kind, record->at_ms);
	entry_add_raw(&story->entry, record->raw);
	return story;
}

struct story *story_current(struct opensm *reader, const struct record *record, enum log_kind like)
{
	struct story *story = story_of(reader, record->thread, like);

	return story && llabs(record->at_ms - story->entry.event.last_ms) <= SAME_MOMENT_MS ? story
											    : NULL;
}

bool story_continue(struct opensm *reader, struct story *story, const struct record *record,
		    unsigned part)
{
	if (story->parts & part)
		return false;
	story->parts |= part;
	if (story->state == STORY_ENTERED)
		story->entry.raw[0] = '\0';
	entry_add_raw(&story->entry, record->raw);
	if (story->state == STORY_ENTERED)
		scribe_add_raw(reader->scribe, story->event, story->entry.raw);
	return true;
}
