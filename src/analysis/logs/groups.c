#include "groups.h"

#include <stdlib.h>
#include <string.h>

#include "fabscope/model/groups.h"

struct builder {
	struct roster *roster;
	struct places places;
	struct index groups, attendances;
};

static struct group *group_called(struct builder *builder, const uint8_t *mgid)
{
	struct roster *roster = builder->roster;
	uint64_t key = index_hash(mgid, GID_SIZE);

	if (index_get(&builder->groups, key) == INDEX_NONE) {
		index_put(&builder->groups, key, roster->groups.count);
		LIST_ADD(&roster->groups, (struct group){ .first = roster->groups.count });
		memcpy(roster->groups.items[roster->groups.count - 1].mgid, mgid, GID_SIZE);
	}
	return &roster->groups.items[index_get(&builder->groups, key)];
}

static struct attendance *attendance_of(struct builder *builder, const struct group *group,
					struct log_subject subject)
{
	struct roster *roster = builder->roster;
	const uint64_t parts[] = { group->first, subject.guid };
	uint64_t key = index_hash(parts, sizeof(parts));

	if (index_get(&builder->attendances, key) == INDEX_NONE) {
		index_put(&builder->attendances, key, roster->attendances.count);
		LIST_ADD(&roster->attendances,
			 (struct attendance){ .group = group->first,
					      .subject = subject,
					      .place = places_find(&builder->places, &subject) });
	}
	return &roster->attendances.items[index_get(&builder->attendances, key)];
}

static void add_to_group(struct group *group, const struct log_event *event)
{
	if (event->mlid && (event->last_ms >= group->last_ms || !group->mlid))
		group->mlid = event->mlid;
	group->last_ms = MAX(group->last_ms, event->last_ms);
	group->joins += event->kind == LOG_JOIN ? event->count : 0;
	group->leaves += event->kind == LOG_LEAVE ? event->count : 0;
	group->refusals += event->kind == LOG_REFUSED ? event->count : 0;
	if (event->kind == LOG_GROUP_CREATED) {
		group->was_created = true;
		group->created_ms = MAX(group->created_ms, event->last_ms);
	} else if (event->kind == LOG_GROUP_DELETED) {
		group->was_deleted = true;
		group->deleted_ms = MAX(group->deleted_ms, event->last_ms);
	}
}

static void add_to_attendance(struct attendance *attendance, const struct log_event *event)
{
	if (event->kind == LOG_JOIN) {
		attendance->joins += event->count;
		attendance->joined_ms = MAX(attendance->joined_ms, event->last_ms);
	} else if (event->kind == LOG_LEAVE) {
		attendance->leaves += event->count;
		attendance->left_ms = MAX(attendance->left_ms, event->last_ms);
	} else if (event->kind == LOG_REFUSED) {
		attendance->refusals += event->count;
		if (event->last_ms >= attendance->last_ms || !attendance->refusal)
			attendance->refusal = event->text;
	}
	attendance->is_creator |= event->kind == LOG_GROUP_CREATED;
	attendance->last_ms = MAX(attendance->last_ms, event->last_ms);
}

static void add_logs(struct builder *builder, const struct logbook *book)
{
	for (uint32_t id = 0; id < book->events.count; id++) {
		const struct log_event *event = logbook_event(book, id);

		if (event->kind < LOG_GROUP_CREATED || event->kind > LOG_REFUSED)
			continue;

		struct group *group = group_called(builder, event->mgid);

		add_to_group(group, event);
		if (event->subject.guid || event->kind == LOG_REFUSED)
			add_to_attendance(attendance_of(builder, group, event->subject), event);
	}
}

static void add_listed(struct builder *builder, const struct fabric *fabric)
{
	struct member_groups listed = member_groups_of(fabric);

	for (size_t i = 0; i < listed.count; i++) {
		const uint8_t **members = listed.items[i].members;
		struct group *group = group_called(builder, members[0]);

		group->is_listed = true;
		group->mlid = mcmember_mlid(members[0], fabric->dialect);
		for (size_t j = 0; j < listed.items[i].count; j++) {
			struct log_subject member = { .guid = bits_get(members[j],
								       MCMEMBER_PORT_GUID) };

			if (member.guid)
				attendance_of(builder, group, member)->is_listed =
					group->has_listed_members = true;
		}
	}
	member_groups_free(&listed);
}

static int compare_groups(const void *a, const void *b, void *context)
{
	(void)context;
	return memcmp(((const struct group *)a)->mgid, ((const struct group *)b)->mgid, GID_SIZE);
}

static int compare_attendances(const void *left, const void *right, void *context)
{
	const struct attendance *a = left, *b = right;

	(void)context;
	return a->group != b->group ? COMPARE(a->group, b->group)
				    : COMPARE(a->subject.guid, b->subject.guid);
}

/* Until now a group's `first` has been its number. */
static void put_in_order(struct roster *roster)
{
	uint32_t *positions = xcalloc(roster->groups.count, sizeof(*positions));

	sort_items(roster->groups.items, roster->groups.count, sizeof(struct group), compare_groups,
		   NULL);
	for (uint32_t i = 0; i < roster->groups.count; i++)
		positions[roster->groups.items[i].first] = i;
	for (size_t i = 0; i < roster->attendances.count; i++)
		roster->attendances.items[i].group = positions[roster->attendances.items[i].group];
	sort_items(roster->attendances.items, roster->attendances.count, sizeof(struct attendance),
		   compare_attendances, NULL);
	for (uint32_t i = 0, at = 0; i < roster->groups.count; i++) {
		roster->groups.items[i].first = at;
		while (at < roster->attendances.count && roster->attendances.items[at].group == i)
			at++;
		roster->groups.items[i].end = at;
	}
	free(positions);
}

struct roster *roster_new(const struct view *view)
{
	struct builder builder = { .roster = xcalloc(1, sizeof(struct roster)),
				   .places = { .view = view } };

	builder.roster->tells_joins = view->logs->is_verbose;
	builder.roster->has_list = view->fabric->has & ~view->fabric->cut_short & DATA_GROUPS;
	add_logs(&builder, view->logs);
	add_listed(&builder, view->fabric);
	put_in_order(builder.roster);
	places_free(&builder.places);
	index_free(&builder.groups);
	index_free(&builder.attendances);
	return builder.roster;
}

void roster_free(void *result)
{
	struct roster *roster = result;

	free(roster->groups.items);
	free(roster->attendances.items);
	free(roster);
}

/* Without the SA's key, a group is listed without its members. */
static bool goes_by_list(const struct roster *roster, const struct group *group)
{
	return roster->has_list && (group->has_listed_members || !group->is_listed);
}

bool roster_knows_members(const struct roster *roster, const struct group *group)
{
	return group->mgid[0] && (goes_by_list(roster, group) || roster->tells_joins);
}

bool roster_is_member(const struct roster *roster, const struct attendance *attendance)
{
	const struct group *group = &roster->groups.items[attendance->group];

	if (attendance->is_listed || goes_by_list(roster, group))
		return attendance->is_listed;
	if (attendance->joined_ms == attendance->left_ms)
		return attendance->joins > attendance->leaves;
	return attendance->joined_ms > attendance->left_ms &&
	       attendance->joined_ms >= group->deleted_ms;
}
