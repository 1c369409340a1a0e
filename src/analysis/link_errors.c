#include "fabscope/analysis/link_errors.h"

const uint8_t gauge_order[] = {
	COUNTER_XMIT_DATA,
	COUNTER_RCV_DATA,
	COUNTER_XMIT_PACKETS,
	COUNTER_RCV_PACKETS,
	COUNTER_UNICAST_XMIT_PACKETS,
	COUNTER_UNICAST_RCV_PACKETS,
	COUNTER_MULTICAST_XMIT_PACKETS,
	COUNTER_MULTICAST_RCV_PACKETS,
	GAUGE_QUALITY,
	COUNTER_SYMBOL_ERRORS,
	COUNTER_UNCORRECTABLE,
	COUNTER_LINK_DOWNS,
	COUNTER_RCV_ERRORS,
	COUNTER_BUFFER_OVERRUNS,
	COUNTER_FM_CONFIG_ERRORS,
	COUNTER_LINK_RECOVERIES,
	COUNTER_LOCAL_INTEGRITY,
	COUNTER_RCV_REMOTE_PHYSICAL,
	GAUGE_LANES_DOWN,
	COUNTER_FEC_UNCORRECTABLE,
	COUNTER_FEC_CORRECTABLE,
	COUNTER_FEC_CORRECTED_SYMBOLS,
	COUNTER_XMIT_CONSTRAINT,
	COUNTER_RCV_CONSTRAINT,
	COUNTER_RCV_SWITCH_RELAY,
	COUNTER_XMIT_DISCARDS,
	COUNTER_VL15_DROPPED,
	COUNTER_QP1_DROPPED,
	COUNTER_CONGESTION_DISCARDS,
	COUNTER_RCV_FECN,
	COUNTER_RCV_BECN,
	COUNTER_MARK_FECN,
	COUNTER_XMIT_TIME_CONGESTED,
	COUNTER_XMIT_WAIT,
	COUNTER_XMIT_WASTED_BANDWIDTH,
	COUNTER_XMIT_WAIT_DATA,
	COUNTER_RCV_BUBBLE,
};

const size_t gauge_count = COUNT_OF(gauge_order);

_Static_assert(COUNT_OF(gauge_order) == GAUGE_COUNT, "every gauge has its place");

/* A port's breaches come in the same order, but for a few that take each other's places. */
static unsigned gauge_checked_in_place_of(unsigned gauge)
{
	switch (gauge) {
	case COUNTER_UNCORRECTABLE:
		return COUNTER_LINK_DOWNS;
	case COUNTER_LINK_DOWNS:
		return COUNTER_UNCORRECTABLE;
	case COUNTER_RCV_ERRORS:
		return COUNTER_FM_CONFIG_ERRORS;
	case COUNTER_BUFFER_OVERRUNS:
		return COUNTER_RCV_ERRORS;
	case COUNTER_FM_CONFIG_ERRORS:
		return COUNTER_BUFFER_OVERRUNS;
	default:
		return gauge;
	}
}

const char *gauge_name(enum dialect dialect, unsigned gauge)
{
	if (gauge < COUNTER_COUNT)
		return counter_infos[gauge].names[dialect];
	if (dialect != DIALECT_OPA)
		return NULL;
	return gauge == GAUGE_QUALITY ? "LinkQualityIndicator" : "NumLanesDown";
}

static uint64_t raw_limit(const struct thresholds *thresholds, unsigned gauge)
{
	if (gauge < COUNTER_COUNT)
		return thresholds->limits[gauge];
	return gauge == GAUGE_QUALITY ? thresholds->link_quality : thresholds->lanes_down;
}

static uint64_t as_shown(const struct query *query, unsigned gauge, uint64_t amount)
{
	return amount / counter_unit(query->view->fabric->dialect, gauge);
}

uint64_t gauge_limit(const struct query *query, unsigned gauge)
{
	if (!gauge_name(query->view->fabric->dialect, gauge))
		return 0;
	return as_shown(query, gauge, raw_limit(query->thresholds, gauge));
}

/* For opareport -L limits only what is read from a fabric, and so nothing in a snapshot. */
static const struct reading *reading_of(const struct query *query, port_id port)
{
	const struct reading *reading = counters_reading(query->view->counters, port);

	if (query->exact_focus && !selection_has_port(query->focus, port) &&
	    !view_is_opa_snapshot(query->view))
		return NULL;
	return reading && reading->at_ms ? reading : NULL;
}

static unsigned lanes_down(const struct port *port)
{
	return port->lanes_in && port->lanes_in < port->rate.width
		       ? port->rate.width - port->lanes_in
		       : 0;
}

static bool is_breached(const struct query *query, port_id port, const struct reading *reading,
			unsigned gauge, uint64_t *value)
{
	const struct fabric *fabric = query->view->fabric;
	uint64_t limit = raw_limit(query->thresholds, gauge);

	if (!limit || !gauge_name(fabric->dialect, gauge))
		return false;
	if (gauge == GAUGE_QUALITY) {
		*value = reading->quality;
		return reading->has_quality && *value < limit;
	}
	if (gauge == GAUGE_LANES_DOWN) {
		*value = lanes_down(fabric_port(fabric, port));
		return thresholds_exceeded(query->thresholds, limit, *value);
	}
	*value = reading->values[gauge];
	/* A narrow InfiniBand counter that has stopped may be past any threshold. */
	return thresholds_exceeded(query->thresholds, limit, *value) ||
	       (fabric->dialect == DIALECT_IB && reading->saturated & COUNTER_BIT(gauge));
}

size_t port_breaches(const struct query *query, port_id port, struct breach breaches[GAUGE_COUNT])
{
	const struct reading *reading = reading_of(query, port);
	size_t count = 0;

	for (size_t i = 0; reading && i < gauge_count; i++) {
		unsigned gauge = gauge_checked_in_place_of(gauge_order[i]);
		uint64_t value;

		if (is_breached(query, port, reading, gauge, &value))
			breaches[count++] = (struct breach){ gauge, as_shown(query, gauge, value),
							     gauge_limit(query, gauge) };
	}
	return count;
}

struct link_errors link_errors_find(const struct query *query)
{
	const struct fabric *fabric = query->view->fabric;
	struct link_errors errors = { .links = links_in_scope(fabric, LINKS_ALL, query->focus) };
	struct breach breaches[GAUGE_COUNT];
	size_t kept = 0;

	for (size_t i = 0; i < errors.links.ports.count; i++) {
		port_id lead = errors.links.ports.items[i];
		port_id ends[] = { lead, fabric_port(fabric, lead)->peer };
		bool checked = false, breached = false;

		for (size_t end = 0; end < COUNT_OF(ends); end++) {
			checked = checked || reading_of(query, ends[end]);
			breached = breached || port_breaches(query, ends[end], breaches);
		}
		errors.checked += checked;
		if (breached)
			errors.links.ports.items[kept++] = lead;
	}
	errors.links.ports.count = kept;
	return errors;
}
