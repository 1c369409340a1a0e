/* What the readers of plans share. Each fills an empty plan, and fails with *err set. */
#pragma once

#include "../csv.h"
#include "fabscope/format/plan_file.h"

/* The root element if `head` starts a topology document, else NULL. */
const char *plan_xml_root(struct bytes head);
int plan_read_xml(struct input *input, const char *root, struct plan *plan, struct error *err);

/* Takes a fabric's own cables and nodes as the plan. */
int plan_read_fabric(struct input *input, struct plan *plan, struct error *err);

/* The row readers and the value readers give the bare reason, with no file or line. */

/* The Omni-Path tools' files, which have no header: a row's shape tells what it holds. */
bool plan_is_tool_row(const struct csv_row *row);
int plan_read_tool_row(const struct csv_row *row, uint32_t line, struct plan *plan,
		       struct error *err);
void plan_settle_node_types(struct plan *plan);

/* Each leaves its result alone if `text` is empty. */
int plan_parse_guid(const char *text, uint64_t *guid, struct error *err);
int plan_parse_number(const char *text, struct plan_port *port, struct error *err);
int plan_parse_type(const char *text, uint8_t *type, struct error *err);
int plan_parse_mtu(const char *text, struct plan_link *link, struct error *err);
/* "100g", "EDR" or "4x EDR". */
int plan_parse_rate(const char *text, struct plan_link *link, struct error *err);
int plan_parse_flag(const char *text, bool *flag, struct error *err);

/* 0 if the word is not a kind of node. */
enum node_type plan_type_of_word(const char *word);

/* Fails if one more link, node or manager would pass the limit. */
int plan_check_room(const struct plan *plan, struct error *err);
