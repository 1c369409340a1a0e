/* What the export needs of the Reports pane. */
#pragma once

#include "fabscope/report/report.h"
#include "pane.h"

/* The report that the pane shows in its pager, or NULL if it is another kind of pane. */
const struct report *pane_report(const struct pane *pane);
/* How the browser prints a report: with all that the view holds. Any thread. */
struct report_options browser_printing(const struct view *view, enum report_form form);
