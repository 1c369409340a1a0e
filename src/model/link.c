#include "fabscope/model/link.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "fabscope/base/alloc.h"

/* Gigabits a second on one lane, after line coding. */
static const struct {
	const char *name;
	double payload;
} speeds[SPEED_UNNAMED + 1] = {
	[SPEED_NONE] = { "", 0 },
	[SPEED_SDR] = { "SDR", 2 },
	[SPEED_DDR] = { "DDR", 4 },
	[SPEED_QDR] = { "QDR", 8 },
	[SPEED_FDR10] = { "FDR10", 10 },
	[SPEED_FDR] = { "FDR", 14.0625 * 64 / 66 },
	[SPEED_EDR] = { "EDR", 25 },
	[SPEED_HDR] = { "HDR", 50 },
	[SPEED_NDR] = { "NDR", 100 },
	[SPEED_XDR] = { "XDR", 200 },
	[SPEED_OPA_12G] = { "12.5Gb", 12.5 },
	[SPEED_OPA_25G] = { "25Gb", 25 },
	[SPEED_OPA_50G] = { "50Gb", 50 },
	[SPEED_OPA_100G] = { "100Gb", 100 },
	[SPEED_UNNAMED] = { "unnamed", 0 },
};

const char *dialect_name(enum dialect dialect)
{
	return dialect == DIALECT_OPA ? "Omni-Path" : "InfiniBand";
}

const char *port_state_name(enum port_state state)
{
	static const char *const names[] = { "unknown", "down", "init", "armed", "active" };

	return names[state < COUNT_OF(names) ? state : STATE_UNKNOWN];
}

const char *physical_state_name(enum physical_state state)
{
	static const char *const names[] = {
		[PHYSICAL_SLEEP] = "sleep",	  [PHYSICAL_POLLING] = "polling",
		[PHYSICAL_DISABLED] = "disabled", [PHYSICAL_TRAINING] = "training",
		[PHYSICAL_LINK_UP] = "linkup",	  [PHYSICAL_RECOVERY] = "recovery",
		[PHYSICAL_IB_TEST] = "test",	  [PHYSICAL_OFFLINE] = "offline",
		[PHYSICAL_OPA_TEST] = "test",
	};

	return state < COUNT_OF(names) && names[state] ? names[state] : "unknown";
}

const char *speed_name(enum speed speed)
{
	return speeds[MIN(speed, SPEED_UNNAMED)].name;
}

enum speed speed_from_name(const char *name)
{
	for (enum speed speed = SPEED_SDR; speed < SPEED_UNNAMED; speed++)
		if (strcasecmp(name, speeds[speed].name) == 0)
			return speed;
	return SPEED_NONE;
}

/* These run for every row of a sort, so they leave snprintf() to the rare case. */
struct short_text rate_width_text(struct rate rate)
{
	struct short_text result = { "" };

	if (rate.width >= 10)
		snprintf(result.text, sizeof(result.text), "%ux", rate.width);
	else if (rate.width)
		result = (struct short_text){ { (char)('0' + rate.width), 'x' } };
	return result;
}

struct short_text rate_speed_text(struct rate rate)
{
	struct short_text result;

	if (rate.speed == SPEED_UNNAMED)
		snprintf(result.text, sizeof(result.text), "%#x", rate.raw_speed);
	else
		text_copy(result.text, sizeof(result.text), speed_name(rate.speed));
	return result;
}

struct short_text rate_text(struct rate rate)
{
	struct short_text result = rate_width_text(rate);
	size_t used = strlen(result.text);

	if (rate.width && rate.speed)
		result.text[used++] = ' ';
	text_copy(result.text + used, sizeof(result.text) - used, rate_speed_text(rate).text);
	return result;
}

double rate_bytes_per_second(struct rate rate)
{
	return rate.width * speeds[MIN(rate.speed, SPEED_UNNAMED)].payload * 1e9 / 8;
}

static uint8_t highest_bit(unsigned bits)
{
	return bits ? 31 - __builtin_clz(bits) : 0;
}

struct rate rate_best_common(struct rate_set a, struct rate_set b)
{
	return (struct rate){ .width = highest_bit(a.widths & b.widths),
			      .speed = highest_bit(a.speeds & b.speeds & ~(1U << SPEED_UNNAMED)) };
}
