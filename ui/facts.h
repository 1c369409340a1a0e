/* Labelled values, in as many columns as there is room for. The browser's thread only. */
#pragma once

#include "draw.h"
#include "fabscope/model/layout.h"

struct facts {
	struct area *area; /* lines are taken from its top */
	int label_width, width;
	struct pen line;
};

/* `value_width` is what a value usually needs. A longer one takes the next column too. */
struct facts facts_begin(struct area *area, int label_width, int value_width);
/* Nothing is drawn for an empty value. */
__attribute__((format(printf, 3, 4))) void facts_add(struct facts *facts, const char *label,
						     const char *format, ...);
void facts_add_toned(struct facts *facts, const char *label, enum tone tone, const char *text);

/* A titled rule, on a line taken from *area. */
void draw_section(struct area *area, const char *title);
/* A section with every field of a record. Nothing if the record is absent or short. */
void draw_record(struct area *area, const struct layout *layout, struct bytes record);
