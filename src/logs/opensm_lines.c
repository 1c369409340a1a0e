/* Finds OpenSM's records among lines, whatever syslog or a mail has put before them. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "opensm.h"
#include "words.h"

/* Where the arrow stands in "Jan 02 18:39:04 237429 [5D3E2740] 0x03 -> ". */
enum { USUAL_ARROW = 38, LEVEL_LENGTH = sizeof(" 0x03") - 1, HEAD_LIMIT = 200 };
/* Mail programs wrap lines between these two columns. */
enum { NARROWEST_MAIL = 70, WIDEST_MAIL = 80 };
enum { REPEAT_LIMIT = 1000 };

struct head {
	char *message;
	size_t stamp_length;
	const char *thread; /* in hex; NULL through syslog */
	struct bytes host;
	unsigned level, repeats;
};

static unsigned hex_value(char digit)
{
	return (digit <= '9' ? digit : digit + 9) & 0xf;
}

static bool read_own_head(char *line, size_t length, struct head *head)
{
	char *arrow = length >= USUAL_ARROW + 4 && memcmp(line + USUAL_ARROW, " -> ", 4) == 0
			      ? line + USUAL_ARROW
			      : memmem(line, MIN(length, HEAD_LIMIT), " ->", 3);

	if (!arrow || arrow == line)
		return false;

	const char *end = arrow - 1;

	if (arrow - line > LEVEL_LENGTH && memcmp(arrow - LEVEL_LENGTH, " 0x", 3) == 0) {
		head->level = hex_value(arrow[-2]) << 4 | hex_value(arrow[-1]);
		end -= LEVEL_LENGTH;
	}
	if (*end != ']')
		return false;
	head->message = arrow + 3 + (arrow[3] == ' ');
	/* Most of a verbose log is these two levels, which hold nothing of interest. */
	if (head->level == OPENSM_FUNCTIONS || head->level == OPENSM_FRAMES)
		return true;
	for (head->thread = end; head->thread > line && isxdigit((unsigned char)head->thread[-1]);)
		head->thread--;
	head->stamp_length = head->thread - line;
	return head->thread > line && head->thread < end && head->thread[-1] == '[';
}

/* "Jan  2 18:39:04 sm1 OpenSM[4242]: Entering MASTER state" */
static bool read_syslog_head(char *line, struct head *head)
{
	char *tag = strstr(line, " OpenSM");

	if (!tag)
		tag = strstr(line, " opensm");
	if (!tag)
		return false;

	char *colon = tag + 1 + strcspn(tag + 1, ": ");
	const char *host = memrchr(line, ' ', tag - line);

	if (*colon != ':' || !host || !memchr(line, ':', tag - line))
		return false;
	*head = (struct head){ .message = colon + 1 + (colon[1] == ' '),
			       .stamp_length = tag - line,
			       .host = span_until(host, " .") };
	if (memchr(host, ':', tag - host))
		head->host.size = 0;
	if (text_starts_with(head->message, "message repeated ") && strchr(head->message, '[')) {
		head->repeats = MIN(small_number_after(head->message, "repeated"), REPEAT_LIMIT);
		head->message = strchr(head->message, '[') + 1;
		head->message += *head->message == ' ';

		char *end = strrchr(head->message, ']');

		if (end)
			*end = '\0';
	}
	return true;
}

static const char *past_function(const char *message)
{
	const char *end = message;

	while (islower((unsigned char)*end) || *end == '_' || isdigit((unsigned char)*end))
		end++;
	if (end > message && *end == ':')
		message = end + 1;
	message += strspn(message, " ");
	return text_starts_with(message, "PerfMgr: ") ? message + strlen("PerfMgr: ") : message;
}

/* Syslog writes a new line as #012 and a tab as #011. */
static void squeeze_spaces(char *message)
{
	char *end = message;

	for (const char *at = message; *at;) {
		size_t gap = isspace((unsigned char)*at) ? 1 : 0;

		if (*at == '#' && (text_starts_with(at, "#012") || text_starts_with(at, "#011")))
			gap = strlen("#012");
		if (!gap)
			*end++ = *at++;
		else if (end > message && end[-1] != ' ')
			*end++ = ' ';
		at += gap;
	}
	end[end > message && end[-1] == ' ' ? -1 : 0] = '\0';
}

static void close_record(struct opensm *reader)
{
	struct record *record = &reader->record;
	const struct rule *rule = record->rule;

	if (!rule)
		return;
	record->rule = NULL;
	squeeze_spaces(record->message);
	if (rule->is_event) {
		hide_keys(record->message);
		hide_keys(record->raw);
	}
	record->words = past_function(record->message);
	if (rule->is_event && strchr(record->raw, '\n'))
		rule = opensm_rule(record->message, record->words, record->level);
	for (unsigned i = 0; rule && i < MAX(record->repeats, 1); i++)
		rule->read(reader, record);
}

static void read_nothing(struct opensm *reader, const struct record *record)
{
	(void)reader;
	(void)record;
}

/* For a line that may have been wrapped before the words that tell its rule. */
static const struct rule awaiting_words = { "", read_nothing, true };

static void open_record(struct opensm *reader, const char *line, const struct head *head)
{
	struct record *record = &reader->record;

	record->rule = opensm_rule(head->message, past_function(head->message), head->level);
	if (!record->rule && head->level <= OPENSM_INFO && head->thread &&
	    strlen(line) <= WIDEST_MAIL)
		record->rule = &awaiting_words;
	if (!record->rule)
		return;
	record->level = head->level;
	record->repeats = head->repeats;
	record->width = strlen(line);
	text_copy(record->message, sizeof(record->message), head->message);
	if (!record->rule->is_event)
		return;
	text_copy(record->raw, sizeof(record->raw), line);
	record->at_ms = stamp_read(&reader->calendar, line, head->stamp_length);
	record->host = head->host.size ? scribe_text(reader->scribe, head->host) : 0;
	record->thread = head->thread ? (uint32_t)strtoul(head->thread, NULL, 16) : record->host;
}

/* Whether the message was broken off, by OpenSM or by a mail program that wraps lines. */
static bool is_unfinished(const char *message)
{
	size_t length = strlen(message);

	while (length && message[length - 1] == ' ')
		length--;
	if (length == 0)
		return false;
	if (strstr(message, "ERR 1B11"))
		return !strchr(")].", message[length - 1]) || !after(message, "mask");
	if (text_starts_with(message, "osm_spst_rcv_process: Switch"))
		return !after(after(message, "changed state"), " to ");
	if (strstr(message, "ERR 0D01"))
		return !strstr(message, "Paths are");
	return strchr(",=", message[length - 1]);
}

static bool is_indented(const char *text)
{
	return *text == '\t' || *text == ' ' || text_starts_with(text, "#011");
}

/* Whether a mail program would have moved the first word of `text` off the record's last line. */
static bool is_wrapped(const struct record *record, const char *text)
{
	/* Messages without a function's name are short, and standard output comes between. */
	return record->rule->is_event &&
	       (past_function(record->message) != record->message ||
		record->level == OPENSM_ERROR) &&
	       record->width <= WIDEST_MAIL &&
	       record->width + 1 + strcspn(text, " ") > NARROWEST_MAIL;
}

/* `text` is the line without what was put before it. */
static bool continue_record(struct record *record, const char *line, const char *text)
{
	if (!record->rule ||
	    !(is_indented(text) || is_unfinished(record->message) || is_wrapped(record, text)))
		return false;
	record->width = strlen(line);
	text_append(record->message, sizeof(record->message), " ", "%s", text);
	if (record->rule->is_event)
		text_append(record->raw, sizeof(record->raw), "\n", "%s", line);
	return true;
}

static const char *past_quote_marks(const char *line)
{
	while (*line == '>')
		line += 1 + (line[1] == ' ');
	return line;
}

bool opensm_line(struct opensm *reader, char *line, size_t length)
{
	struct logbook *book = reader->scribe->book;
	struct head head = { 0 };

	/* The bodies of dumps: half of a verbose log's lines. */
	if (line[0] == '\t' && line[1] == '\t' && !reader->record.rule)
		return true;

	bool is_own = read_own_head(line, length, &head);

	if (!is_own && !read_syslog_head(line, &head)) {
		if (continue_record(&reader->record, line, past_quote_marks(line)))
			return true;
		close_record(reader);
		return false;
	}
	if (!is_own && !opensm_rule(head.message, past_function(head.message), 0) &&
	    continue_record(&reader->record, line, head.message))
		return true;
	close_record(reader);
	book->opensm_lines++;
	book->is_verbose |= head.level == OPENSM_VERBOSE;
	if (head.level != OPENSM_FUNCTIONS && head.level != OPENSM_FRAMES)
		open_record(reader, line, &head);
	return true;
}

void opensm_flush(struct opensm *reader)
{
	close_record(reader);
	for (size_t i = 0; i < STORY_COUNT; i++)
		story_enter(reader, &reader->stories[i]);
}
