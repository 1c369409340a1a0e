/* Omni-Path, as discovery sees it. */
#include "reads.h"

static void decode_identity(struct identity *identity, const void *info)
{
	*identity = (struct identity){
		.node = { .guid = bits_get(info, OPA_NODE_GUID),
			  .type = (uint8_t)bits_get(info, OPA_NODE_TYPE),
			  .port_count = (uint8_t)bits_get(info, OPA_NODE_PORT_COUNT) },
		.port_guid = bits_get(info, OPA_NODE_PORT_GUID),
		.arrival = (uint8_t)bits_get(info, OPA_NODE_LOCAL_PORT),
	};
	opa_node_decode(&identity->node, info);
}

static void fetch_node(struct job *job)
{
	static const struct {
		enum data data;
		job_step *fetch;
	} fetchers[] = {
		{ DATA_LINEAR, opa_fetch_linear },
		{ DATA_MULTICAST, opa_fetch_multicast },
		{ DATA_PORT_GROUPS, opa_fetch_port_groups },
		{ DATA_QOS, opa_fetch_qos },
		{ DATA_BUFFER_CONTROL, opa_fetch_buffer_control },
		{ DATA_CABLE_INFO, opa_fetch_cables },
		{ DATA_DOWN_LOG, opa_fetch_down_log },
	};

	for (size_t i = 0; i < COUNT_OF(fetchers); i++)
		if (job->data == fetchers[i].data)
			fetchers[i].fetch(job);
}

static bool has_io_unit(const void *port_info)
{
	return bits_get(port_info, OPA_PORT_HAS_DEVICE_MANAGEMENT);
}

const struct dialect_ops opa_dialect = {
	.dialect = DIALECT_OPA,
	.version = MAD_OPA_VERSION,
	.smp_data = OPA_DIRECTED_PAYLOAD,
	.smp_path = OPA_DR_PATH,
	.smp_permissive = OPA_DR_LIDS,
	.performance_data = OPA_PMA_PAYLOAD,
	.node_info_size = OPA_NODE_INFO_SIZE,
	.needs_full_pkey = true,
	.counts_port_zero = true,
	.zeroed_at_link_up = OPA_ZEROED_AT_LINK_UP,
	.node_data = DATA_ROUTES | DATA_QOS | DATA_BUFFER_CONTROL | DATA_CABLE_INFO | DATA_DOWN_LOG,
	.fabric_data = DATA_VIRTUAL_FABRICS | DATA_QUARANTINE,

	.decode_identity = decode_identity,
	.read_ports = opa_read_ports,
	.poll_ports = opa_poll_ports,
	.read_switch = opa_read_switch,
	.read_counters = opa_read_counters,
	.clear_counters = opa_clear_counters,
	.set_beacon = opa_set_beacon,
	.read_linear_block = opa_read_linear_block,
	.fetch_node = fetch_node,
	.fetch_fabric = opa_fetch_sa_table,
	.has_io_unit = has_io_unit,
};
