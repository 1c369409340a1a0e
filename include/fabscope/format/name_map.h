/* infiniband-diags' node name map: lines of 0xGUID "name". Read once, then used from any thread. */
#pragma once

#include "fabscope/base/input.h"
#include "fabscope/model/fabric.h"

struct name_map;

/*
 * With a NULL path, takes the file that infiniband-diags would; if that is missing or broken, the
 * map is empty. Returns a map for name_map_free(), or NULL with *err set.
 */
struct name_map *name_map_load(const char *path, struct error *err);
struct name_map *name_map_read(struct input *input, struct error *err);
void name_map_free(struct name_map *map); /* accepts NULL */

/* Gives each node that the map names its NODE_ALIAS. Free if the map is empty. */
void name_map_apply(const struct name_map *map, struct fabric *fabric);
