#include "facts.h"

#include <stdarg.h>
#include <stdio.h>

enum { RECORD_LABEL_WIDTH = 26, RECORD_VALUE_WIDTH = 12 };

struct facts facts_begin(struct area *area, int label_width, int value_width)
{
	int columns = MAX((area->width - 1) / (label_width + value_width + 1), 1);

	return (struct facts){ area, label_width, MAX((area->width - 1) / columns, 1), { 0 } };
}

void facts_add_toned(struct facts *facts, const char *label, enum tone tone, const char *text)
{
	int spare = facts->width - draw_width(text) - 1, least = draw_width(label) + 1;
	/* A long value moves left if that keeps it within its column. */
	int label_width =
		MAX(spare >= least ? MIN(facts->label_width, spare) : facts->label_width, least);
	int needed = label_width + draw_width(text) + 1;
	int width = (needed + facts->width - 1) / facts->width * facts->width;

	if (!*text)
		return;
	if (pen_room(&facts->line) < width) {
		facts->line = pen_next(facts->area);
		pen_take(&facts->line, 1);
	}

	struct pen cell = pen_take(&facts->line, width);

	pen_cell(&cell, ROLE_LABEL, label, label_width, ALIGN_LEFT);
	pen_text(&cell, tone_role(tone), text);
}

void facts_add(struct facts *facts, const char *label, const char *format, ...)
{
	char text[CELL_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	facts_add_toned(facts, label, TONE_PLAIN, text);
}

void draw_section(struct area *area, const char *title)
{
	struct pen pen = pen_next(area);

	pen_heading(&pen, title);
}

void draw_record(struct area *area, const struct layout *layout, struct bytes record)
{
	char text[CELL_SIZE];

	if (!record.data || record.size < layout->size)
		return;
	draw_section(area, layout->name);

	struct facts facts = facts_begin(area, RECORD_LABEL_WIDTH, RECORD_VALUE_WIDTH);

	for (const struct layout_field *field = layout->fields;
	     field < layout->fields + layout->field_count; field++)
		facts_add_toned(&facts, field->name, TONE_PLAIN,
				layout_format(field, record.data, text, sizeof(text)));
}
