#include <pthread.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/inventory.h"

/* A field a counter and dialect, since each dialect has its own name for it. */
static struct field counter_fields[2][COUNTER_COUNT];
static pthread_once_t fields_made = PTHREAD_ONCE_INIT;

static struct value get_counter(struct row *row, const struct field *field)
{
	return value_of_amount(counters_total(row->view->counters, row->port, field->argument));
}

static void make_fields(void)
{
	for (size_t dialect = 0; dialect < COUNT_OF(counter_fields); dialect++)
		for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
			counter_fields[dialect][counter] = (struct field){
				.key = counter_infos[counter].names[dialect],
				.title = counter_infos[counter].title,
				.help = counter_infos[counter].help,
				.show = SHOW_NUMBER,
				.width = 10,
				.argument = counter,
				.get = get_counter,
			};
}

static struct value get_quality(struct row *row, const struct field *field)
{
	const struct reading *reading = counters_reading(row->view->counters, row->port);

	(void)field;
	return reading && reading->has_quality ? value_uint(reading->quality) : value_none();
}

static struct value get_answered(struct row *row, const struct field *field)
{
	const struct reading *reading = counters_reading(row->view->counters, row->port);

	(void)field;
	return value_text(!reading ? NULL : reading->unanswered ? "no" : "yes");
}

/* The names of the counters that have the field's status. */
static struct value get_names(struct row *row, const struct field *field)
{
	const struct reading *reading = counters_reading(row->view->counters, row->port);
	const struct trend *trend = counters_trend(row->view->counters, row->port);
	uint64_t mask = reading ? reading->saturated : 0;

	if (field->argument == COUNTER_CLEARED)
		mask = trend ? trend->cleared : 0;
	row->scratch[0] = '\0';
	for (; mask; mask &= mask - 1) {
		const char *name =
			counter_infos[__builtin_ctzll(mask)].names[row->view->fabric->dialect];

		if (name)
			text_append(row->scratch, CELL_SIZE, " ", "%s", name);
	}
	return value_text(*row->scratch ? row->scratch : NULL);
}

/* clang-format off */
static const struct field field_quality = { "LinkQualityIndicator", "Quality",
	"From 1, bad, to 5, excellent", SHOW_NUMBER, 7, 0, get_quality, NULL };

/* CSV and JSON give bare numbers or nothing, and these say why. */
static const struct field status_fields[] = {
	{ "answered", "Answered", "Whether the port's agent replied",
	  SHOW_TEXT, 8, 0, get_answered, NULL },
	{ "saturated", "Saturated", "Counters that stand at their maximum",
	  SHOW_TEXT, 20, COUNTER_SATURATED, get_names, NULL },
	{ "cleared", "Cleared", "Counters that someone cleared during the interval",
	  SHOW_TEXT, 20, COUNTER_CLEARED, get_names, NULL },
};
/* clang-format on */

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct fabric *fabric = query->view->fabric;

	(void)err;
	pthread_once(&fields_made, make_fields);
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		if (counter_fields[fabric->dialect][counter].key)
			LIST_ADD(&sheet->fields, &counter_fields[fabric->dialect][counter]);
	if (fabric->dialect == DIALECT_OPA)
		LIST_ADD(&sheet->fields, &field_quality);
	for (size_t i = 0; i < COUNT_OF(status_fields); i++)
		LIST_ADD(&sheet->fields, &status_fields[i]);

	FOR_EACH_PORT(fabric, id) {
		const struct port *port = fabric_port(fabric, id);
		bool linked = port->peer != NO_PORT || port->mute_peer;

		if (linked &&
		    selection_has_link(query->focus, id, query->exact_focus ? NO_PORT : port->peer))
			LIST_ADD(&sheet->rows, id);
	}
	inventory_sort_ports(sheet);
	return 0;
}

const struct sheet_type counter_sheet = {
	.name = "counters",
	.fields = (const struct field *const[]){ &field_guid, &field_port, &field_name, NULL },
	.build = build,
	.locate = row_locate_port,
};
