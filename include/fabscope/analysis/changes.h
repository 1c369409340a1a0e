/* What differs between an earlier view and the present one, of any two sources. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* A row a difference from query->against. */
extern const struct sheet_type change_sheet;

/* Gives what has changed its PORT_CHANGE_MARK or NODE_CHANGE_MARK. The fabric is indexed. */
void changes_mark(const struct view *earlier, struct fabric *fabric);
