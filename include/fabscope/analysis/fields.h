/* Fields that any sheet may list. They read the row's node, port and peer. */
#pragma once

#include "fabscope/analysis/sheet.h"

extern const struct field field_guid, field_port, field_name, field_lid;
extern const struct field field_peer_guid, field_peer_port, field_peer_name, field_peer_lid;
extern const struct field field_state, field_width, field_speed;
extern const struct field field_rate; /* width and speed in one: 4x EDR */
/* These apply only where a plan or a file gives them. */
extern const struct field field_cage, field_cable_label, field_cable_length, field_cable_details;

/* Of the cable, from whichever end counts it. "Out" leaves by the row's port. */
extern const struct field field_traffic_out, field_traffic_in;
extern const struct field field_load; /* the busier direction, as a share of the link's rate */
/* Physical errors at both ends together. */
extern const struct field field_errors, field_new_errors;

/* For a field's applies(). */
bool field_is_live(const struct query *query, const struct field *field);
bool field_has_counters(const struct query *query, const struct field *field);

/* For a sheet type's locate(): the row is about this port, and its far end even if pulled. */
void row_about_port(struct row *row, port_id port);
/* A locate() for sheets whose ids are ports. */
void row_locate_port(struct row *row);
