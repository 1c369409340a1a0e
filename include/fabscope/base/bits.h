/* Big-endian bit fields, numbered as the specifications do: bit 0 is the top bit of byte 0. */
#pragma once

#include <stdint.h>

/* A field's place as one constant, so that it can name an enumerator and fold at compile time. */
#define BITS(first_bit, width) ((first_bit) << 11 | (width))
#define BYTES(first_byte, size) BITS((first_byte)*8, (size)*8)
/* Bits [high-low] of the `size`-byte integer at `first_byte`, bit 0 being the least significant. */
#define BITS_IN(first_byte, size, high, low)                                                       \
	BITS(((first_byte) + (size)) * 8 - 1 - (high), (high) - (low) + 1)

static inline unsigned bits_first(unsigned place)
{
	return place >> 11;
}

static inline unsigned bits_width(unsigned place)
{
	return place & 0x7ff;
}

/* Where a field starts, for text and addresses, which are too wide for bits_get(). */
static inline unsigned bits_byte(unsigned place)
{
	return bits_first(place) / 8;
}

static inline uint64_t bits_max(unsigned width)
{
	return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* The field may touch at most 8 bytes. */
static inline uint64_t bits_get(const void *record, unsigned place)
{
	const uint8_t *bytes = record;
	unsigned end = bits_first(place) + bits_width(place);
	uint64_t value = 0;

	for (unsigned i = bits_byte(place); i < (end + 7) / 8; i++)
		value = value << 8 | bytes[i];
	return value >> (-end & 7) & bits_max(bits_width(place));
}

/* Keeps the low bits of a value that is too wide. */
static inline void bits_set(void *record, unsigned place, uint64_t value)
{
	uint8_t *bytes = record;
	unsigned end = bits_first(place) + bits_width(place);
	uint64_t mask = bits_max(bits_width(place)) << (-end & 7);

	value <<= -end & 7;
	for (unsigned i = (end + 7) / 8; i-- > bits_byte(place); value >>= 8, mask >>= 8)
		bytes[i] = (uint8_t)((bytes[i] & ~mask) | (value & mask));
}
