#include "fabscope/format/threshold_file.h"

#include <inttypes.h>
#include <strings.h>

#include "fabscope/base/verbose.h"

#define SEPARATORS " \t=:,;\""

static bool is_known(const char *name)
{
	return counter_from_name(name) != COUNTER_COUNT || strcasecmp(name, "Threshold") == 0 ||
	       strcasecmp(name, "LinkQualityIndicator") == 0 ||
	       strcasecmp(name, "NumLanesDown") == 0;
}

int threshold_set(struct thresholds *thresholds, enum dialect dialect, const char *name,
		  const char *value, struct error *err)
{
	enum counter counter = counter_from_name(name);
	bool is_quality = strcasecmp(name, "LinkQualityIndicator") == 0;
	uint64_t number, most = is_quality ? 5 : UINT8_MAX;

	if (!is_known(name))
		return error_set(err, "there is no counter '%s'", name);
	if (strcasecmp(name, "Threshold") == 0) {
		thresholds->or_equal = strcasecmp(value, "Equal") == 0;
		if (!thresholds->or_equal && strcasecmp(value, "Greater") != 0)
			return error_set(err, "Threshold is Greater or Equal, not '%s'", value);
		return 0;
	}
	if (counter != COUNTER_COUNT)
		most = UINT64_MAX / counter_unit(dialect, counter);
	if (!text_to_uint(value, most, &number))
		return error_set(err, "%s takes a whole number up to %" PRIu64 ", not '%s'", name,
				 most, value);
	if (counter != COUNTER_COUNT)
		thresholds->limits[counter] = number * counter_unit(dialect, counter);
	else if (dialect == DIALECT_OPA)
		*(is_quality ? &thresholds->link_quality : &thresholds->lanes_down) = number;
	return 0;
}

/* Returns 1 if the line set a threshold. */
static int read_line(struct input *input, char *line, struct thresholds by_dialect[2],
		     struct error *err)
{
	char *rest;

	line[strcspn(line, "#")] = '\0';

	const char *name = strtok_r(line, SEPARATORS, &rest);
	const char *value = name ? strtok_r(NULL, SEPARATORS, &rest) : NULL;
	const char *more = value ? strtok_r(NULL, SEPARATORS, &rest) : NULL;

	if (!name)
		return 0;
	/* opareport goes on too, and a script's file may name a counter of another version. */
	if (!is_known(name)) {
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"%s:%" PRIu64 ": ignored: there is no counter '%s'", input_name(input),
			input_line_number(input), name);
		return 0;
	}
	if (!value || more)
		return input_error(input, err, "%s takes one value, with no separators in it",
				   name);
	for (enum dialect dialect = DIALECT_IB; dialect <= DIALECT_OPA; dialect++)
		if (threshold_set(&by_dialect[dialect], dialect, name, value, err) < 0)
			return input_error(input, err, "%s", err->message);
	return 1;
}

int threshold_file_read(struct input *input, struct thresholds by_dialect[2], struct error *err)
{
	enum { STRAY_LINE_LIMIT = 1000 };
	struct thresholds read[2] = { 0 };
	bool any = false;
	char *line;
	int got;

	while ((got = input_line(input, &line, err)) > 0) {
		int set = read_line(input, line, read, err);

		if (set < 0)
			return -1;
		any |= set;
		if (!any && input_line_number(input) > STRAY_LINE_LIMIT)
			break;
	}
	if (got < 0)
		return -1;
	if (!any)
		return error_set(err, "%s: no thresholds: expected lines such as 'RcvErrors 10'",
				 input_name(input));
	memcpy(by_dialect, read, sizeof(read));
	return 0;
}

void threshold_list(const struct thresholds *thresholds, enum dialect dialect, const char *prefix,
		    struct out *out)
{
	out_printf(out, "%sThreshold = %s\n", prefix, thresholds->or_equal ? "Equal" : "Greater");
	if (thresholds->link_quality)
		out_printf(out, "%sLinkQualityIndicator = %u\n", prefix, thresholds->link_quality);
	if (thresholds->lanes_down)
		out_printf(out, "%sNumLanesDown = %u\n", prefix, thresholds->lanes_down);
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		if (thresholds->limits[counter] && counter_infos[counter].names[dialect])
			out_printf(out, "%s%s = %" PRIu64 "\n", prefix,
				   counter_infos[counter].names[dialect],
				   thresholds->limits[counter] / counter_unit(dialect, counter));
}
