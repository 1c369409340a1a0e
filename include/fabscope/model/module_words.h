/* A cable's module in opareport's words, which its layouts print and its points match. */
#pragma once

#include "fabscope/model/cable.h"

/* The last five are outside text. A field of spaces keeps one of them; one of NULs is empty. */
struct module_words {
	enum cable_kind kind;
	bool double_density;
	bool in_cage; /* the port says that it has a standard one */
	uint8_t identifier;
	uint32_t oui;
	const char *connector;
	char type[24];	     /* "QSFP AOC" */
	char technology[48]; /* "AOC, 850nm VCSEL" */
	char length[8];	     /* "3m", or "" */
	char power[32];
	char vendor[17], part[17], revision[3], serial[17];
	char date[16]; /* "2024/01/02-" and the lot */
};

/* False if the port has no module data. Any thread. */
bool module_words_of_port(const struct fabric *fabric, port_id port, struct module_words *words);
