/*
 * MAD replies in both dialects. A small simulated fabric is read in full, and reported on, while
 * the input spoils its replies. The first byte chooses the dialect; then come struct spoilers.
 */
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/verbose.h"
#include "fabscope/discover/discover.h"
#include "fabscope/mad/mad.h"
#include "fabscope/report/report.h"
#include "fabscope/sim/control.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { SPOILER_LIMIT = 24, REPLY_LIMIT = 4 * MAD_SIZE_LIMIT, SEND_LIMIT = 20000 };

enum damage { SET_BYTE, FILL, RESIZE, SET_STATUS, DAMAGE_COUNT };

struct spoiler {
	uint8_t attribute; /* its low byte */
	uint8_t turns;	   /* a bit for each of 8 such replies in turn */
	uint8_t damage, value;
	uint8_t offset[2];
};

struct liar {
	struct transport honest;
	const struct spoiler *spoilers;
	size_t count;
	unsigned seen[SPOILER_LIMIT], sent;
	uint8_t *reply; /* exactly as long as it claims, so that any read past its end is caught */
};

/* The common header is left alone: a reply that misses its request only costs a timeout. */
static void spoil(const struct spoiler *spoiler, uint8_t *mad, size_t *size)
{
	size_t offset = MAD_HEADER_SIZE + bits_get(spoiler->offset, BYTES(0, 2));
	size_t within = MAD_HEADER_SIZE + offset % MAX(*size - MAD_HEADER_SIZE, 1);

	switch (spoiler->damage % DAMAGE_COUNT) {
	case SET_BYTE:
		mad[within] = spoiler->value;
		break;
	case FILL:
		memset(mad + within, spoiler->value, MIN(REPLY_LIMIT - within, spoiler->damage));
		break;
	case RESIZE:
		offset = MIN(offset, REPLY_LIMIT);
		if (offset > *size)
			memset(mad + *size, spoiler->value, offset - *size);
		*size = offset;
		break;
	default:
		bits_set(mad, SMP_DIRECTED_STATUS,
			 (offset << 8 | spoiler->value) & ~MAD_STATUS_BUSY);
	}
}

static int lying_receive(void *context, struct mad_reply *reply, int64_t timeout_us,
			 struct error *err)
{
	struct liar *liar = context;
	int result = liar->honest.receive(liar->honest.context, reply, timeout_us, err);
	uint8_t mad[REPLY_LIMIT + MAD_HEADER_SIZE];

	if (result <= 0 || reply->timed_out)
		return result;
	memcpy(mad, reply->mad, reply->size);
	for (size_t i = 0; i < liar->count; i++)
		if (liar->spoilers[i].attribute == (uint8_t)bits_get(mad, MAD_ATTRIBUTE) &&
		    liar->spoilers[i].turns >> liar->seen[i]++ % 8 & 1)
			spoil(&liar->spoilers[i], mad, &reply->size);
	free(liar->reply);
	reply->mad = liar->reply = xmemdup(mad, reply->size);
	return 1;
}

/* Lies can make a fabric seem endless, so in the end the truth is told. */
static int counted_send(void *context, const struct mad_address *to, const void *mad, size_t size,
			int timeout_ms, struct error *err)
{
	struct liar *liar = context;

	if (bits_get(mad, MAD_METHOD) == MAD_SET)
		abort();
	if (++liar->sent > SEND_LIMIT)
		liar->count = 0;
	return liar->honest.send(liar->honest.context, to, mad, size, timeout_ms, err);
}

static int honest_state(void *context, struct local_state *state, struct error *err)
{
	struct liar *liar = context;

	return liar->honest.local_state(liar->honest.context, state, err);
}

static void close_liar(void *context)
{
	struct liar *liar = context;

	liar->honest.close(liar->honest.context);
	free(liar->reply);
}

static void print_reports(const struct view *view)
{
	struct thresholds thresholds = thresholds_default(view->fabric->dialect);
	struct query query = { .view = view,
			       .thresholds = &thresholds,
			       .detail = 10,
			       .node = NO_NODE,
			       .port = NO_PORT };
	const struct report *report;
	struct error err;

	for (size_t i = 0; (report = report_at(i)); i++) {
		struct out out = { 0 };

		if (!report->includes)
			report_print(&report, 1, &query,
				     &(struct report_options){ .asked = DATA_ALL }, &out, NULL,
				     &err);
		free(out_take(&out));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error err;

	if (!size)
		return 0;
	verbose_configure("0", &err);

	struct liar liar = { .honest =
				     sim_transport(sim_builtin(data[0] & 1 ? "opa,2" : "2", &err)),
			     .spoilers = (const struct spoiler *)(data + 1),
			     .count = MIN((size - 1) / sizeof(struct spoiler), SPOILER_LIMIT) };
	struct transport transport = { &liar, counted_send, lying_receive, honest_state,
				       close_liar };
	struct store *store = store_new();
	struct discovery *discovery =
		discover_new(transport, store, &(struct discover_options){ .timeout_ms = 1 }, &err);

	if (discover_fetch(discovery, &(struct interest){ .data = DATA_ALL }, NULL, NULL, &err) ==
	    0) {
		const struct view *view = store_pin(store);

		print_reports(view);
		view_release(view);
	}
	discover_free(discovery);
	store_free(store);
	return 0;
}
