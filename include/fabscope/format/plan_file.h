/* Plans: topology XML, the Omni-Path tools' semicolon files, and cabling sheets. Any one thread. */
#pragma once

#include "fabscope/base/input.h"
#include "fabscope/model/plan.h"

/* The content tells the format. Both return a plan for plan_free(), or NULL with *err set. */
struct plan *plan_load(const char *path, struct error *err);
struct plan *plan_read(struct input *input, struct error *err);
