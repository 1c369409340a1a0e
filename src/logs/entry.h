/* One event as a reader has understood it, and its way into the logbook. */
#pragma once

#include "fabscope/model/logbook.h"

enum { ENTRY_TEXT_SIZE = 400, ENTRY_RAW_SIZE = 2048 };

struct entry {
	struct log_event event; /* its time is `last_ms` */
	bool varies;		/* numbers in its text do not make it another event */
	char text[ENTRY_TEXT_SIZE];
	char raw[ENTRY_RAW_SIZE];
};

struct scribe {
	struct logbook *book;
	size_t raw_bytes;
};

void entry_begin(struct entry *entry, enum log_kind kind, int64_t at_ms);
/* Both append, as far as there is room. */
__attribute__((format(printf, 2, 3))) void entry_say(struct entry *entry, const char *format, ...);
void entry_add_raw(struct entry *entry, const char *lines);

/* Counts it with its like. Returns the event's id. */
uint32_t scribe_enter(struct scribe *scribe, const struct entry *entry);
void scribe_add_raw(struct scribe *scribe, uint32_t event, const char *lines);
/* Adds the parts of `told` that are not zero to what is known of its GUID. */
void scribe_learn(struct scribe *scribe, struct log_fact told);
void scribe_learn_link(struct scribe *scribe, const struct log_subject *ends);
text_id scribe_text(struct scribe *scribe, struct bytes text);
