/* Where a key goes: the dialog, the pane, its table, and last the actions that work anywhere. */
#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "dialog.h"
#include "messages.h"
#include "table.h"

enum { DETAIL_LIMIT = 10, WHEEL_LINES = 3 };

void ui_use_theme(struct ui *ui)
{
	struct theme plain;
	struct error err;

	if (!terminal_has_colour() && theme_load(&plain, "monochrome", &err) == 0)
		terminal_use_theme(&plain);
	else
		terminal_use_theme(&ui->theme);
}

static void theme_chosen(struct ui *ui, void *context, size_t position, const char *label)
{
	struct error err;

	(void)context, (void)position;
	if (theme_load(&ui->theme, label, &err) < 0) {
		ui_say(ui, TONE_BAD, "%s", err.message);
		return;
	}
	ui_use_theme(ui);
	if (terminal_has_colour())
		ui_say(ui, TONE_PLAIN, "To keep it, put theme = %s under [ui] in the settings.",
		       label);
	else
		ui_say(ui, TONE_NOTICE, "This terminal has no colours, or NO_COLOR is set.");
}

static void ask_theme(struct ui *ui)
{
	struct names names = { 0 };
	struct menu_spec menu = { .title = "Theme", .chosen = theme_chosen };

	ui_list_themes(&names);

	struct menu_item *items = xcalloc(names.count, sizeof(*items));

	for (size_t i = 0; i < names.count; i++) {
		items[i].label = names.texts[i];
		if (strcmp(names.texts[i], ui->theme.name) == 0) {
			items[i].detail = "in use";
			menu.first = i;
		}
	}
	menu.items = items;
	menu.count = names.count;
	dialog_menu(ui, &menu);
	free(items);
	names_free(&names);
}

static void port_chosen(struct ui *ui, void *context, size_t position, const char *label)
{
	struct error err;

	(void)context, (void)position;
	if (strcmp(label, ui->view->status.name) == 0)
		return;

	struct store *store = ui->setup->change_port(ui->setup->context, label, &err);

	if (!store) {
		ui_say(ui, TONE_BAD, "%s", err.message);
		return;
	}

	char *focus = xstrdup(ui_scope_text(ui, SCOPE_FOCUS));

	ui_detach(ui);
	ui_attach(ui, store);
	ui_set_scope(ui, SCOPE_FOCUS, focus, &err);
	ui_say(ui, TONE_PLAIN, "Now on %s.", label);
	free(focus);
}

static void ask_port(struct ui *ui)
{
	const struct ui_setup *setup = ui->setup;
	struct menu_spec menu = { .title = "Local port", .chosen = port_chosen };
	struct ui_port_choice *ports = setup->list_ports && setup->change_port
					       ? setup->list_ports(setup->context, &menu.count)
					       : NULL;
	struct menu_item *items = xcalloc(menu.count, sizeof(*items));

	/* The cursor starts on another port that would do, so that it is one key away. */
	for (size_t i = menu.count; ports && i-- > 0;) {
		items[i] = (struct menu_item){ ports[i].name, ports[i].detail, !ports[i].usable };
		if (ports[i].usable && !ports[i].current)
			menu.first = i;
	}
	menu.items = items;
	if (menu.count)
		dialog_menu(ui, &menu);
	else
		ui_say(ui, TONE_NOTICE, "There is no local port to change to.");
	free(items);
	free(ports);
}

static void change_detail(struct ui *ui, int step)
{
	int detail = MAX(0, MIN(ui->detail + step, MAX(ui->detail, DETAIL_LIMIT)));

	ui->epoch += detail != ui->detail;
	ui->detail = detail;
	if (!ui_top(ui)->type->shows_detail)
		ui_say(ui, TONE_PLAIN, "Detail %d, for nodes, ports and reports.", detail);
}

static void refresh(struct ui *ui)
{
	ui->epoch++;
	if (!ui->view->status.live)
		return;
	ui_command(ui, (struct command){ COMMAND_REFRESH, NO_PORT });
	ui_say(ui, TONE_PLAIN, "Sweeping.");
}

static bool act_on_panes(struct ui *ui, enum action action)
{
	if (action >= ACTION_OVERVIEW && action <= ACTION_REPORTS)
		ui_show_tab(ui, (enum tab)(action - ACTION_OVERVIEW));
	else if (action == ACTION_NEXT_PANE)
		ui_show_tab(ui, (ui->tab + 1) % TAB_COUNT);
	else if (action == ACTION_PREVIOUS_PANE)
		ui_show_tab(ui, (ui->tab + TAB_COUNT - 1) % TAB_COUNT);
	else if (action == ACTION_OPEN)
		ui_open_subject(ui, ui_cursor(ui));
	else if (action == ACTION_BACK || (action == ACTION_HELP && ui_top(ui)->type == &help_pane))
		ui_back(ui);
	else if (action == ACTION_VERBOSITY)
		ui_open(ui, &messages_pane, NO_SUBJECT);
	else if (action == ACTION_HELP)
		ui_open(ui, &help_pane, NO_SUBJECT);
	else
		return false;
	return true;
}

static bool act_on_browser(struct ui *ui, enum action action)
{
	switch (action) {
	case ACTION_FOCUS:
		dialog_scope(ui, SCOPE_FOCUS, NULL);
		return true;
	case ACTION_MORE_DETAIL:
	case ACTION_LESS_DETAIL:
		change_detail(ui, action == ACTION_MORE_DETAIL ? 1 : -1);
		return true;
	case ACTION_EXPORT:
		export_ask(ui);
		return true;
	case ACTION_REFRESH:
		refresh(ui);
		return true;
	case ACTION_CHANGE_PORT:
		ask_port(ui);
		return true;
	case ACTION_THEME:
		ask_theme(ui);
		return true;
	case ACTION_REDRAW:
		terminal_forget_screen();
		return true;
	case ACTION_QUIT:
		ui->leaving = true;
		return true;
	default:
		return act_on_panes(ui, action);
	}
}

void ui_act(struct ui *ui, enum action action)
{
	struct pane *pane = ui_top(ui);

	if (action == ACTION_NONE || (pane->type->act && pane->type->act(pane, action)) ||
	    (pane->table && table_act(pane->table, action)) || act_on_browser(ui, action))
		return;

	struct subject cursor = ui_cursor(ui);

	if (!watch_act_anywhere(ui, action, cursor) && !comparison_act_anywhere(ui, action) &&
	    !route_act_anywhere(ui, action, cursor))
		events_act_anywhere(ui, action, cursor);
}

static void click(struct ui *ui, int row, int column)
{
	struct pane *pane = ui_top(ui);

	for (int tab = 0; tab < TAB_COUNT; tab++) {
		if (area_holds(ui->tab_places[tab], row, column)) {
			ui_show_tab(ui, tab);
			return;
		}
	}
	for (int i = 0; i < ui->hints.count; i++) {
		if (area_holds(ui->hint_places[i], row, column)) {
			ui_act(ui, ui->hints.items[i].action);
			return;
		}
	}
	if (!(pane->type->click && pane->type->click(pane, row, column)) && pane->table)
		table_click(pane->table, row, column);
}

void ui_press(struct ui *ui, struct press press)
{
	ui->message.until_ms = 0;
	if (ui->dialog && press.key == PRESS_ESCAPE) {
		dialog_drop(ui);
	} else if (ui->dialog && ui->dialog->press(ui, ui->dialog, press)) {
		/* The dialog took it. */
	} else if (press.key == PRESS_CLICK) {
		click(ui, press.row, press.column);
	} else if (press.key == PRESS_WHEEL_UP || press.key == PRESS_WHEEL_DOWN) {
		for (int i = 0; i < WHEEL_LINES; i++)
			ui_act(ui, press.key == PRESS_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
	} else {
		ui_act(ui, keymap_action(&ui->keymap, press.key));
	}
	ui_free_closed(ui);
}
