#include "front_panel.h"

#include "marks.h"

enum { WIDEST_CELL = 5, FULL_BANK = 4, SHORT_BANK = 3, BORDER = 2, LEAST_WIDTH = 44 };

static void draw_port(const struct front_panel *panel, unsigned number, enum condition condition,
		      bool current)
{
	int column = (int)(number - 1) / 2 % panel->columns;
	int top = (int)(number - 1) / 2 / panel->columns * panel->bank_height;
	bool upper = number % 2;
	struct pen mark = pen_at(panel->ports, top + (upper ? 1 : 2));
	struct pen label = pen_at(panel->ports, upper				  ? top
						: panel->bank_height == FULL_BANK ? top + 3
										  : -1);
	int width = panel->cell_width;

	pen_move(&label, column * width);
	pen_cell(&label, current ? ROLE_CURSOR : ROLE_QUIET, text_count(number).text,
		 width - (width > 3 || number < 100), ALIGN_RIGHT);
	pen_move(&mark, column * width + width - 3 - (width > 3));
	pen_cell(&mark, ROLE_KEY, current ? "[" : "", 1, ALIGN_LEFT);
	for (int i = 0; i < 1 + (width > 3); i++)
		pen_mark(&mark, condition);
	pen_text(&mark, ROLE_KEY, current ? "]" : "");
}

void front_panel_draw(struct front_panel *panel, const enum condition *conditions,
		      unsigned port_count, unsigned current, struct area *area, int height)
{
	int pairs = (int)(port_count + 1) / 2, room = area->width - BORDER - 2;
	int least = port_count < 100 ? 3 : 4, across = room / least;
	uint32_t counts[CONDITION_COUNT] = { 0 };

	*panel = (struct front_panel){ 0 };
	if (!pairs || across < 1)
		return;

	int banks = (pairs + across - 1) / across;

	panel->bank_height = banks * FULL_BANK + BORDER <= height ? FULL_BANK : SHORT_BANK;
	panel->columns = (pairs + banks - 1) / banks;
	panel->cell_width = MIN(room / panel->columns, WIDEST_CELL);
	if (banks * panel->bank_height + BORDER > height)
		return;

	struct area box = area_take_top(area, banks * panel->bank_height + BORDER);

	box = area_take_left(&box,
			     MAX(panel->columns * panel->cell_width + BORDER + 2, LEAST_WIDTH));
	panel->ports = draw_box(box, "");
	area_take_left(&panel->ports, 1);
	for (unsigned number = 1; number <= port_count; number++) {
		draw_port(panel, number, conditions[number], number == current);
		counts[conditions[number]]++;
	}

	struct pen legend = pen_at(box, box.height - 1);

	pen_take(&legend, 2);
	pen_take_right(&legend, 2);
	pen_text(&legend, ROLE_PLAIN, " ");
	pen_tally(&legend, counts, CONDITION_FREE);
}

unsigned front_panel_port_at(const struct front_panel *panel, int row, int column)
{
	if (!area_holds(panel->ports, row, column))
		return 0;

	int line = row - panel->ports.top,
	    across = (column - panel->ports.left) / panel->cell_width;
	int pair = line / panel->bank_height * panel->columns + across;

	return across < panel->columns ? (unsigned)(2 * pair + 1 + (line % panel->bank_height >= 2))
				       : 0;
}
