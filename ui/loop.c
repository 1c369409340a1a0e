/* The browser's one loop: wait for a key, a generation or a result, and draw. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "browser.h"
#include "fabscope/analysis/memo.h"
#include "fabscope/base/clock.h"
#include "messages.h"
#include "table.h"

enum {
	QUEUE_SIZE = 1024,
	HOLD_LIMIT_MS = 5000,
	LINGER_MS = 5,
	/* Between looks at the source: the longer if nothing but counters changed last time. */
	VIEW_PAUSE_MS = 20,
	FRAME_PAUSE_MS = 60,
	CALM_FRAME_PAUSE_MS = 250,
};

/* Keys typed ahead wait here for the rows that they are meant for. */
struct loop {
	struct press queue[QUEUE_SIZE];
	size_t first, count;
	int64_t held_since_ms; /* 0 unless the first key is waiting */
	bool outdated;	       /* a key has changed what the panes would ask for */
	bool dirty;
	int64_t viewed_ms, shown_ms;
};

static bool is_movement(enum action action)
{
	return action >= ACTION_UP && action <= ACTION_LAST;
}

static bool is_sorting(enum action action)
{
	return action >= ACTION_SORT_LEFT && action <= ACTION_SORT_REVERSE;
}

static bool depends_on_rows(enum action action)
{
	return is_movement(action) || action == ACTION_CYCLE || action == ACTION_OPEN ||
	       action == ACTION_WATCH || action == ACTION_BEACON || action == ACTION_EXPORT ||
	       action == ACTION_RAW_LINES ||
	       (action >= ACTION_NEXT_MATCH && action <= ACTION_PREVIOUS_MATCH) ||
	       is_sorting(action) ||
	       (action >= ACTION_PICK_SOURCE && action <= ACTION_MULTICAST_TABLE);
}

static enum action queued_action(const struct ui *ui, const struct loop *loop, size_t position)
{
	return keymap_action(&ui->keymap, loop->queue[(loop->first + position) % QUEUE_SIZE].key);
}

static void compose(struct ui *ui, struct loop *loop)
{
	frame_compose(ui);
	loop->outdated = false;
}

static bool must_hold(struct ui *ui, struct loop *loop)
{
	if (ui->dialog || !depends_on_rows(queued_action(ui, loop, 0)))
		return false;
	if (loop->outdated || loop->held_since_ms)
		compose(ui, loop);

	enum action first = queued_action(ui, loop, 0),
		    last = queued_action(ui, loop, loop->count - 1);
	const struct table *table = ui_top(ui)->table;

	/* Sorting needs only the columns. */
	if (!ui->requests.unsettled || last == ACTION_QUIT ||
	    (is_sorting(first) && table && table_sheet(table)))
		return false;
	if (!loop->held_since_ms)
		loop->held_since_ms = clock_ms();
	/* A sweep may take a minute, and the keys would do something else without their row. */
	return (ui->requests.awaits_node && !is_movement(first)) ||
	       clock_ms() - loop->held_since_ms < HOLD_LIMIT_MS;
}

static void take_keys(const struct ui *ui, struct loop *loop)
{
	struct press press;

	while (loop->count < QUEUE_SIZE && terminal_read(&press)) {
		if (press.key == PRESS_ESCAPE && loop->held_since_ms && ui->requests.awaits_node)
			loop->count = loop->held_since_ms = 0;
		loop->queue[(loop->first + loop->count++) % QUEUE_SIZE] = press;
	}
}

static void serve_keys(struct ui *ui, struct loop *loop)
{
	while (loop->count && !ui->leaving && !must_hold(ui, loop)) {
		struct press press = loop->queue[loop->first];

		loop->outdated |= ui->dialog || !is_movement(queued_action(ui, loop, 0));
		loop->first = (loop->first + 1) % QUEUE_SIZE;
		loop->count--;
		loop->held_since_ms = 0;
		loop->dirty = true;
		ui_press(ui, press);
	}
}

static void take_view(struct ui *ui, struct loop *loop)
{
	const struct view *view = ui->view;
	uint64_t before = view->fabric->edits + view->tables->edits;

	ui_take_view(ui);
	view = ui->view;
	loop->viewed_ms = clock_ms();

	bool calm = before == view->fabric->edits + view->tables->edits;

	ui_wake_at(ui, loop->shown_ms + (calm ? CALM_FRAME_PAUSE_MS : FRAME_PAUSE_MS));
}

static void wait_for_events(struct ui *ui, struct loop *loop)
{
	enum { KEYS, SIGNALS, RUNS, SOURCE, WATCHED };
	int64_t now = clock_ms(), until = ui->requests.wake_ms;
	bool resting = now < loop->viewed_ms + VIEW_PAUSE_MS;
	struct pollfd watched[WATCHED] = {
		[KEYS] = { STDIN_FILENO, loop->count < QUEUE_SIZE ? POLLIN : 0, 0 },
		[SIGNALS] = { terminal_signal_descriptor(), POLLIN, 0 },
		[RUNS] = { ui->run_descriptor, POLLIN, 0 },
		[SOURCE] = { resting ? -1 : store_descriptor(ui->store), POLLIN, 0 },
	};

	if (resting)
		until = MIN(until, loop->viewed_ms + VIEW_PAUSE_MS);
	if (poll(watched, WATCHED, (int)MAX(until - now, 0)) < 0)
		return;

	enum terminal_event event =
		watched[SIGNALS].revents ? terminal_take_signals() : TERMINAL_QUIET;

	ui->leaving = event == TERMINAL_LEAVE || watched[KEYS].revents & ~POLLIN;
	loop->dirty |= event == TERMINAL_CHANGED || watched[RUNS].revents;
	if (watched[RUNS].revents)
		jobs_reap(ui, false);
	if (watched[SOURCE].revents)
		take_view(ui, loop);
}

/* Most results take a millisecond. A frame without them would only flicker. */
static void linger(struct ui *ui, struct loop *loop)
{
	int64_t until = clock_ms() + LINGER_MS;
	struct pollfd runs = { ui->run_descriptor, POLLIN, 0 };

	while (ui->requests.imminent && clock_ms() < until &&
	       poll(&runs, 1, (int)MAX(until - clock_ms(), 0)) > 0) {
		jobs_reap(ui, false);
		compose(ui, loop);
	}
}

static void show(struct ui *ui, struct loop *loop)
{
	int64_t began_ms = clock_ms();

	compose(ui, loop);
	linger(ui, loop);
	terminal_show_frame();
	jobs_rest(ui, began_ms);
	store_set_interest(ui->store, &ui->requests.interest);
	loop->dirty = false;
	loop->shown_ms = clock_ms();
}

static void run_loop(struct ui *ui)
{
	struct loop loop = { .dirty = true, .outdated = true };

	while (!ui->leaving) {
		take_keys(ui, &loop);
		serve_keys(ui, &loop);
		if (ui->leaving)
			break;
		if (loop.dirty || clock_ms() >= ui->requests.wake_ms)
			show(ui, &loop);
		/* The result that held keys were waiting for may have come meanwhile. */
		if (loop.count && !ui->requests.unsettled)
			continue;
		wait_for_events(ui, &loop);
	}
}

static int set_first_scopes(struct ui *ui, struct error *err)
{
	const struct ui_setup *setup = ui->setup;
	const char *patterns[SCOPE_COUNT] = { setup->focus, setup->source, setup->destination };

	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		if (patterns[scope] && ui_set_scope(ui, scope, patterns[scope], err) < 0)
			return -1;
	if (setup->destination)
		ui_show_tab(ui, TAB_ROUTE);
	else if (ui->setup->starts_on_events)
		ui_show_tab(ui, TAB_EVENTS);
	return 0;
}

static int browse(struct ui *ui, struct error *err)
{
	ui_attach(ui, ui->setup->store);

	int result = set_first_scopes(ui, err) < 0 ? -1 : terminal_open(err);

	if (result == 0) {
		ui_use_theme(ui);
		messages_divert(true);
		run_loop(ui);
		terminal_close();
		messages_divert(false);
		result = export_finish(ui, err);
	}
	ui_detach(ui);
	jobs_reap(ui, true);
	return result;
}

int ui_run(const struct ui_setup *setup, struct error *err)
{
	struct ui *ui = xcalloc(1, sizeof(*ui));
	int result = -1;

	ui->setup = setup;
	ui->detail = setup->detail;
	ui->memo = memo_new();
	ui->run_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (ui->run_descriptor < 0) {
		error_format(err, ERROR_FAILED, "cannot make an event descriptor: %s",
			     strerror(errno));
	} else {
		if (preferences_load(setup->settings, &ui->keymap, &ui->theme, err) == 0)
			result = browse(ui, err);
		close(ui->run_descriptor);
	}
	interest_free(&ui->requests.interest);
	names_free(&ui->history);
	memo_free(ui->memo);
	free(ui->drilled.items);
	free(ui->closed.items);
	free(ui->watched.items);
	free(ui->jobs.items);
	free(ui->runs.items);
	free(ui);
	return result;
}
