#include "fabscope/model/module_words.h"

#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/opa.h"

enum {
	IDENTIFIER_QSFP_DD = 0x18,
	CONNECTOR_FIXED = 0x23,
	TECHNOLOGY_OTHER = 8,
	TECHNOLOGY_PASSIVE = 10,
	TECHNOLOGY_ACTIVE = 12,
};

/* Offsets in the identity page. */
struct page_map {
	uint8_t vendor, oui, part, revision, serial, date, connector;
};

static const struct page_map qsfp_map = { 20, 37, 40, 56, 68, 84, 2 };
static const struct page_map qsfp_dd_map = { 1, 17, 20, 36, 38, 54, 75 };

static const char *const technologies[] = {
	"850nm VCSEL",
	"1310nm VCSEL",
	"1550nm VCSEL",
	"1310nm FP",
	"1310nm DFB",
	"1550nm DFB",
	"1310nm EML",
	"1550nm EML",
	"Other/Undefined",
	"1490nm DFB",
	"Passive copper cable",
	"Equalized passive copper cable",
	"Active copper cable, TX and RX repeaters",
	"Active copper cable, RX repeaters",
	"Active copper cable, TX repeaters",
	"Linear active copper cable",
};

static const struct {
	const char *type, *technology;
} kind_words[] = {
	[CABLE_UNKNOWN] = { "", "" },
	[CABLE_PASSIVE_COPPER] = { " Copper", "" },
	[CABLE_ACTIVE_COPPER] = { " ActCu", "" },
	[CABLE_ACTIVE_OPTICAL] = { " AOC", "AOC, " },
	[CABLE_TRANSCEIVER] = { " Xcvr", "Optical transceiver, " },
};

static void copy_field(char *field, size_t size, const uint8_t *bytes)
{
	size_t length = strnlen((const char *)bytes, size - 1);

	while (length > 1 && bytes[length - 1] == ' ')
		length--;
	memcpy(field, bytes, length);
	field[length] = '\0';
}

static void word_date(struct module_words *words, const uint8_t *code)
{
	static const uint8_t places[] = { 2, 3, 5, 6, 8, 9, 11, 12 };

	text_copy(words->date, sizeof(words->date), "20YY/MM/DD-LL");
	for (size_t i = 0; i < COUNT_OF(places); i++)
		words->date[places[i]] = (char)code[i];
}

static const char *connector_word(unsigned connector)
{
	switch (connector) {
	case 0x0c:
		return "MPO 1x12";
	case 0x0d:
		return "MPO 2x16";
	case CONNECTOR_FIXED:
		return "No separable connector";
	case 0x24:
		return "MXC 2x16";
	default:
		return "Unknown";
	}
}

static void word_kind(struct module_words *words, unsigned technology, unsigned connector)
{
	bool qsfp =
		words->identifier == 0x0c || words->identifier == 0x0d || words->identifier == 0x11;
	const char *form = qsfp ? "QSFP" : "Unknown";

	if (technology >= TECHNOLOGY_ACTIVE)
		words->kind = CABLE_ACTIVE_COPPER;
	else if (technology >= TECHNOLOGY_PASSIVE)
		words->kind = CABLE_PASSIVE_COPPER;
	else if (technology != TECHNOLOGY_OTHER)
		words->kind =
			connector == CONNECTOR_FIXED ? CABLE_ACTIVE_OPTICAL : CABLE_TRANSCEIVER;
	snprintf(words->type, sizeof(words->type), "%s%s", words->double_density ? "QSFP-DD" : form,
		 kind_words[words->kind].type);
	snprintf(words->technology, sizeof(words->technology), "%s%s",
		 kind_words[words->kind].technology,
		 technology < COUNT_OF(technologies) ? technologies[technology] : "Undefined");
	words->connector = connector_word(connector);
}

/* Whether the module and its cable are one piece, so that the length is the cable's. */
static bool is_assembly(const struct module_words *words)
{
	return words->kind != CABLE_UNKNOWN && words->kind != CABLE_TRANSCEIVER;
}

static void word_qsfp(struct module_words *words, const uint8_t *page)
{
	static const char *const watts[] = { "1.5", "2.0", "2.5", "3.5", "4.0", "4.5", "5.0" };
	unsigned power = page[1] & 3 ? 3 + (page[1] & 3) : page[1] >> 6;

	word_kind(words, page[19] >> 4, page[qsfp_map.connector]);
	/* A fibre's reach is counted in steps of 2 m. */
	snprintf(words->length, sizeof(words->length), "%um",
		 page[18] * (is_assembly(words) ? 1U : 2U));
	snprintf(words->power, sizeof(words->power), "Power Class %u, %sW max", power + 1,
		 watts[power]);
}

static void word_qsfp_dd(struct module_words *words, const uint8_t *page)
{
	static const unsigned decimeters_a_step[] = { 1, 10, 100, 1000 };
	unsigned decimeters = (page[74] & 0x3f) * decimeters_a_step[page[74] >> 6];
	unsigned centiwatts = page[73] * 25U;

	word_kind(words, page[84], page[qsfp_dd_map.connector]);
	if (is_assembly(words) && decimeters < 63)
		snprintf(words->length, sizeof(words->length), "%u.%um", decimeters / 10,
			 decimeters % 10);
	else if (is_assembly(words))
		snprintf(words->length, sizeof(words->length), "%um", decimeters / 10);
	snprintf(words->power, sizeof(words->power), "%u.%02u W max", centiwatts / 100,
		 centiwatts % 100);
}

bool module_words_of_port(const struct fabric *fabric, port_id port, struct module_words *words)
{
	struct bytes record = fabric_port_record(fabric, port, PORT_CABLE_IDENTITY);
	const void *info = fabric_port_record(fabric, port, PORT_INFO).data;
	const uint8_t *page = record.data;
	const struct page_map *map;

	if (record.size < CABLE_PAGE_SIZE)
		return false;
	*words = (struct module_words){ .identifier = page[0],
					.in_cage =
						fabric->dialect != DIALECT_OPA || !info ||
						bits_get(info, OPA_PORT_TYPE) == OPA_TYPE_STANDARD,
					.double_density = page[0] == IDENTIFIER_QSFP_DD };
	map = words->double_density ? &qsfp_dd_map : &qsfp_map;
	words->oui = (uint32_t)bits_get(page + map->oui, BYTES(0, 3));
	copy_field(words->vendor, sizeof(words->vendor), page + map->vendor);
	copy_field(words->part, sizeof(words->part), page + map->part);
	copy_field(words->revision, sizeof(words->revision), page + map->revision);
	copy_field(words->serial, sizeof(words->serial), page + map->serial);
	word_date(words, page + map->date);
	if (words->double_density)
		word_qsfp_dd(words, page);
	else
		word_qsfp(words, page);
	return true;
}
