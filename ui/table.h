/*
 * A sheet on the screen: built, searched and sorted by a job, with only the rows in view
 * formatted. The cursor follows its row's identity. The browser's thread only.
 */
#pragma once

#include "pane.h"

struct table_spec {
	const struct sheet_type *sheet;
	const char *name; /* in the [columns] settings; NULL if they cannot be set */
	/*
	 * Field keys, separated by commas; NULL is all of them. KEY:N, from 1 to 9, is a column
	 * that gives way where there is no room, the highest N first. Fields that do not apply are
	 * left out.
	 */
	const char *columns;
	const char *sort;  /* a key, after "-" for descending; NULL keeps the sheet's order */
	const char *noun;  /* what the rows are: "cables" */
	const char *empty; /* what to say without rows, if the sheet has no note */
	unsigned needs;	   /* as job_set_needs() */
	bool once;	   /* as in struct job_type */
	bool unfocused;	   /* the focus does not narrow it */
	/* Only names, GUIDs, LIDs and labels, and not the text of its columns. */
	bool searches_names;
	bool follows_end; /* the cursor starts on the last row, and stays last until it is moved */
};

/* `spec` is borrowed for good. The subject becomes the query's node and port. */
struct table *table_new(struct ui *ui, const struct table_spec *spec, struct subject subject);
void table_free(struct table *table); /* accepts NULL */
/* Changes what is listed. Free if both are as before. */
void table_show(struct table *table, const struct table_spec *spec, struct subject subject);

/* For a draw that needs the rows or the cursor before table_draw(), which does this too. */
void table_keep(struct table *table);
/* Titles, rows, and progress or a notice while there are none. Asks for the rows' ports. */
void table_draw(struct table *table, struct area area);
/* How many rows there are, the search, and the sheet's note. */
void table_draw_status(const struct table *table, struct pen *pen);
/* Movement, sorting and search. The browser calls these for pane->table. */
bool table_act(struct table *table, enum action action);
bool table_click(struct table *table, int row, int column);

/* The rows that the search left, in the order shown, until the next draw. NULL until built. */
const struct sheet *table_sheet(const struct table *table);
/* Readies *row for the row under the cursor. False if there is none. */
bool table_cursor(const struct table *table, struct row *row);
struct subject table_subject(const struct table *table);
const char *table_search(const struct table *table); /* "" if there is none */
/* Moves the cursor to the row with this identity, as soon as there is one. */
void table_seek(struct table *table, uint64_t identity);
/* How many rows have each enum tone. NULL until they are built. */
const size_t *table_tones(const struct table *table);
