/* The cabling findings as rows, and as marks on the fabric. */
#include <stdio.h>

#include "cabling.h"
#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/fields.h"
#include "marks.h"

static const struct {
	const char *name, *word;
	enum tone tone;
} kinds[CABLING_KIND_COUNT] = {
	[CABLING_SWAPPED] = { "swapped", "swapped", TONE_BAD },
	[CABLING_WRONG_PORT] = { "wrong-port", "wrong port", TONE_BAD },
	[CABLING_WRONG_NODE] = { "wrong-node", "wrong node", TONE_BAD },
	[CABLING_MISSING] = { "missing", "missing", TONE_BAD },
	[CABLING_UNEXPECTED] = { "unexpected", "unexpected", TONE_WARNING },
	[CABLING_WRONG_RATE] = { "wrong-rate", "wrong rate", TONE_WARNING },
	[CABLING_BAD_PLAN] = { "bad-plan", "bad plan", TONE_WARNING },
	[CABLING_UNKNOWN] = { "unknown", "unknown", TONE_NOTICE },
};

/* "60 of 64 cables right; 1 swapped, 2 missing" */
static void summarize(const struct cabling *cabling, char *text, size_t size)
{
	size_t counts[CABLING_KIND_COUNT] = { 0 };
	const char *separator = "; ";

	if (!cabling->plan->links.count) {
		text_copy(text, size, "the plan lists no cables; -o verifyall checks its nodes");
		return;
	}
	for (size_t i = 0; i < cabling->findings.count; i++)
		counts[cabling->findings.items[i].kind]++;
	counts[CABLING_SWAPPED] *= 2;
	snprintf(text, size, "%s of %s cables right", text_count(cabling->right).text,
		 text_count(cabling->plan->links.count).text);
	for (size_t kind = 0; kind < CABLING_KIND_COUNT; kind++) {
		if (!counts[kind])
			continue;
		text_append(text, size, separator, "%s %s", text_count(counts[kind]).text,
			    kinds[kind].word);
		separator = ", ";
	}
}

static bool holds_cable(const struct selection *focus, const struct cabling *cabling, uint32_t link)
{
	const struct wanted_cable *cable = link == INDEX_NONE ? NULL : &cabling->cables[link];

	return cable && (selection_has_link(focus, cable->ends[0].port, cable->ends[1].port) ||
			 selection_has_link(focus, cable->found[0], cable->found[1]));
}

static bool is_in_focus(const struct selection *focus, const struct cabling *cabling,
			const struct cabling_finding *finding)
{
	if (finding->link == INDEX_NONE)
		return selection_has_link(focus, finding->port,
					  fabric_port(cabling->fabric, finding->port)->peer);
	return holds_cable(focus, cabling, finding->link) ||
	       holds_cable(focus, cabling, finding->other);
}

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct cabling *cabling;

	if (!query->plan)
		return error_usage(err, "there is no plan: start with -T FILE");
	cabling = cabling_check(query->plan, query->view->fabric);
	for (uint32_t i = 0; i < cabling->findings.count; i++)
		if (is_in_focus(query->focus, cabling, &cabling->findings.items[i]))
			LIST_ADD(&sheet->rows, i);
	if (!sheet->rows.count)
		summarize(cabling, sheet->note, sizeof(sheet->note));
	sheet->result = cabling;
	return 0;
}

static const struct cabling_finding *finding_of(const struct row *row)
{
	return &((const struct cabling *)row->result)->findings.items[row->id];
}

static void locate(struct row *row)
{
	const struct cabling *cabling = row->result;
	const struct cabling_finding *finding = finding_of(row);

	if (finding->port != NO_PORT)
		row_about_port(row, finding->port);
	if (finding->kind == CABLING_MISSING && finding->port != NO_PORT) {
		const struct plan_place *ends = cabling->cables[finding->link].ends;

		row->peer = ends[ends[0].port == finding->port].port;
	}
	row->tone = kinds[finding->kind].tone;
	row->identity =
		finding->link == INDEX_NONE ? UINT64_C(1) << 32 | finding->port : finding->link;
}

enum { KIND, LABEL, ADVICE, LINE };

static struct value get(struct row *row, const struct field *field)
{
	const struct cabling *cabling = row->result;
	const struct cabling_finding *finding = finding_of(row);
	const struct plan_link *link =
		finding->link == INDEX_NONE ? NULL : &cabling->plan->links.items[finding->link];
	struct value kind = value_toned(value_text(kinds[finding->kind].name), row->tone);

	switch (field->argument) {
	case KIND:
		kind.uint = finding->kind;
		return kind;
	case LABEL:
		return value_text(link ? link->cable_label : NULL);
	case LINE:
		return link && link->line ? value_uint(link->line) : value_none();
	default:
		return value_text(cabling_advice(cabling, finding, row->scratch));
	}
}

static void free_result(void *result)
{
	cabling_free(result);
}

/* clang-format off */
static const struct field
field_kind = { "kind", "Finding", "How the cable differs from the plan", SHOW_TEXT, 10, KIND, get, NULL },
field_label = { "label", "Label", "The cable's label in the plan", SHOW_TEXT, 8, LABEL, get, NULL },
field_line = { "line", "Line", "Where the plan's file has the cable", SHOW_NUMBER, 5, LINE, get, NULL },
field_advice = { "advice", "What to do", "What would make it match the plan", SHOW_TEXT, 60, ADVICE, get, NULL };
/* clang-format on */

const struct sheet_type cabling_sheet = {
	.name = "cabling",
	.fields =
		(const struct field *const[]){ &field_kind, &field_guid, &field_port, &field_name,
					       &field_peer_guid, &field_peer_port, &field_peer_name,
					       &field_label, &field_line, &field_advice, NULL },
	.build = build,
	.locate = locate,
	.free_result = free_result,
};

/* Where it is, and where it should be unless another cable there has a mark of its own. */
static void mark_cable(const struct cabling *cabling, uint32_t link, struct mark_content mark,
		       struct fabric *fabric)
{
	const struct wanted_cable *cable = &cabling->cables[link];
	struct mark_content here = mark;

	here.labelled = cable->ends[cable->ends[0].port == NO_PORT].port;
	for (int end = 0; end < 2; end++) {
		port_id planned = cable->ends[end].port;

		mark_port(fabric, cable->found[end], PORT_PLAN_MARK, here);
		if (planned != NO_PORT && fabric_port(fabric, planned)->peer == NO_PORT)
			mark_port(fabric, planned, PORT_PLAN_MARK, mark);
	}
}

static void mark_finding(const struct cabling *cabling, const struct cabling_finding *finding,
			 struct fabric *fabric)
{
	char advice[CELL_SIZE];
	struct mark_content mark = { kinds[finding->kind].tone, NO_PORT, kinds[finding->kind].word,
				     cabling_advice(cabling, finding, advice) };

	if (finding->link != INDEX_NONE)
		mark_cable(cabling, finding->link, mark, fabric);
	if (finding->kind == CABLING_MISSING && fabric_port(fabric, finding->port)->peer == NO_PORT)
		mark_edit(fabric, finding->port, PORT_PLAN_MARK)->lacks_cable = true;
	if (finding->kind == CABLING_SWAPPED)
		mark_cable(cabling, finding->other, mark, fabric);
	for (int end = 0; end < 2 && finding->kind == CABLING_UNEXPECTED; end++) {
		port_id port = end ? fabric_port(fabric, finding->port)->peer : finding->port;

		mark_port(fabric, port, PORT_PLAN_MARK, mark);
		mark_edit(fabric, port, PORT_PLAN_MARK)->unplanned = true;
	}
}

/* Nearly all are right, so they share one record. */
static void mark_right(const struct cabling *cabling, struct fabric *fabric)
{
	port_id first = NO_PORT;

	FOR_EACH_PORT(fabric, port) {
		if (cabling->rewiring.found_at[port] == INDEX_NONE ||
		    port_mark(fabric, port, PORT_PLAN_MARK))
			continue;
		if (first != NO_PORT) {
			fabric_share_port_record(fabric, port, PORT_PLAN_MARK, first);
			continue;
		}
		mark_port(fabric, port, PORT_PLAN_MARK,
			  (struct mark_content){ TONE_GOOD, NO_PORT, "right", "" });
		first = port;
	}
}

void cabling_mark(const struct plan *plan, struct fabric *fabric)
{
	struct cabling *cabling = cabling_check(plan, fabric);
	enum tone tone = TONE_GOOD;
	char summary[CELL_SIZE];

	for (size_t i = 0; i < cabling->findings.count; i++) {
		const struct cabling_finding *finding = &cabling->findings.items[i];

		tone = MAX(tone, kinds[finding->kind].tone);
		if (finding->port != NO_PORT)
			mark_finding(cabling, finding, fabric);
	}
	mark_right(cabling, fabric);
	summarize(cabling, summary, sizeof(summary));
	mark_fabric(fabric, FABRIC_PLAN_SUMMARY,
		    (struct mark_content){ tone, NO_PORT, "", summary });
	cabling_free(cabling);
}
