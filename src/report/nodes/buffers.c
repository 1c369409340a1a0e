/* bfrctrl: how each Omni-Path port shares out its neighbour's receive buffer. */
#include "nodes.h"
#include "wire_words.h"

enum { TRANSFER_PACKET_BYTES = 128, SMALLEST_UNIT_BYTES = 8 };

struct buffers {
	const void *table, *info;
	const void *far_info; /* or NULL */
	unsigned unit;	      /* bytes in the neighbour's allocation unit, or 0 */
	unsigned space, depth, wire_depth, shared;
};

static struct buffers buffers_of(const struct fabric *fabric, port_id id)
{
	port_id peer = fabric_port(fabric, id)->peer;
	struct buffers buffers = {
		.table = fabric_port_record(fabric, id, PORT_BUFFER_CONTROL).data,
		.info = fabric_port_record(fabric, id, PORT_INFO).data,
		.far_info =
			peer == NO_PORT ? NULL : fabric_port_record(fabric, peer, PORT_INFO).data,
	};

	if (!buffers.table || !buffers.info)
		return (struct buffers){ 0 };
	buffers.depth = replay_depth(buffers.info, false);
	buffers.wire_depth = replay_depth(buffers.info, true);
	buffers.shared = (unsigned)bits_get(buffers.table, OPA_BUFFER_OVERALL_SHARED);
	if (buffers.far_info) {
		buffers.unit = SMALLEST_UNIT_BYTES
			       << bits_get(buffers.far_info, OPA_PORT_BUFFER_ALLOC);
		buffers.space = (unsigned)bits_get(buffers.far_info, OPA_PORT_OVERALL_BUFFER_SPACE);
	}
	return buffers;
}

static void print_end(struct printer *printer, unsigned indent, const char *label, port_id id)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);

	out_printf(printer->out, "%*s%s 0x%016" PRIx64 " %u %s ", (int)indent, "", label,
		   node->guid, port->number, type_word(node->type));
	out_text(printer->out, shown_name(printer, port->node));
	print_line(printer, 1, "(LID %u)", fabric_port_lid(fabric, id));
}

static void print_buffers(struct printer *printer, const struct buffers *buffers)
{
	unsigned unit = buffers->unit;

	print_line(printer, 8, "BufferControlTable");
	if (unit)
		print_line(printer, 12, "OverallBufferSpace   (AU/B):  %6u/%8u", buffers->space,
			   buffers->space * unit);
	print_line(printer, 12, "Tx Buffer Depth     (LTP/B):  %6u/%8u", buffers->depth,
		   buffers->depth * TRANSFER_PACKET_BYTES);
	if (printer->options->persistent)
		print_line(printer, 12, "Wire Depth          (LTP/B):  xxxxxx/xxxxxxxx");
	else
		print_line(printer, 12, "Wire Depth          (LTP/B):  %6u/%8u",
			   buffers->wire_depth, buffers->wire_depth * TRANSFER_PACKET_BYTES);
	if (unit)
		print_line(printer, 12, "TxOverallSharedLimit (AU/B):  %6u/%8u", buffers->shared,
			   buffers->shared * unit);
	else
		print_line(printer, 12, "TxOverallSharedLimit (AU/B):  %6u/ N/A", buffers->shared);
	print_line(printer, 16, "VL | Dedicated  (   Bytes) |  Shared  (   Bytes) |  MTU");
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		unsigned dedicated = (unsigned)bits_get(buffers->table, opa_buffer_dedicated(vl));
		unsigned shared = (unsigned)bits_get(buffers->table, opa_buffer_shared(vl));

		if (dedicated || shared)
			print_line(printer, 16, "%2u |    %6u  (%8u) |  %6u  (%8u) | %6u", vl,
				   dedicated, dedicated * unit, shared, shared * unit,
				   opa_mtu_bytes(
					   (unsigned)bits_get(buffers->info, opa_port_vl_mtu(vl))));
	}
}

/* The amount in bytes is left out where the unit is unknown. */
static void put_amount(struct tree *tree, const char *name, const char *bytes_name, uint64_t amount,
		       unsigned unit)
{
	tree_uint(tree, name, amount);
	if (unit)
		tree_uint(tree, bytes_name, amount * unit);
}

static void put_buffers(struct printer *printer, const struct buffers *buffers)
{
	struct tree *tree = printer->tree;
	unsigned unit = buffers->unit;

	tree_open(tree, "BufferControlTable");
	put_amount(tree, "ReplayDepthBufferDepth", "ReplayDepthBufferDepthBytes", buffers->depth,
		   TRANSFER_PACKET_BYTES);
	if (!printer->options->persistent)
		put_amount(tree, "ReplayDepthWireDepth", "ReplayDepthWireDepthBytes",
			   buffers->wire_depth, TRANSFER_PACKET_BYTES);
	if (unit)
		put_amount(tree, "OverallBufferSpace", "OverallBufferSpaceBytes", buffers->space,
			   unit);
	put_amount(tree, "TxOverallSharedLimit", "TxOverallSharedLimitBytes", buffers->shared,
		   unit);
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		uint64_t dedicated = bits_get(buffers->table, opa_buffer_dedicated(vl));
		uint64_t shared = bits_get(buffers->table, opa_buffer_shared(vl));

		if (!dedicated && !shared)
			continue;
		tree_open(tree_repeat(tree), "VLLimit");
		tree_attribute_uint(tree, "vl", vl, 0);
		put_amount(tree, "TxDedicatedLimit", "TxDedicatedLimitBytes", dedicated, unit);
		put_amount(tree, "TxSharedLimit", "TxSharedLimitBytes", shared, unit);
		tree_close(tree);
	}
	tree_close(tree);
}

static bool show_port_buffers(struct printer *printer, port_id id)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	struct buffers buffers = buffers_of(fabric, id);
	struct tree *tree = printer->tree;

	if (!buffers.table || !port->number)
		return false;
	if (!tree) {
		print_end(printer, 4, "Port", id);
		if (port->peer != NO_PORT)
			print_end(printer, 8, "Remote Port", port->peer);
		print_buffers(printer, &buffers);
		return true;
	}
	open_bare_port(printer, "Port", id, true);
	if (port->peer != NO_PORT) {
		tree_open(tree, "RemotePort");
		tree_port_id(tree, fabric_node_of(fabric, port->peer)->guid,
			     fabric_port(fabric, port->peer)->number);
		tree_close_empty(tree);
	}
	put_buffers(printer, &buffers);
	tree_close(tree);
	return true;
}

int show_buffers(struct printer *printer, const struct report *report, struct error *err)
{
	const struct view *view = printer->query->view;
	bool is_opa = view->fabric->dialect == DIALECT_OPA;

	(void)report;
	show_focus_first(printer);
	shift_tree(printer, 1);
	if (printer->tree)
		tree_open(printer->tree, "BufferControlTableReport");
	else
		print_line(printer, 0, "BufferControlTable Report");
	if (!is_opa || !(view->status.live || view->fabric->has & DATA_BUFFER_CONTROL)) {
		out_spaces(printer->out, printer->tree ? 0 : 4);
		say_skipped(printer, is_opa ? WITHOUT_QOS_TABLES
					    : "InfiniBand has no buffer control tables");
	}
	if (show_listed_ports(printer, 0, show_port_buffers, err) < 0)
		return -1;
	end_report(printer);
	shift_tree(printer, -1);
	return 0;
}
