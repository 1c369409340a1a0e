/* What surrounds a report: the root element, counts, and notes that it was skipped. */
#include <stdio.h>
#include <time.h>

#include "pieces.h"

void report_open_root(struct printer *printer)
{
	int64_t taken_ms = printer_fabric(printer)->taken_ms;
	time_t taken = taken_ms ? (time_t)(taken_ms / 1000) : time(NULL);
	struct tree *tree = printer->tree;
	struct tm local = { 0 };
	char date[64];

	localtime_r(&taken, &local);
	strftime(date, sizeof(date), "%a %b %e %H:%M:%S %Y", &local);
	tree_open(tree, "Report");
	tree_attribute(tree, "date", date);
	tree_attributef(tree, "unixtime", "%lld", (long long)taken);
	tree_attribute(tree, "options", printer->options->arguments ?: "");
	if (tree->syntax == TREE_XML)
		out_char(tree->out, ' ');
	/* The reports start at the margin. */
	tree->indent = 0;
}

void say_skipped(struct printer *printer, const char *reason)
{
	char text[512];

	snprintf(text, sizeof(text), "Report skipped: %s", reason);
	if (printer->tree)
		tree_comment(printer->tree, text);
	else
		out_printf(printer->out, "%s\n", text);
}

void say_at_margin(struct printer *printer, const char *text)
{
	struct tree *tree = printer->tree;
	unsigned indent = tree ? tree->indent : 0;

	if (!tree) {
		out_printf(printer->out, "%s\n", text);
		return;
	}
	tree->indent = 0;
	tree_comment(tree, text);
	tree->indent = indent;
}

void print_fabric_count(struct printer *printer, uint32_t count, const char *what)
{
	out_printf(printer->out, "%u %s in Fabric%s\n", count, what,
		   printer->query->detail ? ":" : "");
}

void end_report(struct printer *printer)
{
	if (printer->tree)
		tree_close(printer->tree);
	else
		print_separator(printer);
}

void open_once(struct tree *tree, const char *name, bool *opened)
{
	if (!*opened)
		tree_open(tree, name);
	*opened = true;
}

void close_if_opened(struct tree *tree, bool opened)
{
	if (opened)
		tree_close(tree);
}

void open_flat(struct tree *tree, const char *name)
{
	tree_open(tree, name);
	tree->indent -= tree->indent_step;
}

void close_flat(struct tree *tree)
{
	tree->indent += tree->indent_step;
	tree_close(tree);
}

void put_description(struct printer *printer, node_id node)
{
	if (!printer->options->no_names)
		tree_text(printer->tree, "NodeDesc", shown_name(printer, node));
}
