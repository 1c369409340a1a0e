/* comps, brcomps, nodes, brnodes and ious. */
#include <stdlib.h>

#include "nodes.h"

static void show_system_guid(struct printer *printer, const struct system *system, bool brief)
{
	uint64_t guid = fabric_node(printer_fabric(printer), system->nodes[0])->system_guid;

	if (printer->tree) {
		open_with_guid(printer, brief ? "BriefSystem" : "System", system->guid);
		tree_hex(printer->tree, "SystemImageGUID", guid, 16);
		if (!brief)
			tree_uint(printer->tree, "ConnectedNodes", system->count);
	} else if (brief) {
		print_line(printer, 0, "0x%016" PRIx64, guid);
	} else {
		print_line(printer, 4, "SystemImageGUID: 0x%016" PRIx64, guid);
		print_line(printer, 4, "%zu Connected Nodes%s", system->count,
			   printer->query->detail > 1 ? ":" : "");
	}
}

static void show_system(struct printer *printer, const struct system *system, bool brief)
{
	int detail = printer->query->detail - 2;

	show_system_guid(printer, system, brief);
	for (size_t i = 0; detail >= 0 && i < system->count; i++) {
		if (!selection_has_node(printer->query->focus, system->nodes[i]))
			continue;
		if (brief)
			show_brief_node(printer, 4, system->nodes[i], detail);
		else
			show_node(printer, 8, system->nodes[i], detail);
	}
	if (printer->tree)
		tree_close(printer->tree);
}

int show_systems(struct printer *printer, const struct report *report, struct error *err)
{
	static const struct section sections[] = {
		[LISTING_FULL] = { "Systems", "ConnectedSystems", "Connected Systems",
				   "MatchingSystems", "Systems" },
		[LISTING_BRIEF] = { "Systems", "ConnectedSystemCount",
				    "Connected Systems in Fabric", "MatchingSystems", "Systems" },
	};
	const struct query *query = printer->query;
	struct system_list list = systems_in_scope(query->view->fabric, query->focus);
	size_t count = list.systems.count, done = 0;
	bool brief = report->variant == LISTING_BRIEF;

	open_report(printer, brief ? "Component Brief Summary" : "Component Summary",
		    brief ? "Components" : "ComponentSummary");
	open_section(printer, &sections[report->variant], list.total);
	if (brief && query->detail && count && !printer->tree) {
		print_line(printer, 0, "SystemImage GUID");
		print_brief_heading(printer, 4, query->detail - 2);
	}
	for (; done < count && progress_step(query->progress, done, count); done++)
		if (query->detail)
			show_system(printer, &list.systems.items[done], brief);
	system_list_free(&list);
	if (done < count)
		return error_cancelled(err);
	show_matching(printer, &sections[report->variant], count);
	close_section(printer, brief || query->detail);
	show_managers(printer, brief);
	end_report(printer);
	return 0;
}

/* Frees the list. */
static int show_nodes(struct printer *printer, struct node_list list, bool brief, struct error *err)
{
	int detail = printer->query->detail - 1;
	size_t count = detail < 0 ? 0 : list.nodes.count, done = 0;

	if (brief && count && !printer->tree)
		print_brief_heading(printer, 0, detail);
	for (; done < count && progress_step(printer->query->progress, done, count); done++) {
		if (brief)
			show_brief_node(printer, 0, list.nodes.items[done], detail);
		else
			show_node(printer, 4, list.nodes.items[done], detail);
	}
	free(list.nodes.items);
	return done < count ? error_cancelled(err) : 0;
}

static int show_type(struct printer *printer, enum node_type type, bool brief, struct error *err)
{
	struct node_list list = nodes_of_type(printer_fabric(printer), type, printer->query->focus);
	struct section section = *section_of_type(printer, type);

	if (brief && type == NODE_ADAPTER)
		section.matching = "FI";
	open_section(printer, &section, list.total);
	shift_tree(printer, !brief);
	if (show_nodes(printer, list, brief, err) < 0)
		return -1;
	show_matching(printer, &section, list.nodes.count);
	shift_tree(printer, -!brief);
	close_section(printer, printer->query->detail);
	return 0;
}

int show_node_types(struct printer *printer, const struct report *report, struct error *err)
{
	bool brief = report->variant == LISTING_BRIEF;

	open_report(printer, brief ? "Node Type Brief Summary" : "Node Type Summary",
		    brief ? "Nodes" : "NodeTypeSummary");
	for (enum node_type type = NODE_ADAPTER; type <= NODE_ROUTER; type++)
		if (section_of_type(printer, type) && show_type(printer, type, brief, err) < 0)
			return -1;
	show_managers(printer, brief);
	end_report(printer);
	return 0;
}

int show_io_units(struct printer *printer, const struct report *report, struct error *err)
{
	static const struct section section = { "IOUs", "ConnectedIOUCount", "IOUs in Fabric",
						"MatchingIOUs", "IOUs" };
	struct node_list list = nodes_with_io_units(printer_fabric(printer), printer->query->focus);

	(void)report;
	note_lack(printer, DATA_IO_UNITS, "I/O units");
	open_report(printer, "IOU Summary", "IOUSummary");
	open_section(printer, &section, list.total);
	shift_tree(printer, 1);
	if (show_nodes(printer, list, false, err) < 0)
		return -1;
	shift_tree(printer, -1);
	show_matching(printer, &section, list.nodes.count);
	close_section(printer, false);
	end_report(printer);
	return 0;
}
