/* Some listings name a node and give no GUID. The one made up for it has no vendor's prefix. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t made_up_guid(uint64_t hash)
{
	return UINT64_C(0xffff) << 48 | hash;
}

static inline bool guid_is_made_up(uint64_t guid)
{
	return guid >> 48 == 0xffff;
}
