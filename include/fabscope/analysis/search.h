/* Narrows a sheet to the rows that hold what someone typed. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/*
 * Keeps the rows where either end has `text` in its name, GUID or labels, in any case, or as its
 * LID; and those that have it in one of `fields`. Puts in *best, which starts empty, the ids
 * of the rows that it names most exactly.
 */
void search_sheet(struct sheet *sheet, const char *text, const struct field *const *fields,
		  size_t field_count, struct index *best);
