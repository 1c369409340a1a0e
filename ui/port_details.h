/* All that is known of a port and its cable, by detail level. The browser's thread only. */
#pragma once

#include "history.h"

enum {
	DETAIL_ENDS = 1, /* both ends, with the counters that have something to say */
	DETAIL_SETTINGS,
	DETAIL_COUNTERS, /* all of them */
	DETAIL_RECORDS,	 /* every field of PortInfo and the like */
};

/* Takes the lines that it needs from the top of *area. */
void draw_port_details(struct ui *ui, port_id port, struct history *history, struct area *area);
/* Every field of the port's own records. */
void draw_port_records(const struct fabric *fabric, port_id port, struct area *area);
