/* What only the subnet administrator knows: multicast groups and path records. */
#include <string.h>

#include "core.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/sa_records.h"

enum { SA_MEMBER_BY_MGID = 1 << 0, RMPP_DATA = 1 };

struct sa_table job_sa_table(struct job *job, struct bytes payload, size_t record_size)
{
	if (!payload.data)
		return (struct sa_table){ 0 };

	const uint8_t *mad = (const uint8_t *)payload.data - SA_DATA;
	struct sa_table table = { payload.data, 0, bits_get(mad, SA_RECORD_WORDS) * 8 };
	bool assembled = bits_get(mad, RMPP_ACTIVE) && bits_get(mad, RMPP_FIRST) &&
			 bits_get(mad, RMPP_TYPE) == RMPP_DATA;
	size_t one_mad =
		(bits_get(mad, MAD_BASE_VERSION) == MAD_IB_VERSION ? MAD_IB_SIZE : MAD_SIZE_LIMIT) -
		SA_DATA;
	/* Without RMPP only the first MAD is real, and a full one may have had a sequel. */
	size_t size = assembled ? payload.size : MIN(payload.size, one_mad);
	bool whole = assembled ? bits_get(mad, RMPP_LAST) || size > one_mad : size < one_mad;

	if (table.stride >= record_size)
		table.count = (size + table.stride - record_size) / table.stride;
	else
		whole = !table.stride;
	while (table.count &&
	       bytes_are_zero((struct bytes){ table.records + (table.count - 1) * table.stride,
					      record_size })) {
		table.count--;
		whole |= payload.size <= one_mad;
	}
	if (!whole) {
		job->failed = true;
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_CHOICE,
			"the SA's table of attribute 0x%x came cut short after %zu records",
			(unsigned)bits_get(mad, MAD_ATTRIBUTE), table.count);
	}
	return table;
}

static void append(struct blob **records, const void *record, size_t size)
{
	size_t old = blob_bytes(*records).size;

	memcpy((uint8_t *)blob_edit(records, old + size, 0) + old, record, size);
}

/* A group whose members are kept from us is still a group. */
static void keep_group(struct job *job, const struct ask *ask, unsigned status)
{
	uint8_t record[MCMEMBER_SIZE];

	(void)status;
	memcpy(record, ask->payload, sizeof(record));
	bits_set(record, MCMEMBER_PORT_PREFIX, 0);
	bits_set(record, MCMEMBER_PORT_GUID, 0);
	append(&discovery_of(job)->members, record, sizeof(record));
}

static bool got_members(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct sa_table table = job_sa_table(job, payload, MCMEMBER_SIZE);

	for (size_t i = 0; i < table.count; i++)
		if (memcmp(table.records + i * table.stride, ask->payload, GID_SIZE) != 0)
			return false;
	for (size_t i = 0; i < table.count; i++)
		append(&discovery_of(job)->members, table.records + i * table.stride,
		       MCMEMBER_SIZE);
	if (!table.count)
		keep_group(job, ask, 0);
	return true;
}

static const struct ask member_ask = { .channel = CHANNEL_SA_IB,
				       .method = MAD_GET_TABLE,
				       .attribute = SA_MEMBER_RECORD,
				       .size = MCMEMBER_SIZE };

/* An SA may list each group once, and its members only when asked for that group. */
static bool got_groups(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct sa_table table = job_sa_table(job, payload, MCMEMBER_SIZE);
	struct names seen = { 0 };
	struct ask next = member_ask;

	(void)ask;
	next.components = SA_MEMBER_BY_MGID;
	next.on_reply = got_members;
	next.on_refusal = keep_group;
	for (size_t i = 0; i < table.count; i++) {
		size_t known = seen.count;

		next.payload = table.records + i * table.stride;
		if (names_add(&seen, next.payload, GID_SIZE) == known)
			job_ask(job, &next);
	}
	names_free(&seen);
	return true;
}

static bool names_a_member(struct bytes members)
{
	for (size_t at = 0; at < members.size; at += MCMEMBER_SIZE)
		if (bits_get((const uint8_t *)members.data + at, MCMEMBER_PORT_GUID))
			return true;
	return false;
}

static void store_groups(struct job *job)
{
	struct discovery *discovery = discovery_of(job);
	struct bytes members = blob_bytes(discovery->members);

	if (fabric_set_record(job->fabric, FABRIC_GROUP_MEMBERS, members.data, members.size) &&
	    members.size && !discovery->sa_key && !names_a_member(members))
		VERBOSE(SUBSYSTEM_DISCOVER, LEVEL_WARN,
			"multicast groups are shown without their members, which the SA may keep from anyone without its key: see --sa-key-file");
	blob_release(discovery->members);
	discovery->members = NULL;
}

void fetch_groups(struct job *job)
{
	struct ask ask = member_ask;

	ask.on_reply = got_groups;
	job_ask(job, &ask);
	job_next(job, store_groups);
}

static bool joins(const void *record, const void *wanted)
{
	return bits_get(record, PATH_SLID) == bits_get(wanted, PATH_SLID) &&
	       bits_get(record, PATH_DLID) == bits_get(wanted, PATH_DLID);
}

static bool got_paths(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct discovery *discovery = discovery_of(job);
	struct sa_table table = job_sa_table(job, payload, PATH_RECORD_SIZE);

	for (size_t i = 0; i < table.count; i++)
		if (!joins(table.records + i * table.stride, ask->payload))
			return false;
	if (index_get(&discovery->recorded_paths, ask->tag) != INDEX_NONE)
		return true;
	index_put(&discovery->recorded_paths, ask->tag, 0);
	for (size_t i = 0; i < table.count; i++)
		append(&discovery->path_records, table.records + i * table.stride,
		       PATH_RECORD_SIZE);
	return true;
}

void fetch_path_records(struct job *job, struct path_want path)
{
	uint8_t wanted[PATH_RECORD_SIZE] = { 0 };
	uint32_t slid = fabric_port_lid(job->fabric, path.from), both = slid << 16 | path.dlid;

	if (!slid || MAX(slid, path.dlid) > UINT16_MAX ||
	    index_get(&discovery_of(job)->recorded_paths, both) != INDEX_NONE)
		return;
	bits_set(wanted, PATH_SLID, slid);
	bits_set(wanted, PATH_DLID, path.dlid);
	job_ask(job, &(struct ask){ .channel = CHANNEL_SA_IB,
				    .method = MAD_GET_TABLE,
				    .attribute = SA_PATH_RECORD,
				    .components = SA_PATH_BY_SLID | SA_PATH_BY_DLID,
				    .payload = wanted,
				    .size = sizeof(wanted),
				    .tag = both,
				    .on_reply = got_paths });
}
