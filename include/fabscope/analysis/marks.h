/*
 * What a plan and an earlier view say of a port or a node. Marks are records on the fabric, put
 * there before it is published, so that every pane can show them. Read from any thread.
 */
#pragma once

#include "fabscope/analysis/sheet.h"

struct mark {
	enum tone tone;
	port_id labelled; /* where the plan has the cable that is really here, or NO_PORT */
	bool unplanned;	  /* the cable here is in no row of the plan, and so has no label */
	bool lacks_cable; /* this end stands for a cable that should be there, and is not */
	char word[16];	  /* "wrong port", "moved" */
	char text[];	  /* what to do, or what changed; outside text, and may be empty */
};

/* The whole comparison in a line, as FABRIC_PLAN_SUMMARY and FABRIC_CHANGE_SUMMARY. */
static inline const struct mark *fabric_mark(const struct fabric *fabric, enum fabric_record kind)
{
	return fabric_record(fabric, kind).data;
}

/* NULL if it has none. */
static inline const struct mark *port_mark(const struct fabric *fabric, port_id port,
					   enum port_record kind)
{
	return fabric_port_record(fabric, port, kind).data;
}

/* A port's text record. Those of a cable follow it into the wrong port. */
const char *cable_text(const struct fabric *fabric, port_id port, enum port_record kind);

/* Whether a list of cables needs a row here for one that only the plan or the past has. */
bool port_lacks_cable(const struct fabric *fabric, port_id port);

/* The mark's word: of the row's cable, or for a node the worst of its own and its ports'. */
extern const struct field field_plan, field_change;
/* The mark's text. */
extern const struct field field_plan_advice, field_change_detail;
