/* The fabric at a glance: its tiers, and what is wrong with it. */
#include <inttypes.h>
#include <string.h>

#include "comparison_panes.h"
#include "fabscope/analysis/health.h"
#include "facts.h"
#include "job.h"
#include "table.h"
#include "tier_picture.h"

enum { SIDE_WIDTH = 58, LEAST_FOR_SIDE = 150, LEAST_FOR_PICTURE = 10, ADVICE_HEIGHT = 3 };

struct overview {
	struct job *job;
	struct tier_picture picture;
};

static const struct table_spec health_table = {
	.sheet = &health_sheet,
	.name = "health",
	.columns = "severity:2,kind,name,port,peer_name:5,peer_port:5,label:4,detail,advice:8",
	.noun = "findings",
	.empty = "Nothing seems wrong.",
};

static void *summarize(const struct query *query, const void *argument, struct error *err)
{
	(void)argument, (void)err;
	return tiers_summarize(query);
}

static void free_summary(void *summary)
{
	tier_summary_free(summary);
}

static void open_overview(struct pane *pane)
{
	static const struct job_type type = { .run = summarize, .free_result = free_summary };

	((struct overview *)pane->state)->job = job_new(pane->ui, &type);
}

static void close_overview(struct pane *pane)
{
	job_free(((struct overview *)pane->state)->job);
}

static void add_managers(struct facts *facts, const struct fabric *fabric)
{
	enum { SHOWN = 3 };
	size_t count;
	const struct manager *managers = fabric_managers(fabric, &count);

	for (size_t i = 0; i < MIN(count, SHOWN); i++)
		if (managers[i].port != NO_PORT)
			facts_add(facts, i ? "" : "Managers", "%s, %s, priority %u",
				  fabric_node_name(fabric,
						   fabric_port(fabric, managers[i].port)->node),
				  manager_state_name(managers[i].state), managers[i].priority);
}

static void draw_subnet(const struct view *view, const struct tier_summary *summary,
			struct area *area)
{
	const struct fabric *fabric = view->fabric;
	struct facts facts = facts_begin(area, 16, SIDE_WIDTH);
	double capacity = summary->tiers[TIER_LEAVES].below.capacity;
	double upward = summary->tiers[TIER_LEAVES + 1].below.capacity;
	char text[CELL_SIZE];
	size_t lids;

	draw_section(area, "Subnet");
	if (fabric->local_port != NO_PORT)
		facts_add(&facts, "Seen from", "%s",
			  subject_name(fabric, subject_of_port(fabric, fabric->local_port), text,
				       sizeof(text)));
	add_managers(&facts, fabric);
	if (fabric->subnet_prefix)
		facts_add(&facts, "Prefix", "0x%016" PRIx64, fabric->subnet_prefix);
	fabric_ports_by_lid(fabric, &lids);
	facts_add(&facts, "Addressed", "%s ports", text_count(lids).text);
	if (capacity > 0)
		facts_add(&facts, "Hosts can send", "%s",
			  value_format(value_real(capacity), SHOW_BYTE_RATE, text));
	if (capacity > 0 && upward > 0)
		facts_add(&facts, "Blocking", "%.2g to 1 at the leaves", capacity / upward);
	if (!view->status.live)
		return;
	facts_add(&facts, "Hosts send", "%s",
		  value_format(value_real(summary->host_traffic), SHOW_BYTE_RATE, text));
	facts_add(&facts, "Our queries", "%s sent, %s lost",
		  text_count(view->status.mads_sent).text, text_count(view->status.mads_lost).text);
}

static void draw_busiest(const struct fabric *fabric, const struct busy_cable *busiest,
			 struct area *area)
{
	for (size_t i = 0; i < BUSIEST_LIMIT && busiest[i].load > 0; i++) {
		port_id ends[] = { busiest[i].port, fabric_far_end(fabric, busiest[i].port) };

		if (!i)
			draw_section(area, "Busiest cables");

		struct pen pen = pen_next(area);

		pen_take(&pen, 1);
		pen_bar(&pen, ROLE_GRAPH, busiest[i].load / 100, 10);
		pen_value(&pen, value_real(busiest[i].load), SHOW_PERCENT, 5);
		for (size_t end = 0; end < COUNT_OF(ends); end++) {
			pen_take(&pen, 1);
			pen_port(pen_take(&pen, 20), ROLE_PLAIN, fabric, ends[end]);
		}
	}
}

/* A tall screen with few findings gives their room to the picture. */
static int picture_height(const struct pane *pane, const struct tier_summary *summary, int room)
{
	enum { FEW_FINDINGS = 10, AROUND_FINDINGS = 3 + ADVICE_HEIGHT };
	const struct sheet *sheet = table_sheet(pane->table);
	int least = MIN(2 * (int)summary->count, room - AROUND_FINDINGS);
	int spare = sheet && sheet->rows.count <= FEW_FINDINGS
			    ? room - FEW_FINDINGS - AROUND_FINDINGS
			    : 0;

	return MAX(room * 9 / 20, MAX(least, spare));
}

static void draw_picture(struct pane *pane, struct area *area)
{
	struct overview *overview = pane->state;
	const struct tier_summary *summary = job_keep(overview->job);

	if (!summary || !summary->count || area->height < LEAST_FOR_PICTURE)
		return;

	const struct view *view = job_view(overview->job);
	struct area rest = *area;
	int height = picture_height(pane, summary, area->height);
	struct area side = area_take_right(&rest, area->width >= LEAST_FOR_SIDE ? SIDE_WIDTH : 0);

	if (side.width) {
		side.height = height + 1;
		draw_subnet(view, summary, &side);
		draw_busiest(view->fabric, summary->busiest, &side);
		area_take_right(&rest, 1);
	}
	draw_section(&rest,
		     overview->picture.shows_load ? "Load on each node's busiest cable" : "Fabric");
	tier_picture_draw(&overview->picture, summary, view->fabric, &rest, height);
	area_take_top(area, MAX(rest.top, side.top) - area->top);
}

/* No finding is only good news for what was looked at. */
static void draw_coverage(const struct pane *pane, struct pen *pen)
{
	const struct tier_summary *summary = job_result(((struct overview *)pane->state)->job);
	const struct view *view = ui_view(pane->ui);

	if (!view->status.live && !view->fabric->totals.links)
		pen_text(pen, ROLE_NOTICE, " nothing was checked: the file tells of no cables ");
	else if (!view->status.live && !(view->fabric->has & DATA_COUNTERS))
		pen_text(pen, ROLE_QUIET, " errors not checked: the file has no counters ");
	else if (view->status.live && summary && summary->asked < summary->active * 0.99)
		pen_printf(pen, ROLE_NOTICE, " counters read on %.0f%% of cables so far ",
			   100.0 * summary->asked / summary->active);
}

static void draw_health_title(const struct pane *pane, struct pen pen)
{
	static const char *const words[] = {
		[TONE_NOTICE] = "notice", [TONE_WARNING] = "warning", [TONE_BAD] = "critical"
	};
	const size_t *counts = table_tones(pane->table);

	pen_glyphs(&pen, ROLE_BORDER, GLYPH_HORIZONTAL, 1);
	pen_text(&pen, ROLE_HEADING, " Health ");
	for (enum tone tone = TONE_BAD; counts && tone >= TONE_NOTICE; tone--)
		if (counts[tone])
			pen_printf(&pen, tone_role(tone), " %s %s%s ",
				   text_count(counts[tone]).text, words[tone],
				   counts[tone] > 1 && tone != TONE_BAD ? "s" : "");
	draw_coverage(pane, &pen);
	pen_glyphs(&pen, ROLE_BORDER, GLYPH_HORIZONTAL, pen_room(&pen));
}

/* The row under the cursor in full, since a narrow table cuts it. */
static void draw_finding(const struct pane *pane, struct area area)
{
	const struct sheet *sheet = table_sheet(pane->table);
	char name[CELL_SIZE];
	struct row row;

	if (!table_cursor(pane->table, &row))
		return;
	draw_section(&area, "");

	const struct fabric *fabric = sheet->view->fabric;
	struct pen pen = pen_next(&area), advice = pen_next(&area);
	char buffer[CELL_SIZE];
	const char *detail =
		value_format(field_value(sheet_field(sheet, "detail"), &row), SHOW_TEXT, buffer);
	const char *node = row.node == NO_NODE ? "" : fabric_node_name(fabric, row.node);
	bool has_subject = strncmp(detail, node, strlen(node)) != 0 || row.port != NO_PORT;

	if (has_subject)
		pen_printf(&pen, ROLE_STRONG, " %s",
			   subject_name(fabric, table_subject(pane->table), name, sizeof(name)));
	if (row.peer != NO_PORT)
		pen_printf(&pen, ROLE_PLAIN, " to %s",
			   subject_name(fabric, subject_of_port(fabric, row.peer), name,
					sizeof(name)));
	pen_printf(&pen, ROLE_PLAIN, "%s %s", has_subject ? ":" : "", detail);
	pen_printf(&advice, ROLE_NOTICE, " %s",
		   value_format(field_value(sheet_field(sheet, "advice"), &row), SHOW_TEXT, name));
}

static void draw(struct pane *pane, struct area area)
{
	draw_comparison_summaries(pane->ui, &area);
	table_keep(pane->table);
	draw_picture(pane, &area);

	struct pen title = pen_next(&area);
	struct area below =
		area_take_bottom(&area, area.height > 2 * ADVICE_HEIGHT ? ADVICE_HEIGHT : 0);

	table_draw(pane->table, area);
	draw_health_title(pane, title);
	draw_finding(pane, below);
}

static bool act(struct pane *pane, enum action action)
{
	struct overview *overview = pane->state;

	if (action == ACTION_CYCLE && ui_view(pane->ui)->status.live)
		overview->picture.shows_load = !overview->picture.shows_load;
	else if (action == ACTION_OPEN && table_subject(pane->table).node == NO_NODE)
		ui_show_tab(pane->ui, TAB_NODES);
	else
		return false;
	return true;
}

static bool click(struct pane *pane, int row, int column)
{
	const struct overview *overview = pane->state;
	const struct tier_summary *summary = job_result(overview->job);

	return summary &&
	       ui_open_subject(pane->ui, subject_of_node(tier_picture_node_at(
						 &overview->picture, summary, row, column)));
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	const struct overview *overview = pane->state;
	bool on_finding = table_subject(pane->table).node != NO_NODE;

	hints_add(hints, ACTION_OPEN, on_finding ? "go there" : "nodes");
	hints_add_comparisons(hints, pane->ui);
	if (!ui_view(pane->ui)->status.live)
		return;
	if (on_finding)
		hints_add(hints, ACTION_WATCH, "watch");
	hints_add(hints, ACTION_CYCLE, overview->picture.shows_load ? "health" : "load");
}

const struct pane_type overview_pane = {
	.title = "Overview",
	.help = "The tiers of the fabric, counted from its hosts, with a mark for each node or group of nodes. A letter is the worst of its cables: E errors now, e errors earlier, x down, ? silent, ! narrow or slow, c congested, i not active. Click a mark to open its node. Below is what seems wrong, worst first.",
	.table = &health_table,
	.state_size = sizeof(struct overview),
	.open = open_overview,
	.close = close_overview,
	.draw = draw,
	.act = act,
	.click = click,
	.hints = add_hints,
};
