#include "tier_picture.h"

#include <stdio.h>

#include "fabscope/model/short_name.h"
#include "marks.h"

enum { LABEL_WIDTH = 15, NAMED_LIMIT = 256, LOAD_BAR = 10, NAME_LIMIT = 24 };

static size_t divide_up(size_t amount, size_t part)
{
	return part ? (amount + part - 1) / part : 0;
}

static const char *name_of(const struct fabric *fabric, node_id node, size_t *length)
{
	return short_name(fabric_node_name(fabric, node),
			  fabric_node(fabric, node)->type == NODE_SWITCH, length);
}

/* The width of a cell with a name in it, or 0 if the names are too many or too long. */
static int named_width(const struct tier *tier, const struct fabric *fabric)
{
	size_t widest = 0;

	if (tier->members.count > NAMED_LIMIT)
		return 0;
	for (size_t i = 0, length; i < tier->members.count; i++) {
		name_of(fabric, tier->members.items[i].node, &length);
		widest = MAX(widest, length);
	}
	return widest && widest <= NAME_LIMIT ? (int)widest + 4 : 0;
}

/* The most telling cells that fit in the rows: with names, spaced, dense, or for several nodes. */
static struct tier_grid plan_grid(size_t count, int named, int width, int rows)
{
	const int widths[] = { named, 2, 1 };
	struct tier_grid grid = { .group = 1 };

	width = MAX(width, 1);
	for (size_t i = 0; i < COUNT_OF(widths); i++) {
		grid.cell_width = widths[i];
		if (widths[i] && count <= (size_t)(width / widths[i]) * (size_t)rows)
			break;
	}

	size_t across = (size_t)(width / grid.cell_width);

	grid.group = MAX(divide_up(count, across * rows), 1);

	size_t marks = MAX(divide_up(count, grid.group), 1);

	grid.area.height = (int)divide_up(marks, across);
	grid.columns = (int)divide_up(marks, (size_t)grid.area.height);
	grid.area.width = grid.columns * grid.cell_width;
	return grid;
}

/* From the top, each tier may have a little over its share of the rows. Returns those left. */
static int plan_grids(struct tier_grid *grids, const struct tier_summary *summary,
		      const struct fabric *fabric, int width, int spare)
{
	for (int level = (int)summary->count - 1; level >= 0; level--) {
		const struct tier *tier = &summary->tiers[level];
		int share = MAX(MIN(spare, spare * 3 / (2 * (level + 1))), 0);

		grids[level] =
			plan_grid(tier->members.count, named_width(tier, fabric), width, 1 + share);
		spare -= grids[level].area.height - 1;
	}
	return spare;
}

/* Its node is the one in the worst condition, and its load the highest. */
static struct tier_member worst_of_group(const struct tier *tier, size_t first, size_t count)
{
	struct tier_member worst = tier->members.items[first];

	for (size_t i = first; i < MIN(first + count, tier->members.count); i++) {
		const struct tier_member *member = &tier->members.items[i];
		float load = MAX(worst.load, member->load);

		if (member->condition > worst.condition)
			worst = *member;
		worst.load = load;
	}
	return worst;
}

static void draw_marks(const struct tier_picture *picture, const struct tier *tier, unsigned level,
		       const struct fabric *fabric)
{
	const struct tier_grid *grid = &picture->grids[level];
	struct area area = grid->area;
	struct pen line = { 0 };

	for (size_t mark = 0; mark * grid->group < tier->members.count; mark++) {
		struct tier_member member = worst_of_group(tier, mark * grid->group, grid->group);
		size_t length;
		const char *name = name_of(fabric, member.node, &length);

		if (mark % grid->columns == 0)
			line = pen_next(&area);

		struct pen cell = pen_take(&line, grid->cell_width);
		enum tone tone = condition_infos[member.condition].tone;

		if (picture->shows_load)
			pen_sparkline(&cell, member.load >= 90 ? ROLE_WARNING : ROLE_GRAPH,
				      &(double){ member.load }, 1, 100);
		else
			pen_mark(&cell, member.condition);
		pen_take(&cell, 1);
		pen_span(&cell, tone == TONE_GOOD ? ROLE_PLAIN : tone_role(tone), name, length);
	}
}

static void draw_label(const struct tier *tier, unsigned level, const struct tier_grid *grid,
		       struct area area)
{
	static const char *const plurals[] = { "hosts", "leaves", "spines", "cores" };
	size_t count = tier->members.count - tier->routers;
	bool plural = count != 1 && level < COUNT_OF(plurals);
	struct pen pen = pen_next(&area);

	pen_cell(&pen, ROLE_STRONG, text_count(count).text, 7, ALIGN_RIGHT);
	pen_printf(&pen, ROLE_HEADING, " %s", plural ? plurals[level] : tier_name(level));
	pen = pen_next(&area);
	if (grid->group > 1) {
		pen_cell(&pen, ROLE_QUIET, text_count(grid->group).text, 7, ALIGN_RIGHT);
		pen_text(&pen, ROLE_QUIET, " a mark");
	} else if (tier->routers && grid->area.height > 1) {
		pen_cell(&pen, ROLE_STRONG, text_count(tier->routers).text, 7, ALIGN_RIGHT);
		pen_text(&pen, ROLE_HEADING, tier->routers == 1 ? " router" : " routers");
	}
}

static void describe_bundle(const struct bundle *bundle, const char *noun, int room, char *buffer,
			    size_t size)
{
	bool mixed = bundle->rate_counts[1];
	int used = snprintf(buffer, size, "%s %s%s", text_count(bundle->cables).text, noun,
			    bundle->cables == 1 ? "" : "s");

	for (size_t i = 0; i < BUNDLE_RATE_LIMIT && bundle->rate_counts[i]; i++) {
		struct short_text count = text_count(bundle->rate_counts[i]);
		int length =
			snprintf(buffer + used, size - used, ", %s%s%s", mixed ? count.text : "",
				 mixed ? " at " : "", rate_text(bundle->rates[i]).text);

		if (used + length > room) {
			buffer[used] = '\0';
			break;
		}
		used += length;
	}
}

/* What the cables are to the left of the trunk, and how they are to its right. */
static void draw_bundle(const struct bundle *bundle, const char *noun, enum glyph trunk,
			struct pen pen)
{
	struct pen left = pen_take(&pen, pen_room(&pen) * 2 / 5 - 1);
	uint32_t troubled = bundle->cables - bundle->conditions[CONDITION_FINE];
	char text[160];

	describe_bundle(bundle, noun, pen_room(&left), text, sizeof(text));
	pen_cell(&left, ROLE_LABEL, text, pen_room(&left), ALIGN_RIGHT);
	pen_take(&pen, 1);
	pen_glyphs(&pen, ROLE_BORDER, trunk, 1);
	pen_take(&pen, 1);

	double load = bundle->load_sum / MAX(bundle->measured, 1);
	bool has_bar = !troubled || pen_room(&pen) > 6 * LOAD_BAR;

	if (bundle->measured && has_bar) {
		pen_bar(&pen, ROLE_GRAPH, load / 100, LOAD_BAR);
		pen_printf(&pen, ROLE_PLAIN, " %2.0f%% load  ", load);
	}
	pen_tally(&pen, bundle->conditions, CONDITION_CONGESTED);
	if (bundle->measured && !has_bar && pen_room(&pen) >= 9)
		pen_printf(&pen, ROLE_PLAIN, "%.0f%% load", load);
}

static void draw_trunk(struct pen pen)
{
	pen_take(&pen, pen_room(&pen) * 2 / 5);
	pen_glyphs(&pen, ROLE_BORDER, GLYPH_VERTICAL, 1);
}

static void draw_cables(const struct tier *tier, bool roomy, struct area *area)
{
	if (tier->within.cables)
		draw_bundle(&tier->within, "cross link", GLYPH_BRANCH, pen_next(area));
	if (!tier->below.cables)
		return;
	if (roomy)
		draw_trunk(pen_next(area));
	draw_bundle(&tier->below, "cable", GLYPH_VERTICAL, pen_next(area));
	if (roomy)
		draw_trunk(pen_next(area));
}

void tier_picture_draw(struct tier_picture *picture, const struct tier_summary *summary,
		       const struct fabric *fabric, struct area *area, int height)
{
	struct area whole = { area->top, area->left, MIN(height, area->height), area->width };
	struct area labels = area_take_left(&whole, LABEL_WIDTH);
	int spare = whole.height, trunks = 2 * ((int)summary->count - 1);

	area_take_right(&whole, 1);
	for (unsigned level = 0; level < summary->count; level++)
		spare -= 1 + !!summary->tiers[level].within.cables +
			 !!summary->tiers[level].below.cables;

	bool roomy = plan_grids(picture->grids, summary, fabric, whole.width, spare) >= trunks;

	for (unsigned level = summary->count; level-- > 0;) {
		const struct tier *tier = &summary->tiers[level];
		struct tier_grid *grid = &picture->grids[level];
		struct area rows = area_take_top(&whole, grid->area.height);

		area_take_top(&labels, rows.top - labels.top);
		draw_label(tier, level, grid, labels);
		area_take_left(&rows, MIN(rows.width * 2 / 5 + 1 - grid->area.width / 2,
					  rows.width - grid->area.width));
		grid->area = area_take_left(&rows, grid->area.width);
		draw_marks(picture, tier, level, fabric);
		draw_cables(tier, roomy, &whole);
	}
	area_take_top(area, whole.top - area->top);
}

node_id tier_picture_node_at(const struct tier_picture *picture, const struct tier_summary *summary,
			     int row, int column)
{
	for (unsigned level = 0; level < summary->count; level++) {
		const struct tier_grid *grid = &picture->grids[level];

		if (!area_holds(grid->area, row, column))
			continue;

		size_t first =
			grid->group * (size_t)((row - grid->area.top) * grid->columns +
					       (column - grid->area.left) / grid->cell_width);

		if (first < summary->tiers[level].members.count)
			return worst_of_group(&summary->tiers[level], first, grid->group).node;
	}
	return NO_NODE;
}
