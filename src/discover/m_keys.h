/* The management keys that protect a fabric's SMPs. No key ever reaches a message or a log. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fabscope/base/error.h"

struct m_keys;

/* The port that an SMP is for, as far as it is known. */
struct m_key_target {
	uint64_t port_guid; /* 0 if it has never been seen */
	uint64_t exit_guid; /* these two: the port that leads to it; 0 at no hops */
	uint8_t exit_number;
	bool unsure; /* another node may have taken its place */
	unsigned attempt;
};

/*
 * Reads one key, or OpenSM's guid2mkey together with the file `neighbors` beside it, which tells
 * the GUID beyond each port before anything has answered there.
 */
struct m_keys *m_keys_load(const char *path, struct error *err);
/* Reads a file of one key. */
int m_keys_load_one(const char *path, uint64_t *key, struct error *err);
void m_keys_free(struct m_keys *keys); /* accepts NULL */
uint64_t m_keys_choose(const struct m_keys *keys, const struct m_key_target *target);
