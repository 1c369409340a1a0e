/* Everything that seems wrong with a fabric, worst first. Any thread. */
#pragma once

#include "fabscope/analysis/sheet.h"

/*
 * Its fields are severity, kind, guid, port, name, peer_guid, peer_port, peer_name, detail and
 * advice. A row's tone is its severity; a finding about the whole fabric has no node.
 */
extern const struct sheet_type health_sheet;
