#include "fabscope/model/counters.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

enum {
	WATCHED_STEPS = 4096,
	DAMAGE_STEPS = 256,
	HISTORY_BUDGET = 32 << 20, /* bytes; beyond it only watched ports start a history */
};

struct counters *counters_new(void)
{
	return xcalloc(1, sizeof(struct counters));
}

struct counters *counters_copy(const struct counters *counters)
{
	struct counters *copy = xmemdup(counters, sizeof(*counters));

	copy->readings = paged_copy(&counters->readings);
	copy->trends = paged_copy(&counters->trends);
	copy->histories = paged_blobs_copy(&counters->histories);
	return copy;
}

void counters_free(struct counters *counters)
{
	if (!counters)
		return;
	paged_free(&counters->readings);
	paged_free(&counters->trends);
	paged_blobs_free(&counters->histories);
	free(counters);
}

const struct reading *counters_reading(const struct counters *counters, port_id port)
{
	const struct reading *reading = paged_get(&counters->readings, port, sizeof(*reading));

	return reading && (reading->at_ms || reading->unanswered) ? reading : NULL;
}

const struct trend *counters_trend(const struct counters *counters, port_id port)
{
	const struct trend *trend = paged_get(&counters->trends, port, sizeof(*trend));

	return trend && trend->since_ms ? trend : NULL;
}

void counters_prefetch(const struct counters *counters, port_id port, enum counter counter)
{
	const struct reading *reading = paged_get(&counters->readings, port, sizeof(*reading));
	const struct trend *trend = paged_get(&counters->trends, port, sizeof(*trend));

	if (reading) {
		__builtin_prefetch(reading);
		__builtin_prefetch(&reading->values[counter]);
	}
	if (trend) {
		__builtin_prefetch(trend);
		__builtin_prefetch(&trend->compared);
		__builtin_prefetch(&trend->rates[counter]);
	}
}

uint64_t counters_grown(const struct counters *counters, port_id port)
{
	const struct trend *trend = counters_trend(counters, port);

	return trend && trend->baseline == counters->baseline ? trend->grown : 0;
}

struct counter_amount counters_total(const struct counters *counters, port_id port,
				     enum counter counter)
{
	const struct reading *reading = counters_reading(counters, port);
	enum counter_status status = COUNTER_KNOWN;

	if (!reading)
		return (struct counter_amount){ .status = COUNTER_UNREAD };
	if (reading->unanswered)
		status = COUNTER_UNANSWERED;
	else if (!(reading->present & COUNTER_BIT(counter)))
		status = COUNTER_UNSUPPORTED;
	else if (reading->saturated & COUNTER_BIT(counter))
		status = COUNTER_SATURATED;
	return (struct counter_amount){ status, reading->values[counter] };
}

struct counter_amount counters_gained(const struct counters *counters, port_id port,
				      enum counter counter)
{
	struct counter_amount gained = { counters_total(counters, port, counter).status, 0 };
	const struct trend *trend = counters_trend(counters, port);

	if (!trend || !(trend->compared & COUNTER_BIT(counter))) {
		if (gained.status == COUNTER_KNOWN)
			gained.status = COUNTER_UNREAD;
	} else if (trend->baseline == counters->baseline) {
		gained.amount = trend->gained[counter];
		if (gained.status == COUNTER_KNOWN && trend->cleared & COUNTER_BIT(counter))
			gained.status = COUNTER_CLEARED;
	}
	return gained;
}

struct counter_rate counters_rate(const struct counters *counters, port_id port,
				  enum counter counter)
{
	enum counter_status status = counters_total(counters, port, counter).status;
	const struct trend *trend = counters_trend(counters, port);

	if (status != COUNTER_KNOWN)
		return (struct counter_rate){ .status = status };
	if (!trend || !(trend->compared & COUNTER_BIT(counter)))
		return (struct counter_rate){ .status = COUNTER_UNREAD };
	if (trend->rates[counter] < 0)
		return (struct counter_rate){ .status = COUNTER_CLEARED };
	return (struct counter_rate){ COUNTER_KNOWN, trend->rates[counter] };
}

const struct counter_step *counters_history(const struct counters *counters, port_id port,
					    size_t *count)
{
	struct bytes history = blob_bytes(paged_blobs_get(&counters->histories, port));

	*count = history.size / sizeof(struct counter_step);
	return history.data;
}

static void remember(struct counters *counters, port_id port, struct counter_step step,
		     bool watched)
{
	size_t count, old_count;

	counters_history(counters, port, &old_count);
	if (!watched && old_count == 0 && counters->history_bytes > HISTORY_BUDGET)
		return;

	struct blob **slot = paged_blobs_edit(&counters->histories, port);
	struct counter_step *steps = blob_edit(slot, old_count * sizeof(step), 0);
	bool over_budget = !watched && counters->history_bytes > HISTORY_BUDGET;

	for (size_t i = old_count; i-- > 0 && steps[i].second == step.second;)
		if (steps[i].counter == step.counter) {
			steps[i].amount += step.amount;
			return;
		}
	count = MIN(old_count + !over_budget, watched ? WATCHED_STEPS : DAMAGE_STEPS);
	memmove(steps, steps + old_count - (count - 1), (count - 1) * sizeof(step));
	steps = blob_edit(slot, count * sizeof(step), 0);
	steps[count - 1] = step;
	counters->history_bytes += (count - old_count) * sizeof(step);
}

static struct trend *edit_trend(struct counters *counters, port_id port, int64_t previous_ms)
{
	struct trend *trend = paged_edit(&counters->trends, port, sizeof(*trend));

	if (!trend->since_ms || trend->baseline != counters->baseline) {
		memset(trend->gained, 0, sizeof(trend->gained));
		trend->grown = trend->cleared = 0;
		trend->baseline = counters->baseline;
		trend->since_ms = previous_ms;
	}
	return trend;
}

static uint64_t compare_readings(struct counters *counters, port_id port, const struct reading *old,
				 const struct reading *new, bool watched)
{
	struct trend *trend = edit_trend(counters, port, old->at_ms);
	double seconds = (double)MAX(new->at_ms - old->at_ms, 1) / 1000;
	uint64_t fallen = 0;

	trend->compared = old->present & new->present;
	for (uint64_t rest = trend->compared; rest; rest &= rest - 1) {
		enum counter counter = __builtin_ctzll(rest);
		bool fell = new->values[counter] < old->values[counter];
		bool damage = counter_infos[counter].class == CLASS_DAMAGE;
		/* What a cleared counter holds, it has gained since the last reading. */
		uint64_t step = new->values[counter] - (fell ? 0 : old->values[counter]);

		trend->rates[counter] = fell ? -1 : (float)((double)step / seconds);
		fallen |= fell ? COUNTER_BIT(counter) : 0;
		if (!step)
			continue;
		trend->gained[counter] += step;
		trend->grown |= COUNTER_BIT(counter);
		if (damage)
			trend->damaged_ms = new->at_ms;
		if (damage || watched)
			remember(counters, port,
				 (struct counter_step){ new->at_ms / 1000, counter, step },
				 watched);
	}
	trend->cleared |= fallen;
	return fallen;
}

uint64_t counters_record(struct counters *counters, port_id port, const struct reading *reading,
			 bool watched)
{
	struct reading *kept = paged_edit(&counters->readings, port, sizeof(*kept));
	uint64_t fallen =
		kept->at_ms ? compare_readings(counters, port, kept, reading, watched) : 0;

	*kept = *reading;
	if (!counters->baseline_ms)
		counters->baseline_ms = reading->at_ms;
	counters->edits++;
	return fallen;
}

void counters_reserve_trend(struct counters *counters, port_id port)
{
	if (!paged_get(&counters->trends, port, sizeof(struct trend)))
		paged_edit(&counters->trends, port, sizeof(struct trend));
}

void counters_record_silence(struct counters *counters, port_id port)
{
	const struct reading *reading = counters_reading(counters, port);

	if (reading && reading->unanswered)
		return;
	((struct reading *)paged_edit(&counters->readings, port, sizeof(*reading)))->unanswered =
		true;
	counters->edits++;
}

void counters_set_baseline(struct counters *counters, int64_t now_ms)
{
	counters->baseline++;
	counters->baseline_ms = now_ms;
	counters->edits++;
}

void counters_subtract_baseline(struct counters *counters, uint32_t port_count)
{
	for (port_id port = 0; port < port_count; port++) {
		if (!counters_reading(counters, port))
			continue;

		struct reading *reading = paged_edit(&counters->readings, port, sizeof(*reading));

		/* One reading tells nothing of the interval. */
		reading->unanswered |= !counters_trend(counters, port);
		for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
			reading->values[counter] = counters_gained(counters, port, counter).amount;
	}
	counters->edits++;
}
