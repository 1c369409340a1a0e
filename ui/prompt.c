/* A line to type, with history and completion. */
#include <stdlib.h>
#include <string.h>

#include "browser.h"
#include "dialog.h"

struct prompt {
	struct prompt_spec spec;
	char *label;
	char text[PATTERN_SIZE];
	size_t cursor;	 /* in bytes, between characters */
	bool untouched;	 /* typing replaces the text that it started with */
	size_t recalled; /* the position in the history, or its count */
	struct names completions;
	size_t next_completion;
	bool refused;
	struct error refusal;
};

static bool is_continuation(char byte)
{
	return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t step_left(const struct prompt *prompt)
{
	size_t at = prompt->cursor;

	while (at > 0 && is_continuation(prompt->text[--at]))
		continue;
	return at;
}

static size_t step_right(const struct prompt *prompt)
{
	size_t at = prompt->cursor;

	while (prompt->text[at] && is_continuation(prompt->text[++at]))
		continue;
	return at;
}

static size_t word_left(const struct prompt *prompt)
{
	size_t at = step_left(prompt);

	while (at > 0 && !strchr(" :/,", prompt->text[at - 1]))
		at--;
	return at;
}

static void cut(struct prompt *prompt, size_t from, size_t to)
{
	memmove(prompt->text + from, prompt->text + to, strlen(prompt->text + to) + 1);
	prompt->cursor = from;
}

static void insert(struct prompt *prompt, char byte)
{
	if (prompt->untouched)
		cut(prompt, 0, strlen(prompt->text));

	char *at = prompt->text + prompt->cursor;

	if (strlen(prompt->text) + 1 == sizeof(prompt->text))
		return;
	memmove(at + 1, at, strlen(at) + 1);
	*at = byte;
	prompt->cursor++;
}

static void set_text(struct prompt *prompt, const char *text)
{
	text_copy(prompt->text, sizeof(prompt->text), text);
	prompt->cursor = strlen(prompt->text);
}

static void recall(const struct ui *ui, struct prompt *prompt, bool older)
{
	size_t length = strlen(prompt->label);

	for (size_t at = prompt->recalled; older ? at-- > 0 : ++at < ui->history.count;) {
		const char *entry = ui->history.texts[at];

		if (text_starts_with(entry, prompt->label) && entry[length] == '\n') {
			prompt->recalled = at;
			set_text(prompt, entry + length + 1);
			return;
		}
	}
	if (!older) {
		prompt->recalled = ui->history.count;
		set_text(prompt, "");
	}
}

/* The first Tab goes as far as all candidates agree, and later ones step through them. */
static void complete(struct ui *ui, struct prompt *prompt)
{
	struct names *lines = &prompt->completions;

	if (lines->count > 1) {
		set_text(prompt, lines->texts[prompt->next_completion++ % lines->count]);
		return;
	}
	names_free(lines);
	prompt->next_completion = 0;
	if (prompt->spec.complete)
		prompt->spec.complete(ui, prompt->spec.context, prompt->text, lines);
	if (!lines->count)
		return;

	size_t common = strlen(lines->texts[0]);

	for (size_t i = 1; i < lines->count; i++)
		while (strncmp(lines->texts[0], lines->texts[i], common) != 0)
			common--;
	if (common >= strlen(prompt->text)) {
		set_text(prompt, lines->texts[0]);
		cut(prompt, MIN(common, prompt->cursor), prompt->cursor);
	}
}

static void edit(struct prompt *prompt, unsigned key)
{
	size_t length = strlen(prompt->text);

	if (key == PRESS_LEFT)
		prompt->cursor = step_left(prompt);
	else if (key == PRESS_RIGHT)
		prompt->cursor = step_right(prompt);
	else if (key == PRESS_HOME || key == PRESS_CONTROL('A'))
		prompt->cursor = 0;
	else if (key == PRESS_END || key == PRESS_CONTROL('E'))
		prompt->cursor = length;
	else if (key == PRESS_BACKSPACE)
		cut(prompt, step_left(prompt), prompt->cursor);
	else if (key == PRESS_DELETE || key == PRESS_CONTROL('D'))
		cut(prompt, prompt->cursor, step_right(prompt));
	else if (key == PRESS_CONTROL('W'))
		cut(prompt, word_left(prompt), prompt->cursor);
	else if (key == PRESS_CONTROL('U'))
		cut(prompt, 0, prompt->cursor);
	else if (key == PRESS_CONTROL('K'))
		cut(prompt, prompt->cursor, length);
	else if (key >= ' ' && key <= UINT8_MAX)
		insert(prompt, (char)key);
}

static void accept(struct ui *ui, struct dialog *dialog)
{
	struct prompt *prompt = dialog->state;
	char *copy = xstrdup(prompt->text), *answer = text_trim(copy);
	char *entry = xasprintf("%s\n%s", prompt->label, answer);

	/* Out of the way, so that the answer may open another dialog. */
	ui->dialog = NULL;
	prompt->refused = prompt->spec.accept && prompt->spec.accept(ui, prompt->spec.context,
								     answer, &prompt->refusal) < 0;
	if (prompt->refused) {
		dialog_drop(ui);
		ui->dialog = dialog;
		dialog->has_remark = true;
	} else {
		if (*answer)
			names_add(&ui->history, entry, strlen(entry));
		dialog_free(ui, dialog, true);
	}
	free(entry);
	free(copy);
}

static bool prompt_press(struct ui *ui, struct dialog *dialog, struct press press)
{
	struct prompt *prompt = dialog->state;
	unsigned key = press.key;
	bool vertical = key == PRESS_UP || key == PRESS_DOWN;

	if (prompt->spec.is_search && (vertical || key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN))
		return false;
	if (key == PRESS_ENTER) {
		accept(ui, dialog);
		return true;
	}

	char *before = xstrdup(prompt->text);

	if (key != PRESS_TAB)
		names_free(&prompt->completions);
	if (key == PRESS_TAB)
		complete(ui, prompt);
	else if (vertical || key == PRESS_CONTROL('P') || key == PRESS_CONTROL('N'))
		recall(ui, prompt, key == PRESS_UP || key == PRESS_CONTROL('P'));
	else
		edit(prompt, key);
	prompt->untouched = prompt->refused = false;
	dialog->has_remark = prompt->spec.remark || prompt->completions.count > 1;
	if (prompt->spec.changed && strcmp(before, prompt->text) != 0)
		prompt->spec.changed(ui, prompt->spec.context, prompt->text);
	free(before);
	return true;
}

static void draw_completions(const struct prompt *prompt, struct pen *pen)
{
	const struct names *lines = &prompt->completions;
	size_t current = prompt->next_completion ? (prompt->next_completion - 1) % lines->count : 0;

	for (size_t i = current; i < lines->count && pen_room(pen); i++) {
		pen_text(pen, prompt->next_completion && i == current ? ROLE_MATCH : ROLE_PLAIN,
			 lines->texts[i]);
		pen_take(pen, 2);
	}
}

static int span_width(const char *text, size_t from, size_t to)
{
	char *span = xstrndup(text + from, to - from);
	int width = draw_width(span);

	free(span);
	return width;
}

static void draw_line(const struct prompt *prompt, struct pen pen, int mistake)
{
	const char *text = prompt->text;
	size_t length = strlen(text);

	pen_printf(&pen, ROLE_KEY, " %s ", prompt->label);

	size_t first = prompt->cursor - MIN(prompt->cursor, (size_t)pen_room(&pen));

	while (first < prompt->cursor &&
	       (is_continuation(text[first]) ||
		span_width(text, first, prompt->cursor) >= pen_room(&pen) - 1))
		first++;
	if (pen_room(&pen))
		terminal_place_cursor(pen.row,
				      pen.column + span_width(text, first, prompt->cursor));

	size_t sound = mistake < 0 ? length : MAX(first, MIN((size_t)mistake, length));

	pen_span(&pen, prompt->untouched ? ROLE_CURSOR : ROLE_STRONG, text + first, sound - first);
	pen_text(&pen, ROLE_BAD_BANNER, mistake >= 0 && sound == length ? " " : text + sound);
}

static void prompt_draw(struct ui *ui, struct dialog *dialog, struct area lines)
{
	struct prompt *prompt = dialog->state;
	struct pen above = pen_at(lines, 0), nowhere = pen_at(lines, -1);
	bool listing = prompt->completions.count > 1;
	int mistake = -1;

	pen_take(&above, 1);
	if (prompt->spec.remark)
		mistake = prompt->spec.remark(ui, prompt->spec.context,
					      listing || prompt->refused ? &nowhere : &above);
	if (prompt->refused)
		pen_text(&above, ROLE_BAD, prompt->refusal.message);
	else if (listing)
		draw_completions(prompt, &above);
	draw_line(prompt, pen_at(lines, 1), mistake);
}

static void prompt_close(struct ui *ui, struct dialog *dialog, bool answered)
{
	struct prompt *prompt = dialog->state;

	if (!answered && prompt->spec.is_search)
		prompt->spec.changed(ui, prompt->spec.context, "");
	if (!answered && prompt->spec.dropped)
		prompt->spec.dropped(ui, prompt->spec.context);
	names_free(&prompt->completions);
	free(prompt->label);
}

void dialog_prompt(struct ui *ui, const struct prompt_spec *spec)
{
	struct prompt *prompt = xcalloc(1, sizeof(*prompt));

	prompt->spec = *spec;
	prompt->label = xstrdup(spec->label);
	prompt->recalled = ui->history.count;
	prompt->untouched = spec->text;
	set_text(prompt, spec->text ? spec->text : "");
	dialog_open(ui, (struct dialog){ prompt_press, prompt_draw, prompt_close, prompt,
					 spec->remark != NULL });
}

void dialog_search(struct ui *ui, void (*changed)(struct ui *ui, void *context, const char *text),
		   void *context)
{
	changed(ui, context, "");
	dialog_prompt(ui, &(struct prompt_spec){ .label = "Search:",
						 .context = context,
						 .changed = changed,
						 .is_search = true });
}
