#include "table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "cells.h"
#include "dialog.h"
#include "listing.h"
#include "scroll.h"

enum { GUTTER = 2, VISIBLE_PORT_LIMIT = 256 };

/* What the cursor keeps to when the rows change. */
enum anchor { ANCHOR_TOP, ANCHOR_END, ANCHOR_ROW, ANCHOR_BEST_MATCH };

struct table {
	struct ui *ui;
	struct listing_request request;
	struct job *job;
	const struct listing *listing;
	struct columns columns; /* the listing's, widened by every cell that was drawn */
	struct cells cells;
	int shift;

	enum anchor anchor;
	uint64_t identity; /* of the anchor's row */
	size_t cursor, first;
	struct area titles, rows;
};

static size_t row_count(const struct table *table)
{
	return table->listing ? table->listing->sheet->rows.count : 0;
}

static void set_sort(struct table *table, const char *key, bool descending)
{
	memset(table->request.sort, 0, sizeof(table->request.sort));
	text_copy(table->request.sort, sizeof(table->request.sort), key);
	table->request.descending = descending;
}

static void set_search(struct table *table, const char *text)
{
	memset(table->request.search, 0, sizeof(table->request.search));
	text_copy(table->request.search, sizeof(table->request.search), text);
}

static void forget_listing(void *context)
{
	struct table *table = context;

	table->listing = NULL;
}

void table_show(struct table *table, const struct table_spec *spec, struct subject subject)
{
	struct listing_request *request = &table->request;
	const char *sort = spec->sort ? spec->sort : "";

	if (request->spec == spec && request->subject.node == subject.node &&
	    request->subject.port == subject.port)
		return;
	job_free(table->job);
	cells_free(&table->cells);
	*table = (struct table){
		.ui = table->ui,
		.request = { .spec = spec, .columns = spec->columns, .subject = subject },
		.job = job_new(table->ui, listing_job(spec)),
		.anchor = spec->follows_end ? ANCHOR_END : ANCHOR_TOP
	};
	if (spec->name)
		request->columns = settings_text(table->ui->setup->settings, "columns", spec->name,
						 spec->columns);
	set_sort(table, sort + (*sort == '-'), *sort == '-');
	job_set_needs(table->job, spec->needs);
	job_on_rest(table->job, forget_listing, table);
}

struct table *table_new(struct ui *ui, const struct table_spec *spec, struct subject subject)
{
	struct table *table = xcalloc(1, sizeof(*table));

	table->ui = ui;
	table_show(table, spec, subject);
	return table;
}

void table_free(struct table *table)
{
	if (!table)
		return;
	job_free(table->job);
	cells_free(&table->cells);
	free(table);
}

static void anchor_at(struct table *table, size_t position)
{
	if (position >= row_count(table))
		return;
	table->cursor = position;
	table->identity = table->listing->identities[position];
	table->anchor = table->request.spec->follows_end && position + 1 == row_count(table)
				? ANCHOR_END
				: ANCHOR_ROW;
}

/* The row stays at its place on the screen, unless the top of the list was in view. */
static void place_cursor(struct table *table)
{
	const struct listing *listing = table->listing;
	size_t last = MAX(row_count(table), 1) - 1,
	       line = table->cursor - MIN(table->cursor, table->first);
	size_t found = table->anchor == ANCHOR_TOP   ? 0
		       : table->anchor == ANCHOR_END ? last
		       : table->anchor == ANCHOR_BEST_MATCH
			       ? listing->best_match
			       : listing_find(listing, table->identity);

	table->cursor = MIN(found == SIZE_MAX ? table->cursor : found, last);
	if (table->first || table->cursor >= (size_t)table->rows.height)
		table->first = table->cursor - MIN(table->cursor, line);
	if (table->anchor == ANCHOR_BEST_MATCH && job_is_settled(table->job) &&
	    listing->sheet->view->status.phase != PHASE_FIRST_SWEEP)
		anchor_at(table, table->cursor);
}

static void take_listing(struct table *table, const struct listing *listing)
{
	struct columns old = table->columns;

	table->listing = listing;
	cells_reset(&table->cells, 0);
	if (!listing)
		return;
	table->columns = listing->columns;
	for (int i = 0; i < old.count; i++) {
		int same = columns_find(&table->columns, old.items[i].field->key);

		if (same < 0)
			continue;

		struct column *column = &table->columns.items[same];

		column->wanted = MAX(column->wanted, old.items[i].wanted);
		column->used |= old.items[i].used;
	}
	place_cursor(table);
}

void table_keep(struct table *table)
{
	job_set_argument(table->job, &table->request);

	const struct listing *listing = job_keep(table->job);

	if (listing != table->listing)
		take_listing(table, listing);
	/* What is searched for may not have been discovered yet. */
	if (listing && *table->request.search && !row_count(table) &&
	    listing->sheet->view->status.phase == PHASE_FIRST_SWEEP) {
		ui_hold_keys(table->ui);
		table->ui->requests.awaits_node = true;
	}
}

static int sorted_column(const struct table *table)
{
	return columns_find(&table->columns, table->request.sort);
}

/* The arrow is for the order that the rows have, and moves when a new sort is done. */
static void draw_titles(const struct table *table)
{
	const struct listing_request *shown = &table->listing->request;
	int sorted = columns_find(&table->columns, shown->sort);
	struct pen line = pen_at(table->titles, 0);

	pen_wash(&line, ROLE_COLUMNS);
	pen_glyphs(&line, ROLE_PLAIN, GLYPH_LEFT, table->shift > 0);
	for (int i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];

		if (!column->width)
			continue;
		pen_move(&line, GUTTER + column->left);
		line.wash = i == sorted ? ROLE_SORTED : ROLE_COLUMNS;

		struct pen cell = pen_take(&line, column->width);
		int spare = pen_room(&cell) - draw_width(column->field->title);
		bool left = show_align(column->field->show) == ALIGN_LEFT;

		pen_wash(&cell, line.wash);
		pen_move(&cell, left ? 0 : spare);
		pen_text(&cell, ROLE_PLAIN, column->field->title);
		if (i == sorted)
			pen_glyphs(pen_room(&cell) ? &cell : &line, ROLE_PLAIN,
				   shown->descending ? GLYPH_DOWN : GLYPH_UP, 1);
	}
}

static void draw_cell(const struct column *column, const struct cell *cell, const char *search,
		      struct pen pen)
{
	if (show_align(column->field->show) == ALIGN_LEFT) {
		pen_marked(&pen, cell->role, cell->text, search);
		return;
	}
	if (column->bar && cell->percent >= 0) {
		pen_bar(&pen, cell->role > ROLE_GOOD ? cell->role : ROLE_GRAPH, cell->percent / 100,
			column->bar - 1);
	}
	pen_cell(&pen, cell->role, cell->text, pen_room(&pen), ALIGN_RIGHT);
}

static void draw_row(const struct table *table, const struct shown_row *row, struct pen pen)
{
	bool current = row->position == table->cursor;

	if (current)
		pen_wash(&pen, ROLE_CURSOR);
	pen_glyphs(&pen, ROLE_PLAIN, GLYPH_CURSOR, current);
	pen_move(&pen, 1);
	pen_text(&pen, ROLE_KEY, ui_is_watched(table->ui, row->port) ? "*" : "");
	for (int i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];

		if (!column->width)
			continue;
		pen_move(&pen, GUTTER + column->left);
		draw_cell(column, &row->cells[i], table->listing->request.search,
			  pen_take(&pen, column->width));
	}
}

/* A switch's many cables would crowd out the rest, so they count only under the cursor. */
static void note_visible(const struct table *table, const struct shown_row *row)
{
	struct ui *ui = table->ui;
	struct interest *interest = &ui->requests.interest;

	if (interest->visible.count >= VISIBLE_PORT_LIMIT)
		return;
	if (row->port != NO_PORT) {
		LIST_ADD(&interest->visible, row->port);
	} else if (row->node != NO_NODE) {
		const struct node *node = fabric_node(ui->view->fabric, row->node);

		FOR_EACH_PORT_OF(node, port)
			if (node->type != NODE_SWITCH ||
			    (row->position == table->cursor && port != node->first_port))
				LIST_ADD(&interest->visible, port);
	}
}

static void draw_emptiness(const struct table *table)
{
	const struct listing *listing = table->listing;
	const struct table_spec *spec = table->request.spec;
	char text[512];

	if (table->ui->requests.awaits_node)
		snprintf(
			text, sizeof(text),
			"The first sweep has not found \"%s\" yet. Keys meant for it wait; Esc gives up.",
			listing->request.search);
	else if (listing->unsearched_count)
		snprintf(text, sizeof(text), "Nothing here matches \"%s\".",
			 listing->request.search);
	else if (listing->sheet->view->status.phase == PHASE_FIRST_SWEEP ||
		 !*table->ui->view->status.name)
		snprintf(text, sizeof(text), "Nothing yet: the first sweep is under way.");
	else if (*listing->sheet->note)
		snprintf(text, sizeof(text), "%s", listing->sheet->note);
	else if (!spec->unfocused && *ui_scope_text(table->ui, SCOPE_FOCUS))
		snprintf(text, sizeof(text), "No %s within the focus.",
			 spec->noun ? spec->noun : "rows");
	else
		snprintf(text, sizeof(text), "%s", spec->empty ? spec->empty : "Nothing to list.");
	draw_notice(table->rows, ROLE_PLAIN, text);
}

void table_draw(struct table *table, struct area area)
{
	struct area whole = area;

	table->titles = area_take_top(&area, 1);
	table->rows = area;
	table_keep(table);
	if (!table->listing) {
		job_draw_wait(table->job, whole);
		return;
	}

	size_t height = (size_t)MAX(area.height, 1), count = row_count(table);

	table->first = MIN(table->first, MIN(table->cursor, count - MIN(count, height)));
	table->first = MAX(table->first, table->cursor + 1 - MIN(table->cursor + 1, height));

	size_t end = MIN(count, table->first + (size_t)area.height);
	const struct sheet *sheet = table->listing->sheet;

	if (table->cells.capacity < height)
		cells_reset(&table->cells, height);
	for (size_t position = table->first; position < end; position++)
		note_visible(table, cells_row(&table->cells, sheet, &table->columns, position));
	columns_fit(&table->columns, area.width - GUTTER - 1, table->shift,
		    columns_find(&table->columns, table->listing->request.sort));
	if (table->listing->unsearched_count)
		draw_titles(table);
	for (size_t position = table->first; position < end; position++)
		draw_row(table, cells_row(&table->cells, sheet, &table->columns, position),
			 pen_next(&area));
	if (!count)
		draw_emptiness(table);
}

/* A narrow table has no room for the column that says so. */
static void draw_age(const struct table *table, struct pen *pen)
{
	const struct field *field = sheet_field(table->listing->sheet, "age");
	struct row row;

	if (!field || !table_cursor(table, &row))
		return;

	struct value age = field_value(field, &row);

	if (age.kind == VALUE_TEXT && age.uint)
		pen_printf(pen, ROLE_NOTICE, "  counters read %s ago", age.text);
}

void table_draw_status(const struct table *table, struct pen *pen)
{
	const struct listing *listing = table->listing;
	const char *noun = table->request.spec->noun ? table->request.spec->noun : "rows";

	if (!listing || !listing->unsearched_count)
		return;
	if (*listing->request.search) {
		pen_printf(pen, ROLE_LABEL, "%s of %s %s with ", text_count(row_count(table)).text,
			   text_count(listing->unsearched_count).text, noun);
		pen_text(pen, ROLE_MATCH, listing->request.search);
	} else if (row_count(table) > 1) {
		pen_printf(pen, ROLE_LABEL, "%s of %s %s", text_count(table->cursor + 1).text,
			   text_count(row_count(table)).text, noun);
	}
	if (sorted_column(table) >= 0 && (strcmp(listing->request.sort, table->request.sort) != 0 ||
					  listing->request.descending != table->request.descending))
		pen_printf(pen, ROLE_NOTICE, "  sorting by %s",
			   table->columns.items[sorted_column(table)].field->title);
	else if (*listing->sheet->note)
		pen_printf(pen, ROLE_NOTICE, "  %s", listing->sheet->note);
	else
		draw_age(table, pen);
}

static void search_changed(struct ui *ui, void *context, const char *text)
{
	struct table *table = context;

	(void)ui;
	if (strcmp(text, table->request.search) == 0)
		return;
	set_search(table, text);
	if (*text)
		table->anchor = ANCHOR_BEST_MATCH;
	else if (table->anchor == ANCHOR_BEST_MATCH)
		anchor_at(table, table->cursor);
}

/* -1 is the sheet's own order. Amounts start with the largest. */
static void sort_by(struct table *table, int column)
{
	const struct field *field = column < 0 ? NULL : table->columns.items[column].field;

	if (column == sorted_column(table))
		table->request.descending = field && !table->request.descending;
	else
		set_sort(table, field ? field->key : "",
			 field && field->show != SHOW_TEXT && field->show != SHOW_NUMBER &&
				 field->show != SHOW_GUID);
	if (!table->cursor)
		table->anchor = ANCHOR_TOP;
}

/* Passes over the columns that seem empty. */
static void step_sort(struct table *table, int step)
{
	int own_order = !table->request.spec->sort, places = table->columns.count + own_order;
	int place = MAX(sorted_column(table) + own_order, 0);

	for (int tried = 1; tried < places; tried++) {
		int column = (place + tried * step + places) % places - own_order;

		if (column < 0 || table->columns.items[column].used) {
			sort_by(table, column);
			return;
		}
	}
}

static bool move(struct table *table, enum action action)
{
	size_t cursor = table->cursor;

	if (*table->request.search &&
	    (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH))
		action = action == ACTION_NEXT_MATCH ? ACTION_DOWN : ACTION_UP;
	if (!cursor_act(&cursor, row_count(table), table->rows.height, action))
		return false;
	if (action == ACTION_PAGE_DOWN)
		table->first += cursor - table->cursor;
	else if (action == ACTION_PAGE_UP)
		table->first -= MIN(table->first, table->cursor - cursor);
	anchor_at(table, cursor);
	return true;
}

static void shift_right(struct table *table)
{
	for (int i = table->shift + 1; i < table->columns.count; i++) {
		if (!table->columns.items[i].width && table->columns.items[i].used) {
			table->shift++;
			return;
		}
	}
}

bool table_act(struct table *table, enum action action)
{
	/* On the way back from a row, the cursor is still on it. */
	if (action == ACTION_OPEN && table->anchor == ANCHOR_TOP)
		anchor_at(table, table->cursor);
	if (action == ACTION_SEARCH)
		dialog_search(table->ui, search_changed, table);
	else if (action == ACTION_BACK && *table->request.search)
		search_changed(table->ui, table, "");
	else if (action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT)
		step_sort(table, action == ACTION_SORT_LEFT ? -1 : 1);
	else if (action == ACTION_SORT_REVERSE && table->columns.count)
		sort_by(table, MAX(sorted_column(table), 0));
	else if (action == ACTION_LEFT)
		table->shift -= table->shift > 0;
	else if (action == ACTION_RIGHT)
		shift_right(table);
	else
		return move(table, action);
	return true;
}

bool table_click(struct table *table, int row, int column)
{
	if (area_holds(table->titles, row, column)) {
		for (int i = table->columns.count - 1; i >= 0; i--) {
			const struct column *title = &table->columns.items[i];

			if (title->width && column >= table->titles.left + GUTTER + title->left) {
				sort_by(table, i);
				break;
			}
		}
		return true;
	}
	if (!area_holds(table->rows, row, column))
		return false;

	size_t position = table->first + (size_t)(row - table->rows.top);
	bool again = position == table->cursor && table->anchor != ANCHOR_TOP;

	anchor_at(table, position);
	if (again)
		ui_act(table->ui, ACTION_OPEN);
	return true;
}

const struct sheet *table_sheet(const struct table *table)
{
	return table->listing ? table->listing->sheet : NULL;
}

const struct columns *table_columns(const struct table *table)
{
	return &table->columns;
}

bool table_cursor(const struct table *table, struct row *row)
{
	if (table->cursor >= row_count(table))
		return false;
	sheet_row(table->listing->sheet, table->cursor, row);
	return true;
}

struct subject table_subject(const struct table *table)
{
	struct row row;

	if (!table_cursor(table, &row))
		return NO_SUBJECT;
	return row.port == NO_PORT ? subject_of_node(row.node)
				   : subject_of_port(row.view->fabric, row.port);
}

const char *table_search(const struct table *table)
{
	return table->request.search;
}

void table_seek(struct table *table, uint64_t identity)
{
	table->anchor = ANCHOR_ROW;
	table->identity = identity;
	if (table->listing)
		place_cursor(table);
}

const size_t *table_tones(const struct table *table)
{
	return table->listing ? table->listing->tones : NULL;
}

const struct listing_request *table_request(const struct table *table)
{
	return &table->request;
}
