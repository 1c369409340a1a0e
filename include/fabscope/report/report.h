/* Every report, by name, and the one way to print them. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"
#include "fabscope/base/tree.h"

enum report_form { FORM_TEXT, FORM_XML, FORM_JSON, FORM_CSV };

struct report_options {
	enum report_form form;
	bool persistent;  /* -P, and implied by -H */
	bool hardware;	  /* -H */
	bool no_names;	  /* -N */
	bool quiet_focus; /* -Q */
	bool quiet;	  /* -q */
	bool live;	  /* the data is to be fetched from a fabric, so only what was asked for */
	bool interval;	  /* -i: counters are what they gained since the baseline */
	unsigned asked;	  /* enum data that -s, -r, -V and -A asked for */
	const char *unmatched_end; /* the first of -S and -D that picks nothing, or NULL */
	const char *arguments;	   /* the command line, for XML */
};

/* One run of one or more reports. */
struct printer {
	const struct query *query;
	const struct report_options *options;
	struct out *out;	       /* for text */
	struct tree *tree;	       /* for XML and JSON, inside the root element; else NULL */
	bool found_fault;	       /* a report sets this for --check */
	struct plan_match *plan_match; /* made by the first report that needs it */
	uint8_t repeats[2];	       /* how often <LinksConfig> and <LinksMismatched> came */
};

struct report {
	const char *name;
	const char *aliases[2];
	const char *summary; /* one line */
	/* opareport prints in a fixed order of its own, whatever the order of -o. Ours are 0. */
	int order;
	unsigned needs; /* enum data that it cannot do without */
	unsigned uses;	/* enum data that it shows if there is any */
	/* What of `needs` an Omni-Path snapshot may lack: the printer then acts as opareport. */
	unsigned waives;
	/* Optional: more that it shows, depending on the detail level and options. */
	unsigned (*also_uses)(int detail, const struct report_options *options);
	bool needs_ends, needs_plan, needs_against, needs_logs; /* -D, -T, --against, --log */
	bool without_fabric;					/* also works on logs alone */
	/* It tells totals from growth by itself, so -i leaves its counters alone. */
	bool keeps_totals;
	/* It is a whole document, so it stands alone, and gets neither a root nor a tree. */
	bool standalone;
	bool ignores_focus; /* as in opareport, the other reports of its run then do so too */
	bool only_tree;	    /* it stands alone too, and is XML unless JSON is asked for */

	/* Either a sheet, whose rows with TONE_WARNING or worse are faults, */
	const struct sheet_type *sheet;
	/* or printers for each form. `tree` is optional; `text` serves a standalone report. */
	int (*text)(struct printer *printer, const struct report *report, struct error *err);
	int (*tree)(struct printer *printer, const struct report *report, struct error *err);
	/* or the names of the reports that it stands for, separated by spaces. */
	const char *includes;
	int variant; /* lets one printer serve several reports */
};

/* Each family is ended by a NULL name. */
extern const struct report own_reports[], node_reports[], link_reports[], route_reports[],
	plan_reports[];

/* All reports, for help and menus: NULL past the last. */
const struct report *report_at(size_t position);
/* NULL with a usage error that suggests a name, or says why the report cannot be had. */
const struct report *report_find(const char *name, struct error *err);

/* Whether it is fabscope's own, and not one of opareport's. */
bool report_is_ours(const struct report *report);

enum { REPORT_PART_LIMIT = 16 };

/* The reports that it stands for, which is most often itself alone. Returns how many. */
size_t report_parts(const struct report *report, const struct report *parts[REPORT_PART_LIMIT]);

/*
 * The enum data to fetch or load for the report. On a live fabric, opareport's reports get
 * counters, routes and QoS tables only if they need them or -s, -r or -V asks.
 */
unsigned report_data(const struct report *report, int detail, const struct report_options *options);

/* Fails with a usage error if the reports cannot be combined, or lack that form. */
int report_check_form(const struct report *const *reports, size_t count, enum report_form form,
		      struct error *err);

/*
 * Prints the reports as one document. Fails before writing anything if they cannot be combined,
 * lack that form, or need what the query lacks. Sets *found_fault if it is not NULL.
 */
int report_print(const struct report *const *reports, size_t count, const struct query *query,
		 const struct report_options *options, struct out *out, bool *found_fault,
		 struct error *err);

/* A sheet in any form, as it is sorted, as a whole document. */
void report_print_sheet(const struct sheet *sheet, enum report_form form, struct out *out);

/* Fails if the view lacks any of `needs`, saying which command would provide it. */
int report_check_data(const struct view *view, unsigned needs, struct error *err);
