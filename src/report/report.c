/* Prints one or more reports as one document. */
#include "fabscope/report/report.h"

#include <stdlib.h>

#include "fabscope/base/clock.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/plan.h"
#include "pieces.h"
#include "sheet_printer.h"

enum { XML_INDENT = 4 };

struct part {
	const struct report *report;
	struct sheet *sheet;
	bool by_name; /* not just as part of another, such as all */
};

struct document {
	LIST(struct part) parts; /* ours as they were asked for, then opareport's in its order */
	bool has_root; /* JSON gets opareport's root only around opareport's own reports */
};

static void add_part(struct document *document, const struct report *report, bool by_name)
{
	size_t at = document->parts.count;

	for (size_t i = 0; i < document->parts.count; i++) {
		struct part *part = &document->parts.items[i];

		/* Two reports of one order are variants, of which the later in its family wins. */
		if (part->report == report ||
		    (report->order && part->report->order == report->order)) {
			part->report = MAX(part->report, report);
			part->by_name |= by_name;
			return;
		}
	}
	LIST_ADD(&document->parts, (struct part){ 0 });
	for (; at > 0 && document->parts.items[at - 1].report->order > report->order; at--)
		document->parts.items[at] = document->parts.items[at - 1];
	document->parts.items[at] = (struct part){ .report = report, .by_name = by_name };
}

static struct document plan_document(const struct report *const *reports, size_t count)
{
	struct document document = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct report *parts[REPORT_PART_LIMIT];
		size_t part_count = report_parts(reports[i], parts);

		for (size_t j = 0; j < part_count; j++)
			add_part(&document, parts[j], parts[j] == reports[i]);
		document.has_root |= !reports[i]->sheet;
	}
	return document;
}

static void free_document(struct document *document)
{
	for (size_t i = 0; i < document->parts.count; i++)
		sheet_free(document->parts.items[i].sheet);
	free(document->parts.items);
}

static int check_part_form(const struct report *report, size_t part_count, enum report_form form,
			   struct error *err)
{
	bool is_tree = form == FORM_XML || form == FORM_JSON;

	if ((report->standalone || report->only_tree) && part_count > 1)
		return error_usage(err, "%s cannot be combined with other reports", report->name);
	if (form == FORM_CSV && !report->sheet)
		return error_usage(err, "%s is not a table, so it has no --csv form", report->name);
	if (form == FORM_CSV && part_count > 1)
		return error_usage(err, "--csv holds one report; --json holds several");
	if (is_tree && report->text && !report->tree &&
	    (!report->standalone || report_is_ours(report)))
		return error_usage(err, "%s has no XML or JSON form", report->name);
	if (form == FORM_JSON && report->text && !report->tree)
		return error_usage(err, "%s has no JSON form", report->name);
	return 0;
}

int report_check_form(const struct report *const *reports, size_t count, enum report_form form,
		      struct error *err)
{
	struct document document = plan_document(reports, count);
	int result = 0;

	for (size_t i = 0; i < document.parts.count && result == 0; i++)
		result = check_part_form(document.parts.items[i].report, document.parts.count, form,
					 err);
	free_document(&document);
	return result;
}

static int check_inputs(const struct part *part, const struct query *query, struct error *err)
{
	const struct report *report = part->report;
	unsigned fetched_by_path = report->needs_ends && query->view->status.live ? DATA_ROUTES : 0;
	bool as_opareport = view_is_opa_snapshot(query->view);
	unsigned waived = as_opareport || !part->by_name ? report->waives : 0;

	if (report->needs_ends && !query->destination)
		return error_usage(err, "%s needs a destination: give -D POINT", report->name);
	if (report->needs_plan && !query->plan && (report->sheet || !as_opareport))
		return error_usage(err, "%s needs a plan: give -T FILE", report->name);
	if (report->needs_against && !query->against)
		return error_usage(err, "%s needs something to compare with: give --against FILE",
				   report->name);
	if (report->needs_logs && !query->view->logs)
		return error_usage(err, "%s needs a log: give --log FILE", report->name);
	if (report_check_data(query->view, report->needs & ~fetched_by_path & ~waived, err) < 0)
		return error_prefix(err, "%s", report->name);
	return 0;
}

static bool has_fault(const struct sheet *sheet)
{
	struct row row;

	for (size_t i = 0; i < sheet->rows.count; i++) {
		sheet_row(sheet, i, &row);
		if (row.tone >= TONE_WARNING)
			return true;
	}
	return false;
}

static void print_sheet(const struct sheet *sheet, struct printer *printer)
{
	if (printer->tree)
		put_sheet(sheet, printer->tree);
	else if (printer->options->form == FORM_CSV)
		print_sheet_csv(sheet, printer->out);
	else
		print_sheet_text(sheet, printer->out);
}

static int print_part(const struct part *part, bool first, struct printer *printer,
		      struct error *err)
{
	const struct report *report = part->report;

	if (!part->sheet) {
		int (*print)(struct printer *, const struct report *, struct error *) =
			printer->tree ? report->tree : report->text;

		return print ? print(printer, report, err) : 0;
	}
	if (!first && !printer->tree)
		out_char(printer->out, '\n');
	print_sheet(part->sheet, printer);
	printer->found_fault |= has_fault(part->sheet);
	if (*part->sheet->note && !printer->options->quiet)
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN, "%s: %s", report->name, part->sheet->note);
	return 0;
}

static void begin_tree(struct tree *tree, struct printer *printer)
{
	tree_begin(tree, printer->out, printer->options->form == FORM_XML ? TREE_XML : TREE_JSON,
		   XML_INDENT);
	printer->tree = tree;
}

/* `queries` has the one with totals first, then the one that -i applies to. */
static int print_document(const struct document *document, const struct query queries[2],
			  struct printer *printer, struct error *err)
{
	enum report_form form = printer->options->form;
	bool standalone = document->parts.count && document->parts.items[0].report->standalone;
	bool rooted = false;
	struct tree tree;
	int result = 0;

	if (!standalone && (form == FORM_XML || form == FORM_JSON))
		begin_tree(&tree, printer);
	for (size_t i = 0; i <= document->parts.count && result == 0; i++) {
		const struct part *part =
			i < document->parts.count ? &document->parts.items[i] : NULL;

		if (printer->tree && !rooted &&
		    (form == FORM_XML || (document->has_root && !(part && part->sheet)))) {
			printer->query = &queries[0];
			report_open_root(printer);
			rooted = true;
		}
		if (part) {
			int64_t started_us = clock_us();

			printer->query = &queries[!part->report->keeps_totals];
			result = print_part(part, i == 0, printer, err);
			VERBOSE(SUBSYSTEM_REPORT, LEVEL_INFO, "%s took %.3f s", part->report->name,
				(double)(clock_us() - started_us) / 1e6);
		}
	}
	if (rooted && result == 0)
		tree_close(&tree);
	if (printer->tree && result == 0)
		tree_end(&tree);
	printer->tree = NULL;
	return result;
}

int report_print(const struct report *const *reports, size_t count, const struct query *query,
		 const struct report_options *options, struct out *out, bool *found_fault,
		 struct error *err)
{
	struct document document = plan_document(reports, count);
	struct report_options in_force = *options;
	struct printer printer = { .options = &in_force, .out = out };
	struct query queries[2] = { *query, *query };
	int result = report_check_form(reports, count, options->form, err);

	if (count && reports[0]->only_tree && options->form == FORM_TEXT)
		in_force.form = FORM_XML;
	queries[1].view =
		options->interval ? view_since_baseline(query->view) : view_retain(query->view);
	for (size_t i = 0; i < document.parts.count && result == 0; i++) {
		struct part *part = &document.parts.items[i];

		result = check_inputs(part, query, err);
		if (result == 0 && part->report->sheet) {
			part->sheet = sheet_build(part->report->sheet,
						  &queries[!part->report->keeps_totals], err);
			result = part->sheet ? 0 : -1;
		}
	}
	if (result == 0)
		result = print_document(&document, queries, &printer, err);
	if (found_fault)
		*found_fault = printer.found_fault;
	plan_match_free(printer.plan_match);
	view_release(queries[1].view);
	free_document(&document);
	return result;
}

void report_print_sheet(const struct sheet *sheet, enum report_form form, struct out *out)
{
	struct printer printer = { .options = &(struct report_options){ .form = form },
				   .out = out };
	struct tree tree;

	if (form == FORM_XML || form == FORM_JSON)
		begin_tree(&tree, &printer);
	print_sheet(sheet, &printer);
	if (printer.tree)
		tree_end(&tree);
}
