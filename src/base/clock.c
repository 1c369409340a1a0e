#include "fabscope/base/clock.h"

#include <time.h>

static int64_t epoch_offset_us;

static int64_t read_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

__attribute__((constructor)) static void anchor_to_time_of_day(void)
{
	epoch_offset_us = read_us(CLOCK_REALTIME) - read_us(CLOCK_MONOTONIC);
}

int64_t clock_us(void)
{
	return read_us(CLOCK_MONOTONIC) + epoch_offset_us;
}

void clock_sleep_us(int64_t microseconds)
{
	struct timespec pause = { microseconds / 1000000, microseconds % 1000000 * 1000 };

	nanosleep(&pause, NULL);
}
