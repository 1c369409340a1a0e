/* The fabric's cables against a plan's, and what to do about each difference. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* A row a finding; two swapped cables are one. The plan must outlive the sheet. */
extern const struct sheet_type cabling_sheet;

/* Gives each port with a cable, real or planned, its PORT_PLAN_MARK. The fabric is indexed. */
void cabling_mark(const struct plan *plan, struct fabric *fabric);
