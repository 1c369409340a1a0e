/* The open dialog, and the two simple kinds: yes or no, and a menu. */
#include "dialog.h"

#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "scroll.h"

void dialog_open(struct ui *ui, struct dialog dialog)
{
	dialog_drop(ui);
	ui->dialog = xmemdup(&dialog, sizeof(dialog));
}

void dialog_free(struct ui *ui, struct dialog *dialog, bool answered)
{
	dialog->close(ui, dialog, answered);
	free(dialog->state);
	free(dialog);
}

void dialog_drop(struct ui *ui)
{
	struct dialog *dialog = ui->dialog;

	ui->dialog = NULL;
	if (dialog)
		dialog_free(ui, dialog, false);
}

static void draw_keys(struct pen pen, const char *key, const char *label, const char *other_key,
		      const char *other_label)
{
	pen_printf(&pen, ROLE_KEY, " %s", key);
	pen_printf(&pen, ROLE_PLAIN, " %s ", label);
	pen_printf(&pen, ROLE_KEY, " %s", other_key);
	pen_printf(&pen, ROLE_PLAIN, " %s", other_label);
}

/* Frames a box with this much room inside, in the middle of the pane. */
static struct area draw_popup(const struct ui *ui, const char *title, int height, int width)
{
	struct area area = ui->body;

	area_take_top(&area, (area.height - height - 2) * 2 / 5);
	area_take_left(&area, (area.width - width - 2) / 2);
	area = area_take_top(&area, height + 2);
	return draw_box(area_take_left(&area, width + 2), title);
}

struct confirmation {
	char *question;
	void (*confirmed)(struct ui *ui, void *context);
	void *context;
};

static bool confirmation_press(struct ui *ui, struct dialog *dialog, struct press press)
{
	struct confirmation confirmation = *(struct confirmation *)dialog->state;

	dialog_drop(ui);
	if (press.key == 'y' || press.key == 'Y')
		confirmation.confirmed(ui, confirmation.context);
	return true;
}

static void confirmation_draw(struct ui *ui, struct dialog *dialog, struct area lines)
{
	enum { WIDEST = 66 };
	const struct confirmation *confirmation = dialog->state;
	char *text = xasprintf("%s (y/n)", confirmation->question);
	int width = MIN(draw_width(text), MIN(ui->body.width - 4, WIDEST)), height = 0;

	for (const char *rest = text; *rest; height++)
		draw_wrap(rest, width, &rest);

	struct area inside = draw_popup(ui, "", height, width + 2);

	area_take_left(&inside, 1);
	area_take_right(&inside, 1);
	draw_paragraph(&inside, ROLE_WARNING, text);
	draw_keys(pen_at(lines, 1), "y", "yes", "n", "no");
	free(text);
}

static void confirmation_close(struct ui *ui, struct dialog *dialog, bool answered)
{
	(void)ui, (void)answered;
	free(((struct confirmation *)dialog->state)->question);
}

void dialog_confirm(struct ui *ui, const char *question,
		    void (*confirmed)(struct ui *ui, void *context), void *context)
{
	struct confirmation confirmation = { xstrdup(question), confirmed, context };

	dialog_open(ui, (struct dialog){ confirmation_press, confirmation_draw, confirmation_close,
					 xmemdup(&confirmation, sizeof(confirmation)), false });
}

struct menu {
	struct menu_spec spec; /* its text and items are those below */
	struct names texts;
	struct menu_item *items;
	size_t cursor;
	struct scroll scroll;
};

static const char *menu_keep_text(struct menu *menu, const char *text)
{
	uint32_t number = names_add(&menu->texts, text ? text : "", text ? strlen(text) : 0);

	return menu->texts.texts[number];
}

static void menu_choose(struct ui *ui, struct dialog *dialog)
{
	struct menu *menu = dialog->state;

	if (menu->cursor >= menu->spec.count)
		return;

	const struct menu_item *item = &menu->items[menu->cursor];

	if (item->disabled) {
		ui_say(ui, TONE_NOTICE, "%s: %s", item->label, item->detail);
		return;
	}
	ui->dialog = NULL;
	menu->spec.chosen(ui, menu->spec.context, menu->cursor, item->label);
	dialog_free(ui, dialog, true);
}

static bool menu_press(struct ui *ui, struct dialog *dialog, struct press press)
{
	struct menu *menu = dialog->state;
	struct area area = menu->scroll.area;
	enum action action = press.key == PRESS_WHEEL_UP ? ACTION_UP
			     : press.key == PRESS_WHEEL_DOWN
				     ? ACTION_DOWN
				     : keymap_action(&ui->keymap, press.key);

	if (press.key == PRESS_CLICK && area_holds(area, press.row, press.column)) {
		menu->cursor = (size_t)(menu->scroll.first + press.row - area.top);
		menu_choose(ui, dialog);
	} else if (press.key == PRESS_ENTER || action == ACTION_OPEN) {
		menu_choose(ui, dialog);
	} else if (press.key == PRESS_CLICK || action == ACTION_BACK || action == ACTION_QUIT) {
		dialog_drop(ui);
		return action != ACTION_QUIT;
	} else {
		cursor_act(&menu->cursor, menu->spec.count, area.height, action);
	}
	return true;
}

static void menu_draw(struct ui *ui, struct dialog *dialog, struct area lines)
{
	struct menu *menu = dialog->state;
	int label_width = 0, detail_width = 0;

	for (size_t i = 0; i < menu->spec.count; i++) {
		label_width = MAX(label_width, draw_width(menu->items[i].label));
		detail_width = MAX(detail_width, draw_width(menu->items[i].detail));
	}
	menu->scroll.area =
		draw_popup(ui, menu->spec.title, (int)menu->spec.count,
			   MAX(label_width + detail_width, draw_width(menu->spec.title)) + 5);
	scroll_reveal(&menu->scroll, (int)menu->cursor, 1);
	scroll_begin(&menu->scroll, menu->scroll.area);
	for (size_t i = 0; i < menu->spec.count; i++) {
		const struct menu_item *item = &menu->items[i];
		struct pen pen = scroll_line(&menu->scroll);

		if (i == menu->cursor)
			pen_wash(&pen, ROLE_CURSOR);
		pen_cell(&pen, ROLE_PLAIN, i == menu->cursor ? glyph_text(GLYPH_CURSOR) : "", 2,
			 ALIGN_LEFT);
		pen_cell(&pen, item->disabled ? ROLE_QUIET : ROLE_STRONG, item->label,
			 label_width + 2, ALIGN_LEFT);
		pen_text(&pen, item->disabled ? ROLE_QUIET : ROLE_PLAIN, item->detail);
	}
	scroll_end(&menu->scroll);
	draw_keys(pen_at(lines, 1), "Enter", "choose", "Esc", "cancel");
}

static void menu_close(struct ui *ui, struct dialog *dialog, bool answered)
{
	struct menu *menu = dialog->state;

	(void)ui, (void)answered;
	names_free(&menu->texts);
	free(menu->items);
}

void dialog_menu(struct ui *ui, const struct menu_spec *spec)
{
	struct menu *menu = xcalloc(1, sizeof(*menu));

	menu->spec = *spec;
	menu->spec.title = menu_keep_text(menu, spec->title);
	menu->spec.items = menu->items = xcalloc(spec->count, sizeof(*menu->items));
	for (size_t i = 0; i < spec->count; i++)
		menu->items[i] = (struct menu_item){ menu_keep_text(menu, spec->items[i].label),
						     menu_keep_text(menu, spec->items[i].detail),
						     spec->items[i].disabled };
	menu->cursor = spec->first;
	dialog_open(ui, (struct dialog){ menu_press, menu_draw, menu_close, menu, false });
}
