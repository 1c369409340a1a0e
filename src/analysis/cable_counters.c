#include "fabscope/analysis/cable_counters.h"

static struct counter_rate traffic(const struct view *view, port_id port, enum counter here,
				   enum counter there)
{
	port_id peer = fabric_port(view->fabric, port)->peer;

	if (peer == NO_PORT)
		return (struct counter_rate){ .status = COUNTER_UNREAD };

	struct counter_rate rate = counters_rate(view->counters, port, here);

	if (rate.status != COUNTER_KNOWN) {
		struct counter_rate far = counters_rate(view->counters, peer, there);

		if (far.status == COUNTER_KNOWN || rate.status == COUNTER_UNREAD)
			rate = far;
	}
	rate.per_second *= counter_word_bytes(view->fabric->dialect);
	return rate;
}

struct counter_rate cable_traffic_out(const struct view *view, port_id port)
{
	return traffic(view, port, COUNTER_XMIT_DATA, COUNTER_RCV_DATA);
}

struct counter_rate cable_traffic_in(const struct view *view, port_id port)
{
	return traffic(view, port, COUNTER_RCV_DATA, COUNTER_XMIT_DATA);
}

struct counter_rate cable_load(const struct view *view, port_id port)
{
	struct counter_rate out = cable_traffic_out(view, port), in = cable_traffic_in(view, port);
	double capacity = fabric_port_capacity(view->fabric, port);

	if (out.status != COUNTER_KNOWN)
		return out;
	if (in.status != COUNTER_KNOWN)
		return in;
	if (capacity == 0)
		return (struct counter_rate){ .status = COUNTER_UNREAD };
	/* Two readings are timed at our end, so a full link can seem a little more than full. */
	return (struct counter_rate){
		COUNTER_KNOWN, MIN(100 * MAX(out.per_second, in.per_second) / capacity, 100)
	};
}

/* The status of a sum is the one that ranks highest among its terms. */
static const uint8_t status_ranks[] = {
	[COUNTER_UNREAD] = 0, [COUNTER_UNSUPPORTED] = 1, [COUNTER_UNANSWERED] = 2,
	[COUNTER_KNOWN] = 3,  [COUNTER_CLEARED] = 4,	 [COUNTER_SATURATED] = 5,
};

static struct counter_amount sum(const struct view *view, port_id port, uint64_t mask,
				 struct counter_amount (*term_of)(const struct counters *, port_id,
								  enum counter))
{
	port_id ends[] = { port, fabric_far_end(view->fabric, port) };
	struct counter_amount total = { .status = COUNTER_UNREAD };

	for (size_t end = 0; end < COUNT_OF(ends) && ends[end] != NO_PORT; end++) {
		const struct reading *reading = counters_reading(view->counters, ends[end]);
		uint64_t offered =
			reading && reading->present & mask ? reading->present & mask : mask;
		const struct trend *trend = counters_trend(view->counters, ends[end]);
		uint64_t moved = trend ? trend->grown | trend->cleared : 0;

		for (uint64_t rest = reading ? offered : 0; rest; rest &= rest - 1) {
			enum counter counter = __builtin_ctzll(rest);

			/* Nearly all of them stand at zero, which adds nothing to a number. */
			if (total.status == COUNTER_KNOWN && !reading->values[counter] &&
			    !((moved | reading->saturated) & COUNTER_BIT(counter)))
				continue;

			struct counter_amount term = term_of(view->counters, ends[end], counter);

			if (__builtin_add_overflow(total.amount, term.amount, &total.amount))
				total.amount = UINT64_MAX;
			if (status_ranks[term.status] > status_ranks[total.status])
				total.status = term.status;
		}
	}
	return total;
}

struct counter_amount cable_total(const struct view *view, port_id port, uint64_t mask)
{
	return sum(view, port, mask, counters_total);
}

struct counter_amount cable_gained(const struct view *view, port_id port, uint64_t mask)
{
	return sum(view, port, mask, counters_gained);
}

void cable_prefetch(const struct view *view, port_id port, bool for_errors)
{
	port_id peer = fabric_port(view->fabric, port)->peer;

	counters_prefetch(view->counters, port,
			  for_errors ? COUNTER_FEC_UNCORRECTABLE : COUNTER_XMIT_DATA);
	if (peer != NO_PORT)
		__builtin_prefetch(fabric_port(view->fabric, peer));
	if (peer != NO_PORT && for_errors)
		counters_prefetch(view->counters, peer, COUNTER_FEC_UNCORRECTABLE);
}
