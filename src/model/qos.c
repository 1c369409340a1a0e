#include "fabscope/model/qos.h"

#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"

size_t pkeys_in_use(struct bytes table)
{
	size_t count = table.size / 2;

	while (count && !(pkey_at(table, count - 1) & ~PKEY_FULL_MEMBER))
		count--;
	return count;
}

unsigned opa_arbitration_entries(const void *info, unsigned section)
{
	if (section == OPA_ARBITRATION_PREEMPT)
		return OPA_VL_COUNT;
	return (unsigned)MIN(bits_get(info, section == OPA_ARBITRATION_LOW
						    ? OPA_PORT_VL_ARBITRATION_LOW_CAP
						    : OPA_PORT_VL_ARBITRATION_HIGH_CAP),
			     OPA_ARBITRATION_SECTION_SIZE / 2);
}

struct exit_maps exit_maps_of(const struct fabric *fabric, port_id entry)
{
	return (struct exit_maps){ .record = fabric_port_record(fabric, entry, PORT_SC_TO_SC),
				   .next = 1 };
}

/* NULL for a port that has none. */
static const uint8_t *map_to(const struct exit_maps *maps, unsigned number)
{
	const uint8_t *map;

	if (!maps->record.data || number > MIN(maps->record.size / OPA_MAP_SIZE, PORT_NUMBER_LIMIT))
		return NULL;
	map = (const uint8_t *)maps->record.data + (size_t)(number - 1) * OPA_MAP_SIZE;
	return map[0] == SC_UNMAPPED ? NULL : map;
}

static bool has_map(const struct exit_maps *maps, unsigned number, const uint8_t *map)
{
	return map_to(maps, number) && memcmp(map_to(maps, number), map, OPA_MAP_SIZE) == 0;
}

bool exit_maps_next(struct exit_maps *maps, struct exit_group *group)
{
	unsigned last = (unsigned)MIN(maps->record.size / OPA_MAP_SIZE, PORT_NUMBER_LIMIT);
	char *end = group->ports;

	while (maps->next <= last &&
	       (port_mask_has(&maps->done, maps->next) || !map_to(maps, maps->next)))
		maps->next++;
	if (maps->next > last)
		return false;
	group->map = map_to(maps, maps->next);
	for (unsigned number = maps->next; number <= last; number++) {
		unsigned first = number;

		for (; has_map(maps, number, group->map); number++)
			port_mask_add(&maps->done, number);
		if (number > first)
			end += sprintf(end, end == group->ports ? "%u" : ",%u", first);
		if (number > first + 1)
			end += sprintf(end, "-%u", number - 1);
	}
	return true;
}
