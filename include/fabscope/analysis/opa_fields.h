/* Fields for what Omni-Path and a cable's module add. */
#pragma once

#include "fabscope/analysis/sheet.h"

/* Of the link: the worse of its ends. */
extern const struct field field_link_quality, field_lanes_lost;
/* Of the row's port, and only where there is something to tell. */
extern const struct field field_down_reason, field_inactive_reason, field_lanes_in_use;
/* For a row that has a port: its partitions and QoS tables. Ended by NULL. */
extern const struct field *const qos_fields[];

/* Of the module in the row's port. */
extern const struct field field_module_kind, field_module_length, field_module_vendor;
extern const struct field field_module_part, field_module_revision, field_module_serial;
extern const struct field field_module_date, field_module_temperature;
extern const struct field field_module_rx_power, field_module_tx_power; /* of the dimmest lane */

/* A row for each port that holds a module. */
extern const struct sheet_type module_sheet;
/* A row for each entry in the fabric manager's link-down logs, newest first. */
extern const struct sheet_type down_log_sheet;
