/* The printers of the reports about links and plans. Each serves text, XML and JSON. */
#pragma once

#include "../pieces.h"

/* How a scope of links is spoken of. */
struct scope_words {
	const char *adjective; /* "External ", or "" */
	const char *summary_element, *count_element, *verify_element;
};

extern const struct scope_words scope_words[]; /* by enum link_scope */

/* The variants of report_slow_links(). */
enum slow_report { SLOW, SLOW_CONFIG, SLOW_CONN, MISCONFIG, MISCONN };

/* listing.c. The variant is an enum link_scope. */
int report_links(struct printer *printer, const struct report *report, struct error *err);
int report_topology(struct printer *printer, const struct report *report, struct error *err);
/* The title, or the element with the title as its remark. */
void begin_titled(struct printer *printer, const char *element, const char *title);
/* Whichever of print_focus() and put_focus() suits the form. */
void show_focus(struct printer *printer);
/* "N of M Links Checked, K Errors found". Any of the last is a fault for --check. */
void show_link_tally(struct printer *printer, size_t checked, const struct link_list *faulty);

/* slow.c and errors.c */
int report_slow_links(struct printer *printer, const struct report *report, struct error *err);
int report_errors(struct printer *printer, const struct report *report, struct error *err);

/* verify.c. The variants are an enum node_type, nothing, and an enum link_scope. */
int report_verify_nodes(struct printer *printer, const struct report *report, struct error *err);
int report_verify_managers(struct printer *printer, const struct report *report, struct error *err);
int report_verify_links(struct printer *printer, const struct report *report, struct error *err);
