#include "banner.h"

#include <string.h>

enum { DOT_WIDTH = 2 }; /* a terminal's cell is about half as wide as it is tall */

/* The letters of the verdicts. */
static const char *const letters['Z' + 1][BANNER_HEIGHT] = {
	['A'] = { " # ", "# #", "###", "# #", "# #" },
	['B'] = { "## ", "# #", "## ", "# #", "## " },
	['C'] = { "###", "#  ", "#  ", "#  ", "###" },
	['D'] = { "## ", "# #", "# #", "# #", "## " },
	['E'] = { "###", "#  ", "## ", "#  ", "###" },
	['I'] = { "###", " # ", " # ", " # ", "###" },
	['L'] = { "#  ", "#  ", "#  ", "#  ", "###" },
	['M'] = { "#   #", "## ##", "# # #", "#   #", "#   #" },
	['N'] = { "#  #", "## #", "# ##", "#  #", "#  #" },
	['O'] = { "###", "# #", "# #", "# #", "###" },
	['R'] = { "## ", "# #", "## ", "# #", "# #" },
	['S'] = { "###", "#  ", "###", "  #", "###" },
	['T'] = { "###", " # ", " # ", " # ", " # " },
	['U'] = { "# #", "# #", "# #", "# #", "###" },
	['V'] = { "# #", "# #", "# #", "# #", " # " },
	['W'] = { "#   #", "#   #", "# # #", "## ##", "#   #" },
};

static const char *dots_of(char letter, int row)
{
	const char *dots = (size_t)letter < COUNT_OF(letters) ? letters[(size_t)letter][row] : NULL;

	return dots ? dots : "   ";
}

int banner_width(const char *word)
{
	int width = 0;

	for (; *word; word++)
		width += (int)strlen(dots_of(*word, 0)) * DOT_WIDTH + 1;
	return width;
}

void draw_banner(struct area area, enum role role, const char *word)
{
	for (int row = 0; row < BANNER_HEIGHT; row++) {
		struct pen pen = pen_at(area, row);

		for (const char *letter = word; *letter; letter++) {
			for (const char *dot = dots_of(*letter, row); *dot; dot++) {
				struct pen cell = pen_take(&pen, DOT_WIDTH);

				pen_glyphs(&cell, role, GLYPH_BLOCK, *dot == ' ' ? 0 : DOT_WIDTH);
			}
			pen_take(&pen, 1);
		}
	}
}
