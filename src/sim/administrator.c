/* The subnet administrator's InfiniBand records, which both dialects serve: paths and groups. */
#include <limits.h>
#include <string.h>

#include "core.h"
#include "fabscope/model/nominal_rate.h"
#include "fabscope/model/sa_records.h"

enum {
	PATH_BY_DGID = 1 << 2,
	PATH_BY_SGID = 1 << 3,
	PATH_BY_PKEY = 1 << 13,
	SERVICE_RECORD = 0x31,
	SERVICE_RECORD_SIZE = 176,
	MEMBER_BY_MGID = 1 << 0,
	SA_STATUS_TOO_FEW_COMPONENTS = 0x600,
	SELECT_EXACTLY = 2,
};

/* One end of a path. */
struct address {
	port_id port;
	uint32_t lid;
};

static void add_path(struct sim *sim, struct address from, struct address to, uint64_t pkey,
		     struct sim_reply *reply)
{
	enum { MTU_4096 = 5, LIFETIME_1_S = 18 };
	const struct fabric *fabric = sim->truth.fabric;
	port_id senders[SIM_HOP_LIMIT + 1];
	int hops = sim_trace(sim, from.port, to.lid, senders);
	unsigned slowest = hops > 0 ? UINT_MAX : nominal_rate(fabric_port(fabric, from.port)->rate);

	if (hops < 0)
		return;
	for (int hop = 0; hop < hops; hop++)
		slowest = MIN(slowest, nominal_rate(fabric_port(fabric, senders[hop])->rate));

	uint8_t *record = sim_sa_table_add(reply);

	bits_set(record, PATH_DGID_PREFIX, fabric->subnet_prefix);
	bits_set(record, PATH_DGID_GUID, fabric_port(fabric, to.port)->guid);
	bits_set(record, PATH_SGID_PREFIX, fabric->subnet_prefix);
	bits_set(record, PATH_SGID_GUID, fabric_port(fabric, from.port)->guid);
	bits_set(record, PATH_DLID, to.lid);
	bits_set(record, PATH_SLID, from.lid);
	bits_set(record, PATH_REVERSIBLE, 1);
	bits_set(record, PATH_PKEY, pkey);
	bits_set(record, PATH_MTU_SELECTOR, SELECT_EXACTLY);
	bits_set(record, PATH_MTU, MTU_4096);
	bits_set(record, PATH_RATE_SELECTOR, SELECT_EXACTLY);
	bits_set(record, PATH_RATE, nominal_rate_code(fabric->dialect, slowest));
	bits_set(record, PATH_LIFETIME_SELECTOR, SELECT_EXACTLY);
	bits_set(record, PATH_LIFETIME, LIFETIME_1_S);
}

static struct address find_address(const struct fabric *fabric, bool by_lid, uint64_t lid,
				   uint64_t guid)
{
	if (by_lid)
		return (struct address){ fabric_find_lid(fabric, (uint32_t)lid), (uint32_t)lid };

	port_id port = fabric_find_port_guid(fabric, guid);

	return (struct address){ port, port == NO_PORT ? 0 : fabric_port(fabric, port)->lid };
}

static unsigned list_paths(struct sim *sim, uint64_t components, const uint8_t *wanted,
			   struct sim_reply *reply)
{
	const struct fabric *fabric = sim_fabric(sim);
	struct address from =
		find_address(fabric, components & SA_PATH_BY_SLID, bits_get(wanted, PATH_SLID),
			     bits_get(wanted, PATH_SGID_GUID));
	struct address to =
		find_address(fabric, components & SA_PATH_BY_DLID, bits_get(wanted, PATH_DLID),
			     bits_get(wanted, PATH_DGID_GUID));
	uint64_t pkey = components & PATH_BY_PKEY ? bits_get(wanted, PATH_PKEY)
						  : sim->dialect->default_pkey;
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);

	if (!(components & (SA_PATH_BY_SLID | PATH_BY_SGID)))
		return SA_STATUS_TOO_FEW_COMPONENTS;
	/* Omni-Path's manager answers with the key as the source holds it. */
	if (fabric->dialect == DIALECT_OPA && pkey == PKEY_LIMITED && !sim->limited_member)
		pkey = PKEY_FULL;
	sim_sa_table_start(reply, PATH_RECORD_SIZE);
	if (from.port == NO_PORT)
		return 0;
	if (!(components & (SA_PATH_BY_DLID | PATH_BY_DGID)))
		for (size_t i = 0; i < count; i++)
			add_path(sim, from,
				 (struct address){ ports[i], fabric_port(fabric, ports[i])->lid },
				 pkey, reply);
	else if (to.port != NO_PORT)
		add_path(sim, from, to, pkey, reply);
	return 0;
}

void sim_set_sa_key(struct sim *sim, uint64_t key)
{
	sim_enter(sim);
	sim->sa_key = key;
	sim_leave(sim);
}

/* Omni-Path's manager lists a group's members only to a request that names the group. */
static unsigned list_members(struct sim *sim, uint64_t components, const uint8_t *wanted,
			     struct sim_reply *reply)
{
	struct bytes members = fabric_record(sim->truth.fabric, FABRIC_GROUP_MEMBERS);
	bool untrusted = sim->sa_key && bits_get(reply->mad, SA_SM_KEY) != sim->sa_key;
	bool only_groups = untrusted || (sim->truth.fabric->dialect == DIALECT_OPA &&
					 !(components & (MEMBER_BY_MGID | SA_MEMBER_BY_MLID)));
	struct index listed = { 0 };

	sim_sa_table_start(reply, MCMEMBER_SIZE);
	for (size_t at = 0; at < members.size; at += MCMEMBER_SIZE) {
		const uint8_t *member = (const uint8_t *)members.data + at;

		if (components & MEMBER_BY_MGID && memcmp(member, wanted, GID_SIZE) != 0)
			continue;
		if (components & SA_MEMBER_BY_MLID &&
		    bits_get(member, MCMEMBER_MLID) != bits_get(wanted, MCMEMBER_MLID))
			continue;
		if (only_groups && index_get(&listed, index_hash(member, GID_SIZE)) != INDEX_NONE)
			continue;
		index_put(&listed, index_hash(member, GID_SIZE), 0);

		uint8_t *record = memcpy(sim_sa_table_add(reply), member, MCMEMBER_SIZE);

		if (untrusted) {
			memset(record + bits_byte(MCMEMBER_PORT_PREFIX), 0, GID_SIZE);
			bits_set(record, MCMEMBER_JOIN_STATE, 0);
		}
	}
	index_free(&listed);
	return 0;
}

/* A Get is answered by one plain MAD, which must hold the only match. */
static unsigned keep_one_record(struct sim_reply *reply)
{
	size_t size = reply->size - SA_DATA, stride = 8 * bits_get(reply->mad, SA_RECORD_WORDS);

	memset(reply->mad + bits_byte(RMPP_VERSION), 0,
	       bits_byte(SA_SM_KEY) - bits_byte(RMPP_VERSION));
	sim_reply_resize(reply, MAD_IB_SIZE);
	if (size == stride)
		return 0;
	return size ? SA_STATUS_TOO_MANY_RECORDS : SA_STATUS_NO_RECORDS;
}

static unsigned answer(struct sim *sim, uint64_t method, struct sim_reply *reply)
{
	uint64_t components = bits_get(reply->mad, SA_COMPONENTS);
	uint8_t wanted[PATH_RECORD_SIZE];
	unsigned status = 0;

	if (method != MAD_GET && method != MAD_GET_TABLE)
		return MAD_STATUS_BAD_METHOD;
	memcpy(wanted, reply->mad + SA_DATA, sizeof(wanted));
	switch (bits_get(reply->mad, MAD_ATTRIBUTE)) {
	case ATTRIBUTE_CLASS_PORT_INFO:
		sim_class_port_info(reply->mad + SA_DATA, reply->mad, 0);
		return 0;
	case SA_PATH_RECORD:
		status = list_paths(sim, components, wanted, reply);
		break;
	case SA_MEMBER_RECORD:
		status = list_members(sim, components, wanted, reply);
		break;
	case SERVICE_RECORD:
		sim_sa_table_start(reply, SERVICE_RECORD_SIZE);
		break;
	default:
		return MAD_STATUS_BAD_ATTRIBUTE;
	}
	return status || method == MAD_GET_TABLE ? status : keep_one_record(reply);
}

bool sim_answer_sa_ib(struct sim *sim, const struct sim_request *request, struct sim_reply *reply)
{
	const struct manager *manager = fabric_manager_at(
		sim->truth.fabric, fabric_end_port(sim->truth.fabric, request->arrival));

	if (!manager || manager->state != MANAGER_MASTER)
		return false;
	sim_reply_start(request, reply, MAD_IB_SIZE);
	sim_reply_status(reply, answer(sim, bits_get(request->mad, MAD_METHOD), reply));
	return true;
}

void sim_list_members(struct sim *sim)
{
	const struct fabric *fabric = sim_fabric(sim);
	struct bytes members = fabric_record(fabric, FABRIC_GROUP_MEMBERS);

	for (size_t at = 0; at < members.size; at += MCMEMBER_SIZE) {
		const uint8_t *record = (const uint8_t *)members.data + at;
		struct sim_member member = {
			mcmember_mlid(record, fabric->dialect) -
				multicast_first_lid(fabric->dialect),
			fabric_find_port_guid(fabric, bits_get(record, MCMEMBER_PORT_GUID)),
		};

		if (member.port == NO_PORT || member.group >= MULTICAST_ENTRY_LIMIT)
			continue;
		LIST_ADD(&sim->members, member);
		sim->group_count = MAX(sim->group_count, member.group + 1);
	}
}
