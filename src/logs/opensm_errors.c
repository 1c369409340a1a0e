/* OpenSM's ERR lines: whom each is about, and what the common ones mean. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "opensm.h"
#include "words.h"

enum { CODE_LENGTH = 4, CREATE_MASK = 0x130c7 };
enum { PART_PATH = 1, PART_SECOND_PATH = 2, PART_SENT = 4, PART_COMPLETED = 8, PART_KEY_HINT = 16 };
enum { PART_ADDRESS = 32 };

#define MAD_STATUS "A node refused a management request, often one that its firmware lacks."
#define NO_ANSWER                                                                                  \
	"A link that is up led to a node that did not answer: it is booting or hung, the cable is failing, or it wants another M_Key."
#define TWINS "Two ports claim one GUID. Find both with -o health, and reprogram or remove one."

/* For a refused join, `meaning` ends the sentence. */
static const struct known_error {
	const char *codes;
	enum log_kind kind;
	const char *meaning, *advice;
} known_errors[] = {
	{ "1B11", LOG_REFUSED, "the group did not exist",
	  "Harmless for IPv6 and IGMP groups that nobody listens to. For an IPoIB broadcast group, give its partition the ipoib flag in partitions.conf." },
	{ "1B10", LOG_REFUSED, "the group did not exist, and only a full member can create one",
	  "A sender came before any listener. It is harmless unless a listener should be there." },
	{ "1B12", LOG_REFUSED,
	  "the port, or what it asked for, does not fit the group's rate or MTU",
	  "Look for a slow or narrow link at this port, or lower the group's rate or mtu in partitions.conf." },
	{ "1B13", LOG_REFUSED, "one port tried to change another's membership", NULL },
	{ "1B14", LOG_REFUSED, "the port is not in the group's partition",
	  "Add the port to that partition in partitions.conf." },
	{ "1B1A 1B1C", LOG_REFUSED,
	  "it asked for another Q_Key, P_Key, SL or class than the group has", NULL },
	{ "1B1B", LOG_REFUSED, "the partition has no IPoIB broadcast group",
	  "Give the partition the ipoib flag in partitions.conf." },
	{ "1B19", LOG_REFUSED, "no multicast LID is free",
	  "The switches' multicast tables are full. With IPv6, try OpenSM's consolidate_ipv6_snm_req." },
	{ "1B26", LOG_REFUSED, "the fabric cannot give the rate or MTU that it asked for", NULL },
	{ "1B01 1B24 1B28", LOG_REFUSED, "the MGID is malformed", NULL },
	{ "1B25", LOG_ERROR, NULL,
	  "A port left a multicast group that it was not in: usual after the subnet manager restarts." },
	{ "0D01 0D13 0D15 0D19 0D1C 5108", LOG_DUPLICATE_GUID, NULL, TWINS },
	{ "3111 0F10 3119", LOG_ERROR, NULL, MAD_STATUS },
	{ "3315", LOG_ERROR, NULL, NO_ANSWER },
	{ "3319", LOG_ERROR, NULL, "A node did not give its name; the subnet manager asks again." },
	{ "331D", LOG_ERROR, NULL,
	  "A switch did not take its forwarding table, so routes through it may be wrong." },
	{ "0307", LOG_ERROR, NULL,
	  "The subnet has no LIDs left: lower the LMC, or clear guid2lid." },
	{ "2F18 2F1A 2F1B", LOG_ERROR, NULL,
	  "Two subnet managers have different sm_key settings, so each may act as master." },
	{ "3809", LOG_ERROR, NULL,
	  "A trap came from a port that the subnet manager has not found yet: usual while nodes boot." },
	{ "1F02 1F03 1F05 1F07 4514", LOG_ERROR, NULL,
	  "A path query met a dead end, as happens while routes change. If it lasts, try -o validateroutes." },
	{ "5413", LOG_ERROR, NULL,
	  "An answer came after its request had timed out: the fabric or this host is overloaded." },
	{ "5424 542C 5415", LOG_ERROR, NULL,
	  "OpenSM could not open its port: load ib_umad, and see that no other one runs there." },
};

static const char *const components[] = {
	"MGID",
	"PortGID",
	"Q_Key",
	"MLID",
	"MTUSelector",
	"MTU",
	"TClass",
	"P_Key",
	"RateSelector",
	"Rate",
	"PacketLifeTimeSelector",
	"PacketLifeTime",
	"SL",
	"FlowLabel",
	"HopLimit",
	"Scope",
	"JoinState",
	"ProxyJoin",
};

static const struct known_error *find_error(const char *code)
{
	for (size_t i = 0; i < COUNT_OF(known_errors) && strlen(code) == CODE_LENGTH; i++)
		if (strstr(known_errors[i].codes, code))
			return &known_errors[i];
	return NULL;
}

static void say_missing_components(struct entry *entry, const char *words)
{
	uint64_t given = number_after(words, "mask"), expected = number_after(words, "comp mask");

	expected = expected ? expected : CREATE_MASK;

	uint64_t missing = expected & ~given & ((1 << COUNT_OF(components)) - 1);
	const char *separator = "";

	if (!given || !missing)
		return;
	entry_say(entry,
		  ", and the request could not create it: 0x%" PRIx64 " against 0x%" PRIx64
		  " lacks ",
		  given, expected);
	for (size_t bit = 0; missing; bit++) {
		if (!(missing & 1 << bit))
			continue;
		missing &= missing - 1;
		entry_say(entry, "%s%s", *separator && !missing ? " and " : separator,
			  components[bit]);
		separator = ", ";
	}
}

/* A GUID is often followed by its node's description in brackets. */
static void learn_bracketed_name(struct opensm *reader, const char *words, uint64_t guid)
{
	char digits[sizeof("ffffffffffffffff (")];

	snprintf(digits, sizeof(digits), "%" PRIx64 " (", guid);

	const char *name = after(words, digits), *end = name;

	for (int depth = 1; end && *end && (depth += (*end == '(') - (*end == ')'));)
		end++;
	if (name && *end && !text_starts_with(name, "Unknown") &&
	    !text_starts_with(name, "<unknown"))
		scribe_learn(reader->scribe,
			     (struct log_fact){
				     .guid = guid,
				     .name = scribe_text(reader->scribe,
							 (struct bytes){ name, end - name }) });
}

static struct log_subject find_subject(struct opensm *reader, const char *words)
{
	static const char *const labels[] = { "GUID", "NodeGUID", "node", "port", "switch" };
	struct log_subject subject = { .lid = small_number_after(words, "LID") };
	uint8_t gid[GID_SIZE] = { 0 };

	for (size_t i = 0; i < COUNT_OF(labels) && !subject.guid; i++)
		subject.guid = guid_after(words, labels[i]);
	if (!subject.guid && gid_after(words, "PortGID", gid))
		subject.guid = bits_get(gid, MCMEMBER_MGID_LOW);
	if (subject.guid)
		learn_bracketed_name(reader, words, subject.guid);
	if (subject.guid || subject.lid)
		subject.port = (uint8_t)small_number_after(words, "port");
	return subject;
}

/* Before 3.3, these two followed ERR 5409. */
static bool is_address_of_lost_packet(const char *code, const char *words)
{
	return (strcmp(code, "5411") == 0 && strcasestr(words, "DR SMP hop")) ||
	       (strcmp(code, "5410") == 0 && strstr(words, ": class 0x"));
}

/* Up to three errors and a path tell of one lost packet. */
static void read_timeout(struct opensm *reader, const struct record *record, const char *code)
{
	const char *words = record->words;
	struct story *story = story_current(reader, record, LOG_TIMEOUT);
	unsigned part = PART_SENT;

	if (strcmp(code, "3113") == 0)
		part = PART_COMPLETED;
	else if (strcmp(code, "3120") == 0)
		part = PART_KEY_HINT;
	else if (is_address_of_lost_packet(code, words))
		part = PART_ADDRESS;
	if (part == PART_SENT || !story || story->entry.event.kind != LOG_TIMEOUT ||
	    !story_continue(reader, story, record, part)) {
		story = story_begin(reader, record, LOG_TIMEOUT);
		story->parts = part;
		story->entry.event.advice = NO_ANSWER;
		entry_say(&story->entry, "no answer (ERR");
	}
	if (!story->entry.event.subject.lid && !story->entry.event.subject.path)
		story->entry.event.subject.lid = small_number_after(words, "LID");

	struct bytes request = span_until(part == PART_COMPLETED ? after(words, "): ") : NULL, ",");
	char told[ENTRY_TEXT_SIZE];

	text_copy(told, sizeof(told), story->entry.text);

	char *codes = strstr(told, " (ERR");

	if (!codes)
		return;
	*codes++ = story->entry.text[0] = '\0';
	codes[strcspn(codes, ")")] = '\0';
	entry_say(&story->entry, "%s%s%.*s %s%s %s)", told, request.size ? " to " : "",
		  (int)request.size, (const char *)request.data, codes,
		  strchr(codes, ' ') ? "," : "", code);
}

static bool is_timeout(const char *code, const char *words)
{
	return (strcmp(code, "3113") == 0 && !strstr(words, "(IB_ERROR)")) ||
	       strcmp(code, "3120") == 0 || is_address_of_lost_packet(code, words) ||
	       (code[0] == '5' && strcasestr(words, "end completed with error"));
}

void read_error(struct opensm *reader, const struct record *record)
{
	const char *words = record->words;
	char code[CODE_LENGTH + 1] = "";

	if (text_starts_with(words, "ERR "))
		text_copy(code, sizeof(code), words + strlen("ERR "));
	if (is_timeout(code, words)) {
		read_timeout(reader, record, code);
		return;
	}
	/* The performance manager uses the transport's codes for errors of its own. */
	bool is_reused = code[0] == '5' && strcasestr(record->message, "perfmgr");
	const struct known_error *known = is_reused ? NULL : find_error(code);
	bool has_twins = !known && strstr(words, "uplicate") && strcasestr(words, "GUID");
	struct entry *entry = &story_begin(reader, record, known ? known->kind : LOG_ERROR)->entry;

	entry->event.subject = find_subject(reader, words);
	entry->event.advice = known ? known->advice : NULL;
	if (has_twins) {
		entry->event.kind = LOG_DUPLICATE_GUID;
		entry->event.advice = TWINS;
	}
	if (known && known->kind == LOG_REFUSED) {
		if (!gid_after(words, "MGID", entry->event.mgid))
			gid_after(words, "Broadcast group", entry->event.mgid);
		say_group(entry, "was refused");
		entry_say(entry, " (ERR %s): %s", code, known->meaning);
		say_missing_components(entry, words);
	} else {
		entry_say(entry, "%s", words);
		entry->varies = true;
	}
}

/*
 * From "0,1,17", or the older "[0][1][11]" in hex. Returns the length, or 0 for the path of
 * zeros that some versions print for a lost packet.
 */
static size_t copy_path(const char *hops, char *path, size_t size)
{
	bool is_hex = *hops == '[';
	size_t used = 0;

	for (hops += is_hex; isxdigit((unsigned char)*hops) && used + sizeof(",255") < size;) {
		char *end;
		uint8_t port = (uint8_t)strtoul(hops, &end, is_hex ? 16 : 10);

		if (used && !port)
			return 0;
		used += snprintf(path + used, size - used, "%s%u", used ? "," : "", port);
		if (!text_starts_with(end, is_hex ? "][" : ","))
			break;
		hops = end + 1 + is_hex;
	}
	return used;
}

void read_path(struct opensm *reader, const struct record *record)
{
	struct story *story = story_current(reader, record, LOG_ERROR);
	const char *hops = strcasestr(record->words, "path = ");
	char path[ENTRY_TEXT_SIZE / 2], *end = path;

	if (!story || !hops || story->entry.event.kind < LOG_LINK_CHANGE ||
	    story->entry.event.kind > LOG_ERROR ||
	    (!story_continue(reader, story, record, PART_PATH) &&
	     !story_continue(reader, story, record, PART_SECOND_PATH)))
		return;
	end += copy_path(hops + strlen("path = "), path, sizeof(path));

	struct log_subject *subject = &story->entry.event.subject;

	if (subject->guid || subject->lid || subject->path || end == path)
		return;
	subject->guid = reader->manager_guid;
	subject->path = scribe_text(reader->scribe, (struct bytes){ path, end - path });
}
