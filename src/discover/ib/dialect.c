#include "reads.h"

static void decode_identity(struct identity *identity, const void *info)
{
	identity->node.guid = bits_get(info, IB_NODE_GUID);
	identity->node.type = (uint8_t)bits_get(info, IB_NODE_TYPE);
	identity->node.port_count = (uint8_t)bits_get(info, IB_NODE_PORT_COUNT);
	identity->port_guid = bits_get(info, IB_NODE_PORT_GUID);
	identity->arrival = (uint8_t)bits_get(info, IB_NODE_LOCAL_PORT);
	ib_decode_node(&identity->node, info);
}

static void fetch_node(struct job *job)
{
	if (job->data == DATA_LINEAR)
		ib_fetch_linear(job);
	else if (job->data == DATA_MULTICAST)
		ib_fetch_multicast(job);
	else if (job->data == DATA_QOS)
		ib_fetch_qos(job);
	else
		ib_fetch_cables(job);
}

static bool has_io_unit(const void *port_info)
{
	return bits_get(port_info, IB_PORT_CAPABILITIES) & IB_CAN_DEVICE_MANAGEMENT;
}

const struct dialect_ops ib_dialect = {
	.dialect = DIALECT_IB,
	.version = MAD_IB_VERSION,
	.fixed_size = MAD_IB_SIZE,
	.smp_data = SMP_IB_DATA,
	.smp_path = SMP_IB_PATH,
	.smp_permissive = SMP_IB_DR_LIDS,
	.performance_data = GMP_IB_DATA,
	.node_info_size = IB_NODE_INFO_SIZE,
	.node_data = DATA_LINEAR | DATA_MULTICAST | DATA_QOS | DATA_CABLE_INFO,
	.decode_identity = decode_identity,
	.read_ports = ib_read_ports,
	.poll_ports = ib_read_ports,
	.read_switch = ib_read_switch,
	.read_counters = ib_read_counters,
	.clear_counters = ib_clear_counters,
	.read_linear_block = ib_read_linear_block,
	.fetch_node = fetch_node,
	.has_io_unit = has_io_unit,
};
