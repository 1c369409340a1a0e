/* Picks values out of a log message by the words before them. */
#pragma once

#include "fabscope/base/blob.h"
#include "fabscope/model/sa_records.h"

/* Just past the first `label`, or NULL. `text` may be NULL. */
const char *after(const char *text, const char *label);
/* The decimal or 0x number after the first `label` that has one, in any case; else 0. */
uint64_t number_after(const char *text, const char *label);
/* Likewise, but only a number that is written like a GUID, or one that is not. */
uint64_t guid_after(const char *text, const char *label);
unsigned small_number_after(const char *text, const char *label);
/* Reads a GID as an IPv6 address, or as two 0x halves. Leaves `gid` alone if there is none. */
bool gid_after(const char *text, const char *label, uint8_t gid[GID_SIZE]);
/* Up to the first of `enders`, without spaces at either end. Empty if `text` is NULL. */
struct bytes span_until(const char *text, const char *enders);

/* Overwrites the digits of every management key in the text. */
void hide_keys(char *text);
