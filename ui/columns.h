/* Which of a sheet's fields a table shows, and how wide. */
#pragma once

#include "fabscope/analysis/sheet.h"

enum { COLUMN_LIMIT = 64 };

struct column {
	const struct field *field;
	int rank;   /* gives way before those of a lower one; 0 only if nothing else helps */
	int wanted; /* the widest cell seen */
	int usual;  /* enough for nine cells in ten */
	bool used;  /* some cell was seen to hold something; else one with a rank is left out */
	int left, width; /* as fitted; the width is 0 if it is left out */
	int bar;	 /* the part of the width that a share's bar may take */
};

struct columns {
	struct column items[COLUMN_LIMIT];
	int count;
};

/* Fails if `list`, as in struct table_spec, names a field that the type lacks. Any thread. */
int columns_check(const struct sheet_type *type, const char *list, struct error *err);
/* Those in `list` that apply to the sheet, measured on a sample of its rows. Any thread. */
void columns_choose(struct columns *columns, const struct sheet *sheet, const char *list);
/* -1 if there is no such column. */
int columns_find(const struct columns *columns, const char *key);
/* Leaves out `shift` columns after the first, and then as few as it must, but never `kept`. */
void columns_fit(struct columns *columns, int width, int shift, int kept);
