/* The messages that are read, with those about the manager itself and the fabric's shape. */
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "opensm.h"
#include "words.h"

enum manager_role { ROLE_OTHER, ROLE_STANDBY, ROLE_MASTER };

static struct entry *begin_own(struct opensm *reader, const struct record *record,
			       enum log_kind kind)
{
	struct entry *entry = &story_begin(reader, record, kind)->entry;

	if (record->host)
		entry->event.subject.host = record->host;
	else
		entry->event.subject.guid = reader->manager_guid;
	return entry;
}

/* It says this twice: once to the log, and once for syslog. */
static void read_start(struct opensm *reader, const struct record *record)
{
	struct story *story = story_current(reader, record, LOG_MANAGER);

	if (!strpbrk(record->words, "0123456789"))
		return;
	if (story && text_starts_with(story->entry.text, record->words) &&
	    story_continue(reader, story, record, 1))
		return;
	reader->manager_guid = 0;
	index_put(&reader->manager_states, record->host, ROLE_OTHER);
	entry_say(begin_own(reader, record, LOG_MANAGER), "%s started", record->words);
}

static void read_exit(struct opensm *reader, const struct record *record)
{
	entry_say(begin_own(reader, record, LOG_MANAGER), "the subnet manager stopped");
}

static void read_state(struct opensm *reader, const struct record *record)
{
	struct bytes state = span_until(after(record->words, "Entering "), " ");
	uint32_t before = index_get(&reader->manager_states, record->host), now = ROLE_OTHER;

	/* Not "Entering heavy sweep with flags". */
	if (!text_starts_with((const char *)state.data + state.size, " state"))
		return;

	struct story *story = story_current(reader, record, LOG_MANAGER);

	/* The journal has it from syslog, and again from standard output. */
	if (story && record->host &&
	    memmem(story->entry.text, strlen(story->entry.text), state.data, state.size) &&
	    story_continue(reader, story, record, 1))
		return;
	if (text_starts_with(state.data, "MASTER"))
		now = ROLE_MASTER;
	else if (text_starts_with(state.data, "STANDBY"))
		now = ROLE_STANDBY;
	if (now != ROLE_OTHER)
		index_put(&reader->manager_states, record->host, now);

	bool changed_hands = (before == ROLE_MASTER && now == ROLE_STANDBY) ||
			     (before == ROLE_STANDBY && now == ROLE_MASTER);
	struct entry *entry = begin_own(reader, record, changed_hands ? LOG_HANDOVER : LOG_MANAGER);

	if (changed_hands) {
		entry_say(entry, now == ROLE_MASTER ? "took over: " : "handed over: ");
		entry->event.advice =
			"The master changed. Unless that was planned, see why the other subnet manager came or went.";
	}
	entry_say(entry, "the subnet manager is %.*s", (int)state.size, (const char *)state.data);
}

static void read_own_port(struct opensm *reader, const struct record *record)
{
	bool is_down = strstr(record->words, "down");
	struct entry *entry = begin_own(reader, record, is_down ? LOG_ERROR : LOG_MANAGER);

	entry_say(entry, "the subnet manager's own port is %s", is_down ? "down" : "up");
	if (is_down)
		entry->event.advice =
			"Nothing manages the subnet from here until this host's link is back.";
}

static void read_sweep(struct opensm *reader, const struct record *record)
{
	struct entry *entry = begin_own(reader, record, LOG_SWEEP);

	entry_say(entry, "subnet up after a heavy sweep");
	if (*reader->routing_engine)
		entry_say(entry, ", routed by %s", reader->routing_engine);
}

static void read_routing(struct opensm *reader, const struct record *record)
{
	if (strstr(record->words, " tables configured"))
		text_copy(reader->routing_engine,
			  MIN(sizeof(reader->routing_engine), strcspn(record->words, " ") + 1),
			  record->words);
}

static void read_binding(struct opensm *reader, const struct record *record)
{
	uint64_t guid = number_after(strstr(record->words, "port"), "port");

	guid = guid ? guid : guid_after(record->words, "GUID");
	reader->manager_guid = reader->scribe->book->manager_guid = guid;
	scribe_learn(reader->scribe, (struct log_fact){ .guid = guid });
}

static void read_description(struct opensm *reader, const struct record *record)
{
	struct bytes name = span_until(after(record->words, "Description ="), "");

	if (name.size)
		scribe_learn(reader->scribe,
			     (struct log_fact){ .guid = guid_after(record->words, "Node"),
						.name = scribe_text(reader->scribe, name) });
}

static void read_new_switch(struct opensm *reader, const struct record *record)
{
	scribe_learn(reader->scribe, (struct log_fact){ .guid = guid_after(record->words, "GUID"),
							.is_switch = true });
}

static void read_port_owner(struct opensm *reader, const struct record *record)
{
	uint64_t node = guid_after(record->words, "node GUID");
	uint8_t number = small_number_after(record->words, "num");

	scribe_learn(reader->scribe, (struct log_fact){ .guid = guid_after(record->words, "GUID"),
							.node_guid = node,
							.number = number });
	scribe_learn(reader->scribe, (struct log_fact){ .guid = node, .highest_port = number });
}

static void read_lid(struct opensm *reader, const struct record *record)
{
	const char *range = strchr(record->words, '[');

	scribe_learn(reader->scribe,
		     (struct log_fact){ .guid = guid_after(record->words, "port"),
					.lid = range ? strtoul(range + 1, NULL, 0) : 0 });
}

static struct log_subject link_ends(const char *words, const char *port_label)
{
	const char *far = after(words, " and ");

	return (struct log_subject){ .guid = guid_after(words, "node"),
				     .port = (uint8_t)small_number_after(words, port_label),
				     .peer_guid = guid_after(far, "node"),
				     .peer_port = (uint8_t)small_number_after(far, port_label) };
}

static void read_link(struct opensm *reader, const struct record *record)
{
	struct log_subject ends = link_ends(record->words, "port number");

	scribe_learn_link(reader->scribe, &ends);
}

static void read_unlink(struct opensm *reader, const struct record *record)
{
	struct entry *entry = &story_begin(reader, record, LOG_LINK_DOWN)->entry;
	struct log_subject ends = link_ends(record->words, "port");

	scribe_learn_link(reader->scribe, &ends);
	/* Either end may be found first, and a cable's drops are counted together. */
	if (ends.peer_guid && (ends.peer_guid < ends.guid ||
			       (ends.peer_guid == ends.guid && ends.peer_port < ends.port)))
		ends = (struct log_subject){ .guid = ends.peer_guid,
					     .port = ends.peer_port,
					     .peer_guid = ends.guid,
					     .peer_port = ends.port };
	entry->event.subject = ends;
	entry_say(entry, "down");
}

/* NVIDIA's OpenSM: "Switch 0x... NAME port 61 (sw7p1s1) changed state from ACTIVE to DOWN". */
static void read_port_state(struct opensm *reader, const struct record *record)
{
	const char *change = strstr(record->words, " changed state from "), *port = NULL;
	const char *name = after(after(record->words, "0x"), " ");

	for (const char *at = record->words; change && (at = strstr(at, " port ")) && at < change;)
		port = at++;
	if (!port)
		return;

	uint64_t guid = guid_after(record->words, "Switch");
	bool is_down = strstr(change, " to DOWN");
	struct bytes description = { name, name && name < port ? port - name : 0 };

	scribe_learn(reader->scribe,
		     (struct log_fact){ .guid = guid,
					.is_switch = true,
					.name = description.size
							? scribe_text(reader->scribe, description)
							: 0 });
	if (!is_down && !strstr(change, " to INIT") && !strstr(change, " from DOWN"))
		return;

	/* A link that is found in INIT again has been down between two sweeps. */
	bool has_dropped = is_down || !strstr(change, " from DOWN");
	struct entry *entry =
		&story_begin(reader, record, has_dropped ? LOG_LINK_DOWN : LOG_LINK_CHANGE)->entry;

	entry->event.subject.guid = guid;
	entry->event.subject.port = (uint8_t)small_number_after(port, "port");
	entry_say(entry, has_dropped ? "down" : "up");
}

static const struct rule rules[] = {
	{ "ERR ", read_error, true },
	{ "Errors ", read_error, true },
	{ "FATAL", read_error, true },
	{ "Found remote SM", read_error, true },
	{ "Received Generic Notice", read_trap, true },
	{ "Reporting", read_notice, true },
	{ "Bad P_Key:", read_bad_key, true },
	{ "Bad Q_Key:", read_bad_key, true },
	{ "Received SMP on a", read_path, true },
	{ "SM class trap", read_path, true },
	{ "Directed Path Dump", read_path, true },
	{ "Removed port with GUID", read_port_change, true },
	{ "Discovered new port with GUID", read_port_change, true },
	{ "osm_mgrp_add_port: GUID", read_membership, true },
	{ "osm_mgrp_add_port: Port", read_membership, true },
	{ "osm_mgrp_remove_port: GUID", read_membership, true },
	{ "osm_mgrp_remove_port: Port", read_membership, true },
	{ "Unlinking local node", read_unlink, true },
	{ "osm_spst_rcv_process: Switch", read_port_state, true },
	{ "osm_pi_rcv_process: Switch", read_port_state, true },
	{ "OpenSM ", read_start, true },
	{ "Exiting SM", read_exit, true },
	{ "Entering ", read_state, true },
	{ "SM port is ", read_own_port, true },
	{ "SUBNET UP", read_sweep, true },
	{ "osm_ucast_mgr_process: ", read_routing, false },
	{ "Setting IS_SM on port", read_binding, false },
	{ "Mgmt class 0x81 binding to port", read_binding, false },
	{ "Binding to port 0x", read_binding, false },
	{ "Node 0x", read_description, false },
	{ "Discovered new Switch", read_new_switch, false },
	{ "Discovered port num", read_port_owner, false },
	{ "Assigned port 0x", read_lid, false },
	{ "Assigning SM's port", read_lid, false },
	{ "Creating new link between", read_link, false },
};

static bool starts_like(const char *text, const struct rule *rule)
{
	return text[0] == rule->start[0] && text[1] == rule->start[1] &&
	       text_starts_with(text, rule->start);
}

const struct rule *opensm_rule(const char *message, const char *words, unsigned level)
{
	bool is_complaint = *words && (level == OPENSM_ERROR || level == OPENSM_SYSLOG) &&
			    !strstr(words, "dump:");

	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if ((starts_like(words, rule) || starts_like(message, rule)) &&
		    (rule->is_event || !is_complaint))
			return rule;
	return is_complaint ? &rules[0] : NULL;
}
