#include "fabscope/model/nominal_rate.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "fabscope/base/alloc.h"

enum { LARGEST_RATE_GBPS = 100000 };

static const unsigned lane_mbps[SPEED_UNNAMED + 1] = {
	[SPEED_SDR] = 2500,	   [SPEED_DDR] = 5000,	    [SPEED_QDR] = 10000,
	[SPEED_FDR10] = 10000,	   [SPEED_FDR] = 14000,	    [SPEED_EDR] = 25000,
	[SPEED_HDR] = 50000,	   [SPEED_NDR] = 100000,    [SPEED_XDR] = 200000,
	[SPEED_OPA_12G] = 12500,   [SPEED_OPA_25G] = 25000, [SPEED_OPA_50G] = 50000,
	[SPEED_OPA_100G] = 100000,
};

/* By code, as in a PathRecord's Rate. */
static const unsigned ib_rates[] = {
	0,	0,	2500,  10000,  30000,  5000,   20000,	40000,	 60000,
	80000,	120000, 14000, 56000,  112000, 168000, 25000,	100000,	 200000,
	300000, 28000,	50000, 400000, 600000, 800000, 1200000, 1600000,
};

static const unsigned opa_rates[] = {
	[7] = 37500,  [9] = 75000,   [11] = 12500,  [12] = 50000,  [14] = 150000,
	[15] = 25000, [16] = 100000, [17] = 200000, [18] = 300000, [21] = 400000,
};

unsigned nominal_rate(struct rate rate)
{
	return rate.speed < COUNT_OF(lane_mbps) ? rate.width * lane_mbps[rate.speed] : 0;
}

struct short_text nominal_rate_text(unsigned mbps)
{
	struct short_text rate = { "???" };

	if (mbps % 1000)
		snprintf(rate.text, sizeof(rate.text), "%u.%ug", mbps / 1000, mbps % 1000 / 100);
	else if (mbps)
		snprintf(rate.text, sizeof(rate.text), "%ug", mbps / 1000);
	return rate;
}

unsigned nominal_rate_parse(const char *text)
{
	static const char *const units[] = { "", "g", "gb", "gb/s", "gbps", "gbit/s", "gb/sec" };
	char *rest;
	unsigned long whole;
	unsigned tenths = 0;

	if (*text < '0' || *text > '9')
		return 0;
	whole = strtoul(text, &rest, 10);
	if (whole > LARGEST_RATE_GBPS)
		return 0;
	if (rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9') {
		tenths = (unsigned)(rest[1] - '0');
		rest += 2;
	}
	rest += *rest == ' ';
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strcasecmp(rest, units[i]) == 0)
			return (unsigned)whole * 1000 + tenths * 100;
	return 0;
}

unsigned nominal_rate_of_code(enum dialect dialect, unsigned code)
{
	if (dialect == DIALECT_OPA)
		return code < COUNT_OF(opa_rates) ? opa_rates[code] : 0;
	return code < COUNT_OF(ib_rates) ? ib_rates[code] : 0;
}

unsigned nominal_rate_code(enum dialect dialect, unsigned mbps)
{
	for (unsigned code = 0; code < COUNT_OF(ib_rates); code++)
		if (nominal_rate_of_code(dialect, code) == mbps)
			return code;
	return 0;
}
