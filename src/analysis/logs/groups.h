/* Who has had to do with each multicast group, by the logs and by the SA. Any thread. */
#pragma once

#include "places.h"

struct attendance {
	uint32_t group;
	struct log_subject subject;
	struct place place;
	uint64_t joins, leaves, refusals;
	int64_t joined_ms, left_ms, last_ms;
	text_id refusal;	    /* why, the last time */
	bool is_creator, is_listed; /* listed by the SA as a member now */
};

struct group {
	uint8_t mgid[GID_SIZE];
	uint32_t mlid;
	uint32_t first, end; /* its attendances */
	uint64_t joins, leaves, refusals;
	int64_t created_ms, deleted_ms, last_ms;
	bool was_created, was_deleted, is_listed, has_listed_members;
};

/* Groups are in the order of their MGIDs. */
struct roster {
	LIST(struct group) groups;
	LIST(struct attendance) attendances;
	bool tells_joins, has_list; /* the logs are verbose enough; the SA's table is whole */
};

/* The view must have logs. */
struct roster *roster_new(const struct view *view);
void roster_free(void *result);

bool roster_is_member(const struct roster *roster, const struct attendance *attendance);
/* Whether roster_is_member() can be believed for this group. */
bool roster_knows_members(const struct roster *roster, const struct group *group);
