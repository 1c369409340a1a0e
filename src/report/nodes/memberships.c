/* vfmember: each port's virtual fabrics, or on InfiniBand its partitions. */
#include <stdlib.h>

#include "fabscope/analysis/partitions.h"
#include "nodes.h"
#include "wire_words.h"

enum { SHOWS_BUFFERS = 3, SHOWS_CHECKS = 4, NAME_COLUMNS = 4 };

static void print_place(struct printer *printer, unsigned indent, port_id id)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct port *port = fabric_port(fabric, id);
	const struct node *node = fabric_node(fabric, port->node);

	print_name_last(printer, port->node);
	print_line(printer, indent, "LID %u\t%s\tNodeGUID 0x%016" PRIx64,
		   fabric_port_lid(fabric, id), type_word(node->type), node->guid);
	print_line(printer, indent, "Port %u", port->number);
}

static void open_port(struct printer *printer, port_id id)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);

	if (printer->tree) {
		open_bare_port(printer, "Port", id, false);
		tree_open(printer->tree, "VFMembership");
		return;
	}
	print_place(printer, 0, id);
	if (port->peer != NO_PORT) {
		out_str(printer->out, "    Neighbor Node: ");
		print_place(printer, 4, port->peer);
	}
	print_line(printer, 0, "VF Membership:");
}

static void print_seat(struct out *out, const struct vf_seat *seat, bool with_buffers)
{
	out_spaces(out, 4);
	print_padded(out, text_word(seat->record, VFINFO_NAME).text, NAME_COLUMNS);
	out_printf(out, "\t%u\t\t%u\t%u\t%u\t\t", (unsigned)bits_get(seat->record, VFINFO_INDEX),
		   seat->base.level, seat->base.channel, seat->base.number);
	if (seat->has_multicast && seat->multicast.level != seat->base.level)
		out_printf(out, "%u\t%u\t%u", seat->multicast.level, seat->multicast.channel,
			   seat->multicast.number);
	else
		out_str(out, "N/A\tN/A\tN/A");
	if (with_buffers)
		out_printf(out, "\t%u\t\t%u", seat->dedicated, seat->shared);
	out_char(out, '\n');
}

static void put_seat(struct tree *tree, const struct vf_seat *seat, bool with_buffers)
{
	uint64_t index = bits_get(seat->record, VFINFO_INDEX);

	tree_open(tree_repeat(tree), "VirtualFabric");
	tree_attribute_uint(tree, "id", index, 0);
	tree_text(tree, "Name", text_word(seat->record, VFINFO_NAME).text);
	tree_uint(tree, "Index", index);
	tree_uint(tree, "BaseSL", seat->base.level);
	tree_uint(tree, "BaseSC", seat->base.channel);
	tree_uint(tree, "VL", seat->base.number);
	if (seat->has_multicast) {
		tree_uint(tree, "MulticastSL", seat->multicast.level);
		tree_uint(tree, "MulticastSC", seat->multicast.channel);
		tree_uint(tree, "MulticastVL", seat->multicast.number);
	}
	if (with_buffers) {
		tree_uint(tree, "DedicatedBuffer", seat->dedicated);
		tree_uint(tree, "SharedBuffer", seat->shared);
	}
	tree_close(tree);
}

static void show_starved(struct printer *printer, const struct vf_seat *seat)
{
	struct word name = text_word(seat->record, VFINFO_NAME);

	if (!printer->tree) {
		print_detail(printer, 4,
			     seat->lacks_lane ? "No VL allocated for VF"
					      : "No buffers allocated for VF",
			     name.text);
		return;
	}
	tree_text(tree_repeat(printer->tree),
		  seat->lacks_lane ? "VFNoVLAllocated" : "VFNoBufferAllocated", name.text);
	tree_join_line(printer->tree);
}

static void show_contraction(struct printer *printer, unsigned vl, unsigned levels,
			     unsigned fabrics)
{
	if (!printer->tree) {
		print_line(
			printer, 4,
			"Contracted link: %u unique SLs in %u unique VFs (not counting shared SLs) mapped to VL %u",
			levels, fabrics, vl);
		return;
	}
	tree_open(tree_repeat(printer->tree), "ContractedLink");
	tree_attribute_uint(printer->tree, "VL", vl, 0);
	tree_close_with_uint(printer->tree, levels);
}

static void show_spare_lane(struct printer *printer, unsigned vl)
{
	if (printer->tree)
		tree_uint(tree_repeat(printer->tree), "VLExtraBuffersAllocated", vl);
	else
		print_line(printer, 4,
			   "Buffers allocated to VL: %u, but it is not mapped to any VirtualFabric",
			   vl);
}

static void show_mapping(struct printer *printer, bool own, port_id id, unsigned sc, unsigned vl)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);
	struct tree *tree = printer->tree;

	if (!tree) {
		out_str(printer->out, own ? "        " : "        Neighbor ");
		out_text(printer->out, shown_name(printer, port->node));
		print_line(printer, 1, "Port %u: SC %u -> VL %u", port->number, sc, vl);
		return;
	}
	tree_open(tree, own ? "Local" : "Neighbor");
	/* opareport leaves out the quotes, and scripts compare its bytes. */
	if (tree->syntax == TREE_XML)
		out_printf(printer->out, " SC=%u", sc);
	else
		tree_attribute_uint(tree, "SC", sc, 0);
	tree_close_with_uint(tree, vl);
}

static void show_mismatch(struct printer *printer, port_id port,
			  const struct vf_allocation *allocation, unsigned sc)
{
	if (printer->tree)
		tree_open(tree_repeat(printer->tree), "SCVLMismatch");
	else
		print_line(printer, 4, "SCVLt/SCVLnt mapping mismatch:");
	show_mapping(printer, true, port, sc, allocation->own_lanes[sc] & MAP_ENTRY_MASK);
	show_mapping(printer, false, fabric_port(printer_fabric(printer), port)->peer, sc,
		     allocation->expected_lanes[sc] & MAP_ENTRY_MASK);
	close_section(printer, false);
}

static void show_checks(struct printer *printer, port_id port,
			const struct vf_allocation *allocation)
{
	for (size_t i = 0; i < allocation->seats.count; i++)
		if (allocation->seats.items[i].lacks_lane ||
		    allocation->seats.items[i].lacks_buffers)
			show_starved(printer, &allocation->seats.items[i]);
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++)
		if (allocation->lanes[vl].levels > 1)
			show_contraction(printer, vl, allocation->lanes[vl].levels,
					 allocation->lanes[vl].fabrics);
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++)
		if (allocation->spare_lanes >> vl & 1)
			show_spare_lane(printer, vl);
	for (unsigned sc = 0; sc < OPA_MAP_SIZE; sc++)
		if (allocation->mismatched_channels >> sc & 1)
			show_mismatch(printer, port, allocation, sc);
	if (!printer->tree)
		print_line(printer, 4, "VF Allocation Validated");
}

/* `end` is the port whose tables count. */
static void show_virtual_fabrics_of(struct printer *printer, port_id port, port_id end)
{
	struct vf_allocation allocation;

	vf_allocation_of(printer_fabric(printer), end, &allocation);

	bool with_buffers = allocation.has_buffers && printer->query->detail >= SHOWS_BUFFERS;

	open_port(printer, port);
	if (!printer->tree)
		print_line(
			printer, 4,
			"VF Name\tVF Index\tBaseSL\tBaseSC\tBaseVL\t\tMcastSL\tMcastSC\tMcastVL%s",
			with_buffers ? "\tDedicated\tShared" : "");
	for (size_t i = 0; i < allocation.seats.count; i++) {
		if (printer->tree)
			put_seat(printer->tree, &allocation.seats.items[i], with_buffers);
		else
			print_seat(printer->out, &allocation.seats.items[i], with_buffers);
	}
	close_section(printer, true);
	if (printer->query->detail >= SHOWS_CHECKS)
		show_checks(printer, end, &allocation);
	close_section(printer, true);
	free(allocation.seats.items);
}

static void show_partitions_of(struct printer *printer, port_id port, port_id end)
{
	struct bytes table = fabric_port_record(printer_fabric(printer), end, PORT_PKEYS);
	struct tree *tree = printer->tree;

	open_port(printer, port);
	if (!tree)
		print_line(printer, 4, "%-18s%-8s%s", "VF Name", "PKey", "Membership");
	for (size_t i = 0; i < table.size / 2; i++) {
		uint16_t key = pkey_at(table, i) & ~PKEY_FULL_MEMBER;
		const char *standing = key == pkey_at(table, i) ? "Limited" : "Full";

		if (key && tree) {
			tree_open(tree_repeat(tree), "VirtualFabric");
			tree_text(tree, "Name", partition_word(key).text);
			tree_hex(tree, "PKey", key, 4);
			tree_text(tree, "Membership", standing);
			tree_close(tree);
		} else if (key) {
			print_line(printer, 4, "%-18s0x%04x  %s", partition_word(key).text, key,
				   standing);
		}
	}
	close_section(printer, false);
	close_section(printer, true);
}

static bool show_port_memberships(struct printer *printer, port_id port)
{
	const struct fabric *fabric = printer_fabric(printer);
	port_id end = membership_port(fabric, port);

	if (end == NO_PORT)
		return false;
	(fabric->dialect == DIALECT_OPA ? show_virtual_fabrics_of : show_partitions_of)(printer,
											port, end);
	return true;
}

int show_memberships(struct printer *printer, const struct report *report, struct error *err)
{
	bool has_tables =
		printer_fabric(printer)->has & DATA_QOS || printer->query->view->status.live;

	(void)report;
	shift_tree(printer, 1);
	if (printer->tree) {
		open_flat(printer->tree, "VFMembershipReport");
		put_focus(printer);
	} else {
		open_report(printer, "VF Membership Report", NULL);
	}
	if (!has_tables)
		say_skipped(printer, WITHOUT_QOS_TABLES);
	shift_tree(printer, 1);
	if (has_tables && show_listed_ports(printer, 4, show_port_memberships, err) < 0)
		return -1;
	end_report(printer);
	shift_tree(printer, -1);
	return 0;
}
