#include "fabscope/model/cable.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/bits.h"

/* The standards give addresses; the identity page starts at 128. */
#define UPPER(address, size) BYTES((address)-CABLE_PAGE_SIZE, size)

enum {
	IDENTIFIER = UPPER(128, 1),
	IDENTIFIER_QSFP28 = 0x11,
	IDENTIFIER_QSFP_DD = 0x18,
	CONNECTOR_CAPTIVE = 0x23,
	FIRST_PASSIVE_COPPER = 0xa,
	FIRST_ACTIVE_COPPER = 0xc,
	CERTIFICATE = UPPER(250, 1),
	CERTIFIED = 0xab,
	CERTIFIED_RATE = UPPER(252, 1),
	RATE_4X_25G = 2,
	DATE_DIGITS = 6,
};

/* SFF-8636 counts in 1/256 C, 100 uV and 0.1 uW. CMIS has optical power on a page we lack. */
enum {
	QSFP_TEMPERATURE = BYTES(22, 2),
	QSFP_SUPPLY = BYTES(26, 2),
	QSFP_RX_POWER_AT = 34,
	QSFP_TX_POWER_AT = 50,
	QSFP_DD_TEMPERATURE = BYTES(14, 2),
	QSFP_DD_SUPPLY = BYTES(16, 2),
	STEPS_A_DEGREE = 256,
	STEPS_A_VOLT = 10000,
	STEPS_A_MILLIWATT = 10000,
};

struct identity_map {
	unsigned connector, length, technology, vendor, oui, part, revision, serial, date, lot;
};

static const struct identity_map qsfp_map = {
	.connector = UPPER(130, 1),
	.length = UPPER(146, 1),
	.technology = BITS_IN(147 - CABLE_PAGE_SIZE, 1, 7, 4),
	.vendor = UPPER(148, 16),
	.oui = UPPER(165, 3),
	.part = UPPER(168, 16),
	.revision = UPPER(184, 2),
	.serial = UPPER(196, 16),
	.date = UPPER(212, DATE_DIGITS),
	.lot = UPPER(218, 2),
};

static const struct identity_map qsfp_dd_map = {
	.vendor = UPPER(129, 16),
	.oui = UPPER(145, 3),
	.part = UPPER(148, 16),
	.revision = UPPER(164, 2),
	.serial = UPPER(166, 16),
	.date = UPPER(182, DATE_DIGITS),
	.lot = UPPER(188, 2),
	.length = UPPER(202, 1),
	.connector = UPPER(203, 1),
	.technology = BITS_IN(212 - CABLE_PAGE_SIZE, 1, 3, 0),
};

static const struct identity_map *map_of(const void *identity)
{
	return bits_get(identity, IDENTIFIER) == IDENTIFIER_QSFP_DD ? &qsfp_dd_map : &qsfp_map;
}

/* `text` has room for the field and a terminator. */
static void get_text(char *text, const uint8_t *page, unsigned place)
{
	size_t length = strnlen((const char *)page + bits_byte(place), bits_width(place) / 8);

	memcpy(text, page + bits_byte(place), length);
	while (length && text[length - 1] == ' ')
		length--;
	text[length] = '\0';
}

static void get_date(struct cable *cable, const uint8_t *page, unsigned place)
{
	const char *digits = (const char *)page + bits_byte(place);

	for (int i = 0; i < DATE_DIGITS; i++)
		if (!isdigit((unsigned char)digits[i]))
			return;
	snprintf(cable->date, sizeof(cable->date), "20%.2s-%.2s-%.2s", digits, digits + 2,
		 digits + 4);
}

static enum cable_kind kind_of(const void *identity)
{
	const struct identity_map *map = map_of(identity);
	uint64_t technology = bits_get(identity, map->technology);

	if (technology >= FIRST_ACTIVE_COPPER)
		return CABLE_ACTIVE_COPPER;
	if (technology >= FIRST_PASSIVE_COPPER)
		return CABLE_PASSIVE_COPPER;
	return bits_get(identity, map->connector) == CONNECTOR_CAPTIVE ? CABLE_ACTIVE_OPTICAL
								       : CABLE_TRANSCEIVER;
}

static double meters_of(const struct cable *cable, unsigned coded)
{
	static const double multipliers[] = { 0.1, 1, 10, 100 };

	if (cable->double_density)
		return multipliers[coded >> 6] * (coded & 0x3f);
	return cable->kind == CABLE_TRANSCEIVER ? 2 * coded : coded;
}

/* NULL unless the record is a whole page. */
static const uint8_t *page_of(const struct fabric *fabric, port_id port, enum port_record kind)
{
	struct bytes record = fabric_port_record(fabric, port, kind);

	return record.size >= CABLE_PAGE_SIZE ? record.data : NULL;
}

bool cable_of_port(const struct fabric *fabric, port_id port, struct cable *cable)
{
	const uint8_t *page = page_of(fabric, port, PORT_CABLE_IDENTITY);
	const struct identity_map *map;

	*cable = (struct cable){ 0 };
	if (!page || !bits_get(page, IDENTIFIER))
		return false;
	map = map_of(page);
	cable->kind = kind_of(page);
	cable->double_density = map == &qsfp_dd_map;
	cable->certified = bits_get(page, CERTIFICATE) == CERTIFIED;
	cable->identifier = (uint8_t)bits_get(page, IDENTIFIER);
	cable->connector = (uint8_t)bits_get(page, map->connector);
	cable->technology = (uint8_t)bits_get(page, map->technology);
	cable->oui = (uint32_t)bits_get(page, map->oui);
	cable->meters = meters_of(cable, (unsigned)bits_get(page, map->length));
	get_text(cable->vendor, page, map->vendor);
	get_text(cable->part, page, map->part);
	get_text(cable->revision, page, map->revision);
	get_text(cable->serial, page, map->serial);
	get_text(cable->lot, page, map->lot);
	get_date(cable, page, map->date);
	return true;
}

/* A module that does not measure power leaves every lane at 0. */
static bool get_power(double milliwatts[CABLE_LANES], const uint8_t *page, unsigned first_byte)
{
	for (unsigned lane = 0; lane < CABLE_LANES; lane++)
		milliwatts[lane] =
			(double)bits_get(page, BYTES(first_byte + 2 * lane, 2)) / STEPS_A_MILLIWATT;
	return bits_get(page, BYTES(first_byte, 2 * CABLE_LANES)) != 0;
}

bool cable_monitors_of_port(const struct fabric *fabric, port_id port,
			    struct cable_monitors *monitors)
{
	const uint8_t *page = page_of(fabric, port, PORT_CABLE_MONITORS);
	bool double_density = page && page[0] == IDENTIFIER_QSFP_DD;
	int16_t temperature;
	uint64_t supply;

	*monitors = (struct cable_monitors){ 0 };
	if (!page)
		return false;
	temperature =
		(int16_t)bits_get(page, double_density ? QSFP_DD_TEMPERATURE : QSFP_TEMPERATURE);
	supply = bits_get(page, double_density ? QSFP_DD_SUPPLY : QSFP_SUPPLY);
	monitors->has_temperature = temperature != 0;
	monitors->celsius = (double)temperature / STEPS_A_DEGREE;
	monitors->has_supply = supply != 0;
	monitors->volts = (double)supply / STEPS_A_VOLT;
	if (!double_density) {
		monitors->has_rx_power = get_power(monitors->rx_milliwatts, page, QSFP_RX_POWER_AT);
		monitors->has_tx_power = get_power(monitors->tx_milliwatts, page, QSFP_TX_POWER_AT);
	}
	return monitors->has_temperature || monitors->has_supply || monitors->has_rx_power ||
	       monitors->has_tx_power;
}

bool cable_monitor_range(const void *identity, unsigned *address, unsigned *size)
{
	bool double_density = map_of(identity) == &qsfp_dd_map;
	unsigned end =
		double_density ? bits_byte(QSFP_DD_SUPPLY) + 2 : QSFP_TX_POWER_AT + 2 * CABLE_LANES;

	*address = bits_byte(double_density ? QSFP_DD_TEMPERATURE : QSFP_TEMPERATURE);
	*size = end - *address;
	return bits_get(identity, IDENTIFIER) && kind_of(identity) != CABLE_PASSIVE_COPPER;
}

const char *cable_kind_name(enum cable_kind kind)
{
	static const char *const names[] = {
		"", "passive copper", "active copper", "active optical", "optical transceiver",
	};

	return names[kind];
}

double cable_dbm(double milliwatts)
{
	return 10 * log10(MAX(milliwatts, 1.0 / STEPS_A_MILLIWATT));
}

static void set_text(uint8_t *page, unsigned place, const char *text)
{
	size_t room = bits_width(place) / 8;

	memset(page + bits_byte(place), ' ', room);
	memcpy(page + bits_byte(place), text, strnlen(text, room));
}

void cable_encode(const struct cable *cable, uint8_t identity[CABLE_PAGE_SIZE])
{
	static const uint8_t technologies[] = {
		[CABLE_PASSIVE_COPPER] = FIRST_PASSIVE_COPPER,
		[CABLE_ACTIVE_COPPER] = FIRST_ACTIVE_COPPER,
		[CABLE_TRANSCEIVER] = 0,
	};
	bool separable = cable->kind == CABLE_TRANSCEIVER;
	char digits[DATE_DIGITS + 1] = "";

	if (cable->date[0])
		snprintf(digits, sizeof(digits), "%.2s%.2s%.2s", cable->date + 2, cable->date + 5,
			 cable->date + 8);
	memset(identity, 0, CABLE_PAGE_SIZE);
	bits_set(identity, IDENTIFIER, IDENTIFIER_QSFP28);
	bits_set(identity, qsfp_map.connector, separable ? cable->connector : CONNECTOR_CAPTIVE);
	bits_set(identity, qsfp_map.length, (uint64_t)(cable->meters / (separable ? 2 : 1)));
	bits_set(identity, qsfp_map.technology, technologies[cable->kind]);
	bits_set(identity, qsfp_map.oui, cable->oui);
	bits_set(identity, CERTIFICATE, cable->certified ? CERTIFIED : 0);
	bits_set(identity, CERTIFIED_RATE, cable->certified ? RATE_4X_25G : 0);
	set_text(identity, qsfp_map.vendor, cable->vendor);
	set_text(identity, qsfp_map.part, cable->part);
	set_text(identity, qsfp_map.revision, cable->revision);
	set_text(identity, qsfp_map.serial, cable->serial);
	set_text(identity, qsfp_map.date, digits);
	set_text(identity, qsfp_map.lot, cable->lot);
}

static void set_power(uint8_t *page, unsigned first_byte, const double milliwatts[CABLE_LANES])
{
	for (unsigned lane = 0; lane < CABLE_LANES; lane++)
		bits_set(page, BYTES(first_byte + 2 * lane, 2),
			 (uint64_t)lround(milliwatts[lane] * STEPS_A_MILLIWATT));
}

void cable_monitors_encode(const struct cable_monitors *monitors, uint8_t page[CABLE_PAGE_SIZE])
{
	memset(page, 0, CABLE_PAGE_SIZE);
	page[0] = IDENTIFIER_QSFP28;
	bits_set(page, QSFP_TEMPERATURE, (uint64_t)lround(monitors->celsius * STEPS_A_DEGREE));
	bits_set(page, QSFP_SUPPLY, (uint64_t)lround(monitors->volts * STEPS_A_VOLT));
	set_power(page, QSFP_RX_POWER_AT, monitors->rx_milliwatts);
	set_power(page, QSFP_TX_POWER_AT, monitors->tx_milliwatts);
}
