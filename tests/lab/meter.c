/*
 * Preloaded into a program that uses libibumad, in front of ibsim's library. It counts the MADs
 * that the program sends, and slows their replies as real agents would: ibsim answers at once.
 *
 *   METER_SERVICE_US  each agent serves one request at a time, and takes this long over it
 *   METER_COUNTS      a file that gets the counts at exit, as JSON
 */
#include <dlfcn.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "fabscope/base/alloc.h"
#include "fabscope/mad/mad.h"

enum { EXCHANGE_LIMIT = 1024, REPLY_ROOM = 64 * 1024, LOST_AFTER_US = 1000000 };

/* From a request's send until the program has its reply. */
struct exchange {
	int64_t due_us;
	uint64_t agent;
	uint32_t tid;
	int port;
	bool is_smp;
	void *reply; /* NULL until it has come */
	int length;
};

static struct exchange exchanges[EXCHANGE_LIMIT];
static size_t exchange_count;
static int64_t service_us;
static unsigned smps, others, sets, peak_smps, peak_others, peak_at_agent;
static __typeof__(umad_send) *real_send;
static __typeof__(umad_recv) *real_recv;
static __typeof__(umad_poll) *real_poll;

__attribute__((constructor)) static void set_up(void)
{
	const char *service = getenv("METER_SERVICE_US");

	service_us = service ? strtol(service, NULL, 10) : 0;
	real_send = dlsym(RTLD_NEXT, "umad_send");
	real_recv = dlsym(RTLD_NEXT, "umad_recv");
	real_poll = dlsym(RTLD_NEXT, "umad_poll");
	prctl(PR_SET_TIMERSLACK, 1);
}

__attribute__((destructor)) static void write_counts(void)
{
	const char *path = getenv("METER_COUNTS");
	FILE *file = path && smps + others ? fopen(path, "w") : NULL;

	if (!file)
		return;
	fprintf(file,
		"{\"smps\": %u, \"others\": %u, \"sets\": %u, \"peak_smps\": %u, "
		"\"peak_others\": %u, \"peak_at_agent\": %u}\n",
		smps, others, sets, peak_smps, peak_others, peak_at_agent);
	fclose(file);
}

static int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* A directed route or a LID stands for an agent. */
static uint64_t agent_of(void *umad)
{
	const uint8_t *mad = umad_get_mad(umad);
	uint64_t agent = umad_get_mad_addr(umad)->lid * 2U + mad_is_smp(mad);

	if (bits_get(mad, MAD_CLASS) == MAD_CLASS_DIRECTED)
		for (unsigned hop = 1; hop <= bits_get(mad, SMP_HOP_COUNT); hop++)
			agent = agent * 257 + mad[SMP_IB_PATH + hop];
	return agent;
}

int umad_send(int port, int agent, void *umad, int length, int timeout_ms, int retries)
{
	const uint8_t *mad = umad_get_mad(umad);
	struct exchange sent = { .due_us = now_us(),
				 .agent = agent_of(umad),
				 .tid = (uint32_t)bits_get(mad, MAD_TID_LOW),
				 .port = port,
				 .is_smp = mad_is_smp(mad) };
	unsigned alike = 1, at_agent = 1, *peak = sent.is_smp ? &peak_smps : &peak_others;

	for (const struct exchange *each = exchanges; each < exchanges + exchange_count; each++) {
		alike += each->is_smp == sent.is_smp;
		at_agent += each->agent == sent.agent;
		if (each->agent == sent.agent)
			sent.due_us = MAX(sent.due_us, each->due_us);
	}
	sent.due_us += service_us;
	++*(sent.is_smp ? &smps : &others);
	sets += bits_get(mad, MAD_METHOD) == MAD_SET;
	*peak = MAX(*peak, alike);
	peak_at_agent = MAX(peak_at_agent, at_agent);
	if (exchange_count < EXCHANGE_LIMIT)
		exchanges[exchange_count++] = sent;
	return real_send(port, agent, umad, length, timeout_ms, retries);
}

/* Files one reply with its request. Returns whether one came. */
static bool collect(int port, int timeout_ms)
{
	static _Alignas(8) uint8_t umad[sizeof(ib_user_mad_t) + REPLY_ROOM];
	int length = REPLY_ROOM;

	if (real_poll(port, timeout_ms) < 0 || real_recv(port, umad, &length, 0) < 0)
		return false;
	for (struct exchange *each = exchanges; each < exchanges + exchange_count; each++) {
		if (each->reply || each->tid != bits_get(umad_get_mad(umad), MAD_TID_LOW))
			continue;
		each->reply = malloc(umad_size() + (size_t)length);
		each->length = length;
		memcpy(each->reply, umad, umad_size() + (size_t)length);
		break;
	}
	return true;
}

static struct exchange *first_due(int port, bool only_answered)
{
	struct exchange *first = NULL;

	for (struct exchange *each = exchanges; each < exchanges + exchange_count; each++)
		if (each->port == port && (each->reply || !only_answered) &&
		    (!first || each->due_us < first->due_us))
			first = each;
	return first;
}

static void forget(struct exchange *exchange)
{
	free(exchange->reply);
	*exchange = exchanges[--exchange_count];
	exchanges[exchange_count].reply = NULL;
}

/* The reply that the program may have now, or NULL once the time is up. */
static struct exchange *await(int port, int timeout_ms)
{
	int64_t until_us = timeout_ms < 0 ? INT64_MAX : now_us() + timeout_ms * INT64_C(1000);

	for (;;) {
		struct exchange *ready = first_due(port, true), *first = first_due(port, false);
		int64_t now = now_us(), wake_us = ready ? MIN(ready->due_us, until_us) : until_us;

		if (ready && ready->due_us <= now)
			return ready;
		if (first && !first->reply && now > first->due_us + LOST_AFTER_US)
			forget(first);
		else if ((!ready || ready != first) && collect(port, !ready && now < until_us))
			continue;
		else if (now >= until_us)
			return NULL;
		else if (ready)
			nanosleep(&(struct timespec){ .tv_nsec = MIN(wake_us - now, 999) * 1000 },
				  NULL);
	}
}

int umad_poll(int port, int timeout_ms)
{
	return await(port, timeout_ms) ? 0 : -ETIMEDOUT;
}

int umad_recv(int port, void *umad, int *length, int timeout_ms)
{
	struct exchange *exchange = await(port, timeout_ms);
	int room = *length;

	if (!exchange)
		return -(errno = timeout_ms ? ETIMEDOUT : EAGAIN);
	*length = exchange->length;
	if (*length > room)
		return -(errno = ENOSPC);
	memcpy(umad, exchange->reply, umad_size() + (size_t)*length);
	forget(exchange);
	return (int)((ib_user_mad_t *)umad)->agent_id;
}
