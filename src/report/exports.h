/* Reports for other programs: Prometheus and Graphviz. */
#pragma once

#include "fabscope/report/report.h"

int print_metrics(struct printer *printer, const struct report *report, struct error *err);
int print_dot(struct printer *printer, const struct report *report, struct error *err);

/* Outside text in double quotes, with a backslash before \ and ", as both formats ask. */
void print_quoted(struct out *out, const char *text);
