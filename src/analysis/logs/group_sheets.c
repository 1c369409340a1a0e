#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/analysis/log_sheets.h"
#include "groups.h"
#include "mgid.h"

enum { NAMES_SHOWN = 8 };
enum role { CREATOR, MEMBERS, JOINS, LEAVES, REFUSALS };

static const struct roster *roster_of(const struct row *row)
{
	return row->result;
}

static int begin(struct sheet *sheet, const struct query *query, struct error *err)
{
	if (!query->view->logs)
		return error_set(err,
				 "Start fabscope with --log FILE to see who opened each group.");

	const struct roster *roster = sheet->result = roster_new(query->view);

	if (!roster->tells_joins)
		text_copy(
			sheet->note, sizeof(sheet->note),
			"this log's level does not tell who created, joined or left a group; run OpenSM with -D 0x07 (log_flags 0x07) or -V");
	else if (query->view->fabric->cut_short & DATA_GROUPS)
		text_copy(
			sheet->note, sizeof(sheet->note),
			"the SA's table of groups came short, so members are as the log tells them");
	return 0;
}

static bool is_in_focus(const struct attendance *attendance, const struct selection *focus)
{
	return place_is_in_focus(attendance->place, focus);
}

static int build_groups(struct sheet *sheet, const struct query *query, struct error *err)
{
	if (begin(sheet, query, err) < 0)
		return -1;

	const struct roster *roster = sheet->result;

	for (uint32_t id = 0; id < roster->groups.count; id++) {
		const struct group *group = &roster->groups.items[id];
		bool wanted = !query->focus;

		for (uint32_t at = group->first; at < group->end && !wanted; at++)
			wanted = is_in_focus(&roster->attendances.items[at], query->focus);
		if (wanted)
			LIST_ADD(&sheet->rows, id);
	}
	return 0;
}

static int build_members(struct sheet *sheet, const struct query *query, struct error *err)
{
	if (begin(sheet, query, err) < 0)
		return -1;

	const struct roster *roster = sheet->result;

	for (uint32_t id = 0; id < roster->attendances.count; id++)
		if (is_in_focus(&roster->attendances.items[id], query->focus))
			LIST_ADD(&sheet->rows, id);
	return 0;
}

static const struct attendance *attendance_of(const struct row *row)
{
	return &roster_of(row)->attendances.items[row->id];
}

enum { OF_GROUP, OF_MEMBER };

static const struct group *group_of(const struct row *row, int of)
{
	return &roster_of(row)->groups.items[of == OF_MEMBER ? attendance_of(row)->group : row->id];
}

static uint64_t member_identity(const struct group *group, const struct attendance *attendance)
{
	return index_hash(group->mgid, GID_SIZE) ^ attendance->subject.guid;
}

static void locate_group(struct row *row)
{
	row->identity = index_hash(group_of(row, OF_GROUP)->mgid, GID_SIZE);
	row->tone = group_of(row, OF_GROUP)->refusals ? TONE_WARNING : TONE_PLAIN;
}

static void locate_member(struct row *row)
{
	const struct attendance *attendance = attendance_of(row);

	row->identity = member_identity(group_of(row, OF_MEMBER), attendance);
	row->node = attendance->place.node;
	row->port = attendance->place.port;
	row->peer = attendance->place.peer;
	row->tone = attendance->refusals ? TONE_WARNING : TONE_PLAIN;
}

uint64_t group_first_member(const struct row *row)
{
	const struct group *group = group_of(row, OF_GROUP);

	return group->first == group->end
		       ? 0
		       : member_identity(group, &roster_of(row)->attendances.items[group->first]);
}

static uint64_t share_in(const struct roster *roster, const struct attendance *attendance,
			 enum role role)
{
	const uint64_t shares[] = { attendance->is_creator, roster_is_member(roster, attendance),
				    attendance->joins, attendance->leaves, attendance->refusals };

	return shares[role];
}

static struct value get_mgid(struct row *row, const struct field *field)
{
	const uint8_t *mgid = group_of(row, field->argument)->mgid;

	return value_text(mgid[0] ? inet_ntop(AF_INET6, mgid, row->scratch, sizeof(row->scratch))
				  : NULL);
}

static struct value get_mlid(struct row *row, const struct field *field)
{
	uint32_t mlid = group_of(row, field->argument)->mlid;

	return mlid ? value_printf(row, "0x%x", mlid) : value_none();
}

static struct value get_meaning(struct row *row, const struct field *field)
{
	return value_text(mgid_meaning(group_of(row, field->argument)->mgid, row->scratch,
				       sizeof(row->scratch)));
}

static struct value get_state(struct row *row, const struct field *field)
{
	const struct group *group = group_of(row, field->argument);
	bool is_deleted = group->was_deleted && group->deleted_ms >= group->created_ms;

	if (group->is_listed)
		return value_text("exists");
	if (is_deleted)
		return value_text("deleted");
	if (group->was_created || group->joins)
		return value_text(roster_of(row)->has_list ? "gone" : "created");
	return value_text(roster_of(row)->has_list && group->mgid[0] ? "absent" : NULL);
}

/* What the logs cannot tell is not zero. */
static struct value counted(const struct row *row, enum role role, uint64_t count, int of)
{
	const struct roster *roster = roster_of(row);
	bool is_known = role == MEMBERS ? roster_knows_members(roster, group_of(row, of))
					: role == REFUSALS || roster->tells_joins;

	return is_known ? value_toned(value_uint(count),
				      role == REFUSALS && count ? TONE_WARNING : TONE_PLAIN)
			: value_none();
}

static struct value get_total(struct row *row, const struct field *field)
{
	const struct group *group = group_of(row, OF_GROUP);
	uint64_t totals[] = { 0, 0, group->joins, group->leaves, group->refusals };

	for (uint32_t at = group->first; field->argument == MEMBERS && at < group->end; at++)
		totals[MEMBERS] +=
			roster_is_member(roster_of(row), &roster_of(row)->attendances.items[at]);
	return counted(row, field->argument, totals[field->argument], OF_GROUP);
}

static const char *name_of(const struct row *row, const struct attendance *attendance, char *buffer,
			   size_t size)
{
	return place_name(row->view, attendance->place.node, &attendance->subject, buffer, size);
}

static struct value get_names(struct row *row, const struct field *field)
{
	const struct group *group = group_of(row, OF_GROUP);
	char *end = row->scratch, *limit = row->scratch + sizeof(row->scratch) - 32, buffer[64];
	size_t shown = 0, hidden = 0;

	for (uint32_t at = group->first; at < group->end; at++) {
		const struct attendance *attendance = &roster_of(row)->attendances.items[at];

		if (!attendance->subject.guid ||
		    !share_in(roster_of(row), attendance, field->argument))
			continue;

		const char *name = hidden ? "" : name_of(row, attendance, buffer, sizeof(buffer));

		if (hidden || shown == NAMES_SHOWN || strlen(name) + 2 > (size_t)(limit - end))
			hidden++;
		else
			end = stpcpy(stpcpy(end, shown++ ? ", " : ""), name);
	}
	if (hidden)
		snprintf(end, 32, " and %zu more", hidden);
	return value_text(shown ? row->scratch : NULL);
}

static struct value get_member_name(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(name_of(row, attendance_of(row), row->scratch, sizeof(row->scratch)));
}

static struct value get_share(struct row *row, const struct field *field)
{
	return counted(row, field->argument,
		       share_in(roster_of(row), attendance_of(row), field->argument), OF_MEMBER);
}

static struct value get_standing(struct row *row, const struct field *field)
{
	const struct attendance *attendance = attendance_of(row);
	const char *creator = attendance->is_creator ? "creator, " : "";

	(void)field;
	if (roster_is_member(roster_of(row), attendance))
		return value_printf(row, "%smember", creator);
	if (attendance->joins || attendance->leaves)
		return value_printf(row, "%sleft", creator);
	return value_toned(value_text("refused"), TONE_WARNING);
}

static struct value get_last(struct row *row, const struct field *field)
{
	int64_t at_ms = field->argument == OF_MEMBER ? attendance_of(row)->last_ms
						     : group_of(row, OF_GROUP)->last_ms;

	return at_ms ? value_uint(at_ms) : value_none();
}

static struct value get_refusal(struct row *row, const struct field *field)
{
	text_id refusal = attendance_of(row)->refusal;

	(void)field;
	return value_text(refusal ? logbook_text(row->view->logs, refusal) : NULL);
}

/* clang-format off */
static const struct field
mgid = { "mgid", "MGID", "The group's address", SHOW_TEXT, 22, OF_GROUP, get_mgid, NULL },
mlid = { "mlid", "MLID", "Its LID in the switches' tables", SHOW_TEXT, 6, OF_GROUP, get_mlid, NULL },
state = { "state", "State", "By the SA: exists, gone or absent. By the log alone: created or deleted",
	SHOW_TEXT, 7, OF_GROUP, get_state, NULL },
creator = { "creator", "Creator", "Whose join created it", SHOW_TEXT, 13, CREATOR, get_names, NULL },
members = { "members", "Members", "Members now by the SA, or else at the log's end",
	SHOW_COUNT, 7, MEMBERS, get_total, NULL },
joins = { "joins", "Joins", "Joins in the log", SHOW_COUNT, 5, JOINS, get_total, NULL },
leaves = { "leaves", "Leaves", "Leaves in the log", SHOW_COUNT, 6, LEAVES, get_total, NULL },
refused = { "refused", "Refused", "Joins that were refused", SHOW_COUNT, 7, REFUSALS, get_total, NULL },
meaning = { "meaning", "Meaning", "What the MGID stands for", SHOW_TEXT, 28, OF_GROUP, get_meaning, NULL },
member_names = { "member_names", "Members are", "Who the members are", SHOW_TEXT, 20, MEMBERS, get_names, NULL },
joined_names = { "joined_names", "Joined", "Who joined", SHOW_TEXT, 20, JOINS, get_names, NULL },
left_names = { "left_names", "Left", "Who left", SHOW_TEXT, 20, LEAVES, get_names, NULL },
refused_names = { "refused_names", "Was refused", "Who was refused", SHOW_TEXT, 20, REFUSALS, get_names, NULL },
last = { "last", "Last", "The group's last line in the log", SHOW_TIME, 8, OF_GROUP, get_last, NULL },

member_mgid = { "mgid", "MGID", "The group's address", SHOW_TEXT, 22, OF_MEMBER, get_mgid, NULL },
member_name = { "name", "Node", "Whose port it is", SHOW_TEXT, 14, 0, get_member_name, NULL },
standing = { "standing", "Standing", "What it is to the group", SHOW_TEXT, 15, 0, get_standing, NULL },
member_joins = { "joins", "Joins", "Its joins", SHOW_COUNT, 5, JOINS, get_share, NULL },
member_leaves = { "leaves", "Leaves", "Its leaves", SHOW_COUNT, 6, LEAVES, get_share, NULL },
member_refused = { "refused", "Refused", "Its refused joins", SHOW_COUNT, 7, REFUSALS, get_share, NULL },
member_last = { "last", "Last", "Its last line in the log", SHOW_TIME, 8, OF_MEMBER, get_last, NULL },
member_meaning = { "meaning", "Meaning", "What the MGID stands for", SHOW_TEXT, 28, OF_MEMBER, get_meaning, NULL },
refusal = { "reason", "Last refusal", "Why it was last refused", SHOW_TEXT, 28, 0, get_refusal, NULL };
/* clang-format on */

const struct sheet_type group_sheet = {
	.name = "groups",
	.fields = (const struct field *const[]){ &mgid, &mlid, &state, &creator, &members, &joins,
						 &leaves, &refused, &last, &meaning, &member_names,
						 &joined_names, &left_names, &refused_names, NULL },
	.build = build_groups,
	.locate = locate_group,
	.free_result = roster_free,
};

const struct sheet_type group_member_sheet = {
	.name = "members",
	.fields = (const struct field *const[]){ &member_mgid, &member_name, &standing,
						 &member_joins, &member_leaves, &member_refused,
						 &member_last, &member_meaning, &refusal, NULL },
	.build = build_members,
	.locate = locate_member,
	.free_result = roster_free,
};
