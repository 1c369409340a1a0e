#include "fabscope/model/groups.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/sa_records.h"

static int compare_groups(const uint8_t *a, const uint8_t *b)
{
	int order = memcmp(a + bits_byte(MCMEMBER_MGID), b + bits_byte(MCMEMBER_MGID), GID_SIZE);

	return order ? order : COMPARE(bits_get(a, MCMEMBER_MLID), bits_get(b, MCMEMBER_MLID));
}

static int by_group(const void *a, const void *b, void *context)
{
	const uint8_t *const *first = a, *const *second = b;
	int order = compare_groups(*first, *second);

	(void)context;
	return order ? order : COMPARE(*first, *second);
}

static int by_first_record(const void *a, const void *b, void *context)
{
	const struct member_group *first = a, *second = b;

	(void)context;
	return COMPARE(first->members[0], second->members[0]);
}

struct member_groups member_groups_of(const struct fabric *fabric)
{
	struct bytes all = fabric_record(fabric, FABRIC_GROUP_MEMBERS);
	size_t count = all.size / MCMEMBER_SIZE;
	const uint8_t **records = xcalloc(count, sizeof(*records));
	LIST(struct member_group) groups = { 0 };

	for (size_t i = 0; i < count; i++)
		records[i] = (const uint8_t *)all.data + i * MCMEMBER_SIZE;
	sort_items(records, count, sizeof(*records), by_group, NULL);
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || compare_groups(records[i - 1], records[i]) != 0)
			LIST_ADD(&groups, (struct member_group){ .members = records + i });
		groups.items[groups.count - 1].count++;
	}
	sort_items(groups.items, groups.count, sizeof(*groups.items), by_first_record, NULL);
	return (struct member_groups){ groups.items, groups.count, records };
}

size_t member_group_size(const struct member_group *group)
{
	size_t size = 0;

	for (size_t i = 0; i < group->count; i++)
		size += bits_get(group->members[i], MCMEMBER_PORT_GUID) != 0;
	return size;
}

void member_groups_free(struct member_groups *groups)
{
	free(groups->items);
	free(groups->records);
}

struct gid_halves gid_as_halves(const void *gid)
{
	struct gid_halves halves;

	snprintf(halves.text, sizeof(halves.text), "0x%016" PRIx64 ":0x%016" PRIx64,
		 bits_get(gid, BYTES(0, 8)), bits_get(gid, BYTES(8, 8)));
	return halves;
}

static int by_port_guid(const void *a, const void *b, void *fabric)
{
	port_id first = ((const struct manager *)a)->port,
		second = ((const struct manager *)b)->port;
	int order = COMPARE(fabric_port(fabric, first)->guid, fabric_port(fabric, second)->guid);

	return order ? order : COMPARE(first, second);
}

struct manager *managers_by_port_guid(const struct fabric *fabric, size_t *count)
{
	const struct manager *all = fabric_managers(fabric, count);
	struct manager *sorted = xmemdup(all, *count * sizeof(*all));

	sort_items(sorted, *count, sizeof(*sorted), by_port_guid, (void *)fabric);
	return sorted;
}
