/* Which agent an InfiniBand MAD reaches, and the built-in InfiniBand fabrics. */
#include "../cluster.h"
#include "agents.h"
#include "fabscope/model/ib.h"

enum { MELLANOX = 0x0002c9 };

/* What a file's readings lack or show saturated, their agent must lack or saturate too. */
static unsigned quirks_behind(const struct counters *counters, const struct node *node)
{
	uint64_t traffic = counter_class_mask(CLASS_TRAFFIC), present = 0, saturated = 0;
	unsigned quirks = 0;

	FOR_EACH_PORT_OF(node, id) {
		const struct reading *reading = counters_reading(counters, id);

		present |= reading ? reading->present : 0;
		saturated |= reading ? reading->saturated : 0;
	}
	if (saturated & traffic)
		quirks |= QUIRK_NO_EXTENDED_COUNTERS;
	if (saturated & ~traffic)
		quirks |= QUIRK_NO_EXTENDED_ERRORS;
	if (present && !(present & COUNTER_BIT(COUNTER_UNICAST_XMIT_PACKETS)))
		quirks |= QUIRK_NO_CAST_COUNTERS;
	if (present && !(present & COUNTER_BIT(COUNTER_FEC_CORRECTABLE)))
		quirks |= QUIRK_NO_FEC_COUNTERS;
	return quirks;
}

static void prepare(struct sim *sim)
{
	struct fabric *fabric = sim->truth.fabric;

	FOR_EACH_NODE(fabric, id) {
		struct node *node = fabric_edit_node(fabric, id);

		if (!node->partition_cap)
			node->partition_cap = node->type == NODE_SWITCH ? 8 : 128;
		/* Only its vendor's nodes are asked about FDR10. */
		FOR_EACH_PORT_OF(node, port)
			if (fabric_port(fabric, port)->rate.speed == SPEED_FDR10 &&
			    !node->vendor_id)
				node->vendor_id = MELLANOX;
		sim->nodes.items[id].quirks |= quirks_behind(sim->truth.counters, node);
	}
	sim_list_members(sim);
}

static port_id deliver(struct sim *sim, const struct sim_request *request)
{
	const uint8_t *mad = request->mad;
	port_id from = sim->truth.fabric->local_port;

	if (!mad_is_smp(mad))
		return sim_reach_service(sim, request->to.lid);
	if (bits_get(mad, MAD_CLASS) == MAD_CLASS_SMP)
		return sim_reach_lid(sim, request->to.lid);
	if (request->size < MAD_IB_SIZE || bits_get(mad, SMP_IB_DR_DLID) != IB_PERMISSIVE_LID)
		return NO_PORT;
	if (bits_get(mad, SMP_IB_DR_SLID) != IB_PERMISSIVE_LID)
		from = sim_reach_lid(sim, request->to.lid);
	if (from == NO_PORT)
		return NO_PORT;
	return sim_follow_path(sim, from, mad + SMP_IB_PATH + 1,
			       (unsigned)bits_get(mad, SMP_HOP_COUNT));
}

static bool answer(struct sim *sim, const struct sim_request *request, struct sim_reply *reply)
{
	uint64_t class = bits_get(request->mad, MAD_CLASS);
	uint64_t method = bits_get(request->mad, MAD_METHOD);
	uint64_t m_key = sim_node_at(sim, request->arrival)->m_key;
	bool is_smp = mad_is_smp(request->mad);

	if (method & MAD_RESPONSE)
		return false;
	if (class == MAD_CLASS_SA)
		return sim_answer_sa_ib(sim, request, reply);
	if (class == MAD_CLASS_DEVICE)
		return sim_answer_device(sim, request, reply);

	uint8_t *mad = sim_reply_start(request, reply, MAD_IB_SIZE);

	if (is_smp ? m_key && bits_get(mad, SMP_M_KEY) != m_key : class != MAD_CLASS_PERFORMANCE)
		return false;
	if (bits_get(mad, MAD_BASE_VERSION) != MAD_IB_VERSION ||
	    bits_get(mad, MAD_CLASS_VERSION) != MAD_IB_VERSION)
		sim_reply_status(reply, MAD_STATUS_BAD_VERSION);
	else if (method != MAD_GET && method != MAD_SET)
		sim_reply_status(reply, MAD_STATUS_BAD_METHOD);
	else
		sim_reply_status(reply, is_smp ? sim_ib_answer_smp(sim, request, mad)
					       : sim_ib_answer_pma(sim, request, mad));
	return true;
}

const struct sim_dialect sim_ib_dialect = {
	.last_lid = IB_UNICAST_LID_LIMIT - 1,
	.vendor_id = MELLANOX,
	.default_pkey = PKEY_FULL,
	.usual_rate = { .width = 4, .speed = SPEED_EDR },
	.prepare = prepare,
	.deliver = deliver,
	.answer = answer,
};

struct sim *sim_ib_demo(void)
{
	static const struct sim_style style = {
		.adapter_guid = UINT64_C(0x0c42a10300a40010),
		.switch_guid = UINT64_C(0x1c34da0300520000),
		.adapter_device_id = 0x101b,
		.switch_device_id = 0xd2f0,
		.adapter_name = "mlx5",
		.switch_ports = 40,
		.rate = { .width = 4, .speed = SPEED_HDR },
		.gpu_rate = { .width = 4, .speed = SPEED_NDR },
		.storage_rate = { .width = 4, .speed = SPEED_EDR },
		.narrow_rate = { .width = 1, .speed = SPEED_HDR },
		.damage = COUNTER_SYMBOL_ERRORS,
		.damage_limit = UINT16_MAX,
		.has_extras = true,
	};
	struct sim *sim = sim_new(DIALECT_IB);

	sim_equip_cluster(sim, sim_build_cluster(sim, &style));
	sim_start(sim);
	return sim;
}

void sim_ib_build_fat_tree(struct sim *sim, struct sim_shape shape)
{
	static const struct sim_style style = {
		.adapter_guid = UINT64_C(0x0002c90300100010),
		.switch_guid = UINT64_C(0x0002c90200400000),
		.adapter_device_id = 0x1017,
		.switch_device_id = 0xcf08,
		.adapter_name = "mlx5",
		.rate = { .width = 4, .speed = SPEED_EDR },
	};

	sim_build_fat_tree(sim, &style, shape.radix, shape.pods);
	sim_add_broadcast_group(sim);
	sim_flap_cables(sim, shape.flapping);
	sim_start(sim);
}
