/* An I/O unit with its controllers and their services, within a node. */
#include "fabscope/model/io_unit.h"

#include "nodes.h"
#include "wire_words.h"

static const struct flag_name operations[] = {
	{ 0, "ST " }, { 1, "SF " }, { 2, "RT " }, { 3, "RF " }, { 4, "WT " },
	{ 5, "WF " }, { 6, "AT " }, { 7, "AF " }, { 0 },
};

static void show_services(struct printer *printer, unsigned indent, node_id node, unsigned slot)
{
	size_t count;
	const struct io_service *all = fabric_io_services(printer_fabric(printer), node, &count);
	struct tree *tree = printer->tree;

	for (size_t i = 0; i < count; i++) {
		if (all[i].slot != slot)
			continue;
		if (!tree) {
			print_detail(printer, indent, "Name", all[i].name);
			print_line(printer, indent, "Id: 0x%016" PRIx64, all[i].id);
			continue;
		}
		tree_open(tree_repeat(tree), "IocService");
		tree_attribute(tree, "id", all[i].name);
		tree_text(tree, "Name", all[i].name);
		tree_hex(tree, "Id", all[i].id, 16);
		tree_close(tree);
	}
}

static void print_controller(struct printer *printer, unsigned indent, node_id node,
			     const struct io_controller *controller, bool full)
{
	print_line(printer, indent, "IocSlot: %3u GUID: 0x%016" PRIx64, controller->slot,
		   controller->guid);
	indent += 4;
	print_detail(printer, indent, "ID String",
		     printer->options->no_names ? HIDDEN_NAME : controller->name);
	print_line(printer, indent,
		   "IO Class: 0x%x SubClass: 0x%x Protocol: 0x%x Protocol Ver: 0x%x",
		   controller->io_class, controller->io_subclass, controller->protocol,
		   controller->protocol_version);
	print_line(printer, indent, "VendorID: 0x%x DeviceID: 0x%x Rev: 0x%x",
		   controller->vendor_id, controller->device_id, controller->device_version);
	if (full) {
		print_line(printer, indent, "Subsystem: VendorID: 0x%x DeviceID: 0x%x",
			   controller->subsystem_vendor_id, controller->subsystem_id);
		print_line(printer, indent, "Capability: 0x%02x: %s", controller->capabilities,
			   flags_word(operations, controller->capabilities).text);
		print_line(printer, indent,
			   "Send Depth: %u Size: %u; RDMA Read Depth: %u RDMA Size: %u",
			   controller->send_depth, controller->send_size,
			   controller->rdma_read_depth, controller->rdma_size);
	}
	print_line(printer, indent, "%u Services%s", controller->service_count, full ? ":" : "");
	if (full)
		show_services(printer, indent + 4, node, controller->slot);
}

static void put_controller(struct printer *printer, node_id node,
			   const struct io_controller *controller, bool full)
{
	struct tree *tree = printer->tree;

	open_with_guid(printer, "Ioc", controller->guid);
	tree_uint(tree, "IocSlot", controller->slot);
	tree_hex(tree, "IocGUID", controller->guid, 16);
	put_detail(printer, "IDString", printer->options->no_names ? NULL : controller->name);
	tree_hex(tree, "IOClass", controller->io_class, 1);
	tree_hex(tree, "IOSubClass", controller->io_subclass, 1);
	tree_hex(tree, "Protocol", controller->protocol, 1);
	tree_hex(tree, "ProtocolVer", controller->protocol_version, 1);
	tree_hex(tree, "VendorID", controller->vendor_id, 1);
	tree_hex(tree, "DeviceId", controller->device_id, 1);
	tree_hex(tree, "DeviceVersion", controller->device_version, 1);
	if (full) {
		tree_hex(tree, "SubSystemVendorID", controller->subsystem_vendor_id, 1);
		tree_hex(tree, "SubSystemID", controller->subsystem_id, 1);
		tree_hex(tree, "CapabilityMask", controller->capabilities, 2);
		tree_text(tree, "Capability",
			  flags_word(operations, controller->capabilities).text);
		tree_uint(tree, "SendMsgDepth", controller->send_depth);
		tree_uint(tree, "SendMsgSize", controller->send_size);
		tree_uint(tree, "RDMAReadDepth", controller->rdma_read_depth);
		tree_uint(tree, "RDMASize", controller->rdma_size);
	}
	tree_uint(tree, "ServicesCount", controller->service_count);
	if (full) {
		tree_open(tree, "Services");
		show_services(printer, 0, node, controller->slot);
		tree_close(tree);
	}
	tree_close(tree);
}

static void open_unit(struct printer *printer, unsigned indent, node_id node,
		      const struct io_unit *unit)
{
	bool hidden = printer->options->persistent;
	struct tree *tree = printer->tree;

	if (tree) {
		tree_open(tree, "Iou");
		tree_attribute_hex(tree, "id", fabric_node(printer_fabric(printer), node)->guid,
				   16);
		tree_uint(tree, "MaxIOCs", unit->max_controllers);
		if (!hidden)
			tree_uint(tree, "ChangeID", unit->change_id);
		tree_uint(tree, "DiagDeviceId", unit->diag_device_id);
		tree_uint(tree, "OptionRom", unit->option_rom);
	} else if (hidden) {
		print_line(printer, indent,
			   "Max IOCs: %3u Change ID: xxxxx DiagDeviceId: %u Rom: %u",
			   unit->max_controllers, unit->diag_device_id, unit->option_rom);
	} else {
		print_line(printer, indent, "Max IOCs: %3u Change ID: %5u DiagDeviceId: %u Rom: %u",
			   unit->max_controllers, unit->change_id, unit->diag_device_id,
			   unit->option_rom);
	}
}

static bool is_focused(const struct selection *focus, node_id node, unsigned slot)
{
	if (!focus || focus->kind != SELECTED_CONTROLLERS)
		return true;
	for (size_t i = 0; i < focus->picks.count; i++)
		if (focus->picks.items[i].node == node && focus->picks.items[i].slot == slot)
			return true;
	return false;
}

void show_io_unit(struct printer *printer, unsigned indent, node_id node, int detail)
{
	const struct io_unit *unit = fabric_io_unit(printer_fabric(printer), node);
	size_t count;
	const struct io_controller *all =
		fabric_io_controllers(printer_fabric(printer), node, &count);

	if (!unit)
		return;
	open_unit(printer, indent, node, unit);
	for (size_t i = 0; detail && i < count; i++) {
		if (!is_focused(printer->query->focus, node, all[i].slot))
			continue;
		if (printer->tree)
			put_controller(printer, node, &all[i], detail > 1);
		else
			print_controller(printer, indent + 4, node, &all[i], detail > 1);
	}
	if (printer->tree)
		tree_close(printer->tree);
}
