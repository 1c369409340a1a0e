/* I/O units, as device management describes them: the same in both dialects. Any thread. */
#pragma once

#include "fabscope/model/fabric.h"

enum { IO_CONTROLLER_NAME_SIZE = 64, IO_SERVICE_NAME_SIZE = 40 };

/* The node's NODE_IO_UNIT record. */
struct io_unit {
	uint16_t change_id;
	uint8_t max_controllers;
	bool diag_device_id, option_rom;
};

/* NODE_IO_CONTROLLERS is an array of these, by ascending slot. */
struct io_controller {
	uint64_t guid;
	uint32_t vendor_id, device_id, subsystem_vendor_id, subsystem_id;
	uint32_t send_size, rdma_size;
	uint16_t device_version, io_class, io_subclass, protocol, protocol_version;
	uint16_t send_depth;
	uint8_t slot; /* from 1 */
	uint8_t rdma_read_depth, capabilities;
	uint8_t service_count;			/* as the controller claims */
	char name[IO_CONTROLLER_NAME_SIZE + 1]; /* outside text */
};

/* NODE_IO_SERVICES is an array of these, each controller's in their order. */
struct io_service {
	uint64_t id;
	uint8_t slot;			     /* of its controller */
	char name[IO_SERVICE_NAME_SIZE + 1]; /* outside text */
};

/* NULL if the node has none. */
static inline const struct io_unit *fabric_io_unit(const struct fabric *fabric, node_id node)
{
	return fabric_node_record(fabric, node, NODE_IO_UNIT).data;
}

static inline const struct io_controller *fabric_io_controllers(const struct fabric *fabric,
								node_id node, size_t *count)
{
	struct bytes record = fabric_node_record(fabric, node, NODE_IO_CONTROLLERS);

	*count = record.size / sizeof(struct io_controller);
	return record.data;
}

/* NULL if the slot is empty. */
static inline const struct io_controller *fabric_io_controller(const struct fabric *fabric,
							       node_id node, uint32_t slot)
{
	size_t count;
	const struct io_controller *controllers = fabric_io_controllers(fabric, node, &count);

	for (size_t i = 0; i < count; i++)
		if (controllers[i].slot == slot)
			return &controllers[i];
	return NULL;
}

/* Of all the node's controllers. */
static inline const struct io_service *fabric_io_services(const struct fabric *fabric, node_id node,
							  size_t *count)
{
	struct bytes record = fabric_node_record(fabric, node, NODE_IO_SERVICES);

	*count = record.size / sizeof(struct io_service);
	return record.data;
}
