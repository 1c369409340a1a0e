/* Prometheus' text format, for node_exporter's textfile collector. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "exports.h"
#include "fabscope/analysis/health.h"
#include "fabscope/analysis/inventory.h"

struct metrics {
	const struct view *view;
	struct out *out;
	char *source; /* the label that keeps the subnets of one host apart */
	struct sheet *ports;
	char **labels; /* by row of `ports`; NULL for a row that would repeat another's series */
};

static void begin_family(const struct metrics *metrics, const char *name, const char *type,
			 const char *help)
{
	out_printf(metrics->out, "# HELP fabscope_%s %s.\n# TYPE fabscope_%s %s\n", name, help,
		   name, type);
}

static void print_sample(const struct metrics *metrics, const char *name, const char *labels,
			 uint64_t value)
{
	struct out *out = metrics->out;

	out_str(out, "fabscope_");
	out_str(out, name);
	out_char(out, '{');
	out_str(out, metrics->source);
	out_str(out, labels);
	out_str(out, "} ");
	out_uint(out, value, 0);
	out_char(out, '\n');
}

static void print_gauge(const struct metrics *metrics, const char *name, const char *help,
			uint64_t value)
{
	begin_family(metrics, name, "gauge", help);
	print_sample(metrics, name, "", value);
}

static void print_end(const struct fabric *fabric, port_id id, const char *prefix, struct out *out)
{
	const struct port *port = fabric_port(fabric, id);

	out_printf(out, ",%sguid=\"", prefix);
	out_hex(out, fabric_node(fabric, port->node)->guid, 16);
	out_printf(out, "\",%sport=\"%u\",%sname=", prefix, port->number, prefix);
	print_quoted(out, fabric_node_name(fabric, port->node));
}

static void make_labels(struct metrics *metrics)
{
	const struct fabric *fabric = metrics->view->fabric;
	struct names seen = { 0 };

	metrics->labels = xcalloc(metrics->ports->rows.count, sizeof(char *));
	for (size_t i = 0; i < metrics->ports->rows.count; i++) {
		port_id port = metrics->ports->rows.items[i];
		const struct node *node = fabric_node_of(fabric, port);
		bool has_twin = node->twin != NO_NODE || fabric_find_node(fabric, node->guid) !=
								 fabric_port(fabric, port)->node;
		size_t distinct = seen.count;
		struct out labels = { 0 };

		print_end(fabric, port, "", &labels);
		if (has_twin && names_add(&seen, labels.data, labels.size) < distinct)
			free(labels.data);
		else
			metrics->labels[i] = out_take(&labels);
	}
	names_free(&seen);
}

static int print_fabric(const struct metrics *metrics, const struct query *query, struct error *err)
{
	const struct fabric_totals *totals = &metrics->view->fabric->totals;
	struct sheet *health = sheet_build(&health_sheet, query, err);
	uint64_t by_tone[TONE_BAD + 1] = { 0 };
	struct row row;

	if (!health)
		return -1;
	for (size_t i = 0; i < health->rows.count; i++) {
		sheet_row(health, i, &row);
		by_tone[row.tone]++;
	}
	sheet_free(health);
	print_gauge(metrics, "adapters", "Host adapters in the fabric", totals->adapters);
	print_gauge(metrics, "switches", "Switches in the fabric", totals->switches);
	print_gauge(metrics, "links", "Links that are up", totals->links);
	print_gauge(metrics, "unanswered_nodes", "Nodes that do not answer",
		    totals->silent_nodes + totals->mute_ports);
	begin_family(metrics, "findings", "gauge", "Findings of the health report");
	print_sample(metrics, "findings", ",severity=\"critical\"", by_tone[TONE_BAD]);
	print_sample(metrics, "findings", ",severity=\"warning\"", by_tone[TONE_WARNING]);
	print_sample(metrics, "findings", ",severity=\"notice\"", by_tone[TONE_NOTICE]);
	return 0;
}

static void print_links(const struct metrics *metrics)
{
	const struct fabric *fabric = metrics->view->fabric;

	begin_family(metrics, "port_info", "gauge",
		     "The far end, state, width and speed of each linked port");
	for (size_t i = 0; i < metrics->ports->rows.count; i++) {
		const struct port *port = fabric_port(fabric, metrics->ports->rows.items[i]);
		struct rate rate = port_true_rate(port);
		struct out labels = { 0 };

		if (!metrics->labels[i])
			continue;
		out_str(&labels, metrics->labels[i]);
		if (port->peer != NO_PORT)
			print_end(fabric, port->peer, "peer_", &labels);
		out_printf(&labels, ",state=\"%s\",width=\"%s\",speed=\"%s\"",
			   port_state_name(port->state), rate_width_text(rate).text,
			   rate_speed_text(rate).text);

		char *text = out_take(&labels);

		print_sample(metrics, "port_info", text, 1);
		free(text);
	}
}

/* Each returns false where the port has no sample. */
typedef bool sampler(const struct view *view, port_id port, enum counter counter, uint64_t *value);

static bool sample_capacity(const struct view *view, port_id port, enum counter counter,
			    uint64_t *value)
{
	(void)counter;
	*value = (uint64_t)fabric_port_capacity(view->fabric, port);
	return *value;
}

static bool sample_saturated(const struct view *view, port_id port, enum counter counter,
			     uint64_t *value)
{
	const struct reading *reading = counters_reading(view->counters, port);

	(void)counter;
	*value = reading ? __builtin_popcountll(reading->saturated) : 0;
	return *value;
}

static bool sample_quality(const struct view *view, port_id port, enum counter counter,
			   uint64_t *value)
{
	const struct reading *reading = counters_reading(view->counters, port);

	(void)counter;
	*value = reading ? reading->quality : 0;
	return reading && reading->has_quality && !reading->unanswered;
}

/* A saturated counter has no sample, since a flat line would read as a rate of zero. */
static bool sample_counter(const struct view *view, port_id port, enum counter counter,
			   uint64_t *value)
{
	struct counter_amount total = counters_total(view->counters, port, counter);

	*value = total.amount *
		 (counter_is_data(counter) ? counter_word_bytes(view->fabric->dialect) : 1);
	return total.status == COUNTER_KNOWN;
}

static void print_family(const struct metrics *metrics, const char *name, const char *help,
			 sampler *sample, enum counter counter)
{
	bool begun = false;

	for (size_t i = 0; i < metrics->ports->rows.count; i++) {
		uint64_t value;

		if (!metrics->labels[i] ||
		    !sample(metrics->view, metrics->ports->rows.items[i], counter, &value))
			continue;
		if (!begun)
			begin_family(metrics, name, counter == COUNTER_COUNT ? "gauge" : "counter",
				     help);
		begun = true;
		print_sample(metrics, name, metrics->labels[i], value);
	}
}

static void print_counter(const struct metrics *metrics, enum counter counter)
{
	const struct counter_info *info = &counter_infos[counter];
	char name[64];

	snprintf(name, sizeof(name), "port_%s%s_total", info->title,
		 counter_is_data(counter) ? " bytes" : "");
	for (char *letter = name; *letter; letter++)
		*letter = *letter == ' ' ? '_' : (char)tolower((uint8_t)*letter);
	print_family(metrics, name, counter_is_data(counter) ? info->title : info->help,
		     sample_counter, counter);
}

int print_metrics(struct printer *printer, const struct report *report, struct error *err)
{
	struct metrics metrics = { .view = printer->query->view, .out = printer->out };
	struct out source = { 0 };

	(void)report;
	metrics.ports = sheet_build(&counter_sheet, printer->query, err);
	if (!metrics.ports)
		return -1;
	out_str(&source, "source=");
	print_quoted(&source, metrics.view->status.name);
	metrics.source = out_take(&source);
	make_labels(&metrics);

	int result = print_fabric(&metrics, printer->query, err);

	if (result == 0) {
		print_links(&metrics);
		print_family(&metrics, "port_capacity_bytes_per_second",
			     "What the link can carry each way", sample_capacity, COUNTER_COUNT);
		print_family(&metrics, "port_quality", "Link quality, from 1 to 5", sample_quality,
			     COUNTER_COUNT);
		print_family(&metrics, "port_saturated",
			     "How many of the port's counts stand at their maximum",
			     sample_saturated, COUNTER_COUNT);
		for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
			print_counter(&metrics, counter);
	}
	for (size_t i = 0; i < metrics.ports->rows.count; i++)
		free(metrics.labels[i]);
	free(metrics.labels);
	free(metrics.source);
	sheet_free(metrics.ports);
	return result;
}
