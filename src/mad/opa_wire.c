#include "fabscope/mad/opa_wire.h"

#include "fabscope/base/alloc.h"

const struct opa_counter opa_counters[OPA_COUNTER_COUNT] = {
	{ COUNTER_XMIT_DATA, { BYTES(8, 8), BYTES(8, 8), 0 } },
	{ COUNTER_RCV_DATA, { BYTES(16, 8), BYTES(16, 8), 0 } },
	{ COUNTER_XMIT_PACKETS, { BYTES(24, 8), BYTES(24, 8), 0 } },
	{ COUNTER_RCV_PACKETS, { BYTES(32, 8), BYTES(32, 8), 0 } },
	{ COUNTER_MULTICAST_XMIT_PACKETS, { BYTES(40, 8), BYTES(40, 8), 0 } },
	{ COUNTER_MULTICAST_RCV_PACKETS, { BYTES(48, 8), BYTES(48, 8), 0 } },
	{ COUNTER_XMIT_WAIT, { BYTES(56, 8), BYTES(56, 8), 0 } },
	{ COUNTER_CONGESTION_DISCARDS, { BYTES(64, 8), BYTES(64, 8), 0 } },
	{ COUNTER_RCV_FECN, { BYTES(72, 8), BYTES(72, 8), 0 } },
	{ COUNTER_RCV_BECN, { BYTES(80, 8), BYTES(80, 8), 0 } },
	{ COUNTER_XMIT_TIME_CONGESTED, { BYTES(88, 8), BYTES(88, 8), 0 } },
	{ COUNTER_XMIT_WASTED_BANDWIDTH, { BYTES(96, 8), BYTES(96, 8), 0 } },
	{ COUNTER_XMIT_WAIT_DATA, { BYTES(104, 8), BYTES(104, 8), 0 } },
	{ COUNTER_RCV_BUBBLE, { BYTES(112, 8), BYTES(112, 8), 0 } },
	{ COUNTER_MARK_FECN, { BYTES(120, 8), BYTES(120, 8), 0 } },
	{ COUNTER_RCV_CONSTRAINT, { BYTES(128, 8), 0, BYTES(8, 8) } },
	{ COUNTER_RCV_SWITCH_RELAY, { BYTES(136, 8), 0, BYTES(16, 8) } },
	{ COUNTER_XMIT_DISCARDS, { BYTES(144, 8), 0, BYTES(24, 8) } },
	{ COUNTER_XMIT_CONSTRAINT, { BYTES(152, 8), 0, BYTES(32, 8) } },
	{ COUNTER_RCV_REMOTE_PHYSICAL, { BYTES(160, 8), 0, BYTES(40, 8) } },
	{ COUNTER_LOCAL_INTEGRITY, { BYTES(168, 8), 0, BYTES(48, 8) } },
	{ COUNTER_RCV_ERRORS, { BYTES(176, 8), 0, BYTES(56, 8) } },
	{ COUNTER_BUFFER_OVERRUNS, { BYTES(184, 8), 0, BYTES(64, 8) } },
	{ COUNTER_FM_CONFIG_ERRORS, { BYTES(192, 8), 0, BYTES(72, 8) } },
	{ COUNTER_LINK_RECOVERIES, { BYTES(200, 4), 0, BYTES(80, 4) } },
	{ COUNTER_LINK_DOWNS, { BYTES(204, 4), 0, BYTES(84, 4) } },
	{ COUNTER_UNCORRECTABLE, { BYTES(208, 1), 0, BYTES(88, 1) } },
};

void opa_state_info_from_port(void *state_info, const void *port_info)
{
	bits_set(state_info, OPA_STATE_INFO_STATES, bits_get(port_info, OPA_PORT_STATES));
	bits_set(state_info, OPA_STATE_INFO_TX_ACTIVE,
		 bits_get(port_info, OPA_PORT_DOWNGRADE_TX_ACTIVE));
	bits_set(state_info, OPA_STATE_INFO_RX_ACTIVE,
		 bits_get(port_info, OPA_PORT_DOWNGRADE_RX_ACTIVE));
}

static uint32_t clear_bit(unsigned position)
{
	return UINT32_C(1) << (31 - position);
}

uint32_t opa_clear_mask(uint64_t counters)
{
	uint32_t mask = 0;

	for (unsigned i = 0; i < OPA_COUNTER_COUNT; i++)
		if (counters & COUNTER_BIT(opa_counters[i].counter))
			mask |= clear_bit(i);
	return mask;
}

uint64_t opa_cleared_counters(uint32_t mask)
{
	uint64_t counters = 0;

	for (unsigned i = 0; i < OPA_COUNTER_COUNT; i++)
		if (mask & clear_bit(i))
			counters |= COUNTER_BIT(opa_counters[i].counter);
	return counters;
}

uint64_t opa_error_sum(const uint64_t values[COUNTER_COUNT])
{
	uint64_t sum = 0;

	for (unsigned i = 0; i < OPA_COUNTER_COUNT; i++) {
		unsigned place = opa_counters[i].places[OPA_IN_ERRORS];

		if (place)
			sum += MIN(values[opa_counters[i].counter], bits_max(bits_width(place)));
	}
	return sum;
}

static unsigned mask_word(unsigned word)
{
	return BYTES(OPA_PORT_MASK_SIZE - 8 * (word + 1), 8);
}

struct port_mask opa_port_mask_get(const uint8_t bytes[OPA_PORT_MASK_SIZE])
{
	struct port_mask mask;

	for (unsigned word = 0; word < COUNT_OF(mask.words); word++)
		mask.words[word] = bits_get(bytes, mask_word(word));
	return mask;
}

void opa_port_mask_set(uint8_t bytes[OPA_PORT_MASK_SIZE], const struct port_mask *mask)
{
	for (unsigned word = 0; word < COUNT_OF(mask->words); word++)
		bits_set(bytes, mask_word(word), mask->words[word]);
}

uint64_t opa_group_bits(const struct port_mask *mask, unsigned position)
{
	uint64_t next = position + 1 < COUNT_OF(mask->words) ? mask->words[position + 1] : 0;

	return mask->words[position] >> 1 | next << 63;
}

void opa_group_add_bits(struct port_mask *mask, unsigned position, uint64_t bits)
{
	mask->words[position] |= bits << 1;
	if (position + 1 < COUNT_OF(mask->words))
		mask->words[position + 1] |= bits >> 63;
}
