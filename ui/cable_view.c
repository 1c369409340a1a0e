#include "cable_view.h"

#include <stdio.h>
#include <string.h>

#include "fabscope/analysis/cable_counters.h"
#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/opa_fields.h"
#include "fabscope/analysis/watch.h"
#include "fabscope/base/clock.h"
#include "fabscope/model/cable.h"
#include "fabscope/model/opa.h"

enum {
	LABEL_WIDTH = 20,
	NUMBER_WIDTH = 10,
	LONGEST_SPARKLINE = 60,
	WIDEST_END = 2 * NUMBER_WIDTH + LONGEST_SPARKLINE + 4
};

/* A line of the comparison: a label, then a cell for each end. */
struct line {
	const char *label;
	enum counter counter;
	void (*draw)(const struct view *view, port_id port, enum counter counter, struct pen *pen);
};

void cable_line(struct area *area, const char *label, struct pen cells[2])
{
	struct pen pen = pen_next(area);
	struct pen title = pen_take(&pen, LABEL_WIDTH);
	int width = MIN(pen_room(&pen) / 2, WIDEST_END);

	pen_printf(&title, ROLE_LABEL, " %s", label);
	for (size_t end = 0; end < 2; end++) {
		cells[end] = pen_take(&pen, width - 1);
		pen_take(&pen, 1);
	}
}

static void draw_line(const struct view *view, const port_id ends[2], struct line line,
		      struct area *area)
{
	struct pen cells[2];

	cable_line(area, line.label, cells);
	for (size_t end = 0; end < 2 && ends[end] != NO_PORT; end++)
		line.draw(view, ends[end], line.counter, &cells[end]);
}

static void draw_name(const struct view *view, port_id id, enum counter counter, struct pen *pen)
{
	const struct port *port = fabric_port(view->fabric, id);
	const char *name = fabric_node_name(view->fabric, port->node);
	char number[16];
	int length = snprintf(number, sizeof(number), " port %u", port->number);

	(void)counter;
	pen_cell(pen, ROLE_STRONG, name, MIN(draw_width(name), pen_room(pen) - length), ALIGN_LEFT);
	pen_text(pen, ROLE_STRONG, number);
}

static void draw_state(const struct view *view, port_id id, enum counter counter, struct pen *pen)
{
	const struct port *port = fabric_port(view->fabric, id);
	const struct reading *reading = counters_reading(view->counters, id);

	(void)counter;
	if (fabric_node(view->fabric, port->node)->gone) {
		pen_text(pen, ROLE_QUIET, "out of reach");
	} else if (port->peer == NO_PORT && !port->mute_peer) {
		pen_text(pen, ROLE_BAD, "down");
		if (opa_inactive_reason(view->fabric, id))
			pen_printf(pen, ROLE_PLAIN, ", %s", opa_inactive_reason(view->fabric, id));
		else if (port->physical != PHYSICAL_UNKNOWN && port->physical != PHYSICAL_LINK_UP)
			pen_printf(pen, ROLE_PLAIN, ", %s", physical_state_name(port->physical));
	} else {
		pen_text(pen, port->state == STATE_ACTIVE ? ROLE_GOOD : ROLE_NOTICE,
			 port->state ? port_state_name(port->state) : "up");
		pen_printf(pen, ROLE_PLAIN, " %s", rate_text(port_true_rate(port)).text);
		if (reading && reading->has_quality)
			pen_printf(pen, reading->quality < 4 ? ROLE_WARNING : ROLE_PLAIN,
				   " quality %u", reading->quality);
	}
}

/* Only damage is recorded on a port that is not watched. */
static bool has_history(const struct view *view, port_id port, enum counter counter)
{
	size_t count;
	const struct counter_step *steps = counters_history(view->counters, port, &count);

	while (count-- > 0)
		if (steps[count].counter == counter)
			return true;
	return false;
}

static void draw_history(const struct view *view, port_id port, enum counter counter,
			 enum role role, struct pen *pen)
{
	double amounts[LONGEST_SPARKLINE + 1];
	int count = MIN(pen_room(pen) - 1, LONGEST_SPARKLINE);
	bool is_traffic = counter_infos[counter].class == CLASS_TRAFFIC;
	const struct port *end = fabric_port(view->fabric, port);
	double top = rate_bytes_per_second(end->rate.width ? end->rate : end->last_rate) /
		     counter_word_bytes(view->fabric->dialect);

	if (count <= 0 || !view->status.live ||
	    (counter_infos[counter].class != CLASS_DAMAGE && !has_history(view, port, counter)))
		return;
	/* The second under way has only part of its traffic, but an error must show at once. */
	watch_history(view, port, counter, clock_ms(), amounts, count + is_traffic);
	pen_text(pen, ROLE_PLAIN, " ");
	pen_sparkline(pen, role, amounts, count, is_traffic ? top : 0);
}

static void draw_traffic(const struct view *view, port_id port, enum counter counter,
			 struct pen *pen)
{
	struct value rate = value_of_rate(cable_traffic_out(view, port), 1);
	double capacity = fabric_port_capacity(view->fabric, port);
	struct value share = rate.kind == VALUE_REAL && capacity > 0
				     ? value_real(MIN(100 * rate.real / capacity, 100))
				     : value_none();

	pen_value(pen, rate, SHOW_BYTE_RATE, NUMBER_WIDTH);
	pen_value(pen, share, SHOW_PERCENT, NUMBER_WIDTH);
	draw_history(view, port, counter, ROLE_GRAPH, pen);
}

static void draw_module(const struct view *view, port_id port, enum counter counter,
			struct pen *pen)
{
	struct cable cable;

	(void)counter;
	if (cable_of_port(view->fabric, port, &cable))
		pen_printf(pen, ROLE_PLAIN, "%s %s", cable.serial, cable.vendor);
}

static struct value light_at(struct row *row, port_id port)
{
	row_about_port(row, port);
	return field_value(&field_module_rx_power, row);
}

/* Cleaning or reseating a connector shows here before it shows in the errors. */
static void draw_light(const struct view *view, port_id port, enum counter counter, struct pen *pen)
{
	struct value dbm = light_at(&(struct row){ .view = view }, port);

	(void)counter;
	if (dbm.kind == VALUE_REAL)
		pen_printf(pen, tone_role(dbm.tone), "%.1f dBm on the dimmest lane", dbm.real);
}

static void draw_titles(const struct view *view, port_id port, enum counter counter,
			struct pen *pen)
{
	int seconds = MIN(pen_room(pen) - 2 * NUMBER_WIDTH - 1, LONGEST_SPARKLINE);

	(void)port;
	(void)counter;
	pen_cell(pen, ROLE_QUIET, "total", NUMBER_WIDTH, ALIGN_RIGHT);
	if (!view->status.live)
		return;
	pen_cell(pen, ROLE_QUIET, "new", NUMBER_WIDTH, ALIGN_RIGHT);
	if (seconds >= (int)strlen("last 7s"))
		pen_printf(pen, ROLE_QUIET, seconds >= 8 ? " last %d s" : " last %ds", seconds);
}

static void draw_amount(struct value value, enum show show, struct pen *pen)
{
	char buffer[CELL_SIZE];

	if (value.kind == VALUE_UINT && !value.uint)
		value.tone = TONE_QUIET;
	if (draw_width(value_format(value, show, buffer)) >= NUMBER_WIDTH && value.uint) {
		struct short_text scaled = text_scaled((double)value.uint);
		char *point = strchr(scaled.text, '.');

		/* The mark takes the room of the decimals. */
		if (point && value.kind != VALUE_UINT)
			memmove(point, point + strspn(point, ".0123456789"), 2);
		snprintf(buffer, sizeof(buffer), "%s%s%s", show == SHOW_CHANGE ? "+" : "",
			 scaled.text,
			 value.kind == VALUE_SATURATED ? " max"
			 : value.kind == VALUE_CLEARED ? " clr"
						       : "");
		pen_cell(pen, tone_role(value.tone),
			 value.kind == VALUE_UNANSWERED ? "no reply" : buffer, NUMBER_WIDTH,
			 ALIGN_RIGHT);
	} else {
		pen_value(pen, value, show, NUMBER_WIDTH);
	}
}

static void draw_counter(const struct view *view, port_id port, enum counter counter,
			 struct pen *pen)
{
	struct value total = value_of_amount(counters_total(view->counters, port, counter));
	struct value gained = value_of_amount(counters_gained(view->counters, port, counter));
	bool is_damage = counter_infos[counter].class == CLASS_DAMAGE;

	draw_amount(total, SHOW_COUNT, pen);
	if (!view->status.live || total.kind == VALUE_UNSUPPORTED)
		return;
	if (gained.uint && is_damage)
		gained.tone = TONE_BAD;
	draw_amount(gained.kind == VALUE_UNANSWERED && !gained.uint ? value_none() : gained,
		    SHOW_CHANGE, pen);
	draw_history(view, port, counter, is_damage ? ROLE_BAD : ROLE_GRAPH, pen);
}

/* The COUNTER_BITs to show, most telling first, so that a short area keeps those. */
static void rank_counters(const struct view *view, const port_id ends[2], unsigned show,
			  uint64_t ranks[4])
{
	const uint64_t damage = counter_class_mask(CLASS_DAMAGE);
	const uint64_t usual = COUNTER_BIT(COUNTER_SYMBOL_ERRORS) |
			       COUNTER_BIT(COUNTER_LINK_DOWNS) | COUNTER_BIT(COUNTER_RCV_ERRORS);
	uint64_t present = 0, nonzero = 0, grown = 0;

	for (size_t end = 0; end < 2 && ends[end] != NO_PORT; end++) {
		const struct reading *reading = counters_reading(view->counters, ends[end]);

		grown |= counters_grown(view->counters, ends[end]);
		for (enum counter counter = 0; reading && counter < COUNTER_COUNT; counter++)
			nonzero |= reading->values[counter] ? COUNTER_BIT(counter) : 0;
		present |= reading ? reading->present & ~counter_class_mask(CLASS_TRAFFIC) : 0;
	}
	ranks[0] = present & damage & grown;
	ranks[1] = present & damage & nonzero;
	ranks[2] = present & (nonzero | usual);
	ranks[3] = show & CABLE_SHOW_ALL ? present : 0;
}

static void draw_counters(const struct view *view, const port_id ends[2], unsigned show,
			  struct area *area)
{
	uint64_t ranks[4], chosen = 0;

	rank_counters(view, ends, show, ranks);
	if (ranks[2])
		draw_line(view, ends, (struct line){ "", COUNTER_COUNT, draw_titles }, area);
	for (size_t rank = 0; rank < COUNT_OF(ranks); rank++)
		for (uint64_t rest = ranks[rank];
		     rest && __builtin_popcountll(chosen) < area->height; rest &= rest - 1)
			chosen |= rest & -rest;
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		if (chosen & COUNTER_BIT(counter))
			draw_line(view, ends,
				  (struct line){ counter_infos[counter].title, counter,
						 draw_counter },
				  area);
}

void draw_cable_ends(const struct view *view, const port_id ends[2], unsigned show,
		     struct area *area)
{
	struct cable cable;

	draw_line(view, ends, (struct line){ "", COUNTER_COUNT, draw_name }, area);
	if (show & CABLE_SHOW_LINK) {
		draw_line(view, ends, (struct line){ "State", COUNTER_COUNT, draw_state }, area);
		if (view->status.live)
			draw_line(view, ends,
				  (struct line){ "Sending", COUNTER_XMIT_DATA, draw_traffic },
				  area);
		if (cable_of_port(view->fabric, ends[0], &cable))
			draw_line(view, ends,
				  (struct line){ "Cable serial", COUNTER_COUNT, draw_module },
				  area);
		if (light_at(&(struct row){ .view = view }, ends[0]).kind)
			draw_line(view, ends,
				  (struct line){ "Light received", COUNTER_COUNT, draw_light },
				  area);
	}
	draw_counters(view, ends, show, area);
}
