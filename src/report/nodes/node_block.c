/* A node in full, as comps, nodes and ious show it. */
#include "nodes.h"

/* Text files tell only a part of NodeInfo. */
static bool has_whole_node_info(const struct printer *printer, const struct node *node)
{
	return node->base_version || printer_fabric(printer)->dialect == DIALECT_OPA;
}

void print_node_identity(struct printer *printer, unsigned indent, node_id id)
{
	const struct node *node = fabric_node(printer_fabric(printer), id);

	print_line(printer, indent, "NodeGUID: 0x%016" PRIx64 " Type: %s", node->guid,
		   type_word(node->type));
	print_detail(printer, indent, "NodeDetails", node_details(printer, id));
}

static void print_node_info(struct printer *printer, unsigned indent, node_id id)
{
	const struct node *node = fabric_node(printer_fabric(printer), id);

	print_detail(printer, indent, "Name", shown_name(printer, id));
	indent += 4;
	print_node_identity(printer, indent, id);
	if (!has_whole_node_info(printer, node)) {
		print_line(printer, indent,
			   "Ports: %u PartitionCap: - SystemImageGuid: 0x%016" PRIx64,
			   node->port_count, node->system_guid);
		print_line(printer, indent,
			   "BaseVer: - SmaVer: - VendorID: 0x%x DeviceID: 0x%x Rev: -",
			   node->vendor_id, node->device_id);
		return;
	}
	print_line(printer, indent, "Ports: %u PartitionCap: %u SystemImageGuid: 0x%016" PRIx64,
		   node->port_count, node->partition_cap, node->system_guid);
	print_line(printer, indent,
		   "BaseVer: %u SmaVer: %u VendorID: 0x%x DeviceID: 0x%x Rev: 0x%x",
		   node->base_version, node->class_version, node->vendor_id, node->device_id,
		   node->revision);
}

static void open_node(struct printer *printer, node_id id)
{
	const struct node *node = fabric_node(printer_fabric(printer), id);
	bool whole = has_whole_node_info(printer, node);
	struct tree *tree = printer->tree;

	open_with_guid(printer, "Node", node->guid);
	put_description(printer, id);
	put_node_type(printer, node->type);
	put_detail(printer, "NodeDetails", node_details(printer, id));
	if (whole) {
		tree_uint(tree, "BaseVer", node->base_version);
		tree_uint(tree, "SmaVer", node->class_version);
	}
	tree_uint(tree, "NumPorts", node->port_count);
	tree_hex(tree, "SystemImageGUID", node->system_guid, 16);
	tree_hex(tree, "NodeGUID", node->guid, 16);
	if (whole)
		tree_uint(tree, "PartitionCap", node->partition_cap);
	tree_hex(tree, "DeviceID", node->device_id, 1);
	if (whole)
		tree_hex(tree, "Revision", node->revision, 1);
	tree_hex(tree, "VendorID", node->vendor_id, 1);
}

void show_node(struct printer *printer, unsigned indent, node_id id, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	unsigned connected = node_configured_ports(fabric, id);

	if (printer->tree)
		open_node(printer, id);
	else
		print_node_info(printer, indent, id);
	show_switch_info(printer, indent + 4, id);
	if (printer->tree)
		tree_uint(printer->tree, "ConnectedPorts", connected);
	else
		print_line(printer, indent, "%u Connected Ports%s", connected, detail ? ":" : "");
	FOR_EACH_PORT_OF(fabric_node(fabric, id), port)
		if (detail && port_is_listed(printer, port))
			show_port(printer, indent + 4, port, detail - 1);
	show_io_unit(printer, indent + 4, id, detail);
	if (printer->tree)
		tree_close(printer->tree);
}
