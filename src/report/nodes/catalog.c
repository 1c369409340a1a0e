#include "fabscope/format/snapshot.h"
#include "pieces.h"

static int print_snapshot(struct printer *printer, const struct report *report, struct error *err)
{
	(void)report, (void)err;
	snapshot_write(printer->query->view, printer->options->arguments, printer->out);
	return 0;
}

const struct report node_reports[] = {
	{ "snapshot", .summary = "Everything about the fabric, to open later", .uses = DATA_ALL,
	  .standalone = true, .text = print_snapshot },
	{ 0 },
};
