/* Finds in the fabric whom a log line is about. One thread at a time. */
#pragma once

#include "fabscope/analysis/sheet.h"
#include "fabscope/model/logbook.h"

/* Zero but for `view`, which must have logs, is a fresh one. */
struct places {
	const struct view *view;
	struct index gone_ports, hosts; /* each is filled at its first use */
	node_id *next_of_host;
	bool knows_gone_ports;
	enum { KINSHIP_UNKNOWN, KINSHIP_SAME, KINSHIP_FOREIGN } kinship;
};

/* Any part may be NO_NODE or NO_PORT. */
struct place {
	node_id node;
	port_id port, peer;
};

void places_free(struct places *places);
struct place places_find(struct places *places, const struct log_subject *subject);
/* A host's first adapter, and the one after each. NO_NODE past the last. */
node_id places_find_host(struct places *places, const char *host);
node_id places_next_adapter(const struct places *places, node_id adapter);

/* The fabric's name for it, else the best that the logs give. Outside text; may be NULL. */
const char *place_name(const struct view *view, node_id node, const struct log_subject *subject,
		       char *buffer, size_t size);
/* Likewise; 0 if there is none. */
uint64_t place_guid(const struct view *view, node_id node, const struct log_subject *subject);
bool place_is_in_focus(struct place place, const struct selection *focus);

enum tone log_kind_tone(enum log_kind kind);
