/* A port's counters in opareport's layouts. */
#include <stdio.h>

#include "pieces.h"

struct counter_line {
	enum counter counter;
	const char *label;
	const char *group; /* the heading of the full form, on each group's first line */
};

/* Each dialect shows those that it has. */
static const struct counter_line lines[] = {
	{ COUNTER_CONGESTION_DISCARDS, "Congestion Discards", "Performance: Congestion" },
	{ COUNTER_RCV_FECN, "Rcv FECN", NULL },
	{ COUNTER_RCV_BECN, "Rcv BECN", NULL },
	{ COUNTER_MARK_FECN, "Mark FECN", NULL },
	{ COUNTER_XMIT_TIME_CONGESTED, "Xmit Time Congestion", NULL },
	{ COUNTER_XMIT_WAIT, "Xmit Wait", NULL },
	{ COUNTER_XMIT_WASTED_BANDWIDTH, "Xmit Wasted BW", "Performance: Bubbles" },
	{ COUNTER_XMIT_WAIT_DATA, "Xmit Wait Data", NULL },
	{ COUNTER_RCV_BUBBLE, "Rcv Bubble", NULL },
	{ COUNTER_UNCORRECTABLE, "Uncorrectable Errors", "Errors: Signal Integrity" },
	{ COUNTER_SYMBOL_ERRORS, "Symbol Errors", NULL },
	{ COUNTER_LINK_DOWNS, "Link Downed", NULL },
	{ COUNTER_RCV_ERRORS, "Rcv Errors", NULL },
	{ COUNTER_BUFFER_OVERRUNS, "Exc. Buffer Overrun", NULL },
	{ COUNTER_FM_CONFIG_ERRORS, "FM Config Errors", NULL },
	{ COUNTER_LINK_RECOVERIES, "Link Error Recovery", NULL },
	{ COUNTER_LOCAL_INTEGRITY, "Local Link Integ Err", NULL },
	{ COUNTER_RCV_REMOTE_PHYSICAL, "Rcv Rmt Phys Err", NULL },
	{ COUNTER_FEC_UNCORRECTABLE, "FEC Uncorrectable", NULL },
	{ COUNTER_FEC_CORRECTABLE, "FEC Correctable", NULL },
	{ COUNTER_FEC_CORRECTED_SYMBOLS, "FEC Symbols Fixed", NULL },
	{ COUNTER_XMIT_CONSTRAINT, "Xmit Constraint", "Errors: Security" },
	{ COUNTER_RCV_CONSTRAINT, "Rcv Constraint", NULL },
	{ COUNTER_RCV_SWITCH_RELAY, "Rcv Sw Relay Err", "Errors: Routing and Other" },
	{ COUNTER_XMIT_DISCARDS, "Xmit Discards", NULL },
	{ COUNTER_VL15_DROPPED, "VL15 Dropped", NULL },
	{ COUNTER_QP1_DROPPED, "QP1 Dropped", NULL },
};

/* One port's counters, on their way out. */
struct block {
	struct out *out;
	const struct reading *reading;
	enum dialect dialect;
	unsigned indent;
	bool mid_line; /* the left of two columns is written */
};

static const struct reading *shown_reading(const struct printer *printer, port_id port)
{
	const struct reading *reading = counters_reading(printer->query->view->counters, port);

	return reading && reading->at_ms && !printer->options->persistent ? reading : NULL;
}

/* An Omni-Path port has all of its dialect's counters; an InfiniBand one, those that it offers. */
static bool has_counter(enum dialect dialect, const struct reading *reading, enum counter counter)
{
	if (dialect == DIALECT_OPA)
		return counter_infos[counter].names[DIALECT_OPA];
	return reading->present & COUNTER_BIT(counter);
}

static bool block_has(const struct block *block, enum counter counter)
{
	return has_counter(block->dialect, block->reading, counter);
}

const char *saturation_mark(enum dialect dialect, const struct reading *reading,
			    enum counter counter)
{
	return dialect == DIALECT_IB && reading->saturated & COUNTER_BIT(counter) ? " (saturated)"
										  : "";
}

static void print_amount(struct block *block, enum counter counter, const char *label,
			 unsigned label_width, unsigned width)
{
	uint64_t value = block->reading->values[counter];

	print_padded(block->out, label, label_width);
	if (counter_is_data(counter)) {
		out_uint(block->out, counter_megabytes(block->dialect, value), width);
		out_str(block->out, " MB");
	} else {
		out_uint(block->out, value, width);
	}
	out_str(block->out, saturation_mark(block->dialect, block->reading, counter));
}

static void print_cell(struct block *block, enum counter counter, const char *label)
{
	if (!block_has(block, counter))
		return;
	if (!block->mid_line)
		out_spaces(block->out, block->indent + 4);
	print_amount(block, counter, label, counter_is_data(counter) ? 19 : 22, 20);
	out_str(block->out, block->mid_line ? "\n" : " | ");
	block->mid_line = !block->mid_line;
}

static void end_cells(struct block *block)
{
	if (block->mid_line)
		out_char(block->out, '\n');
	block->mid_line = false;
}

static void print_quality(struct block *block)
{
	static const char *const words[] = {
		"Down", "Bad", "Poor", "Good", "VeryGood", "Excellent"
	};
	unsigned quality = block->reading->quality;

	if (block->dialect != DIALECT_OPA)
		return;
	out_spaces(block->out, block->indent + 4);
	out_printf(block->out, "Link Qual Indicator   %20u (%s)\n", quality,
		   quality < COUNT_OF(words) ? words[quality] : "???");
}

static void print_heading(struct block *block, const char *heading)
{
	out_spaces(block->out, block->indent);
	out_str(block->out, heading);
	out_char(block->out, '\n');
}

static void print_status(struct block *block, bool nonzero)
{
	const uint64_t *values = block->reading->values;

	print_heading(block, "PortStatus:");
	print_cell(block, COUNTER_XMIT_DATA, "Xmit Data");
	print_cell(block, COUNTER_XMIT_PACKETS, "Xmit Pkts");
	print_cell(block, COUNTER_RCV_DATA, "Rcv Data");
	print_cell(block, COUNTER_RCV_PACKETS, "Rcv Pkts");
	if (nonzero &&
	    (values[COUNTER_MULTICAST_XMIT_PACKETS] || values[COUNTER_MULTICAST_RCV_PACKETS])) {
		print_cell(block, COUNTER_MULTICAST_XMIT_PACKETS, "MC Xmit Pkts");
		print_cell(block, COUNTER_MULTICAST_RCV_PACKETS, "MC Rcv Pkts");
	}
	end_cells(block);
	print_quality(block);
	for (size_t i = 0; nonzero && i < COUNT_OF(lines); i++) {
		enum counter counter = lines[i].counter;

		if (values[counter])
			print_cell(block, counter,
				   counter == COUNTER_BUFFER_OVERRUNS ? "Exc Buffer Overrun"
								      : lines[i].label);
	}
	end_cells(block);
}

static const char *word_name(enum dialect dialect)
{
	return dialect == DIALECT_OPA ? "Flits" : "Words";
}

static void print_traffic(struct block *block, enum counter counter, const char *label)
{
	if (!block_has(block, counter))
		return;
	out_spaces(block->out, block->indent + 4);
	print_amount(block, counter, label, 12, 20);
	if (counter_is_data(counter))
		out_printf(block->out, " (%llu %s)",
			   (unsigned long long)block->reading->values[counter],
			   word_name(block->dialect));
	out_char(block->out, '\n');
}

static void print_groups(struct block *block)
{
	const char *heading = NULL;

	print_heading(block, "Performance: Transmit");
	print_traffic(block, COUNTER_XMIT_DATA, "Xmit Data");
	print_traffic(block, COUNTER_XMIT_PACKETS, "Xmit Pkts");
	print_traffic(block, COUNTER_MULTICAST_XMIT_PACKETS, "MC Xmt Pkts");
	print_heading(block, "Performance: Receive");
	print_traffic(block, COUNTER_RCV_DATA, "Rcv Data");
	print_traffic(block, COUNTER_RCV_PACKETS, "Rcv Pkts");
	print_traffic(block, COUNTER_MULTICAST_RCV_PACKETS, "MC Rcv Pkts");
	for (const struct counter_line *line = lines; line < lines + COUNT_OF(lines); line++) {
		heading = line->group ?: heading;
		if (!block_has(block, line->counter))
			continue;
		if (heading)
			print_heading(block, heading);
		heading = NULL;
		if (line->counter == COUNTER_UNCORRECTABLE)
			print_quality(block);
		out_spaces(block->out, block->indent + 4);
		print_amount(block, line->counter, line->label, 22, 20);
		out_char(block->out, '\n');
	}
}

void print_counters(struct printer *printer, unsigned indent, port_id port, enum counters_form form)
{
	struct block block = { .out = printer->out,
			       .reading = shown_reading(printer, port),
			       .dialect = printer_fabric(printer)->dialect,
			       .indent = indent };

	if (!block.reading)
		return;
	if (form == COUNTERS_FULL)
		print_groups(&block);
	else
		print_status(&block, form == COUNTERS_NONZERO);
}

static void put_counter(struct printer *printer, const struct reading *reading,
			enum counter counter)
{
	enum dialect dialect = printer_fabric(printer)->dialect;
	const char *name = counter_infos[counter].names[dialect];

	if (!has_counter(dialect, reading, counter))
		return;
	if (*saturation_mark(dialect, reading, counter)) {
		tree_open(printer->tree, name);
		tree_attribute(printer->tree, "saturated", "1");
		tree_close_with_uint(printer->tree, reading->values[counter]);
	} else {
		tree_uint(printer->tree, name, reading->values[counter]);
	}
	if (counter_is_data(counter))
		put_remark(printer, dialect == DIALECT_OPA ? "in Flits" : "in Words");
}

static void put_megabytes(struct printer *printer, const struct reading *reading,
			  enum counter counter)
{
	enum dialect dialect = printer_fabric(printer)->dialect;
	char name[COUNTER_NAME_SIZE];

	if (!has_counter(dialect, reading, counter))
		return;
	snprintf(name, sizeof(name), "%sMB", counter_infos[counter].names[dialect]);
	tree_uint(printer->tree, name, counter_megabytes(dialect, reading->values[counter]));
}

void put_counters(struct printer *printer, port_id port)
{
	const struct reading *reading = shown_reading(printer, port);

	if (!reading)
		return;
	tree_open(printer->tree, "Performance");
	put_megabytes(printer, reading, COUNTER_XMIT_DATA);
	put_counter(printer, reading, COUNTER_XMIT_DATA);
	put_megabytes(printer, reading, COUNTER_RCV_DATA);
	put_counter(printer, reading, COUNTER_XMIT_PACKETS);
	put_counter(printer, reading, COUNTER_RCV_DATA);
	for (size_t i = 0; i < gauge_count; i++) {
		enum counter counter = (enum counter)gauge_order[i];

		if (gauge_order[i] == GAUGE_QUALITY &&
		    printer_fabric(printer)->dialect == DIALECT_OPA)
			tree_uint(printer->tree, "LinkQualityIndicator", reading->quality);
		else if (counter < COUNTER_COUNT && !counter_is_data(counter) &&
			 counter != COUNTER_XMIT_PACKETS)
			put_counter(printer, reading, counter);
	}
	tree_close(printer->tree);
}
