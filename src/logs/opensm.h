/*
 * OpenSM's log. Lines become records (opensm_lines.c), and a rule for each known message turns
 * records into events. OpenSM tells one event in several records, between which other threads
 * write, so each thread has a story that stays open until that thread starts another.
 */
#pragma once

#include "entry.h"
#include "stamp.h"

enum { STORY_COUNT = 32, MESSAGE_SIZE = 1024 };

/* OpenSM's own bits. */
enum opensm_level {
	OPENSM_UNSTATED = 0,
	OPENSM_ERROR = 0x01,
	OPENSM_INFO = 0x02,
	OPENSM_VERBOSE = 0x04,
	OPENSM_FUNCTIONS = 0x10,
	OPENSM_FRAMES = 0x20,
	OPENSM_SYSLOG = 0x80,
};

struct opensm;
struct record;

struct rule {
	const char *start; /* of the message, with or without the function's name */
	void (*read)(struct opensm *reader, const struct record *record);
	bool is_event; /* else it only tells names and links, and needs no time or raw text */
};

/* A line and its continuations. */
struct record {
	const struct rule *rule; /* NULL if none is open */
	int64_t at_ms;
	uint32_t thread;
	unsigned level;
	unsigned repeats;  /* that syslog has folded into this one */
	size_t width;	   /* of its last line */
	text_id host;	   /* through syslog */
	const char *words; /* in `message`, after the function's name */
	char message[MESSAGE_SIZE], raw[ENTRY_RAW_SIZE];
};

struct story {
	uint32_t thread;
	enum { STORY_NONE, STORY_OPEN, STORY_ENTERED } state;
	uint32_t event; /* once it is entered */
	unsigned trap;
	unsigned parts; /* a bit for each kind of record that it has had */
	struct entry entry;
};

/* Zero but for `scribe` and `calendar` is a fresh one. */
struct opensm {
	struct scribe *scribe;
	struct calendar calendar;
	struct record record;
	struct story stories[STORY_COUNT];
	unsigned next_story;
	uint64_t manager_guid;
	struct index manager_states; /* by host */
	char routing_engine[32];
};

/* Returns false if the line is not OpenSM's. It may change the line. */
bool opensm_line(struct opensm *reader, char *line, size_t length);
/* Enters what is still open, since no more may come. */
void opensm_flush(struct opensm *reader);

/* For the rules. */

/* NULL for a message of no interest. */
const struct rule *opensm_rule(const char *message, const char *words, unsigned level);

/* Enters the thread's last story, and starts one with this record. */
struct story *story_begin(struct opensm *reader, const struct record *record, enum log_kind kind);
/* The story that one of kind `like` would replace, if it is of this moment; else NULL. */
struct story *story_current(struct opensm *reader, const struct record *record, enum log_kind like);
/* Adds the record to the story, unless that has had such a `part` already. */
bool story_continue(struct opensm *reader, struct story *story, const struct record *record,
		    unsigned part);
void story_enter(struct opensm *reader, struct story *story);

void read_error(struct opensm *reader, const struct record *record);
void read_path(struct opensm *reader, const struct record *record);
void read_trap(struct opensm *reader, const struct record *record);
void read_notice(struct opensm *reader, const struct record *record);
void read_bad_key(struct opensm *reader, const struct record *record);
void read_port_change(struct opensm *reader, const struct record *record);
void read_membership(struct opensm *reader, const struct record *record);

/* Starts the entry's text with these words and the group's MGID, if it has one. */
void say_group(struct entry *entry, const char *words);
