/* A sheet as one part of a document. */
#pragma once

#include "fabscope/report/report.h"

void print_sheet_text(const struct sheet *sheet, struct out *out);
void print_sheet_csv(const struct sheet *sheet, struct out *out);
/* In JSON, a member that holds an array of rows. In XML, an element that holds a <row> each. */
void put_sheet(const struct sheet *sheet, struct tree *tree);
