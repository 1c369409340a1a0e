/* Who uses a cable. */
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/analysis/cable_users.h"
#include "fabscope/analysis/route_sheets.h"

enum { PATH_ROW_LIMIT = 500000 };

static struct cable_users *find_users(struct sheet *sheet, const struct query *query,
				      size_t path_limit, struct error *err)
{
	const struct view *view = query->view;
	struct cable_users *users = sheet->result = xcalloc(1, sizeof(*users));
	port_id ends[] = { query->port, fabric_far_end(view->fabric, query->port) };

	users->path_limit = path_limit;
	users->wants = view->status.live ? query->wants : NULL;
	for (size_t i = 0; i < COUNT_OF(ends) && ends[i] != NO_PORT; i++)
		if (cable_users_find(users, view, ends[i], query->progress, err) < 0)
			return NULL;
	users->wants = NULL;
	if (users->partial)
		text_copy(sheet->note, sizeof(sheet->note),
			  view->status.live
				  ? "Reading the switches' tables: there may be more"
				  : "The file lacks some switches' tables: there may be more");
	return users;
}

static void free_users(void *result)
{
	cable_users_free(result);
	free(result);
}

static int build_uses(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct cable_users *users = find_users(sheet, query, 0, err);

	for (uint32_t i = 0; users && i < users->uses.count; i++)
		if (selection_has_port(query->focus, users->uses.items[i].to))
			LIST_ADD(&sheet->rows, i);
	return users ? 0 : -1;
}

static int build_paths(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct cable_users *users = find_users(sheet, query, PATH_ROW_LIMIT, err);

	if (!users)
		return -1;
	for (uint32_t i = 0; i < users->paths.count; i++)
		if (selection_has_link(query->focus, users->paths.items[i].from,
				       users->paths.items[i].to))
			LIST_ADD(&sheet->rows, i);
	if (users->path_count > users->paths.count)
		snprintf(sheet->note, sizeof(sheet->note), "Only the first %s pairs are listed",
			 text_count(users->paths.count).text);
	return 0;
}

static const struct cable_use *use_of(const struct row *row)
{
	return &((const struct cable_users *)row->result)->uses.items[row->id];
}

static const struct cable_path *path_of(const struct row *row)
{
	return &((const struct cable_users *)row->result)->paths.items[row->id];
}

static void locate_end(struct row *row, port_id port)
{
	row->node = fabric_port(row->view->fabric, port)->node;
	row->port = port;
}

static void locate_use(struct row *row)
{
	locate_end(row, use_of(row)->to);
	row->identity = (uint64_t)use_of(row)->out << 32 | use_of(row)->dlid;
}

static void locate_path(struct row *row)
{
	locate_end(row, path_of(row)->from);
	row->peer = path_of(row)->to;
	row->identity = (uint64_t)path_of(row)->from << 32 | path_of(row)->dlid;
}

enum { OF_USE, OF_PATH };

static const char *name_at(const struct row *row, port_id port)
{
	return fabric_node_name(row->view->fabric, fabric_port(row->view->fabric, port)->node);
}

static struct value get_exit(struct row *row, const struct field *field)
{
	port_id out = field->argument == OF_USE ? use_of(row)->out : path_of(row)->out;

	return value_printf(row, "%s/%u", name_at(row, out),
			    fabric_port(row->view->fabric, out)->number);
}

static struct value get_dlid(struct row *row, const struct field *field)
{
	return value_uint(field->argument == OF_USE ? use_of(row)->dlid : path_of(row)->dlid);
}

static struct value get_destination(struct row *row, const struct field *field)
{
	return value_text(
		name_at(row, field->argument == OF_USE ? use_of(row)->to : path_of(row)->to));
}

static struct value get_source(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(name_at(row, row->port));
}

static struct value get_senders(struct row *row, const struct field *field)
{
	(void)field;
	if (fabric_node(row->view->fabric, row->node)->type == NODE_SWITCH)
		return value_none();
	return value_toned(value_uint(use_of(row)->senders),
			   use_of(row)->senders ? TONE_PLAIN : TONE_QUIET);
}

static struct value get_first_sender(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(use_of(row)->senders ? name_at(row, use_of(row)->first_sender) : NULL);
}

/* clang-format off */
static const struct field
field_use_exit = { "exit", "Leaving", "The end of the cable by which the traffic leaves",
	SHOW_TEXT, 14, OF_USE, get_exit, NULL },
field_use_destination = { "destination", "For", "The node that the traffic is for",
	SHOW_TEXT, 18, OF_USE, get_destination, NULL },
field_use_dlid = { "dlid", "LID", "The address that it is sent to",
	SHOW_NUMBER, 5, OF_USE, get_dlid, NULL },
field_senders = { "senders", "Hosts", "How many hosts send to it over this cable",
	SHOW_COUNT, 6, 0, get_senders, NULL },
field_first_sender = { "sender", "Such as", "One of those hosts",
	SHOW_TEXT, 18, 0, get_first_sender, NULL },
field_source = { "source", "From", "The host that sends", SHOW_TEXT, 18, 0, get_source, NULL },
field_path_destination = { "destination", "To", "The host that it sends to",
	SHOW_TEXT, 18, OF_PATH, get_destination, NULL },
field_path_dlid = { "dlid", "LID", "The address that it sends to",
	SHOW_NUMBER, 5, OF_PATH, get_dlid, NULL },
field_path_exit = { "exit", "Leaving", "The end of the cable by which the traffic leaves",
	SHOW_TEXT, 14, OF_PATH, get_exit, NULL };
/* clang-format on */

const struct sheet_type cable_use_sheet = {
	.name = "destinations",
	.fields = (const struct field *const[]){ &field_use_exit, &field_use_destination,
						 &field_use_dlid, &field_senders,
						 &field_first_sender, NULL },
	.build = build_uses,
	.locate = locate_use,
	.free_result = free_users,
};

const struct sheet_type cable_path_sheet = {
	.name = "pairs",
	.fields = (const struct field *const[]){ &field_source, &field_path_destination,
						 &field_path_dlid, &field_path_exit, NULL },
	.build = build_paths,
	.locate = locate_path,
	.free_result = free_users,
};
