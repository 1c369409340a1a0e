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
