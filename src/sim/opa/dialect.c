/* How an Omni-Path MAD finds its agent, and the keys that it must carry to be answered. */
#include "agents.h"
#include "fabscope/model/ib.h"

enum { ADAPTER_PKEYS = 16, SWITCH_PKEYS = 8, LAST_LID = LINEAR_LID_LIMIT - 1 };

static void prepare(struct sim *sim)
{
	struct fabric *fabric = sim->truth.fabric;

	FOR_EACH_NODE(fabric, id) {
		struct node *node = fabric_edit_node(fabric, id);

		if (!node->base_version)
			node->base_version = node->class_version = MAD_OPA_VERSION;
		if (!node->partition_cap)
			node->partition_cap =
				node->type == NODE_SWITCH ? SWITCH_PKEYS : ADAPTER_PKEYS;
	}
	sim_list_members(sim);
}

static bool is_omni_path(const struct sim_request *request)
{
	return bits_get(request->mad, MAD_BASE_VERSION) == MAD_OPA_VERSION;
}

static port_id deliver(struct sim *sim, const struct sim_request *request)
{
	unsigned path = is_omni_path(request) ? OPA_DR_PATH : SMP_IB_PATH;
	unsigned hops = (unsigned)bits_get(request->mad, SMP_HOP_COUNT);
	port_id start = sim->truth.fabric->local_port;

	if (!mad_is_smp(request->mad))
		return sim_reach_service(sim, request->to.lid);
	if (bits_get(request->mad, MAD_CLASS) != MAD_CLASS_DIRECTED)
		return sim_reach_lid(sim, request->to.lid);
	if (request->size < (hops ? path + 1 + hops : OPA_DR_PATH))
		return NO_PORT;
	if (is_omni_path(request) && bits_get(request->mad, OPA_DR_SLID) != OPA_PERMISSIVE_LID)
		start = sim_reach_lid(sim, request->to.lid);
	if (start == NO_PORT)
		return NO_PORT;
	return sim_follow_path(sim, start, request->mad + path + 1, hops);
}

/* All that a port without the full key may ask of the SA. */
static bool is_public_record(const struct sim_request *request)
{
	switch (bits_get(request->mad, MAD_ATTRIBUTE)) {
	case ATTRIBUTE_CLASS_PORT_INFO:
	case OPA_SA_NODE:
	case OPA_SA_VIRTUAL_FABRIC:
	case OPA_SA_SERVICE:
	case SA_PATH_RECORD:
	case SA_MEMBER_RECORD:
		return true;
	default:
		return false;
	}
}

static bool admits_pkey(const struct sim *sim, const struct sim_request *request)
{
	bool is_local = request->arrival == sim->truth.fabric->local_port;

	if (request->to.pkey != PKEY_LIMITED)
		return request->to.pkey == PKEY_FULL && !sim->limited_member;
	if (mad_is_smp(request->mad))
		return is_local;
	if (bits_get(request->mad, MAD_CLASS) == MAD_CLASS_SA)
		return is_public_record(request);
	return is_local && sim->limited_member;
}

/* The one SMP that is answered in InfiniBand's format, by which the dialects are told apart. */
static unsigned answer_probe(struct sim *sim, const struct sim_request *request,
			     struct sim_reply *reply)
{
	uint8_t *mad = sim_reply_resize(reply, MAD_IB_SIZE);

	if (bits_get(request->mad, MAD_ATTRIBUTE) != SMP_NODE_INFO)
		return MAD_STATUS_BAD_ATTRIBUTE;
	ib_encode_node(mad + SMP_IB_DATA, sim->truth.fabric, request->arrival);
	return 0;
}

static unsigned serve(struct sim *sim, const struct sim_request *request, struct sim_reply *reply)
{
	uint64_t class = bits_get(request->mad, MAD_CLASS);
	uint64_t method = bits_get(request->mad, MAD_METHOD);

	if (mad_is_smp(request->mad) && !is_omni_path(request))
		return answer_probe(sim, request, reply);
	if (!is_omni_path(request) || bits_get(request->mad, MAD_CLASS_VERSION) != MAD_OPA_VERSION)
		return MAD_STATUS_BAD_VERSION;
	if (class == MAD_CLASS_SA)
		return sim_opa_answer_sa(sim, request, reply);
	if (method != MAD_GET && method != MAD_SET)
		return MAD_STATUS_BAD_METHOD;
	if (class == MAD_CLASS_PERFORMANCE)
		return sim_opa_answer_pma(sim, request, reply);
	return mad_is_smp(request->mad) ? sim_opa_answer_smp(sim, request, reply)
					: MAD_STATUS_BAD_VERSION;
}

static bool has_m_key(struct sim *sim, const struct sim_request *request)
{
	uint64_t key = sim_node_at(sim, request->arrival)->m_key;

	return !key ||
	       (request->size >= OPA_ROUTED_PAYLOAD && bits_get(request->mad, SMP_M_KEY) == key);
}

static bool answer(struct sim *sim, const struct sim_request *request, struct sim_reply *reply)
{
	uint64_t class = bits_get(request->mad, MAD_CLASS);
	const struct manager *master = fabric_master(sim->truth.fabric);

	if (!admits_pkey(sim, request)) {
		sim_set_counter(sim, request->arrival, COUNTER_RCV_CONSTRAINT,
				sim_counter(sim, request->arrival, COUNTER_RCV_CONSTRAINT) + 1);
		return false;
	}
	if ((mad_is_smp(request->mad) && !has_m_key(sim, request)) ||
	    (class == MAD_CLASS_SA && (!master || master->port != request->arrival)))
		return false;
	if (class == MAD_CLASS_DEVICE)
		return sim_answer_device(sim, request, reply);
	if (class == MAD_CLASS_SA && !is_omni_path(request))
		return sim_answer_sa_ib(sim, request, reply);
	sim_reply_start(request, reply, MAD_SIZE_LIMIT);
	sim_reply_status(reply, serve(sim, request, reply));
	return true;
}

const struct sim_dialect sim_opa_dialect = {
	.last_lid = LAST_LID,
	.vendor_id = 0x1175,
	.default_pkey = 0x8001,
	.zeroed_at_link_up = OPA_ZEROED_AT_LINK_UP,
	.usual_rate = { .width = 4, .speed = SPEED_OPA_25G },
	.prepare = prepare,
	.deliver = deliver,
	.answer = answer,
};
