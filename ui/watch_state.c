/* The watch list, and the keys that change it from any pane. */
#include "watch_state.h"

#include <stdlib.h>

#include "dialog.h"
#include "fabscope/base/clock.h"

enum { WATCH_LIMIT = 256 };

static void forget_unwatched(struct watch_state *state, const struct ui *ui)
{
	size_t listed_count, kept = 0;
	const port_id *listed = ui_watched(ui, &listed_count);

	for (size_t i = 0; i < state->cables.count; i++)
		if (kept < listed_count && listed[kept] == state->cables.items[i].listed)
			state->cables.items[kept++] = state->cables.items[i];
		else
			watch_free(&state->cables.items[i].watch);
	state->cables.count = kept;
}

void watch_state_follow(struct pane *pane)
{
	struct watch_state *state = pane->state;
	const struct view *view = ui_view(pane->ui);
	int64_t now_ms = clock_ms();
	size_t listed_count;
	const port_id *listed = ui_watched(pane->ui, &listed_count);

	forget_unwatched(state, pane->ui);
	for (size_t i = 0; i < state->cables.count; i++) {
		struct watch *watch = &state->cables.items[i].watch;
		bool was_waiting = watch->verdict == VERDICT_WAIT;

		if (watch_update(watch, view, now_ms) && state->bell && !was_waiting)
			ui_ring_bell(pane->ui);
	}
	if (state->cables.count < listed_count)
		state->cursor = state->cables.count;
	while (state->cables.count < listed_count) {
		struct watched_cable cable = { .listed = listed[state->cables.count] };

		watch_begin(&cable.watch, view, cable.listed, now_ms);
		LIST_ADD(&state->cables, cable);
	}
	state->cursor = MIN(state->cursor, MAX(state->cables.count, 1) - 1);
}

void watch_state_close(struct pane *pane)
{
	struct watch_state *state = pane->state;

	for (size_t i = 0; i < state->cables.count; i++)
		watch_free(&state->cables.items[i].watch);
	free(state->cables.items);
}

struct watched_cable *watch_state_current(const struct pane *pane)
{
	const struct watch_state *state = pane->state;

	return state->cursor < state->cables.count ? &state->cables.items[state->cursor] : NULL;
}

static void watch_port(struct ui *ui, port_id port)
{
	size_t count;

	ui_watched(ui, &count);
	if (count < WATCH_LIMIT)
		ui_set_watched(ui, port, true);
	else if (!ui_is_watched(ui, port))
		ui_say(ui, TONE_WARNING, "At most %d cables can be watched; %s clears the list",
		       WATCH_LIMIT, ui_key(ui, ACTION_UNWATCH_ALL).text);
}

static void show_watch(struct ui *ui, port_id port)
{
	struct pane *pane = ui_tab(ui, TAB_WATCH);
	struct watch_state *state = pane->state;

	watch_state_follow(pane);
	for (size_t i = 0; i < state->cables.count; i++)
		if (state->cables.items[i].watch.ends[0] == port ||
		    state->cables.items[i].watch.ends[1] == port)
			state->cursor = i;
	ui_show_tab(ui, TAB_WATCH);
}

static void watch_subject(struct ui *ui, struct subject subject)
{
	const struct fabric *fabric = ui_view(ui)->fabric;
	port_id first = NO_PORT;

	if (subject.port != NO_PORT && fabric_port(fabric, subject.port)->number) {
		first = subject.port;
		watch_port(ui, first);
	} else if (subject.node != NO_NODE) {
		const struct node *node = fabric_node(fabric, subject.node);

		FOR_EACH_PORT_OF(node, port)
			if (fabric_far_end(fabric, port) != NO_PORT ||
			    fabric_port(fabric, port)->mute_peer) {
				watch_port(ui, port);
				first = MIN(first, port);
			}
	}
	if (first == NO_PORT)
		ui_say(ui, TONE_NOTICE,
		       "Put the cursor on a cable, a port or a cabled node to watch it");
	else
		show_watch(ui, first);
}

static void unwatch_all(struct ui *ui)
{
	size_t count;

	for (const port_id *listed; (listed = ui_watched(ui, &count)) && count;)
		ui_set_watched(ui, listed[count - 1], false);
	watch_state_follow(ui_tab(ui, TAB_WATCH));
	ui_say(ui, TONE_PLAIN, "No cable is watched now");
}

static void set_baseline(struct ui *ui)
{
	if (!ui_view(ui)->status.live) {
		ui_say(ui, TONE_NOTICE,
		       "A file does not change; --against compares it with another");
		return;
	}
	ui_command(ui, (struct command){ COMMAND_BASELINE, NO_PORT });
	ui_say(ui, TONE_PLAIN, "Changes now count from %s. Nothing was cleared on the fabric",
	       text_time_of_day(clock_ms()).text);
}

static void light_beacon(struct ui *ui, void *context)
{
	const struct watch_state *state = context;

	ui_command(ui, (struct command){ COMMAND_BEACON_ON, state->beacon_asked });
}

static void toggle_beacon(struct ui *ui, port_id id)
{
	const struct view *view = ui_view(ui);
	struct watch_state *state = ui_tab(ui, TAB_WATCH)->state;

	if (view->status.beacon != NO_PORT) {
		ui_command(ui, (struct command){ COMMAND_BEACON_OFF, view->status.beacon });
	} else if (!view->status.live || view->fabric->dialect != DIALECT_OPA) {
		ui_say(ui, TONE_NOTICE,
		       "Only a live Omni-Path port has a beacon that fabscope can light");
	} else if (id == NO_PORT) {
		ui_say(ui, TONE_NOTICE, "Put the cursor on a port to light its beacon");
	} else {
		char *question = xasprintf("Write to the fabric, to light the LED of %s?",
					   fabric_port_name(view->fabric, id).text);

		state->beacon_asked = id;
		dialog_confirm(ui, question, light_beacon, state);
		free(question);
	}
}

bool watch_act_anywhere(struct ui *ui, enum action action, struct subject cursor)
{
	struct watch_state *state = ui_tab(ui, TAB_WATCH)->state;

	switch (action) {
	case ACTION_WATCH:
		watch_subject(ui, cursor);
		return true;
	case ACTION_UNWATCH_ALL:
		unwatch_all(ui);
		return true;
	case ACTION_BASELINE:
		set_baseline(ui);
		return true;
	case ACTION_BELL:
		state->bell = !state->bell;
		ui_say(ui, TONE_PLAIN,
		       state->bell ? "The bell rings when a watched cable's verdict changes"
				   : "The bell is off");
		return true;
	case ACTION_BEACON:
		toggle_beacon(ui, cursor.port);
		return true;
	default:
		return false;
	}
}
