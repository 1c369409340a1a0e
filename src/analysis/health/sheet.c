/* Gathers, folds and ranks the findings. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/health.h"
#include "findings.h"

void findings_add(struct findings *findings, struct finding finding, const char *format, ...)
{
	const struct selection *focus = findings->query->focus;
	char detail[CELL_SIZE];
	va_list arguments;

	if (finding.port != NO_PORT) {
		finding.node = fabric_port(findings->fabric, finding.port)->node;
		if (!selection_has_link(focus, finding.port,
					fabric_far_end(findings->fabric, finding.port)))
			return;
	} else if (finding.node != NO_NODE && !selection_has_node(focus, finding.node)) {
		return;
	}
	va_start(arguments, format);
	vsnprintf(detail, sizeof(detail), format, arguments);
	va_end(arguments);
	finding.detail = xstrdup(detail);
	LIST_ADD(&findings->all, finding);
}

static int compare_findings(const void *left, const void *right, void *context)
{
	const struct finding *a = left, *b = right;
	int order = COMPARE(b->severity, a->severity);

	order = order ? order : COMPARE(a->rank, b->rank);
	order = order ? order : strcmp(a->kind, b->kind);
	order = order ? order : COMPARE(b->weight, a->weight);
	if (!order && a->node != b->node && a->node != NO_NODE && b->node != NO_NODE)
		order = COMPARE(fabric_node(context, a->node)->guid,
				fabric_node(context, b->node)->guid);
	return order ? order : COMPARE(a->port, b->port);
}

static uint64_t fold_key(const struct finding *finding)
{
	return index_hash(finding->kind, strlen(finding->kind)) + finding->variant;
}

/* Of what holds for most links, keeps the worst case and says how many more there are. */
static void fold(struct findings *findings)
{
	uint32_t links = findings->fabric->totals.links + findings->fabric->totals.pulled_links;
	struct index counts = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < findings->all.count; i++) {
		uint64_t key = fold_key(&findings->all.items[i]);
		uint32_t count = index_get(&counts, key);

		if (findings->all.items[i].port != NO_PORT)
			index_put(&counts, key, count == INDEX_NONE ? 1 : count + 1);
	}
	for (size_t i = 0; i < findings->all.count; i++) {
		struct finding finding = findings->all.items[i];
		uint32_t count =
			finding.port == NO_PORT ? 1 : index_get(&counts, fold_key(&finding));
		char *own_detail = finding.detail;

		if (count >= FEWEST_TO_FOLD && count * 2 > links) {
			finding.detail =
				xasprintf("on %s of %s links; here %s", text_count(count).text,
					  text_count(MAX(links, count)).text, own_detail);
			index_put(&counts, fold_key(&finding), 0);
		}
		if (count)
			findings->all.items[kept++] = finding;
		if (!count || finding.detail != own_detail)
			free(own_detail);
	}
	findings->all.count = kept;
	index_free(&counts);
}

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct findings *findings = xcalloc(1, sizeof(*findings));

	(void)err;
	*findings = (struct findings){ .query = query, .fabric = query->view->fabric };
	if (!check_cut_off(findings)) {
		check_losses(findings);
		check_cables(findings);
		check_rates(findings);
		check_uplinks(findings);
		check_subnet(findings);
	}
	findings->query = NULL;
	sort_items(findings->all.items, findings->all.count, sizeof(struct finding),
		   compare_findings, (void *)findings->fabric);
	fold(findings);
	for (uint32_t i = 0; i < findings->all.count; i++)
		LIST_ADD(&sheet->rows, i);
	sheet->result = findings;
	return 0;
}

static void free_findings(void *result)
{
	struct findings *findings = result;

	for (size_t i = 0; i < findings->all.count; i++)
		free(findings->all.items[i].detail);
	free(findings->all.items);
	free(findings);
}

static const struct finding *finding_of(const struct row *row)
{
	return &((const struct findings *)row->result)->all.items[row->id];
}

static void locate(struct row *row)
{
	const struct finding *finding = finding_of(row);

	row->node = finding->node;
	if (finding->port != NO_PORT)
		row_about_port(row, finding->port);
	row->tone = finding->severity;
	row->identity = index_hash(finding->kind, strlen(finding->kind)) << 32 |
			(finding->port == NO_PORT ? ~finding->node : MIN(row->port, row->peer));
}

enum { SEVERITY, KIND, DETAIL, ADVICE };

static struct value get_text(struct row *row, const struct field *field)
{
	static const char *const severities[] = {
		[TONE_NOTICE] = "notice", [TONE_WARNING] = "warning", [TONE_BAD] = "critical"
	};
	const struct finding *finding = finding_of(row);
	const char *const texts[] = { severities[finding->severity], finding->kind, finding->detail,
				      finding->advice };
	struct value value = value_text(texts[field->argument]);

	if (field->argument == SEVERITY)
		value.uint = row->id;
	return value_toned(value, field->argument <= KIND ? finding->severity : TONE_PLAIN);
}

/* clang-format off */
static const struct field
field_severity = { "severity", "Severity", "Critical, warning or notice", SHOW_TEXT, 8, SEVERITY, get_text, NULL },
field_kind = { "kind", "Finding", "What kind of fault it is", SHOW_TEXT, 14, KIND, get_text, NULL },
field_detail = { "detail", "Detail", "What was seen; + is since the baseline", SHOW_TEXT, 30, DETAIL, get_text, NULL },
field_advice = { "advice", "What to try", "What to do next", SHOW_TEXT, 40, ADVICE, get_text, NULL };
/* clang-format on */

const struct sheet_type health_sheet = {
	.name = "health",
	.fields = (const struct field *const[]){ &field_severity, &field_kind, &field_guid,
						 &field_port, &field_name, &field_peer_guid,
						 &field_peer_port, &field_peer_name,
						 &field_cable_label, &field_detail, &field_advice,
						 NULL },
	.build = build,
	.locate = locate,
	.free_result = free_findings,
};
