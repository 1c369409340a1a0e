/* One clock for ages, rates and timestamps. Any thread. */
#pragma once

#include <stdint.h>

/* Since the epoch, but never stepping: the time of day at start-up plus the monotonic clock. */
int64_t clock_us(void);

static inline int64_t clock_ms(void)
{
	return clock_us() / 1000;
}

void clock_sleep_us(int64_t microseconds);
