#include "wire_words.h"

#include <arpa/inet.h>
#include <stdio.h>

#include "../pieces.h"

enum { ERROR_ACTIONS_COLUMNS = 80, LONGEST_QUEUE_LIFE = 19, DEFAULT_PARTITION = 0x7fff };

static struct word word_of(const char *text)
{
	struct word word;

	text_copy(word.text, sizeof(word.text), text);
	return word;
}

#define CHOICE(names, value, otherwise)                                                            \
	word_of((value) < COUNT_OF(names) && (names)[value] ? (names)[value] : (otherwise))

struct word flags_word(const struct flag_name *names, uint64_t value)
{
	struct word word = word_of("");

	for (; names->name; names++)
		if (value >> names->bit & 1)
			text_append(word.text, sizeof(word.text), "", "%s", names->name);
	return word;
}

struct word state_word(uint64_t value)
{
	static const char *const names[] = { "Noop", "Down", "Init", "Armed", "Active" };

	return CHOICE(names, value, "????");
}

struct word physical_word(uint64_t value)
{
	static const char *const names[] = {
		"Noop",	  "Sleep",    "Polling",       "Disabled",    "Training",
		"LinkUp", "Recovery", [9] = "Offline", [11] = "Test",
	};

	return CHOICE(names, value, "????");
}

struct word port_type_word(uint64_t value)
{
	static const char *const names[] = { NULL,	 "Disconnected", "Fixed",
					     "Variable", "Standard",	 "Silicon Photonics" };

	return CHOICE(names, value, "Unknown");
}

struct word protection_word(uint64_t value)
{
	static const char *const names[] = { "Read-only", "Hide", "Secure" };

	return CHOICE(names, value, "????");
}

struct word neighbor_type_word(uint64_t value)
{
	static const char *const names[] = { "HFI", "Switch" };

	return CHOICE(names, value, "Unknown");
}

/* clang-format off */
struct word init_reason_word(uint64_t value)
{
	static const char *const names[] = {
		"None", "LinkUp", "Flapping", [8] = "Out of policy", "Quarantined", "Insuffic Cap",
	};

	return CHOICE(names, value, " ???? ");
}

struct word offline_reason_word(uint64_t value)
{
	static const char *const names[] = {
		"None", "Disconnected", "No Loc Media", "Not installed", "Chassis Conf",
		[6] = "No End to End",
		[8] = "Power Policy", "Speed Policy", "Width Policy",
		[12] = "Switch Mgmt", "SMA disabled",
		[15] = "Transient",
	};

	return CHOICE(names, value, " ???? ");
}

struct word down_reason_word(uint64_t value)
{
	static const char *const names[] = {
		"None", "Rcv Error 0", "Bad Pkt Len", "Pkt Too Long", "Pkt Too Short", "Bad slid",
		"Bad dlid", "Bad L2", "Bad SC", "Rcv Error 8", "Bad Mid Tail", "Rcv Error 10",
		"Preempt Error", "Preempt VL15", "Bad VL Marker", "Rcv Error 14", "Rcv Error 15",
		"Bad Head Dist", "Bad Tail Dist", "Bad Ctrl Dist", "Bad Cred Ack", "Unsup VL Mrkr",
		"Bad Preempt", "Bad Ctrl Flit", "Exc MC Limit", "Rcv Error 24", "Rcv Error 25",
		"Rcv Error 26", "Rcv Error 27", "Rcv Error 28", "Rcv Error 29", "Rcv Error 30",
		"Exc Buf OVR", "Unknown",
		[35] = "Reboot", "Neigh Unknown",
		[39] = "FM Bounce", "Speed Policy", "Width Policy",
		[49] = "Disconnected", "No Loc Media", "Not Installed", "Chassis Conf",
		[54] = "No End to End",
		[56] = "Power Policy", "Speed Policy", "Width_Policy",
		[60] = "Switch Mgmt", "SMA Disabled",
		[63] = "Transient",
	};

	return CHOICE(names, value, " ???? ");
}

struct word error_actions_word(uint64_t value)
{
	static const struct flag_name names[] = {
		{ 31, "EBO" }, { 23, "CE-EML" }, { 22, "CE-BCF" }, { 21, "CE-BP" }, { 20, "CE-UVLM" },
		{ 19, "CE-BCA" }, { 18, "CE-BCD" }, { 17, "CE-BTD" }, { 16, "CE-BHD" },
		{ 13, "R-BVLM" }, { 12, "R-PV15" }, { 11, "R-PE" }, { 9, "R-BMT" }, { 7, "R-BSC" },
		{ 6, "R-BL2" }, { 5, "R-BDLID" }, { 4, "R-BSLID" }, { 3, "R-LTS" }, { 2, "R-LTL" },
		{ 1, "R-BPL" }, { 0 },
	};
	struct word word = flags_word(names, value);

	word.text[ERROR_ACTIONS_COLUMNS] = '\0';
	return word;
}

struct word capabilities_word(uint64_t value)
{
	static const struct flag_name names[] = {
		{ 22, "CN " }, { 20, "VDR " }, { 19, "DM " }, { 16, "CM " }, { 5, "APM " }, { 1, "SM " },
		{ 0 },
	};

	return value ? flags_word(names, value) : word_of("-");
}

struct word capabilities3_word(uint64_t value)
{
	static const struct flag_name names[] = {
		{ 7, "SN " }, { 6, "aSC2VL " }, { 5, "ARC " }, { 4, "PT " }, { 3, "SS " }, { 2, "SG " },
		{ 1, "VLM " }, { 0, "VLr" }, { 0 },
	};
	static const char *const schedulers[] = { "VLARB ", "", "Auto ", "" };
	struct word word = word_of(value >> 12 & 1 ? "ML " : "");

	text_append(word.text, sizeof(word.text), "", "%s", schedulers[value >> 8 & 3]);
	text_append(word.text, sizeof(word.text), "", "%s", flags_word(names, value).text);
	return value ? word : word_of("-");
}
/* clang-format on */

/* opareport has no words for InfiniBand's, so these are the specification's. */
struct word ib_capabilities_word(uint64_t value)
{
	const struct layout_field *field = ib_port_info_layout.fields;
	struct word word = word_of("-");

	while (field->place != IB_PORT_CAPABILITIES)
		field++;
	if (value)
		field->explain(value, word.text, sizeof(word.text));
	return word;
}

static struct word list_word(const char *const names[4], uint64_t value)
{
	struct word word = word_of(value ? "" : "None");

	for (unsigned bit = 0; value >> bit; bit++)
		if (value >> bit & 1)
			text_append(word.text, sizeof(word.text), ",", "%s",
				    bit < 4 ? names[bit] : "?");
	return word;
}

struct word width_bits_word(uint64_t value)
{
	return list_word((const char *[]){ "1", "2", "3", "4" }, value);
}

struct word crc_mode_word(uint64_t value)
{
	return list_word((const char *[]){ "14-bit", "16-bit", "48-bit", "12-16/lane" }, value);
}

static struct word speed_bits_word(uint64_t value)
{
	struct rate unnamed = { .speed = SPEED_UNNAMED, .raw_speed = (uint16_t)(value & ~3U) };
	struct word word = word_of("");

	if (value & 3 || !value)
		word = word_of(speeds_word((uint16_t)((value & 3) << SPEED_OPA_12G)).text);
	if (unnamed.raw_speed)
		text_append(word.text, sizeof(word.text), ",", "%s", speed_word(unnamed).text);
	return word;
}

struct word link_mode_word(uint64_t value)
{
	return word_of(!value ? "Noop" : value & 4 ? "STL" : "");
}

/* The one more is VL 15. */
struct word vl_count_word(uint64_t value)
{
	struct word word;

	snprintf(word.text, sizeof(word.text), "%u+1", (unsigned)value);
	return word;
}

struct word ib_vl_count_word(uint64_t value)
{
	return vl_count_word(ib_vl_count((unsigned)value));
}

struct word time_word(uint64_t value)
{
	return word_of(timeout_word((unsigned)value).text);
}

struct word queue_life_word(uint64_t value)
{
	return value > LONGEST_QUEUE_LIFE ? word_of("Infinite") : time_word(value);
}

/* InfiniBand's codes are Omni-Path's first five. */
struct word mtu_word(uint64_t value)
{
	struct word word;

	snprintf(word.text, sizeof(word.text), "%u", opa_mtu_bytes((unsigned)value));
	return word;
}

struct word on_off_word(uint64_t value)
{
	return word_of(value ? "On" : "Off");
}

struct word yes_no_word(uint64_t value)
{
	return word_of(value ? "Yes" : "No");
}

struct word true_false_word(uint64_t value)
{
	return word_of(value ? "True" : "False");
}

struct word address_word(const void *record, unsigned place)
{
	struct word word;

	inet_ntop(bits_width(place) == 32 ? AF_INET : AF_INET6,
		  (const uint8_t *)record + bits_byte(place), word.text, sizeof(word.text));
	return word;
}

struct word text_word(const void *record, unsigned place)
{
	struct word word;

	snprintf(word.text, sizeof(word.text), "%.*s", (int)bits_width(place) / 8,
		 (const char *)record + bits_byte(place));
	return word;
}

struct short_text partition_word(uint16_t pkey)
{
	struct short_text word = { "Default" };

	if (pkey != DEFAULT_PARTITION)
		snprintf(word.text, sizeof(word.text), "Partition 0x%04x", pkey);
	return word;
}

struct short_text lid_word(uint32_t lid, bool hidden)
{
	struct short_text word = { "xxxxxxxxxx" };

	if (!hidden)
		snprintf(word.text, sizeof(word.text), "0x%0*x", lid > UINT16_MAX ? 8 : 4, lid);
	return word;
}

struct port_facts port_facts_of(const struct fabric *fabric, port_id port)
{
	const void *info = fabric_port_record(fabric, port, PORT_INFO).data;

	return (struct port_facts){ .port = fabric_port(fabric, port),
				    .dialect = fabric->dialect,
				    .opa = fabric->dialect == DIALECT_OPA ? info : NULL,
				    .ib = fabric->dialect == DIALECT_IB ? info : NULL,
				    .external = fabric_end_port(fabric, port) != port };
}

uint64_t port_fact(const struct port_facts *facts, unsigned opa_place, unsigned ib_place)
{
	return facts->opa ? bits_get(facts->opa, opa_place) : bits_get(facts->ib, ib_place);
}

uint32_t port_fact_lid(const struct port_facts *facts)
{
	return facts->opa ? (uint32_t)bits_get(facts->opa, OPA_PORT_LID) : facts->port->lid;
}

unsigned port_fact_lmc(const struct port_facts *facts)
{
	return facts->opa ? (unsigned)bits_get(facts->opa, OPA_PORT_LMC) : facts->port->lmc;
}

unsigned port_fact_state(const struct port_facts *facts)
{
	return facts->opa ? (unsigned)bits_get(facts->opa, OPA_PORT_STATE) : facts->port->state;
}

unsigned replay_depth(const void *info, bool of_wire)
{
	unsigned high = of_wire ? OPA_PORT_REPLAY_WIRE_HIGH : OPA_PORT_REPLAY_BUFFER_HIGH;
	unsigned low = of_wire ? OPA_PORT_REPLAY_WIRE_LOW : OPA_PORT_REPLAY_BUFFER_LOW;

	return (unsigned)(bits_get(info, high) << 8 | bits_get(info, low));
}

bool has_offline_reason(const struct port_facts *facts)
{
	return facts->opa && (facts->port->physical == PHYSICAL_OFFLINE ||
			      facts->port->physical == PHYSICAL_DISABLED);
}

bool has_max_lid(const struct port_facts *facts)
{
	return facts->opa && bits_get(facts->opa, OPA_PORT_CAPABILITIES_3) >> 12 & 1;
}

static struct rate_set rate_set_of(const struct port *port, enum rate_part part)
{
	if (part != RATE_ACTIVE)
		return part == RATE_SUPPORTED ? port->supported : port->enabled;
	return (struct rate_set){ (uint16_t)(1U << port->rate.width & ~1U),
				  (uint16_t)(1U << port->rate.speed & ~1U) };
}

struct worded_bits port_fact_width(const struct port_facts *facts, enum rate_part part)
{
	static const unsigned places[] = { OPA_PORT_WIDTH_ACTIVE, OPA_PORT_WIDTH_SUPPORTED,
					   OPA_PORT_WIDTH_ENABLED };
	unsigned bits;

	if (!facts->opa) {
		uint16_t widths = rate_set_of(facts->port, part).widths;

		return (struct worded_bits){ word_of(widths_word(widths).text),
					     widths_number(facts->dialect, widths) };
	}
	bits = (unsigned)bits_get(facts->opa, places[part]);
	return (struct worded_bits){ width_bits_word(bits), bits };
}

struct worded_bits port_fact_speed(const struct port_facts *facts, enum rate_part part)
{
	static const unsigned places[] = { OPA_PORT_SPEED_ACTIVE, OPA_PORT_SPEED_SUPPORTED,
					   OPA_PORT_SPEED_ENABLED };
	unsigned bits;

	if (!facts->opa) {
		uint16_t speeds = rate_set_of(facts->port, part).speeds;
		struct short_text text =
			part == RATE_ACTIVE ? speed_word(facts->port->rate) : speeds_word(speeds);

		return (struct worded_bits){ word_of(text.text),
					     speeds_number(facts->dialect, speeds) };
	}
	bits = (unsigned)bits_get(facts->opa, places[part]);
	return (struct worded_bits){ speed_bits_word(bits), bits };
}
