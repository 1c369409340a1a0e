/* Multicast groups and subnet managers, in the order that reports list them. Any thread. */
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
/* Without the record that only stands for the group. */
size_t member_group_size(const struct member_group *group);
void member_groups_free(struct member_groups *groups);

struct gid_halves {
	char text[40];
};

/* 0xfe80000000000000:0x0002c90300100130 */
struct gid_halves gid_as_halves(const void *gid);

/* A copy of the fabric's managers, for the caller to free. */
struct manager *managers_by_port_guid(const struct fabric *fabric, size_t *count);
