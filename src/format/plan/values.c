/* The values in a plan, as tools write them and as people type them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "../scan.h"
#include "fabscope/model/nominal_rate.h"
#include "readers.h"

enum { SLOWEST_MBPS = 2500 };

int plan_check_room(const struct plan *plan, struct error *err)
{
	if (plan->links.count + plan->nodes.count + plan->managers.count >= PLAN_ITEM_LIMIT)
		return error_set(err, "more than %d cables and nodes", PLAN_ITEM_LIMIT);
	return 0;
}

/* 0x0002c90300100010, or its 16 digits alone or in groups: 0002:c903:0010:0010. */
int plan_parse_guid(const char *text, uint64_t *guid, struct error *err)
{
	bool prefixed = !strncasecmp(text, "0x", 2);
	uint64_t value;
	unsigned digits = text_to_guid_digits(prefixed ? text + 2 : text, &value);

	if (!*text)
		return 0;
	if (prefixed ? digits > 0 : digits == GUID_DIGITS) {
		*guid = value;
		return 0;
	}
	if (!prefixed && text_to_uint(text, UINT64_MAX, guid))
		return 0;
	return error_set(err, "\"%.40s\" is not a GUID, such as 0x0002c90300100010%s", text,
			 strcasestr(text, "e+") ? "; format the column as text" : "");
}

/* A spreadsheet may show 7 as 7.0, and 4096 as 4,096 or 4.096E+03. */
static bool whole_number(const char *text, uint64_t max, uint64_t *value)
{
	size_t digits = strspn(text, "0123456789");
	const char *rest = text + digits, *group = rest + strspn(rest, ".,' \xc2\xa0");
	double number;
	char plain[24], *end;

	if (!digits || !*rest || (*rest | 0x20) == 'x')
		return text_to_uint(text, max, value);
	if (digits > 9 || strlen(text) >= sizeof(plain))
		return false;
	if (strlen(group) == 3 && strcmp(group, "000") != 0) {
		snprintf(plain, sizeof(plain), "%.*s%s", (int)digits, text, group);
		return text_to_uint(plain, max, value);
	}
	snprintf(plain, sizeof(plain), "%.*s%s%s", (int)digits, text, group > rest ? "." : "",
		 group);
	number = strtod(plain, &end);
	if (*end || number > (double)max || number != floor(number))
		return false;
	*value = (uint64_t)number;
	return true;
}

int plan_parse_number(const char *text, struct plan_port *port, struct error *err)
{
	uint64_t number;

	if (!*text)
		return 0;
	if (!whole_number(text, PORT_NUMBER_LIMIT, &number))
		return error_set(err, "\"%.40s\" is not a port number from 0 to %d", text,
				 PORT_NUMBER_LIMIT);
	port->number = (uint8_t)number;
	port->has_number = true;
	return 0;
}

enum node_type plan_type_of_word(const char *word)
{
	static const struct {
		const char *word;
		enum node_type type;
	} words[] = {
		{ "FI", NODE_ADAPTER },	   { "CA", NODE_ADAPTER },    { "HFI", NODE_ADAPTER },
		{ "HCA", NODE_ADAPTER },   { "host", NODE_ADAPTER },  { "SW", NODE_SWITCH },
		{ "CL", NODE_SWITCH },	   { "switch", NODE_SWITCH }, { "RT", NODE_ROUTER },
		{ "router", NODE_ROUTER },
	};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (!strcasecmp(word, words[i].word))
			return words[i].type;
	return 0;
}

int plan_parse_type(const char *text, uint8_t *type, struct error *err)
{
	if (!*text)
		return 0;
	*type = (uint8_t)plan_type_of_word(text);
	return *type ? 0 : error_set(err, "\"%.40s\" is not a node type: FI, SW or RT", text);
}

int plan_parse_mtu(const char *text, struct plan_link *link, struct error *err)
{
	uint64_t mtu;

	if (!*text)
		return 0;
	if (!whole_number(text, 10240, &mtu) || (mtu && mtu < 256) ||
	    (mtu != 10240 && mtu & (mtu - 1)))
		return error_set(
			err, "\"%.40s\" is not an MTU: 256, 512, 1024, 2048, 4096, 8192 or 10240",
			text);
	link->mtu = (unsigned)mtu;
	return 0;
}

/* HDR100 and NDR200 are two lanes; HDR200 and NDR400 are four. */
static bool parse_product(const char *text, struct rate *rate)
{
	char name[4];
	unsigned mbps, lane;

	text_copy(name, sizeof(name), text);
	rate->speed = (uint8_t)speed_from_name(name);
	lane = nominal_rate((struct rate){ .width = 1, .speed = rate->speed });
	if (!lane)
		return false;
	text += strlen(name);
	mbps = nominal_rate_parse(text + strspn(text, " -"));
	if (!mbps || mbps % lane || mbps / lane > 12)
		return false;
	rate->width = (uint8_t)(mbps / lane);
	return true;
}

int plan_parse_rate(const char *text, struct plan_link *link, struct error *err)
{
	char copy[32], *at = copy;
	struct rate rate = link->rate;
	uint64_t plain;
	unsigned mbps;

	if (!*text)
		return 0;
	text_copy(copy, sizeof(copy), text);
	if (scan_width(&at, &rate) && scan_at_end(at)) {
		link->rate.width = rate.width;
		return 0;
	}
	at = skip_blanks(at);
	rate.speed = (uint8_t)speed_from_name(at);
	if (rate.speed || parse_product(at, &rate)) {
		link->rate = rate;
		return 0;
	}
	/* UFM's lists give Mb/s. */
	mbps = text_to_uint(text, UINT32_MAX, &plain) && plain >= SLOWEST_MBPS
		       ? (unsigned)plain
		       : nominal_rate_parse(text);
	if (!mbps)
		return error_set(err, "\"%.40s\" is not a rate, such as 100g, EDR or 4x HDR", text);
	link->rate_mbps = mbps;
	link->rate_code = 0;
	return 0;
}

int plan_parse_flag(const char *text, bool *flag, struct error *err)
{
	uint64_t number;

	if (!*text)
		return 0;
	if (!whole_number(text, UINT8_MAX, &number))
		return error_set(err, "\"%.40s\" is neither 0 nor 1", text);
	*flag = number;
	return 0;
}
