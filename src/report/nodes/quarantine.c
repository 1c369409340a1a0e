#include "nodes.h"

int show_quarantine(struct printer *printer, const struct report *report, struct error *err)
{
	(void)report, (void)err;
	show_focus_first(printer);
	return 0;
}
