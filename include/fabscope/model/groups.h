/* The fabric's multicast groups, gathered from its member records. Any thread. */
#pragma once

#include "fabscope/model/fabric.h"

/* The records are MCMemberRecords (sa_records.h), and belong to the fabric. */
struct member_group {
	const uint8_t **members;
	size_t count; /* at least 1; a group with no known member has one with a zero port GID */
};

struct member_groups {
	struct member_group *items;
	size_t count;
	const uint8_t **records;
};

/* Groups and members keep the order in which the source gave them. */
struct member_groups member_groups_of(const struct fabric *fabric);
void member_groups_free(struct member_groups *groups);
