#include "marks.h"

void pen_mark(struct pen *pen, enum condition condition)
{
	const struct condition_info *info = &condition_infos[condition];

	if (!info->mark)
		pen_glyphs(pen, tone_role(info->tone),
			   condition == CONDITION_FREE ? GLYPH_DOT : GLYPH_BULLET, 1);
	else
		pen_text(pen,
			 info->tone == TONE_BAD	      ? ROLE_BAD_BANNER
			 : info->tone == TONE_WARNING ? ROLE_WARNING_BANNER
						      : tone_role(info->tone),
			 info->mark);
}

void pen_tally(struct pen *pen, const uint32_t counts[CONDITION_COUNT], enum condition least)
{
	for (int condition = CONDITION_COUNT - 1; condition >= (int)least; condition--) {
		const struct condition_info *info = &condition_infos[condition];
		struct short_text count = text_count(counts[condition]);

		if (!counts[condition] ||
		    pen_room(pen) < draw_width(count.text) + draw_width(info->word) + 3)
			continue;
		pen_mark(pen, condition);
		pen_printf(pen, info->mark ? tone_role(info->tone) : ROLE_PLAIN, " %s %s",
			   count.text, info->word);
		pen_text(pen, ROLE_PLAIN, pen_room(pen) < 2 ? "" : "  ");
	}
}
