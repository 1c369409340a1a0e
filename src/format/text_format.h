/*
 * The formats that are read line by line. A file is in the first format that claims one of its
 * lines, until another claims one that this does not: so prompts and warnings do no harm, and a
 * terminal session with several commands in it reads as all of them.
 */
#pragma once

#include "draft.h"
#include "scan.h"

enum line_verdict { LINE_BAD = -1, LINE_FOREIGN, LINE_TAKEN };

struct text_format {
	const char *name;
	size_t state_size; /* the reader's state starts as this many zeros */
	/* Whether the line can only be of this format. Leaves it as it is. */
	bool (*claims)(char *line);
	/* Gets every line that is not blank, without its indent. May change one that it takes. */
	enum line_verdict (*read)(void *state, struct draft *draft, char *line, struct error *err);
	/* Optional: checks what can only be checked at the end. */
	int (*finish)(void *state, struct draft *draft, struct error *err);
	void (*release)(void *state); /* optional */
};

extern const struct text_format ibnetdiscover_format, port_list_format, iblinkinfo_format,
	link_list_format, db_csv_format, route_dump_format, fdbs_format, net_dump_format;
