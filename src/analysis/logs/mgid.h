/* What a multicast GID stands for. */
#pragma once

#include "fabscope/model/sa_records.h"

/* "IPoIB broadcast, P_Key 0xffff". Returns `buffer`. */
char *mgid_meaning(const uint8_t mgid[GID_SIZE], char *buffer, size_t size);
