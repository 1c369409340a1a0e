/* Which panes are open, and the state that they share. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "dialog.h"
#include "fabscope/base/clock.h"
#include "table.h"

const struct pane_type *const tab_types[TAB_COUNT] = {
	&overview_pane, &nodes_pane, &links_pane,  &errors_pane,
	&route_pane,	&watch_pane, &events_pane, &reports_pane,
};

static struct pane *pane_new(struct ui *ui, const struct pane_type *type, struct subject subject)
{
	struct pane *pane = xmalloc(sizeof(*pane));

	*pane = (struct pane){ type, ui, subject, NULL, xcalloc(1, type->state_size) };
	if (type->table)
		pane->table = table_new(ui, type->table, subject);
	if (type->open)
		type->open(pane);
	return pane;
}

static void pane_free(struct pane *pane)
{
	if (pane->type->close)
		pane->type->close(pane);
	table_free(pane->table);
	free(pane->state);
	free(pane);
}

struct pane *ui_top(const struct ui *ui)
{
	return ui->drilled.count ? ui->drilled.items[ui->drilled.count - 1] : ui->tabs[ui->tab];
}

struct subject ui_cursor(const struct ui *ui)
{
	struct pane *pane = ui_top(ui);

	if (pane->type->cursor)
		return pane->type->cursor(pane);
	return pane->table ? table_subject(pane->table) : pane->subject;
}

bool ui_back(struct ui *ui)
{
	if (!ui->drilled.count)
		return false;
	LIST_ADD(&ui->closed, ui_top(ui));
	ui->drilled.count--;
	return true;
}

void ui_free_closed(struct ui *ui)
{
	while (ui->closed.count)
		pane_free(ui->closed.items[--ui->closed.count]);
}

void ui_show_tab(struct ui *ui, enum tab tab)
{
	while (ui_back(ui))
		continue;
	ui->tab = tab;
}

struct pane *ui_tab(struct ui *ui, enum tab tab)
{
	return ui->tabs[tab];
}

struct pane *ui_open(struct ui *ui, const struct pane_type *type, struct subject subject)
{
	struct pane *pane = pane_new(ui, type, subject);

	if (ui->drilled.count == PANE_DEPTH_LIMIT) {
		LIST_ADD(&ui->closed, ui->drilled.items[0]);
		memmove(ui->drilled.items, ui->drilled.items + 1,
			--ui->drilled.count * sizeof(struct pane *));
	}
	LIST_ADD(&ui->drilled, pane);
	return pane;
}

bool ui_open_subject(struct ui *ui, struct subject subject)
{
	if (subject.port != NO_PORT)
		ui_open(ui, &port_pane, subject_of_port(ui->view->fabric, subject.port));
	else if (subject.node != NO_NODE)
		ui_open(ui, &node_pane, subject);
	else
		return false;
	return true;
}

char *subject_name(const struct fabric *fabric, struct subject subject, char *buffer, size_t size)
{
	const char *name = fabric_node_name(fabric, subject.node);
	int length = *name ? snprintf(buffer, size, "%s", name)
			   : snprintf(buffer, size, "0x%016llx",
				      (unsigned long long)fabric_node(fabric, subject.node)->guid);

	if (subject.port != NO_PORT && (size_t)length < size)
		snprintf(buffer + length, size - (size_t)length, " port %u",
			 fabric_port(fabric, subject.port)->number);
	return buffer;
}

static void pin_view(struct ui *ui)
{
	store_acknowledge(ui->store);
	view_release(ui->view);
	ui->view = store_pin(ui->store);

	enum dialect dialect = ui->view->fabric->dialect;
	const struct thresholds *chosen = ui->setup->thresholds[dialect];

	ui->thresholds = chosen ? *chosen : thresholds_default(dialect);
}

void ui_take_view(struct ui *ui)
{
	pin_view(ui);
	for (int tab = 0; tab < TAB_COUNT; tab++)
		if (tab_types[tab]->follow)
			tab_types[tab]->follow(ui->tabs[tab]);
}

void ui_attach(struct ui *ui, struct store *store)
{
	ui->store = store;
	pin_view(ui);
	for (int tab = 0; tab < TAB_COUNT; tab++)
		ui->tabs[tab] = pane_new(ui, tab_types[tab], NO_SUBJECT);
}

void ui_detach(struct ui *ui)
{
	dialog_drop(ui);
	ui_show_tab(ui, ui->tab);
	ui_free_closed(ui);
	for (int tab = 0; tab < TAB_COUNT; tab++)
		pane_free(ui->tabs[tab]);
	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		matcher_clear(&ui->scopes[scope]);
	ui->watched.count = 0;
	view_release(ui->view);
	ui->view = NULL;
}

const struct view *ui_view(const struct ui *ui)
{
	return ui->view;
}

static const struct selection *scope_selection(const struct ui *ui, enum scope scope)
{
	return ui->scopes[scope].match ? ui->scopes[scope].match->selection : NULL;
}

struct query ui_query(const struct ui *ui)
{
	return (struct query){ .view = ui->view,
			       .thresholds = &ui->thresholds,
			       .focus = scope_selection(ui, SCOPE_FOCUS),
			       .source = scope_selection(ui, SCOPE_SOURCE),
			       .destination = scope_selection(ui, SCOPE_DESTINATION),
			       .against = ui->setup->against,
			       .plan = ui->setup->plan,
			       .detail = ui->detail,
			       .node = NO_NODE,
			       .port = NO_PORT,
			       .memo = ui->memo };
}

int ui_detail(const struct ui *ui)
{
	return ui->detail;
}

struct short_text ui_key(const struct ui *ui, enum action action)
{
	return keymap_names(&ui->keymap, action, 1);
}

void ui_say(struct ui *ui, enum tone tone, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(ui->message.text, sizeof(ui->message.text), format, arguments);
	va_end(arguments);
	ui->message.tone = tone;
	ui->message.until_ms = clock_ms() + MESSAGE_MS;
}

void ui_ring_bell(struct ui *ui)
{
	(void)ui;
	terminal_ring();
}

void ui_command(struct ui *ui, struct command command)
{
	store_command(ui->store, command);
}

void ui_wake_at(struct ui *ui, int64_t time_ms)
{
	ui->requests.wake_ms = MIN(ui->requests.wake_ms, time_ms);
}

void ui_hold_keys(struct ui *ui)
{
	ui->requests.unsettled = true;
}

const port_id *ui_watched(const struct ui *ui, size_t *count)
{
	*count = ui->watched.count;
	return ui->watched.items;
}

/* The count, if the cable is not on the list. */
static size_t watch_position(const struct ui *ui, port_id port)
{
	port_id far_end = ui->watched.count ? fabric_far_end(ui->view->fabric, port) : NO_PORT;
	size_t position = 0;

	while (position < ui->watched.count && ui->watched.items[position] != port &&
	       ui->watched.items[position] != far_end)
		position++;
	return position;
}

bool ui_is_watched(const struct ui *ui, port_id port)
{
	return port != NO_PORT && watch_position(ui, port) < ui->watched.count;
}

void ui_set_watched(struct ui *ui, port_id port, bool watched)
{
	size_t position = watch_position(ui, port);

	if (watched && position == ui->watched.count)
		LIST_ADD(&ui->watched, port);
	else if (!watched && position < ui->watched.count)
		memmove(ui->watched.items + position, ui->watched.items + position + 1,
			(--ui->watched.count - position) * sizeof(port_id));
}

void hints_add(struct hints *hints, enum action action, const char *label)
{
	if (hints->count < HINT_LIMIT)
		hints->items[hints->count++] = (struct hint){ action, label };
}

void hints_add_route(struct hints *hints, const struct ui *ui)
{
	if (*ui_scope_text(ui, SCOPE_SOURCE))
		hints_add(hints, ACTION_PICK_DESTINATION, "route to");
	hints_add(hints, ACTION_PICK_SOURCE, "route from");
}

void hints_add_detail(struct hints *hints, const struct ui *ui, int deepest)
{
	if (ui->detail < deepest)
		hints_add(hints, ACTION_MORE_DETAIL, "detail");
	if (ui->detail > 0)
		hints_add(hints, ACTION_LESS_DETAIL, "less");
}
