/* The MAD engine, on a wire that does what each test tells it. */
#include <stdlib.h>

#include "../support/unit.h"
#include "fabscope/base/alloc.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/random.h"
#include "fabscope/mad/engine.h"

enum { AGENTS = 100, QUESTIONS = 4000, REPLY_SIZE = 32, ECHO = BYTES(24, 4) };

enum manner { ANSWERS, TIMES_OUT, VANISHES, BUSY_THRICE, SLOW, CAPRICIOUS };

struct question {
	struct request request;
	unsigned sends, accepts, finishes, finished_as;
	enum outcome outcome;
	bool withdrawn;
};

struct queued {
	uint8_t mad[REPLY_SIZE];
	size_t size;
	bool timed_out, ends_flight;
};

static struct bench {
	struct engine *engine;
	struct question questions[QUESTIONS];
	size_t asked, finished;
	enum manner manners[AGENTS];
	LIST(struct queued) replies;
	LIST(int64_t) sent_us;
	unsigned in_flight[2], at_agent[AGENTS], peaks[2], peak_at_agent;
	uint64_t random;
	bool broken;
} bench;

static struct question *question_in(const uint8_t *mad)
{
	return &bench.questions[bits_get(mad, MAD_MODIFIER)];
}

static void reply_capriciously(struct queued reply)
{
	struct queued extra = reply;

	extra.ends_flight = false;
	switch (random_below(&bench.random, 8)) {
	case 0: /* twice */
		LIST_ADD(&bench.replies, reply);
		reply = extra;
		break;
	case 1: /* late */
		reply.timed_out = true;
		LIST_ADD(&bench.replies, reply);
		reply = extra;
		break;
	case 2: /* after a reply to something else */
		bits_set(extra.mad, MAD_ATTRIBUTE, SMP_SM_INFO);
		bits_set(extra.mad, ECHO, 0);
		LIST_ADD(&bench.replies, extra);
		break;
	case 3: /* after a scrap */
		extra.size = MAD_HEADER_SIZE - 1;
		LIST_ADD(&bench.replies, extra);
		break;
	case 4:
		reply.size = MAD_HEADER_SIZE;
		break;
	}
	LIST_ADD(&bench.replies, reply);
}

static int wire_send(void *context, const struct mad_address *to, const void *mad, size_t size,
		     int timeout_ms, struct error *err)
{
	struct question *question = question_in(mad);
	enum manner manner = bench.manners[to->lid];
	struct queued reply = { .size = size,
				.timed_out = manner == TIMES_OUT,
				.ends_flight = true };
	bool smp = question->request.smp;

	(void)context;
	question->sends++;
	LIST_ADD(&bench.sent_us, clock_us());
	if (bench.broken)
		return error_set(err, "the wire is broken");
	bench.in_flight[smp]++;
	bench.at_agent[to->lid]++;
	bench.peaks[smp] = MAX(bench.peaks[smp], bench.in_flight[smp]);
	bench.peak_at_agent = MAX(bench.peak_at_agent, bench.at_agent[to->lid]);
	memcpy(reply.mad, mad, size);
	bits_set(reply.mad, MAD_METHOD, MAD_GET | MAD_RESPONSE);
	bits_set(reply.mad, BYTES(8, 4), 0x1234); /* as the kernel does */
	if (manner == BUSY_THRICE && question->sends <= 3)
		bits_set(reply.mad, MAD_STATUS, MAD_STATUS_BUSY);
	if (manner == SLOW) {
		clock_sleep_us(MIN(timeout_ms, 5) * INT64_C(1000));
		reply.timed_out = timeout_ms < 5;
	}
	if (manner == CAPRICIOUS)
		reply_capriciously(reply);
	else if (manner != VANISHES)
		LIST_ADD(&bench.replies, reply);
	return 0;
}

static int wire_receive(void *context, struct mad_reply *reply, int64_t timeout_us,
			struct error *err)
{
	static struct queued taken;

	(void)context;
	(void)err;
	if (!bench.replies.count) {
		clock_sleep_us(timeout_us);
		return 0;
	}
	taken = bench.replies.items[0];
	memmove(bench.replies.items, bench.replies.items + 1,
		--bench.replies.count * sizeof(taken));
	bench.in_flight[question_in(taken.mad)->request.smp] -= taken.ends_flight;
	bench.at_agent[question_in(taken.mad)->request.agent] -= taken.ends_flight;
	*reply = (struct mad_reply){ taken.mad, taken.size, taken.timed_out };
	return 1;
}

static bool build(struct request *request, struct packet *packet)
{
	size_t number = (struct question *)request - bench.questions;

	*packet = (struct packet){ .to.lid = request->agent, .size = REPLY_SIZE };
	bits_set(packet->mad, MAD_CLASS, request->smp ? MAD_CLASS_SMP : MAD_CLASS_PERFORMANCE);
	bits_set(packet->mad, MAD_METHOD, MAD_GET);
	bits_set(packet->mad, MAD_ATTRIBUTE, SMP_NODE_INFO);
	bits_set(packet->mad, MAD_MODIFIER, number);
	bits_set(packet->mad, ECHO, number + 1);
	return !bench.questions[number].withdrawn;
}

static bool accept_reply(struct request *request, struct bytes mad)
{
	struct question *question = (struct question *)request;

	if (mad.size < REPLY_SIZE)
		return false;
	assert_int_equal(bits_get(mad.data, ECHO), question - bench.questions + 1);
	question->accepts++;
	return true;
}

static void finish(struct request *request, enum outcome outcome)
{
	struct question *question = (struct question *)request;

	question->outcome = outcome;
	question->finishes++;
	question->finished_as = bench.finished++;
}

/* A timeout that no stall of the test can reach, unless the test wants one. */
static void start(unsigned window, unsigned timeout_ms)
{
	static const struct transport transport = { .send = wire_send, .receive = wire_receive };
	static const struct engine_client client = { build, accept_reply, finish };

	bench.engine = engine_new(&transport, &client, window, timeout_ms ? timeout_ms : 600000);
}

static int stop(void **state)
{
	(void)state;
	engine_free(bench.engine);
	for (size_t i = 0; i < bench.asked; i++)
		assert_int_equal(bench.questions[i].finishes, 1);
	free(bench.replies.items);
	free(bench.sent_us.items);
	memset(&bench, 0, sizeof(bench));
	return 0;
}

static struct question *ask(unsigned count, struct request request)
{
	struct question *first = &bench.questions[bench.asked];

	for (unsigned i = 0; i < count; i++) {
		bench.questions[bench.asked].request = request;
		engine_submit(bench.engine, &bench.questions[bench.asked++].request);
	}
	return first;
}

static void run_until(size_t backlog)
{
	struct error err;

	while (engine_backlog(bench.engine) > backlog) {
		assert_int_equal(engine_run(bench.engine, 1000, &err), 0);
		if (engine_backlog(bench.engine) > backlog)
			clock_sleep_us(MIN(engine_rest_us(bench.engine), 1000000));
	}
}

static void windows_are_filled_and_never_passed(void **state)
{
	(void)state;
	start(0, 0);
	for (unsigned agent = 0; agent < AGENTS; agent++)
		ask(agent % 50 ? 10 : 300, (struct request){ .agent = agent, .smp = agent < 50 });
	run_until(0);
	assert_int_equal(bench.peaks[true], 8);
	assert_int_equal(bench.peaks[false], 64);
	assert_int_equal(bench.peak_at_agent, 2);
	assert_int_equal(engine_totals(bench.engine).sent, bench.asked);
	assert_int_equal(engine_totals(bench.engine).lost, 0);
}

static void urgent_requests_go_first_and_the_last_are_not_starved(void **state)
{
	(void)state;
	start(1, 0);

	struct question *bulk =
		ask(100, (struct request){ .smp = true, .priority = PRIORITY_BULK });
	struct question *urgent =
		ask(100, (struct request){ .smp = true, .priority = PRIORITY_PATH });

	run_until(0);
	assert_in_range(urgent[99].finished_as, 100, 125);
	assert_in_range(bulk[5].finished_as, 6, urgent[99].finished_as);
}

static void a_dead_agent_is_given_up_all_at_once(void **state)
{
	(void)state;
	start(0, 0);
	bench.manners[1] = TIMES_OUT;

	struct question *dead = ask(200, (struct request){ .agent = 1, .smp = true });
	struct question *full =
		ask(1, (struct request){ .agent = 1, .smp = true, .patience = PATIENCE_FULL });
	struct question *brief =
		ask(1, (struct request){ .agent = 1, .smp = true, .patience = PATIENCE_BRIEF });

	run_until(0);
	assert_int_equal(dead[199].outcome, OUTCOME_UNANSWERED);
	assert_int_equal(dead[199].sends, 0);
	assert_int_equal(full->sends, ENGINE_TRIES);
	assert_int_equal(brief->sends, ENGINE_BRIEF_TRIES);
	assert_in_range(engine_totals(bench.engine).sent, 14, 3 * ENGINE_TRIES + 2);
}

static void a_crowd_of_the_dead_is_tried_briefly(void **state)
{
	(void)state;
	start(1, 0);
	bench.manners[0] = TIMES_OUT;
	for (unsigned i = 0; i < 20; i++) {
		struct question *question =
			ask(1, (struct request){ .smp = true, .patience = PATIENCE_FULL });

		run_until(0);
		assert_int_equal(question->sends, i < 8 ? ENGINE_TRIES : ENGINE_BRIEF_TRIES);
	}
}

static void agents_that_hang_leave_half_the_window(void **state)
{
	(void)state;
	start(0, 0);
	for (unsigned agent = 1; agent <= 20; agent++) {
		bench.manners[agent] = VANISHES;
		ask(1, (struct request){ .agent = agent, .smp = true, .patience = PATIENCE_BRIEF });
	}

	struct question *healthy = ask(500, (struct request){ .smp = true });

	run_until(20);
	assert_int_equal(healthy[499].outcome, OUTCOME_ANSWERED);
	assert_int_equal(bench.in_flight[true], 4);
}

static void a_request_that_nothing_comes_back_for_has_its_own_deadline(void **state)
{
	(void)state;
	start(0, 1);
	bench.manners[0] = VANISHES;

	struct question *question = ask(1, (struct request){ .patience = PATIENCE_BRIEF });

	run_until(0);
	assert_int_equal(question->outcome, OUTCOME_UNANSWERED);
	assert_int_equal(engine_totals(bench.engine).lost, ENGINE_BRIEF_TRIES);
}

static void a_failed_send_is_reported_and_tried_again(void **state)
{
	struct error err;

	(void)state;
	start(0, 1);

	struct question *question = ask(1, (struct request){ 0 });

	bench.broken = true;
	assert_int_equal(engine_run(bench.engine, 0, &err), -1);
	assert_contains(err.message, "broken");
	bench.broken = false;
	run_until(0);
	assert_int_equal(question->outcome, OUTCOME_ANSWERED);
}

static void a_slow_agent_is_given_more_time(void **state)
{
	(void)state;
	start(1, 2);
	bench.manners[0] = SLOW;

	struct question *questions = ask(3, (struct request){ .smp = true });

	run_until(0);
	assert_int_equal(questions[0].sends, 3);
	assert_int_equal(questions[2].sends, 1);
	assert_int_equal(questions[2].outcome, OUTCOME_ANSWERED);
}

static void busy_is_waited_out(void **state)
{
	(void)state;
	start(0, 0);
	bench.manners[0] = BUSY_THRICE;

	struct question *question = ask(1, (struct request){ 0 });

	run_until(0);
	assert_int_equal(question->outcome, OUTCOME_ANSWERED);
	assert_int_equal(question->sends, 4);
	assert_int_equal(engine_totals(bench.engine).lost, 0);
	assert_true(bench.sent_us.items[3] - bench.sent_us.items[0] >= 5000);
}

static void each_request_gets_its_own_reply_once(void **state)
{
	(void)state;
	start(0, 0);
	for (unsigned agent = 0; agent < AGENTS; agent++) {
		bench.manners[agent] = CAPRICIOUS;
		ask(40, (struct request){ .agent = agent,
					  .smp = agent % 2,
					  .priority = agent % PRIORITY_COUNT });
	}
	bench.questions[7].withdrawn = true;
	run_until(0);
	for (size_t i = 0; i < bench.asked; i++) {
		assert_int_equal(bench.questions[i].accepts, i != 7);
		assert_int_equal(bench.questions[i].outcome,
				 i == 7 ? OUTCOME_WITHDRAWN : OUTCOME_ANSWERED);
	}
	assert_in_range(bench.peaks[true], 1, 8);
	assert_in_range(bench.peak_at_agent, 1, 2);
}

/* Only that it is not too fast is checked, which no load can upset. */
static void assert_paced(unsigned agents, unsigned in_all, unsigned at_one_agent)
{
	int64_t started_us = clock_us();
	unsigned limit = MIN(in_all, agents * at_one_agent), count = limit / 4;

	start(0, 0);
	engine_set_pace(bench.engine, in_all, at_one_agent);
	for (unsigned agent = 0; agent < agents; agent++)
		ask(count / agents, (struct request){ .agent = agent });
	run_until(0);
	/* The burst is an eighth at most, and the rest of a second's MADs come evenly. */
	assert_true(clock_us() - started_us >= 1000000 / 8);
}

static void the_pace_holds_in_all(void **state)
{
	(void)state;
	assert_paced(50, 2000, 100);
}

static void the_pace_holds_at_one_agent(void **state)
{
	(void)state;
	assert_paced(1, 2000, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(windows_are_filled_and_never_passed, stop),
		cmocka_unit_test_teardown(urgent_requests_go_first_and_the_last_are_not_starved,
					  stop),
		cmocka_unit_test_teardown(a_dead_agent_is_given_up_all_at_once, stop),
		cmocka_unit_test_teardown(a_crowd_of_the_dead_is_tried_briefly, stop),
		cmocka_unit_test_teardown(agents_that_hang_leave_half_the_window, stop),
		cmocka_unit_test_teardown(
			a_request_that_nothing_comes_back_for_has_its_own_deadline, stop),
		cmocka_unit_test_teardown(a_failed_send_is_reported_and_tried_again, stop),
		cmocka_unit_test_teardown(a_slow_agent_is_given_more_time, stop),
		cmocka_unit_test_teardown(busy_is_waited_out, stop),
		cmocka_unit_test_teardown(each_request_gets_its_own_reply_once, stop),
		cmocka_unit_test_teardown(the_pace_holds_in_all, stop),
		cmocka_unit_test_teardown(the_pace_holds_at_one_agent, stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
