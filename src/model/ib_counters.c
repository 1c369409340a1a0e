/* Where the performance agent's attributes hold each counter. */
#include "fabscope/model/ib.h"

/* CounterSelect, and the CounterSelect2 of each attribute. */
#define SELECT(bit) BITS_IN(2, 2, bit, bit)
#define BASIC_SELECT2(bit) BITS_IN(18, 1, bit, bit)
#define EXTENDED_SELECT2(bit) BITS_IN(4, 4, bit, bit)

enum {
	WIDE_DATA = IB_COUNTS_EXTENDED | IB_COUNTS_EXTENDED_DATA,
	WIDE_ERRORS = IB_COUNTS_EXTENDED_ERRORS,
	EVERY_FEC_COUNTER = BITS(64, 64), /* they are cleared together */
};

const struct ib_counter_place ib_counter_places[IB_COUNTER_ATTRIBUTE_COUNT][COUNTER_COUNT] = {
	[IB_COUNTERS_BASIC] = {
		[COUNTER_SYMBOL_ERRORS] = { BITS(32, 16), 0, SELECT(0) },
		[COUNTER_LINK_RECOVERIES] = { BITS(48, 8), 0, SELECT(1) },
		[COUNTER_LINK_DOWNS] = { BITS(56, 8), 0, SELECT(2) },
		[COUNTER_RCV_ERRORS] = { BITS(64, 16), 0, SELECT(3) },
		[COUNTER_RCV_REMOTE_PHYSICAL] = { BITS(80, 16), 0, SELECT(4) },
		[COUNTER_RCV_SWITCH_RELAY] = { BITS(96, 16), 0, SELECT(5) },
		[COUNTER_XMIT_DISCARDS] = { BITS(112, 16), 0, SELECT(6) },
		[COUNTER_XMIT_CONSTRAINT] = { BITS(128, 8), 0, SELECT(7) },
		[COUNTER_RCV_CONSTRAINT] = { BITS(136, 8), 0, SELECT(8) },
		[COUNTER_LOCAL_INTEGRITY] = { BITS(152, 4), 0, SELECT(9) },
		[COUNTER_BUFFER_OVERRUNS] = { BITS(156, 4), 0, SELECT(10) },
		[COUNTER_QP1_DROPPED] = { BITS(160, 16), IB_COUNTS_QP1_DROPS, BASIC_SELECT2(1) },
		[COUNTER_VL15_DROPPED] = { BITS(176, 16), 0, SELECT(11) },
		[COUNTER_XMIT_DATA] = { BITS(192, 32), 0, SELECT(12) },
		[COUNTER_RCV_DATA] = { BITS(224, 32), 0, SELECT(13) },
		[COUNTER_XMIT_PACKETS] = { BITS(256, 32), 0, SELECT(14) },
		[COUNTER_RCV_PACKETS] = { BITS(288, 32), 0, SELECT(15) },
		[COUNTER_XMIT_WAIT] = { BITS(320, 32), IB_COUNTS_XMIT_WAIT, BASIC_SELECT2(0) },
	},
	[IB_COUNTERS_EXTENDED] = {
		[COUNTER_XMIT_DATA] = { BITS(64, 64), WIDE_DATA, SELECT(0) },
		[COUNTER_RCV_DATA] = { BITS(128, 64), WIDE_DATA, SELECT(1) },
		[COUNTER_XMIT_PACKETS] = { BITS(192, 64), WIDE_DATA, SELECT(2) },
		[COUNTER_RCV_PACKETS] = { BITS(256, 64), WIDE_DATA, SELECT(3) },
		[COUNTER_UNICAST_XMIT_PACKETS] = { BITS(320, 64), IB_COUNTS_EXTENDED, SELECT(4) },
		[COUNTER_UNICAST_RCV_PACKETS] = { BITS(384, 64), IB_COUNTS_EXTENDED, SELECT(5) },
		[COUNTER_MULTICAST_XMIT_PACKETS] = { BITS(448, 64), IB_COUNTS_EXTENDED, SELECT(6) },
		[COUNTER_MULTICAST_RCV_PACKETS] = { BITS(512, 64), IB_COUNTS_EXTENDED, SELECT(7) },
		[COUNTER_SYMBOL_ERRORS] = { BITS(576, 64), WIDE_ERRORS, EXTENDED_SELECT2(0) },
		[COUNTER_LINK_RECOVERIES] = { BITS(640, 64), WIDE_ERRORS, EXTENDED_SELECT2(1) },
		[COUNTER_LINK_DOWNS] = { BITS(704, 64), WIDE_ERRORS, EXTENDED_SELECT2(2) },
		[COUNTER_RCV_ERRORS] = { BITS(768, 64), WIDE_ERRORS, EXTENDED_SELECT2(3) },
		[COUNTER_RCV_REMOTE_PHYSICAL] = { BITS(832, 64), WIDE_ERRORS, EXTENDED_SELECT2(4) },
		[COUNTER_RCV_SWITCH_RELAY] = { BITS(896, 64), WIDE_ERRORS, EXTENDED_SELECT2(5) },
		[COUNTER_XMIT_DISCARDS] = { BITS(960, 64), WIDE_ERRORS, EXTENDED_SELECT2(6) },
		[COUNTER_XMIT_CONSTRAINT] = { BITS(1024, 64), WIDE_ERRORS, EXTENDED_SELECT2(7) },
		[COUNTER_RCV_CONSTRAINT] = { BITS(1088, 64), WIDE_ERRORS, EXTENDED_SELECT2(8) },
		[COUNTER_LOCAL_INTEGRITY] = { BITS(1152, 64), WIDE_ERRORS, EXTENDED_SELECT2(9) },
		[COUNTER_BUFFER_OVERRUNS] = { BITS(1216, 64), WIDE_ERRORS, EXTENDED_SELECT2(10) },
		[COUNTER_VL15_DROPPED] = { BITS(1280, 64), WIDE_ERRORS, EXTENDED_SELECT2(11) },
		[COUNTER_XMIT_WAIT] = { BITS(1344, 64), WIDE_ERRORS, EXTENDED_SELECT2(12) },
		[COUNTER_QP1_DROPPED] = { BITS(1408, 64), WIDE_ERRORS, EXTENDED_SELECT2(13) },
	},
	[IB_COUNTERS_FIRE_CODE] = {
		[COUNTER_FEC_CORRECTABLE] = { BITS(352, 32), 0, EVERY_FEC_COUNTER },
		[COUNTER_FEC_UNCORRECTABLE] = { BITS(736, 32), 0, EVERY_FEC_COUNTER },
	},
	[IB_COUNTERS_RS] = {
		[COUNTER_FEC_CORRECTABLE] = { BITS(1120, 32), IB_COUNTS_RS_FEC, EVERY_FEC_COUNTER },
		[COUNTER_FEC_UNCORRECTABLE] = { BITS(1152, 32), IB_COUNTS_RS_FEC, EVERY_FEC_COUNTER },
		[COUNTER_FEC_CORRECTED_SYMBOLS] = { BITS(1184, 32), IB_COUNTS_RS_FEC,
						    EVERY_FEC_COUNTER },
	},
};

uint64_t ib_counters_offered(enum ib_counter_attribute attribute, uint32_t capabilities)
{
	uint64_t offered = 0;

	for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
		const struct ib_counter_place *at = &ib_counter_places[attribute][counter];

		if (at->place && (!at->needs || at->needs & capabilities))
			offered |= COUNTER_BIT(counter);
	}
	return offered;
}

void ib_decode_counters(struct reading *reading, enum ib_counter_attribute attribute,
			uint64_t wanted, const void *data)
{
	unsigned lanes = attribute == IB_COUNTERS_FIRE_CODE ? IB_FEC_LANES : 1;

	reading->present |= wanted;
	reading->saturated &= ~wanted;
	for (; wanted; wanted &= wanted - 1) {
		unsigned counter = (unsigned)__builtin_ctzll(wanted);
		unsigned place = ib_counter_places[attribute][counter].place;
		unsigned width = bits_width(place);

		reading->values[counter] = 0;
		for (unsigned lane = 0; lane < lanes; lane++) {
			uint64_t value =
				bits_get(data, BITS(bits_first(place) + lane * width, width));

			reading->values[counter] += value;
			if (value == bits_max(width))
				reading->saturated |= COUNTER_BIT(counter);
		}
	}
}

void ib_encode_counters(void *data, enum ib_counter_attribute attribute, uint64_t wanted,
			const uint64_t values[COUNTER_COUNT])
{
	for (; wanted; wanted &= wanted - 1) {
		unsigned counter = (unsigned)__builtin_ctzll(wanted);
		unsigned place = ib_counter_places[attribute][counter].place;
		uint64_t most = bits_max(bits_width(place));

		if (place)
			bits_set(data, place, values[counter] < most ? values[counter] : most);
	}
}

void ib_select_counters(void *data, enum ib_counter_attribute attribute, uint64_t counters)
{
	for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
		unsigned select = ib_counter_places[attribute][counter].select;

		if (select && counters & COUNTER_BIT(counter))
			bits_set(data, select, UINT64_MAX);
	}
}

uint64_t ib_selected_counters(const void *data, enum ib_counter_attribute attribute)
{
	uint64_t selected = 0;

	for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
		unsigned select = ib_counter_places[attribute][counter].select;

		if (select && bits_get(data, select))
			selected |= COUNTER_BIT(counter);
	}
	return selected;
}
