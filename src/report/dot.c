/* The topology for Graphviz. */
#include <stdlib.h>

#include "exports.h"
#include "fabscope/analysis/inventory.h"

void print_quoted(struct out *out, const char *text)
{
	char safe[CELL_SIZE * 4];

	out_char(out, '"');
	for (const char *at = text_escape(safe, sizeof(safe), text); *at; at++) {
		if (*at == '"' || *at == '\\')
			out_char(out, '\\');
		out_char(out, *at);
	}
	out_char(out, '"');
}

/* Nodes that share a GUID must stay apart. */
static void print_id(const struct fabric *fabric, node_id id, struct out *out)
{
	uint64_t guid = fabric_node(fabric, id)->guid;

	out_char(out, '"');
	out_hex(out, guid, 16);
	if (fabric_find_node(fabric, guid) != id)
		out_printf(out, "#%u", id);
	out_char(out, '"');
}

static void print_node(const struct fabric *fabric, node_id id, bool focused, struct out *out)
{
	static const char *const shapes[] = {
		[NODE_ADAPTER] = "ellipse", [NODE_SWITCH] = "box", [NODE_ROUTER] = "diamond"
	};
	const struct node *node = fabric_node(fabric, id);

	out_spaces(out, 2);
	print_id(fabric, id, out);
	out_str(out, " [label=");
	print_quoted(out, fabric_node_name(fabric, id));
	out_printf(out, ", shape=%s%s];\n", shapes[MIN(node->type, NODE_ROUTER)],
		   focused ? "" : ", color=gray, fontcolor=gray");
}

static void print_cable(const struct fabric *fabric, port_id id, struct out *out)
{
	const struct port *near = fabric_port(fabric, id),
			  *far = fabric_port(fabric, fabric_far_end(fabric, id));

	out_spaces(out, 2);
	print_id(fabric, near->node, out);
	out_str(out, " -- ");
	print_id(fabric, far->node, out);
	out_printf(out, " [taillabel=%u, headlabel=%u, ", near->number, far->number);
	if (near->peer == NO_PORT)
		out_str(out, "label=\"down\", style=dashed, color=red];\n");
	else
		out_printf(out, "tooltip=\"%s\"];\n", rate_text(port_true_rate(near)).text);
}

int print_dot(struct printer *printer, const struct report *report, struct error *err)
{
	const struct query *query = printer->query;
	const struct fabric *fabric = query->view->fabric;
	struct sheet *cables = sheet_build(&cable_sheet, query, err);
	struct out *out = printer->out;

	(void)report;
	if (!cables)
		return -1;

	struct bitset cabled = bitset_new(fabric->node_count);

	for (size_t i = 0; i < cables->rows.count; i++) {
		bitset_add(&cabled, fabric_port(fabric, cables->rows.items[i])->node);
		bitset_add(
			&cabled,
			fabric_port(fabric, fabric_far_end(fabric, cables->rows.items[i]))->node);
	}
	out_str(out,
		"graph fabric {\n  graph [overlap=false, ranksep=1.5];\n  edge [fontsize=8];\n");
	FOR_EACH_NODE(fabric, id) {
		bool focused =
			selection_has_node(query->focus, id) && !fabric_node(fabric, id)->gone;

		if (focused || bitset_has(&cabled, id))
			print_node(fabric, id, focused, out);
	}
	for (size_t i = 0; i < cables->rows.count; i++)
		print_cable(fabric, cables->rows.items[i], out);
	out_str(out, "}\n");
	free(cabled.words);
	sheet_free(cables);
	return 0;
}
