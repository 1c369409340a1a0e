#include "messages.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "dialog.h"
#include "fabscope/base/clock.h"
#include "fabscope/base/out.h"
#include "fabscope/base/verbose.h"
#include "fabscope/ui/ui.h"
#include "facts.h"
#include "pager.h"

enum { KEPT_LINES = 4096, LINE_SIZE = 384, INDENT = 9, REFRESH_MS = 250 };

/* There is one sink for the process, and any thread writes to it. */
static struct {
	pthread_mutex_t lock;
	char lines[KEPT_LINES][LINE_SIZE];
	uint64_t end; /* lines are numbered for good */
	char warning[LINE_SIZE];
	bool diverted;
} kept = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void keep_line(void *context, const char *line)
{
	const char *level = strchr(line, '=');

	(void)context;
	pthread_mutex_lock(&kept.lock);
	snprintf(kept.lines[kept.end++ % KEPT_LINES], LINE_SIZE, "%s %s",
		 text_time_of_day(clock_ms()).text, line);
	if (level && strtol(level + 1, NULL, 10) <= LEVEL_WARN)
		text_copy(kept.warning, LINE_SIZE, line);
	if (!kept.diverted)
		fprintf(stderr, "%s\n", line);
	pthread_mutex_unlock(&kept.lock);
}

void ui_keep_messages(void)
{
	verbose_set_sink(keep_line, NULL);
}

void messages_divert(bool on)
{
	pthread_mutex_lock(&kept.lock);
	kept.diverted = on && isatty(STDERR_FILENO);
	pthread_mutex_unlock(&kept.lock);
}

void messages_announce(struct ui *ui)
{
	pthread_mutex_lock(&kept.lock);
	if (*kept.warning)
		ui_say(ui, TONE_WARNING, "%s", kept.warning);
	*kept.warning = '\0';
	pthread_mutex_unlock(&kept.lock);
}

struct messages {
	struct pager pager;
	uint64_t taken; /* the number of the next kept line to wrap */
	int width;	/* that they were wrapped to */
	char pieces[KEPT_LINES][LINE_SIZE];
	uint64_t piece_end;
	char *lines[KEPT_LINES]; /* the pieces, oldest first */
	size_t count;
	size_t asked; /* the subsystem whose level is being chosen; SUBSYSTEM_COUNT is all */
};

static void wrap_line(struct messages *messages, const char *line)
{
	for (int indent = 0; *line; indent = INDENT) {
		const char *piece = line;
		int length =
			(int)draw_wrap(piece, MAX(messages->width - indent, 2 * INDENT), &line);

		snprintf(messages->pieces[messages->piece_end++ % KEPT_LINES], LINE_SIZE, "%*s%.*s",
			 indent, "", length, piece);
	}
}

static void take_new_lines(struct messages *messages, int width)
{
	if (width != messages->width)
		messages->taken = messages->piece_end = 0;
	messages->width = width;
	pthread_mutex_lock(&kept.lock);
	for (uint64_t line = MAX(messages->taken, kept.end - MIN(kept.end, KEPT_LINES));
	     line < kept.end; line++)
		wrap_line(messages, kept.lines[line % KEPT_LINES]);
	messages->taken = kept.end;
	pthread_mutex_unlock(&kept.lock);
	messages->count = MIN(messages->piece_end, KEPT_LINES);
	for (size_t i = 0; i < messages->count; i++)
		messages->lines[i] =
			messages->pieces[(messages->piece_end - messages->count + i) % KEPT_LINES];
}

static struct short_text level_text(int level)
{
	struct short_text text = text_count((uint64_t)level);

	for (const struct verbose_level_name *known = verbose_level_names; known->name; known++)
		if (known->level == level)
			text_copy(text.text, sizeof(text.text), known->name);
	return text;
}

static bool is_following(const struct pager *pager)
{
	return !*pager->search && pager->first + (size_t)pager->height >= pager->count;
}

static void draw(struct pane *pane, struct area area)
{
	struct messages *messages = pane->state;
	struct facts facts = facts_begin(&area, 9, 7);

	for (enum subsystem subsystem = 0; subsystem < SUBSYSTEM_COUNT; subsystem++)
		facts_add_toned(&facts, subsystem_name(subsystem),
				verbose_levels[subsystem] == LEVEL_WARN ? TONE_QUIET : TONE_NOTICE,
				level_text(verbose_levels[subsystem]).text);
	draw_section(&area, "What fabscope says of its work");
	/* Away from the end, the lines hold still to be read. */
	if (is_following(&messages->pager)) {
		take_new_lines(messages, area.width);
		messages->pager.first = messages->count;
	}
	pager_draw(&messages->pager, pane->ui, messages->lines, messages->count, area);
	if (!messages->count)
		draw_notice(area, ROLE_PLAIN, "Nothing yet. Enter raises a subsystem's level.");
	ui_wake_at(pane->ui, clock_ms() + REFRESH_MS);
}

static void level_chosen(struct ui *ui, void *context, size_t position, const char *label)
{
	const struct messages *messages = context;

	(void)ui, (void)label;
	for (size_t subsystem = 0; subsystem < SUBSYSTEM_COUNT; subsystem++)
		if (messages->asked == subsystem || messages->asked == SUBSYSTEM_COUNT)
			verbose_levels[subsystem] = verbose_level_names[position].level;
}

static void subsystem_chosen(struct ui *ui, void *context, size_t position, const char *label)
{
	struct messages *messages = context;
	LIST(struct menu_item) items = { 0 };
	struct menu_spec menu = { .title = label, .context = messages, .chosen = level_chosen };

	messages->asked = position ? position - 1 : SUBSYSTEM_COUNT;
	for (const struct verbose_level_name *known = verbose_level_names; known->name; known++) {
		if (known->level <= verbose_levels[messages->asked % SUBSYSTEM_COUNT])
			menu.first = items.count;
		LIST_ADD(&items, (struct menu_item){ known->name, known->help, false });
	}
	menu.items = items.items;
	menu.count = items.count;
	dialog_menu(ui, &menu);
	free(items.items);
}

static bool act(struct pane *pane, enum action action)
{
	struct messages *messages = pane->state;
	struct menu_item items[SUBSYSTEM_COUNT + 1] = { { "all", "every subsystem", false } };

	if (action != ACTION_OPEN && action != ACTION_VERBOSITY)
		return pager_act(&messages->pager, pane->ui, action);
	for (enum subsystem subsystem = 0; subsystem < SUBSYSTEM_COUNT; subsystem++)
		items[subsystem + 1] = (struct menu_item){ subsystem_name(subsystem),
							   subsystem_help(subsystem), false };
	dialog_menu(pane->ui, &(struct menu_spec){ "Verbosity of", items, COUNT_OF(items), 0,
						   messages, subsystem_chosen });
	return true;
}

static void draw_status(struct pane *pane, struct pen *pen)
{
	const struct pager *pager = &((struct messages *)pane->state)->pager;

	pager_draw_status(pager, pen);
	if (!is_following(pager))
		pen_text(pen, ROLE_NOTICE, "paused");
}

static void add_hints(struct pane *pane, struct hints *hints)
{
	const struct pager *pager = &((struct messages *)pane->state)->pager;

	hints_add(hints, ACTION_OPEN, "set a level");
	pager_add_hints(pager, hints);
	if (!is_following(pager))
		hints_add(hints, ACTION_LAST, "follow");
}

static char *export_text(struct pane *pane)
{
	const struct messages *messages = pane->state;
	struct out out = { 0 };

	for (size_t i = 0; i < messages->count; i++)
		out_printf(&out, "%s\n", messages->lines[i]);
	return out_take(&out);
}

const struct pane_type messages_pane = {
	.title = "Messages",
	.help = "Each subsystem's verbosity, and the last 4,096 lines that fabscope wrote about its own work. A line starts with the subsystem and the level that lets it through.",
	.state_size = sizeof(struct messages),
	.draw = draw,
	.act = act,
	.hints = add_hints,
	.status = draw_status,
	.export_text = export_text,
};
