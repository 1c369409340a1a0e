/* Lines and elements that several of the route reports have. */
#include <inttypes.h>
#include <stdio.h>

#include "routing.h"

static uint32_t lid_count(const struct fabric *fabric)
{
	size_t count;

	fabric_ports_by_lid(fabric, &count);
	return count;
}

static uint32_t adapter_count(const struct fabric *fabric)
{
	return fabric->totals.adapters + fabric->totals.aggregation_nodes;
}

void print_fabric_counts(struct printer *printer, const char *adapters)
{
	const struct fabric *fabric = printer_fabric(printer);

	print_fabric_count(printer, lid_count(fabric), "LID(s)");
	print_fabric_count(printer, adapter_count(fabric), adapters);
	print_fabric_count(printer, fabric->totals.switches, "Connected Switch(es)");
}

void put_fabric_counts(struct printer *printer, const char *adapter_element)
{
	const struct fabric *fabric = printer_fabric(printer);

	tree_uint(printer->tree, "FabricLIDCount", lid_count(fabric));
	tree_uint(printer->tree, adapter_element, adapter_count(fabric));
	tree_uint(printer->tree, "ConnectedSwitchCount", fabric->totals.switches);
}

void open_port_identity(struct printer *printer, port_id id, uint32_t dlid)
{
	const struct port *port = fabric_port(printer_fabric(printer), id);
	const struct node *node = fabric_node(printer_fabric(printer), port->node);

	open_with_port(printer, "Port", id);
	if (dlid)
		tree_hex(printer->tree, "DLID", dlid, 4);
	tree_hex(printer->tree, "NodeGUID", node->guid, 16);
	if (port->guid)
		tree_hex(printer->tree, "PortGUID", port->guid, 16);
	tree_uint(printer->tree, "PortNum", port->number);
	put_node_type(printer, node->type);
}

void put_path_ends(struct printer *printer, port_id from, port_id to, uint32_t dlid)
{
	const struct fabric *fabric = printer_fabric(printer);

	open_port_identity(printer, from, 0);
	put_description(printer, fabric_port(fabric, from)->node);
	tree_close(printer->tree);
	open_port_identity(printer, to, dlid);
	put_description(printer, fabric_port(fabric, to)->node);
	tree_close(printer->tree);
}

void put_rate_and_lifetime(struct tree *tree, enum dialect dialect, unsigned rate,
			   unsigned lifetime)
{
	tree_text(tree, "Rate", rate_code_word(dialect, rate).text);
	tree_uint(tree, "Rate_Int", rate);
	tree_text(tree, "PktLifeTime", timeout_word(lifetime).text);
	tree_uint(tree, "PktLifeTime_Int", lifetime);
}

struct gid_text gid_text(uint64_t prefix, const char *joint, uint64_t guid)
{
	struct gid_text gid;

	snprintf(gid.text, sizeof(gid.text), "0x%016" PRIx64 "%s%016" PRIx64, prefix, joint, guid);
	return gid;
}

struct short_text hex_text(uint64_t value, int digits)
{
	struct short_text hex;

	snprintf(hex.text, sizeof(hex.text), "0x%0*llx", digits, (unsigned long long)value);
	return hex;
}
