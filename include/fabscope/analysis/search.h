/* Narrows a sheet to the rows that hold what someone typed. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/*
 * Keeps the rows where either end has `text` in its name, GUID or labels, in any case, or as its
 * LID; and those that have it in one of `fields`. Sets *best to the id of the row that it names
 * most exactly, if any is left.
 */
void search_sheet(struct sheet *sheet, const char *text, const struct field *const *fields,
		  size_t field_count, uint32_t *best);
