/* The name that people know a node by. Any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * The part of a node's name that is its host's or its chassis' name: "n01" of
 * "n01.example.org mlx5_0", and "leaf01" of "MF0;leaf01:MQM8700/U1". It is not terminated.
 */
const char *short_name(const char *name, bool is_switch, size_t *length);
