/* One cable followed through time, while someone works on it. One thread at a time. */
#pragma once

#include "fabscope/analysis/sheet.h"

enum verdict {
	VERDICT_DOWN,
	VERDICT_ERRORS,
	VERDICT_MOVED,
	VERDICT_NARROW,
	VERDICT_SLOW,
	VERDICT_MUTE,
	VERDICT_INIT,
	VERDICT_BLIND, /* new errors could not be seen */
	VERDICT_WAIT,  /* not read twice yet */
	VERDICT_CLEAN,
	VERDICT_COUNT
};

struct moment {
	int64_t at_ms;
	enum tone tone;
	char text[160]; /* outside text */
};

struct watch {
	port_id home[2]; /* the ends when the watch began; the second is NO_PORT until it is seen */
	port_id ends[2]; /* the ends now, which differ once the cable has moved */
	struct rate expected; /* the best it has had, or that its siblings have */
	enum verdict verdict;
	int64_t began_ms;
	int64_t last_error_ms; /* or 0 */
	int64_t clean_since_ms;
	LIST(struct moment) timeline; /* oldest first */

	uint64_t journal_next, log_next;
	int64_t baseline_ms;
	bool erring;
};

void watch_begin(struct watch *watch, const struct view *view, port_id port, int64_t now_ms);
/* Catches up with the view. Returns whether the verdict changed. */
bool watch_update(struct watch *watch, const struct view *view, int64_t now_ms);
void watch_free(struct watch *watch);

enum tone journal_entry_tone(const struct journal_entry *entry);
const char *verdict_word(enum verdict verdict); /* "DOWN" */
enum tone verdict_tone(enum verdict verdict);
/* What follows the word: "for 8 s, was 4x EDR". Outside text. Returns `buffer`. */
char *watch_explain(const struct watch *watch, const struct view *view, int64_t now_ms,
		    char *buffer, size_t size);

/* What the counter gained in each of the `count` seconds up to now_ms, oldest first. */
void watch_history(const struct view *view, port_id port, enum counter counter, int64_t now_ms,
		   double *amounts, size_t count);
