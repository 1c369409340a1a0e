/* opareport's words for the values in PortInfo and its kin. */
#pragma once

#include "fabscope/model/ib.h"
#include "fabscope/model/opa.h"

/* Returned by value, so that `state_word(n).text` can be a printf argument. */
struct word {
	char text[320];
};

typedef struct word word_maker(uint64_t value);

word_maker state_word, physical_word, port_type_word, protection_word, neighbor_type_word;
word_maker init_reason_word, offline_reason_word, down_reason_word;
word_maker width_bits_word, link_mode_word, crc_mode_word;
word_maker capabilities_word, capabilities3_word, ib_capabilities_word, error_actions_word;
word_maker vl_count_word, ib_vl_count_word, time_word, queue_life_word, mtu_word;
word_maker on_off_word, yes_no_word, true_false_word;

/* A name for a bit of a mask. A list of them is ended by a NULL name. */
struct flag_name {
	unsigned bit;
	const char *name;
};

/* The names of the bits that are set, in the list's order, with nothing between them. */
struct word flags_word(const struct flag_name *names, uint64_t value);
/* The IPv4 or IPv6 address at this place. */
struct word address_word(const void *record, unsigned place);
/* The text at this place, which may lack its terminator. Outside text. */
struct word text_word(const void *record, unsigned place);
/* A name for an InfiniBand partition: only the subnet manager's files hold the real ones. */
struct short_text partition_word(uint16_t pkey);
/* "0x0014", or a row of x if -P hides it. */
struct short_text lid_word(uint32_t lid, bool hidden);

/* A port with its PortInfo, under its dialect's name. A file may give neither. */
struct port_facts {
	const struct port *port;
	enum dialect dialect;
	const void *opa, *ib;
	bool external; /* a switch's port other than 0 */
};

struct port_facts port_facts_of(const struct fabric *fabric, port_id port);
/* A field that both dialects have. The port must have a PortInfo. */
uint64_t port_fact(const struct port_facts *facts, unsigned opa_place, unsigned ib_place);
/* PortInfo's own LID, which on an Omni-Path switch's external port is the neighbour's. */
uint32_t port_fact_lid(const struct port_facts *facts);
unsigned port_fact_lmc(const struct port_facts *facts);
unsigned port_fact_state(const struct port_facts *facts);
/* The replay buffer's and the wire's depth, which Omni-Path keeps in two bytes far apart. */
unsigned replay_depth(const void *info, bool of_wire);
bool has_offline_reason(const struct port_facts *facts);
bool has_max_lid(const struct port_facts *facts);

enum rate_part { RATE_ACTIVE, RATE_SUPPORTED, RATE_ENABLED };

struct worded_bits {
	struct word word;
	unsigned bits;
};

struct worded_bits port_fact_width(const struct port_facts *facts, enum rate_part part);
struct worded_bits port_fact_speed(const struct port_facts *facts, enum rate_part part);
