/* links and its narrower kin, topology, and what all reports about links share. */
#include <stdio.h>
#include <stdlib.h>

#include "links.h"

const struct scope_words scope_words[] = {
	[LINKS_ALL] = { "", "LinkSummary", "LinkCount", "VerifyLinks" },
	[LINKS_EXTERNAL] = { "External ", "ExtLinkSummary", "ExternalLinkCount", "VerifyExtLinks" },
	[LINKS_TO_ADAPTERS] = { "FI ", "FILinkSummary", "FILinkCount", "VerifyFILinks" },
	[LINKS_BETWEEN_SWITCHES] = { "Inter-Switch ", "ISLinkSummary", "ISLinkCount",
				     "VerifyISLinks" },
	[LINKS_EXTERNAL_BETWEEN_SWITCHES] = { "External Inter-Switch ", "ExtISLinkSummary",
					      "ExternalISLinkCount", "VerifyExtISLinks" },
};

void begin_titled(struct printer *printer, const char *element, const char *title)
{
	if (!printer->tree) {
		out_printf(printer->out, "%s\n", title);
		return;
	}
	tree_open(printer->tree, element);
	put_remark(printer, title);
}

void show_focus(struct printer *printer)
{
	if (printer->tree)
		put_focus(printer);
	else
		print_focus(printer);
}

void show_link_tally(struct printer *printer, size_t checked, const struct link_list *faulty)
{
	printer->found_fault |= faulty->ports.count > 0;
	if (!printer->tree) {
		out_printf(printer->out, "%zu of %zu Links Checked, %zu Errors found\n", checked,
			   faulty->total, faulty->ports.count);
		return;
	}
	tree_uint(printer->tree, "LinksChecked", checked);
	tree_uint(printer->tree, "TotalLinks", faulty->total);
	tree_uint(printer->tree, "LinksWithErrors", faulty->ports.count);
}

static void print_links(struct printer *printer, const struct scope_words *words,
			const struct link_list *links)
{
	int detail = printer->query->detail - 1;
	char what[64];

	out_printf(printer->out, "%sLink Summary\n", words->adjective);
	print_focus(printer);
	snprintf(what, sizeof(what), "%sLinks", words->adjective);
	print_fabric_count(printer, (uint32_t)links->total, what);
	if (detail >= 0)
		print_link_heading(printer, 0, detail);
	for (size_t i = 0; i < links->ports.count && detail >= 0; i++) {
		port_id port = links->ports.items[i];

		print_link(printer, 0, port, "<->",
			   fabric_port(printer_fabric(printer), port)->peer, detail);
	}
	if (printer->query->focus)
		out_printf(printer->out, "%zu Matching Links Found\n", links->ports.count);
	print_separator(printer);
}

static void put_links(struct printer *printer, const struct scope_words *words,
		      const struct link_list *links)
{
	int detail = printer->query->detail - 1;

	tree_open(printer->tree, words->summary_element);
	put_focus(printer);
	tree_uint(printer->tree, words->count_element, links->total);
	for (size_t i = 0; i < links->ports.count && detail >= 0; i++) {
		port_id port = links->ports.items[i];

		put_link(printer, port, fabric_port(printer_fabric(printer), port)->peer, detail);
	}
	if (printer->query->focus)
		tree_uint(printer->tree, "MatchingLinks", links->ports.count);
	tree_close(printer->tree);
}

int report_links(struct printer *printer, const struct report *report, struct error *err)
{
	struct link_list links =
		links_in_scope(printer_fabric(printer), report->variant, printer->query->focus);

	(void)err;
	(printer->tree ? put_links : print_links)(printer, &scope_words[report->variant], &links);
	free(links.ports.items);
	return 0;
}

int report_topology(struct printer *printer, const struct report *report, struct error *err)
{
	const struct report *nodes = report_find("brnodes", err);
	struct query briefer = *printer->query;
	struct printer for_nodes = *printer;

	/* A node's ports come a level later than in brnodes. */
	briefer.detail -= briefer.detail > 1;
	for_nodes.query = &briefer;
	if (!nodes || nodes->tree(&for_nodes, nodes, err) < 0)
		return -1;
	return report_links(printer, report, err);
}
