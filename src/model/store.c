#include "fabscope/model/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "fabscope/model/logbook.h"
#include "view.h"

struct store {
	/* The publisher's own. */
	void (*annotate)(struct fabric *, void *context);
	void *annotate_context;
	struct fabric *annotated; /* kept while the topology stays the same */
	int published;		  /* an eventfd */

	pthread_mutex_t lock;
	pthread_cond_t requested;
	const struct view *current; /* `sourced` and `logs` together */
	const struct view *sourced;
	const struct logbook *logs;
	struct interest interest;
	LIST(struct command) commands;
	bool interest_changed, woken;
};

#define LIST_COPY(list)                                                                            \
	{                                                                                          \
		xmemdup((list).items, (list).count * sizeof(*(list).items)), (list).count,         \
			(list).count                                                               \
	}
#define LIST_EQUAL(a, b)                                                                           \
	((a).count == (b).count &&                                                                 \
	 (!(a).count || memcmp((a).items, (b).items, (a).count * sizeof(*(a).items)) == 0))

struct interest interest_copy(const struct interest *interest)
{
	return (struct interest){ .data = interest->data,
				  .watched = LIST_COPY(interest->watched),
				  .visible = LIST_COPY(interest->visible),
				  .opened = LIST_COPY(interest->opened),
				  .switches = LIST_COPY(interest->switches),
				  .paths = LIST_COPY(interest->paths) };
}

static bool interest_equal(const struct interest *a, const struct interest *b)
{
	return a->data == b->data && LIST_EQUAL(a->watched, b->watched) &&
	       LIST_EQUAL(a->visible, b->visible) && LIST_EQUAL(a->opened, b->opened) &&
	       LIST_EQUAL(a->switches, b->switches) && LIST_EQUAL(a->paths, b->paths);
}

void interest_free(struct interest *interest)
{
	free(interest->watched.items);
	free(interest->visible.items);
	free(interest->opened.items);
	free(interest->switches.items);
	free(interest->paths.items);
	*interest = (struct interest){ 0 };
}

struct store *store_new(void)
{
	struct store *store = xcalloc(1, sizeof(*store));
	pthread_condattr_t monotonic;
	struct dataset empty;

	pthread_mutex_init(&store->lock, NULL);
	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&store->requested, &monotonic);
	pthread_condattr_destroy(&monotonic);
	store->published = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	dataset_init(&empty, DIALECT_IB);
	store->sourced = view_with_fabric(&empty, fabric_copy(empty.fabric), 0);
	store->current = view_retain(store->sourced);
	dataset_free(&empty);
	return store;
}

void store_free(struct store *store)
{
	if (!store)
		return;
	view_release(store->current);
	view_release(store->sourced);
	logbook_release(store->logs);
	fabric_free(store->annotated);
	interest_free(&store->interest);
	free(store->commands.items);
	close(store->published);
	pthread_cond_destroy(&store->requested);
	pthread_mutex_destroy(&store->lock);
	free(store);
}

void store_set_annotator(struct store *store, void (*annotate)(struct fabric *, void *context),
			 void *context)
{
	store->annotate = annotate;
	store->annotate_context = context;
}

static struct fabric *fabric_to_publish(struct store *store, const struct fabric *source)
{
	if (!store->annotate)
		return fabric_copy(source);
	if (!store->annotated || store->annotated->edits != source->edits) {
		fabric_free(store->annotated);
		store->annotated = fabric_copy(source);
		store->annotate(store->annotated, store->annotate_context);
		store->annotated->edits = source->edits;
	}
	/* A source sets these without counting an edit. */
	store->annotated->dialect = source->dialect;
	store->annotated->has = source->has;
	store->annotated->cut_short = source->cut_short;
	store->annotated->subnet_prefix = source->subnet_prefix;
	store->annotated->local_port = source->local_port;
	return fabric_copy(store->annotated);
}

/* Takes over either part, and keeps the other as it is. What is replaced is freed unlocked. */
static void swap_in(struct store *store, const struct view *sourced, const struct logbook *logs)
{
	pthread_mutex_lock(&store->lock);
	const struct view *old = store->current, *old_sourced = sourced ? store->sourced : NULL;
	const struct logbook *old_logs = logs ? store->logs : NULL;

	store->sourced = sourced ? sourced : store->sourced;
	store->logs = logs ? logs : store->logs;
	store->current = view_with_logs(store->sourced, store->logs, old->generation + 1);
	pthread_mutex_unlock(&store->lock);
	eventfd_write(store->published, 1);
	view_release(old);
	view_release(old_sourced);
	logbook_release(old_logs);
}

void store_publish(struct store *store, struct dataset *dataset)
{
	fabric_reindex(dataset->fabric);
	swap_in(store, view_with_fabric(dataset, fabric_to_publish(store, dataset->fabric), 0),
		NULL);
}

void store_publish_logs(struct store *store, const struct logbook *logs)
{
	swap_in(store, NULL, logs);
}

bool store_take_interest(struct store *store, struct interest *interest)
{
	pthread_mutex_lock(&store->lock);
	bool changed = store->interest_changed;

	if (changed) {
		interest_free(interest);
		*interest = interest_copy(&store->interest);
		store->interest_changed = false;
	}
	pthread_mutex_unlock(&store->lock);
	return changed;
}

bool store_take_command(struct store *store, struct command *command)
{
	pthread_mutex_lock(&store->lock);
	bool any = store->commands.count > 0;

	if (any) {
		*command = store->commands.items[0];
		memmove(store->commands.items, store->commands.items + 1,
			--store->commands.count * sizeof(*command));
	}
	pthread_mutex_unlock(&store->lock);
	return any;
}

void store_wait(struct store *store, int64_t timeout_us)
{
	struct timespec until;
	int timed_out = timeout_us <= 0;

	clock_gettime(CLOCK_MONOTONIC, &until);
	int64_t microseconds = until.tv_nsec / 1000 + timeout_us;

	until.tv_sec += microseconds / 1000000;
	until.tv_nsec = microseconds % 1000000 * 1000;
	pthread_mutex_lock(&store->lock);
	while (!timed_out && !store->woken && !store->interest_changed && !store->commands.count)
		timed_out = pthread_cond_timedwait(&store->requested, &store->lock, &until);
	store->woken = false;
	pthread_mutex_unlock(&store->lock);
}

const struct view *store_pin(struct store *store)
{
	pthread_mutex_lock(&store->lock);
	const struct view *view = view_retain(store->current);

	pthread_mutex_unlock(&store->lock);
	return view;
}

int store_descriptor(const struct store *store)
{
	return store->published;
}

void store_acknowledge(struct store *store)
{
	eventfd_t publications;

	eventfd_read(store->published, &publications);
}

void store_set_interest(struct store *store, const struct interest *interest)
{
	pthread_mutex_lock(&store->lock);
	if (!interest_equal(&store->interest, interest)) {
		interest_free(&store->interest);
		store->interest = interest_copy(interest);
		store->interest_changed = true;
		pthread_cond_signal(&store->requested);
	}
	pthread_mutex_unlock(&store->lock);
}

void store_command(struct store *store, struct command command)
{
	pthread_mutex_lock(&store->lock);
	LIST_ADD(&store->commands, command);
	pthread_cond_signal(&store->requested);
	pthread_mutex_unlock(&store->lock);
}

void store_wake_source(struct store *store)
{
	pthread_mutex_lock(&store->lock);
	store->woken = true;
	pthread_cond_signal(&store->requested);
	pthread_mutex_unlock(&store->lock);
}
