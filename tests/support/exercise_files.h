/* Takes any bytes through a reader and through all that uses its result. False if it refuses them.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "fabscope/base/error.h"

bool exercise_fabric_file(const void *data, size_t size, struct error *err);
bool exercise_plan(const void *data, size_t size, struct error *err);
bool exercise_name_map(const void *data, size_t size, struct error *err);
