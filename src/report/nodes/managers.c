/* The subnet managers, which end the listings. */
#include <stdlib.h>

#include "fabscope/model/groups.h"
#include "nodes.h"
#include "wire_words.h"

/* A manager, with where it runs. */
struct seat {
	const struct manager *manager;
	const struct port *port;
	const struct node *node;
	const char *state, *details;
};

static struct seat seat_of(const struct printer *printer, const struct manager *manager)
{
	static const char *const states[] = { "Inactive", "Discovering", "Standby", "Master" };
	const struct fabric *fabric = printer_fabric(printer);
	const char *state = manager->state < COUNT_OF(states) ? states[manager->state] : "???";

	return (struct seat){ manager, fabric_port(fabric, manager->port),
			      fabric_node_of(fabric, manager->port),
			      printer->options->persistent ? "xxxxxxxxxxx" : state,
			      fabric_port_text(fabric, manager->port, PORT_MANAGER_DETAILS) };
}

static void print_brief(struct printer *printer, const struct seat *seat)
{
	out_printf(printer->out, "%-11s 0x%016" PRIx64 " ", seat->state, seat->node->guid);
	print_name_last(printer, seat->port->node);
	print_detail(printer, 4, "NodeDetails", node_details(printer, seat->port->node));
	print_detail(printer, 4, "SMDetails", seat->details);
}

static void print_full(struct printer *printer, const struct seat *seat)
{
	const struct report_options *options = printer->options;
	const struct manager *manager = seat->manager;

	out_printf(printer->out, "    State: %-11s Name: ", seat->state);
	print_name_last(printer, seat->port->node);
	print_node_identity(printer, 8, seat->port->node);
	print_detail(printer, 8, "SMDetails", seat->details);
	if (printer->query->detail < 2)
		return;
	print_line(printer, 8, "PortNum: %3u LID: %s PortGUID: 0x%016" PRIx64, seat->port->number,
		   lid_word(seat->port->lid, options->persistent).text, seat->port->guid);
	if (options->hardware)
		print_line(printer, 8,
			   "SM_Key: xxxxxxxxxxxxxxxxxx Priority: xxx ActCount: xxxxxxxxxx");
	else if (options->persistent)
		print_line(printer, 8,
			   "SM_Key: xxxxxxxxxxxxxxxxxx Priority: %3u ActCount: xxxxxxxxxx",
			   manager->priority);
	else
		print_line(printer, 8, "SM_Key: 0x%016" PRIx64 " Priority: %3u ActCount: 0x%08x",
			   manager->key, manager->priority, manager->activity);
}

static void put_brief(struct printer *printer, const struct seat *seat)
{
	struct tree *tree = printer->tree;

	open_with_port(printer, "SM", seat->manager->port);
	if (!printer->options->persistent) {
		tree_text(tree, "SMState", seat->state);
		tree_uint(tree, "SMState_Int", seat->manager->state);
	}
	tree_hex(tree, "NodeGUID", seat->node->guid, 16);
	put_node_name(printer, seat->port->node);
	put_detail(printer, "SMDetails", seat->details);
	tree_uint(tree, "PortNum", seat->port->number);
	tree_hex(tree, "PortGUID", seat->port->guid, 16);
	put_node_type(printer, seat->node->type);
	tree_close(tree);
}

static void put_settings(struct printer *printer, const struct seat *seat)
{
	bool hidden = printer->options->persistent;
	struct tree *tree = printer->tree;

	tree_uint(tree, "PortNum", seat->port->number);
	if (!hidden)
		tree_text(tree, "LID", lid_word(seat->port->lid, false).text);
	tree_hex(tree, "PortGUID", seat->port->guid, 16);
	if (!hidden)
		tree_hex(tree, "SM_Key", seat->manager->key, 16);
	if (!printer->options->hardware)
		tree_uint(tree, "Priority", seat->manager->priority);
	if (!hidden)
		tree_hex(tree, "ActCount", seat->manager->activity, 8);
}

static void put_full(struct printer *printer, const struct seat *seat)
{
	struct tree *tree = printer->tree;

	open_with_port(printer, "SM", seat->manager->port);
	if (!printer->options->persistent) {
		tree_text(tree, "State", seat->state);
		tree_uint(tree, "State_Int", seat->manager->state);
	}
	put_description(printer, seat->port->node);
	tree_hex(tree, "NodeGUID", seat->node->guid, 16);
	put_node_type(printer, seat->node->type);
	put_detail(printer, "NodeDetails", node_details(printer, seat->port->node));
	put_detail(printer, "SMDetails", seat->details);
	if (printer->query->detail >= 2)
		put_settings(printer, seat);
	tree_close(tree);
}

void show_managers(struct printer *printer, bool brief)
{
	static const struct section section = { "SMs", "ConnectedSMCount",
						"Connected SMs in Fabric", "MatchingSMs", "SMs" };
	size_t count, matching = 0;
	struct manager *managers = managers_by_port_guid(printer_fabric(printer), &count);

	note_lack(printer, DATA_MANAGERS, "subnet managers");
	open_section(printer, &section, count);
	for (size_t i = 0; i < count; i++) {
		struct seat seat = seat_of(printer, &managers[i]);

		if (!selection_has_port(printer->query->focus, managers[i].port))
			continue;
		if (!matching++ && brief && printer->query->detail && !printer->tree)
			print_line(printer, 0, "State       GUID               Name");
		if (printer->query->detail && printer->tree)
			(brief ? put_brief : put_full)(printer, &seat);
		else if (printer->query->detail)
			(brief ? print_brief : print_full)(printer, &seat);
	}
	shift_tree(printer, brief);
	show_matching(printer, &section, matching);
	shift_tree(printer, -brief);
	close_section(printer, false);
	free(managers);
}
