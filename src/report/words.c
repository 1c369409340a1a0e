/* opareport's words for types, widths, speeds and times, and its smallest elements. */
#include <stdio.h>

#include "pieces.h"

void print_separator(struct printer *printer)
{
	out_str(printer->out, "----------------------------------------"
			      "---------------------------------------\n");
}

const char *type_word(enum node_type type)
{
	switch (type) {
	case NODE_ADAPTER:
		return "FI";
	case NODE_SWITCH:
		return "SW";
	case NODE_ROUTER:
		return "RT";
	}
	return "??";
}

const char *shown_name(const struct printer *printer, node_id node)
{
	return printer->options->no_names ? HIDDEN_NAME
					  : fabric_node_name(printer_fabric(printer), node);
}

void print_padded(struct out *out, const char *text, size_t width)
{
	size_t length = strlen(text);

	out_text(out, text);
	if (length < width)
		out_spaces(out, width - length);
}

void print_detail(struct printer *printer, unsigned indent, const char *label, const char *text)
{
	if (!text)
		return;
	out_spaces(printer->out, indent);
	out_str(printer->out, label);
	out_str(printer->out, ": ");
	out_text(printer->out, text);
	out_char(printer->out, '\n');
}

void put_detail(struct printer *printer, const char *name, const char *text)
{
	if (text)
		tree_text(printer->tree, name, text);
}

void put_remark(struct printer *printer, const char *text)
{
	struct tree *tree = printer->tree;

	if (tree->syntax != TREE_XML)
		return;
	if (tree->in_start_tag)
		out_char(tree->out, '>');
	else
		tree_join_line(tree);
	tree->in_start_tag = false;
	out_printf(tree->out, " <!-- %s -->\n", text);
}

static struct short_text width_word(unsigned lanes)
{
	struct short_text word = { "None" };

	if (lanes)
		snprintf(word.text, sizeof(word.text), "%u", lanes);
	return word;
}

struct short_text widths_word(uint16_t widths)
{
	struct short_text list = { "" };

	for (unsigned lanes = 1; lanes < 16; lanes++)
		if (widths >> lanes & 1)
			text_append(list.text, sizeof(list.text), ",", "%s",
				    width_word(lanes).text);
	return *list.text ? list : width_word(0);
}

static const char *lane_speed_word(enum speed speed)
{
	switch (speed) {
	case SPEED_NONE:
		return "None";
	case SPEED_OPA_12G:
		return "12.5Gb";
	case SPEED_OPA_25G:
		return "25Gb";
	case SPEED_OPA_50G:
		return "50Gb";
	case SPEED_OPA_100G:
		return "100Gb";
	case SPEED_UNNAMED:
		return "Unk";
	default:
		return speed_name(speed);
	}
}

struct short_text speed_word(struct rate rate)
{
	struct short_text word = { "" };

	if (rate.speed == SPEED_UNNAMED)
		snprintf(word.text, sizeof(word.text), "Unk(0x%04X)", rate.raw_speed);
	else
		text_append(word.text, sizeof(word.text), "", "%s", lane_speed_word(rate.speed));
	return word;
}

struct short_text speeds_word(uint16_t speeds)
{
	/* FDR10 is one vendor's, and its absence does not break a range. */
	unsigned standard = speeds | (speeds >> SPEED_FDR & 1U) << SPEED_FDR10;
	struct short_text list = { "" };

	for (unsigned speed = SPEED_SDR; speed <= SPEED_UNNAMED; speed++) {
		unsigned last = speed;

		if (!(speeds >> speed & 1))
			continue;
		text_append(list.text, sizeof(list.text), ",", "%s", lane_speed_word(speed));
		/* InfiniBand has too many speeds for the columns, so a run of them is a range. */
		while (last < SPEED_XDR && standard >> (last + 1) & 1)
			last++;
		if (last > speed + 1) {
			text_append(list.text, sizeof(list.text), "-", "%s", lane_speed_word(last));
			speed = last;
		}
	}
	return *list.text ? list : speed_word((struct rate){ 0 });
}

struct short_text rate_code_word(enum dialect dialect, unsigned code)
{
	if (code < 2)
		return code ? (struct short_text){ "1g" } : (struct short_text){ "any" };
	return nominal_rate_text(nominal_rate_of_code(dialect, code)
					 ?: nominal_rate_of_code(DIALECT_IB, code));
}

struct short_text timeout_word(unsigned exponent)
{
	/* opareport's figures, which drift from the true ones. */
	static const uint16_t amounts[] = { 4,	8,  16, 32,  65,  131, 262, 524, 1,  2,	 4,
					    8,	16, 33, 67,  134, 268, 536, 1,	 2,  4,	 8,
					    16, 32, 65, 135, 4,	  9,   18,  36,	 73, 146 };
	static const char *const units[] = { "us", "ms", "s ", "m " };
	struct short_text word = { "   0 ms" };

	if (exponent < COUNT_OF(amounts))
		snprintf(word.text, sizeof(word.text), "%4u %s", amounts[exponent],
			 units[(exponent >= 8) + (exponent >= 18) + (exponent >= 26)]);
	return word;
}

unsigned widths_number(enum dialect dialect, uint16_t widths)
{
	static const unsigned ib_lanes[] = { 1, 4, 8, 12, 2 };
	unsigned bits = 0;

	if (dialect == DIALECT_OPA)
		return widths >> 1;
	for (unsigned bit = 0; bit < COUNT_OF(ib_lanes); bit++)
		bits |= (widths >> ib_lanes[bit] & 1U) << bit;
	return bits;
}

unsigned speeds_number(enum dialect dialect, uint16_t speeds)
{
	return (speeds & ~(1U << SPEED_UNNAMED)) >>
	       (dialect == DIALECT_OPA ? SPEED_OPA_12G : SPEED_SDR);
}

void put_node_type(struct printer *printer, enum node_type type)
{
	tree_text(printer->tree, "NodeType", type_word(type));
	tree_uint(printer->tree, "NodeType_Int", type);
}

const char *node_details(const struct printer *printer, node_id node)
{
	return fabric_node_record(printer_fabric(printer), node, NODE_DETAILS).data;
}

void put_node_name(struct printer *printer, node_id node)
{
	if (!printer->options->no_names)
		tree_text(printer->tree, "NodeDesc", shown_name(printer, node));
	put_detail(printer, "NodeDetails", node_details(printer, node));
}

void put_rate(struct printer *printer, unsigned nominal_mbps)
{
	tree_text(printer->tree, "Rate", nominal_rate_text(nominal_mbps).text);
	tree_uint(printer->tree, "Rate_Int",
		  nominal_rate_code(printer_fabric(printer)->dialect, nominal_mbps));
}

void open_with_guid(struct printer *printer, const char *name, uint64_t guid)
{
	tree_open(tree_repeat(printer->tree), name);
	tree_attributef(printer->tree, "id", "0x%016llx", (unsigned long long)guid);
}

void open_with_port(struct printer *printer, const char *name, port_id port)
{
	const struct fabric *fabric = printer_fabric(printer);

	tree_open(tree_repeat(printer->tree), name);
	tree_attributef(printer->tree, "id", "0x%016llx:%u",
			(unsigned long long)fabric_node_of(fabric, port)->guid,
			fabric_port(fabric, port)->number);
}
