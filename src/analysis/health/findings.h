/* What the checks behind the health sheet share. */
#pragma once

#include "fabscope/analysis/trouble.h"

/* Where the other checks stand among the troubles of cables, within one severity. */
enum {
	RANK_MANAGERS = TROUBLE_PULLED,
	RANK_DUPLICATE_ADDRESS,
	RANK_NO_ANSWER,
	RANK_NOT_ACTIVE = TROUBLE_BOUNCED,
	RANK_RATE = TROUBLE_POOR_QUALITY,
	RANK_DUPLICATE_NAME = TROUBLE_NONE,
};

enum { FEWEST_TO_FOLD = 4 };

struct finding {
	const char *kind, *advice; /* constants */
	enum tone severity;
	unsigned rank;
	/* Findings of one kind and variant fold into one if most links have them. */
	unsigned variant;
	node_id node;	 /* NO_NODE for the whole fabric */
	port_id port;	 /* or NO_PORT */
	uint64_t weight; /* the heavier comes first */
	char *detail;
};

struct findings {
	const struct query *query; /* only while they are gathered */
	const struct fabric *fabric;
	LIST(struct finding) all;
};

/* Adds it unless the focus leaves it out. With a port, the node is filled in. */
__attribute__((format(printf, 3, 4))) void
findings_add(struct findings *findings, struct finding finding, const char *format, ...);

/* Whether the source cannot reach the fabric. If so, that is the one finding worth making. */
bool check_cut_off(struct findings *findings);
void check_losses(struct findings *findings);
/* Whether check_losses() speaks for this pulled cable. */
bool loss_explains_cable(const struct fabric *fabric, port_id port);
void check_cables(struct findings *findings);
void check_rates(struct findings *findings);
void check_uplinks(struct findings *findings);
void check_subnet(struct findings *findings);
