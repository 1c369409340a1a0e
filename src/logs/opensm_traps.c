/* Traps, the notices that repeat them, and the ports and groups that they tell of. */
#include <arpa/inet.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "opensm.h"
#include "words.h"

enum { MULTICAST_PREFIX = 0xff };
enum { PART_NOTICE = 1 << 8, PART_DETAILS = 1 << 9 };
enum { TRAP_PORT_NEW = 64, TRAP_PORT_GONE, TRAP_GROUP_CREATED, TRAP_GROUP_DELETED };

#define CHECK_THE_CABLE "The link is damaged: watch its counters, and reseat or replace the cable."

/* `title` is how a notice names the trap, where it gives no number. */
static const struct trap {
	unsigned number;
	enum log_kind kind;
	const char *title, *words, *advice;
} traps[] = {
	{ TRAP_PORT_NEW, LOG_PORT_NEW, "GID in", "joined the subnet", NULL },
	{ TRAP_PORT_GONE, LOG_PORT_GONE, "GID out", "left the subnet",
	  "Its link went down, it was switched off, or it stopped answering the subnet manager." },
	{ TRAP_GROUP_CREATED, LOG_GROUP_CREATED, "New mcast", "created", NULL },
	{ TRAP_GROUP_DELETED, LOG_GROUP_DELETED, "Mcast group del", "deleted", NULL },
	{ 128, LOG_LINK_CHANGE, "Link state", "a link of this switch went up or down",
	  "The trap names no port. If no link-down row does, run OpenSM with -D 0x07, or -V." },
	{ 129, LOG_LINK_ERRORS, "Local Link int", "link integrity errors passed the threshold",
	  CHECK_THE_CABLE },
	{ 130, LOG_LINK_ERRORS, "Excessive Buffer", "buffer overruns passed the threshold",
	  CHECK_THE_CABLE },
	{ 131, LOG_LINK_ERRORS, "Flow Control", "flow control updates stopped coming",
	  "The far end of the link has hung, or the link is failing." },
	{ 144, LOG_TRAP, "CapabilityMask", "changed its capabilities, name, or enabled rates",
	  "Usual when a host boots, or when a subnet manager starts or stops on it." },
	{ 145, LOG_TRAP, "System Image", "changed its system image GUID", NULL },
	{ 256, LOG_BAD_KEY, "Bad M_Key", "got a management packet with a wrong M_Key",
	  "A tool or another subnet manager is querying the fabric without its key." },
	{ 259, LOG_BAD_KEY, "Bad P_Key (", "dropped a packet with a wrong P_Key at a switch port",
	  "The sender is not in that partition: see partitions.conf." },
	{ 257, LOG_BAD_KEY, "Bad P_Key", "got a packet with a wrong P_Key",
	  "The two ports share no partition, or both are limited members: see partitions.conf." },
	{ 258, LOG_BAD_KEY, "Bad Q_Key", "got a datagram with a wrong Q_Key",
	  "The sender used a stale address, often after a program restarted on the receiver." },
};

/* NULL for a trap that is not in the table. */
static const struct trap *find_trap(unsigned number, const char *title)
{
	for (const struct trap *trap = traps; trap < traps + COUNT_OF(traps); trap++)
		if (number ? trap->number == number : title && text_starts_with(title, trap->title))
			return trap;
	return NULL;
}

void say_group(struct entry *entry, const char *words)
{
	char address[INET6_ADDRSTRLEN];

	entry_say(entry, "%s %s", words,
		  entry->event.mgid[0]
			  ? inet_ntop(AF_INET6, entry->event.mgid, address, sizeof(address))
			  : "a multicast group");
}

static struct story *begin_trap(struct opensm *reader, const struct record *record, unsigned number)
{
	const struct trap *trap = find_trap(number, NULL);
	struct story *story = story_begin(reader, record, trap ? trap->kind : LOG_TRAP);
	struct bytes title = span_until(strpbrk(record->words, "(\""), ")");

	story->trap = number;
	story->entry.event.advice = trap ? trap->advice : NULL;
	if (trap)
		entry_say(&story->entry, "%s (trap %u)", trap->words, number);
	else if (number)
		entry_say(&story->entry, "trap %u %.*s%s", number, (int)title.size,
			  (const char *)title.data, title.size ? ")" : "");
	else
		entry_say(&story->entry, "%s", record->words);
	story->entry.varies = !number;
	return story;
}

void read_trap(struct opensm *reader, const struct record *record)
{
	const char *words = record->words;
	struct story *story = begin_trap(reader, record, small_number_after(words, "num"));

	story->entry.event.subject.lid = small_number_after(words, "LID");
	story->entry.event.subject.port = (uint8_t)small_number_after(words, "Port");
}

static void say_bad_key(struct story *story, const char *words)
{
	const char *name = strstr(words, "Q_Key") ? "Q_Key" : "P_Key";
	uint64_t key = number_after(words, name);

	if (story->parts & PART_DETAILS || !after(words, "LID1"))
		return;
	entry_say(&story->entry, ": %s 0x%x from LID %u", name,
		  (unsigned)(key ? key : number_after(words, "PKey")),
		  small_number_after(words, "LID1"));
}

void read_bad_key(struct opensm *reader, const struct record *record)
{
	struct story *story = story_current(reader, record, LOG_BAD_KEY);

	if (story && story->entry.event.kind == LOG_BAD_KEY) {
		say_bad_key(story, record->words);
		story_continue(reader, story, record, PART_DETAILS);
	}
}

/* The join that creates a group is logged just before the notice, by the same thread. */
static void read_group_notice(struct opensm *reader, const struct record *record,
			      const struct trap *trap)
{
	const struct story *last = story_current(reader, record, trap->kind);
	bool is_created = trap->number == TRAP_GROUP_CREATED;
	struct log_event cause = { 0 };
	uint8_t mgid[GID_SIZE] = { 0 };

	if (last && last->entry.event.kind == (is_created ? LOG_JOIN : LOG_LEAVE))
		cause = last->entry.event;
	/* Some versions give the group as the notice's GID, where the oldest give the manager. */
	if (gid_after(record->words, "GID:", mgid) && mgid[0] == MULTICAST_PREFIX &&
	    memcmp(mgid, cause.mgid, GID_SIZE) != 0) {
		cause = (struct log_event){ 0 };
		memcpy(cause.mgid, mgid, GID_SIZE);
	}
	struct story *story = story_begin(reader, record, trap->kind);

	memcpy(story->entry.event.mgid, cause.mgid, GID_SIZE);
	story->entry.event.mlid = cause.mlid;
	if (is_created)
		story->entry.event.subject = cause.subject;
	say_group(&story->entry, trap->words);
	entry_say(&story->entry, " (trap %u)", trap->number);
}

void read_notice(struct opensm *reader, const struct record *record)
{
	const char *words = record->words;
	unsigned number = small_number_after(words, "num"), lid = small_number_after(words, "LID");
	const struct trap *trap = find_trap(number, after(words, "\""));
	struct story *story = story_current(reader, record, trap ? trap->kind : LOG_TRAP);
	uint64_t guid = guid_after(words, "GUID");
	uint8_t gid[GID_SIZE] = { 0 };

	number = trap ? trap->number : number;
	if (trap && (number == TRAP_GROUP_CREATED || number == TRAP_GROUP_DELETED)) {
		read_group_notice(reader, record, trap);
		return;
	}
	if (!guid && gid_after(words, " GID:", gid))
		guid = bits_get(gid, MCMEMBER_MGID_LOW);
	/* The LID is then the manager's, the GID its or the port's. The port comes next. */
	if (lid && (number == TRAP_PORT_NEW || number == TRAP_PORT_GONE))
		lid = guid = 0;
	scribe_learn(reader->scribe,
		     (struct log_fact){ .guid = guid, .lid = lid, .is_switch = number == 128 });
	if (!story || !lid || story->trap != number || story->entry.event.subject.lid != lid ||
	    !story_continue(reader, story, record, PART_NOTICE)) {
		/* Once entered, a story has its GUID in place of its LID. */
		if (story && story->state == STORY_ENTERED && story->trap == number &&
		    story->entry.event.subject.guid == guid &&
		    story_continue(reader, story, record, PART_NOTICE))
			return;
		story = begin_trap(reader, record, number);
		story->parts = PART_NOTICE;
	}
	story->entry.event.subject.guid = guid;
	story->entry.event.subject.lid = lid;
	if (!story->entry.event.subject.port)
		story->entry.event.subject.port = (uint8_t)small_number_after(words, "port");
	say_bad_key(story, words);
}

void read_port_change(struct opensm *reader, const struct record *record)
{
	const char *words = record->words;
	unsigned number = text_starts_with(words, "Removed") ? TRAP_PORT_GONE : TRAP_PORT_NEW;
	uint64_t guid = guid_after(words, "GUID");
	struct story *story = story_current(reader, record, LOG_PORT_GONE);
	uint64_t told = story ? story->entry.event.subject.guid : 0;

	if (!story || story->trap != number || (told && told != guid) ||
	    !story_continue(reader, story, record, PART_DETAILS)) {
		story = begin_trap(reader, record, number);
		story->parts = PART_DETAILS | PART_NOTICE;
	}
	story->entry.event.subject.guid = guid;
	scribe_learn(
		reader->scribe,
		(struct log_fact){ .guid = guid,
				   .lid = small_number_after(words, "range"),
				   .name = scribe_text(reader->scribe,
						       span_until(after(words, "node:"), "")) });
}

void read_membership(struct opensm *reader, const struct record *record)
{
	const char *words = record->words;
	bool joins = strstr(words, " joining ");

	if (!joins && !strstr(words, " leaving "))
		return;

	struct entry *entry = &story_begin(reader, record, joins ? LOG_JOIN : LOG_LEAVE)->entry;

	entry->event.subject.guid = guid_after(words, "Port");
	entry->event.mlid = (uint16_t)small_number_after(words, "mlid");
	gid_after(words, "MC group", entry->event.mgid);
	say_group(entry, joins ? "joined" : "left");
	reader->scribe->book->is_verbose = true;
}
