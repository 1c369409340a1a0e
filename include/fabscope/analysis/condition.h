/* One word or mark for a cable or a node, for lists and pictures. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* Worst last. */
enum condition {
	CONDITION_FREE, /* no cable */
	CONDITION_FINE,
	CONDITION_CONGESTED,
	CONDITION_INIT,
	CONDITION_SUSPECT, /* errors, but none lately */
	CONDITION_DEGRADED,
	CONDITION_SILENT,
	CONDITION_DOWN,
	CONDITION_ERRING,
	CONDITION_COUNT
};

struct condition_info {
	const char *word;
	const char *mark; /* one column; NULL where a picture draws its own */
	enum tone tone;
};

extern const struct condition_info condition_infos[CONDITION_COUNT];

/* Judges one view, which must outlast it. It remembers what each switch's links mostly run at. */
struct assessor;

struct assessor *assessor_new(const struct query *query);
void assessor_free(struct assessor *assessor);

enum condition assess_cable(const struct assessor *assessor, port_id port);
/* The worst of its cables, unless the node itself is silent or gone. */
enum condition assess_node(const struct assessor *assessor, node_id id);
/* What is wrong with the cable, or "". Sets *advice to what to try, or "". Returns `buffer`. */
char *assess_explain(const struct assessor *assessor, port_id port, char *buffer, size_t size,
		     const char **advice);

/* CONDITION_FREE while the node answers. */
enum condition node_own_condition(const struct node *node);
